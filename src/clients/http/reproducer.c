#include "clients/http/reproducer.h"

#include "clients/http/auth.h"
#include "clients/http/captures.h"
#include "clients/marqo/login.h"
#include "util/text.h"

json_t *hpt_reproducer_request(const hpt_call *call, const hpt_wire *wire, json_t *parts)
{
    /* The body may be any bytes, which is safe because this value is never written as JSON. */
    json_t *body = wire->content_type ? json_stringn_nocheck(wire->body, wire->length) : NULL;
    return json_pack("{s:s, s:s, s:s, s:O*, s:O, s:s*, s:o*, s:O*, s:b}", "service",
                     call->route->service->name, "method", wire->method, "target", wire->target,
                     "headers", wire->headers, "parts", parts, "type", wire->content_type, "body",
                     body, "arguments", call->arguments, "session",
                     call->route->scheme == HPT_SCHEME_SESSION && !call->credential);
}

/* Appends a space and one shell word, in which the marked stretches are left for the shell to
 * expand. */
static void append_word(GString *line, const char *text)
{
    g_auto(GStrv) stretches = g_strsplit_set(text, HPT_SHELL_OPEN HPT_SHELL_CLOSE, 0);
    guint count = g_strv_length(stretches);
    bool one_pair_of_quotes = count > 1;
    for (guint i = 0; i < count; i += 2)
        one_pair_of_quotes &=
            !strpbrk(stretches[i], "\"$`\\!") && !(i && strspn(stretches[i], HPT_ALPHANUMERIC "_"));
    g_string_append_c(line, ' ');
    if (one_pair_of_quotes) {
        g_autofree char *joined = g_strjoinv("", stretches);
        g_string_append_printf(line, "\"%s\"", joined);
        return;
    }
    g_string_append(line, count ? "" : "''");
    for (guint i = 0; stretches[i]; i++) {
        g_autofree char *quoted =
            i % 2 ? g_strdup_printf("\"%s\"", stretches[i]) : g_shell_quote(stretches[i]);
        g_string_append(line, quoted);
    }
}

/* The parts with the shell's words for their secrets in place of the values. */
static json_t *without_secrets(const json_t *parts)
{
    json_t *shown = json_deep_copy(parts), *part;
    size_t i;
    json_array_foreach (shown, i, part)
        if (json_object_get(part, "shell"))
            json_object_set_new(
                part, "value",
                json_pack("s++", HPT_SHELL_OPEN, hpt_json_text(part, "/shell"), HPT_SHELL_CLOSE));
    return shown;
}

/* Whether the bytes survive being printed on a terminal and pasted back. */
static bool can_be_pasted(const char *bytes, size_t length)
{
    if (!g_utf8_validate_len(bytes, length, NULL))
        return false;
    for (const char *at = bytes; *at; at = g_utf8_next_char(at))
        if (!hpt_is_printable(g_utf8_get_char(at)))
            return false;
    return true;
}

static void append_url(GString *line, const hpt_service *service, const char *target,
                       const json_t *parts)
{
    g_autoptr(GString) url = g_string_append(g_string_new(service->url), target);
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (g_str_equal(hpt_json_text(part, "/in"), "query"))
            g_string_append_printf(url, "%c%s=%s", strchr(url->str, '?') ? '&' : '?',
                                   hpt_json_text(part, "/name"), hpt_json_text(part, "/value"));
    }
    if (strpbrk(url->str, "[]{}"))
        g_string_append(line, " --globoff");
    append_word(line, url->str);
}

json_t *hpt_reproducer(void *client, const json_t *request)
{
    hpt_service *service = hpt_client_service(client, hpt_json_text(request, "/service"));
    const char *method = hpt_json_text(request, "/method"),
               *bytes = hpt_json_text(request, "/body");
    const json_t *body = json_object_get(request, "body");
    bool piped = body && !can_be_pasted(bytes, json_string_length(body));

    g_autofree char *login =
        json_is_true(json_object_get(request, "session")) ? hpt_login_commands(service) : NULL;
    g_autoptr(GString) line = g_string_new(login);
    const json_t *capture = json_object_get(request, "capture");
    if (capture)
        g_string_append_printf(line, "%s=$(", hpt_json_text(capture, "/variable"));
    if (piped) {
        g_autofree char *encoded = g_base64_encode((const guchar *)bytes, json_string_length(body));
        g_string_append_printf(line, "echo %s | base64 -d | ", encoded);
    }
    g_string_append(line, capture ? "curl -s" : "curl -i");
    if (body || !g_str_equal(method, "GET"))
        g_string_append_printf(line, g_str_equal(method, "HEAD") ? " --head" : " -X %s", method);

    json_auto_t *parts = without_secrets(json_object_get(request, "parts"));
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    hpt_auth_add_headers(parts, json_object_get(request, "headers"), headers);
    if (body)
        g_ptr_array_add(headers,
                        g_strconcat("Content-Type: ", hpt_json_text(request, "/type"), NULL));
    for (guint i = 0; i < headers->len; i++)
        append_word(g_string_append(line, " -H"), headers->pdata[i]);
    const char *marked = json_string_value(json_object_get(request, "marked_body"));
    if (piped)
        g_string_append(line, " --data-binary @-");
    else if (body)
        append_word(g_string_append(line, " --data-raw"), marked ? marked : bytes);
    append_url(line, service, hpt_json_text(request, "/target"), parts);
    if (capture)
        g_string_append_printf(line, " | jq -r %s)", hpt_json_text(capture, "/filter"));
    return json_string(line->str);
}

json_t *hpt_reproducers(void *client, const json_t *requests)
{
    json_auto_t *marked = hpt_with_captures(requests);
    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(marked); i++)
        json_array_append_new(lines, hpt_reproducer(client, json_array_get(marked, i)));
    return lines;
}
