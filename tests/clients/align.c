/* Finding the catalog's parts in a message, and moving them. */
#include "clients/http/align.h"
#include "clients/http/places.h"
#include "engine/choices/random.h"
#include "openapi/document/catalog.h"
#include "support/test.h"
#include "util/likeness.h"

static const struct {
    const char *operation, *body, *places;
} answers[] = {
    {"list_forks", "{'items': [{'id': 'a', 'status': 'READY', 'updated_at': 'x'}]}", "{}"},
    {"list_forks", "[]", "{'/body/items': '/body'}"},
    {"list_forks", "{'errors': [], 'forks': []}", "{'/body/items': '/body/forks'}"},
    {"list_forks", "{'old': [], 'new': []}", "{}"},
    {"list_forks", "[{'node': {'id': 'a', 'status': 'READY'}}]",
     "{'/body/items': '/body', '/body/items/*': '/body/*/node'}"},
    {"get_fork", "{'status': 'ok', 'a': {'b': {'id': 'a', 'status': 'READY'}}}",
     "{'/body': '/body/a/b'}"},
    {"get_fork", "{'forkId': 'a', 'indexId': 'b', 'State': 'x', 'destinationName': 'c'}",
     "{'/body/id': '/body/forkId', '/body/status': '/body/State',"
     " '/body/target_index_name': '/body/destinationName'}"},
    {"get_fork", "{'source_id': 'a', 'target_id': 'b', 'status': 'READY'}", "{}"},
    {"get_fork", "{'message': 'a', 'status': 'READY'}", "{}"},
    {"list_query_configs", "{'data': [], 'meta': {'nextToken': null}}",
     "{'/body/items': '/body/data', '/body/next_cursor': '/body/meta/nextToken'}"},
    {"list_query_configs", "{'data': {'items': []}, 'meta': {'next_cursor': 'a'}}",
     "{'/body': '/body/data', '/body/next_cursor': '/body/meta/next_cursor'}"},
    {"set_up_index", "{'set_up': true, 'search_config': {'indexName': 1, 'pagination_config': {}}}",
     "{}"},
    {"set_up_index", "{'set_up': true, 'index_aliases': {'docReads': {}}}",
     "{'/body/index_aliases/doc_reads': '/body/index_aliases/docReads'}"},
};

TEST_EACH(a_part_is_found_where_it_clearly_is_and_nowhere_else, G_N_ELEMENTS(answers))
{
    g_autoptr(hpt_document) catalog = hpt_catalog_load("admin_lambda");
    const char *id = answers[_i].operation;
    g_autoptr(hpt_outline) ours =
        hpt_outline_of_answer(hpt_document_find(catalog, id), "searchconfig");
    json_auto_t *places = json_object(), *settled = json_object(),
                *message = json_pack("{s:o}", "body", test_json(answers[_i].body));
    ck_assert_ptr_null(hpt_align(&(hpt_alignment){places, settled, .context = id}, ours, message));
    assert_json(places, answers[_i].places);
}

/* The value (new) with its keys in a style, by code that shares nothing with places.c. */
static json_t *restyled(json_t *value, const char *style)
{
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, restyled(member, style));
    json_object_foreach (value, key, member) {
        g_autofree char *other = hpt_name_restyle(key, style);
        json_object_set_new(copy, other, restyled(member, style));
    }
    return copy;
}

/* The body (new) as a service with a seed's habits would give it. */
static json_t *disguised(json_t *body, hpt_random *random)
{
    static const char *const styles[] = {"snake", "camel", "kebab", "pascal"};
    json_t *shown = restyled(body, styles[hpt_random_index(random, G_N_ELEMENTS(styles))]);
    json_auto_t *list = json_incref(json_object_iter_value(json_object_iter(shown)));
    if (json_object_size(shown) == 1 && json_is_array(list) && hpt_random_index(random, 2)) {
        json_decref(shown);
        shown = hpt_random_index(random, 2) ? json_incref(list) : json_pack("{s:O}", "rows", list);
    }
    for (size_t envelopes = hpt_random_index(random, 3); envelopes; envelopes--)
        shown = json_pack("{s:o}", "payload", shown);
    return shown;
}

TEST_EACH(every_answer_of_the_catalog_comes_back_from_a_disguise_and_goes_into_it_again, 12)
{
    g_autoptr(hpt_document) catalog = hpt_catalog_load("admin_lambda");
    hpt_random *random = hpt_random_new((uint64_t)_i, 0);
    for (size_t i = 0; i < catalog->operation_count; i++) {
        const hpt_operation *operation = &catalog->operations[i];
        g_autoptr(hpt_outline) ours = hpt_outline_of_answer(operation, NULL);
        json_auto_t *plain = hpt_outline_specimen(ours);
        /* An export has no field to be known by but its two objects. */
        if (!json_object_size(plain) || g_str_has_prefix(operation->id, "export"))
            continue;
        json_auto_t *live = json_pack("{s:o}", "body",
                                      disguised(json_object_get(plain, "body"), random)),
                    *before = json_deep_copy(live), *places = json_object(),
                    *settled = json_object();
        hpt_align(&(hpt_alignment){places, settled, .context = operation->id}, ours, live);
        g_autofree char *stray = NULL, *shown = hpt_json_dump(live);
        json_auto_t *reversed = hpt_map_reversed(places),
                    *back = hpt_places_move(live, reversed, NULL, &stray),
                    *again = hpt_places_move(plain, places, NULL, &stray);
        ck_assert_msg(hpt_json_equal(back, plain) && !stray, "%s: %.900s", operation->id, shown);
        ck_assert_msg(hpt_json_equal(again, before), "%s: %.900s", operation->id, shown);
        ck_assert(hpt_json_equal(live, before));
    }
    hpt_random_free(random);
}

TEST(places_must_start_at_the_message_and_agree_in_their_arrays)
{
    ck_assert(hpt_places_match("/body/items/*/id", "/body/*/key"));
    ck_assert(hpt_places_match("/body/next_cursor", "/headers/x-next"));
    ck_assert(!hpt_places_match("/items", "/data"));
    ck_assert(!hpt_places_match("/body/items/*/id", "/body/id"));
    ck_assert(!hpt_places_match("/body/id", "/body/0/id"));
}
