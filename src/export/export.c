#include "export/export.h"

#include "export/choose.h"
#include "export/steps.h"
#include "export/template.h"
#include "export/ways.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"

#include <hippothesis/choices.h>
#include <math.h>

/* The chance of missing a fault that shows as often as it did; and the fewest and most rounds. */
#define MISS 0.001
#define FEWEST_RACES 20
#define MOST_ROUNDS 100
#define LONGEST_FAULT 400
#define LONGEST_VALUE 300
#define LONGEST_TEST_NAME 60
/* Seconds for a service with work in the background to let an instance be deleted. */
#define LEAST_PATIENCE 10

bool hpt_has_exchanges(const json_t *trace)
{
    const json_t *steps = json_object_get(trace, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (hpt_json_at(json_array_get(steps, i), "/exchanges/0"))
            return true;
    return false;
}

/* A program's timing is not ours, so a race is taken to show half as often. */
static unsigned rounds_for(const hpt_point *point)
{
    const hpt_script *script = point->script;
    double k = (double)hpt_json_int(script->divergence, "/reproduced/0"),
           n = (double)hpt_json_int(script->divergence, "/reproduced/1");
    bool races = false;
    HPT_EACH_SENT(script, each)
    races |= each->branch > 0;
    if (k >= n && !races && !point->is_erratic)
        return 1;
    double rate = CLAMP((k + 0.5) / (MAX(n, 0) + 1) / (races ? 2 : 1), 0.01, 0.5),
           rounds = ceil(log(MISS) / log(1 - rate));
    return (unsigned)CLAMP(rounds, races ? FEWEST_RACES : 1, MOST_ROUNDS);
}

static double patience_for(const hpt_script *script)
{
    double longest = 0;
    HPT_EACH_SENT(script, each)
    if (each->is_polled || each->status == 202)
        longest = MAX(MAX(longest, LEAST_PATIENCE),
                      json_number_value(json_object_get(each->exchange, "poll")));
    return MIN(longest, HPT_LONGEST_WAIT);
}

/* What the message goes on to say of settings and deadlines is no part of a bug report. */
static const char *fault_of(hpt_script *script)
{
    const char *message = hpt_json_text(script->divergence, "/message");
    g_autoptr(GMatchInfo) match = NULL;
    int end = (int)strlen(message);
    if (g_regex_match(hpt_regex("\\. (If th|Still wrong)| \\(lost: "), message, 0, &match))
        g_match_info_fetch_pos(match, 0, &end, NULL);
    g_autofree char *start = g_strndup(message, (size_t)end);
    return hpt_script_own(script, hpt_printable(end ? start : "the trace's fault", LONGEST_FAULT));
}

static const char *test_name_of(hpt_script *script, const char *fault)
{
    g_autofree char *lower = g_ascii_strdown(fault, LONGEST_TEST_NAME);
    g_autofree char *words = g_regex_replace_literal(
        hpt_regex("_+"), g_strcanon(lower, HPT_LOWER HPT_DIGITS, '_'), -1, 0, "_", 0, NULL);
    char *cut = strlen(fault) > LONGEST_TEST_NAME ? strrchr(words, '_') : NULL;
    return hpt_script_printf(script, "no_longer_%.*s",
                             (int)(cut ? (size_t)(cut - words) : strlen(words)), words);
}

static void write_value(hpt_writer *writer, const char *key)
{
    const json_t *value = json_object_get(writer->script->divergence, key);
    g_autofree char *text = hpt_json_dump(value), *start = hpt_printable(text, LONGEST_VALUE);
    if (value)
        hpt_write_comment(writer, hpt_script_printf(writer->script, "  %s: %s", key, start));
}

static void write_head(hpt_writer *writer, const hpt_speech *speech, const hpt_frame *frame)
{
    hpt_script *script = writer->script;
    json_auto_t *variables = hpt_callers_variables(frame->callers);
    const char *name;
    json_t *value;
    size_t i;
    /* Python would take a "coding:" in the second line for the file's encoding. */
    hpt_write_line(writer, "%s\n#", speech->first_line);
    hpt_write_comment(writer, frame->fault);
    write_value(writer, "expected");
    write_value(writer, "observed");
    hpt_write_comment(writer, "");
    hpt_write_comment(
        writer, hpt_script_printf(
                    script,
                    "Exits with 1 while this fault shows, with 0 once it is gone, and with 3 if it "
                    "could not test. It deletes what it makes. It needs %s, and these variables:",
                    speech->needs));
    json_object_foreach (script->presets, name, value)
        if (hpt_text_matches("(?-i)^HIPPOTHESIS_[A-Z_]+\\z", name))
            hpt_add_once(variables, json_string(name));
    json_array_foreach (variables, i, value)
        hpt_write_line(writer, "#   %s", json_string_value(value));
    if (script->evidence == HPT_EVIDENCE_GUESSED)
        hpt_write_line(writer,
                       "#   HIPPOTHESIS_HEADER_<NAME> for each header, such as AUTHORIZATION");
    hpt_write_comment(writer, "Made by `hippothesis export`.");
}

char *hpt_export(const json_t *trace, hpt_evidence evidence, hpt_language language, GError **error)
{
    json_auto_t *whole = hpt_with_control(trace);
    g_autoptr(hpt_script) script = hpt_script_new(whole, evidence, error);
    if (!script)
        return NULL;
    if (!script->requests->len) {
        hpt_refuse(error,
                   "its steps send no HTTP request, so there is nothing to export; use replay");
        return NULL;
    }
    if (!json_object_size(script->divergence)) {
        hpt_refuse(error,
                   "it has no \"divergence\", so there is no fault to look for. Replay it against "
                   "a target that has the fault, and export the trace in OUT/replayed");
        return NULL;
    }
    hpt_point point = hpt_choose_point(script);
    if (!point.term) {
        hpt_refuse(error,
                   evidence == HPT_EVIDENCE_FAULTY
                       ? "its fault cannot be told from its responses without the model; use replay"
                       : "it has no exchanges, and its fault cannot be stated without them. Add "
                         "the --url of a target that has the fault");
        return NULL;
    }

    const hpt_speech *speech = language == HPT_LANGUAGE_SH ? &hpt_speech_sh : &hpt_speech_pytest;
    g_autoptr(GArray) callers = hpt_callers_new();
    g_autoptr(GString) steps = g_string_new(NULL);
    hpt_write_steps(&(hpt_writer){script, steps, 1}, speech, &point, callers);

    const char *fault = fault_of(script);
    hpt_frame frame = {fault, test_name_of(script, fault), rounds_for(&point), patience_for(script),
                       callers};
    hpt_writer writer = {script, g_string_new(NULL)};
    write_head(&writer, speech, &frame);
    speech->begin(&writer, &frame);
    g_string_append(writer.out, steps->str);
    speech->end(&writer, &frame);
    hpt_write_line(&writer, "\n# The rest is the same for every finding.\n");
    hpt_write_runtime(&writer, (const char *)speech->runtime);
    return g_string_free(writer.out, FALSE);
}
