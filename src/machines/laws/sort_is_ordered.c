/*
 * A sort must give the same items, in the order of its field. Not judged are the place of nulls and
 * of pinned items, and the order of a search's results. An enumeration's values may be ranks, so
 * their order must only reverse. Where a sort takes several keys, the second orders the ties.
 */
#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/words.h"

#define FILTER_CHANCE 0.2
#define SECOND_KEY_CHANCE 0.3

static bool applies(const hpt_resource *resource)
{
    return hpt_has_list_parameter(resource, hpt_parameter_sorts);
}

static bool takes_several_keys(const hpt_list_parameter *sort)
{
    const hpt_list_option *option = &sort->option;
    return sort->sorts && !*sort->direction &&
           (option->schema != option->element ||
            (!hpt_shape_of(option->schema)->choices &&
             hpt_text_matches(HPT_COMMAS_PATTERN, option->description)));
}

static hpt_list_parameter sort_in(const hpt_resource *resource, const json_t *query)
{
    return hpt_list_parameter_of(resource, json_object_iter_key(json_object_iter((json_t *)query)));
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    hpt_draw_list_sort(draft, drawn);
    hpt_list_parameter sort = sort_in(draft->part->resource, json_object_get(drawn, "sort"));
    if (takes_several_keys(&sort) && hpt_draw_bool(draft->choices, SECOND_KEY_CHANCE)) {
        json_auto_t *second = json_object();
        hpt_draw_list_sort(draft, second);
        json_object_set(drawn, "then",
                        json_object_get(json_object_get(second, "sort"), sort.option.name));
        return;
    }
    if (hpt_draw_bool(draft->choices, FILTER_CHANCE))
        hpt_draw_list_filter(draft, drawn, false);
}

/* By each key alone, and by both. */
static json_t *plan_two_keys(const hpt_resource *resource, json_t *first, json_t *then)
{
    hpt_list_parameter sort = sort_in(resource, first);
    json_auto_t *keys = json_pack("[O*, O]", json_object_get(first, sort.option.name), then);
    return sort.sorts ? json_pack("[O, {s:O}, {s:o}]", first, sort.option.name, then,
                                  sort.option.name, hpt_as_several(&sort.option, keys))
                      : NULL;
}

/* Unsorted, sorted, and the other way round. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    if (json_object_get(drawn, "then"))
        return plan_two_keys(survey->resource, json_object_get(drawn, "sort"),
                             json_object_get(drawn, "then"));
    json_t *unsorted = hpt_filters_of(survey->resource, drawn, survey->rows), *value;
    const char *name;
    void *next;
    /* A search may put the best match first. */
    json_object_foreach_safe (unsorted, next, name, value) {
        hpt_list_parameter filter = hpt_list_parameter_of(survey->resource, name);
        if (hpt_is_search(&filter))
            json_object_del(unsorted, name);
    }
    json_t *sorted = json_copy(unsorted);
    json_object_update(sorted, json_object_get(drawn, "sort"));
    return json_pack("[o, o, o*]", unsorted, sorted, hpt_reversed_query(survey->resource, sorted));
}

/* Whatever the order of a field's values is, two that differ must change places. */
static hpt_verdict judge_reversal(const hpt_list_survey *survey, const char *field)
{
    const hpt_resource *resource = survey->resource;
    const json_t *forth = survey->walks[1].rows, *back = survey->walks[2].rows;
    json_t *row, *other;
    size_t i, at;
    json_array_foreach (survey->rows, i, row) {
        json_array_foreach (survey->rows, at, other) {
            if (!hpt_row_among(resource, forth, row) || hpt_is_pinned(other) ||
                hpt_place_among(resource, forth, other) >= hpt_place_among(resource, forth, row) ||
                hpt_place_among(resource, back, other) >= hpt_place_among(resource, back, row) ||
                !hpt_surely_differ(hpt_field_value(row, field), hpt_field_value(other, field)))
                continue;
            g_autofree char *own = hpt_json_dump(hpt_field_value(row, field)),
                            *its = hpt_json_dump(hpt_field_value(other, field));
            g_autofree char *complaint =
                g_strdup_printf("is out of order: its %s is %s, and it comes after an item with %s "
                                "both ascending and descending",
                                field, own, its);
            return hpt_held_against(&survey->walks[1], hpt_wrong_row(survey, &survey->walks[2], row,
                                                                     "/order", field, complaint));
        }
    }
    return hpt_pass();
}

static hpt_verdict judge_two_keys(const hpt_list_survey *survey, hpt_sorting first)
{
    const hpt_walk *both = &survey->walks[2];
    hpt_sorting second = hpt_sorting_of(survey->resource, survey->walks[1].query);
    hpt_verdict verdict = hpt_check_order(survey, &survey->walks[1]);
    if (verdict.outcome == HPT_PASS)
        verdict = hpt_check_order(survey, survey->walks);
    if (verdict.outcome != HPT_PASS || !g_strcmp0(first.field, second.field))
        return verdict;
    verdict = hpt_check_order_within(survey, both, first, NULL);
    return verdict.outcome ? verdict : hpt_check_order_within(survey, both, second, first.field);
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
    hpt_sorting first = hpt_sorting_of(survey->resource, survey->walks[0].query);
    if (first.field)
        return judge_two_keys(survey, first);
    const char *field = hpt_sorting_of(survey->resource, survey->walks[1].query).field;
    for (size_t i = 1; i < survey->count; i++) {
        hpt_verdict verdict = hpt_check_same_rows(survey, survey->walks, &survey->walks[i], field);
        if (verdict.outcome == HPT_PASS)
            verdict = hpt_check_order(survey, &survey->walks[i]);
        if (verdict.outcome != HPT_PASS)
            return verdict;
    }
    return survey->count > 2 ? judge_reversal(survey, field) : hpt_pass();
}

static const hpt_list_test test = {draw, plan, judge, .queries = 7, .fewest_rows = 2};

static const hpt_law_step steps[] = {
    HPT_BITING_CREATE,
    HPT_BITING_PATCH,
    {"sort", HPT_ROLE_LIST, 6, HPT_SURVEY(test), .check = hpt_survey_check},
    {0},
};

const hpt_law hpt_sort_is_ordered = {
    "sort-is-ordered",
    "A sort gives the same items in the order of its field, and reverses",
    applies,
    steps,
};
