#include "report/story.h"

#include "report/side_by_side.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/yaml.h"
#include "util/yaml_print.h"

#include <hippothesis/choices.h>

/* The trace has the whole of each value. */
#define LONGEST_VALUE 600
#define LONGEST_CELL 90
/* Of a question. report.json has the rest. */
#define MOST_CASES 8
#define MOST_SETTINGS_LINES 40
#define LONGEST_REJECT 160

const char *hpt_plural(json_int_t count)
{
    return count == 1 ? "" : "s";
}

char *hpt_shell_word(const char *word)
{
    return *word && !word[strspn(word, HPT_ALPHANUMERIC "-_./:=@")] ? g_strdup(word)
                                                                    : g_shell_quote(word);
}

void hpt_append_status(GString *out, const char *status, int width, const hpt_style_sheet *style)
{
    bool bad = g_ascii_strcasecmp(status, "failed") == 0 || g_str_equal(status, "LEAKED");
    bool good = g_str_equal(status, "passed") || g_str_equal(status, "ok");
    if (style->colour)
        g_string_append(out, bad ? "\033[1;31m" : good ? "\033[32m" : "\033[33m");
    g_string_append_printf(out, "%-*s%s", width, status, style->colour ? "\033[0m" : "");
}

static void append_line(GString *out, const char *lead, const char *text, size_t most)
{
    g_autofree char *safe = hpt_printable(text, most);
    g_string_append_printf(out, "%s%s\n", lead, safe);
}

static void append_value(GString *out, const char *lead, const json_t *value)
{
    g_autofree char *text = value ? hpt_json_dump(value) : g_strdup("nothing");
    append_line(out, lead, text, LONGEST_VALUE);
}

static void append_cost(GString *out, const json_t *finding)
{
    json_int_t first = hpt_json_int(finding, "/first_steps"),
               requests = hpt_json_int(finding, "/shrink_requests");
    json_int_t runs = hpt_json_int(finding, "/shrink_runs"), cost = requests ? requests : runs;
    json_int_t k = hpt_json_int(finding, "/reproduced/0"),
               n = hpt_json_int(finding, "/reproduced/1");
    g_string_append(out, "  ");
    if (runs && k)
        g_string_append_printf(out, "shrunk from %lld step%s in %lld %s%s; ", first,
                               hpt_plural(first), cost, requests ? "request" : "run",
                               hpt_plural(cost));
    if (n)
        g_string_append_printf(out, "reproduced %lld of %lld%s\n", k, n,
                               !k      ? ": it was seen only once"
                               : k < n ? ": it is flaky"
                                       : "");
    else
        g_string_append(out, "the run ended before it could be reproduced\n");
}

char *hpt_script_path(const json_t *finding, const char *out)
{
    if (!*hpt_json_text(finding, "/script") || !*hpt_json_text(finding, "/trace"))
        return NULL;
    g_autofree char *name = g_path_get_basename(hpt_json_text(finding, "/trace"));
    int stem = (int)(strlen(name) - (g_str_has_suffix(name, ".json") ? strlen(".json") : 0));
    g_autofree char *file = g_strdup_printf("%.*s.sh", stem, name);
    return g_build_filename(out ? out : "", "scripts", file, NULL);
}

bool hpt_replays_in_sandbox(const char *replay)
{
    return replay && strstr(replay, " replay --sandbox");
}

/* That sandbox has gone with its run, so no script could reach it. */
char *hpt_script_line(const json_t *finding, const hpt_style_sheet *style)
{
    if (hpt_replays_in_sandbox(style->replay))
        return NULL;
    g_autofree char *path = hpt_script_path(finding, style->out),
                    *word = path ? hpt_shell_word(path) : NULL;
    return word ? g_strconcat(style->script_variables ? style->script_variables : "", "sh ", word,
                              NULL)
                : NULL;
}

bool hpt_requests_stand_alone(const json_t *finding)
{
    return hpt_json_int(finding, "/steps") == 1;
}

/* The last request of several steps names what has been deleted since, so the script comes instead.
 */
static void append_requests(GString *out, const json_t *finding, const hpt_style_sheet *style)
{
    const json_t *requests = json_object_get(finding, "requests");
    g_autofree char *script = hpt_script_line(finding, style);
    size_t count = json_array_size(requests);
    for (size_t i = hpt_requests_stand_alone(finding) || !count       ? 0
                    : script || hpt_replays_in_sandbox(style->replay) ? count
                                                                      : count - 1;
         i < count; i++)
        append_line(out, i + 1 < count ? "  first         " : "  last request  ",
                    json_string_value(json_array_get(requests, i)), 0);
    if (script)
        append_line(out, "  reproduce     ", script, 0);
}

json_t *hpt_story_race(const json_t *story, size_t *at)
{
    json_auto_t *by_number = json_object();
    json_t *branches = json_array();
    for (json_int_t branch; (branch = hpt_json_int(json_array_get(story, *at), "/branch")); ++*at) {
        g_autofree char *number = g_strdup_printf("%lld", branch);
        json_t *places = hpt_array_under(by_number, number);
        json_array_append_new(places, json_integer((json_int_t)*at));
        hpt_add_once(branches, json_incref(places));
    }
    return branches;
}

/* The cells of one branch, padded to one width, as a new array. */
static json_t *column_of(const json_t *story, const json_t *places, size_t rows)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    glong width = 0;
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *step =
            json_array_get(story, (size_t)json_integer_value(json_array_get(places, i)));
        g_autofree char *text = hpt_printable(hpt_json_text(step, "/text"), LONGEST_CELL);
        json_int_t status = hpt_json_int(step, "/status");
        g_ptr_array_add(cells,
                        status ? g_strdup_printf("%s -> %lld", text, status) : g_strdup(text));
        width = MAX(width, g_utf8_strlen(cells->pdata[cells->len - 1], -1));
    }
    json_t *column = json_array();
    for (size_t row = 0; row < rows; row++) {
        const char *cell = row < cells->len ? cells->pdata[row] : "";
        json_array_append_new(
            column, json_sprintf("%s%*s", cell, (int)(width - g_utf8_strlen(cell, -1)), ""));
    }
    return column;
}

/* Sets the branches side by side. */
static void append_race(GString *out, const json_t *story, const json_t *branches, size_t steps)
{
    json_auto_t *columns = json_array();
    for (size_t i = 0; i < json_array_size(branches); i++)
        json_array_append_new(columns, column_of(story, json_array_get(branches, i), steps));
    g_string_append(out, "  at the same time:\n");
    for (size_t row = 0; row < steps; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t i = 0; i < json_array_size(columns); i++)
            g_string_append_printf(
                line, "%s%s", i ? " | " : "",
                json_string_value(json_array_get(json_array_get(columns, i), row)));
        if (line->str[strspn(line->str, " |")])
            g_string_append_printf(out, "       %s\n", g_strchomp(line->str));
    }
}

char *hpt_replay_line(const json_t *finding, const hpt_style_sheet *style)
{
    if (!style->replay || !*hpt_json_text(finding, "/trace"))
        return NULL;
    g_autofree char *path = g_build_filename(style->out, hpt_json_text(finding, "/trace"), NULL);
    g_autofree char *word = hpt_shell_word(path);
    return g_strjoin(" ", style->replay, word, NULL);
}

static void append_steps(GString *out, const json_t *finding)
{
    const json_t *story = json_object_get(finding, "story");
    for (size_t i = 0; i < json_array_size(story);) {
        g_string_append_printf(out, "%3zu", i + 1);
        size_t first = i;
        json_auto_t *race = hpt_story_race(story, &i);
        if (i > first)
            append_race(out, story, race, i - first);
        else
            append_line(out, "  ", hpt_json_text(json_array_get(story, i++), "/text"),
                        LONGEST_VALUE);
    }
}

static void append_replay(GString *out, const json_t *finding, const hpt_style_sheet *style)
{
    g_autofree char *replay = hpt_replay_line(finding, style);
    if (replay)
        append_line(out, "  replay        ", replay, 0);
}

char *hpt_story(const json_t *finding, const hpt_style_sheet *style)
{
    GString *out = g_string_new(NULL);
    hpt_append_status(out, "FAILED", 0, style);
    const char *machine = hpt_json_text(finding, "/machine");
    g_autofree char *title =
        g_strconcat(machine, *machine ? ": " : "", hpt_json_text(finding, "/message"), NULL);
    append_line(out, "  ", title, LONGEST_VALUE);
    if (!*machine)
        return g_string_free(out, FALSE);

    append_steps(out, finding);
    if (json_object_get(finding, "invariant"))
        append_line(out, "       invariant ", hpt_json_text(finding, "/invariant"), LONGEST_VALUE);
    if (json_object_get(finding, "law"))
        append_line(out, "       law       ", hpt_json_text(finding, "/law"), LONGEST_VALUE);
    if (json_object_get(finding, "expected") || json_object_get(finding, "observed")) {
        /* Where a law's message says what was expected, it gives no value for that. */
        if (json_object_get(finding, "expected") || !json_object_get(finding, "law"))
            append_value(out, "       expected  ", json_object_get(finding, "expected"));
        append_value(out, "       observed  ", json_object_get(finding, "observed"));
    }
    hpt_append_side_by_side(out, finding);
    append_cost(out, finding);
    append_requests(out, finding, style);
    append_replay(out, finding, style);
    return g_string_free(out, FALSE);
}

json_t *hpt_question_settings(const char *text)
{
    json_auto_t *parsed = hpt_yaml_parse(text, strlen(text), NULL, NULL);
    /* A copy, because an alias shares its anchor's value. */
    return json_is_null(parsed)     ? json_object()
           : json_is_object(parsed) ? json_deep_copy(parsed)
                                    : NULL;
}

static void append_cases(GString *out, const json_t *cases)
{
    size_t count = json_array_size(cases);
    for (size_t i = 0; i < MIN(count, MOST_CASES); i++)
        append_line(out, "     - ", hpt_json_text(json_array_get(cases, i), ""), LONGEST_VALUE);
    if (count > MOST_CASES)
        g_string_append_printf(out, "       and %zu more, in report.json\n", count - MOST_CASES);
}

/* It is there to be pasted, so it is shown whole or not at all. */
static void append_accept(GString *out, const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", 0);
    if (g_strv_length(lines) > MOST_SETTINGS_LINES) {
        g_string_append(out, "  to accept it, add its `accept` in report.json to the settings\n");
        return;
    }
    g_string_append(out, *lines ? "  to accept it, add to the settings:\n" : "");
    for (char **line = lines; *line; line++)
        append_line(out, "      ", *line, 0);
}

static void append_reject(GString *out, const char *text)
{
    json_auto_t *settings = hpt_question_settings(text);
    if (!json_object_size(settings))
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    hpt_yaml_append(line, settings, false);
    g_string_append_printf(out, "  to make it a finding, add %s\n",
                           line->len > LONGEST_REJECT ? "its `reject` in report.json" : line->str);
}

char *hpt_question_story(const json_t *question, const hpt_style_sheet *style)
{
    GString *out = g_string_new(NULL);
    hpt_append_status(out, "question", 0, style);
    g_autofree char *title = g_strconcat(hpt_json_text(question, "/question"), ": ",
                                         hpt_json_text(question, "/message"), NULL);
    append_line(out, "  ", title, LONGEST_VALUE);
    append_cases(out, json_object_get(question, "cases"));
    append_steps(out, question);
    if (json_object_get(question, "shows"))
        append_line(out, "       shows     ", hpt_json_text(question, "/shows"), LONGEST_VALUE);
    if (hpt_json_int(question, "/reproduced/0") < hpt_json_int(question, "/reproduced/1"))
        g_string_append(out, "  it did not happen every time\n");
    append_replay(out, question, style);
    append_accept(out, hpt_json_text(question, "/accept"));
    append_reject(out, hpt_json_text(question, "/reject"));
    return g_string_free(out, FALSE);
}
