#include "report/html_parts.h"

#include "report/mutes.h"
#include "report/verdict.h"
#include "report/views.h"

#define SHA256_BYTES 32

/* The policy lets the page run its own script and load nothing, whatever got into its text. */
static void append_head(GString *out, const json_t *report)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_BYTES];
    g_checksum_update(checksum, hpt_html_js, -1);
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    g_autofree char *hash = g_base64_encode(digest, sizeof digest);
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<style>\n%s</style>\n",
        hash, hpt_html_css);
    hpt_markup(out, "<title>{/verdict}: Hippothesis {/command} on {/target}</title>\n</head>\n",
               report);
}

static void append_figure(GString *out, const char *label, json_t *value)
{
    hpt_markup_new(out, "<div><dt>{/0}</dt><dd>{/1}</dd></div>",
                   json_pack("[s, o?]", label, value));
}

static void append_share(GString *out, const char *label, const json_t *cases)
{
    if (cases)
        append_figure(
            out, label,
            json_sprintf("%lld of %zu", hpt_count_status(cases, "passed"), json_array_size(cases)));
}

static void append_header(GString *out, const json_t *report, const json_t *kinds)
{
    hpt_markup(out,
               "<header><h1>Hippothesis <span>{/command} on {/target}</span> "
               "<b class=\"status {/verdict}\">{/verdict}</b></h1>\n<dl>",
               report);
    size_t findings = json_array_size(json_object_get(report, "findings"));
    append_figure(out, findings == 1 ? "finding" : "findings", json_integer((json_int_t)findings));
    size_t questions = json_array_size(json_object_get(report, "questions"));
    if (questions)
        append_figure(out, questions == 1 ? "question" : "questions",
                      json_integer((json_int_t)questions));
    append_share(out, "operations passed", json_object_get(kinds, "operation"));
    append_share(out, "rules passed", json_object_get(kinds, "rule"));
    append_share(out, "traces passed", json_object_get(kinds, "trace"));
    append_figure(out, "requests", json_integer(hpt_json_int(report, "/requests")));
    append_figure(out, "seconds", json_sprintf("%.1f", hpt_number(report, "seconds")));
    append_figure(out, "seed", json_integer(hpt_json_int(report, "/seed")));
    if (json_object_get(report, "shard"))
        hpt_markup(out, "<div><dt>shard</dt><dd>{/shard/0} of {/shard/1}</dd></div>", report);
    g_string_append(out, "</dl></header>\n");
}

static void append_each(GString *out, const char *template, const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++)
        hpt_markup(out, template, json_array_get(entries, i));
}

/* What limits the worth of all that follows. */
static void append_notices(GString *out, const json_t *report)
{
    append_each(out, "<p class=\"notice\">Error: {}</p>\n", json_object_get(report, "errors"));
    json_auto_t *objections = hpt_report_objections(report), *reasons = hpt_json_sorted(objections);
    append_each(out, "<p class=\"notice\">{}</p>\n", reasons);
    if (*hpt_json_text(report, "/untested"))
        hpt_markup(out, "<p class=\"notice\">Not tested: {/untested}</p>\n", report);
    if (json_is_true(json_object_get(report, "interrupted")))
        g_string_append(out, "<p class=\"notice\">The run was interrupted. This is what it had "
                             "done by then.</p>\n");
}

static void append_diagnostics(GString *out, const json_t *report)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    append_each(rows, "<tr><td><b class=\"status failed\">leaked</b><td>{}<td>\n",
                json_object_get(report, "leaks"));
    append_each(rows,
                "<tr><td><b class=\"status\">warning</b><td>{/message}<td class=\"n\">{/count}\n",
                json_object_get(report, "warnings"));
    append_each(rows,
                "<tr><td><b class=\"status muted\">muted</b><td><code>{/signature}</code>"
                "<td class=\"n\">{/count}\n",
                hpt_json_at(report, "/baseline/muted"));
    json_auto_t *used = hpt_report_mutes_used(report), *unused = hpt_report_mutes_unused(report);
    append_each(rows,
                "<tr><td><b class=\"status muted\">mute</b><td><code>{/signature}</code>, "
                "{/ending}: {/reason}<td class=\"n\">{/count}\n",
                used);
    append_each(rows,
                "<tr><td><b class=\"status\">unused</b><td>the mute of <code>{/signature}</code> "
                "matched nothing: {/reason}<td>\n",
                unused);
    append_each(rows,
                "<tr><td><b class=\"status passed\">gone</b><td><code>{}</code> is in the "
                "baseline, and did not occur<td>\n",
                json_object_get(report, "shard") ? NULL : hpt_json_at(report, "/baseline/gone"));
    if (rows->len)
        g_string_append_printf(out,
                               "<section id=\"warnings\"><h2>Warnings</h2>\n<table class=\"card "
                               "list\"><tr><th>kind<th class=\"wide\">what<th class=\"n\">times\n"
                               "%s</table></section>\n",
                               rows->str);
}

char *hpt_report_html(const json_t *report)
{
    GString *out = g_string_new(NULL);
    json_auto_t *cases = hpt_report_cases(report), *kinds = hpt_group_by(cases, "/kind");
    append_head(out, report);
    g_string_append(out, "<body>\n");
    append_header(out, report, kinds);
    g_string_append(out, "<main>\n");
    append_notices(out, report);
    hpt_html_findings(out, report);
    hpt_html_questions(out, report);
    hpt_html_business_rules(out, report);
    hpt_html_lifecycles(out, report);
    hpt_html_coverage(out, kinds);
    append_diagnostics(out, report);
    hpt_html_latency(out, kinds);
    hpt_markup(out, "</main>\n<footer>hippothesis {/version}, {/finished}</footer>\n", report);
    g_string_append_printf(out, "<script>%s</script>\n</body>\n</html>\n", hpt_html_js);
    return g_string_free(out, FALSE);
}
