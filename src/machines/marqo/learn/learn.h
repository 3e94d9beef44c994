/* Settling the assumptions of the Marqo models by experiment. */
#ifndef HPT_MACHINES_MARQO_LEARN_LEARN_H
#define HPT_MACHINES_MARQO_LEARN_LEARN_H

#include "clients/http/service.h"

/* How many indexes that takes, given the settled ones (may be NULL). */
unsigned hpt_marqo_learning_cost(const json_t *settled);

/*
 * Adds to `settled` those that it lacks, making at most so many indexes. What no experiment could
 * tell is then unknown; with no index at all, it stays open. Returns the further settings that it
 * has learned (new), and adds to `evidence` an array of sentences for each JSON pointer into them.
 */
json_t *hpt_marqo_learn(hpt_client *client, json_t *settled, unsigned creations, json_t *evidence);

/* A new array with each assumption's name, value, alternatives, `about` and `evidence`. */
json_t *hpt_marqo_assumptions(const json_t *settled);

#endif
