/* YAML 1.2 and JSON text, read into jansson values. */
#ifndef HPT_UTIL_YAML_H
#define HPT_UTIL_YAML_H

#include "util/json.h"

#define HPT_YAML_MAX_DEPTH 200
/* How many values aliases may stand for in all, were they written out. */
#define HPT_YAML_MAX_EXPANSION 1000000

/*
 * Parses one YAML or JSON document (new); text with no document is null. Keys are always strings.
 * An alias shares its anchor's value, so copy a value before you change it.
 *
 * A repeated key is an error when `warnings` is NULL. Otherwise the last value wins and a new
 * string is added to `warnings`. Messages start with "line L, column C: ".
 */
json_t *hpt_yaml_parse(const char *text, size_t length, GPtrArray *warnings, GError **error);

#endif
