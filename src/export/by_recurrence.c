/*
 * The last resort: the fault shows for as long as the last step gets the responses that were judged
 * wrong, apart from what differs from run to run anyway.
 */
#include "export/ways.h"

#include "export/template.h"
#include "util/json_edit.h"
#include "util/text.h"

/* What the response is like at the divergence's path, or else as a whole; or NULL. */
static const hpt_term *is_as_recorded(hpt_point *point, hpt_traced *request)
{
    hpt_script *script = point->script;
    bool is_at_path = hpt_text_matches("^/(body|headers)/", point->path) && !request->is_walk &&
                      hpt_json_at(request->response, point->path);
    const hpt_term *part = hpt_term_in(script, request,
                                       is_at_path         ? point->path
                                       : request->is_walk ? "/items"
                                                          : "/body");
    if (request->is_walk && !hpt_has_namespace(request->path) &&
        !hpt_lies_under_ours(script, request))
        part = hpt_term_mentioning(script, part, hpt_term_text(script, HPT_NAMESPACE));
    const json_t *pattern =
        hpt_steady_part(script, part->value, is_at_path ? strrchr(point->path, '/') + 1 : "");
    bool says_something = pattern && (json_object_size(pattern) || !json_is_object(pattern));
    if (!says_something || (json_object_get(request->exchange, "cut") && !request->is_walk))
        return NULL;
    return hpt_term_like(script, part, hpt_term_constant(script, pattern, ""));
}

const hpt_term *hpt_point_by_recurrence(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *blamed = hpt_point_blamed(point), *write = hpt_point_last_write(point);
    if (blamed->is_walk && !point->expected && !point->observed &&
        hpt_text_matches("next|cursor", point->path))
        return hpt_term_ended(script, blamed);
    if (script->evidence != HPT_EVIDENCE_FAULTY)
        return script->evidence == HPT_EVIDENCE_CORRECT && g_str_has_prefix(point->path, "/body/")
                   ? is_as_recorded(point, blamed)
                   : NULL;

    /* What a write did shows in the reads that follow it. */
    const hpt_term *all = NULL;
    bool has_content = false;
    json_auto_t *paths = json_object();
    HPT_EACH_LAST_SENT(script, each)
    {
        bool is_evidence = each == blamed || (each->in_race && !each->is_aside) ||
                           (write && each->place > blamed->place &&
                            (each->writes || !json_object_get(paths, each->path)));
        if (!is_evidence)
            continue;
        json_object_set_new(paths, each->path, json_true());
        const hpt_term *content = each->status / 100 == 2 ? is_as_recorded(point, each) : NULL;
        has_content |= content || each->status / 100 != 2;
        all = hpt_term_and(script, all,
                           hpt_term_same(script, hpt_point_status(point, each, "/status"),
                                         hpt_term_number(script, each->status)));
        all = hpt_term_and(script, all, content);
    }
    point->fixed_by = *point->law ? HPT_A_CONFLICT : NULL;
    point->is_by_recurrence = true;
    return has_content || blamed->in_race ? hpt_term_not(script, all) : NULL;
}
