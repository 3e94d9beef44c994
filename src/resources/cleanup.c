#include "resources/cleanup.h"

#include "resources/address.h"
#include "resources/ownership.h"
#include "resources/polling.h"
#include "resources/search.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

/* Rounds of requests, each with its own retries, before a failing delete is called a leak. */
#define ROUNDS 4
#define MOST_TRIED_AGAIN 50

static void set_trouble(hpt_holding *holding, char *trouble)
{
    g_free(holding->trouble);
    holding->trouble = trouble;
}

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
    search->refused = holding->seen || holding->resource->id.by_client;
    if (!may_have_moved(holding))
        return;
    set_trouble(search,
                g_strdup("it was not at its address after this update, which may have renamed it"));
    json_auto_t *entry = search->entry;
    search->entry = hpt_entry_with(entry, "body", json_incref(holding->update));
}

/* Whether a holding's delete is to be sent. It looks first wherever that could tell. */
static bool is_to_delete(hpt_target *target, hpt_holding *holding)
{
    bool described = hpt_entry_is_described(holding->entry),
         unique = hpt_entry_is_unique(holding->entry);
    bool lies_in_ours =
        holding->parent && holding->resource->nested && holding->parent->hold == HPT_HOLD_OURS;
    bool harmless = unique || (holding->accepted &&
                               (lies_in_ours || hpt_client_of(target)->settings.disposable));

    if ((holding->hold == HPT_HOLD_OURS && !may_have_moved(holding)) || (harmless && !described))
        return true;
    if (harmless && holding->accepted && holding->hold == HPT_HOLD_UNPROVEN &&
        !holding->may_have_gone && hpt_habits_of(target, holding->entry)->ids_work) {
        hpt_end_search(target, holding);
        return true;
    }
    hpt_owner owner = hpt_owner_now(target, holding);
    if (owner == HPT_OWNER_US || (owner == HPT_OWNER_UNKNOWN && holding->hold == HPT_HOLD_OURS))
        return true;
    if (owner == HPT_OWNER_UNKNOWN) {
        set_trouble(holding, g_strdup("nothing shows that it is still ours, so it was left alone"));
        return !holding->deleted && !holding->refused &&
               (harmless || (!described && !holding->is_from_sweep));
    }
    note_vanished(holding);
    holding->hold = HPT_HOLD_GONE;
    return false;
}

static bool is_busy(int status)
{
    return status == 409 || status == 423;
}

static bool is_not_busy(const json_t *response, HPT_UNUSED void *data)
{
    return !is_busy(hpt_status(response));
}

static bool may_resend(hpt_target *target, void *data)
{
    hpt_holding *holding = data;
    holding->hold = HPT_HOLD_DOUBTED;
    holding->may_have_gone = true;
    return hpt_entry_is_unique(holding->entry) || is_to_delete(target, holding);
}

/* Returns whether it is worth another round. */
static bool send_delete(hpt_target *target, hpt_holding *holding, bool waits)
{
    const json_t *entry = holding->entry;
    hpt_route *route = hpt_entry_route(hpt_client_of(target), entry, "/operation");
    if (!route) {
        set_trouble(holding, g_strdup_printf("there is no operation \"%s\"",
                                             hpt_json_text(entry, "/operation")));
        return false;
    }
    json_auto_t *arguments = hpt_flat_arguments(target, route, json_object_get(entry, "params"),
                                                json_object_get(entry, "body"));
    hpt_call call = {route, arguments, .may_resend = may_resend, .data = holding};
    json_auto_t *response = waits ? hpt_await(target, "cleanup", &call, is_not_busy, NULL)
                                  : hpt_client_call(target, &call);
    holding->status = hpt_status(response);
    holding->deleted |= hpt_succeeded(response);
    if (hpt_not_found(response))
        note_vanished(holding);
    set_trouble(holding, target->gave_up ? g_strdup(HPT_MESSAGE(&target->verdict))
                                         : g_strdup_printf("it answered %d", holding->status));
    return target->gave_up && target->verdict.outcome != HPT_SKIP &&
           target->verdict.check != HPT_CHECK_TIMEOUT;
}

static bool was_carried_out(const hpt_holding *holding)
{
    return holding->status / 100 == 2 || holding->status == 404 || holding->status == 410;
}

static void try_delete(hpt_scope *scope, hpt_holding *holding, const GPtrArray *all, bool waits)
{
    bool again =
        json_object_get(holding->entry, "operation") && holding->hold != HPT_HOLD_SUSPECTED;
    for (int round = 0; again && round < ROUNDS && holding->hold != HPT_HOLD_GONE; round++) {
        hpt_target target = {scope, .cleaning_up = true};
        again = is_to_delete(&target, holding) && send_delete(&target, holding, waits);
        if (again)
            holding->hold = holding->hold == HPT_HOLD_OURS ? HPT_HOLD_DOUBTED : holding->hold;
        hpt_target_clear(&target);
    }
    /* What is still to be deleted may have gone with it. */
    for (guint i = 0; holding->deleted && i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        if (each->hold != HPT_HOLD_OURS ||
            !(holding->is_from_sweep || hpt_holding_needs(each, holding)))
            continue;
        each->hold = HPT_HOLD_DOUBTED;
        each->may_have_gone = true;
    }
}

static guint count_removed(const GPtrArray *all)
{
    guint count = 0;
    for (guint i = 0; i < all->len; i++)
        count += ((hpt_holding *)all->pdata[i])->status / 100 == 2;
    return count;
}

static bool was_refused(const hpt_holding *holding)
{
    return holding->hold != HPT_HOLD_GONE && holding->trouble && !was_carried_out(holding) &&
           !hpt_entry_is_search(holding->entry) && (holding->status || holding->may_have_gone);
}

/* An instance that is in use goes once what uses it has gone. One that is busy takes time. */
static void delete_refused(hpt_scope *scope, const GPtrArray *all)
{
    for (bool waits = false, progress;; waits = !progress) {
        progress = false;
        for (guint i = 0; i < all->len; i++) {
            hpt_holding *each = all->pdata[i];
            hpt_habits *habits = hpt_habits_of(&(hpt_target){scope}, each->entry);
            if (!was_refused(each) ||
                (waits && (!is_busy(each->status) || g_atomic_int_get(&habits->stays_busy))) ||
                (!waits && each->others_gone == count_removed(all)))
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

/* Whether a delete has changed a flag or a state of the instance, as a soft delete does. */
static bool is_marked_as_deleted(const hpt_holding *holding, const json_t *item)
{
    const char *name;
    json_t *before;
    json_object_foreach (holding->last, name, before) {
        const json_t *now = json_object_get(item, name);
        bool is_state = json_is_boolean(before) || json_is_null(before) ||
                        (json_is_string(before) && !strpbrk(json_string_value(before), HPT_DIGITS));
        if (now && is_state && !json_object_get(holding->sent, name) &&
            !hpt_json_equal(before, now))
            return true;
    }
    return hpt_is_tombstone(item);
}

static bool is_off_its_list(hpt_target *target, const hpt_holding *holding)
{
    json_auto_t *listed = hpt_look_at_list(target, holding->entry, false);
    hpt_result list = hpt_result_of(listed);
    return list.whole &&
           !hpt_listed_item(holding->entry, list.items, hpt_json_at(holding->entry, "/look/id"));
}

/* An instance is gone when a read or a list says so, whatever its delete answered. */
static bool is_gone(hpt_target *target, hpt_holding *holding)
{
    const hpt_holding *parent = holding->parent;
    bool deleted = holding->deleted || was_carried_out(holding),
         has_delete = json_object_get(holding->entry, "operation");
    bool went_with_parent = parent && parent->hold == HPT_HOLD_GONE && !holding->resource->orphans;
    if (hpt_entry_is_search(holding->entry) || (!has_delete && holding->resource->nested))
        return went_with_parent;
    if (!hpt_entry_is_described(holding->entry))
        return deleted;

    json_auto_t *item = NULL, *later = NULL;
    hpt_sight sight = hpt_look(target, holding->entry, &item);
    if (sight == HPT_SIGHT_NONE)
        return deleted || holding->refused || went_with_parent;
    if (sight == HPT_SIGHT_ABSENT)
        return has_delete || holding->seen || !holding->accepted || holding->may_have_gone ||
               went_with_parent;
    if (holding->hold == HPT_HOLD_SUSPECTED)
        return sight == HPT_SIGHT_OTHER || hpt_is_tombstone(item);
    if (!deleted)
        return hpt_is_tombstone(item) || (sight == HPT_SIGHT_OTHER && holding->may_have_gone);
    if (sight == HPT_SIGHT_OTHER || is_marked_as_deleted(holding, item) ||
        is_off_its_list(target, holding))
        return true;
    set_trouble(holding, g_strdup_printf("it can still be read, though its delete %s",
                                         holding->deleted ? "was accepted" : "did not find it"));
    sight = hpt_look_until(target, holding, true, &later);
    return sight == HPT_SIGHT_ABSENT || sight == HPT_SIGHT_OTHER;
}

/* `all` is newest first, so that children go before parents. It gains what searches find. */
static void remove_all(hpt_scope *scope, GPtrArray *all)
{
    hpt_target target = {scope, .cleaning_up = true};
    json_auto_t *listings = json_object();
    for (guint i = 0, count = all->len; i < count; i++) {
        hpt_holding *each = all->pdata[i];
        guint first_found = all->len;
        if (each->hold != HPT_HOLD_GONE && hpt_entry_is_search(each->entry))
            hpt_search(&target, each, all, listings);
        else
            try_delete(scope, each, all, false);
        each->others_gone = was_refused(each) ? count_removed(all) : 0;
        for (guint found = first_found; found < all->len; found++)
            try_delete(scope, all->pdata[found], all, false);
    }
    delete_refused(scope, all);
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = all->len; i-- > 0;) {
            hpt_holding *each = all->pdata[i];
            bool follows_parent =
                hpt_entry_is_search(each->entry) || !json_object_get(each->entry, "operation");
            if (each->hold != HPT_HOLD_GONE && follows_parent == pass && is_gone(&target, each))
                each->hold = HPT_HOLD_GONE;
        }
    }
    hpt_target_clear(&target);
}

/* A leak's line in the results (new). */
static json_t *leak_of(hpt_scope *scope, const hpt_holding *holding)
{
    g_autofree char *what = hpt_entry_describe(holding->entry);
    json_auto_t *line = json_sprintf("%s: %s", what,
                                     holding->hold == HPT_HOLD_SUSPECTED
                                         ? "it has the values of a create that gave no id; nothing "
                                           "proves it ours, so it was left alone"
                                     : holding->trouble ? holding->trouble
                                                        : "no operation deletes it");
    return hpt_scope_redact(scope, line);
}

static void report_leak(hpt_scope *scope, const hpt_holding *holding)
{
    hpt_target target = {scope};
    HPT_HOLDINGS_LOCKED(&target);
    hpt_results *results = scope->session->results;
    hpt_habits_of(&target, holding->entry)->leaks +=
        !holding->failed && holding->hold != HPT_HOLD_SUSPECTED;
    json_t *line = leak_of(scope, holding);
    if (!holding->is_from_sweep && holding->trouble && !hpt_entry_is_search(holding->entry) &&
        (holding->hold == HPT_HOLD_OURS || holding->seen || !holding->resource))
        json_array_append_new(hpt_leaked_entries(hpt_client_of(&target)),
                              json_pack("[O, O]", holding->entry, line));
    hpt_results_append(results, results->leaks, line);
}

void hpt_cleanup_run(void *client, hpt_target *target)
{
    hpt_ledger *ledger = ((hpt_client *)client)->ledger;
    g_autoptr(GPtrArray) all = hpt_holdings_take(target);
    json_auto_t *entries = hpt_ledger_entries(ledger, target->scope->of_instances);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!hpt_entry_is_described(json_array_get(entries, i)))
            g_ptr_array_add(all, hpt_holding_new(json_array_get(entries, i), HPT_HOLD_OURS));
    remove_all(target->scope, all);
    for (guint i = 0; i < all->len; i++)
        if (((hpt_holding *)all->pdata[i])->hold == HPT_HOLD_GONE)
            hpt_ledger_close(ledger, ((hpt_holding *)all->pdata[i])->entry);

    /* One that was made again at the same address has two holdings, and is one leak. */
    json_auto_t *told = json_array();
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        json_auto_t *key = json_pack(
            "[O?, O?, O?]", json_object_get(each->entry, "operation"),
            json_object_get(each->entry, "params"),
            json_object_get(each->entry, hpt_entry_is_search(each->entry) ? "find" : "look"));
        if (each->hold == HPT_HOLD_GONE || hpt_json_contains(told, key))
            continue;
        json_array_append(told, key);
        hpt_write_down(target, each->entry);
        report_leak(target->scope, each);
    }
}

bool hpt_cleanup_one(hpt_scope *scope, hpt_holding *holding)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, holding);
    remove_all(scope, all);
    return holding->hold == HPT_HOLD_GONE && holding->deleted;
}

/* Time has passed, so nothing is taken on trust. */
static GPtrArray *remove_entries(hpt_scope *scope, const json_t *entries)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_holding_free);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        hpt_holding *holding = hpt_holding_new(
            entry, json_object_get(entry, "suspected") ? HPT_HOLD_SUSPECTED : HPT_HOLD_DOUBTED);
        holding->accepted = holding->may_have_gone = holding->is_from_sweep = true;
        g_ptr_array_add(all, holding);
    }
    remove_all(scope, all);
    return all;
}

GPtrArray *hpt_cleanup_entries(hpt_scope *scope, const json_t *entries)
{
    GPtrArray *all = remove_entries(scope, entries);
    for (guint i = 0; i < all->len; i++)
        if (((hpt_holding *)all->pdata[i])->hold != HPT_HOLD_GONE)
            report_leak(scope, all->pdata[i]);
    return all;
}

void hpt_cleanup_again(hpt_client *client)
{
    json_t *leaked = hpt_leaked_entries(client);
    if (!json_array_size(leaked) || json_array_size(leaked) > MOST_TRIED_AGAIN)
        return;
    hpt_scope scope;
    hpt_scope_init(&scope, client->session, NULL);
    json_auto_t *entries = hpt_json_pluck(leaked, "/0");
    g_autoptr(GPtrArray) all = remove_entries(&scope, entries);
    for (size_t i = 0; i < json_array_size(leaked); i++) {
        if (((hpt_holding *)all->pdata[i])->hold != HPT_HOLD_GONE)
            continue;
        hpt_ledger_close(client->ledger, json_array_get(entries, i));
        hpt_remove_text(client->session->results->leaks,
                        hpt_json_text(json_array_get(leaked, i), "/1"));
    }
    json_array_clear(leaked);
    hpt_scope_clear(&scope);
}
