/* How long each kind of background work takes. Times are in microseconds. */
#ifndef HPT_SANDBOX_PACE_H
#define HPT_SANDBOX_PACE_H

#include "sandbox/dialect.h"

typedef struct hpt_sb_span {
    gint64 hidden; /* the first part, during which a status does not show the work */
    gint64 total;
} hpt_sb_span;

typedef struct hpt_sb_pace {
    hpt_sb_span creation; /* of an index or a fork */
    hpt_sb_span modification, deletion, job;
} hpt_sb_pace;

/* `lag` is what work takes where the dialect says nothing. */
hpt_sb_pace hpt_sb_pace_of(const hpt_sb_dialect *dialect, gint64 lag);

gint64 hpt_sb_pace_longest(const hpt_sb_pace *pace);

#endif
