/* From a list's declaration to how it is walked. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_PAGES_H
#define HPT_RESOURCES_DESCRIPTION_INFER_PAGES_H

#include "resources/description/description.h"

/* Adds `pages` and `query` to a description that has its id, and `search` if it has no list. */
void hpt_infer_pages(const hpt_document *document, json_t *description);

/* The `pages` key (new) that a list's declaration suggests. */
json_t *hpt_pages_of(const hpt_operation *list);

#endif
