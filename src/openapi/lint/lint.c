/* Going through a document's operations, and then through the routes that it lacks. */
#include "openapi/lint/linter.h"

#include "openapi/document/path.h"

void hpt_auditor_say(hpt_auditor *auditor, hpt_remark remark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(
        json_object_get(auditor->result, "remarks"),
        hpt_remark_new(&remark, "declaration", auditor->operation->label, message));
}

void hpt_auditor_count(hpt_auditor *auditor, const char *share, bool right)
{
    const json_t *counts = json_object_get(auditor->result, share);
    json_object_set_new(
        auditor->result, share,
        json_pack("[I, I]", hpt_json_int(counts, "/0") + right, hpt_json_int(counts, "/1") + 1));
}

void hpt_auditor_name(hpt_auditor *auditor, const char *name, bool right)
{
    if (!json_is_false(json_object_get(auditor->names, name)))
        json_object_set_new(auditor->names, name, json_boolean(right));
}

char *hpt_suggestion(const char *name)
{
    return name ? g_strdup_printf("; did you mean %s?", name) : g_strdup("");
}

char *hpt_audit_address(const hpt_operation *operation, const char *base)
{
    g_autofree char *path = g_strconcat(base, operation->path, NULL), *shape = hpt_path_shape(path);
    return g_strjoin(" ", operation->method, shape, NULL);
}

static bool turn_to(hpt_auditor *auditor, const hpt_operation *operation)
{
    const hpt_audit_subject *subject = auditor->subject;
    if (subject->selected && !subject->selected(operation, subject->data))
        return false;
    auditor->operation = operation;
    json_t *count = json_object_get(auditor->result, "operations");
    json_integer_set(count, json_integer_value(count) + 1);
    return true;
}

/* Returns the earlier operation that has this key, if there is one. */
static const hpt_operation *enter(GHashTable *table, char *taken, const hpt_operation *operation)
{
    const hpt_operation *earlier = g_hash_table_lookup(table, taken);
    g_hash_table_insert(table, taken, (void *)(earlier ? earlier : operation));
    return earlier;
}

static void audit_operation(hpt_auditor *auditor, const hpt_operation *route)
{
    if (auditor->subject->routes && !route)
        hpt_auditor_say(auditor, (hpt_remark){"route-unmounted"},
                        "it is declared, and the route table does not have it");
    /* What a broken reference leads to is unknown, so nothing can be said to be missing. */
    if (auditor->operation->skip) {
        hpt_auditor_say(auditor, (hpt_remark){"broken-reference"}, "%s", auditor->operation->skip);
        return;
    }
    json_auto_t *names = auditor->names = json_object();
    hpt_audit_parameters(auditor);
    hpt_audit_schemas(auditor);
    if (route)
        hpt_audit_accepted(auditor, route);
    const char *name;
    json_t *right;
    json_object_foreach (names, name, right)
        hpt_auditor_count(auditor, "names", json_is_true(right));
}

/* Fills `declared` with the addresses of the document's operations. */
static void audit_document(hpt_auditor *auditor, GHashTable *mounted, GHashTable *declared)
{
    const hpt_document *document = auditor->subject->document;
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *base = hpt_audit_base_path(auditor->subject);
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        g_autofree char *address = hpt_audit_address(operation, base);
        const hpt_operation *twin = enter(declared, g_strdup(address), operation);
        const hpt_operation *namesake = enter(ids, g_strdup(operation->id), operation);
        if (!turn_to(auditor, operation))
            continue;
        /* Only a trailing slash tells two routes of one shape apart. */
        if (twin && g_str_has_suffix(twin->path, "/") == g_str_has_suffix(operation->path, "/"))
            hpt_auditor_say(auditor, (hpt_remark){"duplicate-route"}, "it is the same route as %s",
                            twin->place);
        if (namesake && *operation->id)
            hpt_auditor_say(auditor, (hpt_remark){"duplicate-id"}, "%s has the id %s too",
                            namesake->label, operation->id);
        audit_operation(auditor, g_hash_table_lookup(mounted, address));
    }
}

/* Frameworks mount HEAD and OPTIONS by themselves. */
static bool is_implied(const hpt_operation *route, GHashTable *mounted)
{
    g_autofree char *get =
        hpt_audit_address(&(hpt_operation){.method = "GET", .path = route->path}, "");
    return g_str_equal(route->method, "OPTIONS") ||
           (g_str_equal(route->method, "HEAD") && g_hash_table_contains(mounted, get));
}

static void audit_routes(hpt_auditor *auditor, GHashTable *mounted, GHashTable *declared)
{
    const hpt_audit_subject *subject = auditor->subject;
    for (size_t i = 0; i < subject->routes->operation_count; i++) {
        const hpt_operation *route = &subject->routes->operations[i];
        g_autofree char *address = hpt_audit_address(route, "");
        const hpt_operation *found = g_hash_table_lookup(declared, address);
        if (found && (!subject->selected || subject->selected(found, subject->data)))
            hpt_auditor_count(auditor, "handlers", true);
        if (found || is_implied(route, mounted) || !turn_to(auditor, route))
            continue;
        hpt_auditor_count(auditor, "handlers", false);
        hpt_auditor_say(auditor, (hpt_remark){"route-undeclared"},
                        "it is mounted, and the document does not declare it");
    }
}

json_t *hpt_audit_declarations(const hpt_audit_subject *subject)
{
    g_autoptr(GHashTable) mounted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    hpt_auditor auditor = {subject,
                           json_pack("{s:[], s:i, s:[i, i], s:[i, i]}", "remarks", "operations", 0,
                                     "names", 0, 0, "locations", 0, 0),
                           .seen = seen};
    const hpt_document *routes = subject->routes;
    for (size_t i = 0; routes && i < routes->operation_count; i++)
        enter(mounted, hpt_audit_address(&routes->operations[i], ""), &routes->operations[i]);
    audit_document(&auditor, mounted, declared);
    if (routes)
        audit_routes(&auditor, mounted, declared);
    return auditor.result;
}
