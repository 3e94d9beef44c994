#include "resources/description/load.h"

#include "openapi/document/path.h"
#include "resources/description/check.h"
#include "resources/description/derived.h"
#include "resources/description/infer.h"
#include "resources/description/infer_details.h"
#include "resources/description/inputs.h"
#include "resources/description/nouns.h"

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
    g_autoptr(GString) id_at = g_string_new(NULL);
    hpt_json_pointer_append(id_at, hpt_json_text(form, "/id/shown_as"));
    return (hpt_resource){
        json_object_iter_key(json_object_iter_at(self->descriptions, name)),
        hpt_json_text(form, "/path"),
        parent,
        .singleton = json_is_true(json_object_get(form, "singleton")),
        .nested = parent && hpt_path_starts_with(hpt_json_text(form, "/path"), parent->path),
        .orphans = json_is_false(json_object_get(form, "cascade")),
        .upserts = json_is_true(json_object_get(form, "upsert")),
        .replace_resets = json_is_true(json_object_get(form, "replace_resets")),
        .search = hpt_described(self->document, form, "search"),
        .copies = g_ptr_array_new(),
        .actions = g_ptr_array_new(),
        .id = {g_str_equal(hpt_json_text(form, "/id/chosen_by"), "client"),
               hpt_json_text(form, "/id/sent_as"), hpt_json_text(form, "/id/shown_as"),
               hpt_json_text(form, "/id/returned_at"),
               json_is_true(hpt_json_at(form, "/id/listed"))},
        .sent_at = hpt_json_text(form, "/sent_at"),
        .item_at = hpt_json_text(form, "/item_at"),
        .items_at = hpt_json_text(form, "/items_at"),
        .id_at = g_intern_string(id_at->str),
        .pages = hpt_paging_of(json_object_get(form, "pages")),
        .task = {hpt_described(self->document, task, "read"), hpt_json_text(task, "/id_at"),
                 hpt_json_text(task, "/state_at"), json_object_get(task, "succeeded"),
                 json_object_get(task, "failed")},
        .lag = json_number_value(json_object_get(form, "lag")),
        .shared = hpt_sharing_of(json_object_get(form, "shared")),
        .conditional = {hpt_json_text(form, "/conditional/tag_at"),
                        json_is_true(hpt_json_at(form, "/conditional/if_none_match")),
                        json_is_true(hpt_json_at(form, "/conditional/if_match"))},
        .idempotency_header = hpt_json_text(form, "/idempotency/header"),
        .idempotency_input = hpt_json_text(form, "/idempotency/input"),
        .key_checks_body = hpt_json_at(form, "/idempotency/checks_body"),
        .query = json_object_get(form, "query"),
        .references = json_object_get(form, "references"),
        .given = json_object_get(form, "given"),
        .fixed = json_object_get(form, "fixed"),
        .laws = json_object_get(form, "laws"),
        .ignore = json_object_get(form, "ignore"),
        .normalised = json_object_get(form, "normalised"),
        .not_copied = json_object_get(form, "not_copied"),
        .list_parameters = json_object_get(form, "list_parameters"),
        .counts = json_object_get(form, "counts"),
        .absent = json_object_get(form, "absent"),
        .marked = json_object_get(form, "marked"),
        .ignores_missing = json_is_true(json_object_get(form, "ignores_missing")),
        .fields = json_object_get(form, "fields"),
        .asked = json_object_get(form, "asked"),
        .is_learned = json_is_true(json_object_get(form, "learned")),
        .embeds = json_object_get(form, "embeds"),
        .totals = json_object_get(form, "totals"),
        .integrity = json_object_get(form, "integrity"),
        .adjusts = json_object_get(form, "adjusts"),
        .once = json_object_get(form, "once"),
        .unique = json_object_get(form, "unique"),
        .lifecycle = json_object_get(form, "lifecycle"),
        .filters = json_object_get(form, "filters"),
        .always = json_object_get(form, "always"),
        .after = json_object_get(form, "after"),
        .nouns = self->nouns,
        .requests = self->requests,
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
        if (!json_object_get(self->descriptions, hpt_referent_of(other).resource))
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
        g_hash_table_insert(self->by_shape, hpt_path_stem(resource->path), resource);
    assign_operations(self, resource);
    return hpt_resource_check(resource, error);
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
                            json_object(),
                            json_array(),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new_full(NULL, NULL, NULL, g_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    json_auto_t *open = json_object();
    const char *name;
    json_t *description;
    for (int pass = 0; pass < 2; pass++) {
        json_object_foreach (descriptions, name, description) {
            if (pass ? add(self, name, open, error)
                     : hpt_description_check(name, description, error) &&
                           hpt_description_resolve(document, usable, description, error))
                continue;
            g_prefix_error(error, "resources: %s: ", name);
            return NULL;
        }
    }
    /* A trace carries only the resources and operations that its steps need. */
    return !usable || hpt_derived_check_names(self, error) ? g_steal_pointer(&self) : NULL;
}

static void drop_resource(json_t *descriptions, const char *name)
{
    json_object_del(descriptions, name);
    json_auto_t *all = json_copy(descriptions);
    const char *other, *field;
    json_t *description, *target;
    void *next;
    json_object_foreach (all, other, description) {
        hpt_derived_forget(description, name);
        json_t *references = json_object_get(description, "references");
        json_object_foreach_safe (references, next, field, target)
            if (g_str_equal(hpt_referent_of(target).resource, name))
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
        /* A parent that is given is not created. */
        if (json_object_size(json_object_get(override, "given")))
            json_object_del(description, "parent");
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
    if (resources &&
        !hpt_resources_add_recipes(resources, json_object_get(definition, "requests"), error))
        g_clear_pointer(&resources, hpt_resources_free);
    return resources;
}

static bool is_required_by_create(const hpt_resource *resource, const char *field)
{
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    return create.operation && hpt_part_at(&create, hpt_part_place(&create, field)).required;
}

/* A field that one write of a resource sends an id in is a reference in all that can do without it.
 */
static void share_references(hpt_resources *self, hpt_resource *resource)
{
    json_t *all = json_object(), *referent;
    const char *place;
    json_object_update(all, json_object_get(resource->description, "references"));
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++) {
        hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
        bool writes = role != HPT_ROLE_READ && role != HPT_ROLE_LIST;
        json_object_foreach (writes ? hpt_recipe_get(part.recipe, HPT_RECIPE_IDS) : NULL, place,
                             referent) {
            hpt_input input = hpt_part_input(&part, place);
            if (input.is_field && hpt_is_whole_input(&part, place) &&
                (role == HPT_ROLE_CREATE || !is_required_by_create(resource, input.name)))
                json_object_set(all, input.name, referent);
        }
    }
    json_array_append_new(self->retired, resource->references = all);
}

static void set_recipe(hpt_resources *resources, const hpt_operation *operation, json_t *recipe)
{
    json_array_append(resources->retired, json_object_get(resources->requests, operation->label));
    json_object_set_new(resources->requests, operation->label, recipe);
    const hpt_resource *resource = hpt_resources_part(resources, operation).resource;
    if (resource)
        share_references(resources, &resources->at[resource - resources->at]);
}

bool hpt_resources_add_recipes(hpt_resources *resources, const json_t *requests, GError **error)
{
    const char *name;
    json_t *given;
    json_object_foreach ((json_t *)requests, name, given) {
        const hpt_operation *operation = hpt_document_find(resources->document, name);
        if (!operation)
            return hpt_refuse(
                error, "requests: the document has no operation \"%s\"; give METHOD /path", name);
        if (!json_is_null(given) && !hpt_recipe_check(resources, given, error)) {
            g_prefix_error(error, "requests: %s: ", name);
            return false;
        }
        json_t *recipe = json_object();
        json_object_update_new(
            recipe, json_deep_copy(json_object_get(resources->requests, operation->label)));
        hpt_recipe_lay_over(recipe, given);
        set_recipe(resources, operation, recipe);
    }
    return true;
}

void hpt_resources_revise_recipe(hpt_resources *resources, const hpt_operation *operation,
                                 const json_t *recipe)
{
    set_recipe(resources, operation, json_deep_copy(recipe));
}

static gboolean is_part_of(G_GNUC_UNUSED void *operation, void *part, void *resource)
{
    return ((hpt_part *)part)->resource == resource;
}

bool hpt_resources_revise(hpt_resources *resources, const hpt_resource *which, const char *key,
                          const json_t *value)
{
    hpt_resource *resource = &resources->at[which - resources->at];
    json_t *description = json_object_get(resources->descriptions, resource->name),
           *layers = resource->layers;
    if (hpt_resource_layer(resource, key) == HPT_LAYER_WRITTEN)
        return false;
    json_array_append(resources->retired, json_object_get(description, key));
    if (json_is_false(value))
        json_object_del(description, key);
    else
        json_object_set_new(description, key, json_deep_copy(value));
    g_ptr_array_unref(resource->copies);
    g_ptr_array_unref(resource->actions);
    g_hash_table_foreach_remove(resources->by_operation, is_part_of, resource);
    *resource = resource_of(resources, resource->name);
    resource->layers = layers;
    assign_operations(resources, resource);
    share_references(resources, resource);
    return true;
}
