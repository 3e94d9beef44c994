#include "models/marqo/query_configs.h"

#include "models/marqo/text.h"
#include "util/json_edit.h"

/* Past the end if there is no such config. */
static size_t place_of(const json_t *configs, const char *query)
{
    size_t place = 0;
    while (place < json_array_size(configs) &&
           !hpt_same_query(hpt_json_text(json_array_get(configs, place), "/query"), query))
        place++;
    return place;
}

json_t *hpt_config_for(const json_t *configs, const char *query)
{
    return json_array_get(configs, place_of(configs, query));
}

/* What (new) is stored of a config that is sent whole. */
static json_t *as_stored(const json_t *model, const json_t *sent)
{
    json_t *config = hpt_fields(sent, HPT_CONFIG_FIELDS);
    if (json_object_get(config, "search_config"))
        json_object_set_new(config, "search_config",
                            hpt_model_with_defaults(model, HPT_CONFIG_DEFAULTS,
                                                    json_object_get(config, "search_config")));
    if (!json_object_get(config, "quote_mode") &&
        !hpt_model_assumes(model, HPT_DEFAULT_QUOTE_MODE, "none"))
        json_object_set_new(config, "quote_mode",
                            json_copy(hpt_model_assumed(model, HPT_DEFAULT_QUOTE_MODE)));
    return config;
}

int hpt_model_create_config(json_t *model, const char *name, const json_t *config)
{
    json_t *configs = hpt_model_record(model, name, "/configs");
    const char *query = hpt_json_text(config, "/query");
    hpt_model_mind_edges(model, HPT_QUERY_EDGES, query);
    if (!configs)
        return 404;
    if (!hpt_config_for(configs, query)) {
        json_array_append_new(configs, as_stored(model, config));
        return 201;
    }
    if (!hpt_model_assumes(model, HPT_DUPLICATE_CONFIG, "replaces"))
        return 409;
    json_array_set_new(configs, place_of(configs, query), as_stored(model, config));
    return 200;
}

int hpt_model_create_configs(json_t *model, const char *name, const json_t *items, json_t *statuses)
{
    if (!hpt_model_record(model, name, ""))
        return 404;
    for (size_t i = 0; i < json_array_size(items); i++) {
        int status = hpt_model_create_config(model, name, json_array_get(items, i));
        json_array_append_new(statuses, json_integer(status));
    }
    return 207;
}

int hpt_model_update_config(json_t *model, const char *name, const char *query,
                            const json_t *config)
{
    json_t *configs = hpt_model_record(model, name, "/configs");
    const json_t *old = hpt_config_for(configs, query);
    const json_t *holder = hpt_config_for(configs, hpt_json_text(config, "/query"));
    hpt_model_mind_edges(model, HPT_QUERY_EDGES, hpt_json_text(config, "/query"));
    if (!old)
        return 404;
    if (holder && holder != old)
        return 409;
    json_auto_t *replaced = as_stored(model, config), *merged = json_deep_copy(old);
    json_object_update_new(merged, hpt_fields(config, HPT_CONFIG_FIELDS));
    if (json_object_get(config, "search_config"))
        hpt_copy_fields(merged, replaced, "search_config");
    bool merges =
        !hpt_json_equal(merged, replaced) && hpt_model_assumes(model, HPT_CONFIG_UPDATE, "merges");
    json_array_set(configs, place_of(configs, query), merges ? merged : replaced);
    return 200;
}

int hpt_model_delete_config(json_t *model, const char *name, const char *query)
{
    json_t *configs = hpt_model_record(model, name, "/configs");
    return !configs ? 404
           : json_array_remove(configs, place_of(configs, query)) == 0
               ? 204
               : hpt_model_delete_missing(model, HPT_DELETE_MISSING_CONFIG);
}

json_t *hpt_configs_to_compare(const json_t *model, const json_t *configs)
{
    return !configs || hpt_model_knows(model, HPT_CONFIG_ORDER, "oldest-first")
               ? hpt_json_ref(configs)
               : hpt_json_sorted(configs);
}

json_t *hpt_page_sizes(size_t count, size_t limit)
{
    json_t *sizes = json_array();
    for (; limit > 0 && count > limit; count -= limit)
        json_array_append_new(sizes, json_integer((json_int_t)limit));
    json_array_append_new(sizes, json_integer((json_int_t)count));
    return sizes;
}
