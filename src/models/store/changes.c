#include "models/store/changes.h"

#include "util/text.h"

#include <float.h>
#include <math.h>

#define MOST_DECIMALS 9
/* A service may put a country's code before a telephone number, and drop the zero. */
#define FEWEST_DIGITS 5

/* To cut off a whole fraction is what an integer column does, and nobody's rule. */
static bool is_rounded_number(double written, double read, bool is_whole)
{
    if (is_whole)
        return written == read;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        double scale = pow(10, decimals), most = (decimals ? 1 : 0.5) / scale;
        bool has_so_many = fabs(read * scale - round(read * scale)) <= 1e-6;
        if (has_so_many)
            return fabs(read - written) <= most * (1 + 1e-9) ||
                   fabs(read - written) <= FLT_EPSILON * fabs(written);
    }
    return fabs(read - written) <= FLT_EPSILON * fabs(written);
}

static bool is_edge_of_day(GDateTime *time, GTimeZone *zone)
{
    g_autoptr(GDateTime) there = g_date_time_to_timezone(time, zone);
    g_autofree char *clock = there ? g_date_time_format(there, "%T") : NULL;
    return !g_strcmp0(clock, "00:00:00") || !g_strcmp0(clock, "23:59:59");
}

/* A time that has only lost its zone is at no such edge. */
static bool is_rounded_time(const json_t *written, const json_t *read)
{
    g_autoptr(GDateTime) ours = hpt_time_of(written), theirs = hpt_time_of(read);
    if (!ours || !theirs)
        return false;
    GTimeSpan apart = llabs(g_date_time_difference(ours, theirs));
    bool is_minute = !g_date_time_get_second(theirs),
         is_hour = is_minute && !g_date_time_get_minute(theirs);
    return (is_minute && apart < G_TIME_SPAN_MINUTE) || (is_hour && apart < G_TIME_SPAN_HOUR) ||
           (apart < 2 * G_TIME_SPAN_DAY &&
            (is_edge_of_day(theirs, g_date_time_get_timezone(theirs)) ||
             is_edge_of_day(theirs, g_date_time_get_timezone(ours))));
}

static char *without(const char *pattern, const char *text)
{
    g_autofree char *rest = g_regex_replace_literal(hpt_regex(pattern), text, -1, 0, "", 0, NULL);
    return g_utf8_casefold(rest ? rest : "", -1);
}

/* What lies outside tags must all be there still. */
static bool is_sanitised(const char *written, const char *read)
{
    static const char marks[] = "&(amp;)*(#x?[0-9a-f]+|[a-z]+);|[<>&\"'/\\s]";
    g_autofree char *ours = without(marks, written), *theirs = without(marks, read),
                    *untagged = without("<[^>]*(>|$)", written),
                    *stripped = without(marks, untagged), *closed = without("</\\w+>", read),
                    *unclosed = without(marks, closed);
    return strpbrk(written, "<>&\"'") &&
           (g_str_equal(ours, theirs) || g_str_equal(stripped, theirs) ||
            g_str_equal(ours, unclosed));
}

static bool is_doubled(const char *written, const char *read)
{
    bool doubled = strlen(read) == 2 * strlen(written) && strlen(written) <= 4;
    for (size_t i = 0; doubled && read[i]; i++)
        doubled = g_ascii_isxdigit(read[i]) && read[i] == written[i / 2];
    return doubled;
}

static char *without_accents(const char *text)
{
    g_autofree char *apart = g_utf8_normalize(text, -1, G_NORMALIZE_NFKD);
    g_autoptr(GString) bare = g_string_new(NULL);
    for (const char *at = apart; at && *at; at = g_utf8_next_char(at))
        if (!g_unichar_ismark(g_utf8_get_char(at)))
            g_string_append_unichar(bare, g_utf8_get_char(at));
    return apart ? g_utf8_casefold(bare->str, -1) : g_strdup(text);
}

static bool has_lost_accents(const char *written, const char *read)
{
    g_autofree char *ours = without_accents(written), *theirs = without_accents(read);
    return g_str_equal(ours, theirs);
}

/* Only punctuation differs, or something is put around the text, as a scheme before a host. */
static bool is_reformatted(const char *written, const char *read)
{
    static const char punctuation[] = "[!-/:-@\\[-`{-~\\s]";
    g_autofree char *ours = without(punctuation, written), *theirs = without(punctuation, read);
    const char *digits = ours + strspn(ours, "0");
    bool is_number = strlen(digits) >= FEWEST_DIGITS && !digits[strspn(digits, "0123456789")];
    return *ours && (g_str_equal(ours, theirs) || strstr(read, written) ||
                     is_doubled(ours, theirs) || (is_number && g_str_has_suffix(theirs, digits)));
}

/* Letters of another script have become Latin ones, at least one for each, and nothing else is new.
 */
static bool is_romanised(const char *written, const char *read)
{
    bool has_other_script = false;
    for (const char *at = written; *at; at = g_utf8_next_char(at)) {
        gunichar each = g_utf8_get_char(at);
        has_other_script |= g_unichar_isalpha(each) &&
                            g_unichar_get_script(each) != G_UNICODE_SCRIPT_LATIN &&
                            !g_utf8_strchr(read, -1, each);
    }
    /* Full-width spaces and signs become the usual ones on the way. */
    g_autofree char *usual = g_utf8_normalize(written, -1, G_NORMALIZE_NFKC);
    for (const char *at = read; *at; at = g_utf8_next_char(at)) {
        gunichar each = g_utf8_get_char(at);
        if (!g_utf8_strchr(written, -1, each) && !(usual && g_utf8_strchr(usual, -1, each)) &&
            !(g_unichar_islower(each) && g_unichar_get_script(each) == G_UNICODE_SCRIPT_LATIN))
            return false;
    }
    return has_other_script && g_utf8_strlen(read, -1) >= g_utf8_strlen(written, -1);
}

static hpt_behaviour change_of_text(const json_t *written, const json_t *read)
{
    const char *ours = json_string_value(written), *theirs = json_string_value(read);
    if (hpt_is_decimal_text(written) && hpt_is_decimal_text(read)) {
        double before = g_ascii_strtod(ours, NULL), after = g_ascii_strtod(theirs, NULL);
        if (before == after)
            return HPT_REFORMATTED;
        if (strchr(ours, '.'))
            return is_rounded_number(before, after, false) ? HPT_ROUNDED : 0;
    }
    if (hpt_is_time(written) && hpt_is_time(read))
        return is_rounded_time(written, read) ? HPT_ROUNDED : 0;
    if (strlen(ours) != json_string_length(written))
        return 0;
    return is_sanitised(ours, theirs) ? HPT_SANITISED
           : is_reformatted(ours, theirs) || has_lost_accents(ours, theirs) ||
                   is_romanised(ours, theirs)
               ? HPT_REFORMATTED
               : 0;
}

static bool has_all_of(const json_t *read, const json_t *written, const hpt_comparison *comparison)
{
    for (size_t i = 0; i < json_array_size(written); i++) {
        bool found = false;
        for (size_t j = 0; !found && j < json_array_size(read); j++) {
            hpt_comparison trial = *comparison;
            found = hpt_alike(json_array_get(written, i), json_array_get(read, j), &trial);
        }
        if (!found)
            return false;
    }
    return true;
}

/* Notes the change of one member. False if it has no sane one. */
static bool add_member(hpt_behaviour *first, const json_t *written, const json_t *read,
                       const hpt_comparison *comparison)
{
    hpt_comparison trial = *comparison;
    if (json_is_null(written) || hpt_alike(written, read, &trial))
        return true;
    /* A made-up id names nothing, so the service may put the true one there, or none. */
    bool are_ids = g_uuid_string_is_valid(hpt_json_text(written, "")) &&
                   (json_is_null(read) || g_uuid_string_is_valid(hpt_json_text(read, "")));
    hpt_behaviour change = are_ids ? HPT_COMPLETED : hpt_change_of(written, read, comparison);
    *first = *first ? *first : change;
    return change;
}

static hpt_behaviour change_inside(const json_t *written, const json_t *read,
                                   const hpt_comparison *comparison)
{
    hpt_behaviour first = 0;
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)written, key, member)
        if (!add_member(&first, member, json_object_get(read, key), comparison))
            return 0;
    json_array_foreach (written, i, member)
        if (!add_member(&first, member, json_array_get(read, i), comparison))
            return 0;
    return first;
}

/* A list of texts may be sorted once they have their new form. */
static hpt_behaviour change_in_set(const json_t *written, const json_t *read,
                                   const hpt_comparison *comparison)
{
    hpt_behaviour first = 0;
    for (size_t i = 0; i < json_array_size(written); i++) {
        json_auto_t *one = json_pack("[O]", json_array_get(written, i));
        bool found = has_all_of(read, one, comparison);
        for (size_t j = 0; !found && j < json_array_size(read); j++)
            found =
                json_is_string(json_array_get(read, j)) &&
                add_member(&first, json_array_get(written, i), json_array_get(read, j), comparison);
        if (!found)
            return 0;
    }
    return json_array_size(read) == json_array_size(written) ? first : 0;
}

hpt_behaviour hpt_change_of(const json_t *written, const json_t *read,
                            const hpt_comparison *comparison)
{
    if (json_is_number(written) && json_is_number(read)) {
        bool is_whole = hpt_json_is_integer(written);
        return !(is_whole && comparison->wide) &&
                       is_rounded_number(json_number_value(written), json_number_value(read),
                                         is_whole)
                   ? HPT_ROUNDED
                   : 0;
    }
    if (!written || !read || json_typeof(written) != json_typeof(read))
        return 0;
    if (json_is_string(written))
        return change_of_text(written, read);
    if (json_is_array(written) && has_all_of(read, written, comparison))
        return has_all_of(written, read, comparison) ? 0 : HPT_EXTENDED;
    if (json_array_size(read) > json_array_size(written))
        return 0;
    hpt_behaviour in_order = change_inside(written, read, comparison);
    return in_order || !json_is_array(written) ? in_order
                                               : change_in_set(written, read, comparison);
}

bool hpt_is_blank(const json_t *value)
{
    return hpt_is_empty(value) || hpt_text_matches("\\*{3}|•••|redacted", hpt_json_text(value, ""));
}
