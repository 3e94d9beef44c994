/* Which of many values a request is refused for, in few requests. */
#ifndef HPT_MACHINES_LEARN_SIFT_H
#define HPT_MACHINES_LEARN_SIFT_H

#include "machines/learn/fields.h"

typedef struct hpt_sieve hpt_sieve;
struct hpt_sieve {
    hpt_learner *learner;
    const hpt_attempt *base; /* which is accepted */
    hpt_field_study *study;  /* gets each accepted write; may be NULL */
    bool is_repeat;          /* see hpt_attempt */
    bool trusts_blame;       /* a value that a refusal names is not sent again by itself */
    int budget;              /* of requests */
    json_t *passed;          /* the values, by place, that have been accepted together */

    /*
     * Hears of a value that is refused beside those, or accepted and leaves its instance
     * unreadable. It may replace the attempt and the trial, and add to `passed`.
     */
    void (*caught)(hpt_sieve *self, const char *place, hpt_attempt **attempt, hpt_trial *trial);
    void *data;

    bool was_controlled, is_spoilt; /* `passed` has been sent again; it was refused then */
};

/* Sends the values, by place, all together, and then in parts until each has passed or is caught.
 */
void hpt_sieve_sift(hpt_sieve *self, const json_t *values);

/* Sends a request that crashed again with fewer values, so that its lead has only what it takes. */
void hpt_sieve_narrow_crash(hpt_sieve *self, const char *place, const json_t *value);

#endif
