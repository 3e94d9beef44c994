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

int hpt_model_create_config(json_t *model, const char *name, const json_t *config)
{
    json_t *configs = hpt_model_part(model, name, "/configs");
    if (!configs)
        return 404;
    if (hpt_config_for(configs, hpt_json_text(config, "/query")))
        return 409;
    json_array_append_new(configs, hpt_fields(config, HPT_CONFIG_FIELDS));
    return 201;
}

int hpt_model_create_configs(json_t *model, const char *name, const json_t *items, json_t *statuses)
{
    if (!hpt_model_index(model, name))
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
    json_t *configs = hpt_model_part(model, name, "/configs");
    const json_t *old = hpt_config_for(configs, query);
    const json_t *holder = hpt_config_for(configs, hpt_json_text(config, "/query"));
    if (!old)
        return 404;
    if (holder && holder != old)
        return 409;
    json_array_set_new(configs, place_of(configs, query), hpt_fields(config, HPT_CONFIG_FIELDS));
    return 200;
}

int hpt_model_delete_config(json_t *model, const char *name, const char *query)
{
    json_t *configs = hpt_model_part(model, name, "/configs");
    if (!hpt_config_for(configs, query))
        return 404;
    json_array_remove(configs, place_of(configs, query));
    return 204;
}

json_t *hpt_page_sizes(size_t count, size_t limit)
{
    json_t *sizes = json_array();
    for (; limit > 0 && count > limit; count -= limit)
        json_array_append_new(sizes, json_integer((json_int_t)limit));
    json_array_append_new(sizes, json_integer((json_int_t)count));
    return sizes;
}
