/* A request that learning tries, and what came of it. */
#ifndef HPT_MACHINES_LEARN_ATTEMPT_H
#define HPT_MACHINES_LEARN_ATTEMPT_H

#include "resources/client.h"
#include "resources/description/inputs.h"

/* A request that is being worked out. Its part's recipe is its own. */
typedef struct hpt_attempt {
    hpt_part part;
    json_t *arguments; /* as a step would draw them */
    json_t *recipe;
    bool is_repeat; /* of a create: the one before it had the same values, and other names */

    /* If set, this is called in place of hpt_instance_send(). A copy does not have it. */
    json_t *(*send)(hpt_target *target, const hpt_resource_request *request, json_t *arguments,
                    const void *data);
    const void *send_data;
} hpt_attempt;

/* It takes the arguments, and copies the part's recipe. */
hpt_attempt *hpt_attempt_new(hpt_part part, json_t *arguments);
hpt_attempt *hpt_attempt_copy(const hpt_attempt *attempt);

/* A copy with these values (may be NULL) put in at their places. */
hpt_attempt *hpt_attempt_with(const hpt_attempt *attempt, const json_t *values);
void hpt_attempt_free(hpt_attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_attempt, hpt_attempt_free)

typedef enum hpt_reception {
    HPT_UNSENT, /* it was not safe, had no fixtures or no time, or got no response */
    HPT_CRASHED,
    HPT_DECLINED,
    HPT_ACCEPTED,
} hpt_reception;

/* What came of an attempt. */
typedef struct hpt_trial {
    hpt_reception reception;
    json_t *drawn;     /* the attempt's arguments with the names that they had this time */
    json_t *sent;      /* the same as they went out */
    json_t *response;  /* or its observation; may be NULL */
    const char *label; /* of the instance that it made, or else that its path starts with */
    guint holdings;    /* how many the run had just before */
} hpt_trial;

void hpt_trial_clear(hpt_trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_trial, hpt_trial_clear)

#endif
