#include "resources/cleanup/cleanup.h"

#include "clients/http/route.h"
#include "resources/cleanup/census.h"
#include "resources/cleanup/delete.h"

#define MOST_TRIED_AGAIN 50

static const char *reason_for(const hpt_holding *holding)
{
    if (holding->hold == HPT_HOLD_SUSPECTED)
        return "it has the values of a create that returned no id, but nothing proves that this "
               "run made it, so it was left alone";
    return holding->trouble ? holding->trouble : "no operation deletes it";
}

/* Whether its entry alone will tell that it has gone, or that it is still ours to delete. */
static bool is_worth_another_try(const hpt_holding *holding)
{
    if (holding->is_from_sweep)
        return false;
    if (hpt_entry_is_search(holding->entry))
        return holding->failed;
    return holding->hold == HPT_HOLD_SUSPECTED ||
           (holding->trouble &&
            (holding->hold == HPT_HOLD_OURS || holding->seen || !holding->resource));
}

static void report_leak(hpt_scope *scope, const hpt_holding *holding)
{
    hpt_target target = {scope};
    HPT_HOLDINGS_LOCKED(&target);
    hpt_habits_of(&target, holding->entry)->leaks += !holding->failed;
    g_autofree char *what = hpt_entry_describe(holding->entry);
    json_auto_t *line = hpt_report_leak(scope, "%s: %s", what, reason_for(holding));
    if (is_worth_another_try(holding) && json_object_get(holding->entry, "operation"))
        json_array_append_new(hpt_leaked_entries(hpt_client_of(&target)),
                              json_pack("[O, O]", holding->entry, line));
}

static bool is_gone(const GPtrArray *all, size_t place)
{
    return ((hpt_holding *)all->pdata[place])->hold == HPT_HOLD_GONE;
}

/* One that was made again at the same address has two holdings, and is one leak. */
static bool is_told(json_t *told, const json_t *entry)
{
    json_auto_t *key =
        json_pack("[O?, O?, O?, O?]", json_object_get(entry, "operation"),
                  json_object_get(entry, "params"), json_object_get(entry, "body"),
                  json_object_get(entry, hpt_entry_is_search(entry) ? "find" : "look"));
    bool is_known = hpt_json_contains(told, key);
    json_array_append(told, key);
    return is_known;
}

void hpt_cleanup_run(void *client, hpt_target *target)
{
    hpt_ledger *ledger = ((hpt_client *)client)->ledger;
    g_autoptr(GPtrArray) all = hpt_holdings_take(target);
    json_auto_t *entries = hpt_ledger_entries(ledger, target->scope->of_instances),
                *told = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!hpt_entry_is_described(json_array_get(entries, i)))
            g_ptr_array_add(all, hpt_holding_new(json_array_get(entries, i), HPT_HOLD_OURS));
    hpt_remove_holdings(target->scope, all, NULL);
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        hpt_census_account_for(client, each->entry);
        if (is_gone(all, i))
            hpt_ledger_close(ledger, each->entry);
    }
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (is_gone(all, i) || is_told(told, each->entry))
            continue;
        hpt_write_down(target, each->entry);
        report_leak(target->scope, each);
    }
}

bool hpt_cleanup_one(hpt_scope *scope, hpt_holding *holding)
{
    {
        HPT_HOLDINGS_LOCKED(&(hpt_target){scope});
        holding->is_taken = true;
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, holding);
    hpt_remove_holdings(scope, all, NULL);
    return holding->hold == HPT_HOLD_GONE && holding->deleted;
}

guint hpt_cleanup_latest(hpt_scope *scope, guint kept)
{
    hpt_target target = {scope};
    GPtrArray *held = hpt_holdings_of(&target);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = held->len; i-- > kept;)
        g_ptr_array_add(all, held->pdata[i]);
    guint known = all->len, left = 0;
    hpt_remove_holdings(scope, all, held);
    for (guint i = 0; i < all->len; i++) {
        left += !is_gone(all, i) && !((hpt_holding *)all->pdata[i])->failed;
        if (i >= known)
            g_ptr_array_add(held, all->pdata[i]);
    }
    return left;
}

/* The path (new) that an entry's delete goes to, with "/" after it; NULL if it has no operation. */
static char *place_of(hpt_client *client, const json_t *entry)
{
    const hpt_route *route = hpt_entry_route(client, entry, "/operation");
    if (!route || !hpt_entry_is_described(entry))
        return NULL;
    GString *place = g_string_append_c(g_string_new(route->operation->path), '/');
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(entry, "params"), name, value) {
        g_autofree char *parameter = g_strconcat("{", name, "}", NULL),
                        *text = hpt_json_scalar_text(value);
        g_string_replace(place, parameter, text, 1);
    }
    return g_string_free(place, FALSE);
}

/* Gives each holding the one of the same run whose path it lies closest beneath. */
static void find_parents(hpt_client *client, const GPtrArray *all)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < all->len; i++) {
            hpt_holding *each = all->pdata[i];
            g_autofree char *place = place_of(client, each->entry);
            char *key = place ? g_strconcat(hpt_json_text(each->entry, "/run"), place, NULL) : NULL;
            if (key && !pass) {
                g_hash_table_insert(by_place, key, each);
                continue;
            }
            for (size_t end = key ? strlen(key) - 1 : 0; end > 0 && !each->parent; end--) {
                key[end] = '\0';
                each->parent = g_hash_table_lookup(by_place, key);
            }
            g_free(key);
        }
    }
}

static int depth_of(const hpt_holding *holding)
{
    return holding ? 1 + depth_of(holding->parent) : 0;
}

static int deepest_first(const void *a, const void *b)
{
    return depth_of(*(hpt_holding *const *)b) - depth_of(*(hpt_holding *const *)a);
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
    find_parents(hpt_client_of(&(hpt_target){scope}), all);
    /* An update gives a parent a newer entry than its children's. */
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    g_ptr_array_extend(ordered, all, NULL, NULL);
    g_ptr_array_sort(ordered, deepest_first);
    hpt_remove_holdings(scope, ordered, NULL);
    while (all->len < ordered->len)
        g_ptr_array_add(all, ordered->pdata[all->len]);
    return all;
}

GPtrArray *hpt_cleanup_entries(hpt_scope *scope, const json_t *entries)
{
    GPtrArray *all = remove_entries(scope, entries);
    for (guint i = 0; i < all->len; i++)
        if (!is_gone(all, i))
            report_leak(scope, all->pdata[i]);
    return all;
}

/* Two leaks at an id that was given out again have the same line. */
static void remove_first(json_t *lines, const json_t *line)
{
    size_t place = 0;
    while (place < json_array_size(lines) && !json_equal(json_array_get(lines, place), line))
        place++;
    json_array_remove(lines, place);
}

static void withdraw_leak(hpt_client *client, const json_t *leak)
{
    hpt_ledger_close(client->ledger, json_array_get(leak, 0));
    remove_first(client->session->results->leaks, json_array_get(leak, 1));
}

static void retry_leaks(hpt_scope *scope, hpt_client *client)
{
    json_auto_t *leaked = json_array();
    size_t i;
    json_t *leak;
    json_array_foreach (hpt_leaked_entries(client), i, leak) {
        if (!hpt_entry_is_search(json_array_get(leak, 0)))
            json_array_append(leaked, leak);
        else if (hpt_census_rules_out(client, json_array_get(leak, 0)))
            withdraw_leak(client, leak);
    }
    json_array_clear(hpt_leaked_entries(client));
    if (!json_array_size(leaked) || json_array_size(leaked) > MOST_TRIED_AGAIN)
        return;
    json_auto_t *entries = hpt_json_pluck(leaked, "/0");
    g_autoptr(GPtrArray) all = remove_entries(scope, entries);
    json_array_foreach (leaked, i, leak)
        if (is_gone(all, i))
            withdraw_leak(client, leak);
}

void hpt_cleanup_session(hpt_client *client)
{
    hpt_scope scope;
    hpt_scope_init(&scope, client->session, NULL);
    json_auto_t *strays = hpt_census_end(&scope, client);
    retry_leaks(&scope, client);
    if (json_array_size(strays))
        g_ptr_array_unref(hpt_cleanup_entries(&scope, strays));
    hpt_scope_clear(&scope);
}
