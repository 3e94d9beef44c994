/* Arguments that put the laws to the test: awkward values, invalid ones, and ones used before. */
#include "machines/laws/rules.h"
#include "models/store/store.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"
#include "openapi/jsonschema/validate.h"
#include "resources/draw.h"
#include "resources/paging.h"
#include "util/names.h"

#define FULL_CHANCE 0.25
#define FULL_FIELDS 10
#define AWKWARD_CHANCE 0.35
#define MORE_AWKWARD_CHANCE 0.65
#define INVALID_CHANCE 0.12
#define PRECEDENT_CHANCE 0.25
#define SMALL_PAGE_CHANCE 0.6
#define LARGEST_SMALL_PAGE 3
#define LONGEST_TEXT 5000

static json_t *text_of_length(size_t length)
{
    g_autofree char *text = g_strnfill(length, 'a');
    return json_string(text);
}

/* What stores tend to drop, cut or coerce, and the values on either side of each bound. */
static json_t *edge_values(const hpt_schema *schema)
{
    json_t *values = json_pack(
        "[s, i, b, [], {}, n, s, s, s, s, s, s, s, i, f, f, I, I, [s, s, s, s, s, s], o, o]", "", 0,
        false, "007", "1e3", "true", "null", "é日😀", "<a> & \"b\" 'c' \\ %20 +", "a\nb", -1, 0.125,
        1234.5678, (json_int_t)G_MAXINT32 + 1, ((json_int_t)1 << 53) + 1, "f", "e", "d", "c,b", "b",
        "a", text_of_length(100), text_of_length(300));
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING),
                    *number = hpt_shape_as(schema, HPT_TYPE_NUMBER);
    for (size_t past = 0; past < 2; past++) {
        if (text)
            json_array_append_new(values,
                                  text_of_length(MIN(text->length.max, LONGEST_TEXT) + past));
        if (number && number->maximum.value < G_MAXINT32)
            json_array_append_new(
                values, json_integer((json_int_t)number->maximum.value + (json_int_t)past));
        if (number && number->minimum.value > G_MININT32)
            json_array_append_new(
                values, json_integer((json_int_t)number->minimum.value - (json_int_t)past));
    }
    return values;
}

/* A name keeps the namespace in front, within its length. */
static json_t *with_namespace(const hpt_schema *schema, const json_t *value)
{
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    if (!json_is_string(value) || !text ||
        g_str_has_prefix(json_string_value(value), HPT_NAMESPACE))
        return hpt_json_ref(value);
    g_autofree char *whole = g_strconcat(HPT_NAMESPACE, json_string_value(value), NULL);
    g_autofree char *cut =
        g_utf8_substring(whole, 0, (glong)MIN((size_t)g_utf8_strlen(whole, -1), text->length.max));
    json_auto_t *named = json_string(cut);
    return hpt_json_ref(g_str_has_prefix(cut, HPT_NAMESPACE) &&
                                hpt_schema_accepts(schema, named, HPT_ASSERT_FORMATS)
                            ? named
                            : value);
}

static bool is_name(const char *field)
{
    return hpt_name_among(field, "name title username slug label");
}

/* The body's fields; none if it has several forms, which may not share them. */
static const hpt_shape *fields_of(const hpt_rule_data *data)
{
    const hpt_shape *shape = hpt_shape_of(hpt_part_sent(&data->part));
    return shape->alternatives.count ? hpt_shape_of(NULL) : shape;
}

/* Whether the field is the drawer's to choose. A new instance's name stays short. */
static bool is_free(const hpt_rule_data *data, const hpt_field *field)
{
    const hpt_resource *resource = data->part.resource;
    return !hpt_shape_of(field->schema)->read_only &&
           !g_str_equal(field->name, hpt_part_id_field(&data->part)) &&
           !g_str_equal(field->name, resource->id.shown_as) &&
           !json_object_get(resource->references, field->name) &&
           !json_object_get(resource->fixed, field->name) &&
           !(hpt_part_makes(&data->part) && hpt_name_among(field->name, "name"));
}

/* Sets one field to an edge value that is valid, or that is not. Returns its name, or NULL. */
static const char *set_edge(hpt_choices *choices, const hpt_rule_data *data, json_t *body,
                            bool valid)
{
    const hpt_shape *sent = fields_of(data);
    if (!sent->field_count)
        return NULL;
    const hpt_field *field = &sent->fields[hpt_draw_index(choices, sent->field_count)];
    json_auto_t *edges = edge_values(field->schema), *fitting = json_array();
    for (size_t i = 0; is_free(data, field) && i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        json_auto_t *value = valid && is_name(field->name) ? with_namespace(field->schema, edge)
                                                           : hpt_json_ref(edge);
        if (hpt_schema_accepts(field->schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS) == valid)
            json_array_append(fitting, value);
    }
    if (!json_array_size(fitting))
        return NULL;
    json_object_set(body, field->name,
                    json_array_get(fitting, hpt_draw_index(choices, json_array_size(fitting))));
    return field->name;
}

/* A lossy store needs the right value in the right field, so one write may try several. */
static void set_valid_edges(hpt_choices *choices, const hpt_rule_data *data, json_t *body)
{
    bool more = true;
    for (size_t i = 0; more && i < fields_of(data)->field_count; i++) {
        hpt_span_begin(choices, "optional");
        more = hpt_draw_bool(choices, i ? MORE_AWKWARD_CHANCE : AWKWARD_CHANCE);
        if (more)
            set_edge(choices, data, body, true);
        hpt_span_end(choices);
    }
}

/* Sometimes one of the earlier instances of this kind, live or deleted (new); otherwise NULL. */
static json_t *draw_precedent(hpt_choices *choices, const json_t *model, const hpt_rule_data *data)
{
    json_auto_t *all =
        hpt_store_precedents((hpt_store){(json_t *)model, data->kinds}, data->part.resource->name);
    size_t count = json_array_size(all);
    return hpt_draw_bool(choices, count ? PRECEDENT_CHANCE : 0) && count
               ? json_incref(json_array_get(all, hpt_draw_index(choices, count)))
               : NULL;
}

/* Text that another instance has may have to be unique, which is a common reason to refuse a write.
 */
static void borrow_text(hpt_choices *choices, const hpt_rule_data *data, const json_t *precedent,
                        json_t *body)
{
    const hpt_shape *sent = fields_of(data);
    for (size_t i = 0; i < sent->field_count; i++) {
        const hpt_field *field = &sent->fields[i];
        json_t *value = json_object_get(json_object_get(precedent, "values"), field->name);
        if (json_string_length(value) &&
            (is_free(data, field) ||
             (is_name(field->name) && json_object_get(body, field->name))) &&
            !g_str_equal(field->name, hpt_part_id_field(&data->part)) &&
            hpt_schema_accepts(field->schema, value, 0) && hpt_draw_bool(choices, 0.6))
            json_object_set(body, field->name, value);
    }
}

/* Makes a create or a copy collide with a precedent: in its id, in some text, or in everything. */
static void collide(hpt_choices *choices, const hpt_rule_data *data, const json_t *precedent,
                    json_t *arguments, json_t *body)
{
    const hpt_part *part = &data->part;
    const hpt_operation *operation = part->operation;
    json_t *id = json_object_get(precedent, "id");
    if (hpt_path_same_shape(operation->path, part->resource->path))
        hpt_arguments_put(arguments,
                          &operation->parameters.at[hpt_path_parameter_count(operation->path) - 1],
                          json_incref(id));
    else if (*hpt_part_id_field(part))
        json_object_set(body, hpt_part_id_field(part), id);
    else
        borrow_text(choices, data, precedent, body);
    if (part->role == HPT_ROLE_CREATE && hpt_draw_bool(choices, 0.3)) {
        json_object_clear(body);
        json_object_update_new(body, json_deep_copy(json_object_get(precedent, "sent")));
    }
}

/* The generator sends a few fields at a time. Rules that bind two fields need more of them. */
static void fill_up(hpt_choices *choices, const hpt_rule_data *data, json_t *body)
{
    const hpt_shape *sent = fields_of(data);
    for (size_t i = 0; i < sent->field_count; i++) {
        const hpt_field *field = &sent->fields[i];
        hpt_span_begin(choices, "optional");
        if (is_free(data, field) && !json_object_get(body, field->name) &&
            hpt_draw_bool(choices, MIN(0.8, FULL_FIELDS / (double)sent->field_count)))
            json_object_set_new(body, field->name,
                                hpt_draw_value(choices, field->schema, field->name,
                                               &(hpt_draw_options){data->inference.values}));
        hpt_span_end(choices);
    }
}

/* An optional parameter could mean anything: a dry run, a condition, a filter. */
static void drop_optional_parameters(json_t *arguments, const hpt_operation *operation)
{
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        json_t *group = json_object_get(arguments, hpt_location_names[parameter->in]);
        if (!parameter->required)
            json_object_del(group, parameter->name);
        if (!json_object_size(group))
            json_object_del(arguments, hpt_location_names[parameter->in]);
    }
}

static void draw_page_size(hpt_choices *choices, const hpt_resource *resource, json_t *arguments)
{
    const hpt_parameter *sizer = hpt_page_size(resource);
    if (!sizer || !hpt_draw_bool(choices, SMALL_PAGE_CHANCE))
        return;
    json_auto_t *size = json_integer(1 + (json_int_t)hpt_draw_index(choices, LARGEST_SMALL_PAGE));
    if (hpt_schema_accepts(sizer->schema, size, 0))
        json_object_set(arguments, "page_size", size);
}

static void name_in_namespace(const hpt_rule_data *data, json_t *body)
{
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(&data->part), HPT_TYPE_OBJECT);
    const char *name;
    json_t *value;
    json_object_foreach (body, name, value)
        if (is_name(name))
            json_object_set_new(body, name, with_namespace(hpt_shape_member(sent, name), value));
}

json_t *hpt_inferred_draw(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_part *part = &data->part;
    bool updates = part->role == HPT_ROLE_PATCH || part->role == HPT_ROLE_REPLACE;
    bool plain = !updates && !(hpt_part_makes(part) && hpt_draw_bool(choices, 0.75));
    json_t *arguments = hpt_part_draw(choices, part, data->inference.values, plain);
    drop_optional_parameters(arguments, part->operation);
    if (part->role == HPT_ROLE_LIST)
        draw_page_size(choices, part->resource, arguments);
    if ((!updates && !hpt_part_makes(part)) || hpt_resource_is_value(part->resource))
        return arguments;

    if (part->operation->body && !json_object_get(arguments, "body") &&
        hpt_shape_as(part->operation->body->schema, HPT_TYPE_OBJECT))
        json_object_set_new(arguments, "body", json_object());
    json_t *body = hpt_json_at(json_object_get(arguments, "body"), hpt_part_envelope(part));
    if (!json_is_object(body))
        return arguments;
    if (hpt_draw_bool(choices, FULL_CHANCE))
        fill_up(choices, data, body);
    name_in_namespace(data, body);
    set_valid_edges(choices, data, body);
    json_auto_t *precedent = draw_precedent(choices, model, data);
    if (precedent && updates)
        borrow_text(choices, data, precedent, body);
    else if (precedent)
        collide(choices, data, precedent, arguments, body);
    if (!data->aim && hpt_draw_bool(choices, INVALID_CHANCE))
        json_object_set_new(arguments, "invalid",
                            json_string(set_edge(choices, data, body, false)));
    return arguments;
}
