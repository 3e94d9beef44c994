#include "sandbox/pace.h"

hpt_sb_pace hpt_sb_pace_of(const hpt_sb_dialect *dialect, gint64 lag)
{
    gint64 creation = (gint64)(dialect->creation_seconds * G_USEC_PER_SEC);
    return (hpt_sb_pace){{creation ? creation : lag}, {lag}, {lag}, {lag}};
}

gint64 hpt_sb_pace_longest(const hpt_sb_pace *pace)
{
    gint64 longest = MAX(pace->creation.total, pace->modification.total);
    longest = MAX(longest, pace->deletion.total);
    return MAX(longest, pace->job.total);
}
