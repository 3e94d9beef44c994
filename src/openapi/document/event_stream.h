/* Server-sent events. */
#ifndef HPT_OPENAPI_DOCUMENT_EVENT_STREAM_H
#define HPT_OPENAPI_DOCUMENT_EVENT_STREAM_H

#include "util/json.h"

/*
 * A whole stream as a new array of {"event": "message", "data": "text"}, with "id" and "retry"
 * where an event has them. Fails, naming the line, where a browser would silently lose data: on
 * bytes that are not UTF-8, a line that is no field or comment, or an event that never ends.
 */
json_t *hpt_events_parse(const char *bytes, size_t length, GError **error);

#endif
