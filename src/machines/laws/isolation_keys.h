/* The call and the check of a create whose idempotency key the other user then sends too. */
#ifndef HPT_MACHINES_LAWS_ISOLATION_KEYS_H
#define HPT_MACHINES_LAWS_ISOLATION_KEYS_H

#include "machines/laws/law.h"

json_t *hpt_create_and_lend_key(hpt_target *target, const hpt_step *step,
                                const hpt_resource_request *request, json_t *arguments);

/* It passes any other write. */
hpt_verdict hpt_check_lent_key(const hpt_write_seen *seen);

#endif
