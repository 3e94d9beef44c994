#include "report/side_by_side.h"

#include "report/diff.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

#define COLUMN 48
#define MOST_ROWS 40
#define DEEPEST_INDENT 8

static char *cell_of(const json_t *row, const char *side)
{
    int depth = (int)CLAMP(hpt_json_int(row, "/depth") - 1, 0, DEEPEST_INDENT);
    g_autofree char *text = g_strdup_printf("%*s%s", 2 * depth, "", hpt_json_text(row, side));
    return hpt_printable(text, COLUMN - 2);
}

static void append_row(GString *out, char mark, const char *left, const char *right)
{
    g_autofree char *line = g_strdup_printf(
        "     %c %s%*s %s", mark, left, (int)MAX(COLUMN - g_utf8_strlen(left, -1), 0), "", right);
    g_string_append_printf(out, "%s\n", g_strchomp(line));
}

/* The rows (new) of the largest part on the way to the finding's place that there is room for. */
static json_t *rows_around(const json_t *reference, const json_t *target, char **keys)
{
    json_auto_t *rows = hpt_diff(reference, target);
    if (json_array_size(rows) <= MOST_ROWS + 2 || !*keys)
        return json_incref(rows);
    g_autoptr(GString) down = g_string_new(NULL);
    hpt_json_pointer_append(down, *keys);
    const json_t *left = hpt_json_at(reference, down->str), *right = hpt_json_at(target, down->str);
    bool goes_on = (json_is_object(left) && json_is_object(right)) ||
                   (json_is_array(left) && json_is_array(right));
    return goes_on ? rows_around(left, right, keys + 1) : json_incref(rows);
}

void hpt_append_side_by_side(GString *out, const json_t *finding)
{
    const json_t *reference = hpt_json_at(finding, "/responses/reference"),
                 *target = hpt_json_at(finding, "/responses/target");
    if (!json_is_object(reference) || !json_is_object(target))
        return;
    g_auto(GStrv) keys = hpt_pointer_keys(hpt_json_text(finding, "/path"));
    json_auto_t *rows = rows_around(reference, target, keys);
    append_row(out, ' ', "the reference", "the target");
    /* The first and the last row are the braces of the whole. */
    for (size_t i = 1; i + 1 < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (i > MOST_ROWS) {
            g_string_append(out, "       … the rest is in report.json\n");
            break;
        }
        g_autofree char *left = cell_of(row, "/expected"), *right = cell_of(row, "/observed");
        append_row(out, hpt_text_is(row, "/kind", "changed") ? '!' : ' ', left, right);
    }
}
