/* Which requests may be sent to a target that other people use. */
#ifndef HPT_RESOURCES_OWNERSHIP_SAFETY_H
#define HPT_RESOURCES_OWNERSHIP_SAFETY_H

#include "resources/description/description.h"

/* Whether it signs people up, in or out: by its label, or else by the words of its path. */
bool hpt_operation_is_auth_sensitive(const hpt_operation *operation);

/*
 * Why a request may be sent only to a disposable target (new), or NULL: it writes to something that
 * the run did not create, makes something that the run could not delete, is auth-sensitive, or is
 * labelled as having effects outside the service.
 */
char *hpt_part_unsafe(const hpt_part *part);

#endif
