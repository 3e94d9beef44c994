#include "machines/laws/isolation_references.h"

#include "machines/laws/other_run.h"
#include "machines/laws/sharing.h"
#include "resources/description/inputs.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/ownership/new_id.h"
#include "util/json_pointer.h"

/* The keys of a step's notes: the place of the id that was taken, and which of its uses that is. */
#define PLACE "place"
#define USE "use"
#define OPEN "open"

/* Takes the id. */
static json_t *send_with(const hpt_other_run *self, const char *place, json_t *id)
{
    json_auto_t *arguments = json_deep_copy(self->arguments);
    hpt_json_put(arguments, place, id);
    return hpt_other_run_send(self, arguments, NULL);
}

/* A service that takes any id there has not looked for our instance, and shows nothing of it. */
static bool checks_ids(const hpt_other_run *self, const char *place)
{
    json_auto_t *unused = hpt_unused_id(hpt_part_at(&self->data->part, place).schema),
                *response =
                    unused ? send_with(self, place, hpt_scope_outbound(self->theirs->scope, unused))
                           : NULL;
    hpt_verdict ignored = hpt_target_resume(self->theirs);
    hpt_verdict_clear(&ignored);
    return !hpt_succeeded(response);
}

/* Whether the response shows that field without the id, as where a reference is quietly dropped. */
static bool was_dropped(const hpt_part *part, const char *place, const json_t *id,
                        const json_t *response)
{
    const json_t *shown = json_object_get(hpt_item_returned(part->resource, response),
                                          hpt_part_input(part, place).name);
    json_auto_t *leaves = shown ? hpt_json_leaves(shown, "") : NULL;
    const char *pointer;
    json_t *leaf;
    json_object_foreach (leaves, pointer, leaf)
        if (hpt_same_id(leaf, id))
            return false;
    return shown;
}

/* The observation (new) of the write with our id at one place; NULL if it was not sent. */
static json_t *try_place(const hpt_other_run *self, const char *place, const json_t *id,
                         hpt_instance which, int use)
{
    hpt_target *target = self->target;
    json_auto_t *ours = hpt_instance_now(target, which);
    bool names_only_ours = hpt_same_id(id, hpt_instance_value(target, which.label, "")) ||
                           hpt_id_is_unique(id) ||
                           hpt_carries_namespace(id, target->scope->of_instances);
    hpt_view view = ours && names_only_ours && hpt_instance_is_ours(target, which.label)
                        ? hpt_other_users_view(target, which, ours)
                        : HPT_VIEW_UNKNOWN;
    if ((view != HPT_VIEW_HIDDEN && view != HPT_VIEW_SHOWN) || !checks_ids(self, place))
        return NULL;
    json_auto_t *response = send_with(self, place, json_deep_copy(id));
    bool is_taken = hpt_succeeded(response) && !was_dropped(&self->data->part, place, id, response);
    return hpt_with_notes(response, HPT_ISOLATION,
                          is_taken ? json_pack("{s:s, s:i, s:b}", PLACE, place, USE, use, OPEN,
                                               view == HPT_VIEW_SHOWN)
                                   : json_object());
}

json_t *hpt_refer_as_other(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, json_t *arguments)
{
    const hpt_rule_data *data = step->rule->data;
    hpt_other_run self;
    json_t *seen = NULL, *name;
    const char *place;
    int use = request->owner ? 0 : -1;
    json_t *references = hpt_other_run_begin(&self, target, step) ? data->references : NULL;
    json_object_foreach (references, place, name) {
        hpt_instance which = {data->service,
                              hpt_resources_find(data->resources, hpt_referent_of(name).resource),
                              step->uses[++use]};
        json_t *tried = which.resource->shared < HPT_SHARED_REFERENCE
                            ? try_place(&self, place, hpt_json_at(arguments, place), which, use)
                            : NULL;
        if (tried) {
            json_decref(seen);
            seen = tried;
        }
        if (self.theirs->gave_up || json_object_size(hpt_notes_in(seen, HPT_ISOLATION)))
            break;
    }
    hpt_other_run_end(&self);
    if (seen || target->gave_up)
        return seen;
    return hpt_leave_out(target, "the service takes an id that nothing has, or the other user has "
                                 "an instance with the same id");
}

hpt_verdict hpt_check_what_other_named(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const json_t *notes = hpt_notes_in(seen, HPT_ISOLATION);
    if (!json_object_size(notes))
        return hpt_pass();
    const char *label = step->uses[hpt_json_int(notes, "/" USE)];
    json_t *instance = hpt_store_instance(store, label);
    if (!hpt_is_kept_private(store, label) ||
        hpt_may_be_shared(store, label, json_is_true(json_object_get(notes, OPEN)))) {
        hpt_store_act(store, instance);
        return hpt_pass();
    }
    json_auto_t *summary = hpt_response_summary(seen);
    return hpt_breach(hpt_store_kind(store, instance)->resource, HPT_SHARED_REFERENCE,
                      hpt_json_text(notes, "/" PLACE), summary, "can refer to %s", label);
}
