#include "machines/learn/remedies.h"

#include "engine/choices/choices.h"
#include "machines/learn/examples.h"
#include "machines/learn/forms.h"
#include "machines/learn/listings.h"
#include "machines/learn/offers.h"
#include "machines/learn/referents.h"
#include "models/store/compare.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/follow_recipe.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_OF_A_KIND 3
#define LONGEST_TEXT 200
#define DEEPEST_PLACE 7

/* One search for remedies. */
typedef struct search {
    hpt_learner *learner;
    const hpt_ailment *ailment;
    const hpt_part *part;
    hpt_input at;
    const json_t *value; /* that was drawn, or NULL */
    bool is_dangling;    /* the complaint is that it names nothing */
    json_t *found;
} search;

static bool says(const search *self, const char *pattern)
{
    return hpt_text_matches(pattern, self->ailment->complaint);
}

static bool is_a(const search *self, unsigned types)
{
    return hpt_shape_as(self->at.schema, types);
}

static void add(const search *self, hpt_recipe_key key, json_t *value)
{
    json_array_append_new(self->found, hpt_remedy_new(self->at.place, key, value, HPT_MADE_UP));
}

static bool may_name_something(const search *self, const json_t *value)
{
    return hpt_may_name_instance(self->part, self->at.place, value) ||
           (self->is_dangling && json_is_integer(value));
}

/* What a refusal offers may be the id of anybody's instance. */
static bool is_quoted(const search *self, const json_t *value)
{
    g_autofree char *text = hpt_json_is_id(value) ? hpt_json_scalar_text(value) : NULL;
    return text && json_is_integer(value) && strstr(self->ailment->complaint, text);
}

/* Adds a remedy that gives the place any of these values (taken). */
static void add_choices(const search *self, json_t *taken, hpt_origin origin)
{
    json_auto_t *values = taken, *fitting = json_array();
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_t *given = json_array_get(values, i);
        json_auto_t *value = json_is_string(given) && !is_a(self, HPT_TYPE_STRING)
                                 ? hpt_value_parse(self->at.schema, json_string_value(given))
                                 : json_incref(given);
        if (!value || json_is_null(value) || hpt_may_reach_out(value) ||
            !hpt_schema_accepts(self->at.schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS))
            continue;
        if ((origin == HPT_MADE_UP || is_quoted(self, value)) && may_name_something(self, value))
            origin = HPT_SOMEBODY_ELSES;
        hpt_add_once(fitting, json_incref(value));
    }
    bool is_safe = origin != HPT_SOMEBODY_ELSES || self->learner->disposable ||
                   hpt_part_only_reads(self->part);
    if (is_safe && json_array_size(fitting) &&
        !hpt_json_equal(json_array_get(fitting, 0), self->value))
        json_array_append_new(self->found, hpt_remedy_new(self->at.place, HPT_RECIPE_VALUES,
                                                          json_incref(fitting), origin));
}

/* Adds a remedy for each of the first few values (taken). */
static void add_each(const search *self, json_t *taken, hpt_origin origin)
{
    json_auto_t *values = taken;
    size_t most = json_array_size(self->found) + MOST_OF_A_KIND;
    for (size_t i = 0; i < json_array_size(values) && json_array_size(self->found) < most; i++)
        add_choices(self, json_pack("[O]", json_array_get(values, i)), origin);
}

/* All of an enumeration (taken) may work, or only some. */
static void add_enumeration(const search *self, json_t *values, hpt_origin origin)
{
    add_choices(self, json_incref(values), origin);
    json_auto_t *rest = json_copy(values);
    json_array_remove(rest, 0);
    add_each(self, json_incref(rest), origin);
    json_decref(values);
}

/* An input that must stay may lose a member, but not its last. */
static void add_drop(const search *self)
{
    g_autofree char *above = g_path_get_dirname(self->at.place);
    const json_t *container = hpt_json_at(self->ailment->attempt->arguments, above);
    bool is_inside = hpt_part_input(self->part, self->at.place).place != self->at.place;
    const hpt_part *part = self->part;
    if (part->role == HPT_ROLE_REPLACE && self->at.is_field && !self->at.required &&
        g_str_equal(self->at.name, part->resource->id.shown_as))
        add(self, HPT_RECIPE_NEVER, json_true());
    else if (self->value &&
             !(self->at.is_field && g_str_equal(self->at.name, hpt_part_id_field(part))) &&
             (!self->ailment->must_stay || (is_inside && json_object_size(container) > 1)))
        add(self, self->at.required ? HPT_RECIPE_NEVER : HPT_RECIPE_SELDOM, json_true());
}

static void from_plain_words(const search *self)
{
    bool is_taken = says(self, HPT_DUPLICATE_PATTERN) && !self->is_dangling;
    if (is_taken && self->value && !hpt_shape_of(self->at.schema)->choices)
        add(self, HPT_RECIPE_UNIQUE, hpt_sample(self->at.schema, self->at.name, 1));
    bool is_needless = !hpt_part_input(self->part, self->at.place).required;
    if (is_needless || (says(self, HPT_UNWANTED_PATTERN) && !self->is_dangling))
        add_drop(self);
}

/* The id of the path once more, or a confirmation of another field. */
static void from_repeats(const search *self)
{
    const hpt_part *part = self->part;
    json_auto_t *patterns = hpt_offered_patterns(self->ailment->complaint);
    bool differs = says(self, HPT_MISMATCH_PATTERN) && !json_array_size(patterns);
    size_t filled = hpt_part_makes(part) ? hpt_path_parameter_count(part->operation->path)
                                         : hpt_part_filled_parameters(part);
    /* The path of a POST to a collection ends in the id of its parent. */
    bool has_own_id =
        part->resource &&
        (!hpt_part_makes(part) || hpt_path_same_shape(part->operation->path, part->resource->path));
    for (size_t i = filled; !g_str_has_prefix(self->at.place, "/path/") && i-- > 0;) {
        const hpt_parameter *parameter = &part->operation->parameters.at[i];
        g_autofree char *name = hpt_name_fold(parameter->name),
                        *place = hpt_parameter_pointer(parameter);
        bool is_last = i + 1 == filled && has_own_id &&
                       (g_str_equal(self->at.name, part->resource->id.shown_as) ||
                        hpt_name_among(self->at.name, part->resource->name) || differs);
        if (is_last || hpt_name_among(self->at.name, name))
            add(self, HPT_RECIPE_SAME, json_string(place));
    }
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    g_autofree char *own = hpt_name_fold(self->at.name);
    HPT_EACH_INPUT (inputs, other) {
        g_autofree char *its = hpt_name_fold(other->name);
        its[strcspn(its, "1")] = '\0';
        if (differs && !hpt_json_pointer_within(self->at.place, other->place) && strstr(own, its) &&
            hpt_json_at(self->ailment->attempt->arguments, other->place))
            add(self, HPT_RECIPE_SAME, json_string(other->place));
    }
}

static void add_referents(const search *self, json_t *taken)
{
    json_auto_t *referents = taken;
    for (size_t i = 0; i < json_array_size(referents); i++)
        add(self, HPT_RECIPE_IDS, json_incref(json_array_get(referents, i)));
}

static bool could_be_an_id(const search *self)
{
    return is_a(self, HPT_TYPE_STRING | HPT_TYPE_NUMBER) && !hpt_shape_of(self->at.schema)->choices;
}

static void from_likely_referents(const search *self)
{
    if (could_be_an_id(self))
        add_referents(self,
                      hpt_likely_referents(self->learner, self->part, self->at.place,
                                           self->is_dangling ? self->ailment->complaint : ""));
}

static void from_offers(const search *self)
{
    add_enumeration(self, hpt_offered_choices(self->ailment->complaint), HPT_OFFERED_TO_ALL);
    json_auto_t *patterns = hpt_offered_patterns(self->ailment->complaint);
    for (size_t i = 0; is_a(self, HPT_TYPE_STRING) && i < json_array_size(patterns); i++) {
        const char *pattern = json_string_value(json_array_get(patterns, i));
        /* A name that carries the namespace is better than any other that fits. */
        for (int spelling = 1; spelling < HPT_SPELLINGS; spelling++) {
            g_autofree char *name = hpt_spelled(HPT_NAMESPACE "a", spelling);
            g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
            if (regex && g_regex_match(regex, name, 0, NULL))
                add_choices(self, json_pack("[s]", name), HPT_MADE_UP);
        }
        add(self, HPT_RECIPE_PATTERNS, json_string(pattern));
    }
}

static void from_samples(const search *self)
{
    const hpt_input *at = &self->at;
    json_auto_t *filled = self->value ? hpt_filled(at->schema, at->name, self->value, 0)
                                      : hpt_sample(at->schema, at->name, 0);
    if (!at->schema && !self->value)
        add_each(self, json_pack("[O, i, b]", filled, 1, true), HPT_MADE_UP);
    else if (!self->value && json_is_boolean(filled))
        add(self, HPT_RECIPE_REQUIRED, json_false());
    else if (!hpt_json_equal(filled, self->value) &&
             !(self->is_dangling && json_is_integer(filled)))
        add(self, HPT_RECIPE_NOT_EMPTY, json_incref(filled));
    const json_t *choices = hpt_shape_of(at->schema)->choices;
    if (choices)
        add_each(self, json_copy((json_t *)choices), HPT_OFFERED_TO_ALL);
    else if (json_is_boolean(filled))
        add_choices(self, json_pack("[b]", !json_is_true(self->value)), HPT_MADE_UP);
    else if (self->value && !hpt_namespace_within(filled, HPT_NAMESPACE))
        add_each(self,
                 json_pack("[o*, o*]", hpt_sample(at->schema, at->name, 0),
                           hpt_sample(at->schema, at->name, 7)),
                 HPT_MADE_UP);
}

/* A few values on each side of a bound, the side that the words suggest first. */
static void add_beside(const search *self, json_int_t bound)
{
    json_int_t first = says(self, HPT_UPPER_BOUND_PATTERN) ? -1 : 1;
    for (json_int_t way = first; way == first || way == -first; way = way == first ? -first : 0)
        add_choices(self, json_pack("[I, I]", bound + way, bound + 2 * way), HPT_MADE_UP);
    add_choices(self, json_pack("[I]", bound), HPT_MADE_UP);
}

/* A bound on a number, or on the length of a text. */
static void from_numbers(const search *self)
{
    json_auto_t *numbers = hpt_offered_numbers(self->ailment->complaint);
    for (size_t i = 0; i < MIN(json_array_size(numbers), 2); i++) {
        json_int_t bound =
            (json_int_t)MIN(json_number_value(json_array_get(numbers, i)), G_MAXINT32);
        if (is_a(self, HPT_TYPE_NUMBER) && !self->is_dangling)
            add_beside(self, bound);
        if (!is_a(self, HPT_TYPE_STRING) || bound < 1 || bound > LONGEST_TEXT ||
            !says(self, "char|length|long|short|size|digit|letter"))
            continue;
        g_autofree char *padding =
            g_strnfill((gsize)MAX(bound - (int)strlen(HPT_NAMESPACE), 1), 'a');
        if (bound > (json_int_t)json_string_length(self->value) && !says(self, "digit"))
            add_choices(self, json_pack("[s+]", HPT_NAMESPACE, padding), HPT_MADE_UP);
        add(self, HPT_RECIPE_PATTERNS,
            json_sprintf("^[%s]{%d}$",
                         says(self, "digit")           ? "1-9"
                         : says(self, "upper|capital") ? "A-Z"
                                                       : "a-z",
                         (int)bound));
    }
}

static void from_listings(const search *self)
{
    const hpt_part *part = self->part;
    g_autofree char *noun = hpt_noun_at(part, self->at.place);
    const hpt_operation *list = g_str_has_prefix(self->at.place, "/path/")
                                    ? hpt_listing_of_parameter(part->operation, self->at.name)
                                    : hpt_listing_of_noun(part->operation->document, noun);
    bool names_itself = hpt_part_makes(part) && list == part->resource->operations[HPT_ROLE_LIST];
    if (list && !names_itself && could_be_an_id(self))
        add_enumeration(self, hpt_listed_keys(self->learner, list, self->at.name, self->at.schema),
                        hpt_is_catalog(list) ? HPT_OFFERED_TO_ALL : HPT_SOMEBODY_ELSES);
    g_autofree char *snake = hpt_name_snake(self->at.name),
                    *pointer = hpt_pointer_below("", self->at.name);
    /* What other people's instances have is copied only if it says nothing about them. */
    if (!part->resource || !self->at.is_field ||
        hpt_name_has(snake, HPT_WORDS_NAME " " HPT_WORDS_FREE_TEXT) ||
        hpt_text_matches(HPT_SECRET_NAME_PATTERN "|" HPT_MAYBE_SECRET_NAME_PATTERN, snake))
        return;
    json_auto_t *all = hpt_json_pluck(
                    hpt_foreign_items(self->learner, part->resource->operations[HPT_ROLE_LIST]),
                    pointer),
                *values = json_array();
    for (size_t i = 0; i < json_array_size(all); i++)
        if (hpt_text_matches("^[a-z][\\w.+/-]{0,30}$", hpt_json_text(json_array_get(all, i), "")) ||
            (self->learner->disposable && !hpt_is_empty(json_array_get(all, i)) &&
             !hpt_is_time(json_array_get(all, i))))
            hpt_add_once(values, json_incref(json_array_get(all, i)));
    add_each(self, json_incref(values),
             self->is_dangling && !says(self, "unknown") ? HPT_SOMEBODY_ELSES : HPT_MADE_UP);
}

static void from_document(const search *self)
{
    json_t *values = hpt_examples_at(self->part, self->at.place);
    json_array_extend(values, (json_t *)hpt_shape_of(self->at.schema)->examples);
    add_each(self, values, HPT_MADE_UP);
    add_enumeration(self, hpt_offered_choices(self->at.description), HPT_OFFERED_TO_ALL);
    add_each(self, hpt_offered_examples(self->at.description), HPT_MADE_UP);
}

static void from_complaint_examples(const search *self)
{
    if (says(self, "e\\.g\\.|example|such as|like|format"))
        add_each(self, hpt_offered_examples(self->ailment->complaint), HPT_MADE_UP);
}

/* What the service itself has put into the field of an instance of ours. */
static void from_own_instance(const search *self)
{
    const hpt_resource *resource = self->part->resource;
    g_autofree char *snake = hpt_name_snake(self->at.name);
    if (!resource || resource->singleton || !self->at.is_field ||
        !json_object_get(self->learner->fixtures, resource->name) ||
        hpt_text_matches(HPT_SECRET_NAME_PATTERN "|" HPT_MAYBE_SECRET_NAME_PATTERN, snake))
        return;
    json_auto_t *own = hpt_fixture_value(self->learner, resource->name, self->at.name),
                *general = own ? hpt_scope_inbound(&self->learner->scope, own) : NULL;
    if (!hpt_is_empty(general) && !hpt_looks_generated(general) && !json_is_number(general))
        add_choices(self, json_pack("[O]", general), HPT_MADE_UP);
}

static bool fits_schema(const search *self, const json_t *pattern)
{
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *text = hpt_draw_by_pattern(simplest, json_string_value(pattern));
    return hpt_schema_accepts(self->at.schema, text, HPT_ASSERT_FORMATS);
}

static void add_forms(const search *self, bool hinted_only)
{
    const hpt_shape *text = hpt_shape_as(self->at.schema, HPT_TYPE_STRING);
    g_autofree char *hints = g_strjoin(" ", self->at.name, self->ailment->complaint,
                                       self->at.description, text ? text->format : NULL, NULL);
    json_auto_t *forms = text && !text->choices ? hpt_text_forms(hints, hinted_only) : NULL;
    for (size_t i = 0;
         i < json_array_size(forms) && (hinted_only || i < (size_t)3 * MOST_OF_A_KIND); i++) {
        json_t *form = json_array_get(forms, i);
        if (*json_string_value(form) != '^')
            add_choices(self, json_pack("[O]", form), HPT_MADE_UP);
        else if (fits_schema(self, form))
            add(self, HPT_RECIPE_PATTERNS, json_incref(form));
    }
}

static void from_hinted_forms(const search *self)
{
    add_forms(self, true);
}

static void from_any_referent(const search *self)
{
    bool sounds_so = hpt_may_be_an_id(self->learner->resources, self->at.name, self->at.schema);
    if (could_be_an_id(self) && (self->is_dangling || sounds_so))
        add_referents(self, hpt_possible_referents(self->learner, self->part, self->at.place));
}

static void from_any_form(const search *self)
{
    add_forms(self, false);
}

/* The sources that send nothing, and are worth trying on what lies inside a container. */
static void (*const inner_sources[])(const search *self) = {
    from_likely_referents, from_offers,   from_samples,
    from_listings,         from_document, from_hinted_forms};

static void add_inner(const search *outer, const char *key, size_t source)
{
    g_autofree char *place = hpt_pointer_below(outer->at.place, key);
    g_auto(GStrv) keys = hpt_pointer_keys(place);
    search self = *outer;
    self.at = hpt_part_at(self.part, place);
    self.value = hpt_json_at(self.ailment->attempt->arguments, place);
    if (g_strv_length(keys) > DEEPEST_PLACE || hpt_shape_of(self.at.schema)->read_only)
        return;
    inner_sources[source](&self);
    if (json_array_size(self.value))
        add_inner(&self, "0", source);
    const char *name;
    json_t *member;
    json_object_foreach ((json_t *)self.value, name, member)
        add_inner(&self, name, source);
    const hpt_shape *absent = hpt_object_shape(self.value || source ? NULL : self.at.schema);
    for (size_t i = 0; i < absent->field_count; i++)
        if (absent->fields[i].required)
            add_inner(&self, absent->fields[i].name, source);
}

/* `last` is one past the last of `inner_sources` to use. */
static void add_from_inside(const search *self, size_t first, size_t last)
{
    const hpt_shape *object = hpt_object_shape(self->at.schema);
    for (size_t source = first; source < last; source++) {
        if (hpt_schema_means(self->at.schema, HPT_TYPE_ARRAY) && (self->value || !source))
            add_inner(self, "0", source);
        for (size_t i = 0; json_is_object(self->value) && i < object->field_count; i++)
            add_inner(self, object->fields[i].name, source);
    }
}

static void from_likely_inside(const search *self)
{
    const hpt_shape *list = hpt_shape_as(self->at.schema, HPT_TYPE_ARRAY);
    if (self->is_dangling || (list && !hpt_schema_means(list->items, HPT_TYPE_OBJECT)))
        add_from_inside(self, 0, 2);
    else if (list)
        add_from_inside(self, 0, 1);
}

static void from_inside(const search *self)
{
    add_from_inside(self, 0, G_N_ELEMENTS(inner_sources));
    if (!self->is_dangling || !hpt_schema_means(self->at.schema, HPT_TYPE_ARRAY))
        return;
    g_autofree char *place = hpt_pointer_below(self->at.place, "0");
    search element = *self;
    element.at = hpt_part_at(self->part, place);
    from_any_referent(&element);
}

json_t *hpt_remedies_for(hpt_learner *self, const hpt_ailment *ailment, size_t source)
{
    static void (*const sources[])(const search *self) = {
        from_plain_words,   from_repeats,      from_offers,       from_likely_referents,
        from_likely_inside, from_samples,      from_numbers,      from_listings,
        from_document,      from_own_instance, from_hinted_forms, from_complaint_examples,
        from_any_referent,  from_inside,       from_any_form,     add_drop};
    if (source >= G_N_ELEMENTS(sources))
        return NULL;
    const hpt_part *part = &ailment->attempt->part;
    search each = {self,
                   ailment,
                   part,
                   hpt_part_at(part, ailment->place),
                   hpt_json_at(ailment->attempt->arguments, ailment->place),
                   hpt_text_matches(HPT_DANGLING_PATTERN, ailment->complaint),
                   json_array()};
    /* An input that the document lacks is a guess. It gets few tries, until a refusal speaks of its
     * value. */
    if (each.at.schema || each.value || sources[source] == from_samples ||
        sources[source] == from_likely_referents || sources[source] == from_offers)
        sources[source](&each);
    return each.found;
}
