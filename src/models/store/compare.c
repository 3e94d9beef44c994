#include "models/store/compare.h"

#include "util/json.h"
#include "util/text.h"
#include "util/words.h"

#include <glib.h>
#include <math.h>

/* Shorter texts resemble each other by chance. */
#define SHORTEST_SOURCE 3

/* Languages disagree on the last four. */
static bool is_space(gunichar character)
{
    return g_unichar_isspace(character) || character == '\v' || character == 0x85 ||
           character == 0xfeff || (character >= 0x1c && character <= 0x1f);
}

static bool is_punctuation(gunichar character)
{
    return !g_unichar_isalnum(character) && !g_unichar_ismark(character);
}

static bool is_foreign(gunichar character)
{
    return character > 0x7f || !g_ascii_isalnum((char)character);
}

/* The text (new) without gaps at its ends, and with `joint` (unless NULL) for each one inside. */
static char *close_gaps(const char *text, bool (*is_gap)(gunichar), const char *joint)
{
    GString *out = g_string_new(NULL);
    const char *gap = NULL;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (is_gap(g_utf8_get_char(at))) {
            gap = gap ? gap : at;
            continue;
        }
        if (gap && out->len)
            g_string_append_len(out, joint ? joint : gap, joint ? -1 : at - gap);
        gap = NULL;
        g_string_append_unichar(out, g_utf8_get_char(at));
    }
    return g_string_free(out, FALSE);
}

static char *trimmed(const char *text)
{
    return close_gaps(text, is_space, NULL);
}

static char *collapsed(const char *text)
{
    return close_gaps(text, is_space, " ");
}

static char *decomposed(const char *text)
{
    g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_NFKD);
    return collapsed(normal);
}

/* Through capitals, since the dotless i has the same capital as the dotted one. */
static char *folded(const char *text)
{
    g_autofree char *upper = g_utf8_strup(text, -1), *lower = g_utf8_casefold(upper, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFKD);
}

static char *unadorned(const char *text)
{
    bool is_colour = g_regex_match_simple("^#[[:xdigit:]]{3,8}$", text, 0, 0);
    bool has_slash = strstr(text, "://") && g_str_has_suffix(text, "/");
    return g_strndup(text + is_colour, strlen(text) - is_colour - has_slash);
}

/* Each is applied to both texts, on top of those before it. */
static const struct {
    char *(*apply)(const char *text);
    const char *how;
} normalisations[] = {
    {trimmed, "trimmed"},
    {collapsed, "with its white space collapsed"},
    {decomposed, "in another Unicode normal form"},
    {folded, "in another letter case"},
    {unadorned, "as another spelling of the colour or URL"},
};

static char *skeleton(const char *text)
{
    g_autofree char *plain = folded(text);
    return close_gaps(plain, is_foreign, "");
}

GDateTime *hpt_time_of(const json_t *value)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    const char *text = json_string_value(value);
    g_autofree char *whole = text && strlen(text) == strlen("2000-01-01") && text[4] == '-'
                                 ? g_strconcat(text, "T00:00:00Z", NULL)
                                 : g_ascii_strup(text ? text : "", -1);
    return g_date_time_new_from_iso8601(whole, utc);
}

bool hpt_is_time(const json_t *value)
{
    g_autoptr(GDateTime) time = hpt_time_of(value);
    return time;
}

static bool same_time(const json_t *a, const json_t *b)
{
    g_autoptr(GDateTime) left = hpt_time_of(a), right = hpt_time_of(b);
    return left && right && llabs(g_date_time_difference(left, right)) < G_TIME_SPAN_SECOND;
}

bool hpt_is_decimal_text(const json_t *value)
{
    return hpt_text_matches("^\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?\\s*$",
                            hpt_json_text(value, ""));
}

/* A text that merely went through a number does not come back with two decimals. */
static bool same_decimal(const json_t *written, const json_t *read, bool is_declared)
{
    const char *theirs = json_string_value(read), *point = strchr(theirs, '.');
    return (is_declared || (point && strlen(point) > 2)) && hpt_is_decimal_text(written) &&
           hpt_is_decimal_text(read) &&
           strtold(json_string_value(written), NULL) == strtold(theirs, NULL);
}

/* Of a duration as ISO 8601, Go or a clock spells it, or of a bare number; NAN for anything else.
 */
static double seconds_in(const json_t *value)
{
    static const char *const forms[] = {
        "^P(?=.)(?:(\\d+)D)?(?:T(?:(\\d+)H)?(?:(\\d+)M)?(?:([\\d.]+)S)?)?$",
        "^(?=.)(?:(\\d+)d)?(?:(\\d+)h)?(?:(\\d+)m)?(?:([\\d.]+)s)?$",
        "^(?:(\\d+)(?: days?,?)?[ .])?(\\d+):(\\d\\d):([\\d.]+)$",
        "^()()()(\\d+\\.?\\d*)$",
    };
    static const double units[] = {24 * 60 * 60, 60 * 60, 60, 1};
    for (size_t i = 0; json_is_string(value) && i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        double seconds = 0;
        if (!g_regex_match(hpt_regex(forms[i]), json_string_value(value), 0, &match))
            continue;
        for (int part = 0; part < (int)G_N_ELEMENTS(units); part++) {
            g_autofree char *count = g_match_info_fetch(match, part + 1);
            seconds += count ? g_ascii_strtod(count, NULL) * units[part] : 0;
        }
        return seconds;
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool is_bare_number(const json_t *value)
{
    return json_is_number(value) || hpt_is_decimal_text(value);
}

static bool same_duration(const json_t *written, const json_t *read)
{
    return !(is_bare_number(written) && is_bare_number(read)) &&
           fabs(seconds_in(written) - seconds_in(read)) < 1e-3;
}

/* "Two Words" as "two-words". Text that merely lost characters has no joint to show for it. */
static bool is_slug_of(const char *read, const char *written, bool is_slug_field)
{
    g_autofree char *plain = folded(written), *got = folded(read);
    g_autofree char *dashed = close_gaps(plain, is_punctuation, "-"), *bare = skeleton(written),
                    *bare_read = skeleton(read);
    return (strchr(got, '-') && g_str_equal(dashed, got)) ||
           (is_slug_field && g_str_equal(bare, bare_read));
}

static bool note(hpt_comparison *comparison, bool alike, const char *how)
{
    if (alike && !comparison->how)
        comparison->how = how;
    return alike;
}

static bool texts_alike(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    /* GLib would stop at a NUL, and take what follows it for the same. */
    if (strlen(json_string_value(written)) != json_string_length(written))
        return false;
    g_autofree char *ours = g_strdup(json_string_value(written)),
                    *theirs = g_strdup(json_string_value(read));
    for (size_t i = 0; i < G_N_ELEMENTS(normalisations); i++) {
        g_autofree char *our_last = ours, *their_last = theirs;
        ours = normalisations[i].apply(our_last);
        theirs = normalisations[i].apply(their_last);
        if (note(comparison, g_str_equal(ours, theirs), normalisations[i].how))
            return true;
    }
    return note(comparison, same_time(written, read), "as another spelling of the same time") ||
           note(comparison, same_decimal(written, read, comparison->decimal),
                "as another spelling of the same number") ||
           note(comparison,
                is_slug_of(json_string_value(read), json_string_value(written), comparison->slug),
                "as a slug");
}

static bool numbers_alike(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    double ours = json_number_value(written), theirs = json_number_value(read);
    double margin = comparison->single ? 1e-6 : 1e-14;
    return (comparison->single || !hpt_json_is_integer(written)) &&
           (fabs(ours - theirs) <= margin * fabs(ours) ||
            (comparison->single && (float)ours == (float)theirs));
}

/* An element that is blank text may be left out of a set. */
static bool each_has_its_like(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    g_autofree bool *accounted = g_new0(bool, json_array_size(read) + 1);
    for (size_t i = 0; i < json_array_size(written); i++) {
        const json_t *element = json_array_get(written, i);
        g_autofree char *text =
            json_is_string(element) ? trimmed(json_string_value(element)) : NULL;
        bool found = text && !*text;
        for (size_t j = 0; j < json_array_size(read); j++) {
            hpt_comparison trial = *comparison;
            if (hpt_alike(element, json_array_get(read, j), &trial))
                found = accounted[j] = true;
        }
        if (!found)
            return false;
    }
    return !memchr(accounted, false, json_array_size(read));
}

static bool arrays_alike(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    hpt_comparison in_order = *comparison;
    bool same = json_array_size(written) == json_array_size(read);
    for (size_t i = 0; same && i < json_array_size(written); i++)
        same = hpt_alike(json_array_get(written, i), json_array_get(read, i), &in_order);
    if (same)
        *comparison = in_order;
    return same ||
           note(comparison,
                json_array_size(read) <= json_array_size(written) &&
                    (!comparison->repeats || json_array_size(read) == json_array_size(written)) &&
                    each_has_its_like(written, read, comparison),
                "as a set, in another order or without repeats");
}

/* The member of `read` whose key is a normalised form of this one. */
static const json_t *respelled_member(const json_t *read, const char *key)
{
    json_auto_t *ours = json_string(key);
    const char *other;
    json_t *member;
    json_object_foreach ((json_t *)read, other, member) {
        json_auto_t *theirs = json_string(other);
        if (texts_alike(ours, theirs, &(hpt_comparison){0}))
            return member;
    }
    return NULL;
}

static bool objects_alike(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    const char *key;
    json_t *ours;
    json_object_foreach ((json_t *)written, key, ours) {
        const json_t *theirs = json_object_get(read, key);
        theirs = theirs ? theirs : respelled_member(read, key);
        /* Null asks for the default, and nested instances have their own ids and times. */
        if (json_is_null(ours) || (!theirs && comparison->partial) ||
            hpt_alike(ours, theirs, comparison))
            continue;
        if (!hpt_looks_generated(theirs) ||
            !g_regex_match_simple(HPT_GENERATED_FIELD_PATTERN, key, 0, 0))
            return false;
    }
    return true;
}

/* Some languages write their truth values with a capital. */
static bool is_text_of(const json_t *written, const json_t *read)
{
    g_autofree char *text = json_is_boolean(written) ? g_ascii_strdown(json_string_value(read), -1)
                                                     : g_strdup(json_string_value(read));
    json_auto_t *parsed = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    return parsed && hpt_alike(written, parsed, &(hpt_comparison){0});
}

bool hpt_alike(const json_t *written, const json_t *read, hpt_comparison *comparison)
{
    if (hpt_json_equal(written, read))
        return true;
    if (json_is_string(written) && json_is_string(read) && texts_alike(written, read, comparison))
        return true;
    if (note(comparison, same_duration(written, read), "as another spelling of the same duration"))
        return true;
    if (json_is_string(written) && json_is_string(read))
        return false;
    if (comparison->serialised && json_is_string(read) &&
        note(comparison, is_text_of(written, read), "as its JSON text"))
        return true;
    if (json_is_number(written) && json_is_number(read))
        return numbers_alike(written, read, comparison);
    if (json_is_array(written) && json_is_array(read))
        return arrays_alike(written, read, comparison);
    if (json_is_object(written) && json_is_object(read))
        return objects_alike(written, read, comparison);
    if (json_is_null(written))
        return hpt_is_empty(read);
    /* Go leaves zero values out, and several stores keep no empty text or list. */
    g_autofree char *text = json_is_string(written) ? trimmed(json_string_value(written)) : NULL;
    bool is_empty = text ? !*text : hpt_is_empty(written);
    bool has_zero = json_is_number(written) || json_is_boolean(written);
    return note(comparison, is_empty && (!read || (json_is_null(read) && !has_zero)),
                "as null or not at all when it is empty");
}

bool hpt_agree(const json_t *answered, const json_t *read, hpt_comparison comparison)
{
    comparison.partial = comparison.repeats = true;
    return hpt_alike(answered, read, &comparison) ||
           hpt_alike(read ? read : json_null(), answered, &comparison);
}

const char *hpt_damage(const json_t *written, const json_t *read)
{
    if (hpt_is_empty(read) && !hpt_is_empty(written) && !json_is_number(read))
        return "dropped";
    if (json_is_string(written) && json_is_string(read))
        return g_str_has_prefix(json_string_value(written), json_string_value(read)) ? "truncated"
                                                                                     : "changed";
    if (json_array_size(read) < json_array_size(written))
        return "truncated";
    bool same_type = read && (json_typeof(written) == json_typeof(read) ||
                              (json_is_boolean(written) && json_is_boolean(read)));
    return same_type ? "changed" : "coerced";
}

bool hpt_looks_generated(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && (hpt_is_time(value) || g_uuid_string_is_valid(text) ||
                    g_regex_match_simple("\\*{3}|^(?=.*\\d)(?=.*[a-f])[0-9a-f]{16,}$", text, 0, 0));
}

bool hpt_looks_derived(const json_t *value, const json_t *source)
{
    if (!json_is_string(value) || !json_is_string(source))
        return false;
    g_autofree char *made = skeleton(json_string_value(value)),
                    *from = skeleton(json_string_value(source));
    return strlen(from) >= SHORTEST_SOURCE && strstr(made, from);
}
