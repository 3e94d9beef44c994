/* Filling text with a report's values, so that what came from a server stays text. */
#ifndef HPT_REPORT_TEMPLATE_H
#define HPT_REPORT_TEMPLATE_H

#include "util/json.h"

/* Gives printable text (new) in the spelling of one format. */
typedef char *(*hpt_escaper)(const char *text);

/*
 * Appends `template` with each {/pointer} replaced by what `values` has there: a string as it is,
 * nothing for null, anything else as JSON. {} stands for all of `values`. Each is made printable,
 * cut if it is very long, and escaped.
 */
void hpt_fill(GString *out, const char *template, const json_t *values, hpt_escaper escape);

/* The same for HTML and XML, in an element or a quoted attribute. */
void hpt_markup(GString *out, const char *template, const json_t *values);

/* As hpt_markup(), for values that are taken. */
void hpt_markup_new(GString *out, const char *template, json_t *values);

/* Appends lines that are printable already, such as a story's, as HTML or XML. Takes `text`. */
void hpt_markup_lines(GString *out, char *text);

#endif
