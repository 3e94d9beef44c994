/* What the files behind lint.h share. */
#ifndef HPT_OPENAPI_LINT_LINTER_H
#define HPT_OPENAPI_LINT_LINTER_H

#include "openapi/lint/diagnostic.h"

typedef struct hpt_linter {
    const struct hpt_lint_subject *subject;
    json_t *result;
    const hpt_operation *operation; /* the one at hand */
    json_t *names;                  /* its parameters so far: name -> whether that is right */
    GHashTable *seen;               /* the schemas and examples that have been looked at */
} hpt_linter;

/* Adds a diagnostic on the operation at hand. */
void hpt_linter_say(hpt_linter *linter, hpt_diagnostic diagnostic, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Counts one more towards a share, such as "names". */
void hpt_linter_count(hpt_linter *linter, const char *share, bool right);

/* Notes a parameter of the operation at hand. Once wrong, it stays so. */
void hpt_linter_name(hpt_linter *linter, const char *name, bool right);

/* "; did you mean x?" (new), or "" for NULL. */
char *hpt_suggestion(const char *name);

/* The checks of the operation at hand. `route` is its row of the route table. */
void hpt_lint_parameters(hpt_linter *linter);
void hpt_lint_schemas(hpt_linter *linter);
void hpt_lint_accepted(hpt_linter *linter, const hpt_operation *route);

/* What the `mounted` addresses have in front of the document's paths (new): "" or a base path. */
char *hpt_lint_base_path(const hpt_document *document, GHashTable *mounted, const char *base_url);

/* An operation's method and the shape of its path behind `base` (new): equal for equal routes. */
char *hpt_lint_address(const hpt_operation *operation, const char *base);

#endif
