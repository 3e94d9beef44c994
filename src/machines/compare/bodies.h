/* Holding the headers and the body of one response against another's. Pure. */
#ifndef HPT_MACHINES_COMPARE_BODIES_H
#define HPT_MACHINES_COMPARE_BODIES_H

#include "machines/compare/difference.h"
#include "machines/compare/pairing.h"

/* Two responses to one request. Everything is borrowed. */
typedef struct hpt_counterparts {
    hpt_pairing *pairing;
    hpt_recorded *reference, *target;
    int step;
    GPtrArray *differences; /* which the functions below add to */
} hpt_counterparts;

/* Adds a difference of the responses as wholes. Its values are taken. */
void hpt_add_difference(const hpt_counterparts *both, hpt_change change, const char *subject,
                        const char *path, json_t *expected, json_t *observed);

void hpt_compare_headers(const hpt_counterparts *both);
void hpt_compare_bodies(const hpt_counterparts *both);

#endif
