/* Forks: the copy, and the moves between statuses. aliases.c sends reads and writes along them. */
#include "sandbox/handlers.h"

#define SELECT_FORKS \
    "SELECT id, status, source_index_name, target_index_name, created_at FROM forks "

static void copy_settings(hpt_sb_call *call, const char *target)
{
    hpt_db_write(call->db,
                 "UPDATE indexes SET (settings, set_up, pixel_id) ="
                 " (SELECT settings, set_up, pixel_id FROM indexes WHERE name = ?) WHERE name = ?",
                 "ss", call->name, target);
    json_auto_t *ids =
        hpt_db_rows(call->db, "SELECT seq FROM profiles WHERE index_name = ?", "s", call->name);
    for (size_t i = 0; i < json_array_size(ids); i++)
        hpt_db_write(call->db,
                     "INSERT INTO profiles SELECT ?, ?, profile_id, search_config, created_at"
                     " FROM profiles WHERE seq = ?",
                     "IsO", ++call->stack->serial, target, json_array_get(ids, i));
}

static void copy_configs(hpt_sb_call *call, const char *target)
{
    if (hpt_sb_bug(call->stack, "fork-shares-configs")) {
        hpt_db_write(call->db, "UPDATE indexes SET config_set = ? WHERE name = ?", "Os",
                     hpt_sb_get(call->index, "config_set"), target);
        return;
    }
    json_auto_t *configs = hpt_sb_configs(call->db, call->index);
    size_t i;
    json_t *config;
    json_array_foreach (configs, i, config) {
        if (hpt_sb_bug(call->stack, "fork-drops-quote-mode"))
            json_object_del(config, "quote_mode");
        json_decref(hpt_sb_add_config(call->stack, target, config));
    }
}

static void copy_documents(hpt_sb_call *call, const char *target)
{
    hpt_sb_finish_jobs(call->stack);
    json_auto_t *documents = hpt_sb_documents(call->db, call->name);
    size_t first = hpt_sb_bug(call->stack, "fork-misses-a-document") ? 1 : 0;
    for (size_t i = first; i < json_array_size(documents); i++)
        hpt_sb_put_document(call->stack, target, json_array_get(documents, i));
}

static void become_ready(hpt_sb_stack *stack, const json_t *id)
{
    hpt_db_write(stack->db, "UPDATE forks SET status = 'READY' WHERE id = ?", "O", id);
}

static bool answer_fork(hpt_sb_call *call, unsigned status, json_t *id)
{
    json_t *fork = hpt_db_row(call->db, SELECT_FORKS "WHERE id = ?", "O", id);
    return fork ? hpt_sb_answer(call, status, fork) : hpt_sb_refuse(call, 404, "fork not found");
}

static bool create_fork(hpt_sb_call *call)
{
    const char *target = hpt_json_text(call->body, "/target_index_name");
    if (!hpt_sb_add_index(call, target, hpt_sb_get(call->index, "fields")))
        return false;
    copy_settings(call, target);
    copy_configs(call, target);
    copy_documents(call, target);
    json_t *id = hpt_sb_new_id();
    hpt_db_write(call->db, "INSERT INTO forks VALUES (?, ?, 'PENDING', ?, ?, ?)", "IOsso",
                 ++call->stack->serial, id, call->name, target, hpt_sb_timestamp(call->stack));
    hpt_sb_later(call->stack, call->stack->pace.creation, become_ready, id);
    call->stack->bill.forks++;
    return answer_fork(call, 202, id);
}

static bool list_forks(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "items",
                              hpt_db_rows(call->db,
                                          SELECT_FORKS "WHERE source_index_name = ? ORDER BY seq",
                                          "s", call->name));
}

static bool get_fork(hpt_sb_call *call)
{
    return answer_fork(call, 200, hpt_sb_get(call->path, "fork_id"));
}

static bool move(hpt_sb_call *call, const char *from, const char *to)
{
    if (!hpt_db_write(call->db, "UPDATE forks SET status = ? WHERE id = ? AND status = ?", "sOs",
                      to, hpt_sb_get(call->path, "fork_id"), from))
        return get_fork(call) && hpt_sb_refuse(call, 409, "the fork is not %s", from);
    return get_fork(call);
}

static bool cutover_fork(hpt_sb_call *call)
{
    if (hpt_db_int(call->db,
                   "SELECT 1 FROM forks AS this JOIN forks AS other USING (source_index_name)"
                   " WHERE this.id = ? AND other.status IN ('CUT_OVER', 'COMPLETED')",
                   "O", hpt_sb_get(call->path, "fork_id")))
        return hpt_sb_refuse(call, 409, "a fork of the source is cut over already");
    return move(call, "READY", "CUT_OVER");
}

static bool rollback_fork(hpt_sb_call *call)
{
    return move(call, "CUT_OVER", "READY");
}

static bool abort_fork(hpt_sb_call *call)
{
    return move(call, "READY", "ABORTED") ||
           (hpt_sb_bug(call->stack, "abort-accepted-after-cutover") &&
            move(call, "CUT_OVER", "ABORTED"));
}

static bool cleanup_fork(hpt_sb_call *call)
{
    return move(call, "CUT_OVER", "COMPLETED");
}

const hpt_sb_handler hpt_sb_fork_handlers[] = {
    {"create_fork", create_fork, HPT_SB_LIVE},
    {"list_forks", list_forks, HPT_SB_LIVE},
    {"get_fork", get_fork},
    {"cutover_fork", cutover_fork},
    {"rollback_fork", rollback_fork},
    {"abort_fork", abort_fork},
    {"cleanup_fork", cleanup_fork},
    {NULL},
};
