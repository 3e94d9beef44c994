#include "sandbox/cache.h"

char *hpt_sb_cache_key(const hpt_sb_call *call)
{
    json_auto_t *request =
        json_pack("[sO?O?O?]", call->operation, call->path, call->query, call->body);
    return hpt_json_dump(request);
}

static void drop_expired(hpt_sb_stack *stack)
{
    for (void *oldest; (oldest = json_object_iter(stack->cache));) {
        if (hpt_json_int(json_object_iter_value(oldest), "/until") > stack->now)
            break;
        json_object_del(stack->cache, json_object_iter_key(oldest));
    }
}

bool hpt_sb_answer_from_cache(hpt_sb_call *call, const char *key)
{
    drop_expired(call->stack);
    const json_t *entry = json_object_get(call->stack->cache, key);
    return entry && hpt_sb_answer(call, 200, json_deep_copy(json_object_get(entry, "body")));
}

void hpt_sb_cache_answer(hpt_sb_call *call, const char *key)
{
    json_int_t until = call->stack->now + (gint64)(call->dialect->cache_seconds * G_USEC_PER_SEC);
    json_object_set_new(
        call->stack->cache, key,
        json_pack("{sIso}", "until", until, "body", json_deep_copy(call->reply->json)));
}
