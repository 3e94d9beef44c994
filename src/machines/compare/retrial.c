#include "machines/compare/retrial.h"

#include "util/macros.h"

/*
 * How often a difference must come again. Noise that falls on the target k times in a row, and
 * never on the reference, has a chance of 4^-k at most. If the target also agrees now and then, it
 * is 2^-k.
 */
#define SHOWINGS 5
#define SHOWINGS_IN_DOUBT 10
/* Where the model objects to the same step on one side only. */
#define SHOWINGS_WITH_WITNESS 2
/* How often it may fail to come, at first and for each time that it did. */
#define MISSES 3
#define MISSES_WITH_WITNESS 8
/* One that comes only now and then is given less time to go, more often. */
#define FLAKY_PATIENCE 0.15
#define FLAKY_PATIENT_ROUNDS 8

void hpt_retrial_clear(hpt_retrial *trial)
{
    hpt_contrast_clear(&trial->noise);
    hpt_contrast_clear(&trial->second);
    for (size_t i = 0; i < G_N_ELEMENTS(trial->again); i++)
        g_clear_pointer(&trial->again[i], hpt_transcript_free);
}

static hpt_transcript *repeat_on(const hpt_retrial *self, hpt_side *side, int steps,
                                 const hpt_difference *awaited, double patience)
{
    return hpt_side_repeat(side, &(hpt_repeat){self->run->sequence, steps, self->run->means,
                                               HPT_PHASE_SHRINKING, awaited, patience});
}

/* Whether both runs got as far as a step, and played it. */
static bool has_played(const hpt_contrast *contrast, const hpt_transcript *later, int step)
{
    return contrast->steps > step && HPT_STEP_AT(later, step)->rule;
}

static hpt_contrast noise_in(const hpt_retrial *self, const hpt_transcript *again)
{
    hpt_contrast noise =
        hpt_controlled_contrast(self->reference, (hpt_play_of){self->reference.side, again});
    for (guint i = 0; i < noise.differences->len; i++)
        hpt_memory_explain(self->memory, noise.differences->pdata[i], HPT_IS_NOISE);
    return noise;
}

/* Whether the reference has varied at its place, or in the status of that response. */
static bool is_noise(const hpt_contrast *noise, const hpt_difference *difference)
{
    for (guint i = 0; i < noise->differences->len; i++) {
        const hpt_difference *each = noise->differences->pdata[i];
        if (each->step == difference->step && each->reference == difference->reference &&
            (each->change == HPT_CHANGE_STATUS || g_str_equal(each->place, difference->place)))
            return true;
    }
    return false;
}

static bool has_witness(const hpt_retrial *self, int step)
{
    return !HPT_STEP_AT(self->reference.transcript, step)->fault !=
           !HPT_STEP_AT(self->target.transcript, step)->fault;
}

bool hpt_cannot_be_lag(const hpt_difference *difference, const hpt_transcript *reference,
                       const hpt_transcript *target)
{
    return (difference->change == HPT_CHANGE_TYPE && !json_is_object(difference->observed)) ||
           difference->change == HPT_CHANGE_FORM ||
           (!difference->step && difference->target && difference->target->writes) ||
           HPT_STEP_AT(reference, difference->step)->was_waited_out ||
           HPT_STEP_AT(target, difference->step)->was_waited_out;
}

/* What the rounds so far have come to. */
typedef struct score {
    unsigned shown, missed;
    hpt_explanation end; /* HPT_IS_REGRESSION while they may go on */
} score;

static void count(score *so_far, const hpt_contrast *contrast, const hpt_transcript *target,
                  const hpt_difference *difference)
{
    const hpt_difference *again = hpt_contrast_find(contrast, difference);
    if (!has_played(contrast, target, difference->step))
        so_far->end = HPT_UNEXPLAINED;
    else if (again && again->holder && !g_strcmp0(again->holder, difference->holder))
        so_far->end = HPT_IS_OTHERS;
    else
        ++*(again && g_str_equal(again->signature, difference->signature) ? &so_far->shown
                                                                          : &so_far->missed);
}

static void play_round(const hpt_retrial *self, score *so_far, const hpt_difference *difference,
                       double patience)
{
    const hpt_difference *awaited = patience > 0 ? difference : NULL;
    hpt_side *ours = self->reference.side, *theirs = self->target.side;
    g_autoptr(hpt_transcript) reference =
        repeat_on(self, ours, difference->step + 1, awaited, patience);
    /* Given time, the reference may well answer otherwise than it did at once. */
    if (!awaited) {
        g_auto(hpt_contrast) noise = noise_in(self, reference);
        if (is_noise(&noise, difference))
            so_far->end = HPT_IS_NOISE;
    }
    if (so_far->end != HPT_IS_REGRESSION)
        return;
    g_autoptr(hpt_transcript) target =
        repeat_on(self, theirs, difference->step + 1, awaited, patience);
    g_auto(hpt_contrast) contrast =
        hpt_controlled_contrast((hpt_play_of){ours, reference}, (hpt_play_of){theirs, target});
    count(so_far, &contrast, target, difference);
}

static const hpt_contrast *noise_of(hpt_retrial *self)
{
    if (!self->again[0]) {
        self->again[0] = repeat_on(self, self->reference.side, self->run->sequence->count, NULL, 0);
        self->noise = noise_in(self, self->again[0]);
    }
    return &self->noise;
}

static void play_first_round(hpt_retrial *self, score *so_far, const hpt_difference *difference)
{
    int steps = self->run->sequence->count;
    if (is_noise(noise_of(self), difference)) {
        so_far->end = HPT_IS_NOISE;
        return;
    }
    if (!self->again[1]) {
        self->again[1] = repeat_on(self, self->target.side, steps, NULL, 0);
        self->second = hpt_controlled_contrast((hpt_play_of){self->reference.side, self->again[0]},
                                               (hpt_play_of){self->target.side, self->again[1]});
    }
    count(so_far, &self->second, self->again[1], difference);
}

static hpt_explanation give_time(const hpt_retrial *self, const hpt_difference *difference,
                                 bool is_flaky)
{
    score patient = {.end = HPT_IS_REGRESSION};
    while (!patient.shown && patient.end == HPT_IS_REGRESSION &&
           patient.missed < (is_flaky ? FLAKY_PATIENT_ROUNDS : 1))
        play_round(self, &patient, difference, is_flaky ? FLAKY_PATIENCE : 1);
    return patient.shown || patient.end != HPT_IS_REGRESSION ? patient.end : HPT_IS_LAG;
}

/* Each round would use up creations that shrinking needs. */
static bool is_costly(const hpt_retrial *self, int step)
{
    g_autoptr(hpt_sequence) steps = hpt_sequence_copy(self->run->sequence, step + 1);
    return steps->book->budgeted && hpt_sequence_cost(steps, self->run->means >= HPT_MEANS_LEASES);
}

static bool has_leaked(const hpt_side *side)
{
    hpt_results *results = side->client->session->results;
    HPT_LOCKED(results);
    return json_array_size(results->leaks);
}

hpt_explanation hpt_try_difference(hpt_retrial *trial, const hpt_difference *difference)
{
    bool is_witnessed = has_witness(trial, difference->step),
         has_varied = hpt_memory_has_noise(trial->memory, difference),
         is_dear = is_costly(trial, difference->step),
         /* Other people's writes may move a total on one side only. */
        must_be_steady = has_varied || (difference->change == HPT_CHANGE_SHARED && !is_witnessed),
         is_in_doubt = must_be_steady || difference->change == HPT_CHANGE_ORDER;
    is_witnessed &= !has_varied;
    if (is_dear && is_witnessed && difference->change != HPT_CHANGE_LAW)
        return HPT_IS_REGRESSION;
    /* So would it the few leaks that are allowed, where the change is that a delete fails. */
    if (is_witnessed && has_leaked(trial->target.side) && !has_leaked(trial->reference.side))
        return is_noise(noise_of(trial), difference) ? HPT_IS_NOISE : HPT_IS_REGRESSION;
    score so_far = {.end = HPT_IS_REGRESSION};
    play_first_round(trial, &so_far, difference);
    while (so_far.end == HPT_IS_REGRESSION) {
        unsigned needed = is_witnessed                   ? SHOWINGS_WITH_WITNESS
                          : is_in_doubt || so_far.missed ? SHOWINGS_IN_DOUBT
                                                         : SHOWINGS,
                 allowed = (is_witnessed ? MISSES_WITH_WITNESS : MISSES) + MISSES * so_far.shown;
        if (so_far.missed > (must_be_steady || is_dear ? 0 : allowed))
            return HPT_IS_CHANCE;
        if (so_far.shown >= (is_dear && !is_in_doubt ? 1 : needed))
            break;
        play_round(trial, &so_far, difference, 0);
    }
    /* A change may keep its own steps from being played again, as a delete that fails does. */
    if (so_far.end == HPT_UNEXPLAINED && is_witnessed && !so_far.missed)
        return HPT_IS_REGRESSION;
    if (so_far.end != HPT_IS_REGRESSION || is_dear ||
        hpt_cannot_be_lag(difference, trial->reference.transcript, trial->target.transcript))
        return so_far.end;
    return give_time(trial, difference, so_far.missed);
}
