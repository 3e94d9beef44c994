/*
 * A deployment as the model. The engine plays each run on the target as it would for a campaign.
 * Once that run is cleaned up, its steps are played on the reference, and the two transcripts are
 * held against each other. So the sides never meet, even if they share a database.
 */
#ifndef HPT_MACHINES_COMPARE_COMPARER_H
#define HPT_MACHINES_COMPARE_COMPARER_H

#include "clients/http/service.h"

typedef struct hpt_comparer hpt_comparer;

/*
 * Becomes the referee of both clients' sessions. Before a machine runs, the reference's session
 * needs a rulebook for one of that name.
 */
hpt_comparer *hpt_comparer_new(hpt_client *target, hpt_client *reference);
void hpt_comparer_free(hpt_comparer *comparison);

/* Why the reference can no longer be compared with (new), or NULL. */
char *hpt_comparer_obstacle(hpt_comparer *comparison);

/* The report's `comparison` (new): how much was compared, and what was left out. */
json_t *hpt_comparer_report(hpt_comparer *comparison);

#endif
