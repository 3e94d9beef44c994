#include "util/names.h"

char *hpt_name_fold(const char *name)
{
    GString *folded = g_string_new(NULL);
    for (; *name; name = g_utf8_next_char(name))
        if (g_unichar_isalnum(g_utf8_get_char(name)))
            g_string_append_unichar(folded, g_unichar_tolower(g_utf8_get_char(name)));
    return g_string_free(folded, FALSE);
}

static bool among(const char *word, const char *words)
{
    g_auto(GStrv) all = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)all, word);
}

bool hpt_name_among(const char *name, const char *words)
{
    g_autofree char *folded = hpt_name_fold(name);
    return among(folded, words);
}

char *hpt_name_snake(const char *name)
{
    GString *snake = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (snake->len &&
            (!g_ascii_isalnum(at[-1]) || (g_ascii_isupper(*at) && g_ascii_islower(at[-1]))))
            g_string_append_c(snake, '_');
        g_string_append_c(snake, g_ascii_tolower(*at));
    }
    return g_string_free(snake, FALSE);
}

bool hpt_name_has(const char *name, const char *words)
{
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    for (char **part = parts; *part; part++)
        if (among(*part, words))
            return true;
    return false;
}

char *hpt_name_singular(const char *name)
{
    /* The first that fits wins. */
    static const char *const endings[][2] = {
        {"indices", "index"},   {"people", "person"}, {"aliases", "alias"},
        {"statuses", "status"}, {"movies", "movie"},  {"caches", "cache"},
        {"ies", "y"},           {"lves", "lf"},       {"sses", "ss"},
        {"xes", "x"},           {"ches", "ch"},       {"shes", "sh"},
        {"ss", "ss"},           {"us", "us"},         {"s", ""},
    };
    g_autofree char *snake = hpt_name_snake(name);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(snake, endings[i][0]))
            return g_strdup_printf("%.*s%s", (int)(strlen(snake) - strlen(endings[i][0])), snake,
                                   endings[i][1]);
    return g_steal_pointer(&snake);
}
