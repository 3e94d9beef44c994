#include "openapi/capture/describe.h"

#include "openapi/document/operation.h"
#include "openapi/document/path.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_INSTANCES 50
#define NOT_MODIFIED 304
/* Headers that say how to talk. No other header's value is copied. */
#define MANNER_HEADER "^(x-requested-with|prefer|(x-)?([a-z]+-)?(api|accept)-version)$"
#define CONDITION_HEADER "^if-match$|^[a-z-]*" HPT_IDEMPOTENCY_PATTERN "[a-z-]*$"

/* The calls of one operation. */
typedef struct usage {
    GPtrArray *all;      /* hpt_api_call */
    GPtrArray *accepted; /* those that succeeded, or failing any, those that were routed */
    const hpt_api_call *first;
    hpt_sampler sampler;
} usage;

bool hpt_header_is_described(const char *name)
{
    return hpt_text_matches(MANNER_HEADER "|" CONDITION_HEADER, name);
}

static const hpt_har_entry *entry_at(const GPtrArray *calls, guint i)
{
    return ((const hpt_api_call *)calls->pdata[i])->entry;
}

/* Only a read may name what the person who browsed has. */
static void add_path_parameters(const usage *self, json_t *parameters)
{
    json_t *each;
    size_t i;
    json_array_foreach (self->first->parameters, i, each) {
        json_t *copy = json_deep_copy(each);
        if (!self->sampler.only_reads || self->sampler.has_no_examples)
            json_object_del(json_object_get(copy, "schema"), "examples");
        json_array_append_new(parameters, copy);
    }
}

/* None is required: a list must also be asked for without the page's filters. */
static void add_query_parameters(const usage *self, json_t *parameters)
{
    json_auto_t *queries = json_array();
    for (guint i = 0; i < self->accepted->len; i++)
        json_array_append(queries, entry_at(self->accepted, i)->query);
    hpt_sampler sampler = self->sampler;
    sampler.as_text = true;
    json_auto_t *whole = hpt_schema_of_samples(&sampler, "", queries);
    const char *name;
    json_t *schema;
    json_object_foreach (json_object_get(whole, "properties"), name, schema)
        if (!hpt_text_matches(HPT_CACHE_BUSTER_PATTERN, name) &&
            !hpt_is_named_as_secret(
                name, hpt_json_text(json_object_get(self->first->entry->query, name), "")))
            json_array_append_new(parameters, json_pack("{s:s, s:s, s:O}", "name", name, "in",
                                                        "query", "schema", schema));
}

static void add_header_parameters(const usage *self, json_t *parameters)
{
    json_auto_t *by_name = json_object();
    const char *name;
    json_t *values;
    for (guint i = 0; i < self->accepted->len; i++)
        json_object_foreach (entry_at(self->accepted, i)->headers, name, values)
            json_array_append(hpt_array_under(by_name, name), values);
    json_object_foreach (by_name, name, values) {
        const char *text = hpt_json_text(values, "/0");
        bool is_manner = hpt_text_matches(MANNER_HEADER, name);
        if (!hpt_header_is_described(name) ||
            (is_manner && (!hpt_text_matches("^[\\w.=-]{1,24}\\z", text) ||
                           hpt_tokens_have(self->sampler.tokens, text))))
            continue;
        json_t *schema = json_pack("{s:s, s:o*}", "type", "string", "enum",
                                   is_manner ? json_pack("[s]", text) : NULL);
        json_array_append_new(parameters,
                              json_pack("{s:s, s:s, s:b, s:o}", "name", name, "in", "header",
                                        "required", json_array_size(values) == self->accepted->len,
                                        "schema", schema));
    }
}

/* The object (borrowed) that has an instance's fields, inside any envelopes. */
static json_t *fields_of(const json_t *schema)
{
    json_t *properties = json_object_get(schema, "properties"),
           *only = json_object_iter_value(json_object_iter(properties));
    bool is_envelope =
        json_object_size(properties) == 1 && json_object_get(only, "properties") &&
        hpt_name_among(json_object_iter_key(json_object_iter(properties)), HPT_WORDS_ENVELOPE);
    return is_envelope ? fields_of(only) : (json_t *)schema;
}

static json_t *describe_body(const usage *self)
{
    json_auto_t *by_type = json_object(), *content = json_object();
    guint count = 0;
    for (guint i = 0; i < self->accepted->len; i++) {
        const hpt_har_body *body = &entry_at(self->accepted, i)->request;
        count += *body->media_type != '\0';
        if (*body->media_type)
            json_array_append(hpt_array_under(by_type, body->media_type), body->value);
    }
    const char *type;
    json_t *samples;
    json_object_foreach (by_type, type, samples) {
        hpt_media media = hpt_media_of(type);
        hpt_sampler sampler = self->sampler;
        sampler.as_text = media == HPT_MEDIA_FORM || media == HPT_MEDIA_MULTIPART;
        json_t *schema = json_array_size(samples) ? hpt_schema_of_samples(&sampler, "", samples)
                         : media <= HPT_MEDIA_MULTIPART ? json_pack("{s:s}", "type", "object")
                                                        : json_pack("{s:s}", "type", "string");
        if (hpt_call_is(self->first, "patch") && !json_object_get(schema, "items"))
            json_object_del(fields_of(schema), "required");
        json_object_set_new(content, type, json_pack("{s:o}", "schema", schema));
    }
    return count ? json_pack("{s:b, s:O}", "required", count == self->accepted->len, "content",
                             content)
                 : NULL;
}

static void add_response_headers(json_t *response, const hpt_har_entry *entry)
{
    const char *name;
    json_t *value;
    json_object_foreach (entry->response_headers, name, value)
        if (hpt_name_among(name, "etag location " HPT_WORDS_TOTAL_HEADER))
            json_object_set_new(hpt_object_under(response, "headers"), name,
                                json_pack("{s:{s:s}}", "schema", "type", "string"));
}

/* With a 304 a browser saves the body from its cache, which is that of a 200. */
static json_t *describe_responses(const usage *self)
{
    json_t *responses = json_object(), *by_type, *samples;
    json_auto_t *bodies = json_object();
    for (guint i = 0; i < self->all->len; i++) {
        const hpt_har_entry *entry = entry_at(self->all, i);
        int code = entry->status == NOT_MODIFIED ? 200 : entry->status;
        g_autofree char *status = g_strdup_printf("%d", code);
        json_t *response = hpt_object_under(responses, status);
        hpt_set_text(response, "description", "Seen in the capture.");
        if (code < 400)
            add_response_headers(response, entry);
        if (*entry->response.media_type && code != 204)
            json_array_append(
                hpt_array_under(hpt_object_under(bodies, status), entry->response.media_type),
                entry->response.value);
    }
    hpt_sampler sampler = {self->sampler.tokens, .use = HPT_SAMPLES_SHOWN};
    const char *status, *type;
    json_object_foreach (bodies, status, by_type) {
        json_t *content = hpt_object_under(json_object_get(responses, status), "content");
        json_object_foreach (by_type, type, samples)
            json_object_set_new(content, type,
                                json_pack("{s:o*}", "schema",
                                          json_array_size(samples)
                                              ? hpt_schema_of_samples(&sampler, "", samples)
                                              : NULL));
    }
    return responses;
}

static json_t *names_set(const usage *self)
{
    json_auto_t *sets = json_object();
    for (guint i = 0; i < self->accepted->len; i++)
        json_object_update(sets, ((hpt_api_call *)self->accepted->pdata[i])->sets);
    json_t *names = json_array(), *value;
    const char *name;
    json_object_foreach (sets, name, value)
        if (hpt_is_field_name(self->sampler.tokens, name))
            json_array_append_new(names, json_string(name));
    return names;
}

static json_t *body_schema_of(const json_t *body)
{
    json_t *content = json_object_get(body, "content");
    return json_object_get(json_object_iter_value(json_object_iter(content)), "schema");
}

static json_t *describe_operation(const usage *self)
{
    json_auto_t *parameters = json_array(), *body = describe_body(self), *sets = names_set(self);
    add_path_parameters(self, parameters);
    add_query_parameters(self, parameters);
    add_header_parameters(self, parameters);
    return json_pack("{s:b, s:O*, s:o*, s:O*, s:O*, s:o}", HPT_OBSERVED, true, HPT_OBSERVED_SETS,
                     json_array_size(sets) && !self->sampler.only_reads ? sets : NULL,
                     HPT_OBSERVED_BODY, hpt_example_of_schema(body_schema_of(body)), "parameters",
                     json_array_size(parameters) ? parameters : NULL, "requestBody", body,
                     "responses", describe_responses(self));
}

static GPtrArray *calls_that(const GPtrArray *calls, bool (*holds)(const hpt_api_call *call))
{
    GPtrArray *those = g_ptr_array_new();
    for (guint i = 0; i < calls->len; i++)
        if (holds(calls->pdata[i]))
            g_ptr_array_add(those, calls->pdata[i]);
    return those;
}

/* The shape (new) of the collection that a path is, or is an instance of. */
static char *collection_of(const char *path)
{
    char *stem = hpt_path_stem(path);
    if (g_str_has_suffix(stem, "/{}"))
        *strrchr(stem, '/') = '\0';
    return stem;
}

/* Adds the objects of a response, and those in its envelopes. */
static void add_instances(json_t *instances, json_t *value, int depth)
{
    const char *key;
    json_t *member;
    size_t i;
    if (json_array_size(instances) >= MOST_INSTANCES)
        return;
    if (json_is_object(value))
        json_array_append(instances, value);
    json_array_foreach (value, i, member)
        add_instances(instances, member, depth);
    json_object_foreach (depth ? value : NULL, key, member)
        add_instances(instances, member, depth - 1);
}

static void add_operation(json_t *paths, GPtrArray *calls, const hpt_sampler *sampler,
                          const json_t *instances)
{
    g_autoptr(GPtrArray) succeeded = calls_that(calls, hpt_call_succeeded),
                         routed = calls_that(calls, hpt_call_was_routed);
    if (!routed->len)
        return;
    usage self = {calls, succeeded->len ? succeeded : routed, .sampler = *sampler};
    const hpt_api_call *first = self.first = self.accepted->pdata[0];
    g_autofree char *collection = collection_of(first->path),
                    *method = g_ascii_strdown(first->entry->method, -1);
    bool posts = hpt_call_is(first, "post");
    self.sampler.use = HPT_SAMPLES_SENT;
    self.sampler.shown = json_object_get(instances, collection);
    self.sampler.creates = posts;
    self.sampler.only_reads = hpt_method_is_safe(first->entry->method) ||
                              (posts && first->entry->status == 200 &&
                               hpt_text_matches(HPT_QUERY_PATH_PATTERN, first->path));
    self.sampler.has_no_examples = hpt_text_matches(HPT_SIGN_IN_PATTERN, first->path);
    json_object_set_new(hpt_object_under(paths, first->path), method, describe_operation(&self));
}

/*
 * A page seldom patches every field, and a lost update shows only between two. So a PATCH is
 * offered those of the create, and learning finds out which of them it stores.
 */
static void lend_fields_to_patches(json_t *paths)
{
    json_auto_t *creates = json_object();
    const char *path, *name;
    json_t *item, *field;
    json_object_foreach (paths, path, item) {
        g_autofree char *stem = hpt_path_stem(path);
        json_object_set(creates, stem, body_schema_of(hpt_json_at(item, "/post/requestBody")));
    }
    json_object_foreach (paths, path, item) {
        g_autofree char *collection = collection_of(path);
        json_t *patch = body_schema_of(hpt_json_at(item, "/patch/requestBody")),
               *lender = body_schema_of(hpt_json_at(item, "/put/requestBody"));
        lender = lender ? lender : json_object_get(creates, collection);
        json_t *own = json_object_get(fields_of(patch), "properties");
        if (!own || (fields_of(patch) == patch) != (fields_of(lender) == lender))
            continue;
        json_auto_t *ids = hpt_path_parameters(path);
        g_autofree char *id =
            hpt_name_fold(hpt_json_text(json_array_get(ids, json_array_size(ids) - 1), ""));
        json_object_foreach (json_object_get(fields_of(lender), "properties"), name, field) {
            g_autofree char *folded = hpt_name_fold(name);
            if (!json_object_get(own, name) && !g_str_has_suffix(id, folded) &&
                !hpt_name_among(name, HPT_WORDS_ID) && !hpt_is_named_as_secret(name, ""))
                json_object_set_new(own, name, json_deep_copy(field));
        }
    }
}

json_t *hpt_describe_calls(const GPtrArray *calls, const hpt_sampler *sampler)
{
    g_autoptr(GHashTable) by_route = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) operations =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    json_auto_t *instances = json_object();
    for (guint i = 0; i < calls->len; i++) {
        hpt_api_call *call = calls->pdata[i];
        if (!call->path)
            continue;
        g_autofree char *shape = hpt_path_shape(call->path),
                        *collection = collection_of(call->path),
                        *route = g_strconcat(call->entry->method, shape, NULL);
        if (!g_hash_table_contains(by_route, route)) {
            g_ptr_array_add(operations, g_ptr_array_new());
            g_hash_table_insert(by_route, g_strdup(route), operations->pdata[operations->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_route, route), call);
        if (hpt_call_succeeded(call))
            add_instances(hpt_array_under(instances, collection), call->entry->response.value, 1);
    }
    json_t *paths = json_object();
    for (guint i = 0; i < operations->len; i++)
        add_operation(paths, operations->pdata[i], sampler, instances);
    lend_fields_to_patches(paths);
    return paths;
}
