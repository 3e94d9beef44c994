#include "models/marqo/text.h"

#include <glib.h>

char *hpt_normalise(const char *text)
{
    g_autofree char *decomposed = g_utf8_normalize(text, -1, G_NORMALIZE_NFD);
    g_autoptr(GString) bare = g_string_new(NULL);
    for (const char *at = decomposed; *at; at = g_utf8_next_char(at))
        if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_NON_SPACING_MARK)
            g_string_append_unichar(bare, g_unichar_tolower(g_utf8_get_char(at)));
    return g_utf8_normalize(bare->str, -1, G_NORMALIZE_NFC);
}

bool hpt_same_query(const char *a, const char *b)
{
    g_autofree char *first = hpt_normalise(a);
    g_autofree char *second = hpt_normalise(b);
    return g_str_equal(first, second);
}
