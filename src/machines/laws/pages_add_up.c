/* Small pages must not lose, repeat or misplace an item, under any filter and sort. */
#include "machines/laws/list_data.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "openapi/jsonschema/validate.h"
#include "resources/requests/paging.h"

#define SORT_CHANCE 0.7
#define FILTER_CHANCE 0.5
#define LARGEST_PAGE 3
/* Pages grow with a list that has other people's items, so that a walk has no more than these. */
#define MOST_PAGES 12

static bool applies(const hpt_resource *resource)
{
    return (hpt_has_list_parameter(resource, hpt_parameter_filters) ||
            hpt_has_list_parameter(resource, hpt_parameter_sorts)) &&
           hpt_page_size(resource);
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    size_t size = 1 + hpt_draw_index(draft->choices, LARGEST_PAGE);
    json_object_set_new(drawn, HPT_PAGE_SIZE, json_integer((json_int_t)size));
    if (hpt_draw_bool(draft->choices, SORT_CHANCE))
        hpt_draw_list_sort(draft, drawn);
    if (!json_object_get(drawn, "sort") || hpt_draw_bool(draft->choices, FILTER_CHANCE))
        hpt_draw_list_filter(draft, drawn, false);
}

/* In the fewest pages, and in small ones. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    const hpt_schema *sizer = hpt_page_size(survey->resource)->schema;
    json_int_t least = (json_int_t)CLAMP(hpt_shape_of(sizer)->minimum.value, 1, G_MAXINT32);
    least = MAX(least, (json_int_t)survey->length / MOST_PAGES + 1);
    json_auto_t *size = json_integer(MAX(least, hpt_json_int(drawn, "/" HPT_PAGE_SIZE))),
                *query = hpt_query_of(survey->resource, drawn, survey->rows);
    return hpt_schema_accepts(sizer, size, 0) ? json_pack("[O, [O, O]]", query, query, size) : NULL;
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
    hpt_verdict verdict = hpt_check_once_each(survey, &survey->walks[0], NULL);
    /* What is wrong in one page too is for another law to report. */
    if (verdict.outcome == HPT_PASS)
        verdict = hpt_check_order(survey, &survey->walks[0]);
    if (verdict.outcome != HPT_PASS) {
        hpt_verdict_clear(&verdict);
        return hpt_pass();
    }
    verdict = hpt_check_same_rows(survey, &survey->walks[0], &survey->walks[1], NULL);
    if (verdict.outcome == HPT_PASS)
        verdict = hpt_check_order(survey, &survey->walks[1]);
    /* One fault of paging loses items or misplaces them, under whichever sort. */
    json_object_del(verdict.detail, "field");
    json_object_set_new(verdict.detail, "path", json_string("/pages"));
    return hpt_with_variant((hpt_store){0}, NULL, HPT_BY_LAW, verdict);
}

static const hpt_list_test test = {
    draw, plan, judge, .queries = 2, .fewest_rows = 2, .is_erratic = true,
};

static const hpt_law_step steps[] = {
    HPT_BITING_CREATE,
    {"page", HPT_ROLE_LIST, 6, HPT_SURVEY(test), .check = hpt_survey_check},
    {0},
};

const hpt_law hpt_pages_add_up = {
    "pages-add-up",
    "Small pages give the same items as one page, under any filter and sort",
    applies,
    steps,
};
