#include "openapi/document/event_stream.h"

typedef struct stream {
    json_t *events;
    json_t *event; /* the one being read */
    GString *data; /* each of its data lines, and a newline */
} stream;

static void end_event(stream *in)
{
    if (in->data->len) {
        json_t *event =
            json_pack("{ssss%}", "event", "message", "data", in->data->str, in->data->len - 1);
        json_object_update(event, in->event);
        json_array_append_new(in->events, event);
    }
    json_object_clear(in->event);
    g_string_truncate(in->data, 0);
}

/* Returns what is wrong with a line, or NULL. */
static const char *read_line(stream *in, const char *line, size_t length)
{
    json_auto_t *text = json_stringn(line, length);
    if (!text)
        return "it is not UTF-8";
    line = json_string_value(text);
    g_autofree char *name = g_strndup(line, strcspn(line, ":"));
    const char *value = line + strlen(name);
    value += *value == ':' ? 1 + (value[1] == ' ') : 0;
    size_t size = (size_t)(line + length - value);
    guint64 delay;
    if (length == 0) {
        end_event(in);
    } else if (g_str_equal(name, "data")) {
        g_string_append_c(g_string_append_len(in->data, value, (gssize)size), '\n');
    } else if (g_str_equal(name, "id") || (g_str_equal(name, "event") && size)) {
        json_object_set_new(in->event, name, json_stringn(value, size));
    } else if (g_str_equal(name, "retry")) {
        if (g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT64, &delay, NULL))
            json_object_set_new(in->event, name, json_integer((json_int_t)delay));
    }
    return NULL;
}

json_t *hpt_events_parse(const char *bytes, size_t length, GError **error)
{
    json_auto_t *events = json_array();
    json_auto_t *event = json_object();
    g_autoptr(GString) data = g_string_new(NULL);
    stream in = {events, event, data};
    const char *problem = NULL;
    size_t at = length >= 3 && memcmp(bytes, "\ufeff", 3) == 0 ? 3 : 0, line = 0;
    for (; at < length && !problem; line++) {
        size_t end = at;
        while (end < length && bytes[end] != '\n' && bytes[end] != '\r')
            end++;
        problem = read_line(&in, bytes + at, end - at);
        at = end + 1 + (end + 1 < length && bytes[end] == '\r' && bytes[end + 1] == '\n');
    }
    if (!problem && data->len)
        problem = "the stream ends before the blank line that ends an event";
    if (problem)
        hpt_refuse(error, "line %zu of the event stream: %s", line, problem);
    return problem ? NULL : json_incref(events);
}
