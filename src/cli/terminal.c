#include "cli/terminal.h"

#include "cli/scripts.h"
#include "engine/run/lag.h"
#include "report/report.h"
#include "util/macros.h"
#include "util/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TERMINAL_PERIOD (100 * G_TIME_SPAN_MILLISECOND)
#define LOG_PERIOD (10 * G_TIME_SPAN_SECOND)
#define NOTABLE_WAIT_SECONDS 1
#define STATUS_WIDTH 11

static GMutex output;
static bool progress_showing;

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

hpt_terminal hpt_terminal_new(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return (hpt_terminal){.style.colour = is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour)};
}

unsigned hpt_terminal_width(void)
{
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static void write_out(FILE *stream, const char *text, const char *end)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&output);
    if (progress_showing)
        fputs("\r\033[K", stderr);
    progress_showing = false;
    fprintf(stream, "%s%s", text, end);
    fflush(stream);
}

void hpt_say(const char *format, ...)
{
    HPT_FORMATTED(text, format);
    write_out(stdout, text, "");
}

void hpt_complain(const char *format, ...)
{
    HPT_FORMATTED(text, format);
    g_autofree char *safe = hpt_printable(text, 0);
    write_out(stderr, safe, "\n");
}

void hpt_say_status(const hpt_terminal *terminal, const char *status, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *safe = hpt_printable(text, 0);
    hpt_append_status(line, status, STATUS_WIDTH, &terminal->style);
    write_out(stdout, g_string_append(line, safe)->str, "\n");
}

/* Counts the runs that have just ended, and now and then says what is being done. */
G_GNUC_PRINTF(3, 4)
static void show_progress(hpt_terminal *terminal, unsigned runs, const char *format, ...)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&output);
    terminal->runs += runs;
    int64_t now = hpt_session_now(terminal->session);
    if (now - terminal->last_shown < terminal->period)
        return;
    terminal->last_shown = now;
    HPT_FORMATTED(doing, format);
    g_autofree char *text =
        g_strdup_printf("%.0f s, %" G_GUINT64_FORMAT " run%s, %" G_GUINT64_FORMAT " requests: %s",
                        hpt_session_seconds(terminal->session), terminal->runs,
                        hpt_plural((json_int_t)terminal->runs),
                        hpt_results_requests(terminal->session->results), doing);
    struct winsize size = {0};
    progress_showing = terminal->period == TERMINAL_PERIOD;
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *safe = hpt_printable(text, size.ws_col > 2 ? size.ws_col - 2U : 0);
    fprintf(stderr, progress_showing ? "\r\033[K%s" : "%s\n", safe);
}

static void ran(void *data, const hpt_rulebook *book)
{
    show_progress(data, 1, "%s", book->machine->name);
}

static void shrinking(void *data, const hpt_finding *finding)
{
    const hpt_sequence *sequence = finding->failure->sequence;
    show_progress(data, 0, "%s failed, shrinking (%d step%s)", sequence->book->machine->name,
                  sequence->count, hpt_plural(sequence->count));
}

static void waiting(void *data, const char *view, double seconds, double deadline)
{
    if (seconds >= NOTABLE_WAIT_SECONDS)
        show_progress(data, 0, "waiting %.0f s so far for %s to catch up; its deadline is %g s",
                      seconds, view, deadline);
}

static void time_up(void *data, double shrink_seconds)
{
    hpt_session *session = ((hpt_terminal *)data)->session;
    int64_t cleanup = hpt_lag_deadline(&(hpt_scope){session}, "cleanup");
    for (guint i = 0; i < session->books->len; i++) {
        const hpt_rulebook *book = session->books->pdata[i];
        cleanup = MAX(cleanup, hpt_lag_deadline(&(hpt_scope){session, book->machine}, "cleanup"));
    }
    hpt_complain(
        "--max-time has passed, so no new test begins. Shrinking any findings may add %g s. Then "
        "cleanup deletes what the run created, and may wait %g s for each instance that is busy.",
        shrink_seconds, (double)cleanup / G_USEC_PER_SEC);
}

static void found(void *data, const hpt_finding *finding)
{
    hpt_terminal *terminal = data;
    json_auto_t *entry = hpt_report_finding(terminal->session, finding);
    hpt_save_script(entry, terminal->style.out, NULL);
    g_autofree char *story = hpt_story(entry, &terminal->style);
    hpt_say("%s%s", story, finding->failure->sequence ? "\n" : "");
}

void hpt_terminal_follow(hpt_terminal *terminal, hpt_session *session)
{
    terminal->session = session;
    terminal->period = is_terminal(STDERR_FILENO) ? TERMINAL_PERIOD : LOG_PERIOD;
    terminal->last_shown = hpt_session_now(session);
    session->hooks = (hpt_hooks){ran, shrinking, found, terminal, waiting, time_up};
}
