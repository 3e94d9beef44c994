#include "engine/run/lag.h"

#define DEFAULT_DEADLINE_SECONDS 10
#define SHORTEST_PAUSE G_TIME_SPAN_MILLISECOND
#define LONGEST_PAUSE (5 * G_TIME_SPAN_SECOND)
/* A long wait may overshoot by this share of itself. */
#define SLACK 8
/* A hurried deadline is this many times the longest lag seen, and at least HURRIED_SHARE of all. */
#define HURRIED_MARGIN 2
#define HURRIED_SHARE 50

static int64_t full_deadline(const hpt_scope *scope, const char *view)
{
    const json_t *deadlines = scope->session->options.deadlines;
    const json_t *set = json_object_get(deadlines, view);
    if (!set && strstr(view, ": "))
        set = json_object_getn(deadlines, view, (size_t)(strstr(view, ": ") - view));
    double seconds = json_number_value(set ? set : json_object_get(deadlines, "default"));
    if (seconds <= 0 && scope->machine)
        seconds = scope->machine->deadline;
    return (int64_t)((seconds > 0 ? seconds : DEFAULT_DEADLINE_SECONDS) * G_USEC_PER_SEC);
}

double hpt_lag_seconds(const hpt_scope *scope, const char *view)
{
    return (double)full_deadline(scope, view) / G_USEC_PER_SEC;
}

int64_t hpt_lag_hurried_deadline(const hpt_scope *scope, const char *view)
{
    int64_t full = full_deadline(scope, view);
    return CLAMP(HURRIED_MARGIN * hpt_session_lag(scope->session, view).longest,
                 full / HURRIED_SHARE, full);
}

int64_t hpt_lag_deadline(const hpt_scope *scope, const char *view)
{
    return g_strcmp0(view, scope->hurried_view) == 0 ? hpt_lag_hurried_deadline(scope, view)
                                                     : full_deadline(scope, view);
}

/* The pauses after a first poll that came too soon start small, and double. */
static int64_t next_pause(int64_t first, int64_t elapsed)
{
    int64_t longest = MAX(LONGEST_PAUSE, elapsed / SLACK);
    return CLAMP(elapsed - first + first / SLACK, SHORTEST_PAUSE, longest);
}

bool hpt_lag_poll(hpt_target *target, hpt_wait *wait, int patience)
{
    hpt_session *session = target->scope->session;
    const char *view = g_intern_string(wait->view ? wait->view : "default");
    int64_t deadline = hpt_lag_deadline(target->scope, view), limit = deadline * patience;
    if (!wait->polls) {
        hpt_target_end_wait(target);
        wait->began = hpt_session_now(session);
        target->first_pause = hpt_session_lag(session, view).usual;
    }
    if (target->gave_up)
        return false;
    if (wait->waited >= limit) {
        target->waiting_view = NULL;
        target->expired_view = view;
        return false;
    }

    int64_t elapsed = hpt_session_now(session) - wait->began;
    if (session->hooks.waiting)
        session->hooks.waiting(session->hooks.data, view, (double)elapsed / G_USEC_PER_SEC,
                               (double)deadline / G_USEC_PER_SEC);
    int64_t pause = wait->polls ? next_pause(target->first_pause, elapsed) : target->first_pause;
    /* One poll begins right at the deadline, so that "late" never means that we looked late. */
    int64_t next_stop = wait->waited < deadline ? deadline : limit;
    if (!hpt_target_sleep(target, MIN(pause, next_stop - elapsed), view))
        return false;
    target->waited = wait->waited = hpt_session_now(session) - wait->began;
    target->polls = ++wait->polls;
    target->waiting_view = view;
    hpt_journal_poll(target->journal, hpt_lag_seconds(target->scope, view), wait->polls == 1);
    return true;
}

bool hpt_poll(hpt_target *target, hpt_wait *wait)
{
    return hpt_lag_poll(target, wait, 1);
}
