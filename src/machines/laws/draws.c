#include "machines/laws/draws.h"

#include "machines/laws/kinds.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/draw.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <hippothesis/target.h>

#define RICH_CHANCE 0.75
#define FULL_CHANCE 0.25
#define FULL_FIELDS 10
#define PRECEDENT_CHANCE 0.25
#define BORROW_CHANCE 0.6
/* Of an awkward value for a field that refuses most values. */
#define CHOOSY_CHANCE 0.25
#define LONGEST_TEXT 5000
#define SHORTEST_LIFE 600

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

static bool is_name(const char *field)
{
    return hpt_name_among(field, HPT_WORDS_NAMESPACED);
}

static bool is_reserved(const hpt_part *part, const hpt_field *field)
{
    if (!json_object_size(part->recipe))
        return false;
    hpt_input input = hpt_part_at(part, hpt_part_place(part, field->name));
    hpt_part with_it = *part;
    with_it.with = NULL;
    input.required = false;
    return hpt_input_is_reserved(&with_it, &input) ||
           hpt_recipe_at(part->recipe, HPT_RECIPE_ONLY, input.place);
}

static bool is_unique(const hpt_part *part, const char *field)
{
    return is_name(field) || (part->recipe && hpt_recipe_at(part->recipe, HPT_RECIPE_UNIQUE,
                                                            hpt_part_place(part, field)));
}

/* Whether a field is ours to vary. A new instance's name stays short. */
static bool is_free(const hpt_part *part, const hpt_field *field)
{
    const hpt_resource *resource = part->resource;
    return !hpt_shape_of(field->schema)->read_only &&
           !g_str_equal(field->name, hpt_part_id_field(part)) &&
           !g_str_equal(field->name, resource->id.shown_as) &&
           !json_object_get(resource->references, field->name) && !is_reserved(part, field) &&
           !json_object_get(resource->fixed, field->name) &&
           !(hpt_part_makes(part) && hpt_name_among(field->name, HPT_WORDS_SHORT_NAME));
}

const char *hpt_draft_edge(hpt_draft *draft, bool valid)
{
    const hpt_shape *sent = draft->shape;
    if (!sent->field_count)
        return NULL;
    const hpt_field *field = &sent->fields[hpt_draw_index(draft->choices, sent->field_count)];
    if (valid && hpt_recipe_is_choosy(draft->part, field->name) &&
        !hpt_draw_bool(draft->choices, CHOOSY_CHANCE))
        return NULL;
    json_auto_t *edges = edge_values(field->schema), *fitting = json_array();
    for (size_t i = 0; is_free(draft->part, field) && i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        json_auto_t *value = valid && is_unique(draft->part, field->name)
                                 ? hpt_with_namespace(field->schema, edge)
                                 : hpt_json_ref(edge);
        if (hpt_schema_accepts(field->schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS) == valid)
            json_array_append(fitting, value);
    }
    if (!json_array_size(fitting))
        return NULL;
    json_object_set(
        draft->body, field->name,
        json_array_get(fitting, hpt_draw_index(draft->choices, json_array_size(fitting))));
    return field->name;
}

const json_t *hpt_draft_precedent(hpt_draft *draft)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (draft->store, label, instance)
        if (hpt_store_kind(draft->store, instance)->resource == draft->part->resource &&
            hpt_get(instance, HPT_KEY_SENT))
            g_ptr_array_add(all, instance);
    return hpt_draw_bool(draft->choices, all->len ? PRECEDENT_CHANCE : 0) && all->len
               ? all->pdata[hpt_draw_index(draft->choices, all->len)]
               : NULL;
}

void hpt_draft_borrow_text(hpt_draft *draft, const json_t *precedent)
{
    json_auto_t *values = hpt_store_values(precedent);
    for (size_t i = 0; i < draft->shape->field_count; i++) {
        const hpt_field *field = &draft->shape->fields[i];
        json_t *value = json_object_get(values, field->name);
        if (json_string_length(value) &&
            (is_free(draft->part, field) ||
             (is_name(field->name) && json_object_get(draft->body, field->name))) &&
            !g_str_equal(field->name, hpt_part_id_field(draft->part)) &&
            hpt_schema_accepts(field->schema, value, 0) &&
            hpt_draw_bool(draft->choices, BORROW_CHANCE))
            json_object_set(draft->body, field->name, value);
    }
}

/* The generator sends a few fields at a time. Rules that bind two fields need more of them. */
static void fill_up(hpt_draft *draft, const json_t *values)
{
    const hpt_shape *sent = draft->shape;
    for (size_t i = 0; i < sent->field_count; i++) {
        const hpt_field *field = &sent->fields[i];
        hpt_span_begin(draft->choices, "optional");
        if (is_free(draft->part, field) && !json_object_get(draft->body, field->name) &&
            hpt_draw_bool(draft->choices, MIN(0.8, FULL_FIELDS / (double)sent->field_count))) {
            hpt_input input = hpt_part_at(draft->part, hpt_part_place(draft->part, field->name));
            json_auto_t *drawn = hpt_draw_value(draft->choices, field->schema, field->name,
                                                &(hpt_draw_options){values});
            json_object_set_new(
                draft->body, field->name,
                hpt_recipe_value(draft->choices, draft->part, &input, drawn, false));
        }
        hpt_span_end(draft->choices);
    }
}

/* An optional parameter could mean anything: a dry run, a condition, a filter. */
static void drop_optional_parameters(json_t *arguments, const hpt_part *part)
{
    const hpt_operation *operation = part->operation;
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        json_t *group = json_object_get(arguments, hpt_location_names[parameter->in]);
        g_autofree char *place = hpt_parameter_pointer(parameter);
        if (!parameter->required && !hpt_recipe_at(part->recipe, HPT_RECIPE_REQUIRED, place))
            json_object_del(group, parameter->name);
        if (!json_object_size(group))
            json_object_del(arguments, hpt_location_names[parameter->in]);
    }
}

static void name_in_namespace(const hpt_part *part, json_t *body)
{
    const hpt_shape *sent = hpt_shape_as(hpt_part_sent(part), HPT_TYPE_OBJECT);
    const char *name;
    json_t *value;
    json_object_foreach (body, name, value)
        if ((is_name(name) ||
             (json_is_string(value) && hpt_names_have(part->resource->unique, name)) ||
             hpt_text_matches("^[^@\\s]+@[^@\\s]+$", hpt_json_text(value, ""))) &&
            !hpt_recipe_is_choosy(part, name))
            json_object_set_new(body, name,
                                hpt_with_namespace(hpt_shape_member(sent, name), value));
}

/* Whether a value lacks, at any depth, a member that a request may send and a read must show. */
static bool lacks_a_member(const json_t *value, const hpt_schema *sent, const hpt_schema *shown)
{
    const hpt_shape *ours = hpt_object_shape(sent), *theirs = hpt_object_shape(shown),
                    *our_list = hpt_shape_as(sent, HPT_TYPE_ARRAY),
                    *their_list = hpt_shape_as(shown, HPT_TYPE_ARRAY);
    for (size_t i = 0; our_list && their_list && i < json_array_size(value); i++)
        if (lacks_a_member(json_array_get(value, i), hpt_shape_element(our_list, i),
                           hpt_shape_element(their_list, i)))
            return true;
    for (size_t i = 0; json_is_object(value) && i < theirs->field_count; i++) {
        const hpt_field *each = &theirs->fields[i], *own = hpt_shape_field(ours, each->name);
        const json_t *member = json_object_get(value, each->name);
        if (own && each->required && (!member || json_is_null(member)) &&
            !hpt_shape_of(own->schema)->read_only && !hpt_shape_of(own->schema)->default_value &&
            !hpt_schema_accepts(each->schema, json_null(), 0))
            return true;
    }
    return false;
}

/* An instance that is told to live for a few seconds would vanish in the middle of a run. */
static void lengthen_lifetime(hpt_draft *draft, const hpt_field *field)
{
    json_int_t seconds = json_integer_value(json_object_get(draft->body, field->name));
    if (seconds <= 0 || seconds >= SHORTEST_LIFE || !hpt_name_has(field->name, HPT_WORDS_LIFETIME))
        return;
    json_auto_t *longer = json_integer(seconds + SHORTEST_LIFE);
    if (hpt_schema_accepts(field->schema, longer, HPT_AS_REQUEST))
        json_object_set(draft->body, field->name, longer);
}

void hpt_draft_end(hpt_draft *draft)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(draft->part->resource));
    for (size_t i = 0; draft->body && !draft->aimed && i < draft->shape->field_count; i++) {
        const hpt_field *field = &draft->shape->fields[i],
                        *read = hpt_shape_field(shown, field->name);
        lengthen_lifetime(draft, field);
        const json_t *value = json_object_get(draft->body, field->name);
        if (value && read && !field->required &&
            (json_is_null(value) ? draft->part->role == HPT_ROLE_PATCH && read->required &&
                                       !hpt_schema_accepts(read->schema, value, 0)
                                 : lacks_a_member(value, field->schema, read->schema)))
            json_object_del(draft->body, field->name);
    }
}

void hpt_draft_begin(hpt_draft *draft, const json_t *values)
{
    const hpt_part *part = draft->part;
    draft->values = values;
    bool updates = part->role == HPT_ROLE_PATCH || part->role == HPT_ROLE_REPLACE;
    bool plain = !updates && !(hpt_part_makes(part) && hpt_draw_bool(draft->choices, RICH_CHANCE));
    json_t *arguments = draft->arguments = hpt_part_draw(draft->choices, part, values, plain);
    drop_optional_parameters(arguments, part);
    if ((!updates && !hpt_part_makes(part)) || hpt_resource_is_value(part->resource))
        return;

    if (part->operation->body && !json_object_get(arguments, "body") &&
        hpt_shape_as(part->operation->body->schema, HPT_TYPE_OBJECT))
        json_object_set_new(arguments, "body", json_object());
    if (!json_is_object(hpt_part_body(part, arguments)))
        return;
    draft->body = hpt_part_body(part, arguments);
    /* A body of several forms has no fields that they are sure to share. */
    const hpt_shape *shape = hpt_shape_of(hpt_part_sent(part));
    draft->shape = shape->alternatives.count ? hpt_shape_of(NULL) : shape;
    if (hpt_draw_bool(draft->choices, FULL_CHANCE))
        fill_up(draft, values);
    name_in_namespace(part, draft->body);
}

void hpt_draft_enrich(hpt_draft *draft)
{
    if (!hpt_draw_bool(draft->choices, RICH_CHANCE))
        return;
    json_decref(draft->arguments);
    draft->arguments = hpt_part_draw(draft->choices, draft->part, draft->values, false);
    drop_optional_parameters(draft->arguments, draft->part);
}

bool hpt_put_dangling(const hpt_part *part, const json_t *drawn, json_t *arguments)
{
    const char *place = hpt_json_text(drawn, "/" HPT_DANGLING_PLACE);
    json_auto_t *references = *place ? hpt_part_references(part) : NULL;
    json_t *unused =
        json_object_get(references, place) ? hpt_unused_id(hpt_part_at(part, place).schema) : NULL;
    if (unused)
        hpt_json_put(arguments, place, unused);
    json_object_del(arguments, HPT_DANGLING_PLACE);
    return unused;
}
