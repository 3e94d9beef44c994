/* JSON Patch, as RFC 6902 has it. */
#ifndef HPT_UTIL_JSON_PATCH_H
#define HPT_UTIL_JSON_PATCH_H

#include "util/json.h"

/* A copy (new) of a value with the patch applied; NULL if it is malformed or any part fails. */
json_t *hpt_json_patched(const json_t *value, const json_t *patch);

#endif
