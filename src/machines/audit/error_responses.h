/* What is worth a warning in the answers to probes, and is no finding. */
#ifndef HPT_MACHINES_AUDIT_ERROR_RESPONSES_H
#define HPT_MACHINES_AUDIT_ERROR_RESPONSES_H

#include "machines/audit/auditor.h"

/*
 * Looks at the answer to a broken request that passed. `shapes` is the exam's own object, in which
 * it counts the shapes of errors.
 */
void hpt_manners_of_refusal(hpt_session *session, hpt_exam *exam, const json_t *edit,
                            const json_t *response, json_t *shapes);

/* The same for the answer to a stranger. */
void hpt_manners_to_stranger(hpt_session *session, hpt_exam *exam, const json_t *response);

/* Warns of each of an exam's shapes that is unlike `all`, the counts of its whole service. */
void hpt_manners_of_shapes(hpt_session *session, hpt_exam *exam, const json_t *shapes,
                           const json_t *all);

#endif
