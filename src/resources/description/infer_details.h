/* From schemas and names to what a resource's requests need: envelopes, ids and given values. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_DETAILS_H
#define HPT_RESOURCES_DESCRIPTION_INFER_DETAILS_H

#include "resources/description/description.h"

/* Each adds its keys to a description that has its path and operations. */
void hpt_infer_envelopes(const hpt_document *document, json_t *description);
bool hpt_infer_id(const hpt_document *document, const char *name, json_t *description);
void hpt_infer_upsert(const hpt_document *document, json_t *description);
void hpt_infer_given(const hpt_document *document, json_t *description);

/* If a link in a response of `from` leads to `to`, its parameters or JSON null; otherwise NULL. */
const json_t *hpt_link_between(const hpt_operation *from, const hpt_operation *to);

#endif
