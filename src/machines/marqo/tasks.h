/* Following a fork or a job to its end, and learning on the way what its statuses are called. */
#ifndef HPT_MACHINES_MARQO_TASKS_H
#define HPT_MACHINES_MARQO_TASKS_H

#include <hippothesis/http.h>

/* Everything is borrowed. */
typedef struct hpt_followed {
    const char *view;
    const char *operation; /* that reads it, */
    json_t *params;        /* with these */

    /* The catalog's words for work that is under way, and for work that has ended well. */
    const char *working, *done;

    const char *index;     /* one that is READY once it is done, or NULL */
    const json_t *started; /* the response that started it, if that has its status; or NULL */
} hpt_followed;

/*
 * Polls until the status is one that ends the work, or the deadline has passed. A 404 at first and
 * an unknown status are waited out. While the service's word for `done` is not known, a status is
 * taken for it once the index is READY and the status has stopped changing. Returns the last body
 * (new) or NULL. A status that was not made out is left as the service has it.
 */
json_t *hpt_follow_task(hpt_target *target, const hpt_followed *task);

#endif
