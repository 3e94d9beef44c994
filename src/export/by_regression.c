/* Points about what differs from a reference in a way that no constant states. */
#include "export/ways.h"

#include "util/json_edit.h"
#include "util/text.h"

/* A time since 1970 that is greater than this is in milliseconds. */
#define MOST_SECONDS 1e11
#define LEAST_SECONDS 1e9
/* What compare writes in place of an id, a time or the base URL. */
#define RELABELLED "<[a-z_]+[0-9]*>|\\{url\\}"
#define DATE_AND_TIME "^\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d|$)"

static const json_t *last_of(const json_t *array)
{
    return json_array_get(array, json_array_size(array) - 1);
}

/* What the steps added to a total on the reference, as a number (new); or NULL. */
static json_t *added_on_reference(const json_t *divergence)
{
    const json_t *step = last_of(hpt_json_at(divergence, "/reference/steps")), *each;
    const char *path = hpt_json_text(divergence, "/path");
    size_t i;
    json_array_foreach (json_object_get(step, "exchanges"), i, each) {
        const json_t *after = hpt_json_at(json_object_get(each, "response"), path),
                     *before = hpt_json_at(json_object_get(each, "control"), path);
        if (json_is_integer(after) && json_is_integer(before) &&
            hpt_json_equal(after,
                           hpt_json_at(hpt_json_at(divergence, "/responses/reference"), path)))
            return json_real(json_number_value(after) - json_number_value(before));
    }
    return NULL;
}

json_t *hpt_with_control(const json_t *trace)
{
    const json_t *divergence = json_object_get(trace, "divergence"), *each, *read = NULL;
    json_auto_t *added = added_on_reference(divergence);
    size_t i;
    json_array_foreach (json_object_get(last_of(json_object_get(trace, "steps")), "exchanges"), i,
                        each)
        if (hpt_text_is(each, "/method", "GET") &&
            hpt_json_equal(json_object_get(each, "operation"),
                           json_object_get(divergence, "operation")))
            read = each;
    if (!added || !read || strchr(hpt_json_text(read, "/operation"), '{'))
        return hpt_json_ref(trace);
    json_t *copy = json_deep_copy(trace), *control = json_deep_copy(read);
    json_object_set_new(control, "control", json_true());
    json_array_insert_new(
        json_object_get(json_array_get(json_object_get(copy, "steps"), 0), "exchanges"), 0,
        control);
    return copy;
}

/* Other people have a part in a total, so it is held to what the steps add to it. */
static const hpt_term *grows_rightly(hpt_point *point, const hpt_traced *read)
{
    hpt_script *script = point->script;
    const hpt_traced *control = hpt_script_at(script, 0);
    json_auto_t *added = added_on_reference(script->divergence);
    if (!added || !json_object_get(control->exchange, "control"))
        return NULL;
    /* The control's own response was not recorded, but the expected total follows from it. */
    hpt_term *before = (hpt_term *)hpt_term_in(script, control, point->path);
    before->value = hpt_script_keep(
        script, json_real(json_number_value(point->expected) - json_real_value(added)));
    return hpt_term_same(
        script, hpt_term_minus(script, hpt_term_in(script, read, point->path), before),
        hpt_term_number(script, (json_int_t)CLAMP(json_real_value(added), G_MININT32, G_MAXINT32)));
}

static const hpt_term *counts_its_items(hpt_point *point, const hpt_traced *walk)
{
    hpt_script *script = point->script;
    if (!walk->is_walk ||
        !hpt_json_equal(hpt_json_at(walk->exchange, "/walk/count"), point->expected))
        return NULL;
    hpt_term *count = (hpt_term *)hpt_term_count(script, hpt_term_in(script, walk, "/items"));
    count->value = point->expected;
    return hpt_term_like(script, hpt_term_in(script, walk, point->path), count);
}

/* The identities (borrowed) of all items, or NULL if one has none. */
static json_t *identities_of(hpt_script *script, const json_t *items)
{
    json_t *all = hpt_script_keep(script, json_array()), *item;
    size_t i;
    json_array_foreach (items, i, item) {
        json_t *identity = hpt_identity_of(script, item);
        if (!json_object_size(identity))
            return NULL;
        json_array_append(all, identity);
    }
    return all;
}

/* The run's own items, whatever else is in them or between them. */
static const hpt_term *lists_the_same(hpt_point *point, const hpt_traced *list)
{
    hpt_script *script = point->script;
    json_t *expected = identities_of(script, point->expected),
           *observed = identities_of(script, point->observed), *each;
    if (!expected || !observed)
        return NULL;
    const hpt_term *items = hpt_term_in(script, list, list->is_walk ? "/items" : point->path);
    json_t *both = hpt_script_keep(script, json_copy(expected));
    json_array_extend(both, observed);
    size_t i;
    json_array_foreach (both, i, each)
        if (hpt_json_contains(expected, each) != hpt_json_contains(observed, each))
            return hpt_term_same(
                script,
                hpt_term_count(
                    script, hpt_term_matching(script, items, hpt_term_constant(script, each, ""))),
                hpt_term_number(script, hpt_json_contains(expected, each)));
    const hpt_term *order = hpt_term_constant(script, expected, "");
    return hpt_term_like(script, hpt_term_among(script, items, order), order);
}

/* Seconds since 1970 as seconds_ahead() of the runtime reads them, with no zone; or 0. */
static double seconds_of(const json_t *value)
{
    const char *text = hpt_json_text(value, "");
    double number = json_number_value(value);
    if (!hpt_text_matches(DATE_AND_TIME, text))
        return number < LEAST_SECONDS || number > 1000 * MOST_SECONDS ? 0
               : number > MOST_SECONDS                                ? number / 1000
                                                                      : number;
    g_autofree char *plain =
        g_strdup_printf("%.10sT%.8sZ", text, text[10] ? text + 11 : "00:00:00");
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(plain, NULL);
    return time ? (double)g_date_time_to_unix(time) : 0;
}

/* A regular expression (borrowed) for a value with other digits and letters, but for fractions. */
static const char *form_of(hpt_script *script, const json_t *value)
{
    g_autofree char *text = hpt_json_scalar_text(value);
    GString *form = g_string_new("^");
    for (const char *at = text; *at;) {
        size_t digits = strspn(at, G_CSET_DIGITS);
        if (*at == '.' && g_ascii_isdigit(at[1])) {
            g_string_append(form, "([.][0-9]+)?");
            digits = 1 + strspn(at + 1, G_CSET_DIGITS);
        } else if (digits) {
            g_string_append_printf(form, "[0-9]{%zu}", digits);
        } else {
            g_string_append(form, g_ascii_isalpha(*at) ? "[A-Za-z]" : "[^A-Za-z0-9]");
        }
        at += MAX(digits, 1);
    }
    return hpt_script_own(script, g_string_free(g_string_append_c(form, '$'), FALSE));
}

/* A time that the server sets has the reference's form, and is as far from now. */
static const hpt_term *is_as_timely(hpt_point *point, const hpt_traced *request)
{
    hpt_script *script = point->script;
    double expected = seconds_of(point->expected), observed = seconds_of(point->observed),
           began = json_number_value(hpt_json_at(script->divergence, "/reference/began"));
    if (!expected || !point->observed || json_is_null(point->observed) ||
        hpt_was_sent(script, point->expected))
        return NULL;
    const hpt_term *actual = hpt_term_reach(script, request, point->path);
    const char *form = form_of(script, point->observed);
    const hpt_term *shown = hpt_term_written(script, point->expected, point->expected),
                   *fits = hpt_term_fits(script, shown, form);
    if (fits && !json_is_true(fits->value))
        return hpt_term_not(script, hpt_term_fits(script, actual, form));
    if (!observed || began < LEAST_SECONDS || began > MOST_SECONDS)
        return NULL;
    const hpt_term *ahead = hpt_term_seconds_ahead(script, actual, observed - began),
                   *midway =
                       hpt_term_number(script, (json_int_t)((expected + observed) / 2 - began));
    return expected < observed ? hpt_term_at_most(script, ahead, midway)
                               : hpt_term_at_most(script, midway, ahead);
}

/* A text with ids or times in it no longer has the words that it had. */
static const hpt_term *is_worded_otherwise(hpt_point *point, const hpt_traced *request)
{
    hpt_script *script = point->script;
    const char *observed = hpt_json_text(point->observed, ""),
               *expected = hpt_json_text(point->expected, "");
    if (!*observed || hpt_was_sent(script, point->expected) ||
        (!hpt_text_matches(RELABELLED, observed) && !hpt_text_matches(RELABELLED, expected)))
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple(RELABELLED, observed, 0, 0);
    for (char **part = parts; *part; part++) {
        g_autofree char *plain = *part;
        *part = g_regex_escape_string(plain, -1);
    }
    g_autofree char *middle = g_strjoinv(".*", parts), *regex = g_strconcat("^", middle, "$", NULL);
    return g_regex_match_simple(regex, expected, 0, 0)
               ? NULL
               : hpt_term_not(
                     script,
                     hpt_term_fits(script, hpt_term_reach(script, request, point->path), regex));
}

/* How well a request's query has the parameters that the signature names, and no others. */
static int fit_of(const hpt_point *point, const hpt_traced *request)
{
    const char *variant = strrchr(hpt_json_text(point->script->divergence, "/signature"), '['),
               *query = strchr(request->path, '?');
    g_auto(GStrv) pairs = g_strsplit(query ? query + 1 : "", "&", 0);
    int fit = 0;
    for (char **pair = pairs; *pair; pair++) {
        (*pair)[strcspn(*pair, "=%")] = '\0';
        fit += variant && strstr(variant, *pair) ? 4 : -1;
    }
    return fit;
}

const hpt_term *hpt_point_by_regression(hpt_point *point)
{
    const hpt_term *best = NULL;
    int best_fit = G_MININT;
    if (!g_str_equal(point->check, "regression") ||
        !hpt_text_matches("^/(body|headers)", point->path) ||
        point->script->evidence != HPT_EVIDENCE_FAULTY)
        return NULL;
    HPT_EACH_LAST_SENT(point->script, each)
    {
        if (each->is_aside || fit_of(point, each) < best_fit ||
            !hpt_json_equal(json_object_get(each->exchange, "operation"),
                            json_object_get(point->script->divergence, "operation")))
            continue;
        const hpt_term *term = NULL;
        if (json_is_array(point->expected) && json_is_array(point->observed))
            term = lists_the_same(point, each);
        else if (hpt_json_equal(hpt_json_at(each->response, point->path), point->observed)) {
            term = grows_rightly(point, each);
            term = term ? term : counts_its_items(point, each);
            term = term ? term : is_as_timely(point, each);
        }
        term = term ? term : is_worded_otherwise(point, each);
        if (hpt_point_is_borne_out(point, term)) {
            best = term;
            best_fit = fit_of(point, each);
        }
    }
    return best;
}
