/* The journals of a failure's steps, made fit to save. docs/export.md has an exchange's keys. */
#ifndef HPT_ENGINE_FINDINGS_EXCHANGES_H
#define HPT_ENGINE_FINDINGS_EXCHANGES_H

#include "engine/run/sequence.h"

/*
 * Sets `exchanges` and `lag` in each of `steps`, an array with an object for each step of the
 * sequence. They hold no secret, base URL or namespace, and long responses are cut.
 */
void hpt_add_exchanges(json_t *steps, const hpt_sequence *sequence);

#endif
