/*
 * A copy starts with its source's fields, singletons and children, except those under `not_copied`.
 * After that, a write to one must not show in the other.
 */
#include "machines/laws/kinds.h"
#include "machines/laws/law.h"
#include "util/json_edit.h"

extern const hpt_law hpt_copy_is_independent;
static const hpt_law *const law = &hpt_copy_is_independent;

static bool applies(const hpt_resource *resource)
{
    return resource->copies->len || (resource->parent && resource->parent->copies->len);
}

/* Gives `copy` the values that we wrote to `source`. */
static void copy_fields(hpt_store store, json_t *copy, const json_t *source, bool with_names)
{
    const hpt_kind *kind = hpt_store_kind(store, source);
    const char *name;
    json_t *original;
    hpt_put(copy, HPT_KEY_FIELDS, json_object());
    HPT_EACH_FIELD (source, name, original) {
        const hpt_traits *traits = hpt_store_traits(store, source, name);
        if (!hpt_flag(original, HPT_KEY_OURS) || hpt_flag(original, HPT_KEY_LOOSE) ||
            hpt_flag(original, HPT_KEY_EXEMPT) ||
            hpt_names_have(kind->resource->not_copied, name) || g_str_equal(kind->id_field, name) ||
            (!with_names && (traits->is_name || traits->is_slug)))
            continue;
        json_t *field =
            hpt_store_set_field(copy, name, hpt_get(original, HPT_KEY_VALUE), true, false);
        hpt_set_flag(field, HPT_KEY_INHERITED, true);
        if (traits->may_hide || traits->not_in_create)
            hpt_put(field, HPT_KEY_IF_DEFAULT,
                    json_string("is not carried over to a copy, which may be intended"));
    }
}

static void copy_children(hpt_store store, const char *label, const json_t *source)
{
    json_t *copy = hpt_store_instance(store, label), *children = json_object(), *child;
    const char *its_label;
    json_object_update_new(children, json_deep_copy(hpt_get(source, HPT_KEY_UNLABELLED)));
    hpt_put(copy, HPT_KEY_UNLABELLED, children);
    HPT_EACH_DEPENDENT (store, source, its_label, child) {
        const hpt_kind *kind = hpt_store_kind(store, child);
        if (hpt_store_parent(store, child) != source || hpt_store_state(child) == HPT_GONE ||
            hpt_names_have(hpt_store_kind(store, source)->resource->not_copied, kind->name))
            continue;
        if (kind->singleton) {
            copy_fields(store, hpt_store_instance(store, hpt_store_singleton(store, kind, label)),
                        child, false);
        } else if (hpt_store_state(child) == HPT_LIVE && !hpt_store_may_be_hidden(store, child)) {
            json_t *copied = hpt_store_new_instance(store, kind, NULL);
            hpt_put(copied, HPT_KEY_ADDRESS, json_incref(hpt_get(child, HPT_KEY_ADDRESS)));
            copy_fields(store, copied, child, true);
            json_array_append_new(hpt_array_under(children, kind->name), copied);
        } else {
            hpt_set_flag(copy, HPT_KEY_UNTRACKED, true);
        }
    }
}

/* A copy that is given no parent lies beside its source. */
static void add_copy(const hpt_write_seen *seen)
{
    hpt_store store = seen->store;
    json_t *source = hpt_store_instance(store, seen->source);
    const char *parent =
        seen->parent ? seen->parent : json_string_value(hpt_get(source, HPT_KEY_PARENT));
    json_t *copy = hpt_store_add(store, seen->kind, seen->label, parent, &seen->write);
    copy_fields(store, copy, source, false);
    hpt_set_flag(copy, HPT_KEY_USED, true);
    hpt_set_flag(copy, HPT_KEY_HIDDEN, hpt_flag(source, HPT_KEY_HIDDEN));
    if (hpt_flag(source, HPT_KEY_UNTRACKED))
        hpt_set_flag(copy, HPT_KEY_UNTRACKED, true);
    copy_children(store, seen->label, source);
    json_t *pairs = hpt_object_under(store.model, law->id);
    json_object_set(hpt_object_under(pairs, seen->source), seen->label, json_true());
    json_object_set(hpt_object_under(pairs, seen->label), seen->source, json_true());
    hpt_store_loosen(store, source, false);
    hpt_store_apply(store, copy, &seen->write, true);
}

/* The last write is to blame for a source that it copied, and for the other of such a pair. */
static hpt_verdict check_write(const hpt_write_seen *seen)
{
    hpt_store store = seen->store;
    const json_t *source = hpt_store_instance(store, seen->source);
    const char *label;
    json_t *instance, *pairs = json_object_get(store.model, law->id);
    if (seen->refused)
        return hpt_pass();
    HPT_EACH_AMONG (store, json_object_get(pairs, seen->label), label, instance)
        hpt_law_suspect(law, store, label);
    if (source)
        hpt_law_suspect(law, store, seen->source);
    HPT_EACH_DEPENDENT (store, source, label, instance)
        if (hpt_store_parent(store, instance) == source)
            hpt_law_suspect(law, store, label);
    return hpt_pass();
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    return !seen->item && hpt_law_takes_blame(law, seen->store, seen->instance)
               ? hpt_missing_instance(seen, NULL)
               : hpt_pass();
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    if (hpt_flag(seen->field, HPT_KEY_INHERITED))
        return hpt_wrong_field(seen, HPT_BY_FIELD, "/copy",
                               "differs between a copy and its source at the time of copying");
    return hpt_law_takes_blame(law, seen->store, seen->instance) && seen->value
               ? hpt_changed_field(seen, HPT_BY_WRITE)
               : hpt_pass();
}

/* Finds an item for one child, moving others to other items if need be. */
static bool pair_up(hpt_store store, const json_t *children, const json_t *items, size_t child,
                    size_t *taken_by, bool *tried)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (tried[i] || hpt_store_resemblance(store, json_array_get(children, child),
                                              json_array_get(items, i)) < 0)
            continue;
        tried[i] = true;
        if (!taken_by[i] || pair_up(store, children, items, taken_by[i] - 1, taken_by, tried)) {
            taken_by[i] = child + 1;
            return true;
        }
    }
    return false;
}

/* A copy has none of its source's children, or all of them. */
static hpt_verdict check_list(const hpt_list_seen *seen)
{
    hpt_store store = seen->store;
    json_t *copy = hpt_store_instance(store, seen->parent), *child;
    const json_t *children = json_object_get(hpt_get(copy, HPT_KEY_UNLABELLED), seen->kind->name);
    if (!seen->result.whole || hpt_store_state(copy) != HPT_LIVE)
        return hpt_pass();
    size_t count = json_array_size(seen->rest), i;
    g_autofree size_t *taken_by = g_new0(size_t, count + 1); /* counted from 1 */
    const json_t *lacking = NULL;
    bool has_some = false;
    json_array_foreach (children, i, child) {
        g_autofree bool *tried = g_new0(bool, count + 1);
        if (pair_up(store, children, seen->rest, i, taken_by, tried))
            hpt_set_flag(child, HPT_KEY_LISTED, true);
        else
            lacking = child;
        has_some |= hpt_flag(child, HPT_KEY_LISTED);
    }
    hpt_verdict verdict = hpt_pass();
    if (lacking && has_some && !hpt_store_may_be_hidden(store, copy))
        verdict =
            hpt_expect("/copy", hpt_store_values(lacking), json_incref(seen->rest),
                       "%s is a copy, but lacks a %s that its source had at the time of copying",
                       seen->parent, seen->kind->name);
    if (lacking && !has_some)
        hpt_store_note(store, "copying a %s does not copy any %s under it, which may be intended",
                       hpt_store_kind(store, copy)->name, seen->kind->name);
    for (i = count; i-- > 0;)
        if (taken_by[i])
            json_array_remove(seen->rest, i);
    return hpt_not_yet_if(!hpt_flag(lacking, HPT_KEY_LISTED), verdict);
}

static const hpt_law_step steps[] = {{NULL, HPT_ROLE_COPY, 18, .apply = add_copy}, {0}};

const hpt_law hpt_copy_is_independent = {
    "copy-is-independent",
    "A copy starts equal to its source, and is then independent",
    applies,
    steps,
    .check_write = check_write,
    .check_instance = check_instance,
    .check_field = check_field,
    .check_list = check_list,
};
