#include "resources/cleanup/census.h"

#include "clients/http/route.h"
#include "resources/ownership/holdings.h"
#include "resources/ownership/look.h"
#include "util/names.h"
#include "util/words.h"

/* No further list is begun after this, so that a document with a thousand costs little. */
#define MOST_SECONDS 3
#define MOST_IDS_SHOWN 20

struct hpt_census {
    hpt_client *client;
    const hpt_selection *selection;
    GMutex lock;
    json_t *lists;  /* by resource: {items before, known ids, gained}. NULL until it begins */
    json_t *runs;   /* the namespaces of the runs that made something */
    json_t *unique; /* the resource of each instance of ours, by an id that is never given again */
};

hpt_census *hpt_census_new(hpt_client *client, const hpt_selection *selection)
{
    hpt_census *self = g_new(hpt_census, 1);
    *self = (hpt_census){client, selection, .runs = json_object(), .unique = json_object()};
    g_mutex_init(&self->lock);
    return client->census = self;
}

void hpt_census_free(hpt_census *census)
{
    census->client->census = NULL;
    json_decref(census->lists);
    json_decref(census->runs);
    json_decref(census->unique);
    g_mutex_clear(&census->lock);
    g_free(census);
}

/* An item's id (borrowed), even one that no path can hold, such as an empty text. */
static json_t *id_of(const json_t *entry, const json_t *item)
{
    json_t *id = hpt_listed_id(entry, item);
    return id ? id : hpt_json_at(item, hpt_json_text(entry, "/look/id_at"));
}

/* Adds an id to those known in a list, and returns whether it was new. */
static bool add_id(const json_t *list, const json_t *id)
{
    json_t *known = json_object_get(list, "known");
    g_autofree char *text = known && id ? hpt_json_scalar_text(id) : NULL;
    return text && !json_object_get(known, text) &&
           json_object_set_new(known, text, json_true()) == 0;
}

static void count_resource(hpt_census *self, hpt_target *target, hpt_service *service,
                           const hpt_resource *resource)
{
    json_auto_t *nowhere = json_array(),
                *entry = hpt_entry_for_resource(target, service, resource, nowhere, NULL);
    const hpt_route *route = hpt_entry_route(
        self->client, entry, hpt_json_at(entry, "/look/list") ? "/look/list" : "/look/search");
    if (!route || !hpt_selection_has(self->selection, route))
        return;
    json_auto_t *listed = hpt_look_at_list(target, entry, HPT_LOOK_FOR_NEW);
    hpt_result before = hpt_result_of(listed);
    if (!before.whole)
        return;
    json_object_set_new(self->lists, resource->name,
                        json_pack("{s:O, s:{}}", "before", before.items, "known"));
}

void hpt_census_begin(hpt_target *target)
{
    hpt_client *client = hpt_client_of(target);
    hpt_census *self = client->census;
    hpt_service *api = hpt_client_api(client);
    if (!self || !api || !api->document)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
    if (self->lists)
        return;
    self->lists = json_object();
    g_autoptr(hpt_resources) resources =
        hpt_selection_resources(self->selection, api, api->document, false, NULL);
    double end = hpt_session_seconds(client->session) + MOST_SECONDS;
    for (size_t i = 0; resources && i < resources->count; i++) {
        const hpt_resource *each = &resources->at[i];
        if (!each->parent && !each->given && !each->singleton &&
            hpt_session_seconds(client->session) < end)
            count_resource(self, target, api, each);
    }
}

void hpt_census_account_for(hpt_client *client, const json_t *entry)
{
    hpt_census *self = client->census;
    if (!self)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
    if (!json_object_size(self->lists))
        return;
    const json_t *id = hpt_json_at(entry, "/look/id");
    const char *run = hpt_json_text(entry, "/run");
    json_object_set_new(self->runs, run, json_true());
    add_id(json_object_get(self->lists, hpt_json_text(entry, "/resource")), id);
    bool is_telling = hpt_id_is_unique(id) || hpt_carries_namespace(id, run);
    if (is_telling && !json_object_get(entry, "suspected"))
        json_object_set(self->unique, json_string_value(id), json_object_get(entry, "resource"));
}

/* The namespace (borrowed) that an item carries, if it is of one of the session's runs. */
static const char *run_of(const hpt_census *self, const json_t *item)
{
    const char *run;
    json_t *unused;
    json_object_foreach (self->runs, run, unused)
        if (hpt_carries_namespace(item, run))
            return run;
    return NULL;
}

/* Whether the namespace is in the item's own name, and not just in that of something it uses. */
static bool is_named_for(json_t *item, const char *run)
{
    const char *key;
    json_t *member;
    json_object_foreach (item, key, member)
        if (hpt_is_wrapper(key, member) ? is_named_for(member, run)
                                        : hpt_name_among(key, HPT_WORDS_NAME " " HPT_WORDS_TITLE) &&
                                              hpt_carries_namespace(member, run))
            return true;
    return false;
}

/* The resource (borrowed) of an instance of ours whose id an item holds, or NULL. */
static const char *made_for(const hpt_census *self, json_t *item)
{
    const char *key;
    json_t *member;
    json_object_foreach (item, key, member)
        if (json_object_get(self->unique, hpt_json_text(member, "")))
            return json_string_value(json_object_get(self->unique, json_string_value(member)));
    return NULL;
}

static void report_side_effect(hpt_scope *scope, const json_t *entry, const char *cause)
{
    g_autofree char *what = hpt_entry_describe(entry);
    json_decref(hpt_report_leak(scope,
                                "%s: it is new and refers to a %s of the run's, so the server "
                                "may have made it; it was left alone",
                                what, cause));
}

static void warn_of_unexplained(hpt_scope *scope, const char *resource, json_t *ids)
{
    size_t count = json_array_size(ids);
    while (json_array_size(ids) > MOST_IDS_SHOWN)
        json_array_remove(ids, json_array_size(ids) - 1);
    g_autofree char *shown = hpt_json_dump(ids);
    hpt_session_warn(scope->session,
                     "the list of %s has gained %zu that the run did not create: %s%s. The server "
                     "or another client made them, and they were left alone",
                     resource, count, shown, count > MOST_IDS_SHOWN ? " and more" : "");
}

/* Which field is the id may have been learned since the list was first read. */
static void count_again(hpt_census *self, hpt_scope *scope, const hpt_resource *resource,
                        json_t *list, json_t *ours)
{
    hpt_target target = {scope, .cleaning_up = true};
    json_auto_t *nowhere = json_array(),
                *search = hpt_entry_for_resource(&target, hpt_client_api(self->client), resource,
                                                 nowhere, NULL);
    const json_t *before = json_object_get(list, "before");
    for (size_t i = 0; i < json_array_size(before); i++)
        add_id(list, id_of(search, json_array_get(before, i)));
    json_auto_t *listed = hpt_look_at_list(&target, search, HPT_LOOK_FOR_NEW),
                *unexplained = json_array();
    hpt_result after = hpt_result_of(listed);
    after.whole &= !hpt_list_is_cut(&target, search, listed);
    hpt_target_clear(&target);
    size_t i;
    json_t *item;
    json_array_foreach (after.items, i, item) {
        json_t *id = id_of(search, item);
        if (!add_id(list, id) || hpt_shows_mark(search, item))
            continue;
        if (!hpt_json_is_id(id)) {
            json_array_append(unexplained, id);
            continue;
        }
        json_auto_t *entry = hpt_entry_with_id(search, id);
        g_autofree char *text = hpt_json_dump(item);
        bool is_a_testers = strstr(text, "hpt");
        const char *run = is_a_testers ? run_of(self, item) : NULL, *cause = made_for(self, item);
        /* Another client may have made it refer to ours, so that is no reason to delete it. */
        if (cause || (run && !is_named_for(item, run)))
            report_side_effect(scope, entry, cause ? cause : "name");
        else if (run)
            json_array_append_new(ours, hpt_entry_with(entry, "run", json_string(run)));
        else if (!strstr(text, "hpt-"))
            json_array_append(unexplained, id);
    }
    /* A search that shows nothing at all may need to be told what to look for. */
    if (after.whole && (json_array_size(after.items) || hpt_json_at(search, "/look/list")))
        json_object_set_new(list, "gained", json_integer((json_int_t)json_array_size(unexplained)));
    if (json_array_size(unexplained))
        warn_of_unexplained(scope, hpt_json_text(search, "/resource"), unexplained);
}

json_t *hpt_census_end(hpt_scope *scope, hpt_client *client)
{
    json_t *ours = json_array(), *list;
    const char *name;
    hpt_census *self = client->census;
    hpt_service *api = hpt_client_api(client);
    g_autoptr(hpt_resources) resources =
        self && json_object_size(self->lists)
            ? hpt_selection_resources(self->selection, api, api->document, false, NULL)
            : NULL;
    if (!self || !resources)
        return ours;
    json_object_foreach (self->lists, name, list)
        count_again(self, scope, hpt_resources_find(resources, name), list, ours);
    return ours;
}

bool hpt_census_rules_out(hpt_client *client, const json_t *entry)
{
    const json_t *lists = client->census ? client->census->lists : NULL;
    json_t *gained =
        json_object_get(json_object_get(lists, hpt_json_text(entry, "/resource")), "gained");
    json_integer_set(gained, json_integer_value(gained) - 1);
    return json_integer_value(gained) < 0;
}
