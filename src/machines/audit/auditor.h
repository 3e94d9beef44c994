/*
 * The audit of one operation. A probe is one step: a request that succeeds, and one thing done to
 * it. Its arguments have that request under "request". The steps of a run share their fixtures,
 * since a request that is refused leaves them as they were.
 */
#ifndef HPT_MACHINES_AUDIT_AUDITOR_H
#define HPT_MACHINES_AUDIT_AUDITOR_H

#include "machines/audit/audit.h"
#include "openapi/generate/violation.h"
#include "openapi/lint/diagnostic.h"

typedef enum hpt_probe {
    HPT_PROBE_VALID,
    HPT_PROBE_BROKEN,
    HPT_PROBE_IGNORED,
    HPT_PROBE_NO_CREDENTIAL,
    HPT_PROBE_WRONG_CREDENTIAL,
    HPT_PROBE_REDIRECT,
    HPT_PROBE_TWINS,
    HPT_PROBES, /* how many there are */
} hpt_probe;

typedef struct hpt_exam {
    hpt_machine machine; /* first, so that a pointer to it is one to the exam */
    hpt_rule rules[HPT_PROBES];
    const hpt_setup *setup;
    char *name;

    /* Made on first use: see hpt_exam_operation(). */
    hpt_operation declared;
    GArray *parameters;
    GPtrArray *breaches;

    /* What the next draw is about. One thread has an exam, and changes these between findings. */
    const hpt_breach *breach;
    const hpt_parameter *twin;

    char *refusal; /* why the valid request first failed, or NULL */
} hpt_exam;

extern const hpt_rule hpt_probe_valid, hpt_probe_broken, hpt_probe_ignored, hpt_probe_no_credential,
    hpt_probe_wrong_credential, hpt_probe_redirect, hpt_probe_twins;

hpt_exam *hpt_exam_of(const hpt_step *step);

/* The operation as the service declares it: a live document beats the catalog. */
const hpt_operation *hpt_exam_operation(hpt_exam *exam);

/* An hpt_breach for each of its constraints. */
const GPtrArray *hpt_exam_breaches(hpt_exam *exam);

/* Whether it needs a credential, and we know which part of a request that is. */
bool hpt_exam_is_protected(hpt_exam *exam);

/* Whether it has a JSON object for a body and blanks in its path, and writes. */
bool hpt_exam_may_redirect(hpt_exam *exam);

/*
 * Pure. The arguments (new) that every probe starts from. Each makes the same choices for them, so
 * the choices of a request that succeeded give that request to any probe. `edits` gets the
 * choices for what the probe does to it.
 */
typedef struct hpt_edits hpt_edits;
json_t *hpt_exam_draw(hpt_choices *choices, hpt_exam *exam, hpt_edits *edits);
struct hpt_edits {
    struct hpt_random *random;
    hpt_choices *choices;
};
void hpt_edits_clear(hpt_edits *edits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_edits, hpt_edits_clear)

/* Pure. The edit (new) for a breach, with the words that a finding needs; or NULL. */
json_t *hpt_exam_edit(hpt_edits *edits, const hpt_breach *breach, const json_t *args);

/* The breach that an edit was drawn for, or NULL; and the detail (new) of a finding about it. */
const hpt_breach *hpt_exam_breach(hpt_exam *exam, const json_t *edit);
json_t *hpt_edit_detail(hpt_exam *exam, const json_t *edit, const char *reason);

/* The whole arguments (new) of a step's request, its fixtures made; NULL if they could not be. */
json_t *hpt_exam_prepare(hpt_target *target, const hpt_step *step);

/*
 * Sends them, and returns the response (new) as hpt_response_summary() has it. A 5xx that persists
 * is a response too. Returns NULL if the request may not be sent, or the target has given up.
 */
json_t *hpt_exam_send(hpt_target *target, hpt_exam *exam, const json_t *arguments,
                      const char *credential);

/* The same for arguments with an edit made. NULL too if the bytes would not be invalid. */
json_t *hpt_exam_send_broken(hpt_target *target, hpt_exam *exam, const json_t *arguments,
                             const json_t *edit, const char *credential);

/* A finding is told by the last request. Requests between these two calls do not count as that. */
typedef struct hpt_aside {
    hpt_tally *tally;
    int status;
    json_t *requests;
} hpt_aside;
hpt_aside hpt_aside_begin(hpt_target *target);
void hpt_aside_end(hpt_target *target, hpt_aside aside);

bool hpt_is_success(const json_t *response);
bool hpt_is_failure(const json_t *response); /* a 5xx */

/* A response's body or text (new). */
char *hpt_response_text(const json_t *response);

/*
 * A failure of `check` that shows the response. `detail` (borrowed) is from hpt_remark_detail().
 */
hpt_verdict hpt_exam_fail(hpt_check check, const json_t *detail, const char *expected,
                          const json_t *response, const char *format, ...) G_GNUC_PRINTF(5, 6);

#endif
