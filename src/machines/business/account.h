/* What became of each business rule in a session. Call these once the workers are done. */
#ifndef HPT_MACHINES_BUSINESS_ACCOUNT_H
#define HPT_MACHINES_BUSINESS_ACCOUNT_H

#include "machines/business/business.h"

/*
 * Adds an entry for each rule to the report's `business_rules`, and warns of those that never
 * applied or could not always be evaluated.
 */
void hpt_business_account(const hpt_business *business, json_t *entries);

#endif
