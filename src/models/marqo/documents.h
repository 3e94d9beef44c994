/* Each index's documents, by id, and its count of jobs. account.h has the conventions. */
#ifndef HPT_MODELS_MARQO_DOCUMENTS_H
#define HPT_MODELS_MARQO_DOCUMENTS_H

#include "models/marqo/account.h"

/* Applies one item of a write, a document or an id, to an index's documents. False if it fails. */
typedef bool hpt_document_write(json_t *documents, const json_t *item);
hpt_document_write hpt_add_document, hpt_patch_document, hpt_delete_document;

/*
 * Applies the items on every index that receives a write sent to this one. The ids that fail on
 * this one are appended to the array `failed`, which may be NULL.
 */
int hpt_model_write_documents(json_t *model, const char *name, hpt_document_write *write,
                              const json_t *items, json_t *failed);

/* Counts a job on each of those indexes. It stands apart because a delete may need no job. */
void hpt_model_count_job(json_t *model, const char *name);

#endif
