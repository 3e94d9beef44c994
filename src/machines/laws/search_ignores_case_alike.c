/* A search that has been seen to ignore letter case must find the same items in every case. */
#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"

static bool ignores_case(const hpt_list_parameter *parameter)
{
    return hpt_is_search(parameter) && parameter->ignores_case;
}

static bool applies(const hpt_resource *resource)
{
    return hpt_has_list_parameter(resource, ignores_case);
}

static void draw(hpt_draft *draft, json_t *drawn)
{
    const char *name = hpt_draw_list_parameter(draft, ignores_case).option.name;
    json_object_set_new(drawn, "search", json_string(name));
    json_object_set_new(
        drawn, "word",
        hpt_list_word(hpt_draw_index(draft->choices, HPT_DRAWN_WORDS), HPT_LOWER_CASE));
}

/* In small letters, with a capital, in capitals, and as at first: an index may be catching up. */
static json_t *plan(const hpt_list_survey *survey, const json_t *drawn)
{
    const char *name = hpt_json_text(drawn, "/search"), *word = hpt_json_text(drawn, "/word");
    g_autofree char *all = hpt_json_dump(survey->rows), *upper = g_ascii_strup(word, -1);
    if (!*word || !g_str_is_ascii(word) || !strcasestr(all, word))
        return NULL;
    return json_pack("[{s:s}, {s:o}, {s:s}, {s:s}]", name, word, name,
                     json_sprintf("%c%s", *upper, word + 1), name, upper, name, word);
}

static hpt_verdict judge(const hpt_list_survey *survey)
{
    const hpt_walk *first = survey->walks, *last = &survey->walks[survey->count - 1];
    const char *name = json_object_iter_key(json_object_iter((json_t *)first->query));
    hpt_verdict verdict = hpt_check_same_rows(survey, first, last, name);
    bool is_steady = verdict.outcome == HPT_PASS;
    hpt_verdict_clear(&verdict);
    verdict = hpt_pass();
    for (const hpt_walk *walk = first + 1; is_steady && walk < last && !verdict.outcome; walk++)
        verdict = hpt_check_same_rows(survey, first, walk, name);
    return verdict;
}

static const hpt_list_test test = {draw, plan, judge, .queries = 2, .fewest_rows = 1};

static const hpt_law_step steps[] = {
    HPT_BITING_CREATE,
    {"search", HPT_ROLE_LIST, 4, HPT_SURVEY(test), .check = hpt_survey_check},
    {0},
};

const hpt_law hpt_search_ignores_case_alike = {
    "search-ignores-case-alike",
    "A search that ignores letter case does so everywhere",
    applies,
    steps,
};
