#include "openapi/capture/samples.h"

#include "openapi/capture/sightings.h"
#include "openapi/capture/text_forms.h"
#include "openapi/jsonschema/schema.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <math.h>

#define DEEPEST 10
#define MOST_FIELDS 200
#define MOST_EXAMPLES 5
#define MOST_CHOICES 20
#define LONGEST_EXAMPLE 200
#define CENT 0.01

/* Where the samples stood. */
typedef struct place {
    const char *name;
    int depth;
    bool is_secret; /* it is, or lies in, what is named as one */
} place;

static json_t *schema_at(const hpt_sampler *self, place at, const json_t *given);

static json_t *of_type(const json_t *samples, unsigned types)
{
    json_t *those = json_array(), *value;
    size_t i;
    json_array_foreach (samples, i, value)
        if (hpt_type_of(value) & types)
            json_array_append(those, value);
    return those;
}

/* Whether a value is known to name something of the person who browsed. */
static bool is_their_id(const hpt_sampler *self, const char *name, const json_t *value)
{
    if (!hpt_json_is_id(value))
        return false;
    g_autofree char *text = hpt_json_scalar_text(value);
    g_autofree char *noun = hpt_name_singular(name);
    /* A small number equals some id by chance. */
    if (hpt_text_matches("^-?\\d{1,3}$", text) && !json_object_get(self->nouns, noun))
        return false;
    const char *key;
    json_t *seen;
    json_object_foreach (hpt_sightings_of(self->named, text), key, seen)
        if ((hpt_key_ends_in(key, HPT_WORDS_ID) && strpbrk(text, G_CSET_DIGITS)) ||
            (hpt_key_ends_in(key, HPT_WORDS_ACCOUNT_NAME) && !g_str_equal(key, name)))
            return true;
    return json_object_get(self->path_ids, text);
}

/* As `id` and `slug` are, which say what an instance is itself called. */
static bool is_own_name(const char *name)
{
    return hpt_name_among(name, HPT_WORDS_ID " " HPT_WORDS_NAME " " HPT_WORDS_FREE_TEXT) ||
           hpt_key_ends_in(name, "name title");
}

static bool is_named_as_reference(const char *name)
{
    g_autofree char *singular = hpt_name_singular(name);
    return !is_own_name(name) && hpt_key_ends_in(singular, HPT_WORDS_ID " " HPT_WORDS_RELATION);
}

static bool has_their_id(const hpt_sampler *self, const char *name, const json_t *samples)
{
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (is_their_id(self, name, json_array_get(samples, i)))
            return true;
    return false;
}

static bool may_be_example(const hpt_sampler *self, place at, const json_t *value)
{
    g_autofree char *text = hpt_json_scalar_text(value);
    if (self->has_no_examples || at.is_secret || !*text || strlen(text) > LONGEST_EXAMPLE ||
        strlen(text) < json_string_length(value) || hpt_is_named_as_secret(at.name, text) ||
        hpt_tokens_may_be_in(self->tokens, text) || hpt_text_matches("://|\\w@\\w", text))
        return false;
    if (self->only_reads)
        return !hpt_name_among(at.name, HPT_WORDS_CURSOR);
    return !is_named_as_reference(at.name) && !is_their_id(self, at.name, value) &&
           !hpt_name_among(at.name, HPT_WORDS_ID " " HPT_WORDS_ACCOUNT_NAME);
}

static json_t *examples_among(const hpt_sampler *self, place at, const json_t *samples, size_t most)
{
    json_t *examples = json_array(), *value;
    size_t i;
    json_array_foreach (samples, i, value)
        if (json_array_size(examples) < most && !hpt_json_contains(examples, value) &&
            may_be_example(self, at, value))
            json_array_append(examples, value);
    return examples;
}

static void describe_numbers(json_t *schema, place at, const json_t *numbers)
{
    double least = INFINITY, most = -INFINITY;
    bool has_fraction = false, are_cents = true;
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        double number = json_number_value(json_array_get(numbers, i));
        least = MIN(least, number);
        most = MAX(most, number);
        has_fraction |= number != floor(number);
        are_cents &= fabs(number / CENT - round(number / CENT)) < 1e-6;
    }
    /* A service may refuse a page that is larger than the browser's. */
    bool sizes_pages = !has_fraction && least > 0 && most < INT32_MAX &&
                       hpt_name_among(at.name, HPT_WORDS_NEEDS_MAXIMUM);
    if (least >= 0)
        json_object_set_new(schema, "minimum", json_integer(sizes_pages));
    if (sizes_pages)
        json_object_set_new(schema, "maximum", json_integer((json_int_t)most));
    if (has_fraction && are_cents)
        json_object_set_new(schema, "multipleOf", json_real(CENT));
}

static void describe_values(const hpt_sampler *self, json_t *schema, place at,
                            const json_t *samples)
{
    json_auto_t *scalars = of_type(samples, HPT_TYPE_STRING | HPT_TYPE_NUMBER),
                *texts = of_type(scalars, HPT_TYPE_STRING),
                *numbers = of_type(scalars, HPT_TYPE_NUMBER),
                *examples = examples_among(self, at, scalars, MOST_CHOICES);
    if (json_array_size(numbers))
        describe_numbers(schema, at, numbers);
    if (!self->only_reads && !is_own_name(at.name) && has_their_id(self, at.name, scalars))
        json_object_set_new(schema, "description", json_string("It held the id of something."));
    if (!json_array_size(numbers) && hpt_are_choices(at.name, examples)) {
        json_object_set(schema, "enum", examples);
        return;
    }
    if (at.is_secret)
        hpt_describe_secrets(schema, texts);
    else
        hpt_describe_texts(schema, at.name, texts, examples);
    while (json_array_remove(examples, MOST_EXAMPLES) == 0)
        continue;
    if (json_array_size(examples))
        json_object_set(schema, "examples", examples);
}

bool hpt_is_field_name(const hpt_tokens *tokens, const char *key)
{
    return !hpt_text_matches("^\\d|.@|://|\\d{4}|.{80}", key) &&
           !hpt_tokens_are_in_name(tokens, key);
}

/* What proves who is calling is for the user to give, and no part of what an operation takes. */
static bool is_credential(const hpt_sampler *self, const char *name, const json_t *values)
{
    const char *text = hpt_json_text(values, "/0");
    g_autofree char *snake = hpt_name_snake(name);
    if (self->use == HPT_SAMPLES_SHOWN)
        return false;
    if (self->only_reads &&
        (hpt_is_named_as_secret(name, text) || hpt_tokens_have(self->tokens, text)))
        return true;
    return hpt_text_matches(HPT_FORGERY_TOKEN_PATTERN, snake);
}

/* A run cannot copy an id or a version, so it first tries without. */
static bool is_required(const hpt_sampler *self, const char *name, const json_t *schema,
                        const json_t *values, size_t count)
{
    const json_t *items = json_object_get(schema, "items");
    bool is_always_there = json_array_size(values) == count;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        is_always_there &= !hpt_is_empty(value) || json_is_number(value) || json_is_false(value);
    }
    if (hpt_name_among(name, HPT_WORDS_ID))
        return is_always_there && self->creates;
    return is_always_there && !is_named_as_reference(name) &&
           !json_object_get(items ? items : schema, "description") &&
           !hpt_name_among(name, HPT_WORDS_REVISION) &&
           (self->creates || !hpt_text_matches(HPT_GENERATED_FIELD_PATTERN "|^version$", name));
}

/* The values (new) of a field, and if it was only ever sent empty, those that responses have. */
static json_t *with_shown(const hpt_sampler *self, const char *name, json_t *values)
{
    json_t *all = json_copy(values), *each;
    size_t i;
    json_array_foreach (values, i, each)
        if (!json_is_null(each) && !(json_is_array(each) && !json_array_size(each)))
            return all;
    bool is_list = json_is_array(json_array_get(values, 0));
    json_array_foreach (self->shown, i, each) {
        json_t *value = json_object_get(each, name),
               *scalar = is_list ? json_array_get(value, 0) : value;
        if (scalar && !json_is_object(scalar) && !json_is_array(scalar))
            json_array_append(all, value);
    }
    return all;
}

static void describe_objects(const hpt_sampler *self, json_t *schema, place at,
                             const json_t *objects)
{
    json_auto_t *by_name = json_object(), *properties = json_object(), *required = json_array();
    const char *name;
    json_t *object, *values;
    size_t i;
    json_array_foreach (objects, i, object)
        json_object_foreach (object, name, values)
            json_array_append(hpt_array_under(by_name, name), values);
    bool is_sent = self->use == HPT_SAMPLES_SENT;
    json_object_foreach (by_name, name, values) {
        if (json_object_size(properties) == MOST_FIELDS || !hpt_is_field_name(self->tokens, name) ||
            is_credential(self, name, values))
            continue;
        json_auto_t *all = with_shown(self, name, values);
        place inner = {name, at.depth + 1, at.is_secret || hpt_is_named_as_secret(name, "")};
        json_t *field = schema_at(self, inner, all);
        json_object_set_new(properties, name, field);
        if (is_sent && is_required(self, name, field, values, json_array_size(objects)))
            json_array_append_new(required, json_string(name));
    }
    if (json_object_size(properties))
        json_object_set(schema, "properties", properties);
    else if (is_sent)
        json_object_set_new(schema, "maxProperties", json_integer(0));
    if (json_array_size(required))
        json_object_set(schema, "required", required);
}

static void describe_arrays(const hpt_sampler *self, json_t *schema, place at, const json_t *arrays)
{
    json_auto_t *elements = json_array();
    for (size_t i = 0; i < json_array_size(arrays); i++)
        json_array_extend(elements, json_array_get(arrays, i));
    at.depth++;
    json_object_set_new(schema, "items", schema_at(self, at, elements));
    if (self->use == HPT_SAMPLES_SENT && !json_array_size(elements))
        json_object_set_new(schema, "maxItems", json_integer(0));
}

static json_t *type_keyword(unsigned types)
{
    g_autofree char *text = hpt_type_names(types);
    g_auto(GStrv) names = g_strsplit(text, " or ", -1);
    json_auto_t *all = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(all, json_string(*name));
    return json_incref(json_array_size(all) > 1 ? all : json_array_get(all, 0));
}

static json_t *schema_at(const hpt_sampler *self, place at, const json_t *given)
{
    json_auto_t *samples =
        self->as_text && at.depth ? hpt_texts_as_values(at.name, given) : hpt_json_ref(given);
    json_auto_t *objects = of_type(samples, HPT_TYPE_OBJECT),
                *arrays = of_type(samples, HPT_TYPE_ARRAY);
    if (self->as_text && at.depth && json_array_size(objects))
        return json_pack("{s:s, s:s}", "type", "string", "format", "binary");
    unsigned types = 0;
    for (size_t i = 0; i < json_array_size(samples); i++)
        types |= hpt_type_of(json_array_get(samples, i));
    types |= types & HPT_TYPE_FRACTION ? HPT_TYPE_NUMBER : 0;
    bool is_sent = self->use == HPT_SAMPLES_SENT;
    if (!types || at.depth > DEEPEST || (types == HPT_TYPE_NULL && !is_sent))
        return json_object();
    json_t *schema = json_pack("{s:o}", "type", type_keyword(types));
    if (json_array_size(objects))
        describe_objects(self, schema, at, objects);
    if (json_array_size(arrays))
        describe_arrays(self, schema, at, arrays);
    if (is_sent)
        describe_values(self, schema, at, samples);
    if (types & HPT_TYPE_NULL)
        json_array_append_new(json_object_get(schema, "enum"), json_null());
    return schema;
}

json_t *hpt_schema_of_samples(const hpt_sampler *sampler, const char *name, const json_t *samples)
{
    return schema_at(sampler, (place){name}, samples);
}

json_t *hpt_example_of_schema(const json_t *schema)
{
    json_auto_t *object = json_object();
    const char *name;
    json_t *field;
    json_object_foreach (json_object_get(schema, "properties"), name, field)
        json_object_set_new(object, name, hpt_example_of_schema(field));
    if (json_object_size(object))
        return json_incref(object);
    const json_t *items = json_object_get(schema, "items"), *first = hpt_json_at(schema, "/enum/0");
    return items ? json_pack("[o]", hpt_example_of_schema(items))
                 : hpt_json_ref(first ? first : hpt_json_at(schema, "/examples/0"));
}
