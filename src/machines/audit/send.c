/* How negative tests get their fixtures and their responses. */
#include "machines/audit/auditor.h"

#include "clients/http/route.h"
#include "resources/ownership/entry.h"
#include "util/words.h"

/* Each is two requests. A shared stack fails a few in a hundred, and an audit sends thousands. */
#define ROUNDS_FOR_A_5XX 3
#define PREPARED "the prepared request"

bool hpt_is_failure(const json_t *response)
{
    return hpt_status(response) >= 500;
}

char *hpt_response_text(const json_t *response)
{
    const json_t *body = json_object_get(response, "body");
    return body ? hpt_json_dump(body) : g_strdup(hpt_json_text(response, "/text"));
}

/* Lets the target go on after a refusal or a 5xx. Returns the detail (new) of that, or NULL. */
static json_t *take_back(hpt_target *target)
{
    hpt_verdict verdict = target->verdict;
    bool failed = verdict.outcome == HPT_FAIL && verdict.check == HPT_CHECK_SERVER_ERROR;
    return failed || verdict.outcome == HPT_REFUSED ? hpt_target_resume(target).detail : NULL;
}

json_t *hpt_auditor_prepare(hpt_target *target, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const json_t *request = json_object_get(step->args, "request");
    const json_t *earlier = hpt_target_bound(target, PREPARED);
    if (earlier && hpt_json_equal(json_object_get(earlier, "request"), request))
        return json_deep_copy(json_object_get(earlier, "arguments"));
    json_t *arguments = hpt_setup_prepare(target, auditor->setup, request);
    json_auto_t *trouble = take_back(target);
    if (trouble)
        hpt_target_explain(target, NULL, "%s", hpt_json_text(trouble, "/message"));
    if (!arguments && target->refusal)
        return hpt_give_up(target, hpt_refused());
    if (arguments)
        hpt_bind(
            target, PREPARED,
            json_pack("{s:O, s:o}", "request", request, "arguments", json_deep_copy(arguments)));
    return arguments;
}

json_t *hpt_auditor_send(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                         const char *credential)
{
    json_t *seen = NULL;
    for (int round = 0; arguments && round < ROUNDS_FOR_A_5XX; round++) {
        json_auto_t *response = hpt_setup_send(target, auditor->setup,
                                               (hpt_call){.arguments = (json_t *)arguments,
                                                          .credential = credential,
                                                          .is_verbatim = true});
        json_auto_t *trouble = take_back(target);
        if (response && !hpt_succeeded(response) && !credential)
            hpt_explain_response(target, "it", response);
        json_decref(seen);
        seen = response ? hpt_response_summary(response)
                        : json_incref(json_object_get(trouble, "observed"));
        if (hpt_result_of(response).task_failed) {
            json_auto_t *summary = seen;
            seen = hpt_observation((hpt_result){summary, .task_failed = true});
        }
        /* A connection that is always dropped is a failure like a 5xx. */
        if (!seen && trouble && !target->status && target->tally)
            seen =
                json_pack("{s:i, s:O}", "status", 599, "text", json_object_get(trouble, "message"));
        if (!hpt_is_failure(seen))
            break;
    }
    /* A task may have been polled since. */
    if (seen && !hpt_is_failure(seen))
        hpt_target_blame(target, hpt_route_tally(auditor->setup->route), hpt_status(seen));
    return seen;
}

/* What the polls show is for stateless mode to judge. */
void hpt_auditor_settle(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                        const json_t *response)
{
    const hpt_setup *setup = auditor->setup;
    if (!setup->stage || !setup->strategy->follow || !hpt_succeeded(response))
        return;
    hpt_target aside = {target->scope, .journal = target->journal};
    json_auto_t *example = hpt_example_observation((hpt_example){response, arguments});
    json_decref(setup->strategy->follow(&aside, setup, example));
    hpt_target_clear(&aside);
}

/*
 * After a lost response, what a request would create stays in the ledger. If it is then refused as
 * invalid it was never made, and its address may be one that a delete refuses too.
 */
static void forget_unmade(hpt_target *target, const json_t *before, const json_t *response)
{
    hpt_ledger *ledger = hpt_client_of(target)->ledger;
    g_autofree char *text = hpt_response_text(response);
    if ((hpt_status(response) != 400 && hpt_status(response) != 422) ||
        g_regex_match_simple(HPT_EXISTS_PATTERN, text, G_REGEX_CASELESS, 0))
        return;
    json_auto_t *entries = hpt_ledger_entries(ledger, target->scope->of_instances);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!hpt_json_contains(before, json_array_get(entries, i)) &&
            !hpt_entry_is_described(json_array_get(entries, i)))
            hpt_ledger_close(ledger, json_array_get(entries, i));
}

json_t *hpt_auditor_send_broken(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                                const json_t *edit, const char *credential)
{
    json_auto_t *broken = arguments ? hpt_edit_apply(arguments, edit) : NULL;
    if (!broken ||
        !hpt_wire_is_broken(hpt_auditor_operation(auditor), broken, hpt_json_text(edit, "/at")))
        return NULL;
    json_auto_t *before =
        hpt_ledger_entries(hpt_client_of(target)->ledger, target->scope->of_instances);
    json_t *response = hpt_auditor_send(target, auditor, broken, credential);
    forget_unmade(target, before, response);
    return response;
}
