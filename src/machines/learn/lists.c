#include "machines/learn/lists.h"

#include "engine/run/questions.h"
#include "machines/laws/list_queries.h"
#include "machines/learn/lessons.h"
#include "machines/learn/list_filters.h"
#include "machines/learn/list_searches.h"
#include "machines/learn/list_sorts.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_OPTIONS 30

/* The rows (new) with the id and these fields, or NULL. */
static json_t *select_fields(hpt_list_study *study, const hpt_list_option *option,
                             const json_t *fields)
{
    return hpt_list_study_ask(
        study, json_pack("{s:o}", option->name, hpt_as_selection(study->resource, option, fields)));
}

/* It selects if the id alone brings less than a whole row. It takes the fields that then come. */
static json_t *learn_selection(hpt_list_study *study, const hpt_list_option *option)
{
    const json_t *row = json_array_get(study->rows, json_array_size(study->rows) - 1);
    json_auto_t *bare = select_fields(study, option, NULL), *fields = json_array();
    const json_t *least = hpt_row_among(study->resource, bare, row);
    if (!least || json_object_size(least) >= json_object_size(row))
        return NULL;
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)row, field, value) {
        json_auto_t *name = json_string(field);
        if (!json_object_get(least, field) && hpt_schema_accepts(option->element, name, 0))
            json_array_append(fields, name);
    }
    json_auto_t *all = select_fields(study, option, fields), *taken = json_array();
    size_t i;
    json_array_foreach (fields, i, value) {
        json_auto_t *one = json_pack("[O]", value),
                    *rows = all ? json_incref(all) : select_fields(study, option, one);
        /* One of the document's choices is promised, even if it never comes. */
        for (size_t at = 0; at < json_array_size(rows); at++)
            if (hpt_shape_of(option->element)->choices ||
                json_object_get(json_array_get(rows, at), json_string_value(value)))
                hpt_add_once(taken, json_incref(value));
    }
    return json_array_size(taken) ? json_pack("{s:O}", "selects", taken) : NULL;
}

static bool may_select(const hpt_list_option *option)
{
    return hpt_name_has(option->name, HPT_WORDS_SELECTION) &&
           !hpt_name_has(option->name, HPT_WORDS_SORT) &&
           hpt_shape_as(option->element, HPT_TYPE_STRING);
}

/* Searches come first, while an index that lags can still be seen to. */
static json_t *learn_option(hpt_list_study *study, const hpt_list_option *option, bool searches)
{
    const hpt_resource *resource = study->resource;
    if (json_object_get(json_object_get(resource->description, "filters"), option->name) ||
        json_is_boolean(json_object_get(resource->query, option->name)) ||
        hpt_name_among(option->name, HPT_WORDS_CURSOR " " HPT_WORDS_OFFSET " " HPT_WORDS_PAGE_NUMBER
                                                      " " HPT_WORDS_PAGE_SIZE) ||
        hpt_may_direct(study, option))
        return NULL;
    json_t *entry = NULL;
    bool selects = may_select(option), sorts = hpt_may_sort(study, option);
    if (searches)
        return selects || sorts ? NULL : hpt_learn_search(study, option);
    if (selects)
        entry = learn_selection(study, option);
    if (!entry && sorts)
        entry = hpt_learn_sort(study, option);
    return entry ? entry : hpt_learn_filter(study, option);
}

static json_t *setting_with(const hpt_list_study *study, const char *name, json_t *entry)
{
    json_t *all = json_deep_copy(study->learned);
    json_object_set_new(all, name, entry);
    return json_pack("{s:{s:{s:o}}}", "resources", study->resource->name, "list_parameters", all);
}

static void ask_of_ignored(hpt_list_study *study)
{
    json_auto_t *fields = json_object();
    const char *name;
    json_t *each;
    json_object_foreach (study->learned, name, each)
        if (json_object_set(fields, name, json_object_get(each, "ignored")) == 0)
            json_object_set_new(each, "ignored", json_true());
    json_object_foreach (fields, name, each) {
        g_autofree char *subject = g_strjoin(".", study->resource->name, name, NULL),
                        *evidence = g_strdup_printf("each value listed every %s, whatever its %s",
                                                    study->resource->name, json_string_value(each));
        json_auto_t *accept = setting_with(study, name, json_pack("{s:b}", "ignored", true)),
                    *reject = setting_with(study, name, json_pack("{s:O}", "filters", each));
        hpt_session_ask(study->learner->session,
                        &(hpt_question){"ignored_parameter",
                                        "A list ignores a parameter that is named for a field",
                                        subject, evidence, accept, reject});
    }
}

static void ask_of_wildcards(const hpt_list_study *study)
{
    for (size_t i = 0; i < json_array_size(study->wildcards); i++) {
        const char *name = json_string_value(json_array_get(study->wildcards, i));
        json_t *entry = json_object_get(study->learned, name), *literal = json_deep_copy(entry);
        json_object_del(literal, "wildcards");
        g_autofree char *subject = g_strjoin(".", study->resource->name, name, NULL);
        json_auto_t *accept = setting_with(study, name, json_deep_copy(entry)),
                    *reject = setting_with(study, name, literal);
        hpt_session_ask(study->learner->session,
                        &(hpt_question){"wildcards", "A search takes _, % or . for a wildcard",
                                        subject, "it found a word that had a letter in that place",
                                        accept, reject});
    }
}

static void learn_parameters(hpt_list_study *study)
{
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (int searches = 1; searches >= 0; searches--) {
        for (guint i = 0; i < MIN(study->options->len, MOST_OPTIONS); i++) {
            const hpt_list_option *option = &g_array_index(study->options, hpt_list_option, i);
            if (!json_object_get(study->learned, option->name))
                json_object_set_new(study->learned, option->name,
                                    learn_option(study, option, searches));
            if (!searches && !json_object_get(study->learned, option->name) &&
                !hpt_may_direct(study, option))
                g_string_append_printf(unknown, "%s %s",
                                       unknown->len ? "," : " Not understood:", option->name);
        }
    }
    /* What was cut short may have been taken for refused. */
    if (hpt_learner_is_over(study->learner) || !json_object_size(study->learned))
        return;
    ask_of_ignored(study);
    ask_of_wildcards(study);
    hpt_learn_key(study->learner->lessons, study->learner->resources, study->resource,
                  "list_parameters", json_incref(study->learned), "Tried on %zu instances.%s",
                  json_array_size(study->rows), unknown->str);
}

static const char *total_header(const hpt_operation *list)
{
    const hpt_response *response = hpt_operation_response(list, 200);
    for (size_t i = 0; response && i < response->headers.count; i++)
        if (hpt_name_among(response->headers.at[i].name, HPT_WORDS_TOTAL_HEADER))
            return response->headers.at[i].name;
    return NULL;
}

/* The pointer (new) to the only number in the response of the operation that counts, or NULL. */
static json_t *place_of_count(const json_t *response)
{
    json_auto_t *leaves = hpt_json_leaves(json_object_get(response, "body"), ""),
                *places = json_array();
    const char *place;
    json_t *value;
    json_object_foreach (hpt_succeeded(response) ? leaves : NULL, place, value)
        if (json_is_integer(value))
            json_array_append_new(places, json_string(place));
    return json_array_size(places) == 1 ? json_incref(json_array_get(places, 0)) : NULL;
}

/* Only where the numbers are is learned. Whether they are right is for the law to say. */
static void learn_counts(hpt_list_study *study)
{
    const hpt_resource *resource = study->resource;
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    const json_t *page = hpt_walk_of(study->plain).response;
    const hpt_schema *total = hpt_schema_at(hpt_response_schema(list), resource->pages.total);
    json_auto_t *counts = json_object(), *counted = hpt_list_study_count(study);
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(page, "headers"), name, value)
        if (hpt_name_among(name, HPT_WORDS_TOTAL_HEADER))
            json_object_set_new(counts, "header", json_string(name));
    /* With no filter, the law that a list agrees with the reads has checked this one. */
    if (*resource->pages.total && total &&
        hpt_has_list_parameter(resource, hpt_parameter_filters) &&
        json_is_integer(hpt_json_at(json_object_get(page, "body"), resource->pages.total)) &&
        !hpt_text_matches(HPT_LOOSE_COUNT_PATTERN, hpt_json_text(total->raw, "/description")))
        json_object_set_new(counts, "total", json_string(resource->pages.total));
    if (counted &&
        !hpt_text_matches(HPT_LOOSE_COUNT_PATTERN,
                          hpt_json_text(hpt_count_operation(resource)->raw, "/description")))
        json_object_set_new(counts, "operation_at", place_of_count(counted));
    if (json_object_size(counts))
        hpt_learn_key(study->learner->lessons, study->learner->resources, resource, "counts",
                      json_incref(counts), "The number of items was given there.");
}

void hpt_learn_list_parameters(hpt_learner *learner, const hpt_resource *resource)
{
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    g_autoptr(GArray) options = hpt_list_options(resource);
    if (resource->is_learned || !hpt_may_experiment(learner, list) ||
        !hpt_may_experiment(learner, resource->operations[HPT_ROLE_CREATE]) ||
        !(options->len || total_header(list) || hpt_count_operation(resource)))
        return;
    g_auto(hpt_list_study) study;
    hpt_list_study_init(&study, learner, resource);
    if (json_array_size(study.rows) &&
        hpt_resource_layer(resource, "list_parameters") != HPT_LAYER_WRITTEN)
        learn_parameters(&study);
    learn_counts(&study);
}
