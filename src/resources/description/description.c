#include "resources/description/description.h"

#include "openapi/document/path.h"
#include "util/names.h"
#include "util/words.h"

const char *const hpt_role_names[HPT_ROLE_NONE] = {
    "create", "read", "list", "patch", "replace", "delete", "copies", "actions",
};

const char *const hpt_sharing_names[HPT_SHARINGS] = {"", "none", "reference", "read", "write"};

hpt_sharing hpt_sharing_of(const json_t *word)
{
    hpt_sharing sharing = HPT_SHARED_WRITE;
    while (sharing && !g_str_equal(hpt_json_text(word, ""), hpt_sharing_names[sharing]))
        sharing--;
    return sharing;
}

hpt_paging hpt_paging_of(const json_t *pages)
{
    static const char *const styles[] = {"link", "cursor", "offset", "page"};
    hpt_page_style by = HPT_PAGES_BY_NUMBER;
    while (by && !g_str_equal(hpt_json_text(pages, "/by"), styles[by]))
        by--;
    return (hpt_paging){by,
                        hpt_json_text(pages, "/param"),
                        hpt_json_text(pages, "/size"),
                        hpt_json_text(pages, "/next"),
                        hpt_json_text(pages, "/total"),
                        json_object_get(pages, "first")};
}

void hpt_resources_free(hpt_resources *resources)
{
    for (size_t i = 0; i < resources->count; i++) {
        g_ptr_array_unref(resources->at[i].copies);
        g_ptr_array_unref(resources->at[i].actions);
        json_decref(resources->at[i].layers);
    }
    g_hash_table_unref(resources->by_name);
    g_hash_table_unref(resources->by_operation);
    g_hash_table_unref(resources->by_shape);
    json_decref(resources->descriptions);
    json_decref(resources->nouns);
    json_decref(resources->requests);
    json_decref(resources->retired);
    g_clear_pointer(&resources->own_document, hpt_document_free);
    g_free(resources->at);
    g_free(resources);
}

const hpt_resource *hpt_resources_find(const hpt_resources *resources, const char *name)
{
    return g_hash_table_lookup(resources->by_name, name);
}

hpt_layer hpt_resource_layer(const hpt_resource *resource, const char *key)
{
    return (hpt_layer)json_integer_value(json_object_get(resource->layers, key));
}

unsigned hpt_resource_behaviours(const hpt_resource *resource, const char *field)
{
    const json_t *settled = json_object_get(resource->fields, field);
    unsigned behaviours = hpt_behaviours_of(settled);
    return behaviours & HPT_EXACT
               ? behaviours
               : behaviours | (hpt_behaviours_of(json_object_get(resource->asked, field)) &
                               (settled ? ~(unsigned)HPT_EXACT : ~0U));
}

const hpt_schema *hpt_resource_shown(const hpt_resource *resource)
{
    return hpt_shown_schema(resource->operations[HPT_ROLE_READ], resource->item_at,
                            resource->operations[HPT_ROLE_LIST], resource->items_at);
}

const hpt_operation *hpt_described(const hpt_document *document, const json_t *description,
                                   const char *key)
{
    const char *name = json_string_value(json_object_get(description, key));
    return name ? hpt_document_find(document, name) : NULL;
}

hpt_part hpt_resource_part(const hpt_resource *resource, hpt_role role,
                           const hpt_operation *operation)
{
    bool beside = resource->singleton || role == HPT_ROLE_CREATE || role == HPT_ROLE_LIST;
    /* A recipe is for a body with fields. */
    bool has_recipe =
        operation && !(operation->original && operation->original->as_json_patch == operation);
    return (hpt_part){operation, role, resource, beside ? resource->parent : resource,
                      has_recipe ? json_object_get(resource->requests, operation->label) : NULL};
}

hpt_part hpt_resources_part(const hpt_resources *resources, const hpt_operation *operation)
{
    const hpt_part *known = g_hash_table_lookup(
        resources->by_operation, operation->original ? operation->original : operation);
    if (known)
        return hpt_resource_part(known->resource, known->role, operation);
    hpt_part part = {operation, HPT_ROLE_NONE,
                     .recipe = json_object_get(resources->requests, operation->label)};
    g_auto(GStrv) starts = hpt_path_instance_shapes(operation->path);
    for (char **shape = starts; !part.owner && *shape; shape++)
        part.owner = g_hash_table_lookup(resources->by_shape, *shape);
    return part;
}

size_t hpt_part_filled_parameters(const hpt_part *part)
{
    return part->owner      ? hpt_path_parameter_count(part->owner->path)
           : part->resource ? json_object_size(part->resource->given)
                            : 0;
}

bool hpt_part_makes(const hpt_part *part)
{
    return part->role == HPT_ROLE_CREATE || part->role == HPT_ROLE_COPY;
}

const char *hpt_part_envelope(const hpt_part *part)
{
    const char *pointer = part->role < HPT_ROLE_DELETE ? part->resource->sent_at : "";
    const hpt_schema *body = hpt_body_schema(part->operation);
    bool has_it = g_str_equal(pointer, "/0") ? hpt_schema_means(body, HPT_TYPE_ARRAY)
                                             : hpt_schema_at(body, pointer) != NULL;
    return has_it ? pointer : "";
}

const hpt_schema *hpt_part_sent(const hpt_part *part)
{
    return hpt_schema_at(hpt_body_schema(part->operation), hpt_part_envelope(part));
}

bool hpt_resources_poll(const hpt_resources *resources, const hpt_operation *operation)
{
    for (size_t i = 0; i < resources->count; i++)
        if (resources->at[i].task.read == operation)
            return true;
    return false;
}

json_t *hpt_part_body(const hpt_part *part, const json_t *arguments)
{
    return hpt_json_at(json_object_get(arguments, "body"), hpt_part_envelope(part));
}

const char *hpt_part_id_field(const hpt_part *part)
{
    if (!part->resource)
        return "";
    const hpt_shape *sent = hpt_object_shape(hpt_part_sent(part));
    const char *name = part->resource->id.sent_as;
    if (part->role != HPT_ROLE_COPY || hpt_shape_field(sent, name) || !part->resource->id.by_client)
        return name;
    g_autofree char *words = hpt_name_snake(*name ? name : part->resource->id.shown_as);
    g_strdelimit(words, "_", ' ');
    for (size_t i = 0; i < sent->field_count; i++)
        if (hpt_name_has(sent->fields[i].name, words) ||
            hpt_name_has(sent->fields[i].name, HPT_WORDS_DESTINATION))
            return sent->fields[i].name;
    return "";
}

bool hpt_part_only_reads(const hpt_part *part)
{
    const hpt_operation *operation = part->operation;
    bool may_read =
        part->role == HPT_ROLE_READ || part->role == HPT_ROLE_LIST || part->role == HPT_ROLE_NONE;
    return may_read ? hpt_operation_only_reads(operation) : hpt_method_is_safe(operation->method);
}

bool hpt_resource_defers(const hpt_resource *resource)
{
    for (hpt_role role = 0; resource && !resource->task.read && role < HPT_ROLE_COPY; role++)
        if (resource->operations[role] && hpt_declares_status(resource->operations[role], 202))
            return true;
    return resource && hpt_resource_defers(resource->parent);
}

hpt_behaviour hpt_ignored_as(hpt_role role)
{
    return role == HPT_ROLE_CREATE    ? HPT_IGNORED_BY_CREATE
           : role == HPT_ROLE_PATCH   ? HPT_IGNORED_BY_PATCH
           : role == HPT_ROLE_REPLACE ? HPT_IGNORED_BY_REPLACE
                                      : 0;
}
