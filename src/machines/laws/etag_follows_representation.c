/*
 * Two reads in a row that have one tag, weak or strong, must not differ in a field. The write
 * between them may be to any instance. A new tag without a change is no fault, nor is a time or a
 * field that changes from read to read.
 */
#include "machines/laws/differences.h"
#include "machines/laws/tags.h"
#include "resources/description/derived.h"
#include "resources/requests/preconditions.h"
#include "util/json_edit.h"

/* Further keys of an instance's memory: its latest read, and whether any write has followed. */
#define ITEM "item"
#define WRITTEN "written"

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const char *label;
    json_t *memory;
    json_object_foreach (seen->refused ? NULL : json_object_get(seen->store.model, HPT_ETAG_LAW),
                         label, memory)
        json_object_set(memory, WRITTEN, json_true());
    return hpt_pass();
}

/* The names (borrowed) of a kind's fields that have changed with no write, as a view count does. */
static json_t *restless_fields(const hpt_read_seen *seen)
{
    g_autofree char *key = g_strconcat("any ", seen->kind->name, NULL);
    return hpt_array_under(hpt_law_memory(HPT_ETAG_LAW, seen->store, key), "restless");
}

static void note_restless(json_t *restless, const json_t *first, const json_t *second)
{
    json_auto_t *changed = first && second ? hpt_changed_fields(first, second, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(changed); i++)
        hpt_add_once(restless, json_incref(json_array_get(changed, i)));
}

static hpt_verdict check_read(const hpt_read_seen *seen)
{
    json_auto_t *tag = hpt_tag_in(seen->kind->resource, seen->response);
    if (!tag)
        return hpt_pass();
    json_t *memory = hpt_law_memory(HPT_ETAG_LAW, seen->store, seen->label),
           *restless = restless_fields(seen), *name;
    json_auto_t *before = json_incref(json_object_get(memory, ITEM));
    bool is_same = hpt_same_tag(tag, json_object_get(memory, HPT_TAG));
    note_restless(restless, seen->item, seen->again);
    note_restless(restless, seen->item, json_object_get(memory, WRITTEN) ? NULL : before);
    json_object_del(memory, WRITTEN);
    json_object_set(memory, HPT_TAG, tag);
    json_object_set_new(memory, ITEM, json_deep_copy(seen->item));
    if (before && !is_same)
        json_object_set(memory, HPT_HAD_OTHER_TAG, json_true());

    json_auto_t *changed = is_same ? hpt_changed_fields(before, seen->item, NULL) : NULL;
    size_t i;
    json_array_foreach (changed, i, name) {
        const char *field = json_string_value(name);
        if (hpt_json_contains(restless, name))
            continue;
        hpt_verdict verdict = hpt_with_variant(
            seen->store, NULL, HPT_BY_WRITE,
            hpt_expect(seen->kind->resource->conditional.tag_at,
                       json_pack("{s:O*}", field, json_object_get(before, field)),
                       json_pack("{s:O*}", field, json_object_get(seen->item, field)),
                       "%s.%s changed, and its ETag is still %s", seen->kind->name, field,
                       json_string_value(tag)));
        /* A number may follow the clock under any name. */
        return json_is_number(json_object_get(before, field)) ? hpt_only_if_steady(verdict)
                                                              : verdict;
    }
    return hpt_pass();
}

/* By id, what a list shows (new) of the fields that writes take. The others may move by themselves.
 */
static json_t *written_fields(const hpt_resource *resource, const json_t *items)
{
    json_t *by_id = json_object(), *item, *value;
    const char *field;
    size_t i;
    json_array_foreach (items, i, item) {
        g_autofree char *id = hpt_json_scalar_text(hpt_json_at(item, resource->id_at));
        json_t *fields = id ? hpt_object_under(by_id, id) : NULL;
        json_object_foreach (item, field, value)
            if (hpt_resource_takes(resource, field))
                json_object_set_new(fields, field, json_deep_copy(value));
    }
    return by_id;
}

/* Only a list of one page is judged, since the tag is that page's. */
static hpt_verdict check_list(const hpt_list_seen *seen)
{
    const hpt_resource *resource = seen->kind->resource;
    json_t *tag = hpt_json_at(seen->result.response, HPT_TAG_IN_HEADER), *fields;
    if (!json_string_length(tag) || !seen->result.whole || json_array_size(seen->result.later) ||
        json_object_get(seen->result.response, HPT_RACED))
        return hpt_pass();
    g_autofree char *key = g_strjoin(" ", "the list of", seen->kind->name, seen->parent, NULL);
    json_t *memory = hpt_law_memory(HPT_ETAG_LAW, seen->store, key);
    json_auto_t *now = written_fields(resource, seen->result.items),
                *before = hpt_same_tag(tag, json_object_get(memory, HPT_TAG))
                              ? json_incref(json_object_get(memory, ITEM))
                              : NULL;
    json_object_set(memory, HPT_TAG, tag);
    json_object_set(memory, ITEM, now);
    const char *id;
    json_object_foreach (before, id, fields) {
        json_t *later = json_object_get(now, id);
        json_auto_t *changed = later ? hpt_changed_fields(fields, later, NULL) : NULL;
        if (!later || json_array_size(changed))
            return hpt_only_if_steady(hpt_with_variant(
                seen->store, NULL, HPT_BY_LAW,
                hpt_expect(HPT_TAG_IN_HEADER, json_incref(fields),
                           later ? json_incref(later) : json_string("not in the list"),
                           "the %s %s changed in its list, and the list's ETag is still %s",
                           seen->kind->name, id, json_string_value(tag))));
    }
    return hpt_pass();
}

const hpt_law hpt_etag_follows_representation = {
    HPT_ETAG_LAW,
    "An ETag changes whenever its instance does",
    hpt_has_tags,
    .check_write = check_write,
    .check_list = check_list,
    .check_read = check_read,
    .after_read = hpt_tags_note,
};
