#include "models/store/state.h"

#include "util/json_edit.h"

#include <hippothesis/target.h>

/* An id of this many characters is not given out twice. */
#define UNIQUE_LENGTH 16

json_t *hpt_crud_new(void)
{
    return json_pack("{s:{}, s:[], s:{}, s:{}, s:{}}", "things", "refused", "initial", "learnt",
                     "notes");
}

json_t *hpt_crud_thing(hpt_crud crud, const char *label)
{
    return label ? json_object_get(json_object_get(crud.model, "things"), label) : NULL;
}

json_t *hpt_crud_parent(hpt_crud crud, const json_t *thing)
{
    return hpt_crud_thing(crud, json_string_value(json_object_get(thing, "parent")));
}

json_t *hpt_crud_fields(const json_t *thing)
{
    return json_object_get(thing, "fields");
}

const json_t *hpt_crud_kind(hpt_crud crud, const json_t *thing)
{
    return json_object_get(crud.kinds, hpt_json_text(thing, "/kind"));
}

const json_t *hpt_crud_traits(hpt_crud crud, const json_t *thing, const char *field)
{
    return json_object_get(json_object_get(hpt_crud_kind(crud, thing), "fields"), field);
}

const json_t *hpt_crud_id(const json_t *thing)
{
    const json_t *address = json_object_get(thing, "address");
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

bool hpt_crud_is(const json_t *thing, const char *state)
{
    return hpt_text_is(thing, "/state", state);
}

bool hpt_crud_is_singleton(hpt_crud crud, const json_t *thing)
{
    return hpt_flag(hpt_crud_kind(crud, thing), "singleton");
}

void hpt_crud_set_state(json_t *thing, const char *state)
{
    json_object_set_new(thing, "state", json_string(state));
}

bool hpt_crud_are_siblings(hpt_crud crud, const json_t *a, const json_t *b)
{
    return hpt_crud_kind(crud, a) == hpt_crud_kind(crud, b) &&
           hpt_json_equal(json_object_get(hpt_crud_parent(crud, a), "address"),
                          json_object_get(hpt_crud_parent(crud, b), "address"));
}

void hpt_crud_note(hpt_crud crud, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *notes = json_object_get(crud.model, "notes");
    if (!json_object_get(notes, text))
        json_object_set_new(notes, text, json_false());
}

const char *hpt_crud_news(hpt_crud crud)
{
    json_t *notes = json_object_get(crud.model, "notes"), *told;
    const char *text;
    json_object_foreach (notes, text, told) {
        if (json_is_false(told)) {
            json_object_set_new(notes, text, json_true());
            return text;
        }
    }
    return NULL;
}

bool hpt_crud_is_deleted(hpt_crud crud, const char *label)
{
    return hpt_crud_is(hpt_crud_thing(crud, label), "gone");
}

bool hpt_crud_is_orphan(hpt_crud crud, const char *label)
{
    return hpt_crud_is(hpt_crud_parent(crud, hpt_crud_thing(crud, label)), "gone");
}

bool hpt_crud_is_addressable(hpt_crud crud, const char *label)
{
    return hpt_crud_thing(crud, label) && !hpt_flag(hpt_crud_thing(crud, label), "replaced");
}

/* A server that counts has moved past a deleted id once it has given us a higher one. */
static bool is_past_reuse(hpt_crud crud, const json_t *thing)
{
    const json_t *id = hpt_crud_id(thing);
    const char *label;
    json_t *other;
    if (json_string_length(id) >= UNIQUE_LENGTH || strstr(hpt_json_text(id, ""), HPT_NAMESPACE))
        return true;
    HPT_EACH_THING (crud, label, other)
        if (hpt_crud_is(other, "live") &&
            hpt_crud_kind(crud, other) == hpt_crud_kind(crud, thing) &&
            hpt_json_contains(json_object_get(other, "follows"), id) &&
            hpt_json_compare(hpt_crud_id(other), id) > 0)
            return true;
    return false;
}

bool hpt_crud_is_ours(hpt_crud crud, const char *label)
{
    const json_t *thing = hpt_crud_thing(crud, label);
    for (; thing && !hpt_flag(thing, "replaced"); thing = hpt_crud_parent(crud, thing))
        if (!hpt_flag(hpt_crud_kind(crud, thing), "nested"))
            return hpt_crud_is(thing, "live") || is_past_reuse(crud, thing);
    return false;
}

bool hpt_crud_is_stray(hpt_crud crud, const char *label, const char *parent)
{
    const json_t *thing = hpt_crud_thing(crud, label), *above = hpt_crud_thing(crud, parent);
    const char *other_label;
    json_t *other;
    HPT_EACH_THING (crud, other_label, other)
        if (hpt_crud_parent(crud, other) == above && !hpt_crud_is(other, "gone") &&
            hpt_crud_kind(crud, other) == hpt_crud_kind(crud, thing) &&
            hpt_json_equal(hpt_crud_id(other), hpt_crud_id(thing)))
            return false;
    return hpt_crud_is(thing, "live") && hpt_crud_is(above, "live") && !hpt_flag(above, "wild") &&
           !json_object_get(above, "inherited");
}

json_t *hpt_crud_values(const json_t *thing)
{
    json_t *values = json_object(), *field;
    const char *name;
    json_object_foreach (hpt_crud_fields(thing), name, field)
        if (hpt_flag(field, "ours"))
            json_object_set(values, name, json_object_get(field, "value"));
    return values;
}

json_t *hpt_crud_precedents(hpt_crud crud, const char *kind)
{
    json_t *sent = json_array(), *thing;
    const char *label;
    HPT_EACH_THING (crud, label, thing)
        if (hpt_text_is(thing, "/kind", kind) && json_object_get(thing, "sent"))
            json_array_append_new(sent, json_pack("{s:O, s:O, s:o}", "id", hpt_crud_id(thing),
                                                  "sent", json_object_get(thing, "sent"), "values",
                                                  hpt_crud_values(thing)));
    return sent;
}

bool hpt_crud_may_be_hidden(hpt_crud crud, const json_t *thing)
{
    for (; thing; thing = hpt_crud_parent(crud, thing))
        if (hpt_flag(thing, "switched"))
            return true;
    return false;
}
