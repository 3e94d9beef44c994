/*
 * A sort must give the same items, in the order of its field. Not judged are the place of nulls and
 * of pinned items, and the order of a search's results. An enumeration's values may be ranks, so
 * their order must only reverse.
 */
#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"

#define FILTER_CHANCE 0.2

static bool applies(const hpt_resource *resource)
{
    return hpt_has_list_parameter(resource, hpt_parameter_sorts);
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    hpt_draw_list_sort(draft, drawn);
    if (hpt_draw_bool(draft->choices, FILTER_CHANCE))
        hpt_draw_list_filter(draft, drawn, false);
}

/* Unsorted, sorted, and the other way round. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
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
            return hpt_wrong_row(survey, &survey->walks[2], row, "/order", field, complaint);
        }
    }
    return hpt_pass();
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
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

static const hpt_list_test test = {draw, plan, judge, .queries = 2.5, .fewest_rows = 2};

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
