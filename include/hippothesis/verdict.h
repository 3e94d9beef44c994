/* What a check says of an observation. A verdict is a value: return it, or pass it on. */
#ifndef HIPPOTHESIS_VERDICT_H
#define HIPPOTHESIS_VERDICT_H

#include <hippothesis/json.h>

#include <stdbool.h>

typedef enum hpt_outcome {
    HPT_PASS,         /* as the model says, and the step did what it is for */
    HPT_REFUSED,      /* as the model says: the system said no, so nothing was made or consumed */
    HPT_NOT_YET,      /* a value that was once true: call again until the view's deadline */
    HPT_SKIP,         /* this rule cannot be tested here */
    HPT_INCONCLUSIVE, /* the run ends, and shows nothing either way */
    HPT_FAIL,         /* a divergence */
} hpt_outcome;

/* The kind of a finding: `check` in report.json. */
typedef enum hpt_check {
    HPT_CHECK_MODEL,
    HPT_CHECK_SERVER_ERROR,
    HPT_CHECK_SCHEMA,
    HPT_CHECK_VALIDATION,
    HPT_CHECK_AUTH,
    HPT_CHECK_INVARIANT,
    HPT_CHECK_RACE,
    HPT_CHECK_TIMEOUT,
    HPT_CHECK_CRASH,
    HPT_CHECK_DECLARATION,
    HPT_CHECK_RULE,
    HPT_CHECK_ISOLATION,
    HPT_CHECK_REGRESSION,
} hpt_check;

typedef struct hpt_verdict {
    hpt_outcome outcome;
    hpt_check check;
    json_t *detail; /* owned; NULL, or an object of message, path, expected and observed */
} hpt_verdict;

HPT_API hpt_verdict hpt_pass(void);
HPT_API hpt_verdict hpt_refused(void);

/* A pass that leaves a warning in the report. */
HPT_API hpt_verdict hpt_warn(const char *format, ...) HPT_PRINTF(1, 2);
HPT_API hpt_verdict hpt_skip(const char *format, ...) HPT_PRINTF(1, 2);
HPT_API hpt_verdict hpt_inconclusive(const char *format, ...) HPT_PRINTF(1, 2);

/*
 * A divergence. `path` names the wrong part of the observation, such as "/body/items". It goes into
 * the signature, which tells one finding from another, so it must hold no id and no position.
 */
HPT_API hpt_verdict hpt_fail(const char *path, const char *format, ...) HPT_PRINTF(2, 3);

/* Passes if the two values (both taken) are equal; otherwise fails, and shows them. */
HPT_API hpt_verdict hpt_expect(const char *path, json_t *expected, json_t *observed,
                               const char *format, ...) HPT_PRINTF(4, 5);

/* The functions below take their verdicts. */

/* Turns a failure into "not yet" if `once_true`: what was observed is an earlier state. */
HPT_API hpt_verdict hpt_not_yet_if(bool once_true, hpt_verdict verdict);

/* Turns a pass into a refusal if `refused`. */
HPT_API hpt_verdict hpt_refused_if(bool refused, hpt_verdict verdict);

/* Gives a failure another kind than HPT_CHECK_MODEL. */
HPT_API hpt_verdict hpt_as(hpt_check check, hpt_verdict verdict);

/* `second` if `first` is a pass, and otherwise `first`. C evaluates the two in any order. */
HPT_API hpt_verdict hpt_then(hpt_verdict first, hpt_verdict second);

/* Releases a verdict that is not returned to the engine. */
HPT_API void hpt_verdict_clear(hpt_verdict *verdict);

/* "model", "server_error" and so on. */
HPT_API const char *hpt_check_name(hpt_check check);

#endif
