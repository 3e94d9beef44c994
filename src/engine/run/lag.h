/* Waiting for views that lag: deadlines and back-off. */
#ifndef HPT_ENGINE_RUN_LAG_H
#define HPT_ENGINE_RUN_LAG_H

#include "engine/run/target.h"

/*
 * The view's deadline in this run, in microseconds. A view such as "lifecycle: create" has that of
 * "lifecycle", and is timed by itself.
 */
int64_t hpt_lag_deadline(const hpt_scope *scope, const char *view);

/* That deadline, cut to what the view's lag has been seen to need. */
int64_t hpt_lag_hurried_deadline(const hpt_scope *scope, const char *view);

/* hpt_poll(), going on for `patience` times the deadline. */
bool hpt_lag_poll(hpt_target *target, hpt_wait *wait, int patience);

/* A view's deadline in seconds, unhurried. */
double hpt_lag_seconds(const hpt_scope *scope, const char *view);

#endif
