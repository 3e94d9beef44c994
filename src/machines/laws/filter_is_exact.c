/*
 * A filter must give each item that matches once, and none that does not or is deleted. Two filters
 * must give the items that each gives alone. `_`, `%` and `.` are no wildcards unless the settings
 * say so. A query that is refused is not judged.
 */
#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

#define PAIR_CHANCE 0.35
#define WILDCARD_CHANCE 0.08
/* It is no wildcard anywhere. */
#define PLAIN_SIGN '~'

static bool applies(const hpt_resource *resource)
{
    return hpt_has_list_parameter(resource, hpt_parameter_filters);
}

static bool is_literal_search(const hpt_list_parameter *parameter)
{
    return hpt_parameter_filters(parameter) && parameter->by == HPT_CONTAINS &&
           !parameter->has_wildcards;
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    hpt_choices *choices = draft->choices;
    if (hpt_has_list_parameter(draft->part->resource, is_literal_search) &&
        hpt_draw_bool(choices, WILDCARD_CHANCE)) {
        const char *name = hpt_draw_list_parameter(draft, is_literal_search).option.name;
        json_auto_t *word = hpt_list_word(hpt_draw_index(choices, HPT_DRAWN_WORDS), HPT_LOWER_CASE);
        char sign = HPT_WILDCARDS[hpt_draw_index(choices, strlen(HPT_WILDCARDS))];
        const char *text = json_string_value(word);
        json_object_set_new(
            drawn, "wildcard",
            json_pack("{s:o}", name, json_sprintf("%.2s%c%s", text, sign, text + 3)));
        return;
    }
    hpt_draw_list_filter(draft, drawn, true);
    if (hpt_draw_bool(choices, PAIR_CHANCE))
        hpt_draw_list_filter(draft, drawn, true);
}

static const char *first_name(const json_t *query)
{
    return json_object_iter_key(json_object_iter((json_t *)query));
}

/* Of two filters on one field, one may overrule the other, unless they are the ends of a range. */
static bool combine(const hpt_resource *resource, const char *one, const char *other)
{
    hpt_list_parameter a = hpt_list_parameter_of(resource, one),
                       b = hpt_list_parameter_of(resource, other);
    if (!hpt_json_equal(a.filters, b.filters))
        return !(hpt_is_search(&a) && hpt_is_search(&b));
    return MIN(a.by, b.by) >= HPT_IS_FROM && (a.by < HPT_IS_UNTIL) != (b.by < HPT_IS_UNTIL);
}

/* Each filter alone, and then both. A wildcard comes after the same text with a plain sign. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    const json_t *wildcard = json_object_get(drawn, "wildcard");
    const char *name = first_name(wildcard);
    if (name) {
        g_autofree char *plain = g_strdup(hpt_json_text(json_object_get(wildcard, name), ""));
        return json_pack("[{s:s}, O]", name, g_strdelimit(plain, HPT_WILDCARDS, PLAIN_SIGN),
                         wildcard);
    }
    json_auto_t *query = hpt_filters_of(survey->resource, drawn, survey->rows);
    json_t *walks = json_array(), *value;
    json_object_foreach (query, name, value)
        json_array_append_new(walks, json_pack("{s:O}", name, value));
    if (json_array_size(walks) == 2 &&
        combine(survey->resource, first_name(query), first_name(json_array_get(walks, 1))))
        json_array_append(walks, query);
    return walks;
}

static hpt_verdict judge_one(const hpt_list_survey *survey, const hpt_walk *walk)
{
    const char *name = first_name(walk->query);
    hpt_list_parameter filter = hpt_list_parameter_of(survey->resource, name);
    json_auto_t *fields = hpt_filtered_fields(&filter);
    json_t *row;
    size_t i;
    json_array_foreach (survey->rows, i, row) {
        bool is_listed = hpt_row_among(survey->resource, walk->rows, row);
        if (hpt_passes(&filter, json_object_get(walk->query, name), row) !=
            (is_listed ? HPT_SURELY_NOT : HPT_SURELY))
            continue;
        json_auto_t *values = json_object();
        for (size_t at = 0; at < json_array_size(fields); at++) {
            const char *field = json_string_value(json_array_get(fields, at));
            json_auto_t *all = hpt_field_values(row, field);
            json_object_set(values, field,
                            json_array_size(all) == 1 ? json_array_get(all, 0) : all);
        }
        g_autofree char *shown = hpt_json_dump(values),
                        *complaint = g_strdup_printf("is %s, though it has %s",
                                                     is_listed ? "listed" : "missing", shown);
        return hpt_wrong_row(survey, walk, row, "/rows", name, complaint);
    }
    return hpt_check_once_each(survey, walk, name);
}

static hpt_verdict judge_pair(const hpt_list_survey *survey)
{
    const hpt_resource *resource = survey->resource;
    const char *one = first_name(survey->walks[0].query),
               *other = first_name(survey->walks[1].query);
    json_auto_t *both = json_array();
    json_t *row;
    size_t i;
    json_array_foreach (survey->walks[0].rows, i, row)
        json_array_append(both, hpt_row_among(resource, survey->walks[1].rows, row));
    /* A range that ends before it starts may be turned round. */
    if (!json_array_size(both) && hpt_json_equal(hpt_list_parameter_of(resource, one).filters,
                                                 hpt_list_parameter_of(resource, other).filters))
        return hpt_pass();
    json_array_foreach (survey->rows, i, row) {
        bool is_wanted = hpt_row_among(resource, both, row);
        if (is_wanted != (hpt_row_among(resource, survey->walks[2].rows, row) != NULL))
            return hpt_wrong_row(survey, &survey->walks[2], row, "/intersection", NULL,
                                 is_wanted ? "is missing, though each filter alone lists it"
                                           : "is listed, though one filter alone leaves it out");
    }
    return hpt_pass();
}

/* A search that is fuzzy, or that splits its text at signs, finds the row with either sign. */
static hpt_verdict judge_wildcard(const hpt_list_survey *survey)
{
    const hpt_walk *walk = &survey->walks[1];
    json_t *row;
    size_t i;
    json_array_foreach (survey->rows, i, row)
        if (hpt_row_among(survey->resource, walk->rows, row) &&
            !hpt_row_among(survey->resource, survey->walks[0].rows, row))
            return hpt_wrong_row(
                survey, walk, row, "/wildcard", first_name(walk->query),
                "is listed, so a character of the filter's text is being treated as a wildcard");
    return hpt_pass();
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
    if (survey->count == 2 &&
        !g_strcmp0(first_name(survey->walks[0].query), first_name(survey->walks[1].query)))
        return judge_wildcard(survey);
    for (size_t i = 0; i < MIN(survey->count, 2); i++) {
        hpt_verdict verdict = judge_one(survey, &survey->walks[i]);
        if (verdict.outcome != HPT_PASS)
            return verdict;
    }
    return survey->count > 2 ? judge_pair(survey) : hpt_pass();
}

/* A filter may show what the plain list hides, but not what is deleted. */
static hpt_verdict check_deleted(hpt_store store, const hpt_kind *kind,
                                 const hpt_list_survey *survey)
{
    const hpt_walk *walk = &survey->walks[0];
    const char *label;
    json_t *row, *instance;
    size_t i;
    json_array_foreach (kind->marked ? NULL : walk->rows, i, row) {
        if (hpt_row_among(survey->resource, survey->rows, row) || hpt_is_tombstone(row, NULL))
            continue;
        const json_t *latest = NULL;
        HPT_EACH_INSTANCE (store, label, instance)
            if (hpt_store_kind(store, instance) == kind && hpt_store_has_id(store, instance, row) &&
                (!latest || hpt_store_state(latest) == HPT_GONE))
                latest = instance;
        if (hpt_store_state(latest) == HPT_GONE && hpt_store_is_unmistakable(latest, row))
            return hpt_wrong_row(survey, walk, row, "/deleted", NULL,
                                 "is listed, though it was deleted");
    }
    return hpt_pass();
}

static hpt_verdict check(hpt_store store, const hpt_step *step, const json_t *seen)
{
    hpt_list_survey survey;
    for (size_t at = 0; hpt_survey_at(step, seen, at, &survey); at++) {
        hpt_verdict verdict =
            check_deleted(store, ((const hpt_rule_data *)step->rule->data)->kind, &survey);
        if (verdict.outcome != HPT_PASS)
            return hpt_not_yet_if(true, verdict);
    }
    return hpt_survey_check(store, step, seen);
}

static const hpt_list_test test = {draw, plan, judge, .queries = 12};

static const hpt_law_step steps[] = {
    HPT_BITING_CREATE,
    HPT_BITING_PATCH,
    {"filter", HPT_ROLE_LIST, 12, HPT_SURVEY(test), .check = check},
    {0},
};

const hpt_law hpt_filter_is_exact = {
    "filter-is-exact",
    "A filter gives exactly the items that match, and two filters those that match both",
    applies,
    steps,
};
