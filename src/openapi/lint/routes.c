/* A route table is the truth: where its routes lie, and what each handler accepts. */
#include "openapi/lint/linter.h"

#include "openapi/document/path.h"
#include "util/spelling.h"

/* The path of a URL, which may be relative, without a trailing slash (new). */
static char *path_of(const char *url)
{
    const char *host = strstr(url, "://");
    char *path = g_strdup(host ? host + 3 + strcspn(host + 3, "/") : url);
    if (g_str_has_suffix(path, "/"))
        path[strlen(path) - 1] = '\0';
    return path;
}

char *hpt_lint_address(const hpt_operation *operation, const char *base)
{
    g_autofree char *path = g_strconcat(base, operation->path, NULL), *shape = hpt_path_shape(path);
    return g_strjoin(" ", operation->method, shape, NULL);
}

char *hpt_lint_base_path(const hpt_document *document, GHashTable *mounted, const char *base_url)
{
    const char *candidates[] = {"", base_url ? base_url : "",
                                hpt_json_text(document->raw, "/basePath"),
                                hpt_json_text(document->raw, "/servers/0/url")};
    size_t best = 0, most = 0;
    for (size_t c = 0; c < G_N_ELEMENTS(candidates); c++) {
        g_autofree char *base = path_of(candidates[c]);
        size_t matches = 0;
        for (size_t i = 0; i < document->operation_count; i++) {
            g_autofree char *address = hpt_lint_address(&document->operations[i], base);
            matches += g_hash_table_contains(mounted, address);
        }
        best = matches > most ? c : best;
        most = MAX(most, matches);
    }
    return path_of(candidates[best]);
}

/* Adds name -> location for each field that an object in a request may have. */
static void add_fields(json_t *declared, const hpt_schema *schema, const char *location, int depth)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    for (size_t i = 0; i < shape->field_count; i++)
        if (!hpt_shape_of(shape->fields[i].schema)->read_only)
            json_object_set_new(declared, shape->fields[i].name, json_string(location));
    for (size_t i = 0; depth > 0 && i < shape->alternatives.count; i++)
        add_fields(declared, shape->alternatives.at[i].schema, location, depth - 1);
}

/* name -> location (new). A name that a table need not list has the location "". */
static json_t *declared_by(const hpt_operation *operation, const hpt_operation *route)
{
    json_t *declared = json_object(), *each;
    size_t i;
    json_array_foreach (operation->declared, i, each)
        json_object_set_new(declared, hpt_json_text(each, "/name"), json_string(""));
    add_fields(declared, operation->body ? operation->body->schema : NULL, "body", 2);
    for (i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        if (parameter->whole_query)
            add_fields(declared, parameter->schema, "query", 2);
        else
            json_object_set_new(declared, parameter->name,
                                json_string(parameter->in == HPT_IN_QUERY ? "query" : ""));
    }
    for (i = 0; i < route->parameters.count; i++)
        json_object_update_missing_new(declared,
                                       json_pack("{ss}", route->parameters.at[i].name, ""));
    return declared;
}

void hpt_lint_accepted(hpt_linter *linter, const hpt_operation *route)
{
    const json_t *accepted = json_object_get(route->raw, "x-hpt-accepts");
    json_auto_t *declared = accepted ? declared_by(linter->operation, route) : NULL;
    json_auto_t *undeclared = json_array(), *explained = json_array();
    json_t *each;
    const char *name;
    size_t i;
    json_array_foreach (accepted, i, each)
        if (!json_object_get(declared, json_string_value(each)) &&
            !hpt_parameters_find(&linter->operation->parameters, HPT_IN_HEADER,
                                 json_string_value(each)))
            json_array_append(undeclared, each);

    json_object_foreach (declared, name, each) {
        json_auto_t *string = json_string(name);
        if (!json_string_length(each))
            continue;
        hpt_linter_name(linter, name, hpt_json_contains(accepted, string));
        if (hpt_json_contains(accepted, string))
            continue;
        const char *meant = hpt_likely_spelling(name, undeclared);
        g_autofree char *pointer = hpt_pointer_to(json_string_value(each), name),
                        *suggestion = hpt_suggestion(meant);
        json_array_append_new(explained, json_string(meant));
        hpt_linter_say(linter, (hpt_diagnostic){"parameter-not-accepted", pointer},
                       "%s is declared, and the handler does not accept it%s", name, suggestion);
    }
    json_array_foreach (undeclared, i, each) {
        g_autofree char *pointer = hpt_pointer_below("/handler", json_string_value(each));
        /* A misspelt name is one wrong name, not two. */
        if (!hpt_json_contains(explained, each))
            hpt_linter_name(linter, json_string_value(each), false);
        hpt_linter_say(linter, (hpt_diagnostic){"parameter-undeclared", pointer},
                       "the handler accepts %s, which is not declared", json_string_value(each));
    }
}
