/* Points about a status: a 5xx, a request that should be refused, or one that should work. */
#include "export/ways.h"

#include "util/json_edit.h"
#include "util/text.h"

#define LAST_SUCCESS 399
#define LAST_REFUSAL 499

/* The status in 409, {"status": 409} or "refused with 409"; or 0. */
static int status_in(const json_t *value)
{
    const json_t *status = json_is_object(value) ? json_object_get(value, "status") : value;
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text = status ? hpt_json_scalar_text(status) : g_strdup("");
    g_autofree char *digits = g_regex_match(hpt_regex("\\b[1-5]\\d\\d\\b"), text, 0, &match)
                                  ? g_match_info_fetch(match, 0)
                                  : NULL;
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

/* A divergence may name a poll, though it is about the write before it. */
static hpt_traced *request_with(const hpt_point *point, int status)
{
    hpt_traced *best = NULL, *blamed = hpt_point_blamed(point);
    const json_t *body = json_object_get(point->observed, "body");
    int best_fit = 0;
    HPT_EACH_LAST_SENT(point->script, each)
    {
        bool has_status = point->script->evidence == HPT_EVIDENCE_FAULTY
                              ? each->status == status
                              : each->status / 100 == status / 100;
        int fit =
            16 * !each->is_aside + 8 * has_status + 4 * !each->is_polled +
            2 * hpt_json_equal(json_object_get(each->exchange, "operation"),
                               json_object_get(blamed->exchange, "operation")) +
            (body ? hpt_json_equal(body, json_object_get(each->response, "body")) : each->writes);
        best = fit >= best_fit ? each : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

static const hpt_term *is_among(hpt_point *point, hpt_traced *request, const char *statuses)
{
    hpt_script *script = point->script;
    return hpt_term_fits(script, hpt_point_status(point, request, "/status"), statuses);
}

/* In a race, it may be any of the requests that gets it. */
static const hpt_term *no_server_error(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *blamed = hpt_point_blamed(point);
    const hpt_term *all = NULL;
    HPT_EACH_LAST_SENT(script, each)
    if (script->evidence == HPT_EVIDENCE_FAULTY && (!each->status || each->status > LAST_REFUSAL) &&
        (!each->is_aside || blamed->is_aside) && (blamed->status && blamed->status <= LAST_REFUSAL))
        blamed = each;
    HPT_EACH_LAST_SENT(script, each)
    {
        if (each != blamed && !(each->branch && blamed->branch))
            continue;
        const hpt_term *status = hpt_point_status(point, each, "/status");
        each->may_fail = true;
        all = hpt_term_and(script, all,
                           hpt_term_at_most(script, status, hpt_term_number(script, LAST_REFUSAL)));
        if (!blamed->status)
            all = hpt_term_and(script, all,
                               hpt_term_differ(script, status, hpt_term_number(script, 0)));
    }
    point->fixed_by = HPT_A_CONFLICT;
    point->is_final = true;
    return all;
}

/* No order of the racing steps gives them these statuses. */
static const hpt_term *not_these_statuses(hpt_point *point)
{
    hpt_script *script = point->script;
    const hpt_term *any = NULL;
    HPT_EACH_LAST_SENT(script, each)
    if (each->in_race && !each->is_aside && !each->is_polled)
        any = hpt_term_or(script, any,
                          hpt_term_differ(script, hpt_point_status(point, each, "/status"),
                                          hpt_term_number(script, each->status)));
    return any;
}

static const hpt_term *has_expected_status(hpt_point *point)
{
    hpt_script *script = point->script;
    int expected = status_in(point->expected), observed = status_in(point->observed);
    hpt_traced *request =
        request_with(point, script->evidence == HPT_EVIDENCE_FAULTY ? observed : expected);
    const hpt_term *status = hpt_point_status(point, request, "/status");
    request->may_be_denied = expected == 401 || expected == 403;
    if (g_str_equal(point->check, "auth"))
        return is_among(point, request, "^(3..|40[1-5]|419)$");
    if (request->may_be_denied)
        return is_among(point, request, "^40[13]$");
    if (observed && (expected / 100 == observed / 100 || point->follows_race))
        return hpt_term_differ(script, status, hpt_term_number(script, observed));
    if (expected / 100 == 2 || hpt_point_expects(point, "2xx"))
        return hpt_term_in(script, request, "/ok");
    if (expected / 100 == 4 || hpt_point_expects(point, "4xx")) {
        request->may_fail = observed > LAST_REFUSAL;
        return is_among(point, request, "^4");
    }
    if (observed == 401 || observed == 403)
        return hpt_term_not(script, is_among(point, request, "^40[13]$"));
    return expected   ? hpt_term_same(script, status, hpt_term_number(script, expected))
           : observed ? hpt_term_differ(script, status, hpt_term_number(script, observed))
                      : NULL;
}

const hpt_term *hpt_point_by_status(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *blamed = hpt_point_blamed(point), *write = hpt_point_last_write(point);
    bool had_no_response = !blamed->status && script->evidence == HPT_EVIDENCE_FAULTY;
    if (g_str_equal(point->check, "server_error") || had_no_response)
        return no_server_error(point);
    bool is_about_status =
        g_str_equal(point->path, "/status") || hpt_point_expects(point, "^(a [24]xx|401 or 403)$");
    /* A law that only says what was accepted, or a lifecycle that does not allow it. */
    bool was_accepted =
        write && !g_str_equal(point->path, "/taken") &&
        ((!point->expected && !point->observed && !g_str_has_prefix(point->path, "/body") &&
          hpt_text_matches("^/(deleted|test|unique)$", point->path)) ||
         (g_str_equal(point->check, "rule") && json_is_object(point->expected)));
    if ((is_about_status || was_accepted) && blamed->in_race)
        return not_these_statuses(point);

    if (was_accepted && write->status <= LAST_SUCCESS)
        return hpt_term_not(script, hpt_point_status(point, write, "/ok"));
    if (was_accepted || hpt_point_expects(point, "^accepted$")) {
        HPT_EACH_LAST_SENT(script, each)
        if (each->writes)
            return hpt_point_status(point, each, "/ok");
    }
    return is_about_status ? has_expected_status(point) : NULL;
}
