#include "resources/description/derived.h"

#include "resources/description/recipe.h"
#include "util/json_edit.h"
#include "util/keys.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

bool hpt_has_entries(const json_t *entries)
{
    const char *name;
    json_t *entry;
    HPT_EACH_ENTRY (entries, name, entry)
        return true;
    return false;
}

static bool has_entry_of(const json_t *entries, const hpt_resource *other)
{
    const char *name;
    json_t *entry;
    HPT_EACH_ENTRY (entries, name, entry)
        if (hpt_text_is(entry, "/of", other->name))
            return true;
    return false;
}

bool hpt_resource_relies_on(const hpt_resource *resource, const hpt_resource *other)
{
    const char *field;
    json_t *level;
    HPT_EACH_ENTRY (resource->integrity, field, level)
        if (hpt_text_is(json_object_get(resource->references, field), "", other->name))
            return true;
    return has_entry_of(resource->totals, other) || has_entry_of(resource->embeds, other);
}

/* "owner" (new) for owner_id, ownerIds and owners. */
static char *stem_of(const char *field)
{
    g_autofree char *singular = hpt_name_singular(field);
    char *last = strrchr(singular, '_');
    if (last && hpt_name_among(last + 1, HPT_WORDS_ID))
        *last = '\0';
    return hpt_name_singular(singular);
}

bool hpt_field_shows_reference(const char *field, const char *by)
{
    g_autofree char *one = stem_of(field), *other = stem_of(by);
    return g_str_equal(field, by) || (*one && g_str_equal(one, other));
}

json_t *hpt_id_within(const json_t *object, const hpt_resource *resource)
{
    json_t *id = json_object_get(object, resource->id.shown_as);
    return id ? id : json_object_get(object, "id");
}

json_t *hpt_ids_named(const json_t *item, const char *by, const hpt_resource *referent)
{
    json_t *shown = json_object_get(item, by), *value;
    const char *field;
    json_object_foreach (shown ? NULL : (json_t *)item, field, value)
        if (!shown && hpt_field_shows_reference(field, by))
            shown = value;
    if (!shown)
        return NULL;
    json_auto_t *all = json_is_array(shown) ? json_incref(shown) : json_pack("[O]", shown);
    json_t *ids = json_array();
    size_t i;
    json_array_foreach (all, i, value) {
        json_t *id = json_is_object(value) ? hpt_id_within(value, referent) : value;
        if (hpt_json_is_id(id))
            json_array_append(ids, id);
    }
    return ids;
}

static const hpt_role writes[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_REPLACE};

static const hpt_field *field_sent(const hpt_resource *resource, hpt_role role, const char *name)
{
    hpt_part part = {resource->operations[role], role, resource};
    return part.operation ? hpt_shape_field(hpt_object_shape(hpt_part_sent(&part)), name) : NULL;
}

bool hpt_resource_takes(const hpt_resource *resource, const char *field)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_field *sent = field_sent(resource, writes[i], field);
        if (sent && !hpt_shape_of(sent->schema)->read_only)
            return true;
    }
    return false;
}

static bool is_within_bounds(const hpt_schema *schema, double number)
{
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_NUMBER);
    return !shape || (number >= shape->minimum.value && number <= shape->maximum.value);
}

bool hpt_resource_allows_number(const hpt_resource *resource, const char *field, double number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_field *sent = field_sent(resource, writes[i], field);
        if (sent && !is_within_bounds(sent->schema, number))
            return false;
    }
    return is_within_bounds(hpt_shape_member(hpt_object_shape(hpt_resource_shown(resource)), field),
                            number);
}

bool hpt_resource_is_restorable(const hpt_resource *resource)
{
    for (guint i = 0; i < resource->actions->len; i++)
        if (hpt_name_has(((const hpt_operation *)resource->actions->pdata[i])->path,
                         HPT_WORDS_RESTORING))
            return true;
    return resource->marked || (resource->parent && hpt_resource_is_restorable(resource->parent));
}

/* Its own words, and those of what it refers to or holds: a nullable list of objects is 3 deep. */
static bool schema_says(const hpt_schema *schema, const char *pattern, int depth)
{
    if (!schema || !depth)
        return false;
    const hpt_shape *shape = hpt_shape_of(schema);
    for (size_t i = 0; i < shape->alternatives.count; i++)
        if (schema_says(shape->alternatives.at[i].schema, pattern, depth - 1))
            return true;
    return hpt_text_matches(pattern, hpt_json_text(schema->raw, "/description")) ||
           hpt_text_matches(pattern, hpt_json_text(schema->raw, "/$ref")) ||
           schema_says(schema->ref, pattern, depth - 1) ||
           schema_says(shape->items, pattern, depth - 1);
}

bool hpt_field_is_described_as(const hpt_resource *resource, const char *field, const char *pattern)
{
    enum {
        DEPTH = 4
    };
    const hpt_field *shown = hpt_shape_field(hpt_object_shape(hpt_resource_shown(resource)), field);
    g_autofree char *words = g_strdelimit(hpt_name_snake(field), "_", ' ');
    bool is_so =
        hpt_text_matches(pattern, words) || (shown && schema_says(shown->schema, pattern, DEPTH));
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_field *sent = field_sent(resource, writes[i], field);
        is_so |= sent && schema_says(sent->schema, pattern, DEPTH);
    }
    return is_so;
}

bool hpt_operation_is_described_as(const hpt_operation *operation, const char *pattern)
{
    return operation && (hpt_text_matches(pattern, hpt_json_text(operation->raw, "/summary")) ||
                         hpt_text_matches(pattern, hpt_json_text(operation->raw, "/description")));
}

static const struct {
    const char *key;
    hpt_key keys[7];
} forms[] = {
    {"embeds",
     {{"of", JSON_STRING, true},
      {"by", JSON_STRING},
      {"field", JSON_STRING},
      {"fields", JSON_ARRAY},
      {"while", JSON_OBJECT}}},
    {"totals",
     {{"of", JSON_STRING, true},
      {"by", JSON_STRING},
      {"sum", JSON_ARRAY},
      {"when", JSON_OBJECT},
      {"unless", JSON_OBJECT},
      {"while", JSON_OBJECT}}},
    {"adjusts",
     {{"field", JSON_STRING, true},
      {"adds", JSON_REAL, true},
      {"times", JSON_STRING},
      {"stops_at_zero", JSON_TRUE}}},
};

static bool check_entry(const json_t *entry, size_t form, GError **error)
{
    static const char *const conditions[] = {"when", "unless", "while"}, *const lists[] = {"fields",
                                                                                           "sum"};
    const char *field;
    json_t *value;
    size_t at;
    if (!hpt_json_check_keys(entry, forms[form].keys, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        json_object_foreach (json_object_get(entry, conditions[i]), field, value)
            if (!json_is_array(value))
                return hpt_refuse(error, "%s: %s must be a list of values", conditions[i], field);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_array_foreach (json_object_get(entry, lists[i]), at, value)
            if (!json_string_length(value))
                return hpt_refuse(error, "%s must be a list of fields", lists[i]);
    if (!strchr("/", *hpt_json_text(entry, "/times")))
        return hpt_refuse(error, "times must be a place, such as /body/amount");
    return !g_str_equal(forms[form].key, "embeds") ||
           !json_object_get(entry, "field") != !json_object_get(entry, "fields") ||
           hpt_refuse(error, "it needs either `field` or `fields`");
}

bool hpt_derived_check_form(const json_t *description, GError **error)
{
    const char *name;
    json_t *entry;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        HPT_EACH_ENTRY (json_object_get(description, forms[i].key), name, entry) {
            if (!check_entry(entry, i, error)) {
                g_prefix_error(error, "%s: %s: ", forms[i].key, name);
                return false;
            }
        }
    }
    HPT_EACH_ENTRY (json_object_get(description, "integrity"), name, entry)
        if (!hpt_text_is(entry, "", "always") && !hpt_text_is(entry, "", "on_write"))
            return hpt_refuse(error, "integrity: %s must be always, on_write or false", name);
    return true;
}

static bool check_link(const hpt_resources *resources, const hpt_resource *resource,
                       const json_t *entry, bool is_total, GError **error)
{
    const hpt_resource *other = hpt_resources_find(resources, hpt_json_text(entry, "/of"));
    if (!other)
        return hpt_refuse(error, "of: \"%s\" is no resource", hpt_json_text(entry, "/of"));
    const hpt_resource *part = is_total ? other : resource, *whole = is_total ? resource : other;
    /* A parent that is given, as one is whose create is not selected, is no longer on record. */
    return json_object_get(entry, "by") || part->parent == whole || json_object_size(part->given) ||
           hpt_refuse(error, "it needs `by`, since %s is not the parent of %s", whole->name,
                      part->name);
}

static bool check_action(const hpt_resources *resources, const hpt_resource *resource,
                         const char *key, const char *label, GError **error)
{
    return hpt_document_find(resources->document, label) ||
           hpt_refuse(error,
                      "resources: %s: %s: the document has no operation \"%s\"; give METHOD /path",
                      resource->name, key, label);
}

bool hpt_derived_check_names(const hpt_resources *resources, GError **error)
{
    const char *name;
    json_t *entry;
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count;
         each++) {
        for (int is_total = 0; is_total < 2; is_total++) {
            HPT_EACH_ENTRY (is_total ? each->totals : each->embeds, name, entry) {
                if (check_link(resources, each, entry, is_total, error))
                    continue;
                g_prefix_error(error, "resources: %s: %s: %s: ", each->name,
                               is_total ? "totals" : "embeds", name);
                return false;
            }
        }
        HPT_EACH_ENTRY (each->adjusts, name, entry)
            if (!check_action(resources, each, "adjusts", name, error))
                return false;
        for (size_t i = 0; i < json_array_size(each->once); i++)
            if (!check_action(resources, each, "once",
                              hpt_json_text(json_array_get(each->once, i), ""), error))
                return false;
    }
    return true;
}

void hpt_derived_forget(json_t *description, const char *name)
{
    const char *field;
    json_t *entry;
    void *next;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        json_t *entries = json_object_get(description, forms[i].key);
        json_object_foreach_safe (entries, next, field, entry)
            if (hpt_text_is(entry, "/of", name))
                json_object_del(entries, field);
    }
}
