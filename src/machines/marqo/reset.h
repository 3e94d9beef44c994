/* Bringing a leased store index back to its first state, and seeing that it is there. */
#ifndef HPT_MACHINES_MARQO_RESET_H
#define HPT_MACHINES_MARQO_RESET_H

#include <hippothesis/machine.h>

bool hpt_marqo_reset(hpt_target *target, const char *label, const json_t *played);

#endif
