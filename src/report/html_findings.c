#include "report/diff.h"
#include "report/html_parts.h"
#include "report/verdict.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/yaml_print.h"

#define OPEN_FINDINGS 5 /* and as many questions */
#define LANE_COLOURS 4
/* Of a longer story only the first and the last steps show, until it is unfolded. */
#define LONGEST_STORY 12
#define FIRST_STEPS 3
#define LAST_STEPS 5

static const char *lane_name(const json_t *step)
{
    return *hpt_json_text(step, "/service") ? hpt_json_text(step, "/service") : "steps";
}

/* A new object of each service's column, in the order of first use. */
static json_t *lanes_of(const json_t *story)
{
    json_t *lanes = json_object();
    for (size_t i = 0; i < json_array_size(story); i++)
        json_object_update_missing_new(
            lanes,
            json_pack("{s:i}", lane_name(json_array_get(story, i)), (int)json_object_size(lanes)));
    return lanes;
}

static json_int_t lane_of(const json_t *lanes, const json_t *step)
{
    return json_integer_value(json_object_get(lanes, lane_name(step)));
}

/* No one step of a race is to blame, so only a last step that ran alone is marked. */
static void append_step(GString *out, const json_t *story, size_t at, const json_t *lanes)
{
    const json_t *step = json_array_get(story, at);
    bool diverged = at + 1 == json_array_size(story) && !hpt_json_int(step, "/branch");
    g_string_append_printf(out, "<div class=\"step lane%lld%s\"><i>%zu</i>",
                           lane_of(lanes, step) % LANE_COLOURS, diverged ? " diverged" : "",
                           at + 1);
    hpt_markup(out, "<code title=\"{/service}\">{/text}</code><span>{/status}</span>", step);
    hpt_html_exchanges(out, step, diverged);
    g_string_append(out, "</div>");
}

static void append_race(GString *out, const json_t *story, const json_t *race, const json_t *lanes)
{
    g_string_append_printf(out,
                           "<tr><td colspan=\"%zu\"><div class=\"race\"><p>at the same time</p>",
                           json_object_size(lanes));
    json_t *branch, *place;
    size_t i, j;
    json_array_foreach (race, i, branch) {
        g_string_append(out, "<div class=\"branch\">");
        json_array_foreach (branch, j, place)
            append_step(out, story, (size_t)json_integer_value(place), lanes);
        g_string_append(out, "</div>");
    }
    g_string_append(out, "</div>\n");
}

/* Appends the rows from step `at` to step `end`, or to the end of a race there. Returns the next.
 */
static size_t append_rows(GString *out, const json_t *story, json_t *lanes, size_t at, size_t end)
{
    const char *name;
    json_t *column;
    while (at < end) {
        json_auto_t *race = hpt_story_race(story, &at);
        if (json_array_size(race)) {
            append_race(out, story, race, lanes);
            continue;
        }
        g_string_append(out, "<tr>");
        json_object_foreach (lanes, name, column) {
            g_string_append(out, "<td>");
            if (json_integer_value(column) == lane_of(lanes, json_array_get(story, at)))
                append_step(out, story, at, lanes);
        }
        at++;
    }
    return at;
}

static void append_timeline(GString *out, const json_t *story)
{
    json_auto_t *lanes = lanes_of(story);
    const char *name;
    json_t *column;
    g_string_append(out, "<table class=\"timeline\"><tr>");
    json_object_foreach (lanes, name, column)
        hpt_markup_new(out, "<th class=\"lane{/0}\">{/1}",
                       json_pack("[I, s]", json_integer_value(column) % LANE_COLOURS, name));
    size_t count = json_array_size(story),
           fold_end = count > LONGEST_STORY ? count - LAST_STEPS : 0;
    /* A race is not cut in two. */
    while (fold_end && hpt_json_int(json_array_get(story, fold_end), "/branch") &&
           hpt_json_int(json_array_get(story, fold_end - 1), "/branch"))
        fold_end--;
    size_t at = append_rows(out, story, lanes, 0, MIN(fold_end, FIRST_STEPS));
    if (at + 1 < fold_end) {
        g_string_append_printf(
            out,
            "<tr><td colspan=\"%zu\"><details class=\"fold\"><summary><span>steps %zu to "
            "%zu</span></summary><table class=\"timeline\">",
            json_object_size(lanes), at + 1, fold_end);
        at = append_rows(out, story, lanes, at, fold_end);
        g_string_append(out, "</table></details>\n");
    }
    append_rows(out, story, lanes, at, count);
    g_string_append(out, "</table>\n");
}

/* `heads` is the markup of the two columns' heads, which may name parts of the finding. */
static void append_diff(GString *out, const json_t *finding, const char *left_at,
                        const char *right_at, const char *heads)
{
    const json_t *left = hpt_json_at(finding, left_at), *right = hpt_json_at(finding, right_at);
    if (!left && !right)
        return;
    json_auto_t *rows = hpt_diff(left, right);
    hpt_markup(g_string_append(out, "<table class=\"diff\"><tr>"), heads, finding);
    for (size_t i = 0; i < json_array_size(rows); i++)
        hpt_markup(out,
                   "<tr class=\"{/kind}\" style=\"--depth:{/depth}\"><td>{/expected}</td>"
                   "<td>{/observed}</td></tr>\n",
                   json_array_get(rows, i));
    g_string_append(out, "</table>\n");
}

/* Never cut, since it is there to be run or pasted. NULL and "" give nothing. */
static void append_command(GString *out, const char *label, const char *lines)
{
    if (!lines || !*lines)
        return;
    g_string_append_printf(out, "<div class=\"command\"><span>%s</span><pre>", label);
    hpt_html_lines(out, lines, 0);
    g_string_append(out, "</pre></div>\n");
}

static void append_line(GString *out, const char *label, const char *line)
{
    g_autofree char *safe = line ? hpt_printable(line, 0) : NULL;
    append_command(out, label, safe);
}

static void append_reproducers(GString *out, const json_t *finding, const hpt_style_sheet *style)
{
    g_autofree char *replay = hpt_replay_line(finding, style),
                    *script = hpt_script_line(finding, style);
    const json_t *requests = json_object_get(finding, "requests");
    bool has_better =
        hpt_json_at(finding, "/story/0/exchanges") && !hpt_requests_stand_alone(finding);
    append_line(out, "replay", replay);
    append_line(out, "reproduce", script);
    append_command(out, "its script", hpt_json_text(finding, "/script"));
    for (size_t i = 0, count = has_better ? 0 : json_array_size(requests); i < count; i++)
        append_line(out, i + 1 < count ? "first" : "last request",
                    hpt_json_text(json_array_get(requests, i), ""));
}

static void append_facts(GString *out, const json_t *finding)
{
    static const char *const facts[][2] = {
        {"/signature", "signature <code>{/signature}</code>"},
        {"/location", "at <code>{/location}</code>"},
        {"/invariant", "invariant <code>{/invariant}</code>"},
        {"/shows", "these steps show <code>{/shows}</code>"},
        {"/law", "law <code>{/law}</code>"},
        {"/story/0", "first seen at step {/first_steps}"},
        {"/story/0", "reproduced {/reproduced/0} of {/reproduced/1}"},
        {"/symptoms/0", "also shows as <code>{/symptoms}</code>"},
    };
    g_string_append(out, "<ul class=\"facts\">");
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (hpt_json_at(finding, facts[i][0]))
            hpt_markup(g_string_append(out, "<li>"), facts[i][1], finding);
    g_string_append(out, "</ul>\n");
}

void hpt_html_findings(GString *out, const json_t *report)
{
    hpt_style_sheet style = hpt_report_style(report);
    const json_t *findings = json_object_get(report, "findings"), *finding;
    size_t i;
    g_string_append(out, "<section id=\"findings\"><h2>Findings</h2>\n");
    if (!json_array_size(findings))
        g_string_append(out, !hpt_report_shortfall(report)
                                 ? "<p class=\"card none\">None.</p>\n"
                                 : "<p class=\"card none\">None, but nothing "
                                   "was tested.</p>\n");
    json_array_foreach (findings, i, finding) {
        g_string_append_printf(out, "<details class=\"card finding\" id=\"finding-%zu\"%s>", i + 1,
                               i < OPEN_FINDINGS ? " open" : "");
        hpt_markup(out,
                   "<summary><b class=\"status failed\">{/check}</b><h3>{/message}</h3>"
                   "<code>{/operation}</code></summary>\n",
                   finding);
        if (hpt_json_at(finding, "/story/0"))
            append_timeline(out, json_object_get(finding, "story"));
        append_diff(out, finding, "/expected", "/observed",
                    "<th>expected <code>{/path}</code><th>observed\n");
        append_diff(out, finding, "/responses/reference", "/responses/target",
                    "<th>the reference's response<th>the target's response\n");
        append_reproducers(out, finding, &style);
        append_facts(out, finding);
        g_string_append(out, "</details>\n");
    }
    g_string_append(out, "</section>\n");
}

/* Settings have each key once, so those of several questions cannot be pasted one after another. */
static void append_all_accepted(GString *out, const json_t *questions)
{
    json_auto_t *all = json_object();
    for (size_t i = 0; i < json_array_size(questions); i++) {
        json_auto_t *settings =
            hpt_question_settings(hpt_json_text(json_array_get(questions, i), "/accept"));
        hpt_json_merge(all, settings);
    }
    if (json_array_size(questions) < 2 || !json_object_size(all))
        return;
    g_autofree char *text = hpt_yaml_block(all);
    append_command(g_string_append(out, "<div class=\"card\">"), "accept all", text);
    g_string_append(out, "</div>\n");
}

void hpt_html_questions(GString *out, const json_t *report)
{
    hpt_style_sheet style = hpt_report_style(report);
    const json_t *questions = json_object_get(report, "questions"), *question, *each;
    size_t i, j;
    if (!json_array_size(questions))
        return;
    g_string_append(out,
                    "<section id=\"questions\"><h2>Questions</h2>\n<p class=\"why\">The service "
                    "does this consistently, and does not declare it. Add settings to accept it, "
                    "or to reject it as a finding.</p>\n");
    json_array_foreach (questions, i, question) {
        g_string_append_printf(out, "<details class=\"card finding\" id=\"question-%zu\"%s>", i + 1,
                               i < OPEN_FINDINGS ? " open" : "");
        hpt_markup(out,
                   "<summary><b class=\"status\">{/question}</b><h3>{/message}</h3></summary>\n<ul "
                   "class=\"cases\">",
                   question);
        json_array_foreach (json_object_get(question, "cases"), j, each)
            hpt_markup(out, "<li><code>{}</code>", each);
        g_string_append(out, "</ul>\n");
        if (hpt_json_at(question, "/story/0"))
            append_timeline(out, json_object_get(question, "story"));
        append_command(out, "accept", hpt_json_text(question, "/accept"));
        append_command(out, "reject", hpt_json_text(question, "/reject"));
        append_reproducers(out, question, &style);
        append_facts(out, question);
        g_string_append(out, "</details>\n");
    }
    append_all_accepted(out, questions);
    g_string_append(out, "</section>\n");
}
