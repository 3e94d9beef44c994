/* An exerciser: the machine of one step that sends valid requests to one operation. */
#ifndef HPT_MACHINES_STATELESS_EXERCISER_H
#define HPT_MACHINES_STATELESS_EXERCISER_H

#include "machines/stateless/setup.h"

#include <hippothesis/machine.h>

/* How a machine's name starts. The route's name follows. */
#define HPT_EXERCISER_PREFIX "stateless "

/* A new machine for a setup, which must outlast it. */
hpt_machine *hpt_exerciser_new(const hpt_setup *setup);
void hpt_exerciser_free(hpt_machine *machine);

const hpt_setup *hpt_exerciser_setup(const hpt_machine *machine);

/* Runs the exercisers of these rulebooks, and makes each the judge of its operation's status. */
void hpt_exercise(hpt_session *session, hpt_rulebook *const *books, size_t count);

#endif
