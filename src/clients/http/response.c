#include "clients/http/response.h"

#include "openapi/document/document.h"
#include "util/macros.h"
#include "util/text.h"

#define LONGEST_TRACEBACK 65536
/* An InternalServerError says no more than its status. */
#define EXCEPTION                                                                                \
    "(?-i)(?:\\b|\\\\n)(?!Internal|Server|Unknown|HTTP)([A-Z][A-Za-z]{1,60}(?:Error|Exception))" \
    "\\b"

json_t *hpt_reply_json(const hpt_reply *reply)
{
    json_t *response = json_pack("{s:i, s:O}", "status", reply->status, "headers", reply->headers);
    if (reply->stayed_open)
        json_object_set_new(response, "open", json_true());
    if (!reply->body->len)
        return response;
    const char *type = hpt_json_text(reply->headers, "/content-type");
    g_autoptr(GError) error = NULL;
    bool is_json = !*type || hpt_media_of(type) == HPT_MEDIA_JSON;
    if (is_json && reply->body->len > HPT_MAX_JSON_BYTES) {
        g_set_error(&error, HPT_ERROR, HPT_ERROR_UNREPRESENTABLE, "it is larger than %zu MiB",
                    HPT_MAX_JSON_BYTES >> 20);
    } else if (is_json) {
        json_t *body = hpt_json_parse(reply->body->str, reply->body->len, &error);
        if (json_object_set_new(response, "body", body) == 0)
            return response;
    }
    g_autofree char *text = g_utf8_make_valid(reply->body->str, (gssize)reply->body->len);
    json_object_set_new(response, "text", json_string(text));
    if (error && *type)
        json_object_set_new(response,
                            error->code == HPT_ERROR_UNREPRESENTABLE ? "beyond_us" : "fault",
                            json_string(error->message));
    else if (!g_utf8_validate_len(reply->body->str, reply->body->len, NULL))
        json_object_set_new(response, "binary", json_true());
    return response;
}

int hpt_status(const json_t *response)
{
    return (int)json_integer_value(json_object_get(response, "status"));
}

json_t *hpt_response_summary(const json_t *response)
{
    const char *text = json_string_value(json_object_get(response, "text"));
    return json_pack("{s:i, s:O*, s:s*}", "status", hpt_status(response), "body",
                     json_object_get(response, "body"), "text", text);
}

hpt_verdict hpt_expect_status(const json_t *response, int status, const char *format, ...)
{
    if (!response || hpt_status(response) == status)
        return hpt_refused_if(status >= 400, hpt_pass());
    HPT_FORMATTED(message, format);
    return hpt_expect("/status", json_pack("{s:i}", "status", status),
                      hpt_response_summary(response), "%s", message);
}

json_t *hpt_reply_exception(const hpt_reply *reply)
{
    g_autofree char *start =
        g_utf8_make_valid(reply->body->str, (gssize)MIN(reply->body->len, LONGEST_TRACEBACK));
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name =
        g_regex_match(hpt_regex(EXCEPTION), start, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return json_string(name);
}

char *hpt_reply_outcome(const hpt_reply *reply)
{
    return reply->fault ? g_strdup(reply->cause) : g_strdup_printf("%d", reply->status);
}

bool hpt_is_2xx(int status)
{
    return status / 100 == 2;
}

bool hpt_is_denial(int status)
{
    return status == 401 || status == 403;
}

bool hpt_turns_away(int status)
{
    return hpt_is_denial(status) || (status / 100 == 3 && status != 304);
}

bool hpt_reply_is_throttled(const hpt_reply *reply)
{
    return reply->status == 429 ||
           (reply->status == 403 && json_object_get(reply->headers, "retry-after"));
}

bool hpt_is_unavailable(int status)
{
    return (status >= 502 && status <= 504) || (status >= 521 && status <= 523);
}

bool hpt_reply_asks_for_pause(const hpt_reply *reply)
{
    return hpt_is_unavailable(reply->status) && json_object_get(reply->headers, "retry-after");
}

bool hpt_reply_is_away(const hpt_reply *reply)
{
    return reply->fault == HPT_FAULT_UNREACHABLE || reply->fault == HPT_FAULT_DROPPED ||
           hpt_is_unavailable(reply->status);
}
