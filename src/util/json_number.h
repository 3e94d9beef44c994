/*
 * Numbers that jansson cannot hold: integers beyond 64 bits, and decimals with more digits than a
 * double. Such a long number is a real of the nearest value, and its digits are kept in a table
 * under that very json_t. So code that wants a size sees a number, and no text can pose as one.
 */
#ifndef HPT_UTIL_JSON_NUMBER_H
#define HPT_UTIL_JSON_NUMBER_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The number (new) that `text` spells in JSON's syntax. NULL if it is none, or is like 1e400. */
json_t *hpt_number_parse(const char *text);

/* Whether the first `length` bytes, if they are a number, may be a long one. */
bool hpt_number_may_be_long(const char *text, size_t length);

/* A long number as it was written (borrowed from it); NULL for any other value. */
const char *hpt_number_digits(const json_t *value);

/* Whether a value is an integer of any size. 1.0 is not. */
bool hpt_json_is_integer(const json_t *value);

/* A number's value: exact for integers up to 64 bits without the sign. 0 for any other value. */
long double hpt_number_value(const json_t *value);

/* The order of two numbers. It is exact for integers; decimals compare as doubles. */
int hpt_number_compare(const json_t *a, const json_t *b);

#endif
