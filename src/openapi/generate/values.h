/* A `--values` file: the user's own values, by the name of the field or parameter. */
#ifndef HPT_OPENAPI_GENERATE_VALUES_H
#define HPT_OPENAPI_GENERATE_VALUES_H

#include "openapi/document/operation.h"

/* Reads a `--values` file: a new object of folded column name (see csv.h) -> array of strings. */
json_t *hpt_values_read(const char *path, GError **error);

/*
 * A new array of messages, one for each column that these operations would never draw from: nothing
 * has its name, or no schema of that name accepts any of its cells.
 */
GPtrArray *hpt_values_unused(const json_t *values, const GPtrArray *operations);

#endif
