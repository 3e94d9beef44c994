#include "report/csv.h"

#include "util/text.h"

#include <csv.h>

static void append_quoted(GString *out, const char *text)
{
    size_t start = out->len, length = strlen(text), size = csv_write(NULL, 0, text, length);
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, text, length);
}

static void append_cell(GString *out, const json_t *value)
{
    if (!value || json_is_null(value))
        return;
    g_autofree char *dump = json_is_string(value) ? NULL : hpt_json_dump(value);
    g_autofree char *text = hpt_printable(dump ? dump : json_string_value(value), 0);
    bool formula = !dump && strspn(text + strspn(text, " "), "=+-@") > 0;
    g_autofree char *inert = g_strconcat(formula ? "'" : "", text, NULL);
    if (json_is_number(value))
        g_string_append(out, text);
    else
        append_quoted(out, inert);
}

char *hpt_csv_text(const char *const *columns, const json_t *rows)
{
    g_autofree char *header = g_strjoinv(",", (char **)columns);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s\r\n", header);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (const char *const *column = columns; *column; column++) {
            append_cell(out, json_object_get(json_array_get(rows, row), *column));
            g_string_append(out, column[1] ? "," : "\r\n");
        }
    }
    if (!g_str_is_ascii(out->str))
        g_string_prepend(out, "\ufeff");
    return g_string_free(out, FALSE);
}
