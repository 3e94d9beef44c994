/* Text from the report stands only in HTML blocks, inside which Markdown has no meaning. */
#include "report/cases.h"
#include "report/template.h"
#include "report/views.h"

/* Escaping makes text at most six times as long. */
#define MOST_STORIES 20 /* of findings, and then of questions */
#define LONGEST_STORY 4000
#define LONGEST_SUMMARY 30000
#define OPEN_FINDINGS 3

/* Takes `text`. */
static void append_block(GString *out, char *text, size_t most)
{
    g_autofree char *owned = text;
    bool cut = strlen(owned) > most;
    if (cut)
        *g_utf8_find_prev_char(owned, owned + most) = '\0';
    g_string_append(out, "\n\n<pre>");
    hpt_markup_lines(out, g_strconcat(owned, cut ? "…\n" : "", NULL));
    g_string_append(out, "</pre>\n\n</details>\n\n");
}

/* Shows the first `most` entries, of which `open` are unfolded. */
static void append_stories(GString *out, const json_t *entries, size_t most, size_t open,
                           char *(*tell)(const json_t *entry, const hpt_style_sheet *style),
                           const hpt_style_sheet *style)
{
    for (size_t i = 0; i < MIN(json_array_size(entries), most); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_string_append(out, i < open ? "<details open>" : "<details>");
        hpt_markup(out, "<summary><code>{/signature}</code></summary>", entry);
        append_block(out, tell(entry, style), LONGEST_STORY);
    }
}

char *hpt_summary_md(const json_t *report)
{
    GString *out = g_string_new(NULL);
    hpt_style_sheet style = hpt_report_style(report);
    const json_t *findings = json_object_get(report, "findings"),
                 *questions = json_object_get(report, "questions");
    size_t count = json_array_size(findings), asked = json_array_size(questions);
    hpt_markup(out, "<h3>Hippothesis {/command} on {/target}: {/verdict}</h3>\n\n", report);
    g_string_append_printf(out, "**%zu finding%s**, ", count, hpt_plural((json_int_t)count));
    if (asked)
        g_string_append_printf(out, "%zu question%s, ", asked, hpt_plural((json_int_t)asked));
    g_string_append_printf(out, "%lld requests, seed %lld\n\n", hpt_json_int(report, "/requests"),
                           hpt_json_int(report, "/seed"));
    if (*hpt_json_text(report, "/untested"))
        hpt_markup(out, "<p>Not tested: {/untested}</p>\n\n", report);
    if (hpt_json_at(report, "/errors/0"))
        hpt_markup(out, "<p>Error: {/errors/0}</p>\n\n", report);

    append_stories(out, findings, MOST_STORIES, OPEN_FINDINGS, hpt_story, &style);
    append_stories(out, questions, MOST_STORIES - MIN(count, MOST_STORIES), 0, hpt_question_story,
                   &style);
    if (count + asked > MOST_STORIES)
        g_string_append_printf(out, "report.html has %zu more.\n\n", count + asked - MOST_STORIES);
    g_string_append(out, count ? "<details>" : "<details open>");
    g_string_append(out, "<summary>Coverage and warnings</summary>");
    append_block(out, hpt_summary(report, &style), LONGEST_SUMMARY);
    return g_string_free(out, FALSE);
}
