#include "machines/marqo/background.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/phases.h"
#include "clients/marqo/search_proxy.h"
#include "engine/run/lag.h"
#include "machines/marqo/rules.h"
#include "machines/marqo/tasks.h"
#include "models/marqo/indexes.h"
#include "resources/requests/result.h"
#include "util/json_edit.h"

/* How long a status may lag behind a write, where waiting on would not tell. */
#define STALE_VIEW "modify"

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

/* Whether a status may be the one from before the write. */
static bool may_be_stale(const char *status, const char *const *stages)
{
    static const char *const unmade[] = {"DELETING", "DELETED", NULL},
                             *const unchanged[] = {"READY", "DELETED", NULL},
                             *const undeleted[] = {"CREATING", "MODIFYING", "READY", "FAILED",
                                                   NULL};
    return g_strv_contains(stages == hpt_after_create   ? unmade
                           : stages == hpt_after_modify ? unchanged
                                                        : undeleted,
                           status);
}

/* The polls of one index. */
typedef struct watch {
    hpt_target *target;
    const char *index;
    const char *const *stages;
    json_t *changes;    /* each response whose status differs from the one before */
    const char *status; /* the latest */
    bool has_begun;     /* a status has shown that the write is being carried out */
} watch;

static void look(watch *self)
{
    json_auto_t *poll =
        hpt_poll_once(self->target, "get_index_status", hpt_index_params(self->index));
    if (!json_array_size(self->changes) || !g_str_equal(self->status, hpt_index_status(poll)))
        json_array_append(self->changes, poll);
    self->status =
        hpt_index_status(json_array_get(self->changes, json_array_size(self->changes) - 1));
    self->has_begun |= !may_be_stale(self->status, self->stages);
}

static bool has_settled(const watch *self)
{
    return self->has_begun && !hpt_is_unknown_index_status(self->status) &&
           !is_under_way(self->status, self->stages);
}

/* The cloud fields (new) that the target's latest request asked for. */
static json_t *size_asked_for(const hpt_target *target)
{
    const json_t *last = json_array_get(target->requests, json_array_size(target->requests) - 1);
    return hpt_cloud_fields(hpt_json_at(last, "/arguments/body"));
}

static bool shows_size(const watch *self, json_t *size)
{
    hpt_aside aside = hpt_aside_begin(self->target);
    json_auto_t *list = hpt_poll_once(self->target, "list_indexes", NULL);
    hpt_aside_end(self->target, aside);
    const json_t *entry =
        hpt_item_with(hpt_json_at(list, "/body/results"), "/indexName", self->index);
    json_auto_t *shown = hpt_cloud_fields(entry), *wanted = json_copy(shown);
    json_object_update(wanted, size);
    return hpt_text_is(entry, "/indexStatus", "READY") && hpt_json_equal(shown, wanted);
}

/*
 * Waits a short while for a sign of a write that may have nothing to show: a modify that is done at
 * once, or a write that was refused. Returns whether there is more to wait for.
 */
static bool await_sign(watch *self, bool was_accepted)
{
    hpt_target *target = self->target;
    json_auto_t *size = was_accepted ? size_asked_for(target) : NULL;
    const char *expired = target->expired_view;
    /* A modify that has no effect would cost each attempt at shrinking the whole deadline. */
    int64_t limit = target->scope->phase == HPT_PHASE_SHRINKING
                        ? hpt_lag_hurried_deadline(target->scope, STALE_VIEW)
                        : G_MAXINT64;
    for (hpt_wait wait = {STALE_VIEW}; wait.waited < limit && hpt_poll(target, &wait);) {
        look(self);
        if (self->has_begun)
            return !has_settled(self);
        if (size && g_str_equal(self->status, "READY") && shows_size(self, size))
            return false;
    }
    target->waiting_view = NULL;
    target->expired_view = expired;
    return false;
}

static void await_end(watch *self)
{
    const char *view = self->stages == hpt_after_create   ? "lifecycle: create"
                       : self->stages == hpt_after_modify ? "lifecycle: modify"
                                                          : "lifecycle: delete";
    for (hpt_wait wait = {view}; hpt_poll(self->target, &wait);) {
        look(self);
        if (has_settled(self))
            return;
    }
}

json_t *hpt_await_index(hpt_target *target, const char *index, const char *const *stages,
                        json_t *response)
{
    json_auto_t *taken = response, *changes = json_array();
    watch self = {target, index, stages, changes, ""};
    bool must_show = hpt_succeeded(response) && stages != hpt_after_modify;
    if (must_show ||
        (may_have_started(target, response) && await_sign(&self, hpt_succeeded(response))))
        await_end(&self);
    return hpt_observation((hpt_result){taken, changes});
}

bool hpt_await_ready(hpt_target *target, const char *index)
{
    json_auto_t *changes = json_array();
    watch self = {target, index, hpt_after_modify, changes, "", .has_begun = true};
    look(&self);
    if (g_str_equal(self.status, "CREATING"))
        self.stages = hpt_after_create;
    if (!has_settled(&self)) {
        await_end(&self);
        /* It saw only the end of the work, which says nothing of how long that takes. */
        target->waiting_view = NULL;
    }
    return g_str_equal(self.status, "READY");
}

hpt_verdict hpt_check_index_settled(const json_t *seen, const char *const *stages)
{
    if (!hpt_succeeded(seen))
        return hpt_pass();
    json_auto_t *statuses = json_array();
    const json_t *changes = hpt_result_of(seen).later;
    const char *last = "";
    bool has_begun = false;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        last = hpt_index_status(json_array_get(changes, i));
        has_begun |= !may_be_stale(last, stages) || i + 1 == json_array_size(changes);
        if (has_begun && !hpt_is_unknown_index_status(last))
            json_array_append_new(statuses, json_string(last));
    }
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

/* The name of a fork's target: the one that its answer shows, or else that of its label. */
static const char *copy_of(hpt_target *target, const char *label, const json_t *response)
{
    const json_t *shown = hpt_json_at(response, "/body/target_index_name");
    return json_string_length(shown) ? json_string_value(shown) : hpt_name(target, label);
}

json_t *hpt_await_fork(hpt_target *target, const char *source, const char *label, json_t *response)
{
    json_auto_t *id = may_have_started(target, response)
                          ? fork_id(target, source, hpt_name(target, label), response)
                          : NULL;
    if (!json_string_length(id))
        return response;
    hpt_bind(target, label, json_incref(id));
    json_auto_t *taken = response, *params = json_pack("{s:O}", "fork_id", id);
    json_auto_t *last =
        hpt_follow_task(target, &(hpt_followed){"fork", "get_fork", params, "PENDING", "READY",
                                                copy_of(target, label, response), response});
    return hpt_observation((hpt_result){taken, .task = last});
}

/* Whether a status is a word, and none of those with which the work ends. */
static bool has_not_ended(const char *status, const char *const *ends)
{
    return *status && !g_strv_contains(ends, status);
}

hpt_verdict hpt_check_fork_settled(const json_t *seen)
{
    static const char *const ends[] = {"READY", "CUT_OVER", "COMPLETED", "ABORTED", "FAILED", NULL};
    const char *status = hpt_json_text(hpt_result_of(seen).task, "/status");
    if (!hpt_succeeded(seen))
        return hpt_pass();
    return check_ended("/fork/status", "the fork", status, "READY", has_not_ended(status, ends));
}

/* Jobs run in order, so a retry's job also outlasts the job of a first attempt that did land. */
json_t *hpt_await_job(hpt_target *target, const char *index, json_t *response)
{
    const char *id = hpt_proxy_job_id(response);
    if (!id)
        return response;
    json_auto_t *taken = response,
                *params = json_pack("{s:s, s:s}", "index_name", index, "job_id", id);
    json_auto_t *last = hpt_follow_task(
        target, &(hpt_followed){"job", "get_job", params, "IN_PROGRESS", "COMPLETED"});
    return hpt_observation((hpt_result){taken, .task = last});
}

hpt_verdict hpt_check_job_settled(const json_t *seen)
{
    static const char *const ends[] = {"COMPLETED", "FAILED", NULL};
    const char *status = hpt_proxy_job_status(hpt_result_of(seen).task);
    if (!hpt_proxy_job_id(seen))
        return hpt_pass();
    return check_ended("/job/status", "the job", status, "COMPLETED", has_not_ended(status, ends));
}
