/* What the files behind resources.h share. */
#ifndef HPT_RESOURCES_INFER_H
#define HPT_RESOURCES_INFER_H

#include "resources/description.h"

/* Descriptions by name (new), from these operations of the document. */
json_t *hpt_infer_resources(const hpt_document *document, const GPtrArray *operations);

/* Each adds its keys to a description that has its path and operations. */
void hpt_infer_envelopes(const hpt_document *document, json_t *description);
bool hpt_infer_id(const hpt_document *document, const char *name, json_t *description);
void hpt_infer_pages(const hpt_document *document, json_t *description);
void hpt_infer_task(const hpt_document *document, json_t *description);
void hpt_infer_references(const hpt_document *document, const json_t *all, json_t *description);
void hpt_infer_given(const hpt_document *document, json_t *description);

/* The operation that a description names under a key, or NULL. */
const hpt_operation *hpt_described(const hpt_document *document, const json_t *description,
                                   const char *key);

/* The schemas of an operation's (or NULL's) first JSON answer of 2xx, and of its body; or NULL. */
const hpt_schema *hpt_response_schema(const hpt_operation *operation);
const hpt_schema *hpt_body_schema(const hpt_operation *operation);

/* The schema at a JSON pointer into another's values, or NULL. */
const hpt_schema *hpt_schema_at(const hpt_schema *schema, const char *pointer);

/* The schema of one instance in the responses of a description's read, or else of its list. */
const hpt_schema *hpt_shown_schema(const hpt_document *document, const json_t *description);

/* Whether a schema declares that its values are of these types. */
bool hpt_schema_means(const hpt_schema *schema, unsigned types);

/* Whether a link in a response of `from` leads to `to`. If so, returns its parameters or JSON null.
 */
const json_t *hpt_link_between(const hpt_operation *from, const hpt_operation *to);

#endif
