#include "report/story.h"
#include "support/test.h"

static char *story_of(const char *finding)
{
    json_auto_t *value = test_json(finding);
    return hpt_story(value, &(hpt_style_sheet){.replay = "hippothesis replay", .out = "my out"});
}

TEST(a_finding_reads_as_a_short_story)
{
    g_autofree char *story = story_of(
        "{'machine': 'forks', 'message': 'wrong', 'steps': 2, 'story': [{'text': 'a = create()'}, "
        "{'text': 'list(a)'}],"
        " 'expected': [], 'observed': [0.1], 'first_steps': 18, 'shrink_requests': 74, "
        "'shrink_runs': 9,"
        " 'reproduced': [2, 3], 'requests': ['curl one', 'curl two'], 'trace': 'traces/t.json'}");
    ck_assert_str_eq(story,
                     "FAILED  forks: wrong\n"
                     "  1  a = create()\n"
                     "  2  list(a)\n"
                     "       expected  []\n"
                     "       observed  [0.1]\n"
                     "  shrunk from 18 steps in 74 requests; reproduced 2 of 3: it is flaky\n"
                     "  last request  curl two\n"
                     "  replay        hippothesis replay 'my out/traces/t.json'\n");
}

TEST(a_race_is_printed_as_columns)
{
    g_autofree char *story = story_of(
        "{'machine': 'm', 'story': [{'text': 'a = create()'}, {'text': 'add(a)', 'branch': 1, "
        "'status': 200},"
        " {'text': 'é(a)', 'branch': 1}, {'text': 'drop(a)', 'branch': 2}, {'text': 'get(a)'}]}");
    assert_contains(story, "  2  at the same time:\n"
                           "       add(a) -> 200 | drop(a)\n"
                           "       é(a)          |\n"
                           "  5  get(a)\n");
}

TEST(a_servers_text_cannot_drive_the_terminal)
{
    g_autofree char *story = story_of(
        "{'machine': 'm', 'message': 'a\\u001b[2J\\nb\\u202e', 'observed': '\\u009b\\u00a0'}");
    assert_contains(story, "a\\u001b[2J\\u000ab\\u202e\n");
    assert_contains(story, "observed  \"\\u009b\\u00a0\"\n");
}

TEST(a_summary_does_not_say_passed_of_a_run_that_left_a_service_untested)
{
    json_auto_t *report =
        test_json("{'operations': [{'status': 'passed'}], 'untested': 'controller is down'}");
    g_autofree char *summary = hpt_summary(report, &(hpt_style_sheet){.quiet = true});
    ck_assert_str_eq(summary, "untested: 0 findings, 1 of 1 operation reached, 0.0 s, seed 0\n");
}

TEST(a_summary_names_the_first_leaks_and_counts_the_rest)
{
    json_auto_t *report = test_json("{'leaks': []}");
    for (int i = 1; i <= 300; i++)
        json_array_append_new(json_object_get(report, "leaks"), json_sprintf("note %d", i));
    g_autofree char *summary = hpt_summary(report, &(hpt_style_sheet){.quiet = true});
    assert_contains(summary, "note 20\n           and 280 more, in report.json\n");
}
