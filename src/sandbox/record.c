/* An index's settings record, as admin_lambda shows it. */
#include "sandbox/handlers.h"

static json_t *entries(hpt_db *db, const json_t *index, const char *kind)
{
    return hpt_db_rows(db,
                       "SELECT entry FROM aliases WHERE index_name = ? AND kind = ? ORDER BY seq",
                       "Os", hpt_sb_get(index, "name"), kind);
}

static void show_write_target(json_t *listed, size_t place, const char *name)
{
    json_auto_t *id = hpt_sb_index_id(name);
    json_auto_t *ids = hpt_json_pluck(listed, "/index_id");
    if (!hpt_json_contains(ids, id))
        json_array_insert_new(listed, place, json_pack("{sO}", "index_id", id));
}

/* They are only shown: the stored aliases stay as they are, and come back when the fork ends. */
static void show_forks(hpt_db *db, const char *source, json_t *aliases)
{
    json_auto_t *forks = hpt_db_rows(db,
                                     "SELECT target_index_name AS target, status FROM live_forks"
                                     " WHERE source_index_name = ? AND status != 'ABORTED'"
                                     " ORDER BY seq",
                                     "s", source);
    json_t *writes = hpt_json_at(aliases, "/doc_writes/targets"), *fork;
    size_t i;
    json_array_foreach (forks, i, fork) {
        const char *target = hpt_json_text(fork, "/target");
        show_write_target(writes, 0, source);
        show_write_target(writes, json_array_size(writes), target);
        if (hpt_sb_is(fork, "status", "CUT_OVER") || hpt_sb_is(fork, "status", "COMPLETED"))
            json_object_set_new(aliases, "doc_reads",
                                json_pack("{sb s[{sosi}]}", "enabled", true, "targets", "index_id",
                                          hpt_sb_index_id(target), "weight", 1));
    }
}

static json_t *aliases_of(hpt_sb_stack *stack, const json_t *index)
{
    static const char *const kinds[] = {"doc_reads", "doc_writes"};
    json_t *aliases = json_object();
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        json_object_set_new(aliases, kinds[k],
                            json_pack("{sOso}", "enabled", hpt_sb_get(index, kinds[k]), "targets",
                                      entries(stack->db, index, kinds[k])));
    if (stack->dialect.fork_aliases_listed)
        show_forks(stack->db, hpt_json_text(index, "/name"), aliases);
    return aliases;
}

json_t *hpt_sb_settings_record(hpt_sb_stack *stack, const char *name)
{
    json_auto_t *index = hpt_sb_live_index(stack->db, name);
    json_t *record = json_pack(
        "{ss ss so sO sO so}", "system_account_id", HPT_SB_ACCOUNT, "index_name", name, "index_id",
        hpt_sb_index_id(name), "set_up", hpt_sb_get(index, "set_up"), "pixel_id",
        hpt_sb_get(index, "pixel_id"), "index_aliases", aliases_of(stack, index));
    json_object_update(record, hpt_sb_get(index, "settings"));
    return record;
}

bool hpt_sb_answer_record(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, hpt_sb_settings_record(call->stack, call->name));
}
