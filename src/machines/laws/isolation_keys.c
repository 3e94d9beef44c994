#include "machines/laws/isolation_keys.h"

#include "machines/laws/other_run.h"
#include "machines/laws/sharing.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/preconditions.h"

/* Our instance (new) if the other user is shown it in this response (taken), or else NULL. */
static json_t *ours_in(const hpt_other_run *run, json_t *response, const json_t *item)
{
    const hpt_resource *resource = run->data->part.resource;
    json_auto_t *taken = response;
    json_t *theirs = hpt_succeeded(taken) ? hpt_item_returned(resource, taken) : NULL,
           *id = hpt_json_at(theirs, resource->id_at);
    bool is_ours =
        hpt_same_id(id, hpt_json_at(item, resource->id_at)) &&
        (hpt_id_is_unique(id) || hpt_carries_namespace(theirs, run->target->scope->of_instances));
    return is_ours ? json_incref(theirs) : NULL;
}

/*
 * What (new) the other user is shown of the first one's instance for its key, or NULL. A service
 * may replay only for the same body. If that names the first user's instances, or ids may count
 * from 1 for each user, it is sent only once the key alone is refused, and so can only be a replay.
 */
static json_t *shown_for(const hpt_other_run *run, const json_t *arguments, const json_t *key,
                         const json_t *item)
{
    const hpt_part *part = &run->data->part;
    json_auto_t *same = json_copy(run->arguments), *fresh = hpt_idempotency_key_for(part);
    json_object_set(same, "body", json_object_get(arguments, "body"));
    if (!json_object_size(run->data->references) && !part->resource->upserts &&
        hpt_id_is_unique(hpt_json_at(item, part->resource->id_at))) {
        json_auto_t *shown = ours_in(run, hpt_other_run_send(run, same, key), item),
                    *anyway =
                        shown ? ours_in(run, hpt_other_run_send(run, same, fresh), item) : NULL;
        return anyway ? NULL : json_incref(shown);
    }
    json_auto_t *own = hpt_other_run_send(run, run->arguments, key);
    if (hpt_status(own) / 100 != 4)
        return ours_in(run, json_incref(own), item);
    json_auto_t *control = hpt_other_run_send(run, run->arguments, fresh);
    return hpt_succeeded(control) ? ours_in(run, hpt_other_run_send(run, same, key), item) : NULL;
}

json_t *hpt_create_and_lend_key(hpt_target *target, const hpt_step *step,
                                const hpt_resource_request *request, json_t *arguments)
{
    hpt_resource_request plain = *request;
    plain.tries_id_reuse = false;
    json_auto_t *key = hpt_idempotency_key_for(request->part),
                *ours =
                    hpt_instance_send(target, &plain, (hpt_call){NULL, arguments, .headers = key});
    if (!hpt_result_of(ours).address)
        return json_incref(ours);
    hpt_other_run run;
    json_t *shown =
        hpt_other_run_begin(&run, target, step)
            ? shown_for(&run, arguments, key, hpt_item_returned(request->part->resource, ours))
            : NULL;
    hpt_other_run_end(&run);
    return hpt_with_notes(ours, HPT_ISOLATION, shown);
}

hpt_verdict hpt_check_lent_key(const hpt_write_seen *seen)
{
    const json_t *shown = hpt_notes_in(seen->response, HPT_ISOLATION);
    return shown ? hpt_breach(seen->part->resource, HPT_SHARED_READ, "/replayed", shown,
                              "got %s back by sending the %s with which the first user created it",
                              seen->label, hpt_idempotency_header(seen->part))
                 : hpt_pass();
}
