/*
 * Valid values and requests, drawn through the engine's choices so that they shrink towards the
 * simplest: no optional parts, short strings, numbers near zero. Any thread may call these.
 *
 * URLs, hosts and e-mail addresses end in `.invalid`, whatever examples and defaults say.
 */
#ifndef HPT_OPENAPI_GENERATE_GENERATE_H
#define HPT_OPENAPI_GENERATE_GENERATE_H

#include "openapi/document/document.h"

#include <hippothesis/choices.h>

/* The most characters in a name that has a prefix. */
#define HPT_NAME_MAX 32

/* All are borrowed and may be NULL, as may the options themselves. */
typedef struct hpt_draw_options {
    const json_t *values; /* from hpt_values_read() */
    /*
     * Values that are always sent, as they are. A key is the name of a parameter or of a field at
     * any depth, or one place: "/path/id", "/query/limit", "/body/name", "/body". Null leaves out.
     */
    const json_t *fixed;
    /*
     * For a create: starts each string that is named like a name or an id, wherever its schema
     * allows. The body's own `name` and `title` are then sent even if they are optional.
     */
    const char *prefix;
} hpt_draw_options;

/*
 * New arguments for an operation, in the form of wire.h, with empty groups left out. They can be
 * put on the wire. If no valid ones are found, the draw is discarded with hpt_assume().
 */
json_t *hpt_draw_arguments(hpt_choices *choices, const hpt_operation *operation,
                           const hpt_draw_options *options);

/*
 * A new value for a request's body, or a part of one. `name` (or NULL) says what is plausible.
 * If none is found, the draw is discarded and the value is null.
 */
json_t *hpt_draw_value(hpt_choices *choices, const hpt_schema *schema, const char *name,
                       const hpt_draw_options *options);

/* Reads a `--values` file: a new object of folded column name (see csv.h) -> array of strings. */
json_t *hpt_values_read(const char *path, GError **error);

/* New strings that the services' machines share. `prefix` may be NULL. */
json_t *hpt_draw_account_id(hpt_choices *choices);
json_t *hpt_draw_index_name(hpt_choices *choices, const char *prefix);
json_t *hpt_draw_document_id(hpt_choices *choices, const char *prefix);
json_t *hpt_draw_cursor(hpt_choices *choices);

#endif
