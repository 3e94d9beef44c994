#include "models/store/store.h"
#include "support/test.h"

static hpt_store store;

/* A box with one item in it, which was created with these fields. */
static void begin(const char *fields)
{
    static json_t *kinds;
    json_decref(kinds);
    json_decref(store.model);
    kinds =
        test_json("{'box': {'id': 'id', 'fields': {'a': {}}},"
                  " 'item': {'id': 'id', 'nested': true, 'fields': {'a': {}, 'b': {'default': 1},"
                  "          'slug': {'slug': true}, 'updated_at': {'kept': true}}}}");
    store = (hpt_store){hpt_store_new(), kinds};
    json_auto_t *box = test_json("[1]"), *item = test_json("[1, 7]"), *sent = test_json(fields);
    json_auto_t *none = json_object();
    hpt_store_create(store, "box", "box1", NULL, box, &(hpt_write){none});
    hpt_store_create(store, "item", "item1", "box1", item, &(hpt_write){sent});
}

static hpt_outcome outcome_of(hpt_verdict verdict)
{
    hpt_outcome outcome = verdict.outcome;
    hpt_verdict_clear(&verdict);
    return outcome;
}

static hpt_outcome reads(const char *label, const char *text)
{
    json_auto_t *item = text ? test_json(text) : NULL;
    return outcome_of(hpt_store_read(store, label, item, NULL));
}

static hpt_outcome lists(const char *parent, const char *text)
{
    json_auto_t *items = test_json(text);
    return outcome_of(hpt_store_list(store, "item", parent, items, true));
}

static void writes(const char *text, bool replaces)
{
    json_auto_t *fields = test_json(text);
    outcome_of(hpt_store_update(store, "item1", &(hpt_write){fields, .replaces = replaces}));
}

/* What was written, what was read, and what the user is told. */
static const char *const harmless[][3] = {
    {"{'a': ' x '}", "{'a': 'x'}", "trimmed"},
    {"{'a': 'Straße'}", "{'a': 'STRASSE'}", "letter case"},
    {"{'a': 'e\\u0301'}", "{'a': 'é'}", "normal form"},
    {"{'a': ['b', 'a', 'b']}", "{'a': ['a', 'b']}", "as a set"},
    {"{'a': '2020-01-01T01:00:00+01:00'}", "{'a': '2020-01-01T00:00:00.000Z'}", "same time"},
    {"{'a': 'Two Words'}", "{'a': 'two-words'}", "slug"},
    {"{'a': false}", "{}", "when it is empty"},
    {"{'a': null}", "{'a': 'usual'}", "when null is written"},
    {"{'a': 'x'}", "{'a': '123e4567-e89b-42d3-a456-426614174000'}", "value of its own"},
    {"{'a': 'A Title', 'slug': 'zzz'}", "{'a': 'A Title', 'slug': 'a-title'}", "derives"},
    {"{'updated_at': '2001-01-01'}", "{'updated_at': '2020-01-01'}", "timestamp"},
};

TEST_EACH(a_harmless_difference_passes_and_is_told, G_N_ELEMENTS(harmless))
{
    begin(harmless[_i][0]);
    ck_assert_int_eq(reads("item1", harmless[_i][1]), HPT_PASS);
    assert_contains(hpt_store_news(store), harmless[_i][2]);
}

static const char *const harmful[][2] = {
    {"{'a': 'x'}", "{}"},
    {"{'a': 'x'}", "{'a': null}"},
    {"{'a': 'abcdef'}", "{'a': 'abc'}"},
    {"{'a': 'a😀'}", "{'a': 'a'}"},
    {"{'a': '007'}", "{'a': 7}"},
    {"{'a': 0.125}", "{'a': 0.13}"},
    {"{'a': 9007199254740993}", "{'a': 9007199254740992}"},
    {"{'a': ['a', 'b']}", "{'a': ['a']}"},
    {"{'a': {'x': 1, 'y': 2}}", "{'a': {'x': 1}}"},
    {"{'a': '2020-01-01T01:00:00+01:00'}", "{'a': '2020-01-01T01:00:00Z'}"},
    {"{'a': false}", "{'a': null}"},
    {"{'b': 0}", "{'b': 1}"},
};

TEST_EACH(a_value_that_is_dropped_truncated_or_coerced_fails, G_N_ELEMENTS(harmful))
{
    begin(harmful[_i][0]);
    ck_assert_int_eq(reads("item1", harmful[_i][1]), HPT_FAIL);
}

TEST(only_a_value_that_was_once_true_may_be_late)
{
    begin("{'a': 'old'}");
    writes("{'a': 'new'}", false);
    ck_assert_int_eq(reads("item1", "{'a': 'old'}"), HPT_NOT_YET);
    ck_assert_int_eq(reads("item1", "{'a': 'other'}"), HPT_FAIL);
}

TEST(a_write_may_move_the_servers_fields_but_not_ours)
{
    begin("{'a': 'x'}");
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 1}"), HPT_PASS);
    writes("{}", false);
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 2}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 3}"), HPT_FAIL);
    writes("{}", false);
    ck_assert_int_eq(reads("item1", "{'a': '', 'b': 2}"), HPT_FAIL);
}

TEST(a_field_that_differs_between_two_reads_is_no_longer_checked)
{
    begin("{'a': 'x', 'b': 5}");
    json_auto_t *first = test_json("{'a': 'x', 'b': 6}"), *second = test_json("{'a': 'x', 'b': 7}");
    ck_assert_int_eq(outcome_of(hpt_store_read(store, "item1", first, second)), HPT_PASS);
    assert_contains(hpt_store_news(store), "item.b is not checked");
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 9}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'y', 'b': 9}"), HPT_FAIL);
}

TEST(a_replace_may_keep_what_it_leaves_out_unless_that_has_a_default)
{
    begin("{'a': 'x', 'b': 5}");
    writes("{}", true);
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 5}"), HPT_NOT_YET);
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 1}"), HPT_PASS);
}

TEST(after_an_action_the_next_read_is_taken_as_it_is)
{
    begin("{'a': 'x'}");
    hpt_store_act(store, "item1");
    ck_assert_int_eq(reads("item1", "{'a': 'y'}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'z'}"), HPT_FAIL);
}

TEST(a_child_goes_with_its_parent_though_its_id_may_be_used_again)
{
    begin("{'a': 'x'}");
    hpt_store_delete(store, "box1");
    ck_assert_int_eq(reads("item1", NULL), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'x'}"), HPT_NOT_YET);
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'deleted': true}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'theirs'}"), HPT_PASS);
    ck_assert(!hpt_store_is_ours(store, "item1"));
}

TEST(a_list_has_each_instance_once_among_other_peoples)
{
    begin("{'a': 'x'}");
    ck_assert_int_eq(lists("box1", "[{'id': 3}]"), HPT_NOT_YET);
    ck_assert_int_eq(lists("box1", "[{'id': 3}, {'id': 7}]"), HPT_PASS);
    ck_assert_int_eq(lists("box1", "[{'id': 7}, {'id': 7}]"), HPT_FAIL);
    ck_assert_int_eq(lists("box1", "[{'id': 7, 'a': 'y'}]"), HPT_FAIL);
    ck_assert_int_eq(lists("box1", "[]"), HPT_FAIL);
}

TEST(a_copy_has_its_sources_children_as_they_were)
{
    begin("{'a': 'x'}");
    json_auto_t *address = test_json("[2]"), *none = json_object();
    hpt_store_copy(store, "box1", "box2", NULL, address, &(hpt_write){none});
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'x'}]"), HPT_PASS);
    writes("{'a': 'y'}", false);
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'x'}]"), HPT_PASS);
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'y'}]"), HPT_FAIL);
}
