/* The lifecycle of an index in the controller. */
#include "models/marqo/indexes.h"
#include "clients/marqo/controller.h"
#include "machines/marqo/background.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"

#include <string.h>

#define CLOUD_ARGUMENTS                                                   \
    "inferenceType:string? storageClass:string? numberOfShards:integer? " \
    "numberOfReplicas:integer? numberOfInferences:integer?"

static json_t *draw_size(hpt_choices *choices, HPT_UNUSED const json_t *model,
                         HPT_UNUSED const hpt_step *step)
{
    static const char *const inference[] = {"marqo.CPU.small", "marqo.CPU.large", "marqo.GPU"};
    static const char *const storage[] = {"marqo.basic", "marqo.balanced", "marqo.performance"};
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
    json_t *response = hpt_controller_create_index(target, index, step->args);
    return hpt_await_index(target, index, hpt_after_create, response);
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_create_index(model, hpt_subject(step), step->args);
    g_autofree char *text = hpt_json_dump(seen);
    if (status == 409 && hpt_status(seen) == 400 && strstr(text, "already exists"))
        return hpt_refused();
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_check_index_settled(seen, hpt_after_create));
}

static hpt_verdict check_duplicate(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_refusal_is_the_aim(check_create(model, step, seen));
}

/*
 * The retry of a request that did land finds the index busy, and its 409 says nothing of the state
 * that the model knows. So it is sent once more, now that the index has settled.
 */
static json_t *change_index(hpt_target *target, const hpt_step *step, const char *const *stages)
{
    enum {
        ROUNDS = 3
    };
    const char *index = hpt_first(target, step);
    for (int round = 0; round < ROUNDS; round++) {
        json_auto_t *response = stages == hpt_after_delete
                                    ? hpt_controller_delete_index(target, index, NULL)
                                    : hpt_controller_modify_index(target, index, step->args);
        response = hpt_await_index(target, index, stages, response);
        if (hpt_status(response) != 409 || !hpt_is_uncertain(target))
            return json_incref(response);
    }
    return hpt_give_up(target,
                       hpt_inconclusive("an index stayed busy after a write of unknown outcome"));
}

static json_t *modify_index(hpt_target *target, const hpt_step *step)
{
    return change_index(target, step, hpt_after_modify);
}

static hpt_verdict check_modify(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_modify_index(model, step->uses[0], step->args);
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_check_index_settled(seen, hpt_after_modify));
}

static json_t *delete_index(hpt_target *target, const hpt_step *step)
{
    return change_index(target, step, hpt_after_delete);
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_delete_index(model, step->uses[0]);
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_check_index_settled(seen, hpt_after_delete));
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
    return hpt_check_read(seen, "/body/indexStatus", json_string(live ? "READY" : "DELETED"),
                          hpt_json_ref(hpt_json_at(seen, "/body/indexStatus")),
                          "an index's status");
}

static json_t *list_indexes(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return hpt_controller_list_indexes(target);
}

/* Other people's indexes are in the list too, so only the entries for this one are judged. */
static hpt_verdict check_listed(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *expected = json_array(), *observed = json_array(), *entry;
    size_t i;
    json_array_append(expected, hpt_model_part(model, step->uses[0], "/cloud"));
    json_array_foreach (hpt_json_at(seen, "/body/results"), i, entry)
        if (hpt_text_is(entry, "/indexName", step->uses[0]) &&
            !hpt_text_is(entry, "/indexStatus", "DELETED"))
            json_array_append_new(observed, hpt_cloud_fields(entry));
    return hpt_check_read(seen, "/body/results", expected, observed,
                          "an index's entry in the list");
}

static json_t *get_size(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_index_settings(target, hpt_first(target, step));
}

static hpt_verdict check_size(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_read(
        seen, "/body", hpt_json_ref(hpt_model_part(model, step->uses[0], "/cloud")),
        hpt_cloud_fields(json_object_get(seen, "body")), "an index's cloud fields");
}

/* Other machines borrow the plain creates, which ask for the smallest index there is. */
static const hpt_rule rules[] = {
    {"create_index", NULL, create_index, check_create, .produces = "index", .expensive = true,
     .weight = 12, .alone = true},
    {"create_sized_index", draw_size, create_index, check_create, .produces = "index",
     .takes = CLOUD_ARGUMENTS, .expensive = true, .alone = true},
    {"modify_index", draw_size, modify_index, check_modify, .uses = "index",
     .takes = CLOUD_ARGUMENTS, .weight = 20, .expensive = true, .alone = true},
    {"delete_index", NULL, delete_index, check_delete, .consumes = "index", .weight = 10,
     .alone = true},
    {"create_again", NULL, create_index, check_create, hpt_when_deleted, .revives = "index",
     .weight = 60, .expensive = true, .alone = true},
    {"create_duplicate", draw_size, create_index, check_duplicate, hpt_when_live, .uses = "index",
     .takes = CLOUD_ARGUMENTS, .weight = 5, .expensive = true, .alone = true},
    {"get_status", NULL, get_status, check_status, .uses = "index", .probe = true},
    {"list_indexes", NULL, list_indexes, check_listed, .uses = "index", .probe = true},
    {"get_size", NULL, get_size, check_size, .uses = "index", .probe = true},
};

const hpt_machine hpt_indexes_machine = {"indexes",
                                         "create, duplicate, modify, delete and recreate indexes",
                                         HPT_RULES(rules), HPT_MARQO_MODEL};
