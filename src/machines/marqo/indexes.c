/* The lifecycle of an index in the controller. */
#include "models/marqo/indexes.h"
#include "clients/marqo/controller.h"
#include "engine/run/target.h"
#include "machines/marqo/background.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"
#include "resources/send.h"

#define CLOUD_FIELD_COUNT 5
#define CLOUD_ARGUMENTS                                                   \
    "inferenceType:string? storageClass:string? numberOfShards:integer? " \
    "numberOfReplicas:integer? numberOfInferences:integer?"

static json_t *draw_size(hpt_choices *choices, const json_t *model, HPT_UNUSED const hpt_step *step)
{
    static const char *const inference[] = {"marqo.CPU.small", "marqo.CPU.large", "marqo.GPU"};
    static const char *const storage[] = {"marqo.basic", "marqo.balanced", "marqo.performance"};
    if (json_is_true(json_object_get(model, "stays_smallest")))
        return hpt_smallest_size();
    json_t *args = json_object();
    hpt_maybe_set(choices, 0.4, args, "inferenceType", json_string(HPT_ONE_OF(choices, inference)));
    hpt_maybe_set(choices, 0.4, args, "storageClass", json_string(HPT_ONE_OF(choices, storage)));
    hpt_maybe_set(choices, 0.4, args, "numberOfShards", json_integer(hpt_draw_int(choices, 1, 3)));
    hpt_maybe_set(choices, 0.4, args, "numberOfReplicas",
                  json_integer(hpt_draw_int(choices, 0, 2)));
    hpt_maybe_set(choices, 0.4, args, "numberOfInferences",
                  json_integer(hpt_draw_int(choices, 1, 3)));
    return args;
}

static json_t *create_index(hpt_target *target, const hpt_step *step)
{
    const char *index = hpt_name(target, hpt_subject(step));
    /* The service's defaults may be larger. */
    json_auto_t *size = hpt_smallest_size();
    json_object_update(size, (json_t *)step->args);
    json_t *response = hpt_controller_create_index(target, index, size);
    return hpt_await_index(target, index, hpt_after_create, response);
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_create_index(model, hpt_subject(step), step->args);
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_check_index_settled(seen, hpt_after_create));
}

static hpt_verdict check_duplicate(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_refusal_is_the_aim(check_create(model, step, seen));
}

static bool is_at_rest(const json_t *poll, HPT_UNUSED void *data)
{
    return !hpt_succeeded(poll) || hpt_text_is(poll, "/body/indexStatus", "READY") ||
           hpt_text_is(poll, "/body/indexStatus", "FAILED") ||
           hpt_text_is(poll, "/body/indexStatus", "DELETED");
}

/* Waits for an index that is busy. False if it was not. */
static bool await_rest(hpt_target *target, const char *index)
{
    json_auto_t *status = hpt_controller_index_status(target, index, NULL);
    if (is_at_rest(status, NULL))
        return false;
    json_decref(hpt_await_request(target, "lifecycle",
                                  (hpt_request){"get_index_status", hpt_index_params(index)},
                                  is_at_rest, NULL));
    return true;
}

/* Marqo's Terraform provider sends all five fields, so those that stay are sent as they are. */
static json_t *send_modify(hpt_target *target, const char *index, const json_t *changes)
{
    json_auto_t *list = json_object_size(changes) < CLOUD_FIELD_COUNT
                            ? hpt_controller_list_indexes(target)
                            : NULL,
                *size = hpt_smallest_size();
    json_object_update_new(size, hpt_cloud_fields(hpt_item_with(hpt_json_at(list, "/body/results"),
                                                                "/indexName", index)));
    json_object_update(size, (json_t *)changes);
    return hpt_controller_modify_index(target, index, size);
}

/*
 * The retry of a request that did land finds the index busy, and so may the step after a modify.
 * That refusal says nothing of the state that the model knows, so it is sent once more.
 */
static json_t *change_index(hpt_target *target, const hpt_step *step, const char *const *stages)
{
    enum {
        ROUNDS = 3
    };
    const char *index = hpt_first(target, step);
    for (int round = 0; round < ROUNDS; round++) {
        unsigned uncertain = target->uncertain;
        json_auto_t *response = stages == hpt_after_delete
                                    ? hpt_controller_delete_index(target, index, NULL)
                                    : send_modify(target, index, step->args);
        response = hpt_await_index(target, index, stages, response);
        bool may_be_busy = hpt_is_refusal(hpt_status(response)) && !hpt_not_found(response);
        if (!may_be_busy || !(target->uncertain > uncertain || await_rest(target, index)))
            return json_incref(response);
    }
    return hpt_give_up(target, hpt_inconclusive("an index stayed busy"));
}

/* A modify may begin a while after it was accepted, and the status is READY until then. */
static bool may_be_modifying(const json_t *model, const hpt_step *step)
{
    return hpt_model_part(model, step->uses[0], "/former_cloud") != NULL;
}

static hpt_verdict check_change(json_t *model, const hpt_step *step, const json_t *seen,
                                const char *const *stages)
{
    bool may_be_busy = may_be_modifying(model, step) && hpt_is_refusal(hpt_status(seen));
    json_auto_t *changed = may_be_busy ? json_deep_copy(model) : json_incref(model);
    int status = stages == hpt_after_delete
                     ? hpt_model_delete_index(changed, step->uses[0])
                     : hpt_model_modify_index(changed, step->uses[0], step->args);
    return hpt_then(hpt_not_yet_if(may_be_busy, hpt_check_write(changed, step, seen, status)),
                    hpt_check_index_settled(seen, stages));
}

static json_t *modify_index(hpt_target *target, const hpt_step *step)
{
    return change_index(target, step, hpt_after_modify);
}

static hpt_verdict check_modify(json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_change(model, step, seen, hpt_after_modify);
}

static json_t *delete_index(hpt_target *target, const hpt_step *step)
{
    return change_index(target, step, hpt_after_delete);
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_change(model, step, seen, hpt_after_delete);
}

static json_t *get_status(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_index_status(target, hpt_first(target, step), NULL);
}

static hpt_verdict check_status(json_t *model, const hpt_step *step, const json_t *seen)
{
    bool live = hpt_when_live(model, step);
    if (!live && hpt_status(seen) == 404)
        return hpt_pass();
    return hpt_not_yet_if(
        may_be_modifying(model, step) && !is_at_rest(seen, NULL),
        hpt_check_read(model, seen, "/body/indexStatus", json_string(live ? "READY" : "DELETED"),
                       hpt_json_ref(hpt_json_at(seen, "/body/indexStatus")), "an index's status"));
}

static json_t *list_indexes(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return hpt_controller_list_indexes(target);
}

static json_t *size_of(const json_t *model, const hpt_step *step)
{
    json_t *size = hpt_model_part(model, step->uses[0], "/cloud");
    if (hpt_text_is(size, "", HPT_UNKNOWN))
        hpt_model_cannot_say(model);
    return size;
}

static bool is_former_size(const json_t *model, const hpt_step *step, const json_t *size)
{
    return size && hpt_json_equal(size, hpt_model_part(model, step->uses[0], "/former_cloud"));
}

/* Other people's indexes are in the list too, so only the entries for this one are judged. */
static hpt_verdict check_listed(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *expected = json_array(), *observed = json_array(), *entry;
    size_t i;
    json_array_append(expected, size_of(model, step));
    json_array_foreach (hpt_json_at(seen, "/body/results"), i, entry)
        if (hpt_text_is(entry, "/indexName", step->uses[0]) &&
            !hpt_text_is(entry, "/indexStatus", "DELETED"))
            json_array_append_new(observed, hpt_cloud_fields(entry));
    bool is_stale = is_former_size(model, step, json_array_get(observed, 0));
    return hpt_not_yet_if(is_stale, hpt_check_read(model, seen, "/body/results", expected, observed,
                                                   "an index's entry in the list"));
}

static json_t *get_size(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_index_settings(target, hpt_first(target, step));
}

static hpt_verdict check_size(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *observed = hpt_cloud_fields(json_object_get(seen, "body"));
    bool is_stale = is_former_size(model, step, observed);
    return hpt_not_yet_if(is_stale,
                          hpt_check_read(model, seen, "/body", hpt_json_ref(size_of(model, step)),
                                         observed, "an index's cloud fields"));
}

/* Other machines borrow the plain creates, which ask for the smallest index there is. */
static const hpt_rule rules[] = {
    {"create_index", NULL, create_index, check_create, .produces = "index", .expensive = true,
     .weight = 12, .alone = true},
    {"create_sized_index", draw_size, create_index, check_create, .produces = "index",
     .takes = CLOUD_ARGUMENTS, .expensive = true, .alone = true},
    {"modify_index", draw_size, modify_index, check_modify, .uses = "index",
     .takes = CLOUD_ARGUMENTS, .weight = 20, .expensive = true, .alone = true, .view = "modify"},
    {"delete_index", NULL, delete_index, check_delete, .consumes = "index", .weight = 10,
     .alone = true, .view = "modify"},
    {"create_again", NULL, create_index, check_create, hpt_when_deleted, .revives = "index",
     .weight = 60, .expensive = true, .alone = true},
    {"create_duplicate", draw_size, create_index, check_duplicate, hpt_when_live, .uses = "index",
     .takes = CLOUD_ARGUMENTS, .weight = 5, .expensive = true, .alone = true},
    {"get_status", NULL, get_status, check_status, .uses = "index", .probe = true,
     .view = "lifecycle"},
    {"list_indexes", NULL, list_indexes, check_listed, .uses = "index", .probe = true,
     .view = "modify"},
    {"get_size", NULL, get_size, check_size, .uses = "index", .probe = true, .view = "modify"},
};

const hpt_machine hpt_indexes_machine = {
    "indexes", "create, duplicate, modify, delete and recreate indexes", HPT_RULES(rules),
    HPT_MARQO_MODEL, .main_rules = "create_index delete_index"};
