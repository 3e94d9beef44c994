/* The names that an expression uses, held against what the document says there is. */
#ifndef HPT_MACHINES_BUSINESS_MENTIONS_H
#define HPT_MACHINES_BUSINESS_MENTIONS_H

#include "resources/description/description.h"

/* Sets of names, as the keys of objects. `children` and `all` have resources. */
typedef struct hpt_mentions {
    json_t *fields, *variables, *children, *all;
} hpt_mentions;

hpt_mentions hpt_mentions_new(void);
void hpt_mentions_clear(hpt_mentions *mentions);
void hpt_mentions_add(hpt_mentions *mentions, const hpt_mentions *more);

/* What an expression can see. */
typedef struct hpt_rule_context {
    const hpt_resources *resources;
    const hpt_resource *resource;
    const hpt_operation *operation; /* of $request and $response; may be NULL */
    bool is_partial; /* the resources are a trace's, so a name that they lack is no mistake */
} hpt_rule_context;

/*
 * Adds the names in an expression that compiles. It fails on one that reaches outside, and on a
 * field or a resource that cannot be there. Where the document leaves a value open, any field may.
 */
bool hpt_mentions_read(hpt_mentions *mentions, const char *expression,
                       const hpt_rule_context *context, GError **error);

/* Fails unless an instance may have this field. Sets `schema` (borrowed; may be NULL) to its own.
 */
bool hpt_check_field(const hpt_resource *resource, const char *name, const hpt_schema **schema,
                     GError **error);

/* Whether a resource lies under another, at any depth. */
bool hpt_is_beneath(const hpt_resource *resource, const hpt_resource *above);

#endif
