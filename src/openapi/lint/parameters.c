/* An operation's parameters as they are written, held against its path and its body. */
#include "openapi/lint/linter.h"

#include "openapi/document/path.h"
#include "util/names.h"
#include "util/spelling.h"
#include "util/words.h"

static bool holds(const json_t *names, const char *name)
{
    json_auto_t *string = json_string(name);
    return hpt_json_contains(names, string);
}

static json_t *locations_of(const hpt_document *document)
{
    return json_object_get(document->raw, "swagger")
               ? json_pack("[sssss]", "path", "query", "header", "body", "formData")
               : json_pack("[sssss]", "path", "query", "header", "cookie", "querystring");
}

/* The names (new) that are declared in the path, or with `there` false in any other place. */
static json_t *declared_names(const hpt_operation *operation, bool there)
{
    json_t *names = json_array(), *each;
    size_t i;
    json_array_foreach (operation->declared, i, each)
        if (g_str_equal(hpt_json_text(each, "/in"), "path") == there &&
            *hpt_json_text(each, "/name"))
            json_array_append(names, json_object_get(each, "name"));
    return names;
}

static json_t *without(const json_t *names, const json_t *others)
{
    json_t *rest = json_array(), *name;
    size_t i;
    json_array_foreach (names, i, name)
        if (!hpt_json_contains(others, name) && !hpt_json_contains(rest, name))
            json_array_append(rest, name);
    return rest;
}

/* Pairs each name declared in the path, and not there, with a parameter that is not declared. */
static void check_path(hpt_linter *linter, const json_t *path_parameters)
{
    json_auto_t *inside = declared_names(linter->operation, true),
                *outside = declared_names(linter->operation, false);
    json_auto_t *strays = without(inside, path_parameters),
                *unplaced = without(path_parameters, inside), *bare = without(unplaced, outside),
                *claimed = json_array();
    for (size_t i = 0; i < json_array_size(strays); i++) {
        const char *name = json_string_value(json_array_get(strays, i));
        const char *meant = hpt_likely_spelling(name, bare);
        if (!meant && json_array_size(strays) == json_array_size(bare))
            meant = json_string_value(json_array_get(bare, i));
        g_autofree char *pointer = hpt_pointer_to("path", meant ? meant : name);
        json_array_append_new(claimed, json_string(meant));
        hpt_linter_name(linter, name, !meant);
        hpt_linter_count(linter, "locations", meant);
        if (meant)
            hpt_linter_say(linter, (hpt_diagnostic){"path-parameter-misnamed", pointer},
                           "the path has {%s}, which is declared as %s", meant, name);
        else
            hpt_linter_say(linter, (hpt_diagnostic){"not-in-path", pointer},
                           "%s is declared in the path, which has no {%s}", name, name);
    }
    json_auto_t *missing = without(bare, claimed);
    for (size_t i = 0; i < json_array_size(missing); i++) {
        const char *name = json_string_value(json_array_get(missing, i));
        g_autofree char *pointer = hpt_pointer_to("path", name);
        hpt_linter_name(linter, name, false);
        hpt_linter_say(linter, (hpt_diagnostic){"path-parameter-undeclared", pointer},
                       "the path has {%s}, which is not declared", name);
    }
}

static void check_location(hpt_linter *linter, const json_t *declared,
                           const json_t *path_parameters)
{
    const char *name = hpt_json_text(declared, "/name"), *in = hpt_json_text(declared, "/in");
    json_auto_t *locations = locations_of(linter->operation->document),
                *inside = declared_names(linter->operation, true);
    bool known = holds(locations, in), in_path = holds(path_parameters, name);
    if (!*name) {
        hpt_linter_say(linter, (hpt_diagnostic){"unnamed-parameter"}, "a parameter has no name");
        return;
    }
    if ((g_str_equal(in, "path") && !in_path) ||
        (known && (g_str_equal(in, "body") || g_str_equal(in, "querystring")) && !in_path))
        return;
    bool misplaced = in_path && !holds(inside, name);
    const char *meant = misplaced ? "path" : hpt_likely_spelling(in, locations);
    g_autofree char *pointer = hpt_pointer_to(meant ? meant : "query", name);
    g_autofree char *suggestion = hpt_suggestion(meant);
    hpt_linter_name(linter, name, true);
    hpt_linter_count(linter, "locations", known && !misplaced);
    if (!known)
        hpt_linter_say(linter, (hpt_diagnostic){"unknown-location", pointer},
                       "%s has the unknown location \"%s\"%s", name, in, suggestion);
    else if (misplaced)
        hpt_linter_say(linter, (hpt_diagnostic){"path-parameter-misplaced", pointer},
                       "%s is part of the path, and is declared in the %s", name, in);
}

/* An operation may declare one of its path item's parameters again, to override it. */
static void check_duplicates(hpt_linter *linter)
{
    const json_t *declared = linter->operation->declared;
    size_t own = json_array_size(json_object_get(linter->operation->raw, "parameters"));
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const char *name = hpt_json_text(json_array_get(declared, i), "/name"),
                   *in = hpt_json_text(json_array_get(declared, i), "/in");
        g_autofree char *pointer = hpt_pointer_to(in, name);
        g_autofree char *key =
            g_str_equal(in, "header") ? g_ascii_strdown(pointer, -1) : g_strdup(pointer);
        if (i + own == json_array_size(declared))
            json_object_clear(seen);
        if (*name && json_object_get(seen, key))
            hpt_linter_say(linter, (hpt_diagnostic){"duplicate-parameter", pointer},
                           "%s is declared twice in the %s", name, in);
        json_object_set_new(seen, key, json_true());
    }
}

static void check_limit(hpt_linter *linter, const char *location, const char *name,
                        const hpt_schema *schema)
{
    const hpt_shape *number = hpt_shape_as(schema, HPT_TYPE_NUMBER);
    g_autofree char *pointer = hpt_pointer_to(location, name);
    if (hpt_name_among(name, HPT_WORDS_NEEDS_MAXIMUM) && number && number->likely != HPT_TYPE_ANY &&
        !number->choices && !number->read_only && number->maximum.value >= INT32_MAX)
        hpt_linter_say(linter,
                       (hpt_diagnostic){"limit-unbounded", pointer, schema, .warning = true},
                       "%s has no maximum", name);
}

void hpt_lint_parameters(hpt_linter *linter)
{
    const hpt_operation *operation = linter->operation;
    json_auto_t *path_parameters = hpt_path_parameters(operation->path);
    check_path(linter, path_parameters);
    check_duplicates(linter);
    for (size_t i = 0; i < json_array_size(operation->declared); i++)
        check_location(linter, json_array_get(operation->declared, i), path_parameters);

    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        const hpt_field *in_body = hpt_field_like_parameter(operation, parameter);
        g_autofree char *pointer = hpt_pointer_to("body", parameter->name);
        if (parameter->in == HPT_IN_QUERY)
            check_limit(linter, "query", parameter->name, parameter->schema);
        if (parameter->in == HPT_IN_PATH && in_body)
            hpt_linter_say(linter,
                           (hpt_diagnostic){"body-collides-with-path", pointer, in_body->schema,
                                            .warning = true},
                           "%s is in both the path and the body, and either could be meant",
                           parameter->name);
    }
    const hpt_shape *body = hpt_shape_of(operation->body ? operation->body->schema : NULL);
    for (size_t i = 0; i < body->field_count; i++)
        check_limit(linter, "body", body->fields[i].name, body->fields[i].schema);
}
