#include "support/clock.h"

_Atomic int64_t test_now;

static int64_t now(G_GNUC_UNUSED void *data)
{
    return test_now;
}

static void advance(G_GNUC_UNUSED void *data, int64_t duration)
{
    test_now += duration;
}

hpt_session *test_session(hpt_options options)
{
    hpt_session *session = hpt_session_new(&options);
    session->clock = (hpt_clock){now, advance};
    session->began = test_now;
    return session;
}
