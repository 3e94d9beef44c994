/* Finding where a message of the live service has the parts that the catalog expects. */
#ifndef HPT_CLIENTS_HTTP_ALIGN_H
#define HPT_CLIENTS_HTTP_ALIGN_H

#include "clients/http/outline.h"

typedef struct hpt_alignment {
    json_t *places;  /* the catalog's place to the live one; it gains what is found elsewhere */
    json_t *settled; /* a set of places; it gains what is found where the catalog has it */

    const json_t *fields; /* the settings' renamings; may be NULL, as may the next two */
    const json_t *hints;  /* our name to the one that the live document has for it */
    const char *context;  /* see hpt_name_likeness() */

    /* The message is a document's specimen, so a field that it lacks is not merely left out. */
    bool is_declared;
    bool only_borrowed; /* the other parts are documented, and must be where the catalog has them */
} hpt_alignment;

/*
 * Looks for each part that has no place yet: in an envelope, as a bare array, under another
 * spelling, or under a name that clearly corresponds. No part ever gets a second place. Returns the
 * place (borrowed from `ours`) of one that was settled and is now elsewhere, or NULL.
 */
const char *hpt_align(const hpt_alignment *alignment, const hpt_outline *ours,
                      const json_t *message);

#endif
