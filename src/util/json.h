/* JSON to and from text, and the helpers that are not public. */
#ifndef HPT_UTIL_JSON_H
#define HPT_UTIL_JSON_H

#include "util/error.h"
#include "util/json_number.h"

#include <hippothesis/json.h>

/*
 * Parses any JSON value (new). A byte-order mark and NULs in strings are fine, and numbers keep
 * their digits. The error gives line and column; its code is HPT_ERROR_UNREPRESENTABLE
 * for text that is legal, or nearly, and beyond jansson: 1e400, "\ud800", a NUL in a key.
 */
json_t *hpt_json_parse(const char *text, size_t length, GError **error);

/* The same with jansson's flags and its kind of error. */
json_t *hpt_json_load(const char *text, size_t length, size_t flags, json_error_t *problem);

/* hpt_json_dump() with every character beyond ASCII escaped. */
char *hpt_json_dump_ascii(const json_t *value);

/* A value as it stands in a URL or a message (new): a string as it is, anything else as JSON. */
char *hpt_json_scalar_text(const json_t *value);

/* Whether a value can be an instance's id: a string that is not empty, or any integer. */
bool hpt_json_is_id(const json_t *value);

/* Whether two ids are the same in a URL, as 7 and "7" are. False if either is NULL. */
bool hpt_same_id(const json_t *a, const json_t *b);

/* Indented JSON (new) ending in a newline. A container that is short enough stays on one line. */
char *hpt_json_pretty(const json_t *value);

/* The array or object under a key (borrowed), which is added if it is not there. */
json_t *hpt_array_under(json_t *object, const char *key);
json_t *hpt_object_under(json_t *object, const char *key);

/* Appends "/" and `key` to a JSON pointer, escaped. */
void hpt_json_pointer_append(GString *pointer, const char *key);

/* Whether a JSON pointer is `above`, or leads into what that does. */
bool hpt_json_pointer_within(const char *pointer, const char *above);

/* "an object", "a string" and so on, for messages; "nothing" for NULL. */
const char *hpt_json_kind(const json_t *value);

/* Whether a value is of a kind, named with or without its article. An integer is a number too. */
bool hpt_json_is_a(const json_t *value, const char *kind);

/* Whether it nests at most `levels` deep. Each value in it costs one of `allowance`, if given. */
bool hpt_json_fits(const json_t *value, int levels, size_t *allowance);

/* json_decref() as a GDestroyNotify. */
void hpt_json_free(void *value);

/* The value (new reference) with `from` replaced by `to` in every string and key. */
json_t *hpt_json_replace(const json_t *value, const char *from, const char *to);

/* The same for each key of `replacements` and its string, in order. */
json_t *hpt_json_replace_all(const json_t *value, const json_t *replacements);

#endif
