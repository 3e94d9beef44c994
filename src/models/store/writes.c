#include "models/store/writes.h"

#include "models/store/changes.h"
#include "util/names.h"

static bool is_singleton(hpt_store store, const json_t *instance)
{
    return hpt_store_kind(store, instance)->singleton;
}

static bool is_gone(const json_t *instance)
{
    return hpt_store_state(instance) == HPT_GONE;
}

void hpt_store_begin_write(hpt_store store, const char *operation)
{
    const char *label, *name;
    json_t *instance, *field;
    hpt_put(store.model, HPT_KEY_LAST_WRITE, json_string(operation));
    HPT_EACH_AMONG (store, hpt_get(store.model, HPT_KEY_RECENT), label, instance) {
        hpt_set_flag(instance, HPT_KEY_CLEARED, false);
        HPT_EACH_FIELD (instance, name, field)
            hpt_set_flag(field, HPT_KEY_NEWEST, false);
    }
    json_object_clear(hpt_get(store.model, HPT_KEY_RECENT));
    json_object_clear(hpt_get(store.model, HPT_KEY_SUSPECTS));
}

/* Returns the field, of which nothing is known now. */
static json_t *forget_field(json_t *instance, const char *name)
{
    json_t *field = json_object();
    json_object_set_new(hpt_get(instance, HPT_KEY_FIELDS), name, field);
    return field;
}

static void forget_fields(json_t *instance)
{
    json_object_clear(hpt_get(instance, HPT_KEY_FIELDS));
    hpt_set_flag(instance, HPT_KEY_USED, true);
}

static void start_over(json_t *instance, hpt_existence state)
{
    forget_fields(instance);
    hpt_put(instance, HPT_KEY_UNLABELLED, NULL);
    hpt_store_set_state(instance, state);
}

void hpt_store_forget(hpt_store store, json_t *instance)
{
    const char *label;
    json_t *other;
    if (is_gone(instance))
        return;
    start_over(instance, HPT_LIVE_OR_GONE);
    hpt_set_flag(instance, HPT_KEY_UNTRACKED, true);
    HPT_EACH_DEPENDENT (store, instance, label, other)
        if (hpt_store_parent(store, other) == instance)
            hpt_store_forget(store, other);
}

void hpt_store_loosen(hpt_store store, json_t *instance, bool counters)
{
    const char *name;
    json_t *field;
    HPT_EACH_FIELD (instance, name, field)
        if (!hpt_flag(field, HPT_KEY_OURS) ||
            (counters && (hpt_store_traits(store, instance, name)->countable ||
                          hpt_store_traits(store, instance, name)->may_hide)))
            hpt_set_flag(field, HPT_KEY_LOOSE, true);
}

static void loosen_referents(hpt_store store, const json_t *instance)
{
    json_t *label;
    size_t i;
    json_array_foreach (hpt_get(instance, HPT_KEY_REFERS), i, label)
        hpt_store_loosen(store, hpt_store_instance(store, json_string_value(label)), true);
}

/* A parent may show its children as a list of its own, which a create can fill too. */
static void loosen_lists_of(json_t *parent, const hpt_kind *child)
{
    const char *name;
    json_t *field;
    HPT_EACH_FIELD (parent, name, field) {
        g_autofree char *noun = hpt_name_singular(name);
        if (json_is_array(hpt_get(field, HPT_KEY_VALUE)) && g_str_has_suffix(child->name, noun))
            hpt_set_flag(field, HPT_KEY_LOOSE, true);
    }
}

/*
 * What the server derives for an instance's relatives may follow from a write to it. A write to an
 * order may move the stock of what its lines name, and one to a line the balance of its customer.
 */
static void loosen_relatives(hpt_store store, json_t *instance)
{
    const char *label;
    json_t *other;
    loosen_referents(store, instance);
    for (json_t *above = instance; (above = hpt_store_parent(store, above));) {
        hpt_store_loosen(store, above, !is_singleton(store, instance));
        loosen_lists_of(above, hpt_store_kind(store, instance));
        loosen_referents(store, above);
    }
    hpt_store_loosen(store, instance, false);
    HPT_EACH_DEPENDENT (store, instance, label, other) {
        if (hpt_store_parent(store, other) != instance)
            continue;
        hpt_store_loosen(store, other, false);
        loosen_referents(store, other);
    }
}

/* The field no longer has the value of `old`. What it has instead is for the server to say. */
static void lose(json_t *instance, const char *name, const json_t *old, hpt_loss loss)
{
    json_t *field = forget_field(instance, name);
    if (!hpt_flag(old, HPT_KEY_OURS))
        return;
    hpt_put(field, HPT_KEY_FORMER, json_incref(hpt_get(old, HPT_KEY_VALUE)));
    hpt_put(field, HPT_KEY_LOST_BY, json_integer(loss));
}

static void lose_all(json_t *instance, const json_t *from, hpt_loss loss)
{
    json_auto_t *old = json_copy(hpt_get(from, HPT_KEY_FIELDS));
    const char *name;
    json_t *field;
    json_object_foreach (old, name, field)
        lose(instance, name, field, loss);
}

static json_t *merged(const json_t *old, const json_t *patch)
{
    if (!json_is_object(old) || !json_is_object(patch))
        return json_deep_copy(patch);
    json_t *both = json_deep_copy(old), *member;
    const char *key;
    json_object_foreach ((json_t *)patch, key, member)
        json_object_set_new(both, key, merged(json_object_get(old, key), member));
    return both;
}

json_t *hpt_store_set_field(json_t *instance, const char *name, const json_t *value, bool is_new,
                            bool merges)
{
    json_auto_t *old = json_incref(hpt_store_field(instance, name));
    json_t *field = forget_field(instance, name), *earlier = json_array();
    json_t *before = hpt_get(old, HPT_KEY_VALUE),
           *ours = hpt_flag(old, HPT_KEY_OURS) ? before : NULL;
    json_array_extend(earlier, hpt_get(old, HPT_KEY_EARLIER));
    json_array_append(earlier, before);
    hpt_put(field, HPT_KEY_VALUE, merged(merges ? ours : NULL, value));
    hpt_put(field, HPT_KEY_EARLIER, earlier);
    hpt_put(field, HPT_KEY_OVERWROTE, json_incref(ours));
    hpt_set_flag(field, HPT_KEY_OURS, true);
    hpt_set_flag(field, HPT_KEY_FRESH, true);
    hpt_set_flag(field, HPT_KEY_NEWEST, true);
    hpt_set_flag(field, HPT_KEY_WAS_UNKNOWN,
                 hpt_flag(old, HPT_KEY_WAS_UNKNOWN) || (!is_new && !before));
    return field;
}

void hpt_store_refer(hpt_store store, json_t *instance, const json_t *labels)
{
    json_t *label;
    size_t i;
    json_array_extend(hpt_get(instance, HPT_KEY_REFERS), (json_t *)labels);
    json_array_foreach (labels, i, label)
        hpt_enrol(hpt_store_instance(store, json_string_value(label)), HPT_KEY_DEPENDENTS,
                  instance);
}

/* A write may add to a list that it does not name, as a role adds rights, if its response says so.
 */
static void note_longer_lists(json_t *instance, const hpt_write *write)
{
    const char *name;
    json_t *field;
    HPT_EACH_FIELD (instance, name, field) {
        const json_t *answered = json_object_get(write->answer, name);
        if (json_object_get(write->fields, name) || !json_is_array(answered) ||
            !hpt_flag(field, HPT_KEY_OURS) ||
            hpt_change_of(hpt_get(field, HPT_KEY_VALUE), answered, &(hpt_comparison){0}) !=
                HPT_EXTENDED)
            continue;
        hpt_set_flag(field, HPT_KEY_FRESH, true);
        hpt_put(field, HPT_KEY_ANSWERED, json_deep_copy(answered));
    }
}

void hpt_store_apply(hpt_store store, json_t *instance, const hpt_write *write, bool is_new)
{
    const char *name;
    json_t *value, *field;
    size_t i;
    json_auto_t *before = json_copy(hpt_get(instance, HPT_KEY_FIELDS));
    hpt_store_refer(store, instance, write->refers);
    hpt_enrol(store.model, HPT_KEY_RECENT, instance);
    loosen_relatives(store, instance);
    if (!write->fields)
        forget_fields(instance);
    /* Frameworks differ on what a PUT leaves out, unless the document gives it a default. */
    json_object_foreach (write->replaces && write->fields && !is_new ? before : NULL, name, field)
        if (!json_object_get(write->fields, name))
            lose(instance, name, hpt_store_traits(store, instance, name)->resets ? field : NULL,
                 HPT_LOST_BY_REPLACE);
    json_object_foreach (write->fields, name, value) {
        const hpt_traits *traits = hpt_store_traits(store, instance, name);
        field = hpt_store_set_field(instance, name, value, is_new, write->merges);
        hpt_put(field, HPT_KEY_ANSWERED, json_deep_copy(json_object_get(write->answer, name)));
        if (traits->behaviours & write->ignored_as)
            hpt_put(field, HPT_KEY_IGNORED_AS, json_integer(write->ignored_as));
        if (traits->may_hide && !hpt_json_equal(traits->default_value, value))
            hpt_set_flag(instance, HPT_KEY_HIDDEN, true);
    }
    HPT_EACH_FIELD (instance, name, field)
        json_array_foreach (hpt_store_traits(store, instance, name)->coupled, i, value)
            if (json_object_get(write->fields, json_string_value(value)))
                hpt_set_flag(field, HPT_KEY_LOOSE, true);
    note_longer_lists(instance, write);
    /* What the server sets may move at any write, so an earlier response no longer holds it. */
    HPT_EACH_FIELD (instance, name, field)
        if (hpt_store_traits(store, instance, name)->behaviours & (HPT_OWNED | HPT_CONDITIONAL) &&
            !json_object_get(write->fields, name))
            hpt_put(field, HPT_KEY_ANSWERED, NULL);
    json_array_foreach (write->unknown, i, value)
        forget_field(instance, json_string_value(value));
    if (!is_new)
        hpt_set_flag(instance, HPT_KEY_USED, true);
}

/* Some servers make a missing parent for a write beneath it. Then it must be there. */
static void imply_ancestors(hpt_store store, const json_t *instance, bool surely)
{
    const char *label;
    json_t *other;
    for (json_t *above = hpt_store_parent(store, instance); is_gone(above);
         above = hpt_store_parent(store, above)) {
        start_over(above, surely && !hpt_store_kind(store, above)->marked ? HPT_IMPLIED
                                                                          : HPT_LIVE_OR_GONE);
        HPT_EACH_DEPENDENT (store, above, label, other)
            if (hpt_store_parent(store, other) == above && is_singleton(store, other))
                start_over(other, HPT_LIVE);
    }
}

/* An instance at the address of a deleted one must not have what that one had. */
static void take_address(hpt_store store, const char *label, json_t *old)
{
    const char *its_label;
    json_t *other;
    hpt_set_flag(old, HPT_KEY_REPLACED, true);
    hpt_set_flag(hpt_store_instance(store, label), HPT_KEY_UNTRACKED, !is_gone(old));
    if (!is_gone(old))
        return;
    lose_all(hpt_store_instance(store, label), old, HPT_LOST_BY_DELETE);
    HPT_EACH_DEPENDENT (store, old, its_label, other) {
        if (hpt_store_parent(store, other) != old || !is_singleton(store, other))
            continue;
        const char *singleton = hpt_store_singleton(store, hpt_store_kind(store, other), label);
        lose_all(hpt_store_instance(store, singleton), other, HPT_LOST_BY_DELETE);
    }
}

json_t *hpt_store_add(hpt_store store, const hpt_kind *kind, const char *label, const char *parent,
                      const hpt_write *write)
{
    json_t *old = hpt_store_instance(store, hpt_store_holder(store, kind, write->address)), *other;
    json_t *instance = hpt_store_new_instance(store, kind, parent), *follows = json_array();
    const char *its_label;
    HPT_EACH_AMONG (store, hpt_get(store.model, HPT_KEY_DELETED), its_label, other)
        if (hpt_store_kind(store, other) == kind && is_gone(other))
            json_array_append(follows, (json_t *)hpt_store_id(other));
    hpt_put(instance, HPT_KEY_FOLLOWS, follows);
    hpt_put(instance, HPT_KEY_ADDRESS, json_deep_copy(write->address));
    hpt_store_insert(store, label, instance);
    if (old)
        take_address(store, label, old);
    imply_ancestors(store, instance, !write->deferred);
    /* It may have taken the place of a child that no step made. */
    json_t *unlabelled =
        json_object_get(hpt_get(hpt_store_parent(store, instance), HPT_KEY_UNLABELLED), kind->name);
    for (size_t i = json_array_size(unlabelled); write->replaces && i-- > 0;)
        if (hpt_json_equal(hpt_store_id(json_array_get(unlabelled, i)), hpt_store_id(instance)))
            json_array_remove(unlabelled, i);
    return instance;
}

void hpt_store_create_lost(hpt_store store, const hpt_kind *kind)
{
    const char *label;
    json_t *instance;
    hpt_set_flag(store.model, HPT_KEY_UNTRACKED, true);
    HPT_EACH_INSTANCE (store, label, instance) {
        if (hpt_store_kind(store, instance) == kind && kind->named) {
            hpt_store_set_state(instance, HPT_LIVE_OR_GONE);
            forget_fields(instance);
        }
    }
}

/* A field that an instance and its singleton both show is one field, and so for two singletons. */
static void forget_overlaps(hpt_store store, const json_t *instance, json_t *sent)
{
    const hpt_kind *kind = hpt_store_kind(store, instance);
    const char *label, *name;
    json_t *other, *value;
    json_t *parent = hpt_store_parent(store, instance);
    json_auto_t *near = json_object();
    json_object_update(near, hpt_get(instance, HPT_KEY_DEPENDENTS));
    if (parent)
        json_object_set(near, json_string_value(hpt_get(parent, HPT_KEY_LABEL)), json_true());
    if (json_object_size(kind->overlaps))
        json_object_update(near, parent ? hpt_get(parent, HPT_KEY_DEPENDENTS)
                                        : hpt_get(store.model, HPT_KEY_INSTANCES));
    HPT_EACH_AMONG (store, near, label, other) {
        const hpt_kind *its_kind = hpt_store_kind(store, other);
        if (hpt_store_parent(store, other) == parent &&
            json_object_get(kind->overlaps, its_kind->name))
            forget_fields(other);
        if (!(kind->singleton && parent == other) &&
            !(its_kind->singleton && hpt_store_parent(store, other) == instance))
            continue;
        json_object_foreach (sent, name, value)
            if (hpt_store_traits(store, other, name)->name)
                forget_field(other, name);
        if (kind->singleton)
            json_object_del(hpt_get(other, HPT_KEY_FIELDS), kind->name);
        else if (json_object_get(sent, its_kind->name))
            forget_fields(other);
    }
}

void hpt_store_update(hpt_store store, json_t *instance, const hpt_write *write)
{
    /* It may have taken the mark off, or left it on. */
    if (hpt_store_kind(store, instance)->marked && hpt_store_state(instance) != HPT_LIVE) {
        start_over(instance, HPT_LIVE_OR_GONE);
        return;
    }
    if (is_gone(instance) &&
        (!write->replaces || hpt_store_kind(store, instance)->ignores_missing) &&
        !is_singleton(store, instance))
        return;
    if (is_gone(instance)) {
        imply_ancestors(store, instance, !write->deferred);
        start_over(instance, write->deferred ? HPT_LIVE_OR_GONE : HPT_LIVE);
        hpt_set_flag(instance, HPT_KEY_READ, false);
        hpt_set_flag(instance, HPT_KEY_LISTED, false);
    }
    hpt_store_apply(store, instance, write, false);
    forget_overlaps(store, instance, write->fields);
}

/* Whether an action may have given it the id of another instance of its parent's kind. */
static bool may_have_moved(hpt_store store, const json_t *instance)
{
    const json_t *parent = hpt_store_parent(store, instance);
    json_t *label;
    size_t i;
    json_array_foreach (
        hpt_flag(instance, HPT_KEY_HIDDEN) ? hpt_get(instance, HPT_KEY_REFERS) : NULL, i, label) {
        const json_t *other = hpt_store_instance(store, json_string_value(label));
        if (other != parent && hpt_store_kind(store, other) == hpt_store_kind(store, parent))
            return true;
    }
    return false;
}

static void delete_with_children(hpt_store store, const char *label)
{
    json_t *instance = hpt_store_instance(store, label), *other;
    json_auto_t *name = json_string(label);
    const char *its_label;
    hpt_store_set_state(instance, HPT_GONE);
    hpt_enrol(store.model, HPT_KEY_DELETED, instance);
    HPT_EACH_DEPENDENT (store, instance, its_label, other) {
        bool is_child = hpt_store_parent(store, other) == instance;
        if (is_child && !hpt_store_kind(store, other)->orphans && !may_have_moved(store, other))
            delete_with_children(store, its_label);
        else if (is_child || hpt_json_contains(hpt_get(other, HPT_KEY_REFERS), name))
            hpt_store_forget(store, other);
    }
}

void hpt_store_delete(hpt_store store, const char *label)
{
    json_t *instance = hpt_store_instance(store, label);
    loosen_relatives(store, instance);
    if (!is_singleton(store, instance)) {
        delete_with_children(store, label);
        return;
    }
    imply_ancestors(store, instance, false);
    lose_all(instance, instance, HPT_LOST_BY_RESET);
    forget_overlaps(store, instance, hpt_get(instance, HPT_KEY_FIELDS));
}

static void may_be_restored(hpt_store store, json_t *instance)
{
    const char *label;
    json_t *other;
    if (!hpt_flag(instance, HPT_KEY_REPLACED))
        hpt_store_set_state(instance, HPT_LIVE_OR_GONE);
    HPT_EACH_DEPENDENT (store, instance, label, other)
        if (hpt_store_parent(store, other) == instance)
            may_be_restored(store, other);
}

void hpt_store_act(hpt_store store, json_t *instance)
{
    /* It may be the action that restores. */
    imply_ancestors(store, instance, false);
    if (is_gone(instance))
        may_be_restored(store, instance);
    loosen_relatives(store, instance);
    hpt_store_forget(store, instance);
    hpt_set_flag(instance, HPT_KEY_HIDDEN, true);
    hpt_set_flag(hpt_store_parent(store, instance), HPT_KEY_UNTRACKED, true);
}
