/*
 * A field is held against one schema where that is sure: in a path such as $before.address.city,
 * and after a plain dot until the first pipe or call. Elsewhere it need only be a field of
 * something that the expression has reached.
 */
#include "machines/business/mentions.h"

#include "machines/laws/kinds.h"
#include "util/jq_tokens.h"

#define DEEPEST 6
#define MOST_CHOICES 20

static const char *const outside_words[] = {"env",
                                            "input",
                                            "inputs",
                                            "input_filename",
                                            "input_line_number",
                                            "modulemeta",
                                            "debug",
                                            "stderr",
                                            "halt",
                                            "halt_error",
                                            "get_search_list",
                                            "get_jq_origin",
                                            "get_prog_origin",
                                            NULL};
static const char *const outside_variables[] = {"ENV", "__loc__", "__prog__", NULL};

/* After these, a value may have any field. */
static const char *const reshaping_words[] = {"capture",    "def",     "from_entries", "fromjson",
                                              "fromstream", "getpath", "INDEX",        "match",
                                              "recurse",    "setpath", "sub",          "gsub",
                                              "to_entries", "walk",    "with_entries", NULL};

/* These may stand before "(" and leave the dot as it is. */
static const char *const plain_words[] = {"and",  "or",   "if",     "then",
                                          "elif", "else", "select", NULL};

hpt_mentions hpt_mentions_new(void)
{
    return (hpt_mentions){json_object(), json_object(), json_object(), json_object()};
}

void hpt_mentions_clear(hpt_mentions *mentions)
{
    json_decref(mentions->fields);
    json_decref(mentions->variables);
    json_decref(mentions->children);
    json_decref(mentions->all);
}

void hpt_mentions_add(hpt_mentions *mentions, const hpt_mentions *more)
{
    json_object_update(mentions->fields, more->fields);
    json_object_update(mentions->variables, more->variables);
    json_object_update(mentions->children, more->children);
    json_object_update(mentions->all, more->all);
}

bool hpt_is_beneath(const hpt_resource *resource, const hpt_resource *above)
{
    return resource->parent &&
           (resource->parent == above || hpt_is_beneath(resource->parent, above));
}

/* An instance's schema, or NULL if it may be that of an envelope which learning has yet to find. */
static const hpt_schema *schema_of(const hpt_resource *resource)
{
    const hpt_schema *shown = hpt_resource_shown(resource);
    const hpt_shape *shape = hpt_object_shape(shown);
    bool lacks_id = !resource->singleton && !hpt_shape_field(shape, resource->id.shown_as);
    for (size_t i = 0; lacks_id && i < shape->field_count; i++)
        if (hpt_shape_field(hpt_object_shape(shape->fields[i].schema), resource->id.shown_as))
            return NULL;
    return hpt_resource_is_value(resource) ? NULL : shown;
}

/*
 * Whether a value, or an element of it, may have a field. `found` gains each schema that the field
 * may have, or NULL for any. `choices` gains the names of the fields that are declared.
 */
static bool look_up(const hpt_schema *schema, const char *name, int depth, GPtrArray *found,
                    json_t *choices)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    guint before = found->len;
    if (!schema || !depth) {
        g_ptr_array_add(found, NULL);
        return true;
    }
    for (size_t i = 0; i < shape->alternatives.count; i++)
        look_up(shape->alternatives.at[i].schema, name, depth - 1, found, choices);
    if (shape->alternatives.count)
        return found->len > before;
    if (shape->likely & HPT_TYPE_ARRAY)
        look_up(hpt_shape_element(shape, 0), name, depth - 1, found, choices);
    const hpt_schema *member = hpt_shape_member(shape, name);
    if (shape->likely & HPT_TYPE_OBJECT && (hpt_shape_field(shape, name) || !shape->field_count ||
                                            (member && hpt_shape_of(member)->types)))
        g_ptr_array_add(found, (void *)member);
    for (size_t i = 0; i < shape->field_count; i++)
        json_object_set_new(choices, shape->fields[i].name, json_true());
    return found->len > before;
}

static bool refuse_name(const char *what, const char *name, json_t *choices, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    const char *each;
    json_t *value;
    int count = 0;
    json_object_foreach (choices, each, value)
        if (count++ < MOST_CHOICES)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "; the choices are ", each);
    return hpt_refuse(error, "there is no %s \"%s\"%s%s", what, name, list->str,
                      count > MOST_CHOICES ? " and more" : "");
}

bool hpt_check_field(const hpt_resource *resource, const char *name, const hpt_schema **schema,
                     GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    json_auto_t *choices = json_object();
    if (!look_up(schema_of(resource), name, DEEPEST, found, choices))
        return refuse_name("field", name, choices, error);
    *schema = found->len == 1 ? found->pdata[0] : NULL;
    return true;
}

typedef struct reader {
    hpt_mentions *mentions;
    const hpt_rule_context *context;
    const hpt_jq_token *first, *at;
    GPtrArray *reached; /* schemas; NULL is any value */
    bool dot_is_self;
    GError **error;
} reader;

static bool is_mark(const hpt_jq_token *token, const char *text)
{
    return token->kind == HPT_JQ_MARK && g_str_equal(token->text, text);
}

/* Whether the expression may itself build an object with this key. */
static bool is_spelled_elsewhere(const reader *self, const char *name)
{
    for (const hpt_jq_token *token = self->first; token->kind; token++)
        if (token->kind != HPT_JQ_FIELD && g_str_equal(token->text, name) && token != self->first &&
            (is_mark(token - 1, "{") || is_mark(token - 1, ",")))
            return true;
    return false;
}

/* The schemas (new) that the field at hand may have in a value of any of these; or NULL. */
static GPtrArray *follow_field(reader *self, const GPtrArray *schemas)
{
    const char *name = self->at++->text;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    json_auto_t *choices = json_object();
    json_object_set_new(self->mentions->fields, name, json_true());
    for (guint i = 0; i < schemas->len; i++)
        look_up(schemas->pdata[i], name, DEEPEST, found, choices);
    if (!found->len && !self->context->is_partial &&
        !(schemas == self->reached && is_spelled_elsewhere(self, name))) {
        refuse_name("field", name, choices, self->error);
        return NULL;
    }
    if (!found->len)
        g_ptr_array_add(found, NULL);
    return g_steal_pointer(&found);
}

/* How many tokens there are in the [], [0] or ? at hand, or 0. */
static int plain_index_length(const hpt_jq_token *at)
{
    if (!is_mark(at, "["))
        return is_mark(at, "?");
    return is_mark(at + 1, "]") ? 2 : g_ascii_isdigit(*at[1].text) && is_mark(at + 2, "]") ? 3 : 0;
}

static void reach(reader *self, const GPtrArray *schemas)
{
    for (guint i = 0; i < schemas->len; i++)
        if (!g_ptr_array_find(self->reached, schemas->pdata[i], NULL))
            g_ptr_array_add(self->reached, schemas->pdata[i]);
}

/* Reads a path that starts at a value of any of these schemas, or with `is_list` at an array. */
static bool follow_path(reader *self, GPtrArray *start, bool is_list)
{
    g_autoptr(GPtrArray) schemas = g_ptr_array_ref(start);
    for (;;) {
        reach(self, schemas);
        int length = plain_index_length(self->at);
        bool is_array = is_list || (schemas->len == 1 &&
                                    hpt_shape_as(schemas->pdata[0], HPT_TYPE_ARRAY) != NULL);
        /* The members of an object may be anything, and so may what a computed key leads to. */
        if (is_mark(self->at, "[") && (!length || !is_array)) {
            g_ptr_array_add(self->reached, NULL);
            return true;
        }
        if (!length && self->at->kind != HPT_JQ_FIELD)
            return true;
        is_list &= length == 1;
        self->at += length;
        GPtrArray *next = length ? g_ptr_array_ref(schemas) : follow_field(self, schemas);
        if (!next)
            return false;
        g_ptr_array_unref(schemas);
        schemas = next;
    }
}

static bool follow_from(reader *self, const hpt_schema *schema, bool is_list)
{
    g_autoptr(GPtrArray) start = g_ptr_array_new();
    g_ptr_array_add(start, (void *)schema);
    return follow_path(self, start, is_list);
}

/* $children and $all. With no name after it, each resource that it could have is wanted. */
static bool follow_resources(reader *self, json_t *wanted, const hpt_resource *above)
{
    const hpt_resources *resources = self->context->resources;
    json_auto_t *choices = json_object();
    for (const hpt_resource *each = resources->at; each < resources->at + resources->count; each++)
        if (!above || hpt_is_beneath(each, above))
            json_object_set_new(choices, each->name, json_true());
    if (self->at->kind != HPT_JQ_FIELD) {
        json_object_update(wanted, choices);
        return follow_from(self, NULL, false);
    }
    const char *name = self->at++->text;
    if (!json_object_get(choices, name) && !self->context->is_partial)
        return refuse_name(above ? "child resource" : "resource", name, choices, self->error);
    json_object_set_new(wanted, name, json_true());
    const hpt_resource *resource = hpt_resources_find(resources, name);
    return follow_from(self, resource ? schema_of(resource) : NULL, true);
}

static bool follow_request(reader *self)
{
    const hpt_operation *operation = self->context->operation;
    if (!operation)
        return follow_from(self, NULL, false);
    const hpt_parameter *parameter =
        hpt_parameters_find(&operation->parameters, HPT_IN_QUERY, self->at->text);
    if (parameter && self->at->kind == HPT_JQ_FIELD) {
        json_object_set_new(self->mentions->fields, self->at++->text, json_true());
        return follow_from(self, parameter->schema, false);
    }
    if (!operation->body && self->at->kind == HPT_JQ_FIELD && !self->context->is_partial)
        return hpt_refuse(self->error, "%s has no body, and no query parameter \"%s\"",
                          operation->label, self->at->text);
    hpt_part part = hpt_resources_part(self->context->resources, operation);
    return follow_from(self, hpt_part_sent(&part), false);
}

static bool refuse_outside(const reader *self, const char *sign, const char *name)
{
    return hpt_refuse(self->error, "%s%s is not available: a rule sees only the service's data",
                      sign, name);
}

static bool read_variable(reader *self)
{
    const hpt_rule_context *context = self->context;
    const char *name = self->at++->text;
    if (g_strv_contains(outside_variables, name))
        return refuse_outside(self, "$", name);
    json_object_set_new(self->mentions->variables, name, json_true());
    if (g_str_equal(name, "self") || g_str_equal(name, "before"))
        return follow_from(self, schema_of(context->resource), false);
    if (g_str_equal(name, "children"))
        return follow_resources(self, self->mentions->children, context->resource);
    if (g_str_equal(name, "all"))
        return follow_resources(self, self->mentions->all, NULL);
    if (g_str_equal(name, "request"))
        return follow_request(self);
    if (g_str_equal(name, "response"))
        return follow_from(self, hpt_response_schema(context->operation), false);
    return self->at->kind != HPT_JQ_FIELD || follow_path(self, self->reached, false);
}

static bool read_word(reader *self)
{
    const char *word = self->at++->text;
    if (is_mark(self->at, ":"))
        return true;
    if (g_strv_contains(outside_words, word))
        return refuse_outside(self, "", word);
    if (g_strv_contains(reshaping_words, word))
        g_ptr_array_add(self->reached, NULL);
    if (!g_strv_contains(plain_words, word) && !g_ascii_isdigit(*word) &&
        (self->at->kind != HPT_JQ_MARK || is_mark(self->at, "(")))
        self->dot_is_self = false;
    return true;
}

static bool read_next(reader *self)
{
    const hpt_jq_token *token = self->at;
    if (token->kind == HPT_JQ_VARIABLE)
        return read_variable(self);
    if (token->kind == HPT_JQ_WORD)
        return read_word(self);
    if (token->kind == HPT_JQ_FIELD) {
        bool goes_on = token != self->first &&
                       (token[-1].kind == HPT_JQ_TEXT || strchr(")]}?", *token[-1].text) != NULL);
        return self->dot_is_self && !goes_on
                   ? follow_from(self, schema_of(self->context->resource), false)
                   : follow_path(self, self->reached, false);
    }
    /* As in .["name"] and ."name", which are the ways to a field that the document lacks. */
    bool indexes_by_text = token != self->first && token->kind == HPT_JQ_TEXT &&
                           (is_mark(token - 1, "[") || is_mark(token - 1, "."));
    if (indexes_by_text)
        json_object_set_new(self->mentions->fields, token->text, json_true());
    if (indexes_by_text || is_mark(token, ".."))
        g_ptr_array_add(self->reached, NULL);
    self->dot_is_self &= !is_mark(token, "|");
    self->at++;
    return true;
}

bool hpt_mentions_read(hpt_mentions *mentions, const char *expression,
                       const hpt_rule_context *context, GError **error)
{
    g_autofree hpt_jq_token *tokens = hpt_jq_tokens(expression);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (void *)schema_of(context->resource));
    reader self = {mentions, context, tokens, tokens, reached, true, error};
    while (self.at->kind)
        if (!read_next(&self))
            return false;
    return true;
}
