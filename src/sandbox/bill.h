/* What the requests so far would have cost on a real stack. */
#ifndef HPT_SANDBOX_BILL_H
#define HPT_SANDBOX_BILL_H

#include "sandbox/server.h"

typedef struct hpt_sb_bill {
    json_int_t indexes, forks; /* a fork's target counts in both */
    json_int_t larger;         /* requests that asked for or got more than the smallest size */
    json_int_t asked_larger;   /* those of them that asked */
    json_int_t most_at_once;   /* indexes that were CREATING together */
    json_int_t requests;
} hpt_sb_bill;

/* Whether the fields of an index, in either API's spelling, are above the smallest size. */
bool hpt_sb_is_larger(const json_t *fields);

/* Counts a request, whatever its answer. `operation` is NULL if it has no route. */
void hpt_sb_bill_request(hpt_sb_bill *bill, const char *operation, const hpt_sb_request *request,
                         bool got_larger);

/* The page /_sandbox/creations (new). */
json_t *hpt_sb_bill_page(const hpt_sb_bill *bill);

#endif
