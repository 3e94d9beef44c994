#include "resources/ownership/upserts.h"

#include "resources/ownership/entry.h"

#define ITEMS_PER_REPEAT 10

/* A value as a lenient server compares it (new). */
static char *key_text(const json_t *value)
{
    g_autofree char *text = hpt_json_is_id(value) ? hpt_json_scalar_text(value) : NULL;
    return text ? g_utf8_casefold(g_strstrip(text), -1) : NULL;
}

bool hpt_has_respelling(const json_t *keys, const json_t *key)
{
    g_autofree char *ours = key_text(key);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        g_autofree char *theirs = key_text(json_array_get(keys, i));
        if (g_strcmp0(ours, theirs) == 0 && !hpt_same_id(key, json_array_get(keys, i)))
            return true;
    }
    return false;
}

/* How many items have a field's value. `repeats` says whether too many share one for it to be a
 * key. */
static size_t count_holders(const json_t *items, const char *name, const json_t *value,
                            bool *repeats)
{
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *ours = key_text(value);
    size_t count = 0, shared = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        char *theirs = key_text(json_object_get(json_array_get(items, i), name));
        count += g_strcmp0(ours, theirs) == 0;
        shared += theirs && !g_hash_table_add(met, theirs);
    }
    /* During a walk, a key may pass from a deleted item to a new one. */
    *repeats = shared * ITEMS_PER_REPEAT > json_array_size(items);
    return count;
}

/*
 * Where the document says nothing of overwriting, only a required text is suspect. Where it does,
 * so is any field that hardly any two items share, and so are all required fields together.
 */
const char *hpt_shared_key(const hpt_part *part, const json_t *sent, const json_t *foreign,
                           const char *run)
{
    const hpt_shape *shape = hpt_object_shape(hpt_part_sent(part));
    bool upserts = part->resource->upserts, all_required_are_shared = upserts;
    const char *name, *first_required = NULL;
    json_t *value;
    json_object_foreach ((json_t *)sent, name, value) {
        const hpt_field *field = hpt_shape_field(shape, name);
        bool required = field && field->required, repeats;
        if (!hpt_json_is_id(value) || json_object_get(part->resource->references, name))
            continue;
        bool is_marked = hpt_carries_namespace(value, run);
        size_t holders = is_marked ? 0 : count_holders(foreign, name, value, &repeats);
        if (holders && !repeats &&
            (upserts ||
             (required && json_is_string(value) && !hpt_shape_of(field->schema)->choices)))
            return name;
        first_required = required && !first_required ? name : first_required;
        all_required_are_shared &= !required || holders || (!foreign && !is_marked);
    }
    return all_required_are_shared ? first_required : NULL;
}
