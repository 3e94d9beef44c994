/*
 * Waiting for the background work that a write starts, so that the next step finds it done. Each
 * hpt_await_ function takes the write's response, which may be NULL, and returns its observation.
 */
#ifndef HPT_MACHINES_MARQO_BACKGROUND_H
#define HPT_MACHINES_MARQO_BACKGROUND_H

#include <hippothesis/http.h>

/*
 * Until the index reaches the last of `stages` or leaves them. `later` has each change. A 404 or
 * the old status at first, and an unknown status at any time, are waited out. After a modify, which
 * must be the target's latest request, READY counts only once the index has left it or shows the
 * size that was asked for, or once the deadline `modify` has passed.
 */
json_t *hpt_await_index(hpt_target *target, const char *index, const char *const *stages,
                        json_t *response);
hpt_verdict hpt_check_index_settled(const json_t *seen, const char *const *stages);

/* Whether an index is READY, after waiting for it if it is being created or modified. */
bool hpt_await_ready(hpt_target *target, const char *index);

/* `task` is the fork, once it is no longer PENDING. Binds the fork's id to its target's label. */
json_t *hpt_await_fork(hpt_target *target, const char *source, const char *label, json_t *response);
hpt_verdict hpt_check_fork_settled(const json_t *seen);

/* `task` is the job, once it has ended, if the write started one. */
json_t *hpt_await_job(hpt_target *target, const char *index, json_t *response);
hpt_verdict hpt_check_job_settled(const json_t *seen);

#endif
