#include "openapi/jsonschema/memo.h"

static guint hash_memo(const void *key)
{
    return g_direct_hash(((const hpt_memo *)key)->schema) * 31 +
           g_direct_hash(((const hpt_memo *)key)->value);
}

static gboolean same_memo(const void *one, const void *other)
{
    const hpt_memo *a = one, *b = other;
    return a->schema == b->schema && a->value == b->value && a->is_member == b->is_member &&
           a->asked == b->asked;
}

static void free_memo(void *data)
{
    hpt_memo *m = data;
    json_decref(m->value);
    g_clear_pointer(&m->evaluated, g_hash_table_unref);
    g_free(m);
}

void hpt_memo_add(GHashTable **memos, hpt_memo memo)
{
    if (!*memos)
        *memos = g_hash_table_new_full(hash_memo, same_memo, free_memo, NULL);
    json_incref(memo.value);
    memo.evaluated = memo.evaluated ? g_hash_table_ref(memo.evaluated) : NULL;
    g_hash_table_add(*memos, g_memdup2(&memo, sizeof memo));
}
