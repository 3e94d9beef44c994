/*
 * A signature may end in a variant, as in "model GET /notes/{id} 2xx /changed [text after PUT]",
 * which tells apart the faults that show in one place. The part before it stands for all of them.
 */
#ifndef HPT_ENGINE_RUN_SIGNATURE_H
#define HPT_ENGINE_RUN_SIGNATURE_H

#include "util/json.h"

/* Of a divergence (new): nothing in it differs between runs. `status` is 0 with no response. */
json_t *hpt_signature_of(const json_t *divergence, int status);

/* A signature without its variant (new). */
char *hpt_signature_stem(const char *signature);

/* Whether `signature` is `wider`, or a variant of it. */
bool hpt_signature_within(const char *signature, const char *wider);

/* What a divergence is known by until shrinking has settled its variant (new). */
char *hpt_signature_with_field(const json_t *divergence);

#endif
