/* Holding a write against a lifecycle. `label` is that of its instance. */
#ifndef HPT_MACHINES_BUSINESS_LIFECYCLE_H
#define HPT_MACHINES_BUSINESS_LIFECYCLE_H

#include "machines/business/step.h"

/* An action is accepted only in one of its `from` states. */
hpt_verdict hpt_check_from(hpt_business_rule *rule, const char *label, const hpt_watched *write);

/* In a race the state before it is not known, unless the `earlier` step of the race led to it. */
hpt_verdict hpt_check_racing(const hpt_business *business, const hpt_business_rule *rule,
                             const char *label, const hpt_watched *write,
                             const hpt_watched *earlier);

/* An accepted action leads to one of its `to` states. `item` is the instance afterwards. */
hpt_verdict hpt_check_to(hpt_business_rule *rule, const char *label, const hpt_watched *write,
                         const json_t *item);

/* A refused action does not lead there, and an update that is no action leaves the state alone. */
hpt_verdict hpt_check_stays(const hpt_business_rule *rule, const char *label,
                            const hpt_watched *write, const json_t *item);

#endif
