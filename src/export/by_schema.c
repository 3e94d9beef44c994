/* Points about a response that breaks its declaration. The trace has only the broken constraint. */
#include "export/ways.h"

#include "util/text.h"

/* What a regular expression's group has (borrowed from the script), or NULL. */
static const char *group_of(hpt_script *script, const char *regex, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(hpt_regex(regex), text, 0, &match)
               ? hpt_script_own(script, g_match_info_fetch(match, 1))
               : NULL;
}

static const hpt_term *is_none(hpt_script *script, const hpt_term *list)
{
    return hpt_term_same(script, hpt_term_count(script, list), hpt_term_number(script, 0));
}

/* Of a list, the same place in the items of all its pages. */
static const hpt_term *all_at(hpt_script *script, const hpt_traced *request, const char *path)
{
    const char *items =
        hpt_script_printf(script, "/body%s", hpt_json_text(request->response, "/items_at"));
    bool is_in_items =
        request->is_walk && hpt_json_pointer_within(path, items) && path[strlen(items)];
    return hpt_term_each(script, hpt_term_in(script, request, is_in_items ? "/items" : "/body"),
                         path + strlen(is_in_items ? items : "/body"));
}

static const hpt_term *is_there(hpt_script *script, const hpt_traced *request, const char *path)
{
    const char *above = hpt_script_own(script, g_path_get_dirname(path));
    const json_t *any_object = hpt_script_keep(script, json_object());
    return hpt_term_same(
        script, hpt_term_count(script, all_at(script, request, path)),
        hpt_term_count(script, hpt_term_matching(script, all_at(script, request, above),
                                                 hpt_term_constant(script, any_object, ""))));
}

static const hpt_term *keeps_constraint(hpt_point *point, const hpt_traced *request)
{
    hpt_script *script = point->script;
    const char *path = point->path, *key = strrchr(path, '/') + 1,
               *regex =
                   group_of(script, "^must match ([^ ].*)$", hpt_json_text(point->expected, ""));
    const json_t *observed = point->observed;
    const hpt_term *values = all_at(script, request, path);
    if (!observed)
        return is_there(script, request, path);
    if (hpt_point_expects(point, "^is (write-only|not allowed|not a known)") &&
        !g_str_equal(key, "*"))
        return is_none(script, values);
    /* To jq an integer is a number. */
    if (hpt_point_expects(point, "^must be .*, not ") &&
        !(json_is_number(observed) && hpt_point_expects(point, "^must be [^,]*integer")))
        return is_none(script, hpt_term_matching(script, hpt_term_types(script, values),
                                                 hpt_term_text(script, hpt_type_name(observed))));
    if (regex && !strchr(path, '*') && hpt_is_volatile(script, observed, key) &&
        !hpt_text_matches("alternative|\\\\p|\\(\\?", regex))
        return hpt_term_fits(script, hpt_term_at(script, values, "/0"), regex);
    const json_t *steady = hpt_steady_part(script, observed, key);
    return is_none(script,
                   hpt_term_matching(script, values,
                                     hpt_term_constant(script, steady ? steady : observed, key)));
}

static const hpt_term *keeps_declaration(hpt_point *point, const hpt_traced *request)
{
    hpt_script *script = point->script;
    const hpt_term *header = hpt_term_in(script, request, point->path);
    if (g_str_has_prefix(point->path, "/body"))
        return keeps_constraint(point, request);
    if (g_str_equal(point->path, "/text") && hpt_point_expects(point, "event-stream"))
        return hpt_term_fits(script, hpt_term_in(script, request, "/text"), "(\\r?\\n){2}$");
    if (g_str_equal(point->path, "/text"))
        return hpt_point_expects(point, "^[^;]*[/+]json") ? hpt_term_in(script, request, "/is_json")
                                                          : NULL;
    if (g_str_equal(point->path, "/headers/content-type")) {
        g_autofree char *type = g_regex_escape_string(hpt_json_text(point->expected, ""), -1);
        const hpt_term *fits =
            hpt_term_fits(script, header, hpt_script_printf(script, "^%s", type));
        return hpt_point_expects(point, "json") ? hpt_term_in(script, request, "/is_json") : fits;
    }
    bool was_there = header->value && script->evidence == HPT_EVIDENCE_FAULTY;
    return g_str_has_prefix(point->path, "/headers/")
               ? hpt_term_differ(script, header,
                                 hpt_term_constant(script, was_there ? header->value : NULL, ""))
               : NULL;
}

const hpt_term *hpt_point_by_schema(hpt_point *point)
{
    if (!g_str_equal(point->check, "schema"))
        return NULL;
    point->fixed_by =
        hpt_was_sent(point->script, point->observed) || json_is_number(point->observed)
            ? HPT_ANY_REFUSAL
            : HPT_A_CONFLICT;
    point->is_final = true;
    const hpt_traced *blamed = hpt_point_blamed(point);
    const hpt_term *term = hpt_point_is_borne_out(point, keeps_declaration(point, blamed));
    HPT_EACH_LAST_SENT(point->script, each)
    if (!term && !each->is_aside)
        term = hpt_point_is_borne_out(point, keeps_declaration(point, each));
    return term;
}
