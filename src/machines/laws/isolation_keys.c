#include "machines/laws/isolation_keys.h"

#include "machines/laws/other_run.h"
#include "machines/laws/sharing.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/preconditions.h"

/*
 * The response (new) to the very request of the first user's, or NULL. It goes only once the key
 * alone is known to have the other user refused, so it can be a replay and nothing else.
 */
static json_t *repeat_whole(const hpt_other_run *run, const json_t *ours, const json_t *key)
{
    json_auto_t *fresh = hpt_idempotency_key_for(&run->data->part),
                *control = hpt_other_run_send(run, run->arguments, fresh),
                *same = json_copy(run->arguments);
    json_object_set(same, "body", json_object_get(ours, "body"));
    return hpt_succeeded(control) ? hpt_other_run_send(run, same, key) : NULL;
}

/* What (new) the other user is shown of the first one's instance for its key, or NULL. */
static json_t *shown_for(const hpt_other_run *run, const json_t *arguments, const json_t *key,
                         const json_t *item)
{
    const hpt_resource *resource = run->data->part.resource;
    json_auto_t *own = hpt_other_run_send(run, run->arguments, key),
                *whole = hpt_status(own) / 100 == 4 ? repeat_whole(run, arguments, key) : NULL;
    const json_t *response = whole ? whole : own;
    json_t *theirs = hpt_succeeded(response) ? hpt_item_returned(resource, response) : NULL,
           *id = hpt_json_at(theirs, resource->id_at);
    bool is_ours =
        hpt_same_id(id, hpt_json_at(item, resource->id_at)) &&
        (hpt_id_is_unique(id) || hpt_carries_namespace(theirs, run->target->scope->of_instances));
    return is_ours ? json_incref(theirs) : NULL;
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
