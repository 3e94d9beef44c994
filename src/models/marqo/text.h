/* How the services compare queries and triggers. */
#ifndef HPT_MODELS_MARQO_TEXT_H
#define HPT_MODELS_MARQO_TEXT_H

#include <stdbool.h>

/* UTF-8 text without its case and accents (new; release with g_free). White space counts. */
char *hpt_normalise(const char *text);

/* Whether two texts differ at most in case and accents. */
bool hpt_same_query(const char *a, const char *b);

#endif
