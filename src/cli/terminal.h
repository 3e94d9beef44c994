/* What is shown while a session runs: a progress line on a terminal, plain lines in a log. */
#ifndef HPT_CLI_TERMINAL_H
#define HPT_CLI_TERMINAL_H

#include "engine/run/session.h"
#include "report/story.h"

typedef struct hpt_terminal {
    hpt_style_sheet style;
    hpt_session *session;
    int64_t period;     /* between two showings of progress */
    int64_t last_shown; /* under the lock of the output, as is the count */
    uint64_t runs;
} hpt_terminal;

/* Colour is for a terminal, and not under NO_COLOR. */
hpt_terminal hpt_terminal_new(void);

/* How many columns standard output has, or 0 if it is no terminal. */
unsigned hpt_terminal_width(void);

/* Makes the session show its progress and tell each finding's story. */
void hpt_terminal_follow(hpt_terminal *terminal, hpt_session *session);

/* Writes to standard output, or a line to standard error, after clearing the progress line. */
void hpt_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void hpt_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A status in its colour, and then text from anywhere, as one line. */
void hpt_say_status(const hpt_terminal *terminal, const char *status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
