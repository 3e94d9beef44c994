#include "models/marqo/api_keys.h"

#include <glib.h>

/* The key of that name, revoked or not. */
static json_t *record_of(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "keys"), name);
}

json_t *hpt_model_key(const json_t *model, const char *name)
{
    json_t *key = record_of(model, name);
    return json_is_true(json_object_get(key, "revoked")) ? NULL : key;
}

int hpt_model_create_key(json_t *model, const char *name, const char *scope)
{
    /* The model knows a key by its name, so it cannot hold two of one. */
    if (hpt_model_key(model, name) && !hpt_model_knows(model, HPT_DUPLICATE_KEY_NAME, "refused"))
        hpt_model_cannot_say(model);
    if (hpt_model_key(model, name))
        return 409;
    json_object_set_new(json_object_get(model, "keys"), name, json_pack("{s:s}", "scope", scope));
    return 201;
}

int hpt_model_delete_key(json_t *model, const char *name)
{
    if (!hpt_model_key(model, name))
        return hpt_model_delete_missing(model, HPT_DELETE_MISSING_KEY);
    json_object_set_new(hpt_model_key(model, name), "revoked", json_true());
    return 204;
}

static int rank(const char *scope)
{
    return g_str_equal(scope, "admin") ? 2 : g_str_equal(scope, "read_write") ? 1 : 0;
}

static int refusal_of(const json_t *key, const char *needed)
{
    if (!key)
        return 401;
    return rank(hpt_json_text(key, "/scope")) < rank(needed) ? 403 : 0;
}

int hpt_model_key_refusal(const json_t *model, const char *name, const char *needed)
{
    return refusal_of(hpt_model_key(model, name), needed);
}

bool hpt_model_key_once_got(const json_t *model, const char *name, const char *needed, int refusal)
{
    return refusal == 401 || refusal == refusal_of(record_of(model, name), needed);
}
