#include "machines/laws/list_data.h"

#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/description/list_parameters.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

#define BITING_CHANCE 0.85
#define NULL_CHANCE 0.08
#define SPACED_CHANCE 0.7
#define FEWEST_VALUES 3

json_t *hpt_list_word(size_t index, hpt_case_style style)
{
    static const char *const words[HPT_LIST_WORDS] = {"quartz", "meadow", "violin", "falcon",
                                                      "turnip", "bishop", "oxygen"};
    g_autofree char *word = g_strdup(words[index]);
    for (size_t i = 0; word[i] && (style == HPT_UPPER_CASE || (style == HPT_CAPITALISED && !i));
         i++)
        word[i] = g_ascii_toupper(word[i]);
    return json_string(word);
}

static bool fits(const hpt_input *input, const json_t *value)
{
    return value && hpt_schema_accepts(input->schema, value, HPT_AS_REQUEST | HPT_ASSERT_FORMATS);
}

static bool is_ours_to_vary(const hpt_part *part, const hpt_input *input)
{
    const hpt_resource *resource = part->resource;
    return input->is_field && input->schema && !hpt_input_is_reserved(part, input) &&
           !g_str_equal(input->name, hpt_part_id_field(part)) &&
           !g_str_equal(input->name, resource->id.shown_as) &&
           !json_object_get(resource->fixed, input->name) &&
           !hpt_recipe_at(part->recipe, HPT_RECIPE_SELDOM, input->place) &&
           !hpt_recipe_at(part->recipe, HPT_RECIPE_PATTERNS, input->place);
}

bool hpt_takes_words(const hpt_part *part, const hpt_input *input)
{
    json_auto_t *sample = is_ours_to_vary(part, input) &&
                                  !hpt_recipe_pins(part->recipe, input->place) &&
                                  !hpt_shape_of(input->schema)->format
                              ? hpt_sample(input->schema, input->name, 0)
                              : NULL;
    /* That of an address has a dot. */
    return hpt_namespace_within(sample, HPT_NAMESPACE) &&
           hpt_text_matches("^[\\w-]+$", hpt_json_text(sample, ""));
}

json_t *hpt_text_with_word(const hpt_input *input, char letter, bool is_spaced, json_t *word)
{
    json_auto_t *taken = word;
    for (int spaces = is_spaced; spaces >= 0; spaces--) {
        json_auto_t *plain =
                        json_sprintf("%c%.*s%s", letter, spaces, " ", json_string_value(taken)),
                    *text = hpt_with_namespace(input->schema, plain);
        if (fits(input, text) &&
            g_str_has_suffix(json_string_value(text), json_string_value(taken)))
            return json_incref(text);
    }
    return NULL;
}

/* One tag is the start of another. */
static json_t *lists_of(const hpt_input *input)
{
    const hpt_schema *element = hpt_schema_at(input->schema, "/0");
    const json_t *choices = hpt_shape_of(element)->choices;
    json_auto_t *words =
        json_pack("[s, s, s]", HPT_NAMESPACE "ink", HPT_NAMESPACE "oak", HPT_NAMESPACE "inkwell");
    const json_t *from = choices ? choices : words;
    const json_t *first = json_array_get(from, 0), *second = json_array_get(from, 1),
                 *last = json_array_get(from, json_array_size(from) - 1);
    return json_pack("[[O*], [O*, O*], [O*], [O*, O*]]", first, first, second, last, second, last);
}

/* As texts, the numbers and the times are in another order. */
static json_t *candidates_for(const hpt_part *part, const hpt_input *input)
{
    const hpt_shape *text = hpt_shape_as(input->schema, HPT_TYPE_STRING),
                    *any = hpt_shape_as(input->schema, HPT_TYPE_ANY & ~HPT_TYPE_NULL);
    const json_t *known = hpt_recipe_at(part->recipe, HPT_RECIPE_VALUES, input->place);
    const char *format = text && text->format ? text->format : "";
    if (known || (any && any->choices))
        return json_deep_copy(known ? known : any->choices);
    if (g_str_equal(format, "date-time"))
        return json_pack("[s, s, s, s]", "2060-01-09T12:00:00Z", "2060-01-10T12:00:00Z",
                         "2060-01-09T16:00:00+07:00", "2060-02-02T12:00:00Z");
    if (g_str_equal(format, "date"))
        return json_pack("[s, s, s, s]", "2060-01-09", "2060-01-10", "2060-01-02", "2060-02-02");
    if (hpt_schema_means(input->schema, HPT_TYPE_NUMBER)) {
        json_auto_t *ten = json_integer(10);
        return fits(input, ten) ? json_pack("[i, i, i, i, i, f]", 9, 10, 2, 0, 100, 9.5)
                                : json_pack("[i, i, i, i, f]", 2, 3, 1, 0, 0.5);
    }
    if (hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN))
        return json_pack("[b, b]", false, true);
    if (hpt_schema_means(input->schema, HPT_TYPE_ARRAY))
        return lists_of(input);
    if (hpt_name_among(format, HPT_WORDS_DECIMAL_FORMAT) ||
        (text && text->pattern && !hpt_takes_words(part, input)))
        return json_pack("[s, s, s, s, s]", "9.00", "10.00", "2.00", "0.00", "100.00");
    json_t *texts = json_array();
    for (size_t i = 0; hpt_takes_words(part, input) && i < HPT_DRAWN_WORDS; i++)
        json_array_append_new(
            texts, hpt_text_with_word(input, 'a', false, hpt_list_word(i, HPT_LOWER_CASE)));
    return texts;
}

/* An e-mail address (new) with a capital, which a filter may lose on one side only; or NULL. */
static json_t *with_capital_domain(const json_t *value)
{
    g_autofree char *text = g_strdup(hpt_json_text(value, ""));
    char *at = strchr(text, '@');
    if (at)
        at[1] = g_ascii_toupper(at[1]);
    return at ? json_string(text) : NULL;
}

json_t *hpt_biting_values(const hpt_part *part, const hpt_input *input)
{
    json_t *values = json_array(), *value;
    if (!is_ours_to_vary(part, input) || hpt_schema_means(input->schema, HPT_TYPE_OBJECT) ||
        hpt_recipe_at(part->recipe, HPT_RECIPE_UNIQUE, input->place))
        return values;
    json_auto_t *candidates = candidates_for(part, input);
    bool may_be_empty = !hpt_recipe_at(part->recipe, HPT_RECIPE_NOT_EMPTY, input->place);
    size_t i;
    json_array_foreach (candidates, i, value)
        if (fits(input, value) && !json_is_null(value) && (may_be_empty || !hpt_is_empty(value)))
            json_array_append(values, value);
    bool has_too_few = json_array_size(values) < 2 && !hpt_recipe_pins(part->recipe, input->place);
    for (unsigned n = 0; has_too_few && n < FEWEST_VALUES; n++) {
        json_auto_t *sample = hpt_sample(input->schema, input->name, n);
        if (fits(input, sample))
            hpt_add_once(values, json_incref(sample));
        json_auto_t *capitalised = with_capital_domain(sample);
        if (fits(input, capitalised))
            hpt_add_once(values, json_incref(capitalised));
    }
    return values;
}

/* The fields (a new set) that the list's parameters filter or sort by. */
static json_t *fields_in_use(const hpt_resource *resource)
{
    json_t *fields = json_object(), *entry;
    const char *name;
    json_object_foreach (resource->list_parameters, name, entry) {
        hpt_list_parameter parameter = hpt_list_parameter_of(resource, name);
        json_auto_t *filtered = hpt_filtered_fields(&parameter),
                    *all = hpt_json_sorted(parameter.sorts);
        json_array_extend(all, filtered);
        for (size_t i = 0; i < json_array_size(all); i++) {
            const char *field = json_string_value(json_array_get(all, i));
            json_object_set_new(fields, field + (*field == '-'), json_true());
        }
    }
    return fields;
}

static json_t *draw_value(hpt_draft *draft, const hpt_input *input)
{
    hpt_choices *choices = draft->choices;
    if (hpt_takes_words(draft->part, input)) {
        /* A name may have to be unique, and anything else should often tie. */
        bool is_name = hpt_name_among(input->name, HPT_WORDS_NAMESPACED) ||
                       hpt_recipe_at(draft->part->recipe, HPT_RECIPE_UNIQUE, input->place);
        char letter = (char)('a' + hpt_draw_index(choices, is_name ? 8 : 2));
        bool is_spaced = hpt_draw_bool(choices, SPACED_CHANCE);
        size_t word = hpt_draw_index(choices, HPT_DRAWN_WORDS);
        return hpt_text_with_word(input, letter, is_spaced,
                                  hpt_list_word(word, hpt_draw_index(choices, HPT_CASE_STYLES)));
    }
    json_auto_t *values = hpt_biting_values(draft->part, input);
    if (!json_array_size(values))
        return NULL;
    if (!input->required && fits(input, json_null()) && hpt_draw_bool(choices, NULL_CHANCE))
        return json_null();
    return json_deep_copy(json_array_get(values, hpt_draw_index(choices, json_array_size(values))));
}

void hpt_draw_biting_values(hpt_draft *draft)
{
    json_auto_t *fields = fields_in_use(draft->part->resource);
    g_autoptr(GArray) inputs = hpt_part_inputs(draft->part);
    HPT_EACH_INPUT (inputs, input) {
        if (!draft->body || !json_object_get(fields, input->name))
            continue;
        hpt_span_begin(draft->choices, "optional");
        json_t *value =
            hpt_draw_bool(draft->choices, BITING_CHANCE) ? draw_value(draft, input) : NULL;
        if (value)
            hpt_json_put(draft->arguments, input->place, value);
        hpt_span_end(draft->choices);
    }
}

hpt_headcount hpt_headcount_of(hpt_store store, const hpt_kind *kind, const char *parent)
{
    hpt_headcount count = {0};
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance) {
        if (hpt_store_kind(store, instance) != kind ||
            hpt_store_parent(store, instance) != hpt_store_instance(store, parent))
            continue;
        count.made++;
        count.live += hpt_store_state(instance) != HPT_GONE;
    }
    return count;
}

bool hpt_adds_to_longest_list(hpt_store store, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const char *label;
    json_t *instance;
    if (!data->part.owner)
        return true;
    size_t own = hpt_headcount_of(store, data->kind, step->uses[0]).live;
    HPT_EACH_INSTANCE (store, label, instance)
        if (hpt_store_kind(store, instance)->resource == data->part.owner &&
            hpt_headcount_of(store, data->kind, label).live > own)
            return false;
    return true;
}
