#include "machines/marqo/background.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"

/* A refusal may answer a retry whose first attempt did start the work. */
static bool may_have_started(hpt_target *target, const json_t *response)
{
    return hpt_succeeded(response) || (response && hpt_is_uncertain(target));
}

static const char *end_of(const char *const *way)
{
    return way[1] ? end_of(way + 1) : way[0];
}

static bool is_under_way(const char *status, const char *const *way)
{
    return g_strv_contains(way, status) && !g_str_equal(status, end_of(way));
}

static hpt_verdict check_ended(const char *path, const char *what, const char *status,
                               const char *wanted, bool under_way)
{
    hpt_verdict verdict = hpt_expect(path, json_string(wanted), json_string(status),
                                     "%s should be %s by its deadline", what, wanted);
    return under_way ? hpt_as(HPT_CHECK_TIMEOUT, verdict) : verdict;
}

void hpt_await_index(hpt_target *target, const char *index, const char *const *way,
                     json_t *response)
{
    if (!may_have_started(target, response))
        return;
    json_t *statuses = hpt_array_under(response, "statuses");
    for (hpt_wait wait = {"lifecycle"}; hpt_poll(target, &wait);) {
        json_auto_t *poll = hpt_controller_index_status(target, index, NULL);
        const char *status =
            hpt_status(poll) == 404 ? "DELETED" : hpt_json_text(poll, "/body/indexStatus");
        if (!hpt_text_is(json_array_get(statuses, json_array_size(statuses) - 1), "", status))
            json_array_append_new(statuses, json_string(status));
        if (!is_under_way(status, way))
            break;
    }
}

hpt_verdict hpt_check_index_settled(const json_t *seen, const char *const *way)
{
    if (!hpt_succeeded(seen))
        return hpt_pass();
    const json_t *statuses = json_object_get(seen, "statuses");
    const char *last = hpt_json_text(json_array_get(statuses, json_array_size(statuses) - 1), "");
    if (g_str_equal(last, "FAILED") && way != hpt_after_delete)
        return hpt_inconclusive("an index went to FAILED, which the service allows");
    if (!hpt_statuses_follow(statuses, way))
        return hpt_expect("/statuses", json_string(end_of(way)), hpt_json_ref(statuses),
                          "an index should pass only through legal statuses");
    return check_ended("/statuses", "the index", last, end_of(way), true);
}

/* The id (new) of the fork that a request made, also if the response that held it was lost. */
static json_t *fork_id(hpt_target *target, const char *source, const char *copy,
                       const json_t *response)
{
    if (hpt_succeeded(response))
        return json_string(hpt_json_text(response, "/body/id"));
    json_auto_t *list = hpt_admin_list_forks(target, source);
    const json_t *fork =
        hpt_item_with(hpt_json_at(list, "/body/items"), "/target_index_name", copy);
    return fork ? json_string(hpt_json_text(fork, "/id")) : NULL;
}

void hpt_await_fork(hpt_target *target, const char *source, const char *label, json_t *response)
{
    if (!may_have_started(target, response))
        return;
    json_auto_t *id = fork_id(target, source, hpt_name(target, label), response);
    if (!json_string_length(id))
        return;
    hpt_bind(target, label, json_incref(id));
    for (hpt_wait wait = {"fork"}; hpt_poll(target, &wait);) {
        json_auto_t *poll = hpt_admin_get_fork(target, json_string_value(id));
        json_object_set(response, "fork", json_object_get(poll, "body"));
        if (!hpt_text_is(poll, "/body/status", "PENDING"))
            break;
    }
}

hpt_verdict hpt_check_fork_settled(const json_t *seen)
{
    const char *status = hpt_json_text(seen, "/fork/status");
    if (!hpt_succeeded(seen))
        return hpt_pass();
    return check_ended("/fork/status", "the fork", status, "READY", g_str_equal(status, "PENDING"));
}

static const char *const way_of_a_job[] = {"PENDING", "IN_PROGRESS", "COMPLETED", NULL};

/* Jobs run in order, so a retry's job also outlasts the job of a first attempt that did land. */
void hpt_await_job(hpt_target *target, const char *index, json_t *response)
{
    const char *id = hpt_proxy_job_id(response);
    for (hpt_wait wait = {"job"}; id && hpt_poll(target, &wait);) {
        json_auto_t *poll = hpt_proxy_get_job(target, index, id);
        json_object_set(response, "job", json_object_get(poll, "body"));
        if (!is_under_way(hpt_proxy_job_status(json_object_get(poll, "body")), way_of_a_job))
            break;
    }
}

hpt_verdict hpt_check_job_settled(const json_t *seen)
{
    const char *status = hpt_proxy_job_status(json_object_get(seen, "job"));
    if (!hpt_proxy_job_id(seen))
        return hpt_pass();
    return check_ended("/job/status", "the job", status, "COMPLETED",
                       is_under_way(status, way_of_a_job));
}
