/* From schemas and names to what a resource's requests need: envelopes, ids, pages and tasks. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_DETAILS_H
#define HPT_RESOURCES_DESCRIPTION_INFER_DETAILS_H

#include "resources/description/description.h"

/* Each adds its keys to a description that has its path and operations. */
void hpt_infer_envelopes(const hpt_document *document, json_t *description);
bool hpt_infer_id(const hpt_document *document, const char *name, json_t *description);
void hpt_infer_pages(const hpt_document *document, json_t *description);
void hpt_infer_upsert(const hpt_document *document, json_t *description);
void hpt_infer_task(const hpt_document *document, const GPtrArray *task_reads, json_t *description);
void hpt_infer_given(const hpt_document *document, json_t *description);

/* The reads that may be of tasks (new), found once for hpt_infer_task(). */
GPtrArray *hpt_task_reads(const hpt_document *document);

/* If a link in a response of `from` leads to `to`, its parameters or JSON null; otherwise NULL. */
const json_t *hpt_link_between(const hpt_operation *from, const hpt_operation *to);

/* The `pages` key (new) that a list's declaration suggests. */
json_t *hpt_pages_of(const hpt_operation *list);

#endif
