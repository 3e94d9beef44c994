/* Names for the notable states of an account, and of one index or key in it. */
#ifndef HPT_MODELS_MARQO_STATES_H
#define HPT_MODELS_MARQO_STATES_H

#include "models/marqo/account.h"

/* A new array, with such names as "fork of a fork". */
json_t *hpt_model_states(const json_t *model);

/* A new array for one label. A planned run tries each rule in each of them. */
json_t *hpt_model_states_of(const json_t *model, const char *label);

#endif
