/* What each accepted write does to the model. */
#include "models/crud/likeness.h"
#include "models/crud/state.h"
#include "models/values.h"

#include <hippothesis/target.h>

static json_t *fields_of(const json_t *thing)
{
    return json_object_get(thing, "fields");
}

static json_t *add_thing(hpt_crud crud, const char *kind, const char *label, const char *parent)
{
    json_t *thing = json_pack("{s:s, s:s*, s:s, s:{}}", "kind", kind, "parent", parent, "state",
                              "live", "fields");
    json_object_set_new(json_object_get(crud.model, "things"), label, thing);
    return thing;
}

const char *hpt_crud_singleton(hpt_crud crud, const char *kind, const char *parent)
{
    g_autofree char *label = parent ? g_strdup_printf("%s's %s", parent, kind) : g_strdup(kind);
    if (!hpt_crud_thing(crud, label)) {
        bool is_gone = hpt_crud_is(hpt_crud_thing(crud, parent), "gone");
        hpt_crud_set_state(add_thing(crud, kind, label, parent), is_gone ? "gone" : "live");
    }
    return json_object_iter_key(json_object_iter_at(json_object_get(crud.model, "things"), label));
}

void hpt_crud_begin_write(hpt_crud crud)
{
    const char *label, *name;
    json_t *thing, *field;
    HPT_EACH_THING (crud, label, thing)
        json_object_foreach (fields_of(thing), name, field)
            hpt_set_flag(field, "newest", false);
}

static bool is_singleton(hpt_crud crud, const json_t *thing)
{
    return hpt_flag(hpt_crud_kind(crud, thing), "singleton");
}

static void forget_fields(json_t *thing)
{
    json_object_clear(fields_of(thing));
    hpt_set_flag(thing, "used", true);
}

/* Nothing is known any more of a thing and of what lies beneath it. */
static void forget(hpt_crud crud, json_t *thing)
{
    const char *label;
    json_t *other;
    if (hpt_crud_is(thing, "gone"))
        return;
    forget_fields(thing);
    json_object_del(thing, "inherited");
    hpt_set_flag(thing, "wild", true);
    hpt_crud_set_state(thing, "maybe");
    HPT_EACH_THING (crud, label, other)
        if (hpt_crud_parent(crud, other) == thing)
            forget(crud, other);
}

/* A write may move the server's own fields, and a write beneath a thing may move its counters. */
static void loosen(hpt_crud crud, json_t *thing, bool counters)
{
    const char *name;
    json_t *field;
    json_object_foreach (fields_of(thing), name, field)
        if (!hpt_flag(field, "ours") ||
            (counters && hpt_flag(hpt_crud_traits(crud, thing, name), "countable")))
            hpt_set_flag(field, "loose", true);
}

/* What the server derives for a thing's relatives may follow from a write to it. */
static void stir(hpt_crud crud, json_t *thing)
{
    const char *label;
    json_t *other;
    const json_t *refers = json_object_get(thing, "refers");
    for (size_t i = 0; i < json_array_size(refers); i++)
        loosen(crud, hpt_crud_thing(crud, json_string_value(json_array_get(refers, i))), true);
    for (json_t *above = thing; (above = hpt_crud_parent(crud, above));)
        loosen(crud, above, !is_singleton(crud, thing));
    HPT_EACH_THING (crud, label, other)
        if (other == thing || hpt_crud_parent(crud, other) == thing)
            loosen(crud, other, false);
}

void hpt_crud_bury(hpt_crud crud, const char *label)
{
    json_t *thing = hpt_crud_thing(crud, label), *other;
    json_auto_t *name = json_string(label);
    const char *its_label;
    hpt_crud_set_state(thing, "gone");
    HPT_EACH_THING (crud, its_label, other) {
        bool is_child = hpt_crud_parent(crud, other) == thing;
        if (is_child && !hpt_flag(hpt_crud_kind(crud, other), "orphans"))
            hpt_crud_bury(crud, its_label);
        else if (is_child || hpt_json_contains(json_object_get(other, "refers"), name))
            forget(crud, other);
    }
}

/* The field no longer has a value that we wrote. What it has instead is for the server to say. */
static void lose(json_t *fields, const char *name, const json_t *from, const char *why)
{
    json_object_set_new(
        fields, name,
        hpt_flag(from, "ours")
            ? json_pack("{s:O, s:s}", "shun", json_object_get(from, "value"), "why", why)
            : json_object());
}

static void lose_all(json_t *thing, const json_t *from, const char *why)
{
    json_auto_t *old = json_copy(fields_of(from));
    const char *name;
    json_t *field;
    json_object_foreach (old, name, field)
        lose(fields_of(thing), name, field, why);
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

static void set_field(json_t *thing, const char *name, const json_t *value, bool is_new,
                      bool merges)
{
    json_t *old = json_object_get(fields_of(thing), name), *before = json_object_get(old, "value");
    json_t *field = json_pack("{s:o, s:b, s:b, s:[]}", "value",
                              merged(merges && hpt_flag(old, "ours") ? before : NULL, value),
                              "ours", true, "fresh", true, "was");
    json_array_extend(json_object_get(field, "was"), json_object_get(old, "was"));
    json_array_append(json_object_get(field, "was"), before);
    hpt_set_flag(field, "newest", true);
    json_object_set(field, "overwrote", hpt_flag(old, "ours") ? before : NULL);
    hpt_set_flag(field, "was_unknown", hpt_flag(old, "was_unknown") || (!is_new && !before));
    json_object_set_new(fields_of(thing), name, field);
}

static bool is_coupled(hpt_crud crud, const json_t *thing, const char *name, const json_t *sent)
{
    const json_t *coupled = json_object_get(hpt_crud_traits(crud, thing, name), "coupled");
    for (size_t i = 0; i < json_array_size(coupled); i++)
        if (json_object_get(sent, json_string_value(json_array_get(coupled, i))))
            return true;
    return false;
}

static void apply(hpt_crud crud, json_t *thing, const hpt_write *write, bool is_new)
{
    const char *name;
    json_t *value, *fields = fields_of(thing);
    json_auto_t *before = json_copy(fields);
    json_array_extend(hpt_array_under(thing, "refers"), (json_t *)write->refers);
    stir(crud, thing);
    if (!write->fields)
        forget_fields(thing);
    /* Frameworks differ on what a PUT leaves out, unless the document gives it a default. */
    json_object_foreach (write->replaces && write->fields && !is_new ? before : NULL, name, value)
        if (!json_object_get(write->fields, name))
            lose(fields, name,
                 json_object_get(hpt_crud_traits(crud, thing, name), "default") ? value : NULL,
                 "a replace left it out, so it should have its default");
    json_object_foreach ((json_t *)write->fields, name, value) {
        const json_t *traits = hpt_crud_traits(crud, thing, name);
        set_field(thing, name, value, is_new, write->merges);
        if (hpt_flag(traits, "switch") &&
            !hpt_json_equal(json_object_get(traits, "default"), value))
            hpt_set_flag(thing, "switched", true);
    }
    json_object_foreach (fields, name, value)
        if (is_coupled(crud, thing, name, write->fields))
            hpt_set_flag(value, "loose", true);
    for (size_t i = 0; i < json_array_size(write->unknown); i++)
        json_object_set_new(fields, json_string_value(json_array_get(write->unknown, i)),
                            json_object());
    hpt_set_flag(thing, "used", hpt_flag(thing, "used") || !is_new);
}

/* A field that a thing and its singleton both show is one field, and so for two singletons. */
static void forget_overlaps(hpt_crud crud, const json_t *thing, const json_t *sent)
{
    const json_t *overlaps = json_object_get(hpt_crud_kind(crud, thing), "overlaps");
    const char *label, *name;
    json_t *other, *value;
    HPT_EACH_THING (crud, label, other) {
        if (hpt_crud_parent(crud, other) == hpt_crud_parent(crud, thing) &&
            hpt_json_contains(overlaps, json_object_get(other, "kind")))
            forget_fields(other);
        bool is_pair = (is_singleton(crud, thing) && hpt_crud_parent(crud, thing) == other) ||
                       (is_singleton(crud, other) && hpt_crud_parent(crud, other) == thing);
        json_object_foreach (is_pair ? (json_t *)sent : NULL, name, value)
            if (hpt_crud_traits(crud, other, name))
                json_object_set_new(fields_of(other), name, json_object());
        if (is_pair && is_singleton(crud, thing))
            json_object_del(fields_of(other), hpt_json_text(thing, "/kind"));
        else if (is_pair && json_object_get(sent, hpt_json_text(other, "/kind")))
            forget_fields(other);
    }
}

/* Some servers make a missing parent for a write beneath it. Then it must be there. */
static void imply_ancestors(hpt_crud crud, const json_t *thing, const char *state)
{
    const char *label;
    json_t *other;
    for (json_t *above = hpt_crud_parent(crud, thing); hpt_crud_is(above, "gone");
         above = hpt_crud_parent(crud, above)) {
        forget_fields(above);
        json_object_del(above, "inherited");
        hpt_crud_set_state(above, state);
        HPT_EACH_THING (crud, label, other) {
            if (hpt_crud_parent(crud, other) == above && is_singleton(crud, other)) {
                forget_fields(other);
                hpt_crud_set_state(other, "live");
            }
        }
    }
}

hpt_verdict hpt_crud_update(hpt_crud crud, const char *label, const hpt_write *write)
{
    json_t *thing = hpt_crud_thing(crud, label);
    if (hpt_crud_is(thing, "gone") && !write->replaces && !is_singleton(crud, thing))
        return write->deferred
                   ? hpt_pass()
                   : hpt_fail("/deleted", "a write to %s was accepted after its delete", label);
    if (hpt_crud_is(thing, "gone")) {
        imply_ancestors(crud, thing, write->deferred ? "maybe" : "implied");
        forget_fields(thing);
        json_object_del(thing, "inherited");
        json_object_del(thing, "read");
        json_object_del(thing, "listed");
        hpt_crud_set_state(thing, write->deferred ? "maybe" : "live");
    }
    apply(crud, thing, write, false);
    forget_overlaps(crud, thing, write->fields);
    return hpt_pass();
}

void hpt_crud_delete(hpt_crud crud, const char *label)
{
    json_t *thing = hpt_crud_thing(crud, label);
    stir(crud, thing);
    if (!is_singleton(crud, thing)) {
        hpt_crud_bury(crud, label);
        return;
    }
    imply_ancestors(crud, thing, "maybe");
    lose_all(thing, thing, "it was reset");
    forget_overlaps(crud, thing, fields_of(thing));
}

void hpt_crud_act(hpt_crud crud, const char *label)
{
    json_t *thing = hpt_crud_thing(crud, label);
    /* It may be the action that restores. */
    imply_ancestors(crud, thing, "maybe");
    if (hpt_crud_is(thing, "gone")) {
        const char *its_label;
        json_t *other;
        HPT_EACH_THING (crud, its_label, other)
            for (const json_t *above = other; above; above = hpt_crud_parent(crud, above))
                if (above == thing && !hpt_flag(other, "replaced"))
                    hpt_crud_set_state(other, "maybe");
    }
    stir(crud, thing);
    forget(crud, thing);
    hpt_set_flag(thing, "switched", true);
    hpt_set_flag(hpt_crud_parent(crud, thing), "wild", true);
}

void hpt_crud_stray(hpt_crud crud, const char *label)
{
    hpt_set_flag(hpt_crud_thing(crud, label), "strayed", true);
}

void hpt_crud_create_lost(hpt_crud crud, const char *kind)
{
    const char *label;
    json_t *thing;
    hpt_set_flag(crud.model, "wild", true);
    HPT_EACH_THING (crud, label, thing) {
        if (hpt_text_is(thing, "/kind", kind) && hpt_flag(hpt_crud_kind(crud, thing), "named")) {
            hpt_crud_set_state(thing, "maybe");
            forget_fields(thing);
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
    lose_all(hpt_crud_thing(crud, label), old, why);
    json_object_foreach (things, its_label, other)
        if (hpt_crud_parent(crud, other) == old && is_singleton(crud, other))
            lose_all(hpt_crud_thing(crud,
                                    hpt_crud_singleton(crud, hpt_json_text(other, "/kind"), label)),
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
    json_t *thing = add_thing(crud, kind, label, parent);
    const char *its_label;
    json_object_set_new(thing, "address", json_deep_copy(address));
    HPT_EACH_THING (crud, its_label, other)
        if (hpt_text_is(other, "/kind", kind) && hpt_crud_is(other, "gone"))
            json_array_append(hpt_array_under(thing, "follows"), (json_t *)hpt_crud_id(other));
    if (old)
        succeed(crud, label, old);
    imply_ancestors(crud, thing, write->deferred ? "maybe" : "implied");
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
    apply(crud, thing, write, true);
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
    json_object_foreach (fields_of(source), name, field) {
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
        if (is_singleton(crud, child))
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
    loosen(crud, from, false);
    apply(crud, copy, write, true);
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
            set_field(attempt, name, value, true, false);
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
