#include "engine/run/race.h"

#include "engine/run/order.h"
#include "engine/run/play.h"
#include "engine/run/worlds.h"
#include "util/json.h"

/* A fault's window may open at any point of a call, so branches often begin a little apart. */
#define TOGETHER_CHANCE 0.4
#define LONGEST_DELAY (G_USEC_PER_SEC / 2)
/* Steps that are run again mostly keep the delays that showed their fault, give or take. */
#define SAME_DELAY_CHANCE 0.6
#define JITTER 0.15

typedef struct race {
    hpt_record *records;
    int count;
    hpt_racer racers[HPT_MAX_RACERS];
    hpt_target targets[HPT_MAX_RACERS];
    int absent; /* atomic: branches not yet at the start */
    int ticks;  /* atomic */
} race;

typedef struct branch {
    race *race;
    int number;
    int delay;
    GThread *thread;
} branch;

/* The branches spin at the start, because waking from a sleep takes longer than many a window. */
static void *run_branch(void *data)
{
    const branch *mine = data;
    race *self = mine->race;
    g_atomic_int_add(&self->absent, -1);
    while (g_atomic_int_get(&self->absent))
        g_thread_yield();
    if (mine->delay)
        g_usleep((gulong)mine->delay);
    for (int i = 0; i < self->count; i++) {
        if (self->records[i].branch != mine->number)
            continue;
        self->racers[i].began = g_atomic_int_add(&self->ticks, 1);
        int64_t began = g_get_monotonic_time();
        json_t *seen = hpt_play_call(&self->targets[i], &self->racers[i].step);
        int64_t took = g_get_monotonic_time() - began;
        g_atomic_int_set(&self->records[i].entry->race_microseconds, (int)MIN(took, LONGEST_DELAY));
        self->racers[i].returned = g_atomic_int_add(&self->ticks, 1);
        self->records[i].service = self->targets[i].service;
        json_decref(self->records[i].seen);
        self->records[i].seen = seen ? seen : json_null();
    }
    return NULL;
}

/* How long the slowest call of the other branches took when it last raced. */
static int span_beside(const race *self, int number)
{
    int longest = 0;
    for (int i = 0; i < self->count; i++) {
        int took = g_atomic_int_get(&self->records[i].entry->race_microseconds);
        if (self->records[i].branch != number)
            longest = MAX(longest, took);
    }
    return longest;
}

/* Timing cannot be repeated anyway, so this takes nothing from the run's seeded choices. */
static void choose_delays(race *self)
{
    bool keeps = g_random_double() < SAME_DELAY_CHANCE,
         is_together = g_random_double() < TOGETHER_CHANCE;
    for (int i = 0; i < self->count; i++)
        keeps &= self->records[i].has_delay;
    int leader = self->records[g_random_int_range(0, self->count)].branch;
    int delays[HPT_MAX_BRANCHES + 1];
    for (const hpt_record *each = self->records; each < self->records + self->count; each++) {
        double share = g_random_double(); /* squared, since short delays matter most */
        delays[each->branch] =
            keeps ? (int)(each->delay * g_random_double_range(1 - JITTER, 1 + JITTER))
            : is_together || each->branch == leader
                ? 0
                : (int)(share * share * span_beside(self, each->branch));
    }
    for (hpt_record *each = self->records; each < self->records + self->count; each++) {
        each->has_delay = true;
        each->delay = delays[each->branch];
    }
}

static void call_all(race *self)
{
    branch branches[HPT_MAX_BRANCHES + 1] = {{0}};
    for (int i = 0; i < self->count; i++) {
        branch *each = &branches[self->records[i].branch];
        if (each->race)
            continue;
        *each = (branch){self, self->records[i].branch, self->records[i].delay};
        each->thread = g_thread_new("branch", run_branch, each);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++)
        if (branches[i].thread)
            g_thread_join(branches[i].thread);
}

/* Ends the run if a call failed outright or cannot be placed in an order. */
static void look_at_calls(hpt_run *run, race *self)
{
    for (int i = 0; i < self->count; i++)
        if (self->targets[i].verdict.outcome == HPT_SKIP)
            hpt_entry_skip(self->records[i].entry, HPT_MESSAGE(&self->targets[i].verdict));
    for (int i = 0; i < self->count && !run->over; i++)
        if (self->targets[i].verdict.outcome == HPT_FAIL)
            hpt_run_fail(run, &self->targets[i], self->racers[i].step.rule,
                         &self->targets[i].verdict);
    for (int i = 0; i < self->count && !run->over; i++) {
        const hpt_target *target = &self->targets[i];
        bool reads = self->records[i].entry->reads;
        if (target->gave_up || target->doubt || (target->uncertain && !reads))
            hpt_run_abandon(run, "a step of a race had no clear outcome");
        /* A read of several requests, such as a walk through pages, saw no one moment. */
        self->racers[i].seen = reads && target->successes > 1 ? NULL : self->records[i].seen;
    }
}

static void judge(hpt_run *run, race *self)
{
    hpt_orders orders = hpt_orders_search(run->worlds, self->racers, self->count);
    if (orders.unsure || json_array_size(orders.worlds) > HPT_MAX_WORLDS) {
        hpt_run_abandon(
            run, orders.unsure ? orders.unsure
                               : "after a race, the service could be in too many states to check");
    } else if (json_array_size(orders.worlds)) {
        json_array_clear(run->worlds);
        json_array_extend(run->worlds, orders.worlds);
    } else {
        hpt_verdict *nearest = &orders.nearest;
        if (nearest->check == HPT_CHECK_MODEL)
            json_object_set_new(nearest->detail, "message",
                                json_sprintf("these steps were sent at the same time, and no order "
                                             "of them explains the responses: %s",
                                             HPT_MESSAGE(nearest)));
        hpt_run_fail(run, &self->targets[orders.culprit], self->racers[orders.culprit].step.rule,
                     nearest);
    }
    hpt_orders_clear(&orders);
}

void hpt_race(hpt_run *run, int first, hpt_outcome *outcomes)
{
    race self = {&run->sequence->steps[first], run->sequence->count - first,
                 .absent = hpt_sequence_branches(run->sequence, first)};
    for (int i = 0; i < self.count; i++) {
        self.racers[i] =
            (hpt_racer){hpt_sequence_step(run->sequence, first + i), .outcome = HPT_INCONCLUSIVE,
                        .permits = run->scope.machine->permits};
        hpt_journal_unref(self.records[i].journal);
        self.records[i].journal = hpt_scope_journal(&run->scope, self.racers[i].step.rule);
        self.targets[i] =
            (hpt_target){&run->scope, .racing = true, .journal = self.records[i].journal};
    }
    choose_delays(&self);
    call_all(&self);
    look_at_calls(run, &self);
    if (!run->over)
        judge(run, &self);
    /* Whether a race can be judged is a matter of chance, and no cause for a warning. */
    run->quietly = run->undecided != NULL;
    for (int i = 0; i < self.count; i++) {
        outcomes[i] = self.racers[i].outcome;
        hpt_target_clear(&self.targets[i]);
    }
}
