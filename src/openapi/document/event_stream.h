/* Server-sent events. */
#ifndef HPT_OPENAPI_DOCUMENT_EVENT_STREAM_H
#define HPT_OPENAPI_DOCUMENT_EVENT_STREAM_H

#include "util/json.h"

/*
 * A whole stream as a new array of {"event": "message", "data": "text"}, with "id" and "retry"
 * where an event has them. Any other line is ignored. Fails, naming the line, where a browser would
 * silently lose data: on bytes that are not UTF-8, or an event that never ends.
 */
json_t *hpt_events_parse(const char *bytes, size_t length, GError **error);

#endif
