/* Loading a document, and finding operations in it. */
#include "openapi/document/document.h"

#include "openapi/document/body.h"
#include "openapi/document/operation_read.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/compile.h"
#include "util/yaml.h"

/* A path item, and what it refers to. */
typedef struct path_item {
    hpt_document *document;
    GArray *operations;
    const char *path;
    hpt_place shared; /* the one of the two that has the parameters */
    guint first;      /* among the operations */
} path_item;

static void add_operation(path_item *item, const char *method, hpt_place place)
{
    hpt_sources *sources = item->document->sources;
    for (guint i = item->first; i < item->operations->len; i++)
        if (g_str_equal(g_array_index(item->operations, hpt_operation, i).method, method))
            return;
    hpt_operation operation = {
        .document = item->document,
        .method = hpt_sources_printf(sources, "%s", method),
        .path = item->path,
        .label = hpt_sources_printf(sources, "%s %s", method, item->path),
        .place = place.name,
    };
    hpt_operation_read(sources, &operation, item->shared, place);
    g_array_append_val(item->operations, operation);
}

static void add_operations(path_item *item, hpt_place place)
{
    static const char *const fields[] = {
        "$ref", "summary", "description", "servers", "parameters", "additionalOperations", NULL};
    static const char unknown[] = "methods that are not sent";
    hpt_sources *sources = item->document->sources;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)place.value, key, value) {
        g_autofree char *lower = g_ascii_strdown(key, -1), *upper = g_ascii_strup(key, -1);
        if (g_strv_contains(hpt_method_names, lower))
            add_operation(item, upper, hpt_place_member(sources, place, key));
        else if (!g_strv_contains(fields, key) && !g_str_has_prefix(key, "x-"))
            hpt_sources_ignore(sources, place.name, unknown, key);
    }
    hpt_place more = hpt_place_member(sources, place, "additionalOperations");
    json_object_foreach ((json_t *)more.value, key, value) {
        /* A method goes into request lines and shell commands as it is. CONNECT opens a tunnel. */
        if (g_ascii_isalpha(*key) &&
            !key[strspn(key, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_")] &&
            g_ascii_strcasecmp(key, "CONNECT") != 0)
            add_operation(item, key, hpt_place_member(sources, more, key));
        else
            hpt_sources_ignore(sources, more.name, unknown, key);
    }
}

static void read_path_item(hpt_document *document, GArray *operations, hpt_place own,
                           const char *key)
{
    hpt_sources *sources = document->sources;
    g_autoptr(GError) error = NULL;
    hpt_place target = own;
    if (!hpt_sources_follow(sources, &target, &error)) {
        hpt_sources_warn(sources, key, "its operations are skipped: %s", error->message);
        hpt_sources_ignore(sources, own.name, "paths that are skipped, since a reference fails",
                           key);
        return;
    }
    /* Some documents tell two operations on one route apart by a fragment, which is never sent. */
    char *path = hpt_sources_keep(sources, hpt_path_normalise(key), g_free);
    path[strcspn(path, "#")] = '\0';
    path_item item = {document, operations, path,
                      json_object_get(own.value, "parameters") ? own : target, operations->len};
    add_operations(&item, own);
    if (target.value != own.value)
        add_operations(&item, target);
}

static const GPtrArray *list_ignored(hpt_sources *sources)
{
    static const char *const keys[] = {"webhooks", "x-webhooks"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        hpt_place webhooks = hpt_place_member(sources, sources->root, keys[i]);
        const char *name;
        json_t *webhook;
        json_object_foreach ((json_t *)webhooks.value, name, webhook)
            hpt_sources_ignore(sources, webhooks.name, "webhooks that are not exercised", name);
    }
    return hpt_sources_keep(sources, hpt_sources_ignored(sources),
                            (GDestroyNotify)g_ptr_array_unref);
}

static const json_t *read_security_schemes(hpt_sources *sources)
{
    hpt_place map = hpt_place_member(sources, sources->root, "securityDefinitions");
    if (!map.value)
        map = hpt_place_member(sources, hpt_place_member(sources, sources->root, "components"),
                               "securitySchemes");
    json_t *schemes = hpt_sources_json(sources, json_object()), *value;
    const char *name;
    json_object_foreach ((json_t *)map.value, name, value) {
        hpt_place scheme = hpt_place_member(sources, map, name);
        g_autoptr(GError) error = NULL;
        if (!hpt_sources_follow(sources, &scheme, &error))
            hpt_sources_warn(sources, name, "the security scheme is ignored: %s", error->message);
        else if (g_str_equal(hpt_json_text(scheme.value, "/type"), "basic"))
            json_object_set_new(schemes, name,
                                json_pack("{ssss}", "type", "http", "scheme", "basic"));
        else
            json_object_set(schemes, name, (json_t *)scheme.value);
    }
    return schemes;
}

static void note_undefined_schemes(const hpt_document *document, const hpt_operation *operation)
{
    const char *name;
    json_t *needs, *scopes;
    size_t i;
    json_array_foreach (operation->security, i, needs)
        json_object_foreach (needs, name, scopes)
            if (!json_object_get(document->security_schemes, name))
                hpt_sources_ignore(document->sources, operation->label,
                                   "security schemes that are not defined", name);
}

static bool read_dialect(const json_t *root, hpt_dialect *dialect, GError **error)
{
    const json_t *version = json_object_get(root, "openapi");
    if (!version && !(version = json_object_get(root, "swagger")))
        return hpt_refuse(error, "not an OpenAPI document: it has no `openapi` or `swagger` field; "
                                 "give the JSON or YAML itself, not the page that shows it");
    /* Unquoted in YAML, 2.0 is a number. */
    g_autofree char *text = hpt_json_dump(version);
    const char *digits = text + json_is_string(version);
    if (*digits != '2' && *digits != '3')
        return hpt_refuse(error, "version %s is not supported; use 2.0, 3.0, 3.1 or 3.2", text);
    bool early = *digits == '2' || g_str_has_prefix(digits, "3.0");
    *dialect = early ? HPT_DIALECT_OPENAPI : HPT_DIALECT_2020;
    const json_t *paths = json_object_get(root, "paths");
    return !paths || json_is_object(paths) ||
           hpt_refuse(error, "#/paths must be an object, not %s", hpt_json_kind(paths));
}

/* Of operations with one key, the first is found. */
static void index_under(GHashTable *index, char *key, const hpt_operation *operation)
{
    if (*key && !g_hash_table_contains(index, key))
        g_hash_table_insert(index, key, (void *)operation);
    else
        g_free(key);
}

static char *shape_key(const char *method, const char *path)
{
    g_autofree char *capitals = g_ascii_strup(method, -1), *shape = hpt_path_shape(path);
    return g_strconcat(capitals, shape, NULL);
}

static void index_operations(hpt_document *document)
{
    GHashTable **indexes[] = {&document->by_name, &document->by_shape};
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
        *indexes[i] = hpt_sources_keep(document->sources,
                                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                       (GDestroyNotify)g_hash_table_unref);
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        index_under(document->by_name, g_strdup(operation->id), operation);
        index_under(document->by_name, g_strdup(operation->label), operation);
        index_under(document->by_shape, shape_key(operation->method, operation->path), operation);
    }
}

static hpt_document *read_document(const json_t *root, const char *source, const char *uri,
                                   hpt_fetch fetch, void *data, GError **error)
{
    hpt_dialect dialect = HPT_DIALECT_OPENAPI;
    if (!read_dialect(root, &dialect, error)) {
        g_prefix_error(error, "%s: ", source);
        return NULL;
    }
    hpt_sources *sources = hpt_sources_new(root, uri, dialect);
    sources->fetch = fetch;
    sources->fetch_data = data;
    hpt_document *document = HPT_SOURCES_NEW(sources, hpt_document, 1);
    *document = (hpt_document){.source = hpt_sources_printf(sources, "%s", source),
                               .security_schemes = read_security_schemes(sources),
                               .warnings = sources->warnings,
                               .raw = root,
                               .sources = sources};
    GArray *operations = hpt_sources_keep(sources, g_array_new(FALSE, FALSE, sizeof(hpt_operation)),
                                          (GDestroyNotify)g_array_unref);
    hpt_place paths = hpt_place_member(sources, sources->root, "paths");
    g_autoptr(GError) problem = NULL;
    if (!hpt_sources_follow(sources, &paths, &problem)) {
        hpt_refuse(error, "%s: %s", source, problem->message);
        hpt_sources_free(sources);
        return NULL;
    }
    const char *key;
    json_t *item;
    json_object_foreach ((json_t *)paths.value, key, item)
        if (!g_str_has_prefix(key, "x-"))
            read_path_item(document, operations, hpt_place_member(sources, paths, key), key);
    document->operation_count = operations->len;
    document->operations = (hpt_operation *)operations->data;
    index_operations(document);
    hpt_schema_measure_heights(sources);
    for (guint i = 0; i < operations->len; i++) {
        hpt_body_choose(sources, &g_array_index(operations, hpt_operation, i));
        note_undefined_schemes(document, &document->operations[i]);
    }
    document->ignored = list_ignored(sources);
    return document;
}

hpt_document *hpt_document_new(const json_t *root, const char *name, GError **error)
{
    return read_document(root, name, NULL, NULL, NULL, error);
}

hpt_document *hpt_document_parse(const char *text, const char *source, hpt_fetch fetch, void *data,
                                 GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *root = hpt_yaml_parse(text, strlen(text), warnings, error);
    if (!root) {
        g_prefix_error(error, "%s: ", source);
        return NULL;
    }
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    g_autofree char *uri =
        hpt_source_is_url(source) ? g_strdup(source) : g_filename_to_uri(path, NULL, NULL);
    hpt_document *document = read_document(root, source, uri, fetch, data, error);
    if (document)
        g_ptr_array_extend_and_steal(document->sources->warnings, g_steal_pointer(&warnings));
    return document;
}

hpt_document *hpt_document_load(const char *source, hpt_fetch fetch, void *data, GError **error)
{
    g_autofree char *text = hpt_source_read(source, fetch, data, error);
    return text ? hpt_document_parse(text, source, fetch, data, error) : NULL;
}

hpt_document *hpt_document_revise(const hpt_document *original, const json_t *root, GError **error)
{
    const hpt_sources *sources = original->sources;
    const char *uri = json_object_iter_key(json_object_iter(sources->files));
    hpt_document *document =
        read_document(root, original->source, uri, sources->fetch, sources->fetch_data, error);
    for (guint i = 0; document && i < sources->warnings->len; i++)
        if (!g_ptr_array_find_with_equal_func(document->sources->warnings,
                                              sources->warnings->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(document->sources->warnings, g_strdup(sources->warnings->pdata[i]));
    return document;
}

bool hpt_document_is_observed(const hpt_document *document)
{
    return json_is_true(json_object_get(document->raw, HPT_OBSERVED));
}

void hpt_document_free(hpt_document *document)
{
    if (document)
        hpt_sources_free(document->sources);
}

const hpt_operation *hpt_document_find(const hpt_document *document, const char *name)
{
    return g_hash_table_lookup(document->by_name, name);
}

const hpt_operation *hpt_document_find_shape(const hpt_document *document, const char *method,
                                             const char *path)
{
    g_autofree char *key = shape_key(method, path);
    return g_hash_table_lookup(document->by_shape, key);
}

const hpt_operation *hpt_document_match(const hpt_document *document, const char *method,
                                        const char *target, json_t **path_parameters)
{
    const hpt_operation *best = NULL;
    json_auto_t *best_values = NULL;
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        if (method && strcmp(operation->method, method) != 0)
            continue;
        json_auto_t *values = hpt_path_match(operation->path, target);
        if (values && (!best || hpt_path_more_literal(operation->path, best->path))) {
            best = operation;
            json_decref(best_values);
            best_values = json_incref(values);
        }
    }
    if (best && path_parameters)
        *path_parameters = json_incref(best_values);
    return best;
}
