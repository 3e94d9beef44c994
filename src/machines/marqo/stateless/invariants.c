/* What the catalog's descriptions promise of one response, given what was asked. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/marqo/search_proxy.h"
#include "machines/check_response.h"
#include "models/marqo/text.h"
#include "util/json_edit.h"
#include "util/yaml.h"

json_t *hpt_sent(const json_t *response, const char *name)
{
    static const char *const groups[] = {"/given/decoded", "/body", "/query", "/path", "/given"};
    json_t *value = NULL;
    for (size_t i = 0; !value && i < G_N_ELEMENTS(groups); i++)
        value = json_object_get(hpt_json_at(hpt_example_of(response).sent, groups[i]), name);
    return value;
}

const char *hpt_sent_index(const json_t *response)
{
    const json_t *name = hpt_sent(response, "indexName");
    return hpt_json_text(name ? name : hpt_sent(response, "index_name"), "");
}

static hpt_verdict check_limit(const json_t *items, const json_t *limit, const char *path)
{
    size_t count = json_array_size(items);
    if (!json_is_integer(limit) || (json_int_t)count <= json_integer_value(limit))
        return hpt_pass();
    return hpt_expect(path, json_sprintf("at most %lld", json_integer_value(limit)),
                      json_integer((json_int_t)count), "there are more items than the limit");
}

static hpt_verdict check_unique(const json_t *keys, const char *path)
{
    json_auto_t *sorted = hpt_json_sorted(keys);
    for (size_t i = 1; i < json_array_size(sorted); i++) {
        json_t *key = json_array_get(sorted, i);
        if (!json_is_null(key) && hpt_json_equal(key, json_array_get(sorted, i - 1)))
            return hpt_expect(path, json_pack("[O]", key), json_pack("[O, O]", key, key),
                              "no id should be listed twice");
    }
    return hpt_pass();
}

hpt_verdict hpt_check_listing(const hpt_listing *listing, const json_t *response)
{
    g_autofree char *path = g_strconcat("/body", listing->at, NULL);
    const json_t *items = hpt_json_at(response, path);
    const json_t *limit = hpt_sent(response, listing->limit ? listing->limit : "limit");
    hpt_verdict verdict =
        check_limit(items, limit ? limit : hpt_json_at(response, "/body/limit"), path);
    if (!listing->key || !items)
        return verdict;

    g_autofree char *key_path = g_strconcat(path, "/*", listing->key, NULL);
    json_auto_t *keys = hpt_json_pluck(items, listing->key);
    const json_t *own = listing->includes ? hpt_sent(response, listing->includes) : NULL;
    if (own && !hpt_json_contains(keys, own))
        verdict = hpt_then(verdict, hpt_expect(path, hpt_json_ref(own), json_incref(keys),
                                               "what was just created should be listed"));
    return hpt_then(verdict, check_unique(keys, key_path));
}

/* A service may fill in defaults, order a list, and trim a text that it stores. */
static json_t *as_meant(const json_t *value, const json_t *sent, bool is_stored)
{
    json_auto_t *copy = json_is_array(value) ? json_array() : json_copy((json_t *)value);
    g_autofree char *text =
        json_is_string(value) && is_stored ? g_strdup(json_string_value(value)) : NULL;
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member) {
        const json_t *own = json_object_get(sent, key);
        if (json_is_object(sent) && hpt_is_empty(own) && !json_is_boolean(own) &&
            !json_is_number(own))
            json_object_del(copy, key);
        else
            json_object_set_new(copy, key, as_meant(member, own, is_stored));
    }
    json_array_foreach (value, i, member)
        hpt_add_once(copy, as_meant(member, NULL, is_stored));
    return text                  ? json_string(g_strstrip(text))
           : json_is_array(copy) ? hpt_json_sorted(copy)
                                 : json_incref(copy);
}

/* Whether a field must be there is for the schema to say. For a null, a default may be stored, and
 * any work may still be pending. */
static hpt_verdict check_shown(const char *shows, const json_t *response, bool is_stored)
{
    json_auto_t *fields = hpt_yaml_parse(shows, strlen(shows), NULL, NULL);
    hpt_verdict verdict = hpt_pass();
    const char *field;
    json_t *wanted;
    json_object_foreach (fields, field, wanted) {
        const char *text = hpt_json_text(wanted, "");
        g_autofree char *source = *text == '<' ? g_strndup(text + 1, strlen(text) - 2) : NULL;
        g_autofree char *path = g_strconcat("/body/", field, NULL);
        json_t *expected = source ? hpt_sent(response, source) : wanted;
        json_t *observed = hpt_json_at(response, path);
        json_auto_t *meant = as_meant(expected, expected, is_stored),
                    *shown = as_meant(observed, expected, is_stored);
        bool is_right =
            source ? hpt_json_equal(meant, shown) : hpt_text_is(observed, "", "PENDING");
        if (expected && !json_is_null(expected) && observed && !is_right)
            verdict =
                hpt_then(verdict, hpt_expect(path, json_incref(expected), json_incref(observed),
                                             "the response's %s should be %s%s", field,
                                             source ? "the request's " : "as the catalog says",
                                             source ? source : ""));
    }
    return verdict;
}

hpt_verdict hpt_check_recipe(const hpt_recipe *recipe, const json_t *response)
{
    hpt_verdict verdict =
        recipe->lists.at ? hpt_check_listing(&recipe->lists, response) : hpt_pass();
    if (recipe->shows)
        verdict = hpt_then(verdict, check_shown(recipe->shows, response, true));
    return recipe->check ? hpt_then(verdict, recipe->check(response)) : verdict;
}

static hpt_verdict check_one_each(const json_t *asked, const json_t *results, const char *what)
{
    return hpt_expect("/body/results", json_integer((json_int_t)json_array_size(asked)),
                      json_integer((json_int_t)json_array_size(results)),
                      "there should be one result for each %s", what);
}

static hpt_verdict check_search(const json_t *response)
{
    return hpt_then(hpt_check_listing(&(hpt_listing){"/hits", "/_id"}, response),
                    check_shown("{query: <q>, limit: <limit>, offset: <offset>}", response, false));
}

hpt_verdict hpt_check_each_search(const json_t *response)
{
    const json_t *queries = hpt_sent(response, "queries"),
                 *results = hpt_json_at(response, "/body/results");
    hpt_verdict verdict = results ? check_one_each(queries, results, "query") : hpt_pass();
    for (size_t i = 0; verdict.outcome == HPT_PASS && i < json_array_size(results); i++) {
        json_auto_t *result = json_pack("{s:O}", "body", json_array_get(results, i)),
                    *sent = json_pack("{s:O}", "body", json_array_get(queries, i)),
                    *one = hpt_example_observation((hpt_example){result, sent});
        verdict = check_search(one);
    }
    return verdict;
}

hpt_verdict hpt_check_seed_absent(const json_t *response)
{
    const json_t *seeds = hpt_sent(response, "documentIds");
    json_auto_t *ids = hpt_json_pluck(hpt_json_at(response, "/body/hits"), "/_id");
    if (json_array_size(seeds) != 1 || !hpt_json_contains(ids, json_array_get(seeds, 0)))
        return hpt_pass();
    return hpt_fail("/body/hits/*", "the only seed, %s, is among its own recommendations",
                    hpt_json_text(seeds, "/0"));
}

hpt_verdict hpt_check_events(const json_t *response)
{
    json_auto_t *events = hpt_response_events(response), *names = hpt_json_pluck(events, "/event");
    size_t count = json_array_size(events);
    for (size_t i = 0; i < count; i++) {
        const char *text = hpt_json_text(json_array_get(events, i), "/data");
        json_auto_t *data = hpt_json_parse(text, strlen(text), NULL);
        if (!json_is_object(data))
            return hpt_expect("/events/*/data", json_string("a JSON object"),
                              json_pack("{s:s}", "data", text), "an event's data should be JSON");
    }
    if (json_object_get(response, "open"))
        return hpt_warn("an event stream was still open, so its end was not checked");
    return hpt_expect(
        "/events", json_pack("[s, s]", "init", "stream-end"),
        json_pack("[O*, O*]", json_array_get(names, 0), json_array_get(names, count - 1)),
        "the stream should start and end with these events");
}

hpt_verdict hpt_check_ids_asked_for(const json_t *response)
{
    json_auto_t *asked = json_array(),
                *ids = hpt_json_pluck(hpt_json_at(response, "/body/results"), "/_id");
    json_t *id;
    size_t i;
    json_array_foreach (hpt_sent(response, "documentIds"), i, id)
        hpt_add_once(asked, json_incref(id));
    return hpt_expect("/body/results/*/_id", hpt_json_sorted(asked), hpt_json_sorted(ids),
                      "the results should be for the ids that were asked for");
}

hpt_verdict hpt_check_job_filter(const json_t *response)
{
    const char *wanted = hpt_json_text(hpt_sent(response, "status"), "");
    json_t *job;
    size_t i;
    json_array_foreach (hpt_json_at(response, "/body/jobs"), i, job) {
        const char *status = hpt_proxy_job_status(job);
        if (*wanted && *status && !g_str_equal(status, wanted))
            return hpt_expect("/body/jobs/*/status", json_string(wanted), json_string(status),
                              "only jobs with the status asked for should be listed");
    }
    return hpt_pass();
}

/* A service may lay a block over the stored one, so other keys than those sent prove nothing. */
hpt_verdict hpt_check_blocks(const json_t *response)
{
    hpt_verdict verdict = hpt_pass();
    const char *name, *key;
    json_t *sent, *value;
    json_object_foreach (hpt_json_at(hpt_example_of(response).sent, "/body"), name, sent) {
        json_t *stored = json_object_get(json_object_get(response, "body"), name);
        if (!stored || !g_str_has_suffix(name, "_config"))
            continue;
        json_auto_t *expected = json_object(), *shown = json_object();
        json_object_foreach (sent, key, value) {
            json_object_set(expected, key, value);
            json_object_set(shown, key, json_object_get(stored, key));
        }
        g_autofree char *path = g_strconcat("/body/", name, NULL);
        verdict =
            hpt_then(verdict, hpt_expect(path, json_incref(expected), json_incref(shown),
                                         "the response's %s should have what was sent", name));
    }
    return verdict;
}

/* The first item with the same query as this one, which may be itself. */
static size_t first_like(const json_t *items, size_t at)
{
    size_t first = 0;
    while (first < at && !hpt_same_query(hpt_json_text(json_array_get(items, first), "/query"),
                                         hpt_json_text(json_array_get(items, at), "/query")))
        first++;
    return first;
}

/* An item whose query is taken is refused, or replaces that config. It makes no second one. */
static hpt_verdict check_item_status(const json_t *items, const json_t *results, size_t at)
{
    size_t first = first_like(items, at);
    const json_t *result = json_array_get(results, at), *id = hpt_json_at(result, "/item/id");
    int status = hpt_status(result);
    bool replaced = id ? hpt_json_equal(id, hpt_json_at(json_array_get(results, first), "/item/id"))
                       : status != 201;
    if (first == at ? status / 100 == 2 : status / 100 == 4 || (status / 100 == 2 && replaced))
        return hpt_pass();
    return hpt_expect("/body/results/*/status",
                      json_string(first == at ? "a 2xx" : "a 4xx, or the earlier config"),
                      json_integer(status),
                      "item %zu should make a config exactly if its query is free", at + 1);
}

static bool was_replaced(const json_t *items, const json_t *results, size_t at)
{
    for (size_t later = at + 1; later < json_array_size(items); later++)
        if (first_like(items, later) == first_like(items, at) &&
            hpt_status(json_array_get(results, later)) / 100 == 2)
            return true;
    return false;
}

hpt_verdict hpt_check_batch(const json_t *response)
{
    const json_t *items = hpt_sent(response, "items"),
                 *results = hpt_json_at(response, "/body/results");
    hpt_verdict verdict = check_one_each(items, results, "item of a batch");
    for (size_t i = 0; verdict.outcome == HPT_PASS && i < json_array_size(results); i++) {
        json_t *query = hpt_json_at(json_array_get(results, i), "/item/query");
        /* A retry collides with what its first attempt made. */
        if (!hpt_example_of(response).retried)
            verdict = check_item_status(items, results, i);
        if (query && !was_replaced(items, results, i))
            verdict = hpt_then(
                verdict, hpt_expect("/body/results/*/item/query",
                                    json_incref(hpt_json_at(json_array_get(items, i), "/query")),
                                    json_incref(query), "results should be in the items' order"));
    }
    return verdict;
}

hpt_verdict hpt_check_page(const json_t *response)
{
    const json_t *limit = hpt_sent(response, "limit");
    json_t *next = hpt_json_at(response, "/body/next_cursor");
    json_int_t count = (json_int_t)json_array_size(hpt_json_at(response, "/body/items"));
    hpt_verdict listing = hpt_check_listing(&(hpt_listing){"/items", "/id"}, response);
    if (!json_is_string(next) || count >= json_integer_value(limit))
        return listing;
    return hpt_then(listing,
                    hpt_expect("/body/next_cursor", json_null(), json_incref(next),
                               "a page that is not full is the last, and should have no cursor"));
}
