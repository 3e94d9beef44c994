/* What a request to a resource came to, which may be more than its response says. */
#ifndef HPT_RESOURCES_REQUESTS_RESULT_H
#define HPT_RESOURCES_REQUESTS_RESULT_H

#include "util/json.h"

/* Everything is borrowed, and may be NULL. */
typedef struct hpt_result {
    const json_t *response; /* as hpt_send() returns it; of a list, its first page */
    json_t *later;          /* the responses that followed it: later pages, or a second read */
    json_t *task;           /* the last body of the task that a 202 started */
    json_t *address;        /* of the instance that it made */
    json_t *items;          /* of all pages */
    json_t *total;          /* how many items a list claims to have */
    bool task_failed;
    bool existed;  /* a create answered with an instance that was there already */
    bool whole;    /* `items` are all that there are */
    bool restless; /* the list changed during the walk, so `items` may lack or repeat some */
} hpt_result;

/*
 * The result as an observation (new) for the engine to carry to a check, or NULL if it has no
 * response. An observation can be read wherever a response can.
 */
json_t *hpt_observation(hpt_result result);

/* The result that an observation, or a plain response, holds. */
hpt_result hpt_result_of(const json_t *observation);

/* Whether the request was carried out: a 2xx, whose task did not fail. False for NULL. */
bool hpt_succeeded(const json_t *observation);

/* Whether the response says that there is no such instance. */
bool hpt_not_found(const json_t *response);

/* Whether it is a success with nothing at `item_at`. */
bool hpt_shows_nothing(const json_t *response, const char *item_at);

/*
 * The response (new), which hpt_not_found() accepts if it is what a resource's `absent` (may be
 * NULL) describes. `item_at` is NULL for a write.
 */
json_t *hpt_noting_absence(const json_t *response, const json_t *absent, const char *item_at);

/* Whether a refusal seems to say that a value is taken. */
bool hpt_sounds_like_duplicate(const json_t *response);

#endif
