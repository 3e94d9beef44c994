/* Waiting for background work, by asking until it has ended. */
#ifndef HPT_RESOURCES_REQUESTS_POLLING_H
#define HPT_RESOURCES_REQUESTS_POLLING_H

#include "resources/description/description.h"
#include "resources/requests/result.h"

#include "clients/http/client.h"

/* The view whose deadline bounds the wait for a task. */
#define HPT_TASK_VIEW "task"

/* Whether a response ends the wait. It is asked of each, in order. */
typedef bool hpt_has_ended(const json_t *response, void *data);

/*
 * Sends a call until its response ends the wait, or the view's deadline has passed. Returns the
 * last response (new), or NULL.
 */
json_t *hpt_await(hpt_target *target, const char *view, const hpt_call *call, hpt_has_ended *ended,
                  void *data);

/*
 * The observation (new) of a response, once the task that it started has ended. `above` is the
 * address that the request's path started with. A task that does not end makes the target give up.
 */
json_t *hpt_await_task(hpt_target *target, hpt_service *service, const hpt_part *part,
                       const json_t *above, const json_t *response);

#endif
