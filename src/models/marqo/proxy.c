#include "models/marqo/proxy.h"

#include "models/marqo/aliases.h"
#include "models/marqo/forks.h"
#include "models/marqo/merchandising.h"
#include "util/json_edit.h"

/* The part of a scene that lags in the proxy view (new). */
static json_t *proxy_view(const json_t *model, const char *name)
{
    const char *server = hpt_model_server(model, name);
    const json_t *index = hpt_model_index(model, server);
    json_t *view = json_pack("{s:s, s:s, s:b, s:b}", "server", server, "filter",
                             hpt_json_text(index, "/settings/search_config/filter"),
                             "exact_filters", hpt_model_knows(model, HPT_FILTER_CASE, "exact"),
                             "exact_triggers", hpt_triggers_are_exact(model));
    bool overrides = json_is_true(hpt_json_at(index, "/settings/feature_flags/qcfg_overrides"));
    hpt_copy_fields(view, index, overrides ? "profiles configs" : "profiles");
    return view;
}

static json_t *scene_of(json_t *proxy, json_t *views, json_t *documents)
{
    json_t *scene = json_copy(proxy);
    json_object_set(scene, "views", views);
    json_object_set(scene, "documents", documents);
    return scene;
}

json_t *hpt_model_scene(const json_t *model, const char *name)
{
    if (!hpt_model_is_store(model, name) && !hpt_model_is_ghost(model, name))
        return json_null();
    json_auto_t *proxy = proxy_view(model, name);
    const json_t *index = hpt_model_index(model, hpt_json_text(proxy, "/server"));
    return scene_of(proxy, json_object_get(index, "views"), json_object_get(index, "documents"));
}

void hpt_model_remember(json_t *model)
{
    const char *name;
    json_t *index;
    json_object_foreach (json_object_get(model, "indexes"), name, index) {
        if (hpt_model_is_store(model, name))
            hpt_add_once(hpt_array_under(hpt_json_at(model, "/past/proxy"), name),
                         proxy_view(model, name));
        hpt_add_once(hpt_array_under(hpt_json_at(model, "/past/merchandising"), name),
                     json_deep_copy(json_object_get(index, "views")));
    }
    json_object_foreach (json_object_get(model, "ghosts"), name, index)
        hpt_add_once(hpt_array_under(hpt_json_at(model, "/past/proxy"), name),
                     proxy_view(model, name));
}

/*
 * Documents do not lag once their job is done. But a proxy that has not heard of a deletion may
 * still show what the deleted index had, or find it empty.
 */
static json_t *possible_documents(const json_t *model, const char *server)
{
    json_t *sets = json_array();
    json_array_append(sets, hpt_model_part(model, server, "/documents"));
    if (hpt_model_was_deleted(model, server)) {
        json_array_extend(sets, json_object_get(json_object_get(model, "deleted"), server));
        json_array_append_new(sets, json_object());
    }
    return sets;
}

bool hpt_model_past_is_known(const json_t *model)
{
    return !json_object_get(model, "has_leases") && !hpt_model_assumed(model, HPT_CACHE_SECONDS);
}

json_t *hpt_model_past_scenes(const json_t *model, const char *name)
{
    json_t *scenes = json_pack("[n]"), *proxy, *views, *documents;
    size_t i, j, k;
    json_array_foreach (json_object_get(hpt_json_at(model, "/past/proxy"), name), i, proxy) {
        const char *server = hpt_json_text(proxy, "/server");
        json_auto_t *sets = possible_documents(model, server);
        json_array_foreach (json_object_get(hpt_json_at(model, "/past/merchandising"), server), j,
                            views)
            json_array_foreach (sets, k, documents)
                json_array_append_new(scenes, scene_of(proxy, views, documents));
    }
    return scenes;
}
