/* Documents, their jobs, and which of them a search finds. */
#include "models/marqo/documents.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/background.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/proxy_requests.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"
#include "models/marqo/proxy.h"
#include "models/marqo/search.h"
#include "models/marqo/settings.h"

static json_t *create_store(hpt_target *target, const hpt_step *step)
{
    const char *index = hpt_name(target, hpt_subject(step));
    return hpt_await_index(target, index, hpt_after_create, hpt_proxy_create_index(target, index));
}

static hpt_verdict check_store(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_create_store(model, hpt_subject(step));
    if (step->leased)
        json_object_set_new(model, "has_leases", json_true());
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_check_index_settled(seen, hpt_after_create));
}

static const json_t *documents_of(const json_t *model, const hpt_step *step)
{
    return hpt_model_part(model, step->uses[0], "/documents");
}

/* Services differ on a patch that has an id twice, so none has. */
static json_t *draw_documents(hpt_choices *choices, const json_t *model, const json_t *known,
                              bool whole)
{
    json_t *documents = json_array();
    for (hpt_list list = {.min = 1, .max = 6, .average = 3.5}; hpt_draw_more(choices, &list);) {
        json_auto_t *document = hpt_draw_document(choices, model, known, whole);
        if (whole || !hpt_item_with(documents, "/_id", hpt_json_text(document, "/_id")))
            json_array_append(documents, document);
    }
    return json_pack("{s:o}", "documents", documents);
}

static json_t *draw_add(hpt_choices *choices, const json_t *model, HPT_UNUSED const hpt_step *step)
{
    return draw_documents(choices, model, NULL, true);
}

static json_t *draw_patch(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    return draw_documents(choices, model, documents_of(model, step), false);
}

static json_t *draw_ids(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *ids = json_array();
    for (hpt_list list = {.min = 1, .max = 3, .average = 1.7}; hpt_draw_more(choices, &list);)
        json_array_append_new(ids, hpt_draw_known_id(choices, documents_of(model, step)));
    return json_pack("{s:o}", "ids", ids);
}

static const json_t *items_of(const hpt_step *step)
{
    return json_object_get(step->args, json_object_get(step->args, "ids") ? "ids" : "documents");
}

static json_t *add_documents(hpt_target *target, const hpt_step *step)
{
    const char *index = hpt_first(target, step);
    return hpt_await_job(target, index, hpt_add_documents(target, index, items_of(step)));
}

static json_t *patch_documents(hpt_target *target, const hpt_step *step)
{
    const char *index = hpt_first(target, step);
    return hpt_await_job(target, index, hpt_proxy_patch_documents(target, index, items_of(step)));
}

static json_t *delete_documents(hpt_target *target, const hpt_step *step)
{
    const char *index = hpt_first(target, step);
    return hpt_await_job(target, index,
                         hpt_proxy_delete_documents(target, index, items_of(step), NULL));
}

/* The pages do not say whether failedItems is a list or a count, nor that there is a totalItems. */
static hpt_verdict check_job(const json_t *job, const json_t *items, json_t *failed)
{
    json_t *expected = json_object();
    if (json_object_get(job, "totalItems"))
        json_object_set_new(expected, "totalItems",
                            json_integer((json_int_t)json_array_size(items)));
    json_object_set_new(expected, "failedItems",
                        json_is_integer(json_object_get(job, "failedItems"))
                            ? json_integer((json_int_t)json_array_size(failed))
                            : json_incref(failed));
    return hpt_expect("/job", expected, hpt_fields(job, "totalItems failedItems"),
                      "a job should count its items, and name those that failed");
}

static hpt_verdict check_items(json_t *model, const hpt_step *step, const json_t *seen,
                               hpt_document_write *write)
{
    json_auto_t *failed = json_array();
    int status = hpt_model_write_documents(model, step->uses[0], write, items_of(step), failed);

    hpt_verdict verdict = hpt_check_write(model, step, seen, status);
    bool done_at_once = write == hpt_delete_document && seen && !hpt_proxy_job_id(seen);
    if (status >= 400 || done_at_once)
        return verdict;
    hpt_model_count_job(model, step->uses[0]);
    verdict = hpt_then(verdict, hpt_check_job_settled(seen));
    return hpt_then(verdict, check_job(hpt_result_of(seen).task, items_of(step), failed));
}

static hpt_verdict check_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_items(model, step, seen, hpt_add_document);
}

static hpt_verdict check_patch(json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_items(model, step, seen, hpt_patch_document);
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_items(model, step, seen, hpt_delete_document);
}

static bool when_stocked(const json_t *model, const hpt_step *step)
{
    return json_object_size(documents_of(model, step)) > 0;
}

static bool when_empty_store(const json_t *model, const hpt_step *step)
{
    return hpt_when_store(model, step) && !when_stocked(model, step);
}

/* A new array of these documents, sorted, without the fields that a service adds. */
static json_t *as_written(const json_t *documents)
{
    json_auto_t *all = hpt_json_sorted(documents),
                *written = hpt_fields_of_each(all, HPT_DOCUMENT_FIELDS);
    return hpt_json_sorted(written);
}

static json_t *get_documents(hpt_target *target, const hpt_step *step)
{
    return hpt_get_drawn_documents(target, hpt_first(target, step));
}

static json_t *documents_to_get(const json_t *scene, HPT_UNUSED const json_t *args,
                                HPT_UNUSED const json_t *observed)
{
    json_auto_t *ids = hpt_all_document_ids(), *found = json_array();
    for (size_t i = 0; i < json_array_size(ids); i++)
        json_array_append(found, json_object_get(json_object_get(scene, "documents"),
                                                 json_string_value(json_array_get(ids, i))));
    return as_written(found);
}

static hpt_verdict check_get(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_auto_t *found = json_array();
    json_t *result;
    size_t i;
    json_array_foreach (hpt_json_at(seen, "/body/results"), i, result)
        if (json_is_true(json_object_get(result, "_found")))
            json_array_append(found, result);
    return hpt_check_proxy_read(model, step, seen, "/body/results", documents_to_get,
                                as_written(found), "the documents that an index serves");
}

/* The console sees past aliases and cutovers. */
static json_t *own_documents(hpt_target *target, const hpt_step *step)
{
    return hpt_with_drawn_image(target,
                                hpt_controller_search(target, hpt_first(target, step), 100));
}

static hpt_verdict check_own(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_read(model, seen, "/body/hits",
                          hpt_when_live(model, step) ? as_written(documents_of(model, step)) : NULL,
                          as_written(hpt_json_at(seen, "/body/hits")), "an index's own documents");
}

/* Before any index is set up, there are no documents to look for. */
static bool when_any_store(const json_t *model, HPT_UNUSED const hpt_step *step)
{
    return json_object_size(hpt_json_at(model, "/past/proxy")) > 0;
}

static json_t *count_documents(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_index_stats(target, hpt_first(target, step));
}

static json_t *count_of(const json_t *array_or_object)
{
    size_t count = json_array_size(array_or_object) + json_object_size(array_or_object);
    return array_or_object ? json_integer((json_int_t)count) : NULL;
}

static hpt_verdict check_count(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_read(model, seen, "/body/numberOfDocuments",
                          count_of(documents_of(model, step)),
                          hpt_json_ref(hpt_json_at(seen, "/body/numberOfDocuments")),
                          "an index's count of documents");
}

static json_t *count_jobs(hpt_target *target, const hpt_step *step)
{
    return hpt_proxy_list_jobs(target, hpt_first(target, step));
}

/* Nothing clears the jobs of a lease's earlier runs. */
static bool when_no_leases(const json_t *model, HPT_UNUSED const hpt_step *step)
{
    return !json_object_get(model, "has_leases");
}

static hpt_verdict check_jobs(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *jobs = hpt_model_is_store(model, step->uses[0])
                             ? hpt_model_part(model, step->uses[0], "/jobs")
                             : NULL;
    const json_t *listed = hpt_json_at(seen, "/body/jobs");
    hpt_verdict verdict = hpt_check_read(model, seen, "/body/jobs", hpt_json_ref(jobs),
                                         count_of(listed), "an index's count of jobs");
    return hpt_not_yet_if(listed && (json_int_t)json_array_size(listed) < json_integer_value(jobs),
                          verdict);
}

/* A new array of the queries that have, or once had, a config or a view behind this index. */
static json_t *telling_queries(const json_t *model, const char *index)
{
    json_auto_t *scenes = hpt_model_past_scenes(model, index);
    json_t *queries = json_array(), *scene, *each;
    size_t i, j;
    json_array_foreach (scenes, i, scene) {
        json_array_foreach (json_object_get(scene, "configs"), j, each)
            hpt_add_once(queries, json_copy(json_object_get(each, "query")));
        json_array_foreach (json_object_get(scene, "views"), j, each)
            hpt_add_once(queries, json_copy(json_object_get(each, "trigger")));
    }
    return queries;
}

static json_t *draw_page(hpt_choices *choices, json_t *request)
{
    hpt_maybe_set(choices, 0.15, request, "filter", hpt_draw_filter(choices));
    hpt_maybe_set(choices, 0.15, request, "limit", json_integer(hpt_draw_int(choices, 1, 3)));
    hpt_maybe_set(choices, 0.1, request, "offset", json_integer(hpt_draw_int(choices, 1, 3)));
    return request;
}

static json_t *draw_search(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_auto_t *known = telling_queries(model, step->uses[0]);
    json_t *request = json_pack("{s:o}", "q", hpt_draw_query(choices, known));
    hpt_maybe_set(choices, 0.3, request, "profileId", hpt_draw_profile_id(choices));
    return draw_page(choices, request);
}

static json_t *draw_filtered(hpt_choices *choices, HPT_UNUSED const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:o}", "filter", hpt_draw_filter(choices));
}

static json_t *draw_browse(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           HPT_UNUSED const hpt_step *step)
{
    return draw_page(choices, json_pack("{s:o}", "collectionName", hpt_draw_collection(choices)));
}

static json_t *search(hpt_target *target, const hpt_step *step)
{
    return hpt_send_search(target, hpt_first(target, step), step->args);
}

static json_t *browse(hpt_target *target, const hpt_step *step)
{
    return hpt_send_browse(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_hits(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_proxy_read(model, step, seen, "/body/hits",
                                step->rule->call == browse ? hpt_browse_page : hpt_search_page,
                                hpt_fields_of_each(hpt_json_at(seen, "/body/hits"), HPT_HIT_FIELDS),
                                "the hits and their pinned places");
}

#define DOCUMENT_READ_BACKS "get_documents own_documents count_documents count_jobs search browse"
#define PAGE_ARGUMENTS "filter:string? limit:integer? offset:integer?"

static const hpt_rule rules[] = {
    {"create_store", NULL, create_store, check_store, .produces = "index", .expensive = true,
     .alone = true, .leasable = true},
    /* Most rules show little on an empty index, so its first documents are likely to come soon. */
    {"stock", draw_add, add_documents, check_add, .suits = when_empty_store, .uses = "index",
     .takes = "documents:array", .weight = 100, .touches = DOCUMENT_READ_BACKS},
    {"add_documents", draw_add, add_documents, check_add, .suits = hpt_when_ever_store,
     .uses = "index", .takes = "documents:array", .weight = 25, .touches = DOCUMENT_READ_BACKS},
    {"patch_documents", draw_patch, patch_documents, check_patch, .suits = when_stocked,
     .uses = "index", .takes = "documents:array", .touches = DOCUMENT_READ_BACKS},
    {"delete_documents", draw_ids, delete_documents, check_delete, .suits = when_stocked,
     .uses = "index", .takes = "ids:array", .touches = DOCUMENT_READ_BACKS, .weight = 20},
    {"create_store_again", NULL, create_store, check_store, hpt_when_deleted, .revives = "index",
     .weight = 60, .expensive = true, .alone = true},
    {"get_documents", NULL, get_documents, check_get, .suits = hpt_when_ever_store, .uses = "index",
     .probe = true, .view = "proxy"},
    {"own_documents", NULL, own_documents, check_own, .suits = when_any_store, .uses = "index",
     .probe = true},
    {"count_documents", NULL, count_documents, check_count, .uses = "index", .probe = true},
    {"count_jobs", NULL, count_jobs, check_jobs, when_no_leases, .uses = "index", .probe = true,
     .view = "proxy", .alone = true},
    /* Hits lag in two views, and merchandising is by far the slower. */
    {"search", draw_search, search, check_hits, .uses = "index",
     .takes = "q:string? profileId:string? " PAGE_ARGUMENTS, .weight = 15, .probe = true,
     .view = "merchandising"},
    {"filter", draw_filtered, search, check_hits, .suits = when_stocked, .uses = "index",
     .takes = "filter:string", .weight = 20, .reads = true, .view = "proxy"},
    {"browse", draw_browse, browse, check_hits, .suits = when_stocked, .uses = "index",
     .takes = "collectionName:string " PAGE_ARGUMENTS, .probe = true, .view = "merchandising"},
};

static const hpt_loan loans[] = {{&hpt_indexes_machine, "delete_index"}};

const hpt_machine hpt_documents_machine = {
    "documents",      "add, replace, patch, delete, get and filter documents; follow their jobs",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "add_documents get_documents search"};
