#include "models/store/state.h"

#include "util/json_edit.h"

#include <hippothesis/target.h>

/* An id of this many characters is not given out twice. */
#define UNIQUE_LENGTH 16

json_t *hpt_store_new(void)
{
    return json_pack("{s:{}, s:[], s:{}, s:{}, s:{}}", "things", "refused", "initial", "learnt",
                     "notes");
}

json_t *hpt_store_instance(hpt_store store, const char *label)
{
    return label ? json_object_get(json_object_get(store.model, "things"), label) : NULL;
}

json_t *hpt_store_parent(hpt_store store, const json_t *instance)
{
    return hpt_store_instance(store, json_string_value(json_object_get(instance, "parent")));
}

json_t *hpt_store_fields(const json_t *instance)
{
    return json_object_get(instance, "fields");
}

const json_t *hpt_store_kind(hpt_store store, const json_t *instance)
{
    return json_object_get(store.kinds, hpt_json_text(instance, "/kind"));
}

const json_t *hpt_store_traits(hpt_store store, const json_t *instance, const char *field)
{
    return json_object_get(json_object_get(hpt_store_kind(store, instance), "fields"), field);
}

const json_t *hpt_store_id(const json_t *instance)
{
    const json_t *address = json_object_get(instance, "address");
    return json_array_get(address, json_array_size(address) - 1);
}

bool hpt_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

void hpt_set_flag(json_t *object, const char *key, bool value)
{
    if (value)
        json_object_set_new(object, key, json_true());
    else
        json_object_del(object, key);
}

bool hpt_store_is(const json_t *instance, const char *state)
{
    return hpt_text_is(instance, "/state", state);
}

bool hpt_store_is_singleton(hpt_store store, const json_t *instance)
{
    return hpt_flag(hpt_store_kind(store, instance), "singleton");
}

void hpt_store_set_state(json_t *instance, const char *state)
{
    json_object_set_new(instance, "state", json_string(state));
}

bool hpt_store_are_siblings(hpt_store store, const json_t *a, const json_t *b)
{
    return hpt_store_kind(store, a) == hpt_store_kind(store, b) &&
           hpt_json_equal(json_object_get(hpt_store_parent(store, a), "address"),
                          json_object_get(hpt_store_parent(store, b), "address"));
}

void hpt_store_note(hpt_store store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *notes = json_object_get(store.model, "notes");
    if (!json_object_get(notes, text))
        json_object_set_new(notes, text, json_false());
}

const char *hpt_store_news(hpt_store store)
{
    json_t *notes = json_object_get(store.model, "notes"), *told;
    const char *text;
    json_object_foreach (notes, text, told) {
        if (json_is_false(told)) {
            json_object_set_new(notes, text, json_true());
            return text;
        }
    }
    return NULL;
}

bool hpt_store_is_deleted(hpt_store store, const char *label)
{
    return hpt_store_is(hpt_store_instance(store, label), "gone");
}

bool hpt_store_is_orphan(hpt_store store, const char *label)
{
    return hpt_store_is(hpt_store_parent(store, hpt_store_instance(store, label)), "gone");
}

bool hpt_store_is_addressable(hpt_store store, const char *label)
{
    return hpt_store_instance(store, label) &&
           !hpt_flag(hpt_store_instance(store, label), "replaced");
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
        if (hpt_store_is(other, "live") &&
            hpt_store_kind(store, other) == hpt_store_kind(store, instance) &&
            hpt_json_contains(json_object_get(other, "follows"), id) &&
            hpt_json_compare(hpt_store_id(other), id) > 0)
            return true;
    return false;
}

bool hpt_store_is_ours(hpt_store store, const char *label)
{
    const json_t *instance = hpt_store_instance(store, label);
    for (; instance && !hpt_flag(instance, "replaced");
         instance = hpt_store_parent(store, instance))
        if (!hpt_flag(hpt_store_kind(store, instance), "nested"))
            return hpt_store_is(instance, "live") || is_past_reuse(store, instance);
    return false;
}

bool hpt_store_is_stray(hpt_store store, const char *label, const char *parent)
{
    const json_t *instance = hpt_store_instance(store, label),
                 *above = hpt_store_instance(store, parent);
    const char *other_label;
    json_t *other;
    HPT_EACH_INSTANCE (store, other_label, other)
        if (hpt_store_parent(store, other) == above && !hpt_store_is(other, "gone") &&
            hpt_store_kind(store, other) == hpt_store_kind(store, instance) &&
            hpt_json_equal(hpt_store_id(other), hpt_store_id(instance)))
            return false;
    return hpt_store_is(instance, "live") && hpt_store_is(above, "live") &&
           !hpt_flag(above, "wild") && !json_object_get(above, "inherited");
}

json_t *hpt_store_values(const json_t *instance)
{
    json_t *values = json_object(), *field;
    const char *name;
    json_object_foreach (hpt_store_fields(instance), name, field)
        if (hpt_flag(field, "ours"))
            json_object_set(values, name, json_object_get(field, "value"));
    return values;
}

json_t *hpt_store_precedents(hpt_store store, const char *kind)
{
    json_t *sent = json_array(), *instance;
    const char *label;
    HPT_EACH_INSTANCE (store, label, instance)
        if (hpt_text_is(instance, "/kind", kind) && json_object_get(instance, "sent"))
            json_array_append_new(sent, json_pack("{s:O, s:O, s:o}", "id", hpt_store_id(instance),
                                                  "sent", json_object_get(instance, "sent"),
                                                  "values", hpt_store_values(instance)));
    return sent;
}

bool hpt_store_may_be_hidden(hpt_store store, const json_t *instance)
{
    for (; instance; instance = hpt_store_parent(store, instance))
        if (hpt_flag(instance, "switched"))
            return true;
    return false;
}
