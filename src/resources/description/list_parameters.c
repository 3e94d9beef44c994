#include "resources/description/list_parameters.h"

#include "util/keys.h"

const char *const hpt_relation_names[HPT_RELATIONS] = {
    "equal",    "other", "start", "part",    "word",  "from",
    "at_least", "above", "until", "at_most", "below",
};

static void add_option(GArray *options, const char *name, const hpt_schema *schema,
                       const json_t *declaration)
{
    const char *description = hpt_json_text(declaration, "/description");
    bool is_array = hpt_schema_means(schema, HPT_TYPE_ARRAY);
    hpt_list_option option = {
        name, *description || !schema ? description : hpt_json_text(schema->raw, "/description"),
        schema, is_array ? hpt_schema_at(schema, "/0") : schema};
    g_array_append_val(options, option);
}

GArray *hpt_list_options(const hpt_resource *resource)
{
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    GArray *options = g_array_new(FALSE, FALSE, sizeof(hpt_list_option));
    for (size_t i = 0; list && i < list->parameters.count; i++) {
        const hpt_parameter *each = &list->parameters.at[i];
        if (each->in != HPT_IN_QUERY || each->required || each->whole_query ||
            each->style == HPT_STYLE_JSON || g_str_equal(each->name, resource->pages.param) ||
            g_str_equal(each->name, resource->pages.size))
            continue;
        if (each->style != HPT_STYLE_DEEP_OBJECT) {
            add_option(options, each->name, each->schema, each->raw);
            continue;
        }
        const hpt_shape *members = hpt_object_shape(each->schema);
        for (size_t at = 0; at < members->field_count; at++) {
            g_autofree char *name = g_strdup_printf("%s[%s]", each->name, members->fields[at].name);
            add_option(options, g_intern_string(name), members->fields[at].schema, NULL);
        }
    }
    return options;
}

static hpt_list_option option_named(const hpt_resource *resource, const char *name)
{
    g_autoptr(GArray) options = hpt_list_options(resource);
    for (guint i = 0; i < options->len; i++)
        if (g_str_equal(g_array_index(options, hpt_list_option, i).name, name))
            return g_array_index(options, hpt_list_option, i);
    return (hpt_list_option){g_intern_string(name), ""};
}

/* HPT_RELATIONS if it has no such name. */
static hpt_relation relation_of(const json_t *entry)
{
    const char *name = json_string_value(json_object_get(entry, "by"));
    hpt_relation by = HPT_IS_EQUAL;
    while (name && by < HPT_RELATIONS && !g_str_equal(name, hpt_relation_names[by]))
        by++;
    return by;
}

hpt_list_parameter hpt_list_parameter_of(const hpt_resource *resource, const char *name)
{
    const json_t *entry = name ? json_object_get(resource->list_parameters, name) : NULL;
    /* The user's own expression for a parameter stands in place of all this. */
    if (!entry || json_object_get(json_object_get(resource->description, "filters"), name))
        return (hpt_list_parameter){0};
    hpt_list_option option = option_named(resource, name);
    return (hpt_list_parameter){
        option,
        json_is_true(json_object_get(entry, "ignores_case")),
        .filters = json_object_get(entry, "filters"),
        .by = relation_of(entry),
        .except = json_object_get(entry, "except"),
        .takes_several = json_is_true(json_object_get(entry, "several")),
        .has_wildcards = json_is_true(json_object_get(entry, "wildcards")),
        .lags = json_is_true(json_object_get(entry, "lags")),
        .sorts = json_object_get(entry, "sorts"),
        .ranked = json_object_get(entry, "ranked"),
        .direction = hpt_json_text(entry, "/direction"),
        .directions = json_object_get(entry, "directions"),
        .selects = json_object_get(entry, "selects"),
    };
}

json_t *hpt_filtered_fields(const hpt_list_parameter *parameter)
{
    return json_is_array(parameter->filters) ? hpt_json_ref(parameter->filters)
                                             : json_pack("[O*]", parameter->filters);
}

bool hpt_is_search(const hpt_list_parameter *parameter)
{
    return parameter->filters && (parameter->by == HPT_CONTAINS || parameter->by == HPT_HAS_WORD);
}

json_t *hpt_list_parameters_that(const hpt_resource *resource, hpt_list_parameter_test *test)
{
    json_t *names = json_array(), *entry;
    const char *name;
    json_object_foreach (resource->operations[HPT_ROLE_LIST] ? resource->list_parameters : NULL,
                         name, entry) {
        hpt_list_parameter parameter = hpt_list_parameter_of(resource, name);
        if (test(&parameter))
            json_array_append_new(names, json_string(name));
    }
    return names;
}

bool hpt_has_list_parameter(const hpt_resource *resource, hpt_list_parameter_test *test)
{
    json_auto_t *names = hpt_list_parameters_that(resource, test);
    return json_array_size(names);
}

bool hpt_parameter_filters(const hpt_list_parameter *parameter)
{
    return parameter->filters && !parameter->lags;
}

bool hpt_parameter_sorts(const hpt_list_parameter *parameter)
{
    return json_object_size(parameter->sorts);
}

const hpt_operation *hpt_count_operation(const hpt_resource *resource)
{
    static const char *const endings[] = {"/count", "/count/", "/_count", "/$count", ":count"};
    const hpt_operation *list = resource->operations[HPT_ROLE_LIST];
    for (size_t i = 0; list && i < G_N_ELEMENTS(endings); i++) {
        int length = (int)strlen(list->path) - g_str_has_suffix(list->path, "/");
        g_autofree char *path = g_strdup_printf("%.*s%s", length, list->path, endings[i]);
        const hpt_operation *count = hpt_document_find_shape(list->document, "GET", path);
        if (count && !count->skip)
            return count;
    }
    return NULL;
}

/* Whether it is absent, or an array or object of texts that are not empty. */
static bool has_only_names(const json_t *container)
{
    json_auto_t *names = hpt_json_sorted(container);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!json_string_length(json_array_get(names, i)))
            return false;
    return true;
}

static bool check_entry(const json_t *entry, GError **error)
{
    static const hpt_key keys[] = {
        {"filters", JSON_NULL},      {"by", JSON_STRING},
        {"except", JSON_ARRAY},      {"several", JSON_TRUE},
        {"wildcards", JSON_TRUE},    {"lags", JSON_TRUE},
        {"sorts", JSON_OBJECT},      {"ranked", JSON_ARRAY},
        {"direction", JSON_STRING},  {"directions", JSON_ARRAY},
        {"selects", JSON_ARRAY},     {"ignored", JSON_TRUE},
        {"ignores_case", JSON_TRUE}, {NULL},
    };
    const json_t *filters = json_object_get(entry, "filters");
    if (!hpt_json_check_keys(entry, keys, error))
        return false;
    if (filters && !json_string_length(filters) &&
        !(json_array_size(filters) && has_only_names(filters)))
        return hpt_refuse(error, "filters must be a field, or a list of fields");
    if (!has_only_names(json_object_get(entry, "sorts")) ||
        !has_only_names(json_object_get(entry, "selects")))
        return hpt_refuse(error, "sorts and selects must name fields");
    if (json_array_size(json_object_get(entry, "directions")) !=
        (*hpt_json_text(entry, "/direction") ? 2 : 0))
        return hpt_refuse(error, "direction goes with two directions, such as [asc, desc]");
    g_autoptr(GString) choices = g_string_new(NULL);
    for (hpt_relation by = 0; by < HPT_RELATIONS; by++)
        g_string_append_printf(choices, " %s", hpt_relation_names[by]);
    return relation_of(entry) < HPT_RELATIONS ||
           hpt_refuse(error, "by must be one of:%s", choices->str);
}

bool hpt_list_parameters_check(const hpt_resource *resource, GError **error)
{
    static const hpt_key counts[] = {
        {"total", JSON_STRING}, {"header", JSON_STRING}, {"operation_at", JSON_STRING}, {NULL}};
    const char *name;
    json_t *entry;
    json_object_foreach (resource->list_parameters, name, entry) {
        if (!check_entry(entry, error)) {
            g_prefix_error(error, "list_parameters: %s: ", name);
            return false;
        }
    }
    if (resource->counts && !hpt_json_check_keys(resource->counts, counts, error)) {
        g_prefix_error(error, "counts: ");
        return false;
    }
    return (strchr("/", *hpt_json_text(resource->counts, "/total")) &&
            strchr("/", *hpt_json_text(resource->counts, "/operation_at"))) ||
           hpt_refuse(error, "counts: total and operation_at are JSON pointers, such as /count");
}
