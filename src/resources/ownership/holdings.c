#include "resources/ownership/holdings.h"

#include "resources/requests/address.h"
#include "util/macros.h"

/* After so many instances of a resource could not be removed, no more are made. */
#define MOST_LEAKS 2

typedef struct holdings {
    GRecMutex lock;
    GHashTable *runs;   /* by namespace: a GPtrArray of hpt_holding */
    GHashTable *places; /* the same, borrowed, by namespace, resource and address */
    GHashTable *habits; /* by service and resource */
    json_t *leaked;
} holdings;

static void free_habits(void *habits)
{
    json_decref(((hpt_habits *)habits)->foreign);
    g_free(habits);
}

static void free_holdings(void *data)
{
    holdings *self = data;
    g_hash_table_unref(self->runs);
    g_hash_table_unref(self->places);
    g_hash_table_unref(self->habits);
    json_decref(self->leaked);
    g_rec_mutex_clear(&self->lock);
    g_free(self);
}

static GPtrArray *array_of_holdings(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)hpt_holding_free);
}

static holdings *holdings_of(hpt_client *client)
{
    if (g_once_init_enter(&client->holdings)) {
        holdings *self = g_new(holdings, 1);
        g_rec_mutex_init(&self->lock);
        self->runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)g_ptr_array_unref);
        self->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify)g_ptr_array_unref);
        self->habits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_habits);
        self->leaked = json_array();
        client->free_holdings = free_holdings;
        g_once_init_leave(&client->holdings, self);
    }
    return client->holdings;
}

GRecMutexLocker *hpt_holdings_lock(hpt_client *client)
{
    return g_rec_mutex_locker_new(&holdings_of(client)->lock);
}

hpt_habits *hpt_habits_of(hpt_target *target, const json_t *entry)
{
    HPT_HOLDINGS_LOCKED(target);
    GHashTable *all = holdings_of(hpt_client_of(target))->habits;
    g_autofree char *key =
        g_strjoin(" ", hpt_json_text(entry, "/service"),
                  hpt_json_text(entry, hpt_entry_is_described(entry) ? "/resource" : "/operation"),
                  hpt_entry_is_other_users(entry) ? HPT_ENTRY_OTHER_USER : NULL, NULL);
    if (!g_hash_table_contains(all, key))
        g_hash_table_insert(all, g_strdup(key), g_new0(hpt_habits, 1));
    return g_hash_table_lookup(all, key);
}

hpt_holding *hpt_holding_new(const json_t *entry, hpt_hold hold)
{
    hpt_holding *holding = g_new(hpt_holding, 1);
    *holding = (hpt_holding){hpt_json_ref(entry), hold, .dependents = g_ptr_array_new()};
    return holding;
}

void hpt_holding_free(hpt_holding *holding)
{
    json_t *values[] = {holding->entry, holding->address, holding->home,
                        holding->sent,  holding->last,    holding->update};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_ptr_array_unref(holding->dependents);
    g_free(holding->trouble);
    g_free(holding);
}

GPtrArray *hpt_holdings_of(hpt_target *target)
{
    GHashTable *runs = holdings_of(hpt_client_of(target))->runs;
    const char *run = target->scope->of_instances;
    if (!g_hash_table_contains(runs, run))
        g_hash_table_insert(runs, g_strdup(run), array_of_holdings());
    return g_hash_table_lookup(runs, run);
}

/* The key (new) of an address in the run. In a URL, 7 and "7" are the same. */
static char *place_of(hpt_target *target, const hpt_resource *resource, const json_t *address)
{
    GString *place = g_string_new(NULL);
    g_string_printf(place, "%s%p", target->scope->of_instances, (const void *)resource);
    for (size_t i = 0; i < json_array_size(address); i++) {
        g_autofree char *id = hpt_json_scalar_text(json_array_get(address, i));
        g_string_append_printf(place, " %zu:%s", strlen(id), id);
    }
    return g_string_free(place, FALSE);
}

static GPtrArray *holdings_at(hpt_target *target, const hpt_resource *resource,
                              const json_t *address)
{
    g_autofree char *place = address ? place_of(target, resource, address) : NULL;
    return place ? g_hash_table_lookup(holdings_of(hpt_client_of(target))->places, place) : NULL;
}

hpt_holding *hpt_holdings_add(hpt_target *target, hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    g_ptr_array_add(hpt_holdings_of(target), holding);
    if (holding->parent)
        g_ptr_array_add(holding->parent->dependents, holding);
    if (!holding->address)
        return holding;
    GPtrArray *there = holdings_at(target, holding->resource, holding->address);
    if (!there)
        g_hash_table_insert(holdings_of(hpt_client_of(target))->places,
                            place_of(target, holding->resource, holding->address),
                            there = g_ptr_array_new());
    /* Each create at an address may leave a holding for the one instance that is there. */
    if (there->len) {
        hpt_holding *earlier = there->pdata[there->len - 1];
        g_ptr_array_add(earlier->dependents, holding);
        g_ptr_array_add(holding->dependents, earlier);
    }
    g_ptr_array_add(there, holding);
    return holding;
}

hpt_holding *hpt_holdings_add_search(hpt_target *target, const json_t *entry,
                                     const hpt_resource *resource)
{
    hpt_holding *search = hpt_holding_new(entry, HPT_HOLD_UNPROVEN);
    search->resource = resource;
    search->refused = true;
    return hpt_holdings_add(target, search);
}

GPtrArray *hpt_holdings_take(hpt_target *target)
{
    HPT_HOLDINGS_LOCKED(target);
    holdings *self = holdings_of(hpt_client_of(target));
    GPtrArray *all = hpt_holdings_of(target), *taken = array_of_holdings();
    while (all->len) {
        hpt_holding *each = g_ptr_array_steal_index(all, all->len - 1);
        g_autofree char *place = place_of(target, each->resource, each->address);
        g_hash_table_remove(self->places, place);
        g_ptr_array_add(taken, each);
    }
    g_hash_table_remove(self->runs, target->scope->of_instances);
    return taken;
}

hpt_holding *hpt_holding_at(hpt_target *target, const hpt_resource *resource, const json_t *address)
{
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *there = holdings_at(target, resource, address);
    return there ? there->pdata[there->len - 1] : NULL;
}

bool hpt_is_held(hpt_target *target, const hpt_resource *resource, const json_t *id)
{
    HPT_HOLDINGS_LOCKED(target);
    GHashTableIter runs;
    g_hash_table_iter_init(&runs, holdings_of(hpt_client_of(target))->runs);
    for (GPtrArray *all; g_hash_table_iter_next(&runs, NULL, (void **)&all);) {
        for (guint i = 0; i < all->len; i++) {
            const hpt_holding *each = all->pdata[i];
            if (each->resource == resource && hpt_same_id(hpt_address_id(each->address), id) &&
                !each->is_taken && each->hold == HPT_HOLD_OURS)
                return true;
        }
    }
    return false;
}

json_t *hpt_leaked_entries(hpt_client *client)
{
    return holdings_of(client)->leaked;
}

json_t *hpt_holding_entry(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return json_incref(holding->entry);
}

bool hpt_write_down(hpt_target *target, const json_t *entry)
{
    hpt_client *client = hpt_client_of(target);
    g_autoptr(GError) error = NULL;
    if (!json_object_get(entry, "operation") || hpt_ledger_open(client->ledger, entry, &error))
        return true;
    if (!hpt_session_stopped(client->session))
        hpt_results_append(client->session->results, client->session->results->errors,
                           json_string(error->message));
    hpt_session_stop(client->session);
    return false;
}

/* An instance that was made again at its address may have two holdings with one entry. */
static void close_unless_shared(hpt_target *target, const hpt_holding *holding, const json_t *entry)
{
    const GPtrArray *all = holdings_at(target, holding->resource, holding->address);
    for (guint i = 0; all && i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (each != holding && each->hold != HPT_HOLD_GONE && !each->deleted &&
            hpt_json_equal(each->entry, entry))
            return;
    }
    hpt_ledger_close(hpt_client_of(target)->ledger, entry);
}

void hpt_holding_set_entry(hpt_target *target, hpt_holding *holding, json_t *entry)
{
    HPT_HOLDINGS_LOCKED(target);
    json_auto_t *old = holding->entry;
    holding->entry = entry;
    if (hpt_write_down(target, entry) && !hpt_json_equal(old, entry))
        close_unless_shared(target, holding, old);
}

bool hpt_may_create(hpt_target *target, const json_t *entry)
{
    const hpt_route *undo = hpt_entry_route(hpt_client_of(target), entry, "/operation");
    if (undo && hpt_route_is_excluded(undo))
        return hpt_give_up(
            target,
            hpt_skip("%s is excluded, and is needed to delete what this creates", undo->name));
    HPT_HOLDINGS_LOCKED(target);
    const hpt_habits *habits = hpt_habits_of(target, entry);
    if (!hpt_client_of(target)->settings.disposable &&
        MAX(habits->leaks, habits->unprovable) >= MOST_LEAKS)
        return hpt_give_up(target, hpt_skip("%s could not remove %d instances that the run made, "
                                            "so it makes no more; pass --disposable to go on",
                                            hpt_json_text(entry, "/operation"), MOST_LEAKS));
    return hpt_write_down(target, entry) ||
           hpt_give_up(target, hpt_inconclusive("the ledger in --out cannot be written, so nothing "
                                                "is created that a crash could leave behind"));
}

GPtrArray *hpt_holding_with_dependents(hpt_holding *holding)
{
    /* Updates can make instances refer to each other. */
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_add(all, holding);
    g_hash_table_add(met, holding);
    for (guint i = 0; i < all->len; i++) {
        const GPtrArray *dependents = ((hpt_holding *)all->pdata[i])->dependents;
        for (guint j = 0; j < dependents->len; j++)
            if (g_hash_table_add(met, dependents->pdata[j]))
                g_ptr_array_add(all, dependents->pdata[j]);
    }
    return all;
}

void hpt_holding_refers_to(hpt_target *target, hpt_holding *holding, const GPtrArray *referents)
{
    HPT_HOLDINGS_LOCKED(target);
    for (guint i = 0; i < referents->len; i++)
        g_ptr_array_add(((hpt_holding *)referents->pdata[i])->dependents, holding);
}

const char *hpt_holding_run(const hpt_holding *holding)
{
    return hpt_json_text(holding->entry, "/run");
}

json_t *hpt_report_leak(hpt_scope *scope, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    json_auto_t *plain = json_string(text);
    json_t *line = hpt_scope_redact(scope, plain);
    hpt_results_append(scope->session->results, scope->session->results->leaks, json_incref(line));
    return line;
}

bool hpt_is_nested(const hpt_holding *holding)
{
    /* A sweep has no resources, and finds parents by their paths. */
    return holding->parent && (!holding->resource || holding->resource->nested);
}

bool hpt_is_yet_to_appear(const hpt_holding *holding)
{
    return holding->deferred && !holding->seen && !holding->deleted;
}

void hpt_set_trouble(hpt_holding *holding, char *trouble)
{
    g_free(holding->trouble);
    holding->trouble = trouble;
}

void hpt_close_holding(hpt_target *target, hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    holding->hold = HPT_HOLD_GONE;
    close_unless_shared(target, holding, holding->entry);
}

void hpt_end_search(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    if (holding->search && holding->search->accepted && holding->search->hold != HPT_HOLD_GONE)
        hpt_close_holding(target, holding->search);
}

guint hpt_holdings_count(hpt_target *target)
{
    HPT_HOLDINGS_LOCKED(target);
    return hpt_holdings_of(target)->len;
}

void hpt_holdings_give_up(hpt_target *target, guint kept)
{
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *all = hpt_holdings_of(target);
    for (guint i = kept; i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        hpt_habits *habits = hpt_habits_of(target, each->entry);
        habits->unprovable -= each->is_unprovable;
        habits->hides_namespace = habits->returns_existing = habits->list_was_cut = false;
        each->accepted = each->is_unprovable = false;
        hpt_close_holding(target, each);
    }
}

void hpt_holdings_refresh(hpt_target *target, hpt_service *service, const hpt_resource *resource)
{
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *all = hpt_holdings_of(target);
    for (guint i = 0; i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        if (each->resource != resource || !each->home || each->hold == HPT_HOLD_GONE)
            continue;
        json_auto_t *now = hpt_entry_for_resource(target, service, resource, each->home, NULL);
        json_t *entry = json_deep_copy(each->entry);
        json_object_update(json_object_get(entry, "look"), json_object_get(now, "look"));
        json_object_update(json_object_get(entry, "params"), json_object_get(now, "params"));
        json_object_set(entry, "after", json_object_get(now, "after"));
        hpt_holding_set_entry(target, each, entry);
    }
}
