#include "util/json_patch.h"
#include "util/random_json.h"

static const struct {
    const char *before, *patch, *after;
} patches[] = {
    {"{'a': [1, 3]}", "[{'op': 'add', 'path': '/a/1', 'value': 2}]", "{'a': [1, 2, 3]}"},
    {"{'a': [1]}", "[{'op': 'add', 'path': '/a/-', 'value': [2]}]", "{'a': [1, [2]]}"},
    {"{'a': [1]}", "[{'op': 'add', 'path': '/a/2', 'value': 2}]", NULL},
    {"{'a': [1, 2]}", "[{'op': 'remove', 'path': '/a/01'}]", NULL},
    {"{'a': [1]}", "[{'op': 'remove', 'path': '/a/-'}]", NULL},
    {"{}", "[{'op': 'add', 'path': '/a/b', 'value': 1}]", NULL},
    {"{}", "[{'op': 'add', 'path': '/a~1b~0', 'value': null}]", "{'a/b~': null}"},
    {"{}", "[{'op': 'add', 'path': 'a', 'value': 1}]", NULL},
    {"{}", "[{'op': 'add', 'path': '/a'}]", NULL},
    {"{}", "[{'op': 'replace', 'path': '/a', 'value': 1}]", NULL},
    {"{'a': 1}", "[{'op': 'replace', 'path': '', 'value': [2]}]", "[2]"},
    {"{'a': [1, 2, 3]}", "[{'op': 'move', 'from': '/a/0', 'path': '/a/2'}]", "{'a': [2, 3, 1]}"},
    {"{'a': [[1], [2]]}", "[{'op': 'move', 'from': '/a/0', 'path': '/a/0/0'}]", NULL},
    {"{'a': 1}", "[{'op': 'copy', 'from': '/a', 'path': '/b'}]", "{'a': 1, 'b': 1}"},
    {"{'a': 1}", "[{'op': 'test', 'path': '/a', 'value': 1.0}]", "{'a': 1}"},
    {"{'a': 1}", "[{'op': 'remove', 'path': '/a'}, {'op': 'test', 'path': '/a', 'value': 1}]",
     NULL},
    {"{'a': 1}", "[{'op': 'increment', 'path': '/a'}]", NULL},
    {"{'a': 1}", "{}", NULL},
};

TEST_EACH(a_patch_applies_whole_or_not_at_all, G_N_ELEMENTS(patches))
{
    json_auto_t *before = test_json(patches[_i].before), *patch = test_json(patches[_i].patch),
                *after = hpt_json_patched(before, patch);
    assert_json(before, patches[_i].before);
    if (patches[_i].after)
        assert_json(after, patches[_i].after);
    else
        ck_assert_ptr_null(after);
}

TEST(a_value_that_is_added_moved_and_removed_leaves_nothing_behind)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        json_auto_t *value = test_random_json(random, 3), *list = json_array();
        for (int i = g_rand_int_range(random, 0, 4); i > 0; i--)
            json_array_append_new(list, test_random_json(random, 2));
        g_autofree char *place = g_strdup_printf(
            "/list/%d", g_rand_int_range(random, 0, (int)json_array_size(list) + 1));
        json_auto_t *before = json_pack("{s:O}", "list", list),
                    *patch = json_pack("[{ss, ss, sO}, {ss, ss, ss}, {ss, ss, sO}, {ss, ss}]", "op",
                                       "add", "path", place, "value", value, "op", "move", "from",
                                       place, "path", "/aside", "op", "test", "path", "/aside",
                                       "value", value, "op", "remove", "path", "/aside"),
                    *after = hpt_json_patched(before, patch);
        ck_assert(hpt_json_equal(before, after));
    }
}
