#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* `timeout` and shells signal a process and then its group: repeats this close are one request. */
#define REPEAT_SECONDS 1

/* SIGPIPE too: `| head` closing the output must not skip the cleanup. */
static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction earlier[G_N_ELEMENTS(numbers)];
static hpt_session *_Atomic stopping;
static atomic_int caught;
static _Atomic time_t first_at;

static void on_signal(int number)
{
    static const char notice[] = "\nstopping and cleaning up; interrupt again to quit at once\n";
    if (caught && number == SIGINT && time(NULL) > first_at + REPEAT_SECONDS)
        _exit(128 + number);
    if (caught)
        return;
    caught = number;
    first_at = time(NULL);
    hpt_session_stop(stopping);
    if (number != SIGPIPE && write(STDERR_FILENO, notice, sizeof notice - 1) < 0)
        return;
}

void hpt_signals_catch(hpt_session *session)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    stopping = session;
    caught = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        sigaction(numbers[i], &action, &earlier[i]);
        /* As under nohup. */
        if (numbers[i] == SIGHUP && earlier[i].sa_handler == SIG_IGN)
            sigaction(SIGHUP, &earlier[i], NULL);
    }
}

void hpt_signals_release(void)
{
    for (size_t i = 0; stopping && i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &earlier[i], NULL);
    stopping = NULL;
}

int hpt_signal_caught(void)
{
    return caught;
}
