/* An inferred machine with the steps that its resources' business rules need. */
#ifndef HPT_MACHINES_BUSINESS_MACHINE_H
#define HPT_MACHINES_BUSINESS_MACHINE_H

#include "machines/business/business.h"

/* A new machine that borrows both; NULL if none of its resources has a business rule. */
hpt_machine *hpt_business_machine(hpt_business *business, const hpt_machine *inferred);
void hpt_business_machine_free(hpt_machine *machine);

#endif
