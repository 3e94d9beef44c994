#include "engine/findings/campaign.h"

#include "engine/findings/finding.h"
#include "engine/findings/question_traces.h"
#include "engine/run/explore.h"
#include "engine/run/side_faults.h"

typedef struct queue {
    hpt_session *session;
    hpt_turns turns;
    gsize next; /* atomic */
} queue;

static void *work(void *data)
{
    queue *self = data;
    hpt_session *session = self->session;
    while (!hpt_session_stopped(session) && !hpt_session_time_is_up(session, HPT_PHASE_EXPLORING) &&
           !(session->options.fail_fast && hpt_results_have_findings(session->results))) {
        gsize job = (gsize)g_atomic_pointer_add(&self->next, 1), round = job / self->turns.count;
        if (round >= self->turns.rounds)
            break;
        self->turns.take(self->turns.data, job % self->turns.count, (unsigned)round);
    }
    return NULL;
}

void hpt_take_turns(hpt_session *session, hpt_turns turns)
{
    if (!turns.count)
        return;
    queue self = {session, turns};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 1; i < turns.workers; i++)
        g_ptr_array_add(others, g_thread_new("worker", work, &self));
    work(&self);
    for (guint i = 0; i < others->len; i++)
        g_thread_join(others->pdata[i]);
}

typedef struct campaign {
    hpt_session *session;
    hpt_rulebook *const *books;
} campaign;

static bool can_start(const hpt_rulebook *book)
{
    for (int i = 0; i < book->count; i++)
        if (!book->entries[i].use_count && !g_atomic_pointer_get(&book->entries[i].skipped))
            return true;
    return false;
}

static unsigned runs_of(const hpt_options *options, const hpt_rulebook *book)
{
    bool costly = book->machine->stateless && book->entries[0].rule->expensive;
    return costly ? options->expensive_runs : options->runs;
}

/*
 * Once a value is known to get lost, every run that meets that bug would wait out its deadline. So
 * runs are hurried in that view, and a new kind of slow failure must show again without the hurry.
 */
static hpt_failure *failure_of(hpt_session *session, hpt_run *run)
{
    g_autoptr(hpt_failure) failure = g_steal_pointer(&run->failure);
    if (!failure || !run->scope.hurried_view || !hpt_failure_is_slow(failure))
        return g_steal_pointer(&failure);
    if (hpt_results_knows(session->results, hpt_failure_signature(failure)) &&
        !hpt_results_unsteady(session->results, failure))
        return NULL;
    g_autoptr(hpt_run) again = hpt_run_new_shrinking(session, failure->sequence->book);
    hpt_run_sequence(again, failure->sequence);
    hpt_run_end(again);
    return g_steal_pointer(&again->failure);
}

/* They wait for the end, since a loose document has dozens, and shrinking those would eat the time.
 */
static void investigate_side_faults(hpt_session *session)
{
    for (hpt_failure *failure; (failure = hpt_side_faults_next(session->results));)
        hpt_investigate(session, failure, 0);
}

static void play_run(hpt_session *session, hpt_rulebook *book, uint64_t number)
{
    uint64_t stream = (uint64_t)g_str_hash(book->machine->name) << 32 | number;
    g_autoptr(hpt_random) random = hpt_random_new(session->options.seed, stream);
    g_autoptr(hpt_run) run = hpt_run_new(session, book);
    run->scope.hurried_view = g_atomic_pointer_get(&book->lost_view);
    run->draws_simplest = book->opens_simplest && !number;
    hpt_explore(run, random, book->machine->stateless ? 1 : session->options.steps);
    hpt_run_end(run);

    g_atomic_pointer_add(&book->runs, 1);
    if (run->undecided && can_start(book) && !hpt_session_stopped(session)) {
        g_atomic_pointer_add(&book->inconclusive, 1);
        if (!run->quietly)
            hpt_session_warn(session, "%s: a run was inconclusive: %s", book->machine->name,
                             run->undecided);
    }
    hpt_failure *failure = failure_of(session, run);
    if (failure && failure->expired_view)
        g_atomic_pointer_set(&book->lost_view, failure->expired_view);
    /* Each further sight of a known hang would cost its timeouts again. */
    hpt_entry *hangs = failure && hpt_failure_is(failure, HPT_CHECK_TIMEOUT) &&
                               hpt_results_explain(session->results, failure)
                           ? failure->sequence->steps[failure->sequence->count - 1].entry
                           : NULL;
    hpt_investigate(session, failure, run->scope.requests - run->requests_at_failure);
    if (hangs)
        hpt_entry_skip(hangs, "it keeps timing out");
    if (session->options.fail_fast)
        investigate_side_faults(session);
    if (session->hooks.ran)
        session->hooks.ran(session->hooks.data, book);
}

void hpt_campaign_run(hpt_session *session, hpt_rulebook *book, unsigned number)
{
    if (can_start(book))
        play_run(session, book, number);
}

/* Each machine starts at another shard, so that a few runs of many machines spread evenly too. */
static bool in_shard(const hpt_options *options, gsize machine, gsize number)
{
    return !options->shards || (machine + number) % options->shards == options->shard - 1;
}

static void take_turn(void *data, size_t machine, unsigned number)
{
    const campaign *self = data;
    const hpt_options *options = &self->session->options;
    hpt_rulebook *book = self->books[machine];
    if (in_shard(options, machine, number) && number < runs_of(options, book) && can_start(book))
        play_run(self->session, book, number);
}

void hpt_campaign(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    const hpt_options *options = &session->options;
    unsigned workers = options->workers;
    for (size_t i = 0; i < count; i++) {
        books[i]->in_campaign = true;
        /* A child would inherit the locks that other workers hold, and wait for them forever. */
        if (books[i]->machine->forked)
            workers = 1;
    }
    hpt_take_turns(session, (hpt_turns){count, MAX(options->runs, options->expensive_runs), workers,
                                        take_turn, &(campaign){session, books}});
    investigate_side_faults(session);
    hpt_investigate_questions(session);
    for (size_t i = 0; i < count; i++)
        if (hpt_rulebook_is_starved(books[i]))
            hpt_session_warn(session,
                             "%s: %zu of %zu draws were discarded; build the values that "
                             "it needs instead of filtering for them",
                             books[i]->machine->name, books[i]->discards,
                             books[i]->discards + books[i]->draws);
}

void hpt_follow_lead(hpt_session *session, const hpt_sequence *sequence)
{
    if (hpt_session_stopped(session) || hpt_session_time_is_up(session, HPT_PHASE_SHRINKING))
        return;
    g_autoptr(hpt_run) run = hpt_run_new_shrinking(session, sequence->book);
    run->gathers = true;
    hpt_run_sequence(run, sequence);
    hpt_run_end(run);
    hpt_investigate(session, g_steal_pointer(&run->failure),
                    run->scope.requests - run->requests_at_failure);
    investigate_side_faults(session);
    hpt_investigate_questions(session);
}
