#include "machines/marqo/reset.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "engine/run/target.h"
#include "machines/marqo/background.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"
#include "models/marqo/settings.h"

/* A service with a fault may need several tries, and should be found out by a run, not here. */
#define ROUNDS 9

typedef struct lease {
    hpt_target *target;
    const char *index;
    int round;
} lease;

/* Each of these looks at one part, and returns true if it is as at first. If not, it clears it. */

static json_t *first_record(const hpt_target *target)
{
    json_auto_t *model = hpt_marqo_model(target->scope->machine);
    hpt_model_create_store(model, "new");
    return hpt_record_expected(model, "new");
}

/* Only an import empties a read alias, and it replaces blocks even where an update merges them. */
static bool clear_record(const lease *self)
{
    json_auto_t *details = hpt_admin_index_details(self->target, self->index),
                *record = hpt_record_in(json_object_get(details, "body")),
                *first = first_record(self->target),
                *settings = hpt_fields(first, HPT_CONFIG_BLOCKS " feature_flags");
    if (hpt_json_equal(record, first))
        return true;
    if (self->round % 2 == 0 &&
        hpt_json_equal(json_object_get(record, "aliases"), json_object_get(first, "aliases"))) {
        json_decref(hpt_admin_update_settings(self->target, self->index, settings));
        return false;
    }
    json_auto_t *export = json_pack(
        "{s:{s:{s:O}, s:{s:{s:O*}}}}", "data", "configs", "index_settings_record", settings,
        "aliases", "index_settings_record", "index_aliases", json_object_get(first, "aliases"));
    json_decref(hpt_admin_import_all(self->target, self->index, export));
    return false;
}

static bool delete_each(const lease *self, const json_t *list, const json_t *items,
                        const char *id_at,
                        json_t *(*delete)(hpt_target *target, const char *index, const char *id))
{
    for (size_t i = 0; i < json_array_size(items); i++)
        json_decref(
            delete (self->target, self->index, hpt_json_text(json_array_get(items, i), id_at)));
    return hpt_succeeded(list) && !json_array_size(items);
}

static bool clear_configs(const lease *self)
{
    json_auto_t *limit = json_integer(HPT_LARGEST_CONFIG_PAGE),
                *list = hpt_walk_configs(self->target, self->index, limit, NULL);
    return delete_each(self, list, hpt_result_of(list).items, "/id", hpt_admin_delete_config);
}

static bool clear_profiles(const lease *self)
{
    json_auto_t *list = hpt_admin_list_profiles(self->target, self->index);
    return delete_each(self, list, hpt_json_at(list, "/body/items"), "/profile_id",
                       hpt_admin_delete_profile);
}

static bool clear_views(const lease *self)
{
    json_auto_t *list = hpt_controller_list_views(self->target, self->index);
    return delete_each(self, list, hpt_json_at(list, "/body/results"), "/id",
                       hpt_controller_delete_view);
}

static bool clear_synonyms(const lease *self)
{
    json_auto_t *seen = hpt_controller_synonyms(self->target, self->index),
                *none = json_pack("{s:[]}", "groups");
    if (hpt_succeeded(seen) && !json_array_size(hpt_json_at(seen, "/body/groups")))
        return true;
    json_decref(hpt_controller_save_synonyms(self->target, self->index, none));
    return false;
}

/* The first try deletes all that can be drawn at once, and each later one a single id. */
static bool clear_documents(const lease *self)
{
    json_auto_t *stats = hpt_controller_index_stats(self->target, self->index),
                *ids = hpt_all_document_ids(),
                *one = self->round ? json_pack("[O*]", json_array_get(ids, (size_t)self->round))
                                   : NULL;
    const json_t *count = hpt_json_at(stats, "/body/numberOfDocuments");
    if (json_is_integer(count) && !json_integer_value(count))
        return true;
    json_t *response = hpt_proxy_delete_documents(self->target, self->index,
                                                  json_array_size(one) ? one : ids, NULL);
    json_decref(hpt_await_job(self->target, self->index, response));
    return false;
}

/* Its forks went with their targets, if the service does not keep them. */
static bool has_no_forks(const lease *self)
{
    json_auto_t *list = hpt_admin_list_forks(self->target, self->index);
    return hpt_succeeded(list) && !json_array_size(hpt_json_at(list, "/body/items"));
}

#define FORKS " fork fork_and_add fork_into_deleted "
#define IMPORTS " export_and_import reimport "

/* The aliases come first, since they pass a delete of documents on. */
static const struct {
    bool (*clear)(const lease *self);
    const char *after; /* the rules that can change it */
    int rounds;
} parts[] = {
    {has_no_forks, FORKS, 1},
    {clear_record,
     IMPORTS "set_up set_up_again update_settings add_write_target switch_writes set_read_target ",
     ROUNDS},
    {clear_configs, IMPORTS "add_config add_configs ", ROUNDS},
    {clear_profiles, " save_profile ", ROUNDS},
    {clear_views, " save_view ", ROUNDS},
    {clear_synonyms, " save_synonyms ", ROUNDS},
    {clear_documents, " stock add_documents patch_documents fork_and_add ", ROUNDS},
};

static bool was_touched(const char *after, const json_t *played)
{
    const char *rule;
    json_t *unused;
    json_object_foreach ((json_t *)played, rule, unused) {
        g_autofree char *word = g_strconcat(" ", rule, " ", NULL);
        if (strstr(after, word))
            return true;
    }
    return false;
}

bool hpt_marqo_reset(hpt_target *target, const char *label, const json_t *played)
{
    lease self = {target, hpt_name(target, label)};
    for (size_t i = 0; i < HPT_COUNT(parts); i++) {
        for (self.round = 0; was_touched(parts[i].after, played) && !parts[i].clear(&self);) {
            if (++self.round >= parts[i].rounds || target->gave_up)
                return false;
            hpt_await_records(target);
        }
    }
    return true;
}
