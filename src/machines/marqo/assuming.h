/* A Marqo machine as it is played against one stack. */
#ifndef HPT_MACHINES_MARQO_ASSUMING_H
#define HPT_MACHINES_MARQO_ASSUMING_H

#include <hippothesis/machine.h>

/*
 * A copy of a machine that takes these assumptions (borrowed; may be NULL), and unless `may_grow`
 * asks only for the smallest size. It borrows them for as long as it lasts, so they may yet be
 * learned. Free it with hpt_marqo_machine_free().
 */
hpt_machine *hpt_marqo_assuming(const hpt_machine *machine, json_t *assumptions, bool may_grow);
void hpt_marqo_machine_free(void *machine);

#endif
