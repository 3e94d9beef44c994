#include "machines/marqo/rules.h"

#include "engine/run/target.h"
#include "models/marqo/forks.h"
#include "models/marqo/proxy.h"
#include "models/marqo/settings.h"
#include "resources/requests/paging.h"
#include "resources/send.h"

json_t *hpt_marqo_model(const hpt_machine *machine)
{
    json_t *model = hpt_model_new();
    hpt_copy_fields(model, machine->data, "stays_smallest");
    json_object_update_new(model, hpt_marqo_definition(machine, NULL));
    return model;
}

json_t *hpt_marqo_definition(const hpt_machine *machine, HPT_UNUSED const json_t *rule_names)
{
    json_auto_t *departures = hpt_departures(json_object_get(machine->data, "assumptions"));
    return json_object_size(departures) ? json_pack("{s:O}", "assumptions", departures) : NULL;
}

const json_t *hpt_premises_of(const hpt_target *target)
{
    return target->scope->machine ? target->scope->machine->data : NULL;
}

/* A read changes nothing, and what is past has no part in what a write does. */
static json_t *copy_for_trial(const json_t *model, bool reads)
{
    json_auto_t *shallow = json_copy((json_t *)model), *empty = hpt_model_new();
    json_object_set(shallow, "past", json_object_get(empty, "past"));
    return reads ? json_incref(shallow) : json_deep_copy(shallow);
}

/* The one such read that may not race is the list of jobs, which a deleted name does not serve. */
static bool is_proxy_read(const hpt_rule *rule)
{
    return !rule->alone &&
           (!g_strcmp0(rule->view, "proxy") || !g_strcmp0(rule->view, "merchandising"));
}

bool hpt_marqo_permits(const json_t *model, const hpt_step *step)
{
    if (!json_object_size(json_object_get(model, "assumptions")))
        return true;
    /* Of a name that only goes on serving, nothing is known but what search_proxy's reads show. */
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++)
        if (hpt_model_is_ghost(model, step->uses[use]) && !is_proxy_read(step->rule))
            return false;
    json_auto_t *trial = copy_for_trial(model, step->rule->reads || step->rule->probe);
    hpt_model_take_doubt(trial);
    hpt_verdict ignored = step->rule->check(trial, step, NULL);
    hpt_verdict_clear(&ignored);
    return !hpt_model_take_doubt(trial);
}

const char *hpt_first(hpt_target *target, const hpt_step *step)
{
    return hpt_name(target, step->uses[0]);
}

const char *hpt_second(hpt_target *target, const hpt_step *step)
{
    return hpt_name(target, step->uses[1]);
}

const char *hpt_subject(const hpt_step *step)
{
    return step->makes ? step->makes : step->uses[1] ? step->uses[1] : step->uses[0];
}

json_t *hpt_item_with(const json_t *items, const char *pointer, const char *text)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hpt_text_is(json_array_get(items, i), pointer, text))
            return json_array_get(items, i);
    return NULL;
}

json_t *hpt_walk_configs(hpt_target *target, const char *index, json_t *limit, json_t *cursor)
{
    json_t *params =
        json_pack("{s:s, s:O*, s:O*}", "index_name", index, "limit", limit, "cursor", cursor);
    hpt_call call = hpt_call_of(target, (hpt_request){"list_query_configs", params});
    json_auto_t *arguments = call.arguments;
    return arguments ? hpt_walk_pages(target, &(hpt_pager){call, .items_at = "/items"}) : NULL;
}

bool hpt_when_live(const json_t *model, const hpt_step *step)
{
    return hpt_model_index(model, step->uses[0]) != NULL;
}

bool hpt_when_deleted(const json_t *model, const hpt_step *step)
{
    return !hpt_when_live(model, step);
}

bool hpt_when_store(const json_t *model, const hpt_step *step)
{
    return hpt_model_is_store(model, step->uses[0]);
}

bool hpt_when_ever_store(const json_t *model, const hpt_step *step)
{
    return json_object_get(hpt_json_at(model, "/past/proxy"), step->uses[0]) != NULL;
}

bool hpt_is_refusal(int status)
{
    static const int refusals[] = {400, 404, 409, 410, 412, 422, 423};
    for (size_t i = 0; i < HPT_COUNT(refusals); i++)
        if (status == refusals[i])
            return true;
    return false;
}

hpt_verdict hpt_expect_like(const json_t *seen, int status, const char *message)
{
    bool is_alike = status < 400 ? hpt_succeeded(seen) : hpt_is_refusal(hpt_status(seen));
    return hpt_expect_status(seen, is_alike ? hpt_status(seen) : status, "%s", message);
}

json_t *hpt_record_in(const json_t *shown)
{
    json_t *record = hpt_fields(shown, HPT_CONFIG_BLOCKS), *alias,
           *aliases = hpt_fields(json_object_get(shown, "index_aliases"), "doc_reads doc_writes");
    const char *kind;
    json_object_foreach (aliases, kind, alias)
        json_object_set_new(alias, "targets",
                            hpt_json_pluck(json_object_get(alias, "targets"), "/index_id"));
    json_object_set_new(record, "feature_flags",
                        hpt_fields(json_object_get(shown, "feature_flags"), HPT_FEATURE_FLAGS));
    json_object_set_new(record, "aliases", aliases);
    return record;
}

json_t *hpt_record_expected(const json_t *model, const char *index)
{
    json_t *record =
        hpt_fields(hpt_model_part(model, index, "/settings"), HPT_CONFIG_BLOCKS " feature_flags");
    hpt_copy_fields(record, hpt_model_index(model, index), "aliases");
    return record;
}

hpt_verdict hpt_check_write(json_t *model, const hpt_step *step, const json_t *seen, int status)
{
    hpt_model_remember(model);
    g_autofree char *message = g_strdup_printf("%s should have been %s", step->rule->name,
                                               status < 400 ? "accepted" : "refused");
    return hpt_expect_like(seen, status, message);
}

hpt_verdict hpt_refusal_is_the_aim(hpt_verdict verdict)
{
    if (verdict.outcome == HPT_REFUSED)
        verdict.outcome = HPT_PASS;
    return verdict;
}

json_t *hpt_as_sets(const json_t *value)
{
    json_auto_t *copy = json_is_array(value) ? json_array() : json_copy((json_t *)value);
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, hpt_as_sets(member));
    json_array_foreach (value, i, member)
        hpt_add_once(copy, hpt_as_sets(member));
    return json_is_array(copy) ? hpt_json_sorted(copy) : json_incref(copy);
}

static hpt_verdict check_shown(const json_t *seen, const char *path, json_t *expected,
                               json_t *observed, const char *what)
{
    int absent = hpt_not_found(seen) ? hpt_status(seen) : 404;
    hpt_verdict status = hpt_expect_status(seen, expected ? 200 : absent, "a read of %s should %s",
                                           what, expected ? "succeed" : "find nothing");
    return hpt_then(status, hpt_expect(path, expected, observed,
                                       "%s should follow from the writes so far", what));
}

hpt_verdict hpt_check_read(const json_t *model, const json_t *seen, const char *path,
                           json_t *expected, json_t *observed, const char *what)
{
    hpt_verdict verdict = check_shown(seen, path, expected, observed, what);
    return hpt_not_yet_if(verdict.outcome == HPT_FAIL && hpt_model_assumed(model, HPT_RECORD_LAG) &&
                              (hpt_succeeded(seen) || hpt_not_found(seen)),
                          verdict);
}

void hpt_await_records(hpt_target *target)
{
    double lag = json_number_value(hpt_model_assumed(hpt_premises_of(target), HPT_RECORD_LAG));
    if (lag > 0)
        hpt_target_let_settle(target, (int64_t)(lag * G_USEC_PER_SEC), "a write to show");
}

static bool shows(const json_t *scene, const hpt_step *step, const json_t *seen,
                  hpt_expectation *expectation, const json_t *observed)
{
    if (json_is_null(scene))
        return hpt_status(seen) == 404;
    json_auto_t *expected = expectation(scene, step->args, observed);
    return hpt_status(seen) == 200 && hpt_json_equal(expected, observed);
}

hpt_verdict hpt_check_proxy_read(const json_t *model, const hpt_step *step, const json_t *seen,
                                 const char *path, hpt_expectation *expectation, json_t *observed,
                                 const char *what)
{
    json_auto_t *now = hpt_model_scene(model, step->uses[0]), *shown = observed;
    json_t *expected = json_is_null(now) ? NULL : expectation(now, step->args, shown);
    hpt_verdict verdict = check_shown(seen, path, expected, json_incref(shown), what);
    if (verdict.outcome != HPT_FAIL || !seen)
        return verdict;
    if (!hpt_model_past_is_known(model))
        return hpt_not_yet_if(hpt_succeeded(seen) || hpt_not_found(seen), verdict);

    json_auto_t *past = hpt_model_past_scenes(model, step->uses[0]);
    bool once_true = false;
    for (size_t i = 0; !once_true && i < json_array_size(past); i++)
        once_true = shows(json_array_get(past, i), step, seen, expectation, shown);
    return hpt_not_yet_if(once_true, verdict);
}
