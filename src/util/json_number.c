#include "util/json_number.h"

#include "util/macros.h"

#include <errno.h>
#include <float.h>
#include <math.h>

#define DIGITS "0123456789"
/* The table is swept when it has grown by this many entries, and has doubled. */
#define SWEEP_AFTER 1024

/* The table holds a reference to each number, so that its address is not given out again. */
static struct {
    GMutex lock;
    GHashTable *digits;
    guint kept; /* by the last sweep */
} table;

static void release(void *number)
{
    json_decref(number);
}

static gboolean is_unused(void *number, G_GNUC_UNUSED void *digits, G_GNUC_UNUSED void *data)
{
    return __atomic_load_n(&((json_t *)number)->refcount, __ATOMIC_ACQUIRE) == 1;
}

static json_t *long_number(double nearest, const char *digits)
{
    json_t *number = json_real(CLAMP(nearest, -DBL_MAX, DBL_MAX));
    HPT_LOCKED(&table);
    if (!table.digits)
        g_atomic_pointer_set(&table.digits, g_hash_table_new_full(NULL, NULL, release, g_free));
    if (g_hash_table_size(table.digits) > 2 * table.kept + SWEEP_AFTER) {
        g_hash_table_foreach_remove(table.digits, is_unused, NULL);
        table.kept = g_hash_table_size(table.digits);
    }
    g_hash_table_insert(table.digits, json_incref(number), g_strdup(digits));
    return number;
}

const char *hpt_number_digits(const json_t *value)
{
    if (!json_is_real(value) || !g_atomic_pointer_get(&table.digits))
        return NULL;
    HPT_LOCKED(&table);
    return g_hash_table_lookup(table.digits, value);
}

/* What follows the digits at `text`; NULL if there are none. */
static const char *past_digits(const char *text)
{
    return g_ascii_isdigit(*text) ? text + strspn(text, DIGITS) : NULL;
}

bool hpt_number_may_be_long(const char *text, size_t length)
{
    size_t digits = 0;
    for (size_t i = 0; i < length && g_ascii_tolower(text[i]) != 'e'; i++)
        digits += g_ascii_isdigit(text[i]) && (digits || text[i] != '0');
    return digits > DBL_DIG;
}

/* Whether the nearest double, written with as many digits as `text` has, gives them back. */
static bool survives(const char *text, double nearest)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    for (; *text && g_ascii_tolower(*text) != 'e'; text++)
        if (g_ascii_isdigit(*text) && (digits->len || *text != '0'))
            g_string_append_c(digits, *text);
    while (digits->len && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    if (digits->len <= DBL_DIG || digits->len > DBL_DECIMAL_DIG)
        return digits->len <= DBL_DIG;
    g_autofree char *back = g_strdup_printf("%.*e", (int)digits->len - 1, fabs(nearest));
    return *back == *digits->str && g_str_has_prefix(back + 2, digits->str + 1);
}

json_t *hpt_number_parse(const char *text)
{
    const char *start = text + (*text == '-'), *at = *start == '0' ? start + 1 : past_digits(start);
    bool whole = at && !*at;
    if (at && *at == '.')
        at = past_digits(at + 1);
    if (at && g_ascii_tolower(*at) == 'e')
        at = past_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    if (!at || *at)
        return NULL;
    errno = 0;
    json_int_t integer = g_ascii_strtoll(text, NULL, 10);
    if (whole && !errno)
        return json_integer(integer);
    double nearest = g_ascii_strtod(text, NULL);
    return whole || (isfinite(nearest) && !survives(text, nearest)) ? long_number(nearest, text)
                                                                    : json_real(nearest);
}

static const char *integer_digits(const json_t *value)
{
    const char *digits = hpt_number_digits(value);
    return digits && !strpbrk(digits, ".eE") ? digits : NULL;
}

bool hpt_json_is_integer(const json_t *value)
{
    return json_is_integer(value) || integer_digits(value);
}

static long double held_value(const json_t *value)
{
    return json_is_integer(value) ? (long double)json_integer_value(value) : json_real_value(value);
}

long double hpt_number_value(const json_t *value)
{
    const char *digits = integer_digits(value);
    return digits ? strtold(digits, NULL) : held_value(value);
}

/* The digits (new) of a whole number's size. A real has the fewest that read back, as 1e30 has. */
static char *size_in_digits(const json_t *value)
{
    const char *digits = integer_digits(value);
    if (digits)
        return g_strdup(digits + (*digits == '-'));
    double size = fabs(json_number_value(value));
    if (size == 0x1p63) /* as INT64_MIN is */
        return g_strdup_printf("%.0f", size);
    g_autofree char *text = NULL;
    for (int places = DBL_DIG - 1; !text || strtod(text, NULL) != size; places++) {
        g_free(text);
        text = g_strdup_printf("%.*e", places, size);
    }
    char *exponent = strchr(text, 'e');
    GString *all = g_string_append_len(g_string_new_len(text, 1), text + 2, exponent - text - 2);
    for (size_t length = strtoul(exponent + 1, NULL, 10) + 1; all->len < length;)
        g_string_append_c(all, '0');
    return g_string_free(all, FALSE);
}

int hpt_number_compare(const json_t *a, const json_t *b)
{
    long double left = held_value(a), right = held_value(b);
    if (left != right || fabsl(left) < 0x1p63L)
        return HPT_COMPARE(left, right);
    g_autofree char *ours = size_in_digits(a), *theirs = size_in_digits(b);
    int order = strlen(ours) != strlen(theirs) ? HPT_COMPARE(strlen(ours), strlen(theirs))
                                               : HPT_COMPARE(strcmp(ours, theirs), 0);
    return left < 0 ? -order : order;
}
