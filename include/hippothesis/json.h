/* What models and checks need beyond jansson. Every function here accepts NULL for a value. */
#ifndef HIPPOTHESIS_JSON_H
#define HIPPOTHESIS_JSON_H

#include <hippothesis/api.h>

#include <jansson.h>
#include <stdbool.h>

/* Equality by meaning: 1 equals 1.0, and the order of keys does not matter. NULL equals NULL. */
HPT_API bool hpt_json_equal(const json_t *a, const json_t *b);

/* A total order that agrees with hpt_json_equal(); negative, zero or positive as strcmp() is. */
HPT_API int hpt_json_compare(const json_t *a, const json_t *b);

/* The value at a JSON pointer such as "/body/hits/0" (borrowed), or NULL. */
HPT_API json_t *hpt_json_at(const json_t *value, const char *pointer);

/* The string at a JSON pointer (borrowed), or "" when there is none. */
HPT_API const char *hpt_json_text(const json_t *value, const char *pointer);

/* The integer at a JSON pointer, or 0 when there is none. */
HPT_API json_int_t hpt_json_int(const json_t *value, const char *pointer);

/* Whether an array has an element equal to `element`. */
HPT_API bool hpt_json_contains(const json_t *array, const json_t *element);

/* A new array of an array's elements or an object's values, sorted: compare sets with it. */
HPT_API json_t *hpt_json_sorted(const json_t *container);

/* A new array of what each element has at `pointer`, or null where it has nothing. */
HPT_API json_t *hpt_json_pluck(const json_t *array, const char *pointer);

/* A new reference to a value that is held as const. Do not change it. */
HPT_API json_t *hpt_json_ref(const json_t *value);

/*
 * An integer beyond 64 bits, or a decimal with more digits than a double, is to jansson a real of
 * the nearest value. The functions here know its digits, and requests and traces keep them. So that
 * a copy keeps them too, this stands in for jansson's deep copy.
 */
HPT_API json_t *hpt_json_deep_copy(const json_t *value);
#define json_deep_copy hpt_json_deep_copy

/* One line of JSON (new), with each number in the shortest form that reads back the same. */
HPT_API char *hpt_json_dump(const json_t *value);

#endif
