#include "machines/marqo/learn/learn.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "engine/run/budget.h"
#include "machines/marqo/background.h"
#include "machines/marqo/learn/survey.h"
#include "models/marqo/indexes.h"
#include "models/marqo/settings.h"

#include <math.h>

/* A store index, a fork and a classic index. With fewer, the last are left out. */
#define CREATIONS 3

static bool is_about_keys(hpt_assumed which)
{
    return which == HPT_DUPLICATE_KEY_NAME || which == HPT_DELETE_MISSING_KEY;
}

static bool has_open(const json_t *settled, bool about_keys)
{
    for (hpt_assumed which = 0; which < HPT_ASSUMPTIONS; which++)
        if (is_about_keys(which) == about_keys &&
            !json_object_get(settled, hpt_assumptions[which].name))
            return true;
    return false;
}

unsigned hpt_marqo_learning_cost(const json_t *settled)
{
    return has_open(settled, false) ? CREATIONS : 0;
}

static bool is_cut_short(const hpt_survey *self)
{
    hpt_session *session = self->target->scope->session;
    return hpt_session_stopped(session) || hpt_session_time_is_up(session, HPT_PHASE_EXPLORING);
}

/* Lets the target go on after an experiment that gave up. Returns whether it had not. */
static bool go_on(hpt_survey *self)
{
    bool had_given_up = self->target->gave_up;
    hpt_verdict verdict = hpt_target_resume(self->target);
    if (verdict.outcome >= HPT_INCONCLUSIVE && !is_cut_short(self))
        hpt_session_warn(self->target->scope->session, "while learning, %s", HPT_MESSAGE(&verdict));
    hpt_verdict_clear(&verdict);
    return !had_given_up;
}

static void run_all(hpt_survey *self, hpt_experiment *const *experiments)
{
    for (; *experiments && !is_cut_short(self); experiments++) {
        (*experiments)(self);
        go_on(self);
    }
}

static bool take_creation(hpt_survey *self)
{
    return !is_cut_short(self) &&
           hpt_budget_take(self->target->scope->session, HPT_PHASE_EXPLORING);
}

/* Returns the response to a create for which take_creation() was called. */
static json_t *settle_up(hpt_survey *self, json_t *response)
{
    if (response ? !hpt_succeeded(response) : self->target->verdict.outcome == HPT_SKIP)
        hpt_budget_refund(self->target->scope->session, HPT_PHASE_EXPLORING);
    go_on(self);
    return response;
}

/* Takes the response. */
static bool gets_ready(hpt_survey *self, const char *index, json_t *response)
{
    json_auto_t *seen = hpt_await_index(self->target, index, hpt_after_create, response);
    hpt_verdict verdict = hpt_check_index_settled(seen, hpt_after_create);
    json_decref(verdict.detail);
    return go_on(self) && hpt_succeeded(seen) && verdict.outcome == HPT_PASS;
}

/* What the catalog says of a new index (new), in the form of hpt_record_in(). */
static json_t *usual_record(bool is_store)
{
    json_auto_t *model = hpt_model_new();
    hpt_model_create_index(model, "new", NULL);
    if (is_store)
        hpt_model_set_up_index(model, "new");
    return hpt_record_expected(model, "new");
}

static void look_at_store(hpt_survey *self, const char *store)
{
    json_auto_t *list = hpt_controller_list_indexes(self->target), *smallest = hpt_smallest_size();
    const json_t *entry = hpt_item_with(hpt_json_at(list, "/body/results"), "/indexName", store);
    json_auto_t *size = entry ? hpt_cloud_fields(entry) : NULL;
    hpt_settle_value(self, HPT_STORE_SIZE, json_incref(size), json_incref(smallest),
                     "A new store index was listed so.");
    if (size && !hpt_json_equal(size, smallest))
        hpt_session_warn(
            self->target->scope->session,
            "search_proxy gives a new index the account's default size, which is not the smallest");
    hpt_settle_value(self, HPT_STORE_SETTINGS, hpt_survey_record(self, store), usual_record(true),
                     "A new store index had this record.");
    go_on(self);
}

/* The blocks and flags (new) that differ in the later of two records. */
static json_t *changes_between(const json_t *before, const json_t *after)
{
    json_t *changes = hpt_fields(after, HPT_CONFIG_BLOCKS " feature_flags"), *value;
    json_t *const levels[][2] = {
        {json_object_get(changes, "feature_flags"), json_object_get(before, "feature_flags")},
        {changes, (json_t *)before}};
    const char *key;
    void *next;
    for (size_t i = 0; i < HPT_COUNT(levels); i++)
        json_object_foreach_safe (levels[i][0], next, key, value)
            if (hpt_json_equal(value, json_object_get(levels[i][1], key)))
                json_object_del(levels[i][0], key);
    return changes;
}

/* Every flag goes off first, or one that is on already would hide that set-up turns it on. */
static bool set_up_classic(hpt_survey *self, const char *classic)
{
    hpt_target *target = self->target;
    json_auto_t *first = hpt_survey_record(self, classic), *plain = usual_record(false),
                *usual = usual_record(true), *off = hpt_fields(plain, "feature_flags");
    hpt_settle(self, HPT_SETTINGS_RECORD, first ? "every-index" : "stores",
               "An index that the controller had just made had %s.", first ? "one" : "none");
    hpt_settle_value(self, HPT_FIRST_SETTINGS, json_incref(first), json_incref(plain),
                     "An index that the controller had just made had this record.");
    if (first)
        json_decref(hpt_admin_update_settings(target, classic, off));
    go_on(self);
    json_auto_t *before = first ? hpt_survey_record(self, classic) : NULL;
    hpt_survey_needs(self, hpt_admin_set_up_index(target, classic));
    json_auto_t *after = hpt_survey_record(self, classic);
    hpt_settle_value(self, HPT_FIRST_SETTINGS, json_incref(after), NULL,
                     "An index had this record once it was set up.");
    hpt_settle_value(self, HPT_SET_UP_CHANGES,
                     !after   ? NULL
                     : before ? changes_between(before, after)
                              : json_object(),
                     changes_between(plain, usual), "The record differed so after set-up.");
    if (!after && first)
        self->other = classic;
    return go_on(self) && after;
}

static void make_fork(hpt_survey *self)
{
    hpt_target *target = self->target;
    const char *copy = hpt_name(target, "fork");
    json_auto_t *seen =
        hpt_await_fork(target, self->index, "fork",
                       settle_up(self, hpt_admin_create_fork(target, self->index, copy)));
    hpt_verdict verdict = hpt_check_fork_settled(seen);
    json_decref(verdict.detail);
    self->fork_id = hpt_json_text(hpt_target_bound(target, "fork"), "");
    self->fork = go_on(self) && hpt_succeeded(seen) && verdict.outcome == HPT_PASS ? copy : NULL;
}

/* Returns the seconds that the first indexes took. */
static double make_indexes(hpt_survey *self, bool both)
{
    hpt_target *target = self->target;
    const char *store = hpt_name(target, "store"), *classic = hpt_name(target, "classic");
    double start = hpt_session_seconds(target->scope->session);
    json_auto_t *smallest = hpt_smallest_size();
    json_t *one =
               take_creation(self) ? settle_up(self, hpt_proxy_create_index(target, store)) : NULL,
           *other = (both || !hpt_succeeded(one)) && take_creation(self)
                        ? settle_up(self, hpt_controller_create_index(target, classic, smallest))
                        : NULL;
    bool has_store = gets_ready(self, store, one), has_classic = gets_ready(self, classic, other);
    double seconds = hpt_session_seconds(target->scope->session) - start;
    if (has_store) {
        look_at_store(self, store);
        self->index = store;
    }
    /* Its size is known to be the smallest, so its fork shows whether that is copied. */
    if (has_classic && set_up_classic(self, classic)) {
        self->other = self->index;
        self->index = classic;
    }
    return seconds;
}

static void leave_unknown(hpt_survey *self, bool about_keys)
{
    for (hpt_assumed which = 0; which < HPT_ASSUMPTIONS && !is_cut_short(self); which++) {
        if (is_about_keys(which) != about_keys)
            continue;
        if (hpt_assumptions[which].alternatives)
            hpt_settle(self, which, HPT_UNKNOWN, "No experiment could tell.");
        else
            hpt_settle_value(self, which, json_string(HPT_AS_CATALOG), NULL,
                             "No experiment could tell.");
    }
}

static void survey_indexes(hpt_survey *self, unsigned creations, json_t *settings)
{
    double seconds = make_indexes(self, creations >= CREATIONS);
    if (!self->index)
        return;
    json_object_set_new(settings, "creation_seconds", json_integer((json_int_t)ceil(seconds)));
    run_all(self, hpt_record_experiments);
    run_all(self, hpt_search_experiments);
    if (creations > 1 && take_creation(self))
        make_fork(self);
    if (self->fork)
        run_all(self, hpt_fork_experiments);
    run_all(self, hpt_last_experiments);
    leave_unknown(self, false);
}

json_t *hpt_marqo_learn(hpt_client *client, json_t *settled, unsigned creations, json_t *evidence)
{
    hpt_scope scope;
    hpt_machine premises = {"learning", .data = json_pack("{s:O}", "assumptions", settled),
                            .deadline = 120};
    hpt_scope_init(&scope, client->session, &premises);
    scope.learning = true;
    hpt_target target = {&scope};
    json_t *settings = json_pack("{s:{}}", "deadlines");
    hpt_survey self = {&target, settled, evidence, json_object_get(settings, "deadlines")};
    if (has_open(settled, true))
        run_all(&self, hpt_key_experiments);
    if (creations && has_open(settled, false))
        survey_indexes(&self, creations, settings);
    /* A deployed stack has more ways to be slow than a few samples show. */
    if (!client->local)
        json_object_clear(self.deadlines);
    hpt_target_clear(&target);
    hpt_scope_clean_up(&scope);
    hpt_scope_clear(&scope);
    json_decref((json_t *)premises.data);
    return settings;
}

json_t *hpt_marqo_assumptions(const json_t *settled)
{
    json_t *all = json_array();
    for (const hpt_assumption *each = hpt_assumptions; each < hpt_assumptions + HPT_ASSUMPTIONS;
         each++)
        json_array_append_new(all, json_pack("{s:s, s:O*, s:s*, s:s, s:s}", "name", each->name,
                                             "value", json_object_get(settled, each->name),
                                             "alternatives", each->alternatives, "about",
                                             each->about, "evidence", each->evidence));
    return all;
}
