/*
 * A page's total, a header such as X-Total-Count, and GET LIST/count must each be the number of
 * items in the list. Unlike the other laws of lists, it counts other people's items too.
 */
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "openapi/jsonschema/validate.h"
#include "resources/requests/paging.h"
#include "util/names.h"

#define FILTER_CHANCE 0.8
#define SMALL_PAGE_CHANCE 0.4
/* A longer list is not walked in small pages. */
#define LONGEST_LIST 12

static const hpt_operation *list_with_total(const hpt_resource *resource)
{
    return json_object_get(resource->counts, "total") || json_object_get(resource->counts, "header")
               ? resource->operations[HPT_ROLE_LIST]
               : NULL;
}

static const hpt_operation *counter_of(const hpt_resource *resource)
{
    return json_object_get(resource->counts, "operation_at") ? hpt_count_operation(resource) : NULL;
}

static bool applies(const hpt_resource *resource)
{
    return list_with_total(resource) || counter_of(resource);
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    if (hpt_draw_bool(draft->choices, FILTER_CHANCE))
        hpt_draw_list_filter(draft, drawn, true);
    if (hpt_draw_bool(draft->choices, SMALL_PAGE_CHANCE))
        json_object_set_new(drawn, HPT_PAGE_SIZE, json_integer(1));
}

/* The items are counted in the fewest pages. A small page is asked for its total too. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    const hpt_parameter *sizer = hpt_page_size(survey->resource);
    json_t *size = json_object_get(drawn, HPT_PAGE_SIZE),
           *walks = json_pack("[o]", hpt_filters_of(survey->resource, drawn, survey->rows));
    if (size && sizer && hpt_schema_accepts(sizer->schema, size, 0) &&
        survey->length <= LONGEST_LIST)
        json_array_append_new(walks, json_pack("[O, O]", json_array_get(walks, 0), size));
    return walks;
}

/* `claim` is a number, or a text of one. Anything else, such as -1, claims nothing. */
static hpt_verdict judge_claim(const hpt_list_survey *survey, const hpt_walk *walk,
                               const char *path, const char *source, const json_t *claim)
{
    g_autofree char *text = claim ? hpt_json_scalar_text(claim) : g_strdup(""),
                    *query = hpt_query_text(walk->query);
    gint64 count;
    if (!g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &count, NULL))
        return hpt_pass();
    hpt_verdict verdict = hpt_expect(
        path, json_integer((json_int_t)json_array_size(survey->walks[0].ids)), json_integer(count),
        "with %s%s, %s is not the number of items in the list of %s", query,
        walk->size ? " and small pages" : "", source, survey->resource->name);
    return verdict.outcome ? hpt_with_variant((hpt_store){0}, NULL, HPT_BY_LAW, verdict) : verdict;
}

static hpt_verdict judge_totals(const hpt_list_survey *survey)
{
    const char *at = json_string_value(json_object_get(survey->resource->counts, "total")),
               *header = hpt_json_text(survey->resource->counts, "/header");
    g_autofree char *lower = g_ascii_strdown(header, -1);
    hpt_verdict verdict = hpt_pass();
    for (size_t i = 0; i < survey->count && !verdict.outcome; i++) {
        const hpt_walk *walk = &survey->walks[i];
        const json_t *total = at ? hpt_json_at(json_object_get(walk->response, "body"), at) : NULL;
        /* A `count` may be that of one page. */
        if (total && !hpt_name_has(at, "total") && json_integer_value(total) == walk->first)
            total = NULL;
        verdict = hpt_then(
            judge_claim(survey, walk, "/total", "the total", total),
            judge_claim(survey, walk, "/headers/total", header,
                        json_object_get(json_object_get(walk->response, "headers"), lower)));
    }
    return verdict;
}

static void draw_filter(hpt_draft *draft, json_t *drawn)
{
    if (hpt_draw_bool(draft->choices, FILTER_CHANCE))
        hpt_draw_list_filter(draft, drawn, true);
}

static hpt_verdict judge_operation(const hpt_list_survey *survey)
{
    const json_t *response = survey->walks[0].counted;
    const char *at = hpt_json_text(survey->resource->counts, "/operation_at");
    return judge_claim(survey, survey->walks, "/count", "the count",
                       hpt_succeeded(response) ? hpt_json_at(json_object_get(response, "body"), at)
                                               : NULL);
}

static const hpt_list_test of_totals = {draw, plan, judge_totals, 2, .counts_all = true},
                           of_operation = {draw_filter, plan, judge_operation, 3,
                                           .counts_all = true};

static const hpt_law_step steps[] = {
    {"total", HPT_ROLE_LIST, 4, HPT_SURVEY(of_totals), .operation = list_with_total,
     .check = hpt_survey_check},
    {"count", HPT_ROLE_LIST, 4, HPT_SURVEY(of_operation), .operation = counter_of,
     .check = hpt_survey_check},
    {0},
};

const hpt_law hpt_counts_agree = {
    "counts-agree",
    "A count is the number of items in the list, under any filter",
    applies,
    steps,
};
