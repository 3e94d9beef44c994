/* JSON to and from text. jansson writes 0.1 with 17 digits, so the layout is ours. */
#include "util/json.h"

#include "util/text.h"

#include <float.h>

#define LINE_WIDTH 100
#define ONE_LINE (-1)

static bool beyond_jansson(const json_error_t *problem)
{
    enum json_error_code code = json_error_code(problem);
    return code == json_error_numeric_overflow || code == json_error_null_byte_in_key ||
           code == json_error_stack_overflow || g_str_has_prefix(problem->text, "invalid Unicode");
}

/* The length of what may be a number, at `*at` or after it and outside strings. 0 at the end. */
static size_t next_number(const char **at, const char *end)
{
    for (bool quoted = false; *at < end && (quoted || !(g_ascii_isdigit(**at) || **at == '-'));
         ++*at) {
        quoted ^= **at == '"';
        *at += **at == '\\' && *at + 1 < end;
    }
    size_t length = 0;
    while (*at + length < end && (*at)[length] && strchr("+-.0123456789eE", (*at)[length]))
        length++;
    return length;
}

static bool may_have_long_number(const char *text, const char *end)
{
    for (size_t length; (length = next_number(&text, end)); text += length)
        if (hpt_number_may_be_long(text, length))
            return true;
    return false;
}

/* The text (new) with each number moved to `numbers`, and its position there in its place. */
static GString *without_numbers(const char *text, const char *end, json_t *numbers)
{
    GString *rest = g_string_new(NULL);
    const char *done = text;
    for (size_t length; (length = next_number(&text, end)); text += length) {
        g_autofree char *spelling = g_strndup(text, length);
        if (json_array_append_new(numbers, hpt_number_parse(spelling)) != 0)
            continue;
        g_string_append_len(rest, done, text - done);
        g_string_append_printf(rest, "%zu", json_array_size(numbers) - 1);
        done = text + length;
    }
    return g_string_append_len(rest, done, end - done);
}

/* The value (new reference) with the numbers put back. */
static json_t *with_numbers(json_t *value, const json_t *numbers)
{
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        json_array_set_new(value, i, with_numbers(member, numbers));
    json_object_foreach (value, key, member)
        json_object_iter_set_new(value, json_object_key_to_iter(key),
                                 with_numbers(member, numbers));
    return json_incref(json_is_integer(value)
                           ? json_array_get(numbers, (size_t)json_integer_value(value))
                           : value);
}

json_t *hpt_json_load(const char *text, size_t length, size_t flags, json_error_t *problem)
{
    const char *end = text + length;
    text += length >= 3 && memcmp(text, "\ufeff", 3) == 0 ? 3 : 0;
    if (!may_have_long_number(text, end))
        return json_loadb(text, (size_t)(end - text), flags, problem);
    json_auto_t *numbers = json_array();
    g_autoptr(GString) rest = without_numbers(text, end, numbers);
    json_auto_t *value = json_loadb(rest->str, rest->len, flags, problem);
    if (value)
        return with_numbers(value, numbers);
    /* For the place of the error in the text as it was written. */
    json_decref(json_loadb(text, (size_t)(end - text), flags | JSON_DECODE_INT_AS_REAL, problem));
    return NULL;
}

json_t *hpt_json_parse(const char *text, size_t length, GError **error)
{
    json_error_t problem;
    json_t *value = hpt_json_load(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (!value) {
        g_autofree char *cause = g_utf8_make_valid(problem.text, -1);
        g_set_error(error, HPT_ERROR,
                    beyond_jansson(&problem) ? HPT_ERROR_UNREPRESENTABLE : HPT_ERROR_INPUT,
                    "line %d, column %d: %s", problem.line, problem.column, cause);
    }
    return value;
}

static int append_piece(const char *piece, size_t length, void *out)
{
    g_string_append_len(out, piece, (gssize)length);
    return 0;
}

/* Most text needs no escape, and jansson sets up a hash table for each value that it writes. */
static bool append_if_plain(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isprint(text[i]) || text[i] == '"' || text[i] == '\\')
            return false;
    g_string_append_c(out, '"');
    g_string_append_len(out, text, (gssize)length);
    g_string_append_c(out, '"');
    return true;
}

static void append_scalar(GString *out, const json_t *value)
{
    if (json_is_string(value) &&
        append_if_plain(out, json_string_value(value), json_string_length(value)))
        return;
    if (hpt_number_digits(value)) {
        g_string_append(out, hpt_number_digits(value));
        return;
    }
    size_t start = out->len;
    for (size_t digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_string_truncate(out, start);
        json_dump_callback(value, append_piece, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        if (!json_is_real(value) ||
            g_ascii_strtod(out->str + start, NULL) == json_real_value(value))
            return;
    }
}

static void append_value(GString *out, const json_t *value, int indent);

static void append_member(GString *out, const char *key, const json_t *member, bool first,
                          int indent)
{
    if (indent != ONE_LINE)
        g_string_append_printf(out, "%s\n%*s", first ? "" : ",", indent, "");
    else if (!first)
        g_string_append(out, ", ");
    if (key && !append_if_plain(out, key, strlen(key))) {
        json_auto_t *name = json_string_nocheck(key);
        append_scalar(out, name);
    }
    if (key)
        g_string_append(out, ": ");
    append_value(out, member, indent);
}

static void append_container(GString *out, const json_t *value, int indent)
{
    int inner = indent == ONE_LINE ? ONE_LINE : indent + 2;
    const char *key;
    size_t i;
    json_t *member;
    g_string_append_c(out, json_is_array(value) ? '[' : '{');
    json_array_foreach (value, i, member)
        append_member(out, NULL, member, i == 0, inner);
    json_object_foreach ((json_t *)value, key, member)
        append_member(out, key, member, i++ == 0, inner);
    if (indent != ONE_LINE)
        g_string_append_printf(out, "\n%*s", indent, "");
    g_string_append_c(out, json_is_array(value) ? ']' : '}');
}

static void append_value(GString *out, const json_t *value, int indent)
{
    if (!json_is_array(value) && !json_is_object(value)) {
        append_scalar(out, value ? value : json_null());
        return;
    }
    size_t start = out->len;
    append_container(out, value, ONE_LINE);
    if (indent == ONE_LINE || json_array_size(value) + json_object_size(value) == 0)
        return;
    const char *line = memrchr(out->str, '\n', start);
    if (!line || out->str + out->len - line > LINE_WIDTH) {
        g_string_truncate(out, start);
        append_container(out, value, indent);
    }
}

char *hpt_json_dump(const json_t *value)
{
    GString *out = g_string_new(NULL);
    append_value(out, value, ONE_LINE);
    return g_string_free(out, FALSE);
}

static bool is_ascii(gunichar character)
{
    return character < 0x80;
}

char *hpt_json_dump_ascii(const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    return hpt_escape_unless(text, 0, is_ascii);
}

char *hpt_json_scalar_text(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value)) : hpt_json_dump(value);
}

bool hpt_same_id(const json_t *a, const json_t *b)
{
    if (!a || !b || json_is_string(a) == json_is_string(b))
        return a && hpt_json_equal(a, b);
    g_autofree char *left = hpt_json_scalar_text(a), *right = hpt_json_scalar_text(b);
    return g_str_equal(left, right);
}

char *hpt_json_pretty(const json_t *value)
{
    GString *out = g_string_new(NULL);
    append_value(out, value, 0);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}
