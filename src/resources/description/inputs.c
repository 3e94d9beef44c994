#include "resources/description/inputs.h"

#include "openapi/document/wire.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"

static const char *interned(char *taken)
{
    g_autofree char *text = taken;
    return g_intern_string(text);
}

static const char *instance_place(const hpt_part *part)
{
    return interned(g_strconcat("/body", hpt_part_envelope(part), NULL));
}

const char *hpt_part_place(const hpt_part *part, const char *field)
{
    return interned(hpt_pointer_below(instance_place(part), field));
}

/* A map, or a body that the document says nothing of, has the fields that it is given. */
static bool has_fields(const hpt_part *part)
{
    return !part->operation->body || hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
}

static const char *description_of(const hpt_schema *schema)
{
    const char *own = schema ? hpt_json_text(schema->raw, "/description") : "";
    return *own || !schema || !schema->ref ? own : hpt_json_text(schema->ref->raw, "/description");
}

hpt_input hpt_part_at(const hpt_part *part, const char *place)
{
    const hpt_operation *operation = part->operation;
    g_auto(GStrv) keys = hpt_pointer_keys(place);
    hpt_input at = {g_intern_string(place), "body", hpt_body_schema(operation), "",
                    operation->body_required};
    char **key = keys + (*keys != NULL);
    for (hpt_location in = 0; *key && in < HPT_LOCATIONS; in++) {
        if (!g_str_equal(*keys, hpt_location_names[in]))
            continue;
        const hpt_parameter *parameter = hpt_parameters_find(&operation->parameters, in, *key);
        at = (hpt_input){at.place, g_intern_string(*key++), parameter ? parameter->schema : NULL,
                         parameter ? hpt_json_text(parameter->raw, "/description") : "",
                         parameter && parameter->required};
        at.description = *at.description ? at.description : description_of(at.schema);
    }
    for (; *key; key++) {
        const hpt_shape *object = hpt_object_shape(at.schema);
        const hpt_field *field = hpt_shape_field(object, *key);
        if (!field && g_ascii_isdigit(**key)) {
            at.schema = hpt_shape_element(hpt_shape_as(at.schema, HPT_TYPE_ARRAY), 0);
            continue;
        }
        at.name = g_intern_string(*key);
        at.schema = hpt_shape_member(object, *key);
        at.required = field && field->required;
        at.description = description_of(at.schema);
    }
    at.required |= hpt_recipe_at(part->recipe, HPT_RECIPE_REQUIRED, place) != NULL;
    at.is_field = at.place == hpt_part_place(part, at.name);
    return at;
}

hpt_input hpt_part_input(const hpt_part *part, const char *place)
{
    const char *instance = instance_place(part);
    bool in_instance = hpt_json_pointer_within(place, instance);
    size_t end = in_instance ? strlen(instance) : 1 + strcspn(place + 1, "/");
    if (place[end] && (!in_instance || has_fields(part)))
        end += 1 + strcspn(place + end + 1, "/");
    return hpt_part_at(part, interned(g_strndup(place, end)));
}

bool hpt_is_whole_input(const hpt_part *part, const char *place)
{
    const char *rest = place + strlen(hpt_part_input(part, place).place);
    return !*rest || g_str_equal(rest, "/0");
}

static void add_input(GArray *inputs, GHashTable *met, hpt_input input)
{
    if (g_hash_table_add(met, (void *)input.place))
        g_array_append_val(inputs, input);
}

GArray *hpt_part_inputs(const hpt_part *part)
{
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(hpt_input));
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    const hpt_parameters *parameters = &part->operation->parameters;
    for (size_t i = hpt_part_filled_parameters(part); i < parameters->count; i++)
        add_input(inputs, met,
                  hpt_part_at(part, interned(hpt_parameter_pointer(&parameters->at[i]))));
    const hpt_shape *sent = hpt_object_shape(hpt_part_sent(part));
    if (!has_fields(part))
        add_input(inputs, met, hpt_part_at(part, instance_place(part)));
    for (size_t i = 0; i < sent->field_count; i++)
        if (!hpt_shape_of(sent->fields[i].schema)->read_only)
            add_input(inputs, met, hpt_part_at(part, hpt_part_place(part, sent->fields[i].name)));
    const json_t *required = hpt_recipe_get(part->recipe, HPT_RECIPE_REQUIRED);
    for (size_t i = 0; i < json_array_size(required); i++)
        add_input(inputs, met,
                  hpt_part_input(part, hpt_json_text(json_array_get(required, i), "")));
    return inputs;
}

static bool is_with(const hpt_part *part, const char *place)
{
    json_auto_t *text = part->with ? json_string(place) : NULL;
    return text && hpt_json_contains(part->with, text);
}

/* Those that the resource has for a field of any of its writes. */
static void add_shared_references(const hpt_part *part, json_t *needed)
{
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    const hpt_resource *parent = part->resource->parent;
    const char *key;
    json_t *referent;
    json_object_foreach (sent ? part->resource->references : NULL, key, referent) {
        const hpt_field *field = hpt_shape_field(sent, key);
        const char *place = hpt_part_place(part, key);
        /* A copy that is not told where to go may end up where cleanup does not look. */
        bool places_copy =
            part->role == HPT_ROLE_COPY && parent && hpt_text_is(referent, "", parent->name);
        if (!field || !(field->required || places_copy) || hpt_recipe_pins(part->recipe, place) ||
            hpt_recipe_at(part->recipe, HPT_RECIPE_NEVER, place) ||
            hpt_recipe_at(part->recipe, HPT_RECIPE_SAME, place))
            continue;
        bool is_list = hpt_schema_means(field->schema, HPT_TYPE_ARRAY);
        json_object_set(needed, interned(g_strconcat(place, is_list ? "/0" : "", NULL)), referent);
    }
}

json_t *hpt_part_references(const hpt_part *part)
{
    json_t *needed = json_object(), *referent;
    const char *place;
    if (part->resource)
        add_shared_references(part, needed);
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_IDS), place, referent) {
        hpt_input input = hpt_part_input(part, place);
        bool is_fixed =
            input.is_field && part->resource && json_object_get(part->resource->fixed, input.name);
        if (!is_fixed && (input.required || is_with(part, input.place)))
            json_object_set(needed, place, referent);
    }
    return needed;
}

json_t *hpt_part_optional_references(const hpt_part *part)
{
    json_t *places = json_array(), *referent;
    const char *place;
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_IDS), place, referent) {
        hpt_input input = hpt_part_input(part, place);
        if (!input.required)
            hpt_add_once(places, json_string(input.place));
    }
    return places;
}

bool hpt_input_is_reserved(const hpt_part *part, const hpt_input *input)
{
    const char *place;
    json_t *referent;
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_IDS), place, referent)
        if (hpt_json_pointer_within(place, input->place))
            return hpt_is_whole_input(part, place) ||
                   !(input->required || is_with(part, input->place));
    return hpt_recipe_at(part->recipe, HPT_RECIPE_NEVER, input->place) ||
           hpt_recipe_at(part->recipe, HPT_RECIPE_SAME, input->place) ||
           (input->is_field && part->resource && part->role != HPT_ROLE_ACTION &&
            !hpt_recipe_pins(part->recipe, input->place) &&
            json_object_get(part->resource->references, input->name));
}
