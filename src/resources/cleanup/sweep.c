#include "resources/cleanup/sweep.h"

#include "clients/http/secrets.h"
#include "resources/cleanup/cleanup.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "util/json_edit.h"

#define PREFIX "hpt-"

typedef struct sweeper {
    const hpt_sweep *sweep;
    hpt_scope scope;
    json_t *in_use; /* the entries of running processes */
    json_t *told;   /* what the ledgers have led to already */
} sweeper;

static void tell(sweeper *self, const char *status, const json_t *entry, const char *why)
{
    g_autofree char *what = hpt_entry_describe(entry), *line = g_strjoin(": ", what, why, NULL);
    self->sweep->tell(self->sweep->data, status, line);
}

/* Deletes the entries' instances, and closes those that are gone in `ledger` (may be NULL). */
static void remove_leftovers(sweeper *self, const json_t *entries, hpt_ledger *ledger)
{
    for (size_t i = 0; self->sweep->dry_run && i < json_array_size(entries); i++)
        tell(self, "found", json_array_get(entries, i), NULL);
    if (self->sweep->dry_run || hpt_session_stopped(self->scope.session))
        return;
    g_autoptr(GPtrArray) all = hpt_cleanup_entries(&self->scope, entries);
    bool all_found_are_gone = true;
    for (guint i = all->len; i-- > 0;) {
        const hpt_holding *each = all->pdata[i];
        bool gone = each->hold == HPT_HOLD_GONE;
        all_found_are_gone &= gone || i < json_array_size(entries);
        if (gone && ledger && (all_found_are_gone || !hpt_entry_is_search(each->entry)))
            hpt_ledger_close(ledger, each->entry);
    }
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (each->hold == HPT_HOLD_GONE && !hpt_entry_is_search(each->entry))
            tell(self, each->was_sent_delete ? "deleted" : "gone", each->entry, NULL);
    }
}

/* False if an earlier entry has led to the same instance. */
static bool is_news(sweeper *self, const json_t *entry)
{
    json_auto_t *key =
        json_pack("[O, O]", json_object_get(entry, "operation"), json_object_get(entry, "params"));
    bool is_known = hpt_json_contains(self->told, key);
    json_array_append(self->told, key);
    return !is_known;
}

/* A ledger's URL is only compared: requests go nowhere but where this command was pointed. */
static void sweep_ledger(sweeper *self, hpt_ledger *ledger)
{
    json_auto_t *entries = hpt_ledger_entries(ledger, NULL), *here = json_array();
    json_t *entry;
    size_t i;
    json_array_foreach (entries, i, entry) {
        hpt_service *service =
            hpt_client_service(self->sweep->client, hpt_json_text(entry, "/service"));
        if (service)
            hpt_secrets_among(&self->scope, service, json_object_get(entry, "params"));
        g_autofree char *elsewhere = g_strdup_printf(
            "it is at %s, which is not the target of this sweep", hpt_json_text(entry, "/url"));
        const hpt_service *twin = self->sweep->other && service
                                      ? hpt_client_service(self->sweep->other, service->name)
                                      : NULL;
        if (twin && g_strcmp0(twin->url, service->url) != 0 &&
            hpt_text_is(entry, "/url", twin->url ? twin->url : ""))
            continue;
        if (!service || g_strcmp0(service->url, hpt_json_text(entry, "/url")) != 0)
            tell(self, "kept", entry, elsewhere);
        else if (json_array_append(here, entry) == 0)
            is_news(self, entry);
    }
    remove_leftovers(self, here, ledger);
}

/* All are read before anything is deleted, so a bad one stops the sweep with nothing sent. */
static bool adopt_ledgers(sweeper *self, GPtrArray *ledgers, GError **error)
{
    json_array_clear(self->in_use);
    g_autoptr(GDir) listing = g_dir_open(self->sweep->ledger_folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(self->sweep->ledger_folder, name, NULL);
        GError *problem = NULL;
        hpt_ledger *ledger = g_str_has_suffix(name, ".jsonl")
                                 ? hpt_ledger_adopt(path, self->in_use, &problem)
                                 : NULL;
        if (ledger)
            g_ptr_array_add(ledgers, ledger);
        /* A run that ended just now has removed its own. */
        if (problem && g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_propagate_error(error, problem);
            return false;
        }
        g_clear_error(&problem);
    }
    return true;
}

/* The part of a name that a run chose: all of it, or the last piece of a URL. */
static const char *own_part(const char *name)
{
    const char *slash = g_str_has_prefix(name, "http") ? strrchr(name, '/') : NULL;
    return slash ? slash + 1 : name;
}

static bool is_in_use(const sweeper *self, const char *name)
{
    for (size_t i = 0; i < json_array_size(self->in_use); i++) {
        const char *run = hpt_json_text(json_array_get(self->in_use, i), "/run");
        /* A run's two namespaces differ in the letter before their last hyphen. */
        if (strlen(run) > 2 && strncmp(name, run, strlen(run) - 2) == 0)
            return true;
    }
    return false;
}

/* Why an instance with a name of ours must stay, or NULL. */
static const char *reason_to_keep(const sweeper *self, const char *name, const char *created)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) then = g_date_time_new_from_iso8601(created, utc),
                         now = g_date_time_new_now_utc();
    double hours = self->sweep->older_than_hours;
    if (is_in_use(self, name))
        return "a running process is using it";
    if (hours > 0 && !then)
        return "its age is unknown; --older-than 0 deletes it";
    if (hours > 0 && (double)g_date_time_difference(now, then) < hours * (double)G_TIME_SPAN_HOUR)
        return "it is too new, and may be in use on another machine; see --older-than";
    return NULL;
}

static bool is_preset(const hpt_service *service, const char *name)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++)
        if (g_strcmp0(hpt_preset_value(service->client, each), name) == 0)
            return true;
    return false;
}

static void sweep_by_name(sweeper *self, const hpt_named_list *which)
{
    hpt_client *client = self->sweep->client;
    hpt_route *list = hpt_client_route(client, which->list);
    const char *within =
        which->within ? hpt_preset_value(client, hpt_service_preset(list->service, which->within))
                      : NULL;
    if (which->within && !within)
        return;
    hpt_target target = {&self->scope};
    json_auto_t *params = within ? json_pack("{s:s}", which->within, within) : json_object();
    json_auto_t *arguments = hpt_flat_arguments(&target, list, params, NULL);
    json_auto_t *last = hpt_walk_pages(&target, &(hpt_pager){{list, arguments}, .searches = true});
    if (!hpt_succeeded(last))
        hpt_give_up(&target, hpt_skip("it answered %d", hpt_status(last)));
    if (target.gave_up)
        hpt_session_warn(client->session, "%s was not searched for leftovers: %s", which->list,
                         hpt_json_text(target.verdict.detail, "/message"));
    hpt_target_clear(&target);

    /* A create is in its ledger before it is sent, so what is listed and in use is there now. */
    g_autoptr(GPtrArray) ended = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_ledger_free);
    if (!adopt_ledgers(self, ended, NULL))
        return;
    json_auto_t *found = json_array();
    json_t *item;
    size_t i;
    json_array_foreach (hpt_result_of(last).items, i, item) {
        const char *name = own_part(hpt_json_text(item, which->name_at));
        if (!g_str_has_prefix(name, PREFIX) || is_preset(list->service, name) ||
            (which->is_going && which->is_going(item)) || hpt_session_stopped(client->session))
            continue;
        json_auto_t *entry = json_pack("{s:b, s:s, s:s, s:o}", "unique", true, "service",
                                       hpt_client_route(client, which->operation)->service->name,
                                       "operation", which->operation, "params", json_copy(params));
        json_object_set(json_object_get(entry, "params"), which->id_param,
                        hpt_json_at(item, which->id_at));
        const char *reason = reason_to_keep(self, name, hpt_json_text(item, which->created_at));
        if (!is_news(self, entry))
            continue;
        if (reason)
            tell(self, "kept", entry, reason);
        else
            json_array_append(found, entry);
    }
    remove_leftovers(self, found, NULL);
}

bool hpt_sweep_run(const hpt_sweep *sweep, GError **error)
{
    json_auto_t *in_use = json_array(), *told = json_array();
    g_autoptr(GPtrArray) ledgers = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_ledger_free);
    sweeper self = {sweep, .in_use = in_use, .told = told};
    if (!adopt_ledgers(&self, ledgers, error))
        return false;
    hpt_scope_init(&self.scope, sweep->client->session, NULL);
    for (guint i = 0; i < ledgers->len; i++)
        sweep_ledger(&self, ledgers->pdata[i]);
    g_ptr_array_set_size(ledgers, 0);
    for (const hpt_named_list *each = sweep->lists; each && each->list; each++)
        sweep_by_name(&self, each);
    hpt_scope_clear(&self.scope);
    return true;
}
