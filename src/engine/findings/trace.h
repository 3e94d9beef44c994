/* Trace files. docs/traces.md describes the format. */
#ifndef HPT_ENGINE_FINDINGS_TRACE_H
#define HPT_ENGINE_FINDINGS_TRACE_H

#include "engine/run/results.h"

#define HPT_TRACE_FORMAT 1
#define HPT_MAX_TRACE_BYTES ((size_t)16 << 20)
#define HPT_MAX_TRACE_STEPS 10000

/* A finding as a trace (new). */
json_t *hpt_trace_of(const hpt_finding *finding);

/* "FOLDER/MACHINE-HASH.json" (new); the same for every failure with this signature. */
char *hpt_trace_name(const char *folder, const hpt_failure *failure);

bool hpt_trace_write(const json_t *trace, const char *path, GError **error);

/* Reads a trace (new) and checks all that can be checked without its machine. */
json_t *hpt_trace_read(const char *path, GError **error);

/* The steps (new) of a trace that hpt_trace_read() gave. The error names the step, not the file. */
hpt_sequence *hpt_trace_sequence(const json_t *trace, hpt_rulebook *book, GError **error);

#endif
