#include "resources/description/export.h"

#include "openapi/document/export.h"
#include "resources/description/load.h"
#include "resources/description/recipe.h"
#include "util/yaml_print.h"

static void keep_operation(GPtrArray *kept, const hpt_operation *operation)
{
    if (operation && operation->original)
        operation = operation->original;
    if (operation && !g_ptr_array_find(kept, operation, NULL))
        g_ptr_array_add(kept, (void *)operation);
}

static void keep_resource(const hpt_resources *resources, const hpt_resource *resource,
                          json_t *descriptions, GPtrArray *kept)
{
    if (!resource || json_object_get(descriptions, resource->name))
        return;
    json_object_set_new(descriptions, resource->name, json_deep_copy(resource->description));
    /* The model takes its idea of a field from all of these. */
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++)
        keep_operation(kept, resource->operations[role]);
    keep_operation(kept, resource->task.read);
    keep_operation(kept, resource->search);
    keep_resource(resources, resource->parent, descriptions, kept);
    /* A business rule may read children that no step made. */
    for (size_t i = 0; i < resources->count; i++)
        if (resources->at[i].parent == resource &&
            (resource->always || resource->after || resource->filters))
            keep_resource(resources, &resources->at[i], descriptions, kept);
    const char *field;
    json_t *other;
    json_object_foreach (resource->references, field, other)
        keep_resource(resources, hpt_resources_find(resources, hpt_referent_of(other).resource),
                      descriptions, kept);
}

/* The recipes (new) of the kept operations. What they need is kept too. */
static json_t *keep_recipes(const hpt_resources *resources, json_t *descriptions, GPtrArray *kept)
{
    json_t *requests = json_object(), *each;
    const char *place;
    size_t at;
    for (guint i = 0; i < kept->len; i++) {
        hpt_part part = hpt_resources_part(resources, kept->pdata[i]);
        keep_resource(resources, part.resource, descriptions, kept);
        keep_resource(resources, part.owner, descriptions, kept);
        if (json_object_size(part.recipe))
            json_object_set_new(requests, part.operation->label, json_deep_copy(part.recipe));
        json_object_foreach (hpt_recipe_get(part.recipe, HPT_RECIPE_IDS), place, each)
            keep_resource(resources, hpt_resources_find(resources, hpt_referent_of(each).resource),
                          descriptions, kept);
        for (hpt_recipe_key key = HPT_RECIPE_AFTER; key <= HPT_RECIPE_UNDO; key++)
            json_array_foreach (hpt_recipe_get(part.recipe, key), at, each)
                keep_operation(kept, hpt_described(resources->document, each, "send"));
    }
    if (!json_object_size(requests))
        g_clear_pointer(&requests, hpt_json_free);
    return requests;
}

json_t *hpt_resources_export(const hpt_resources *resources, const hpt_operation *const *operations,
                             size_t count)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    json_t *descriptions = json_object(), *description;
    for (size_t i = 0; i < count; i++)
        keep_operation(kept, operations[i]);
    json_t *requests = keep_recipes(resources, descriptions, kept);
    g_autoptr(GHashTable) usable = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < kept->len; i++)
        g_hash_table_add(usable, kept->pdata[i]);
    const char *name;
    json_object_foreach (descriptions, name, description)
        hpt_description_resolve(resources->document, usable, description, NULL);
    return json_pack("{s:o, s:o*, s:o}", "resources", descriptions, "requests", requests, "openapi",
                     hpt_operations_export((const hpt_operation *const *)kept->pdata, kept->len));
}

/* Whether any operation is left of it, or of a resource beneath it. */
static bool is_in_use(const hpt_resources *resources, const hpt_resource *resource)
{
    for (hpt_role role = 0; role < HPT_ROLE_NONE; role++)
        if (json_object_get(resource->description, hpt_role_names[role]))
            return true;
    for (size_t i = 0; i < resources->count; i++)
        if (resources->at[i].parent == resource && is_in_use(resources, &resources->at[i]))
            return true;
    return false;
}

char *hpt_resources_print(const hpt_resources *resources)
{
    static const char *const origins[HPT_LAYERS] = {"", "    # learned from the service\n",
                                                    "    # from the settings\n"};
    GString *out = g_string_new("resources:\n");
    for (size_t i = 0; i < resources->count; i++) {
        const hpt_resource *resource = &resources->at[i];
        if (!is_in_use(resources, resource))
            continue;
        const char *key;
        json_t *value, *element;
        size_t at;
        g_string_append_printf(out, "  %s:\n", resource->name);
        json_object_foreach ((json_t *)resource->description, key, value) {
            g_string_append_printf(out, "%s    %s:", origins[hpt_resource_layer(resource, key)],
                                   key);
            json_array_foreach (value, at, element)
                hpt_yaml_append(g_string_append(out, "\n      - "), element, false);
            if (!json_array_size(value))
                hpt_yaml_append(g_string_append_c(out, ' '), value, false);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free(out, FALSE);
}
