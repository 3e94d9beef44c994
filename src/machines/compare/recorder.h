/* Making a run's transcript from the requests that its steps send. */
#ifndef HPT_MACHINES_COMPARE_RECORDER_H
#define HPT_MACHINES_COMPARE_RECORDER_H

#include "clients/http/listener.h"
#include "machines/compare/transcript.h"

typedef struct hpt_recorder {
    hpt_listener listener; /* first, so that a pointer to one is a pointer to the other */
    hpt_transcript *transcript;
    int64_t pause_after_writes; /* microseconds */

    GPtrArray *pending; /* hpt_recorded, as they came: those of the call under way */
    GPtrArray *walks;   /* those of them that are walks */
    json_t *namespaces;
} hpt_recorder;

void hpt_recorder_init(hpt_recorder *recorder);
void hpt_recorder_clear(hpt_recorder *recorder);

/* Forgets the call under way, which is to be made again. */
void hpt_recorder_rewind(hpt_recorder *recorder);

/* Adds what that call was answered to step `at`, and notes the ids of what it made. */
void hpt_recorder_commit(hpt_recorder *recorder, hpt_scope *scope, int at);

/* What a transcript keeps of a route's response (new). It is not placeless yet. */
json_t *hpt_comparable_response(const hpt_route *route, const json_t *response);

#endif
