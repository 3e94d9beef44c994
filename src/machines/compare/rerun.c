#include "machines/compare/rerun.h"

#include "engine/run/play.h"
#include "machines/compare/regression.h"
#include "machines/compare/retrial.h"
#include "util/json_edit.h"

struct hpt_rerun {
    hpt_side side;
    hpt_transcript *reference;
    const json_t *divergence;
    bool is_lasting; /* the difference has outlasted a pause */
};

bool hpt_trace_is_regression(const json_t *trace)
{
    return hpt_text_is(trace, "/divergence/check", hpt_check_name(HPT_CHECK_REGRESSION));
}

static bool fits_steps(const hpt_transcript *reference, const json_t *steps, GError **error)
{
    if (reference->steps->len != json_array_size(steps))
        return hpt_refuse(error, "it has %u steps, and the trace has %zu; run `compare` again",
                          reference->steps->len, json_array_size(steps));
    for (guint at = 0; at < reference->steps->len; at++) {
        const char *rule = HPT_STEP_AT(reference, at)->rule;
        if (rule && !hpt_text_is(json_array_get(steps, at), "/rule", rule))
            return hpt_refuse(error,
                              "its step %u is %s, and the trace's is not; run `compare` again",
                              at + 1, rule);
    }
    return true;
}

hpt_rerun *hpt_rerun_new(hpt_client *client, const json_t *trace, GError **error)
{
    const json_t *divergence = json_object_get(trace, "divergence");
    g_autoptr(hpt_transcript) reference =
        hpt_transcript_import(json_object_get(divergence, HPT_REFERENCE_KEY), error);
    if (!reference || !fits_steps(reference, json_object_get(trace, "steps"), error)) {
        g_prefix_error(error, "divergence: " HPT_REFERENCE_KEY ": ");
        return NULL;
    }
    hpt_rerun *self = g_new(hpt_rerun, 1);
    *self = (hpt_rerun){.reference = g_steal_pointer(&reference), divergence};
    hpt_side_init(&self->side, client);
    return self;
}

void hpt_rerun_free(hpt_rerun *rerun)
{
    hpt_side_clear(&rerun->side);
    hpt_transcript_free(rerun->reference);
    g_free(rerun);
}

/* The difference (borrowed) that fails the run, the trace's own before any other; or NULL. */
static const hpt_difference *telling(const hpt_rerun *self, const hpt_contrast *contrast)
{
    const hpt_difference *other = NULL;
    int last = (int)self->reference->steps->len - 1;
    for (guint i = 0; i < contrast->differences->len; i++) {
        const hpt_difference *each = contrast->differences->pdata[i];
        if (each->step == last && each->change != HPT_CHANGE_CONFLICT &&
            hpt_text_is(self->divergence, "/signature", each->signature))
            return each;
        bool is_gone = each->change == HPT_CHANGE_MISSING || each->change == HPT_CHANGE_TYPE,
             is_there =
                 each->step == last && is_gone &&
                 hpt_json_pointer_within(hpt_json_text(self->divergence, "/path"), each->path),
             is_other_outcome = each->change == HPT_CHANGE_STATUS &&
                                (each->step == last || hpt_difference_is_of_state(each, false));
        other = other ? other : is_there || is_other_outcome ? each : NULL;
    }
    return other;
}

static bool lasts(hpt_rerun *self, const hpt_run *run, const hpt_transcript *target,
                  const hpt_difference *difference)
{
    bool is_flaky = hpt_json_int(self->divergence, "/reproduced/0") <
                    hpt_json_int(self->divergence, "/reproduced/1");
    if (self->is_lasting || is_flaky || hpt_cannot_be_lag(difference, self->reference, target))
        return true;
    g_autoptr(hpt_transcript) later =
        hpt_side_repeat(&self->side, &(hpt_repeat){run->sequence, difference->step + 1, run->means,
                                                   run->scope.phase, difference, 1});
    g_auto(hpt_contrast) contrast = hpt_controlled_contrast((hpt_play_of){NULL, self->reference},
                                                            (hpt_play_of){&self->side, later});
    self->is_lasting =
        contrast.steps <= difference->step || hpt_contrast_find(&contrast, difference);
    return self->is_lasting;
}

static void end(void *data, hpt_run *run)
{
    hpt_rerun *self = data;
    g_autoptr(hpt_transcript) target = hpt_side_take_transcript(run);
    if (!target || run->failure || hpt_session_stopped(run->scope.session))
        return;
    g_auto(hpt_contrast) contrast = hpt_controlled_contrast((hpt_play_of){NULL, self->reference},
                                                            (hpt_play_of){&self->side, target});
    const hpt_difference *difference = telling(self, &contrast);
    if (difference && lasts(self, run, target, difference)) {
        run->failure =
            hpt_regression_of(&(hpt_compared_run){run, self->reference, target}, difference);
        run->over = true;
        g_clear_pointer(&run->undecided, g_free);
    } else if (!run->undecided && contrast.steps < run->sequence->count) {
        hpt_run_abandon(run, "its steps did not send the requests that the reference answered");
    }
}

static hpt_verdict play(void *data, hpt_run *run, hpt_target *target, const hpt_step *step,
                        hpt_record *record)
{
    return hpt_side_play(&((hpt_rerun *)data)->side, run, target, step, record);
}

hpt_referee hpt_rerun_referee(hpt_rerun *rerun)
{
    return (hpt_referee){play, end, rerun};
}
