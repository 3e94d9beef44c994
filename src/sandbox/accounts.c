/* The controller's account routes and API keys. The sandbox sends no mail. */
#include "sandbox/auth.h"
#include "sandbox/handlers.h"

#define SELECT_KEYS "SELECT id, name, scope, key, created_at FROM api_keys "

static bool answer_done(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_object());
}

static bool get_csrf_token(hpt_sb_call *call)
{
    hpt_sb_offer_csrf_token(call);
    return answer_done(call);
}

static bool sign_in(hpt_sb_call *call)
{
    if (!hpt_sb_check_csrf_token(call))
        return false;
    if (!g_str_equal(hpt_json_text(call->body, "/email"), HPT_SB_EMAIL) ||
        !g_str_equal(hpt_json_text(call->body, "/password"), call->stack->password))
        return hpt_sb_refuse(call, 401, "wrong e-mail address or password");
    hpt_sb_start_session(call);
    return answer_done(call);
}

/* Nothing shows a new account before its confirmation, and that needs a mail. */
static bool sign_up(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_pack("{so}", "visible_account_id", hpt_sb_new_id()));
}

static bool confirm_sign_up(hpt_sb_call *call)
{
    return hpt_sb_refuse(call, 400, "code: not the one that was mailed");
}

static bool start_sso(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_pack("{ss}", "url", "https://sso.invalid/authorize"));
}

static bool get_account(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200,
                         json_pack("{ss ss ss ss}", "email", HPT_SB_EMAIL, "system_account_id",
                                   HPT_SB_ACCOUNT, "visible_account_id", "sandbox", "role",
                                   "OWNER"));
}

static bool list_api_keys(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "results",
                              hpt_db_rows(call->db, SELECT_KEYS "ORDER BY seq", ""));
}

static bool create_api_key(hpt_sb_call *call)
{
    hpt_sb_stack *stack = call->stack;
    json_t *name = hpt_sb_get(call->body, "name");
    if (hpt_db_int(call->db, "SELECT 1 FROM api_keys WHERE name = ?", "O", name) &&
        !call->dialect->duplicate_key_name_allowed &&
        !hpt_sb_bug(stack, "duplicate-key-name-accepted"))
        return hpt_sb_refuse(call, 409, "a key with this name already exists");
    g_autofree char *key = hpt_sb_new_secret("key");
    hpt_db_write(call->db, "INSERT INTO api_keys VALUES (?, ?, ?, ?, ?, ?)", "IoOsso",
                 ++stack->serial, hpt_sb_new_id(), name, hpt_json_text(call->body, "/scope"), key,
                 hpt_sb_timestamp(stack));
    hpt_sb_answer(call, 201, hpt_db_row(call->db, SELECT_KEYS "WHERE key = ?", "s", key));
    if (hpt_sb_bug(stack, "write-key-is-stored-as-admin"))
        hpt_db_write(call->db,
                     "UPDATE api_keys SET scope = 'admin' WHERE key = ? AND scope = 'read_write'",
                     "s", key);
    return true;
}

static bool delete_api_key(hpt_sb_call *call)
{
    json_t *id = hpt_sb_get(call->path, "key_id");
    json_auto_t *key = hpt_db_row(call->db, SELECT_KEYS "WHERE id = ?", "O", id);
    if (!key)
        return hpt_sb_answer_deleted(call, call->dialect->missing_delete_succeeds.key, "API key");
    hpt_db_write(call->db,
                 hpt_sb_bug(call->stack, "key-delete-takes-the-newest")
                     ? "DELETE FROM api_keys WHERE seq = (SELECT max(seq) FROM api_keys) OR id = ?"
                     : "DELETE FROM api_keys WHERE id = ?",
                 "O", id);
    hpt_sb_leave_copy(call->stack, "revoked-key-works-on-search-proxy", hpt_sb_get(key, "key"),
                      hpt_sb_get(key, "scope"));
    return hpt_sb_answer(call, 204, NULL);
}

const hpt_sb_handler hpt_sb_account_handlers[] = {
    {"get_csrf_token", get_csrf_token},
    {"sign_in", sign_in, HPT_SB_READS},
    {"sign_up", sign_up},
    {"confirm_sign_up", confirm_sign_up},
    {"start_sso", start_sso, HPT_SB_READS},
    {"request_password_reset", answer_done},
    {"get_account", get_account},
    {"list_api_keys", list_api_keys},
    {"create_api_key", create_api_key},
    {"delete_api_key", delete_api_key},
    {NULL},
};
