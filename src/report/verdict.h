/* What a report comes to: how much was tested, and whether that is a pass. */
#ifndef HPT_REPORT_VERDICT_H
#define HPT_REPORT_VERDICT_H

#include "util/json.h"

/* The words of --fail-on, and of a report's `fail_on`. NULL ends the list. */
extern const char *const hpt_fail_on_words[];

/* So many of so many. */
typedef struct hpt_share {
    json_int_t part, of;
} hpt_share;

typedef struct hpt_coverage {
    hpt_share operations; /* reached, of those selected; under machines, of those sent */
    hpt_share machines;   /* whose runs had something to test */
    hpt_share rules;      /* that succeeded */
    hpt_share traces;     /* that ran to their end, or diverged */
    json_int_t unreached; /* exercised operations, or rules, that were tried and never succeeded */
} hpt_coverage;

hpt_coverage hpt_report_coverage(const json_t *report);

/* Why a run showed nothing, so that it is no pass; NULL if it tested something. */
const char *hpt_report_shortfall(const json_t *report);

/*
 * Sets `untested` to the shortfall, unless it is set or the run is excused: a shard, or a run with
 * an `absent` service, in which nothing was tried in vain.
 */
void hpt_report_judge(json_t *report);

/* Takes that back from a shard, whose part of the work says nothing of the whole. */
void hpt_report_unjudge(json_t *report);

/* A new object with a reason for each word of `fail_on` that applies. */
json_t *hpt_report_objections(const json_t *report);

/* "error", "failed", "interrupted", "untested" or "passed": the first that applies. */
const char *hpt_report_verdict(const json_t *report);

#endif
