#include "machines/laws/list_matching.h"

#include "models/store/compare.h"
#include "util/macros.h"
#include "util/names.h"
#include "util/text.h"

#include <math.h>

/* A column of 32 bits keeps whole numbers up to here, and others to about this share. */
#define LARGEST_EXACT (1 << 24)
#define PRECISION 1e-6
/* A day, and the furthest that a time zone is from UTC. */
#define ANY_ZONE (38 * G_TIME_SPAN_HOUR)
#define DATE_LENGTH (sizeof "2000-01-01" - 1)

static void gather(const json_t *value, const char *field, json_t *values)
{
    const char *dot = strchr(field, '.');
    for (size_t i = 0; i < json_array_size(value); i++)
        gather(json_array_get(value, i), field, values);
    if (json_object_get(value, field) && *field)
        gather(json_object_get(value, field), "", values);
    else if (json_is_object(value) && dot)
        gather(json_object_getn(value, field, (size_t)(dot - field)), dot + 1, values);
    else if (!*field && (json_is_string(value) || json_is_number(value) || json_is_boolean(value)))
        json_array_append(values, (json_t *)value);
}

json_t *hpt_field_values(const json_t *item, const char *field)
{
    json_t *values = json_array();
    gather(item, field, values);
    return values;
}

const json_t *hpt_field_value(const json_t *item, const char *field)
{
    json_auto_t *values = hpt_field_values(item, field);
    return json_array_size(values) == 1 ? json_array_get(values, 0) : NULL;
}

static bool is_time(const json_t *value)
{
    return hpt_text_matches("^\\d{4}-\\d\\d-\\d\\d", hpt_json_text(value, "")) &&
           hpt_is_time(value);
}

bool hpt_is_plain_value(const json_t *value)
{
    const char *text = json_string_value(value);
    if (json_is_integer(value))
        return llabs(json_integer_value(value) / 2) < G_MAXINT32 / 2;
    if (json_is_real(value))
        return fabs(json_real_value(value)) < LARGEST_EXACT / 4.0 &&
               fmod(json_real_value(value), 0.25) == 0;
    if (is_time(value))
        return strcmp(text, "1971") > 0 && strcmp(text, "2200") < 0;
    return json_is_boolean(value) ||
           (text && strlen(text) == json_string_length(value) && g_str_is_ascii(text) &&
            hpt_text_matches("^[a-z\\d]([\\w@./ -]{0,78}[a-z\\d])?\\z", text) &&
            !hpt_name_among(text, "all any none null nil undefined true false me"));
}

/* Money is often a text. "1.10" may be a version too, and "9" a code that sorts after "10". */
static bool is_amount(const json_t *value)
{
    return hpt_text_matches("^-?\\d{1,12}\\.\\d{2,}\\z", hpt_json_text(value, ""));
}

static long double amount_of(const json_t *value)
{
    return json_is_string(value) ? g_ascii_strtod(json_string_value(value), NULL)
                                 : hpt_number_value(value);
}

static bool are_numbers(const json_t *a, const json_t *b)
{
    return ((json_is_number(a) || is_amount(a)) && (json_is_number(b) || is_amount(b))) ||
           (json_is_number(a) && hpt_is_decimal_text(b));
}

static hpt_order order_of_numbers(const json_t *a, const json_t *b)
{
    long double left = amount_of(a), right = amount_of(b);
    bool is_exact = hpt_json_is_integer(a) && fabsl(left) <= G_MAXINT32;
    return left != right && !is_exact && fabsl(left - right) <= PRECISION * MAX(1, fabsl(left))
               ? HPT_UNORDERED
               : HPT_COMPARE(left, right);
}

/* Only up to the first difference, and only if that is between two letters of one case. */
static hpt_order order_of_texts(const char *a, const char *b, bool ignores_case)
{
    if (g_str_equal(a, b))
        return HPT_SAME;
    for (; *a == *b; a++)
        b++;
    bool is_alike = ignores_case || g_ascii_isupper(*a) == g_ascii_isupper(*b);
    return g_ascii_isalpha(*a) && g_ascii_isalpha(*b) && is_alike &&
                   g_ascii_tolower(*a) != g_ascii_tolower(*b)
               ? HPT_COMPARE(g_ascii_tolower(*a), g_ascii_tolower(*b))
               : HPT_UNORDERED;
}

typedef enum time_form {
    DATE,
    LOCAL_TIME,
    ZONED_TIME,
} time_form;

static time_form form_of(const json_t *time)
{
    return json_string_length(time) == DATE_LENGTH                  ? DATE
           : strpbrk(json_string_value(time) + DATE_LENGTH, "Zz+-") ? ZONED_TIME
                                                                    : LOCAL_TIME;
}

/* A service may keep more or less of a second than it shows. */
static hpt_order order_of_times(const json_t *a, const json_t *b)
{
    g_autoptr(GDateTime) left = hpt_time_of(a), right = hpt_time_of(b);
    GTimeSpan gap = g_date_time_difference(left, right);
    /* Noon in UTC has the same date nearly everywhere. */
    bool is_noon = form_of(a) == ZONED_TIME && form_of(b) == DATE &&
                   llabs(gap % G_TIME_SPAN_DAY) == G_TIME_SPAN_DAY / 2;
    if (is_noon)
        return HPT_COMPARE(gap, G_TIME_SPAN_DAY / 2);
    if (form_of(a) != form_of(b) ? llabs(gap) < ANY_ZONE : gap && llabs(gap) < G_TIME_SPAN_SECOND)
        return HPT_UNORDERED;
    return HPT_COMPARE(gap, 0);
}

hpt_order hpt_order_of(const json_t *a, const json_t *b, bool ignores_case)
{
    if (json_is_boolean(a) && json_is_boolean(b))
        return HPT_COMPARE(json_is_true(a), json_is_true(b));
    if (are_numbers(a, b))
        return order_of_numbers(a, b);
    if (is_time(a) && is_time(b))
        return order_of_times(a, b);
    return json_is_string(a) && json_is_string(b)
               ? order_of_texts(json_string_value(a), json_string_value(b), ignores_case)
               : HPT_UNORDERED;
}

static bool is_measure(const json_t *a, const json_t *b)
{
    return (json_is_boolean(a) && json_is_boolean(b)) || are_numbers(a, b) ||
           (is_time(a) && is_time(b));
}

bool hpt_surely_differ(const json_t *a, const json_t *b)
{
    if (is_measure(a, b))
        return abs(hpt_order_of(a, b, false)) == 1;
    if (!json_is_string(a) || !json_is_string(b) || !hpt_is_plain_value(a) ||
        !hpt_is_plain_value(b) ||
        (hpt_is_decimal_text(a) && hpt_is_decimal_text(b) && amount_of(a) == amount_of(b)))
        return false;
    g_autofree char *left = hpt_name_fold(json_string_value(a)),
                    *right = hpt_name_fold(json_string_value(b));
    return !g_str_equal(left, right);
}

static hpt_truth truth_of(bool is_true)
{
    return is_true ? HPT_SURELY : HPT_SURELY_NOT;
}

static hpt_truth is_equal(const hpt_list_parameter *filter, const json_t *own, const json_t *value)
{
    const json_t *choices = hpt_shape_of(filter->option.element)->choices;
    g_autofree char *text = hpt_json_scalar_text(value);
    json_auto_t *as_text = json_string(text);
    if (is_measure(own, value) ? hpt_order_of(own, value, false) == HPT_SAME
                               : hpt_json_equal(own, as_text))
        return HPT_SURELY;
    /* A state that the parameter cannot name may count as one that it can. */
    if (choices && json_is_string(own) && !hpt_json_contains(choices, own))
        return HPT_PERHAPS;
    return hpt_surely_differ(own, json_is_string(own) && !is_amount(own) ? as_text : value)
               ? HPT_SURELY_NOT
               : HPT_PERHAPS;
}

static hpt_truth is_in_range(hpt_relation by, const json_t *own, const json_t *value)
{
    hpt_order order = is_measure(own, value) ? hpt_order_of(own, value, false) : HPT_UNORDERED;
    if (order == HPT_UNORDERED || (order == HPT_SAME && (by == HPT_IS_FROM || by == HPT_IS_UNTIL)))
        return HPT_PERHAPS;
    if (order == HPT_SAME)
        return truth_of(by == HPT_IS_AT_LEAST || by == HPT_IS_AT_MOST);
    return truth_of((order == HPT_GREATER) == (by < HPT_IS_UNTIL));
}

static bool has_text(hpt_relation by, const char *own, const char *text)
{
    g_autofree char *spaced = g_strconcat(" ", own, " ", NULL),
                    *word = g_strconcat(" ", text, " ", NULL);
    return by == HPT_STARTS_WITH ? g_str_has_prefix(own, text)
           : by == HPT_CONTAINS  ? strstr(own, text) != NULL
                                 : strstr(spaced, word) != NULL;
}

/* Whether anything in an item has the text, give or take case and punctuation. */
static bool mentions(const json_t *item, const char *text)
{
    g_autofree char *all = hpt_json_dump(item), *letters = hpt_name_fold(all),
                    *wanted = hpt_name_fold(text);
    return strstr(letters, wanted);
}

static hpt_truth holds(const hpt_list_parameter *filter, const json_t *own, const json_t *value)
{
    if (filter->by <= HPT_IS_OTHER)
        return is_equal(filter, own, value);
    if (filter->by >= HPT_IS_FROM)
        return is_in_range(filter->by, own, value);
    return truth_of(has_text(filter->by, hpt_json_text(own, ""), hpt_json_text(value, "")));
}

static hpt_truth passes_one(const hpt_list_parameter *filter, const json_t *value,
                            const json_t *item)
{
    json_auto_t *fields = hpt_filtered_fields(filter);
    hpt_truth best = HPT_SURELY_NOT;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        json_auto_t *values = hpt_field_values(item, field);
        g_autofree char *top = g_strndup(field, strcspn(field, "."));
        /* Null may count as false, as 0, or as either end of a range. */
        bool is_open = filter->by == HPT_IS_OTHER || filter->by >= HPT_IS_FROM ||
                       hpt_is_empty(value) || !json_object_get(item, top);
        if (!json_array_size(values) && is_open)
            best = MAX(best, HPT_PERHAPS);
        for (size_t at = 0; at < json_array_size(values); at++) {
            hpt_truth truth = holds(filter, json_array_get(values, at), value);
            best = MAX(best, truth);
        }
    }
    /* A search may look in more fields than it is known to. */
    if (filter->by >= HPT_STARTS_WITH && filter->by <= HPT_HAS_WORD && best != HPT_SURELY)
        return mentions(item, hpt_json_text(value, "")) ? HPT_PERHAPS : HPT_SURELY_NOT;
    return filter->by == HPT_IS_OTHER ? HPT_SURELY - best : best;
}

/* The values (new) that one value of the parameter stands for. */
static json_t *each_of(const hpt_list_parameter *filter, const json_t *value)
{
    if (json_is_array(value))
        return hpt_json_ref(value);
    if (!filter->takes_several || !json_is_string(value))
        return json_pack("[O]", value);
    json_t *values = json_array();
    g_auto(GStrv) texts = g_strsplit(json_string_value(value), ",", -1);
    for (char **text = texts; *text; text++)
        json_array_append_new(values, json_string(*text));
    return values;
}

static bool is_of_many(const hpt_list_parameter *filter, const json_t *item)
{
    const char *field = hpt_json_text(filter->filters, "");
    return json_is_array(json_object_getn(item, field, strcspn(field, ".")));
}

hpt_truth hpt_passes(const hpt_list_parameter *filter, const json_t *value, const json_t *item)
{
    json_auto_t *values = each_of(filter, value);
    hpt_truth any = HPT_SURELY_NOT, all = HPT_SURELY;
    for (size_t i = 0; i < json_array_size(values); i++) {
        hpt_truth truth = passes_one(filter, json_array_get(values, i), item);
        any = MAX(any, truth);
        all = MIN(all, truth);
    }
    if (filter->by == HPT_IS_OTHER)
        return all;
    /* Several states mean any of them. Several tags may mean any, or all. */
    return any != all && is_of_many(filter, item) ? HPT_PERHAPS : any;
}
