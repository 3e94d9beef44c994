#include "machines/laws/kinds.h"

#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"
#include "resources/requests/preconditions.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* The field that the model knows a resource that is one value as. */
#define WHOLE_VALUE "value"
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

json_t *hpt_as_fields(const hpt_resource *resource, json_t *instance)
{
    if (hpt_resource_is_value(resource))
        return instance ? json_pack("{s:O}", WHOLE_VALUE, instance) : NULL;
    return json_is_object(instance) ? json_incref(instance) : NULL;
}

static size_t count_objects(const hpt_schema *schema)
{
    const hpt_members *alternatives = &hpt_shape_of(schema)->alternatives;
    size_t count = !alternatives->count && hpt_shape_as(schema, HPT_TYPE_OBJECT);
    for (size_t i = 0; i < alternatives->count; i++)
        count += count_objects(alternatives->at[i].schema);
    return count;
}

/* Takes out of a value, in place, the members that its schema in a response has no place for. */
static void drop_unshown(json_t *value, const hpt_schema *shown)
{
    const hpt_shape *object = hpt_shape_as(shown, HPT_TYPE_OBJECT),
                    *list = hpt_shape_as(shown, HPT_TYPE_ARRAY);
    const char *key;
    json_t *member;
    void *next;
    for (size_t i = 0; list && i < json_array_size(value); i++)
        drop_unshown(json_array_get(value, i), hpt_shape_element(list, i));
    json_object_foreach_safe (object && object->field_count ? value : NULL, next, key, member) {
        const hpt_schema *its = hpt_shape_member(object, key);
        bool is_closed = !its || !hpt_shape_of(its)->types;
        if (hpt_shape_field(object, key))
            drop_unshown(member, its);
        else if (is_closed && count_objects(shown) == 1)
            json_object_del(value, key);
    }
}

json_t *hpt_as_written(const hpt_resource *resource, json_t *body)
{
    json_auto_t *whole = hpt_as_fields(resource, body);
    json_t *fields = json_deep_copy(whole), *value;
    const char *name;
    json_object_foreach (hpt_resource_is_value(resource) ? NULL : fields, name, value)
        drop_unshown(value, hpt_shape_member(hpt_object_shape(hpt_resource_shown(resource)), name));
    return fields;
}

bool hpt_names_have(const json_t *names, const char *name)
{
    json_auto_t *text = json_string(name);
    return hpt_json_contains(names, text);
}

/* book_count and num_issues count other resources; page_count is somebody's data. */
static bool is_server_kept(const hpt_resources *resources, const hpt_field *field)
{
    g_autofree char *snake = hpt_name_snake(field->name);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    bool counts = hpt_name_has(snake, HPT_WORDS_COUNT);
    for (char **part = parts; counts && *part; part++) {
        g_autofree char *noun = hpt_name_singular(*part);
        if (hpt_resources_find(resources, noun))
            return true;
    }
    bool is_number = hpt_schema_means(field->schema, HPT_TYPE_INTEGER);
    return (hpt_name_has(snake, HPT_WORDS_TIMESTAMP) &&
            !hpt_schema_means(field->schema, HPT_TYPE_BOOLEAN)) ||
           hpt_name_among(snake, HPT_WORDS_REVISION) ||
           (is_number && hpt_name_has(snake, HPT_WORDS_COUNTER));
}

static bool may_hide(const hpt_resource *resource, const hpt_field *field)
{
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    const hpt_parameter *filter =
        list ? hpt_parameters_find(&list->parameters, HPT_IN_QUERY, field->name) : NULL;
    g_autofree char *pointer = hpt_pointer_below("", field->name);
    if (json_object_get(resource->marked, pointer))
        return true;
    if (json_object_get(resource->query, field->name))
        return false;
    return (filter && hpt_shape_of(filter->schema)->default_value) ||
           hpt_name_has(field->name, HPT_WORDS_HIDING) ||
           hpt_name_among(field->name, HPT_WORDS_STATE);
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

/* Whether a field takes any JSON, and is shown as a text. */
static bool is_serialised(const hpt_resource *resource, const hpt_field *field)
{
    const hpt_schema *shown =
        hpt_shape_member(hpt_object_shape(hpt_resource_shown(resource)), field->name);
    return types_of(field->schema) == types_of(NULL) && types_of(shown) == HPT_TYPE_STRING;
}

/* Swagger 2.0 has no writeOnly, and many documents that could say it use words instead. */
static bool sounds_write_only(const hpt_field *field)
{
    const char *description =
        field->schema ? hpt_json_text(field->schema->raw, "/description") : "";
    return hpt_name_has(field->name, HPT_WORDS_WRITE_ONLY) ||
           g_regex_match_simple(HPT_WRITE_ONLY_PATTERN, description, G_REGEX_CASELESS, 0);
}

/* Why a field that is sent is not checked, or NULL. */
static const char *reason_against(const hpt_resource *resource, const hpt_field *field)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    const hpt_field *read = hpt_shape_field(shown, field->name);
    if (hpt_names_have(resource->ignore, field->name))
        return "ignored by the settings";
    if (hpt_is_idempotency_key(resource, field->name))
        return "an idempotency key";
    if (hpt_shape_of(field->schema)->read_only || (read && hpt_shape_of(read->schema)->read_only))
        return "set by the server";
    if (hpt_shape_of(field->schema)->write_only || (shown->field_count && !read))
        return "write-only";
    return read && !same_form(field->schema, read->schema, 2) && !is_serialised(resource, field)
               ? "read in another form"
               : NULL;
}

static hpt_traits traits_of(const hpt_resources *resources, const hpt_resource *resource,
                            const hpt_field *field)
{
    const hpt_shape *shape = hpt_shape_of(field->schema);
    const hpt_shape *created = hpt_object_shape(sent_by(resource, HPT_ROLE_CREATE)),
                    *replaced = hpt_object_shape(sent_by(resource, HPT_ROLE_REPLACE));
    return (hpt_traits){
        field->name,
        shape->default_value,
        .normalised = hpt_names_have(resource->normalised, field->name),
        .server_kept = is_server_kept(resources, field),
        .may_hide = may_hide(resource, field),
        .countable =
            shape->choices || hpt_schema_means(field->schema, HPT_TYPE_NUMBER | HPT_TYPE_BOOLEAN),
        .is_name = hpt_name_has(field->name, HPT_WORDS_NAMING),
        .is_slug = hpt_name_has(field->name, HPT_WORDS_SLUG),
        .is_float = !g_strcmp0(shape->format, "float"),
        .is_wide = !g_strcmp0(shape->format, "int64"),
        .is_decimal = shape->format && hpt_name_among(shape->format, HPT_WORDS_DECIMAL_FORMAT),
        .is_serialised = is_serialised(resource, field),
        .not_in_create = !hpt_shape_field(created, field->name),
        .resets = hpt_shape_of(hpt_shape_member(replaced, field->name))->default_value ||
                  (resource->replace_resets && hpt_shape_field(replaced, field->name)),
        .behaviours = hpt_resource_behaviours(resource, field->name),
        .settled = hpt_behaviours_of(json_object_get(resource->fields, field->name)),
    };
}

static bool is_same_noun(const char *a, const char *b)
{
    g_autofree char *one = g_regex_replace_literal(hpt_regex(HPT_CONTAINER_PATTERN), a, -1, 0, "",
                                                   0, NULL),
                    *other = g_regex_replace_literal(hpt_regex(HPT_CONTAINER_PATTERN), b, -1, 0, "",
                                                     0, NULL);
    return g_str_equal(one, other);
}

/* assignee and assignees; units and units_map; due_date and unset_due_date, which no read shows. */
static void add_couplings(hpt_kind *kind)
{
    g_autoptr(GPtrArray) nouns = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < kind->field_count; i++)
        g_ptr_array_add(nouns, hpt_name_singular(kind->fields[i].name));
    for (size_t i = 0; i < kind->field_count; i++) {
        g_autofree char *suffix = g_strconcat("_", nouns->pdata[i], NULL);
        kind->fields[i].coupled = json_array();
        for (size_t j = 0; j < kind->field_count; j++) {
            const hpt_traits *other = &kind->fields[j];
            if (i != j && (is_same_noun(nouns->pdata[i], nouns->pdata[j]) ||
                           ((other->ignored || other->maybe_write_only) &&
                            g_str_has_suffix(nouns->pdata[j], suffix))))
                json_array_append_new(kind->fields[i].coupled, json_string(other->name));
        }
    }
}

/* "book: not checked: id, created_at (set by the server); pin (write-only)", or NULL. */
static json_t *tell_unchecked(const hpt_resource *resource, const char *how, const json_t *reasons)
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
    return text->len ? json_sprintf("%s: %s: %s", resource->name, how, text->str) : NULL;
}

/* The field of this name, which is added with no traits but its name if it is not there. */
static hpt_traits *field_named(hpt_kind *kind, const char *name, bool *is_new)
{
    size_t at = 0;
    while (at < kind->field_count && !g_str_equal(kind->fields[at].name, name))
        at++;
    *is_new = at == kind->field_count;
    if (*is_new) {
        kind->fields = g_renew(hpt_traits, kind->fields, ++kind->field_count);
        kind->fields[at] = (hpt_traits){name};
    }
    return &kind->fields[at];
}

static void add_fields(const hpt_resources *resources, const hpt_resource *resource, hpt_kind *kind)
{
    static const hpt_role writes[] = {HPT_ROLE_REPLACE, HPT_ROLE_CREATE, HPT_ROLE_PATCH};
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    json_auto_t *reasons = json_object(), *doubts = json_object();
    bool is_new;
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        const hpt_shape *sent = hpt_object_shape(sent_by(resource, writes[i]));
        kind->open |= resource->operations[writes[i]] && !sent->field_count && !shown->field_count;
        for (size_t at = 0; at < sent->field_count; at++) {
            const hpt_field *field = &sent->fields[at];
            const char *reason = reason_against(resource, field);
            hpt_traits *traits = field_named(kind, field->name, &is_new);
            if (reason)
                *traits = (hpt_traits){field->name, .ignored = true};
            else if (is_new)
                *traits = traits_of(resources, resource, field);
            traits->maybe_write_only |= !traits->ignored && sounds_write_only(field);
            json_object_set_new(reasons, field->name, json_string(reason));
        }
    }
    for (size_t i = 0; i < shown->field_count; i++) {
        const char *name = shown->fields[i].name;
        if (g_str_equal(name, resource->id.shown_as))
            continue;
        hpt_traits *traits = field_named(kind, name, &is_new);
        traits->ignored |= is_new;
        json_object_set_new(reasons, name, is_new ? json_string("set by the server") : NULL);
    }
    for (size_t i = 0; i < kind->field_count; i++)
        if (kind->fields[i].maybe_write_only)
            json_object_set_new(doubts, kind->fields[i].name, json_string("write-only"));
    add_couplings(kind);
    kind->unchecked =
        json_pack("[o*, o*]", tell_unchecked(resource, "not checked", reasons),
                  tell_unchecked(resource, "not checked until a read shows it", doubts));
}

static void add_whole_value(const hpt_resource *resource, hpt_kind *kind)
{
    kind->fields = g_new(hpt_traits, ++kind->field_count);
    *kind->fields = (hpt_traits){
        WHOLE_VALUE,
        .ignored = hpt_names_have(resource->ignore, WHOLE_VALUE) ||
                   !same_form(sent_by(resource, HPT_ROLE_REPLACE), hpt_resource_shown(resource), 2),
        .normalised = hpt_names_have(resource->normalised, WHOLE_VALUE),
        .not_in_create = true,
        .behaviours = hpt_resource_behaviours(resource, WHOLE_VALUE),
        .settled = hpt_behaviours_of(json_object_get(resource->fields, WHOLE_VALUE)),
    };
}

static json_t *overlaps_of(const hpt_resources *resources, const hpt_resource *resource)
{
    json_t *names = json_object();
    for (const hpt_resource *other = resources->at; other < resources->at + resources->count;
         other++)
        if (other != resource && other->singleton && other->parent == resource->parent &&
            (hpt_path_starts_with(other->path, resource->path) ||
             hpt_path_starts_with(resource->path, other->path)))
            json_object_set_new(names, other->name, json_true());
    return names;
}

static void clear_kind(void *data)
{
    hpt_kind *kind = data;
    for (size_t i = 0; i < kind->field_count; i++)
        json_decref(kind->fields[i].coupled);
    g_free(kind->fields);
    json_decref(kind->overlaps);
    json_decref(kind->unchecked);
}

GArray *hpt_kinds_of(const hpt_resources *resources)
{
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(hpt_kind));
    g_array_set_clear_func(kinds, clear_kind);
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count;
         each++) {
        const char *parent = each->parent ? each->parent->name : "";
        bool outlives = hpt_resource_behaviours(each, parent) & HPT_OUTLIVES;
        hpt_kind kind = {
            each->name,
            each->id.shown_as,
            each,
            .overlaps = overlaps_of(resources, each),
            .singleton = each->singleton,
            .nested = each->nested,
            .named = each->id.by_client,
            .orphans = each->orphans || outlives || (each->parent && each->parent->marked),
            .asks = each->asked,
            .asks_of_orphans = outlives && !each->orphans && !json_object_get(each->fields, parent),
            .ignores_missing = each->ignores_missing,
            .marked = each->marked,
            .lags = each->lag > 0};
        if (hpt_resource_is_value(each))
            add_whole_value(each, &kind);
        else
            add_fields(resources, each, &kind);
        g_array_append_val(kinds, kind);
    }
    return kinds;
}
