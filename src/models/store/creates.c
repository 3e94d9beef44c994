/* What creates and copies do to the model. */
#include "models/store/writes.h"
#include "util/json_edit.h"

#include <hippothesis/target.h>

void hpt_crud_create_lost(hpt_crud crud, const char *kind)
{
    const char *label;
    json_t *thing;
    hpt_set_flag(crud.model, "wild", true);
    HPT_EACH_THING (crud, label, thing) {
        if (hpt_text_is(thing, "/kind", kind) && hpt_flag(hpt_crud_kind(crud, thing), "named")) {
            hpt_crud_set_state(thing, "maybe");
            hpt_crud_forget_fields(thing);
        }
    }
}

/* A thing at the address of a deleted one must not have what that one had. */
static void succeed(hpt_crud crud, const char *label, json_t *old)
{
    static const char why[] = "that value was written to a deleted one with the same id";
    json_auto_t *things = json_copy(json_object_get(crud.model, "things"));
    const char *its_label;
    json_t *other;
    hpt_set_flag(old, "replaced", true);
    hpt_set_flag(hpt_crud_thing(crud, label), "wild", !hpt_crud_is(old, "gone"));
    if (!hpt_crud_is(old, "gone"))
        return;
    hpt_crud_lose_all(hpt_crud_thing(crud, label), old, why);
    json_object_foreach (things, its_label, other)
        if (hpt_crud_parent(crud, other) == old && hpt_crud_is_singleton(crud, other))
            hpt_crud_lose_all(hpt_crud_thing(crud, hpt_crud_singleton(
                                                       crud, hpt_json_text(other, "/kind"), label)),
                              other, why);
}

static const char *holder_of(hpt_crud crud, const char *kind, const json_t *address)
{
    const char *label;
    json_t *thing;
    HPT_EACH_THING (crud, label, thing)
        if (hpt_text_is(thing, "/kind", kind) && !hpt_flag(thing, "replaced") &&
            hpt_json_equal(json_object_get(thing, "address"), address))
            return label;
    return NULL;
}

/* If a create changed what was there, the next read of that will show it. */
static hpt_verdict collide(hpt_crud crud, const char *holder, const hpt_write *write)
{
    if (write->claims_new)
        return hpt_fail("/taken", "a create was answered as new, with the id that %s has", holder);
    return write->replaces ? hpt_refused_if(true, hpt_crud_update(crud, holder, write))
                           : hpt_refused();
}

static json_t *place(hpt_crud crud, const char *kind, const char *label, const char *parent,
                     const json_t *address, const hpt_write *write)
{
    json_t *old = hpt_crud_thing(crud, holder_of(crud, kind, address)), *other;
    json_t *thing = hpt_crud_add_thing(crud, kind, label, parent);
    const char *its_label;
    json_object_set_new(thing, "address", json_deep_copy(address));
    HPT_EACH_THING (crud, its_label, other)
        if (hpt_text_is(other, "/kind", kind) && hpt_crud_is(other, "gone"))
            json_array_append(hpt_array_under(thing, "follows"), (json_t *)hpt_crud_id(other));
    if (old)
        succeed(crud, label, old);
    hpt_crud_imply_ancestors(crud, thing, write->deferred ? "maybe" : "implied");
    /* It may have taken the place of a child that its parent has from a source. */
    json_t *inherited =
        json_object_get(json_object_get(hpt_crud_parent(crud, thing), "inherited"), kind);
    for (size_t i = json_array_size(inherited); i-- > 0;)
        if (hpt_json_equal(hpt_crud_id(json_array_get(inherited, i)), hpt_crud_id(thing)) &&
            write->replaces)
            json_array_remove(inherited, i);
    return thing;
}

hpt_verdict hpt_crud_create(hpt_crud crud, const char *kind, const char *label, const char *parent,
                            const json_t *address, const hpt_write *write)
{
    const char *holder = holder_of(crud, kind, address);
    if (hpt_crud_is(hpt_crud_thing(crud, holder), "live"))
        return collide(crud, holder, write);
    json_t *thing = place(crud, kind, label, parent, address, write);
    json_object_set_new(thing, "sent", json_deep_copy(write->fields));
    hpt_crud_apply(crud, thing, write, true);
    return hpt_pass();
}

static bool is_copied(hpt_crud crud, const json_t *source, const char *name)
{
    json_auto_t *key = json_string(name);
    return !hpt_json_contains(json_object_get(hpt_crud_kind(crud, source), "not_copied"), key);
}

/* The values that we wrote to a source, as fields that a copy of it must have (new). */
static json_t *copied_fields(hpt_crud crud, const json_t *source, bool with_names)
{
    json_t *fields = json_object(), *field;
    const char *name;
    json_object_foreach (hpt_crud_fields(source), name, field) {
        const json_t *traits = hpt_crud_traits(crud, source, name);
        if (hpt_flag(field, "ours") && !hpt_flag(field, "loose") && is_copied(crud, source, name) &&
            !hpt_text_is(hpt_crud_kind(crud, source), "/id", name) &&
            (with_names || !(hpt_flag(traits, "name") || hpt_flag(traits, "slug"))))
            json_object_set_new(fields, name,
                                json_pack("{s:O, s:b, s:b, s:b}", "value",
                                          json_object_get(field, "value"), "ours", true, "fresh",
                                          true, "copied", true));
    }
    return fields;
}

static void inherit(hpt_crud crud, const char *label, const json_t *source)
{
    json_t *copy = hpt_crud_thing(crud, label), *inherited = json_object(), *child;
    json_auto_t *things = json_copy(json_object_get(crud.model, "things"));
    json_auto_t *handed_down = json_deep_copy(json_object_get(source, "inherited"));
    const char *its_label;
    json_object_update(inherited, handed_down);
    json_object_set_new(copy, "inherited", inherited);
    json_object_foreach (things, its_label, child) {
        const char *kind = hpt_json_text(child, "/kind");
        if (hpt_crud_parent(crud, child) != source || hpt_crud_is(child, "gone") ||
            !is_copied(crud, source, kind))
            continue;
        if (hpt_crud_is_singleton(crud, child))
            json_object_set_new(hpt_crud_thing(crud, hpt_crud_singleton(crud, kind, label)),
                                "fields", copied_fields(crud, child, false));
        else if (hpt_crud_is(child, "live") && !hpt_crud_may_be_hidden(crud, child))
            json_array_append_new(hpt_array_under(inherited, kind),
                                  json_pack("{s:s, s:O, s:o}", "kind", kind, "address",
                                            json_object_get(child, "address"), "fields",
                                            copied_fields(crud, child, true)));
        else
            hpt_set_flag(copy, "wild", true);
    }
}

hpt_verdict hpt_crud_copy(hpt_crud crud, const char *source, const char *label, const char *parent,
                          const json_t *address, const hpt_write *write)
{
    json_t *from = hpt_crud_thing(crud, source);
    const char *kind = hpt_json_text(from, "/kind"), *holder = holder_of(crud, kind, address);
    if (hpt_crud_is(hpt_crud_thing(crud, holder), "live"))
        return collide(crud, holder, write);
    if (hpt_crud_is(from, "gone") && !write->deferred)
        return hpt_fail("/deleted", "%s was copied after its delete", source);
    json_t *copy =
        place(crud, kind, label,
              parent ? parent : json_string_value(json_object_get(from, "parent")), address, write);
    json_object_set_new(copy, "fields", copied_fields(crud, from, false));
    hpt_set_flag(copy, "used", true);
    hpt_set_flag(copy, "switched", hpt_flag(from, "switched"));
    hpt_set_flag(copy, "wild", hpt_flag(copy, "wild") || hpt_flag(from, "wild"));
    inherit(crud, label, from);
    hpt_crud_loosen(crud, from, false);
    hpt_crud_apply(crud, copy, write, true);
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

hpt_verdict hpt_crud_create_refused(hpt_crud crud, const char *kind, const char *parent,
                                    const json_t *fields, bool as_duplicate)
{
    if (!has_our_name(fields))
        return hpt_refused();
    json_t *attempt = json_pack("{s:s, s:s*, s:{}}", "kind", kind, "parent", parent, "fields"),
           *value;
    const char *name, *label, *first = NULL;
    json_object_foreach ((json_t *)fields, name, value)
        if (g_str_has_prefix(hpt_json_text(value, ""), HPT_NAMESPACE))
            hpt_crud_set_field(attempt, name, value, true, false);
    json_array_append_new(json_object_get(crud.model, "refused"), attempt);

    /* Whatever it is that must be unique, two things that were sent just this both have it. */
    json_t *thing;
    HPT_EACH_THING (crud, label, thing) {
        if (!as_duplicate || !hpt_crud_is(thing, "live") || hpt_flag(thing, "used") ||
            !hpt_crud_are_siblings(crud, thing, attempt) ||
            !hpt_json_equal(json_object_get(thing, "sent"), fields))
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
