/* The document's examples, and which values that others wrote are safe to send. */
#ifndef HPT_MACHINES_LEARN_EXAMPLES_H
#define HPT_MACHINES_LEARN_EXAMPLES_H

#include "resources/description/inputs.h"

/* Whether it has a host that a server could call, or an address that could be a person's. */
bool hpt_may_reach_out(const json_t *value);

/* Whether the safety rules would change a value at this place, since it may be an instance's id. */
bool hpt_may_name_instance(const hpt_part *part, const char *place, const json_t *value);

/* The document's examples (new) for a place that name no host and nobody's instance. */
json_t *hpt_safe_examples(const hpt_part *part, const char *place);

/* The values (new) that the document's examples of whole requests have at a place. */
json_t *hpt_examples_at(const hpt_part *part, const char *place);

#endif
