/* Path templates, such as /books/{id}. */
#ifndef HPT_OPENAPI_DOCUMENT_PATH_H
#define HPT_OPENAPI_DOCUMENT_PATH_H

#include "util/json.h"

/*
 * The template (new) with a leading slash and each path parameter as {name}. It understands
 * {name:regex}, :name, :name{regex}, <name>, <int:name> and (?P<name>regex).
 */
char *hpt_path_normalise(const char *path);

/* The names of a normalised template's path parameters, in order, as a new array. */
json_t *hpt_path_parameters(const char *path);

size_t hpt_path_parameter_count(const char *path);

/* Whether `path` is of the shape of `start`, or lies beneath such a path. */
bool hpt_path_starts_with(const char *path, const char *start);

/* The shapes (new) that a path starts with and that end in a parameter, longest first. */
GStrv hpt_path_instance_shapes(const char *path);

/* A template's shape (new): {} for each parameter, and no trailing slash. One shape, one route. */
char *hpt_path_shape(const char *path);
bool hpt_path_same_shape(const char *a, const char *b);

/* The shape (new) without a ".json" at its end, which is no part of where a path leads. */
char *hpt_path_stem(const char *path);

/*
 * Matches an escaped request target to a normalised template. Returns a new object of the path
 * parameters' values, as unescaped strings, or NULL. A path parameter takes at least one character,
 * and no slash.
 */
json_t *hpt_path_match(const char *path, const char *target);

/* Of two templates that match one target, whether `a` has a literal where `b` first has none. */
bool hpt_path_more_literal(const char *a, const char *b);

/*
 * Whether a server or a proxy could find a `.` or `..` segment in a path or a part of one: also
 * percent-encoded, between backslashes, or before a semicolon. A query is not looked at.
 */
bool hpt_path_has_dot_segment(const char *path);
#define HPT_DOT_SEGMENT_REASON "the path has a . or .. segment, which could lead above the base URL"

#endif
