#include "machines/learn/lag.h"

#include "machines/learn/lessons.h"

#include <math.h>

/* In seconds. What takes longer than the last to show is left for the laws to report. */
#define FIRST_PAUSE 0.05
#define LONGEST_WAIT 3.0
/* The next write may be slower. */
#define MARGIN 1.0

bool hpt_eventually(hpt_learner *self, const hpt_resource *resource, hpt_wait_for view,
                    bool (*shows)(void *data), void *data)
{
    static const char *const writes[HPT_WAITS] = {"A create", "A create", "An update", "A delete"};
    double start = hpt_session_seconds(self->session), waited = 0,
           most = MAX(resource->lag, self->waited_in_vain[view] ? 0 : LONGEST_WAIT);
    for (; !shows(data); waited = hpt_session_seconds(self->session) - start) {
        double pause = MIN(MAX(FIRST_PAUSE, waited / 2), most - waited);
        self->waited_in_vain[view] |= pause <= 0;
        if (pause <= 0 || hpt_learner_is_over(self) ||
            !hpt_session_sleep_in(self->session, (int64_t)(pause * G_USEC_PER_SEC),
                                  HPT_PHASE_EXPLORING))
            return false;
    }
    /* In whole seconds, so that two runs mostly learn the same. */
    double lag = ceil(MAX(2 * waited, waited + MARGIN));
    if (waited && lag > resource->lag && !hpt_resource_defers(resource))
        hpt_learn_key(self->lessons, self->resources, resource, "lag",
                      json_integer((json_int_t)lag), "%s took %.1f s to show in a %s.",
                      writes[view], waited, view == HPT_FOR_LIST ? "list" : "read");
    return true;
}
