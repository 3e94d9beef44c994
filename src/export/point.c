#include "export/point.h"

#include "util/json_edit.h"

const hpt_term *hpt_point_is_borne_out(const hpt_point *point, const hpt_term *term)
{
    hpt_evidence evidence = point->script->evidence;
    return term && (evidence == HPT_EVIDENCE_GUESSED ||
                    json_is_true(term->value) == (evidence == HPT_EVIDENCE_CORRECT))
               ? term
               : NULL;
}

hpt_traced *hpt_point_blamed(const hpt_point *point)
{
    const char *operation = hpt_json_text(point->script->divergence, "/operation");
    hpt_traced *best = NULL;
    int best_fit = 0;
    HPT_EACH_LAST_SENT(point->script, each)
    {
        int fit = 2 * !each->is_aside + hpt_text_is(each->exchange, "/operation", operation);
        best = fit >= best_fit ? each : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

hpt_traced *hpt_point_last_write(const hpt_point *point)
{
    hpt_traced *last = NULL;
    HPT_EACH_LAST_SENT(point->script, each)
    last = each->writes ? each : last;
    return last;
}

bool hpt_point_expects(const hpt_point *point, const char *regex)
{
    return json_is_string(point->expected) &&
           g_regex_match_simple(regex, json_string_value(point->expected), 0, 0);
}

const hpt_term *hpt_point_status(hpt_point *point, hpt_traced *request, const char *pointer)
{
    if (request)
        request->status_is_point = true;
    return hpt_term_in(point->script, request, pointer);
}
