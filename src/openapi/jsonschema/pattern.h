/* The regular expressions of schemas. A pattern is not anchored unless it says so. */
#ifndef HPT_OPENAPI_JSONSCHEMA_PATTERN_H
#define HPT_OPENAPI_JSONSCHEMA_PATTERN_H

#include "openapi/jsonschema/schema.h"

/* Backtracking steps in one match. */
#define HPT_PATTERN_MAX_STEPS 1000000

struct hpt_pattern {
    char *source; /* as written */
    GRegex *regex;
    size_t exact_length;      /* a longer string may exceed a count that `regex` lacks */
    struct hpt_piece *pieces; /* what strings are built from; parsed on first use */
    GDestroyNotify free_pieces;
};

typedef enum hpt_pattern_result {
    HPT_PATTERN_FAILS,
    HPT_PATTERN_MATCHES,
    HPT_PATTERN_UNDECIDED, /* HPT_PATTERN_MAX_STEPS were not enough, or see exact_length */
} hpt_pattern_result;

/* The error is HPT_ERROR_UNREPRESENTABLE for a pattern that is legal and that we cannot match. */
hpt_pattern *hpt_pattern_new(const char *source, GError **error);
void hpt_pattern_free(hpt_pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_pattern, hpt_pattern_free)

/* `text` is UTF-8. A NULL pattern matches everything. */
hpt_pattern_result hpt_pattern_match(const hpt_pattern *pattern, const char *text, size_t length);

#endif
