#include "openapi/generate/violation.h"

#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/format.h"
#include "openapi/jsonschema/pattern.h"
#include "openapi/jsonschema/validate.h"

#define JUDGED (HPT_AS_REQUEST | HPT_ASSERT_FORMATS | HPT_ASSERT_ENCODING)
#define MOST_ALTERNATIVES 4

static void free_violation(void *violation)
{
    g_free(((hpt_violation *)violation)->pointer);
    g_free(violation);
}

/* Places wait their turn in `queue`, as violations that have no mutator yet. */
static void enqueue(GPtrArray *queue, hpt_violation place, char *pointer, const hpt_schema *schema)
{
    place.pointer = pointer;
    place.schema = place.stops[place.depth].schema = schema;
    if (queue->len < HPT_VIOLATION_MAX_PLACES && !hpt_shape_of(schema)->read_only)
        g_ptr_array_add(queue, g_memdup2(&place, sizeof place));
    else
        g_free(pointer);
}

static void enqueue_inside(GPtrArray *queue, const hpt_violation *place, const hpt_shape *shape)
{
    for (size_t i = 0; i < MIN(shape->alternatives.count, MOST_ALTERNATIVES); i++)
        enqueue(queue, *place, g_strdup(place->pointer), shape->alternatives.at[i].schema);
    /* A schema that holds itself has no other constraints the second time. */
    for (size_t i = 0; i < place->depth; i++)
        if (hpt_shape_of(place->stops[i].schema)->fields == shape->fields && shape->field_count)
            return;
    if (shape->alternatives.count || place->depth == HPT_VIOLATION_MAX_DEPTH)
        return;
    hpt_violation inner = *place;
    inner.depth++;
    for (size_t i = 0; shape->likely & HPT_TYPE_OBJECT && i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        inner.required = field->required;
        inner.stops[inner.depth].key = field->name;
        enqueue(queue, inner, hpt_pointer_below(place->pointer, field->name), field->schema);
    }
    inner.required = false;
    inner.stops[inner.depth].key = NULL;
    if (shape->likely & HPT_TYPE_ARRAY && hpt_shape_element(shape, 0))
        enqueue(queue, inner, hpt_pointer_below(place->pointer, "[]"), hpt_shape_element(shape, 0));
}

/* Of the alternatives at one place, the first that has a constraint stands for them all. */
static void add_violations(GPtrArray *violations, GHashTable *known, const hpt_violation *place)
{
    const hpt_shape *shape = hpt_shape_of(place->schema);
    g_autoptr(GArray) mutators = hpt_mutators_for(place, shape);
    for (guint i = 0; !shape->alternatives.count && i < mutators->len; i++) {
        const hpt_mutator *mutator = &g_array_index(mutators, hpt_mutator, i);
        if (!g_hash_table_add(known, g_strjoin(" ", place->pointer, mutator->reason, NULL)))
            continue;
        hpt_violation *violation = g_memdup2(place, sizeof *place);
        violation->pointer = g_strdup(place->pointer);
        violation->mutator = *mutator;
        violation->reason = mutator->reason;
        /* Many frameworks take `?q=` for no q at all. */
        bool empty = place->as_text && !place->required && shape->length.min == 1 &&
                     g_str_equal(mutator->reason, "too-short");
        violation->lenient = mutator->lenient || empty;
        g_ptr_array_add(violations, violation);
    }
}

GPtrArray *hpt_violations_of(const hpt_operation *operation)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(free_violation);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        hpt_violation place = {.parameter = parameter,
                               .required = parameter->required && parameter->in != HPT_IN_PATH,
                               .as_text = parameter->style != HPT_STYLE_JSON};
        enqueue(queue, place, hpt_parameter_pointer(parameter), parameter->schema);
    }
    hpt_media media = operation->body ? hpt_media_of(operation->body->media_type) : HPT_MEDIA_OTHER;
    if (media <= HPT_MEDIA_MULTIPART)
        enqueue(queue, (hpt_violation){.as_text = media != HPT_MEDIA_JSON}, g_strdup("/body"),
                operation->body->schema);

    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *violations = g_ptr_array_new_with_free_func(free_violation);
    for (guint i = 0; i < queue->len; i++) {
        const hpt_violation *place = queue->pdata[i];
        add_violations(violations, known, place);
        enqueue_inside(queue, place, hpt_shape_of(place->schema));
    }
    return violations;
}

/* Sets a member or an element, or with NULL removes a member. */
static void put(json_t *parent, const char *key, json_t *value)
{
    size_t index = json_is_array(parent) ? g_ascii_strtoull(key, NULL, 10) : 0;
    if (json_is_array(parent) && json_array_set(parent, index, value) != 0)
        json_array_append(parent, value);
    else if (value)
        json_object_set(parent, key, value);
    else
        json_object_del(parent, key);
}

static const char *name_at(const hpt_violation *violation, size_t depth)
{
    while (depth > 0 && !violation->stops[depth].key)
        depth--;
    return depth                  ? violation->stops[depth].key
           : violation->parameter ? violation->parameter->name
                                  : NULL;
}

/* Whether a value will do at a stop. It need not be valid: it may stand for an id. */
static bool will_do(const hpt_violation *violation, size_t depth, const json_t *value)
{
    const hpt_schema *schema = violation->stops[depth].schema;
    if (!value || json_is_null(value) || (json_is_string(value) && !json_string_length(value)) ||
        (schema && schema->decides && !hpt_schema_accepts(schema, value, HPT_AS_REQUEST)))
        return false;
    if (depth < violation->depth)
        return violation->stops[depth + 1].key ? json_is_object(value) : json_is_array(value);
    return !json_is_array(value) || json_array_size(value);
}

static json_t *draw_stop(hpt_choices *choices, const hpt_violation *violation, size_t depth)
{
    const hpt_schema *schema = violation->stops[depth].schema;
    const hpt_shape *shape = hpt_shape_of(schema);
    const char *name = name_at(violation, depth);
    json_auto_t *drawn = hpt_draw_value(choices, schema, name, NULL);
    json_t *value = json_deep_copy(drawn);
    if (json_is_array(value) && !json_array_size(value) && shape->item_count.max)
        json_array_append_new(value,
                              hpt_draw_value(choices, hpt_shape_element(shape, 0), name, NULL));
    json_auto_t *letter = json_string("a");
    if (json_is_string(value) && !json_string_length(value) &&
        hpt_schema_accepts(schema, letter, JUDGED))
        json_string_set(value, "a");
    return value;
}

/*
 * Makes sure of a value at each stop, and returns the last (borrowed) or NULL. `at` gets its
 * pointer, and `grafted` the length of the pointer to the first value that had to be drawn.
 */
static json_t *reach(hpt_choices *choices, const hpt_violation *violation, json_t *arguments,
                     GString *at, size_t *grafted)
{
    const hpt_parameter *parameter = violation->parameter;
    json_t *value = arguments;
    if (parameter) {
        const char *group = hpt_location_names[parameter->in];
        hpt_json_pointer_append(at, group);
        value = hpt_object_under(arguments, group);
    }
    for (size_t depth = 0; value && depth <= violation->depth; depth++) {
        const char *key = depth       ? violation->stops[depth].key
                          : parameter ? parameter->name
                                      : "body";
        hpt_json_pointer_append(at, key ? key : "0");
        if (!will_do(violation, depth, hpt_json_at(arguments, at->str))) {
            json_auto_t *drawn = draw_stop(choices, violation, depth);
            put(value, key ? key : "0", drawn);
            *grafted = MIN(*grafted, at->len);
        }
        value = hpt_json_at(arguments, at->str);
    }
    return value;
}

/* Whether a candidate breaks the constraint that it is meant to, before any other. */
static bool hits(const hpt_violation *violation, const json_t *violations)
{

    const char *keyword = hpt_json_text(violations, "/0/keyword");
    bool choice = g_str_equal(violation->reason, "outside-enum");
    return *keyword && g_str_has_suffix(keyword, violation->mutator.keyword) &&
           !(choice && !g_str_equal(keyword, "enum") && !g_str_equal(keyword, "const"));
}

/* The validator stops at a string's first fault, so the later ones are asked about here. */
static bool breaks_no_more(const hpt_violation *violation, const json_t *candidate,
                           const json_t *violations)
{
    const hpt_shape *shape = hpt_shape_of(violation->schema);
    if (!json_is_string(candidate) || !g_str_has_prefix(violation->reason, "too-"))
        return json_array_size(violations) == 1;
    return hpt_pattern_match(shape->pattern, json_string_value(candidate),
                             json_string_length(candidate)) == HPT_PATTERN_MATCHES &&
           hpt_format_accepts(hpt_format_find(shape->format), candidate);
}

static json_t *mutate(hpt_choices *choices, const hpt_violation *violation, const json_t *valid)
{
    hpt_mutation mutation = {choices, violation, hpt_shape_of(violation->schema), valid};
    json_auto_t *all = violation->mutator.candidates(&mutation), *exact = json_array(),
                *rough = json_array();
    json_t *candidate;
    size_t i;
    json_array_foreach (all, i, candidate) {
        json_auto_t *found = hpt_schema_violations(violation->schema, candidate, JUDGED);
        if (hits(violation, found))
            json_array_append(breaks_no_more(violation, candidate, found) ? exact : rough,
                              candidate);
    }
    /* Some constraints cannot be broken alone: "" is too short, and matches no pattern with a +. */
    const json_t *best = json_array_size(exact) ? exact : rough;
    return json_array_size(best)
               ? json_incref(json_array_get(best, hpt_draw_index(choices, json_array_size(best))))
               : NULL;
}

json_t *hpt_violation_draw(hpt_choices *choices, const hpt_violation *violation,
                           const json_t *arguments)
{
    json_auto_t *copy = json_deep_copy(arguments);
    g_autoptr(GString) at = g_string_new(NULL);
    size_t grafted = SIZE_MAX;
    const json_t *valid = reach(choices, violation, copy, at, &grafted);
    json_t *mutated =
        valid && violation->mutator.candidates ? mutate(choices, violation, valid) : NULL;
    if (!valid || (violation->mutator.candidates && !mutated))
        return NULL;
    json_auto_t *edit = json_pack("{s:s, s:o*}", "at", at->str, "value", mutated);
    if (grafted >= at->len)
        return json_incref(edit);
    json_auto_t *broken = hpt_edit_apply(copy, edit);
    g_autofree char *above = g_strndup(at->str, grafted);
    return json_pack("{s:s, s:O, s:s}", "at", above, "value", hpt_json_at(broken, above), "inside",
                     at->str + grafted);
}

const json_t *hpt_edit_value(const json_t *edit)
{
    return hpt_json_at(json_object_get(edit, "value"), hpt_json_text(edit, "/inside"));
}

json_t *hpt_edit_apply(const json_t *arguments, const json_t *edit)
{
    const char *at = hpt_json_text(edit, "/at"), *last = strrchr(at, '/');
    json_t *edited = json_deep_copy(arguments), *value = json_object_get(edit, "value");
    if (!last)
        return edited;
    g_autofree char *above = g_strndup(at, (size_t)(last - at));
    g_autoptr(GString) key = g_string_new(last + 1);
    g_string_replace(key, "~1", "/", 0);
    g_string_replace(key, "~0", "~", 0);
    if (value && *above == '/' && !strchr(above + 1, '/'))
        hpt_object_under(edited, above + 1);
    put(hpt_json_at(edited, above), key->str, value);
    return edited;
}

bool hpt_wire_is_broken(const hpt_operation *operation, const json_t *arguments,
                        const char *pointer)
{
    g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, NULL);
    json_auto_t *read = wire ? hpt_wire_read(operation, wire, NULL) : NULL;
    json_auto_t *violations = read ? hpt_arguments_violations(operation, read, JUDGED) : NULL;
    json_t *violation;
    size_t i;
    json_array_foreach (violations, i, violation) {
        const char *where = hpt_json_text(violation, "/pointer");
        /* A value that fits two alternatives is invalid by the letter, and nobody checks that. */
        bool ambiguous = strstr(hpt_json_text(violation, "/reason"), "only one alternative");
        if ((hpt_json_pointer_within(where, pointer) || hpt_json_pointer_within(pointer, where)) &&
            !ambiguous && !g_str_equal(hpt_json_text(violation, "/keyword"), "limit"))
            return true;
    }
    return false;
}
