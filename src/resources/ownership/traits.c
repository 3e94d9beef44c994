#include "resources/ownership/traits.h"

#include "util/names.h"
#include "util/words.h"

/* A number above this is a time in seconds or less, and no count or year. */
#define EARLIEST_TIME 1e9

static const hpt_shape *shape_sent(const hpt_resource *resource)
{
    const hpt_operation *create = resource ? resource->operations[HPT_ROLE_CREATE] : NULL;
    return hpt_object_shape(create ? hpt_part_sent(&(hpt_part){create, HPT_ROLE_CREATE, resource})
                                   : NULL);
}

static bool is_settable(const hpt_shape *sent, const char *name)
{
    const hpt_field *field = hpt_shape_field(sent, name);
    if (!field)
        return !sent->field_count;
    return !hpt_shape_of(field->schema)->read_only && !hpt_shape_of(field->schema)->write_only;
}

json_t *hpt_telling_values(const hpt_resource *resource, const json_t *item)
{
    const hpt_shape *sent = shape_sent(resource);
    json_t *values = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)item, name, value) {
        bool is_id = resource && g_str_equal(name, resource->id.shown_as);
        /* A list that a test sends for a text tells as much as a text would. */
        const hpt_schema *schema = hpt_shape_member(sent, name);
        bool is_nested = (json_is_object(value) && hpt_shape_as(schema, HPT_TYPE_OBJECT)) ||
                         (json_is_array(value) && hpt_shape_as(schema, HPT_TYPE_ARRAY));
        if (is_settable(sent, name) && !is_id && !is_nested)
            json_object_set(values, name, value);
    }
    return values;
}

json_t *hpt_creation_time(const json_t *item)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)item, name, value) {
        bool is_time =
            strchr(hpt_json_text(value, ""), ':') || json_number_value(value) > EARLIEST_TIME;
        if (is_time && hpt_name_among(name, HPT_WORDS_CREATION_TIME))
            return json_pack("{s:O}", name, value);
    }
    return NULL;
}

/* Flags, numbers and choices are shared by many instances. */
static bool has_free_text(const hpt_resource *resource, const json_t *values)
{
    const hpt_shape *sent = shape_sent(resource);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)values, name, value) {
        bool is_given = resource && (json_object_get(resource->references, name) ||
                                     json_object_get(resource->fixed, name));
        if (json_string_length(value) && !is_given &&
            !hpt_shape_of(hpt_shape_member(sent, name))->choices)
            return true;
    }
    return false;
}

json_t *hpt_entry_showing(const json_t *entry, const hpt_resource *resource, const json_t *item)
{
    json_t *showing = json_copy((json_t *)entry), *values = hpt_telling_values(resource, item);
    /* A time that a client can set may be anybody's. */
    json_t *created = hpt_creation_time(item);
    if (shape_sent(resource)->field_count && hpt_item_match(values, created) != HPT_MATCH_UNKNOWN)
        g_clear_pointer(&created, hpt_json_free);
    json_object_del(showing, "created");
    json_object_del(showing, "vague");
    if (created)
        json_object_set_new(showing, "created", created);
    else if (!has_free_text(resource, values))
        json_object_set_new(showing, "vague", json_true());
    json_object_set_new(showing, "shown", values);
    return showing;
}

hpt_match hpt_item_match(const json_t *item, const json_t *values)
{
    hpt_match match = HPT_MATCH_UNKNOWN;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)values, name, value) {
        const json_t *shown = json_object_get(item, name);
        if (shown && !hpt_json_equal(shown, value))
            return HPT_MATCH_DIFFERENT;
        match = shown ? HPT_MATCH_SAME : match;
    }
    return match;
}

bool hpt_has_another_name(const json_t *item, const json_t *sent, const char *run)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)sent, name, value) {
        const json_t *shown = json_object_get(item, name);
        /* A server may cut a name short. */
        if (json_is_string(value) && hpt_carries_namespace(value, run) &&
            !g_str_has_prefix(json_string_value(value), hpt_json_text(shown, "")))
            return true;
        if (hpt_is_wrapper(name, value) && hpt_has_another_name(shown, value, run))
            return true;
    }
    return false;
}

bool hpt_has_other_words(const json_t *item, const json_t *sent)
{
    bool differs = false;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)sent, name, value) {
        g_autofree char *ours = hpt_name_fold(hpt_json_text(value, "")),
                        *theirs = hpt_name_fold(hpt_json_text(json_object_get(item, name), ""));
        /* Numbers, times and markup may be respelled, so only plain words count. */
        if (!*ours || !*theirs || ours[strspn(ours, HPT_LOWER)])
            continue;
        if (strstr(ours, theirs) || strstr(theirs, ours))
            return false;
        differs = true;
    }
    return differs;
}
