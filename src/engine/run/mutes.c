#include "engine/run/mutes.h"

#include "engine/run/signature.h"

static void free_mute(void *data)
{
    hpt_mute *mute = data;
    g_free(mute->pattern);
    g_free(mute->reason);
    g_free(mute->until);
    g_free(mute);
}

GPtrArray *hpt_mutes_new(const json_t *settings, const char *today)
{
    GPtrArray *mutes = g_ptr_array_new_with_free_func(free_mute);
    const json_t *each;
    size_t i;
    json_array_foreach (settings, i, each) {
        const char *until = json_string_value(json_object_get(each, "until"));
        hpt_mute *mute = g_new(hpt_mute, 1);
        *mute = (hpt_mute){g_utf8_normalize(hpt_json_text(each, "/signature"), -1, G_NORMALIZE_NFC),
                           g_strdup(hpt_json_text(each, "/reason")), g_strdup(until),
                           until && strcmp(until, today) < 0};
        g_ptr_array_add(mutes, mute);
    }
    return mutes;
}

bool hpt_mute_matches(const hpt_mute *mute, const char *signature)
{
    g_autofree char *stem = hpt_signature_stem(signature);
    return g_pattern_match_simple(mute->pattern, signature) ||
           g_pattern_match_simple(mute->pattern, stem);
}

hpt_mute *hpt_mutes_find(const GPtrArray *mutes, const char *signature)
{
    for (guint i = 0; mutes && i < mutes->len; i++) {
        hpt_mute *mute = mutes->pdata[i];
        if (!mute->has_expired && hpt_mute_matches(mute, signature))
            return mute;
    }
    return NULL;
}

bool hpt_mutes_may_match(const GPtrArray *mutes, const char *start)
{
    for (guint i = 0; mutes && i < mutes->len; i++) {
        const hpt_mute *mute = mutes->pdata[i];
        size_t literal = strcspn(mute->pattern, "*?");
        if (!mute->has_expired && strncmp(mute->pattern, start, MIN(literal, strlen(start))) == 0)
            return true;
    }
    return false;
}

json_t *hpt_mute_json(const hpt_mute *mute)
{
    return json_pack("{s:s, s:s, s:s*}", "signature", mute->pattern, "reason", mute->reason,
                     "until", mute->until);
}
