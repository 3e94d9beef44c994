#include "machines/compare/steps.h"
#include "machines/compare/nouns.h"
#include "machines/compare/own_data.h"
#include "support/test.h"
#include "util/json_edit.h"
#include "util/random_json.h"

/* A run that has made book1 with this id, and then read a body (taken). */
static hpt_transcript *run_of(int id, json_t *body)
{
    hpt_transcript *run = hpt_transcript_new();
    json_object_set_new(run->ids, "book1", json_integer(id));
    json_object_set_new(run->ids, "book2", json_integer(id + 1));
    hpt_recorded exchanges[] = {
        {g_intern_string("POST /books"),
         test_json("{'body': {'due': '2060-01-09T12:00:00Z', 'shop_id': 'a1'}}"),
         test_json("{'status': 201, 'body': {'created': '2026-01-01T00:00:00Z'}}"), .writes = true},
        {g_intern_string("GET /books/{id}"), json_pack("{s:{s:i}}", "path", "id", id),
         json_pack("{s:i, s:o}", "status", 200, "body", body)},
    };
    for (int at = 0; at < 2; at++) {
        hpt_recorded_step *step = hpt_transcript_step(run, at);
        step->rule = exchanges[at].operation;
        g_ptr_array_add(step->exchanges, g_memdup2(&exchanges[at], sizeof *exchanges));
    }
    return run;
}

/* On the reference book1 is 5 and book2 is 6. On the target they are 40 and 41. */
static const struct {
    const char *reference, *target, *signature;
} cases[] = {
    {"{'id': 5, 'sequel': 6}", "{'id': 40, 'sequel': 41}"},
    {"{'book_id': 5}", "{'book_id': 41}", "book.book_id"},
    {"{'owner_id': 1}", "{'owner_id': 9}"},
    {"{'plan_id': 'free'}", "{'plan_id': 'paid'}", "book.plan_id"},
    {"{'shop_id': 'a1'}", "{'shop_id': 'a2'}", "book.shop_id"},
    {"{'id': 5}", "{'id': '40'}", "id has another type"},
    {"{'text': 'no book 5 here'}", "{'text': 'no book 40 here'}"},
    {"{'text': 'at most 100'}", "{'text': 'at most 50'}", "book.text"},
    {"{'link': 'http://a:1/books/5?x'}", "{'link': 'https://b/books/40?x'}"},
    {"{'link': '/books/5'}", "{'link': '/books/41'}", "book.link"},
    {"{'at': '2026-01-01T00:00:07Z'}", "{'at': '2026-01-01T01:00:09.25+01:00'}"},
    {"{'at': 'Thu, 01 Jan 2026 00:00:07 GMT'}", "{'at': 'Thu, 01 Jan 2026 00:00:09 GMT'}"},
    {"{'at': 1767225600123}", "{'at': 1767225604567}"},
    {"{'at': 1767225600}", "{'at': 1767225600000}", "times have another form"},
    {"{'at': '2026-01-01T00:00:07Z'}", "{'at': '2026-01-01T00:00:07'}", "times have another form"},
    {"{'ends': '2026-01-31T00:00:00Z'}", "{'ends': '2026-01-08T00:00:00Z'}", "book.ends"},
    {"{'shown': '2060-01-09T12:00:00Z'}", "{'shown': '2060-01-09T12:00:01Z'}", "book.shown"},
    {"{'at': null}", "{'at': '2026-01-01T00:00:07Z'}", "book.at"},
    {"{'took': 1}", "{'took': 30}"},
    {"{'price': 1}", "{'price': 1.0}"},
    {"{'tags': ['a', 'b', 'a']}", "{'tags': ['a', 'b']}", "book.tags"},
    {"{'tags': ['a', 'b']}", "{'tags': ['b', 'a']}", "book.tags"},
    {"{'parts': [{'id': 5, 'n': 1}, {'id': 6, 'n': 2}]}",
     "{'parts': [{'id': 40, 'n': 1}, {'id': 41, 'n': 3}]}", "part.n"},
    {"{'a': 1, 'b': 2, 'c': 3}", "{'a': 1, 'b': 2}", "c is missing"},
    {"{'a': 1, 'b': 2, 'c': 3}", "{'data': {'a': 1, 'b': 2, 'c': 3}}", "body has another type"},
};

TEST_EACH(what_the_server_chooses_is_no_difference_and_all_else_is_one, G_N_ELEMENTS(cases))
{
    g_autoptr(hpt_transcript) reference = run_of(5, test_json(cases[_i].reference)),
                              target = run_of(40, test_json(cases[_i].target));
    g_auto(hpt_contrast) contrast = hpt_contrast_of(reference, target);
    ck_assert_uint_eq(contrast.exchanges, 2);
    ck_assert_uint_eq(contrast.differences->len, cases[_i].signature != NULL);
    if (cases[_i].signature)
        ck_assert_str_eq(((hpt_difference *)contrast.differences->pdata[0])->signature +
                             strlen("regression "),
                         cases[_i].signature);
}

TEST_EACH(any_two_bodies_differ_only_where_their_paths_say_also_after_a_trace, 5)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int i = 0; i < 100; i++) {
        json_auto_t *ours = test_random_json(random, 3),
                    *theirs = i % 4 ? test_random_json(random, 3) : json_deep_copy(ours);
        g_autoptr(hpt_transcript) live = run_of(5, json_incref(ours)),
                                  target = run_of(40, json_incref(theirs));
        json_auto_t *saved = hpt_transcript_export(live, 2);
        g_autoptr(hpt_transcript) reference = hpt_transcript_import(saved, NULL);
        g_auto(hpt_contrast) contrast = hpt_contrast_of(reference, target);
        ck_assert_int_eq(contrast.differences->len == 0, hpt_json_equal(ours, theirs));
        for (guint at = 0; at < contrast.differences->len; at++) {
            const hpt_difference *each = contrast.differences->pdata[at];
            ck_assert_ptr_eq(hpt_json_at(each->reference->response, each->reference_path),
                             each->expected);
            ck_assert_ptr_eq(hpt_json_at(each->target->response, each->path), each->observed);
        }
    }
}

TEST(a_transcript_has_no_namespace_and_no_base_url)
{
    json_auto_t *namespaces = test_json("{'hpt-abcdefa-': true}"),
                *value = test_json("['hpt-abcdefn-a', 'HPT_ABCDEFA_B', 'hpt-zzzzzzn-a', "
                                   "'<http://h:1/v1/books>', '/v1/books', '/v10', '/a/v1/b']"),
                *placeless = hpt_placeless(value, &(hpt_whereabouts){"http://h:1/v1", namespaces});
    assert_json(placeless, "['hpt-xxxxxxx-a', 'HPT_XXXXXXX_B', 'hpt-zzzzzzn-a', "
                           "'<{url}/books>', '/books', '/v10', '/a/v1/b']");
}

TEST(a_shared_list_keeps_the_rows_with_our_names_or_our_ids_of_its_kind)
{
    json_auto_t *ids = test_json("{'book1': 5, 'shelf1': 6}"), *request = json_object(),
                *response = test_json("{'status': 200, 'body': {'items': [{'id': 4}, {'id': 5}, "
                                      "{'id': 6}, {'id': 7, 'title': 'hpt-xxxxxxx-a'}]}}");
    hpt_recorded list = {"GET /books", request, response};
    hpt_keep_own_data(&list, ids, false);
    assert_json(hpt_json_at(response, "/body/items"),
                "[{'id': 5}, {'id': 7, 'title': 'hpt-xxxxxxx-a'}]");
    ck_assert_int_eq(list.others, 2);
}

TEST(the_operations_of_one_resource_have_one_noun)
{
    static const char *const operations[] = {"GET /v1/books",     "PUT /shelves/{id}/books/{book}",
                                             "POST /books/batch", "POST /books/{id}/lend",
                                             "GET /books/count",  "POST /books:batchGet"};
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        ck_assert_str_eq(hpt_operation_noun(operations[i]), "book");
}
