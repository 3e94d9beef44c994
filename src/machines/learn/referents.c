#include "machines/learn/referents.h"

#include "openapi/jsonschema/validate.h"
#include "resources/ownership/entry.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

#define MOST_LIKELY 3
#define MOST_POSSIBLE 10
#define SHORTEST_COMPOUND 6
#define KEY_WORDS HPT_WORDS_ID " " HPT_WORDS_NAME

/* The words (new) of a text in the singular, each between underscores. */
static char *words_of(const char *text)
{
    g_autofree char *snake = hpt_name_snake(text);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    GString *joined = g_string_new("_");
    for (char **word = words; *word; word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        g_string_append_printf(joined, "%s_", singular);
    }
    return g_string_free(joined, FALSE);
}

/* The words (new) that lead to a place: its keys, after the path as far as it is in that. */
static char *context_of(const hpt_part *part, const char *place)
{
    g_autofree char *piece = g_strconcat("{", hpt_part_at(part, place).name, "}", NULL);
    const char *path = part->operation->path, *end = strstr(path, piece);
    g_autofree char *text = g_str_has_prefix(place, "/path/") && end
                                ? g_strndup(path, (size_t)(end - path))
                                : g_strconcat(path, place, NULL);
    return words_of(text);
}

char *hpt_noun_at(const hpt_part *part, const char *place)
{
    g_autofree char *own = words_of(hpt_part_at(part, place).name),
                    *context = context_of(part, place), *all = g_strconcat(context, own, NULL);
    g_auto(GStrv) words = g_strsplit(all, "_", -1);
    for (guint i = g_strv_length(words); i-- > 0;)
        if (g_ascii_isalpha(*words[i]) && !hpt_name_among(words[i], KEY_WORDS " body query data"))
            return g_strdup(words[i]);
    return g_strdup("");
}

/* How much of a resource's name, from its end, is among some words; a later place counts more. */
static int fit_of(const hpt_resource *resource, const char *words)
{
    g_autofree char *name = words_of(resource->name);
    for (const char *rest = name; rest && rest[1]; rest = strchr(rest + 1, '_')) {
        const char *found = g_strrstr(words, rest);
        if (found)
            return (int)(found - words + strlen(rest)) * 4 + (int)MIN(strlen(rest), 40) +
                   (rest == name);
    }
    /* One word in a path may be two in a field. */
    g_autofree char *folded = hpt_name_fold(name), *run_on = hpt_name_fold(words);
    return strlen(folded) >= SHORTEST_COMPOUND && strstr(run_on, folded);
}

static bool has_field(const hpt_resource *resource, const char *field)
{
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    return hpt_shape_field(hpt_object_shape(hpt_resource_shown(resource)), field) ||
           hpt_shape_field(hpt_object_shape(hpt_part_sent(&create)), field);
}

/* The field that an input takes of a resource, or "" for the id. */
static const char *field_for(const hpt_resource *resource, const hpt_input *at)
{
    static const char *const links[] = {"url", "href", "self", "@id"};
    const hpt_shape *text = hpt_shape_as(at->schema, HPT_TYPE_STRING);
    bool is_link = text && text->format && strstr(text->format, "ri");
    for (size_t i = 0; is_link && i < G_N_ELEMENTS(links); i++)
        if (has_field(resource, links[i]))
            return links[i];
    g_autofree char *singular = hpt_name_singular(at->name);
    const char *last = strrchr(singular, '_') ? strrchr(singular, '_') + 1 : singular;
    const char *field = has_field(resource, at->name) ? at->name : last;
    return has_field(resource, field) && !hpt_name_among(last, HPT_WORDS_ID) &&
                   !g_str_equal(field, resource->id.shown_as) && !g_str_equal(last, resource->name)
               ? g_intern_string(field)
               : "";
}

/* A request that has an instance of the resource already is likely to want another. */
static bool has_one(const hpt_part *part, const char *place, const hpt_resource *resource,
                    const char *field)
{
    json_auto_t *references = hpt_part_references(part);
    const char *other;
    json_t *each;
    json_object_foreach (references, other, each)
        if (!g_str_equal(other, place) &&
            g_str_equal(hpt_referent_of(each).label, resource->name) &&
            g_str_equal(hpt_referent_of(each).field, field))
            return true;
    return part->owner == resource && !hpt_part_makes(part) && !*field;
}

static json_t *referent_for(const hpt_part *part, const char *place, const hpt_resource *resource,
                            const char *field)
{
    return json_sprintf("%s%s%s%s", resource->name,
                        has_one(part, place, resource, field) ? "#2" : "", *field ? "." : "",
                        field);
}

static bool may_refer_to(const hpt_learner *self, const hpt_resource *resource)
{
    return !resource->singleton && hpt_may_experiment(self, resource->operations[HPT_ROLE_CREATE]);
}

/*
 * A wrong guess with a counted id names somebody else's instance of what the input is really for.
 * On a shared target, only the input's own noun or the refusal can vouch for such a guess.
 */
static bool is_safe_guess(hpt_learner *self, const hpt_part *part, const char *place,
                          const hpt_resource *resource, const char *field, const char *said)
{
    g_autofree char *noun = hpt_noun_at(part, place), *words = words_of(noun);
    if (self->disposable || hpt_part_only_reads(part) || fit_of(resource, words) ||
        fit_of(resource, said) || (g_str_equal(noun, "parent") && resource == part->resource))
        return true;
    json_auto_t *id = hpt_fixture_value(self, resource->name, field);
    return hpt_id_is_unique(id) || hpt_namespace_within(id, self->scope.of_arguments) ||
           strchr(hpt_json_text(id, ""), '/');
}

/* The guesses (new) among some [rank, guess] (taken), highest first. */
static json_t *by_rank(json_t *taken, size_t most)
{
    json_auto_t *ranked = taken, *sorted = hpt_json_sorted(ranked);
    json_t *guesses = json_array();
    for (size_t i = json_array_size(sorted); i-- > 0 && json_array_size(guesses) < most;)
        hpt_add_once(guesses, json_incref(hpt_json_at(json_array_get(sorted, i), "/1")));
    return guesses;
}

json_t *hpt_likely_referents(hpt_learner *self, const hpt_part *part, const char *place,
                             const char *complaint)
{
    enum {
        BY_COMPLAINT = 1,
        BY_PATH = 10000,
        BY_NAME = 20000
    };
    hpt_input at = hpt_part_at(part, place);
    g_autofree char *name = words_of(at.name), *context = context_of(part, place),
                    *said = words_of(complaint), *singular = hpt_name_singular(at.name);
    bool is_new_id = hpt_part_makes(part) && g_str_has_prefix(place, "/path/"),
         is_bare = !is_new_id && (hpt_name_among(singular, KEY_WORDS) || !at.is_field),
         is_relation = hpt_name_has(at.name, "parent");
    json_t *ranked = json_array();
    for (const hpt_resource *each = self->resources->at;
         each < self->resources->at + self->resources->count; each++) {
        const char *field = field_for(each, &at);
        bool is_key = *field || hpt_name_has(singular, KEY_WORDS) || g_str_equal(at.name, "body");
        int rank = fit_of(each, name) ? BY_NAME + fit_of(each, name)
                   : is_bare && is_key && fit_of(each, context) &&
                           (each != part->resource || !hpt_part_makes(part))
                       ? BY_PATH + fit_of(each, context)
                   : is_relation && each == part->resource        ? BY_PATH
                   : each != part->resource && fit_of(each, said) ? BY_COMPLAINT
                                                                  : 0;
        /* A refusal that asks for children is about the instance's state, and names no input. */
        if (!at.schema && !at.is_field && each->parent && each->parent == part->owner)
            continue;
        bool is_own_content = each == part->resource && at.is_field &&
                              (g_str_equal(singular, each->name) || g_str_equal(field, at.name));
        if (rank && !is_own_content && may_refer_to(self, each) &&
            is_safe_guess(self, part, place, each, field, said))
            json_array_append_new(
                ranked, json_pack("[i, o]", rank, referent_for(part, place, each, field)));
    }
    return by_rank(ranked, MOST_LIKELY);
}

json_t *hpt_possible_referents(hpt_learner *self, const hpt_part *part, const char *place)
{
    hpt_input at = hpt_part_at(part, place);
    json_t *ranked = json_array();
    for (const hpt_resource *each = self->resources->at;
         each < self->resources->at + self->resources->count &&
         json_array_size(ranked) < MOST_POSSIBLE;
         each++) {
        const char *field = field_for(each, &at);
        json_auto_t *id =
            may_refer_to(self, each) ? hpt_fixture_value(self, each->name, field) : NULL;
        bool is_key = !*field || (each != part->resource &&
                                  (hpt_namespace_within(id, self->scope.of_arguments) ||
                                   strchr(hpt_json_text(id, ""), '/')));
        if (hpt_json_is_id(id) && is_key && is_safe_guess(self, part, place, each, field, "") &&
            hpt_schema_accepts(at.schema, id, HPT_ASSERT_FORMATS))
            json_array_append_new(ranked, json_pack("[I, o]", json_integer_value(id),
                                                    referent_for(part, place, each, field)));
    }
    return by_rank(ranked, MOST_POSSIBLE);
}
