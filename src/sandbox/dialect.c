#include "sandbox/dialect.h"

enum side {
    CATALOG,
    DIALECT,
};

/* One difference, in a list that ends with a NULL `where`. */
typedef struct change {
    const char *where;
    const char *spelling[2]; /* by side */
} change;

struct hpt_sb_dialect {
    const change *paths;    /* a piece of every path, unless the route is documented */
    const change *methods;  /* where: an operation */
    const change *statuses; /* where: an operation */
    const change *fields;   /* where: a service */
    const change *states;   /* where: a service; values of `status` in its forks and jobs */
};

/* examples/second-dialect.yaml says the same to the tester. */
static const hpt_sb_dialect second = {
    .paths =
        (const change[]){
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
        },
    .methods =
        (const change[]){
            {"save_view", {"post", "put"}},
            {"update_query_config", {"put", "patch"}},
            {NULL},
        },
    .statuses =
        (const change[]){
            {"create_api_key", {"201", "200"}},
            {"create_query_config", {"201", "200"}},
            {"delete_query_config", {"204", "200"}},
            {"create_fork", {"202", "201"}},
            {NULL},
        },
    .fields =
        (const change[]){
            {"search_proxy", {"jobId", "taskId"}},
            {"search_proxy", {"totalItems", "itemCount"}},
            {"controller", {"exclusions", "hidden_products"}},
            {"controller", {"document_id", "product_id"}},
            {"admin_lambda", {"source_index_name", "sourceName"}},
            {"admin_lambda", {"target_index_name", "targetName"}},
            {"admin_lambda", {"quote_mode", "quoteMode"}},
            {"admin_lambda", {"next_cursor", "nextToken"}},
            {NULL},
        },
    .states =
        (const change[]){
            {"search_proxy", {"PENDING", "WAITING"}},
            {"search_proxy", {"IN_PROGRESS", "WORKING"}},
            {"search_proxy", {"COMPLETED", "SUCCEEDED"}},
            {"admin_lambda", {"PENDING", "preparing"}},
            {"admin_lambda", {"READY", "mirroring"}},
            {"admin_lambda", {"CUT_OVER", "serving"}},
            {"admin_lambda", {"COMPLETED", "finalized"}},
            {"admin_lambda", {"ABORTED", "cancelled"}},
            {NULL},
        },
};

bool hpt_sb_dialect_find(const char *name, const hpt_sb_dialect **dialect, GError **error)
{
    *dialect = g_strcmp0(name, "second") == 0 ? &second : NULL;
    return *dialect || !name || g_str_equal(name, "catalog") ||
           hpt_refuse(error, "unknown dialect \"%s\"; the choices are catalog, second", name);
}

/* How side `to` spells a word of the other side, or NULL if both spell it alike. */
static const char *look_up(const change *list, const char *where, const char *word, enum side to)
{
    for (; list && list->where; list++)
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

void hpt_sb_dialect_move(const hpt_sb_dialect *dialect, json_t *operation)
{
    if (!dialect || g_str_equal(hpt_json_text(operation, "/x-hpt-evidence"), "documented"))
        return;
    g_autoptr(GString) path = g_string_new(hpt_json_text(operation, "/path"));
    for (const change *piece = dialect->paths; piece->where; piece++)
        g_string_replace(path, piece->spelling[CATALOG], piece->spelling[DIALECT], 1);
    json_object_set_new(operation, "path", json_string(path->str));
    const char *id = hpt_json_text(operation, "/operationId");
    respell_text(dialect->methods, id, json_object_get(operation, "method"), DIALECT);
    respell_keys(dialect->statuses, id, json_object_get(operation, "responses"), DIALECT);
}

void hpt_sb_dialect_respell(const hpt_sb_dialect *dialect, const char *service, json_t *part)
{
    if (!dialect)
        return;
    respell_text(dialect->fields, service, part, DIALECT);
    respell_text(dialect->states, service, part, DIALECT);
    respell_keys(dialect->fields, service, part, DIALECT);
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (part, i, member)
        hpt_sb_dialect_respell(dialect, service, member);
    json_object_foreach (part, key, member)
        hpt_sb_dialect_respell(dialect, service, member);
}

static void translate(const hpt_sb_dialect *dialect, const hpt_operation *operation, json_t *value,
                      enum side to)
{
    const char *service = operation->document->source, *key;
    respell_keys(dialect->fields, service, value, to);
    if (g_str_equal(operation->family, "forks") || g_str_equal(operation->family, "jobs"))
        respell_text(dialect->states, service, json_object_get(value, "status"), to);
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        translate(dialect, operation, member, to);
    json_object_foreach (value, key, member)
        translate(dialect, operation, member, to);
}

void hpt_sb_dialect_hear(const hpt_sb_dialect *dialect, const hpt_operation *operation,
                         hpt_sb_call *call)
{
    if (!dialect)
        return;
    translate(dialect, operation, call->query, CATALOG);
    translate(dialect, operation, call->body, CATALOG);
}

void hpt_sb_dialect_say(const hpt_sb_dialect *dialect, const hpt_operation *operation,
                        hpt_sb_reply *reply)
{
    if (!dialect)
        return;
    translate(dialect, operation, reply->json, DIALECT);
    g_autofree char *status = g_strdup_printf("%u", reply->status);
    const char *other = look_up(dialect->statuses, operation->id, status, DIALECT);
    if (other)
        reply->status = (unsigned)g_ascii_strtoull(other, NULL, 10);
}
