/* Aliases, and where aliases and forks send a read or a write. */
#include "sandbox/handlers.h"

/* The two kinds, spelled as in `index_aliases` and in the columns that switch them on. */
static const char *const kinds[] = {"doc_reads", "doc_writes"};

static json_t *targets(const hpt_sb_stack *stack, hpt_db *db, const json_t *index, const char *kind)
{
    if (!json_is_true(hpt_sb_get(index, kind)))
        return json_array();
    return hpt_db_rows(db,
                       "SELECT target FROM aliases WHERE index_name = ? AND kind = ?"
                       " AND (NOT ? OR target IN (SELECT name FROM live_indexes))",
                       "Osb", hpt_sb_get(index, "name"), kind,
                       stack->dialect.deleted_alias_target_kept);
}

static json_t *cutover_target(hpt_sb_stack *stack, hpt_db *db, json_t *source)
{
    return hpt_db_row(db,
                      "SELECT target_index_name FROM live_forks"
                      " WHERE source_index_name = ? AND status IN (?, ?)",
                      "Oss", source, hpt_sb_bug(stack, "cutover-leaves-reads") ? "" : "CUT_OVER",
                      hpt_sb_bug(stack, "cleanup-undoes-cutover") ? "" : "COMPLETED");
}

/* The name (new) from which a read follows cutovers, or NULL if it gets 404. */
static json_t *first_stop(hpt_sb_stack *stack, hpt_db *db, const char *name)
{
    json_auto_t *named = hpt_sb_live_index(db, name);
    if (!named)
        return hpt_db_row(db, "SELECT target FROM successors WHERE name = ?", "s", name);
    if (!json_is_true(hpt_sb_get(named, "set_up")))
        return NULL;
    json_auto_t *read_targets = targets(stack, db, named, "doc_reads");
    json_t *target = json_array_get(read_targets, 0);
    return target ? json_incref(target) : json_string(name);
}

static json_t *follow_reads(hpt_sb_stack *stack, hpt_db *db, const char *name)
{
    json_auto_t *at = first_stop(stack, db, name);
    if (!at)
        return NULL;
    for (json_t *next; (next = cutover_target(stack, db, at)); at = next)
        json_decref(at);
    return hpt_sb_live_index(db, json_string_value(at));
}

json_t *hpt_sb_serving_index(hpt_sb_stack *stack, const char *name)
{
    json_t *index = follow_reads(stack, hpt_sb_lagging(stack), name);
    /* The proxy learns of a deletion at the latest when it finds the index's documents gone. */
    if (index && !hpt_db_int(stack->db, "SELECT 1 FROM live_indexes WHERE seq = ?", "O",
                             hpt_sb_get(index, "seq"))) {
        json_decref(index);
        index = follow_reads(stack, hpt_db_replica(stack->db, G_MAXINT64), name);
    }
    json_auto_t *key = json_string(name);
    return index ? index : hpt_sb_left_copy(stack, "deleted-index-stays-searchable", key);
}

static void add_new_names(json_t *names, json_t *taken)
{
    for (size_t i = 0; i < json_array_size(taken); i++)
        if (!hpt_json_contains(names, json_array_get(taken, i)))
            json_array_append(names, json_array_get(taken, i));
    json_decref(taken);
}

json_t *hpt_sb_receiving_indexes(hpt_sb_call *call)
{
    json_t *names = json_pack("[s]", call->name);
    if (hpt_sb_bug_in(call, "mirror-skips-deletes", "delete_documents"))
        return names;
    add_new_names(names, targets(call->stack, call->db, call->index, "doc_writes"));
    size_t reach = hpt_sb_bug(call->stack, "mirror-stops-at-first-fork") ? 1 : G_MAXSIZE;
    const char *ended = hpt_sb_bug(call->stack, "abort-keeps-mirroring") ? "" : "ABORTED";
    for (size_t i = 0; i < MIN(json_array_size(names), reach); i++)
        add_new_names(names, hpt_db_rows(call->db,
                                         "SELECT target_index_name FROM live_forks"
                                         " WHERE source_index_name = ? AND status != ?",
                                         "Os", json_array_get(names, i), ended));
    return names;
}

/* The name (new) of the live index that has this id and a settings record, or NULL. */
static json_t *live_name(hpt_sb_call *call, json_t *id)
{
    return hpt_db_row(call->db,
                      "SELECT name FROM live_indexes WHERE ? || name = ? AND (set_up OR NOT ?)",
                      "sOb", HPT_SB_ACCOUNT "-", id, call->dialect->only_stores_have_records);
}

/* Appends a target, unless it is listed or not live. Takes `entry`. */
static void append(hpt_sb_call *call, const char *kind, json_t *entry)
{
    json_auto_t *target = live_name(call, hpt_sb_get(entry, "index_id"));
    if (target)
        hpt_db_write(call->db, "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?)", "IssOO",
                     ++call->stack->serial, call->name, kind, target, entry);
    json_decref(entry);
}

static void clear(hpt_sb_call *call, const char *kind)
{
    hpt_db_write(call->db, "DELETE FROM aliases WHERE index_name = ? AND kind = ?", "ss",
                 call->name, kind);
}

static void enable(hpt_sb_call *call, const char *kind, bool enabled)
{
    hpt_db_write(call->db,
                 g_str_equal(kind, "doc_reads")
                     ? "UPDATE indexes SET doc_reads = ? WHERE name = ?"
                     : "UPDATE indexes SET doc_writes = ? WHERE name = ?",
                 "bs", enabled, call->name);
}

void hpt_sb_import_aliases(hpt_sb_call *call, const json_t *aliases, const json_t *origin)
{
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const json_t *alias = json_object_get(aliases, kinds[k]);
        clear(call, kinds[k]);
        enable(call, kinds[k], json_is_true(hpt_sb_get(alias, "enabled")));
        size_t i;
        json_t *sent;
        json_array_foreach (hpt_sb_get(alias, "targets"), i, sent) {
            json_t *entry = json_copy(sent);
            if (hpt_json_equal(hpt_sb_get(sent, "index_id"), origin))
                json_object_set_new(entry, "index_id", hpt_sb_index_id(call->name));
            append(call, kinds[k], entry);
        }
    }
}

/* The id (borrowed) in the body, or NULL after refusing the call. */
static json_t *find_target(hpt_sb_call *call)
{
    json_t *id = hpt_sb_get(call->body, "targetIndexId");
    json_auto_t *name = live_name(call, id);
    if (!name)
        hpt_sb_refuse(call, 404, "target index not found");
    return name ? id : NULL;
}

static bool add_write_target(hpt_sb_call *call)
{
    json_t *id = find_target(call);
    if (!id)
        return false;
    json_auto_t *listed = hpt_db_rows(
        call->db, "SELECT ? || target FROM aliases WHERE index_name = ? AND kind = 'doc_writes'",
        "ss", HPT_SB_ACCOUNT "-", call->name);
    if (call->dialect->duplicate_write_target_refused && hpt_json_contains(listed, id))
        return hpt_sb_refuse(call, 409, "the index is a write target already");
    if (json_array_size(listed) == 0)
        append(call, "doc_writes", json_pack("{so}", "index_id", hpt_sb_index_id(call->name)));
    append(call, "doc_writes", json_pack("{sO}", "index_id", id));
    return hpt_sb_answer_record(call);
}

static bool remove_write_target(hpt_sb_call *call)
{
    if (!hpt_db_write(call->db,
                      "DELETE FROM aliases"
                      " WHERE index_name = ? AND kind = 'doc_writes' AND ? || target = ?",
                      "ssO", call->name, HPT_SB_ACCOUNT "-",
                      hpt_sb_get(call->path, "target_index_id")) &&
        !call->dialect->missing_delete_succeeds.write_target)
        return hpt_sb_refuse(call, 404, "write target not found");
    return hpt_sb_answer_record(call);
}

static bool set_write_enabled(hpt_sb_call *call)
{
    if (hpt_sb_bug(call->stack, "query-beats-body"))
        json_object_update(call->body, call->query);
    bool enabled = json_is_true(hpt_sb_get(call->body, "enabled"));
    enable(call, "doc_writes", enabled);
    if (!enabled && hpt_sb_bug(call->stack, "disabling-writes-drops-targets"))
        clear(call, "doc_writes");
    return hpt_sb_answer_record(call);
}

static bool set_read_target(hpt_sb_call *call)
{
    json_t *id = find_target(call);
    if (!id)
        return false;
    clear(call, "doc_reads");
    append(call, "doc_reads", json_pack("{sOsi}", "index_id", id, "weight", 1));
    enable(call, "doc_reads", !json_is_false(hpt_sb_get(call->body, "enabled")));
    return hpt_sb_answer_record(call);
}

const hpt_sb_handler hpt_sb_alias_handlers[] = {
    {"add_write_target", add_write_target, HPT_SB_RECORD},
    {"remove_write_target", remove_write_target, HPT_SB_RECORD},
    {"set_write_enabled", set_write_enabled, HPT_SB_RECORD},
    {"set_read_target", set_read_target, HPT_SB_RECORD},
    {NULL},
};
