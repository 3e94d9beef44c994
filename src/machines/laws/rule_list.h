/* From resources to the rules of one machine: which there are, and what they are called. */
#ifndef HPT_MACHINES_LAWS_RULE_LIST_H
#define HPT_MACHINES_LAWS_RULE_LIST_H

#include "machines/laws/law.h"
#include "resources/description/selection.h"

/* Everything is borrowed, and must outlast the machines. */
typedef struct hpt_inference {
    hpt_service *service;
    const hpt_resources *resources;
    const json_t *values; /* for hpt_draw_options; may be NULL */
    json_t *deadlines;    /* the session's; it gains those of the machines' views that it lacks */
    const hpt_selection *selection; /* of the operations that laws may add; NULL is all */
} hpt_inference;

/* Whether a law applies to a resource, is switched on, and may send what it needs. */
bool hpt_inference_tries(const hpt_inference *inference, const hpt_law *law,
                         const hpt_resource *resource);

typedef struct hpt_rule_list {
    hpt_inference inference;
    const hpt_resource *focus; /* NULL in the machine of a trace, which has every resource */
    GArray *rules;             /* hpt_rule; they point into the members below */
    GArray *kinds;
    GPtrArray *rule_data; /* also of the rules that were left out */
    GStringChunk *strings;
} hpt_rule_list;

/* The rules of the focus, of its children, and of what they need. `kinds` is hpt_kinds_of()'s. */
void hpt_rule_list_init(hpt_rule_list *self, const hpt_inference *inference, GArray *kinds,
                        const hpt_resource *focus);
void hpt_rule_list_clear(hpt_rule_list *self);

bool hpt_rule_list_sends(const hpt_rule_list *self, const hpt_operation *operation);

/* Notes in the results why an operation of the focus has no rule. False if no rule writes to it. */
bool hpt_rule_list_account(const hpt_rule_list *self);

#endif
