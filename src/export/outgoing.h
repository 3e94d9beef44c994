/* A request as a program sends it: with fresh names, and with variables for what servers chose. */
#ifndef HPT_EXPORT_OUTGOING_H
#define HPT_EXPORT_OUTGOING_H

#include "export/script.h"

/* Texts are templates. All is borrowed from the script. */
typedef struct hpt_outgoing {
    const char *method, *path;
    const json_t *request; /* as the trace has it */
    json_t *headers;       /* by name */
    const json_t *json;    /* its body, or else: */
    const char *text;      /* may be NULL too */
    bool is_binary;        /* each character of `text` is one byte */
} hpt_outgoing;

/* The variables in the result are marked as needed. */
hpt_outgoing hpt_outgoing_of(hpt_script *script, const hpt_traced *request);

/* The same for an instance's `undo`, or one of its `unlock`. */
hpt_outgoing hpt_outgoing_for(hpt_script *script, hpt_made *made, const json_t *request);

/* Whether a template has the namespace, or the id of something that the program made. */
bool hpt_names_ours(hpt_script *script, const char *template);

#endif
