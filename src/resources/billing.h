/* Creations that are billed: whether one may be made, and counting it against --max-creates. */
#ifndef HPT_RESOURCES_BILLING_H
#define HPT_RESOURCES_BILLING_H

#include "clients/http/client.h"

/* Whether the environment or --allow-expensive lets billed instances be made. */
bool hpt_billing_is_allowed(const hpt_client *client);

/* Whether an operation is marked x-hpt-expensive, and has a method that can create. */
bool hpt_is_billed(const hpt_operation *operation);

/* Counts a creation that is about to be sent. If it may not be, the step is skipped. */
bool hpt_charge(hpt_target *target);

/*
 * Takes that back if the create was refused or never sent. `uncertain` is the target's count from
 * before the request.
 */
void hpt_refund_if_unmade(hpt_target *target, const json_t *response, unsigned uncertain);

#endif
