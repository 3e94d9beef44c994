/*
 * The audit of one operation. A negative test is one step: a request that succeeds, and one
 * change made to it. Its arguments have that request under "request". The steps of a run share
 * their fixtures, since a request that is refused leaves them as they were.
 */
#ifndef HPT_MACHINES_AUDIT_AUDITOR_H
#define HPT_MACHINES_AUDIT_AUDITOR_H

#include "machines/audit/audit.h"
#include "openapi/generate/violation.h"
#include "openapi/lint/diagnostic.h"

typedef enum hpt_negative_test {
    HPT_NEGATIVE_VALID, /* first: its entry has the status of the operation */
    HPT_NEGATIVE_BROKEN,
    HPT_NEGATIVE_IGNORED,
    HPT_NEGATIVE_NO_CREDENTIAL,
    HPT_NEGATIVE_WRONG_CREDENTIAL,
    HPT_NEGATIVE_PATH_OVERRIDE,
    HPT_NEGATIVE_PRECEDENCE,
    HPT_NEGATIVE_TESTS, /* how many there are */
} hpt_negative_test;

typedef struct hpt_auditor {
    hpt_machine machine; /* first, so that a pointer to it is one to the auditor */
    hpt_rule rules[HPT_NEGATIVE_TESTS];
    const hpt_setup *setup;
    char *name;

    /* Made on first use: see hpt_auditor_operation(). */
    hpt_operation declared;
    GArray *parameters;
    GPtrArray *violations;

    /* What the next draw is about. One thread has an auditor at a time. */
    const hpt_violation *violation;
    const hpt_parameter *in_both; /* the query and the body */
} hpt_auditor;

extern const hpt_rule hpt_negative_valid, hpt_negative_broken, hpt_negative_ignored,
    hpt_negative_no_credential, hpt_negative_wrong_credential, hpt_negative_path_override,
    hpt_negative_precedence;

hpt_auditor *hpt_auditor_of(const hpt_step *step);

/* The operation as the service declares it: a live document beats the catalog. */
const hpt_operation *hpt_auditor_operation(hpt_auditor *auditor);

/* An hpt_violation for each of its constraints. */
const GPtrArray *hpt_auditor_violations(hpt_auditor *auditor);

/* Whether it needs a credential, and we know which part of a request that is. */
bool hpt_auditor_is_protected(hpt_auditor *auditor);

/* Whether it is a write with path parameters, and a JSON object for a body. */
bool hpt_auditor_may_override_path(hpt_auditor *auditor);

/*
 * Pure. The arguments (new) that every negative test starts from. Each makes the same choices for
 * them, so the choices of a request that succeeded give that request to any negative test. `edits`
 * gets the choices for what the negative test does to it, unless it is NULL.
 */
typedef struct hpt_edits hpt_edits;
json_t *hpt_auditor_draw(hpt_choices *choices, hpt_auditor *auditor, hpt_edits *edits);
struct hpt_edits {
    struct hpt_random *random;
    hpt_choices *choices;
};
void hpt_edits_clear(hpt_edits *edits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_edits, hpt_edits_clear)

/* Pure. The edit (new) for a violation, with the words that a finding needs; or NULL. */
json_t *hpt_auditor_edit(hpt_edits *edits, const hpt_violation *violation, const json_t *args);

/* The whole arguments (new) of a step's request, its fixtures made; NULL if they could not be. */
json_t *hpt_auditor_prepare(hpt_target *target, const hpt_step *step);

/*
 * Sends them, and returns the response (new) as hpt_response_summary() has it. A 5xx that persists
 * is a response too. Returns NULL if the request may not be sent, or the target has given up.
 */
json_t *hpt_auditor_send(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                         const char *credential);

/* The same for arguments with an edit made. NULL too if the bytes would not be invalid. */
json_t *hpt_auditor_send_broken(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                                const json_t *edit, const char *credential);

/* Waits for the work that a valid request began on a shared instance, which others then get. */
void hpt_auditor_settle(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                        const json_t *response);

bool hpt_is_failure(const json_t *response); /* a 5xx */

/* A response's body or text (new). */
char *hpt_response_text(const json_t *response);

/* A failure that shows the response. `detail` (borrowed) is from hpt_diagnostic_detail(). */
hpt_verdict hpt_auditor_fail(hpt_check check, const json_t *detail, const char *expected,
                             const json_t *response, const char *format, ...) G_GNUC_PRINTF(5, 6);

#endif
