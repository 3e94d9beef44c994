/*
 * How long a write takes to show.
 *
 * The resource's `lag` becomes twice the wait that was seen, and at least a second more.
 */
#ifndef HPT_MACHINES_LEARN_LAG_H
#define HPT_MACHINES_LEARN_LAG_H

#include "machines/learn/learner.h"

/*
 * Call it straight after a write. Asks until the write shows, and returns whether it did. If that
 * took a wait, the resource's `lag` is raised to cover it.
 */
bool hpt_eventually(hpt_learner *self, const hpt_resource *resource, hpt_wait_for view,
                    bool (*shows)(void *data), void *data);

#endif
