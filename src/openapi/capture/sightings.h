/* Under which keys the bodies of a capture show a text: the evidence that it is an id. */
#ifndef HPT_OPENAPI_CAPTURE_SIGHTINGS_H
#define HPT_OPENAPI_CAPTURE_SIGHTINGS_H

#include "util/json.h"

/*
 * Adds the texts and integers of a value (may be NULL), down to `depth` objects deep, to an object
 * of sightings. With `only_ids`, those under a key that is named like an id or a name.
 */
void hpt_sightings_add(json_t *sightings, const json_t *value, int depth, bool only_ids);

/* For a text in any letter case: key -> the value as it stood there (borrowed). Or NULL. */
json_t *hpt_sightings_of(const json_t *sightings, const char *text);

/* Whether a key ends in one of these words, as `indexName` does in "name". */
bool hpt_key_ends_in(const char *key, const char *words);

#endif
