#include "models/marqo/filter.h"
#include "support/test.h"

static const char shoe[] = "{'_id': 'a', 'color': 'navy blue', 'price': 10, 'sale': true,"
                           " 'tags': ['new', 'a:b'], 'size': '10'}";

static const struct {
    const char *filter;
    bool passes;
} verdicts[] = {
    {"_id:a", true},
    {"_id:A", false},
    {"color:navy", false},
    {"color:(navy blue)", true},
    {"color:navy\\ blue", true},
    {"price:10.0", true},
    {"size:10.0", false},
    {"sale:true", true},
    {"sale:false", false},
    {"tags:new", true},
    {"tags:a\\:b", true},
    {"price:[10 TO 10]", true},
    {"price:[* TO 9.99]", false},
    {"price:[0 TO *]", true},
    {"size:[0 TO *]", false},
    {"weight:[* TO *]", false},
    {"NOT weight:1", true},
    {"NOTE:a", false},
    {"NOT _id:a AND _id:b", false},
    {"_id:a OR _id:b AND _id:c", true},
    {"(_id:a OR _id:b) AND _id:c", false},
    {"NOT(_id:b OR _id:c)", true},
};

TEST_EACH(a_filter_is_judged_as_the_catalog_says, G_N_ELEMENTS(verdicts))
{
    json_auto_t *document = test_json(shoe);
    ck_assert_msg(hpt_filter_parses(verdicts[_i].filter), "%s", verdicts[_i].filter);
    ck_assert_msg(hpt_filter_passes(verdicts[_i].filter, document, true) == verdicts[_i].passes,
                  "%s", verdicts[_i].filter);
}

static const char *const broken[] = {
    "",     "color",  "color:",  ":red",       "a:b c:d",   "a:b AND", "(a:b",
    "a:b)", "a:(b c", "a:[1 2]", "a:[x TO 2]", "a:[1 TO 2", "NOT ",
};

TEST_EACH(a_broken_filter_does_not_parse_and_removes_nothing, G_N_ELEMENTS(broken))
{
    json_auto_t *document = test_json(shoe);
    ck_assert_msg(!hpt_filter_parses(broken[_i]), "%s", broken[_i]);
    ck_assert(hpt_filter_passes(broken[_i], document, true));
}

TEST(endless_nesting_is_refused)
{
    g_autofree char *nested = g_strnfill(1000000, '(');
    ck_assert(!hpt_filter_parses(nested));
}

static char *random_filter(GRand *random, int depth)
{
    if (depth == 0)
        return g_strdup(verdicts[g_rand_int_range(random, 0, G_N_ELEMENTS(verdicts))].filter);
    g_autofree char *left = random_filter(random, depth - 1);
    g_autofree char *right = random_filter(random, depth - 1);
    return g_strdup_printf("(%s) %s (%s)", left, g_rand_boolean(random) ? "AND" : "OR NOT", right);
}

TEST_EACH(de_morgans_law_holds, 20)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    json_auto_t *document = test_json(shoe);
    g_autofree char *a = random_filter(random, 2);
    g_autofree char *b = random_filter(random, 2);
    g_autofree char *both = g_strdup_printf("(%s) AND (%s)", a, b);
    g_autofree char *either_not = g_strdup_printf("NOT (%s) OR NOT (%s)", a, b);
    ck_assert(hpt_filter_passes(both, document, true) !=
              hpt_filter_passes(either_not, document, true));
}

TEST(case_counts_only_in_an_exact_filter)
{
    json_auto_t *document = test_json("{'color': 'Red'}");
    ck_assert(hpt_filter_passes("color:red", document, false));
    ck_assert(!hpt_filter_passes("color:red", document, true));
}
