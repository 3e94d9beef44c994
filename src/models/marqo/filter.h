/* The filter language of search_proxy: `color:red AND NOT price:[10 TO *]`. */
#ifndef HPT_MODELS_MARQO_FILTER_H
#define HPT_MODELS_MARQO_FILTER_H

#include <hippothesis/json.h>

/* Whether the text is a filter. */
bool hpt_filter_parses(const char *filter);

/* Whether a document passes. Every document passes a text that is no filter, "" included. */
bool hpt_filter_passes(const char *filter, const json_t *document, bool exact);

#endif
