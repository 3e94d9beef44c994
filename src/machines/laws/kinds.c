/* From schemas and names to what the model is told of each resource and field. */
#include "machines/laws/rules.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "util/names.h"

#define FLAGS                                                                                \
    "has enable enabled disable disabled active archived hidden visible visibility private " \
    "public published draft deleted closed locked suspended listed unlisted expires expired"
#define MOST_NAMES_TOLD 12

static const hpt_schema *sent_by(const hpt_resource *resource, hpt_role role)
{
    const hpt_operation *operation = resource->operations[role];
    return operation ? hpt_part_sent(&(hpt_part){operation, role, resource}) : NULL;
}

bool hpt_resource_is_value(const hpt_resource *resource)
{
    const hpt_schema *sent = sent_by(resource, HPT_ROLE_REPLACE);
    return resource->singleton && sent && !hpt_object_shape(sent)->field_count;
}

static bool is_listed(const json_t *names, const char *name)
{
    json_auto_t *text = json_string(name);
    return hpt_json_contains(names, text);
}

/* book_count and num_issues count other resources; page_count is somebody's data. */
static bool is_kept(const hpt_resources *resources, const hpt_field *field)
{
    g_autofree char *snake = hpt_name_snake(field->name);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    bool counts = hpt_name_has(snake, "count num total number");
    for (char **part = parts; counts && *part; part++) {
        g_autofree char *noun = hpt_name_singular(*part);
        if (hpt_resources_find(resources, noun))
            return true;
    }
    bool is_number = hpt_schema_means(field->schema, HPT_TYPE_INTEGER);
    return (hpt_name_has(snake, "created updated modified accessed changed seen") &&
            !hpt_schema_means(field->schema, HPT_TYPE_BOOLEAN)) ||
           hpt_name_among(snake, "etag rev revision resourceversion lockversion mtime ctime") ||
           (is_number && hpt_name_has(snake, "version views view hits reads downloads visits"));
}

static bool is_switch(const hpt_resource *resource, const hpt_field *field)
{
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    const hpt_parameter *filter =
        list ? hpt_parameters_find(&list->parameters, HPT_IN_QUERY, field->name) : NULL;
    if (json_object_get(resource->query, field->name))
        return false;
    return (filter && hpt_shape_of(filter->schema)->default_value) ||
           hpt_name_has(field->name, FLAGS) || hpt_name_among(field->name, "state status");
}

/* The types that a schema means, whichever of its alternatives a value takes. */
static unsigned types_of(const hpt_schema *schema)
{
    static const unsigned all[] = {HPT_TYPE_STRING, HPT_TYPE_NUMBER, HPT_TYPE_BOOLEAN,
                                   HPT_TYPE_OBJECT, HPT_TYPE_ARRAY};
    unsigned types = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        types |= hpt_shape_as(schema, all[i]) ? all[i] : 0;
    return types;
}

/* Whether what is sent can be what is read: ids that come back as objects cannot. */
static bool same_form(const hpt_schema *sent, const hpt_schema *shown, int depth)
{
    const hpt_shape *ours = hpt_shape_as(sent, HPT_TYPE_ARRAY),
                    *theirs = hpt_shape_as(shown, HPT_TYPE_ARRAY);
    return !(types_of(sent) & ~types_of(shown)) &&
           (!depth || !ours || !theirs || same_form(ours->items, theirs->items, depth - 1));
}

/* Swagger 2.0 has no writeOnly, and many documents that could say it use words instead. */
static bool is_write_only(const hpt_field *field)
{
    const char *description =
        field->schema ? hpt_json_text(field->schema->raw, "/description") : "";
    return hpt_shape_of(field->schema)->write_only ||
           hpt_name_has(field->name, "password secret passphrase passcode pin cvv cvc") ||
           g_regex_match_simple(
               "\\b(write|input)[ -]only\\b|\\b(never|not)( be)? (returned|shown)\\b", description,
               G_REGEX_CASELESS, 0);
}

/* Why a field that is sent is not checked, or NULL. */
static const char *reason_against(const hpt_resource *resource, const hpt_field *field)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    const hpt_field *read = hpt_shape_field(shown, field->name);
    if (is_listed(resource->ignore, field->name))
        return "ignored by the settings";
    if (hpt_shape_of(field->schema)->read_only || (read && hpt_shape_of(read->schema)->read_only))
        return "set by the server";
    if (is_write_only(field) || (shown->field_count && !read))
        return "write-only";
    return read && !same_form(field->schema, read->schema, 2) ? "read in another form" : NULL;
}

static void set_if(json_t *object, const char *key, bool value)
{
    if (value)
        json_object_set_new(object, key, json_true());
}

static json_t *traits_of(const hpt_resources *resources, const hpt_resource *resource,
                         const hpt_field *field)
{
    const hpt_shape *shape = hpt_shape_of(field->schema);
    const hpt_shape *created = hpt_object_shape(sent_by(resource, HPT_ROLE_CREATE));
    json_t *traits = json_pack("{s:O*}", "default", shape->default_value);
    set_if(traits, "normalised", is_listed(resource->normalised, field->name));
    set_if(traits, "kept", is_kept(resources, field));
    set_if(traits, "switch", is_switch(resource, field));
    set_if(traits, "countable",
           shape->choices || hpt_schema_means(field->schema, HPT_TYPE_NUMBER | HPT_TYPE_BOOLEAN));
    set_if(traits, "name", hpt_name_has(field->name, "name title label username"));
    set_if(traits, "slug",
           hpt_name_has(field->name, "slug handle permalink normalized normalised"));
    set_if(traits, "single", !g_strcmp0(shape->format, "float"));
    set_if(traits, "late", !hpt_shape_field(created, field->name));
    return traits;
}

/* assignee and assignees; due_date and unset_due_date, which no read shows. */
static bool are_coupled(const char *name, const char *other, bool other_is_checked)
{
    g_autofree char *ours = hpt_name_singular(name), *theirs = hpt_name_singular(other);
    g_autofree char *suffix = g_strconcat("_", ours, NULL);
    return !g_str_equal(name, other) &&
           (g_str_equal(ours, theirs) || (!other_is_checked && g_str_has_suffix(theirs, suffix)));
}

static void add_couplings(json_t *fields, const json_t *reasons)
{
    json_auto_t *all = json_copy(fields);
    json_object_update(all, (json_t *)reasons);
    const char *name, *other;
    json_t *traits, *value;
    json_object_foreach (fields, name, traits) {
        json_auto_t *coupled = json_array();
        json_object_foreach (all, other, value)
            if (are_coupled(name, other, json_is_object(value)))
                json_array_append_new(coupled, json_string(other));
        json_object_set(traits, "coupled", json_array_size(coupled) ? coupled : NULL);
    }
}

/* "book: not checked: id, created_at (set by the server); pin (write-only)", or NULL. */
static json_t *tell_unchecked(const hpt_resource *resource, const json_t *reasons)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_auto_t *told = json_object();
    const char *name, *other;
    json_t *reason, *its_reason;
    json_object_foreach ((json_t *)reasons, name, reason) {
        if (json_object_get(told, json_string_value(reason)))
            continue;
        json_object_set_new(told, json_string_value(reason), json_true());
        int count = 0;
        json_object_foreach ((json_t *)reasons, other, its_reason)
            if (json_equal(reason, its_reason) && count++ < MOST_NAMES_TOLD)
                g_string_append_printf(text, "%s%s",
                                       count > 1   ? ", "
                                       : text->len ? "; "
                                                   : "",
                                       other);
        if (count > MOST_NAMES_TOLD)
            g_string_append_printf(text, " and %d more", count - MOST_NAMES_TOLD);
        g_string_append_printf(text, " (%s)", json_string_value(reason));
    }
    return text->len ? json_sprintf("%s: not checked: %s", resource->name, text->str) : NULL;
}

static void add_fields(const hpt_resources *resources, const hpt_resource *resource, json_t *kind)
{
    static const hpt_role writes[] = {HPT_ROLE_REPLACE, HPT_ROLE_CREATE, HPT_ROLE_PATCH};
    json_auto_t *reasons = json_object(), *fields = json_object();
    bool is_open = false;
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_shape *sent = hpt_object_shape(sent_by(resource, writes[i]));
        is_open |= resource->operations[writes[i]] && !sent->field_count;
        for (const hpt_field *field = sent->fields;
             field && field < sent->fields + sent->field_count; field++) {
            const char *reason = reason_against(resource, field);
            if (reason)
                json_object_set_new(reasons, field->name, json_string(reason));
            else if (!json_object_get(fields, field->name))
                json_object_set_new(fields, field->name, traits_of(resources, resource, field));
        }
    }
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    for (size_t i = 0; i < shown->field_count; i++)
        if (!json_object_get(fields, shown->fields[i].name) &&
            !json_object_get(reasons, shown->fields[i].name) &&
            !g_str_equal(shown->fields[i].name, resource->id.shown_as))
            json_object_set_new(reasons, shown->fields[i].name, json_string("set by the server"));
    add_couplings(fields, reasons);
    const char *name;
    json_t *reason;
    json_object_foreach (reasons, name, reason)
        json_object_set_new(fields, name, json_pack("{s:b}", "ignored", true));
    json_object_set(kind, "fields", fields);
    json_object_set_new(kind, "unchecked", tell_unchecked(resource, reasons));
    set_if(kind, "open", is_open && !shown->field_count);
}

static json_t *value_traits(const hpt_resource *resource)
{
    const hpt_schema *sent = sent_by(resource, HPT_ROLE_REPLACE);
    json_t *traits = json_pack("{s:b}", "late", true);
    set_if(traits, "normalised", is_listed(resource->normalised, HPT_WHOLE_VALUE));
    set_if(traits, "ignored",
           is_listed(resource->ignore, HPT_WHOLE_VALUE) ||
               !same_form(sent, hpt_resource_shown(resource), 2));
    return json_pack("{s:o}", HPT_WHOLE_VALUE, traits);
}

static json_t *overlaps_of(const hpt_resources *resources, const hpt_resource *resource)
{
    json_t *names = json_array();
    for (const hpt_resource *other = resources->at; other < resources->at + resources->count;
         other++)
        if (other != resource && other->singleton && other->parent == resource->parent &&
            (hpt_path_starts_with(other->path, resource->path) ||
             hpt_path_starts_with(resource->path, other->path)))
            json_array_append_new(names, json_string(other->name));
    return names;
}

json_t *hpt_kinds_of(const hpt_resources *resources)
{
    json_t *kinds = json_object();
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count;
         each++) {
        json_t *kind = json_pack("{s:s, s:o, s:O*}", "id", each->id.shown_as, "overlaps",
                                 overlaps_of(resources, each), "not_copied", each->not_copied);
        set_if(kind, "singleton", each->singleton);
        set_if(kind, "nested", each->nested);
        set_if(kind, "named", each->id.by_client);
        set_if(kind, "orphans", each->orphans);
        set_if(kind, "lags", each->lag > 0);
        if (hpt_resource_is_value(each))
            json_object_set_new(kind, "fields", value_traits(each));
        else
            add_fields(resources, each, kind);
        json_object_set_new(kinds, each->name, kind);
    }
    return kinds;
}
