#include "report/html_parts.h"

#include <math.h>

#define STATUS_CELL "<td><b class=\"status {/status}\">{/status}</b>"

static const char *const status_words[HPT_STATUSES] = {"passed", "failed", "skipped",
                                                       "never reached"};

static const struct listing {
    const char *kind, *title, *head, *row;
} listings[] = {
    {"rule", "Rules by machine", "<th>rule<th class=\"n\">ran<th class=\"n\">succeeded",
     "<td><code>{/name}</code><td class=\"n\">{/ran}<td class=\"n\">{/succeeded}"},
    {"operation", "Operations by family",
     "<th>operation<th class=\"n\">requests<th class=\"n\">succeeded",
     "<td><code>{/name}</code><td class=\"n\">{/requests}<td class=\"n\">{/succeeded}"},
    {"trace", "Traces", "<th>trace<th class=\"n\">runs",
     "<td><code>{/name}</code><td class=\"n\">{/runs}"},
    {"declarations", "Declarations",
     "<th>service<th class=\"n\">operations<th class=\"n\">handlers declared"
     "<th class=\"n\">names right<th class=\"n\">locations right<th class=\"n\">constraints tested",
     "<td>{/name}<td class=\"n\">{/operations}<td class=\"n\">{/handlers/0} / {/handlers/1}"
     "<td class=\"n\">{/names/0} / {/names/1}<td class=\"n\">{/locations/0} / {/locations/1}"
     "<td class=\"n\">{/constraints/0} / {/constraints/1}"},
};

static void append_group(GString *out, const struct listing *listing, const json_t *members)
{
    g_string_append_printf(out, "<details class=\"group\"%s>",
                           hpt_count_status(members, "failed") ? " open" : "");
    hpt_markup(out, "<summary><span>{/0/group}</span><span class=\"bar\">", members);
    for (size_t s = 0; s < HPT_STATUSES; s++)
        g_string_append_printf(out, "<i class=\"%s\" style=\"flex:%lld\"></i>", hpt_statuses[s],
                               hpt_count_status(members, hpt_statuses[s]));
    g_string_append(out, "</span>");
    for (size_t s = 0; s < HPT_STATUSES; s++) {
        json_int_t count = hpt_count_status(members, hpt_statuses[s]);
        g_string_append_printf(out, "<span class=\"n %s\">%lld</span>",
                               count ? hpt_statuses[s] : "zero", count);
    }
    g_string_append_printf(out, "</summary>\n<table class=\"list\"><tr><th>status%s<th>\n",
                           listing->head);
    g_autofree char *row = g_strconcat("<tr>" STATUS_CELL, listing->row,
                                       "<td class=\"why\">{/reason} <i>{/fix}</i>\n", NULL);
    for (size_t i = 0; i < json_array_size(members); i++)
        hpt_markup(out, row, json_array_get(members, i));
    g_string_append(out, "</table></details>\n");
}

static void append_listing(GString *out, const struct listing *listing, const json_t *cases)
{
    g_string_append_printf(
        out, "<div class=\"card\"><div class=\"legend\"><h3>%s</h3><span></span>", listing->title);
    for (size_t s = 0; s < HPT_STATUSES; s++)
        g_string_append_printf(out, "<span class=\"n\">%s</span>", status_words[s]);
    g_string_append(out, "</div>\n");
    json_auto_t *groups = hpt_group_by(cases, "/group");
    json_auto_t *each = hpt_json_pluck(cases, "/group"), *names = hpt_json_sorted(each);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!i || !hpt_json_equal(json_array_get(names, i - 1), json_array_get(names, i)))
            append_group(out, listing,
                         json_object_get(groups, json_string_value(json_array_get(names, i))));
    g_string_append(out, "</div>\n");
}

void hpt_html_coverage(GString *out, const json_t *kinds)
{
    g_string_append(out, "<section id=\"coverage\"><h2>Coverage</h2>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++)
        if (json_object_get(kinds, listings[i].kind))
            append_listing(out, &listings[i], json_object_get(kinds, listings[i].kind));
    g_string_append(out, "</section>\n");
}

static int by_mean(const void *a, const void *b)
{
    double left = hpt_number(*(json_t *const *)a, "mean_ms"),
           right = hpt_number(*(json_t *const *)b, "mean_ms");
    return (left < right) - (left > right);
}

/* Logarithmic, so that one timeout does not flatten every other bar. */
static double percent(double milliseconds, double longest)
{
    return longest > 0 ? round(100 * log1p(milliseconds) / log1p(longest)) : 0;
}

void hpt_html_latency(GString *out, const json_t *kinds)
{
    g_autoptr(GPtrArray) sent = g_ptr_array_new();
    double longest = 0;
    json_t *operation;
    size_t i;
    json_array_foreach (json_object_get(kinds, "operation"), i, operation) {
        if (hpt_json_int(operation, "/requests"))
            g_ptr_array_add(sent, operation);
        longest = fmax(longest, hpt_number(operation, "slowest_ms"));
    }
    if (!sent->len)
        return;
    g_ptr_array_sort(sent, by_mean);
    g_string_append(out, "<section id=\"latency\"><h2>Latency</h2>\n<table class=\"card list\">"
                         "<tr><th>operation<th>service<th class=\"n\">requests"
                         "<th class=\"n\">mean ms<th class=\"n\">slowest ms<th>log scale\n");
    for (i = 0; i < sent->len; i++) {
        operation = sent->pdata[i];
        double mean = hpt_number(operation, "mean_ms"),
               slowest = hpt_number(operation, "slowest_ms");
        hpt_markup(out, "<tr><td><code>{/name}</code><td>{/service}<td class=\"n\">{/requests}",
                   operation);
        g_string_append_printf(out,
                               "<td class=\"n\">%.2f<td class=\"n\">%.2f<td class=\"spread\">"
                               "<i style=\"width:%.0f%%\"></i><b style=\"width:%.0f%%\"></b>\n",
                               mean, slowest, percent(slowest, longest), percent(mean, longest));
    }
    g_string_append(out, "</table></section>\n");
}
