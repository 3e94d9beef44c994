/* search_proxy's cache of answers. An entry lives for cache-seconds, and no write ends it sooner.
 */
#ifndef HPT_SANDBOX_CACHE_H
#define HPT_SANDBOX_CACHE_H

#include "sandbox/call.h"

/* What makes two requests the same (new). */
char *hpt_sb_cache_key(const hpt_sb_call *call);

/* Repeats the answer that is kept under `key`, or returns false. */
bool hpt_sb_answer_from_cache(hpt_sb_call *call, const char *key);

/* Keeps the call's answer, which is a 200 in JSON. */
void hpt_sb_cache_answer(hpt_sb_call *call, const char *key);

#endif
