#include "machines/laws/law.h"

#include "engine/run/divergence.h"
#include "machines/laws/kinds.h"
#include "util/json_edit.h"

bool hpt_resource_has(const hpt_resource *resource, hpt_role first, hpt_role last)
{
    for (hpt_role role = first; role <= last; role++)
        if (role < HPT_ROLE_COPY
                ? resource->operations[role] != NULL
                : (role == HPT_ROLE_COPY ? resource->copies : resource->actions)->len)
            return true;
    return false;
}

bool hpt_aims_at_deleted(hpt_store store, const hpt_step *step)
{
    return hpt_store_state(hpt_store_instance(store, step->uses[0])) == HPT_GONE;
}

bool hpt_aims_at_living(hpt_store store, const hpt_step *step)
{
    return !hpt_aims_at_deleted(store, step);
}

json_t *hpt_item_in(const hpt_resource *resource, const json_t *response)
{
    json_t *body = hpt_succeeded(response) && !hpt_not_found(response)
                       ? json_object_get(response, "body")
                       : NULL;
    return hpt_as_fields(resource, hpt_json_at(body, resource->item_at));
}

void hpt_law_mark(const hpt_law *law, json_t *instance, hpt_mark mark)
{
    if (mark)
        json_object_set_new(instance, law->id, json_integer(mark));
    else
        json_object_del(instance, law->id);
}

hpt_mark hpt_law_marked(const hpt_law *law, const json_t *instance)
{
    return (hpt_mark)json_integer_value(json_object_get(instance, law->id));
}

json_t *hpt_law_memory(const char *law, hpt_store store, const char *label)
{
    return hpt_object_under(hpt_object_under(store.model, law), label);
}

json_t *hpt_law_recall(const char *law, hpt_store store, const char *label)
{
    return json_object_get(json_object_get(store.model, law), label);
}

char *hpt_step_label(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const char *owner = data->part.owner ? step->uses[0] : NULL;
    return data->kind->singleton ? hpt_store_singleton_label(data->kind, owner) : g_strdup(owner);
}

hpt_instance hpt_step_instance(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return (hpt_instance){data->service, data->part.resource,
                          data->part.owner ? step->uses[0] : NULL};
}

json_t *hpt_leave_out(hpt_target *target, const char *reason)
{
    hpt_target_explain(target, NULL, "%s", reason);
    target->left_out |= !target->gave_up;
    target->gave_up = true;
    return NULL;
}

json_t *hpt_with_notes(const json_t *observation, const char *law, json_t *notes)
{
    json_t *noted = json_copy((json_t *)observation);
    json_object_set_new(noted, law, notes);
    return noted;
}

json_t *hpt_notes_in(const json_t *observation, const char *law)
{
    return json_object_get(observation, law);
}

void hpt_law_suspect(const hpt_law *law, hpt_store store, const char *label)
{
    json_object_set(hpt_object_under(hpt_get(store.model, HPT_KEY_SUSPECTS), law->id), label,
                    json_true());
}

void hpt_law_suspect_all(const hpt_law *law, hpt_store store)
{
    json_object_set(hpt_get(store.model, HPT_KEY_SUSPECTS), law->id, json_true());
}

bool hpt_law_takes_blame(const hpt_law *law, hpt_store store, const json_t *instance)
{
    const json_t *suspects = json_object_get(hpt_get(store.model, HPT_KEY_SUSPECTS), law->id);
    const char *label = json_string_value(hpt_get(instance, HPT_KEY_LABEL));
    return hpt_law_marked(law, instance) ||
           ((json_is_true(suspects) || json_object_get(suspects, label)) &&
            !hpt_flag(instance, HPT_KEY_CLEARED));
}

bool hpt_list_is_tracked(const hpt_list_seen *seen)
{
    const json_t *parent = hpt_store_instance(seen->store, seen->parent);
    return !hpt_flag(parent, HPT_KEY_UNTRACKED) &&
           !hpt_flag(seen->store.model, HPT_KEY_UNTRACKED) &&
           (!parent || hpt_store_state(parent) == HPT_LIVE) &&
           (seen->result.whole || !hpt_get(parent, HPT_KEY_UNLABELLED));
}

hpt_verdict hpt_wrong_item(const char *path, const char *expected, const json_t *item,
                           const char *label, const char *complaint)
{
    return hpt_expect(path, json_string(expected),
                      item ? hpt_json_ref(item) : json_string("not found"), "%s %s", label,
                      complaint);
}

const char *hpt_field_name(const hpt_field_seen *seen)
{
    return seen->traits->name ? seen->name : "*";
}

hpt_verdict hpt_with_variant(hpt_store store, const char *field, unsigned parts,
                             hpt_verdict verdict)
{
    g_autoptr(GString) variant = g_string_new(NULL);
    if (parts & HPT_BY_FIELD)
        g_string_append_printf(variant, " of %s", field);
    if (parts & HPT_BY_WRITE)
        g_string_append_printf(variant, " after %s",
                               hpt_json_text(hpt_get(store.model, HPT_KEY_LAST_WRITE), ""));
    json_object_update_new(verdict.detail,
                           json_pack("{s:s, s:s*}", "variant", variant->str, "field", field));
    return verdict;
}

hpt_verdict hpt_only_if_steady(hpt_verdict verdict)
{
    json_object_set_new(verdict.detail, HPT_IF_STEADY, json_true());
    return verdict;
}

hpt_verdict hpt_wrong_field(const hpt_field_seen *seen, unsigned parts, const char *path,
                            const char *complaint)
{
    hpt_verdict verdict =
        hpt_expect(path, json_pack("{s:O}", seen->name, seen->expected),
                   json_pack("{s:O*}", seen->name, seen->read), "%s.%s %s",
                   hpt_store_kind(seen->store, seen->instance)->name, seen->name, complaint);
    return hpt_not_yet_if(seen->is_stale,
                          hpt_with_variant(seen->store, hpt_field_name(seen), parts, verdict));
}

hpt_verdict hpt_changed_field(const hpt_field_seen *seen, unsigned parts)
{
    return hpt_wrong_field(seen, parts, "/changed",
                           seen->listed ? "in the list is not what was last written or read"
                                        : "changed, though no accepted write named it");
}

hpt_verdict hpt_missing_instance(const hpt_instance_seen *seen, const char *complaint)
{
    const char *usual = seen->items ? "is missing from the list, though every page was read"
                                    : "is not found, though nothing deleted it";
    bool shares_list = seen->items && !hpt_store_parent(seen->store, seen->instance);
    bool was_shown = hpt_flag(seen->instance, seen->items ? HPT_KEY_LISTED : HPT_KEY_READ);
    hpt_verdict verdict =
        hpt_wrong_item("/missing", "it is there", NULL, seen->label, complaint ? complaint : usual);
    /* A list that leaves out what reads show does so whichever write came last. */
    return hpt_not_yet_if(
        hpt_store_kind(seen->store, seen->instance)->lags || shares_list || !was_shown,
        hpt_with_variant(seen->store, NULL, seen->items ? HPT_BY_LAW : HPT_BY_WRITE, verdict));
}
