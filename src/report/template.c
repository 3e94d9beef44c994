#include "report/template.h"

#include "util/text.h"

/* report.json has the whole of each value. */
#define LONGEST_VALUE 2000

static void append_value(GString *out, const json_t *value, hpt_escaper escape)
{
    if (!value || json_is_null(value))
        return;
    g_autofree char *whole = hpt_json_scalar_text(value);
    g_autofree char *text = hpt_printable(whole, LONGEST_VALUE);
    g_autofree char *escaped = escape(text);
    g_string_append(out, escaped);
}

void hpt_fill(GString *out, const char *template, const json_t *values, hpt_escaper escape)
{
    for (const char *at = template; *at; at++) {
        const char *end = *at == '{' && (at[1] == '/' || at[1] == '}') ? strchr(at, '}') : NULL;
        if (!end) {
            g_string_append_c(out, *at);
            continue;
        }
        g_autofree char *pointer = g_strndup(at + 1, (size_t)(end - at - 1));
        append_value(out, hpt_json_at(values, pointer), escape);
        at = end;
    }
}

static char *escape_markup(const char *text)
{
    return g_markup_escape_text(text, -1);
}

void hpt_markup(GString *out, const char *template, const json_t *values)
{
    hpt_fill(out, template, values, escape_markup);
}

void hpt_markup_new(GString *out, const char *template, json_t *values)
{
    hpt_markup(out, template, values);
    json_decref(values);
}

void hpt_markup_lines(GString *out, char *text)
{
    g_autofree char *owned = text, *escaped = escape_markup(owned);
    g_string_append(out, escaped);
}
