#include "resources/ownership/foreign_ids.h"

#include "openapi/document/path.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/description/inputs.h"
#include "resources/description/nouns.h"
#include "resources/ownership/entry.h"
#include "resources/requests/preconditions.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/words.h"

/* Just below 2^31, so that a 32-bit column takes them. A table that had got there would be full. */
#define FIRST_UNUSED 2147000000
#define UNUSED_COUNT 1000
#define UNUSED_UUID "68707400-0000-4000-8000-"
#define LONGEST_ID 64

typedef struct scan {
    const json_t *nouns;
    const char *run;
    bool rewrites;
    char *offender;
} scan;

static bool is_noun(const scan *self, const char *word)
{
    return json_object_get(self->nouns, word) || hpt_name_among(word, HPT_WORDS_RELATION);
}

/* As `editor` and `duplicate_of` are. A key, unlike a measure, has no small maximum. */
static bool is_named_as_role(const char *name, const char *last, const hpt_schema *schema)
{
    g_autofree char *snake = hpt_name_snake(name);
    if (!hpt_schema_means(schema, HPT_TYPE_INTEGER) || hpt_shape_as(schema, HPT_TYPE_FRACTION))
        return hpt_schema_means(schema, HPT_TYPE_STRING) &&
               g_regex_match_simple(HPT_AGENT_PATTERN, snake, 0, 0);
    return hpt_shape_of(schema)->maximum.value > FIRST_UNUSED &&
           !hpt_name_among(last, HPT_WORDS_MEASURE) && !g_str_has_suffix(snake, "_after") &&
           g_regex_match_simple(HPT_ROLE_PATTERN, snake, 0, 0);
}

/* `inside` says that the name is a key of an object which stands for an instance. */
static bool may_refer(const scan *self, const char *name, const hpt_schema *schema, bool inside)
{
    g_autofree char *last = hpt_noun_from_end(name, 0), *before = hpt_noun_from_end(name, 1);
    const hpt_shape *array = hpt_shape_as(schema, HPT_TYPE_ARRAY);
    return hpt_name_among(last, HPT_WORDS_ID " ref") || is_noun(self, last) ||
           (hpt_name_among(last, HPT_WORDS_NAME " " HPT_WORDS_NUMBERING) &&
            (inside || is_noun(self, before) || hpt_name_among(before, HPT_WORDS_CREATING))) ||
           is_named_as_role(name, last, schema) ||
           (array && hpt_schema_means(array->items, HPT_TYPE_INTEGER)) ||
           (schema &&
            g_regex_match_simple(HPT_REFERENCE_PATTERN, hpt_json_text(schema->raw, "/description"),
                                 G_REGEX_CASELESS, 0));
}

static bool names_nothing(const scan *self, const hpt_schema *schema, const json_t *value)
{
    g_autofree char *text = hpt_json_scalar_text(value);
    if (json_is_null(value) || !*text || hpt_json_contains(hpt_shape_of(schema)->choices, value))
        return true;
    /* Some languages take true for 1. */
    if (json_is_boolean(value))
        return !hpt_schema_means(schema, HPT_TYPE_INTEGER);
    bool is_number = !json_is_string(value) || g_ascii_isdigit(text[strspn(text, " +-")]);
    return g_ascii_string_to_signed(text, 10, FIRST_UNUSED, FIRST_UNUSED + UNUSED_COUNT, NULL,
                                    NULL) ||
           hpt_carries_namespace(value, self->run) || g_str_has_prefix(text, UNUSED_UUID) ||
           strstr(text, ".invalid") || strlen(text) > LONGEST_ID ||
           (!is_number && !hpt_shape_as(schema, HPT_TYPE_STRING));
}

/* A value (new) that the schema accepts in place of this one and that names nothing, or NULL. */
static json_t *stand_in(const scan *self, const hpt_schema *schema, const json_t *value)
{
    g_autofree char *text = hpt_json_scalar_text(value);
    guint hash = g_str_hash(text);
    json_int_t number = FIRST_UNUSED + hash % UNUSED_COUNT;
    json_auto_t *candidates = json_is_string(value)
                                  ? json_pack("[o, o, o]", hpt_with_namespace(schema, value),
                                              json_sprintf(UNUSED_UUID "%012x", hash),
                                              json_sprintf("%" JSON_INTEGER_FORMAT, number))
                                  : json_pack("[I]", number);
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        json_t *candidate = json_array_get(candidates, i);
        if (names_nothing(self, schema, candidate) &&
            (!schema || hpt_schema_accepts(schema, candidate, HPT_AS_REQUEST | HPT_ASSERT_FORMATS)))
            return json_incref(candidate);
    }
    return NULL;
}

static json_t *visit(scan *self, const char *name, const hpt_schema *schema, json_t *value,
                     bool refers);

/* Makes one member of an object safe in place. False if it is required, and cannot be. */
static bool visit_member(scan *self, json_t *object, const char *name, const hpt_schema *schema,
                         bool required, bool refers)
{
    json_t *value = json_object_get(object, name);
    json_t *safe = value ? visit(self, name, schema, value, refers) : NULL;
    if (safe)
        json_object_set_new(object, name, safe);
    else if (!required)
        json_object_del(object, name);
    return safe || !value || !required;
}

static json_t *visit_object(scan *self, const hpt_schema *schema, json_t *value, bool inside,
                            const json_t *exempt)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    json_auto_t *copy = json_copy(value);
    bool safe = true;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        const hpt_field *field = hpt_shape_field(shape, key);
        const hpt_schema *its = hpt_shape_member(shape, key);
        /* A map may be keyed by ids. */
        if (!field && g_ascii_string_to_signed(key, 10, 1, FIRST_UNUSED - 1, NULL, NULL)) {
            self->offender = self->offender ? self->offender : g_strdup_printf("key %s", key);
            json_object_del(copy, key);
        } else if (!json_object_get(exempt, key))
            safe &= visit_member(self, copy, key, its, field && field->required,
                                 may_refer(self, key, its, inside));
    }
    return safe || exempt ? json_incref(copy) : NULL;
}

/* The value (new) with nothing in it that may name an instance, or NULL if there is no such. */
static json_t *visit(scan *self, const char *name, const hpt_schema *schema, json_t *value,
                     bool refers)
{
    if (json_is_object(value))
        return visit_object(self, schema, value, refers, NULL);
    if (json_is_array(value)) {
        json_auto_t *copy = json_array();
        for (size_t i = 0; i < json_array_size(value); i++) {
            const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_ARRAY);
            json_t *safe = visit(self, name, shape ? hpt_shape_element(shape, i) : schema,
                                 json_array_get(value, i), refers);
            if (json_array_append_new(copy, safe) != 0)
                return NULL;
        }
        return json_incref(copy);
    }
    if (!refers || names_nothing(self, schema, value))
        return json_incref(value);
    if (!self->offender)
        self->offender = g_strdup(name);
    return self->rewrites ? stand_in(self, schema, value) : NULL;
}

/*
 * Whether the id that a create gives is that of something else, as in /bans/{user_id} or
 * /teams/{team}/members/{id}. That it is free there says nothing of whom it names.
 */
static bool id_is_borrowed(const hpt_resource *resource, const char *name)
{
    scan self = {resource->nouns};
    g_autofree char *collection = g_path_get_dirname(resource->path),
                    *own = hpt_noun_from_end(collection, 0), *last = hpt_noun_from_end(name, 0);
    g_autofree char *stem = hpt_noun_from_end(name, is_noun(&self, last) ? 0 : 1);
    return (is_noun(&self, stem) && !g_str_equal(stem, own)) ||
           (resource->nested && (hpt_name_among(own, HPT_WORDS_RELATION) ||
                                 json_is_true(json_object_get(resource->nouns, own))));
}

/* The keys (new) of a body that the resource client checks, or that the user has set. */
static json_t *exempt_keys(const hpt_part *part)
{
    json_t *keys = json_object();
    if (part->resource)
        json_object_update(keys, part->resource->fixed);
    if (part->resource && hpt_part_makes(part) &&
        !id_is_borrowed(part->resource, hpt_part_id_field(part)))
        json_object_set_new(keys, hpt_part_id_field(part), json_true());
    return keys;
}

static void visit_parameters(scan *self, const hpt_part *part, json_t *arguments)
{
    const hpt_parameters *parameters = &part->operation->parameters;
    size_t filled = hpt_part_filled_parameters(part),
           count = hpt_path_parameter_count(part->operation->path);
    if (part->resource && part->role == HPT_ROLE_CREATE && count > filled)
        filled = count - id_is_borrowed(part->resource, parameters->at[count - 1].name);
    for (const hpt_parameter *each = parameters->at + filled;
         each < parameters->at + parameters->count; each++)
        visit_member(self, json_object_get(arguments, hpt_location_names[each->in]), each->name,
                     each->schema, each->required,
                     each->in == HPT_IN_PATH || may_refer(self, each->name, each->schema, false));
}

/* Takes out, and returns by place (new), what the client fills in and what a recipe vouches for. */
static json_t *set_aside(const hpt_part *part, json_t *arguments)
{
    json_t *aside = hpt_part_references(part), *value;
    const char *place;
    void *next;
    json_object_update(aside, hpt_recipe_get(part->recipe, HPT_RECIPE_SAME));
    if (hpt_part_makes(part) || part->role == HPT_ROLE_ACTION)
        json_object_set(aside, hpt_idempotency_input(part).place, json_true());
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_VALUES), place, value)
        if (hpt_json_contains(value, hpt_json_at(arguments, place)))
            json_object_set(aside, place, value);
    json_object_foreach_safe (aside, next, place, value) {
        if (json_object_set(aside, place, hpt_json_at(arguments, place)) == 0)
            hpt_json_put(arguments, place, json_null());
        else
            json_object_del(aside, place);
    }
    return aside;
}

static void visit_arguments(scan *self, const hpt_part *part, json_t *arguments,
                            const json_t *exempt)
{
    const hpt_resource *resource = part->resource ? part->resource : part->owner;
    self->nouns = resource ? resource->nouns : NULL;
    visit_parameters(self, part, arguments);
    json_t *body = hpt_part_body(part, arguments);
    if (json_is_object(body)) {
        json_auto_t *safe = visit_object(self, hpt_part_sent(part), body, false, exempt);
        json_object_clear(body);
        json_object_update(body, safe);
        return;
    }
    /* A bare value or list is called what its path ends in. */
    g_autofree char *shape = hpt_path_shape(part->operation->path),
                    *name = g_path_get_basename(shape);
    const hpt_schema *schema = hpt_body_schema(part->operation);
    visit_member(self, arguments, "body", schema, true, may_refer(self, name, schema, false));
}

void hpt_disarm_ids(const hpt_part *part, json_t *arguments)
{
    if (hpt_part_only_reads(part))
        return;
    scan self = {.run = HPT_NAMESPACE, .rewrites = true};
    json_auto_t *exempt = exempt_keys(part);
    /* A drawn value may be shared with the document or another draw. */
    json_object_update_new(arguments, json_deep_copy(arguments));
    json_auto_t *aside = set_aside(part, arguments);
    visit_arguments(&self, part, arguments, exempt);
    g_free(self.offender);
    const char *place;
    json_t *value;
    json_object_foreach (aside, place, value)
        hpt_json_put(arguments, place, json_incref(value));
}

json_t *hpt_unused_id(const hpt_schema *schema)
{
    scan self = {.run = HPT_NAMESPACE};
    json_auto_t *any =
        hpt_schema_means(schema, HPT_TYPE_INTEGER) ? json_integer(1) : json_string("z");
    return stand_in(&self, schema, any);
}

json_t *hpt_missing_id(const hpt_part *part, bool disposable)
{
    bool may_miss =
        part->owner &&
        (part->role == HPT_ROLE_READ || part->role == HPT_ROLE_LIST ||
         (part->role == HPT_ROLE_DELETE && disposable && part->owner == part->resource));
    return may_miss
               ? hpt_unused_id(
                     part->operation->parameters.at[hpt_part_filled_parameters(part) - 1].schema)
               : NULL;
}

bool hpt_may_be_an_id(const hpt_resources *resources, const char *name, const hpt_schema *schema)
{
    return may_refer(&(scan){resources->nouns}, name, schema, false);
}

char *hpt_foreign_id(const hpt_part *part, const json_t *arguments, const char *run,
                     hpt_is_own_id *is_own, void *data)
{
    scan self = {.run = run};
    json_auto_t *exempt = exempt_keys(part), *copy = json_deep_copy(arguments);
    const char *key;
    json_t *value;
    json_object_foreach (hpt_part_body(part, arguments), key, value)
        if (is_own(key, value, data))
            json_object_set(exempt, key, value);
    json_decref(set_aside(part, copy));
    visit_arguments(&self, part, copy, exempt);
    return self.offender;
}
