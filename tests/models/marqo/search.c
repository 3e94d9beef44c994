#include "models/marqo/search.h"
#include "models/marqo/support.h"

static const char scene[] =
    "{'documents': {'a': {'_id': 'a', 'color': 'red', 'productCollections': ['sale']},"
    "               'b': {'_id': 'b', 'productCollections': ['sale']},"
    "               'c': {'_id': 'c', 'color': 'red'}, 'd': {'_id': 'd'}},"
    " 'filter': 'NOT _id:d', 'profiles': {'all': {}},"
    " 'configs': [{'query': 'Red', 'search_config': {'filter': 'color:red'}}],"
    " 'views': [{'context': 'search', 'trigger': 'pin', 'pins': ["
    "              {'document_id': 'a', 'position': 9}, {'document_id': 'd', 'position': 2},"
    "              {'document_id': 'c', 'position': 1}]},"
    "           {'context': 'search', 'trigger': 'hide', 'exclusions': ['a'],"
    "            'pins': [{'document_id': 'a', 'position': 1}]},"
    "           {'context': 'collection', 'trigger': 'SALE',"
    "            'pins': [{'document_id': 'b', 'position': 1}]}]}";

/* Each letter is a hit. */
static const struct {
    const char *request, *observed, *nearest;
} pages[] = {
    {"{}", "cab", "cab"},
    {"{}", "cad", "cab"},
    {"{}", "aab", "abc"},
    {"{'limit': 2}", "cb", "cb"},
    {"{'offset': 2}", "b", "b"},
    {"{'offset': 3}", "b", ""},
    {"{'profileId': 'all'}", "", "abcd"},
    {"{'profileId': 'unknown'}", "", "abc"},
    {"{'q': 'réd'}", "cab", "ca"},
    {"{'q': 'red', 'filter': 'NOT _id:a'}", "", "c"},
    {"{'q': 'PIN'}", "abc", "cba"},
    {"{'q': 'pin', 'profileId': 'all'}", "", "cdba"},
    {"{'q': 'pin', 'offset': 1, 'limit': 1}", "c", "b"},
    {"{'q': 'hide'}", "acb", "cb"},
    {"{'q': 'sale'}", "abc", "abc"},
    {"{'collectionName': 'sale'}", "ab", "ba"},
    {"{'collectionName': 'SALE'}", "b", ""},
};

static json_t *hits(const char *letters)
{
    json_t *page = json_array();
    for (; *letters; letters++)
        json_array_append_new(page, json_pack("{s:s#}", "_id", letters, 1));
    return page;
}

TEST_EACH(membership_and_pins_are_fixed_and_ranking_is_free, G_N_ELEMENTS(pages))
{
    json_t *request = literal(pages[_i].request);
    json_auto_t *observed = hits(pages[_i].observed), *nearest = hits(pages[_i].nearest);
    json_auto_t *page = (json_object_get(request, "collectionName")
                             ? hpt_browse_page
                             : hpt_search_page)(literal(scene), request, observed);
    g_autofree char *expected = hpt_json_dump(nearest);
    assert_json(page, expected);
}
