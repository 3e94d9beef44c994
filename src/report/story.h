/* A report as text for a person. All that came from a server or a file is made printable. */
#ifndef HPT_REPORT_STORY_H
#define HPT_REPORT_STORY_H

#include "util/json.h"

typedef struct hpt_style_sheet {
    bool colour;
    bool quiet;         /* no tables */
    const char *replay; /* the command that replays a trace, up to the trace's path; or NULL */
    const char *out;    /* the folder that the report's paths are relative to */
    const char *script_variables; /* shell assignments that a finding's script needs; may be NULL */
    bool fails_fast;              /* the first finding ended the run */
} hpt_style_sheet;

/* Whether a replay command (may be NULL) is for the sandbox in the program's own process. */
bool hpt_replays_in_sandbox(const char *replay);

/* One finding of a report as a short story (new). */
char *hpt_story(const json_t *finding, const hpt_style_sheet *style);

/* The same for a question: its cases, its steps, and the settings that settle it. */
char *hpt_question_story(const json_t *question, const hpt_style_sheet *style);

/* Settings (new) from their text in a question, which is a YAML mapping or empty; otherwise NULL.
 */
json_t *hpt_question_settings(const char *text);

/*
 * The race that a story has from step `*at` on: a new array with the places of each branch's steps,
 * which is empty if that step ran alone. Moves `*at` past the race.
 */
json_t *hpt_story_race(const json_t *story, size_t *at);

/* The shell line (new) that replays a finding's trace, or NULL. */
char *hpt_replay_line(const json_t *finding, const hpt_style_sheet *style);

/* Where (new) a finding's script is saved, and the shell line (new) that runs it; NULL with none.
 */
char *hpt_script_path(const json_t *finding, const char *out);
char *hpt_script_line(const json_t *finding, const hpt_style_sheet *style);

/* Whether a finding's `requests` can be sent as they are: they make all that they name. */
bool hpt_requests_stand_alone(const json_t *finding);

/* What was covered, the warnings and leaks, and a last line of totals (new). */
char *hpt_summary(const json_t *report, const hpt_style_sheet *style);

/* Appends a status such as "passed" or "FAILED", in its colour and padded to `width`. */
void hpt_append_status(GString *out, const char *status, int width, const hpt_style_sheet *style);

/* "s", unless the count is 1. */
const char *hpt_plural(json_int_t count);

/* A word as a shell needs it (new): in quotes only if it has to be. */
char *hpt_shell_word(const char *word);

#endif
