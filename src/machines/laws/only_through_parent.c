/* A child is read, patched and deleted through another parent, which must have no success. */
#include "machines/laws/law.h"
#include "resources/requests/address.h"
#include "util/tombstone.h"

extern const hpt_law hpt_only_through_parent;
static const hpt_law *const law = &hpt_only_through_parent;

static bool applies(const hpt_resource *resource)
{
    return resource->nested && !resource->singleton;
}

static const char *other_parent_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return step->uses[1 + json_object_size(data->references)];
}

/* Whether the other parent surely has no child with this id. */
static bool is_wrong_parent(hpt_store store, const hpt_step *step)
{
    const json_t *instance = hpt_store_instance(store, step->uses[0]),
                 *parent = hpt_store_instance(store, other_parent_of(step));
    const char *label;
    json_t *other;
    HPT_EACH_DEPENDENT (store, parent, label, other)
        if (hpt_store_parent(store, other) == parent && hpt_store_state(other) != HPT_GONE &&
            hpt_store_kind(store, other) == hpt_store_kind(store, instance) &&
            hpt_json_equal(hpt_store_id(other), hpt_store_id(instance)))
            return false;
    return hpt_store_state(instance) == HPT_LIVE && hpt_store_state(parent) == HPT_LIVE &&
           !hpt_flag(parent, HPT_KEY_UNTRACKED) && !hpt_get(parent, HPT_KEY_UNLABELLED);
}

static json_t *send_elsewhere(hpt_target *target, const hpt_step *step,
                              const hpt_resource_request *request, json_t *arguments)
{
    hpt_address_fill(arguments, request->part->operation,
                     hpt_instance_address(target, other_parent_of(step)));
    return hpt_instance_send(target, request, (hpt_call){NULL, arguments});
}

/* To accept such a write is no fault. To carry it out is. */
static void expect_no_change(const hpt_write_seen *seen)
{
    hpt_law_mark(law, hpt_store_instance(seen->store, seen->label), HPT_UNTIL_READ_OR_LISTED);
}

/* A PUT may make an instance with that id under the other parent. */
static void expect_no_change_or_another(const hpt_write_seen *seen)
{
    expect_no_change(seen);
    hpt_set_flag(seen->store.model, HPT_KEY_UNTRACKED, true);
}

static const hpt_operation *replace_of(const hpt_resource *resource)
{
    return resource->id.by_client ? NULL : resource->operations[HPT_ROLE_REPLACE];
}

/* Ids may count from 1 under each parent, so an id alone does not tell whose an item is. */
static bool is_surely(hpt_store store, const json_t *instance, const json_t *item)
{
    return hpt_store_resemblance(store, instance, item) > 0 &&
           (hpt_store_state(instance) != HPT_GONE || hpt_store_is_unmistakable(instance, item));
}

static hpt_verdict check_read(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *item = hpt_item_in(data->part.resource, seen);
    if (!item || hpt_is_tombstone(item, data->kind->marked) ||
        !is_surely(store, hpt_store_instance(store, step->uses[0]), item))
        return hpt_refused_if(!item && !hpt_not_found(seen), hpt_pass());
    return hpt_with_variant(store, NULL, HPT_BY_LAW,
                            hpt_wrong_item("/parent", "not found", item, step->uses[0],
                                           "can be read through a parent that is not its own"));
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    return !seen->item && hpt_law_marked(law, seen->instance)
               ? hpt_missing_instance(seen, "was deleted through a parent that is not its own")
               : hpt_pass();
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    return hpt_law_marked(law, seen->instance) && seen->value
               ? hpt_wrong_field(seen, HPT_BY_WRITE, "/parent",
                                 "was changed through a parent that is not its own")
               : hpt_pass();
}

static hpt_verdict check_list(const hpt_list_seen *seen)
{
    hpt_store store = seen->store;
    const char *label;
    json_t *item, *instance;
    size_t i;
    json_array_foreach (hpt_list_is_tracked(seen) ? seen->rest : NULL, i, item)
        HPT_EACH_INSTANCE (store, label, instance)
            if (hpt_store_kind(store, instance) == seen->kind &&
                hpt_store_has_id(store, instance, item) && !hpt_flag(instance, HPT_KEY_REPLACED) &&
                hpt_store_state(instance) != HPT_LIVE_OR_GONE && is_surely(store, instance, item))
                return hpt_wrong_item("/parent", "not in this list", item, label,
                                      "is listed under a parent that is not its own");
    return hpt_pass();
}

#define ELSEWHERE                                                                    \
    "_elsewhere", .aimed = true, .uses_other_parent = true, .when = is_wrong_parent, \
                  .call = send_elsewhere

static const hpt_law_step steps[] = {
    {"patch", HPT_ROLE_PATCH, 4, ELSEWHERE, .apply = expect_no_change},
    {"replace", HPT_ROLE_REPLACE, 4, ELSEWHERE, .operation = replace_of,
     .apply = expect_no_change_or_another},
    {"delete", HPT_ROLE_DELETE, 4, ELSEWHERE, .apply = expect_no_change},
    {"read", HPT_ROLE_READ, 8, ELSEWHERE, .check = check_read},
    {0},
};

const hpt_law hpt_only_through_parent = {
    "only-through-parent",
    "A child is reached only through its parent",
    applies,
    steps,
    .check_instance = check_instance,
    .check_field = check_field,
    .check_list = check_list,
};
