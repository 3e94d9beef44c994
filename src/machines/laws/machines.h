/*
 * Machines built at run time from inferred resources: one for each collection, with its
 * children and the resources that it needs.
 */
#ifndef HPT_MACHINES_LAWS_MACHINES_H
#define HPT_MACHINES_LAWS_MACHINES_H

#include "machines/laws/rule_list.h"

/* How each such machine's name starts. */
#define HPT_INFERRED_PREFIX "inferred-"

/*
 * A new array that owns the machines. Each write that is not safe here is left out, and noted as
 * skipped in the session's results.
 */
GPtrArray *hpt_inferred_machines(const hpt_inference *inference);

/* The same, for a trace: one machine with all the resources, whose unsafe rules skip themselves. */
GPtrArray *hpt_inferred_machine_named(const hpt_inference *inference, const char *name);

/* Whether a machine is such a one, or extends one. Its rules then have an hpt_rule_data. */
bool hpt_machine_is_inferred(const hpt_machine *machine);

/* Whether one of these machines has a rule for an operation. */
bool hpt_inferred_machines_send(const GPtrArray *machines, const hpt_operation *operation);

#endif
