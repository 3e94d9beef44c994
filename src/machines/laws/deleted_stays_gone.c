/*
 * Deleted instances are read, listed and patched, and new ones are made at their ids. Neither they
 * nor what they owned may come back. One that is marked as deleted counts as gone.
 */
#include "machines/laws/law.h"
#include "util/tombstone.h"

static const hpt_operation *patch_of(const hpt_resource *resource)
{
    return resource->singleton ? NULL : resource->operations[HPT_ROLE_PATCH];
}

static bool applies(const hpt_resource *resource)
{
    return resource && (resource->operations[HPT_ROLE_DELETE] || patch_of(resource) ||
                        applies(resource->parent));
}

static bool is_gone(hpt_store store, const char *label)
{
    return hpt_store_state(hpt_store_instance(store, label)) == HPT_GONE;
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    hpt_role role = seen->part->role;
    if (seen->refused || seen->write.deferred || seen->kind->marked)
        return hpt_pass();
    if (seen->write.address && !seen->holder && is_gone(seen->store, seen->source))
        return hpt_fail("/deleted", "%s was copied after its delete", seen->source);
    if ((role == HPT_ROLE_PATCH || role == HPT_ROLE_REPLACE) && !seen->write.replaces &&
        !seen->kind->singleton && !seen->kind->ignores_missing && is_gone(seen->store, seen->label))
        return hpt_fail("/deleted", "a write to %s was accepted after its delete", seen->label);
    return hpt_pass();
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    hpt_store store = seen->store;
    const hpt_kind *kind = hpt_store_kind(store, seen->instance);
    if (!seen->item && hpt_store_state(seen->instance) == HPT_IMPLIED)
        return hpt_not_yet_if(
            true, hpt_wrong_item("/orphan", "a refusal of that write", NULL, seen->label,
                                 "is deleted, yet a write to a path under it was accepted"));
    const json_t *parent = hpt_store_parent(store, seen->instance);
    if (seen->item && kind->asks_of_orphans && hpt_store_state(parent) == HPT_GONE &&
        hpt_store_state(seen->instance) != HPT_GONE)
        hpt_store_ask(store, seen->instance, hpt_store_kind(store, parent)->name, HPT_OUTLIVES,
                      NULL, NULL);
    /* Its id may have gone to something else. */
    int needed = kind->singleton || hpt_flag(store.model, HPT_KEY_UNTRACKED);
    if (!is_gone(store, seen->label) ||
        hpt_store_resemblance(store, seen->instance, seen->item) < needed)
        return hpt_pass();
    /* A new parent may come with children of its own, at ids that have become free. */
    if (seen->items && hpt_store_state(parent) == HPT_GONE &&
        !hpt_store_is_unmistakable(seen->instance, seen->item))
        return hpt_pass();
    if (hpt_is_tombstone(seen->item, kind->marked)) {
        hpt_store_note(store,
                       "%s: a deleted instance can still be read, marked as deleted. This is taken "
                       "for an intended soft delete",
                       kind->name);
        return hpt_pass();
    }
    const char *complaint = hpt_store_state(parent) == HPT_GONE
                                ? "still exists after its parent was deleted"
                            : seen->items ? "is in the list after its delete"
                                          : "can be read after its delete";
    hpt_verdict verdict =
        hpt_wrong_item("/deleted", "not found", seen->item, seen->label, complaint);
    return hpt_not_yet_if(true, hpt_with_variant(store, NULL, HPT_BY_WRITE, verdict));
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    json_int_t loss = json_integer_value(hpt_get(seen->field, HPT_KEY_LOST_BY));
    if (loss == HPT_LOST_BY_RESET)
        return hpt_wrong_field(seen, HPT_BY_WRITE, "/kept",
                               "still has its old value, though it was reset");
    if (loss == HPT_LOST_BY_DELETE)
        return hpt_wrong_field(
            seen, HPT_BY_WRITE, "/kept",
            "has a value that was written to an earlier, deleted instance with the same id");
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"patch_deleted", HPT_ROLE_PATCH, 6, .aimed = true, .operation = patch_of,
     .when = hpt_aims_at_deleted},
    {0},
};

const hpt_law hpt_deleted_stays_gone = {
    "deleted-stays-gone",
    "What is deleted stays gone, with what it owned",
    applies,
    steps,
    .check_write = check_write,
    .check_instance = check_instance,
    .check_field = check_field,
};
