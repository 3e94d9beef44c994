#include "export/choose.h"

#include "export/template.h"
#include "export/ways.h"
#include "util/text.h"

/* Those that know the most about a divergence come first. */
static const hpt_term *(*const ways[])(hpt_point *) = {
    hpt_point_by_regression, hpt_point_by_schema, hpt_point_by_list,  hpt_point_by_law,
    hpt_point_by_status,     hpt_point_by_rule,   hpt_point_by_value, hpt_point_by_recurrence,
};

/* A model knows an instance by its label, and a response by its name or its id. Returns a new
 * value. */
static json_t *without_labels(hpt_script *script, const json_t *value)
{
    const char *text = hpt_json_text(value, ""), *key;
    if (*text && hpt_names_instance(script, text))
        return json_sprintf(HPT_NAMESPACE "%s", text);
    HPT_EACH_MADE(script, each)
    if (each->id && (g_str_equal(each->label, text) ||
                     g_str_equal(hpt_script_printf(script, "<%s>", each->label), text)))
        return hpt_json_ref(each->id);
    if (!json_is_object(value) && !json_is_array(value))
        return hpt_json_ref(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, without_labels(script, member));
    json_array_foreach (value, i, member)
        json_array_append_new(copy, without_labels(script, member));
    return copy;
}

/* The first release named no law, and its laws were the ones that these paths now have. */
static const char *law_of(const hpt_script *script)
{
    const char *law = hpt_json_text(script->divergence, "/law");
    if (*law || !g_str_has_prefix(hpt_json_text(script->trace, "/machine"), "inferred-") ||
        !hpt_text_matches("^(model|race|timeout)$", hpt_json_text(script->divergence, "/check")))
        return law;
    return hpt_text_matches("^/(changed|missing|deleted|parent|orphan)$",
                            hpt_json_text(script->divergence, "/path"))
               ? "write-changes-only-what-it-names"
               : "read-after-write";
}

/* A regression's expected value may have labels, be a time, or allow for other people's rows. */
static bool is_relative_regression(const hpt_point *point)
{
    if (!g_str_equal(point->check, "regression") || !point->expected || !point->observed)
        return false;
    const json_t *answered =
        hpt_json_at(hpt_json_at(point->script->divergence, "/responses/reference"), point->path);
    g_autofree char *text = hpt_json_dump(point->expected);
    return hpt_text_matches("<[a-z_]+[0-9]*>|\\{url\\}", text) ||
           hpt_is_volatile(point->script, point->expected, "") ||
           (json_is_integer(answered) && !hpt_json_equal(answered, point->expected));
}

hpt_point hpt_choose_point(hpt_script *script)
{
    const json_t *divergence = script->divergence;
    hpt_point blank = {
        script,
        hpt_json_text(divergence, "/check"),
        law_of(script),
        hpt_json_text(divergence, "/path"),
        hpt_script_keep(script, without_labels(script, json_object_get(divergence, "expected"))),
        hpt_script_keep(script, without_labels(script, json_object_get(divergence, "observed"))),
    };
    /* Only the first way can state such a regression. */
    size_t way_count = is_relative_regression(&blank) ? 1 : G_N_ELEMENTS(ways);
    blank.shown = script->evidence == HPT_EVIDENCE_FAULTY ? blank.observed : blank.expected;
    HPT_EACH_SENT(script, each)
    blank.follows_race |= each->in_race;
    for (size_t i = 0; i < way_count; i++) {
        hpt_point point = blank;
        HPT_EACH_SENT(script, each)
        each->status_is_point = each->may_fail = each->may_be_denied = false;
        point.term = hpt_point_is_borne_out(&point, ways[i](&point));
        if (!point.term)
            continue;
        hpt_term_need(script, point.term, true);
        return point;
    }
    return blank;
}
