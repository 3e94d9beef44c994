#include "engine/findings/campaign.h"
#include "engine/findings/saved_traces.h"
#include "report/report.h"
#include "report/story.h"

#include <hippothesis/test.h>

#define USUAL_RUNS 100
#define USUAL_PROPERTY_RUNS 1000
#define USUAL_STEPS 20
#define RACE_SHARE 0.5

static void stop_at_a_finding(void *data, G_GNUC_UNUSED const hpt_rulebook *book)
{
    hpt_session *session = data;
    if (session->results->findings->len)
        hpt_session_stop(session);
}

static void append_stories(GString *text, const json_t *report, const char *out)
{
    const json_t *findings = json_object_get(report, "findings"), *finding;
    size_t i;
    json_array_foreach (findings, i, finding) {
        g_autofree char *story = hpt_story(finding, &(hpt_style_sheet){0});
        g_string_append(text, story);
        if (*hpt_json_text(finding, "/trace"))
            g_string_append_printf(text, "  trace         %s/%s\n", out,
                                   hpt_json_text(finding, "/trace"));
    }
}

/* A test suite shows nothing of a pass, so runs that showed too little must not be one. */
static void append_shortfalls(GString *text, const hpt_rulebook *book)
{
    const char *name = book->machine->name;
    if (hpt_rulebook_is_starved(book))
        g_string_append_printf(text, "UNTESTED  %s: nearly every draw was discarded\n", name);
    if (book->inconclusive > book->runs / 2)
        g_string_append_printf(text, "UNTESTED  %s: %zu of %zu runs were inconclusive\n", name,
                               book->inconclusive, book->runs);
    for (int i = 0; i < book->count; i++) {
        const hpt_entry *entry = &book->entries[i];
        if (!entry->ran && !entry->skipped)
            g_string_append_printf(text, "UNTESTED  %s: the rule %s never ran in %zu runs\n", name,
                                   entry->rule->name, book->runs);
        else if (!book->steps)
            g_string_append_printf(text, "UNTESTED  %s: %s was skipped: %s\n", name,
                                   entry->rule->name, entry->skipped);
        else if (!entry->succeeded && !entry->skipped)
            g_string_append_printf(text, "UNTESTED  %s: the rule %s was refused all %zu times\n",
                                   name, entry->rule->name, entry->ran);
    }
}

static char *verdict_in_words(const json_t *report, const hpt_rulebook *book, const char *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_stories(text, report, out);
    if (!text->len)
        append_shortfalls(text, book);
    const json_t *each;
    size_t i;
    json_array_foreach (json_object_get(report, "errors"), i, each)
        g_string_append_printf(text, "error     %s\n", json_string_value(each));
    if (!text->len)
        return NULL;
    json_array_foreach (json_object_get(report, "warnings"), i, each)
        g_string_append_printf(text, "warning   %s\n", hpt_json_text(each, "/message"));
    return strdup(text->str);
}

char *hpt_test(const hpt_machine *machine, hpt_test_options options)
{
    unsigned usual = machine->stateless ? USUAL_PROPERTY_RUNS : USUAL_RUNS;
    unsigned runs = options.runs ? options.runs : usual;
    g_autoptr(hpt_session) session =
        hpt_session_new(&(hpt_options){.seed = options.seed,
                                       .runs = runs,
                                       .expensive_runs = runs,
                                       .steps = options.steps ? options.steps : USUAL_STEPS,
                                       .workers = 1,
                                       .race_share = machine->thread_safe ? RACE_SHARE : 0,
                                       .out = options.out});
    session->hooks = (hpt_hooks){.ran = stop_at_a_finding, .data = session};
    g_autoptr(GError) error = NULL;
    hpt_rulebook *book = hpt_session_book(session, machine, &error);
    if (book) {
        hpt_replay_saved(session, book);
        stop_at_a_finding(session, book);
        hpt_campaign(session, &book, 1);
    }
    json_auto_t *report = hpt_report_new(session);
    if (options.report)
        *options.report = json_incref(report);
    return book ? verdict_in_words(report, book, options.out) : strdup(error->message);
}
