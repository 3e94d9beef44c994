/* A trace as a program that needs neither this one nor a model. docs/export.md is the guide. */
#ifndef HPT_EXPORT_EXPORT_H
#define HPT_EXPORT_EXPORT_H

#include "export/evidence.h"
#include "util/json.h"

typedef enum hpt_language {
    HPT_LANGUAGE_SH,
    HPT_LANGUAGE_PYTEST,
} hpt_language;

/* Whether any step of a trace has exchanges. */
bool hpt_has_exchanges(const json_t *trace);

/* The program (new) for a trace with exchanges, or NULL with an error that names no file. */
char *hpt_export(const json_t *trace, hpt_evidence evidence, hpt_language language, GError **error);

#endif
