#include "util/json_edit.h"

#include "support/test.h"

static const char *const merges[][3] = {
    {"{'a': {'b': {'c': 1}}}", "{'a': {'b': {'d': 2}}}", "{'a': {'b': {'c': 1, 'd': 2}}}"},
    {"{'a': [1, 2]}", "{'a': [2.0, 3, 3]}", "{'a': [1, 2, 3]}"},
    {"{'a': 1, 'b': {'c': 1}}", "{'a': null, 'b': false}", "{'a': null, 'b': false}"},
    {"{'a': [1], 'b': {'c': 1}}", "{'a': {'c': 1}, 'b': [1]}", "{'a': {'c': 1}, 'b': [1]}"},
    {"[1]", "[{'a': 1}]", "[1, {'a': 1}]"},
};

TEST_EACH(objects_merge_arrays_grow_and_the_rest_is_replaced, G_N_ELEMENTS(merges))
{
    json_auto_t *into = test_json(merges[_i][0]), *from = test_json(merges[_i][1]);
    hpt_json_merge(into, from);
    assert_json(into, merges[_i][2]);
}

TEST(a_merge_shares_nothing_with_its_source)
{
    json_auto_t *into = json_object(), *first = test_json("{'a': {'b': [1]}}"),
                *second = test_json("{'a': {'b': [2], 'c': 3}}");
    hpt_json_merge(into, first);
    hpt_json_merge(into, second);
    hpt_json_merge(into, NULL);
    assert_json(first, "{'a': {'b': [1]}}");
    assert_json(into, "{'a': {'b': [1, 2], 'c': 3}}");
}
