#include "machines/compare/regression.h"

#include "clients/http/response.h"
#include "engine/run/divergence.h"
#include "machines/compare/nouns.h"
#include "machines/compare/pairing.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

/* A longer value is left to `expected` and `observed`. */
#define LONGEST_VALUE_TOLD 40
#define LARGEST_BODY_SHOWN 32768
#define DEEPEST_BODY_SHOWN 64

/* Takes the value. */
static json_t *without_secrets(const hpt_compared_run *self, json_t *value)
{
    json_auto_t *taken = value, *ours = hpt_json_replace_all(taken, self->reference->secrets),
                *theirs = hpt_json_replace_all(ours, self->target->secrets),
                *clean = hpt_session_redact(self->run->scope.session, theirs);
    return self->reference_session ? hpt_session_redact(self->reference_session, clean)
                                   : json_incref(clean);
}

bool hpt_differs_in_secrets(const hpt_compared_run *compared, const hpt_difference *difference)
{
    if (!json_is_string(difference->expected) || !json_is_string(difference->observed))
        return false;
    json_auto_t *ours = without_secrets(compared, json_incref(difference->expected)),
                *theirs = without_secrets(compared, json_incref(difference->observed));
    bool is_secret = strchr("$[", *hpt_json_text(ours, "")) && json_string_length(ours) &&
                     !json_equal(ours, difference->expected) &&
                     !json_equal(theirs, difference->observed);
    return difference->change != HPT_CHANGE_LAW && (is_secret || json_equal(ours, theirs));
}

/* "the header ETag", "price" or "the body" (new). */
static char *place_in_words(const hpt_difference *self)
{
    if (g_str_has_prefix(self->path, "/headers/"))
        return g_strconcat("the header ", self->key, NULL);
    return g_strdup(g_str_equal(self->path, "/body") ? "the body" : self->path + strlen("/body/"));
}

static char *brief_text(const json_t *value)
{
    g_autofree char *text = value ? hpt_json_dump(value) : g_strdup("nothing");
    return strlen(text) <= LONGEST_VALUE_TOLD ? g_steal_pointer(&text) : NULL;
}

static json_t *message_of_law(const hpt_compared_run *compared, int step)
{
    const json_t *ours = HPT_STEP_AT(compared->reference, step)->fault;
    return json_sprintf(
        "only on the %s: %s", ours ? "reference" : "target",
        hpt_json_text(ours ? ours : HPT_STEP_AT(compared->target, step)->fault, "/message"));
}

static json_t *message_of(const hpt_difference *self, const json_t *expected,
                          const json_t *observed)
{
    g_autofree char *who =
                        g_strconcat(self->target->operation,
                                    self->target->as_other_user ? " as the other user" : "", NULL),
                    *was = brief_text(expected), *is = brief_text(observed),
                    *place = self->change == HPT_CHANGE_STATUS ? NULL : place_in_words(self);
    switch (self->change) {
    case HPT_CHANGE_STATUS:
        return json_sprintf("%s answered %s, but the reference answered %s", who, is, was);
    case HPT_CHANGE_MISSING:
        return json_sprintf("%s no longer returns %s, which the reference does", who, place);
    case HPT_CHANGE_ADDED:
        return json_sprintf("%s returned %s, which the reference leaves out here", who, place);
    case HPT_CHANGE_TYPE:
        if (json_is_object(expected) && json_is_object(observed))
            return json_sprintf("%s returned %s without most of the reference's fields", who,
                                place);
        return json_sprintf("%s returned %s as %s, but the reference as %s", who, place,
                            hpt_json_kind(self->observed), hpt_json_kind(self->expected));
    case HPT_CHANGE_FORM:
        return json_sprintf("%s returned the time %s in another form than the reference", who,
                            place);
    case HPT_CHANGE_ROWS:
        return json_sprintf(
            "%s listed other items than the reference: %zu of the run's, against %zu", who,
            json_array_size(observed), json_array_size(expected));
    case HPT_CHANGE_ORDER:
        return json_sprintf("%s returned %s in another order than the reference", who,
                            g_str_equal(self->path, "/body") ? "its items" : place);
    case HPT_CHANGE_PAGE:
        return json_sprintf("%s returned a page of %s items, but the reference one of %s", who, is,
                            was);
    default:
        return was && is
                   ? json_sprintf("%s returned %s = %s, but the reference returned %s", who, place,
                                  is, was)
                   : json_sprintf("%s returned another value of %s than the reference", who, place);
    }
}

static json_t *shown_response(const hpt_pairing *pairing, const hpt_transcript *side,
                              const hpt_recorded *exchange)
{
    const char *noun = hpt_operation_noun(exchange->operation);
    const json_t *body = json_object_get(exchange->response, "body");
    g_autofree char *text = body ? hpt_json_dump(body) : NULL;
    bool is_large = text && (strlen(text) > LARGEST_BODY_SHOWN ||
                             !hpt_json_fits(body, DEEPEST_BODY_SHOWN, NULL));
    return json_pack(
        "{s:i, s:o*, s:o*}", "status", hpt_status(exchange->response), "headers",
        hpt_relabelled(pairing, side, noun, "", json_object_get(exchange->response, "headers")),
        "body",
        is_large ? json_string("(too large to show)")
                 : hpt_relabelled(pairing, side, noun, "", body));
}

/* The message, the path and the two values (new). With `responses`, those side by side too. */
static json_t *detail_of(const hpt_compared_run *compared, const hpt_difference *self,
                         bool responses)
{
    if (self->change == HPT_CHANGE_LAW)
        return json_pack("{s:o, s:s*, s:O*, s:O*}", "message", message_of_law(compared, self->step),
                         "path", *self->path ? self->path : NULL, "expected", self->expected,
                         "observed", self->observed);
    g_auto(hpt_pairing) pairing;
    hpt_pairing_init(&pairing, compared->reference, compared->target);
    json_auto_t *expected = hpt_relabelled(&pairing, compared->reference, self->noun, self->key,
                                           self->expected),
                *observed = hpt_relabelled(&pairing, compared->target, self->noun, self->key,
                                           self->observed);
    /* Where labels would hide what differs, as between 7 and "7", the values stay as they came. */
    bool is_hidden = hpt_json_equal(expected, observed);
    json_auto_t *was =
                    without_secrets(compared, json_incref(is_hidden ? self->expected : expected)),
                *is = without_secrets(compared, json_incref(is_hidden ? self->observed : observed));
    json_t *detail = json_pack("{s:o, s:s, s:O*, s:O*}", "message", message_of(self, was, is),
                               "path", self->path, "expected", was, "observed", is);
    if (!responses)
        return detail;
    json_t *ours = shown_response(&pairing, compared->reference, self->reference),
           *theirs = shown_response(&pairing, compared->target, self->target);
    if (is_hidden && hpt_json_at(ours, self->reference_path) && hpt_json_at(theirs, self->path)) {
        hpt_json_put(ours, self->reference_path, json_incref(was));
        hpt_json_put(theirs, self->path, json_incref(is));
    }
    json_object_set_new(detail, "responses",
                        json_pack("{s:o, s:o}", "reference", without_secrets(compared, ours),
                                  "target", without_secrets(compared, theirs)));
    return detail;
}

static hpt_tally *tally_of(const hpt_compared_run *compared, const hpt_difference *difference)
{
    return difference->target ? hpt_route_tally(difference->target->route)
                              : HPT_STEP_AT(compared->target, difference->step)->tally;
}

json_t *hpt_regression_brief(const hpt_compared_run *compared, const hpt_difference *difference)
{
    const hpt_tally *tally = tally_of(compared, difference);
    json_auto_t *detail = detail_of(compared, difference, false);
    json_t *brief =
        json_pack("{s:s, s:s, s:s, s:s*, s:i}", "signature", difference->signature, "check",
                  hpt_check_name(HPT_CHECK_REGRESSION), "operation", tally ? tally->operation : "",
                  "service", tally ? tally->service : NULL, "steps", difference->step + 1);
    json_object_update_new(brief, without_secrets(compared, hpt_fields(detail, "message path")));
    return brief;
}

hpt_failure *hpt_regression_of(const hpt_compared_run *compared, const hpt_difference *difference)
{
    hpt_run *run = compared->run;
    hpt_sequence *steps = hpt_sequence_copy(run->sequence, difference->step + 1);
    json_auto_t *detail = detail_of(compared, difference, true),
                *responses = json_incref(json_object_get(detail, "responses"));
    json_object_del(detail, "responses");
    hpt_verdict verdict = {HPT_FAIL, HPT_CHECK_REGRESSION,
                           without_secrets(compared, json_incref(detail))};
    hpt_target blamed = {&run->scope, .tally = tally_of(compared, difference),
                         .status =
                             difference->target ? hpt_status(difference->target->response) : 0,
                         .requests = HPT_STEP_AT(compared->target, difference->step)->requests};
    json_t *divergence =
        hpt_divergence_new(&blamed, steps, steps->steps[difference->step].entry->rule, &verdict);
    hpt_verdict_clear(&verdict);
    json_auto_t *own = divergence;
    divergence = json_copy(own);
    hpt_set_text(divergence, "signature", difference->signature);
    json_object_set(divergence, "responses", responses);
    json_object_set_new(
        divergence, HPT_REFERENCE_KEY,
        without_secrets(compared, hpt_transcript_export(compared->reference, steps->count)));
    return g_memdup2(&(hpt_failure){steps, divergence}, sizeof(hpt_failure));
}
