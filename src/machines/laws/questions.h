/* The question that a field's behaviour raises, with the settings that settle it either way. */
#ifndef HPT_MACHINES_LAWS_QUESTIONS_H
#define HPT_MACHINES_LAWS_QUESTIONS_H

#include "engine/run/session.h"
#include "models/store/store.h"

/* Adds those that the latest read has raised to its verdict (taken), and takes them off the model.
 */
hpt_verdict hpt_ask_raised(hpt_verdict verdict, hpt_store store);

/* Asks one that no run has raised. */
void hpt_ask_outright(hpt_session *session, hpt_store_question asked);

/* What showed a behaviour, in words (new): the value that was written, and the one that was read.
 */
char *hpt_evidence_of(hpt_behaviour behaviour, const json_t *ours, const json_t *theirs);

#endif
