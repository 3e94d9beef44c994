#include "util/likeness.h"

#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

/* Less than agreeing, so that a name's own spelling beats its synonym. */
#define OF_SYNONYMS 0.9

static const char *const whole_synonyms[] = {HPT_WORDS_NEXT_PAGE, HPT_WORDS_CURSOR,
                                             HPT_WORDS_CREATION_TIME, HPT_WORDS_NEEDS_MAXIMUM};
static const char *const part_synonyms[] = {HPT_WORDS_TASK,   HPT_WORDS_ID,
                                            HPT_WORDS_PHASE,  HPT_WORDS_COUNT,
                                            HPT_WORDS_ORIGIN, HPT_WORDS_DESTINATION};

bool hpt_names_agree(const char *a, const char *b)
{
    g_autofree char *left = hpt_name_fold(a), *right = hpt_name_fold(b);
    return *left && g_str_equal(left, right);
}

const char *hpt_agreeing_name(const json_t *names, const char *name)
{
    for (int exactly = 1; exactly >= 0; exactly--) {
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *each = json_string_value(json_array_get(names, i));
            if (each && (exactly ? g_str_equal(each, name) : hpt_names_agree(each, name)))
                return each;
        }
    }
    return NULL;
}

/* A new array of a name's parts, in the singular. A list of synonyms stands for each of them. */
static json_t *parts_of(const char *name)
{
    json_t *parts = json_array();
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        const char *part = singular;
        for (size_t i = 0; i < G_N_ELEMENTS(part_synonyms); i++)
            part = hpt_name_among(singular, part_synonyms[i]) ? part_synonyms[i] : part;
        if (!hpt_name_among(*word, HPT_WORDS_FILLER))
            hpt_add_once(parts, json_string(part));
    }
    return parts;
}

/* Dice's coefficient. A part that one lacks is not held against them if it is `understood`. */
static double share_in_common(const json_t *a, const json_t *b, const json_t *understood)
{
    size_t common = 0, apart = 0;
    for (int side = 0; side < 2; side++) {
        const json_t *own = side ? a : b, *other = side ? b : a;
        for (size_t i = 0; i < json_array_size(own); i++) {
            bool is_common = hpt_json_contains(other, json_array_get(own, i));
            common += is_common;
            apart += !is_common && !hpt_json_contains(understood, json_array_get(own, i));
        }
    }
    return common ? (double)common / (double)(common + apart) : 0;
}

double hpt_name_likeness(const char *a, const char *b, const char *context)
{
    if (hpt_names_agree(a, b))
        return 1;
    for (size_t i = 0; i < G_N_ELEMENTS(whole_synonyms); i++)
        if (hpt_name_among(a, whole_synonyms[i]) && hpt_name_among(b, whole_synonyms[i]))
            return OF_SYNONYMS;
    json_auto_t *left = parts_of(a), *right = parts_of(b),
                *understood = context ? parts_of(context) : NULL;
    return MIN(share_in_common(left, right, understood), OF_SYNONYMS);
}

const char *hpt_name_style(const char *name)
{
    name += strspn(name, "_");
    if (strpbrk(name, "_-"))
        return strchr(name, '_') ? "snake" : "kebab";
    if (g_ascii_isupper(*name))
        return "pascal";
    while (*name && !g_ascii_isupper(*name))
        name++;
    return *name ? "camel" : "plain";
}

char *hpt_name_restyle(const char *name, const char *style)
{
    bool is_pascal = g_str_equal(style, "pascal"), joins = is_pascal || g_str_equal(style, "camel");
    const char *between = g_str_equal(style, "snake")   ? "_"
                          : g_str_equal(style, "kebab") ? "-"
                                                        : "";
    GString *out = g_string_new_len(name, (gssize)strspn(name, "_"));
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (size_t i = 0; words[i]; i++) {
        if (i ? joins : is_pascal)
            words[i][0] = g_ascii_toupper(words[i][0]);
        g_string_append_printf(out, "%s%s", i ? between : "", words[i]);
    }
    return g_string_free(out, FALSE);
}
