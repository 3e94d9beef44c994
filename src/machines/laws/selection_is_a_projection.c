/*
 * A selection must give the same items in the same order, and the same value in each chosen field.
 */
#include "machines/laws/kinds.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "util/json_edit.h"

#define FIELD_CHANCE 0.5
#define QUERY_CHANCE 0.25

static bool selects(const hpt_list_parameter *parameter)
{
    return json_array_size(parameter->selects);
}

static bool applies(const hpt_resource *resource)
{
    return hpt_has_list_parameter(resource, selects);
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    hpt_list_parameter parameter = hpt_draw_list_parameter(draft, selects);
    json_t *fields = hpt_array_under(hpt_object_under(drawn, "select"), parameter.option.name),
           *field;
    size_t i;
    json_array_foreach (parameter.selects, i, field)
        if (hpt_draw_bool(draft->choices, FIELD_CHANCE))
            json_array_append(fields, field);
    /* A filter or a sort may lose its field to the selection. */
    if (hpt_draw_bool(draft->choices, QUERY_CHANCE))
        hpt_draw_list_filter(draft, drawn, false);
    if (hpt_draw_bool(draft->choices, QUERY_CHANCE))
        hpt_draw_list_sort(draft, drawn);
}

/* With all fields, and with some. The id is always among them, to tell the rows by. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    json_t *query = hpt_query_of(survey->resource, drawn, survey->rows), *narrow = json_copy(query),
           *fields;
    const char *name;
    json_object_foreach (json_object_get(drawn, "select"), name, fields) {
        hpt_list_parameter parameter = hpt_list_parameter_of(survey->resource, name);
        json_object_set_new(narrow, name,
                            hpt_as_selection(survey->resource, &parameter.option, fields));
    }
    return json_pack("[o, o]", query, narrow);
}

static bool asks_for(const json_t *selection, const char *field)
{
    g_auto(GStrv) names = g_strsplit(hpt_json_text(selection, ""), ",", -1);
    return hpt_names_have(selection, field) || g_strv_contains((const char *const *)names, field);
}

/* A field that was not asked for may be left out, blanked, or shown all the same. */
static hpt_verdict judge_row(const hpt_list_survey *survey, const char *name, const json_t *row)
{
    const hpt_walk *narrow = &survey->walks[1];
    const json_t *shown = hpt_row_among(survey->resource, narrow->rows, row),
                 *whole = hpt_row_among(survey->resource, survey->walks[0].rows, row);
    const char *field;
    json_t *value;
    json_object_foreach (shown ? (json_t *)row : NULL, field, value) {
        const json_t *now = json_object_get(shown, field);
        /* Of a related instance, a selection may give only the id. */
        if (!asks_for(json_object_get(narrow->query, name), field) || json_is_object(value) ||
            json_is_object(json_array_get(value, 0)) || (!now && json_is_null(value)) ||
            !hpt_json_equal(value, json_object_get(whole, field)) || hpt_json_equal(value, now))
            continue;
        g_autofree char *usual = hpt_json_dump(value), *its = now ? hpt_json_dump(now) : NULL;
        g_autofree char *complaint =
            g_strdup_printf("shows %s for %s, but %s when no fields are selected",
                            its ? its : "nothing", field, usual);
        return hpt_held_against(&survey->walks[0],
                                hpt_wrong_row(survey, narrow, shown, "/fields", name, complaint));
    }
    return hpt_pass();
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
    const hpt_walk *wide = &survey->walks[0], *narrow = &survey->walks[1];
    json_auto_t *added = json_copy((json_t *)narrow->query);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)wide->query, name, value)
        json_object_del(added, name);
    name = json_object_iter_key(json_object_iter(added));
    hpt_verdict verdict = name ? hpt_check_same_rows(survey, wide, narrow, name) : hpt_pass();
    for (size_t i = 0; name && !verdict.outcome && i < json_array_size(survey->rows); i++)
        verdict = judge_row(survey, name, json_array_get(survey->rows, i));
    if (verdict.outcome)
        return verdict;
    verdict = hpt_check_order(survey, wide);
    bool is_ordered = verdict.outcome == HPT_PASS;
    hpt_verdict_clear(&verdict);
    return is_ordered ? hpt_check_order(survey, narrow) : hpt_pass();
}

static const hpt_list_test test = {draw, plan, judge, .queries = 2, .fewest_rows = 1};

static const hpt_law_step steps[] = {
    {"select", HPT_ROLE_LIST, 4, HPT_SURVEY(test), .check = hpt_survey_check},
    {0},
};

const hpt_law hpt_selection_is_a_projection = {
    "selection-is-a-projection",
    "A selection of fields gives the same items, with the same values in those fields",
    applies,
    steps,
};
