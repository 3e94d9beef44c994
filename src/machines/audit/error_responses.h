/* What is worth a warning in the responses to negative tests, and is no finding. */
#ifndef HPT_MACHINES_AUDIT_ERROR_RESPONSES_H
#define HPT_MACHINES_AUDIT_ERROR_RESPONSES_H

#include "machines/audit/auditor.h"

/* Looks at the response to a broken request that passed, and adds its shape to `shapes`. */
void hpt_warn_of_refusal(hpt_session *session, hpt_auditor *auditor, const json_t *edit,
                         const json_t *response, json_t *shapes);

/* The same for the response to an unauthenticated caller. */
void hpt_warn_of_unauthenticated(hpt_session *session, hpt_auditor *auditor,
                                 const json_t *response);

#endif
