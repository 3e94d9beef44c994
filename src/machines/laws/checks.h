/* Putting what a step saw before each law, and then keeping the model in step. Pure. */
#ifndef HPT_MACHINES_LAWS_CHECKS_H
#define HPT_MACHINES_LAWS_CHECKS_H

#include "machines/laws/law.h"

/* Takes a verdict, and names the law in it if it is an objection. */
hpt_verdict hpt_law_verdict(const hpt_law *law, hpt_verdict verdict);

/* `apply` is NULL, or stands in for what the role does to the model. */
hpt_verdict hpt_laws_check_write(hpt_write_seen seen, void (*apply)(const hpt_write_seen *seen));

/* `item` is NULL for "not found". `again` is NULL, or a second read straight after it. */
hpt_verdict hpt_laws_check_read(hpt_store store, const char *label, const json_t *item,
                                const json_t *again);

/* For a read that has passed that. */
hpt_verdict hpt_laws_check_response(const hpt_read_seen *seen);

/* A part of a list is judged as far as it goes. It passes only if it has all the live instances. */
hpt_verdict hpt_laws_check_list(hpt_store store, const hpt_kind *kind, const char *parent,
                                hpt_result result);

#endif
