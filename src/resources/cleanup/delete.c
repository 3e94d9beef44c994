#include "resources/cleanup/delete.h"

#include "engine/run/lag.h"
#include "openapi/document/path.h"
#include "resources/cleanup/gone.h"
#include "resources/cleanup/lost_creates.h"
#include "resources/ownership/ownership.h"
#include "resources/requests/address.h"
#include "resources/requests/polling.h"
#include "resources/requests/preconditions.h"
#include "util/json_pointer.h"

/* Rounds of requests, each with its own retries, before a failing delete is called a leak. */
#define ROUNDS 4
/* How long a delete that is refused as busy is repeated, where nothing says that it will pass. */
#define PROMPT_SECONDS 1.0

static bool may_have_moved(const hpt_holding *holding)
{
    return json_object_size(holding->update) && holding->resource->id.by_client;
}

/* It was made and is not there, though nothing of ours deleted it. It may have moved. */
static void note_vanished(hpt_holding *holding)
{
    hpt_holding *search = holding->search;
    if (!search || !holding->accepted || holding->may_have_gone)
        return;
    search->hold = HPT_HOLD_UNPROVEN;
    search->was_searched = false;
    search->refused = holding->seen || holding->resource->id.by_client;
    if (!may_have_moved(holding))
        return;
    hpt_set_trouble(
        search, g_strdup("it was not at its address after this update, which may have renamed it"));
    json_auto_t *entry = search->entry;
    search->entry = hpt_entry_with(entry, "body", json_incref(holding->update));
}

/* Whether a delete at its address could reach nothing that matters to anybody else. */
static bool is_harmless(hpt_target *target, const hpt_holding *holding)
{
    bool lies_in_ours = hpt_is_nested(holding) && holding->parent->hold == HPT_HOLD_OURS;
    return hpt_entry_is_unique(holding->entry) ||
           (holding->accepted && (lies_in_ours || hpt_client_of(target)->settings.disposable));
}

/* Whether it is as its create left it, and such creates have given the right id before. */
static bool is_taken_on_trust(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->accepted && holding->hold == HPT_HOLD_UNPROVEN && !holding->may_have_gone &&
           !holding->deferred && hpt_habits_of(target, holding->entry)->ids_work;
}

/* Nothing of ours was seen at its address. Returns whether to send its delete all the same. */
static bool note_absent(hpt_target *target, hpt_holding *holding, hpt_owner owner)
{
    if (owner == HPT_OWNER_NOBODY && hpt_is_yet_to_appear(holding)) {
        hpt_set_trouble(holding, g_strdup(HPT_YET_TO_APPEAR));
        return false;
    }
    note_vanished(holding);
    /* A replica may lag by more than was waited for. */
    if (owner == HPT_OWNER_NOBODY && holding->accepted && !holding->may_have_gone &&
        hpt_keeps_its_address(target, holding))
        return true;
    holding->hold = HPT_HOLD_GONE;
    return false;
}

/* Whether a holding's delete is to be sent. It looks first wherever that could tell. */
static bool is_to_delete(hpt_target *target, hpt_holding *holding)
{
    bool is_undo = !hpt_entry_is_described(holding->entry), harmless = is_harmless(target, holding);
    if ((holding->hold == HPT_HOLD_OURS && !may_have_moved(holding)) || (harmless && is_undo))
        return true;
    if (harmless && is_taken_on_trust(target, holding)) {
        hpt_end_search(target, holding);
        return true;
    }
    hpt_owner owner = hpt_owner_now(target, holding);
    if (owner == HPT_OWNER_NOBODY || owner == HPT_OWNER_OTHER)
        return note_absent(target, holding, owner);
    if (owner == HPT_OWNER_US || holding->hold == HPT_HOLD_OURS)
        return true;
    hpt_set_trouble(holding, g_strdup("nothing shows that this is still the instance that the run "
                                      "made, so it was left alone"));
    bool may_be_there = !holding->deleted && !holding->refused;
    return may_be_there && (harmless || (is_undo && !holding->is_from_sweep));
}

static bool is_busy(int status)
{
    return status == 409 || status == 423;
}

static bool may_resend(hpt_target *target, void *data)
{
    hpt_holding *holding = data;
    holding->hold = HPT_HOLD_DOUBTED;
    holding->may_have_gone = true;
    return hpt_entry_is_unique(holding->entry) || is_to_delete(target, holding);
}

static bool is_refusal(const json_t *response)
{
    return hpt_status(response) / 100 == 4 && !hpt_not_found(response);
}

/* Whether one of an entry's steps, which may bring its instance into another state, was accepted.
 */
static bool send_step(hpt_target *target, const json_t *step, const hpt_call *delete)
{
    const hpt_operation *own = delete->route->operation;
    hpt_route *route = hpt_route_named(delete->route->service, hpt_json_text(step, "/send"));
    if (!route || !hpt_path_starts_with(route->operation->path, own->path))
        return false;
    json_auto_t *address = hpt_address_in(own, delete->arguments),
                *arguments = hpt_address_arguments(route->operation, address);
    const char *place;
    json_t *value;
    json_object_foreach (json_object_get(step, "values"), place, value)
        if (!g_str_has_prefix(place, "/path"))
            hpt_json_put(arguments, place, json_deep_copy(value));
    json_auto_t *response = hpt_send_write(target, &(hpt_call){route, arguments});
    return hpt_succeeded(response);
}

/* Whether a service that does nothing in the background is to be believed when it says "in use". */
static bool is_prompt(hpt_target *target, const hpt_holding *holding)
{
    const hpt_resource *resource = holding->resource;
    return resource && !resource->task.read && !resource->lag && !hpt_resource_defers(resource) &&
           !json_object_get(target->scope->session->options.deadlines, "cleanup");
}

typedef struct patience {
    hpt_session *session;
    double until; /* or 0 for the view's deadline */
} patience;

static bool is_not_busy(const json_t *response, void *data)
{
    const patience *self = data;
    return !is_busy(hpt_status(response)) ||
           (self->until && hpt_session_seconds(self->session) > self->until);
}

/* Returns whether it is worth another round. */
static bool send_delete(hpt_target *target, hpt_holding *holding, bool waits)
{
    const json_t *entry = holding->entry;
    hpt_route *route = hpt_entry_route(hpt_client_of(target), entry, "/operation");
    if (!route) {
        hpt_set_trouble(holding, g_strdup_printf("there is no operation \"%s\"",
                                                 hpt_json_text(entry, "/operation")));
        return false;
    }
    json_auto_t *arguments = hpt_flat_arguments(target, route, json_object_get(entry, "params"),
                                                json_object_get(entry, "body"));
    /* The 404 of a route that is not there would pass for the instance's. */
    const char *rebound = hpt_json_text(entry, "/rebound");
    if (*rebound && !g_str_equal(rebound, route->live.label) && !hpt_route_mounted(route) &&
        g_str_equal(route->live.label, route->operation->label)) {
        hpt_set_trouble(holding, g_strdup_printf("its delete was %s, which no document has now; "
                                                 "rebind %s",
                                                 rebound, route->name));
        return false;
    }
    hpt_call call = {route, arguments, .may_resend = may_resend, .data = holding};
    hpt_session *session = target->scope->session;
    patience wait = {
        session, is_prompt(target, holding) ? hpt_session_seconds(session) + PROMPT_SECONDS : 0};
    json_auto_t *response = waits ? hpt_await(target, "cleanup", &call, is_not_busy, &wait)
                                  : hpt_send_write(target, &call);
    const json_t *steps = waits ? NULL : json_object_get(entry, "after");
    for (size_t i = 0; i < json_array_size(steps) && is_refusal(response); i++) {
        if (!send_step(target, json_array_get(steps, i), &call))
            continue;
        json_decref(response);
        response = hpt_send_write(target, &call);
    }
    holding->was_sent_delete = true;
    holding->status = hpt_status(response);
    holding->deleted |= hpt_succeeded(response);
    if (hpt_not_found(response))
        note_vanished(holding);
    hpt_set_trouble(holding, target->gave_up ? g_strdup(HPT_MESSAGE(&target->verdict))
                                             : g_strdup_printf("it answered %d", holding->status));
    return target->gave_up && target->verdict.outcome != HPT_SKIP &&
           target->verdict.check != HPT_CHECK_TIMEOUT;
}

static void try_delete(hpt_scope *scope, hpt_holding *holding, const GPtrArray *all, bool waits)
{
    bool again = json_object_get(holding->entry, "operation") &&
                 !hpt_entry_is_search(holding->entry) && holding->hold != HPT_HOLD_SUSPECTED;
    for (int round = 0; again && round < ROUNDS && holding->hold != HPT_HOLD_GONE; round++) {
        hpt_target target = {scope, .cleaning_up = true,
                             .as_other_user = hpt_entry_is_other_users(holding->entry)};
        again = is_to_delete(&target, holding) && send_delete(&target, holding, waits);
        /* A delete may have worked whatever it answered, so the next one needs a look first. */
        if (holding->hold == HPT_HOLD_OURS && (again || holding->seen))
            holding->hold = HPT_HOLD_DOUBTED;
        hpt_target_clear(&target);
    }
    /* What is still to be deleted may have gone with it. */
    if (!holding->was_sent_delete || !(holding->deleted || holding->hold == HPT_HOLD_GONE))
        return;
    /* A ledger does not say what refers to what. */
    g_autoptr(GPtrArray) dependents = hpt_holding_with_dependents(holding);
    const GPtrArray *shaken = holding->is_from_sweep ? all : dependents;
    for (guint i = 0; i < shaken->len; i++) {
        hpt_holding *each = shaken->pdata[i];
        if (each->hold != HPT_HOLD_OURS)
            continue;
        each->hold = HPT_HOLD_DOUBTED;
        each->may_have_gone = true;
    }
}

static guint count_removed(const GPtrArray *all)
{
    guint count = 0;
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        count += hpt_is_2xx(each->status) || (each->was_sent_delete && each->hold == HPT_HOLD_GONE);
    }
    return count;
}

/* What is in use by another instance that stays is not merely busy. */
static bool has_lasting_dependent(hpt_holding *holding)
{
    for (guint i = 0; holding->dependents && i < holding->dependents->len; i++) {
        const hpt_holding *each = holding->dependents->pdata[i];
        if (each->resource && each->resource != holding->resource && each->hold != HPT_HOLD_GONE &&
            !each->deleted && each->status / 100 == 4)
            return true;
    }
    return false;
}

static bool was_refused(const hpt_holding *holding)
{
    return holding->hold != HPT_HOLD_GONE && holding->trouble &&
           !hpt_delete_was_carried_out(holding) && !hpt_entry_is_search(holding->entry) &&
           (holding->status || holding->may_have_gone);
}

/* An instance that is in use goes once what uses it has gone. One that is busy takes time. */
static void delete_refused(hpt_scope *scope, const GPtrArray *all)
{
    for (bool waits = false, progress;; waits = !progress) {
        progress = false;
        for (guint i = 0; i < all->len; i++) {
            hpt_holding *each = all->pdata[i];
            if (!was_refused(each))
                continue;
            hpt_habits *habits = hpt_habits_of(&(hpt_target){scope}, each->entry);
            bool may_go_now = waits ? is_busy(each->status) &&
                                          !g_atomic_int_get(&habits->stays_busy) &&
                                          !has_lasting_dependent(each)
                                    : each->others_gone != count_removed(all);
            if (waits && is_prompt(&(hpt_target){scope}, each) && has_lasting_dependent(each))
                g_atomic_int_set(&habits->stays_busy, true);
            if (!may_go_now)
                continue;
            each->others_gone = count_removed(all);
            try_delete(scope, each, all, waits);
            progress |= !was_refused(each);
            if (waits && is_busy(each->status))
                g_atomic_int_set(&habits->stays_busy, true);
        }
        if (waits && !progress)
            return;
    }
}

/* What the service says that an undo's instance is doing, if it has a way to ask. */
static hpt_activity activity_of(hpt_scope *scope, const hpt_holding *holding)
{
    hpt_target target = {scope, .cleaning_up = true};
    const hpt_route *route = hpt_entry_route(hpt_client_of(&target), holding->entry, "/operation");
    bool can_tell = route && route->service->kind->activity && !hpt_entry_is_search(holding->entry);
    hpt_activity activity =
        can_tell ? route->service->kind->activity(&target, holding->entry) : HPT_ACTIVITY_UNKNOWN;
    hpt_target_clear(&target);
    return activity;
}

/* A run waits for the work that it starts, unless it is cut short. */
static bool may_be_busy(const hpt_scope *scope, const hpt_holding *holding)
{
    return holding->is_from_sweep || scope->in_flight || hpt_session_stopped(scope->session) ||
           hpt_session_time_is_up(scope->session, scope->phase);
}

/*
 * Deletes an instance unless it is busy. Returns whether to go on waiting for it. A status may lag,
 * so a refusal that it does not explain is believed only from `trusted_from` on.
 */
static bool delete_unless_busy(hpt_scope *scope, hpt_holding *holding, const GPtrArray *all,
                               int64_t trusted_from)
{
    hpt_activity activity = activity_of(scope, holding);
    if (activity == HPT_ACTIVITY_GOING)
        holding->hold = HPT_HOLD_GONE;
    if (activity != HPT_ACTIVITY_IDLE && activity != HPT_ACTIVITY_ABSENT && holding->status)
        return activity == HPT_ACTIVITY_BUSY;
    if (activity == HPT_ACTIVITY_BUSY)
        return true;
    try_delete(scope, holding, all, false);
    if (!was_refused(holding) || holding->status / 100 != 4 || hpt_is_denial(holding->status))
        return false;
    if (hpt_session_now(scope->session) < trusted_from)
        return true;
    if (activity == HPT_ACTIVITY_ABSENT && !is_busy(holding->status))
        holding->hold = HPT_HOLD_GONE;
    return is_busy(holding->status);
}

/* All of `waiting` share one wait. What is still busy at its end is sent a last delete. */
static void delete_when_idle(hpt_scope *scope, GPtrArray *waiting, const GPtrArray *all)
{
    hpt_target target = {scope, .cleaning_up = true};
    int64_t trusted_from = hpt_session_now(scope->session) + hpt_lag_deadline(scope, "modify");
    for (hpt_wait wait = {"cleanup"}; waiting->len && hpt_poll(&target, &wait);)
        for (guint i = 0; i < waiting->len;)
            if (delete_unless_busy(scope, waiting->pdata[i], all, trusted_from))
                i++;
            else
                g_ptr_array_remove_index(waiting, i);
    for (guint i = 0; i < waiting->len; i++) {
        hpt_holding *each = waiting->pdata[i];
        try_delete(scope, each, all, false);
        if (was_refused(each))
            g_atomic_int_set(&hpt_habits_of(&target, each->entry)->stays_busy, true);
    }
    /* How much of its work an instance had left says nothing of the next. */
    target.waiting_view = NULL;
    hpt_target_clear(&target);
}

/* Sends the first delete, unless it is known to be too soon. Returns whether to wait for it. */
static bool begin_delete(hpt_scope *scope, hpt_holding *holding, const GPtrArray *all)
{
    bool may_wait =
        !hpt_entry_is_described(holding->entry) &&
        !g_atomic_int_get(&hpt_habits_of(&(hpt_target){scope}, holding->entry)->stays_busy);
    if (may_wait && may_be_busy(scope, holding) && activity_of(scope, holding) == HPT_ACTIVITY_BUSY)
        return true;
    try_delete(scope, holding, all, false);
    return may_wait && was_refused(holding) && holding->status / 100 == 4 &&
           activity_of(scope, holding) != HPT_ACTIVITY_UNKNOWN;
}

static bool is_open_search(const hpt_holding *holding)
{
    return hpt_entry_is_search(holding->entry) && holding->hold != HPT_HOLD_GONE &&
           !holding->was_searched;
}

static void search_and_delete(hpt_target *target, hpt_holding *search, GPtrArray *all,
                              GPtrArray *staying, json_t *listings)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_extend(known, all, NULL, NULL);
    if (staying)
        g_ptr_array_extend(known, staying, NULL, NULL);
    guint first_found = known->len;
    hpt_search(target, search, known, listings);
    for (guint found = first_found; found < known->len; found++)
        g_ptr_array_add(all, known->pdata[found]);
    for (guint found = first_found; found < known->len; found++)
        try_delete(target->scope, known->pdata[found], all, false);
}

/* Parents first. What has no delete of its own comes last, since it follows its parent. */
static void see_what_is_gone(hpt_target *target, const GPtrArray *all)
{
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = all->len; i-- > 0;) {
            hpt_holding *each = all->pdata[i];
            bool follows_parent =
                hpt_entry_is_search(each->entry) || !json_object_get(each->entry, "operation");
            if (each->hold != HPT_HOLD_GONE && follows_parent == pass && hpt_is_gone(target, each))
                each->hold = HPT_HOLD_GONE;
        }
    }
}

void hpt_remove_holdings(hpt_scope *scope, GPtrArray *all, GPtrArray *staying)
{
    hpt_target target = {scope, .cleaning_up = true};
    json_auto_t *listings = json_object();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    guint count = all->len;
    for (guint i = 0; i < count; i++) {
        hpt_holding *each = all->pdata[i];
        if (is_open_search(each))
            search_and_delete(&target, each, all, staying, listings);
        else if (begin_delete(scope, each, all))
            g_ptr_array_add(waiting, each);
        each->others_gone = was_refused(each) ? count_removed(all) : 0;
    }
    delete_when_idle(scope, waiting, all);
    delete_refused(scope, all);
    /* An instance that was not at its address has opened its search again. */
    for (guint i = 0; i < count; i++)
        if (is_open_search(all->pdata[i]))
            search_and_delete(&target, all->pdata[i], all, staying, listings);
    see_what_is_gone(&target, all);
    hpt_target_clear(&target);
}
