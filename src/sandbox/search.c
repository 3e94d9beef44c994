/* Search, browsing and recommendations. Ranking is a stand-in: it counts words in the title. */
#include "sandbox/filter.h"
#include "sandbox/handlers.h"

#define DEFAULT_LIMIT 10

static double score(const json_t *document, GStrv words)
{
    g_autofree char *title = g_utf8_strdown(hpt_json_text(document, "/productTitle"), -1);
    double found = 0;
    for (; *words; words++)
        found += **words && strstr(title, *words);
    return 1 - 1 / (found + 2);
}

static int best_first(const void *a, const void *b)
{
    return hpt_json_compare(json_object_get(*(json_t *const *)b, "_score"),
                            json_object_get(*(json_t *const *)a, "_score"));
}

/* Every document of the call's index with its `_score`, best first and then by id. */
static json_t *ranked(hpt_sb_call *call, const char *query)
{
    g_autofree char *lower = g_utf8_strdown(query, -1);
    g_auto(GStrv) words = g_strsplit(lower, " ", -1);
    json_auto_t *documents = hpt_sb_documents(call->db, call->name);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    size_t i;
    json_t *document, *result = json_array();
    json_array_foreach (documents, i, document) {
        json_object_set_new(document, "_score", json_real(score(document, words)));
        g_ptr_array_add(order, document);
    }
    g_ptr_array_sort(order, best_first);
    for (i = 0; i < order->len; i++)
        json_array_append(result, order->pdata[i]);
    return result;
}

static bool apply_request_filter(hpt_sb_call *call, const json_t *request, json_t *documents)
{
    const json_t *filter = json_object_get(request, "filter");
    return !filter || hpt_sb_filter(call->stack, filter, documents) ||
           hpt_sb_refuse(call, 400, "filter: it does not parse");
}

static void apply_stored_filters(hpt_sb_call *call, const json_t *request, json_t *documents)
{
    json_auto_t *profile =
        hpt_db_row(hpt_sb_lagging(call->stack),
                   "SELECT search_config FROM profiles WHERE index_name = ? AND profile_id = ?",
                   "sO", call->name, hpt_sb_get(request, "profileId"));
    const json_t *config = profile ? profile : hpt_json_at(call->index, "/settings/search_config");
    hpt_sb_filter(call->stack, json_object_get(config, "filter"), documents);

    const json_t *query = json_object_get(request, "q");
    if (query && json_is_true(hpt_json_at(call->index, "/settings/feature_flags/qcfg_overrides"))) {
        json_auto_t *override = hpt_sb_query_override(call->stack, call->index, query);
        hpt_sb_filter(call->stack, json_object_get(override, "filter"), documents);
    }
}

static json_t *hit(const json_t *document, const json_t *attributes)
{
    json_t *cut = json_pack("{sOsO}", "_id", hpt_sb_get(document, "_id"), "_score",
                            hpt_sb_get(document, "_score"));
    for (size_t i = 0; i < json_array_size(attributes); i++) {
        const char *name = json_string_value(json_array_get(attributes, i));
        json_object_set(cut, name, json_object_get(document, name));
    }
    return cut;
}

static json_t *page(const json_t *request, const json_t *documents, size_t offset, size_t limit)
{
    json_auto_t *usual = json_pack("[sssss]", "productTitle", "variantTitle", "price",
                                   "variantImageUrl", "collections");
    const json_t *attributes = json_object_get(request, "attributesToRetrieve");
    json_t *hits = json_array();
    for (size_t i = offset; i < MIN(offset + limit, json_array_size(documents)); i++)
        json_array_append_new(hits,
                              hit(json_array_get(documents, i), attributes ? attributes : usual));
    return hits;
}

/* A response that holds the page which the request asks for, and `extra` hits more. */
static json_t *paged(const json_t *request, const json_t *documents, size_t extra)
{
    size_t offset = hpt_sb_count(request, "offset", 0);
    size_t limit = hpt_sb_count(request, "limit", DEFAULT_LIMIT);
    return json_pack("{so sI sI}", "hits", page(request, documents, offset, limit + extra), "limit",
                     (json_int_t)limit, "offset", (json_int_t)offset);
}

/* A search can collapse only on the field that its index was made to collapse on. */
static bool check_collapse_fields(hpt_sb_call *call, const json_t *request)
{
    const json_t *fields = json_object_get(request, "collapseFields");
    return !fields ||
           (call->dialect->stores_collapse && json_array_size(fields) == 1 &&
            g_str_equal(hpt_json_text(fields, "/0/name"), HPT_SB_COLLAPSE_FIELD)) ||
           hpt_sb_refuse(call, 400, "collapseFields: the index does not collapse on that field");
}

json_t *hpt_sb_search(hpt_sb_call *call, const json_t *request)
{
    if (!check_collapse_fields(call, request))
        return NULL;
    json_t *query = hpt_sb_get(request, "q");
    json_auto_t *documents = ranked(call, hpt_json_text(request, "/q"));
    if (!apply_request_filter(call, request, documents))
        return NULL;
    apply_stored_filters(call, request, documents);
    if (json_is_string(query))
        hpt_sb_merchandise(call, "search", query, documents);
    json_t *answer = paged(request, documents, hpt_sb_bug(call->stack, "search-exceeds-limit"));
    json_object_set(answer, "query", query);
    return answer;
}

static bool search(hpt_sb_call *call)
{
    json_t *answer = hpt_sb_search(call, call->body);
    if (hpt_sb_bug(call->stack, "search-does-not-echo-query"))
        json_object_set_new(answer, "query", json_string("*"));
    return answer && hpt_sb_answer(call, 200, answer);
}

static bool composite_search(hpt_sb_call *call)
{
    json_auto_t *results = json_array();
    size_t i;
    json_t *request;
    json_array_foreach (hpt_sb_get(call->body, "queries"), i, request)
        if (json_array_append_new(results, hpt_sb_search(call, request)) != 0)
            return false;
    return hpt_sb_answer_list(call, "results", json_incref(results));
}

static bool browse(hpt_sb_call *call, const json_t *request)
{
    const json_t *collection = hpt_sb_get(request, "collectionName");
    json_auto_t *documents = ranked(call, "");
    for (size_t i = json_array_size(documents); i-- > 0;)
        if (!hpt_json_contains(hpt_sb_get(json_array_get(documents, i), "productCollections"),
                               collection))
            json_array_remove(documents, i);
    if (!apply_request_filter(call, request, documents))
        return false;
    hpt_sb_merchandise(call, "collection", collection, documents);
    return hpt_sb_answer(call, 200, paged(request, documents, 0));
}

static bool browse_collection(hpt_sb_call *call)
{
    return browse(call, call->body);
}

static bool browse_collection_by_get(hpt_sb_call *call)
{
    json_t *request = hpt_sb_get(call->query, "body");
    if (hpt_sb_bug(call->stack, "collections-get-skips-a-hit"))
        json_object_set_new(request, "offset",
                            json_integer((json_int_t)hpt_sb_count(request, "offset", 0) + 1));
    return browse(call, request);
}

/* Answers with the documents most like the first seed, or with any if there is none. */
static bool recommend(hpt_sb_call *call)
{
    const json_t *seeds = json_object_get(call->body, "documentIds");
    json_t *first = json_array_get(seeds, 0);
    json_auto_t *seed = first ? hpt_sb_document(call->db, call->name, first) : NULL;
    json_auto_t *documents = ranked(call, hpt_json_text(seed, "/productTitle"));
    for (size_t i = json_array_size(documents); i-- > 0;)
        if (hpt_json_contains(seeds, hpt_sb_get(json_array_get(documents, i), "_id")))
            json_array_remove(documents, i);
    if (!apply_request_filter(call, call->body, documents))
        return false;
    if (seeds && hpt_sb_bug(call->stack, "recommendations-repeat-an-id"))
        json_array_insert(documents, 0, json_array_get(documents, 0));
    return hpt_sb_answer_list(
        call, "hits", page(NULL, documents, 0, hpt_sb_count(call->body, "limit", DEFAULT_LIMIT)));
}

static bool recommend_for_you(hpt_sb_call *call)
{
    if (json_is_null(hpt_sb_get(call->index, "pixel_id")))
        return hpt_sb_refuse(call, 400, "the index has no pixel id");
    return recommend(call);
}

/* The suggestions are the queries that have a config. */
static bool suggest_queries(hpt_sb_call *call)
{
    return hpt_sb_answer_list(
        call, "suggestions",
        hpt_db_rows(hpt_sb_lagging(call->stack),
                    "SELECT normalized_query AS suggestion, 1.0 AS score FROM configs"
                    " WHERE index_name = ? AND instr(normalized_query, ?) = 1 LIMIT ?",
                    "OoI", hpt_sb_get(call->index, "config_set"),
                    hpt_sb_normalise(json_object_get(call->body, "q")),
                    (json_int_t)hpt_sb_count(call->body, "limit", DEFAULT_LIMIT)));
}

static bool console_search(hpt_sb_call *call)
{
    json_t *documents = ranked(call, hpt_json_text(call->body, "/q"));
    return hpt_sb_answer_list(
        call, "hits", hpt_sb_truncate(documents, hpt_sb_count(call->body, "limit", DEFAULT_LIMIT)));
}

#define PROXY_READ (HPT_SB_SERVED | HPT_SB_READS)

const hpt_sb_handler hpt_sb_search_handlers[] = {
    {"search", search, PROXY_READ | HPT_SB_CACHED},
    {"composite_search", composite_search, PROXY_READ},
    {"reverse_image_search", recommend, PROXY_READ},
    {"browse_collection", browse_collection, PROXY_READ | HPT_SB_CACHED},
    {"browse_collection_by_get", browse_collection_by_get, PROXY_READ | HPT_SB_CACHED},
    {"recommend_similar", recommend, PROXY_READ},
    {"recommend_complementary", recommend, PROXY_READ},
    {"recommend_for_you", recommend_for_you, PROXY_READ},
    {"suggest_queries", suggest_queries, PROXY_READ},
    {"console_search", console_search, HPT_SB_LIVE | HPT_SB_READS},
    {NULL},
};
