/* examples/second-dialect.yaml says to the tester what these tables say. */
#include "sandbox/vocabulary.h"

enum side {
    CATALOG,
    DIALECT,
};

/* One difference, in a list that ends with a NULL `where`. */
typedef struct change {
    const char *where;
    const char *spelling[2]; /* by side */
} change;

static const change no_changes[] = {{NULL}};

/* A piece of every path, unless the route is documented. */
static const change paths[] = {
    {"", {"/api/v1/collections/", "/api/v1/collection-records/"}},
    {"", {"/webhooks/metrics", "/webhooks/subscriptions"}},
    {"", {"/api/account/csrf", "/api/auth/csrf-token"}},
    {"", {"/api/account/signin", "/api/auth/login"}},
    {"", {"/api/account/sso", "/api/auth/sso"}},
    {"", {"/api/account/reset_password", "/api/auth/forgot-password"}},
    {"", {"/api/api_keys", "/api/account/keys"}},
    {"", {"/api/search/", "/api/console/search/"}},
    {"", {"/api/merchandising/", "/api/merchandise/"}},
    {"", {"/query-configs", "/query-overrides"}},
    {"", {"}/forks", "}/index-forks"}},
    {"", {"/api/v1/forks/", "/api/v1/admin/forks/"}},
    {"", {"/admin/onboarding", "/admin/onboardings"}},
    {"", {"}/setup", "}/onboard"}},
    {"", {"/read-target", "/reads"}},
    {"", {"}/profiles", "}/search-profiles"}},
    {"", {"}/jobs", "}/sync-jobs"}},
    {"", {"}/alarms", "}/monitoring/alarms"}},
    {"", {"}/analytics", "}/analytics/summary"}},
    {"", {"}/pixel", "}/pixel-mapping"}},
    {NULL},
};

/* By operation. */
static const change methods[] = {
    {"save_view", {"post", "put"}},
    {"update_query_config", {"put", "patch"}},
    {NULL},
};

/* By operation. */
static const change statuses[] = {
    {"create_api_key", {"201", "200"}},
    {"create_query_config", {"201", "200"}},
    {"delete_query_config", {"204", "200"}},
    {"create_fork", {"202", "201"}},
    {NULL},
};

/* By service. */
static const change fields[] = {
    {"search_proxy", {"jobId", "taskId"}},
    {"search_proxy", {"totalItems", "itemCount"}},
    {"controller", {"exclusions", "hidden_products"}},
    {"controller", {"document_id", "product_id"}},
    {"admin_lambda", {"source_index_name", "sourceName"}},
    {"admin_lambda", {"target_index_name", "targetName"}},
    {"admin_lambda", {"quote_mode", "quoteMode"}},
    {"admin_lambda", {"next_cursor", "nextToken"}},
    {NULL},
};

/* By service: the values of `status`. */
static const change job_states[] = {
    {"search_proxy", {"PENDING", "WAITING"}},
    {"search_proxy", {"IN_PROGRESS", "WORKING"}},
    {"search_proxy", {"COMPLETED", "SUCCEEDED"}},
    {NULL},
};

static const change fork_states[] = {
    {"admin_lambda", {"PENDING", "preparing"}},   {"admin_lambda", {"COPYING", "copying"}},
    {"admin_lambda", {"VERIFYING", "verifying"}}, {"admin_lambda", {"READY", "mirroring"}},
    {"admin_lambda", {"CUT_OVER", "serving"}},    {"admin_lambda", {"COMPLETED", "finalized"}},
    {"admin_lambda", {"ABORTED", "cancelled"}},   {NULL},
};

static const change *fields_of(const hpt_sb_dialect *dialect)
{
    return dialect->second ? fields : no_changes;
}

static const change *states_of(const hpt_sb_dialect *dialect, const char *service)
{
    if (g_str_equal(service, "admin_lambda"))
        return dialect->other_fork_words ? fork_states : no_changes;
    return dialect->second ? job_states : no_changes;
}

/* How side `to` spells a word of the other side, or NULL if both spell it alike. */
static const char *look_up(const change *list, const char *where, const char *word, enum side to)
{
    for (; list->where; list++)
        if (g_strcmp0(list->spelling[!to], word) == 0 && g_str_equal(list->where, where))
            return list->spelling[to];
    return NULL;
}

static void respell_text(const change *list, const char *where, json_t *text, enum side to)
{
    const char *other = look_up(list, where, json_string_value(text), to);
    if (other)
        json_string_set(text, other);
}

static void respell_keys(const change *list, const char *where, json_t *object, enum side to)
{
    for (; list->where; list++) {
        json_t *member = json_object_get(object, list->spelling[!to]);
        if (member && g_str_equal(list->where, where)) {
            json_object_set(object, list->spelling[to], member);
            json_object_del(object, list->spelling[!to]);
        }
    }
}

void hpt_sb_move_operation(const hpt_sb_dialect *dialect, const char *service, json_t *operation)
{
    if (g_str_equal(hpt_json_text(operation, "/x-hpt-evidence"), "documented"))
        return;
    const char *id = hpt_json_text(operation, "/operationId");
    if (dialect->second)
        respell_keys(statuses, id, json_object_get(operation, "responses"), DIALECT);
    /* search_proxy serves no document, so only a settings file can say where its routes went. */
    if (!dialect->moved_routes || (!dialect->second && g_str_equal(service, "search_proxy")))
        return;
    g_autoptr(GString) path = g_string_new(hpt_json_text(operation, "/path"));
    for (const change *piece = paths; piece->where; piece++)
        g_string_replace(path, piece->spelling[CATALOG], piece->spelling[DIALECT], 1);
    json_object_set_new(operation, "path", json_string(path->str));
    respell_text(methods, id, json_object_get(operation, "method"), DIALECT);
}

void hpt_sb_reword_document(const hpt_sb_dialect *dialect, const char *service, json_t *part)
{
    if (!dialect->second && !dialect->other_fork_words)
        return;
    respell_text(fields_of(dialect), service, part, DIALECT);
    respell_text(states_of(dialect, service), service, part, DIALECT);
    respell_keys(fields_of(dialect), service, part, DIALECT);
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (part, i, member)
        hpt_sb_reword_document(dialect, service, member);
    json_object_foreach (part, key, member)
        hpt_sb_reword_document(dialect, service, member);
}

static void translate(const hpt_sb_dialect *dialect, const hpt_operation *operation, json_t *value,
                      enum side to)
{
    if (!dialect->second && !dialect->other_fork_words)
        return;
    const char *service = operation->document->source, *key;
    respell_keys(fields_of(dialect), service, value, to);
    if (g_str_equal(operation->family, "forks") || g_str_equal(operation->family, "jobs"))
        respell_text(states_of(dialect, service), service, json_object_get(value, "status"), to);
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        translate(dialect, operation, member, to);
    json_object_foreach (value, key, member)
        translate(dialect, operation, member, to);
}

void hpt_sb_reword_request(hpt_sb_call *call, const hpt_operation *operation)
{
    translate(call->dialect, operation, call->query, CATALOG);
    translate(call->dialect, operation, call->body, CATALOG);
}

void hpt_sb_reword_reply(hpt_sb_call *call, const hpt_operation *operation)
{
    hpt_sb_reply *reply = call->reply;
    translate(call->dialect, operation, reply->json, DIALECT);
    g_autofree char *status = g_strdup_printf("%u", reply->status);
    const char *other = look_up(statuses, operation->id, status, DIALECT);
    if (other && call->dialect->second)
        reply->status = (unsigned)g_ascii_strtoull(other, NULL, 10);
}
