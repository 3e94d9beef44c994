#include "openapi/capture/intents.h"

#include "util/json_edit.h"

/* Envelopes, and JSON:API's `attributes` inside one. */
#define DEPTH 3
/* Of the objects that have an id, the latest that are looked at. */
#define MOST_REMEMBERED 20

static void remember(json_t *shown, const char *key, json_t *object)
{
    json_t *earlier = hpt_array_under(shown, key);
    if (json_array_size(earlier) == MOST_REMEMBERED)
        json_array_remove(earlier, 0);
    json_array_append(earlier, object);
}

/* Keeps each object that has one of the ids under that id. */
static void remember_instances(json_t *shown, const json_t *path_ids, json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        remember_instances(shown, path_ids, member);
    json_object_foreach (value, key, member) {
        g_autofree char *text = hpt_json_is_id(member) ? hpt_json_scalar_text(member) : NULL;
        if (text && json_object_get(path_ids, text))
            remember(shown, text, value);
        remember_instances(shown, path_ids, member);
    }
}

static bool has_member(json_t *object, const char *name, const json_t *value, int depth)
{
    const char *key;
    json_t *member;
    json_object_foreach (depth ? object : NULL, key, member)
        if (g_str_equal(key, name) ? hpt_json_equal(member, value)
                                   : has_member(member, name, value, depth - 1))
            return true;
    return false;
}

/* A form sends its empty fields whether or not they mean anything. */
static void add_set(json_t *sets, json_t *body, const json_t *before, int depth)
{
    const char *name;
    json_t *value;
    json_object_foreach (depth ? body : NULL, name, value) {
        bool is_new = !hpt_is_empty(value);
        for (size_t i = 0; is_new && i < json_array_size(before); i++)
            is_new = !has_member(json_array_get(before, i), name, value, DEPTH);
        if (is_new)
            json_object_set_new(sets, name, json_true());
        add_set(sets, value, before, depth - 1);
    }
}

void hpt_intents_assign(const GPtrArray *calls, const json_t *path_ids)
{
    json_auto_t *shown = json_object();
    for (guint i = 0; i < calls->len; i++) {
        hpt_api_call *call = calls->pdata[i];
        const hpt_har_entry *entry = call->entry;
        json_t *body = entry->request.value;
        call->sets = json_object();
        if (!call->path || !hpt_call_succeeded(call))
            continue;
        json_auto_t *before = json_array();
        if (hpt_call_is(call, "put patch")) {
            json_array_extend(before, json_object_get(shown, entry->path));
            json_array_extend(before, json_object_get(shown, call->id));
        }
        add_set(call->sets, json_is_array(body) ? json_array_get(body, 0) : body, before, DEPTH);
        remember_instances(shown, path_ids, entry->response.value);
        if (json_is_object(entry->response.value))
            remember(shown, entry->path, entry->response.value);
    }
}
