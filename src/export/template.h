/*
 * Text with variables in it. A variable stands between two of the script's marks, after a letter
 * for how it is escaped. Since the trace lacks the mark, no text of a server's can pose as one.
 * Results are borrowed from the script.
 */
#ifndef HPT_EXPORT_TEMPLATE_H
#define HPT_EXPORT_TEMPLATE_H

#include "export/script.h"

#include <hippothesis/target.h>

typedef enum hpt_escape {
    HPT_IN_URL = 'u',
    HPT_IN_TEXT = 't',
    HPT_IN_JSON_STRING = 'j',
    HPT_AS_JSON_VALUE = 'v', /* the whole of a JSON string, which takes the variable's type */
} hpt_escape;

/* A new variable, named like `wish`. `source` and `term` may be NULL. */
hpt_variable *hpt_variable_new(hpt_script *script, const char *wish, const hpt_term *term,
                               const hpt_traced *source);
hpt_variable *hpt_variable_named(const hpt_script *script, const char *name);

/* The variable of eight hexadecimal digits that each round has anew. */
hpt_variable *hpt_fresh_digits(hpt_script *script);

const char *hpt_template_of(hpt_script *script, const hpt_variable *variable, hpt_escape escape);

/* The text with variables for the namespaces and the user's presets in it. */
const char *hpt_template_fresh(hpt_script *script, const char *text, hpt_escape escape);

/* Whether a text has a namespace, in any spelling. */
bool hpt_has_namespace(const char *text);

/* One stretch of a template: plain text, then perhaps a variable. */
typedef struct hpt_stretch {
    const char *rest; /* set this to the template; NULL after the last */
    const char *text;
    hpt_variable *variable;
    hpt_escape escape;
} hpt_stretch;
bool hpt_template_next(hpt_script *script, hpt_stretch *stretch);

/* Marks the variables and the responses that a template or a jq expression names as needed. */
void hpt_template_need(hpt_script *script, const char *template);
void hpt_term_need(hpt_script *script, const hpt_term *term, bool is_point);

/* A template as a string in Python, and a JSON value with templates in it in either language. */
const char *hpt_python_string(hpt_script *script, const char *template);
const char *hpt_python_value(hpt_script *script, const json_t *value);
const char *hpt_jq_value(hpt_script *script, const json_t *value);

/* A NUL in a template, which a C string cannot hold. It is what modified UTF-8 has for one. */
#define HPT_TEMPLATE_NUL "\xC0\x80"

/* A JSON string as a template's text. */
const char *hpt_template_text(hpt_script *script, const json_t *string);

#endif
