#include "resources/description/recipe.h"

#include "openapi/jsonschema/pattern.h"
#include "util/json_edit.h"
#include "util/keys.h"

const char *const hpt_recipe_keys[HPT_RECIPE_KEYS] = {
    "required", "not_empty", "unique", "seldom", "never", "only",    "values",
    "patterns", "ids",       "same",   "after",  "undo",  "strands", "disposable",
};

json_t *hpt_recipe_get(const json_t *recipe, hpt_recipe_key key)
{
    return json_object_get(recipe, hpt_recipe_keys[key]);
}

json_t *hpt_recipe_at(const json_t *recipe, hpt_recipe_key key, const char *place)
{
    const json_t *places = hpt_recipe_get(recipe, key);
    for (size_t i = 0; i < json_array_size(places); i++)
        if (hpt_text_is(json_array_get(places, i), "", place))
            return json_true();
    return json_object_get(places, place);
}

void hpt_recipe_set(json_t *recipe, hpt_recipe_key key, const char *place, json_t *value)
{
    json_t *places = (key < HPT_RECIPE_VALUES ? hpt_array_under
                                              : hpt_object_under)(recipe, hpt_recipe_keys[key]);
    if (json_is_array(places) && value)
        hpt_add_once(places, json_string(place));
    else if (json_is_array(places))
        hpt_remove_text(places, place);
    else if (json_object_set_new(places, place, value) != 0)
        json_object_del(places, place);
    if (hpt_is_empty(places))
        json_object_del(recipe, hpt_recipe_keys[key]);
}

/* The places (new) that a recipe names under a key. */
static json_t *places_of(const json_t *recipe, hpt_recipe_key key)
{
    json_t *places = json_array(), *named = hpt_recipe_get(recipe, key), *value;
    const char *place;
    json_array_extend(places, named);
    json_object_foreach (named, place, value)
        json_array_append_new(places, json_string(place));
    return places;
}

void hpt_recipe_forget(json_t *recipe, const char *place)
{
    for (hpt_recipe_key key = 0; key < HPT_RECIPE_AFTER; key++) {
        json_auto_t *places = places_of(recipe, key);
        for (size_t i = 0; i < json_array_size(places); i++)
            if (hpt_json_pointer_within(json_string_value(json_array_get(places, i)), place))
                hpt_recipe_set(recipe, key, json_string_value(json_array_get(places, i)), NULL);
    }
}

void hpt_recipe_copy(json_t *recipe, const json_t *from, const char *place)
{
    for (hpt_recipe_key key = 0; key < HPT_RECIPE_AFTER; key++) {
        json_auto_t *places = places_of(from, key);
        for (size_t i = 0; i < json_array_size(places); i++) {
            const char *each = json_string_value(json_array_get(places, i));
            if (hpt_json_pointer_within(each, place))
                hpt_recipe_set(recipe, key, each, json_deep_copy(hpt_recipe_at(from, key, each)));
        }
    }
}

void hpt_recipe_lay_over(json_t *recipe, const json_t *later)
{
    for (int pass = 0; pass < 2; pass++) {
        for (hpt_recipe_key key = 0; key < HPT_RECIPE_AFTER; key++) {
            json_auto_t *places = places_of(later, key);
            for (size_t i = 0; i < json_array_size(places); i++) {
                const char *place = json_string_value(json_array_get(places, i));
                bool is_required = hpt_recipe_at(recipe, HPT_RECIPE_REQUIRED, place);
                if (pass) {
                    hpt_recipe_set(recipe, key, place,
                                   json_deep_copy(hpt_recipe_at(later, key, place)));
                    continue;
                }
                /* To give a value is not to say that the input may be left out. */
                hpt_recipe_forget(recipe, place);
                if (is_required && key != HPT_RECIPE_SELDOM && key != HPT_RECIPE_NEVER)
                    hpt_recipe_set(recipe, HPT_RECIPE_REQUIRED, place, json_true());
            }
        }
    }
    for (hpt_recipe_key key = HPT_RECIPE_AFTER; key < HPT_RECIPE_KEYS; key++)
        json_object_set_new(recipe, hpt_recipe_keys[key],
                            json_deep_copy(hpt_recipe_get(later, key)));
}

bool hpt_recipe_pins(const json_t *recipe, const char *place)
{
    return hpt_recipe_at(recipe, HPT_RECIPE_VALUES, place) ||
           hpt_recipe_at(recipe, HPT_RECIPE_PATTERNS, place);
}

hpt_referent hpt_referent_of(const json_t *text)
{
    const char *whole = hpt_json_text(text, ""), *dot = whole + strcspn(whole, ".");
    g_autofree char *resource = g_strndup(whole, strcspn(whole, "#.")),
                    *label = g_strndup(whole, (size_t)(dot - whole));
    return (hpt_referent){g_intern_string(resource), g_intern_string(label),
                          g_intern_string(dot + (*dot == '.'))};
}

static bool check_place(const char *place, GError **error)
{
    return g_regex_match_simple("^/(body($|/)|(path|query|header|cookie)/.)", place, 0, 0) ||
           hpt_refuse(error, "\"%s\" must be a place, such as /body/name or /query/limit", place);
}

static bool check_entry(const hpt_resources *resources, hpt_recipe_key key, const char *place,
                        const json_t *value, GError **error)
{
    if (!check_place(place, error))
        return false;
    if (key == HPT_RECIPE_VALUES)
        return json_array_size(value) || hpt_refuse(error, "%s must be a list of values", place);
    if (!json_string_length(value))
        return hpt_refuse(error, "%s must be text", place);
    if (key == HPT_RECIPE_SAME)
        return check_place(json_string_value(value), error);
    if (key == HPT_RECIPE_IDS)
        return hpt_resources_find(resources, hpt_referent_of(value).resource) ||
               hpt_refuse(error, "%s must name a resource", place);
    g_autoptr(hpt_pattern) pattern = hpt_pattern_new(json_string_value(value), error);
    return pattern;
}

static bool check_step(const hpt_resources *resources, const json_t *step, GError **error)
{
    static const hpt_key keys[] = {{"send", JSON_STRING, true}, {"values", JSON_OBJECT}, {NULL}};
    const char *place, *name = hpt_json_text(step, "/send");
    json_t *value;
    if (!hpt_json_check_keys(step, keys, error))
        return false;
    json_object_foreach (json_object_get(step, "values"), place, value)
        if (!check_place(place, error))
            return false;
    const hpt_operation *operation = hpt_document_find(resources->document, name);
    if (!operation)
        return hpt_refuse(error, "the document has no operation \"%s\"; give METHOD /path", name);
    return true;
}

static bool check_key(const hpt_resources *resources, hpt_recipe_key key, json_t *given,
                      GError **error)
{
    const char *place;
    json_t *value;
    size_t i;
    json_object_foreach (given, place, value)
        if (!check_entry(resources, key, place, value, error))
            return false;
    json_array_foreach (given, i, value)
        if (!(key >= HPT_RECIPE_AFTER ? check_step(resources, value, error)
                                      : check_place(hpt_json_text(value, ""), error)))
            return false;
    return true;
}

bool hpt_recipe_check(const hpt_resources *resources, const json_t *recipe, GError **error)
{
    hpt_key keys[HPT_RECIPE_KEYS + 1] = {0};
    for (hpt_recipe_key key = 0; key < HPT_RECIPE_KEYS; key++)
        keys[key] = (hpt_key){hpt_recipe_keys[key],
                              key >= HPT_RECIPE_STRANDS                            ? JSON_TRUE
                              : key < HPT_RECIPE_VALUES || key >= HPT_RECIPE_AFTER ? JSON_ARRAY
                                                                                   : JSON_OBJECT};
    if (!hpt_json_check_keys(recipe, keys, error))
        return false;
    for (hpt_recipe_key key = 0; key < HPT_RECIPE_KEYS; key++) {
        if (!check_key(resources, key, hpt_recipe_get(recipe, key), error)) {
            g_prefix_error(error, "%s: ", hpt_recipe_keys[key]);
            return false;
        }
    }
    return true;
}
