#include "machines/marqo/background.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"
#include "resources/send.h"

/* A refusal may answer a retry whose first attempt did start the work. */
static bool may_have_started(hpt_target *target, const json_t *response)
{
    return hpt_succeeded(response) || (response && hpt_is_uncertain(target));
}

static const char *end_of(const char *const *stages)
{
    return stages[1] ? end_of(stages + 1) : stages[0];
}

static bool is_under_way(const char *status, const char *const *stages)
{
    return g_strv_contains(stages, status) && !g_str_equal(status, end_of(stages));
}

static hpt_verdict check_ended(const char *path, const char *what, const char *status,
                               const char *wanted, bool under_way)
{
    hpt_verdict verdict = hpt_expect(path, json_string(wanted), json_string(status),
                                     "%s should be %s by its deadline", what, wanted);
    return under_way ? hpt_as(HPT_CHECK_TIMEOUT, verdict) : verdict;
}

static const char *index_status(const json_t *poll)
{
    return hpt_status(poll) == 404 ? "DELETED" : hpt_json_text(poll, "/body/indexStatus");
}

typedef struct lifecycle {
    const char *const *stages;
    json_t *changes; /* each response whose status differs from the one before */
} lifecycle;

static bool index_has_settled(const json_t *poll, void *data)
{
    const lifecycle *self = data;
    const json_t *last = json_array_get(self->changes, json_array_size(self->changes) - 1);
    if (!last || !g_str_equal(index_status(last), index_status(poll)))
        json_array_append(self->changes, (json_t *)poll);
    return !is_under_way(index_status(poll), self->stages);
}

json_t *hpt_await_index(hpt_target *target, const char *index, const char *const *stages,
                        json_t *response)
{
    json_auto_t *taken = response, *changes = json_array();
    if (may_have_started(target, response))
        json_decref(hpt_await_request(target, "lifecycle",
                                      (hpt_request){"get_index_status", hpt_index_params(index)},
                                      index_has_settled, &(lifecycle){stages, changes}));
    return hpt_observation((hpt_result){taken, changes});
}

hpt_verdict hpt_check_index_settled(const json_t *seen, const char *const *stages)
{
    if (!hpt_succeeded(seen))
        return hpt_pass();
    json_auto_t *statuses = json_array();
    const json_t *changes = hpt_result_of(seen).later;
    for (size_t i = 0; i < json_array_size(changes); i++)
        json_array_append_new(statuses, json_string(index_status(json_array_get(changes, i))));
    const char *last = hpt_json_text(json_array_get(statuses, json_array_size(statuses) - 1), "");
    if (g_str_equal(last, "FAILED") && stages != hpt_after_delete)
        return hpt_inconclusive("an index went to FAILED, which the service allows");
    if (!hpt_statuses_follow(statuses, stages))
        return hpt_expect("/statuses", json_string(end_of(stages)), hpt_json_ref(statuses),
                          "an index should pass only through legal statuses");
    return check_ended("/statuses", "the index", last, end_of(stages), true);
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

static bool fork_has_ended(const json_t *poll, HPT_UNUSED void *data)
{
    return !hpt_text_is(poll, "/body/status", "PENDING");
}

json_t *hpt_await_fork(hpt_target *target, const char *source, const char *label, json_t *response)
{
    json_auto_t *id = may_have_started(target, response)
                          ? fork_id(target, source, hpt_name(target, label), response)
                          : NULL;
    if (!json_string_length(id))
        return response;
    hpt_bind(target, label, json_incref(id));
    hpt_request get = {"get_fork", json_pack("{s:O}", "fork_id", id)};
    json_auto_t *taken = response,
                *last = hpt_await_request(target, "fork", get, fork_has_ended, NULL);
    return hpt_observation((hpt_result){taken, .task = json_object_get(last, "body")});
}

hpt_verdict hpt_check_fork_settled(const json_t *seen)
{
    const char *status = hpt_json_text(hpt_result_of(seen).task, "/status");
    if (!hpt_succeeded(seen))
        return hpt_pass();
    return check_ended("/fork/status", "the fork", status, "READY", g_str_equal(status, "PENDING"));
}

static const char *const job_stages[] = {"PENDING", "IN_PROGRESS", "COMPLETED", NULL};

static bool job_has_ended(const json_t *poll, HPT_UNUSED void *data)
{
    return !is_under_way(hpt_proxy_job_status(json_object_get(poll, "body")), job_stages);
}

/* Jobs run in order, so a retry's job also outlasts the job of a first attempt that did land. */
json_t *hpt_await_job(hpt_target *target, const char *index, json_t *response)
{
    const char *id = hpt_proxy_job_id(response);
    if (!id)
        return response;
    hpt_request get = {"get_job", json_pack("{s:s, s:s}", "index_name", index, "job_id", id)};
    json_auto_t *taken = response,
                *last = hpt_await_request(target, "job", get, job_has_ended, NULL);
    return hpt_observation((hpt_result){taken, .task = json_object_get(last, "body")});
}

hpt_verdict hpt_check_job_settled(const json_t *seen)
{
    const char *status = hpt_proxy_job_status(hpt_result_of(seen).task);
    if (!hpt_proxy_job_id(seen))
        return hpt_pass();
    return check_ended("/job/status", "the job", status, "COMPLETED",
                       is_under_way(status, job_stages));
}
