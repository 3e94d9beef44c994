/* A *place* is a JSON pointer into the arguments, in which * stands for every element of an array.
 */
#ifndef HPT_MACHINES_MARQO_STATELESS_PLACES_H
#define HPT_MACHINES_MARQO_STATELESS_PLACES_H

#include "util/json.h"

/*
 * A new array of the values themselves at a place, which may be NULL. `whole`, if it is given, says
 * whether each spot that the place leads to has one.
 */
json_t *hpt_values_at(const json_t *arguments, const char *place, bool *whole);

#endif
