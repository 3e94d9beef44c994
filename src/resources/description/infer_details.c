#include "resources/description/infer_details.h"

#include "openapi/document/path.h"
#include "openapi/jsonschema/validate.h"
#include "util/names.h"
#include "util/words.h"

#include <hippothesis/target.h>

const json_t *hpt_link_between(const hpt_operation *from, const hpt_operation *to)
{
    for (size_t i = 0; to && i < from->response_count; i++) {
        const char *name;
        json_t *link;
        json_object_foreach ((json_t *)from->responses[i].links, name, link) {
            g_autofree char *place =
                g_uri_unescape_string(hpt_json_text(link, "/operationRef"), "");
            if ((*to->id && g_str_equal(hpt_json_text(link, "/operationId"), to->id)) ||
                g_strcmp0(place, to->place) == 0)
                return json_object_get(link, "parameters") ? json_object_get(link, "parameters")
                                                           : json_null();
        }
    }
    return NULL;
}

static json_t *pointer_to(const char *key, const json_t *rest)
{
    g_autoptr(GString) pointer = g_string_new(NULL);
    hpt_json_pointer_append(pointer, key);
    return json_sprintf("%s%s", pointer->str, hpt_json_text(rest, ""));
}

/* The field named by the first of these words that names one. */
static const hpt_field *field_among(const hpt_shape *shape, const char *words)
{
    g_auto(GStrv) all = g_strsplit(words, " ", -1);
    for (char **word = all; *word; word++)
        for (size_t i = 0; i < shape->field_count; i++)
            if (hpt_name_among(shape->fields[i].name, *word))
                return &shape->fields[i];
    return NULL;
}

/* The pointer (new) to the object that an envelope such as {"data": ...} holds, or NULL. */
static json_t *envelope_of(const hpt_schema *schema, const char *path, int depth)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    g_autofree char *folded_path = hpt_name_fold(path);
    size_t others = 0;
    const hpt_field *inner = NULL;
    for (size_t i = 0; i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        g_autofree char *name = hpt_name_fold(field->name);
        if (!inner && hpt_object_shape(field->schema)->field_count &&
            (hpt_name_among(name, HPT_WORDS_ENVELOPE) || strstr(folded_path, name)))
            inner = field;
        else
            others += !hpt_name_among(name, HPT_WORDS_BESIDE_ITEM);
    }
    json_auto_t *deeper =
        inner && !others && depth > 1 ? envelope_of(inner->schema, path, depth - 1) : NULL;
    return inner && !others ? pointer_to(inner->name, deeper) : NULL;
}

/* The pointer (new) to the array of instances in a list's response, or NULL. */
static json_t *items_of(const hpt_schema *schema, int depth)
{
    if (hpt_schema_means(schema, HPT_TYPE_ARRAY))
        return hpt_shape_as(hpt_schema_at(schema, "/0"), HPT_TYPE_OBJECT) ? json_string("") : NULL;
    const hpt_shape *shape = hpt_object_shape(schema);
    for (size_t i = 0; depth > 0 && i < shape->field_count; i++) {
        const hpt_field *field = &shape->fields[i];
        json_auto_t *rest = hpt_name_among(field->name, HPT_WORDS_BESIDE_ITEMS)
                                ? NULL
                                : items_of(field->schema, depth - 1);
        if (rest)
            return pointer_to(field->name, rest);
    }
    return NULL;
}

void hpt_infer_envelopes(const hpt_document *document, json_t *description)
{
    const char *path = hpt_json_text(description, "/path");
    const hpt_operation *create = hpt_described(document, description, "create"),
                        *read = hpt_described(document, description, "read");
    const hpt_operation *write = create ? create : hpt_described(document, description, "patch");
    const hpt_schema *sent =
        hpt_body_schema(write ? write : hpt_described(document, description, "replace"));
    json_object_set_new(description, "item_at",
                        envelope_of(hpt_response_schema(read ? read : create), path, 2));
    if (create && hpt_schema_means(sent, HPT_TYPE_ARRAY))
        json_object_set_new(description, "sent_at", json_string("/0"));
    else if (hpt_object_shape(sent)->field_count == 1 &&
             (create || json_object_get(description, "item_at")))
        json_object_set_new(description, "sent_at", envelope_of(sent, path, 1));

    const hpt_schema *list = hpt_response_schema(hpt_described(document, description, "list"));
    json_auto_t *items = items_of(list, 2);
    if (json_string_length(items))
        json_object_set(description, "items_at", items);
    else if (!items &&
             (hpt_object_shape(list)->field_count || hpt_schema_means(list, HPT_TYPE_ARRAY)))
        json_object_del(description, "list");
}

/* The folded names (new) that the field behind a path parameter may have, likeliest first. */
static char *names_for(const char *path_parameter, const char *resource)
{
    g_autofree char *snake = hpt_name_snake(path_parameter), *whole = hpt_name_fold(path_parameter),
                    *noun = hpt_name_fold(resource);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    const char *first = parts[0] && parts[1] && g_str_equal(parts[1], "or") ? parts[0] : whole;
    const char *last = strrchr(snake, '_') ? strrchr(snake, '_') + 1 : snake;
    return g_strdup_printf("%s %s %s %s%s", whole, first, last, noun, last);
}

static const char *id_field(const char *path_parameter, const char *resource, const hpt_shape *sent,
                            const hpt_shape *shown, bool numeric)
{
    g_autofree char *names = names_for(path_parameter, resource), *noun = hpt_name_fold(resource);
    g_autofree char *others =
        g_strdup_printf("%s" HPT_WORDS_ID " %sid " HPT_WORDS_NAME, numeric ? "number " : "", noun);
    const hpt_field *field = field_among(shown->field_count ? shown : sent, names);
    for (size_t i = 0;
         !field && !numeric && !hpt_name_has(path_parameter, HPT_WORDS_ID) && i < sent->field_count;
         i++)
        if (sent->fields[i].required && hpt_name_among(sent->fields[i].name, HPT_WORDS_NAME))
            field = &sent->fields[i];
    field = field ? field : field_among(shown, others);
    return field ? field->name : shown->field_count ? NULL : "id";
}

/* Where a link says that the id is in the create's response, or NULL. */
static const char *linked_id(const hpt_operation *create, const hpt_operation *read,
                             const char *path_parameter)
{
    static const char start[] = "$response.body#/";
    const char *value =
        json_string_value(json_object_get(hpt_link_between(create, read), path_parameter));
    return value && g_str_has_prefix(value, start) ? strrchr(value, '/') + 1 : NULL;
}

bool hpt_infer_id(const hpt_document *document, const char *name, json_t *description)
{
    const char *path = hpt_json_text(description, "/path");
    const hpt_operation *create = hpt_described(document, description, "create"),
                        *read = hpt_described(document, description, "read");
    const hpt_operation *own = read ? read : hpt_described(document, description, "delete");
    json_auto_t *path_parameters = hpt_path_parameters(own ? own->path : path);
    size_t last = json_array_size(path_parameters) - 1;
    const char *path_parameter = json_string_value(json_array_get(path_parameters, last));
    const char *sent_at = hpt_json_text(description, "/sent_at");
    const hpt_shape *sent = hpt_object_shape(hpt_schema_at(hpt_body_schema(create), sent_at));
    const hpt_schema *shown = hpt_shown_schema(read, hpt_json_text(description, "/item_at"),
                                               hpt_described(document, description, "list"),
                                               hpt_json_text(description, "/items_at"));
    bool numeric = own && hpt_schema_means(own->parameters.at[last].schema, HPT_TYPE_INTEGER);
    bool in_path = hpt_path_same_shape(create->path, path), batch = g_str_equal(sent_at, "/0");

    const char *field = linked_id(create, read, path_parameter);
    if (!field)
        field = id_field(path_parameter, name, sent,
                         hpt_object_shape(shown ? shown : hpt_response_schema(create)), numeric);
    g_autofree char *names = names_for(path_parameter, name);
    const hpt_field *given = field ? hpt_shape_field(sent, field) : NULL;
    if (!given && !(field && hpt_name_among(field, HPT_WORDS_ID)))
        given = field_among(sent, names);
    bool in_body = given
                       ? !hpt_shape_of(given->schema)->read_only &&
                             (given->required || batch || !hpt_name_has(given->name, HPT_WORDS_ID))
                       : batch && field && !sent->field_count;
    if (!field)
        json_object_del(description, "list");
    json_object_set_new(description, "id",
                        json_pack("{s:s, s:s*, s:s*}", "chosen_by",
                                  in_path || in_body ? "client" : "server", "sent_as",
                                  !in_body ? NULL
                                  : given  ? given->name
                                           : field,
                                  "shown_as", field));
    return (in_body || !batch) && (own || json_object_get(description, "list")) &&
           (own || (field && hpt_object_shape(shown)->field_count));
}

static const hpt_field *input_among(const GArray *inputs, const char *words)
{
    for (guint i = 0; i < inputs->len; i++)
        if (hpt_name_among(g_array_index(inputs, hpt_field, i).name, words))
            return &g_array_index(inputs, hpt_field, i);
    return NULL;
}

/* The pointer (new) to a field with one of these names, at the top or one level down; or NULL. */
static json_t *pointer_among(const hpt_schema *schema, const char *words)
{
    const hpt_shape *shape = hpt_object_shape(schema);
    const hpt_field *field = field_among(shape, words);
    if (field && !hpt_schema_means(field->schema, HPT_TYPE_OBJECT))
        return pointer_to(field->name, NULL);
    for (size_t i = 0; i < shape->field_count; i++) {
        field = field_among(hpt_object_shape(shape->fields[i].schema), words);
        json_auto_t *rest = field ? pointer_to(field->name, NULL) : NULL;
        if (rest)
            return pointer_to(shape->fields[i].name, rest);
    }
    return NULL;
}

/* What makes a list show everything: state=all, include_archived=true. */
static json_t *widest_query(const hpt_operation *list)
{
    json_auto_t *query = json_object(), *all = json_string("all");
    for (size_t i = 0; i < list->parameters.count; i++) {
        const hpt_parameter *parameter = &list->parameters.at[i];
        const hpt_shape *shape = hpt_shape_of(parameter->schema);
        if (parameter->in != HPT_IN_QUERY)
            continue;
        if (hpt_json_contains(shape->choices, all) ||
            (hpt_name_among(parameter->name, HPT_WORDS_STATE_FILTER) && !shape->choices &&
             strstr(hpt_json_text(parameter->raw, "/description"), " all")))
            json_object_set(query, parameter->name, all);
        else if (hpt_schema_means(parameter->schema, HPT_TYPE_BOOLEAN) &&
                 hpt_name_has(parameter->name, HPT_WORDS_INCLUDING) &&
                 !hpt_name_has(parameter->name, HPT_WORDS_REMOVED))
            json_object_set_new(query, parameter->name, json_true());
    }
    return json_object_size(query) ? json_incref(query) : NULL;
}

json_t *hpt_pages_of(const hpt_operation *list)
{
    static const char *const styles[][2] = {
        {"cursor", HPT_WORDS_CURSOR},
        {"offset", HPT_WORDS_OFFSET},
        {"page", HPT_WORDS_PAGE_NUMBER},
    };
    g_autoptr(GArray) inputs = hpt_list_inputs(list);
    json_auto_t *next = pointer_among(hpt_response_schema(list), HPT_WORDS_NEXT_PAGE);
    const hpt_field *place = NULL;
    size_t style = 0;
    for (; !place && style < G_N_ELEMENTS(styles); style++)
        place = input_among(inputs, styles[style][1]);
    const hpt_field *size = input_among(inputs, HPT_WORDS_PAGE_SIZE);
    const char *by = !place                                             ? "link"
                     : hpt_schema_means(place->schema, HPT_TYPE_STRING) ? "cursor"
                                                                        : styles[style - 1][0];
    json_t *pages =
        json_pack("{s:s, s:s*, s:s*, s:O*, s:o*}", "by", by, "param", place ? place->name : NULL,
                  "size", size ? size->name : NULL, "next", next, "total",
                  pointer_among(hpt_response_schema(list), HPT_WORDS_TOTAL));
    const hpt_shape *shape = hpt_shape_of(place ? place->schema : NULL);
    if (json_is_integer(shape->default_value))
        json_object_set(pages, "first", (json_t *)shape->default_value);
    else if (shape->minimum.value == 1 || (g_str_equal(by, "offset")))
        json_object_set_new(pages, "first", json_integer(shape->minimum.value == 1));
    return pages;
}

static bool needs_input(const hpt_operation *list)
{
    g_autoptr(GArray) inputs = hpt_list_inputs(list);
    for (guint i = 0; i < inputs->len; i++)
        if (g_array_index(inputs, hpt_field, i).required)
            return true;
    return false;
}

/* A POST beneath the collection that needs nothing, and returns items with the resource's id. */
static const hpt_operation *infer_search(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    if (!create || hpt_path_same_shape(create->path, hpt_json_text(description, "/path")))
        return NULL;
    g_auto(GStrv) words = g_strsplit(HPT_WORDS_LISTING, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *path = g_build_path("/", create->path, *word, NULL);
        const hpt_operation *post = hpt_document_find_shape(document, "POST", path);
        json_auto_t *items = items_of(hpt_response_schema(post), 2);
        if (!items || post->skip || needs_input(post) ||
            !hpt_shape_field(
                hpt_object_shape(hpt_shown_schema(NULL, "", post, json_string_value(items))),
                hpt_json_text(description, "/id/shown_as")))
            continue;
        json_object_set_new(description, "search", json_string(post->label));
        json_object_del(description, "items_at");
        json_object_set(description, "items_at", json_string_length(items) ? items : NULL);
        return post;
    }
    return NULL;
}

void hpt_infer_pages(const hpt_document *document, json_t *description)
{
    const hpt_operation *list = hpt_described(document, description, "list");
    if (!list && !(list = infer_search(document, description)))
        return;
    json_object_set_new(description, "pages", hpt_pages_of(list));
    json_object_set_new(description, "query", widest_query(list));
}

static const hpt_response *accepted_answer(const hpt_document *document, const json_t *description)
{
    json_auto_t *names = json_array();
    for (hpt_role role = 0; role < HPT_ROLE_NONE; role++) {
        json_t *value = json_object_get(description, hpt_role_names[role]);
        (role < HPT_ROLE_COPY ? json_array_append : json_array_extend)(names, value);
    }
    for (size_t i = 0; i < json_array_size(names); i++) {
        const hpt_response *response = hpt_operation_response(
            hpt_document_find(document, json_string_value(json_array_get(names, i))), 202);
        if (response && g_str_equal(response->status, "202"))
            return response;
    }
    return NULL;
}

GPtrArray *hpt_task_reads(const hpt_document *document)
{
    GPtrArray *reads = g_ptr_array_new();
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *read = &document->operations[i];
        g_autofree char *shape = hpt_path_shape(read->path), *all = g_path_get_dirname(shape),
                        *word = g_path_get_basename(all);
        if (g_str_equal(read->method, "GET") && g_str_has_suffix(shape, "/{}") &&
            hpt_name_has(word, HPT_WORDS_TASK))
            g_ptr_array_add(reads, (void *)read);
    }
    return reads;
}

/* The read of a task that lies nearest to a path. */
static const hpt_operation *task_read(const GPtrArray *reads, const char *path)
{
    const hpt_operation *best = NULL;
    for (guint i = 0; i < reads->len; i++) {
        const hpt_operation *read = reads->pdata[i];
        g_autofree char *shape = hpt_path_shape(read->path), *all = g_path_get_dirname(shape),
                        *above = g_path_get_dirname(all);
        if (!hpt_path_same_shape(path, shape) &&
            (!strchr(above, '{') || hpt_path_starts_with(path, above)) &&
            (!best || strlen(read->path) > strlen(best->path)))
            best = read;
    }
    return best;
}

void hpt_infer_task(const hpt_document *document, const GPtrArray *task_reads, json_t *description)
{
    const hpt_response *accepted = accepted_answer(document, description);
    const hpt_operation *read =
        accepted ? task_read(task_reads, hpt_json_text(description, "/path")) : NULL;
    json_auto_t *state = pointer_among(hpt_response_schema(read), HPT_WORDS_TASK_STATE);
    if (!read || !state)
        return;
    const char *path_parameter = read->parameters.at[hpt_path_parameter_count(read->path) - 1].name;
    g_autofree char *own = names_for(path_parameter, "task"),
                    *names = g_strconcat("taskid jobid operationid ", own, " id", NULL);
    json_t *id =
        pointer_among(accepted->contents.count ? accepted->contents.at[0].schema : NULL, names);
    json_t *succeeded = json_array(), *failed = json_array(), *choice;
    json_auto_t *usual = json_pack("[s, s, s, s, b, s, s]", "succeeded", "completed", "done",
                                   "success", true, "failed", "error");
    const json_t *choices =
        hpt_shape_of(hpt_schema_at(hpt_response_schema(read), json_string_value(state)))->choices;
    size_t i;
    json_array_foreach (choices ? choices : usual, i, choice) {
        const char *word = json_is_true(choice) ? "done" : hpt_json_text(choice, "");
        if (hpt_name_has(word, HPT_WORDS_TASK_FAILED))
            json_array_append(failed, choice);
        else if (hpt_name_has(word, HPT_WORDS_TASK_SUCCEEDED))
            json_array_append(succeeded, choice);
    }
    json_object_set_new(description, "task",
                        json_pack("{s:s, s:o, s:O, s:o, s:o}", "read", read->label, "id_at",
                                  id ? id : pointer_to(path_parameter, NULL), "state_at", state,
                                  "succeeded", succeeded, "failed", failed));
}

void hpt_infer_upsert(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    if (!create || !g_str_equal(hpt_json_text(description, "/id/chosen_by"), "server"))
        return;
    g_autofree char *name = hpt_name_snake(create->id);
    g_autofree char *words =
        g_strjoin(" ", g_strdelimit(name, "_", ' '), hpt_json_text(create->raw, "/summary"),
                  hpt_json_text(create->raw, "/description"), NULL);
    if (!g_str_equal(create->method, "POST") ||
        (hpt_declares_status(create, 200) && hpt_declares_status(create, 201)) ||
        g_regex_match_simple(HPT_UPSERT_PATTERN, words, G_REGEX_CASELESS | G_REGEX_DOTALL, 0))
        json_object_set_new(description, "upsert", json_true());
}

void hpt_infer_given(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    const hpt_operation *first = create ? create : hpt_described(document, description, "read");
    size_t count =
        hpt_path_parameter_count(first->path) -
        (create && hpt_path_same_shape(create->path, hpt_json_text(description, "/path")));
    if (json_object_get(description, "parent") || !count)
        return;
    json_t *given = json_object();
    json_auto_t *fresh = json_string(HPT_NAMESPACE "a");
    for (size_t i = 0; i < count; i++) {
        const hpt_parameter *path_parameter = &first->parameters.at[i];
        json_t *only = json_array_get(hpt_shape_of(path_parameter->schema)->choices, 0);
        json_object_set(given, path_parameter->name,
                        hpt_schema_accepts(path_parameter->schema, fresh, HPT_ASSERT_FORMATS)
                            ? fresh
                        : only ? only
                               : json_null());
    }
    json_object_set_new(description, "given", given);
}
