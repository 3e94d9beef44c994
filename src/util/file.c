#include "util/file.h"

#include <errno.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Reads in pieces, so that a pipe works and an endless one is refused at the limit. */
static bool read_bounded(const char *path, size_t limit, GString *text, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    char piece[BUFSIZ];
    for (size_t got; file && text->len <= limit && (got = fread(piece, 1, sizeof piece, file));)
        g_string_append_len(text, piece, (gssize)got);
    if (!file || ferror(file))
        return hpt_refuse(error, "%s: %s", path, g_strerror(errno));
    if (text->len <= limit)
        return true;
    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return hpt_refuse(error, "%s: larger than the limit of %s", path, size);
}

char *hpt_file_read(const char *path, size_t limit, GError **error)
{
    static const char byte_order_mark[] = "\ufeff";
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_bounded(path, limit, text, error))
        return NULL;
    const char *bad;
    if (!g_utf8_validate_len(text->str, text->len, &bad)) {
        int line = 1;
        for (const char *at = text->str; at < bad; at++)
            line += *at == '\n';
        hpt_refuse(error, "%s: line %d is not UTF-8 text; save the file as UTF-8", path, line);
        return NULL;
    }
    if (g_str_has_prefix(text->str, byte_order_mark))
        g_string_erase(text, 0, sizeof byte_order_mark - 1);
    return g_string_free(g_steal_pointer(&text), FALSE);
}

bool hpt_file_write(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return hpt_refuse(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}
