/* What the caller of generate.h may ask of a draw. */
#ifndef HPT_OPENAPI_GENERATE_OPTIONS_H
#define HPT_OPENAPI_GENERATE_OPTIONS_H

#include <jansson.h>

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
     * For a create: starts each e-mail address, and each string that is named like a name or an id,
     * in whichever spelling of util/namespace.h its schema allows. The body's own `name` and
     * `title` are then sent even if they are optional.
     */
    const char *prefix;
} hpt_draw_options;

#endif
