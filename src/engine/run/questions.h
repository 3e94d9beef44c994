/*
 * A question is behaviour that is consistent but undeclared. It goes the way of a side fault: a run
 * that explores puts it by and goes on, and any other run stops only at the one that it seeks. The
 * results have one entry for each cause, with all its cases.
 */
#ifndef HPT_ENGINE_RUN_QUESTIONS_H
#define HPT_ENGINE_RUN_QUESTIONS_H

#include "engine/run/run_state.h"

/* All of it is borrowed, and copied by the functions that are given one. */
typedef struct hpt_question {
    const char *cause;    /* one word; the signature is "question CAUSE" */
    const char *message;  /* the cause in a sentence, the same for all its cases */
    const char *subject;  /* what one case is about, as "product.price" */
    const char *evidence; /* as: wrote 0.125, read 0.13 */
    /* Settings, from the top of the file, that settle this case each way. Each may be NULL. */
    const json_t *accept, *reject;
} hpt_question;

/*
 * Adds a question to a pass or a refusal (taken), which may have a warning or other questions. Any
 * other verdict comes back as it was. hpt_then() keeps the questions of both its verdicts.
 */
hpt_verdict hpt_ask(hpt_verdict pass, const hpt_question *question);

/* The same from outside any run. It has no trace until a run raises its cause. */
void hpt_session_ask(hpt_session *session, const hpt_question *question);

/* The settings (new) that accept every question so far, without secrets. */
json_t *hpt_session_answers(hpt_session *session);

/* A verdict's questions (a borrowed array), or NULL. */
#define HPT_QUESTIONS(verdict) json_object_get((verdict)->detail, "questions")

/* Deals with those in the verdict of the latest step. */
void hpt_questions_judge(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                         const hpt_verdict *verdict);

/* Whether a failure is the steps that raise a question. */
bool hpt_failure_is_question(const hpt_failure *failure);

/* What `asked` has in common with a finding's divergence (new). It is enough for one with no steps.
 */
json_t *hpt_asked_divergence(const hpt_asked *asked);

/* Keeps a copy of the steps that raise a question, unless shorter ones are known. */
void hpt_questions_put_by(hpt_results *results, const hpt_failure *failure);

/*
 * Takes out steps that were put by, as a finding (new) that has the name of its cause's earlier
 * trace; NULL if there are none. Nobody else gets steps of that cause until it is concluded.
 */
hpt_finding *hpt_questions_next(hpt_results *results);

/* Makes that finding (taken) the example of its cause. */
void hpt_questions_conclude(hpt_results *results, hpt_finding *finding);

#endif
