#include "models/marqo/assumptions.h"
#include "models/marqo/forks.h"
#include "models/marqo/indexes.h"
#include "models/marqo/settings.h"
#include "models/marqo/support.h"

static json_t *account_assuming(const char *assumptions)
{
    json_t *model = test_account("a");
    json_object_set(model, "assumptions", literal(assumptions));
    return model;
}

TEST_EACH(each_assumption_has_evidence_and_takes_its_alternatives_and_no_others, HPT_ASSUMPTIONS)
{
    const hpt_assumption *each = &hpt_assumptions[_i];
    g_autofree char *all = g_strconcat(each->alternatives ? each->alternatives : HPT_AS_CATALOG,
                                       " " HPT_UNKNOWN, NULL);
    g_auto(GStrv) words = g_strsplit(all, " ", -1);
    ck_assert(*each->about && *each->evidence);
    for (char **word = words; *word; word++) {
        json_auto_t *settled = json_pack("{s:s}", each->name, *word),
                    *departures = hpt_departures(settled);
        ck_assert(hpt_assumptions_check(settled, NULL));
        ck_assert_uint_eq(json_object_size(departures), word != words);
    }
    json_auto_t *wrong = json_pack("{s:s}", each->name, "perhaps");
    g_autoptr(GError) error = NULL;
    ck_assert(!hpt_assumptions_check(wrong, &error));
    ck_assert_ptr_nonnull(strstr(error->message, each->name));
}

TEST(an_alternative_changes_what_the_model_expects)
{
    json_auto_t *usual = account_assuming("{}"),
                *other = account_assuming("{'delete-missing-profile': 'succeeds'}");
    ck_assert_int_eq(hpt_model_delete_profile(usual, "a", "p"), 404);
    ck_assert_int_eq(hpt_model_delete_profile(other, "a", "p"), 204);
    ck_assert(!hpt_model_take_doubt(usual) && !hpt_model_take_doubt(other));
}

TEST(an_unknown_one_puts_in_doubt_only_the_steps_that_depend_on_it)
{
    json_auto_t *model = account_assuming("{'delete-missing-profile': 'unknown'}");
    hpt_model_save_profile(model, "a", "p", literal("{}"));
    hpt_model_delete_profile(model, "a", "p");
    ck_assert(!hpt_model_take_doubt(model));
    hpt_model_delete_profile(model, "a", "p");
    ck_assert(hpt_model_take_doubt(model));
    ck_assert(!hpt_model_take_doubt(model));
}

TEST(no_alternative_lets_a_completed_fork_be_aborted)
{
    json_auto_t *model =
        account_assuming("{'abort-after-cutover': 'accepted', 'repeated-move': 'succeeds'}");
    hpt_model_create_fork(model, "a", "b");
    hpt_model_move_fork(model, "b", "cutover");
    ck_assert_int_eq(hpt_model_try_move(model, "b", "cutover"), 200);
    ck_assert_int_eq(hpt_model_try_move(model, "b", "abort"), 200);
    hpt_model_move_fork(model, "b", "cleanup");
    ck_assert_int_eq(hpt_model_try_move(model, "b", "abort"), 409);
}
