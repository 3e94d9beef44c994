#include "machines/laws/isolation_writes.h"

#include "machines/laws/differences.h"
#include "machines/laws/sharing.h"
#include "models/store/compare.h"
#include "resources/batch.h"
#include "resources/ownership/look.h"
#include "util/namespace.h"
#include "util/tombstone.h"

/* The keys of a step's notes: what became of our instance, and whether the other user can read it.
 */
#define CHANGED "changed"
#define DELETED "deleted"
#define SHOWN "shown"
#define MADE "made"
#define OPEN "open"

/* The label of what the other user's create makes. No step's label has a space. */
#define THEIRS "the other user's"
#define NOT_SURELY_OURS "the other user may have an instance with the same id"

/* Sends the step with names of its own, so that they tell its write from the first user's. */
static json_t *send_as_other(hpt_target *target, const hpt_step *step,
                             const hpt_resource_request *request, json_t *ours, json_t **sent)
{
    hpt_resource_request theirs = *request;
    theirs.makes = THEIRS;
    theirs.tries_id_reuse = false;
    json_auto_t *drawn = hpt_scope_inbound(target->scope, step->args),
                *renamed = hpt_namespace_extend(drawn, "o"),
                *outbound = hpt_scope_outbound(target->scope, renamed);
    *sent = hpt_instance_arguments(target, &theirs, outbound);
    target->as_other_user = true;
    json_t *response = ((const hpt_rule_data *)step->rule->data)->instead
                           ? hpt_batch_send_one(target, (hpt_batch_item){&theirs, *sent}, ours)
                           : hpt_instance_send(target, &theirs, (hpt_call){NULL, *sent});
    target->as_other_user = false;
    return response;
}

static bool leads_to_ours(hpt_view view)
{
    return view == HPT_VIEW_HIDDEN || view == HPT_VIEW_SHOWN;
}

/* The fields (new) that the write changed. Of a refused one, only those that have what it sent. */
static json_t *changes_by(hpt_target *target, hpt_instance which, const json_t *before,
                          const json_t *after, const json_t *refused_body)
{
    json_auto_t *first = hpt_changed_fields(before, after, NULL),
                *again = json_array_size(first) ? hpt_instance_now(target, which) : NULL,
                *steady = hpt_changed_fields(before, after, again);
    json_t *changes = json_object(), *name;
    size_t i;
    json_array_foreach (steady, i, name) {
        json_t *now = hpt_field_in(after, json_string_value(name)),
               *sent = hpt_field_in(refused_body, json_string_value(name));
        if (!refused_body || (sent && hpt_alike(sent, now, &(hpt_comparison){0})))
            json_object_set(changes, json_string_value(name), now ? now : json_null());
    }
    return changes;
}

json_t *hpt_write_as_other(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, HPT_UNUSED json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    const hpt_resource *resource = which.resource;
    json_auto_t *before = hpt_instance_now(target, which), *sent = NULL, *nothing = json_object();
    hpt_view view = before ? hpt_other_users_view(target, which, before) : HPT_VIEW_UNKNOWN;
    if (!leads_to_ours(view))
        return hpt_leave_out(target, NOT_SURELY_OURS);
    json_auto_t *response = send_as_other(target, step, request, before, &sent);
    bool accepted = hpt_succeeded(response);
    if (accepted && resource->lag > 0)
        hpt_target_let_settle(target, (int64_t)(resource->lag * G_USEC_PER_SEC), "a write to show");
    json_auto_t *after = hpt_instance_now(target, which);
    const json_t *body = hpt_part_body(request->part, sent),
                 *answer =
                     accepted && view == HPT_VIEW_HIDDEN ? hpt_item_read(resource, response) : NULL;
    /* Its id may be a name of ours, which any response can repeat. */
    json_auto_t *rest = json_deep_copy(answer);
    json_object_del(rest, resource->id.shown_as);
    const json_t *name = hpt_marked_field(rest, target->scope->of_instances);
    g_autofree char *asked = hpt_json_dump(sent);
    bool is_shown = json_is_object(rest) && name && !strstr(asked, json_string_value(name)) &&
                    hpt_json_equal(name, hpt_marked_field(before, target->scope->of_instances));
    bool is_deleted = (accepted || request->part->role == HPT_ROLE_DELETE) &&
                      (!after || (hpt_is_tombstone(after, resource->marked) &&
                                  !hpt_is_tombstone(before, resource->marked)));
    json_t *changes = after ? changes_by(target, which, before, after,
                                         accepted ? NULL
                                         : body   ? body
                                                  : nothing)
                            : json_object();
    return hpt_with_notes(response, HPT_ISOLATION,
                          json_pack("{s:o, s:b, s:O*, s:b}", CHANGED, changes, DELETED, is_deleted,
                                    SHOWN, is_shown ? answer : NULL, OPEN, view == HPT_VIEW_SHOWN));
}

/* What the model knew of an instance does not hold after a write that others may make. */
static hpt_verdict allow(hpt_store store, const char *label)
{
    hpt_store_act(store, hpt_store_instance(store, label));
    hpt_set_flag(store.model, HPT_KEY_UNTRACKED, true);
    return hpt_pass();
}

hpt_verdict hpt_check_what_other_wrote(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    const json_t *notes = hpt_notes_in(seen, HPT_ISOLATION),
                 *changes = json_object_get(notes, CHANGED), *shown = json_object_get(notes, SHOWN);
    bool is_deleted = json_is_true(json_object_get(notes, DELETED));
    if (!is_deleted && !json_object_size(changes) && !shown)
        return hpt_pass();
    if (hpt_may_be_shared(store, step->uses[0], json_is_true(json_object_get(notes, OPEN))))
        return allow(store, step->uses[0]);
    g_autofree char *label = hpt_step_label(step);
    json_auto_t *summary = hpt_response_summary(seen);
    if (is_deleted)
        return hpt_breach(resource, HPT_SHARED_WRITE, "/changed", summary, "deleted %s", label);
    if (json_object_size(changes))
        return hpt_breach(resource, HPT_SHARED_WRITE, "/changed", changes, "changed %s", label);
    return hpt_breach(resource, HPT_SHARED_READ, "/changed", shown,
                      "is shown %s in the response to a write", label);
}

json_t *hpt_make_as_other(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, HPT_UNUSED json_t *arguments)
{
    hpt_instance owner = {request->service, request->part->owner, request->owner};
    json_auto_t *ours = hpt_instance_now(target, owner), *sent = NULL;
    hpt_view view = ours ? hpt_other_users_view(target, owner, ours) : HPT_VIEW_UNKNOWN;
    if (!leads_to_ours(view))
        return hpt_leave_out(target, NOT_SURELY_OURS);
    json_auto_t *response = send_as_other(target, step, request, ours, &sent);
    bool is_made = hpt_result_of(response).address;
    /* Where each user names their own parents, the other may have been given one of this name. */
    if (is_made && request->part->role == HPT_ROLE_CREATE && owner.resource->id.by_client) {
        json_auto_t *own = hpt_instance_entry(target, THEIRS),
                    *entry = hpt_entry_with(own, HPT_ENTRY_OTHER_USER, NULL), *item = NULL;
        hpt_look(target, entry, &item);
        is_made = item;
    }
    return hpt_with_notes(response, HPT_ISOLATION,
                          json_pack("{s:b, s:b}", MADE, is_made, OPEN, view == HPT_VIEW_SHOWN));
}

hpt_verdict hpt_check_what_other_made(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_part *part = &((const hpt_rule_data *)step->rule->data)->part;
    const json_t *notes = hpt_notes_in(seen, HPT_ISOLATION);
    if (!json_is_true(json_object_get(notes, MADE)))
        return hpt_pass();
    if (hpt_may_be_shared(store, step->uses[0], json_is_true(json_object_get(notes, OPEN))))
        return allow(store, step->uses[0]);
    json_auto_t *summary = hpt_response_summary(seen);
    if (part->role == HPT_ROLE_COPY)
        return hpt_breach(part->owner, HPT_SHARED_READ, "/made", summary, "copied %s",
                          step->uses[0]);
    return hpt_breach(part->owner, HPT_SHARED_REFERENCE, "/made", summary, "created a %s under %s",
                      part->resource->name, step->uses[0]);
}
