#include "openapi/jsonschema/ecma.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define IS_SURROGATE(code) ((code) >= 0xd800 && (code) <= 0xdfff)
#define JOINED(high, low) (0x10000 + (((high)-0xd800) << 10) + ((low)-0xdc00))
/* PCRE refuses a surrogate by its number. By its category it is allowed, and matches nothing. */
#define A_SURROGATE "\\p{Cs}"

/* PCRE knows Unicode's general categories only by their short names. */
static const char *const categories[][2] = {
    {"Letter", "L"},
    {"Cased_Letter", "L&"},
    {"LC", "L&"},
    {"Uppercase_Letter", "Lu"},
    {"Lowercase_Letter", "Ll"},
    {"Titlecase_Letter", "Lt"},
    {"Modifier_Letter", "Lm"},
    {"Other_Letter", "Lo"},
    {"Mark", "M"},
    {"Combining_Mark", "M"},
    {"Nonspacing_Mark", "Mn"},
    {"Spacing_Mark", "Mc"},
    {"Enclosing_Mark", "Me"},
    {"Number", "N"},
    {"Decimal_Number", "Nd"},
    {"digit", "Nd"},
    {"Letter_Number", "Nl"},
    {"Other_Number", "No"},
    {"Punctuation", "P"},
    {"punct", "P"},
    {"Connector_Punctuation", "Pc"},
    {"Dash_Punctuation", "Pd"},
    {"Open_Punctuation", "Ps"},
    {"Close_Punctuation", "Pe"},
    {"Initial_Punctuation", "Pi"},
    {"Final_Punctuation", "Pf"},
    {"Other_Punctuation", "Po"},
    {"Symbol", "S"},
    {"Math_Symbol", "Sm"},
    {"Currency_Symbol", "Sc"},
    {"Modifier_Symbol", "Sk"},
    {"Other_Symbol", "So"},
    {"Separator", "Z"},
    {"Space_Separator", "Zs"},
    {"Line_Separator", "Zl"},
    {"Paragraph_Separator", "Zp"},
    {"Other", "C"},
    {"Control", "Cc"},
    {"cntrl", "Cc"},
    {"Format", "Cf"},
    {"Surrogate", "Cs"},
    {"Private_Use", "Co"},
    {"Unassigned", "Cn"},
    {"Assigned", "^Cn"},
};

typedef struct translator {
    const char *at;
    GString *out;
    size_t most, dropped;
} translator;

static size_t code_unit(const char *at, gunichar *code)
{
    if (!g_str_has_prefix(at, "\\u"))
        return 0;
    bool braced = at[2] == '{';
    size_t digits = strspn(at + 2 + braced, HEX_DIGITS);
    if (braced ? !digits || digits > 8 || at[3 + digits] != '}' : digits < 4)
        return 0;
    g_autofree char *number = g_strndup(at + 2 + braced, braced ? digits : 4);
    *code = (gunichar)strtoul(number, NULL, 16);
    return braced ? digits + 4 : 6;
}

size_t hpt_ecma_code_point(const char *at, gunichar *code)
{
    gunichar low = 0;
    size_t first = code_unit(at, code);
    size_t second = first && *code >> 10 == 0xd800 >> 10 ? code_unit(at + first, &low) : 0;
    if (!second || low >> 10 != 0xdc00 >> 10)
        return first;
    *code = JOINED(*code, low);
    return first + second;
}

static void copy(translator *t, size_t length)
{
    g_string_append_len(t->out, t->at, (gssize)length);
    t->at += length;
}

static void replace(translator *t, size_t length, const char *text)
{
    g_string_append(t->out, text);
    t->at += length;
}

/* \p{General_Category=Letter} is \p{L}, and \p{Script=Greek} is \p{Greek}. */
static void translate_property(translator *t, const char *close)
{
    g_autofree char *whole = g_strndup(t->at + 3, (size_t)(close - t->at - 3));
    const char *name = strchr(whole, '=') ? strchr(whole, '=') + 1 : whole;
    for (size_t i = 0; i < G_N_ELEMENTS(categories); i++)
        if (g_str_equal(categories[i][0], name))
            name = categories[i][1];
    g_string_append_printf(t->out, "\\%c{%s}", t->at[1], name);
    t->at = close + 1;
}

static bool starts_set(const char *at)
{
    return *at == '\\' && at[1] && strchr("dDsSwWpP", at[1]);
}

static void translate_character(translator *t)
{
    gunichar code;
    size_t length = hpt_ecma_code_point(t->at, &code);
    bool property = g_str_has_prefix(t->at, "\\p{") || g_str_has_prefix(t->at, "\\P{");
    if (length && IS_SURROGATE(code)) {
        replace(t, length, A_SURROGATE);
    } else if (length) {
        g_string_append_printf(t->out, "\\x{%x}", code);
        t->at += length;
    } else if (property && strchr(t->at, '}')) {
        translate_property(t, strchr(t->at, '}'));
    } else if (g_str_has_prefix(t->at, "\\v")) {
        replace(t, 2, "\\x0b");
    } else {
        const char *last = t->at + (*t->at == '\\' && t->at[1]);
        copy(t, (size_t)(g_utf8_find_next_char(last, NULL) - t->at));
    }
}

/*
 * A range with a surrogate at an end keeps the characters that it has. Engines differ on whether 😀
 * is made of surrogates, so a class matches it with such a range and a negated one does too.
 */
static void translate_class_item(translator *t, bool negated)
{
    size_t start = t->out->len;
    gunichar low = 0, high = 0;
    bool set = starts_set(t->at), cut = hpt_ecma_code_point(t->at, &low) && IS_SURROGATE(low);
    translate_character(t);
    if (*t->at != '-' || !t->at[1] || t->at[1] == ']')
        return;
    /* Beside a set such as \w, a hyphen stands for itself. */
    if (set || starts_set(t->at + 1)) {
        replace(t, 1, "\\-");
        return;
    }
    size_t length = hpt_ecma_code_point(++t->at, &high);
    bool cut_above = length && IS_SURROGATE(high);
    if (cut_above) {
        replace(t, length, cut ? "" : "-\\x{d7ff}");
    } else {
        if (cut)
            g_string_append(g_string_truncate(t->out, start), "\\x{e000}");
        g_string_append_c(t->out, '-');
        translate_character(t);
    }
    if ((cut || cut_above) && !negated)
        g_string_append(t->out, "\\x{10000}-\\x{10ffff}");
}

static void translate_class(translator *t)
{
    bool negated = t->at[1] == '^';
    copy(t, 1 + negated);
    /* PCRE takes [.a.] for a POSIX name, and the bracket of []a] for a member. */
    if (*t->at && strchr(".:=]", *t->at)) {
        g_string_append_c(t->out, '\\');
        translate_class_item(t, negated);
    }
    while (*t->at && *t->at != ']') {
        size_t name = g_str_has_prefix(t->at, "[:") ? 2 + strspn(t->at + 2, G_CSET_a_2_z "^") : 0;
        if (name && g_str_has_prefix(t->at + name, ":]")) {
            copy(t, name + 2);
            continue;
        }
        g_string_append(t->out, *t->at == '[' ? "\\" : "");
        translate_class_item(t, negated);
    }
    copy(t, *t->at == ']');
}

/* The length of one half of a surrogate pair: an escape, or a class of one range of them. */
static size_t surrogate_half(const char *at, gunichar base, gunichar range[2])
{
    bool class = *at == '[';
    size_t length = code_unit(at + class, &range[0]);
    range[1] = range[0];
    if (length && class) {
        size_t second = at[1 + length] == '-' ? code_unit(at + 2 + length, &range[1]) : 0;
        length = second && at[2 + length + second] == ']' ? length + second + 3 : 0;
    }
    return range[0] >> 10 == base >> 10 && range[1] >> 10 == base >> 10 ? length : 0;
}

/* [\ud800-\udbff][\udc00-\udfff] is one character to us, whose strings are not UTF-16. */
static bool translate_pair(translator *t)
{
    gunichar high[2] = {0}, low[2] = {0};
    size_t first = surrogate_half(t->at, 0xd800, high);
    size_t second = first ? surrogate_half(t->at + first, 0xdc00, low) : 0;
    if (!second)
        return false;
    g_string_append_printf(t->out, "[\\x{%x}-\\x{%x}]", JOINED(high[0], low[0]),
                           JOINED(high[1], low[1]));
    t->at += first + second;
    return true;
}

static void translate_count(translator *t)
{
    size_t lower = strspn(t->at + 1, G_CSET_DIGITS);
    size_t upper = lower && t->at[1 + lower] == ',' ? strspn(t->at + 2 + lower, G_CSET_DIGITS) : 0;
    size_t count =
        upper && t->at[2 + lower + upper] == '}' ? strtoul(t->at + 2 + lower, NULL, 10) : 0;
    bool drops = count > t->most && count >= strtoul(t->at + 1, NULL, 10);
    copy(t, drops ? 2 + lower : 1);
    if (drops) {
        t->at += upper;
        t->dropped = MIN(t->dropped, count);
    }
}

/* ECMAScript allows more characters in a group's name than PCRE does, and longer names. */
static bool translate_name(translator *t)
{
    bool named = g_str_has_prefix(t->at, "\\k<") ||
                 (g_str_has_prefix(t->at, "(?<") && !strchr("=!", t->at[3]));
    size_t length = named ? strcspn(t->at + 3, ">()[]\\ ") : 0;
    if (!length || t->at[3 + length] != '>' ||
        (length <= 32 && strspn(t->at + 3, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") == length))
        return false;
    g_autofree char *name = g_strndup(t->at + 3, length);
    copy(t, 3);
    g_string_append_printf(t->out, "n%x", g_str_hash(name));
    t->at += length;
    return true;
}

char *hpt_ecma_to_pcre(const char *source, size_t most, size_t *dropped)
{
    translator t = {source, g_string_new(NULL), most, *dropped};
    while (*t.at) {
        if (translate_pair(&t) || translate_name(&t))
            continue;
        if (g_str_has_prefix(t.at, "[^]"))
            replace(&t, 3, "[\\s\\S]");
        else if (g_str_has_prefix(t.at, "[]") && !strchr(t.at + 2, ']'))
            replace(&t, 2, A_SURROGATE);
        else if (*t.at == '[')
            translate_class(&t);
        else if (*t.at == '{')
            translate_count(&t);
        else
            translate_character(&t);
    }
    *dropped = t.dropped;
    return g_string_free(t.out, FALSE);
}
