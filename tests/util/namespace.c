#include "util/namespace.h"
#include "util/random_json.h"

#define RUN "hpt-k3x9q2n-"

static const char *const spellings[HPT_SPELLINGS] = {
    "hpt-k3x9q2n-", "hpt_k3x9q2n_", "hptk3x9q2n", "HPT-K3X9Q2N-", "HPT_K3X9Q2N_", "HPTK3X9Q2N",
};

TEST_EACH(each_spelling_is_found_and_replaced_by_its_like, HPT_SPELLINGS)
{
    g_autofree char *spelled = hpt_spelled(RUN, _i), *drawn = hpt_spelled(HPT_NAMESPACE, _i);
    ck_assert_str_eq(spelled, spellings[_i]);
    json_auto_t *value = json_pack("{s:[s+]}", "names", drawn, "a"),
                *sent = hpt_namespace_replace(value, HPT_NAMESPACE, RUN),
                *expected = json_pack("{s:[s+]}", "names", spelled, "a");
    ck_assert(hpt_json_equal(sent, expected));
    ck_assert(hpt_namespace_within(sent, RUN) && !hpt_namespace_within(sent, HPT_NAMESPACE));
    ck_assert(!hpt_namespace_within(value, RUN));
}

TEST(a_namespace_in_a_key_counts)
{
    json_auto_t *value = test_json("{'hpt_k3x9q2n_a': 1}"),
                *drawn = hpt_namespace_replace(value, RUN, HPT_NAMESPACE);
    ck_assert(hpt_namespace_within(value, RUN));
    assert_json(drawn, "{'hpt_xxxxxxx_a': 1}");
}

TEST(the_namespace_of_another_run_is_not_ours)
{
    json_auto_t *value = test_json("['hpt-k3x9q2m-a', 'hpt-', 7, null]");
    ck_assert(!hpt_namespace_within(value, RUN));
    ck_assert(!hpt_namespace_within(NULL, RUN));
}

TEST(each_name_is_extended_once_in_its_own_spelling)
{
    json_auto_t *value = test_json("['hpt-xxxxxxx-a', 'HPT_XXXXXXX_A', 'hptxxxxxxxa', 'a']"),
                *longer = hpt_namespace_extend(value, "q");
    assert_json(longer, "['hpt-xxxxxxx-qa', 'HPT_XXXXXXX_QA', 'hptxxxxxxxqa', 'a']");
}

TEST(replacing_a_namespace_there_and_back_changes_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        g_autofree char *before = test_random_text(random, 3), *after = test_random_text(random, 3);
        json_auto_t *value = json_pack("[o, s++]", test_random_json(random, 3), before,
                                       spellings[i % HPT_SPELLINGS], after),
                    *there = hpt_namespace_replace(value, RUN, HPT_NAMESPACE),
                    *back = hpt_namespace_replace(there, HPT_NAMESPACE, RUN);
        ck_assert(!hpt_namespace_within(there, RUN));
        ck_assert(hpt_json_equal(back, value));
    }
}
