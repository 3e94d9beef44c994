/* What creates and copies do to the model. */
#include "models/store/writes.h"
#include "util/json_edit.h"

#include <hippothesis/target.h>

void hpt_store_create_lost(hpt_store store, const char *kind)
{
    const char *label;
    json_t *instance;
    hpt_set_flag(store.model, "wild", true);
    HPT_EACH_INSTANCE (store, label, instance) {
        if (hpt_text_is(instance, "/kind", kind) &&
            hpt_flag(hpt_store_kind(store, instance), "named")) {
            hpt_store_set_state(instance, "maybe");
            hpt_store_forget_fields(instance);
        }
    }
}

/* An instance at the address of a deleted one must not have what that one had. */
static void succeed(hpt_store store, const char *label, json_t *old)
{
    static const char why[] = "that value was written to a deleted one with the same id";
    json_auto_t *instances = json_copy(json_object_get(store.model, "things"));
    const char *its_label;
    json_t *other;
    hpt_set_flag(old, "replaced", true);
    hpt_set_flag(hpt_store_instance(store, label), "wild", !hpt_store_is(old, "gone"));
    if (!hpt_store_is(old, "gone"))
        return;
    hpt_store_lose_all(hpt_store_instance(store, label), old, why);
    json_object_foreach (instances, its_label, other)
        if (hpt_store_parent(store, other) == old && hpt_store_is_singleton(store, other))
            hpt_store_lose_all(
                hpt_store_instance(
                    store, hpt_store_singleton(store, hpt_json_text(other, "/kind"), label)),
                other, why);
}

static const char *holder_of(hpt_store store, const char *kind, const json_t *address)
{
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance)
        if (hpt_text_is(instance, "/kind", kind) && !hpt_flag(instance, "replaced") &&
            hpt_json_equal(json_object_get(instance, "address"), address))
            return label;
    return NULL;
}

/* If a create changed what was there, the next read of that will show it. */
static hpt_verdict collide(hpt_store store, const char *holder, const hpt_write *write)
{
    if (write->claims_new)
        return hpt_fail("/taken", "a create was answered as new, with the id that %s has", holder);
    return write->replaces ? hpt_refused_if(true, hpt_store_update(store, holder, write))
                           : hpt_refused();
}

static json_t *place(hpt_store store, const char *kind, const char *label, const char *parent,
                     const json_t *address, const hpt_write *write)
{
    json_t *old = hpt_store_instance(store, holder_of(store, kind, address)), *other;
    json_t *instance = hpt_store_add_instance(store, kind, label, parent);
    const char *its_label;
    json_object_set_new(instance, "address", json_deep_copy(address));
    HPT_EACH_INSTANCE (store, its_label, other)
        if (hpt_text_is(other, "/kind", kind) && hpt_store_is(other, "gone"))
            json_array_append(hpt_array_under(instance, "follows"), (json_t *)hpt_store_id(other));
    if (old)
        succeed(store, label, old);
    hpt_store_imply_ancestors(store, instance, write->deferred ? "maybe" : "implied");
    /* It may have taken the place of a child that its parent has from a source. */
    json_t *inherited =
        json_object_get(json_object_get(hpt_store_parent(store, instance), "inherited"), kind);
    for (size_t i = json_array_size(inherited); i-- > 0;)
        if (hpt_json_equal(hpt_store_id(json_array_get(inherited, i)), hpt_store_id(instance)) &&
            write->replaces)
            json_array_remove(inherited, i);
    return instance;
}

hpt_verdict hpt_store_create(hpt_store store, const char *kind, const char *label,
                             const char *parent, const json_t *address, const hpt_write *write)
{
    const char *holder = holder_of(store, kind, address);
    if (hpt_store_is(hpt_store_instance(store, holder), "live"))
        return collide(store, holder, write);
    json_t *instance = place(store, kind, label, parent, address, write);
    json_object_set_new(instance, "sent", json_deep_copy(write->fields));
    hpt_store_apply(store, instance, write, true);
    return hpt_pass();
}

static bool is_copied(hpt_store store, const json_t *source, const char *name)
{
    json_auto_t *key = json_string(name);
    return !hpt_json_contains(json_object_get(hpt_store_kind(store, source), "not_copied"), key);
}

/* The values that we wrote to a source, as fields that a copy of it must have (new). */
static json_t *copied_fields(hpt_store store, const json_t *source, bool with_names)
{
    json_t *fields = json_object(), *field;
    const char *name;
    json_object_foreach (hpt_store_fields(source), name, field) {
        const json_t *traits = hpt_store_traits(store, source, name);
        if (hpt_flag(field, "ours") && !hpt_flag(field, "loose") &&
            is_copied(store, source, name) &&
            !hpt_text_is(hpt_store_kind(store, source), "/id", name) &&
            (with_names || !(hpt_flag(traits, "name") || hpt_flag(traits, "slug"))))
            json_object_set_new(fields, name,
                                json_pack("{s:O, s:b, s:b, s:b}", "value",
                                          json_object_get(field, "value"), "ours", true, "fresh",
                                          true, "copied", true));
    }
    return fields;
}

static void inherit(hpt_store store, const char *label, const json_t *source)
{
    json_t *copy = hpt_store_instance(store, label), *inherited = json_object(), *child;
    json_auto_t *instances = json_copy(json_object_get(store.model, "things"));
    json_auto_t *handed_down = json_deep_copy(json_object_get(source, "inherited"));
    const char *its_label;
    json_object_update(inherited, handed_down);
    json_object_set_new(copy, "inherited", inherited);
    json_object_foreach (instances, its_label, child) {
        const char *kind = hpt_json_text(child, "/kind");
        if (hpt_store_parent(store, child) != source || hpt_store_is(child, "gone") ||
            !is_copied(store, source, kind))
            continue;
        if (hpt_store_is_singleton(store, child))
            json_object_set_new(hpt_store_instance(store, hpt_store_singleton(store, kind, label)),
                                "fields", copied_fields(store, child, false));
        else if (hpt_store_is(child, "live") && !hpt_store_may_be_hidden(store, child))
            json_array_append_new(hpt_array_under(inherited, kind),
                                  json_pack("{s:s, s:O, s:o}", "kind", kind, "address",
                                            json_object_get(child, "address"), "fields",
                                            copied_fields(store, child, true)));
        else
            hpt_set_flag(copy, "wild", true);
    }
}

hpt_verdict hpt_store_copy(hpt_store store, const char *source, const char *label,
                           const char *parent, const json_t *address, const hpt_write *write)
{
    json_t *from = hpt_store_instance(store, source);
    const char *kind = hpt_json_text(from, "/kind"), *holder = holder_of(store, kind, address);
    if (hpt_store_is(hpt_store_instance(store, holder), "live"))
        return collide(store, holder, write);
    if (hpt_store_is(from, "gone") && !write->deferred)
        return hpt_fail("/deleted", "%s was copied after its delete", source);
    json_t *copy =
        place(store, kind, label,
              parent ? parent : json_string_value(json_object_get(from, "parent")), address, write);
    json_object_set_new(copy, "fields", copied_fields(store, from, false));
    hpt_set_flag(copy, "used", true);
    hpt_set_flag(copy, "switched", hpt_flag(from, "switched"));
    hpt_set_flag(copy, "wild", hpt_flag(copy, "wild") || hpt_flag(from, "wild"));
    inherit(store, label, from);
    hpt_store_loosen(store, from, false);
    hpt_store_apply(store, copy, write, true);
    return hpt_pass();
}

static bool has_our_name(const json_t *fields)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)fields, name, value)
        if (g_str_has_prefix(hpt_json_text(value, ""), HPT_NAMESPACE))
            return true;
    return false;
}

hpt_verdict hpt_store_create_refused(hpt_store store, const char *kind, const char *parent,
                                     const json_t *fields, bool as_duplicate)
{
    if (!has_our_name(fields))
        return hpt_refused();
    json_t *attempt = json_pack("{s:s, s:s*, s:{}}", "kind", kind, "parent", parent, "fields"),
           *value;
    const char *name, *label, *first = NULL;
    json_object_foreach ((json_t *)fields, name, value)
        if (g_str_has_prefix(hpt_json_text(value, ""), HPT_NAMESPACE))
            hpt_store_set_field(attempt, name, value, true, false);
    json_array_append_new(json_object_get(store.model, "refused"), attempt);

    /* Whatever it is that must be unique, two instances that were sent just this both have it. */
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance) {
        if (!as_duplicate || !hpt_store_is(instance, "live") || hpt_flag(instance, "used") ||
            !hpt_store_are_siblings(store, instance, attempt) ||
            !hpt_json_equal(json_object_get(instance, "sent"), fields))
            continue;
        if (first)
            return hpt_fail("/unique",
                            "a create was refused as a duplicate, yet %s and %s were "
                            "both created from the same request",
                            first, label);
        first = label;
    }
    return hpt_refused();
}
