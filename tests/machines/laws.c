/* The laws and the store model together, with no server. */
#include "machines/laws/checks.h"
#include "machines/laws/table.h"
#include "support/test.h"

static hpt_traits box_fields[] = {{"a"}};
static hpt_traits item_fields[] = {{"a"},
                                   {"b"},
                                   {"slug", .is_slug = true},
                                   {"updated_at", .server_kept = true},
                                   {"pin", .maybe_write_only = true}};
static hpt_resource boxes = {"box"}, items = {"item"};
static const hpt_kind kinds[] = {
    {"box", "id", &boxes, box_fields, G_N_ELEMENTS(box_fields)},
    {"item", "id", &items, item_fields, G_N_ELEMENTS(item_fields), .nested = true},
};
static const hpt_kind *const box = &kinds[0], *const item = &kinds[1];
static hpt_store store = {NULL, kinds};

/* The law of the last verdict, or "". */
static char blamed[64];

static hpt_outcome outcome_of(hpt_verdict verdict)
{
    hpt_outcome outcome = verdict.outcome;
    g_strlcpy(blamed, hpt_json_text(verdict.detail, "/law"), sizeof blamed);
    hpt_verdict_clear(&verdict);
    return outcome;
}

static const hpt_law_step *step_of(const char *id, hpt_role role)
{
    HPT_EACH_LAW (law)
        for (const hpt_law_step *step = law->steps; step && step->weight; step++)
            if (g_str_equal(law->id, id) && step->role == role)
                return step;
    ck_abort_msg("%s has no such step", id);
}

/* A write with these fields, and with this address if it makes something. */
static hpt_outcome sends(hpt_role role, hpt_write_seen seen, const char *fields,
                         const char *address, const hpt_law_step *step)
{
    json_auto_t *sent = test_json(fields), *made = address ? test_json(address) : NULL;
    seen.store = store;
    seen.part =
        &(hpt_part){&(hpt_operation){.method = "POST", .path = "/"}, role, seen.kind->resource};
    seen.write = (hpt_write){sent, .address = made, .replaces = role == HPT_ROLE_REPLACE};
    return outcome_of(hpt_laws_check_write(seen, step ? step->apply : NULL));
}

static void creates(const char *label, const char *fields, const char *address)
{
    sends(HPT_ROLE_CREATE, (hpt_write_seen){.kind = item, .label = label, .parent = "box1"}, fields,
          address, NULL);
}

/* A box with one item in it, which was created with these fields. */
static void begin(const char *fields)
{
    json_decref((json_t *)item_fields[1].default_value);
    item_fields[1].default_value = json_integer(1);
    item_fields[1].resets = true;
    json_decref(items.laws);
    items.laws = json_object();
    items.sent_at = boxes.sent_at = "";
    json_decref(store.model);
    store.model = hpt_store_new();
    sends(HPT_ROLE_CREATE, (hpt_write_seen){.kind = box, .label = "box1"}, "{}", "[1]", NULL);
    creates("item1", fields, "[1, 7]");
}

static hpt_outcome reads(const char *label, const char *text)
{
    json_auto_t *shown = text ? test_json(text) : NULL;
    return outcome_of(hpt_laws_check_read(store, label, shown, NULL));
}

static hpt_outcome lists(const char *parent, const char *text)
{
    json_auto_t *shown = test_json(text);
    return outcome_of(
        hpt_laws_check_list(store, item, parent, (hpt_result){.items = shown, .whole = true}));
}

static void writes(const char *text, bool replaces)
{
    sends(replaces ? HPT_ROLE_REPLACE : HPT_ROLE_PATCH,
          (hpt_write_seen){.kind = item, .label = "item1"}, text, NULL, NULL);
}

static void copies_the_box(void)
{
    sends(HPT_ROLE_COPY, (hpt_write_seen){.kind = box, .label = "box2", .source = "box1"}, "{}",
          "[2]", step_of("copy-is-independent", HPT_ROLE_COPY));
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
    ck_assert_int_eq(outcome_of(hpt_laws_check_read(store, "item1", first, second)), HPT_PASS);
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
    hpt_store_act(store, hpt_store_instance(store, "item1"));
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
    ck_assert_int_eq(lists("box1", "[{'id': 7}, {'id': 7}]"), HPT_NOT_YET);
    ck_assert_int_eq(lists("box1", "[{'id': 7, 'a': 'y'}]"), HPT_FAIL);
    ck_assert_int_eq(lists("box1", "[]"), HPT_FAIL);
}

TEST(a_copy_has_its_sources_children_as_they_were)
{
    begin("{'a': 'x'}");
    copies_the_box();
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'x'}]"), HPT_PASS);
    writes("{'a': 'y'}", false);
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'x'}]"), HPT_PASS);
    ck_assert_int_eq(lists("box2", "[{'id': 8, 'a': 'y'}]"), HPT_FAIL);
}

TEST(a_field_that_sounds_write_only_is_checked_once_a_read_has_shown_it)
{
    begin("{'pin': 'red'}");
    ck_assert_int_eq(reads("item1", "{}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'pin': 'hidden'}"), HPT_PASS);
    writes("{'pin': ''}", false);
    ck_assert_int_eq(reads("item1", "{'pin': ''}"), HPT_PASS);
    writes("{'pin': 'green'}", false);
    ck_assert_int_eq(reads("item1", "{'pin': ''}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'pin': 'green'}"), HPT_PASS);
    writes("{'pin': 'blue'}", false);
    ck_assert_int_eq(reads("item1", "{'pin': 'bl'}"), HPT_FAIL);
}

/* Each brings about a state in which item1 must not show another `a`, for one law's reason. */
static void patches_it(void)
{
    writes("{'a': 'z'}", false);
}

static void patches_another_field(void)
{
    writes("{'b': 1}", false);
}

static void is_refused_a_patch(void)
{
    sends(HPT_ROLE_PATCH, (hpt_write_seen){.kind = item, .label = "item1", .refused = true},
          "{'a': 'y'}", NULL, NULL);
}

static void creates_at_its_id(void)
{
    creates("item2", "{'a': 'y'}", "[1, 7]");
}

static void creates_another(void)
{
    creates("item2", "{'a': 'y'}", "[1, 8]");
}

static void patches_another(void)
{
    creates_another();
    sends(HPT_ROLE_PATCH, (hpt_write_seen){.kind = item, .label = "item2"}, "{}", NULL, NULL);
}

static void patches_it_elsewhere(void)
{
    sends(HPT_ROLE_PATCH, (hpt_write_seen){.kind = item, .label = "item1"}, "{'a': 'y'}", NULL,
          step_of("only-through-parent", HPT_ROLE_PATCH));
}

static const struct {
    void (*cause)(void);
    const char *law;
} causes[] = {
    {patches_it, "read-after-write"},
    {patches_another_field, "write-changes-only-what-it-names"},
    {patches_another, "write-changes-only-what-it-names"},
    {is_refused_a_patch, "refused-write-changes-nothing"},
    {creates_at_its_id, "create-disturbs-nothing"},
    {creates_another, "create-disturbs-nothing"},
    {patches_it_elsewhere, "only-through-parent"},
};

TEST_EACH(a_wrong_value_belongs_to_the_law_of_what_came_before, G_N_ELEMENTS(causes))
{
    begin("{'a': 'x'}");
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 1}"), HPT_PASS);
    causes[_i].cause();
    ck_assert_int_eq(reads("item1", "{'a': 'y', 'b': 1}"), HPT_FAIL);
    ck_assert_str_eq(blamed, causes[_i].law);
}

TEST_EACH(no_other_law_takes_up_the_fault_of_one_that_is_off, G_N_ELEMENTS(causes))
{
    begin("{'a': 'x'}");
    json_object_set_new(items.laws, causes[_i].law, json_false());
    ck_assert_int_eq(reads("item1", "{'a': 'x', 'b': 1}"), HPT_PASS);
    causes[_i].cause();
    ck_assert_int_eq(reads("item1", "{'a': 'y', 'b': 1}"), HPT_PASS);
    ck_assert_int_eq(reads("item1", "{'a': 'y', 'b': 1}"), HPT_PASS);
    ck_assert_int_eq(lists("box1", "[{'id': 7, 'a': 'y'}, {'id': 8}]"), HPT_PASS);
    ck_assert_int_eq(lists("box1", "[{'id': 7}, {'id': 7}]"), HPT_NOT_YET);
}

TEST(an_instance_that_went_missing_under_a_law_that_is_off_is_not_missed_again)
{
    begin("{'a': 'x'}");
    json_object_set_new(items.laws, "refused-write-changes-nothing", json_false());
    ck_assert_int_eq(reads("item1", "{'a': 'x'}"), HPT_PASS);
    is_refused_a_patch();
    ck_assert_int_eq(reads("item1", NULL), HPT_PASS);
    ck_assert_int_eq(lists("box1", "[]"), HPT_PASS);
}

TEST(a_copy_that_harms_or_follows_its_source_breaks_the_copy_law)
{
    begin("{'a': 'x'}");
    ck_assert_int_eq(lists("box1", "[{'id': 7}]"), HPT_PASS);
    copies_the_box();
    ck_assert_int_eq(lists("box1", "[]"), HPT_FAIL);
    ck_assert_str_eq(blamed, "copy-is-independent");
    sends(HPT_ROLE_PATCH, (hpt_write_seen){.kind = box, .label = "box2"}, "{'a': 'x'}", NULL, NULL);
    ck_assert_int_eq(reads("box2", "{'a': 'x'}"), HPT_PASS);
    sends(HPT_ROLE_PATCH, (hpt_write_seen){.kind = box, .label = "box1"}, "{'a': 'y'}", NULL, NULL);
    ck_assert_int_eq(reads("box2", "{'a': 'y'}"), HPT_FAIL);
    ck_assert_str_eq(blamed, "copy-is-independent");
}
