/* Waiting for views that lag: deadlines and back-off. */
#ifndef HPT_ENGINE_RUN_LAG_H
#define HPT_ENGINE_RUN_LAG_H

#include "engine/run/target.h"

/* The view's deadline in this run, in microseconds. */
int64_t hpt_lag_deadline(const hpt_scope *scope, const char *view);

/* hpt_poll(), going on for `patience` times the deadline. */
bool hpt_lag_poll(hpt_target *target, hpt_wait *wait, int patience);

#endif
