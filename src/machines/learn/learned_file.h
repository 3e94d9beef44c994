/* OUT/learned.yaml: what was learned, as settings with their evidence in comments. */
#ifndef HPT_MACHINES_LEARN_LEARNED_FILE_H
#define HPT_MACHINES_LEARN_LEARNED_FILE_H

#include "engine/run/session.h"
#include "machines/learn/lessons.h"

/*
 * The file's text (new), or NULL if there is nothing to say. It also has what the `written`
 * settings (may be NULL) settle, and accepts the questions that the session has raised.
 */
char *hpt_learned_file(hpt_session *session, const hpt_lessons *lessons, const json_t *written);

/* Any settings as such a file (new). `evidence` has an array of sentences for a JSON pointer. */
char *hpt_commented_settings(const char *opening, json_t *settings, const json_t *evidence);

#endif
