/* Each change is made twice: to a value on the wire, and to the schema that declares it. */
#include "sandbox/reshape.h"

#define OTHER_LIST_KEY "entries"
#define JSON_CONTENT "/content/application~1json"

/* The changes that one operation gets. */
typedef struct changes {
    unsigned list;
    bool envelope, flipped, plain_statuses;
} changes;

static changes changes_to(const hpt_sb_dialect *dialect, const json_t *operation)
{
    const char *id = hpt_json_text(operation, "/operationId");
    bool assumed = hpt_sb_is(operation, "x-hpt-evidence", "assumed");
    return (changes){
        .list = assumed && g_str_has_prefix(id, "list_") ? dialect->lists : HPT_SB_WRAPPED_LISTS,
        .envelope = dialect->envelope && !hpt_sb_is(operation, "x-hpt-evidence", "documented"),
        .flipped = dialect->flipped_spelling && assumed,
        /* Marqo's pages give no other 201, 202, 204 or 409 for certain. */
        .plain_statuses = dialect->plain_statuses && !g_str_equal(id, "create_webhook"),
    };
}

static unsigned plain_status(json_int_t status)
{
    if (status == 201 || status == 202 || status == 204)
        return 200;
    return status == 409 ? 400 : (unsigned)status;
}

/* quote_mode for quoteMode, and the reverse (new). */
static char *flip(const char *name)
{
    GString *other = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && *at == '_' && g_ascii_islower(at[1]))
            g_string_append_c(other, g_ascii_toupper(*++at));
        else if (at > name && g_ascii_isupper(*at))
            g_string_append_printf(other, "_%c", g_ascii_tolower(*at));
        else
            g_string_append_c(other, *at);
    }
    return g_string_free(other, FALSE);
}

/* Documents and the blocks of a settings record are stored data, and keep their keys. */
static bool holds_stored_data(const char *name)
{
    static const char *const names[] = {"hits", "feature_flags", "index_aliases", NULL};
    return g_str_has_suffix(name, "_config") || g_strv_contains(names, name);
}

/* Flips an object's keys, and has `descend` flip its members. */
static void flip_keys(json_t *object, void (*descend)(json_t *member))
{
    json_auto_t *before = json_is_object(object) ? json_copy(object) : NULL;
    json_object_clear(object);
    const char *key;
    json_t *member;
    json_object_foreach (before, key, member) {
        g_autofree char *other = flip(key);
        if (!holds_stored_data(key) && !holds_stored_data(other))
            descend(member);
        json_object_set(object, other, member);
    }
}

static void flip_value(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        flip_value(json_array_get(value, i));
    flip_keys(value, flip_value);
}

static void flip_schema(json_t *schema)
{
    if (!schema)
        return;
    size_t i;
    json_t *each;
    json_array_foreach (json_object_get(schema, "required"), i, each) {
        g_autofree char *other = flip(json_string_value(each));
        json_string_set(each, other);
    }
    json_array_foreach (json_object_get(schema, "allOf"), i, each)
        flip_schema(each);
    flip_schema(json_object_get(schema, "items"));
    flip_keys(json_object_get(schema, "properties"), flip_schema);
}

/*
 * Changes the members of a list's answer, or the properties of its schema: the list comes first,
 * and then any cursor. Returns the list (new) if it is to stand alone, and otherwise NULL.
 */
static json_t *reshape_list(unsigned how, json_t *members)
{
    void *list = json_object_iter(members);
    if (how == HPT_SB_BARE_LISTS && json_object_size(members) == 1)
        return json_incref(json_object_iter_value(list));
    if (how == HPT_SB_RENAMED_LISTS) {
        g_autofree char *key = g_strdup(json_object_iter_key(list));
        json_object_set(members, OTHER_LIST_KEY, json_object_iter_value(list));
        json_object_del(members, key);
    }
    return NULL;
}

/* A copy (new) of part of a document, with each $ref replaced by what it refers to. */
static json_t *inlined(const json_t *root, const json_t *part)
{
    const char *reference = hpt_json_text(part, "/$ref"), *key;
    if (*reference)
        return inlined(root, hpt_json_at(root, reference + 1));
    json_t *copy = json_deep_copy(part), *member;
    size_t i;
    json_array_foreach (part, i, member)
        json_array_set_new(copy, i, inlined(root, member));
    json_object_foreach ((json_t *)part, key, member)
        json_object_set_new(copy, key, inlined(root, member));
    return copy;
}

static void reshape_content(const changes *wanted, json_t *content)
{
    json_t *schema = json_object_get(content, "schema");
    if (wanted->flipped)
        flip_schema(schema);
    json_t *bare = reshape_list(wanted->list, json_object_get(schema, "properties"));
    if (bare)
        json_object_set_new(content, "schema", schema = bare);
    if (wanted->list == HPT_SB_RENAMED_LISTS)
        json_object_set_new(schema, "required", json_pack("[s]", OTHER_LIST_KEY));
    if (wanted->envelope)
        json_object_set_new(content, "schema",
                            json_pack("{ss s[s] s{sO s{ss}}}", "type", "object", "required", "data",
                                      "properties", "data", schema, "success", "type", "boolean"));
}

void hpt_sb_reshape_operation(const hpt_sb_dialect *dialect, const json_t *root, json_t *operation)
{
    const changes wanted = changes_to(dialect, operation);
    const json_t *body = json_object_get(operation, "requestBody");
    if (body && wanted.flipped) {
        json_object_set_new(operation, "requestBody", inlined(root, body));
        flip_schema(hpt_json_at(operation, "/requestBody" JSON_CONTENT "/schema"));
    }
    json_t *responses = json_object(), *declared;
    const char *status;
    json_object_foreach (json_object_get(operation, "responses"), status, declared) {
        bool success = *status == '2';
        bool changed = success && (wanted.list || wanted.envelope || wanted.flipped);
        json_t *response = changed ? inlined(root, declared) : json_incref(declared);
        if (changed && hpt_json_at(response, JSON_CONTENT))
            reshape_content(&wanted, hpt_json_at(response, JSON_CONTENT));
        bool plain = success && wanted.plain_statuses &&
                     plain_status(g_ascii_strtoll(status, NULL, 10)) == 200;
        json_object_set_new(responses, plain ? "200" : status, response);
    }
    json_object_set_new(operation, "responses", responses);
}

void hpt_sb_reshape_request(hpt_sb_call *call, const hpt_operation *operation)
{
    if (changes_to(call->dialect, operation->raw).flipped)
        flip_value(call->body);
}

static void make_statuses_plain(hpt_sb_reply *reply)
{
    reply->status = plain_status(reply->status);
    if (reply->status >= 400)
        json_object_set_new(reply->json, "status", json_integer(reply->status));
    size_t i;
    json_t *result;
    if (reply->status == 207)
        json_array_foreach (json_object_get(reply->json, "results"), i, result)
            json_object_set_new(result, "status",
                                json_integer(plain_status(hpt_json_int(result, "/status"))));
}

void hpt_sb_reshape_reply(hpt_sb_call *call, const hpt_operation *operation)
{
    const changes wanted = changes_to(call->dialect, operation->raw);
    hpt_sb_reply *reply = call->reply;
    if (wanted.plain_statuses)
        make_statuses_plain(reply);
    if (reply->status >= 300 || !reply->json)
        return;
    if (wanted.flipped)
        flip_value(reply->json);
    json_t *bare = reshape_list(wanted.list, reply->json);
    if (bare)
        hpt_sb_answer(call, reply->status, bare);
    /* One service in three puts something beside the data. */
    if (wanted.envelope)
        reply->json = json_pack(
            "{so so*}", "data", reply->json, "success",
            g_str_equal(operation->document->source, "admin_lambda") ? json_true() : NULL);
}
