/* Evaluating a business rule, and the verdict when it is broken. */
#ifndef HPT_MACHINES_BUSINESS_JUDGE_H
#define HPT_MACHINES_BUSINESS_JUDGE_H

#include "machines/business/business.h"

/*
 * Runs a rule's expression on these variables (may be NULL), and counts that. Any answer but true
 * or false is HPT_JQ_NOTHING, and the rule keeps the reason.
 */
hpt_jq_answer hpt_business_ask(hpt_business_rule *rule, const json_t *variables);

/* Counts a check of a rule that has no expression. */
void hpt_business_count(hpt_business_rule *rule);

/* The values (new) that a rule's expression names, by how it spells them, as in "$before.total". */
json_t *hpt_business_values(const hpt_business_rule *rule, const json_t *variables);

/* A failure of the check `rule`. It takes both values. */
hpt_verdict hpt_business_broken(const hpt_business_rule *rule, json_t *expected, json_t *observed,
                                const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Takes both. The first failure stands, and that of another rule goes beside it. */
hpt_verdict hpt_business_join(hpt_verdict first, hpt_verdict second);

/* Makes a failure "not yet", since any read may lag, and names the setting for that. */
hpt_verdict hpt_business_may_lag(const hpt_business *business, const hpt_resource *resource,
                                 hpt_verdict verdict);

/* Adds to such a failure (taken) all that its expression was given, which `export` looks up. */
hpt_verdict hpt_business_with_variables(json_t *variables, hpt_verdict verdict);

#endif
