/* resources/description/recipe.c, as learning uses it. */
#include "resources/description/recipe.h"
#include "openapi/support.h"
#include "resources/description/load.h"
#include "util/random_json.h"

TEST_EACH(what_is_set_can_be_read_and_taken_out_without_a_trace, HPT_RECIPE_AFTER)
{
    json_auto_t *recipe = json_object();
    hpt_recipe_set(recipe, _i, "/body/a", json_true());
    hpt_recipe_set(recipe, _i, "/body/a", json_true());
    assert_json(hpt_recipe_get(recipe, _i),
                _i < HPT_RECIPE_VALUES ? "['/body/a']" : "{'/body/a': true}");
    ck_assert(hpt_recipe_at(recipe, _i, "/body/a") && !hpt_recipe_at(recipe, _i, "/body"));
    ck_assert(hpt_recipe_pins(recipe, "/body/a") ==
              (_i == HPT_RECIPE_VALUES || _i == HPT_RECIPE_PATTERNS));
    hpt_recipe_set(recipe, _i, "/body/a", NULL);
    assert_json(recipe, "{}");
    ck_assert_ptr_null(hpt_recipe_at(NULL, _i, "/body/a"));
}

TEST(forgetting_a_place_forgets_what_is_in_it_and_not_its_neighbours)
{
    json_auto_t *recipe =
        test_json("{'required': ['/body/a', '/body/ab'], 'ids': {'/body/a/0/b': 'book'}}");
    hpt_recipe_forget(recipe, "/body/a");
    assert_json(recipe, "{'required': ['/body/ab']}");
}

static const struct {
    const char *earlier, *later, *both;
} layers[] = {
    {"{'values': {'/body/a': [1], '/body/b': [2]}}", "{'ids': {'/body/a': 'book'}}",
     "{'values': {'/body/b': [2]}, 'ids': {'/body/a': 'book'}}"},
    {"{'required': ['/body/a']}", "{'values': {'/body/a': [1]}}",
     "{'required': ['/body/a'], 'values': {'/body/a': [1]}}"},
    {"{'required': ['/body/a']}", "{'never': ['/body/a']}", "{'never': ['/body/a']}"},
    {"{}", "{'only': ['/body/a'], 'values': {'/body/a': [1]}}",
     "{'only': ['/body/a'], 'values': {'/body/a': [1]}}"},
    {"{'after': [{'send': 'a'}], 'disposable': true}", "{'after': []}",
     "{'after': [], 'disposable': true}"},
};

TEST_EACH(a_later_recipe_wins_place_by_place, G_N_ELEMENTS(layers))
{
    json_auto_t *recipe = test_json(layers[_i].earlier), *later = test_json(layers[_i].later);
    hpt_recipe_lay_over(recipe, later);
    assert_json(recipe, layers[_i].both);
    hpt_recipe_lay_over(recipe, later);
    assert_json(recipe, layers[_i].both);
}

TEST(a_referent_has_a_resource_a_label_and_a_field)
{
    json_auto_t *texts = test_json("['book', 'book#2.slug']");
    hpt_referent plain = hpt_referent_of(json_array_get(texts, 0)),
                 full = hpt_referent_of(json_array_get(texts, 1));
    json_auto_t *parts = json_pack("[s, s, s, s, s, s]", plain.resource, plain.label, plain.field,
                                   full.resource, full.label, full.field);
    assert_json(parts, "['book', 'book', '', 'book', 'book#2', 'slug']");
}

static const char books[] = "openapi: 3.1.0\n"
                            "paths:\n"
                            " /books: {post: {responses: {201: {}}}}\n"
                            " /books/{id}: {get: {responses: {200: {}}}, delete: {}}\n";

/* Why (new) a recipe is refused, or "accepted". */
static char *refusal_of(const json_t *recipe)
{
    g_autoptr(hpt_document) document = test_document(books);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    bool is_accepted = hpt_recipe_check(resources, recipe, &error);
    ck_assert(is_accepted == !error);
    return g_strdup(error ? error->message : "accepted");
}

static const struct {
    const char *recipe, *says;
} checks[] = {
    {"{'required': ['/body', '/query/a'], 'ids': {'/body/a': 'book#2.slug'}, 'disposable': true,"
     " 'same': {'/body/id': '/path/id'}, 'patterns': {'/header/A': '^a$'},"
     " 'after': [{'send': 'POST /books', 'values': {'/body/a': 1}}]}",
     "accepted"},
    {"{'always': []}", "always"},
    {"{'seldom': '/body/a'}", "seldom"},
    {"{'never': ['/bodyguard']}", "never: \"/bodyguard\" must be a place"},
    {"{'unique': ['/query/']}", "unique: \"/query/\" must be a place"},
    {"{'values': {'/body/a': []}}", "values: /body/a must be a list"},
    {"{'patterns': {'/body/a': '('}}", "patterns: "},
    {"{'ids': {'/body/a': 'film'}}", "ids: /body/a must name a resource"},
    {"{'same': {'/body/a': 'id'}}", "same: \"id\" must be a place"},
    {"{'after': [{}]}", "send"},
    {"{'after': [{'send': 'POST /films'}]}", "after: the document has no operation"},
    {"{'after': [{'send': 'POST /books', 'values': {'a': 1}}]}", "after: \"a\" must be a place"},
};

TEST_EACH(an_ill_formed_recipe_is_refused_by_its_key, G_N_ELEMENTS(checks))
{
    json_auto_t *recipe = test_json(checks[_i].recipe);
    g_autofree char *refusal = refusal_of(recipe);
    assert_contains(refusal, checks[_i].says);
}

TEST(any_value_under_a_key_is_accepted_or_refused_by_that_key)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 240; i++) {
        const char *key = hpt_recipe_keys[i % HPT_RECIPE_KEYS];
        json_t *value = test_random_json(random, 2);
        json_auto_t *recipe = g_rand_boolean(random)
                                  ? json_pack("{s:o}", key, value)
                                  : json_pack("{s:{s:o}}", key, "/body/a", value);
        g_autofree char *refusal = refusal_of(recipe);
        if (!g_str_equal(refusal, "accepted"))
            assert_contains(refusal, key);
    }
}
