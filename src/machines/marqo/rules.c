#include "machines/marqo/rules.h"

#include "models/marqo/proxy.h"
#include "resources/requests/paging.h"
#include "resources/send.h"

json_t *hpt_marqo_model(HPT_UNUSED const hpt_machine *machine)
{
    return hpt_model_new();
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

hpt_verdict hpt_check_write(json_t *model, const hpt_step *step, const json_t *seen, int status)
{
    hpt_model_remember(model);
    /* The pages leave open which of each pair a service uses. */
    if ((status == 400 && hpt_status(seen) == 422) || (status == 202 && hpt_status(seen) == 200))
        status = hpt_status(seen);
    return hpt_expect_status(seen, status, "%s should have been %s with %d", step->rule->name,
                             status < 400 ? "accepted" : "refused", status);
}

hpt_verdict hpt_refusal_is_the_aim(hpt_verdict verdict)
{
    if (verdict.outcome == HPT_REFUSED)
        verdict.outcome = HPT_PASS;
    return verdict;
}

hpt_verdict hpt_check_read(const json_t *seen, const char *path, json_t *expected, json_t *observed,
                           const char *what)
{
    hpt_verdict status = hpt_expect_status(seen, expected ? 200 : 404, "a read of %s should %s",
                                           what, expected ? "succeed" : "find nothing");
    return hpt_then(status, hpt_expect(path, expected, observed,
                                       "%s should follow from the writes so far", what));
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
    hpt_verdict verdict = hpt_check_read(seen, path, expected, json_incref(shown), what);
    if (verdict.outcome != HPT_FAIL)
        return verdict;

    json_auto_t *past = hpt_model_past_scenes(model, step->uses[0]);
    bool once_true = false;
    for (size_t i = 0; !once_true && i < json_array_size(past); i++)
        once_true = shows(json_array_get(past, i), step, seen, expectation, shown);
    return hpt_not_yet_if(once_true, verdict);
}
