#include "head.h"

#include <http_parser.h>
#include <string.h>

bool head_bug_trim_all_space, head_bug_bare_cr;

typedef struct reading {
    json_t *target, *headers;
    bool in_name, complete;
} reading;

/* The parser hands over each part in as many pieces as it arrived in. */
static int append(json_t *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        const char *start = json_string_value(text);
        json_auto_t *longer =
            byte < 0x80 ? json_sprintf("%s%c", start, byte)
                        : json_sprintf("%s%c%c", start, 0xc0 | byte >> 6, 0x80 | (byte & 0x3f));
        json_string_set(text, json_string_value(longer));
    }
    return 0;
}

static json_t *latest(const reading *self, size_t part)
{
    return json_array_get(json_array_get(self->headers, json_array_size(self->headers) - 1), part);
}

static int on_target(http_parser *parser, const char *bytes, size_t length)
{
    return append(((reading *)parser->data)->target, bytes, length);
}

static int on_name(http_parser *parser, const char *bytes, size_t length)
{
    reading *self = parser->data;
    if (!self->in_name)
        json_array_append_new(self->headers, json_pack("[s, s]", "", ""));
    self->in_name = true;
    return append(latest(self, 0), bytes, length);
}

static int on_value(http_parser *parser, const char *bytes, size_t length)
{
    reading *self = parser->data;
    self->in_name = false;
    return append(latest(self, 1), bytes, length);
}

static int on_complete(http_parser *parser)
{
    ((reading *)parser->data)->complete = true;
    return 2; /* stop here, and look for no body */
}

static const http_parser_settings callbacks = {
    .on_url = on_target,
    .on_header_field = on_name,
    .on_header_value = on_value,
    .on_headers_complete = on_complete,
};

/* http-parser takes the byte after a CR for an LF without looking at it. */
static bool has_bare_cr(const char *bytes, size_t length)
{
    for (size_t i = 1; i < length; i++)
        if (bytes[i - 1] == '\r' && bytes[i] != '\n')
            return true;
    return false;
}

json_t *head_read(const char *bytes, size_t length, size_t chunk, size_t *used)
{
    json_auto_t *target = json_string(""), *headers = json_array();
    reading self = {target, headers};
    http_parser parser = {.data = &self};
    http_parser_init(&parser, HTTP_REQUEST);
    for (*used = 0; *used < length && !self.complete && !parser.http_errno;)
        *used += http_parser_execute(&parser, &callbacks, bytes + *used,
                                     length - *used < chunk ? length - *used : chunk);
    if (parser.http_errno || !self.complete)
        return json_pack("{s:s}", "refused",
                         parser.http_errno ? http_errno_name(parser.http_errno) : "incomplete");
    if (!head_bug_bare_cr && has_bare_cr(bytes, *used))
        return json_pack("{s:s}", "refused", "a CR without an LF");
    return json_pack("{s:s, s:O, s:O}", "method", http_method_str(parser.method), "target", target,
                     "headers", headers);
}

/* HTTP allows a tab after the digits and http-parser does not, so the value is trimmed first. */
json_int_t head_content_length(const char *value)
{
    const char *space = head_bug_trim_all_space ? " \t\n\v\f\r" : " \t";
    value += strspn(value, space);
    int length = (int)strlen(value);
    while (length && strchr(space, value[length - 1]))
        length--;

    json_auto_t *head =
        json_sprintf("PUT / HTTP/1.1\r\nContent-Length: %.*s\r\n\r\n", length, value);
    http_parser parser;
    http_parser_init(&parser, HTTP_REQUEST);
    http_parser_execute(&parser, &(http_parser_settings){0}, json_string_value(head),
                        json_string_length(head));
    if (parser.http_errno)
        return -1;
    return parser.content_length > INT64_MAX ? -1 : (json_int_t)parser.content_length;
}
