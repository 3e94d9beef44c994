#include "machines/compare/side.h"

#include "clients/http/call.h"
#include "clients/http/response.h"
#include "engine/run/lag.h"
#include "engine/run/leases.h"
#include "engine/run/play.h"
#include "engine/run/worlds.h"
#include "machines/compare/own_data.h"
#include "machines/compare/recorder.h"
#include "util/json_edit.h"
#include "util/macros.h"

#define USUAL_PATIENCE_SECONDS 3
/* A longer deadline of a view is there for work that its rules wait for by themselves. */
#define LONGEST_PAUSE_SECONDS 10
/* Once a wait has been in vain, the next ones last so many times the longest lag seen. */
#define HURRIED_MARGIN 2

/* A run's `notes`. */
typedef struct taker {
    hpt_recorder recorder;
    const hpt_repeat *repeat; /* NULL in a run of the engine's */
    int at;                   /* the step's place in the transcript */
} taker;

void hpt_side_init(hpt_side *side, hpt_client *client)
{
    *side = (hpt_side){client, .waited_out = g_hash_table_new(g_str_hash, g_str_equal)};
    side->faults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&side->lock);
}

void hpt_side_clear(hpt_side *side)
{
    g_hash_table_unref(side->waited_out);
    g_hash_table_unref(side->faults);
    g_mutex_clear(&side->lock);
}

void hpt_side_note_lag(hpt_side *side)
{
    HPT_LOCKED(side);
    g_hash_table_remove_all(side->waited_out);
}

static const char *view_of(const hpt_step *step)
{
    return g_intern_string(step->rule->view ? step->rule->view : step->rule->name);
}

/* In microseconds. */
static int64_t patience_for(const hpt_run *run, const char *view)
{
    const json_t *deadlines = run->scope.session->options.deadlines,
                 *given = json_object_get(deadlines, HPT_COMPARE_VIEW);
    if (!given)
        given = json_object_get(deadlines, "default");
    double seconds = given ? json_number_value(given) : USUAL_PATIENCE_SECONDS,
           own = MIN(json_number_value(json_object_get(deadlines, view)), LONGEST_PAUSE_SECONDS);
    return (int64_t)(MAX(seconds, own) * G_USEC_PER_SEC);
}

/* Calls again while the model says "not yet". Returns the last verdict. */
static hpt_verdict wait_out(hpt_side *side, hpt_run *run, hpt_target *target, const hpt_step *step,
                            json_t **seen, hpt_verdict verdict)
{
    taker *self = run->notes;
    hpt_wait wait = {view_of(step)};
    g_mutex_lock(&side->lock);
    bool is_hurried = g_hash_table_contains(side->waited_out, wait.view);
    g_mutex_unlock(&side->lock);
    int64_t deadline = hpt_lag_deadline(&run->scope, wait.view),
            full = MAX(deadline, patience_for(run, wait.view)),
            lag = hpt_session_lag(run->scope.session, wait.view).longest,
            limit = is_hurried ? MIN(full, MAX(HURRIED_MARGIN * lag,
                                               hpt_lag_hurried_deadline(&run->scope, wait.view)))
                               : full;
    target->journal->lag = (double)full / G_USEC_PER_SEC;
    int deadlines = (int)(limit / MAX(deadline, 1)) + 1;
    while (verdict.outcome == HPT_NOT_YET && wait.waited < limit &&
           hpt_lag_poll(target, &wait, deadlines)) {
        hpt_verdict_clear(&verdict);
        hpt_recorder_rewind(&self->recorder);
        hpt_journal_cut(target->journal, target->journal->only_reads ? 0 : G_MAXSIZE);
        verdict = hpt_play_attempt(run, target, step, seen);
    }
    if (verdict.outcome != HPT_NOT_YET || target->gave_up)
        return verdict;
    target->waiting_view = NULL;
    hpt_transcript_step(self->recorder.transcript, self->at)->was_waited_out = !is_hurried;
    HPT_LOCKED(side);
    g_hash_table_add(side->waited_out, (void *)wait.view);
    return verdict;
}

/* A read within a writing step can only be given its time after each of that step's writes. */
static void be_patient(taker *self, hpt_run *run, hpt_target *target, const hpt_step *step)
{
    const hpt_difference *awaited = self->repeat ? self->repeat->awaited : NULL;
    self->recorder.pause_after_writes = 0;
    if (!awaited || awaited->step != self->at)
        return;
    int64_t pause = (int64_t)((double)patience_for(run, view_of(step)) * self->repeat->patience);
    bool is_of_write = awaited->target && awaited->target->writes;
    if (!is_of_write && !step->rule->probe)
        self->recorder.pause_after_writes = pause;
    if (self->at)
        hpt_target_sleep(target, pause, "the last write to show");
}

static void note_fault(hpt_recorded_step *recorded, hpt_target *target, const hpt_step *step,
                       const hpt_verdict *verdict)
{
    if (recorded->fault)
        return;
    json_auto_t *detail = hpt_scope_inbound(target->scope, verdict->detail);
    recorded->fault = hpt_fields(detail, "message path law expected observed");
    hpt_set_text(recorded->fault, "operation",
                 target->tally ? target->tally->operation : step->rule->name);
}

static bool is_new_fault(hpt_side *side, const json_t *fault)
{
    HPT_LOCKED(side);
    return g_hash_table_add(side->faults, g_strjoin(" ", hpt_json_text(fault, "/operation"),
                                                    hpt_json_text(fault, "/path"),
                                                    hpt_json_text(fault, "/law"), NULL));
}

/* The model may have been left anyhow, so it takes the write for what its status says. */
static hpt_verdict go_past(hpt_run *run, const hpt_target *target, const hpt_step *step,
                           json_t *before)
{
    bool is_accepted = before ? target->wrote : target->status < 400;
    if (before) {
        json_array_clear(run->worlds);
        json_array_extend(run->worlds, before);
    }
    for (size_t i = 0; is_accepted && i < json_array_size(before); i++)
        hpt_model_advance(json_array_get(before, i), step, NULL);
    return hpt_refused_if(!is_accepted, hpt_pass());
}

static taker *taker_of(hpt_run *run)
{
    if (!run->notes) {
        run->notes = g_new0(taker, 1);
        hpt_recorder_init(&((taker *)run->notes)->recorder);
    }
    return run->notes;
}

hpt_verdict hpt_side_play(hpt_side *side, hpt_run *run, hpt_target *target, const hpt_step *step,
                          hpt_record *record)
{
    taker *self = taker_of(run);
    hpt_transcript *transcript = self->recorder.transcript;
    bool is_invariant = !record->entry, reads = is_invariant || record->entry->reads;
    if (!self->repeat)
        self->at = run->sequence->count - 1;
    if (!is_invariant) {
        hpt_recorded_step_clear(hpt_transcript_step(transcript, self->at));
        be_patient(self, run, target, step);
    }
    json_auto_t *before = reads ? NULL : json_deep_copy(run->worlds);
    target->listener = &self->recorder.listener;
    hpt_verdict verdict = hpt_play_attempt(run, target, step, &record->seen);
    if (verdict.outcome == HPT_NOT_YET)
        verdict = wait_out(side, run, target, step, &record->seen, verdict);
    target->listener = NULL;
    g_clear_pointer(&target->side_faults, g_array_unref);
    hpt_recorder_commit(&self->recorder, &run->scope, self->at);

    /* A service that has gone is no matter of comparison, and nor is a credential that it refuses.
     */
    bool broke_off =
             target->verdict.outcome == HPT_FAIL && target->verdict.check != HPT_CHECK_CRASH,
         is_locked_out = target->doubt && hpt_is_denial(target->status);
    if (broke_off) {
        hpt_verdict_clear(&verdict);
        verdict = hpt_target_resume(target);
    }
    hpt_recorded_step *recorded = hpt_transcript_step(transcript, self->at);
    bool is_left_out =
        target->left_out || target->verdict.outcome == HPT_SKIP || verdict.outcome == HPT_SKIP;
    recorded->is_unsure |= target->uncertain || target->verdict.outcome == HPT_INCONCLUSIVE ||
                           is_locked_out || run->scope.in_flight;
    if (!is_invariant) {
        recorded->rule = is_left_out || is_locked_out || target->verdict.outcome == HPT_INCONCLUSIVE
                             ? NULL
                             : g_intern_string(step->rule->name);
        recorded->makes = step->makes && target->wrote;
        recorded->is_leased = step->leased;
        recorded->requests = json_incref(target->requests);
        recorded->tally = target->tally;
    }
    bool objects = verdict.outcome == HPT_FAIL || verdict.outcome == HPT_NOT_YET;
    if (!objects && verdict.outcome > HPT_REFUSED)
        return verdict;
    if (objects && !target->gave_up)
        note_fault(recorded, target, step, &verdict);
    /* The first sight of a fault is looked into before further steps can do more harm. */
    if (recorded->fault && run->gathers && !run->sequence->book->budgeted)
        run->over |= is_new_fault(side, recorded->fault);
    hpt_outcome outcome = verdict.outcome;
    hpt_verdict_clear(&verdict);
    if (is_locked_out)
        return hpt_skip("%s", target->doubt);
    if (broke_off && target->uncertain) {
        run->quietly = true;
        return hpt_inconclusive("%s", hpt_json_text(recorded->fault, "/message"));
    }
    return objects ? go_past(run, target, step, before) : (hpt_verdict){outcome};
}

static hpt_transcript *end_notes(hpt_run *run)
{
    taker *self = taker_of(run);
    hpt_transcript *transcript = g_steal_pointer(&self->recorder.transcript);
    json_object_update(transcript->secrets, run->scope.secrets);
    hpt_recorder_clear(&self->recorder);
    g_clear_pointer(&run->notes, g_free);
    return transcript;
}

hpt_transcript *hpt_side_take_transcript(hpt_run *run)
{
    if (taker_of(run)->repeat)
        return NULL;
    hpt_transcript *transcript = end_notes(run);
    g_array_set_size(transcript->steps, (guint)run->sequence->count);
    return transcript;
}

hpt_rulebook *hpt_side_book(const hpt_side *side, const char *machine)
{
    const GPtrArray *books = side->client->session->books;
    for (guint i = 0; i < books->len; i++)
        if (g_str_equal(((hpt_rulebook *)books->pdata[i])->machine->name, machine))
            return books->pdata[i];
    return NULL;
}

static void play_again(hpt_run *run, const hpt_repeat *repeat)
{
    taker *self = taker_of(run);
    g_autofree int *places = g_new(int, repeat->steps + 1);
    self->repeat = repeat;
    for (self->at = 0; self->at < repeat->steps && !run->over; self->at++) {
        const hpt_record *played = &repeat->sequence->steps[self->at];
        hpt_record plan = {hpt_rulebook_find(run->sequence->book, played->entry->rule->name),
                           .args = played->args};
        for (int use = 0; use < played->entry->use_count; use++)
            plan.refs[use] = places[played->refs[use]];
        hpt_transcript_step(self->recorder.transcript, self->at);
        bool was_played = plan.entry && hpt_run_step(run, &plan);
        places[self->at] = was_played ? run->sequence->count - 1 : HPT_NONE;
    }
}

hpt_transcript *hpt_side_repeat(hpt_side *side, const hpt_repeat *repeat)
{
    hpt_session *session = side->client->session;
    hpt_rulebook *book = repeat->sequence->book;
    if (!g_ptr_array_find(session->books, book, NULL))
        book = hpt_side_book(side, book->machine->name);
    if (!book)
        return hpt_transcript_new();
    bool leases = book->budgeted && repeat->means >= HPT_MEANS_LEASES;
    if (leases)
        hpt_leases_lock(session);
    g_autoptr(hpt_run) run = repeat->phase == HPT_PHASE_EXPLORING
                                 ? hpt_run_new(session, book)
                                 : hpt_run_new_shrinking(session, book);
    run->means = repeat->means;
    play_again(run, repeat);
    hpt_run_end(run);
    if (leases)
        hpt_leases_unlock(session);
    if (run->failure)
        hpt_client_lose_credential(side->client,
                                   hpt_json_text(run->failure->divergence, "/message"));
    return end_notes(run);
}

void hpt_side_control(hpt_side *side, const hpt_transcript *transcript, hpt_recorded *read)
{
    for (guint at = 0; at < transcript->steps->len && !read->control; at++)
        HPT_EACH_RECORDED (HPT_STEP_AT(transcript, at), each)
            if (!read->control && each->control && each->operation == read->operation &&
                each->as_other_user == read->as_other_user &&
                hpt_json_equal(each->request, read->request))
                read->control = json_incref(each->control);
    if (read->control || !read->arguments)
        return;
    hpt_scope scope;
    hpt_scope_init(&scope, side->client->session, NULL);
    scope.learning = true;
    scope.phase = HPT_PHASE_SHRINKING;
    hpt_target target = {&scope, .as_other_user = read->as_other_user};
    json_auto_t *response = hpt_client_call(
                    &target, &(hpt_call){read->route, read->arguments, .only_reads = true}),
                *live = json_incref(json_object_get(response, "live")),
                *kept = hpt_comparable_response(read->route, live ? live : response);
    hpt_target_clear(&target);
    hpt_scope_clear(&scope);
    hpt_recorded control = {read->operation, read->request,
                            hpt_placeless(kept, &(hpt_whereabouts){read->route->service->url})};
    hpt_keep_own_data(&control, transcript->ids, false);
    read->control = control.response;
}
