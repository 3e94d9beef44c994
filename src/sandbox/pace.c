#include "sandbox/pace.h"

/* Long enough for a client that polls to see a passing state. */
#define GLIMPSE (30 * G_TIME_SPAN_MILLISECOND)

static gint64 first_half(gint64 duration, bool hidden)
{
    return hidden ? MAX(GLIMPSE, duration / 2) : 0;
}

static hpt_sb_span span(gint64 hidden, gint64 duration, bool phased)
{
    return (hpt_sb_span){hidden, hidden || phased ? MAX(duration, hidden + GLIMPSE) : duration};
}

hpt_sb_pace hpt_sb_pace_of(const hpt_sb_dialect *dialect, gint64 lag)
{
    gint64 creation =
        dialect->creation_seconds > 0 ? (gint64)(dialect->creation_seconds * G_USEC_PER_SEC) : lag;
    gint64 stale = first_half(creation, dialect->stale_at_first);
    return (hpt_sb_pace){
        .creation = span(first_half(creation, dialect->missing_at_first), creation,
                         dialect->index_phases || dialect->fork_phases),
        .modification = span(stale, stale + lag, dialect->index_phases),
        .deletion = span(0, lag, dialect->index_phases),
        .job = span(first_half(lag, dialect->missing_at_first), lag, false),
    };
}

gint64 hpt_sb_pace_longest(const hpt_sb_pace *pace)
{
    gint64 longest = MAX(pace->creation.total, pace->modification.total);
    longest = MAX(longest, pace->deletion.total);
    return MAX(longest, pace->job.total);
}
