/* Small operations on JSON that the models and the engine share. */
#ifndef HPT_UTIL_JSON_EDIT_H
#define HPT_UTIL_JSON_EDIT_H

#include "util/json.h"

/* A new object with copies of the named fields, as in "query limit", unless absent or null. */
json_t *hpt_fields(const json_t *object, const char *names);

/* Sets in `object` a copy of each of the named fields that `from` has. */
void hpt_copy_fields(json_t *object, const json_t *from, const char *names);

/* A new array of hpt_fields() of each element. */
json_t *hpt_fields_of_each(const json_t *array, const char *names);

/* Appends a value (taken) to an array that has no equal of it yet. */
void hpt_add_once(json_t *array, json_t *value);

/*
 * Adds a copy of `from` (may be NULL) to `into`. Objects merge at every depth, arrays gain the
 * elements that they lack, and any other member is replaced.
 */
void hpt_json_merge(json_t *into, const json_t *from);

/* Removes each element that equals the text. Returns whether there was one. */
bool hpt_remove_text(json_t *array, const char *text);

/* Sets a member to text that need not be UTF-8. NULL sets nothing. */
void hpt_set_text(json_t *object, const char *key, const char *text);

/* Whether there is a string at a JSON pointer, and it is this text. */
bool hpt_text_is(const json_t *value, const char *pointer, const char *text);

/* Whether a value is the whole, or a member or an element at any depth. */
bool hpt_json_has_part(const json_t *whole, const json_t *value);

/* Absent, null, false, 0, or empty. */
bool hpt_is_empty(const json_t *value);

#endif
