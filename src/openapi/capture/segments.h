/* Whether a segment of a captured path is a word of the API or the id of something. */
#ifndef HPT_OPENAPI_CAPTURE_SEGMENTS_H
#define HPT_OPENAPI_CAPTURE_SEGMENTS_H

#include "openapi/capture/calls.h"

/* The path that a segment follows. */
typedef struct hpt_parent_path {
    const char *word;     /* its last segment, or NULL if that is a path parameter */
    const json_t *listed; /* the sightings in the calls that end there */
    bool is_called;       /* there are such calls, */
    bool is_posted_to;    /* and one is a POST */
    bool has_ids;         /* another segment after it is an id, or a document has one there */
} hpt_parent_path;

/* A segment, with all that the calls through it show. */
typedef struct hpt_segment {
    const char *text;
    json_t *own;   /* the sightings in the calls that end in it */
    bool is_named; /* some body has it as an id or a name */
    bool may_be_secret;
    bool is_routed;    /* see hpt_call_was_routed() */
    bool has_children; /* a call goes on beyond it */
    bool is_read, is_listed, is_posted_to, is_changed;
} hpt_segment;

/* Adds what a call shows of its segment at this place. */
void hpt_segment_add_call(hpt_segment *segment, const hpt_api_call *call, guint place);

bool hpt_segment_is_id(const hpt_segment *segment, const hpt_parent_path *parent);

#endif
