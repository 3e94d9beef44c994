#include "sandbox/auth.h"

/* Nobody signs out, so the oldest sessions are dropped to bound memory. */
#define SESSIONS_KEPT 10000

static const char *header(const hpt_sb_call *call, const char *name)
{
    const char *value = json_string_value(json_object_get(call->headers, name));
    return value ? value : "";
}

static const char *bearer_token(const hpt_sb_call *call)
{
    const char *value = header(call, "authorization");
    return g_ascii_strncasecmp(value, "Bearer ", strlen("Bearer ")) == 0 ? value + strlen("Bearer ")
                                                                         : "";
}

/* A cookie's value (new), or "". */
static char *cookie(const hpt_sb_call *call, const char *name)
{
    g_auto(GStrv) pairs = g_strsplit(header(call, "cookie"), ";", -1);
    for (char **pair = pairs; *pair; pair++)
        if (g_str_has_prefix(g_strstrip(*pair), name) && (*pair)[strlen(name)] == '=')
            return g_strdup(*pair + strlen(name) + 1);
    return g_strdup("");
}

static void set_cookie(hpt_sb_call *call, const char *name, const char *value)
{
    g_autofree char *line = g_strdup_printf("%s=%s; Path=/; SameSite=Lax", name, value);
    hpt_sb_reply_add_header(call->reply, "Set-Cookie", line);
}

static json_t *find_session(const hpt_sb_call *call)
{
    g_autofree char *id = cookie(call, "sessionid");
    json_int_t life = (json_int_t)call->stack->weather.expire;
    return hpt_db_row(
        call->db, "SELECT id, csrf_token FROM sessions WHERE id = ?1 AND (?2 = 0 OR requests < ?2)",
        "sI", id, life);
}

void hpt_sb_offer_csrf_token(hpt_sb_call *call)
{
    json_auto_t *session = find_session(call);
    g_autofree char *fresh = hpt_sb_new_secret("csrf");
    set_cookie(call, "csrftoken", session ? hpt_json_text(session, "/csrf_token") : fresh);
}

bool hpt_sb_check_csrf_token(hpt_sb_call *call)
{
    g_autofree char *token = cookie(call, "csrftoken");
    return (*token && g_str_equal(token, header(call, "x-csrftoken"))) ||
           hpt_sb_refuse(call, 403, "CSRF Failed: CSRF token missing or incorrect.");
}

void hpt_sb_start_session(hpt_sb_call *call)
{
    g_autofree char *id = hpt_sb_new_secret("session");
    g_autofree char *token = hpt_sb_new_secret("csrf");
    hpt_db_write(call->db, "INSERT INTO sessions (id, csrf_token) VALUES (?, ?)", "ss", id, token);
    hpt_db_write(call->db, "DELETE FROM sessions WHERE seq <= (SELECT max(seq) FROM sessions) - ?",
                 "i", SESSIONS_KEPT);
    set_cookie(call, "sessionid", id);
    set_cookie(call, "csrftoken", token);
}

static bool check_session(hpt_sb_call *call, const char *method)
{
    if (g_str_equal(bearer_token(call), call->stack->admin_token))
        return true;
    json_auto_t *session = find_session(call);
    if (!session)
        return hpt_sb_refuse(call, 401, "Authentication credentials were not provided.");
    hpt_db_write(call->db, "UPDATE sessions SET requests = requests + 1 WHERE id = ?", "O",
                 hpt_sb_get(session, "id"));
    if (g_str_equal(method, "GET"))
        return true;
    return hpt_sb_check_csrf_token(call) &&
           (g_str_equal(header(call, "x-csrftoken"), hpt_json_text(session, "/csrf_token")) ||
            hpt_sb_refuse(call, 403, "CSRF Failed: the token is not this session's."));
}

static bool check_api_key(hpt_sb_call *call, bool at_proxy, unsigned needs)
{
    hpt_sb_stack *stack = call->stack;
    const char *sent = header(call, "x-api-key");
    json_auto_t *key = json_string(at_proxy && !*sent ? bearer_token(call) : sent);
    json_auto_t *found =
        hpt_db_row(hpt_sb_lagging(stack), "SELECT scope FROM api_keys WHERE key = ?", "O", key);
    if (!found && at_proxy)
        found = hpt_sb_left_copy(stack, "revoked-key-works-on-search-proxy", key);
    if (!found)
        return hpt_sb_refuse(call, 401, "missing or unknown API key");
    const char *scope = json_string_value(found);
    if (needs & HPT_SB_WRITE_SCOPE && g_strcmp0(scope, "read") == 0 &&
        !hpt_sb_bug(stack, "read-key-can-write"))
        return hpt_sb_refuse(call, 403, "this needs a key with read_write scope");
    if (needs & HPT_SB_ADMIN_SCOPE && g_strcmp0(scope, "admin") != 0)
        return hpt_sb_refuse(call, 403, "this needs a key with admin scope");
    return true;
}

/* Whether an index id is the path's is checked with the path. */
static bool check_at_proxy(hpt_sb_call *call, const char *method, unsigned needs)
{
    bool has_index_id = *header(call, HPT_SB_INDEX_ID_HEADER);
    if (has_index_id && needs & HPT_SB_SERVED)
        return true;
    return check_api_key(call, true, needs) &&
           (!has_index_id || g_str_equal(method, "GET") ||
            hpt_sb_refuse(call, 400, HPT_SB_INDEX_ID_HEADER ": only reads take this header"));
}

bool hpt_sb_authorise(hpt_sb_call *call, const hpt_operation *operation, unsigned needs)
{
    const json_t *schemes = json_array_get(operation->security, 0);
    if (json_object_get(schemes, "session"))
        return check_session(call, operation->method);
    if (json_object_get(schemes, "apiKey"))
        return g_str_equal(operation->document->source, "search_proxy")
                   ? check_at_proxy(call, operation->method, needs)
                   : check_api_key(call, false, needs);
    if (hpt_sb_bug_in(call, "any-token-accepted", "get_pixel") && *bearer_token(call))
        return true;
    if (json_object_get(schemes, "bearer"))
        return g_str_equal(bearer_token(call), call->stack->admin_token) ||
               hpt_sb_refuse(call, 401, "Not authenticated");
    return true;
}
