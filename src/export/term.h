/*
 * Building terms. Each function here has its like in runtime.sh and runtime.py, and works out the
 * value that they would give. A term of NULL gives NULL, so that a failure need be seen only once.
 */
#ifndef HPT_EXPORT_TERM_H
#define HPT_EXPORT_TERM_H

#include "export/script.h"

/* What a response has at a JSON pointer, as "/body/id"; and what any term has. */
const hpt_term *hpt_term_in(hpt_script *script, const hpt_traced *request, const char *pointer);
const hpt_term *hpt_term_at(hpt_script *script, const hpt_term *whole, const char *pointer);

/* A constant: `written` is `value` with templates in it. Both are borrowed. */
const hpt_term *hpt_term_written(hpt_script *script, const json_t *value, const json_t *written);
const hpt_term *hpt_term_number(hpt_script *script, json_int_t number);
const hpt_term *hpt_term_text(hpt_script *script, const char *text);
const hpt_term *hpt_term_variable(hpt_script *script, const hpt_variable *variable);

/* An array of terms, or with `keys` an object. */
const hpt_term *hpt_term_of_all(hpt_script *script, const GPtrArray *terms, const GPtrArray *keys);

const hpt_term *hpt_term_same(hpt_script *script, const hpt_term *a, const hpt_term *b);
const hpt_term *hpt_term_differ(hpt_script *script, const hpt_term *a, const hpt_term *b);
const hpt_term *hpt_term_at_most(hpt_script *script, const hpt_term *a, const hpt_term *b);
const hpt_term *hpt_term_not(hpt_script *script, const hpt_term *term);

/* The difference of two integers. */
const hpt_term *hpt_term_minus(hpt_script *script, const hpt_term *a, const hpt_term *b);

/* How far a time is after now. `seconds` is what that came to. */
const hpt_term *hpt_term_seconds_ahead(hpt_script *script, const hpt_term *time, double seconds);

/* Unlike the others, these two pass over a NULL. */
const hpt_term *hpt_term_and(hpt_script *script, const hpt_term *a, const hpt_term *b);
const hpt_term *hpt_term_or(hpt_script *script, const hpt_term *a, const hpt_term *b);

/* The first that is not null. */
const hpt_term *hpt_term_either(hpt_script *script, const hpt_term *a, const hpt_term *b);

/* Whether a value has all that a pattern has. It may have more keys, and 7 is like "7". */
bool hpt_is_like(const json_t *value, const json_t *pattern);
const hpt_term *hpt_term_like(hpt_script *script, const hpt_term *value, const hpt_term *pattern);

/* Lists: the items like a pattern; like one of several; that have a text in them somewhere. */
const hpt_term *hpt_term_matching(hpt_script *script, const hpt_term *list,
                                  const hpt_term *pattern);
const hpt_term *hpt_term_among(hpt_script *script, const hpt_term *list, const hpt_term *patterns);
const hpt_term *hpt_term_mentioning(hpt_script *script, const hpt_term *list, const hpt_term *text);

/* A list of all that a pointer leads to, where * is each member; of every part at any depth. */
const hpt_term *hpt_term_each(hpt_script *script, const hpt_term *whole, const char *pointer);
const hpt_term *hpt_term_parts(hpt_script *script, const hpt_term *whole);

/* A list of the JSON types of a list's items, by jq's names; and that name for one value. */
const hpt_term *hpt_term_types(hpt_script *script, const hpt_term *list);
const char *hpt_type_name(const json_t *value);

/* Whether a walk came to the end of its list. A trace has this only where that is its point. */
const hpt_term *hpt_term_ended(hpt_script *script, const hpt_traced *walk);

const hpt_term *hpt_term_distinct(hpt_script *script, const hpt_term *list);
const hpt_term *hpt_term_count(hpt_script *script, const hpt_term *list);

/* Whether a text matches a regular expression that means the same to jq, Python and GLib. */
const hpt_term *hpt_term_fits(hpt_script *script, const hpt_term *text, const char *regex);

/* A segment of a URL's path, counted from 1 at its end. */
const hpt_term *hpt_term_segment(hpt_script *script, const hpt_term *url, int from_end);

/* A business rule, with an object of its variables. `holds` is what it was found to come to. */
const hpt_term *hpt_term_rule(hpt_script *script, const char *expression, const hpt_term *variables,
                              bool holds);

#endif
