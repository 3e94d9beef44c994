/* Editing a value at a JSON pointer. */
#ifndef HPT_UTIL_JSON_POINTER_H
#define HPT_UTIL_JSON_POINTER_H

#include "util/json.h"

/* The keys (new) of a pointer, unescaped. */
GStrv hpt_pointer_keys(const char *pointer);

/*
 * Puts a value (taken) at a pointer below `root`, and adds what is missing on the way: an array
 * for the key 0, and otherwise an object. NULL removes what is there.
 */
void hpt_json_put(json_t *root, const char *pointer, json_t *value);

/* A new object of every scalar and empty container in a value, by its pointer below `start`. */
json_t *hpt_json_leaves(const json_t *value, const char *start);

#endif
