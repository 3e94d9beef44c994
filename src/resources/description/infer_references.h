/* Which fields of a resource hold the id of another's instance. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_REFERENCES_H
#define HPT_RESOURCES_DESCRIPTION_INFER_REFERENCES_H

#include "resources/description/description.h"

/* An index (new) of all descriptions, made once for the function below. */
json_t *hpt_names_by_noun(const json_t *all);

/* Adds `references` to one of `all`. */
void hpt_infer_references(const hpt_document *document, const json_t *all, const json_t *by_noun,
                          json_t *description);

#endif
