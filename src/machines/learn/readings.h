/*
 * What a field does with the values that it is given, judged from writes and the reads after them.
 * Pure. It chooses only among behaviours that a designer could mean, and leaves the rest to the
 * laws.
 */
#ifndef HPT_MACHINES_LEARN_READINGS_H
#define HPT_MACHINES_LEARN_READINGS_H

#include "models/store/store.h"
#include "resources/description/description.h"

/* One field of one accepted write. Each value is owned, and may be NULL. */
typedef struct hpt_reading {
    const char *field; /* interned */
    hpt_role role;
    json_t *sent, *answered, *read;
    json_t *before; /* what it had before an update, or has after a create that leaves it out */
} hpt_reading;

/* A new array of hpt_reading. */
GArray *hpt_readings_new(void);

typedef enum hpt_fate {
    HPT_UNTOLD, /* it had the value already */
    HPT_KEPT,
    HPT_ADJUSTED,     /* in a way that hpt_change_of() knows */
    HPT_IGNORED,      /* it shows what it had before */
    HPT_REPLACED,     /* it shows a third value */
    HPT_DAMAGED,      /* it is cut short, garbled or of another type */
    HPT_CONTRADICTED, /* the response to the write showed something else */
} hpt_fate;

hpt_fate hpt_fate_of(const hpt_reading *reading, const hpt_traits *traits);

/* A behaviour and the reading (borrowed) that shows it best. One of 0 is for the laws to judge. */
typedef struct hpt_conclusion {
    hpt_behaviour behaviour;
    hpt_reading example;
} hpt_conclusion;

/*
 * A new array of hpt_conclusion about one field. `shared` has a bit for each role whose request has
 * the schema of a response, or that of another write, so that it says nothing of which takes what.
 */
GArray *hpt_conclude(const GArray *readings, const hpt_traits *traits, unsigned shared);

#endif
