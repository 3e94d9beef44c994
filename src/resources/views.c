#include "resources/views.h"

#include "engine/choices/choices.h"
#include "resources/draw.h"
#include "resources/ownership/look.h"

json_t *hpt_instance_read(hpt_target *target, hpt_instance which, const json_t *headers)
{
    const hpt_resource *resource = which.resource;
    hpt_part part = hpt_resource_part(resource, HPT_ROLE_READ, resource->operations[HPT_ROLE_READ]);
    hpt_resource_request request = {which.service, &part, which.label};
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, &part, NULL, true),
                *arguments = hpt_instance_arguments(target, &request, drawn);
    return hpt_instance_send(target, &request, (hpt_call){NULL, arguments, .headers = headers});
}

json_t *hpt_item_read(const hpt_resource *resource, const json_t *response)
{
    json_t *item = hpt_succeeded(response) && !hpt_not_found(response)
                       ? hpt_json_at(json_object_get(response, "body"), resource->item_at)
                       : NULL;
    return json_is_null(item) ? NULL : item;
}

static json_t *read_aside(hpt_target *target, hpt_instance which, bool as_other_user)
{
    hpt_aside before = hpt_aside_begin(target);
    bool was_other = target->as_other_user;
    target->as_other_user = as_other_user;
    json_t *response = hpt_instance_read(target, which, NULL);
    target->as_other_user = was_other;
    hpt_aside_end(target, before);
    return response;
}

static bool turns_away(const json_t *response)
{
    return hpt_not_found(response) || hpt_turns_away(hpt_status(response));
}

/* Its item (new) in one user's list, or NULL. `is_absent` gets whether the list surely lacks it. */
static json_t *listed_for(hpt_target *target, hpt_instance which, bool other_user, bool *is_absent)
{
    bool has_list = !which.resource->singleton && which.resource->operations[HPT_ROLE_LIST];
    json_auto_t *own = has_list ? hpt_instance_entry(target, which.label) : NULL,
                *entry = own ? hpt_entry_with(own, HPT_ENTRY_OTHER_USER, json_boolean(other_user))
                             : NULL,
                *listed = entry ? hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF) : NULL;
    hpt_result list = hpt_result_of(listed);
    json_t *item = hpt_listed_item(entry, list.items, hpt_json_at(entry, "/look/id"));
    *is_absent = !item && (list.whole || turns_away(listed));
    return json_incref(item);
}

json_t *hpt_instance_now(hpt_target *target, hpt_instance which)
{
    bool is_absent;
    if (!which.resource->operations[HPT_ROLE_READ])
        return listed_for(target, which, false, &is_absent);
    json_auto_t *response = read_aside(target, which, false);
    return json_incref(hpt_item_read(which.resource, response));
}

bool hpt_is_same_instance(const hpt_target *target, const json_t *ours, const json_t *theirs)
{
    if (hpt_carries_namespace(theirs, target->scope->of_instances) || hpt_json_equal(ours, theirs))
        return theirs;
    /* A count of views or a user's own flag may differ. Two instances differ in their texts. */
    bool has_text = false;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)theirs, name, value) {
        const json_t *own = json_object_get(ours, name);
        if (json_is_string(value) && own && !hpt_json_equal(value, own))
            return false;
        has_text |= hpt_id_is_unique(value) && own;
    }
    return has_text;
}

static hpt_view view_of(const hpt_target *target, const json_t *ours, const json_t *theirs,
                        bool is_absent)
{
    if (!theirs)
        return is_absent ? HPT_VIEW_HIDDEN : HPT_VIEW_UNKNOWN;
    return hpt_is_same_instance(target, ours, theirs) ? HPT_VIEW_SHOWN : HPT_VIEW_THEIRS;
}

hpt_view hpt_view_in(hpt_target *target, hpt_instance which, const json_t *ours,
                     const json_t *response)
{
    const hpt_resource *resource = which.resource;
    const json_t *theirs = hpt_item_read(resource, response);
    hpt_view view = view_of(target, ours, theirs, turns_away(response));
    if (view != HPT_VIEW_SHOWN || !resource->singleton || !resource->parent ||
        hpt_carries_namespace(theirs, target->scope->of_instances))
        return view;
    /* Every parent's singleton starts with the same values. */
    hpt_instance parent = {which.service, resource->parent, which.label};
    json_auto_t *above = hpt_instance_now(target, parent);
    return hpt_other_users_view(target, parent, above) == HPT_VIEW_THEIRS ? HPT_VIEW_THEIRS : view;
}

hpt_view hpt_other_users_view(hpt_target *target, hpt_instance which, const json_t *ours)
{
    if (which.resource->operations[HPT_ROLE_READ]) {
        json_auto_t *response = read_aside(target, which, true);
        return hpt_view_in(target, which, ours, response);
    }
    bool is_absent;
    json_auto_t *theirs = listed_for(target, which, true, &is_absent);
    return view_of(target, ours, theirs, is_absent);
}

bool hpt_list_hides(hpt_target *target, hpt_instance which)
{
    bool is_absent;
    json_auto_t *ours = listed_for(target, which, false, &is_absent),
                *theirs = ours ? listed_for(target, which, true, &is_absent) : NULL;
    hpt_view view = view_of(target, ours, theirs, is_absent);
    return ours && (view == HPT_VIEW_HIDDEN || view == HPT_VIEW_THEIRS);
}
