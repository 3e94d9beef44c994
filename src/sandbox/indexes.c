/* Indexes and their lifecycle. */
#include "sandbox/handlers.h"

/* How many deleted names go on answering DELETED. Older ones are forgotten, to bound memory. */
#define DELETED_NAMES_KEPT 10000

static bool is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_string_value(json_object_get(object, key)), text) == 0;
}

static void set_status(hpt_db *db, const char *name, const char *status)
{
    hpt_db_write(db, "UPDATE indexes SET status = ? WHERE name = ?", "ss", status, name);
}

static void become_ready(hpt_sb_stack *stack, const json_t *name)
{
    set_status(stack->db, json_string_value(name), "READY");
}

static void become_deleted(hpt_sb_stack *stack, const json_t *name)
{
    hpt_db_write(stack->db, "DELETE FROM indexes WHERE name = ?", "O", name);
    hpt_db_write(stack->db, "REPLACE INTO deleted_names (name) VALUES (?)", "O", name);
    hpt_db_write(stack->db,
                 "DELETE FROM deleted_names WHERE seq <= (SELECT max(seq) FROM deleted_names) - ?",
                 "i", DELETED_NAMES_KEPT);
}

static bool was_deleted(hpt_db *db, const char *name)
{
    return hpt_db_int(db, "SELECT 1 FROM deleted_names WHERE name = ?", "s", name);
}

bool hpt_sb_add_index(hpt_sb_call *call, const char *name, json_t *fields)
{
    hpt_sb_stack *stack = call->stack;
    if (g_str_has_prefix(name, "marqo__"))
        return hpt_sb_refuse(call, 400, "index_name: marqo__ is a reserved prefix");
    if ((hpt_sb_bug(stack, "deleted-name-stays-taken") && was_deleted(call->db, name)) ||
        !hpt_db_write(call->db,
                      "INSERT OR IGNORE INTO indexes (seq, name, config_set, status, fields,"
                      " created_at, settings) VALUES (?1, ?2, ?2, 'CREATING', ?3, ?4, ?5)",
                      "IsOoo", ++stack->serial, name, fields, hpt_sb_timestamp(stack),
                      hpt_sb_default_settings()))
        return hpt_sb_refuse(call, 409, "index %s already exists", name);
    hpt_sb_later(stack, stack->pace.creation, become_ready, json_string(name));
    json_int_t creating =
        hpt_db_int(call->db, "SELECT count(*) FROM indexes WHERE status = 'CREATING'", "");
    stack->bill.indexes++;
    stack->bill.most_at_once = MAX(stack->bill.most_at_once, creating);
    call->got_larger = hpt_sb_is_larger(fields);
    return true;
}

static json_t *with_defaults(json_t *sent)
{
    json_t *fields = json_pack(
        "{ss ss si si si ss ss sb sb ss}", "inferenceType", "marqo.CPU.small", "storageClass",
        "marqo.basic", "numberOfShards", 1, "numberOfReplicas", 0, "numberOfInferences", 1, "type",
        "unstructured", "model", "hf/e5-base-v2", "normalizeEmbeddings", true,
        "treatUrlsAndPointersAsImages", false, "vectorNumericType", "float");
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
    json_auto_t *fields = with_defaults(sent);
    if (is(fields, "storageClass", "marqo.basic") && hpt_sb_count(fields, "numberOfReplicas", 0))
        return hpt_sb_refuse(call, 400, "numberOfReplicas: marqo.basic has no replicas");
    if (is(fields, "type", "structured") && !json_object_get(fields, "allFields"))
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
    json_auto_t *fields = with_defaults(NULL);
    if (!hpt_sb_add_index(call, name, fields))
        return false;
    hpt_sb_set_up(call->db, name);
    return hpt_sb_answer(call, 202, json_pack("{ss}", "indexName", name));
}

/* Finds the path's index for a change that only a READY index accepts. */
static bool find_ready_index(hpt_sb_call *call)
{
    call->index = hpt_db_row(call->db, "SELECT * FROM indexes WHERE name = ?", "s", call->name);
    if (!call->index)
        return hpt_sb_refuse(call, 404, "index not found");
    return is(call->index, "status", "READY") ||
           hpt_sb_refuse(call, 409, "the index is %s", hpt_json_text(call->index, "/status"));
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
    if (!find_ready_index(call))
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
    set_status(call->db, call->name, "MODIFYING");
    hpt_sb_later(call->stack, call->stack->pace.modification, become_ready,
                 json_string(call->name));
    return hpt_sb_answer(call, 200, json_pack("{sb}", "acknowledged", true));
}

static bool delete_index(hpt_sb_call *call)
{
    /* Each of these has a planted bug that forgets it, or none. */
    static const struct {
        const char *sql, *forgotten_by;
    } belongings[] = {
        {"DELETE FROM configs WHERE index_name = ?1", "deleted-index-keeps-configs"},
        {"DELETE FROM documents WHERE index_name = ?1", "deleted-index-keeps-documents"},
        {"DELETE FROM aliases WHERE target = ?1", "deleted-index-stays-in-aliases"},
        {"DELETE FROM aliases WHERE index_name = ?1", ""},
        {"DELETE FROM jobs WHERE index_name = ?1", ""},
        {"DELETE FROM profiles WHERE index_name = ?1", ""},
        {"DELETE FROM views WHERE index_name = ?1", ""},
        {"DELETE FROM forks WHERE source_index_name = ?1 OR target_index_name = ?1", ""},
    };
    if (!find_ready_index(call))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(belongings); i++)
        if (!hpt_sb_bug(call->stack, belongings[i].forgotten_by))
            hpt_db_write(call->db, belongings[i].sql, "s", call->name);
    hpt_sb_leave_copy(call->stack, "deleted-index-stays-searchable",
                      hpt_sb_get(call->index, "name"), call->index);
    set_status(call->db, call->name, "DELETING");
    hpt_sb_later(call->stack, call->stack->pace.deletion, become_deleted, json_string(call->name));
    return hpt_sb_answer(call, 200, json_pack("{sb}", "acknowledged", true));
}

static bool answer_status(hpt_sb_call *call, const char *key)
{
    json_t *status =
        hpt_db_row(call->db, "SELECT status FROM indexes WHERE name = ?", "s", call->name);
    if (!status && !was_deleted(call->db, call->name))
        return hpt_sb_refuse(call, 404, "index not found");
    return hpt_sb_answer(call, 200,
                         json_pack("{so}", key, status ? status : json_string("DELETED")));
}

static bool get_index_status(hpt_sb_call *call)
{
    return answer_status(call, "indexStatus");
}

static bool get_legacy_index_status(hpt_sb_call *call)
{
    return answer_status(call, "index_status");
}

/* Lists say CPU.SMALL for marqo.CPU.small, and BASIC for marqo.basic. */
static void respell(json_t *entry, const char *key)
{
    const char *value = json_string_value(json_object_get(entry, key));
    if (!value || !g_str_has_prefix(value, "marqo."))
        return;
    g_autofree char *capitals = g_ascii_strup(value + strlen("marqo."), -1);
    json_object_set_new(entry, key, json_string(capitals));
}

static json_t *endpoint(const json_t *index)
{
    return json_sprintf("https://%s.sandbox.invalid", hpt_json_text(index, "/name"));
}

json_t *hpt_sb_index_entry(hpt_db *db, const json_t *index)
{
    const char *name = hpt_json_text(index, "/name");
    json_t *entry = json_pack(
        "{ss sO sO so so}", "indexName", name, "indexStatus", hpt_sb_get(index, "status"),
        "Created", hpt_sb_get(index, "created_at"), "marqoEndpoint", endpoint(index), "docs.count",
        json_sprintf("%" JSON_INTEGER_FORMAT, hpt_sb_document_count(db, name)));
    json_object_update(entry, hpt_sb_get(index, "fields"));
    respell(entry, "inferenceType");
    respell(entry, "storageClass");
    return entry;
}

static json_t *legacy_entry(G_GNUC_UNUSED hpt_db *db, const json_t *index)
{
    return json_pack("{sO sO so}", "index_name", hpt_sb_get(index, "name"), "index_status",
                     hpt_sb_get(index, "status"), "endpoint", endpoint(index));
}

static bool list(hpt_sb_call *call, json_t *(*entry)(hpt_db *, const json_t *))
{
    json_t *indexes = hpt_db_rows(
        call->db, "SELECT name, status, created_at, fields FROM indexes ORDER BY name", "");
    size_t i;
    json_t *index;
    json_array_foreach (indexes, i, index)
        json_array_set_new(indexes, i, entry(call->db, index));
    return hpt_sb_answer_list(call, "results", indexes);
}

static bool list_indexes(hpt_sb_call *call)
{
    return list(call, hpt_sb_index_entry);
}

static bool list_legacy_indexes(hpt_sb_call *call)
{
    return list(call, legacy_entry);
}

static bool list_store_indexes(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "indexes",
                              hpt_db_rows(call->db,
                                          "SELECT name AS indexName, created_at AS createdAt"
                                          " FROM live_indexes WHERE set_up",
                                          ""));
}

static bool get_index_settings(hpt_sb_call *call)
{
    return hpt_sb_answer(call, 200, json_incref(hpt_sb_get(call->index, "fields")));
}

static bool get_index_stats(hpt_sb_call *call)
{
    json_int_t count = hpt_sb_document_count(call->db, call->name);
    json_t *documents = hpt_sb_bug(call->stack, "stats-count-is-text")
                            ? json_sprintf("%" JSON_INTEGER_FORMAT, count)
                            : json_integer(count);
    return hpt_sb_answer(call, 200,
                         json_pack("{so sI s{sfsf}}", "numberOfDocuments", documents,
                                   "numberOfVectors", count, "backend", "memory_used_percentage",
                                   0.5, "storage_used_percentage", 0.5));
}

const hpt_sb_handler hpt_sb_index_handlers[] = {
    {"list_indexes", list_indexes},
    {"create_index", create_index, HPT_SB_ADMIN_SCOPE},
    {"modify_index", modify_index, HPT_SB_ADMIN_SCOPE},
    {"delete_index", delete_index, HPT_SB_ADMIN_SCOPE},
    {"get_index_status", get_index_status},
    {"get_index_settings", get_index_settings, HPT_SB_LIVE},
    {"get_index_stats", get_index_stats, HPT_SB_LIVE},
    {"list_legacy_indexes", list_legacy_indexes},
    {"create_legacy_index", create_legacy_index, HPT_SB_ADMIN_SCOPE},
    {"delete_legacy_index", delete_index, HPT_SB_ADMIN_SCOPE},
    {"get_legacy_index_status", get_legacy_index_status},
    {"list_store_indexes", list_store_indexes},
    {"create_store_index", create_store_index, HPT_SB_ADMIN_SCOPE},
    {NULL},
};
