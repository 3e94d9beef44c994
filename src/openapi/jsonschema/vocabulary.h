/* Which keywords and formats we know, so that no other is passed over in silence. */
#ifndef HPT_OPENAPI_JSONSCHEMA_VOCABULARY_H
#define HPT_OPENAPI_JSONSCHEMA_VOCABULARY_H

#include "openapi/jsonschema/schema.h"

/* Sets `constrains`, and tells the sources of each keyword and format that is not checked. */
void hpt_vocabulary_check(hpt_schema *schema);

#endif
