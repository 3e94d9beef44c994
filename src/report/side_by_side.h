/* The two responses of a regression, in two columns of text. */
#ifndef HPT_REPORT_SIDE_BY_SIDE_H
#define HPT_REPORT_SIDE_BY_SIDE_H

#include "util/json.h"

/* Appends nothing for a finding that has no `responses`. */
void hpt_append_side_by_side(GString *out, const json_t *finding);

#endif
