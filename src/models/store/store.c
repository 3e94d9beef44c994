#include "models/store/store.h"

#include "util/macros.h"

#include <hippothesis/target.h>

/* An id of this many characters is not given out twice. */
#define UNIQUE_LENGTH 16

/* A model is never saved, so one character will do for a key. */
#define SPELLED(key) ((const char[]){(char)('A' + (key)), 0})

json_t *hpt_get(const json_t *holder, hpt_store_key key)
{
    return json_object_get(holder, SPELLED(key));
}

void hpt_put(json_t *holder, hpt_store_key key, json_t *value)
{
    if (value)
        json_object_set_new(holder, SPELLED(key), value);
    else
        json_object_del(holder, SPELLED(key));
}

bool hpt_flag(const json_t *holder, hpt_store_key key)
{
    return json_is_true(hpt_get(holder, key));
}

void hpt_set_flag(json_t *holder, hpt_store_key key, bool value)
{
    hpt_put(holder, key, value ? json_true() : NULL);
}

json_t *hpt_store_new(void)
{
    json_t *model = json_object();
    for (hpt_store_key key = HPT_KEY_INSTANCES; key <= HPT_KEY_NOTES; key++)
        hpt_put(model, key, json_object());
    return model;
}

json_t *hpt_store_new_instance(hpt_store store, const hpt_kind *kind, const char *parent)
{
    json_t *instance = json_object();
    hpt_put(instance, HPT_KEY_KIND, json_integer(kind - store.kinds));
    hpt_put(instance, HPT_KEY_PARENT, json_string(parent));
    hpt_put(instance, HPT_KEY_FIELDS, json_object());
    hpt_put(instance, HPT_KEY_REFERS, json_array());
    hpt_store_set_state(instance, HPT_LIVE);
    return instance;
}

void hpt_enrol(json_t *holder, hpt_store_key set, const json_t *instance)
{
    json_object_set_new(hpt_get(holder, set), json_string_value(hpt_get(instance, HPT_KEY_LABEL)),
                        json_true());
}

/* The key (new) of HPT_KEY_HOLDERS. */
static char *place_of(const hpt_kind *kind, const json_t *address)
{
    g_autofree char *text = hpt_json_dump(address);
    return g_strconcat(kind->name, text, NULL);
}

void hpt_store_insert(hpt_store store, const char *label, json_t *instance)
{
    g_autofree char *place =
        place_of(hpt_store_kind(store, instance), hpt_get(instance, HPT_KEY_ADDRESS));
    hpt_put(instance, HPT_KEY_LABEL, json_string(label));
    hpt_put(instance, HPT_KEY_DEPENDENTS, json_object());
    json_object_set_new(hpt_get(store.model, HPT_KEY_INSTANCES), label, instance);
    if (hpt_get(instance, HPT_KEY_ADDRESS))
        json_object_set_new(hpt_get(store.model, HPT_KEY_HOLDERS), place, json_string(label));
    hpt_enrol(hpt_store_parent(store, instance), HPT_KEY_DEPENDENTS, instance);
    hpt_enrol(store.model, HPT_KEY_RECENT, instance);
    hpt_store_clear_of_suspicion(store, instance);
}

void hpt_store_clear_of_suspicion(hpt_store store, json_t *instance)
{
    if (!json_object_size(hpt_get(store.model, HPT_KEY_SUSPECTS)))
        return;
    hpt_set_flag(instance, HPT_KEY_CLEARED, true);
    hpt_enrol(store.model, HPT_KEY_RECENT, instance);
}

json_t *hpt_store_save(hpt_store store, const char *label)
{
    json_t *saved = json_object();
    for (hpt_store_key key = HPT_KEY_INITIAL; key <= HPT_KEY_NOTES; key++)
        hpt_put(saved, key, json_deep_copy(hpt_get(store.model, key)));
    hpt_put(saved, HPT_KEY_INSTANCES,
            label ? json_pack("{s:o*}", label, json_deep_copy(hpt_store_instance(store, label)))
                  : json_deep_copy(hpt_get(store.model, HPT_KEY_INSTANCES)));
    return saved;
}

void hpt_store_restore(hpt_store store, const json_t *saved)
{
    for (hpt_store_key key = HPT_KEY_INITIAL; key <= HPT_KEY_NOTES; key++)
        hpt_put(store.model, key, json_incref(hpt_get(saved, key)));
    json_object_update(hpt_get(store.model, HPT_KEY_INSTANCES), hpt_get(saved, HPT_KEY_INSTANCES));
}

char *hpt_store_singleton_label(const hpt_kind *kind, const char *parent)
{
    return parent ? g_strdup_printf("%s's %s", parent, kind->name) : g_strdup(kind->name);
}

const char *hpt_store_singleton(hpt_store store, const hpt_kind *kind, const char *parent)
{
    json_t *instances = hpt_get(store.model, HPT_KEY_INSTANCES);
    g_autofree char *label = hpt_store_singleton_label(kind, parent);
    if (!json_object_get(instances, label)) {
        json_t *instance = hpt_store_new_instance(store, kind, parent);
        if (hpt_store_state(hpt_store_instance(store, parent)) == HPT_GONE)
            hpt_store_set_state(instance, HPT_GONE);
        hpt_store_insert(store, label, instance);
    }
    return json_object_iter_key(json_object_iter_at(instances, label));
}

json_t *hpt_store_instance(hpt_store store, const char *label)
{
    return json_object_get(hpt_get(store.model, HPT_KEY_INSTANCES), label);
}

json_t *hpt_store_parent(hpt_store store, const json_t *instance)
{
    return hpt_store_instance(store, json_string_value(hpt_get(instance, HPT_KEY_PARENT)));
}

const hpt_kind *hpt_store_kind(hpt_store store, const json_t *instance)
{
    return &store.kinds[json_integer_value(hpt_get(instance, HPT_KEY_KIND))];
}

const json_t *hpt_store_id(const json_t *instance)
{
    const json_t *address = hpt_get(instance, HPT_KEY_ADDRESS);
    return json_array_get(address, json_array_size(address) - 1);
}

json_t *hpt_store_field(const json_t *instance, const char *name)
{
    return json_object_get(hpt_get(instance, HPT_KEY_FIELDS), name);
}

hpt_existence hpt_store_state(const json_t *instance)
{
    return (hpt_existence)json_integer_value(hpt_get(instance, HPT_KEY_STATE));
}

void hpt_store_set_state(json_t *instance, hpt_existence state)
{
    hpt_put(instance, HPT_KEY_STATE, json_integer(state));
}

const hpt_traits *hpt_store_traits(hpt_store store, const json_t *instance, const char *field)
{
    static const hpt_traits undeclared;
    const hpt_kind *kind = hpt_store_kind(store, instance);
    for (size_t i = 0; instance && i < kind->field_count; i++)
        if (g_str_equal(kind->fields[i].name, field))
            return &kind->fields[i];
    return &undeclared;
}

json_t *hpt_store_values(const json_t *instance)
{
    json_t *values = json_object(), *field;
    const char *name;
    HPT_EACH_FIELD (instance, name, field)
        if (hpt_flag(field, HPT_KEY_OURS))
            json_object_set(values, name, hpt_get(field, HPT_KEY_VALUE));
    return values;
}

const char *hpt_store_holder(hpt_store store, const hpt_kind *kind, const json_t *address)
{
    g_autofree char *place = place_of(kind, address);
    const char *label =
        json_string_value(json_object_get(hpt_get(store.model, HPT_KEY_HOLDERS), place));
    /* The label as the instances have it, which lasts when a newer one takes the address. */
    return json_object_iter_key(
        json_object_iter_at(hpt_get(store.model, HPT_KEY_INSTANCES), label));
}

bool hpt_store_are_siblings(hpt_store store, const json_t *a, const json_t *b)
{
    return hpt_store_kind(store, a) == hpt_store_kind(store, b) &&
           hpt_json_equal(hpt_get(hpt_store_parent(store, a), HPT_KEY_ADDRESS),
                          hpt_get(hpt_store_parent(store, b), HPT_KEY_ADDRESS));
}

/* A server that counts has moved past a deleted id once it has given us a higher one. */
static bool is_past_reuse(hpt_store store, const json_t *instance)
{
    const json_t *id = hpt_store_id(instance);
    const char *label;
    json_t *other;
    if (json_string_length(id) >= UNIQUE_LENGTH || strstr(hpt_json_text(id, ""), HPT_NAMESPACE))
        return true;
    HPT_EACH_INSTANCE (store, label, other)
        if (hpt_store_state(other) == HPT_LIVE &&
            hpt_store_kind(store, other) == hpt_store_kind(store, instance) &&
            hpt_json_contains(hpt_get(other, HPT_KEY_FOLLOWS), id) &&
            hpt_json_compare(hpt_store_id(other), id) > 0)
            return true;
    return false;
}

bool hpt_store_is_ours(hpt_store store, const char *label)
{
    const json_t *instance = hpt_store_instance(store, label);
    for (; instance && !hpt_flag(instance, HPT_KEY_REPLACED);
         instance = hpt_store_parent(store, instance))
        if (!hpt_store_kind(store, instance)->nested)
            return hpt_store_state(instance) == HPT_LIVE || is_past_reuse(store, instance);
    return false;
}

bool hpt_store_may_be_hidden(hpt_store store, const json_t *instance)
{
    for (; instance; instance = hpt_store_parent(store, instance))
        if (hpt_flag(instance, HPT_KEY_HIDDEN))
            return true;
    return false;
}

void hpt_store_note(hpt_store store, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    json_t *notes = hpt_get(store.model, HPT_KEY_NOTES);
    if (!json_object_get(notes, text))
        json_object_set_new(notes, text, json_false());
}

void hpt_store_ask(hpt_store store, const json_t *instance, const char *field,
                   hpt_behaviour behaviour, const json_t *written, const json_t *read)
{
    g_autofree char *key = g_strjoin(".", hpt_store_kind(store, instance)->name, field, NULL);
    json_object_set_new(hpt_get(store.model, HPT_KEY_QUESTIONS), key,
                        json_pack("[O, s, i, O?, O?]", hpt_get(instance, HPT_KEY_KIND), field,
                                  (int)behaviour, written, read));
}

hpt_store_question hpt_store_question_of(hpt_store store, const json_t *asked)
{
    return (hpt_store_question){&store.kinds[hpt_json_int(asked, "/0")], hpt_json_text(asked, "/1"),
                                (hpt_behaviour)hpt_json_int(asked, "/2"), json_array_get(asked, 3),
                                json_array_get(asked, 4)};
}

const char *hpt_store_news(hpt_store store)
{
    json_t *notes = hpt_get(store.model, HPT_KEY_NOTES), *told;
    const char *text;
    json_object_foreach (notes, text, told) {
        if (json_is_false(told)) {
            json_object_set_new(notes, text, json_true());
            return text;
        }
    }
    return NULL;
}
