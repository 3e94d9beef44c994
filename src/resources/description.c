/* Questions about resources. */
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "resources/infer.h"

const hpt_resource *hpt_resources_find(const hpt_resources *resources, const char *name)
{
    for (size_t i = 0; i < resources->count; i++)
        if (g_str_equal(resources->at[i].name, name))
            return &resources->at[i];
    return NULL;
}

const char *hpt_resource_text(const hpt_resource *resource, const char *pointer)
{
    return hpt_json_text(resource->description, pointer);
}

static hpt_role role_of(const hpt_resource *resource, const hpt_operation *operation)
{
    json_auto_t *label = json_string(operation->label);
    hpt_role role = 0;
    for (; role < HPT_ROLE_NONE; role++) {
        const json_t *named = json_object_get(resource->description, hpt_role_names[role]);
        if (hpt_json_equal(named, label) || hpt_json_contains(named, label))
            break;
    }
    return role;
}

hpt_part hpt_resources_part(const hpt_resources *resources, const hpt_operation *operation)
{
    hpt_part part = {operation, HPT_ROLE_NONE};
    for (size_t i = 0; i < resources->count; i++) {
        part.role = role_of(&resources->at[i], operation);
        if (part.role == HPT_ROLE_NONE)
            continue;
        part.resource = &resources->at[i];
        bool beside =
            part.resource->singleton || part.role == HPT_ROLE_CREATE || part.role == HPT_ROLE_LIST;
        part.owner = beside ? part.resource->parent : part.resource;
        return part;
    }
    for (size_t i = 0; i < resources->count; i++) {
        const hpt_resource *resource = &resources->at[i];
        if (!resource->singleton && hpt_path_starts_with(operation->path, resource->path) &&
            (!part.owner || hpt_path_starts_with(resource->path, part.owner->path)))
            part.owner = resource;
    }
    return part;
}

bool hpt_part_makes(const hpt_part *part)
{
    return part->role == HPT_ROLE_CREATE || part->role == HPT_ROLE_COPY;
}

const char *hpt_part_envelope(const hpt_part *part)
{
    const char *pointer =
        part->role < HPT_ROLE_DELETE ? hpt_resource_text(part->resource, "/sent_at") : "";
    const hpt_schema *body = hpt_body_schema(part->operation);
    bool has_it = g_str_equal(pointer, "/0") ? hpt_schema_means(body, HPT_TYPE_ARRAY)
                                             : hpt_schema_at(body, pointer) != NULL;
    return has_it ? pointer : "";
}

const hpt_schema *hpt_part_sent(const hpt_part *part)
{
    return hpt_schema_at(hpt_body_schema(part->operation), hpt_part_envelope(part));
}

json_t *hpt_part_references(const hpt_part *part)
{
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    json_t *needed = json_object(), *name;
    const char *key;
    if (!sent || !part->resource)
        return needed;
    json_object_foreach (json_object_get(part->resource->description, "references"), key, name) {
        const hpt_field *field = hpt_shape_field(sent, key);
        /* A copy that is not told where to go may end up where cleanup does not look. */
        if (field &&
            (field->required ||
             (part->role == HPT_ROLE_COPY &&
              g_str_equal(json_string_value(name), hpt_resource_text(part->resource, "/parent")))))
            json_object_set(needed, key, name);
    }
    return needed;
}

const hpt_schema *hpt_resource_shown(const hpt_resource *resource)
{
    const hpt_operation *read = resource->operations[HPT_ROLE_READ],
                        *any = read ? read : resource->operations[HPT_ROLE_LIST];
    return any ? hpt_shown_schema(any->document, resource->description) : NULL;
}

bool hpt_resources_poll(const hpt_resources *resources, const hpt_operation *operation)
{
    for (size_t i = 0; i < resources->count; i++)
        if (resources->at[i].task == operation)
            return true;
    return false;
}
