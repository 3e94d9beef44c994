/* What the steps of a machine with business rules share. */
#ifndef HPT_MACHINES_BUSINESS_STEP_H
#define HPT_MACHINES_BUSINESS_STEP_H

#include "machines/business/business.h"
#include "machines/laws/law.h"

/* The `data` of such a step's rule. */
typedef struct hpt_business_step {
    hpt_rule_data base; /* first, so that a pointer to one is a pointer to the other */
    hpt_business *business;
    const hpt_rule *plain;     /* of a write: the inferred rule that it stands for */
    hpt_business_rule *filter; /* of a filtered list */
    hpt_mentions mentions;     /* of a check: those of all that it evaluates */
    char *name, *touches;
} hpt_business_step;

/* The last write, as it bears on one instance. All is borrowed. */
typedef struct hpt_watched {
    const char *operation; /* its label; "" if there is no such write */
    const json_t *address;
    const json_t *before; /* NULL for a create, and in a race */
    const json_t *request, *response;
    bool accepted;
    bool deferred; /* it was only taken on, and may yet come to nothing */
    bool invalid;  /* it was meant to be refused */
    bool raced;
    bool settled; /* `before` cannot have been out of date */
} hpt_watched;

#endif
