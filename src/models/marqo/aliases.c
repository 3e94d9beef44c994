#include "models/marqo/aliases.h"

#include "models/marqo/forks.h"
#include "util/json_edit.h"

json_t *hpt_first_aliases(void)
{
    return json_pack("{s:{s:b, s:[]}, s:{s:b, s:[]}}", "doc_reads", "enabled", false, "targets",
                     "doc_writes", "enabled", true, "targets");
}

json_t *hpt_aliases_moved(const json_t *aliases, const char *from, const char *into)
{
    json_t *moved = json_deep_copy(aliases), *alias, *target;
    const char *kind;
    size_t i;
    json_object_foreach (moved, kind, alias) {
        json_t *targets = json_array();
        json_array_foreach (json_object_get(alias, "targets"), i, target)
            hpt_add_once(targets,
                         hpt_text_is(target, "", from) ? json_string(into) : json_copy(target));
        json_object_set_new(alias, "targets", targets);
    }
    return moved;
}

json_t *hpt_model_aliases(const json_t *model, const char *name)
{
    if (hpt_model_part(model, name, "/has_fork_aliases"))
        hpt_model_cannot_say(model);
    return hpt_model_record(model, name, "/aliases");
}

int hpt_model_add_write_target(json_t *model, const char *name, const char *target)
{
    json_t *targets = hpt_json_at(hpt_model_aliases(model, name), "/doc_writes/targets");
    json_auto_t *text = json_string(target);
    if (!targets || !hpt_model_record(model, target, ""))
        return 404;
    if (hpt_json_contains(targets, text))
        return hpt_model_assumes(model, HPT_DUPLICATE_WRITE_TARGET, "ignored") ? 200 : 409;
    if (!json_array_size(targets))
        json_array_append_new(targets, json_string(name));
    hpt_add_once(targets, json_incref(text));
    return 200;
}

int hpt_model_remove_write_target(json_t *model, const char *name, const char *target)
{
    json_t *targets = hpt_json_at(hpt_model_aliases(model, name), "/doc_writes/targets");
    if (!targets || hpt_remove_text(targets, target))
        return targets ? 200 : 404;
    int status = hpt_model_delete_missing(model, HPT_DELETE_MISSING_WRITE_TARGET);
    /* A service may look for the target before it looks in the list. */
    if (status < 400 && !hpt_model_record(model, target, ""))
        hpt_model_cannot_say(model);
    return status;
}

int hpt_model_set_write_enabled(json_t *model, const char *name, bool enabled)
{
    json_t *writes = json_object_get(hpt_model_aliases(model, name), "doc_writes");
    if (!writes)
        return 404;
    json_object_set_new(writes, "enabled", json_boolean(enabled));
    return 200;
}

int hpt_model_set_read_target(json_t *model, const char *name, const char *target, bool enabled)
{
    json_t *aliases = hpt_model_aliases(model, name);
    if (!aliases || !hpt_model_record(model, target, ""))
        return 404;
    json_object_set_new(aliases, "doc_reads",
                        json_pack("{s:b, s:[s]}", "enabled", enabled, "targets", target));
    return 200;
}

void hpt_model_strike_from_aliases(json_t *model, const char *name)
{
    const char *other;
    json_t *index;
    bool was_target = false;
    json_object_foreach (json_object_get(model, "indexes"), other, index) {
        was_target |= hpt_remove_text(hpt_json_at(index, "/aliases/doc_reads/targets"), name);
        was_target |= hpt_remove_text(hpt_json_at(index, "/aliases/doc_writes/targets"), name);
    }
    if (was_target && !hpt_model_knows(model, HPT_DELETED_ALIAS_TARGET, "struck"))
        hpt_model_cannot_say(model);
}

/* NULL while the alias is switched off. */
static json_t *targets_in_use(const json_t *alias)
{
    return json_is_true(json_object_get(alias, "enabled")) ? json_object_get(alias, "targets")
                                                           : NULL;
}

json_t *hpt_model_receivers(const json_t *model, const char *name)
{
    json_t *receivers = json_pack("[s]", name), *each, *fork;
    size_t i, j;
    json_array_foreach (targets_in_use(hpt_model_part(model, name, "/aliases/doc_writes")), i, each)
        hpt_add_once(receivers, json_copy(each));

    /* The list grows as it is walked, which follows chains of forks. */
    json_array_foreach (receivers, i, each) {
        json_auto_t *forks = hpt_model_forks_of(model, json_string_value(each));
        json_array_foreach (forks, j, fork)
            if (!hpt_text_is(fork, "/status", "ABORTED"))
                hpt_add_once(receivers, json_copy(json_object_get(fork, "target_index_name")));
    }
    return receivers;
}

const char *hpt_model_server(const json_t *model, const char *name)
{
    const json_t *targets = targets_in_use(hpt_model_part(model, name, "/aliases/doc_reads"));
    if (hpt_model_is_ghost(model, name))
        name = json_string_value(json_object_get(json_object_get(model, "ghosts"), name));
    if (json_array_size(targets))
        name = hpt_json_text(targets, "/0");
    while (hpt_model_cutover_target(model, name))
        name = hpt_model_cutover_target(model, name);
    return name;
}
