#include "resources/description/nouns.h"

#include "util/names.h"

char *hpt_noun_from_end(const char *name, int back)
{
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    int at = (int)g_strv_length(words) - 1 - back;
    return hpt_name_singular(at >= 0 ? words[at] : "");
}

json_t *hpt_nouns_of(const hpt_document *document)
{
    json_t *nouns = json_object();
    for (size_t i = 0; i < document->operation_count; i++) {
        g_auto(GStrv) pieces = g_strsplit(document->operations[i].path, "/", -1);
        bool is_top = true;
        for (char **piece = pieces; piece[0] && piece[1]; piece++) {
            g_autofree char *noun =
                *piece[1] == '{' && **piece != '{' ? hpt_noun_from_end(*piece, 0) : NULL;
            if (noun && *noun && !json_is_true(json_object_get(nouns, noun)))
                json_object_set_new(nouns, noun, json_boolean(is_top));
            is_top &= !noun;
        }
    }
    return nouns;
}
