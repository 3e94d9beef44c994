#include "machines/learn/sift.h"

#include "machines/learn/complaints.h"
#include "util/json_pointer.h"

/* Requests to make the lead of one crash smaller. */
#define MOST_NARROWING 10

static hpt_attempt *attempt_for(const hpt_sieve *self, const json_t *context, const json_t *values)
{
    g_autoptr(hpt_attempt) known = hpt_attempt_with(self->base, context);
    hpt_attempt *attempt = hpt_attempt_with(known, values);
    attempt->is_repeat = self->is_repeat;
    return attempt;
}

/* The values (new) from the one at `first` to before `last`. */
static json_t *slice(const json_t *values, size_t first, size_t last)
{
    json_t *part = json_object(), *value;
    const char *place;
    size_t i = 0;
    json_object_foreach ((json_t *)values, place, value)
        if (i++ >= first && i <= last)
            json_object_set(part, place, value);
    return part;
}

/* Those of the values (new) that a refusal names. */
static json_t *blamed_among(const json_t *values, const hpt_attempt *attempt,
                            const hpt_trial *trial)
{
    json_t *blamed = json_object();
    g_autoptr(GArray) blames = hpt_blames_of(&attempt->part, trial->sent, trial->response);
    for (guint i = 0; trial->reception == HPT_DECLINED && i < blames->len; i++) {
        hpt_blame blame = g_array_index(blames, hpt_blame, i);
        const char *place = hpt_part_input(&attempt->part, blame.place).place;
        if (blame.is_first && blame.score >= HPT_BLAME_NAMED)
            json_object_set(blamed, place, json_object_get(values, place));
    }
    return blamed;
}

static void sift_blamed(hpt_sieve *self, const json_t *values, json_t *blamed,
                        hpt_attempt **attempt, hpt_trial *trial)
{
    json_auto_t *rest = json_copy((json_t *)values);
    const char *place;
    json_t *value;
    json_object_foreach (blamed, place, value)
        json_object_del(rest, place);
    hpt_sieve_sift(self, rest);
    json_object_foreach (blamed, place, value) {
        json_auto_t *one = json_pack("{s:O}", place, value);
        if (self->trusts_blame)
            self->caught(self, g_intern_string(place), attempt, trial);
        else
            hpt_sieve_sift(self, one);
    }
}

/* Whether what has passed is refused the second time, as it is if it adds to a set. Asked once. */
static bool is_spoilt(hpt_sieve *self, const json_t *values, const hpt_attempt *attempt,
                      const hpt_trial *trial)
{
    json_auto_t *blamed = blamed_among(values, attempt, trial);
    if (json_object_size(values) > 1 || json_object_size(blamed) ||
        !json_object_size(self->passed) || self->was_controlled)
        return false;
    g_autoptr(hpt_attempt) again = attempt_for(self, self->passed, NULL);
    g_auto(hpt_trial) control = hpt_try(self->learner, again);
    self->is_spoilt = control.reception == HPT_DECLINED;
    self->was_controlled = true;
    return self->is_spoilt;
}

void hpt_sieve_sift(hpt_sieve *self, const json_t *values)
{
    size_t count = json_object_size(values);
    if (!count || self->budget <= 0 || hpt_learner_is_over(self->learner))
        return;
    g_autoptr(hpt_attempt) attempt =
        attempt_for(self, self->is_spoilt ? NULL : self->passed, values);
    if (self->study)
        hpt_field_study_prepare(self->study, attempt);
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    self->budget--;
    if (trial.reception == HPT_ACCEPTED &&
        (!self->study || hpt_field_study_add(self->study, attempt, &trial))) {
        json_object_update(self->passed, (json_t *)values);
        return;
    }
    if (trial.reception == HPT_DECLINED && is_spoilt(self, values, attempt, &trial)) {
        hpt_sieve_sift(self, values);
        return;
    }
    if (count == 1) {
        if (trial.reception != HPT_UNSENT)
            self->caught(self,
                         g_intern_string(json_object_iter_key(json_object_iter((json_t *)values))),
                         &attempt, &trial);
        return;
    }
    json_auto_t *blamed = blamed_among(values, attempt, &trial),
                *first = slice(values, 0, count / 2), *second = slice(values, count / 2, count);
    if (json_object_size(blamed)) {
        sift_blamed(self, values, blamed, &attempt, &trial);
    } else {
        hpt_sieve_sift(self, first);
        hpt_sieve_sift(self, second);
    }
}

static bool crashes_with(hpt_sieve *self, const json_t *context, const json_t *culprit)
{
    g_autoptr(hpt_attempt) attempt = attempt_for(self, context, culprit);
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    return trial.reception == HPT_CRASHED;
}

void hpt_sieve_narrow_crash(hpt_sieve *self, const char *place, const json_t *value)
{
    json_auto_t *culprit = json_pack("{s:O}", place, value), *context = json_copy(self->passed);
    if (!json_object_size(context) || crashes_with(self, NULL, culprit))
        return;
    for (int sent = 0; json_object_size(context) > 1 && sent < MOST_NARROWING; sent += 2) {
        size_t count = json_object_size(context);
        json_auto_t *first = slice(context, 0, count / 2),
                    *second = slice(context, count / 2, count);
        json_t *half = crashes_with(self, first, culprit)    ? first
                       : crashes_with(self, second, culprit) ? second
                                                             : NULL;
        if (!half)
            return;
        json_decref(context);
        context = json_incref(half);
    }
}
