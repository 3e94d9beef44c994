#include "machines/compare/nouns.h"

#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <hippothesis/choices.h>

static bool is_verb(const char *segment, bool may_be_action)
{
    g_autofree char *snake = hpt_name_snake(segment), *singular = hpt_name_singular(segment);
    if (!g_str_equal(snake, singular))
        return hpt_name_among(singular, HPT_WORDS_COPYING) && may_be_action;
    return may_be_action || hpt_name_has(segment, HPT_WORDS_VERB_IN_PATH);
}

const char *hpt_operation_noun(const char *operation)
{
    const char *path = strchr(operation, '/');
    g_auto(GStrv) segments = g_strsplit_set(path ? path : "", "/:", -1);
    const char *noun = NULL;
    for (char **each = segments; *each; each++) {
        if (!**each || strchr(*each, '{'))
            continue;
        bool may_be_action = !each[1] && g_str_has_prefix(operation, "POST") && each > segments &&
                             strchr(each[-1], '{');
        /* What a search within an instance lists is not that instance's kind. */
        bool searches_within =
            each > segments && strchr(each[-1], '{') && hpt_name_has(*each, HPT_WORDS_ASKING);
        if (!noun || searches_within || !is_verb(*each, may_be_action))
            noun = *each;
    }
    g_autofree char *singular = hpt_name_singular(noun ? noun : "");
    return g_intern_string(*singular ? singular : "resource");
}

const char *hpt_noun_below(const char *noun, const char *key)
{
    g_autofree char *singular = hpt_name_singular(key);
    return !*singular || hpt_name_among(singular, HPT_WORDS_HOLDER) ? noun
                                                                    : g_intern_string(singular);
}

bool hpt_key_is_own_id(const char *key)
{
    return hpt_text_matches(HPT_OWN_ID_KEY_PATTERN, key);
}

bool hpt_key_is_id(const char *key)
{
    return hpt_text_matches(HPT_ID_KEY_PATTERN, key);
}

bool hpt_names_bundle(const char *name, const char *label)
{
    g_autofree char *bundle = g_strndup(label, strcspn(label, HPT_DIGITS "# ")),
                    *snake = hpt_name_snake(name);
    const char *last = strrchr(bundle, '_');
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        if (g_str_equal(singular, last ? last + 1 : bundle))
            return true;
    }
    return false;
}
