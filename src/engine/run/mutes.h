/* The mutes of the settings: patterns of signatures, each with a reason and perhaps a last day. */
#ifndef HPT_ENGINE_RUN_MUTES_H
#define HPT_ENGINE_RUN_MUTES_H

#include "util/json.h"

typedef struct hpt_mute {
    char *pattern; /* * is any text, and ? any character */
    char *reason;
    char *until; /* YYYY-MM-DD, or NULL */
    bool has_expired;
    json_int_t count; /* of the divergences that it matched; under the results' lock */
} hpt_mute;

/* A new array of hpt_mute, from checked settings. `today` is YYYY-MM-DD. */
GPtrArray *hpt_mutes_new(const json_t *settings, const char *today);

/* A pattern that fits a signature without its variant fits every variant. */
bool hpt_mute_matches(const hpt_mute *mute, const char *signature);

/* The first that is in force and matches, or NULL. `mutes` may be NULL. */
hpt_mute *hpt_mutes_find(const GPtrArray *mutes, const char *signature);

/* Whether one that is in force could match a signature that begins so. */
bool hpt_mutes_may_match(const GPtrArray *mutes, const char *start);

/* As report.json has it (new): signature, reason, and until. */
json_t *hpt_mute_json(const hpt_mute *mute);

#endif
