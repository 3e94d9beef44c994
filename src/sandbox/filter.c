/* Filters are short, so one is parsed afresh for each document and judged on the way. */
#include "sandbox/filter.h"

#include <math.h>

#define MAX_DEPTH 512

typedef struct reader {
    const hpt_sb_stack *stack;
    const char *at, *end; /* the text has a NUL at `end` */
    const json_t *document;
    unsigned depth;
    bool broken;
} reader;

/* A value to equal, or else a range. */
typedef struct term {
    GString *value;
    double low, high;
} term;

static bool fail(reader *in)
{
    in->broken = true;
    return false;
}

static void skip_spaces(reader *in)
{
    in->at += strspn(in->at, " ");
}

static bool eat(reader *in, char symbol)
{
    bool there = *in->at == symbol;
    in->at += there;
    return there;
}

static bool eat_keyword(reader *in, const char *keyword)
{
    skip_spaces(in);
    size_t length = strlen(keyword);
    bool there =
        g_str_has_prefix(in->at, keyword) && (in->at[length] == ' ' || in->at[length] == '(');
    in->at += there ? length : 0;
    return there;
}

/* Reads at least one character, up to any of `stops` that no backslash escapes. */
static GString *read_word(reader *in, const char *stops)
{
    GString *word = g_string_new(NULL);
    while (in->at < in->end && !(*in->at && strchr(stops, *in->at))) {
        if (eat(in, '\\') && in->at == in->end)
            fail(in);
        else
            g_string_append_c(word, *in->at++);
    }
    if (word->len == 0)
        fail(in);
    return word;
}

/* NAN, which equals nothing, unless the word is a number. */
static double number_in(const GString *word)
{
    char *end;
    double number = g_ascii_strtod(word->str, &end);
    bool decimal = word->len && strspn(word->str, "0123456789+-.eE") == word->len;
    return decimal && !*end ? number : NAN;
}

static double read_bound(reader *in, double open)
{
    skip_spaces(in);
    g_autoptr(GString) word = read_word(in, " ]");
    double bound = g_str_equal(word->str, "*") ? open : number_in(word);
    if (isnan(bound))
        fail(in);
    skip_spaces(in);
    return bound;
}

/* A character at a time, since either text may hold a NUL. */
static bool same_text(const reader *in, const GString *word, const char *text, size_t length)
{
    const char *a = word->str, *a_end = a + word->len, *b = text, *b_end = text + length;
    for (; a < a_end && b < b_end; a = g_utf8_next_char(a), b = g_utf8_next_char(b)) {
        gunichar x = g_utf8_get_char(a), y = g_utf8_get_char(b);
        if (x != y &&
            (in->stack->dialect.exact_filter_case || g_unichar_tolower(x) != g_unichar_tolower(y)))
            return false;
    }
    return a == a_end && b == b_end;
}

static bool matches(const reader *in, const term *wanted, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (matches(in, wanted, json_array_get(value, i)))
            return true;
    if (json_is_number(value)) {
        double number = json_number_value(value);
        if (wanted->value)
            return number == number_in(wanted->value);
        if (number == wanted->high && hpt_sb_bug(in->stack, "range-filter-excludes-its-top"))
            return false;
        return number >= wanted->low && number <= wanted->high;
    }
    if (!wanted->value)
        return false;
    if (json_is_boolean(value)) {
        const char *word = json_is_true(value) ? "true" : "false";
        return same_text(in, wanted->value, word, strlen(word));
    }
    return json_is_string(value) &&
           same_text(in, wanted->value, json_string_value(value), json_string_length(value));
}

static bool read_term(reader *in)
{
    g_autoptr(GString) field = read_word(in, ": ()");
    g_autoptr(GString) value = NULL;
    term wanted = {0};
    if (!eat(in, ':'))
        return fail(in);
    if (eat(in, '[')) {
        wanted.low = read_bound(in, -INFINITY);
        if (!eat_keyword(in, "TO"))
            return fail(in);
        wanted.high = read_bound(in, INFINITY);
        if (!eat(in, ']'))
            return fail(in);
    } else {
        bool bracketed = eat(in, '(');
        wanted.value = value = read_word(in, bracketed ? ")" : " ()");
        if (bracketed && !eat(in, ')'))
            return fail(in);
    }
    return matches(in, &wanted, json_object_getn(in->document, field->str, field->len));
}

static bool read_alternatives(reader *in);

static bool read_factor(reader *in)
{
    bool negated = false, passes;
    while (eat_keyword(in, "NOT"))
        negated = !negated;
    if (eat(in, '(')) {
        if (++in->depth > MAX_DEPTH)
            return fail(in);
        passes = read_alternatives(in);
        in->depth--;
        if (!eat(in, ')'))
            return fail(in);
    } else {
        passes = read_term(in);
    }
    return passes != negated;
}

static bool read_conditions(reader *in)
{
    bool passes = read_factor(in);
    while (!in->broken && eat_keyword(in, "AND"))
        passes &= read_factor(in);
    return passes;
}

static bool read_alternatives(reader *in)
{
    bool passes = read_conditions(in);
    while (!in->broken && eat_keyword(in, "OR"))
        passes |= read_conditions(in);
    return passes;
}

bool hpt_sb_filter(const hpt_sb_stack *stack, const json_t *filter, json_t *documents)
{
    if (!json_is_string(filter))
        return false;
    const char *text = json_string_value(filter);
    const reader start = {stack, text, text + json_string_length(filter)};
    reader in = start;
    read_alternatives(&in);
    if (in.broken || in.at != in.end)
        return false;
    for (size_t i = json_array_size(documents); i-- > 0;) {
        in = start;
        in.document = json_array_get(documents, i);
        if (!read_alternatives(&in))
            json_array_remove(documents, i);
    }
    return true;
}
