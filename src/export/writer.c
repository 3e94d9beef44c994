#include "export/writer.h"

#include "util/macros.h"
#include "util/text.h"

#include <math.h>

#define INDENT 4
#define COMMENT_WIDTH 96
#define LONGEST_COMMENT 700

void hpt_write_line(hpt_writer *writer, const char *format, ...)
{
    HPT_FORMATTED(line, format);
    g_string_append_printf(writer->out, "%*s%s\n", *line ? writer->depth * INDENT : 0, "", line);
}

void hpt_write_comment(hpt_writer *writer, const char *text)
{
    g_autofree char *safe = hpt_printable(text, LONGEST_COMMENT);
    const char *rest = safe;
    do {
        size_t length = strlen(rest), width = COMMENT_WIDTH - (size_t)writer->depth * INDENT;
        const char *space = length > width ? memrchr(rest, ' ', width) : NULL;
        length = space && space > rest ? (size_t)(space - rest) : length;
        hpt_write_line(writer, "#%s%.*s", length ? " " : "", (int)length, rest);
        rest += length + (rest[length] == ' ');
    } while (*rest);
}

/* Comments are no use of a word. */
static bool uses(const char *text, const char *word)
{
    g_autofree char *pattern = g_strdup_printf("^\\s*+(?!#).*\\b%s\\b", word);
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

void hpt_write_runtime(hpt_writer *writer, const char *runtime)
{
    g_auto(GStrv) parts = g_regex_split_simple("^ *#:", runtime, G_REGEX_MULTILINE, 0);
    g_autofree bool *is_needed = g_new0(bool, g_strv_length(parts));
    g_autoptr(GString) used = g_string_new(writer->out->str);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 1; parts[i]; i++) {
            g_autofree char *word = g_strstrip(g_strndup(parts[i], strcspn(parts[i], "\n")));
            if (is_needed[i] || (*word && !uses(used->str, word)))
                continue;
            is_needed[i] = has_grown = true;
            g_string_append(used, strchr(parts[i], '\n'));
        }
    }
    for (size_t i = 1; parts[i]; i++)
        g_string_append(writer->out, is_needed[i] ? strchr(parts[i], '\n') + 1 : "");
}

const char *hpt_seconds_text(hpt_script *script, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return hpt_script_printf(
        script, "%s", g_ascii_formatd(text, sizeof text, "%.7g", ceil(seconds * 1000) / 1000));
}
