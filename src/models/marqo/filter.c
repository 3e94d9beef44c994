/*
 * A filter is judged while it is read, with no tree in between:
 *
 *     any    = all { OR all }
 *     all    = factor { AND factor }
 *     factor = NOT factor | "(" any ")" | field ":" ( word | "(" words ")" | "[" end TO end "]" )
 */
#include "models/marqo/filter.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* The catalog's bound. It also bounds the recursion. */
enum {
    LONGEST_FILTER = 512
};

typedef struct reader {
    const char *at;
    const json_t *document;
    bool exact, broken;
} reader;

static bool take(reader *in, char mark)
{
    if (*in->at != mark)
        return false;
    in->at++;
    return true;
}

static void require(reader *in, bool condition)
{
    in->broken |= !condition;
}

static void skip_spaces(reader *in)
{
    in->at += strspn(in->at, " ");
}

static bool take_keyword(reader *in, const char *keyword)
{
    skip_spaces(in);
    size_t length = strlen(keyword);
    if (!g_str_has_prefix(in->at, keyword) || (in->at[length] != ' ' && in->at[length] != '('))
        return false;
    in->at += length;
    skip_spaces(in);
    return true;
}

/* The text (new) before the first of `stops` that is not escaped. It may not be empty. */
static char *take_until(reader *in, const char *stops)
{
    GString *text = g_string_new(NULL);
    while (*in->at && !strchr(stops, *in->at)) {
        if (in->at[0] == '\\' && in->at[1])
            in->at++;
        g_string_append_c(text, *in->at++);
    }
    require(in, text->len > 0);
    return g_string_free(text, FALSE);
}

/* NAN, which equals nothing, if the text is not a number. */
static double number_in(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return *text && !*end ? number : NAN;
}

static double take_range_end(reader *in, double open)
{
    g_autofree char *text = take_until(in, " ]");
    double end = g_str_equal(text, "*") ? open : number_in(text);
    require(in, !isnan(end));
    return end;
}

/* What a term asks for. One value is also the range from that number to itself. */
typedef struct term {
    const char *text; /* NULL for a range */
    double low, high;
    bool exact;
} term;

static bool matches(const term *wanted, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (matches(wanted, json_array_get(value, i)))
            return true;
    if (json_is_number(value))
        return wanted->low <= json_number_value(value) && json_number_value(value) <= wanted->high;
    if (json_is_boolean(value))
        return g_strcmp0(wanted->text, json_is_true(value) ? "true" : "false") == 0;
    if (!json_is_string(value) || !wanted->text)
        return false;
    g_autofree char *ours = g_utf8_casefold(wanted->text, -1),
                    *theirs = g_utf8_casefold(json_string_value(value), -1);
    return wanted->exact ? g_str_equal(wanted->text, json_string_value(value))
                         : g_str_equal(ours, theirs);
}

static bool read_term(reader *in)
{
    g_autofree char *field = take_until(in, ": ()");
    const json_t *value = json_object_get(in->document, field);
    require(in, take(in, ':'));
    if (take(in, '[')) {
        double low = take_range_end(in, -INFINITY);
        require(in, take_keyword(in, "TO"));
        double high = take_range_end(in, INFINITY);
        require(in, take(in, ']'));
        return matches(&(term){NULL, low, high}, value);
    }
    bool grouped = take(in, '(');
    g_autofree char *text = take_until(in, grouped ? ")" : " ()");
    require(in, !grouped || take(in, ')'));
    return matches(&(term){text, number_in(text), number_in(text), in->exact}, value);
}

static bool read_any(reader *in);

static bool read_factor(reader *in)
{
    if (take_keyword(in, "NOT"))
        return !read_factor(in);
    if (!take(in, '('))
        return read_term(in);
    bool passes = read_any(in);
    require(in, take(in, ')'));
    return passes;
}

static bool read_all(reader *in)
{
    bool passes = read_factor(in);
    while (take_keyword(in, "AND"))
        passes &= read_factor(in);
    return passes;
}

static bool read_any(reader *in)
{
    bool passes = read_all(in);
    while (take_keyword(in, "OR"))
        passes |= read_all(in);
    return passes;
}

/* Returns whether the filter parses; only then does `passes` mean anything. */
static bool judge(const char *filter, const json_t *document, bool exact, bool *passes)
{
    if (g_utf8_strlen(filter, -1) > LONGEST_FILTER)
        return false;
    reader in = {filter, document, exact};
    *passes = read_any(&in);
    return !in.broken && !*in.at;
}

bool hpt_filter_parses(const char *filter)
{
    bool passes;
    return judge(filter, NULL, false, &passes);
}

bool hpt_filter_passes(const char *filter, const json_t *document, bool exact)
{
    bool passes;
    return !judge(filter, document, exact, &passes) || passes;
}
