#include "util/csv.h"

#include "util/file.h"
#include "util/names.h"
#include "util/text.h"

#include <csv.h>

/* The header is looked for in this many rows. */
#define TITLE_ROWS 20

typedef struct table {
    json_t *rows; /* those that are not empty, each {"line": n, "filled": n, "cells": [...]} */
    json_t *cells;
    json_int_t line, start, filled;
} table;

static void end_cell(void *bytes, size_t length, void *data)
{
    table *in = data;
    g_autofree char *text = g_strndup(length ? bytes : "", length);
    for (size_t i = 0; i < length; i++)
        in->line += text[i] == '\n';
    in->filled += *g_strstrip(text) != '\0';
    json_array_append_new(in->cells, json_string(text));
}

static void end_row(G_GNUC_UNUSED int ending, void *data)
{
    table *in = data;
    if (in->filled)
        json_array_append_new(in->rows, json_pack("{sIsIso}", "line", in->start, "filled",
                                                  in->filled, "cells", json_copy(in->cells)));
    json_array_clear(in->cells);
    in->filled = 0;
    in->start = ++in->line;
}

static json_t *split_rows(const char *text, char separator, GError **error)
{
    json_auto_t *rows = json_array();
    json_auto_t *cells = json_array();
    table in = {rows, cells, 1, 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, text, strlen(text), end_cell, end_row, &in);
    /* libcsv looks for an open quote only when strict, and strictness refuses a cell like 15". */
    csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, end_cell, end_row, &in) == 0;
    csv_free(&parser);
    if (!closed)
        hpt_refuse(error, "line %d: a quote is never closed", (int)in.start);
    return closed ? json_incref(rows) : NULL;
}

static json_t *column_names(const json_t *row)
{
    json_t *names = json_array(), *cell;
    size_t i;
    json_array_foreach (json_object_get(row, "cells"), i, cell) {
        g_autofree char *name = hpt_name_fold(json_string_value(cell));
        json_array_append_new(names, json_string(name));
    }
    return names;
}

static bool has_columns(const json_t *row, const char *const *required)
{
    json_auto_t *names = column_names(row);
    for (; *required; required++) {
        json_auto_t *name = json_string(*required);
        if (!hpt_json_contains(names, name))
            return false;
    }
    return true;
}

/* The index of the header, or -1. */
static int find_header(const json_t *rows, const char *const *required)
{
    for (size_t i = 0; i < MIN(json_array_size(rows), TITLE_ROWS); i++) {
        const json_t *row = json_array_get(rows, i);
        if (required ? has_columns(row, required) : hpt_json_int(row, "/filled") > 1)
            return (int)i;
    }
    return -1;
}

/* How many rows have as many cells as the header, which the true separator makes greatest. */
static size_t evenness(const json_t *rows, int header)
{
    size_t even = 0,
           width = json_array_size(json_object_get(json_array_get(rows, (size_t)header), "cells"));
    for (size_t i = (size_t)header; header >= 0 && i < json_array_size(rows); i++)
        even += json_array_size(json_object_get(json_array_get(rows, i), "cells")) == width;
    return even;
}

static json_t *name_cells(const json_t *rows, size_t header, GError **error)
{
    json_auto_t *names = column_names(json_array_get(rows, header));
    json_auto_t *records = json_array();
    for (size_t r = header + 1; r < json_array_size(rows); r++) {
        const json_t *row = json_array_get(rows, r);
        int line = (int)hpt_json_int(row, "/line");
        json_t *record = json_pack("{si}", HPT_CSV_LINE, line), *cell;
        json_array_append_new(records, record);
        size_t i;
        json_array_foreach (json_object_get(row, "cells"), i, cell) {
            const char *name = json_string_value(json_array_get(names, i));
            if (!json_string_length(cell) || (name && !*name))
                continue;
            if (!name)
                hpt_refuse(
                    error,
                    "line %d has more cells than the header; quote a cell that holds the separator",
                    line);
            else if (json_object_get(record, name))
                hpt_refuse(error, "two columns are named %s; rename one", name);
            if (!name || json_object_get(record, name))
                return NULL;
            json_object_set(record, name, cell);
        }
    }
    return json_incref(records);
}

/* With no names to look for, a row that stands apart and is as wide as the next may be a title. */
static bool is_sure_header(const json_t *rows, size_t header, GError **error)
{
    const json_t *row = json_array_get(rows, header), *next = json_array_get(rows, header + 1);
    json_int_t line = hpt_json_int(row, "/line"), next_line = hpt_json_int(next, "/line");
    bool apart = next_line > line + 1 &&
                 hpt_json_int(json_array_get(rows, header + 2), "/line") == next_line + 1;
    return !apart || hpt_json_int(next, "/filled") < hpt_json_int(row, "/filled") ||
           hpt_refuse(error,
                      "line %d may be a title or the header; remove the title, or the empty line "
                      "below the header",
                      (int)line);
}

static json_t *read_table(const char *text, const char *const *required, GError **error)
{
    json_auto_t *best = NULL;
    size_t best_evenness = 0;
    int header = -1;
    for (const char *separator = ",;\t"; *separator; separator++) {
        json_auto_t *rows = strchr(text, *separator) ? split_rows(text, *separator, NULL) : NULL;
        int found = find_header(rows, required);
        size_t even = evenness(rows, found);
        /* One column of phrases has a few commas too, but not in most rows. */
        bool plausible =
            required || 2 * even > json_array_size(rows) - MIN((size_t)found, 3) || found == 0;
        if (even > best_evenness && plausible) {
            json_decref(best);
            best = json_incref(rows);
            best_evenness = even;
            header = found;
        }
    }
    if (!best) {
        if (!(best = split_rows(text, ',', error)))
            return NULL;
        header = required ? find_header(best, required) : json_array_size(best) ? 0 : -1;
    }
    if (header >= 0 && (required || is_sure_header(best, (size_t)header, error)))
        return name_cells(best, (size_t)header, error);
    if (header >= 0)
        return NULL;
    g_autofree char *names = required ? g_strjoinv(", ", (char **)required) : NULL;
    hpt_refuse(error, "no row names the columns%s%s", names ? " " : "", names ? names : "");
    return NULL;
}

json_t *hpt_csv_read(const char *path, const char *const *required, GError **error)
{
    g_autofree char *text = hpt_file_read(path, HPT_CSV_MAX_SIZE, error);
    return text ? hpt_csv_parse(text, path, required, error) : NULL;
}

json_t *hpt_csv_parse(const char *text, const char *source, const char *const *required,
                      GError **error)
{
    g_autoptr(GString) lines = hpt_text_replace(text, strlen(text), "\r\n", "\n");
    g_autoptr(GString) plain = hpt_text_replace(lines->str, lines->len, "\u00a0", " ");
    json_t *records = read_table(g_strdelimit(plain->str, "\r", '\n'), required, error);
    if (!records)
        g_prefix_error(error, "%s: ", source);
    return records;
}
