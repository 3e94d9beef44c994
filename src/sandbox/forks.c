/* Forks: the copy, and the moves between statuses. aliases.c sends reads and writes along them. */
#include "sandbox/handlers.h"

static void copy_settings(hpt_sb_call *call, const char *target)
{
    if (json_is_true(hpt_sb_get(call->index, "set_up")))
        hpt_sb_set_up(call->stack, target);
    hpt_db_write(call->db,
                 "UPDATE indexes SET pixel_id = ?, settings = iif(?, settings, ?) WHERE name = ?",
                 "ObOs", hpt_sb_get(call->index, "pixel_id"), call->dialect->fork_omits.settings,
                 hpt_sb_get(call->index, "settings"), target);
}

static void copy_profiles(hpt_sb_call *call, const char *target)
{
    json_auto_t *ids =
        hpt_db_rows(call->db, "SELECT seq FROM profiles WHERE index_name = ?", "s", call->name);
    for (size_t i = 0; i < json_array_size(ids); i++)
        hpt_db_write(call->db,
                     "INSERT INTO profiles SELECT ?, ?, profile_id, search_config, created_at"
                     " FROM profiles WHERE seq = ?",
                     "IsO", ++call->stack->serial, target, json_array_get(ids, i));
}

static void copy_merchandising(hpt_sb_call *call, const char *target)
{
    hpt_db_write(call->db, "UPDATE indexes SET synonyms = ? WHERE name = ?", "Os",
                 hpt_sb_get(call->index, "synonyms"), target);
    json_auto_t *ids =
        hpt_db_rows(call->db, "SELECT seq FROM views WHERE index_name = ?", "s", call->name);
    for (size_t i = 0; i < json_array_size(ids); i++)
        hpt_db_write(call->db,
                     "INSERT INTO views SELECT ?, ?, ?, context, key, trigger, pins, exclusions,"
                     " created_at FROM views WHERE seq = ?",
                     "IsoO", ++call->stack->serial, target, hpt_sb_new_id(),
                     json_array_get(ids, i));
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

static void copy(hpt_sb_call *call, const char *target)
{
    copy_settings(call, target);
    if (!call->dialect->fork_omits.profiles)
        copy_profiles(call, target);
    if (!call->dialect->fork_omits.configs)
        copy_configs(call, target);
    if (!call->dialect->fork_omits.documents)
        copy_documents(call, target);
    if (call->dialect->fork_copies_merchandising)
        copy_merchandising(call, target);
}

static void become_ready(hpt_sb_stack *stack, const json_t *id)
{
    hpt_db_write(stack->db, "UPDATE forks SET status = 'READY' WHERE id = ? AND NOT lost_an_end",
                 "O", id);
}

/* A row as the API shows it (new). */
static json_t *shown(const hpt_sb_stack *stack, const json_t *row)
{
    static const char *const phases[] = {"PENDING", "COPYING", "VERIFYING"};
    json_t *fork = json_pack("{sn sn sn sn sn}", "id", "status", "source_index_name",
                             "target_index_name", "created_at");
    json_object_update_existing(fork, (json_t *)row);
    if (stack->dialect.fork_phases && hpt_sb_is(row, "status", "PENDING") &&
        !json_is_true(hpt_sb_get(row, "lost_an_end")))
        json_object_set_new(fork, "status", json_string(phases[hpt_sb_phase(stack, row)]));
    return fork;
}

static json_t *find_fork(hpt_sb_call *call, json_t *id)
{
    return hpt_db_row(call->db, "SELECT * FROM forks WHERE id = ?", "O", id);
}

static bool create_fork(hpt_sb_call *call)
{
    hpt_sb_stack *stack = call->stack;
    const char *target = hpt_json_text(call->body, "/target_index_name");
    if (!hpt_sb_add_index(call, target, hpt_sb_get(call->index, "fields")))
        return false;
    copy(call, target);
    json_t *id = hpt_sb_new_id();
    hpt_db_write(call->db,
                 "INSERT INTO forks SELECT ?, ?, 'PENDING', ?, name, created_at, shown_at, due, 0"
                 " FROM indexes WHERE name = ?",
                 "IOss", ++stack->serial, id, call->name, target);
    hpt_sb_later(stack, stack->pace.creation, become_ready, id);
    stack->bill.forks++;
    json_auto_t *fork = find_fork(call, id);
    return hpt_sb_answer(call, 202, shown(stack, fork));
}

static bool list_forks(hpt_sb_call *call)
{
    json_t *forks = hpt_db_rows(
        call->db, "SELECT * FROM forks WHERE source_index_name = ? ORDER BY seq", "s", call->name);
    for (size_t i = 0; i < json_array_size(forks); i++)
        json_array_set_new(forks, i, shown(call->stack, json_array_get(forks, i)));
    return hpt_sb_answer_list(call, "items", forks);
}

static bool get_fork(hpt_sb_call *call)
{
    json_auto_t *fork = find_fork(call, hpt_sb_get(call->path, "fork_id"));
    if (!fork || hpt_sb_is_hidden(call->stack, fork))
        return hpt_sb_refuse(call, 404, "fork not found");
    return hpt_sb_answer(call, 200, shown(call->stack, fork));
}

static bool move(hpt_sb_call *call, const char *from, const char *to)
{
    json_auto_t *fork = find_fork(call, hpt_sb_get(call->path, "fork_id"));
    if (!fork)
        return hpt_sb_refuse(call, 404, "fork not found");
    if (json_is_true(hpt_sb_get(fork, "lost_an_end")))
        return hpt_sb_refuse(call, 409, "an index of the fork was deleted");
    bool repeated = call->dialect->repeated_move_succeeds && hpt_sb_is(fork, "status", to);
    if (!repeated && !hpt_sb_is(fork, "status", from))
        return hpt_sb_refuse(call, 409, "the fork is not %s", from);
    hpt_db_write(call->db, "UPDATE forks SET status = ? WHERE id = ?", "sO", to,
                 hpt_sb_get(fork, "id"));
    return get_fork(call);
}

static bool cutover_fork(hpt_sb_call *call)
{
    if (hpt_db_int(call->db,
                   "SELECT 1 FROM forks AS this JOIN live_forks AS other USING (source_index_name)"
                   " WHERE this.id = ? AND other.id != this.id"
                   " AND other.status IN ('CUT_OVER', 'COMPLETED')",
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
    bool after_cutover = call->dialect->abort_after_cutover ||
                         hpt_sb_bug(call->stack, "abort-accepted-after-cutover");
    return move(call, "READY", "ABORTED") || (after_cutover && move(call, "CUT_OVER", "ABORTED"));
}

static bool cleanup_fork(hpt_sb_call *call)
{
    return move(call, "CUT_OVER", "COMPLETED");
}

const hpt_sb_handler hpt_sb_fork_handlers[] = {
    {"create_fork", create_fork, HPT_SB_RECORD},
    {"list_forks", list_forks, HPT_SB_RECORD},
    {"get_fork", get_fork},
    {"cutover_fork", cutover_fork},
    {"rollback_fork", rollback_fork},
    {"abort_fork", abort_fork},
    {"cleanup_fork", cleanup_fork},
    {NULL},
};
