/* The statuses of indexes, forks and jobs, in whatever words a service has for them. */
#ifndef HPT_CLIENTS_MARQO_PHASES_H
#define HPT_CLIENTS_MARQO_PHASES_H

#include "clients/http/route.h"

/* What a status sounds like. That orders the hypotheses, and what happens decides. */
typedef enum hpt_sound {
    HPT_SOUNDS_NEUTRAL,
    HPT_SOUNDS_UNDER_WAY,
    HPT_SOUNDS_READY,
    HPT_SOUNDS_FINISHED,
    HPT_SOUNDS_SWITCHED,
    HPT_SOUNDS_ABORTED,
    HPT_SOUNDS_FAILED,
} hpt_sound;
hpt_sound hpt_sound_of(const char *status);

/*
 * The `meaning` of clients/http/kind.h. It is sure only of the status that an accepted move of a
 * fork returns. machines/marqo/background.c settles the rest by waiting.
 */
const char *hpt_phase_meaning(const hpt_word *word, bool *is_sure);

/* Sends a read, and takes its parameters. --exclude does not stop it, since it follows our work. */
json_t *hpt_poll_once(hpt_target *target, const char *operation, json_t *params);

/* The status (borrowed) in a response of get_index_status: DELETED for a 404, and "" for none. */
const char *hpt_index_status(const json_t *response);

/* Whether it is a word that is none of the catalog's for an index, in any letter case. */
bool hpt_is_unknown_index_status(const char *status);

/* The `activity` of clients/http/kind.h, for the entries of indexes. */
hpt_activity hpt_index_activity(hpt_target *target, const json_t *entry);

#endif
