/*
 * The business rules of one service: what its resources' `lifecycle`, `filters`, `always` and
 * `after` say, compiled. docs/rules.md describes them. Workers share all of it.
 */
#ifndef HPT_MACHINES_BUSINESS_BUSINESS_H
#define HPT_MACHINES_BUSINESS_BUSINESS_H

#include "clients/http/client.h"
#include "machines/business/mentions.h"
#include "util/jq_program.h"

typedef enum hpt_business_kind {
    HPT_ALWAYS,
    HPT_AFTER,
    HPT_FILTER,
    HPT_TRANSITION,    /* one of a lifecycle's actions */
    HPT_NO_TRANSITION, /* an update that the lifecycle does not list, and so must not move it */
} hpt_business_kind;

typedef struct hpt_business_rule {
    hpt_business_kind kind;
    const hpt_resource *resource;
    char
        *path; /* a JSON pointer to it in its resource's settings, and the `path` of its findings */
    const char *name;               /* borrowed: its key there */
    const hpt_operation *operation; /* the write or the list that it is about; may be NULL */

    /* Of an expression. `jq` is borrowed. */
    const char *expression;
    hpt_jq *jq;
    hpt_mentions mentions;

    /* Of a lifecycle. The states are arrays, or NULL for any. */
    char *state_at; /* a JSON pointer into an instance */
    json_t *from, *to, *untried;

    /* What the session has seen of it. It needs the lock. */
    GMutex lock;
    uint64_t checks;
    char *trouble;    /* why it first could not be evaluated, or NULL */
    bool has_ended;   /* for good */
    json_t *refusals; /* by a state in `from`: how often it was refused, or false once accepted */
    int suspicion;    /* so many more of its writes wait until the state before them has settled */
} hpt_business_rule;

typedef struct hpt_business {
    hpt_service *service;
    const hpt_resources *resources;
    bool is_of_trace;
    GPtrArray *rules;
} hpt_business;

/* A table for hpt_business_new() to keep its programs in, so that each is compiled once. */
GHashTable *hpt_business_programs_new(void);

/*
 * All is borrowed, and must outlast it. If a rule is wrong, `place` (new) is a JSON pointer to it
 * in the `resources` section.
 */
hpt_business *hpt_business_new(hpt_service *service, const hpt_resources *resources,
                               bool is_of_trace, GHashTable *programs, char **place,
                               GError **error);
void hpt_business_free(hpt_business *business);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_business, hpt_business_free)

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `rule` */
#define HPT_EACH_BUSINESS_RULE(business, rule)                                                  \
    for (hpt_business_rule **rule##_at = (hpt_business_rule **)(business)->rules->pdata, *rule; \
         (rule = *rule##_at); rule##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether it is about one write. */
bool hpt_business_rule_watches(const hpt_business_rule *rule);

#endif
