#include "util/text.h"

#include "util/error.h"

bool hpt_is_printable(gunichar character)
{
    return character == ' ' || (g_unichar_isprint(character) && !g_unichar_isspace(character));
}

char *hpt_printable(const char *text, size_t most)
{
    return hpt_escape_unless(text, most, hpt_is_printable);
}

char *hpt_escape_unless(const char *text, size_t most, bool (*stays)(gunichar character))
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    const char *at = valid;
    for (size_t count = 0; *at && (!most || count < most); at = g_utf8_next_char(at), count++) {
        gunichar character = g_utf8_get_char(at);
        if (stays(character)) {
            g_string_append_unichar(out, character);
            continue;
        }
        g_autofree gunichar2 *halves = g_ucs4_to_utf16(&character, 1, NULL, NULL, NULL);
        for (const gunichar2 *half = halves; half && *half; half++)
            g_string_append_printf(out, "\\u%04x", *half);
    }
    return g_string_free(g_string_append(out, *at ? "…" : ""), FALSE);
}

GString *hpt_text_replace(const char *text, size_t length, const char *from, const char *to)
{
    GString *out = g_string_sized_new(length);
    const char *end = text + length, *found;
    for (size_t size = strlen(from);
         size && (found = memmem(text, (size_t)(end - text), from, size)); text = found + size)
        g_string_append(g_string_append_len(out, text, found - text), to);
    return g_string_append_len(out, text, end - text);
}

bool hpt_is_one_line(const char *text)
{
    return g_utf8_validate(text, -1, NULL) && !strpbrk(text, "\r\n");
}

const GRegex *hpt_regex(const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (char *)pattern,
                            g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
    return g_hash_table_lookup(compiled, pattern);
}

bool hpt_text_matches(const char *pattern, const char *text)
{
    return g_regex_match(hpt_regex(pattern), text, 0, NULL);
}

GPtrArray *hpt_regexes_new(const char *what, char **patterns, GError **error)
{
    g_autoptr(GPtrArray) regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (; patterns && *patterns; patterns++) {
        g_autoptr(GError) problem = NULL;
        GRegex *regex = g_regex_new(*patterns, 0, 0, &problem);
        if (!regex) {
            hpt_refuse(error, "%s: %s", what, problem->message);
            return NULL;
        }
        g_ptr_array_add(regexes, regex);
    }
    return g_steal_pointer(&regexes);
}

/* How many letters must be added, dropped, changed or swapped, or `most` + 1 if that is more. */
static unsigned slips_between(const char *a, const char *b, unsigned most)
{
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b))
        a++, b++;
    if (!*a && !*b)
        return 0;
    if (!most)
        return 1;
    const unsigned skips[][2] = {{1, 0}, {0, 1}, {1, 1}, {2, 2}};
    bool swapped = *a && *b && a[0] == b[1] && a[1] == b[0];
    const bool possible[] = {*a, *b, *a && *b, swapped};
    unsigned least = most;
    for (size_t i = 0; i < G_N_ELEMENTS(skips); i++) {
        unsigned rest =
            possible[i] ? slips_between(a + skips[i][0], b + skips[i][1], most - 1) : most;
        least = MIN(least, rest);
    }
    return least + 1;
}

char *hpt_did_you_mean(const char *given, char *const *choices)
{
    /* Two slips make almost any short word of any other. */
    unsigned most = strlen(given) < 8 ? 1 : 2, least = most + 1;
    const char *nearest = NULL;
    for (; *choices; choices++) {
        unsigned slips = slips_between(given, *choices, most);
        if (slips < least) {
            least = slips;
            nearest = *choices;
        }
    }
    return nearest ? g_strdup_printf(" (did you mean %s?)", nearest) : g_strdup("");
}
