#include "engine/findings/campaign.h"

#include "engine/findings/finding.h"
#include "engine/findings/planned_runs.h"
#include "engine/findings/question_traces.h"
#include "engine/findings/shares.h"
#include "engine/run/baseline.h"
#include "engine/run/budget.h"
#include "engine/run/delete_races.h"
#include "engine/run/explore.h"
#include "engine/run/leases.h"
#include "engine/run/plan.h"
#include "engine/run/side_faults.h"

/* Races with deletes follow so many of a machine's runs after its first, and then a share. */
#define EARLY_DELETE_RACES 3
/* Their random numbers are those of no run. */
#define DELETE_RACE_STREAM (1U << 30)
/* Past this share of --max-time, shrinking would take the time that the random runs need. */
#define SHORT_OF_TIME 0.4

typedef struct campaign {
    hpt_session *session;
    hpt_rulebook *const *books;
} campaign;

static bool can_start(const hpt_rulebook *book, bool frugally)
{
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (!each->use_count && !g_atomic_pointer_get(&each->skipped) &&
            !(frugally && hpt_entry_is_costly(book, each)))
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
    if (!failure || !run->scope.hurried_view || !hpt_failure_is_slow(failure) ||
        hpt_baseline_mutes(session->results, failure->divergence))
        return g_steal_pointer(&failure);
    g_autofree char *cause = hpt_results_cause_of(session->results, hpt_failure_signature(failure));
    bool is_finding = g_strcmp0(cause, hpt_failure_signature(failure)) == 0 ||
                      hpt_results_explain(session->results, failure);
    if (is_finding && !hpt_results_unsteady(session->results, failure))
        return NULL;
    /* A race would hardly show again. It and a symptom get the full deadline once they have shrunk.
     */
    if ((cause && !is_finding) || hpt_failure_is(failure, HPT_CHECK_RACE)) {
        failure->was_hurried = true;
        return g_steal_pointer(&failure);
    }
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

static void look_into(hpt_session *session, hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    hpt_failure *failure = failure_of(session, run);
    if (failure && failure->expired_view)
        g_atomic_pointer_set(&book->lost_view, failure->expired_view);
    /* Each further sight of a known hang would cost its timeouts again. */
    hpt_entry *hangs = failure && hpt_failure_is(failure, HPT_CHECK_TIMEOUT) &&
                               hpt_results_explain(session->results, failure)
                           ? failure->sequence->steps[failure->sequence->count - 1].entry
                           : NULL;
    if (failure && hpt_side_faults_explain(session->results, failure))
        g_clear_pointer(&failure, hpt_failure_free);
    hpt_investigate(session, failure, run->scope.requests - run->requests_at_failure);
    if (hangs)
        hpt_entry_skip(hangs, "it keeps timing out");
    if (session->options.fail_fast)
        investigate_side_faults(session);
}

/* Counts a run that has ended, and looks into its failure. */
static void conclude_run(hpt_session *session, hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    g_atomic_pointer_add(&book->runs, 1);
    if (run->undecided && can_start(book, false) && !hpt_session_stopped(session)) {
        g_atomic_pointer_add(&book->inconclusive, 1);
        if (!run->quietly)
            hpt_session_warn(session, "%s: a run was inconclusive: %s", book->machine->name,
                             run->undecided);
    }
    look_into(session, run);
    if (session->hooks.ran)
        session->hooks.ran(session->hooks.data, book);
}

static void play_run(hpt_session *session, hpt_rulebook *book, unsigned number)
{
    g_autoptr(hpt_random) random = hpt_random_of_run(session, book, number);
    g_autoptr(hpt_run) run = hpt_run_new(session, book);
    run->scope.hurried_view = g_atomic_pointer_get(&book->lost_view);
    run->draws_simplest = book->opens_simplest && !number;
    run->means = book->budgeted ? HPT_MEANS_FRUGAL : HPT_MEANS_FRESH;
    run->random = random;
    run->gathers = true;
    if (!book->direct || !book->direct(run, number))
        hpt_explore(run, random, book->machine->stateless ? 1 : session->options.steps);
    hpt_run_end(run);
    if (run->sequence->count || !run->was_short)
        conclude_run(session, run);
}

void hpt_campaign_run(hpt_session *session, hpt_rulebook *book, unsigned number)
{
    if (can_start(book, false))
        play_run(session, book, number);
}

static void play_delete_races(hpt_session *session, hpt_rulebook *book, unsigned number)
{
    const hpt_options *options = &session->options;
    if (!number || options->race_share <= 0 || !hpt_has_delete_races(book) ||
        (options->fail_fast && hpt_results_have_findings(session->results)))
        return;
    /* Not earlier: to seed it takes as long as several steps do. */
    g_autoptr(hpt_random) random = hpt_random_of_run(session, book, DELETE_RACE_STREAM | number);
    if (number > EARLY_DELETE_RACES && !hpt_random_chance(random, options->race_share))
        return;
    g_autoptr(hpt_run) run = hpt_run_new(session, book);
    run->scope.hurried_view = g_atomic_pointer_get(&book->lost_view);
    hpt_play_delete_races(run, random);
    hpt_run_end(run);
    look_into(session, run);
}

static void take_turn(void *data, size_t machine, unsigned number)
{
    const campaign *self = data;
    hpt_session *session = self->session;
    const hpt_options *options = &session->options;
    hpt_rulebook *book = self->books[machine];
    bool leases = book->budgeted && book->machine->reset;
    if (!hpt_run_is_in_shard(options, machine, number) || number >= runs_of(options, book) ||
        !can_start(book, book->budgeted))
        return;
    if (leases)
        hpt_leases_lock(session);
    if (!leases || !options->lease_seconds || hpt_session_seconds(session) < options->lease_seconds)
        play_run(session, book, number);
    if (leases)
        hpt_leases_unlock(session);
    play_delete_races(session, book, number);
}

static void explain_unplayed(const hpt_session *session, hpt_rulebook *book,
                             const hpt_shares *shares)
{
    unsigned creations = 0;
    for (guint i = 0; i < shares->runs->len; i++) {
        const hpt_planned_run *each = &g_array_index(shares->runs, hpt_planned_run, i);
        creations += each->book == book ? each->creations : 0;
    }
    bool is_short = book->budgeted && !session->options.shards && creations < hpt_plan_needs(book);
    for (hpt_entry *each = book->entries; is_short && each < book->entries + book->count; each++)
        if (!each->ran && (each->creates || hpt_entry_is_costly(book, each)))
            hpt_entry_skip(each, HPT_OVER_BUDGET);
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
    g_auto(hpt_shares) shares =
        hpt_shares_of(options, books, count, hpt_budget_left(session, HPT_PHASE_EXPLORING));
    if (shares.leases)
        hpt_leases_allow(session, shares.leases);
    hpt_planned_runs *planned = hpt_planned_runs_begin(session, shares.runs, conclude_run);
    hpt_take_turns(session, (hpt_turns){count, MAX(options->runs, options->expensive_runs), workers,
                                        take_turn, &(campaign){session, books}});
    hpt_planned_runs_end(planned);
    for (size_t i = 0; i < count; i++)
        explain_unplayed(session, books[i], &shares);
    investigate_side_faults(session);
    hpt_investigate_questions(session);
    for (size_t i = 0; i < count; i++)
        if (hpt_rulebook_is_starved(books[i]))
            hpt_session_warn(session,
                             "%s: %zu of %zu generated values were discarded; build the values "
                             "that it needs instead of filtering for them",
                             books[i]->machine->name, books[i]->discards,
                             books[i]->discards + books[i]->draws);
}

static void play_lead(hpt_session *session, const hpt_sequence *sequence, bool waits)
{
    if (hpt_session_stopped(session) || hpt_session_time_is_up(session, HPT_PHASE_SHRINKING))
        return;
    g_autoptr(hpt_run) run = hpt_run_new_shrinking(session, sequence->book);
    run->gathers = true;
    hpt_run_sequence(run, sequence);
    hpt_run_end(run);
    if (waits && run->failure)
        hpt_side_faults_put_by(session->results, run->failure);
    if (waits)
        return;
    hpt_investigate(session, g_steal_pointer(&run->failure),
                    run->scope.requests - run->requests_at_failure);
    investigate_side_faults(session);
    hpt_investigate_questions(session);
}

void hpt_follow_lead(hpt_session *session, const hpt_sequence *sequence)
{
    play_lead(session, sequence, false);
}

void hpt_open_campaign_with(hpt_session *session, const hpt_sequence *sequence)
{
    const hpt_options *options = &session->options;
    play_lead(session, sequence,
              options->max_seconds && !options->fail_fast &&
                  hpt_session_seconds(session) > options->max_seconds * SHORT_OF_TIME);
}
