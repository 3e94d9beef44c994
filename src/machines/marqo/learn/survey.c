#include "machines/marqo/learn/survey.h"

#include "clients/marqo/admin_lambda.h"
#include "engine/run/questions.h"

#include <math.h>

#define FIRST_PAUSE 0.01
/* A change that takes longer to show is not prompt. */
#define PROMPT_SECONDS 1.5
#define CHANGES 4
/* A short deadline is this, and so many times the longest wait. */
#define LEAST_DEADLINE 2
#define MARGIN 10

static bool keep(hpt_survey *self, hpt_assumed which, json_t *value, const char *evidence)
{
    json_auto_t *taken = value;
    const char *name = hpt_assumptions[which].name;
    if (self->target->gave_up || json_object_get(self->settled, name))
        return false;
    g_autofree char *pointer = g_strconcat("/assumptions/", name, NULL);
    json_object_set(self->settled, name, taken);
    json_array_append_new(hpt_array_under(self->evidence, pointer), json_string(evidence));
    return true;
}

void hpt_settle(hpt_survey *self, hpt_assumed which, const char *alternative, const char *format,
                ...)
{
    HPT_FORMATTED(evidence, format);
    if (!keep(self, which, json_string(alternative ? alternative : HPT_UNKNOWN), evidence) ||
        alternative)
        return;
    const hpt_assumption *assumption = &hpt_assumptions[which];
    g_autofree char *usual =
        g_strndup(assumption->alternatives,
                  assumption->alternatives ? strcspn(assumption->alternatives, " ") : 0);
    json_auto_t *accept = json_pack("{s:{s:s}}", "assumptions", assumption->name, HPT_UNKNOWN),
                *reject = json_pack("{s:{s:s}}", "assumptions", assumption->name,
                                    usual ? usual : HPT_AS_CATALOG);
    hpt_session_ask(self->target->scope->session,
                    &(hpt_question){"assumption",
                                    "The service does what none of an assumption's alternatives "
                                    "says, so that is not checked",
                                    assumption->name, evidence, accept, reject});
}

void hpt_settle_value(hpt_survey *self, hpt_assumed which, json_t *value, json_t *usual,
                      const char *evidence)
{
    json_auto_t *seen = value, *catalogs = usual;
    if (seen)
        keep(self, which,
             hpt_json_equal(seen, catalogs) && !json_is_number(seen) ? json_string(HPT_AS_CATALOG)
                                                                     : json_incref(seen),
             evidence);
}

void hpt_settle_by_status(hpt_survey *self, hpt_assumed which, json_t *response,
                          const char *if_accepted, const char *if_refused)
{
    json_auto_t *taken = response;
    hpt_settle(self, which,
               hpt_succeeded(taken)                ? if_accepted
               : hpt_is_refusal(hpt_status(taken)) ? if_refused
                                                   : NULL,
               "It answered %d.", hpt_status(taken));
}

bool hpt_survey_needs(hpt_survey *self, json_t *response)
{
    json_auto_t *taken = response;
    if (!hpt_succeeded(taken))
        hpt_give_up(self->target, hpt_refused());
    else
        hpt_await_records(self->target);
    return !self->target->gave_up;
}

json_t *hpt_survey_record(hpt_survey *self, const char *index)
{
    json_auto_t *details =
        hpt_admin_ids_to_names(self->target, hpt_admin_index_details(self->target, index));
    return hpt_succeeded(details) ? hpt_record_in(json_object_get(details, "body")) : NULL;
}

double hpt_seconds_until(hpt_survey *self, double most, bool (*shows)(hpt_survey *self, void *data),
                         void *data)
{
    hpt_session *session = self->target->scope->session;
    double start = hpt_session_seconds(session), waited = 0;
    for (; !shows(self, data); waited = hpt_session_seconds(session) - start) {
        double pause = fmin(fmax(FIRST_PAUSE, waited / 2), most - waited);
        if (pause <= 0 || self->target->gave_up ||
            !hpt_target_sleep(self->target, (int64_t)(pause * G_USEC_PER_SEC), "a change to show"))
            return -1;
    }
    return waited;
}

void hpt_time_view(hpt_survey *self, const char *view, bool (*change)(hpt_survey *self, int n),
                   bool (*shows)(hpt_survey *self, void *n))
{
    double longest = 0, cache = json_number_value(json_object_get(
                            self->settled, hpt_assumptions[HPT_CACHE_SECONDS].name));
    for (int n = 0; n < CHANGES; n++) {
        double waited =
            change(self, n) ? hpt_seconds_until(self, PROMPT_SECONDS + cache, shows, &n) : -1;
        if (waited < 0)
            return;
        longest = fmax(longest, waited);
    }
    g_autofree char *pointer = g_strconcat("/deadlines/", view, NULL);
    double deadline = LEAST_DEADLINE + ceil(2 * cache + MARGIN * fmin(longest, PROMPT_SECONDS));
    json_object_set_new(self->deadlines, view, json_integer((json_int_t)deadline));
    json_array_append_new(
        hpt_array_under(self->evidence, pointer),
        json_sprintf("The slowest of %d changes in a row showed after %.2f s.", CHANGES, longest));
}
