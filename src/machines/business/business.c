#include "machines/business/business.h"

#include "clients/http/places.h"
#include "machines/business/write_names.h"
#include "openapi/document/wire.h"
#include "util/json_pointer.h"
#include "util/keys.h"

/* What each kind of expression finds in its input. `.` is the first. */
#define SHARED_VARIABLES "$self, $children, $all"
static const char *const variables[] = {
    [HPT_ALWAYS] = SHARED_VARIABLES,
    [HPT_AFTER] = SHARED_VARIABLES ", $before, $request, $response",
    [HPT_FILTER] = SHARED_VARIABLES ", $value",
};

static const hpt_key lifecycle_keys[] = {
    {"field", JSON_STRING, true}, {"actions", JSON_OBJECT, true}, {NULL}};
static const hpt_key transition_keys[] = {
    {"from", JSON_NULL}, {"to", JSON_NULL}, {"untried", JSON_NULL}, {NULL}};

typedef struct reader {
    hpt_business *business;
    GHashTable *programs;
    const hpt_resource *resource;
    GString *place; /* a JSON pointer to what is being read, in the resource's settings */
    GError **error;
} reader;

/* Puts the place below the first `length` bytes of itself. */
static void go_to(reader *self, size_t length, const char *key)
{
    hpt_json_pointer_append(g_string_truncate(self->place, length), key);
}

static void free_rule(void *data)
{
    hpt_business_rule *rule = data;
    hpt_mentions_clear(&rule->mentions);
    json_decref(rule->from);
    json_decref(rule->to);
    json_decref(rule->untried);
    json_decref(rule->refusals);
    g_mutex_clear(&rule->lock);
    g_free(rule->path);
    g_free(rule->state_at);
    g_free(rule->trouble);
    g_free(rule);
}

static hpt_business_rule *add_rule(reader *self, hpt_business_kind kind, const char *name,
                                   const hpt_operation *operation)
{
    hpt_business_rule *rule = g_new(hpt_business_rule, 1);
    *rule = (hpt_business_rule){kind,
                                self->resource,
                                g_strdup(self->place->str),
                                name,
                                operation,
                                .mentions = hpt_mentions_new(),
                                .refusals = json_object()};
    g_mutex_init(&rule->lock);
    g_ptr_array_add(self->business->rules, rule);
    return rule;
}

static bool add_expression(reader *self, hpt_business_kind kind, const char *name,
                           const hpt_operation *operation, const json_t *text)
{
    if (!json_string_length(text) || strlen(json_string_value(text)) != json_string_length(text))
        return hpt_refuse(self->error, "it must be a jq expression, and is %s; put it in quotes",
                          json_is_string(text) ? "empty" : hpt_json_kind(text));
    hpt_business_rule *rule = add_rule(self, kind, name, operation);
    rule->expression = json_string_value(text);
    g_autofree char *program =
        g_strdup_printf(". as {%s} | $self | %s", variables[kind], rule->expression);
    rule->jq = g_hash_table_lookup(self->programs, program);
    if (!rule->jq && (rule->jq = hpt_jq_new(program, self->error)))
        g_hash_table_insert(self->programs, g_steal_pointer(&program), rule->jq);
    hpt_rule_context context = {self->business->resources, self->resource,
                                kind == HPT_AFTER ? operation : NULL, self->business->is_of_trace};
    return rule->jq && hpt_mentions_read(&rule->mentions, rule->expression, &context, self->error);
}

/* Reads an object of expressions by name, which is at the present place. */
static bool read_named(reader *self, hpt_business_kind kind, const hpt_operation *operation,
                       const json_t *section)
{
    size_t length = self->place->len;
    const char *name;
    json_t *text;
    if (section && !json_is_object(section) && !json_is_null(section))
        return hpt_refuse(self->error, "each rule needs a name, as in `it is paid: .paid`");
    json_object_foreach ((json_t *)section, name, text) {
        go_to(self, length, name);
        if (!add_expression(self, kind, name, operation, text))
            return false;
    }
    return true;
}

/* A trace has only the operations that its steps send. */
static bool find_write(const reader *self, const char *name, const hpt_operation **operation)
{
    bool is_of_trace = self->business->is_of_trace;
    if (hpt_write_named(self->business->resources, self->resource, name, operation,
                        is_of_trace ? NULL : self->error))
        return true;
    *operation = NULL;
    return is_of_trace;
}

static bool read_always(reader *self)
{
    go_to(self, 0, "always");
    return read_named(self, HPT_ALWAYS, NULL, self->resource->always);
}

static bool read_after(reader *self)
{
    const hpt_operation *operation;
    const char *name;
    json_t *section;
    json_object_foreach ((json_t *)self->resource->after, name, section) {
        go_to(self, 0, "after");
        go_to(self, self->place->len, name);
        if (!find_write(self, name, &operation) || !read_named(self, HPT_AFTER, operation, section))
            return false;
    }
    return true;
}

static bool check_parameter(const reader *self, const hpt_operation *list, const char *name)
{
    g_autoptr(GArray) inputs = hpt_list_inputs(list);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < inputs->len; i++) {
        const char *each = g_array_index(inputs, hpt_field, i).name;
        if (g_str_equal(each, name))
            return true;
        g_string_append_printf(choices, "%s%s", i ? ", " : "; the choices are ", each);
    }
    return hpt_refuse(self->error, "%s has no parameter \"%s\"%s", list->label, name, choices->str);
}

static bool read_filters(reader *self)
{
    const hpt_operation *list = self->resource->operations[HPT_ROLE_LIST];
    const char *name;
    json_t *text;
    json_object_foreach ((json_t *)self->resource->filters, name, text) {
        go_to(self, 0, "filters");
        go_to(self, self->place->len, name);
        if ((list && !check_parameter(self, list, name)) ||
            !add_expression(self, HPT_FILTER, name, list, text))
            return false;
    }
    return true;
}

/* `field` is a name, or a JSON pointer. Sets `schema` to that of its values, if that is known. */
static bool check_state_field(const reader *self, const char *pointer, const hpt_schema **schema)
{
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    *schema = NULL;
    if (self->business->is_of_trace)
        return true;
    if (!hpt_check_field(self->resource, keys[0], schema, self->error))
        return false;
    for (char **key = keys + 1; *key && *schema; key++) {
        const hpt_shape *shape = hpt_object_shape(*schema);
        *schema = hpt_shape_member(shape, *key);
        if (shape->field_count && !*schema && !hpt_shape_field(shape, *key))
            return hpt_refuse(self->error, "%s has no field \"%s\"", key[-1], *key);
    }
    return true;
}

static bool read_states(reader *self, const json_t *transition, const char *key,
                        const hpt_schema *schema, json_t **states)
{
    const json_t *given = json_object_get(transition, key);
    const hpt_shape *shape = hpt_shape_as(schema, HPT_TYPE_STRING | HPT_TYPE_NUMBER);
    const json_t *choices =
        shape && !hpt_shape_of(schema)->alternatives.count ? shape->choices : NULL;
    *states = given ? hpt_as_list(given) : NULL;
    json_t *state;
    size_t i;
    json_array_foreach (*states, i, state) {
        if (json_is_object(state) || json_is_array(state))
            return hpt_refuse(self->error, "%s must be a list of states", key);
        if (!choices || json_is_null(state) || hpt_json_contains(choices, state))
            continue;
        g_autofree char *text = hpt_json_dump(state), *known = hpt_json_dump(choices);
        return hpt_refuse(self->error, "%s: there is no state %s; the document has %s", key, text,
                          known);
    }
    return true;
}

static bool is_listed(const reader *self, const hpt_operation *operation)
{
    HPT_EACH_BUSINESS_RULE (self->business, rule)
        if (rule->kind == HPT_TRANSITION && rule->resource == self->resource &&
            rule->operation == operation)
            return true;
    return false;
}

static void add_unlisted_updates(reader *self, const char *state_at)
{
    for (hpt_role role = HPT_ROLE_PATCH; role <= HPT_ROLE_REPLACE; role++) {
        const hpt_operation *update = self->resource->operations[role];
        g_string_printf(self->place, "/lifecycle/actions/%s", hpt_role_names[role]);
        if (update && !is_listed(self, update))
            add_rule(self, HPT_NO_TRANSITION, hpt_role_names[role], update)->state_at =
                g_strdup(state_at);
    }
}

static bool read_lifecycle(reader *self)
{
    const json_t *lifecycle = self->resource->lifecycle;
    go_to(self, 0, "lifecycle");
    if (!lifecycle || !hpt_json_check_keys(lifecycle, lifecycle_keys, self->error))
        return !lifecycle;
    const char *field = hpt_json_text(lifecycle, "/field"), *name;
    g_autofree char *state_at = *field == '/' ? g_strdup(field) : hpt_pointer_below("", field);
    const hpt_schema *schema;
    go_to(self, self->place->len, "field");
    if (!check_state_field(self, state_at, &schema))
        return false;
    const hpt_operation *operation;
    json_t *transition;
    json_object_foreach (json_object_get(lifecycle, "actions"), name, transition) {
        hpt_json_pointer_append(g_string_assign(self->place, "/lifecycle/actions"), name);
        if (!find_write(self, name, &operation) ||
            !hpt_json_check_keys(transition, transition_keys, self->error))
            return false;
        if (operation && is_listed(self, operation))
            return hpt_refuse(self->error, "%s is listed twice", operation->label);
        hpt_business_rule *rule = add_rule(self, HPT_TRANSITION, name, operation);
        rule->state_at = g_strdup(state_at);
        if (!read_states(self, transition, "from", schema, &rule->from) ||
            !read_states(self, transition, "to", schema, &rule->to) ||
            !read_states(self, transition, "untried", schema, &rule->untried))
            return false;
    }
    add_unlisted_updates(self, state_at);
    return true;
}

/* Its law checks it. The fields that a create sends count too, since a read may hide one. */
static bool check_unique(reader *self)
{
    const hpt_resource *resource = self->resource;
    const hpt_operation *create = resource->operations[HPT_ROLE_CREATE];
    const hpt_shape *sent = hpt_object_shape(
        create ? hpt_part_sent(&(hpt_part){create, HPT_ROLE_CREATE, resource}) : NULL);
    bool is_written = hpt_resource_layer(resource, "unique") == HPT_LAYER_WRITTEN;
    const hpt_schema *schema;
    for (size_t i = 0; is_written && i < json_array_size(resource->unique); i++) {
        json_auto_t *fields = hpt_as_list(json_array_get(resource->unique, i));
        g_string_printf(self->place, "/unique/%zu", i);
        for (size_t at = 0; at < json_array_size(fields); at++) {
            const char *name = json_string_value(json_array_get(fields, at));
            if (!hpt_shape_field(sent, name) &&
                !hpt_check_field(resource, name, &schema, self->error))
                return false;
        }
    }
    return true;
}

GHashTable *hpt_business_programs_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)hpt_jq_free);
}

hpt_business *hpt_business_new(hpt_service *service, const hpt_resources *resources,
                               bool is_of_trace, GHashTable *programs, char **place, GError **error)
{
    g_autoptr(hpt_business) business = g_new(hpt_business, 1);
    *business = (hpt_business){service, resources, is_of_trace,
                               g_ptr_array_new_null_terminated(1, free_rule, TRUE)};
    g_autoptr(GString) below = g_string_new(NULL);
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count;
         each++) {
        reader self = {business, programs, each, below, error};
        if (!read_lifecycle(&self) || !read_after(&self) || !read_always(&self) ||
            !read_filters(&self) || !check_unique(&self)) {
            *place = g_strconcat("/", each->name, below->str, NULL);
            return NULL;
        }
    }
    return g_steal_pointer(&business);
}

void hpt_business_free(hpt_business *business)
{
    g_ptr_array_unref(business->rules);
    g_free(business);
}

bool hpt_business_rule_watches(const hpt_business_rule *rule)
{
    return rule->kind != HPT_ALWAYS && rule->kind != HPT_FILTER;
}
