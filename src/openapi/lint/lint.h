/* Whether a document's declarations agree with each other and with a route table. */
#ifndef HPT_OPENAPI_LINT_LINT_H
#define HPT_OPENAPI_LINT_LINT_H

#include "openapi/lint/diagnostic.h"

/* All is borrowed. Only `document` is required. */
typedef struct hpt_lint_subject {
    const hpt_document *document;
    const hpt_document *routes; /* from hpt_routes_load() */
    const char *base_url;       /* a route table may have its path in front of every route */

    /* Asked of each operation of either document. */
    bool (*selected)(const hpt_operation *operation, void *data);
    void *data;
} hpt_lint_subject;

/*
 * A new object. "diagnostics" is an array of what hpt_diagnostic_new() makes, and "operations" says
 * how many were audited. "names", "locations" and, with a route table, "handlers" are each
 * [how many are right, how many there are].
 */
json_t *hpt_lint(const hpt_lint_subject *subject);

#endif
