#include "clients/http/reproducer.h"

#include "clients/http/auth.h"
#include "clients/http/captures.h"
#include "util/text.h"

json_t *hpt_reproducer_request(const hpt_call *call, const hpt_wire *wire, const GPtrArray *parts)
{
    g_autofree char *target = hpt_auth_url("", wire->target, parts, true);
    g_autoptr(GPtrArray) lines = hpt_auth_header_lines(parts, wire, true);
    json_t *headers = json_array();
    for (guint i = 0; i < lines->len; i++)
        json_array_append_new(headers, json_string_nocheck(lines->pdata[i]));
    /* The body may be any bytes, which is safe because this value is never written as JSON. */
    json_t *body = wire->content_type ? json_stringn_nocheck(wire->body, wire->length) : NULL;
    const hpt_login *login = call->credential ? NULL : call->route->login;
    return json_pack("{s:s, s:s, s:s, s:s, s:o, s:o*, s:O*, s:s*}", "service",
                     call->route->service->name, "method", wire->method, "target", wire->target,
                     "query", target + strlen(wire->target), "headers", headers, "body", body,
                     "arguments", call->arguments, "login",
                     login && login->commands ? login->scheme : NULL);
}

void hpt_reproducer_note_response(hpt_target *target, json_t *body)
{
    json_object_set(json_array_get(target->requests, json_array_size(target->requests) - 1),
                    "response", body);
}

/* Appends a space and one shell word, whose marked stretches the shell will expand. */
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

static json_t *line_of(hpt_client *client, const hpt_marked_request *marked)
{
    const json_t *request = marked->request, *body = json_object_get(request, "body"), *header;
    hpt_service *service = hpt_client_service(client, hpt_json_text(request, "/service"));
    const char *method = hpt_json_text(request, "/method"), *bytes = json_string_value(body),
               *scheme = hpt_json_text(request, "/login");
    bool piped = body && !can_be_pasted(bytes, json_string_length(body));

    g_autofree char *login = *scheme ? hpt_service_login(service, scheme)->commands(service) : NULL;
    g_autoptr(GString) line = g_string_new(login);
    if (marked->filter)
        g_string_append_printf(line, "%s=$(", marked->variable);
    if (piped) {
        g_autofree char *encoded = g_base64_encode((const guchar *)bytes, json_string_length(body));
        g_string_append_printf(line, "echo %s | base64 -d | ", encoded);
    }
    g_string_append(line, marked->filter ? "curl -s" : "curl -i");
    if (body || !g_str_equal(method, "GET"))
        g_string_append_printf(line, g_str_equal(method, "HEAD") ? " --head" : " -X %s", method);
    size_t i;
    json_array_foreach (json_object_get(request, "headers"), i, header)
        append_word(g_string_append(line, " -H"), json_string_value(header));
    if (piped)
        g_string_append(line, " --data-binary @-");
    else if (body)
        append_word(g_string_append(line, " --data-raw"), marked->body ? marked->body : bytes);
    g_autofree char *url = g_strconcat(
        service->url, marked->target ? marked->target : hpt_json_text(request, "/target"),
        hpt_json_text(request, "/query"), NULL);
    append_word(g_string_append(line, strpbrk(url, "[]{}") ? " --globoff" : ""), url);
    if (marked->filter)
        g_string_append_printf(line, " | jq -r %s)", marked->filter);
    return json_string(line->str);
}

json_t *hpt_reproducer(void *client, const json_t *request)
{
    return line_of(client, &(hpt_marked_request){request});
}

json_t *hpt_reproducers(void *client, const json_t *requests)
{
    g_autoptr(GArray) marked = hpt_with_captures(requests);
    json_t *lines = json_array();
    for (guint i = 0; i < marked->len; i++)
        json_array_append_new(lines,
                              line_of(client, &g_array_index(marked, hpt_marked_request, i)));
    return lines;
}
