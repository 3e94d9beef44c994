/* The requests and responses of one step, as they would look on the wire. */
#include "report/html_parts.h"
#include "util/text.h"

/* report.json has the whole of each body. */
#define LONGEST_BODY 6000

static bool stays_in_lines(gunichar character)
{
    return character == '\n' || hpt_is_printable(character);
}

void hpt_html_lines(GString *out, const char *text, size_t most)
{
    hpt_markup_lines(out, hpt_escape_unless(text, most, stays_in_lines));
}

static void append_headers(GString *text, json_t *headers)
{
    const char *name;
    json_t *value;
    json_object_foreach (headers, name, value)
        g_string_append_printf(text, "%s: %s\n", name, hpt_json_text(value, ""));
}

/* `text` has the headers. */
static void append_message(GString *out, const char *title, GString *text, const json_t *json,
                           const json_t *plain)
{
    g_autofree char *body = json ? hpt_json_pretty(json) : g_strdup(hpt_json_text(plain, ""));
    g_string_append_printf(text, "%s%s", text->len && *body ? "\n" : "", body);
    g_string_append_printf(out, "<div><span>%s</span><pre>", title);
    hpt_html_lines(out, text->len ? g_strchomp(text->str) : "(empty)", LONGEST_BODY);
    g_string_append(out, "</pre></div>");
}

static void append_exchange(GString *out, const json_t *exchange, bool is_open)
{
    static const char *const remarks[][2] = {
        {"/user", "user: {/user}"},
        {"/at_once", "at the same time"},
        {"/poll", "the last poll"},
        {"/cut", "the response is cut short"},
    };
    g_string_append_printf(out, "<details class=\"exchange\"%s><summary>", is_open ? " open" : "");
    hpt_markup(out, "<code>{/method} {/path}</code>", exchange);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        if (!hpt_json_at(exchange, remarks[i][0]))
            continue;
        hpt_markup(g_string_append(out, "<em>"), remarks[i][1], exchange);
        g_string_append(out, "</em>");
    }
    hpt_markup(out, hpt_json_int(exchange, "/status") ? "<b>{/status}</b>" : "<b>no response</b>",
               exchange);
    g_string_append(out, "</summary><div class=\"messages\">");

    g_autoptr(GString) request = g_string_new(NULL), response = g_string_new(NULL);
    const json_t *credentials = json_object_get(exchange, "credentials"),
                 *text = json_object_get(exchange, "body_text");
    for (size_t i = 0; i < json_array_size(credentials); i++)
        if (strchr(hpt_json_text(json_array_get(credentials, i), ""), ':'))
            g_string_append_printf(request, "%s\n",
                                   hpt_json_text(json_array_get(credentials, i), ""));
    append_headers(request, json_object_get(exchange, "headers"));
    append_headers(response, json_object_get(exchange, "response_headers"));
    append_message(out, "request", request, json_object_get(exchange, "body"),
                   text ? text : json_object_get(exchange, "body_bytes"));
    append_message(out, "response", response, json_object_get(exchange, "response"),
                   json_object_get(exchange, "response_text"));
    g_string_append(out, "</div></details>");
}

void hpt_html_exchanges(GString *out, const json_t *step, bool opens_last)
{
    const json_t *exchanges = json_object_get(step, "exchanges"), *last = NULL, *each;
    size_t i;
    json_array_foreach (exchanges, i, each)
        last = json_object_get(each, "aside") ? last : each;
    json_array_foreach (exchanges, i, each)
        if (!json_object_get(each, "aside") || opens_last)
            append_exchange(out, each, opens_last && each == last);
}
