/*
 * From a request that is refused to one that is accepted, by what each refusal says.
 *
 * It changes the input that the refusal names. It tries the values and formats that the refusal
 * offers, the document's examples, the id of a new instance of another resource, and values from
 * the service's lists.
 */
#ifndef HPT_MACHINES_LEARN_REPAIR_H
#define HPT_MACHINES_LEARN_REPAIR_H

#include "machines/learn/learner.h"

/*
 * Starts from an attempt and its trial, and sends at most `budget` more. If one is accepted, both
 * are replaced and it returns true. With `within`, only that input is changed, and it stays.
 */
bool hpt_repair(hpt_learner *self, hpt_attempt **attempt, hpt_trial *trial, int budget,
                const char *within);

#endif
