/*
 * Each schema that an operation reaches: its types, its pattern, its default and its examples.
 * Hundreds of operations may share one schema, so its faults are told at the first of them alone.
 */
#include "openapi/lint/linter.h"

#include "openapi/jsonschema/compile.h"
#include "openapi/jsonschema/validate.h"
#include "util/spelling.h"

/* Pointers stop growing here, so that a long chain of schemas takes no quadratic space. */
#define LONGEST_POINTER 1000

/* A schema, and where its values lie. */
typedef struct spot {
    const hpt_schema *schema;
    char *pointer;
} spot;

static const char *likely_type(const char *name)
{
    static const char *const usual[][2] = {
        {"int", "integer"},  {"long", "integer"},  {"int32", "integer"}, {"int64", "integer"},
        {"float", "number"}, {"double", "number"}, {"bool", "boolean"},  {"str", "string"},
        {"text", "string"},  {"list", "array"},    {"dict", "object"},   {"map", "object"},
    };
    json_auto_t *names =
        json_pack("[sssssss]", "string", "number", "integer", "boolean", "object", "array", "null");
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (g_ascii_strcasecmp(usual[i][0], name) == 0)
            return usual[i][1];
    return g_intern_string(hpt_likely_spelling(name, names));
}

static void check_type(hpt_linter *linter, spot at, const json_t *type)
{
    for (size_t i = 0; i < json_array_size(type); i++)
        check_type(linter, at, json_array_get(type, i));
    if (!type || json_is_array(type) || json_is_null(type) ||
        hpt_type_named(json_string_value(type)))
        return;
    g_autofree char *name = hpt_pointer_parameter(at.pointer), *text = hpt_json_dump(type);
    g_autofree char *suggestion = hpt_suggestion(likely_type(hpt_json_text(type, "")));
    hpt_linter_say(linter, (hpt_diagnostic){"unknown-type", at.pointer},
                   "%s has the unknown type %s%s", name, text, suggestion);
}

/* The violation (new) of a value that suits neither a request nor a response, or NULL. */
static json_t *violation_of(const hpt_schema *schema, const json_t *value)
{
    if (hpt_schema_accepts(schema, value, HPT_ASSERT_FORMATS | HPT_AS_REQUEST) ||
        hpt_schema_accepts(schema, value, HPT_ASSERT_FORMATS | HPT_AS_RESPONSE))
        return NULL;
    json_auto_t *violations = hpt_schema_violations(schema, value, HPT_ASSERT_FORMATS);
    json_t *first = json_array_get(violations, 0);
    return g_str_equal(hpt_json_text(first, "/keyword"), "limit") ? NULL : json_incref(first);
}

/* `kind` is "default" or "example". */
static void check_value(hpt_linter *linter, spot at, const char *kind, const json_t *value)
{
    json_auto_t *violation = value ? violation_of(at.schema, value) : NULL;
    if (!violation)
        return;
    const char *inside = hpt_json_text(violation, "/pointer");
    g_autofree char *name = hpt_pointer_parameter(at.pointer),
                    *reason = g_strconcat("bad-", kind, NULL);
    /* Generators write a null default for "there is none". */
    bool harmless = json_is_null(value) && g_str_equal(kind, "default");
    hpt_linter_say(linter, (hpt_diagnostic){reason, at.pointer, at.schema, value, harmless},
                   "the %s of %s breaks its schema: %s %s (%s)", kind, name,
                   *inside ? inside : "it", hpt_json_text(violation, "/reason"), at.schema->place);
}

static void check_schema(hpt_linter *linter, spot at)
{
    const json_t *raw = at.schema->raw, *examples = json_object_get(raw, "examples");
    /* Before 3.1, what stands beside a reference is no part of the schema. */
    if (at.schema->ref && at.schema->sources->dialect != HPT_DIALECT_2020)
        return;
    check_type(linter, at, json_object_get(raw, "type"));
    if (at.schema->bad_pattern)
        hpt_linter_say(linter, (hpt_diagnostic){"bad-pattern", at.pointer, at.schema},
                       "the pattern at %s is no regular expression", at.schema->place);
    check_value(linter, at, "default", json_object_get(raw, "default"));
    check_value(linter, at, "example", json_object_get(raw, "example"));
    for (size_t i = 0; i < json_array_size(examples); i++)
        check_value(linter, at, "example", json_array_get(examples, i));
}

static void enqueue(GArray *queue, GHashTable *seen, const hpt_schema *schema, const char *pointer,
                    const char *key)
{
    if (!schema || !g_hash_table_add(seen, (void *)schema))
        return;
    bool deeper = key && strlen(pointer) < LONGEST_POINTER;
    spot next = {schema, deeper ? hpt_pointer_below(pointer, key) : g_strdup(pointer)};
    g_array_append_val(queue, next);
}

/* What a keyword adds to a pointer: a name, any element, any member, or nothing. */
static const char *step_of(const char *keyword, const char *name)
{
    if (g_str_equal(keyword, "properties"))
        return name;
    if (g_str_has_suffix(keyword, "tems") || g_str_equal(keyword, "contains"))
        return "[]";
    return g_str_has_suffix(keyword, "Properties") ? "*" : NULL;
}

static void walk(hpt_linter *linter, const hpt_schema *root, const char *pointer)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(spot));
    GHashTable *seen = linter->seen;
    enqueue(queue, seen, root, pointer, NULL);
    for (guint next = 0; next < queue->len; next++) {
        spot at = g_array_index(queue, spot, next);
        check_schema(linter, at);
        enqueue(queue, seen, at.schema->ref, at.pointer, NULL);
        hpt_member member;
        for (const hpt_keyword *keyword = hpt_keywords; keyword->name; keyword++)
            for (size_t i = 0; (member = hpt_subschema(at.schema, keyword, i)).schema; i++)
                enqueue(queue, seen, member.schema, at.pointer,
                        step_of(keyword->name, member.name));
        g_free(at.pointer);
    }
}

/* An example beside a schema may be the text that goes on the wire. */
static void check_examples(hpt_linter *linter, spot at, const json_t *examples,
                           const hpt_parameter *parameter)
{
    for (size_t i = 0; at.schema && i < json_array_size(examples); i++) {
        const json_t *example = json_array_get(examples, i);
        const char *text = json_string_value(example);
        /* jansson has one true, one false and one null for the whole process. */
        bool shared = json_is_boolean(example) || json_is_null(example);
        if (!shared && !g_hash_table_add(linter->seen, (void *)example))
            continue;
        json_auto_t *read = !text       ? NULL
                            : parameter ? hpt_parameter_parse(parameter, text)
                                        : hpt_json_parse(text, strlen(text), NULL);
        bool as_read = read && !hpt_schema_accepts(at.schema, example, HPT_ASSERT_FORMATS);
        check_value(linter, at, "example", as_read ? read : example);
    }
}

static void check_contents(hpt_linter *linter, const hpt_contents *contents, char *pointer)
{
    for (size_t i = 0; i < contents->count; i++) {
        const hpt_content *content = &contents->at[i];
        walk(linter, content->schema, pointer);
        walk(linter, content->item_schema, pointer);
        if (hpt_media_of(content->media_type) == HPT_MEDIA_JSON)
            check_examples(linter, (spot){content->schema, pointer}, content->examples, NULL);
    }
}

void hpt_lint_schemas(hpt_linter *linter)
{
    const hpt_operation *operation = linter->operation;
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        g_autofree char *pointer = hpt_parameter_pointer(parameter);
        walk(linter, parameter->schema, pointer);
        check_examples(linter, (spot){parameter->schema, pointer}, parameter->examples, parameter);
    }
    check_contents(linter, &operation->bodies, "/body");
    for (size_t i = 0; i < operation->response_count; i++) {
        g_autofree char *pointer = hpt_pointer_below("/response", operation->responses[i].status);
        check_contents(linter, &operation->responses[i].contents, pointer);
    }
}
