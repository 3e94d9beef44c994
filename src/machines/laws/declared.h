/* Holding a step's responses against its operation's declaration, as stateless mode does. */
#ifndef HPT_MACHINES_LAWS_DECLARED_H
#define HPT_MACHINES_LAWS_DECLARED_H

#include "machines/laws/law.h"

/* What a successful response or any of its pages breaks is a side fault. `seen` may be NULL. */
void hpt_check_declared(hpt_target *target, const hpt_step *step, const json_t *seen);

#endif
