/*
 * Machines built at run time from inferred resources: one for each collection, with its
 * children and the resources that it needs.
 */
#ifndef HPT_MACHINES_LAWS_MACHINES_H
#define HPT_MACHINES_LAWS_MACHINES_H

#include "machines/laws/law.h"
#include "resources/selection.h"

#include <hippothesis/machine.h>

/* How each such machine's name starts. */
#define HPT_INFERRED_PREFIX "inferred-"

/* Everything is borrowed, and must outlast the machines. */
typedef struct hpt_inference {
    hpt_service *service;
    const hpt_resources *resources;
    const json_t *values; /* for hpt_draw_options; may be NULL */
    json_t *deadlines;    /* the session's; it gains those of the machines' views that it lacks */
    const hpt_selection *selection; /* of the operations that laws may add; NULL is all */
} hpt_inference;

/*
 * A new array that owns the machines. Each write that is not safe here is left out, and noted as
 * skipped in the session's results.
 */
GPtrArray *hpt_inferred_machines(const hpt_inference *inference);

/* The same, for a trace: one machine with all the resources, whose unsafe rules skip themselves. */
GPtrArray *hpt_inferred_machine_named(const hpt_inference *inference, const char *name);

/* Whether one of these machines has a rule for an operation. */
bool hpt_inferred_machines_send(const GPtrArray *machines, const hpt_operation *operation);

/* Whether a law applies to a resource, is switched on, and may send what it needs. */
bool hpt_inference_tries(const hpt_inference *inference, const hpt_law *law,
                         const hpt_resource *resource);

#endif
