#include "models/marqo/indexes.h"

#include "models/marqo/aliases.h"
#include "models/marqo/forks.h"
#include "models/marqo/settings.h"
#include "util/json_edit.h"

#define CLOUD_FIELDS "inferenceType storageClass numberOfShards numberOfReplicas numberOfInferences"

const char *const hpt_after_create[] = {"CREATING", "READY", NULL};
const char *const hpt_after_modify[] = {"MODIFYING", "READY", NULL};
/* A public client expects to see READY for a while. */
const char *const hpt_after_delete[] = {"READY", "DELETING", "DELETED", NULL};

json_t *hpt_smallest_size(void)
{
    return json_pack("{s:s, s:s, s:i, s:i, s:i}", "inferenceType", "marqo.CPU.small",
                     "storageClass", "marqo.basic", "numberOfShards", 1, "numberOfReplicas", 0,
                     "numberOfInferences", 1);
}

int hpt_model_create_index(json_t *model, const char *name, const json_t *fields)
{
    json_auto_t *cloud = hpt_smallest_size();
    hpt_copy_fields(cloud, fields, CLOUD_FIELDS);
    if (hpt_text_is(cloud, "/storageClass", "marqo.basic") &&
        hpt_json_int(cloud, "/numberOfReplicas"))
        return 400;
    if (hpt_model_index(model, name))
        return 409;
    json_t *index = json_pack("{s:O, s:o, s:o, s:{}, s:[], s:{}, s:i, s:[], s:[]}", "cloud", cloud,
                              "settings", hpt_first_settings(), "aliases", hpt_first_aliases(),
                              "profiles", "configs", "documents", "jobs", 0, "views", "synonyms");
    hpt_index_start_as(index, hpt_model_assumed(model, HPT_FIRST_SETTINGS));
    json_object_set_new(json_object_get(model, "indexes"), name, index);
    json_object_del(json_object_get(model, "ghosts"), name);
    return 200;
}

int hpt_model_create_store(json_t *model, const char *name)
{
    if (hpt_model_create_index(model, name, NULL) != 200)
        return 409;
    json_t *index = hpt_model_index(model, name), *size = hpt_model_assumed(model, HPT_STORE_SIZE);
    hpt_model_set_up_index(model, name);
    hpt_index_start_as(index, hpt_model_assumed(model, HPT_STORE_SETTINGS));
    if (size)
        json_object_set_new(index, "cloud", json_deep_copy(size));
    return 202;
}

int hpt_model_modify_index(json_t *model, const char *name, const json_t *fields)
{
    json_t *cloud = hpt_model_part(model, name, "/cloud");
    if (!cloud)
        return 404;
    json_auto_t *wanted = json_copy(cloud);
    hpt_copy_fields(wanted, fields, CLOUD_FIELDS);
    if (!hpt_text_is(wanted, "/storageClass", hpt_json_text(cloud, "/storageClass")) ||
        hpt_json_int(wanted, "/numberOfShards") < hpt_json_int(cloud, "/numberOfShards") ||
        hpt_json_int(wanted, "/numberOfReplicas") < hpt_json_int(cloud, "/numberOfReplicas"))
        return 400;
    json_object_set_new(hpt_model_index(model, name), "former_cloud", json_copy(cloud));
    json_object_update(cloud, wanted);
    return 200;
}

int hpt_model_delete_index(json_t *model, const char *name)
{
    if (!hpt_model_index(model, name))
        return hpt_model_delete_missing(model, HPT_DELETE_MISSING_INDEX);
    hpt_model_leave_ghost(model, name);
    json_array_append(hpt_array_under(json_object_get(model, "deleted"), name),
                      hpt_model_part(model, name, "/documents"));
    json_object_del(json_object_get(model, "indexes"), name);
    hpt_model_erase_forks(model, name);
    hpt_model_strike_from_aliases(model, name);
    return 200;
}

/* The assumption matters only if the source has something that a new index has not. */
static void copy_part(json_t *model, json_t *target, const json_t *source, const char *part,
                      hpt_assumed which)
{
    if (!hpt_json_equal(json_object_get(target, part), json_object_get(source, part)) &&
        hpt_model_assumes(model, which, "yes"))
        hpt_copy_fields(target, source, part);
}

int hpt_model_create_fork(json_t *model, const char *source, const char *target)
{
    json_t *from = hpt_model_record(model, source, "");
    if (!from)
        return 404;
    if ((hpt_model_is_store(model, source) ? hpt_model_create_store(model, target)
                                           : hpt_model_create_index(model, target, NULL)) >= 400)
        return 409;
    json_t *into = hpt_model_index(model, target);
    copy_part(model, into, from, "cloud", HPT_FORK_COPIES_SIZE);
    copy_part(model, into, from, "settings", HPT_FORK_COPIES_SETTINGS);
    copy_part(model, into, from, "profiles", HPT_FORK_COPIES_PROFILES);
    copy_part(model, into, from, "configs", HPT_FORK_COPIES_CONFIGS);
    copy_part(model, into, from, "documents", HPT_FORK_COPIES_DOCUMENTS);
    copy_part(model, into, from, "views", HPT_FORK_COPIES_MERCHANDISING);
    copy_part(model, into, from, "synonyms", HPT_FORK_COPIES_MERCHANDISING);
    if (!hpt_model_knows(model, HPT_FORK_ALIASES, "hidden"))
        json_object_set_new(from, "has_fork_aliases", json_true());

    /* An erased fork into this name gives up its place, which keeps the forks oldest first. */
    json_t *forks = json_object_get(model, "forks");
    json_object_del(forks, target);
    json_object_set_new(forks, target,
                        json_pack("{s:s, s:s}", "source", source, "status", "READY"));
    return 202;
}

static const struct {
    const char *pointer, *shown, *meant;
} spellings[] = {
    {"/storageClass", "BASIC", "marqo.basic"},
    {"/storageClass", "BALANCED", "marqo.balanced"},
    {"/storageClass", "PERFORMANCE", "marqo.performance"},
    {"/inferenceType", "CPU.SMALL", "marqo.CPU.small"},
    {"/inferenceType", "CPU.LARGE", "marqo.CPU.large"},
    {"/inferenceType", "CPU", "marqo.CPU.large"},
    {"/inferenceType", "GPU", "marqo.GPU"},
};

json_t *hpt_cloud_fields(const json_t *shown)
{
    json_t *fields = hpt_fields(shown, CLOUD_FIELDS);
    for (size_t i = 0; i < HPT_COUNT(spellings); i++)
        if (hpt_text_is(fields, spellings[i].pointer, spellings[i].shown))
            json_string_set(hpt_json_at(fields, spellings[i].pointer), spellings[i].meant);
    return fields;
}

bool hpt_statuses_follow(const json_t *statuses, const char *const *stages)
{
    for (size_t i = 0; i < json_array_size(statuses); i++)
        while (*stages && !hpt_text_is(json_array_get(statuses, i), "", *stages))
            stages++;
    return *stages != NULL;
}
