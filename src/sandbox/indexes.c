/* The lifecycle of indexes: create, modify and delete. */
#include "sandbox/handlers.h"

/* How many deleted names go on answering DELETED. Older ones are forgotten, to bound memory. */
#define DELETED_NAMES_KEPT 10000
/* How many forks outlive an index of theirs. Older ones are forgotten, to bound memory. */
#define ENDED_FORKS_KEPT 10000

/* Gives an index a status that lasts for `span`, after which `work` is done. */
static void begin(hpt_sb_stack *stack, const char *name, const char *status, hpt_sb_span span,
                  hpt_sb_work *work)
{
    hpt_db_write(stack->db, "UPDATE indexes SET status = ?, shown_at = ?, due = ? WHERE name = ?",
                 "sIIs", status, (json_int_t)stack->now + span.hidden,
                 (json_int_t)stack->now + span.total, name);
    hpt_sb_later(stack, span, work, json_string(name));
}

static void become_ready(hpt_sb_stack *stack, const json_t *name)
{
    hpt_db_write(stack->db, "UPDATE indexes SET status = 'READY' WHERE name = ?", "O", name);
}

static void become_deleted(hpt_sb_stack *stack, const json_t *name)
{
    hpt_db_write(stack->db, "DELETE FROM indexes WHERE name = ?", "O", name);
    hpt_db_write(stack->db, "REPLACE INTO deleted_names (name) VALUES (?)", "O", name);
    hpt_db_write(stack->db,
                 "DELETE FROM deleted_names WHERE seq <= (SELECT max(seq) FROM deleted_names) - ?",
                 "i", DELETED_NAMES_KEPT);
}

bool hpt_sb_was_deleted(hpt_db *db, const char *name)
{
    return hpt_db_int(db, "SELECT 1 FROM deleted_names WHERE name = ?", "s", name);
}

bool hpt_sb_add_index(hpt_sb_call *call, const char *name, json_t *fields)
{
    hpt_sb_stack *stack = call->stack;
    if (g_str_has_prefix(name, "marqo__"))
        return hpt_sb_refuse(call, 400, "index_name: marqo__ is a reserved prefix");
    if ((hpt_sb_bug(stack, "deleted-name-stays-taken") && hpt_sb_was_deleted(call->db, name)) ||
        !hpt_db_write(call->db,
                      "INSERT OR IGNORE INTO indexes (seq, name, config_set, fields, created_at,"
                      " settings, doc_writes) VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6)",
                      "IsOoob", ++stack->serial, name, fields, hpt_sb_timestamp(stack),
                      hpt_sb_default_settings(call->dialect),
                      !call->dialect->first_settings_have_defaults))
        return hpt_sb_refuse(call, 409, "index %s already exists", name);
    hpt_db_write(call->db, "DELETE FROM successors WHERE name = ?", "s", name);
    begin(stack, name, "CREATING", stack->pace.creation, become_ready);
    json_int_t creating =
        hpt_db_int(call->db, "SELECT count(*) FROM indexes WHERE status = 'CREATING'", "");
    stack->bill.indexes++;
    stack->bill.most_at_once = MAX(stack->bill.most_at_once, creating);
    call->got_larger = hpt_sb_is_larger(fields);
    return true;
}

static json_t *with_defaults(const hpt_sb_call *call, json_t *sent)
{
    bool larger = call->dialect->larger_default_size;
    json_t *fields =
        json_pack("{ss ss si si si ss ss sb sb ss}", "inferenceType",
                  larger ? "marqo.CPU.large" : "marqo.CPU.small", "storageClass",
                  larger ? "marqo.balanced" : "marqo.basic", "numberOfShards", 1,
                  "numberOfReplicas", 0, "numberOfInferences", 1, "type", "unstructured", "model",
                  "hf/e5-base-v2", "normalizeEmbeddings", true, "treatUrlsAndPointersAsImages",
                  false, "vectorNumericType", "float");
    json_object_update_existing(fields, sent);
    static const char *const optional[] = {"textPreprocessing", "annParameters", "allFields"};
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        json_object_set(fields, optional[i], json_object_get(sent, optional[i]));
    return fields;
}

static void store_fields(hpt_sb_call *call, json_t *fields)
{
    hpt_db_write(call->db, "UPDATE indexes SET fields = ? WHERE name = ?", "Os", fields,
                 call->name);
    call->got_larger = hpt_sb_is_larger(fields);
}

static bool create(hpt_sb_call *call, json_t *sent)
{
    json_auto_t *fields = with_defaults(call, sent);
    if (hpt_sb_is(fields, "storageClass", "marqo.basic") &&
        hpt_sb_count(fields, "numberOfReplicas", 0))
        return hpt_sb_refuse(call, 400, "numberOfReplicas: marqo.basic has no replicas");
    if (hpt_sb_is(fields, "type", "structured") && !json_object_get(fields, "allFields"))
        return hpt_sb_refuse(call, 400, "allFields: a structured index needs them");
    if (!hpt_sb_add_index(call, call->name, fields)) {
        if (call->reply->status != 409 || !hpt_sb_bug(call->stack, "duplicate-create-overwrites"))
            return false;
        store_fields(call, fields);
    }
    return hpt_sb_answer(call, 200,
                         json_pack("{sbsbss}", "acknowledged", true, "shards_acknowledged", true,
                                   "index", call->name));
}

static bool create_index(hpt_sb_call *call)
{
    return create(call, call->body);
}

static bool create_legacy_index(hpt_sb_call *call)
{
    static const char *const spellings[][2] = {
        {"model", "/index_defaults/model"},
        {"treatUrlsAndPointersAsImages", "/index_defaults/treat_urls_and_pointers_as_images"},
        {"numberOfShards", "/number_of_shards"},
        {"numberOfReplicas", "/number_of_replicas"},
        {"numberOfInferences", "/number_of_inferences"},
        {"inferenceType", "/inference_type"},
        {"storageClass", "/storage_class"},
    };
    json_auto_t *sent = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        json_object_set(sent, spellings[i][0], hpt_json_at(call->body, spellings[i][1]));
    return create(call, sent);
}

static bool create_store_index(hpt_sb_call *call)
{
    const char *name = hpt_json_text(call->body, "/indexName");
    json_auto_t *fields = with_defaults(call, NULL);
    if (!hpt_sb_add_index(call, name, fields))
        return false;
    hpt_sb_set_up(call->stack, name);
    return hpt_sb_answer(call, 202, json_pack("{ss}", "indexName", name));
}

static bool acknowledge(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_pack("{sb}", "acknowledged", true));
}

/* Finds the path's index for a change that only a READY index accepts. */
static bool find_ready_index(hpt_sb_call *call, unsigned status_if_busy)
{
    call->index = hpt_db_row(call->db, "SELECT * FROM indexes WHERE name = ?", "s", call->name);
    if (!call->index)
        return hpt_sb_refuse(call, 404, "index not found");
    return hpt_sb_is(call->index, "status", "READY") ||
           hpt_sb_refuse(call, status_if_busy, "the index is %s",
                         hpt_json_text(call->index, "/status"));
}

static bool may_become(hpt_sb_call *call, const json_t *before, const json_t *after)
{
    if (!hpt_json_equal(hpt_sb_get(before, "storageClass"), hpt_sb_get(after, "storageClass")))
        return hpt_sb_refuse(call, 400, "storageClass: it cannot be changed");
    static const char *const counts[] = {"numberOfShards", "numberOfReplicas"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (hpt_sb_count(after, counts[i], 0) < hpt_sb_count(before, counts[i], 0) &&
            !hpt_sb_bug(call->stack, "modify-allows-shrinking"))
            return hpt_sb_refuse(call, 400, "%s: it cannot be lowered", counts[i]);
    return true;
}

static bool modify_index(hpt_sb_call *call)
{
    static const char *const cloud_fields[] = {"inferenceType", "storageClass", "numberOfShards",
                                               "numberOfReplicas", "numberOfInferences"};
    if (!find_ready_index(call, 409))
        return false;
    json_t *before = hpt_sb_get(call->index, "fields");
    json_auto_t *after = json_copy(before);
    for (size_t i = 0; i < G_N_ELEMENTS(cloud_fields); i++)
        json_object_set(after, cloud_fields[i], json_object_get(call->body, cloud_fields[i]));
    if (hpt_sb_bug(call->stack, "modify-ignores-inference-type"))
        json_object_set(after, "inferenceType", hpt_sb_get(before, "inferenceType"));
    if (hpt_sb_bug(call->stack, "refused-modify-is-applied"))
        store_fields(call, after);
    if (!may_become(call, before, after))
        return false;
    store_fields(call, after);
    hpt_db_write(call->db, "UPDATE indexes SET old_fields = ? WHERE name = ?", "Os", before,
                 call->name);
    begin(call->stack, call->name, "MODIFYING", call->stack->pace.modification, become_ready);
    return acknowledge(call);
}

static void end_forks(hpt_sb_call *call)
{
    if (call->dialect->deleted_source_keeps_serving &&
        json_is_true(hpt_sb_get(call->index, "set_up")))
        hpt_db_write(call->db,
                     "REPLACE INTO successors SELECT source_index_name, target_index_name"
                     " FROM live_forks WHERE source_index_name = ?"
                     " AND status IN ('CUT_OVER', 'COMPLETED')",
                     "s", call->name);
    hpt_db_write(call->db, "DELETE FROM successors WHERE target = ?", "s", call->name);
    hpt_db_write(call->db,
                 "UPDATE forks SET lost_an_end = 1"
                 " WHERE source_index_name = ?1 OR target_index_name = ?1",
                 "s", call->name);
    hpt_db_write(call->db,
                 "DELETE FROM forks WHERE seq IN (SELECT seq FROM forks WHERE lost_an_end"
                 " ORDER BY seq DESC LIMIT -1 OFFSET ?)",
                 "i", call->dialect->forks_of_deleted_kept ? ENDED_FORKS_KEPT : 0);
}

static bool delete_index(hpt_sb_call *call)
{
    /* Each of these has a planted bug that forgets it, or none. */
    static const struct {
        const char *sql, *forgotten_by;
    } belongings[] = {
        {"DELETE FROM configs WHERE index_name = ?1", "deleted-index-keeps-configs"},
        {"DELETE FROM documents WHERE index_name = ?1", "deleted-index-keeps-documents"},
        {"DELETE FROM aliases WHERE index_name = ?1", ""},
        {"DELETE FROM jobs WHERE index_name = ?1", ""},
        {"DELETE FROM profiles WHERE index_name = ?1", ""},
        {"DELETE FROM views WHERE index_name = ?1", ""},
    };
    if (!find_ready_index(call, call->dialect->busy_delete_gets_400 ? 400 : 409))
        return !call->index && call->dialect->missing_delete_succeeds.index && acknowledge(call);
    end_forks(call);
    if (!call->dialect->deleted_alias_target_kept &&
        !hpt_sb_bug(call->stack, "deleted-index-stays-in-aliases"))
        hpt_db_write(call->db, "DELETE FROM aliases WHERE target = ?", "s", call->name);
    for (size_t i = 0; i < G_N_ELEMENTS(belongings); i++)
        if (!hpt_sb_bug(call->stack, belongings[i].forgotten_by))
            hpt_db_write(call->db, belongings[i].sql, "s", call->name);
    hpt_sb_leave_copy(call->stack, "deleted-index-stays-searchable",
                      hpt_sb_get(call->index, "name"), call->index);
    begin(call->stack, call->name, "DELETING", call->stack->pace.deletion, become_deleted);
    return acknowledge(call);
}

const hpt_sb_handler hpt_sb_index_handlers[] = {
    {"create_index", create_index, HPT_SB_ADMIN_SCOPE},
    {"modify_index", modify_index, HPT_SB_ADMIN_SCOPE},
    {"delete_index", delete_index, HPT_SB_ADMIN_SCOPE},
    {"create_legacy_index", create_legacy_index, HPT_SB_ADMIN_SCOPE},
    {"delete_legacy_index", delete_index, HPT_SB_ADMIN_SCOPE},
    {"create_store_index", create_store_index, HPT_SB_ADMIN_SCOPE},
    {NULL},
};
