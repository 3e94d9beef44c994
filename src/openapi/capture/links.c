#include "openapi/capture/links.h"

#include "openapi/capture/sightings.h"
#include "openapi/document/path.h"
#include "util/text.h"
#include "util/words.h"

#define CREATED 201

/* What two responses have in common if they show one instance (new): its fields and its ids. */
static char *identity_of(const json_t *body)
{
    json_auto_t *parts = json_array();
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)body, key, value)
        json_array_append_new(
            parts, json_pack("[s, O?]", key, hpt_key_ends_in(key, HPT_WORDS_ID) ? value : NULL));
    json_auto_t *sorted = hpt_json_sorted(parts);
    return hpt_json_dump(sorted);
}

/* The key of the field that a read's path has, or NULL. The parameter is named after it. */
static const char *id_key(const hpt_api_call *read, const char *parameter)
{
    json_auto_t *id = json_string(read->id);
    const char *key, *found = NULL;
    json_t *value;
    json_object_foreach (read->entry->response.value, key, value)
        if (hpt_same_id(value, id) && hpt_text_matches("^\\w{1,40}$", key) &&
            (!found || g_str_has_suffix(parameter, key)))
            found = key;
    return found;
}

static void link_create(json_t *paths, const hpt_api_call *create, const hpt_api_call *read)
{
    const char *parameter = hpt_json_text(
        json_array_get(read->parameters, json_array_size(read->parameters) - 1), "/name");
    const char *key = id_key(read, parameter);
    json_t *response = hpt_json_at(json_object_get(paths, create->path), "/post/responses/201");
    if (!key || !response || hpt_path_starts_with(read->path, create->path) ||
        hpt_path_starts_with(create->path, read->path) || !json_object_get(paths, read->path))
        return;
    g_autoptr(GString) pointer = g_string_new("#/paths");
    hpt_json_pointer_append(pointer, read->path);
    g_autofree char *place =
        g_uri_escape_string(g_string_append(pointer, "/get")->str, "#/", FALSE);
    json_object_set_new(response, "links",
                        json_pack("{s:{s:s, s:{s:s+}}}", "read", "operationRef", place,
                                  "parameters", parameter, "$response.body#/", key));
}

void hpt_link_creates(const GPtrArray *calls, json_t *paths)
{
    g_autoptr(GHashTable) creates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < calls->len; i++) {
        hpt_api_call *call = calls->pdata[i];
        if (!call->path || !json_object_size(call->entry->response.value) ||
            !hpt_call_succeeded(call))
            continue;
        g_autofree char *identity = identity_of(call->entry->response.value),
                        *stem = hpt_path_stem(call->path);
        const hpt_api_call *create = g_hash_table_lookup(creates, identity);
        if (hpt_call_is(call, "post") && call->entry->status == CREATED)
            g_hash_table_insert(creates, g_steal_pointer(&identity), call);
        else if (create && hpt_call_is(call, "get") && g_str_has_suffix(stem, "/{}"))
            link_create(paths, create, call);
    }
}
