/* What a document calls what has an id, by which a field may be seen to name one. */
#ifndef HPT_RESOURCES_DESCRIPTION_NOUNS_H
#define HPT_RESOURCES_DESCRIPTION_NOUNS_H

#include "openapi/document/document.h"

/* The singular (new) of a name's last word, or of the one `back` words before that; or "". */
char *hpt_noun_from_end(const char *name, int back);

/* The nouns (new) that a document's paths give ids to, each to whether it is found at the top. */
json_t *hpt_nouns_of(const hpt_document *document);

#endif
