/*
 * Waiting for the background work that a write starts, so that the next step finds it done. Each
 * hpt_await_ function adds what its polls saw to the write's response, which may be NULL.
 */
#ifndef HPT_MACHINES_MARQO_BACKGROUND_H
#define HPT_MACHINES_MARQO_BACKGROUND_H

#include <hippothesis/http.h>

/* Adds "statuses": those of the index, until it reaches the end of `way` or leaves it. */
void hpt_await_index(hpt_target *target, const char *index, const char *const *way,
                     json_t *response);
hpt_verdict hpt_check_index_settled(const json_t *seen, const char *const *way);

/* Adds "fork", once it is no longer PENDING, and binds the fork's id to the label of its target. */
void hpt_await_fork(hpt_target *target, const char *source, const char *label, json_t *response);
hpt_verdict hpt_check_fork_settled(const json_t *seen);

/* Adds "job", once it has ended, if the write started one. */
void hpt_await_job(hpt_target *target, const char *index, json_t *response);
hpt_verdict hpt_check_job_settled(const json_t *seen);

#endif
