#include "openapi/jsonschema/sources.h"

#include "util/file.h"
#include "util/macros.h"
#include "util/yaml.h"

/* The base of a document that came from nowhere. */
#define NO_URI "text:///document"

/* Names in one line about what is ignored. */
#define MOST_NAMED 12

typedef struct owned {
    void *memory;
    GDestroyNotify release;
} owned;

void *hpt_sources_keep(hpt_sources *sources, void *memory, GDestroyNotify release)
{
    owned entry = {memory, release};
    g_array_append_val(sources->owned, entry);
    return memory;
}

json_t *hpt_sources_json(hpt_sources *sources, json_t *taken)
{
    return hpt_sources_keep(sources, taken, hpt_json_free);
}

const char *hpt_sources_printf(hpt_sources *sources, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return g_string_chunk_insert(sources->strings, text);
}

void hpt_sources_warn(hpt_sources *sources, const char *place, const char *format, ...)
{
    HPT_FORMATTED(cause, format);
    g_autofree char *warning = g_strconcat(place, ": ", cause, NULL);
    /* A parameter that many operations share is read once for each. */
    if (!g_ptr_array_find_with_equal_func(sources->warnings, warning, g_str_equal, NULL) &&
        sources->warnings->len < HPT_DOCUMENT_MAX_WARNINGS)
        g_ptr_array_add(sources->warnings, g_steal_pointer(&warning));
}

void hpt_sources_ignore(hpt_sources *sources, const char *place, const char *kind, const char *name)
{
    json_t *names = hpt_object_under(sources->ignored, kind);
    if (!json_object_get(names, name))
        json_object_set_new_nocheck(names, name, json_string_nocheck(place));
}

GPtrArray *hpt_sources_ignored(const hpt_sources *sources)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const char *kind, *name;
    json_t *names, *place;
    json_object_foreach (sources->ignored, kind, names) {
        GString *line = g_string_new(kind);
        size_t count = 0;
        json_object_foreach (names, name, place)
            if (count++ < MOST_NAMED)
                g_string_append_printf(line, "%s %s", count == 1 ? ":" : ",", name);
        if (count > MOST_NAMED)
            g_string_append_printf(line, " and %zu more", count - MOST_NAMED);
        g_string_append_printf(line, " (first at %s)",
                               json_string_value(json_object_iter_value(json_object_iter(names))));
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return lines;
}

static char *resolve_uri(const char *base, const char *reference, size_t length)
{
    if (length == 0)
        return g_strdup(base);
    g_autofree char *plain = g_strndup(reference, length);
    g_autofree char *escaped = g_uri_escape_string(plain, "!$&'()*+,;=:@/?%", FALSE);
    return g_uri_resolve_relative(base, escaped, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED,
                                  NULL);
}

static const char *id_of(const hpt_sources *sources, const json_t *value)
{
    if (sources->dialect == HPT_DIALECT_2020)
        return json_string_value(json_object_get(value, "$id"));
    bool counts = sources->dialect == HPT_DIALECT_DRAFT4 && !json_object_get(value, "$ref");
    return counts ? json_string_value(json_object_get(value, "id")) : NULL;
}

/* Applies what a value says about the references inside it. */
static hpt_place entered(hpt_sources *sources, hpt_place place)
{
    const char *id = id_of(sources, place.value);
    g_autofree char *base = id ? resolve_uri(place.base, id, strcspn(id, "#")) : NULL;
    if (base)
        place.base = g_string_chunk_insert_const(sources->strings, base);
    if (json_is_true(json_object_get(place.value, "$recursiveAnchor")))
        place.anchor = place.value;
    return place;
}

static hpt_place descend(hpt_sources *sources, hpt_place place, const char *key,
                         const json_t *value)
{
    place.value = value;
    if (value) {
        g_autoptr(GString) name = g_string_new(place.name);
        hpt_json_pointer_append(name, key);
        place.name = g_string_chunk_insert(sources->strings, name->str);
    }
    return entered(sources, place);
}

hpt_place hpt_place_member(hpt_sources *sources, hpt_place parent, const char *key)
{
    return descend(sources, parent, key, json_object_get(parent.value, key));
}

hpt_place hpt_place_element(hpt_sources *sources, hpt_place parent, size_t index)
{
    char key[24];
    g_snprintf(key, sizeof key, "%zu", index);
    return descend(sources, parent, key, json_array_get(parent.value, index));
}

static void add_resource(hpt_sources *sources, const char *uri, const char *anchor, hpt_place place)
{
    char *key = anchor ? g_strconcat(uri, "#", anchor, NULL) : g_strdup(uri);
    if (g_hash_table_contains(sources->resources, key))
        g_free(key);
    else
        g_hash_table_insert(sources->resources, key, g_memdup2(&place, sizeof place));
}

static bool mentions_identifier(const hpt_sources *sources, const json_t *value)
{
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        if (mentions_identifier(sources, member))
            return true;
    json_object_foreach ((json_t *)value, key, member)
        if (g_str_has_suffix(key, "nchor") || mentions_identifier(sources, member))
            return true;
    return id_of(sources, value);
}

/* Registers each `$id` and anchor. `names` is set where keys are names and not keywords. */
static void find_identifiers(hpt_sources *sources, hpt_place place, bool names)
{
    static const char *const data[] = {"enum", "const", "default", "example", "examples", NULL};
    static const char *const maps[] = {"properties",  "patternProperties", "$defs", "schemas",
                                       "definitions", "responses",         NULL};
    static const char *const anchors[] = {"$anchor", "$dynamicAnchor"};
    if (!mentions_identifier(sources, place.value))
        return;
    const char *id = id_of(sources, place.value), *key;
    const char *fragment = id ? strchr(id, '#') : NULL;
    if (id)
        add_resource(sources, place.base, fragment && fragment[1] ? fragment + 1 : NULL, place);
    for (size_t i = 0; i < G_N_ELEMENTS(anchors); i++)
        if ((key = json_string_value(json_object_get(place.value, anchors[i]))))
            add_resource(sources, place.base, key, place);
    for (size_t i = 0; i < json_array_size(place.value); i++)
        find_identifiers(sources, hpt_place_element(sources, place, i), false);
    json_t *member;
    json_object_foreach ((json_t *)place.value, key, member)
        if (names || !g_strv_contains(data, key))
            find_identifiers(sources, hpt_place_member(sources, place, key),
                             !names && g_strv_contains(maps, key));
}

static hpt_place add_file(hpt_sources *sources, const char *uri, const char *name,
                          const json_t *root)
{
    json_object_set_nocheck(sources->files, uri, (json_t *)root);
    hpt_place place = {root, hpt_sources_printf(sources, "%s", uri),
                       hpt_sources_printf(sources, "%s#", name)};
    place = entered(sources, place);
    add_resource(sources, uri, NULL, place);
    if (sources->dialect != HPT_DIALECT_OPENAPI)
        find_identifiers(sources, place, false);
    return place;
}

hpt_sources *hpt_sources_new(const json_t *root, const char *uri, hpt_dialect dialect)
{
    hpt_sources *sources = g_new(hpt_sources, 1);
    *sources = (hpt_sources){
        .dialect = dialect,
        .files = json_object(),
        .ignored = json_object(),
        .resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .nodes = g_hash_table_new(NULL, NULL),
        .schemas = g_ptr_array_new_with_free_func(g_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(16384),
        .owned = g_array_new(FALSE, FALSE, sizeof(owned)),
    };
    g_rec_mutex_init(&sources->lock);
    sources->root = add_file(sources, uri ? uri : NO_URI, "", root);
    return sources;
}

void hpt_sources_free(hpt_sources *sources)
{
    for (size_t i = 0; i < sources->owned->len; i++) {
        owned entry = g_array_index(sources->owned, owned, i);
        entry.release(entry.memory);
    }
    g_array_unref(sources->owned);
    g_string_chunk_free(sources->strings);
    g_ptr_array_unref(sources->warnings);
    g_ptr_array_unref(sources->schemas);
    g_hash_table_unref(sources->nodes);
    g_hash_table_unref(sources->resources);
    json_decref(sources->files);
    json_decref(sources->ignored);
    g_rec_mutex_clear(&sources->lock);
    g_free(sources);
}

bool hpt_source_is_url(const char *source)
{
    const char *scheme = g_uri_peek_scheme(source);
    return g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0;
}

char *hpt_source_read(const char *source, hpt_fetch fetch, void *data, GError **error)
{
    if (!hpt_source_is_url(source))
        return hpt_file_read(source, HPT_DOCUMENT_MAX_SIZE, error);
    if (!fetch) {
        hpt_refuse(error, "%s: a URL cannot be read here; save the document as a file", source);
        return NULL;
    }
    g_autofree char *text = fetch(source, data, error);
    if (text && strlen(text) > HPT_DOCUMENT_MAX_SIZE) {
        hpt_refuse(error, "%s: larger than the limit of %zu MiB", source,
                   HPT_DOCUMENT_MAX_SIZE >> 20);
        return NULL;
    }
    return g_steal_pointer(&text);
}

static bool same_origin(const char *a, const char *b)
{
    const GUriFlags flags = G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE;
    g_autoptr(GUri) one = g_uri_parse(a, flags, NULL);
    g_autoptr(GUri) other = g_uri_parse(b, flags, NULL);
    return one && other && g_str_equal(g_uri_get_scheme(one), g_uri_get_scheme(other)) &&
           g_strcmp0(g_uri_get_host(one), g_uri_get_host(other)) == 0 &&
           g_uri_get_port(one) == g_uri_get_port(other);
}

static json_t *read_sibling(hpt_sources *sources, const char *uri, GError **error)
{
    /* The first file is the document, under its true address, whatever `$id` it claims. */
    const char *home = json_object_iter_key(json_object_iter(sources->files));
    if (g_str_equal(home, NO_URI) || !same_origin(home, uri)) {
        hpt_refuse(error, "only files from the same place as the document are read");
        return NULL;
    }
    if (json_object_size(sources->files) >= HPT_DOCUMENT_MAX_FILES) {
        hpt_refuse(error, "more files than the limit of %d", HPT_DOCUMENT_MAX_FILES);
        return NULL;
    }
    bool remote = hpt_source_is_url(uri);
    g_autofree char *source = remote ? g_strdup(uri) : g_filename_from_uri(uri, NULL, error);
    if (source && !remote && !g_file_test(source, G_FILE_TEST_IS_REGULAR)) {
        hpt_refuse(error, "there is no file %s", source);
        return NULL;
    }
    g_autofree char *text =
        source ? hpt_source_read(source, sources->fetch, sources->fetch_data, error) : NULL;
    return text ? hpt_yaml_parse(text, strlen(text), sources->warnings, error) : NULL;
}

static const hpt_place *find_resource(hpt_sources *sources, const char *uri, GError **error)
{
    if (!g_hash_table_contains(sources->resources, uri) && !json_object_get(sources->files, uri)) {
        g_autoptr(GError) problem = NULL;
        json_auto_t *root = read_sibling(sources, uri, &problem);
        g_autofree char *name = g_path_get_basename(uri);
        if (problem)
            json_object_set_new_nocheck(sources->files, uri, json_string_nocheck(problem->message));
        else
            add_file(sources, uri, name, root);
    }
    const hpt_place *found = g_hash_table_lookup(sources->resources, uri);
    if (!found)
        hpt_refuse(error, "%s", json_string_value(json_object_get(sources->files, uri)));
    return found;
}

static hpt_place walk_pointer(hpt_sources *sources, hpt_place place, const char *pointer)
{
    const char *start = place.name;
    g_autoptr(GString) step = g_string_new(NULL);
    for (const char *at = pointer; *at && place.value; at += step->len) {
        g_string_truncate(step, 0);
        g_string_append_len(step, at, (gssize)(1 + strcspn(at + 1, "/")));
        place.value = hpt_json_at(place.value, step->str);
        place = entered(sources, place);
    }
    g_autofree char *name = g_strconcat(start, pointer, NULL);
    place.name = g_string_chunk_insert_const(sources->strings, name);
    return place;
}

static bool find_target(hpt_sources *sources, hpt_place from, const char *reference,
                        hpt_place *target, GError **error)
{
    size_t length = strcspn(reference, "#");
    g_autofree char *uri = resolve_uri(from.base, reference, length);
    if (!uri)
        return hpt_refuse(error, "it is not a URI");
    const hpt_place *found = find_resource(sources, uri, error);
    if (!found)
        return false;
    const char *escaped = reference[length] ? reference + length + 1 : "";
    g_autofree char *unescaped = g_uri_unescape_string(escaped, NULL);
    const char *fragment = unescaped ? unescaped : escaped;
    if (*fragment && *fragment != '/') {
        g_autofree char *key = g_strconcat(found->base, "#", fragment, NULL);
        found = g_hash_table_lookup(sources->resources, key);
        fragment = "";
    }
    *target = found ? walk_pointer(sources, *found, fragment) : (hpt_place){0};
    return target->value || hpt_refuse(error, "there is nothing there");
}

bool hpt_sources_resolve(hpt_sources *sources, hpt_place from, const char *reference,
                         hpt_place *target, GError **error)
{
    if (find_target(sources, from, reference, target, error))
        return true;
    g_prefix_error(error, "%s: cannot follow the reference \"%s\": ", from.name, reference);
    return false;
}

bool hpt_sources_follow(hpt_sources *sources, hpt_place *place, GError **error)
{
    for (int hops = 0; hops < HPT_DOCUMENT_MAX_HOPS; hops++) {
        const char *reference = json_string_value(json_object_get(place->value, "$ref"));
        if (!reference)
            return true;
        if (!hpt_sources_resolve(sources, *place, reference, place, error))
            return false;
    }
    return hpt_refuse(error, "%s: the references go round in a circle", place->name);
}
