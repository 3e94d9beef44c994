#include "resources/description/load.h"

#include "openapi/document/path.h"
#include "resources/description/infer.h"
#include "resources/description/infer_details.h"
#include "resources/description/nouns.h"
#include "util/keys.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/choices.h>

static const hpt_key resource_keys[] = {
    {"parent", JSON_STRING},    {"path", JSON_STRING, true}, {"singleton", JSON_TRUE},
    {"create", JSON_STRING},    {"read", JSON_STRING},       {"list", JSON_STRING},
    {"search", JSON_STRING},    {"patch", JSON_STRING},      {"replace", JSON_STRING},
    {"delete", JSON_STRING},    {"copies", JSON_ARRAY},      {"actions", JSON_ARRAY},
    {"id", JSON_OBJECT},        {"sent_at", JSON_STRING},    {"item_at", JSON_STRING},
    {"items_at", JSON_STRING},  {"pages", JSON_OBJECT},      {"query", JSON_OBJECT},
    {"task", JSON_OBJECT},      {"references", JSON_OBJECT}, {"given", JSON_OBJECT},
    {"fixed", JSON_OBJECT},     {"ignore", JSON_ARRAY},      {"normalised", JSON_ARRAY},
    {"not_copied", JSON_ARRAY}, {"lag", JSON_REAL},          {"cascade", JSON_TRUE},
    {"laws", JSON_OBJECT},      {"upsert", JSON_TRUE},       {NULL},
};

static const struct {
    const char *key;
    hpt_key keys[7];
    const char *choices; /* for the first of them */
} sections[] = {
    {"id",
     {{"chosen_by", JSON_STRING, true}, {"sent_as", JSON_STRING}, {"shown_as", JSON_STRING}},
     "client server"},
    {"pages",
     {{"by", JSON_STRING, true},
      {"param", JSON_STRING},
      {"size", JSON_STRING},
      {"next", JSON_STRING},
      {"total", JSON_STRING},
      {"first", JSON_INTEGER}},
     "cursor offset page link"},
    {"task",
     {{"read", JSON_STRING, true},
      {"id_at", JSON_STRING, true},
      {"state_at", JSON_STRING, true},
      {"succeeded", JSON_ARRAY, true},
      {"failed", JSON_ARRAY}}},
};

static bool check_keys(const json_t *description, GError **error)
{
    static const char *const pointers[] = {"/sent_at",      "/item_at",     "/items_at",
                                           "/pages/next",   "/pages/total", "/task/id_at",
                                           "/task/state_at"};
    if (!hpt_json_check_keys(description, resource_keys, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const json_t *section = json_object_get(description, sections[i].key);
        const char *first = sections[i].keys[0].name;
        if (section && !hpt_json_check_keys(section, sections[i].keys, error)) {
            g_prefix_error(error, "%s: ", sections[i].key);
            return false;
        }
        g_auto(GStrv) choices = g_strsplit(sections[i].choices ? sections[i].choices : "", " ", -1);
        if (section && *choices &&
            !g_strv_contains((const char *const *)choices,
                             json_string_value(json_object_get(section, first))))
            return hpt_refuse(error, "%s: %s must be one of: %s", sections[i].key, first,
                              sections[i].choices);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++)
        if (!strchr("/", *hpt_json_text(description, pointers[i])))
            return hpt_refuse(error, "%s must be a JSON pointer, such as /data", pointers[i] + 1);
    return json_number_value(json_object_get(description, "lag")) >= 0 ||
           hpt_refuse(error, "lag must be a number of seconds");
}

/* Respells the name of an operation as its label. One that is not to be used becomes "". */
static bool resolve(const hpt_document *document, GHashTable *usable, json_t *name, const char *key,
                    GError **error)
{
    const hpt_operation *operation = hpt_document_find(document, hpt_json_text(name, ""));
    if (!operation || !json_string_length(name))
        return hpt_refuse(error, "%s: the document has no operation \"%s\"; give METHOD /path", key,
                          hpt_json_text(name, ""));
    bool wanted = !usable || g_hash_table_contains(usable, operation);
    json_string_set(name, wanted ? operation->label : "");
    return true;
}

bool hpt_description_resolve(const hpt_document *document, GHashTable *usable, json_t *description,
                             GError **error)
{
    for (hpt_role role = 0; role <= HPT_ROLE_NONE; role++) {
        const char *key = role < HPT_ROLE_NONE ? hpt_role_names[role] : "search";
        json_t *value = json_object_get(description, key);
        if (json_is_string(value) && !resolve(document, usable, value, key, error))
            return false;
        for (size_t i = json_array_size(value); i-- > 0;) {
            if (!resolve(document, usable, json_array_get(value, i), key, error))
                return false;
            if (!json_string_length(json_array_get(value, i)))
                json_array_remove(value, i);
        }
        if (!json_string_length(value) && !json_array_size(value))
            json_object_del(description, key);
    }
    json_t *task = hpt_json_at(description, "/task/read");
    return !task || resolve(document, NULL, task, "task: read", error);
}

static bool check_path_parameters(const hpt_resource *resource, GError **error)
{
    const hpt_operation *create = resource->operations[HPT_ROLE_CREATE];
    size_t own = hpt_path_parameter_count(resource->path);
    size_t above = resource->parent ? hpt_path_parameter_count(resource->parent->path)
                                    : json_object_size(resource->given);
    if (resource->singleton ? own != above : !own || own > above + 1)
        return hpt_refuse(error,
                          "path: its parent or `given` fills %zu path parameters, and %s has %zu",
                          above, resource->path, own);
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++) {
        const hpt_operation *operation = resource->operations[role];
        bool beside = role == HPT_ROLE_LIST ||
                      (role == HPT_ROLE_CREATE &&
                       !(create && hpt_path_same_shape(create->path, resource->path)));
        if (operation && hpt_path_parameter_count(operation->path) != (beside ? above : own))
            return hpt_refuse(error, "%s: %s must have %zu path parameters", hpt_role_names[role],
                              operation->label, beside ? above : own);
    }
    return true;
}

static bool check_roles(const hpt_resource *resource, GError **error)
{
    const hpt_operation *task = resource->task.read;
    if (task && (!g_str_equal(task->method, "GET") || !hpt_path_parameter_count(task->path)))
        return hpt_refuse(error,
                          "task: read: %s must be a GET with a path parameter for the task's id",
                          task->label);
    const hpt_operation *search = resource->search;
    g_autofree char *verb = search ? g_path_get_basename(search->path) : NULL;
    /* A trace may come from anybody, and this is sent where no other write may be. */
    if (search && !(g_str_equal(search->method, "POST") && hpt_name_among(verb, HPT_WORDS_LISTING)))
        return hpt_refuse(error, "search: %s must be a POST whose path ends in one of: %s",
                          search->label, HPT_WORDS_LISTING);
    bool makes = resource->operations[HPT_ROLE_CREATE] || resource->copies->len;
    return !(resource->singleton && makes) ||
           hpt_refuse(error, "a singleton has no create and no copies");
}

/* Gives an operation (may be NULL) its role, unless it has one already. */
static const hpt_operation *assign(hpt_resources *self, const hpt_resource *resource, hpt_role role,
                                   const json_t *label)
{
    const hpt_operation *operation =
        label ? hpt_document_find(self->document, json_string_value(label)) : NULL;
    hpt_part part = hpt_resource_part(resource, role, operation);
    if (operation && !g_hash_table_contains(self->by_operation, operation))
        g_hash_table_insert(self->by_operation, (void *)operation, g_memdup2(&part, sizeof part));
    return operation;
}

static void assign_operations(hpt_resources *self, hpt_resource *resource)
{
    for (hpt_role role = 0; role < HPT_ROLE_NONE; role++) {
        const json_t *named = json_object_get(resource->description, hpt_role_names[role]);
        if (role < HPT_ROLE_COPY)
            resource->operations[role] = assign(self, resource, role, named);
        for (size_t i = 0; i < json_array_size(named); i++)
            g_ptr_array_add(role == HPT_ROLE_COPY ? resource->copies : resource->actions,
                            (void *)assign(self, resource, role, json_array_get(named, i)));
    }
}

/* The one place that reads the keys of the YAML form. */
static hpt_resource resource_of(const hpt_resources *self, const char *name)
{
    const json_t *form = json_object_get(self->descriptions, name),
                 *task = json_object_get(form, "task");
    const hpt_resource *parent = hpt_resources_find(self, hpt_json_text(form, "/parent"));
    GString *id_at = g_string_new(NULL);
    hpt_json_pointer_append(id_at, hpt_json_text(form, "/id/shown_as"));
    return (hpt_resource){
        json_object_iter_key(json_object_iter_at(self->descriptions, name)),
        hpt_json_text(form, "/path"),
        parent,
        .singleton = json_is_true(json_object_get(form, "singleton")),
        .nested = parent && hpt_path_starts_with(hpt_json_text(form, "/path"), parent->path),
        .orphans = json_is_false(json_object_get(form, "cascade")),
        .upserts = json_is_true(json_object_get(form, "upsert")),
        .search = hpt_described(self->document, form, "search"),
        .copies = g_ptr_array_new(),
        .actions = g_ptr_array_new(),
        .id = {g_str_equal(hpt_json_text(form, "/id/chosen_by"), "client"),
               hpt_json_text(form, "/id/sent_as"), hpt_json_text(form, "/id/shown_as")},
        .sent_at = hpt_json_text(form, "/sent_at"),
        .item_at = hpt_json_text(form, "/item_at"),
        .items_at = hpt_json_text(form, "/items_at"),
        .id_at = g_string_free(id_at, FALSE),
        .pages = hpt_paging_of(json_object_get(form, "pages")),
        .task = {hpt_described(self->document, task, "read"), hpt_json_text(task, "/id_at"),
                 hpt_json_text(task, "/state_at"), json_object_get(task, "succeeded"),
                 json_object_get(task, "failed")},
        .lag = json_number_value(json_object_get(form, "lag")),
        .query = json_object_get(form, "query"),
        .references = json_object_get(form, "references"),
        .given = json_object_get(form, "given"),
        .fixed = json_object_get(form, "fixed"),
        .laws = json_object_get(form, "laws"),
        .ignore = json_object_get(form, "ignore"),
        .normalised = json_object_get(form, "normalised"),
        .not_copied = json_object_get(form, "not_copied"),
        .nouns = self->nouns,
        .description = form,
    };
}

static bool add(hpt_resources *self, const char *name, json_t *open, GError **error);

static bool add_needed(hpt_resources *self, const json_t *description, json_t *open, GError **error)
{
    const char *parent = json_string_value(json_object_get(description, "parent")), *field;
    json_t *other;
    if (parent && (!json_object_get(self->descriptions, parent) || json_object_get(open, parent)))
        return hpt_refuse(error, "parent: \"%s\" is no resource, or lies beneath this one", parent);
    if (parent && !add(self, parent, open, error))
        return false;
    if (parent && hpt_resources_find(self, parent)->singleton)
        return hpt_refuse(error, "parent: %s is a singleton", parent);
    json_object_foreach (json_object_get(description, "references"), field, other)
        if (!json_object_get(self->descriptions, hpt_json_text(other, "")))
            return hpt_refuse(error, "references: %s must name a resource", field);
    return true;
}

/* Adds a resource after its ancestors. `open` has the names of those that wait for it. */
static bool add(hpt_resources *self, const char *name, json_t *open, GError **error)
{
    const json_t *description = json_object_get(self->descriptions, name);
    if (hpt_resources_find(self, name))
        return true;
    json_object_set_new(open, name, json_true());
    if (!add_needed(self, description, open, error))
        return false;
    json_object_del(open, name);
    hpt_resource *resource = &self->at[self->count++];
    *resource = resource_of(self, name);
    g_hash_table_insert(self->by_name, (char *)resource->name, resource);
    if (!resource->singleton)
        g_hash_table_insert(self->by_shape, hpt_path_shape(resource->path), resource);
    assign_operations(self, resource);
    if (!resource->singleton && !json_object_get(description, "id"))
        return hpt_refuse(error, "it needs an id, or `singleton: true`");
    return check_path_parameters(resource, error) && check_roles(resource, error);
}

static bool check_name(const char *name, GError **error)
{
    return (g_ascii_isalpha(*name) && !name[strspn(name, HPT_ALPHANUMERIC "_")]) ||
           hpt_refuse(error, "a name has only letters, digits and _, and starts with a letter");
}

/* Takes the descriptions. */
static hpt_resources *compile(const hpt_document *document, GHashTable *usable,
                              json_t *descriptions, GError **error)
{
    g_autoptr(hpt_resources) self = g_new(hpt_resources, 1);
    *self = (hpt_resources){document,
                            0,
                            g_new(hpt_resource, json_object_size(descriptions)),
                            descriptions,
                            hpt_nouns_of(document),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new_full(NULL, NULL, NULL, g_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    json_auto_t *open = json_object();
    const char *name;
    json_t *description;
    for (int pass = 0; pass < 2; pass++) {
        json_object_foreach (descriptions, name, description) {
            if (pass ? add(self, name, open, error)
                     : check_name(name, error) && check_keys(description, error) &&
                           hpt_description_resolve(document, usable, description, error))
                continue;
            g_prefix_error(error, "resources: %s: ", name);
            return NULL;
        }
    }
    return g_steal_pointer(&self);
}

static void drop_resource(json_t *descriptions, const char *name)
{
    json_object_del(descriptions, name);
    json_auto_t *all = json_copy(descriptions);
    const char *other, *field;
    json_t *description, *target;
    void *next;
    json_object_foreach (all, other, description) {
        json_t *references = json_object_get(description, "references");
        json_object_foreach_safe (references, next, field, target)
            if (g_str_equal(hpt_json_text(target, ""), name))
                json_object_del(references, field);
        if (g_str_equal(hpt_json_text(description, "/parent"), name) &&
            json_object_get(descriptions, other))
            drop_resource(descriptions, other);
    }
}

/* Each key of an override replaces the inferred one, and `false` takes it away. */
static void apply_overrides(json_t *descriptions, const json_t *overrides)
{
    const char *name, *key;
    json_t *override, *value;
    json_object_foreach ((json_t *)overrides, name, override) {
        if (!json_is_object(override) && !json_is_null(override))
            json_object_set_new(descriptions, name, json_deep_copy(override));
        else if (!json_object_get(descriptions, name) && json_object_size(override))
            json_object_set_new(descriptions, name, json_object());
        json_t *description = json_object_get(descriptions, name);
        json_object_foreach (override, key, value) {
            if (json_is_false(value) && !g_str_equal(key, "cascade"))
                json_object_del(description, key);
            else if (!json_is_null(value))
                json_object_set_new(description, key, json_deep_copy(value));
        }
    }
    json_object_foreach ((json_t *)overrides, name, override)
        if (json_is_false(override))
            drop_resource(descriptions, name);
}

/* Beneath a parent that may not be created, the parent's address has to be given. */
static void detach(const hpt_document *document, GHashTable *usable, const json_t *descriptions,
                   json_t *description)
{
    const json_t *parent = json_object_get(descriptions, hpt_json_text(description, "/parent"));
    const hpt_operation *create = hpt_described(document, parent, "create");
    if (create && !g_hash_table_contains(usable, create) &&
        hpt_path_starts_with(hpt_json_text(description, "/path"), hpt_json_text(parent, "/path"))) {
        json_object_del(description, "parent");
        hpt_infer_given(document, description);
    }
}

static void note_layer(hpt_resources *resources, hpt_layer layer, const json_t *overrides)
{
    const char *key;
    json_t *value;
    for (hpt_resource *each = resources->at; each < resources->at + resources->count; each++) {
        each->layers = each->layers ? each->layers : json_object();
        json_object_foreach (json_object_get(overrides, each->name), key, value)
            if (!json_is_null(value))
                json_object_set_new(each->layers, key, json_integer(layer));
    }
}

hpt_resources *hpt_resources_new(const hpt_document *document, const GPtrArray *operations,
                                 const json_t *learned, const json_t *written, GError **error)
{
    g_autoptr(GPtrArray) sound = g_ptr_array_new();
    for (size_t i = 0; i < document->operation_count; i++)
        if (!document->operations[i].skip)
            g_ptr_array_add(sound, (void *)&document->operations[i]);
    const GPtrArray *wanted = operations ? operations : sound;
    g_autoptr(GHashTable) usable = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < wanted->len; i++)
        if (!((const hpt_operation *)wanted->pdata[i])->skip)
            g_hash_table_add(usable, wanted->pdata[i]);

    /* From all operations, so that names and ids do not depend on which are selected. */
    json_t *descriptions = hpt_infer_resources(document, sound), *description;
    const char *name;
    json_object_foreach (descriptions, name, description)
        detach(document, usable, descriptions, description);
    apply_overrides(descriptions, learned);
    apply_overrides(descriptions, written);
    hpt_resources *resources = compile(document, usable, descriptions, error);
    if (resources) {
        note_layer(resources, HPT_LAYER_LEARNED, learned);
        note_layer(resources, HPT_LAYER_WRITTEN, written);
    }
    return resources;
}

hpt_resources *hpt_resources_import(const json_t *definition, GError **error)
{
    g_autoptr(hpt_document) document =
        hpt_document_new(json_object_get(definition, "openapi"), "definition", error);
    const json_t *descriptions = json_object_get(definition, "resources");
    hpt_resources *resources =
        document ? compile(document, NULL,
                           descriptions ? json_deep_copy(descriptions) : json_object(), error)
                 : NULL;
    if (resources)
        resources->own_document = g_steal_pointer(&document);
    return resources;
}
