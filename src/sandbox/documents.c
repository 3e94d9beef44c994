/* Documents, and the jobs that write them. */
#include "sandbox/handlers.h"

/* How many jobs an index remembers. Older ones are forgotten, to bound memory. */
#define JOBS_KEPT 500
#define SELECT_JOBS                                                           \
    "SELECT id AS jobId, status, total AS totalItems, failed AS failedItems," \
    " created_at AS createdAt FROM jobs "

json_t *hpt_sb_documents(hpt_db *db, const char *name)
{
    return hpt_db_rows(db, "SELECT body FROM documents WHERE index_name = ? ORDER BY id", "s",
                       name);
}

json_t *hpt_sb_document(hpt_db *db, const char *name, json_t *id)
{
    return hpt_db_row(db, "SELECT body FROM documents WHERE index_name = ? AND id = ?", "sO", name,
                      id);
}

json_int_t hpt_sb_document_count(hpt_db *db, const char *name)
{
    return hpt_db_int(db, "SELECT count(*) FROM documents WHERE index_name = ?", "s", name);
}

void hpt_sb_put_document(hpt_sb_stack *stack, const char *name, json_t *document)
{
    hpt_db_write(stack->db,
                 "INSERT INTO documents VALUES (?, ?, ?, ?)"
                 " ON CONFLICT (index_name, id) DO UPDATE SET body = excluded.body",
                 "IsOO", ++stack->serial, name, hpt_sb_get(document, "_id"), document);
}

/* The sandbox contacts nobody. It knows only that no host under .invalid can answer. */
static bool image_is_out_of_reach(const hpt_sb_stack *stack, const json_t *item)
{
    g_autofree char *host = NULL;
    if (stack->dialect.images_fetched)
        g_uri_split_network(hpt_json_text(item, "/variantImageUrl"), G_URI_FLAGS_PARSE_RELAXED,
                            NULL, &host, NULL, NULL);
    return host && g_regex_match_simple("(^|\\.)invalid\\.?$", host, G_REGEX_CASELESS, 0);
}

static bool lacks_collapse_field(hpt_sb_stack *stack, const char *name, const json_t *document)
{
    return stack->dialect.stores_collapse && !json_object_get(document, HPT_SB_COLLAPSE_FIELD) &&
           hpt_db_int(stack->db, "SELECT 1 FROM indexes WHERE name = ? AND set_up", "s", name);
}

/* Each of the three applies one item of a job, and returns false if the item fails. */

static bool add_item(hpt_sb_stack *stack, const char *name, json_t *item)
{
    if (image_is_out_of_reach(stack, item) || lacks_collapse_field(stack, name, item))
        return false;
    json_auto_t *old = hpt_sb_bug(stack, "replace-keeps-old-fields")
                           ? hpt_sb_document(stack->db, name, hpt_sb_get(item, "_id"))
                           : NULL;
    json_object_update(old, item);
    hpt_sb_put_document(stack, name, old ? old : item);
    return true;
}

static bool patch_item(hpt_sb_stack *stack, const char *name, json_t *item)
{
    json_auto_t *document = hpt_sb_document(stack->db, name, hpt_sb_get(item, "_id"));
    unsigned if_missing = hpt_sb_bug(stack, "patch-creates-missing-document")
                              ? HPT_SB_PATCH_CREATES
                              : stack->dialect.patch_of_missing;
    if (!document && if_missing == HPT_SB_PATCH_CREATES)
        return add_item(stack, name, item);
    if (!document)
        return if_missing == HPT_SB_PATCH_IGNORED;
    if (image_is_out_of_reach(stack, item))
        return false;
    json_object_update(document, item);
    hpt_sb_put_document(stack, name,
                        hpt_sb_bug(stack, "patch-drops-other-fields") ? item : document);
    return true;
}

static bool delete_item(hpt_sb_stack *stack, const char *name, json_t *id)
{
    hpt_db_write(stack->db, "DELETE FROM documents WHERE index_name = ? AND id = ?", "sO", name,
                 id);
    return true;
}

static void keep_last_of_each_id(json_t *items)
{
    json_auto_t *seen = json_array();
    for (size_t i = json_array_size(items); i-- > 0;) {
        json_t *id = hpt_sb_get(json_array_get(items, i), "_id");
        if (hpt_json_contains(seen, id))
            json_array_remove(items, i);
        else
            json_array_append(seen, id);
    }
}

static void run_job(hpt_sb_stack *stack, const json_t *job)
{
    const char *type = hpt_json_text(job, "/type"), *name = hpt_json_text(job, "/index_name");
    bool (*apply)(hpt_sb_stack *, const char *, json_t *) =
        g_str_equal(type, "add_documents")     ? add_item
        : g_str_equal(type, "patch_documents") ? patch_item
                                               : delete_item;
    json_t *items = hpt_sb_get(job, "items"), *failed = json_array(), *item;
    if (apply == delete_item && hpt_sb_bug(stack, "delete-takes-only-first-id"))
        hpt_sb_truncate(items, 1);
    if (apply == patch_item && !stack->dialect.repeated_patch_in_order)
        keep_last_of_each_id(items);
    size_t i;
    json_array_foreach (items, i, item)
        if (!apply(stack, name, item))
            json_array_append(failed, hpt_sb_get(item, "_id"));
    hpt_db_write(stack->db,
                 "UPDATE jobs SET status = 'COMPLETED', items = NULL, failed = ? WHERE seq = ?",
                 "oO", failed, hpt_sb_get(job, "seq"));
    hpt_db_write(stack->db,
                 "DELETE FROM jobs WHERE index_name = ?1 AND seq <= (SELECT seq FROM jobs"
                 " WHERE index_name = ?1 AND seq <= ?2 ORDER BY seq DESC LIMIT 1 OFFSET ?3)",
                 "sOi", name, hpt_sb_get(job, "seq"), JOBS_KEPT);
}

static void run_jobs_up_to(hpt_sb_stack *stack, const json_t *seq)
{
    json_auto_t *jobs = hpt_db_rows(stack->db,
                                    "SELECT seq, index_name, type, items FROM jobs"
                                    " INDEXED BY pending_jobs"
                                    " WHERE status = 'PENDING' AND seq <= ? ORDER BY seq",
                                    "O", seq);
    for (size_t i = 0; i < json_array_size(jobs); i++)
        run_job(stack, json_array_get(jobs, i));
}

void hpt_sb_finish_jobs(hpt_sb_stack *stack)
{
    json_auto_t *last = json_integer(stack->serial);
    run_jobs_up_to(stack, last);
}

static bool start_jobs(hpt_sb_call *call, json_t *items)
{
    hpt_sb_stack *stack = call->stack;
    json_auto_t *receivers = hpt_sb_receiving_indexes(call);
    for (size_t i = 0; i < json_array_size(receivers); i++) {
        json_auto_t *id = hpt_sb_new_id();
        hpt_db_write(
            call->db,
            "INSERT INTO jobs (seq, index_name, id, type, status, items, total, created_at,"
            " shown_at) VALUES (?, ?, ?, ?, 'PENDING', ?, ?, ?, ?)",
            "IOOsOIoI", ++stack->serial, json_array_get(receivers, i), id, call->operation, items,
            (json_int_t)json_array_size(items), hpt_sb_timestamp(stack),
            (json_int_t)stack->now + stack->pace.job.hidden);
        if (i == 0)
            hpt_sb_answer(call, 202, json_pack("{sO}", "jobId", id));
    }
    hpt_sb_later(stack, stack->pace.job, run_jobs_up_to, json_integer(stack->serial));
    return true;
}

static bool write_documents(hpt_sb_call *call)
{
    return start_jobs(call, hpt_sb_get(call->body, "documents"));
}

static bool delete_documents(hpt_sb_call *call)
{
    return start_jobs(call, hpt_sb_get(call->body, "ids"));
}

static json_t *look_up(hpt_sb_call *call, json_t *id)
{
    json_t *document = hpt_sb_document(call->db, call->name, id);
    if (!document && hpt_sb_bug(call->stack, "get-documents-returns-a-neighbour"))
        document = hpt_db_row(call->db,
                              "SELECT body FROM documents WHERE index_name = ? ORDER BY id < ?, id",
                              "sO", call->name, id);
    if (!document)
        return json_pack("{sO sb ss}", "_id", id, "_found", false, "message", "not found");
    json_object_set_new(document, "_found", json_true());
    return document;
}

static bool get_documents(hpt_sb_call *call)
{
    json_auto_t *ids = hpt_json_sorted(hpt_sb_get(call->body, "documentIds"));
    json_t *results = json_array(), *id;
    size_t i;
    json_array_foreach (ids, i, id)
        if (i == 0 || !hpt_json_equal(id, json_array_get(ids, i - 1)))
            json_array_append_new(results, look_up(call, id));
    return hpt_sb_answer_list(call, "results", results);
}

static bool list_jobs(hpt_sb_call *call)
{
    return hpt_sb_answer_list(
        call, "jobs",
        hpt_db_rows(call->db,
                    SELECT_JOBS "WHERE index_name = ? AND status = coalesce(?, status)"
                                " AND julianday(?) - julianday(created_at) < 1 ORDER BY seq DESC",
                    "sOo", call->name, hpt_sb_get(call->query, "status"),
                    hpt_sb_timestamp(call->stack)));
}

static bool get_job(hpt_sb_call *call)
{
    if (hpt_sb_bug(call->stack, "bad-uuid-crashes") &&
        !g_uuid_string_is_valid(hpt_json_text(call->path, "/job_id")))
        return hpt_sb_crash(call);
    json_t *job =
        hpt_db_row(call->db, SELECT_JOBS "WHERE index_name = ? AND id = ? AND shown_at <= ?", "sOI",
                   call->name, hpt_sb_get(call->path, "job_id"), (json_int_t)call->stack->now);
    return job ? hpt_sb_answer(call, 200, job) : hpt_sb_refuse(call, 404, "job not found");
}

static bool list_sync_jobs(hpt_sb_call *call)
{
    return hpt_sb_answer_list(
        call, "items",
        hpt_db_rows(call->db,
                    "SELECT id AS job_id, ? AS shop_id, type AS job_type, status AS job_status,"
                    " total AS total_items, created_at FROM jobs WHERE index_name = ?"
                    " ORDER BY seq DESC LIMIT ?",
                    "osI", hpt_sb_index_id(call->name), call->name,
                    (json_int_t)hpt_sb_count(call->query, "limit", 50)));
}

const hpt_sb_handler hpt_sb_document_handlers[] = {
    {"add_documents", write_documents, HPT_SB_SET_UP | HPT_SB_WRITE_SCOPE},
    {"patch_documents", write_documents, HPT_SB_SET_UP | HPT_SB_WRITE_SCOPE},
    {"delete_documents", delete_documents, HPT_SB_SET_UP | HPT_SB_WRITE_SCOPE},
    {"get_documents", get_documents, HPT_SB_SERVED | HPT_SB_READS | HPT_SB_CACHED},
    {"list_jobs", list_jobs, HPT_SB_SET_UP},
    {"get_job", get_job, HPT_SB_SET_UP},
    {"list_sync_jobs", list_sync_jobs, HPT_SB_RECORD},
    {NULL},
};
