/* From the steps that raised a question to its trace. It fails nothing, so it gets few requests. */
#ifndef HPT_ENGINE_FINDINGS_QUESTION_TRACES_H
#define HPT_ENGINE_FINDINGS_QUESTION_TRACES_H

#include "engine/run/session.h"

/* Shrinks, confirms and saves the steps that were put by for each cause. */
void hpt_investigate_questions(hpt_session *session);

/* Saves those steps as they are, as having shown in k of n runs. */
void hpt_record_questions(hpt_session *session, unsigned k, unsigned n);

#endif
