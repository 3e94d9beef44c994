/* What an accepted write to an existing thing does to the model. */
#include "models/store/writes.h"

#include "util/json_edit.h"

json_t *hpt_crud_add_thing(hpt_crud crud, const char *kind, const char *label, const char *parent)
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
        hpt_crud_set_state(hpt_crud_add_thing(crud, kind, label, parent),
                           is_gone ? "gone" : "live");
    }
    return json_object_iter_key(json_object_iter_at(json_object_get(crud.model, "things"), label));
}

void hpt_crud_begin_write(hpt_crud crud)
{
    const char *label, *name;
    json_t *thing, *field;
    HPT_EACH_THING (crud, label, thing)
        json_object_foreach (hpt_crud_fields(thing), name, field)
            hpt_set_flag(field, "newest", false);
}

void hpt_crud_forget_fields(json_t *thing)
{
    json_object_clear(hpt_crud_fields(thing));
    hpt_set_flag(thing, "used", true);
}

/* Nothing is known any more of a thing and of what lies beneath it. */
static void forget(hpt_crud crud, json_t *thing)
{
    const char *label;
    json_t *other;
    if (hpt_crud_is(thing, "gone"))
        return;
    hpt_crud_forget_fields(thing);
    json_object_del(thing, "inherited");
    hpt_set_flag(thing, "wild", true);
    hpt_crud_set_state(thing, "maybe");
    HPT_EACH_THING (crud, label, other)
        if (hpt_crud_parent(crud, other) == thing)
            forget(crud, other);
}

void hpt_crud_loosen(hpt_crud crud, json_t *thing, bool counters)
{
    const char *name;
    json_t *field;
    json_object_foreach (hpt_crud_fields(thing), name, field)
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
        hpt_crud_loosen(crud, hpt_crud_thing(crud, json_string_value(json_array_get(refers, i))),
                        true);
    for (json_t *above = thing; (above = hpt_crud_parent(crud, above));)
        hpt_crud_loosen(crud, above, !hpt_crud_is_singleton(crud, thing));
    HPT_EACH_THING (crud, label, other)
        if (other == thing || hpt_crud_parent(crud, other) == thing)
            hpt_crud_loosen(crud, other, false);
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

void hpt_crud_lose_all(json_t *thing, const json_t *from, const char *why)
{
    json_auto_t *old = json_copy(hpt_crud_fields(from));
    const char *name;
    json_t *field;
    json_object_foreach (old, name, field)
        lose(hpt_crud_fields(thing), name, field, why);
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

void hpt_crud_set_field(json_t *thing, const char *name, const json_t *value, bool is_new,
                        bool merges)
{
    json_t *old = json_object_get(hpt_crud_fields(thing), name),
           *before = json_object_get(old, "value");
    json_t *field = json_pack("{s:o, s:b, s:b, s:[]}", "value",
                              merged(merges && hpt_flag(old, "ours") ? before : NULL, value),
                              "ours", true, "fresh", true, "was");
    json_array_extend(json_object_get(field, "was"), json_object_get(old, "was"));
    json_array_append(json_object_get(field, "was"), before);
    hpt_set_flag(field, "newest", true);
    json_object_set(field, "overwrote", hpt_flag(old, "ours") ? before : NULL);
    hpt_set_flag(field, "was_unknown", hpt_flag(old, "was_unknown") || (!is_new && !before));
    json_object_set_new(hpt_crud_fields(thing), name, field);
}

static bool is_coupled(hpt_crud crud, const json_t *thing, const char *name, const json_t *sent)
{
    const json_t *coupled = json_object_get(hpt_crud_traits(crud, thing, name), "coupled");
    for (size_t i = 0; i < json_array_size(coupled); i++)
        if (json_object_get(sent, json_string_value(json_array_get(coupled, i))))
            return true;
    return false;
}

void hpt_crud_apply(hpt_crud crud, json_t *thing, const hpt_write *write, bool is_new)
{
    const char *name;
    json_t *value, *fields = hpt_crud_fields(thing);
    json_auto_t *before = json_copy(fields);
    json_array_extend(hpt_array_under(thing, "refers"), (json_t *)write->refers);
    stir(crud, thing);
    if (!write->fields)
        hpt_crud_forget_fields(thing);
    /* Frameworks differ on what a PUT leaves out, unless the document gives it a default. */
    json_object_foreach (write->replaces && write->fields && !is_new ? before : NULL, name, value)
        if (!json_object_get(write->fields, name))
            lose(fields, name,
                 json_object_get(hpt_crud_traits(crud, thing, name), "default") ? value : NULL,
                 "a replace left it out, so it should have its default");
    json_object_foreach ((json_t *)write->fields, name, value) {
        const json_t *traits = hpt_crud_traits(crud, thing, name);
        hpt_crud_set_field(thing, name, value, is_new, write->merges);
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
            hpt_crud_forget_fields(other);
        bool is_pair =
            (hpt_crud_is_singleton(crud, thing) && hpt_crud_parent(crud, thing) == other) ||
            (hpt_crud_is_singleton(crud, other) && hpt_crud_parent(crud, other) == thing);
        json_object_foreach (is_pair ? (json_t *)sent : NULL, name, value)
            if (hpt_crud_traits(crud, other, name))
                json_object_set_new(hpt_crud_fields(other), name, json_object());
        if (is_pair && hpt_crud_is_singleton(crud, thing))
            json_object_del(hpt_crud_fields(other), hpt_json_text(thing, "/kind"));
        else if (is_pair && json_object_get(sent, hpt_json_text(other, "/kind")))
            hpt_crud_forget_fields(other);
    }
}

void hpt_crud_imply_ancestors(hpt_crud crud, const json_t *thing, const char *state)
{
    const char *label;
    json_t *other;
    for (json_t *above = hpt_crud_parent(crud, thing); hpt_crud_is(above, "gone");
         above = hpt_crud_parent(crud, above)) {
        hpt_crud_forget_fields(above);
        json_object_del(above, "inherited");
        hpt_crud_set_state(above, state);
        HPT_EACH_THING (crud, label, other) {
            if (hpt_crud_parent(crud, other) == above && hpt_crud_is_singleton(crud, other)) {
                hpt_crud_forget_fields(other);
                hpt_crud_set_state(other, "live");
            }
        }
    }
}

hpt_verdict hpt_crud_update(hpt_crud crud, const char *label, const hpt_write *write)
{
    json_t *thing = hpt_crud_thing(crud, label);
    if (hpt_crud_is(thing, "gone") && !write->replaces && !hpt_crud_is_singleton(crud, thing))
        return write->deferred
                   ? hpt_pass()
                   : hpt_fail("/deleted", "a write to %s was accepted after its delete", label);
    if (hpt_crud_is(thing, "gone")) {
        hpt_crud_imply_ancestors(crud, thing, write->deferred ? "maybe" : "implied");
        hpt_crud_forget_fields(thing);
        json_object_del(thing, "inherited");
        json_object_del(thing, "read");
        json_object_del(thing, "listed");
        hpt_crud_set_state(thing, write->deferred ? "maybe" : "live");
    }
    hpt_crud_apply(crud, thing, write, false);
    forget_overlaps(crud, thing, write->fields);
    return hpt_pass();
}

void hpt_crud_delete(hpt_crud crud, const char *label)
{
    json_t *thing = hpt_crud_thing(crud, label);
    stir(crud, thing);
    if (!hpt_crud_is_singleton(crud, thing)) {
        hpt_crud_bury(crud, label);
        return;
    }
    hpt_crud_imply_ancestors(crud, thing, "maybe");
    hpt_crud_lose_all(thing, thing, "it was reset");
    forget_overlaps(crud, thing, hpt_crud_fields(thing));
}

void hpt_crud_act(hpt_crud crud, const char *label)
{
    json_t *thing = hpt_crud_thing(crud, label);
    /* It may be the action that restores. */
    hpt_crud_imply_ancestors(crud, thing, "maybe");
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
