/* What the catalog's descriptions promise of the requests that come after a response. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/background.h"
#include "machines/marqo/rules.h"
#include "machines/marqo/stateless/requests.h"
#include "models/marqo/indexes.h"
#include "resources/send.h"

#define MOST_ATTRIBUTES 50

#define INDEX_POSTCONDITION(name, stages)                                                         \
    static json_t *follow_##stages(hpt_target *target, const json_t *response)                    \
    {                                                                                             \
        return hpt_await_index(target, hpt_sent_index(response), stages, hpt_json_ref(response)); \
    }                                                                                             \
    static hpt_verdict check_##stages(const json_t *response)                                     \
    {                                                                                             \
        return hpt_check_index_settled(response, stages);                                         \
    }                                                                                             \
    const hpt_postcondition name = {follow_##stages, check_##stages}

INDEX_POSTCONDITION(hpt_index_gets_ready, hpt_after_create);
INDEX_POSTCONDITION(hpt_index_is_modified, hpt_after_modify);
INDEX_POSTCONDITION(hpt_index_goes, hpt_after_delete);

static json_t *await_fork(hpt_target *target, const json_t *response)
{
    return hpt_await_fork(target, hpt_sent_index(response), "fork", hpt_json_ref(response));
}
const hpt_postcondition hpt_fork_gets_ready = {await_fork, hpt_check_fork_settled};

static json_t *await_job(hpt_target *target, const json_t *response)
{
    return hpt_await_job(target, hpt_sent_index(response), hpt_json_ref(response));
}

static hpt_verdict check_job(const json_t *response)
{
    const json_t *documents = hpt_sent(response, "documents");
    json_t *total = json_object_get(hpt_result_of(response).task, "totalItems");
    size_t count = json_array_size(documents ? documents : hpt_sent(response, "ids"));
    return hpt_then(hpt_check_job_settled(response),
                    total ? hpt_expect("/job/totalItems", json_integer((json_int_t)count),
                                       json_incref(total), "a job should count the items sent")
                          : hpt_pass());
}
const hpt_postcondition hpt_job_completes = {await_job, check_job};

/* The first document of a write, and whether search should come to find it. */
typedef struct sought {
    const char *id;
    bool wanted;
    json_t *request; /* of the next search, or NULL */
} sought;

static sought sought_after(const json_t *response)
{
    const json_t *added = hpt_sent(response, "documents");
    return (sought){added ? hpt_json_text(added, "/0/_id")
                          : hpt_json_text(hpt_sent(response, "ids"), "/0"),
                    added != NULL};
}

/* A search that is refused shows nothing, and so ends the wait too. */
static bool search_has_settled(const json_t *search, void *data)
{
    const sought *document = data;
    bool found = hpt_item_with(hpt_json_at(search, "/body/hits"), "/_id", document->id);
    return !hpt_succeeded(search) || found == document->wanted;
}

/* A cache may repeat its answer to the same request, so no two have the same `q`. */
static bool search_again_unless_settled(const json_t *search, void *data)
{
    const sought *document = data;
    json_object_set_new(document->request, "q",
                        json_sprintf("%s %08x", document->id, g_random_int()));
    return search_has_settled(search, data);
}

/* `later` has the last search. */
static json_t *await_search(hpt_target *target, const json_t *response)
{
    json_auto_t *done = await_job(target, response);
    sought document = sought_after(response);
    g_autoptr(GRegex) special = g_regex_new("[\\\\()\\[\\]:\" ]", 0, 0, NULL);
    g_autofree char *escaped = g_regex_replace(special, document.id, -1, 0, "\\\\\\0", 0, NULL);
    json_auto_t *request = document.request =
        json_pack("{s:s, s:s++}", "q", document.id, "filter", "_id:(", escaped, ")");
    hpt_request search = {"search", hpt_index_params(hpt_sent_index(response)),
                          json_incref(request)};
    json_auto_t *later = json_pack(
        "[o*]", hpt_await_request(target, "proxy", search, search_again_unless_settled, &document));
    return hpt_observation((hpt_result){done, later});
}

static hpt_verdict check_search(const json_t *response)
{
    sought document = sought_after(response);
    if (search_has_settled(json_array_get(hpt_result_of(response).later, 0), &document))
        return check_job(response);
    return hpt_then(check_job(response),
                    hpt_fail("/found", document.wanted
                                           ? "search never found the document that was added"
                                           : "search still finds the document that was deleted"));
}
const hpt_postcondition hpt_search_shows_it = {await_search, check_search};

static json_t *ids_of(const json_t *response)
{
    return hpt_json_pluck(hpt_json_at(response, "/body/hits"), "/_id");
}

/* A request (new) for the same hits that no cache has seen: it asks for a field that none has. */
static json_t *uncached(const json_t *request)
{
    json_t *varied = json_deep_copy(request),
           *fields = hpt_array_under(varied, "attributesToRetrieve");
    json_array_remove(fields, MOST_ATTRIBUTES - 1);
    json_array_append_new(fields, json_sprintf("hpt_%08x", g_random_int()));
    return varied;
}

static json_t *browse_by_get(hpt_target *target, const char *index, const json_t *request)
{
    json_t *params = json_pack("{s:s, s:o}", "index_name", index, "body", hpt_base64_of(request));
    return hpt_http(target, "browse_collection_by_get", params, NULL);
}

/*
 * Others may write meanwhile, and either answer may be a cached one. So `later` gets the POST only
 * if both sides repeat a difference to requests that are new.
 */
static json_t *browse_by_post(hpt_target *target, const json_t *response)
{
    const char *index = hpt_sent_index(response);
    json_auto_t *by_get = ids_of(response), *later = json_array();
    for (int round = 0; round < 2; round++) {
        json_auto_t *request = uncached(hpt_sent(response, "decoded")),
                    *post = hpt_proxy_browse(target, index, request);
        json_array_append(later, post);
        json_auto_t *posted = ids_of(post), *first = ids_of(json_array_get(later, 0));
        if (!hpt_succeeded(post) || hpt_json_equal(posted, by_get) ||
            !hpt_json_equal(posted, first))
            return hpt_json_ref(response);
        json_auto_t *get = browse_by_get(target, index, request), *got = ids_of(get);
        if (!hpt_json_equal(got, by_get))
            return hpt_json_ref(response);
    }
    return hpt_observation((hpt_result){response, later});
}

static hpt_verdict check_agreement(const json_t *response)
{
    const json_t *post = json_array_get(hpt_result_of(response).later, 0);
    return post ? hpt_expect("/by_post", ids_of(post), ids_of(response),
                             "browsing by GET should give the hits that POST gives")
                : hpt_pass();
}
const hpt_postcondition hpt_post_agrees = {browse_by_post, check_agreement};

/* `later` has the pages after this one. */
static json_t *turn_pages(hpt_target *target, const json_t *response)
{
    json_t *cursor = hpt_json_at(response, "/body/next_cursor");
    json_auto_t *rest = json_is_string(cursor)
                            ? hpt_walk_configs(target, hpt_sent_index(response),
                                               hpt_sent(response, "limit"), cursor)
                            : NULL;
    json_auto_t *later = json_pack("[O*]", rest);
    json_array_extend(later, hpt_result_of(rest).later);
    return hpt_observation(
        (hpt_result){response, later, .whole = !rest || hpt_result_of(rest).whole});
}

static hpt_verdict check_pages(const json_t *response)
{
    hpt_result list = hpt_result_of(response);
    const json_t *sent = hpt_example_of(response).sent;
    json_auto_t *items = json_copy(hpt_json_at(response, "/body/items")),
                *cursors = json_pack("[O*]", hpt_json_at(response, "/body/next_cursor"));
    for (size_t i = 0; i < json_array_size(list.later); i++) {
        json_auto_t *page =
            hpt_example_observation((hpt_example){json_array_get(list.later, i), sent});
        json_t *next = hpt_json_at(page, "/body/next_cursor");
        hpt_verdict verdict =
            !hpt_succeeded(page)
                ? hpt_expect_status(page, 200, "a cursor that was given out should work")
            : hpt_json_contains(cursors, next)
                ? hpt_fail("/body/next_cursor", "the cursor \"%s\" leads back to itself",
                           hpt_json_text(next, ""))
                : hpt_check_page(page);
        if (verdict.outcome != HPT_PASS)
            return verdict;
        json_array_append(cursors, next);
        json_array_extend(items, hpt_json_at(page, "/body/items"));
    }
    json_auto_t *joined = json_pack("{s:{s:O*}}", "body", "items", items),
                *given = hpt_fields(sent, "given"),
                *all = hpt_example_observation((hpt_example){joined, given});
    return hpt_check_listing(&(hpt_listing){"/items", "/id", list.whole ? "config_id" : NULL}, all);
}

const hpt_postcondition hpt_pages_end = {turn_pages, check_pages};
