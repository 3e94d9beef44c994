/* What a validation remembers. */
#ifndef HPT_OPENAPI_JSONSCHEMA_MEMO_H
#define HPT_OPENAPI_JSONSCHEMA_MEMO_H

#include "openapi/jsonschema/schema.h"

/*
 * What came of applying a schema to a value. Without these, n schemas that each refer twice to the
 * next take 2^n steps.
 */
typedef struct hpt_memo {
    const hpt_schema *schema;
    json_t *value;
    bool is_member, asked; /* the rest of the key: the value has a name; `evaluated` is wanted */
    bool ok;
    size_t scope; /* the only one where this holds, or 0 for any */
    GHashTable *evaluated;
} hpt_memo;

/* Adds a copy to a set, which is made if it is NULL. Look one up by its key. */
void hpt_memo_add(GHashTable **memos, hpt_memo memo);

#endif
