#include "cli/loading_limit.h"

#include "cli/cli.h"

#include <unistd.h>

#define NAP (10 * G_TIME_SPAN_MILLISECOND)
/* A command that has loaded and finds its time gone gets this long to write its report. */
#define GRACE_SECONDS 1

static void *watch(void *data)
{
    hpt_session *session = data;
    for (; !g_atomic_int_get(&session->loaded); g_usleep(NAP)) {
        if (hpt_session_seconds(session) < session->options.max_seconds + GRACE_SECONDS)
            continue;
        hpt_complain("--max-time passed while the documents were being loaded, so nothing was "
                     "tested; allow more than %g s",
                     session->options.max_seconds);
        _exit(HPT_EXIT_UNTESTED);
    }
    return NULL;
}

GThread *hpt_loading_limit_start(hpt_session *session)
{
    g_atomic_int_set(&session->loaded, false);
    return session->options.max_seconds > 0 ? g_thread_new("loading", watch, session) : NULL;
}

void hpt_loading_limit_end(hpt_session *session, GThread *watcher)
{
    if (!watcher)
        return;
    g_atomic_int_set(&session->loaded, true);
    g_thread_join(watcher);
}
