/* What the catalog's descriptions promise of the requests that come after a response. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/background.h"
#include "machines/marqo/rules.h"
#include "models/marqo/indexes.h"

/* The existing index may hold any number of configs. */
#define MOST_PAGES 10

static const char *index_of(const json_t *response)
{
    const json_t *name = hpt_sent(response, "indexName");
    return hpt_json_text(name ? name : hpt_sent(response, "index_name"), "");
}

#define INDEX_POSTCONDITION(name, way)                              \
    static void follow_##way(hpt_target *target, json_t *response)  \
    {                                                               \
        hpt_await_index(target, index_of(response), way, response); \
    }                                                               \
    static hpt_verdict check_##way(const json_t *response)          \
    {                                                               \
        return hpt_check_index_settled(response, way);              \
    }                                                               \
    const hpt_postcondition name = {follow_##way, check_##way}

INDEX_POSTCONDITION(hpt_index_gets_ready, hpt_after_create);
INDEX_POSTCONDITION(hpt_index_is_modified, hpt_after_modify);
INDEX_POSTCONDITION(hpt_index_goes, hpt_after_delete);

static void await_fork(hpt_target *target, json_t *response)
{
    hpt_await_fork(target, index_of(response), "fork", response);
}
const hpt_postcondition hpt_fork_gets_ready = {await_fork, hpt_check_fork_settled};

static void await_job(hpt_target *target, json_t *response)
{
    hpt_await_job(target, index_of(response), response);
}

static hpt_verdict check_job(const json_t *response)
{
    const json_t *documents = hpt_sent(response, "documents");
    json_t *total = hpt_json_at(response, "/job/totalItems");
    size_t count = json_array_size(documents ? documents : hpt_sent(response, "ids"));
    return hpt_then(hpt_check_job_settled(response),
                    total ? hpt_expect("/job/totalItems", json_integer((json_int_t)count),
                                       json_incref(total), "a job should count the items sent")
                          : hpt_pass());
}
const hpt_postcondition hpt_job_completes = {await_job, check_job};

/* Adds "found" once it is as wanted or the deadline has passed, unless search is refused. */
static void search_until(hpt_target *target, json_t *response, const char *id, bool wanted)
{
    await_job(target, response);
    g_autoptr(GRegex) special = g_regex_new("[\\\\()\\[\\]:\" ]", 0, 0, NULL);
    g_autofree char *escaped = g_regex_replace(special, id, -1, 0, "\\\\\\0", 0, NULL);
    json_auto_t *request = json_pack("{s:s, s:s++}", "q", id, "filter", "_id:(", escaped, ")");
    for (hpt_wait wait = {"proxy"}; hpt_poll(target, &wait);) {
        json_auto_t *answer = hpt_proxy_search(target, index_of(response), request, NULL);
        if (!hpt_succeeded(answer)) {
            json_object_del(response, "found");
            break;
        }
        bool found = hpt_item_with(hpt_json_at(answer, "/body/hits"), "/_id", id);
        json_object_set_new(response, "found", json_boolean(found));
        if (found == wanted)
            break;
    }
}

static void search_for_added(hpt_target *target, json_t *response)
{
    search_until(target, response, hpt_json_text(hpt_sent(response, "documents"), "/0/_id"), true);
}

static hpt_verdict check_found(const json_t *response)
{
    return hpt_then(check_job(response),
                    json_is_false(json_object_get(response, "found"))
                        ? hpt_fail("/found", "search never found the document that was added")
                        : hpt_pass());
}
const hpt_postcondition hpt_search_finds_it = {search_for_added, check_found};

static void search_for_deleted(hpt_target *target, json_t *response)
{
    search_until(target, response, hpt_json_text(hpt_sent(response, "ids"), "/0"), false);
}

static hpt_verdict check_lost(const json_t *response)
{
    return hpt_then(check_job(response),
                    json_is_true(json_object_get(response, "found"))
                        ? hpt_fail("/found", "search still finds the document that was deleted")
                        : hpt_pass());
}
const hpt_postcondition hpt_search_loses_it = {search_for_deleted, check_lost};

static json_t *ids_of(const json_t *response)
{
    return hpt_json_pluck(hpt_json_at(response, "/body/hits"), "/_id");
}

/* Others may write to the index meanwhile, so a difference counts only if both sides repeat it. */
static void browse_by_post(hpt_target *target, json_t *response)
{
    const char *index = index_of(response);
    const json_t *request = hpt_sent(response, "decoded");
    json_auto_t *by_get = ids_of(response), *by_post = NULL;
    for (int round = 0; round < 2; round++) {
        json_auto_t *post = hpt_proxy_browse(target, index, request), *posted = ids_of(post);
        if (!hpt_succeeded(post) || hpt_json_equal(posted, by_get) ||
            (by_post && !hpt_json_equal(posted, by_post)))
            return;
        json_auto_t *get = hpt_http(target, "browse_collection_by_get",
                                    json_pack("{s:s, s:O}", "index_name", index, "body",
                                              hpt_json_at(response, "/sent/query/body")),
                                    NULL);
        json_auto_t *got = ids_of(get);
        if (!hpt_json_equal(got, by_get))
            return;
        by_post = by_post ? by_post : json_incref(posted);
    }
    json_object_set(response, "by_post", by_post);
}

static hpt_verdict check_agreement(const json_t *response)
{
    json_t *by_post = json_object_get(response, "by_post");
    return by_post ? hpt_expect("/by_post", json_incref(by_post), ids_of(response),
                                "browsing by GET should give the hits that POST gives")
                   : hpt_pass();
}
const hpt_postcondition hpt_post_agrees = {browse_by_post, check_agreement};

/* Adds "pages": each later page, with the cursor that was sent for it. */
static void turn_pages(hpt_target *target, json_t *response)
{
    json_t *pages = hpt_array_under(response, "pages");
    json_auto_t *cursors = json_array();
    for (json_t *page = response, *cursor;
         json_is_string(cursor = hpt_json_at(page, "/body/next_cursor")) &&
         !hpt_json_contains(cursors, cursor) && json_array_size(pages) < MOST_PAGES;) {
        json_t *query =
            json_pack("{s:O*, s:O}", "limit", hpt_sent(response, "limit"), "cursor", cursor);
        json_t *params = json_copy(query);
        json_object_set_new(params, "index_name", json_string(index_of(response)));
        page = hpt_http(target, "list_query_configs", params, NULL);
        json_object_set_new(page, "sent", json_pack("{s:o}", "query", query));
        json_array_append(cursors, cursor);
        json_array_append_new(pages, page);
    }
}

static hpt_verdict check_pages(const json_t *response)
{
    const hpt_recipe *recipe = hpt_recipe_of("list_query_configs");
    json_auto_t *items = json_copy(hpt_json_at(response, "/body/items")), *cursors = json_array();
    const json_t *pages = json_object_get(response, "pages"), *page = response;
    hpt_verdict verdict = hpt_pass();
    for (size_t i = 0; verdict.outcome == HPT_PASS && i < json_array_size(pages); i++) {
        page = json_array_get(pages, i);
        json_array_append(cursors, hpt_sent(page, "cursor"));
        json_array_extend(items, hpt_json_at(page, "/body/items"));
        if (!hpt_succeeded(page))
            verdict = hpt_expect_status(page, 200, "a cursor that was given out should work");
        else if (hpt_json_contains(cursors, hpt_json_at(page, "/body/next_cursor")))
            verdict = hpt_fail("/body/next_cursor", "the cursor \"%s\" leads back to itself",
                               hpt_json_text(page, "/body/next_cursor"));
        else
            verdict = hpt_check_recipe(recipe, page);
    }
    bool ended = !json_is_string(hpt_json_at(page, "/body/next_cursor"));
    json_auto_t *all = json_pack("{s:{s:O*}, s:{s:O*}}", "body", "items", items, "sent", "given",
                                 hpt_json_at(response, "/sent/given"));
    hpt_recipe whole = {.lists = {"/items", "/id", ended ? "config_id" : NULL}};
    return hpt_then(verdict, hpt_check_recipe(&whole, all));
}
const hpt_postcondition hpt_pages_end = {turn_pages, check_pages};
