/* The filter language of catalog/search_proxy.yaml. */
#ifndef HPT_SANDBOX_FILTER_H
#define HPT_SANDBOX_FILTER_H

#include "sandbox/stack.h"

/* Removes the documents that fail a filter. Returns false, removing none, if it does not parse. */
bool hpt_sb_filter(const hpt_sb_stack *stack, const json_t *filter, json_t *documents);

#endif
