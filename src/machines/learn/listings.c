#include "machines/learn/listings.h"

#include "openapi/document/path.h"
#include "openapi/jsonschema/validate.h"
#include "resources/requests/paging.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_KEYS 3

static char *noun_of(const hpt_operation *list)
{
    g_autofree char *stem = hpt_path_stem(list->path), *last = g_path_get_basename(stem);
    return hpt_name_singular(last);
}

const hpt_operation *hpt_listing_of_noun(const hpt_document *document, const char *noun)
{
    const hpt_operation *best = NULL;
    for (const hpt_operation *each = document->operations;
         *noun && each < document->operations + document->operation_count; each++) {
        g_autofree char *its = noun_of(each);
        if (g_str_equal(each->method, "GET") && !hpt_path_parameter_count(each->path) &&
            g_str_has_suffix(its, noun) && (!best || g_str_equal(its, noun)))
            best = each;
    }
    return best;
}

bool hpt_is_catalog(const hpt_operation *list)
{
    g_autofree char *noun = noun_of(list), *shape = hpt_path_shape(list->path),
                    *item = g_strconcat(shape, "/{id}", NULL);
    static const char *const writes[] = {"POST", "PUT", "PATCH", "DELETE"};
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++)
        if (hpt_document_find_shape(list->document, writes[i], list->path) ||
            hpt_document_find_shape(list->document, writes[i], item))
            return false;
    /* A capture lacks the writes that nobody made. */
    return !hpt_name_has(noun, HPT_WORDS_PERSON) && !hpt_operation_is_observed(list);
}

static bool is_of_any_run(const json_t *item)
{
    g_autofree char *text = hpt_json_dump(item);
    return hpt_text_matches("hpt[-_]?[a-z\\d]{7}", text);
}

const json_t *hpt_foreign_items(hpt_learner *self, const hpt_operation *list)
{
    if (!hpt_may_experiment(self, list) || hpt_resources_part(self->resources, list).owner)
        return NULL;
    if (json_object_get(self->listings, list->label))
        return json_object_get(self->listings, list->label);
    g_autoptr(hpt_attempt) attempt = hpt_first_attempt(self, list);
    g_auto(hpt_trial) trial = hpt_try(self, attempt);
    const json_t *all = hpt_first_array(json_object_get(trial.response, "body"));
    json_t *items = json_array();
    for (size_t i = 0; trial.reception == HPT_ACCEPTED && i < json_array_size(all); i++)
        if (!is_of_any_run(json_array_get(all, i)))
            json_array_append(items, json_array_get(all, i));
    /* One that failed may work once its path is known. */
    if (trial.reception != HPT_ACCEPTED)
        g_clear_pointer(&items, hpt_json_free);
    json_object_set_new(self->listings, list->label, items);
    return items;
}

static json_t *key_of(json_t *item, const char *words, const hpt_schema *schema)
{
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    const char *name;
    json_t *value;
    for (char **word = wanted; *word; word++)
        json_object_foreach (item, name, value)
            if (hpt_name_among(name, *word) && hpt_json_is_id(value) &&
                hpt_schema_accepts(schema, value, 0))
                return value;
    return hpt_json_is_id(item) ? item : NULL;
}

json_t *hpt_listed_keys(hpt_learner *self, const hpt_operation *list, const char *name,
                        const hpt_schema *schema)
{
    const json_t *items = hpt_foreign_items(self, list);
    g_autofree char *singular = hpt_name_singular(name), *whole = hpt_name_fold(singular);
    const char *last = strrchr(singular, '_') ? strrchr(singular, '_') + 1 : singular;
    g_autofree char *words =
        g_strjoin(" ", whole, last, HPT_WORDS_ID, "code", HPT_WORDS_NAME, "value url", NULL);
    json_t *keys = json_array();
    for (size_t i = 0; i < json_array_size(items) && json_array_size(keys) < MOST_KEYS; i++) {
        json_t *key = key_of(json_array_get(items, i), words, schema);
        if (key)
            hpt_add_once(keys, json_incref(key));
    }
    return keys;
}
