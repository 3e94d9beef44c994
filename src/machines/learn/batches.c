#include "machines/learn/batches.h"

#include "clients/http/route.h"
#include "machines/laws/list_data.h"
#include "machines/learn/lessons.h"
#include "resources/batch.h"
#include "resources/ownership/safety.h"
#include "util/json_pointer.h"

/* With a second item, so that a batch which loses its first or its last one is still seen to work.
 */
static json_t *send_in_batch(hpt_target *target, const hpt_resource_request *request,
                             json_t *arguments, const void *data)
{
    hpt_batch_order order = *(const hpt_batch_order *)data;
    hpt_resource_request other = *request;
    const char *namespace = target->scope->of_arguments;
    g_autofree char *longer = g_strconcat(namespace, HPT_OTHER_LETTERS, NULL);
    json_auto_t *its = json_deep_copy(arguments);
    other.makes = HPT_OTHER_LABEL;
    order.own = (hpt_batch_item){request, arguments};
    if (order.extra && request->part->role == HPT_ROLE_CREATE) {
        const char *name;
        json_t *value, *fields = hpt_part_body(request->part, its);
        json_object_foreach (fields, name, value)
            if (!json_object_get(request->part->resource->references, name))
                json_object_set_new(fields, name, hpt_json_replace(value, namespace, longer));
        order.other = (hpt_batch_item){&other, its};
        order.extra = HPT_NO_EXTRA;
    }
    return hpt_batch_send(target, &order);
}

/* A patch shows only if it changes something, so it gives one field that the batch takes a new
 * value. */
static void change_a_field(hpt_attempt *attempt, const hpt_batch *batch, size_t turn)
{
    const hpt_shape *taken = hpt_object_shape(hpt_batch_fields(batch, HPT_ROLE_PATCH));
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input) {
        json_auto_t *values = hpt_biting_values(&attempt->part, input);
        if (hpt_shape_field(taken, input->name) && json_array_size(values) > 1) {
            hpt_json_put(attempt->arguments, input->place,
                         json_deep_copy(json_array_get(values, 1 - turn)));
            return;
        }
    }
}

/* An operation that belongs to no resource is unsafe only for want of knowing what it writes to. */
static bool may_try(const hpt_learner *self, const hpt_operation *batch)
{
    return batch && hpt_selection_has(self->selection, hpt_route_of(self->service, batch)) &&
           !hpt_operation_is_auth_sensitive(batch) &&
           !hpt_operation_is_marked(batch, "x-hpt-expensive") &&
           !hpt_operation_is_marked(batch, "x-hpt-outside-effects");
}

static bool works(hpt_learner *self, const hpt_resource *resource, hpt_role role,
                  const json_t *entry)
{
    hpt_batch_order order = {hpt_batch_described(resource, role, entry)};
    for (size_t turn = 0; turn < 2 && may_try(self, order.batch.operation); turn++) {
        const hpt_attempt *single = hpt_working(self, resource->operations[role]);
        if (!single)
            return false;
        g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(single);
        if (role == HPT_ROLE_PATCH)
            change_a_field(attempt, &order.batch, turn);
        order.extra = turn ? HPT_REPEATED_ID : HPT_NO_EXTRA;
        attempt->send = send_in_batch;
        attempt->send_data = &order;
        g_auto(hpt_trial) trial = hpt_try(self, attempt);
        hpt_batch_result result = hpt_batch_result_of(trial.response);
        if (result.did_any || !hpt_succeeded(result.response))
            return result.did_any && hpt_succeeded(result.response) && !result.was_slow;
    }
    return false;
}

void hpt_learn_batches(hpt_learner *learner, const hpt_resource *resource)
{
    static const hpt_role roles[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_DELETE};
    json_auto_t *batches = json_object();
    if (resource->is_learned || hpt_resource_layer(resource, "batches") == HPT_LAYER_WRITTEN)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        const char *key = hpt_role_names[roles[i]];
        json_auto_t *entries = hpt_may_experiment(learner, resource->operations[roles[i]])
                                   ? hpt_infer_batches(resource, roles[i])
                                   : NULL;
        for (size_t at = 0; at < json_array_size(entries) && !json_object_get(batches, key); at++)
            if (works(learner, resource, roles[i], json_array_get(entries, at)))
                json_object_set(batches, key, json_array_get(entries, at));
    }
    if (json_object_size(batches))
        hpt_learn_key(learner->lessons, learner->resources, resource, "batches",
                      json_incref(batches),
                      "Each carried out an item as the single operation does.");
}
