/* Experiments on one fork of an index that has a little of everything. The last deletes that index.
 */
#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "engine/run/lag.h"
#include "machines/marqo/background.h"
#include "machines/marqo/learn/survey.h"
#include "machines/marqo/proxy_requests.h"
#include "models/marqo/indexes.h"

/* Each of these returns (new) a part of an index, in a form that a copy would share. */
typedef json_t *part_of(hpt_survey *self, const char *index);

/* Takes the response. */
static json_t *sorted_at(hpt_survey *self, json_t *response, const char *items_at,
                         const char *key_at)
{
    json_auto_t *taken = response, *keys = hpt_json_pluck(hpt_json_at(taken, items_at), key_at);
    return hpt_survey_needs(self, json_incref(taken)) ? hpt_json_sorted(keys) : NULL;
}

static json_t *profiles_of(hpt_survey *self, const char *index)
{
    return sorted_at(self, hpt_admin_list_profiles(self->target, index), "/body/items",
                     "/profile_id");
}

static json_t *configs_of(hpt_survey *self, const char *index)
{
    return sorted_at(self, hpt_walk_configs(self->target, index, NULL, NULL), "/body/items",
                     "/query");
}

static json_t *documents_of(hpt_survey *self, const char *index)
{
    return sorted_at(self, hpt_controller_search(self->target, index, 10), "/body/hits", "/_id");
}

static json_t *views_of(hpt_survey *self, const char *index)
{
    return sorted_at(self, hpt_controller_list_views(self->target, index), "/body/results",
                     "/trigger");
}

/* The key that an earlier experiment wrote. */
static json_t *settings_of(hpt_survey *self, const char *index)
{
    json_auto_t *record = hpt_survey_record(self, index);
    return json_pack("[O*]", hpt_json_at(record, "/collections_config/b"));
}

/* A copy of a part only is no behaviour that anybody means, so the campaign is left to report it.
 */
static void compare(hpt_survey *self, hpt_assumed which, part_of *part)
{
    json_auto_t *source = part(self, self->index), *copy = part(self, self->fork);
    if (json_array_size(source))
        hpt_settle(self, which, json_array_size(copy) ? "yes" : "no",
                   "The source had %zu, and its fork %zu.", json_array_size(source),
                   json_array_size(copy));
}

static void copies_settings(hpt_survey *self)
{
    compare(self, HPT_FORK_COPIES_SETTINGS, settings_of);
}

static void copies_profiles(hpt_survey *self)
{
    compare(self, HPT_FORK_COPIES_PROFILES, profiles_of);
}

static void copies_configs(hpt_survey *self)
{
    compare(self, HPT_FORK_COPIES_CONFIGS, configs_of);
}

static void copies_documents(hpt_survey *self)
{
    compare(self, HPT_FORK_COPIES_DOCUMENTS, documents_of);
}

static void copies_views(hpt_survey *self)
{
    compare(self, HPT_FORK_COPIES_MERCHANDISING, views_of);
}

static void copies_size(hpt_survey *self)
{
    json_auto_t *list = hpt_controller_list_indexes(self->target);
    const json_t *all = hpt_json_at(list, "/body/results");
    json_auto_t *source = hpt_cloud_fields(hpt_item_with(all, "/indexName", self->index)),
                *copy = hpt_cloud_fields(hpt_item_with(all, "/indexName", self->fork));
    bool is_same = hpt_json_equal(source, copy);
    hpt_settle(self, HPT_FORK_COPIES_SIZE, is_same ? "yes" : "no", "The fork had %s size.",
               is_same ? "its source's" : "another");
}

static json_t *move(hpt_survey *self, const char *name)
{
    return hpt_admin_move_fork(self->target, self->fork_id, name);
}

static bool has_targets(hpt_survey *self, const char *index, const char *pointer)
{
    json_auto_t *record = hpt_survey_record(self, index);
    return json_array_size(hpt_json_at(record, pointer));
}

/* It leaves the fork cut over, unless that can be aborted. */
static void move_about(hpt_survey *self)
{
    bool is_listed = has_targets(self, self->index, "/aliases/doc_writes/targets");
    if (is_listed)
        hpt_settle(self, HPT_FORK_ALIASES, "listed",
                   "The source had a write target after the fork.");
    hpt_survey_needs(self, move(self, "cutover"));
    is_listed = has_targets(self, self->index, "/aliases/doc_reads/targets");
    hpt_settle(self, HPT_FORK_ALIASES, is_listed ? "listed" : "hidden",
               "The source had %s read target after the cutover.", is_listed ? "a" : "no");
    hpt_settle_by_status(self, HPT_REPEATED_MOVE, move(self, "cutover"), "succeeds", "refused");
    json_auto_t *abort = move(self, "abort");
    hpt_settle_by_status(self, HPT_ABORT_AFTER_CUTOVER, json_incref(abort), "accepted", "refused");
    if (hpt_is_refusal(hpt_status(abort)))
        hpt_bind(self->target, "cut over", json_true());
}

static bool is_not_served(hpt_survey *self, HPT_UNUSED void *data)
{
    json_auto_t *request =
                    json_pack("{s:o}", "sessionId", json_sprintf("hpt-%08x", g_random_int())),
                *response = hpt_send_search(self->target, self->index, request);
    return !hpt_succeeded(response);
}

static void delete_source(hpt_survey *self)
{
    hpt_target *target = self->target;
    bool was_target = self->other && has_targets(self, self->other, "/aliases/doc_writes/targets");
    json_t *deleted = hpt_await_index(target, self->index, hpt_after_delete,
                                      hpt_controller_delete_index(target, self->index, NULL));
    if (!hpt_survey_needs(self, deleted))
        return;
    hpt_settle_by_status(self, HPT_DELETE_MISSING_INDEX,
                         hpt_controller_delete_index(target, self->index, NULL), "succeeds",
                         "refused");
    json_auto_t *record = was_target ? hpt_survey_record(self, self->other) : NULL,
                *name = json_string(self->index);
    bool is_kept = hpt_json_contains(hpt_json_at(record, "/aliases/doc_writes/targets"), name);
    if (record)
        hpt_settle(self, HPT_DELETED_ALIAS_TARGET, is_kept ? "kept" : "struck",
                   "A write target that was deleted was %s listed.",
                   is_kept ? "still" : "no longer");
    if (self->fork)
        hpt_settle_by_status(self, HPT_FORKS_OF_DELETED, hpt_admin_get_fork(target, self->fork_id),
                             "kept", "erased");
    if (!hpt_target_bound(target, "cut over"))
        return;
    const json_t *prompt = json_object_get(self->deadlines, "proxy");
    double most = prompt ? json_number_value(prompt)
                         : (double)hpt_lag_deadline(target->scope, "proxy") / G_USEC_PER_SEC;
    bool serves = hpt_seconds_until(self, most, is_not_served, NULL) < 0;
    hpt_settle(self, HPT_DELETED_SOURCE, serves ? "keeps-serving" : "ends-cutover",
               serves ? "A search by its name still worked after %.0f s."
                      : "A search by its name failed within %.0f s.",
               most);
}

hpt_experiment *const hpt_fork_experiments[] = {
    copies_size,      copies_settings, copies_profiles, copies_configs,
    copies_documents, copies_views,    move_about,      NULL};
hpt_experiment *const hpt_last_experiments[] = {delete_source, NULL};
