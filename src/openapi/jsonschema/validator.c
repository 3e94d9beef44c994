#include "openapi/jsonschema/validator.h"

#include "openapi/jsonschema/format.h"
#include "openapi/jsonschema/pattern.h"

#include <hippothesis/choices.h>

#include <float.h>
#include <math.h>

static void append_pointer(GString *pointer, const hpt_spot *at)
{
    if (at->parent)
        append_pointer(pointer, at->parent);
    if (!at->parent)
        g_string_append(pointer, at->key ? at->key : "");
    else if (at->key)
        hpt_json_pointer_append(pointer, at->key);
    else
        g_string_append_printf(pointer, "/%zu", at->index);
}

bool hpt_collects(const hpt_validator *v)
{
    return v->violations && json_array_size(v->violations) < HPT_VALIDATE_MAX_VIOLATIONS;
}

bool hpt_violate(hpt_validator *v, const hpt_spot *at, const char *keyword, const char *format, ...)
{
    if (!hpt_collects(v))
        return false;
    va_list arguments;
    va_start(arguments, format);
    json_t *reason = json_vsprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) pointer = g_string_new(NULL);
    append_pointer(pointer, at);
    json_t *message = json_sprintf("%s: %s", pointer->len ? pointer->str : "the value",
                                   json_string_value(reason));
    json_array_append_new(v->violations, json_pack("{sssssoso}", "pointer", pointer->str, "keyword",
                                                   keyword, "reason", reason, "message", message));
    return false;
}

bool hpt_check_count(hpt_validator *v, const hpt_spot *at, size_t count, hpt_range range,
                     const char *keyword, const char *unit)
{
    if (count >= range.min && count <= range.max)
        return true;
    bool few = count < range.min;
    g_autofree char *name = g_strconcat(few ? "min" : "max", keyword, NULL);
    return hpt_violate(v, at, name, "must have at %s %zu %s", few ? "least" : "most",
                       few ? range.min : range.max, unit);
}

static bool is_multiple(const json_t *value, double step, double epsilon)
{
    if (hpt_json_is_integer(value) && step == floor(step)) {
        g_autofree char *digits = hpt_json_dump(value);
        long double rest = 0;
        for (const char *digit = digits + (*digits == '-'); *digit; digit++)
            rest = fmodl(10 * rest + (*digit - '0'), step);
        return rest == 0;
    }
    /* Neither 0.0075 nor 0.0001 is exact in binary. */
    double ratio = json_number_value(value) / step;
    return isfinite(ratio) && fabs(ratio - round(ratio)) <= 4 * epsilon * fabs(ratio);
}

/* `sign` is 1 for an upper bound. With `rounded`, the bound as a 32-bit float will do too. */
static bool check_bound(hpt_validator *v, const hpt_spot *at, hpt_bound bound, int sign,
                        bool rounded)
{
    static const char *const words[2][2][2] = {
        {{"minimum", "at least"}, {"exclusiveMinimum", "more than"}},
        {{"maximum", "at most"}, {"exclusiveMaximum", "less than"}}};
    int beyond = bound.written ? sign * hpt_json_compare(at->value, bound.written) : -1;
    bool within_float =
        rounded && sign * hpt_number_value(at->value) <= sign * (long double)(float)bound.value;
    if (beyond < 0 || (!bound.exclusive && (beyond == 0 || within_float)))
        return true;
    const char *const *said = words[sign > 0][bound.exclusive];
    g_autofree char *limit = hpt_json_is_integer(bound.written)
                                 ? hpt_json_dump(bound.written)
                                 : g_strdup_printf("%.15Lg", bound.value);
    return hpt_violate(v, at, said[0], "must be %s %s", said[1], limit);
}

bool hpt_check_number(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at)
{
    long double number = hpt_number_value(at->value);
    hpt_bound low = schema->minimum, high = schema->maximum;
    bool is_float = g_strcmp0(schema->format, "float") == 0;
    /* A server that keeps 0.1 in 32 bits may print it as 0.10000000149. */
    bool rounded = is_float && v->flags & HPT_AS_RESPONSE;
    if (!check_bound(v, at, low, -1, rounded) || !check_bound(v, at, high, 1, rounded))
        return false;
    if (schema->multiple_of &&
        !is_multiple(at->value, schema->multiple_of, rounded ? FLT_EPSILON : DBL_EPSILON))
        return hpt_violate(v, at, "multipleOf", "must be a multiple of %.15g", schema->multiple_of);
    if (!(v->flags & HPT_ASSERT_FORMATS))
        return true;
    if (is_float ? isinf((float)number)
                 : hpt_format_bounds(schema->format, &low, &high) &&
                       (number < low.value || number > high.value))
        return hpt_violate(v, at, "format", "must fit in %s", schema->format);
    return true;
}

bool hpt_check_match(hpt_validator *v, const hpt_pattern *pattern, const char *text, size_t length)
{
    hpt_pattern_result match = hpt_pattern_match(pattern, text, length);
    if (match == HPT_PATTERN_UNDECIDED)
        v->limit = "a pattern takes too long to match, or counts too far";
    return match != HPT_PATTERN_FAILS;
}

bool hpt_check_string(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at)
{
    const char *text = json_string_value(at->value);
    size_t bytes = json_string_length(at->value), characters = 0;
    /* g_utf8_strlen() would stop at a NUL. */
    for (size_t i = 0; i < bytes; i++)
        characters += (text[i] & 0xc0) != 0x80;
    if (!hpt_check_count(v, at, characters, schema->length, "Length", "characters"))
        return false;
    if (!hpt_check_match(v, schema->pattern, text, bytes))
        return hpt_violate(v, at, "pattern", "must match %s", schema->pattern->source);
    if (v->flags & HPT_ASSERT_FORMATS &&
        !hpt_format_accepts(hpt_format_find(schema->format), at->value))
        return hpt_violate(v, at, "format", "must be a valid %s", schema->format);
    if (v->flags & HPT_ASSERT_ENCODING && strspn(text, HPT_ALPHANUMERIC "+/-_=\r\n") < bytes &&
        g_str_equal(hpt_json_text(schema->raw, "/contentEncoding"), "base64"))
        return hpt_violate(v, at, "format", "must be base64");
    return true;
}
