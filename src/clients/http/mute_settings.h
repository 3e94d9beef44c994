/* The settings' `mute`: a list of {signature, reason, until}. */
#ifndef HPT_CLIENTS_HTTP_MUTE_SETTINGS_H
#define HPT_CLIENTS_HTTP_MUTE_SETTINGS_H

#include "util/json.h"

/*
 * Checks the mutes of one file, and gives their keys the usual spelling. `text` is what the file
 * was parsed from, for the line in an error.
 */
bool hpt_mute_settings_check(json_t *file, const char *text, GError **error);

/*
 * The mutes (new) of two files. A later one takes the place of an earlier one with its pattern, and
 * an empty list the place of all.
 */
json_t *hpt_mute_settings_join(const json_t *earlier, const json_t *later);

#endif
