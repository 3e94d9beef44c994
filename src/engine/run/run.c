#include "engine/run/run.h"

#include "engine/choices/choices.h"
#include "engine/run/budget.h"
#include "engine/run/child.h"
#include "engine/run/fresh_values.h"
#include "engine/run/leases.h"
#include "engine/run/play.h"
#include "engine/run/race.h"
#include "engine/run/worlds.h"
#include "util/json.h"

static hpt_run *begin(hpt_session *session, hpt_rulebook *book, hpt_phase phase)
{
    hpt_run *run = g_new0(hpt_run, 1);
    hpt_scope_init(&run->scope, session, book->machine);
    run->scope.phase = phase;
    run->sequence = hpt_sequence_new(book);
    run->instances = g_array_new(FALSE, TRUE, sizeof(hpt_instance_state));
    run->worlds = json_pack("[o]", hpt_rulebook_model(book));

    g_autoptr(hpt_journal) journal = hpt_scope_journal(&run->scope, NULL);
    hpt_target target = {&run->scope, .journal = journal};
    hpt_system_set_up(&target);
    run->set_up = hpt_journal_copy(journal);
    for (int i = 0; target.verdict.outcome == HPT_SKIP && i < book->count; i++)
        hpt_entry_skip(&book->entries[i], HPT_MESSAGE(&target.verdict));
    if (target.gave_up) {
        g_autofree char *reason =
            g_strconcat("set-up failed: ", HPT_MESSAGE(&target.verdict), NULL);
        hpt_run_abandon(run, reason);
    }
    hpt_target_clear(&target);
    return run;
}

hpt_run *hpt_run_new(hpt_session *session, hpt_rulebook *book)
{
    return begin(session, book, HPT_PHASE_EXPLORING);
}

hpt_run *hpt_run_new_shrinking(hpt_session *session, hpt_rulebook *book)
{
    hpt_run *run = begin(session, book, HPT_PHASE_SHRINKING);
    run->means = book->budgeted ? HPT_MEANS_LEASES : HPT_MEANS_FRESH;
    return run;
}

void hpt_run_end(hpt_run *run)
{
    hpt_target target = {&run->scope, .cleaning_up = true};
    if (!hpt_system_tear_down(&target) && !run->over && run->sequence->count)
        hpt_run_fail(run, &target, &(hpt_rule){HPT_TEAR_DOWN}, &target.verdict);
    hpt_target_clear(&target);
    hpt_scope_clean_up(&run->scope);
    hpt_leases_return(run);
    const hpt_referee *referee = &run->scope.session->referee;
    if (referee->end)
        referee->end(referee->data, run);
}

void hpt_run_free(hpt_run *run)
{
    hpt_scope_clear(&run->scope);
    hpt_sequence_free(run->sequence);
    g_array_unref(run->instances);
    json_decref(run->worlds);
    json_decref(run->set_up);
    json_decref(run->renewed);
    hpt_failure_free(run->failure);
    g_free(run->undecided);
    g_free(run);
}

static void check_invariants(hpt_run *run)
{
    const hpt_machine *machine = run->scope.machine;
    for (size_t i = 0; !run->over && i < machine->invariant_count; i++) {
        json_auto_t *args = json_object();
        hpt_record record = {0};
        hpt_step step = {&machine->invariants[i], args};
        if (hpt_worlds_allow(run->worlds, &step))
            hpt_play(run, &record, &step);
        json_decref(record.seen);
        hpt_journal_unref(record.journal);
        if (run->failure)
            json_object_set_new(run->failure->divergence, "invariant",
                                json_string(step.rule->name));
    }
}

static bool has_instances(const hpt_run *run, const hpt_record *plan)
{
    const hpt_entry *entry = plan->entry;
    for (int use = 0; use < entry->use_count; use++) {
        hpt_instance_state instance =
            plan->refs[use] < 0 ? HPT_INSTANCE_NONE : HPT_INSTANCE(run, plan->refs[use]);
        bool may_be_deleted = run->scope.machine->uses_deleted ||
                              (entry->rule->revives && use == entry->use_count - 1);
        if (instance == HPT_INSTANCE_NONE || (instance == HPT_INSTANCE_DELETED && !may_be_deleted))
            return false;
    }
    return true;
}

/* Gives the latest step its arguments, and asks its precondition before and after. */
static bool prepare(hpt_run *run)
{
    int at = run->sequence->count - 1;
    hpt_record *record = &run->sequence->steps[at];
    hpt_step step = hpt_sequence_step(run->sequence, at);
    step.args = NULL;
    if (!hpt_worlds_allow(run->worlds, &step))
        return false;
    if (run->random && step.rule->suits && !step.rule->suits(json_array_get(run->worlds, 0), &step))
        return false;
    if (!record->args || record->redraw) {
        g_autoptr(hpt_choice_sequence) script = hpt_choice_sequence_ref(record->chosen);
        g_autoptr(hpt_choices) choices = run->random && !run->draws_simplest
                                             ? hpt_choices_random(run->random)
                                             : hpt_choices_scripted(script);
        bool drawn = hpt_sequence_draw(run->sequence, at, choices, json_array_get(run->worlds, 0));
        if (run->random)
            g_atomic_pointer_add(
                drawn ? &run->sequence->book->draws : &run->sequence->book->discards, 1);
        if (run->random && !drawn)
            g_atomic_pointer_add(&record->entry->discards, 1);
        if (!drawn)
            return false;
    }
    if (run->fresh)
        hpt_fresh_values_apply(run, at);
    step.args = record->args;
    return hpt_worlds_allow(run->worlds, &step) &&
           hpt_worlds_permit(run->worlds, run->scope.machine, &step);
}

static void update_instances(hpt_run *run, int at)
{
    const hpt_record *record = &run->sequence->steps[at];
    const hpt_entry *entry = record->entry;
    if (record->label)
        HPT_INSTANCE(run, at) = HPT_INSTANCE_LIVE;
    if (entry->rule->consumes || entry->rule->revives)
        HPT_INSTANCE(run, record->refs[entry->use_count - 1]) =
            entry->rule->consumes ? HPT_INSTANCE_DELETED : HPT_INSTANCE_LIVE;
}

static void tally(hpt_run *run, hpt_entry *entry, hpt_outcome outcome)
{
    hpt_rulebook *book = run->sequence->book;
    g_atomic_pointer_add(&book->steps, 1);
    hpt_entry_count(entry, outcome == HPT_PASS ||
                               (outcome == HPT_REFUSED && entry->rule->aims_at_refusal));
    if (book->machine->states && outcome == HPT_PASS && !entry->reads) {
        json_auto_t *states = book->machine->states(json_array_get(run->worlds, 0));
        hpt_results_count_names(run->scope.session->results, book->states, states);
    }
}

/* No run has more, so that few are needed in all. */
#define MOST_LEASES 2

static bool is_beyond_means(const hpt_run *run, const hpt_entry *entry, int branch)
{
    if (branch && entry->creates && run->sequence->book->budgeted)
        return true;
    return run->means == HPT_MEANS_FRUGAL &&
           (hpt_entry_is_costly(run->sequence->book, entry) ||
            (entry->leasable && run->leases && run->leases->len >= MOST_LEASES));
}

/* Gets what a step creates from a lease or from the budget. */
static bool pay_for(hpt_run *run, const hpt_record *record)
{
    if (record->leased)
        return hpt_lease_take(run, record->entry, record->label);
    if (!record->entry->creates || run->means == HPT_MEANS_OWN)
        return true;
    bool is_paid = hpt_budget_take(run->scope.session, run->scope.phase);
    run->creations += is_paid;
    return is_paid;
}

static void settle_up(hpt_run *run, const hpt_record *record, hpt_outcome outcome)
{
    if (record->leased) {
        hpt_lease_conclude(run, outcome);
    } else if (record->entry->creates && run->means != HPT_MEANS_OWN &&
               (outcome == HPT_REFUSED || (outcome == HPT_SKIP && !run->over))) {
        hpt_budget_refund(run->scope.session, run->scope.phase);
        run->creations--;
    }
}

/* Adds a step that is ready to be called, or returns NULL if it cannot apply. */
static hpt_record *add_step(hpt_run *run, const hpt_record *plan, int branch)
{
    if (!run->over && hpt_session_stopped(run->scope.session))
        hpt_run_abandon(run, "interrupted");
    if (run->over || g_atomic_pointer_get(&plan->entry->skipped) || !has_instances(run, plan) ||
        is_beyond_means(run, plan->entry, branch))
        return NULL;
    hpt_record *record = hpt_sequence_add(run->sequence, plan);
    record->branch = branch;
    record->leased = plan->entry->leasable && run->means >= HPT_MEANS_LEASES;
    if (!prepare(run)) {
        hpt_sequence_drop_last(run->sequence);
        return NULL;
    }
    g_array_set_size(run->instances, (guint)run->sequence->count);
    return record;
}

void hpt_run_take_back(hpt_run *run, int first)
{
    while (run->sequence->count > first)
        hpt_sequence_drop_last(run->sequence);
    g_array_set_size(run->instances, (guint)first);
}

static void conclude(hpt_run *run, int at, hpt_outcome outcome)
{
    run->sequence->steps[at].refused = outcome == HPT_REFUSED;
    if (outcome == HPT_PASS)
        update_instances(run, at);
    if (run->random)
        tally(run, run->sequence->steps[at].entry, outcome);
}

bool hpt_run_step(hpt_run *run, const hpt_record *plan)
{
    int at = run->sequence->count;
    hpt_record *record = add_step(run, plan, 0);
    if (!record)
        return false;
    if (!pay_for(run, record)) {
        run->was_short = true;
        hpt_run_take_back(run, at);
        return false;
    }
    hpt_step step = hpt_sequence_step(run->sequence, at);
    hpt_outcome outcome = hpt_play(run, record, &step);
    settle_up(run, record, outcome);
    if (outcome == HPT_SKIP) {
        hpt_run_take_back(run, at);
        return false;
    }
    conclude(run, at, outcome);
    check_invariants(run);
    return true;
}

static bool takes_from(const hpt_record *consumer, const hpt_record *user)
{
    for (int use = 0; consumer->entry->rule->consumes && use < user->entry->use_count; use++)
        if (user->refs[use] == consumer->refs[consumer->entry->use_count - 1])
            return true;
    return false;
}

bool hpt_run_enter(hpt_run *run, const hpt_record *plan)
{
    /* A machine that expects no deleted instances gets none that another step may be deleting. */
    const hpt_record *steps = run->sequence->steps;
    for (int i = run->sequence->count - 1;
         !run->scope.machine->uses_deleted && i >= 0 && steps[i].branch; i--)
        if (takes_from(&steps[i], plan) || takes_from(plan, &steps[i]))
            return false;
    return add_step(run, plan, plan->branch);
}

bool hpt_run_race(hpt_run *run, int first)
{
    if (run->over || hpt_sequence_branches(run->sequence, first) < 2) {
        hpt_run_take_back(run, first);
        return false;
    }
    hpt_outcome outcomes[HPT_MAX_RACERS];
    hpt_race(run, first, outcomes);
    for (int at = first; at < run->sequence->count; at++)
        conclude(run, at, outcomes[at - first]);
    if (run->random)
        g_atomic_pointer_add(&run->sequence->book->races, 1);
    check_invariants(run);
    return true;
}

/* Plays the steps [from, to) of a sequence, as a race if there are several. */
static void play_planned(hpt_run *run, const hpt_sequence *sequence, int from, int to, int *places)
{
    int first = run->sequence->count;
    for (int i = from; i < to; i++) {
        hpt_record plan = sequence->steps[i];
        plan.origin = i;
        for (int use = 0; use < plan.entry->use_count; use++)
            plan.refs[use] = places[plan.refs[use]];
        bool added = to - from > 1 ? hpt_run_enter(run, &plan) : hpt_run_step(run, &plan);
        places[i] = added ? run->sequence->count - 1 : HPT_NONE;
    }
    if (to - from > 1 && !hpt_run_race(run, first))
        for (int i = from; i < to; i++)
            places[i] = HPT_NONE;
}

int hpt_run_sequence(hpt_run *run, const hpt_sequence *sequence)
{
    g_autofree int *places = g_new(int, sequence->count);
    int from = 0;
    while (from < sequence->count && !run->over) {
        int to = hpt_sequence_branches(sequence, from) > 1 ? hpt_sequence_race_end(sequence, from)
                                                           : from + 1;
        play_planned(run, sequence, from, to, places);
        from = to;
    }
    return from;
}
