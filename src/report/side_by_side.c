#include "report/side_by_side.h"

#include "report/diff.h"
#include "util/json_edit.h"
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

void hpt_append_side_by_side(GString *out, const json_t *finding)
{
    const json_t *reference = hpt_json_at(finding, "/responses/reference"),
                 *target = hpt_json_at(finding, "/responses/target");
    if (!json_is_object(reference) || !json_is_object(target))
        return;
    json_auto_t *rows = hpt_diff(reference, target);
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
