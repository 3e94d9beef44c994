#include "cli/terminal.h"

#include "engine/text.h"
#include "report/report.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TERMINAL_PERIOD (100 * G_TIME_SPAN_MILLISECOND)
#define LOG_PERIOD (10 * G_TIME_SPAN_SECOND)
#define STATUS_WIDTH 11

#define FORMATTED(text)                                            \
    va_list arguments;                                             \
    va_start(arguments, format);                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments); \
    va_end(arguments)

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

static void write_out(FILE *stream, const char *text, const char *end)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output);
    if (progress_showing)
        fputs("\r\033[K", stderr);
    progress_showing = false;
    fprintf(stream, "%s%s", text, end);
    fflush(stream);
}

void hpt_say(const char *format, ...)
{
    FORMATTED(text);
    write_out(stdout, text, "");
}

void hpt_complain(const char *format, ...)
{
    FORMATTED(text);
    g_autofree char *safe = hpt_printable(text, 0);
    write_out(stderr, safe, "\n");
}

void hpt_say_status(const hpt_terminal *terminal, const char *status, const char *format, ...)
{
    FORMATTED(text);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *safe = hpt_printable(text, 0);
    hpt_append_status(line, status, STATUS_WIDTH, &terminal->style);
    write_out(stdout, g_string_append(line, safe)->str, "\n");
}

/* `steps` is the length of the failure being shrunk, or 0 after a run. */
static void show_progress(hpt_terminal *terminal, const hpt_machine *machine, int steps)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output);
    terminal->runs += !steps;
    int64_t now = hpt_session_now(terminal->session);
    if (now - terminal->last_shown < terminal->period)
        return;
    terminal->last_shown = now;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.0f s, %" G_GUINT64_FORMAT " runs, %" G_GUINT64_FORMAT " requests: %s",
                    hpt_session_seconds(terminal->session), terminal->runs,
                    hpt_results_requests(terminal->session->results), machine->name);
    if (steps)
        g_string_append_printf(text, " failed, shrinking (%d step%s)", steps, hpt_plural(steps));
    struct winsize size = {0};
    progress_showing = terminal->period == TERMINAL_PERIOD;
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *safe = hpt_printable(text->str, size.ws_col > 2 ? size.ws_col - 2U : 0);
    fprintf(stderr, progress_showing ? "\r\033[K%s" : "%s\n", safe);
}

static void ran(void *data, const hpt_rulebook *book)
{
    show_progress(data, book->machine, 0);
}

static void shrinking(void *data, const hpt_finding *finding)
{
    const hpt_sequence *sequence = finding->failure->sequence;
    show_progress(data, sequence->book->machine, sequence->count);
}

static void found(void *data, const hpt_finding *finding)
{
    hpt_terminal *terminal = data;
    json_auto_t *entry = hpt_report_finding(terminal->session, finding);
    g_autofree char *story = hpt_story(entry, &terminal->style);
    hpt_say("%s%s", story, finding->failure->sequence ? "\n" : "");
}

void hpt_terminal_follow(hpt_terminal *terminal, hpt_session *session)
{
    terminal->session = session;
    terminal->period = is_terminal(STDERR_FILENO) ? TERMINAL_PERIOD : LOG_PERIOD;
    terminal->last_shown = hpt_session_now(session);
    session->hooks = (hpt_hooks){ran, shrinking, found, terminal};
}
