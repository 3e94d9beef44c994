#include "util/json_pointer.h"
#include "util/random_json.h"

TEST(the_keys_of_a_pointer_are_unescaped_once)
{
    g_auto(GStrv) keys = hpt_pointer_keys("/a~1b/~01/0/"), none = hpt_pointer_keys("");
    g_autofree char *joined = g_strjoinv("|", keys);
    ck_assert_str_eq(joined, "a/b|~1|0|");
    ck_assert_uint_eq(g_strv_length(none), 0);
}

static const struct {
    const char *before, *pointer, *value, *after;
} puts_[] = {
    {"{'a': 1}", "/a", "2", "{'a': 2}"},
    {"{}", "/a/b", "1", "{'a': {'b': 1}}"},
    {"{}", "/a/0/b", "1", "{'a': [{'b': 1}]}"},
    {"{'a': 'text'}", "/a/b", "1", "{'a': {'b': 1}}"},
    {"{'a': [1, 2]}", "/a/1", "3", "{'a': [1, 3]}"},
    {"{'a': [1]}", "/a/1", "2", "{'a': [1, 2]}"},
    {"{'a': {}}", "/a/0", "1", "{'a': {'0': 1}}"},
    {"{}", "/a~1b", "null", "{'a/b': null}"},
    {"{}", "/", "1", "{'': 1}"},
    {"{'a': 1, 'b': 2}", "/a", NULL, "{'b': 2}"},
    {"{'a': [1, 2]}", "/a/0", NULL, "{'a': [2]}"},
    {"{'a': 1}", "/a/b", NULL, "{'a': 1}"},
    {"{}", "/a/b", NULL, "{}"},
    {"{'a': [1]}", "/a/b", NULL, "{'a': [1]}"},
};

TEST_EACH(a_put_changes_its_place_and_adds_the_way_to_it, G_N_ELEMENTS(puts_))
{
    json_auto_t *root = test_json(puts_[_i].before);
    hpt_json_put(root, puts_[_i].pointer, puts_[_i].value ? test_json(puts_[_i].value) : NULL);
    assert_json(root, puts_[_i].after);
}

TEST(the_leaves_are_the_scalars_and_the_empty_containers)
{
    json_auto_t *value = test_json("{'a': [1, {'b/c': null}], 'd': {}, 'e': []}"),
                *leaves = hpt_json_leaves(value, "/body");
    assert_json(leaves, "{'/body/a/0': 1, '/body/a/1/b~1c': null, '/body/d': {}, '/body/e': []}");
}

TEST(each_leaf_can_be_read_and_written_at_its_pointer)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        json_auto_t *root = json_pack("{s:o}", "body", test_random_json(random, 4)),
                    *leaves = hpt_json_leaves(root, "");
        const char *pointer;
        json_t *leaf;
        json_object_foreach (leaves, pointer, leaf) {
            ck_assert_ptr_eq(hpt_json_at(root, pointer), leaf);
            hpt_json_put(root, pointer, json_integer(42));
            assert_json(hpt_json_at(root, pointer), "42");
        }
        json_auto_t *after = hpt_json_leaves(root, "");
        ck_assert_uint_eq(json_object_size(after), json_object_size(leaves));
    }
}
