/* Going through a document's operations, and then through the routes that it lacks. */
#include "openapi/lint/lint.h"

#include "openapi/lint/linter.h"

static bool turn_to(hpt_linter *linter, const hpt_operation *operation)
{
    const hpt_lint_subject *subject = linter->subject;
    if (subject->selected && !subject->selected(operation, subject->data))
        return false;
    linter->operation = operation;
    json_t *count = json_object_get(linter->result, "operations");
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

static void lint_operation(hpt_linter *linter, const hpt_operation *route)
{
    if (hpt_operation_is_observed(linter->operation))
        return;
    if (linter->subject->routes && !route)
        hpt_linter_say(linter, (hpt_diagnostic){"route-unmounted"},
                       "the document declares it, but the route table does not have it");
    /* What a broken reference leads to is unknown, so nothing can be said to be missing. */
    if (linter->operation->broken) {
        hpt_linter_say(linter, (hpt_diagnostic){"broken-reference"}, "%s", linter->operation->skip);
        return;
    }
    json_auto_t *names = linter->names = json_object();
    hpt_lint_parameters(linter);
    hpt_lint_schemas(linter);
    if (route)
        hpt_lint_accepted(linter, route);
    const char *name;
    json_t *right;
    json_object_foreach (names, name, right)
        hpt_linter_count(linter, "names", json_is_true(right));
}

/* Fills `declared` with the addresses of the document's operations. */
static void lint_document(hpt_linter *linter, GHashTable *mounted, GHashTable *declared)
{
    const hpt_document *document = linter->subject->document;
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *base = hpt_lint_base_path(document, mounted, linter->subject->base_url);
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        g_autofree char *address = hpt_lint_address(operation, base);
        const hpt_operation *earlier = enter(declared, g_strdup(address), operation);
        const hpt_operation *namesake = enter(ids, g_strdup(operation->id), operation);
        if (!turn_to(linter, operation))
            continue;
        /* Only a trailing slash tells two routes of one shape apart. */
        if (earlier &&
            g_str_has_suffix(earlier->path, "/") == g_str_has_suffix(operation->path, "/"))
            hpt_linter_say(linter, (hpt_diagnostic){"duplicate-route"},
                           "it is the same route as %s", earlier->place);
        if (namesake && *operation->id)
            hpt_linter_say(linter, (hpt_diagnostic){"duplicate-id"}, "%s has the id %s too",
                           namesake->label, operation->id);
        lint_operation(linter, g_hash_table_lookup(mounted, address));
    }
}

/* Frameworks mount HEAD and OPTIONS by themselves. */
static bool is_implied(const hpt_operation *route, GHashTable *mounted)
{
    g_autofree char *get =
        hpt_lint_address(&(hpt_operation){.method = "GET", .path = route->path}, "");
    return g_str_equal(route->method, "OPTIONS") ||
           (g_str_equal(route->method, "HEAD") && g_hash_table_contains(mounted, get));
}

static void lint_routes(hpt_linter *linter, GHashTable *mounted, GHashTable *declared)
{
    const hpt_lint_subject *subject = linter->subject;
    for (size_t i = 0; i < subject->routes->operation_count; i++) {
        const hpt_operation *route = &subject->routes->operations[i];
        g_autofree char *address = hpt_lint_address(route, "");
        const hpt_operation *found = g_hash_table_lookup(declared, address);
        if (found && (!subject->selected || subject->selected(found, subject->data)))
            hpt_linter_count(linter, "handlers", true);
        if (found || is_implied(route, mounted) || !turn_to(linter, route))
            continue;
        hpt_linter_count(linter, "handlers", false);
        hpt_linter_say(linter, (hpt_diagnostic){"route-undeclared"},
                       "the route table has it, but the document does not declare it");
    }
}

json_t *hpt_lint(const hpt_lint_subject *subject)
{
    g_autoptr(GHashTable) mounted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    hpt_linter linter = {subject,
                         json_pack("{s:[], s:i, s:[i, i], s:[i, i]}", "diagnostics", "operations",
                                   0, "names", 0, 0, "locations", 0, 0),
                         .seen = seen};
    const hpt_document *routes = subject->routes;
    for (size_t i = 0; routes && i < routes->operation_count; i++)
        enter(mounted, hpt_lint_address(&routes->operations[i], ""), &routes->operations[i]);
    lint_document(&linter, mounted, declared);
    if (routes && !hpt_document_is_observed(subject->document))
        lint_routes(&linter, mounted, declared);
    return linter.result;
}
