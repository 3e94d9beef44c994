#include "machines/stateless/stages.h"

#include "engine/findings/campaign.h"
#include "engine/run/baseline.h"
#include "engine/run/budget.h"
#include "engine/run/run.h"

/* Of --max-time. After that an operation gets no further rounds, since later stages had none. */
#define TIME_SHARE 0.5

struct hpt_stages {
    hpt_session *session;
    GArray *players;
    hpt_turn *turn;
    GThread *thread;
    bool is_short;     /* the budget may not reach to the end */
    GPtrArray *in_one; /* the players of the current stage */
};

hpt_sharing_cost hpt_stages_cost(const hpt_session *session, const GPtrArray *setups)
{
    hpt_sharing_cost alone = {0}, together = {0};
    for (guint i = 0; i < setups->len; i++) {
        const hpt_setup *setup = setups->pdata[i];
        if (!setup->stage || setup->skip)
            continue;
        alone.creations += setup->creations;
        alone.waits += setup->creations + setup->is_slow;
        together = (hpt_sharing_cost){setup->strategy->most_creations, setup->strategy->most_waits};
    }
    /* One is spare: for an instance that is lost, or that an invalid request makes. */
    unsigned rounds = session->options.expensive_runs;
    return (hpt_sharing_cost){MIN(alone.creations + 1, together.creations) * rounds,
                              MIN(alone.waits, together.waits) * rounds};
}

/*
 * What earlier examples left on a shared instance may be the cause of a failure, and its trace
 * would not show that. So a failure (taken) counts only as a fresh instance shows it.
 */
static hpt_failure *confirm(hpt_session *session, hpt_failure *failure)
{
    hpt_results *results = session->results;
    if (hpt_results_knows(results, hpt_failure_signature(failure)) ||
        hpt_baseline_mutes(results, failure->divergence))
        return failure;
    g_autoptr(hpt_failure) first = failure;
    g_autoptr(hpt_run) run = hpt_run_new_shrinking(session, first->sequence->book);
    hpt_pool *pool = run->scope.system;
    if (hpt_budget_left(session, HPT_PHASE_SHRINKING)) {
        hpt_pool_start_afresh(pool);
        hpt_run_sequence(run, first->sequence);
    }
    hpt_run_end(run);
    if (run->failure)
        return g_steal_pointer(&run->failure);
    if (run->undecided || !run->sequence->count || !run->sequence->steps[0].seen) {
        hpt_session_warn(session, "%s could not be tried on a fresh instance",
                         hpt_failure_signature(first));
        return g_steal_pointer(&first);
    }
    hpt_session_warn(session,
                     "%s: %s. That was on an instance which several operations share, and did not "
                     "happen on a new one",
                     run->scope.machine->name, hpt_json_text(first->divergence, "/message"));
    hpt_pool_promote(pool);
    return NULL;
}

static unsigned stage_of(const hpt_stages *self, const hpt_setup *setup)
{
    return self->is_short && setup->stage_if_short ? setup->stage_if_short : setup->stage;
}

static void take_turn(void *data, size_t place, unsigned round)
{
    const hpt_stages *self = data;
    hpt_session *session = self->session;
    hpt_player *player = self->in_one->pdata[place];
    double limit = session->options.max_seconds;
    bool is_late = limit > 0 && hpt_session_seconds(session) > limit * TIME_SHARE;
    if (round >= player->rounds || (round && is_late))
        return;
    unsigned spent = hpt_budget_spent(session, HPT_PHASE_EXPLORING);
    self->turn(session, player, round);
    /* It has many rounds because they are free, which they are not if its fixture does not last. */
    if (round && player->setup->is_repeatable &&
        hpt_budget_spent(session, HPT_PHASE_EXPLORING) > spent)
        player->rounds = round;
}

/* Creations wait side by side, unless they would race for the last of the budget. */
static void play_stage(hpt_stages *self, unsigned stage)
{
    g_autoptr(GPtrArray) in_one = self->in_one = g_ptr_array_new();
    unsigned rounds = 0, workers = 0;
    for (guint i = 0; i < self->players->len; i++) {
        hpt_player *player = &g_array_index(self->players, hpt_player, i);
        if (stage_of(self, player->setup) != stage)
            continue;
        g_ptr_array_add(in_one, player);
        rounds = MAX(rounds, player->rounds);
        workers += !self->is_short && !player->setup->is_repeatable;
    }
    hpt_take_turns(self->session,
                   (hpt_turns){in_one->len, rounds, MAX(workers, 1), take_turn, self});
}

static void *play_stages(void *data)
{
    hpt_stages *self = data;
    unsigned last = 0;
    for (guint i = 0; i < self->players->len; i++)
        last = MAX(last, stage_of(self, g_array_index(self->players, hpt_player, i).setup));
    for (unsigned stage = 1; stage <= last; stage++)
        play_stage(self, stage);
    return NULL;
}

hpt_stages *hpt_stages_begin(hpt_session *session, GArray *players, hpt_turn *turn)
{
    g_autoptr(GPtrArray) setups = g_ptr_array_new();
    for (guint i = 0; i < players->len; i++) {
        const hpt_player *player = &g_array_index(players, hpt_player, i);
        g_ptr_array_add(setups, (void *)player->setup);
        player->book->confirm = player->setup->borrows ? confirm : NULL;
    }
    hpt_stages *self = g_new(hpt_stages, 1);
    *self = (hpt_stages){session, players, turn,
                         .is_short = hpt_budget_left(session, HPT_PHASE_EXPLORING) <
                                     hpt_stages_cost(session, setups).creations};
    self->thread = players->len ? g_thread_new("stages", play_stages, self) : NULL;
    return self;
}

void hpt_stages_end(hpt_stages *stages)
{
    if (stages->thread)
        g_thread_join(stages->thread);
    g_array_unref(stages->players);
    g_free(stages);
}
