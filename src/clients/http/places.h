/*
 * Moving the parts of a request or a response. A place is a JSON pointer that starts at the
 * message, as /body/q and /query/limit do, in which * stands for each element of an array.
 */
#ifndef HPT_CLIENTS_HTTP_PLACES_H
#define HPT_CLIENTS_HTTP_PLACES_H

#include "util/json.h"

/*
 * The message (new) with what is at each key of `places` at that key's value, and all else where it
 * was or beneath what has moved. `fields` (may be NULL) renames the other keys of its body and
 * query. What stands where something else belongs gives way. If nothing comes to take its place it
 * stays, and `stray` (may be NULL) is set to that pointer (new).
 */
json_t *hpt_places_move(const json_t *message, const json_t *places, const json_t *fields,
                        char **stray);

/* A new array of all that a message has at a place. */
json_t *hpt_places_find(const json_t *message, const char *place);

/* Whether two texts are places between which something can be moved. */
bool hpt_places_match(const char *from, const char *to);

/* The last key of a place, as it is written there. */
const char *hpt_place_key(const char *place);

/* A map (new) from the text of each value, or of each element of one, to its key. */
json_t *hpt_map_reversed(const json_t *map);

/* A value that is one word or a list of them, as a new array. NULL is an empty one. */
json_t *hpt_as_list(const json_t *value);

#endif
