/* Putting each operation through its negative tests, in as few requests as they allow. */
#include "machines/audit/error_responses.h"

#include "clients/http/route.h"
#include "engine/choices/choices.h"
#include "engine/findings/campaign.h"
#include "engine/findings/finding.h"
#include "engine/run/baseline.h"
#include "engine/run/explore.h"
#include "machines/stateless/stages.h"
#include "openapi/lint/lint.h"

/* Each so many examples buy one more round of negative tests, from another valid request. */
#define EXAMPLES_PER_ROUND 10
/* The simplest write often changes nothing, and then cannot show where it went. */
#define RICHER_OVERRIDES 2
/* For a negative test whose fixtures were not made: a shared stack refuses now and then. */
#define TRIES 2

typedef struct runner {
    hpt_session *session;
    hpt_rulebook *book;
    hpt_auditor *auditor;
    hpt_run *run;               /* the tests so far, while their fixtures are good; or NULL */
    hpt_choice_sequence *valid; /* of the request that succeeded; NULL is the simplest */
    json_t *args, *seen;        /* of the latest step */
    json_t *shapes;             /* of its errors, each once */
    json_t *denials;            /* the responses to unauthenticated callers */
    GHashTable *tested;         /* the hpt_violation that were sent */
    uint64_t draws;
    unsigned round;
    int turns; /* atomic: those that it was given and has not finished */
    bool tried, reached;
} runner;

static bool is_over(const runner *self)
{
    return hpt_session_stopped(self->session) ||
           hpt_session_time_is_up(self->session, HPT_PHASE_EXPLORING);
}

static void end_run(runner *self)
{
    if (self->run)
        hpt_run_end(self->run);
    g_clear_pointer(&self->run, hpt_run_free);
}

/* Plays a negative test. Returns its failure (new), or NULL. */
static hpt_failure *play(runner *self, hpt_record plan)
{
    if (!self->run)
        self->run = hpt_run_new(self->session, self->book);
    hpt_run *run = self->run;
    const hpt_record *record =
        hpt_run_step(run, &plan) ? &run->sequence->steps[run->sequence->count - 1] : NULL;
    json_decref(self->args);
    json_decref(self->seen);
    self->args = record ? json_incref(record->args) : NULL;
    self->seen = record ? json_incref(record->seen) : NULL;
    self->tried |= record != NULL;
    hpt_failure *failure = g_steal_pointer(&run->failure);
    if (run->undecided && !hpt_session_stopped(self->session))
        hpt_session_warn(self->session, "%s: a negative test was inconclusive: %s",
                         self->auditor->name, run->undecided);
    bool wrote = self->auditor->setup->writes && hpt_status(self->seen) / 100 != 4;
    if (run->over || (record && (wrote || !hpt_status(self->seen))))
        end_run(self);
    if (self->session->hooks.ran)
        self->session->hooks.ran(self->session->hooks.data, self->book);
    return failure;
}

static hpt_failure *run_test(runner *self, hpt_negative_test which)
{
    hpt_failure *failure = NULL;
    for (int i = 0; i < TRIES && !is_over(self); i++) {
        bool fresh = !self->run;
        failure = play(self, (hpt_record){&self->book->entries[which], .chosen = self->valid});
        if (failure || !fresh || !self->args || hpt_status(self->seen) || json_is_array(self->seen))
            break;
    }
    return failure;
}

/* Takes a failure, and says if there was one. After other negative tests, it must show alone. */
static bool investigate(runner *self, hpt_failure *failure)
{
    if (!failure)
        return false;
    const hpt_sequence *sequence = failure->sequence;
    if (sequence->count > 1 && !hpt_baseline_mutes(self->session->results, failure->divergence)) {
        g_autoptr(hpt_failure) first = failure;
        failure = play(self, sequence->steps[sequence->count - 1]);
        end_run(self);
        if (!failure)
            hpt_session_warn(self->session, "%s: %s, but only after other negative tests",
                             self->auditor->name, hpt_json_text(first->divergence, "/message"));
    }
    hpt_investigate(self->session, failure, 0);
    return true;
}

/* The choices (new) of a request that is drawn at random. */
static hpt_choice_sequence *draw_at_random(runner *self)
{
    uint64_t stream = (uint64_t)g_str_hash(self->auditor->name) << 32 | self->draws++;
    g_autoptr(hpt_random) random = hpt_random_new(self->session->options.seed, stream);
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    json_decref(hpt_auditor_draw(choices, self->auditor, NULL));
    return hpt_choice_sequence_ref(hpt_choices_made(choices));
}

/* Looks for a request that succeeds, the simplest first in the first round. */
static bool find_valid(runner *self, unsigned tries)
{
    hpt_entry *entry = &self->book->entries[HPT_NEGATIVE_VALID];
    for (unsigned i = 0; i < tries && !entry->skipped && !is_over(self); i++) {
        g_autoptr(hpt_choice_sequence) chosen = i > 1 || self->round ? draw_at_random(self) : NULL;
        hpt_failure *failure = play(self, (hpt_record){entry, .chosen = chosen});
        bool succeeded = hpt_succeeded(self->seen);
        if (!succeeded || chosen)
            end_run(self);
        if (investigate(self, failure))
            return false;
        if (succeeded) {
            hpt_choice_sequence_unref(self->valid);
            self->valid = g_steal_pointer(&chosen);
            return true;
        }
    }
    return false;
}

/* An auth-sensitive route never gets what it would take to act: a required field is always out. */
static bool may_try(const runner *self, const hpt_violation *violation)
{
    const hpt_setup *setup = self->auditor->setup;
    /* Frameworks let these through, and a warning is not worth a creation. */
    if (setup->is_billed && violation->lenient)
        return false;
    if (!setup->shape_only)
        return !hpt_setup_guards(setup, violation->pointer,
                                 g_str_equal(violation->reason, "missing"));
    return !violation->parameter && violation->depth == 1 && violation->required &&
           (g_str_equal(violation->reason, "missing") ||
            g_str_equal(violation->reason, "wrong-type"));
}

/* What is never read breaks all its constraints at once. That is one finding. */
static bool is_ignored(runner *self, const hpt_failure *failure)
{
    const hpt_violation *violation = self->auditor->violation;
    return failure && hpt_succeeded(self->seen) && g_str_equal(violation->reason, "wrong-type") &&
           (violation->parameter || violation->depth) && !self->auditor->setup->shape_only &&
           !self->auditor->setup->is_billed &&
           investigate(self, run_test(self, HPT_NEGATIVE_IGNORED));
}

static void break_constraints(runner *self)
{
    const GPtrArray *violations = hpt_auditor_violations(self->auditor);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    for (guint i = 0; i < violations->len && !is_over(self); i++) {
        const hpt_violation *violation = self->auditor->violation = violations->pdata[i];
        bool covered = false;
        for (guint k = 0; k < ignored->len; k++)
            covered |= hpt_json_pointer_within(violation->pointer, ignored->pdata[k]);
        if (!covered && !may_try(self, violation))
            continue;
        g_autoptr(hpt_failure) failure = covered ? NULL : run_test(self, HPT_NEGATIVE_BROKEN);
        if (covered || hpt_status(self->seen))
            g_hash_table_add(self->tested, (void *)violation);
        if (is_ignored(self, failure))
            g_ptr_array_add(ignored, violation->pointer);
        else if (!investigate(self, g_steal_pointer(&failure)) && !covered && self->seen)
            hpt_warn_of_refusal(self->session, self->auditor, json_object_get(self->args, "edit"),
                                self->seen, self->shapes);
    }
}

/* The violation that any validator would notice, in the body if there is one; or NULL. */
static const hpt_violation *plainest_violation(const runner *self)
{
    const GPtrArray *violations = hpt_auditor_violations(self->auditor);
    const hpt_violation *best = NULL;
    for (guint i = 0; i < violations->len; i++) {
        const hpt_violation *violation = violations->pdata[i];
        bool fits = violation->parameter ? !best && violation->parameter->in != HPT_IN_PATH
                                         : !best || best->parameter || !best->depth;
        if (fits && !violation->lenient && may_try(self, violation))
            best = violation;
    }
    return best;
}

/* Each of these assumes that the one before it held. */
static void call_unauthenticated(runner *self)
{
    static const hpt_negative_test tests[] = {HPT_NEGATIVE_NO_CREDENTIAL,
                                              HPT_NEGATIVE_WRONG_CREDENTIAL};
    const hpt_violation *violation = plainest_violation(self);
    for (int i = 0; i < (violation ? 4 : 2) && hpt_auditor_is_protected(self->auditor); i++) {
        self->auditor->violation = i < 2 ? NULL : violation;
        if (investigate(self, run_test(self, tests[i % 2])))
            return;
        json_array_append(self->denials, self->seen);
    }
}

static void test_precedence(runner *self)
{
    hpt_auditor *auditor = self->auditor;
    const hpt_operation *operation = hpt_auditor_operation(auditor);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        auditor->in_both = &operation->parameters.at[i];
        g_autofree char *pointer = hpt_pointer_below("/body", auditor->in_both->name);
        if (auditor->in_both->in == HPT_IN_QUERY &&
            hpt_field_like_parameter(operation, auditor->in_both) &&
            !hpt_setup_guards(auditor->setup, pointer, true))
            investigate(self, run_test(self, HPT_NEGATIVE_PRECEDENCE));
    }
    end_run(self);
}

static void override_path(runner *self)
{
    if (investigate(self, run_test(self, HPT_NEGATIVE_PATH_OVERRIDE)) ||
        (self->auditor->setup->expensive && !self->auditor->setup->is_repeatable))
        return;
    for (int i = 0; i < RICHER_OVERRIDES && hpt_status(self->seen) && !is_over(self); i++) {
        g_autoptr(hpt_choice_sequence) chosen = draw_at_random(self);
        hpt_failure *failure = play(
            self, (hpt_record){&self->book->entries[HPT_NEGATIVE_PATH_OVERRIDE], .chosen = chosen});
        end_run(self);
        if (investigate(self, failure))
            return;
    }
}

static void send_negative_tests(runner *self, bool reached, bool is_first)
{
    if (reached)
        break_constraints(self);
    if (is_first && !self->book->entries[HPT_NEGATIVE_VALID].skipped)
        call_unauthenticated(self);
    if (reached)
        test_precedence(self);
    if (reached && hpt_auditor_may_override_path(self->auditor))
        override_path(self);
}

/* A create that is wrongly accepted must not take the creation that a later stage needs. */
static bool tests_last(const hpt_setup *setup)
{
    return setup->stage && setup->is_billed;
}

/* Where a success uses its fixture up, the negative tests have that fixture first. */
static void audit_round(runner *self)
{
    const hpt_setup *setup = self->auditor->setup;
    if (setup->uses_up)
        send_negative_tests(self, true, !self->round);
    bool reached = find_valid(self, CLAMP(self->session->options.runs, 1, EXAMPLES_PER_ROUND));
    if (!setup->uses_up && !tests_last(setup))
        send_negative_tests(self, reached, !self->round);
    self->reached |= reached;
    if (!self->reached)
        g_hash_table_remove_all(self->tested);
}

static void audit_shape(runner *self)
{
    break_constraints(self);
    self->reached = g_hash_table_size(self->tested) > 0 && hpt_status(self->seen) != 404 &&
                    !hpt_setup_is_diverted(self->auditor->setup, self->seen);
    if (!g_hash_table_size(self->tested))
        hpt_entry_skip(self->book->entries,
                       "it is auth-sensitive, and has no required field to leave out");
}

static unsigned rounds_of(const runner *self)
{
    const hpt_setup *setup = self->auditor->setup;
    unsigned rounds =
        hpt_setup_rounds(setup, self->session, self->session->options.runs / EXAMPLES_PER_ROUND);
    return setup->shape_only ? 1 : MAX(rounds, 1);
}

/* One thread has an auditor at a time, so a turn that finds it busy is left to that thread. */
static void take_turn(runner *self, unsigned round)
{
    const hpt_setup *setup = self->auditor->setup;
    hpt_entry *status = self->book->entries;
    if (round >= rounds_of(self) || g_atomic_int_add(&self->turns, 1))
        return;
    do {
        g_autofree char *unusable =
            self->round || status->skipped ? NULL : hpt_route_unusable(setup->route);
        if (unusable)
            hpt_entry_skip(status, unusable);
        if (!status->skipped)
            (setup->shape_only ? audit_shape : audit_round)(self);
        end_run(self);
        self->round++;
    } while (!g_atomic_int_dec_and_test(&self->turns));
}

static void take_turn_alone(void *runners, size_t place, unsigned round)
{
    runner *self = (runner *)runners + place;
    if (!self->auditor->setup->stage)
        take_turn(self, round);
}

static void take_turn_in_stage(HPT_UNUSED hpt_session *session, const hpt_player *player,
                               unsigned round)
{
    take_turn(player->data, round);
}

static void take_last_turn(void *runners, size_t place, HPT_UNUSED unsigned round)
{
    runner *self = (runner *)runners + place;
    if (self->tried && tests_last(self->auditor->setup))
        send_negative_tests(self, self->reached, true);
    end_run(self);
}

static void take_all_turns(hpt_session *session, runner *runners, size_t count)
{
    GArray *players = g_array_new(FALSE, FALSE, sizeof(hpt_player));
    unsigned rounds = 0;
    for (runner *each = runners; each < runners + count; each++) {
        hpt_player player = {each->auditor->setup, each->book, rounds_of(each), each};
        if (player.setup->stage)
            g_array_append_val(players, player);
        rounds = MAX(rounds, player.rounds);
    }
    hpt_stages *stages = hpt_stages_begin(session, players, take_turn_in_stage);
    hpt_take_turns(session,
                   (hpt_turns){count, rounds, session->options.workers, take_turn_alone, runners});
    hpt_stages_end(stages);
    hpt_take_turns(session, (hpt_turns){count, 1, 1, take_last_turn, runners});
}

static void count_constraints(json_t *counts, const runner *self)
{
    const hpt_route *route = self->auditor->setup->route;
    const json_t *so_far = json_object_get(counts, route->service->name);
    guint declared = route->operation->skip ? 0 : hpt_auditor_violations(self->auditor)->len;
    json_object_set_new(counts, route->service->name,
                        json_pack("[I, I]",
                                  hpt_json_int(so_far, "/0") + g_hash_table_size(self->tested),
                                  hpt_json_int(so_far, "/1") + declared));
}

hpt_audited hpt_audit_live(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    g_autofree runner *runners = g_new0(runner, count);
    for (size_t i = 0; i < count; i++) {
        runners[i] = (runner){session,
                              books[i],
                              (hpt_auditor *)books[i]->machine,
                              .shapes = json_array(),
                              .denials = json_array(),
                              .tested = g_hash_table_new(NULL, NULL)};
        hpt_setup_report_as(runners[i].auditor->setup, books[i]->entries);
    }
    take_all_turns(session, runners, count);

    hpt_audited audited = {json_object(), json_array()};
    for (runner *each = runners; each < runners + count; each++) {
        count_constraints(audited.constraints, each);
        json_array_extend(audited.error_shapes, each->shapes);
        for (size_t i = 0; each->reached && i < json_array_size(each->denials); i++)
            hpt_warn_of_unauthenticated(session, each->auditor, json_array_get(each->denials, i));
        if (each->tried)
            hpt_entry_count(each->book->entries, each->reached);
        hpt_choice_sequence_unref(each->valid);
        json_decref(each->args);
        json_decref(each->seen);
        json_decref(each->shapes);
        json_decref(each->denials);
        g_hash_table_unref(each->tested);
    }
    return audited;
}
