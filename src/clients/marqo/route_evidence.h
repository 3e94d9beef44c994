/*
 * What speaks for a live route being one of the catalog's, beyond a resemblance, and what against.
 *
 * A documented route is never rebound. Any other is, if a live route that no id leads to has
 * evidence, fits, is safe, and is clearly closer than any other match of either.
 */
#ifndef HPT_CLIENTS_MARQO_ROUTE_EVIDENCE_H
#define HPT_CLIENTS_MARQO_ROUTE_EVIDENCE_H

#include "clients/http/route.h"

typedef struct hpt_candidate {
    const hpt_route *ours, *theirs;
    double by_itself; /* its evidence, whatever becomes of other routes */
    bool shares_body; /* theirs has the fields that ours needs */
    bool conflicts;   /* their parameters, bodies, answers or verbs rule it out */
} hpt_candidate;

/* The two must have path parameters that can fill each other. */
hpt_candidate hpt_candidate_of(const hpt_route *ours, const hpt_route *theirs);

/*
 * From 0 to 1: its path names the same thing, or it has moved as a route above it has. For a read,
 * answers of one shape count too. `rebindings` has those that are decided, as the settings do.
 */
double hpt_candidate_evidence(const hpt_candidate *self, const json_t *rebindings);

/*
 * Whether its requests could do no harm to other people's data if the match were wrong. A write
 * must lie in the collection that its ids are read from, or else name no id and take our body.
 */
bool hpt_candidate_is_safe(const hpt_candidate *self, const json_t *rebindings);

#endif
