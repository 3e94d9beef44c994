#include "resources/description/batches.h"

#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "util/keys.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* What follows the path of the collection in an operation's (new), or NULL if it is not beside it.
 */
static char *ending_of(const hpt_resource *resource, hpt_role role, const hpt_operation *operation)
{
    g_autofree char *single = hpt_path_stem(resource->operations[role]->path),
                    *own = hpt_path_stem(operation->path);
    g_autofree char *collection =
        role == HPT_ROLE_CREATE ? g_strdup(single) : g_path_get_dirname(single);
    const char *rest = g_str_has_prefix(own, collection) ? own + strlen(collection) : NULL;
    return rest && strchr("/:", *rest) && !strchr(rest, '{') ? g_strdup(rest) : NULL;
}

hpt_batch hpt_batch_described(const hpt_resource *resource, hpt_role role, const json_t *entry)
{
    const hpt_operation *const *operations = resource->operations;
    bool can_look = role == HPT_ROLE_CREATE
                        ? operations[HPT_ROLE_LIST] && operations[HPT_ROLE_DELETE]
                        : operations[HPT_ROLE_READ] != NULL;
    if (!entry || !operations[role] || !can_look || resource->singleton || resource->lag > 0 ||
        resource->task.read || hpt_resource_defers(resource) ||
        (role == HPT_ROLE_CREATE && resource->upserts))
        return (hpt_batch){0};
    const hpt_operation *operation = hpt_described(operations[role]->document, entry, "send");
    /* A trace may come from anybody, and nothing but its path says what this writes to. */
    g_autofree char *ending = operation ? ending_of(resource, role, operation) : NULL;
    return (hpt_batch){ending && operation->body ? operation : NULL, hpt_json_text(entry, "/at"),
                       hpt_json_text(entry, "/id"), hpt_json_text(entry, "/fields_at"),
                       json_is_true(json_object_get(entry, "partial"))};
}

hpt_batch hpt_batch_of(const hpt_resource *resource, hpt_role role)
{
    const json_t *batches = json_object_get(resource->description, "batches");
    return hpt_batch_described(resource, role, json_object_get(batches, hpt_role_names[role]));
}

const hpt_schema *hpt_batch_fields(const hpt_batch *batch, hpt_role role)
{
    const hpt_schema *body = hpt_body_schema(batch->operation),
                     *item = hpt_schema_at(hpt_schema_at(body, batch->at), "/0");
    return hpt_schema_at(role == HPT_ROLE_CREATE || *batch->id ? item : body, batch->fields_at);
}

/* The pointer (new) to the array in a body: the body itself, or else its likeliest field. */
static char *array_in(const hpt_schema *body)
{
    const hpt_shape *shape = hpt_object_shape(body);
    const hpt_field *best = NULL;
    if (hpt_schema_means(body, HPT_TYPE_ARRAY))
        return g_strdup("");
    for (const hpt_field *each = shape->fields; each && each < shape->fields + shape->field_count;
         each++)
        if (hpt_schema_means(each->schema, HPT_TYPE_ARRAY) &&
            (!best || each->required > best->required))
            best = each;
    return best ? hpt_pointer_below("", best->name) : NULL;
}

static size_t fields_shared(const hpt_schema *one, const hpt_schema *other)
{
    const hpt_shape *shape = hpt_object_shape(one);
    size_t count = 0;
    for (size_t i = 0; i < shape->field_count; i++)
        count += hpt_shape_field(hpt_object_shape(other), shape->fields[i].name) != NULL;
    return count;
}

/* The pointer (new) to where an object has the fields of an instance, or NULL. */
static char *fields_in(const hpt_schema *holder, const hpt_schema *single)
{
    const hpt_shape *shape = hpt_object_shape(holder);
    size_t most = fields_shared(holder, single);
    const char *best = NULL;
    for (size_t i = 0; i < shape->field_count; i++) {
        size_t count = fields_shared(shape->fields[i].schema, single);
        best = count > most ? shape->fields[i].name : best;
        most = MAX(most, count);
    }
    return best ? hpt_pointer_below("", best) : most ? g_strdup("") : NULL;
}

/* The role that an operation's method and path give it. With no verb, it creates. */
static hpt_role role_of(const hpt_operation *operation, const char *ending)
{
    g_autofree char *rest =
        g_regex_replace_literal(hpt_regex(HPT_BATCH_PATTERN), ending, -1, 0, "", 0, NULL);
    g_autofree char *verb = hpt_name_fold(rest);
    bool is_named = !g_str_equal(rest, ending), posts = g_str_equal(operation->method, "POST");
    if (posts ? hpt_name_among(verb, HPT_WORDS_DELETING)
              : g_str_equal(operation->method, "DELETE") && is_named)
        return HPT_ROLE_DELETE;
    if (posts ? hpt_name_among(verb, HPT_WORDS_UPDATING)
              : g_str_equal(operation->method, "PATCH") &&
                    (!*verb || hpt_name_among(verb, HPT_WORDS_UPDATING)))
        return HPT_ROLE_PATCH;
    return posts && is_named && (!*verb || hpt_name_among(verb, HPT_WORDS_CREATING " add insert"))
               ? HPT_ROLE_CREATE
               : HPT_ROLE_NONE;
}

static json_t *entry_for(const hpt_resource *resource, hpt_role role,
                         const hpt_operation *operation)
{
    const hpt_schema *body = hpt_body_schema(operation);
    g_autofree char *at = array_in(body);
    const hpt_schema *item = at ? hpt_schema_at(hpt_schema_at(body, at), "/0") : NULL;
    hpt_part single = hpt_resource_part(resource, role, resource->operations[role]);
    bool has_objects = hpt_schema_means(item, HPT_TYPE_OBJECT);
    const hpt_field *id = hpt_shape_field(hpt_object_shape(item), resource->id.shown_as);
    g_autofree char *fields_at = role == HPT_ROLE_DELETE
                                     ? g_strdup("")
                                     : fields_in(has_objects ? item : body, hpt_part_sent(&single));
    g_autofree char *words = g_strjoin(" ", hpt_json_text(operation->raw, "/summary"),
                                       hpt_json_text(operation->raw, "/description"), NULL);
    /* Bare values under another name may be anything, such as tags to delete by. */
    bool names_instances =
        has_objects ? id != NULL : at && (!*at || hpt_name_has(at, HPT_WORDS_ID " ids uids uuids"));
    if (!item || !fields_at ||
        (role == HPT_ROLE_CREATE ? !has_objects || hpt_text_matches(HPT_OVERWRITING_PATTERN, words)
                                 : !names_instances))
        return NULL;
    return json_pack("{s:s, s:s*, s:s*, s:s*, s:o*}", "send", operation->label, "at",
                     *at ? at : NULL, "id", id && role != HPT_ROLE_CREATE ? id->name : NULL,
                     "fields_at", *fields_at ? fields_at : NULL, "partial",
                     hpt_text_matches(HPT_PARTIAL_PATTERN, words) ? json_true() : NULL);
}

json_t *hpt_infer_batches(const hpt_resource *resource, hpt_role role)
{
    const hpt_operation *single = resource->operations[role];
    json_t *entries = json_array();
    for (size_t i = 0; single && i < single->document->operation_count; i++) {
        const hpt_operation *each = &single->document->operations[i];
        g_autofree char *ending =
            each->body && !each->skip ? ending_of(resource, role, each) : NULL;
        if (ending && role_of(each, ending) == role && !hpt_declares_status(each, 202) &&
            hpt_media_of(each->body->media_type) == HPT_MEDIA_JSON)
            json_array_append_new(entries, entry_for(resource, role, each));
    }
    return entries;
}

bool hpt_batches_check(const hpt_resource *resource, GError **error)
{
    static const hpt_key roles[] = {
        {"create", JSON_OBJECT}, {"patch", JSON_OBJECT}, {"delete", JSON_OBJECT}, {NULL}};
    static const hpt_key keys[] = {{"send", JSON_STRING, true}, {"at", JSON_STRING},
                                   {"id", JSON_STRING},         {"fields_at", JSON_STRING},
                                   {"partial", JSON_TRUE},      {NULL}};
    json_t *batches = json_object_get(resource->description, "batches"), *entry;
    const char *role;
    if (batches && !hpt_json_check_keys(batches, roles, error)) {
        g_prefix_error(error, "batches: ");
        return false;
    }
    json_object_foreach (batches, role, entry) {
        if (hpt_json_check_keys(entry, keys, error) &&
            ((strchr("/", *hpt_json_text(entry, "/at")) &&
              strchr("/", *hpt_json_text(entry, "/fields_at"))) ||
             hpt_refuse(error, "at and fields_at are JSON pointers, such as /items")))
            continue;
        g_prefix_error(error, "batches: %s: ", role);
        return false;
    }
    return true;
}
