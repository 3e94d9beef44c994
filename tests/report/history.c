#include "report/history.h"
#include "support/test.h"

#define FINDING "{'signature': 's', 'steps': 1, 'service': 'api', 'operation': 'GET /a'}"
#define REACHED(path)                                           \
    "'operations': [{'service': 'api', 'operation': 'GET " path \
    "', 'status': 'passed', 'succeeded': 1}]"

static const char *report_for(char run)
{
    static const char *const reports[][2] = {
        {"x", "{'findings': [" FINDING "]}"},
        {".", "{" REACHED("/a") "}"},
        {"i", "{'interrupted': true, " REACHED("/a") "}"},
        {"u", "{'untested': 'down', " REACHED("/a") "}"},
        {"e", "{" REACHED("/elsewhere") "}"},
        {"t", "{'target': 'another', " REACHED("/a") "}"},
        {"s", "{'findings': [{'signature': 'cause', 'symptoms': ['s']}], " REACHED("/a") "}"},
        {"m", "{'baseline': {'muted': [" FINDING "]}, " REACHED("/a") "}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (*reports[i][0] == run)
            return reports[i][1];
    return NULL;
}

/* For each run: A for an alert, R for a recovery, and a dash for silence. */
static const struct {
    hpt_threshold threshold;
    const char *runs, *messages;
} stories[] = {
    {{3, 5}, "xxxxxx......", "--A-----R---"},
    {{3, 5}, "x.x.x.x.x", "----A----"},
    {{3, 5}, "x..x..x..x", "----------"},
    {{1, 1}, "x.x.", "ARAR"},
    {{2, 10}, "xx...x", "-A-R-A"},
    {{2, 3}, "xxiuetsi..", "-A-------R"},
    {{2, 3}, "xxm...", "-A----"},
};

TEST_EACH(a_recurring_signature_is_told_once_and_again_on_recovery, G_N_ELEMENTS(stories))
{
    json_auto_t *history = test_json("{'format': 1, 'signatures': []}");
    g_autoptr(GString) messages = g_string_new(NULL);
    for (const char *run = stories[_i].runs; *run; run++) {
        json_auto_t *report = test_json(report_for(*run));
        hpt_history_add(history, report, stories[_i].threshold);
        g_autofree char *text = hpt_history_alert(history, report, stories[_i].threshold);
        g_string_append_c(messages, !text ? '-' : strstr(text, "Recovered") ? 'R' : 'A');
        hpt_history_told(history, report, stories[_i].threshold);
    }
    ck_assert_str_eq(messages->str, stories[_i].messages);
}

TEST(a_signature_that_is_long_gone_is_forgotten)
{
    json_auto_t *history = test_json("{'format': 1, 'signatures': []}");
    for (const char *run = "x..."; *run; run++) {
        json_auto_t *report = test_json(report_for(*run));
        hpt_history_add(history, report, (hpt_threshold){2, 3});
    }
    assert_json(history, "{'format': 1, 'signatures': []}");
}
