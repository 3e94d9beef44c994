/*
 * The writes of a machine with business rules. One that a lifecycle or an `after` is about reads
 * its instance first. What it did is kept in the model until the next write, for the check that
 * follows it, because a write cannot be repeated while a read catches up.
 */
#ifndef HPT_MACHINES_BUSINESS_WATCH_H
#define HPT_MACHINES_BUSINESS_WATCH_H

#include "machines/business/step.h"

/* The functions of a write whose `data` is an hpt_business_step. */
json_t *hpt_watched_call(hpt_target *target, const hpt_step *step);
hpt_verdict hpt_watched_check(json_t *model, const hpt_step *step, const json_t *seen);

/* Whether a rule is about the request that a step sends. */
bool hpt_rule_watches_step(const hpt_business_rule *rule, const hpt_rule_data *data);

hpt_watched hpt_watched_in(const json_t *model, const hpt_resource *resource);

/* Takes it off the model, once it has been judged. */
void hpt_watched_done(json_t *model, const hpt_resource *resource);

/*
 * Takes a failure that rests on `before`. If that may have been out of date it is a pass, and the
 * rule's next writes wait until they can be judged.
 */
hpt_verdict hpt_if_settled(hpt_business_rule *rule, const hpt_watched *write, hpt_verdict verdict);

/* Where reads lag, waits until the instance of the last write shows a change, or the lag is over.
 */
void hpt_await_watched(hpt_target *target, const hpt_business *business,
                       const hpt_resource *resource);

#endif
