/* The audit's warning that compares operations, and so has to wait for all shards. */
#ifndef HPT_REPORT_ERROR_SHAPES_H
#define HPT_REPORT_ERROR_SHAPES_H

#include "util/json.h"

/*
 * `shapes` has a diagnostic with a `shape` for each shape of each operation's errors. Returns a new
 * array of warnings: those that are unlike the commonest shape of their service.
 */
json_t *hpt_unusual_errors(const json_t *shapes);

#endif
