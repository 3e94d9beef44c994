#include "resources/requests/polling.h"

#include "clients/http/route.h"
#include "resources/requests/address.h"

json_t *hpt_await(hpt_target *target, const char *view, const hpt_call *call, hpt_has_ended *ended,
                  void *data)
{
    json_t *response = NULL;
    hpt_call poll = *call;
    poll.awaits = true;
    for (hpt_wait wait = {view}; hpt_poll(target, &wait);) {
        json_decref(response);
        response = hpt_client_call(target, &poll);
        if (!response || ended(response, data))
            break;
    }
    return response;
}

static const json_t *state_of(const hpt_task *task, const json_t *response)
{
    return hpt_json_at(json_object_get(response, "body"), task->state_at);
}

/* A task that is only `done` says by an error beside it that it failed. */
static bool has_failed(const hpt_task *task, const json_t *response)
{
    return hpt_json_contains(task->failed, state_of(task, response)) ||
           (json_is_true(state_of(task, response)) &&
            json_is_object(hpt_json_at(response, "/body/error")));
}

static bool task_has_ended(const json_t *response, void *task)
{
    return has_failed(task, response) ||
           hpt_json_contains(((hpt_task *)task)->succeeded, state_of(task, response));
}

json_t *hpt_await_task(hpt_target *target, hpt_service *service, const hpt_part *part,
                       const json_t *above, const json_t *response)
{
    const hpt_resource *resource = part->resource ? part->resource : part->owner;
    if (!resource || !resource->task.read || hpt_status(response) != 202)
        return hpt_json_ref(response);
    hpt_task task = resource->task;
    json_auto_t *id =
        hpt_id_in_location(hpt_json_text(response, "/headers/location"), task.read->path);
    if (!id)
        id = json_incref(hpt_json_at(json_object_get(response, "body"), task.id_at));
    if (!id)
        return hpt_json_ref(response);

    json_auto_t *arguments = hpt_address_arguments(task.read, above);
    json_object_set(json_object_get(arguments, "path"), hpt_id_parameter(task.read), id);
    json_auto_t *last =
        hpt_await(target, HPT_TASK_VIEW, &(hpt_call){hpt_route_of(service, task.read), arguments},
                  task_has_ended, &task);
    if (task_has_ended(last, &task))
        return hpt_observation((hpt_result){response, .task = json_object_get(last, "body"),
                                            .task_failed = has_failed(&task, last)});
    hpt_give_up(target,
                hpt_inconclusive("a task of %s did not end within the deadline `" HPT_TASK_VIEW
                                 "`; check the setting resources.%s.task",
                                 part->operation->label, resource->name));
    return hpt_json_ref(response);
}
