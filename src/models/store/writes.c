/* What an accepted write to an existing instance does to the model. */
#include "models/store/writes.h"

#include "util/json_edit.h"

json_t *hpt_store_add_instance(hpt_store store, const char *kind, const char *label,
                               const char *parent)
{
    json_t *instance = json_pack("{s:s, s:s*, s:s, s:{}}", "kind", kind, "parent", parent, "state",
                                 "live", "fields");
    json_object_set_new(json_object_get(store.model, "things"), label, instance);
    return instance;
}

const char *hpt_store_singleton(hpt_store store, const char *kind, const char *parent)
{
    g_autofree char *label = parent ? g_strdup_printf("%s's %s", parent, kind) : g_strdup(kind);
    if (!hpt_store_instance(store, label)) {
        bool is_gone = hpt_store_is(hpt_store_instance(store, parent), "gone");
        hpt_store_set_state(hpt_store_add_instance(store, kind, label, parent),
                            is_gone ? "gone" : "live");
    }
    return json_object_iter_key(json_object_iter_at(json_object_get(store.model, "things"), label));
}

void hpt_store_begin_write(hpt_store store)
{
    const char *label, *name;
    json_t *instance, *field;
    HPT_EACH_INSTANCE (store, label, instance)
        json_object_foreach (hpt_store_fields(instance), name, field)
            hpt_set_flag(field, "newest", false);
}

void hpt_store_forget_fields(json_t *instance)
{
    json_object_clear(hpt_store_fields(instance));
    hpt_set_flag(instance, "used", true);
}

/* Nothing is known any more of an instance and of what lies beneath it. */
static void forget(hpt_store store, json_t *instance)
{
    const char *label;
    json_t *other;
    if (hpt_store_is(instance, "gone"))
        return;
    hpt_store_forget_fields(instance);
    json_object_del(instance, "inherited");
    hpt_set_flag(instance, "wild", true);
    hpt_store_set_state(instance, "maybe");
    HPT_EACH_INSTANCE (store, label, other)
        if (hpt_store_parent(store, other) == instance)
            forget(store, other);
}

void hpt_store_loosen(hpt_store store, json_t *instance, bool counters)
{
    const char *name;
    json_t *field;
    json_object_foreach (hpt_store_fields(instance), name, field)
        if (!hpt_flag(field, "ours") ||
            (counters && hpt_flag(hpt_store_traits(store, instance, name), "countable")))
            hpt_set_flag(field, "loose", true);
}

/* What the server derives for an instance's relatives may follow from a write to it. */
static void stir(hpt_store store, json_t *instance)
{
    const char *label;
    json_t *other;
    const json_t *refers = json_object_get(instance, "refers");
    for (size_t i = 0; i < json_array_size(refers); i++)
        hpt_store_loosen(
            store, hpt_store_instance(store, json_string_value(json_array_get(refers, i))), true);
    for (json_t *above = instance; (above = hpt_store_parent(store, above));)
        hpt_store_loosen(store, above, !hpt_store_is_singleton(store, instance));
    HPT_EACH_INSTANCE (store, label, other)
        if (other == instance || hpt_store_parent(store, other) == instance)
            hpt_store_loosen(store, other, false);
}

void hpt_store_bury(hpt_store store, const char *label)
{
    json_t *instance = hpt_store_instance(store, label), *other;
    json_auto_t *name = json_string(label);
    const char *its_label;
    hpt_store_set_state(instance, "gone");
    HPT_EACH_INSTANCE (store, its_label, other) {
        bool is_child = hpt_store_parent(store, other) == instance;
        if (is_child && !hpt_flag(hpt_store_kind(store, other), "orphans"))
            hpt_store_bury(store, its_label);
        else if (is_child || hpt_json_contains(json_object_get(other, "refers"), name))
            forget(store, other);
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

void hpt_store_lose_all(json_t *instance, const json_t *from, const char *why)
{
    json_auto_t *old = json_copy(hpt_store_fields(from));
    const char *name;
    json_t *field;
    json_object_foreach (old, name, field)
        lose(hpt_store_fields(instance), name, field, why);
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

void hpt_store_set_field(json_t *instance, const char *name, const json_t *value, bool is_new,
                         bool merges)
{
    json_t *old = json_object_get(hpt_store_fields(instance), name),
           *before = json_object_get(old, "value");
    json_t *field = json_pack("{s:o, s:b, s:b, s:[]}", "value",
                              merged(merges && hpt_flag(old, "ours") ? before : NULL, value),
                              "ours", true, "fresh", true, "was");
    json_array_extend(json_object_get(field, "was"), json_object_get(old, "was"));
    json_array_append(json_object_get(field, "was"), before);
    hpt_set_flag(field, "newest", true);
    json_object_set(field, "overwrote", hpt_flag(old, "ours") ? before : NULL);
    hpt_set_flag(field, "was_unknown", hpt_flag(old, "was_unknown") || (!is_new && !before));
    json_object_set_new(hpt_store_fields(instance), name, field);
}

static bool is_coupled(hpt_store store, const json_t *instance, const char *name,
                       const json_t *sent)
{
    const json_t *coupled = json_object_get(hpt_store_traits(store, instance, name), "coupled");
    for (size_t i = 0; i < json_array_size(coupled); i++)
        if (json_object_get(sent, json_string_value(json_array_get(coupled, i))))
            return true;
    return false;
}

void hpt_store_apply(hpt_store store, json_t *instance, const hpt_write *write, bool is_new)
{
    const char *name;
    json_t *value, *fields = hpt_store_fields(instance);
    json_auto_t *before = json_copy(fields);
    json_array_extend(hpt_array_under(instance, "refers"), (json_t *)write->refers);
    stir(store, instance);
    if (!write->fields)
        hpt_store_forget_fields(instance);
    /* Frameworks differ on what a PUT leaves out, unless the document gives it a default. */
    json_object_foreach (write->replaces && write->fields && !is_new ? before : NULL, name, value)
        if (!json_object_get(write->fields, name))
            lose(fields, name,
                 json_object_get(hpt_store_traits(store, instance, name), "default") ? value : NULL,
                 "a replace left it out, so it should have its default");
    json_object_foreach ((json_t *)write->fields, name, value) {
        const json_t *traits = hpt_store_traits(store, instance, name);
        hpt_store_set_field(instance, name, value, is_new, write->merges);
        if (hpt_flag(traits, "switch") &&
            !hpt_json_equal(json_object_get(traits, "default"), value))
            hpt_set_flag(instance, "switched", true);
    }
    json_object_foreach (fields, name, value)
        if (is_coupled(store, instance, name, write->fields))
            hpt_set_flag(value, "loose", true);
    for (size_t i = 0; i < json_array_size(write->unknown); i++)
        json_object_set_new(fields, json_string_value(json_array_get(write->unknown, i)),
                            json_object());
    hpt_set_flag(instance, "used", hpt_flag(instance, "used") || !is_new);
}

/* A field that an instance and its singleton both show is one field, and so for two singletons. */
static void forget_overlaps(hpt_store store, const json_t *instance, const json_t *sent)
{
    const json_t *overlaps = json_object_get(hpt_store_kind(store, instance), "overlaps");
    const char *label, *name;
    json_t *other, *value;
    HPT_EACH_INSTANCE (store, label, other) {
        if (hpt_store_parent(store, other) == hpt_store_parent(store, instance) &&
            hpt_json_contains(overlaps, json_object_get(other, "kind")))
            hpt_store_forget_fields(other);
        bool is_pair =
            (hpt_store_is_singleton(store, instance) &&
             hpt_store_parent(store, instance) == other) ||
            (hpt_store_is_singleton(store, other) && hpt_store_parent(store, other) == instance);
        json_object_foreach (is_pair ? (json_t *)sent : NULL, name, value)
            if (hpt_store_traits(store, other, name))
                json_object_set_new(hpt_store_fields(other), name, json_object());
        if (is_pair && hpt_store_is_singleton(store, instance))
            json_object_del(hpt_store_fields(other), hpt_json_text(instance, "/kind"));
        else if (is_pair && json_object_get(sent, hpt_json_text(other, "/kind")))
            hpt_store_forget_fields(other);
    }
}

void hpt_store_imply_ancestors(hpt_store store, const json_t *instance, const char *state)
{
    const char *label;
    json_t *other;
    for (json_t *above = hpt_store_parent(store, instance); hpt_store_is(above, "gone");
         above = hpt_store_parent(store, above)) {
        hpt_store_forget_fields(above);
        json_object_del(above, "inherited");
        hpt_store_set_state(above, state);
        HPT_EACH_INSTANCE (store, label, other) {
            if (hpt_store_parent(store, other) == above && hpt_store_is_singleton(store, other)) {
                hpt_store_forget_fields(other);
                hpt_store_set_state(other, "live");
            }
        }
    }
}

hpt_verdict hpt_store_update(hpt_store store, const char *label, const hpt_write *write)
{
    json_t *instance = hpt_store_instance(store, label);
    if (hpt_store_is(instance, "gone") && !write->replaces &&
        !hpt_store_is_singleton(store, instance))
        return write->deferred
                   ? hpt_pass()
                   : hpt_fail("/deleted", "a write to %s was accepted after its delete", label);
    if (hpt_store_is(instance, "gone")) {
        hpt_store_imply_ancestors(store, instance, write->deferred ? "maybe" : "implied");
        hpt_store_forget_fields(instance);
        json_object_del(instance, "inherited");
        json_object_del(instance, "read");
        json_object_del(instance, "listed");
        hpt_store_set_state(instance, write->deferred ? "maybe" : "live");
    }
    hpt_store_apply(store, instance, write, false);
    forget_overlaps(store, instance, write->fields);
    return hpt_pass();
}

void hpt_store_delete(hpt_store store, const char *label)
{
    json_t *instance = hpt_store_instance(store, label);
    stir(store, instance);
    if (!hpt_store_is_singleton(store, instance)) {
        hpt_store_bury(store, label);
        return;
    }
    hpt_store_imply_ancestors(store, instance, "maybe");
    hpt_store_lose_all(instance, instance, "it was reset");
    forget_overlaps(store, instance, hpt_store_fields(instance));
}

void hpt_store_act(hpt_store store, const char *label)
{
    json_t *instance = hpt_store_instance(store, label);
    /* It may be the action that restores. */
    hpt_store_imply_ancestors(store, instance, "maybe");
    if (hpt_store_is(instance, "gone")) {
        const char *its_label;
        json_t *other;
        HPT_EACH_INSTANCE (store, its_label, other)
            for (const json_t *above = other; above; above = hpt_store_parent(store, above))
                if (above == instance && !hpt_flag(other, "replaced"))
                    hpt_store_set_state(other, "maybe");
    }
    stir(store, instance);
    forget(store, instance);
    hpt_set_flag(instance, "switched", true);
    hpt_set_flag(hpt_store_parent(store, instance), "wild", true);
}

void hpt_store_stray(hpt_store store, const char *label)
{
    hpt_set_flag(hpt_store_instance(store, label), "strayed", true);
}
