/* How many polls a wait takes, and how long after the work it ends. */
#include "engine/run/lag.h"
#include "support/clock.h"
#include "support/test.h"

#define SECOND ((int64_t)G_USEC_PER_SEC)

/* Waits for work that takes so long, and returns the polls. The session is not told yet. */
static unsigned wait_for(hpt_target *target, const char *view, int64_t work)
{
    hpt_wait wait = {view};
    while (hpt_poll(target, &wait) && wait.waited < work)
        continue;
    ck_assert_int_ge(wait.waited, work);
    return wait.polls;
}

static const struct {
    int64_t seconds;
    int side_by_side;
} loads[] = {{20, 1}, {20, 8}, {1500, 1}, {1500, 8}};

TEST_EACH(timed_work_needs_about_two_polls_alone_or_side_by_side, G_N_ELEMENTS(loads))
{
    json_auto_t *deadlines = test_json("{'work': 1800, 'default': 1}");
    g_autoptr(hpt_session) session = test_session((hpt_options){.deadlines = deadlines});
    hpt_scope scope;
    hpt_scope_init(&scope, session, NULL);
    int64_t work = loads[_i].seconds * SECOND;
    for (int round = 0; round < 12; round++) {
        g_autofree hpt_target *targets = g_new0(hpt_target, loads[_i].side_by_side);
        hpt_target quick = {&scope};
        for (int i = 0; i < loads[_i].side_by_side; i++) {
            targets[i].scope = &scope;
            unsigned polls = wait_for(&targets[i], "work: slow", work + i * work / 200);
            ck_assert_uint_le(polls, round ? 3 : 55);
            ck_assert_int_le(targets[i].waited, work + work / 4);
        }
        for (int i = 0; i < loads[_i].side_by_side; i++)
            hpt_target_clear(&targets[i]);
        ck_assert_uint_eq(wait_for(&quick, "work: quick", 0), 1);
        ck_assert_int_eq(quick.waited, 0);
        hpt_target_clear(&quick);
    }
    hpt_scope_clear(&scope);
}

TEST(one_slow_wait_is_soon_forgotten)
{
    json_auto_t *deadlines = test_json("{'work': 1800}");
    g_autoptr(hpt_session) session = test_session((hpt_options){.deadlines = deadlines});
    hpt_scope scope;
    hpt_scope_init(&scope, session, NULL);
    hpt_target target = {&scope};
    for (int round = 0; round < 8; round++)
        wait_for(&target, "work", (round == 2 ? 600 : 20) * SECOND);
    ck_assert_int_le(target.waited, 25 * SECOND);
    hpt_target_clear(&target);
    hpt_scope_clear(&scope);
}
