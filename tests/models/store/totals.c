#include "models/store/totals.h"
#include "support/test.h"

#define OPEN "{'when': {'state': ['open']}, 'unless': {'state': ['closed']}}"
#define PRICED "{'sum': ['n', 'price'], 'when': {'kind': ['sale']}}"
#define SALE(n, price) "{'kind': 'sale', 'n': " #n ", 'price': " #price "}"

static const struct {
    const char *entry, *parts, *shown;
    bool fits;
} cases[] = {
    {"{}", "[]", "null", true},
    {"{}", "[]", "1", false},
    {"{}", "[]", "-1", false},
    {OPEN, "[{'state': 'open'}, {'state': 'closed'}]", "1", true},
    {OPEN, "[{'state': 'open'}, {'state': 'closed'}]", "2", false},
    {OPEN, "[{'state': 'open'}, {'state': 'stale'}]", "2", true},
    {OPEN, "[{'state': 'open'}, {'state': 'stale'}]", "0", false},
    {"{'when': {'done_at': [null]}}", "[{}]", "0", false},
    {PRICED, "[" SALE(2, '1.50') "]", "'3.00'", true},
    {PRICED, "[" SALE(2, '1.50') "]", "'1.50'", false},
    {PRICED, "[" SALE(1, 0.125) "]", "0.13", true},
    {PRICED, "[" SALE(1, 0.5) ", " SALE(1, 0.5) "]", "2", true},
    {PRICED, "[" SALE(1, null) "]", "7", true},
    {PRICED, "[" SALE(1, 1e12) "]", "7", true},
    {PRICED, "[{'kind': 'refund', 'n': 1, 'price': 5}]", "-5", true},
};

TEST_EACH(a_total_is_held_only_to_what_its_parts_settle, G_N_ELEMENTS(cases))
{
    json_auto_t *entry = test_json(cases[_i].entry), *parts = test_json(cases[_i].parts),
                *shown = test_json(cases[_i].shown);
    ck_assert_int_eq(hpt_total_allows(hpt_total_of(entry, parts, 0), shown), cases[_i].fits);
}

TEST(a_count_fits_whichever_of_the_untried_parts_are_in_it_and_no_other_does)
{
    static const char *const states[] = {"open", "closed", "stale"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    json_auto_t *entry = test_json(OPEN);
    for (int run = 0; run < 200; run++) {
        json_auto_t *parts = json_array();
        int counts[G_N_ELEMENTS(states)] = {0}, hidden = g_rand_int_range(random, 0, 2);
        for (int left = g_rand_int_range(random, 0, 8); left > 0; left--) {
            int state = g_rand_int_range(random, 0, G_N_ELEMENTS(states));
            counts[state]++;
            json_array_append_new(parts, json_pack("{s:s}", "state", states[state]));
        }
        hpt_total total = hpt_total_of(entry, parts, (size_t)hidden);
        for (int count = -1; count < 10; count++) {
            json_auto_t *shown = json_integer(count);
            ck_assert_int_eq(hpt_total_allows(total, shown),
                             count >= counts[0] && count <= counts[0] + counts[2] + hidden);
        }
    }
}
