#include "clients/http/login_request.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/response.h"
#include "util/text.h"

#define LONGEST_QUOTE 200

const hpt_content hpt_login_form = {"application/x-www-form-urlencoded"};

hpt_reply hpt_login_send(hpt_user *user, const hpt_login_request *request)
{
    hpt_service *service = user->service;
    const GPtrArray *extra = hpt_service_is_at(service, request->url) ? user->headers : NULL;
    for (guint i = 0; extra && i < extra->len; i++) {
        const hpt_auth_part *part = extra->pdata[i];
        /* These two say how to talk to the API, and a login may differ. */
        if (!hpt_auth_has(request->parts, part->in, part->name) &&
            !hpt_text_matches("^(accept|content-type)$", part->name))
            g_ptr_array_add(request->parts,
                            hpt_auth_part_new(part->in, part->name, part->value, NULL));
    }
    json_auto_t *arguments = json_pack("{s:{s:s}, s:O*}", "header", "Accept",
                                       "application/json, */*;q=0.5", "body", request->body);
    hpt_operation operation = {.method = request->method, .path = "/", .body = request->content};
    g_autoptr(GError) error = NULL;
    g_autoptr(hpt_wire) wire = hpt_wire_new(&operation, arguments, &error);
    if (!wire)
        return (hpt_reply){HPT_FAULT_UNREACHABLE, g_strdup(error->message)};
    g_autoptr(GPtrArray) headers = hpt_auth_header_lines(request->parts, wire, false);
    return hpt_exchange_aside(
        service, &(hpt_packet){request->method, request->url, headers, wire->body, wire->length});
}

json_t *hpt_login_body(const hpt_reply *reply)
{
    return reply->status && reply->body->len <= HPT_MAX_JSON_BYTES
               ? hpt_json_parse(reply->body->str, reply->body->len, NULL)
               : NULL;
}

hpt_grant hpt_login_refused(hpt_user *user, const hpt_login_request *request,
                            const hpt_reply *reply)
{
    static const char *const places[] = {
        "/error",  "/error_description", "/error/message",      "/message",
        "/detail", "/errors/0/message",  "/non_field_errors/0",
    };
    json_auto_t *body = hpt_login_body(reply);
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (*hpt_json_text(body, places[i]))
            g_string_append_printf(words, ": %s", hpt_json_text(body, places[i]));
    if (reply->status / 100 == 3)
        g_string_assign(words, ", and redirects are not followed");
    /* Secrets go first: half of one would not be recognised. */
    g_autofree char *clean = hpt_session_redact_text(user->service->client->session, words->str),
                    *quote = hpt_printable(clean, LONGEST_QUOTE);
    hpt_grant grant =
        reply->fault ? hpt_grant_failure("%s %s: %s", request->method, request->url, reply->cause)
                     : hpt_grant_failure("%s %s answered %d%s", request->method, request->url,
                                         reply->status, quote);
    grant.is_temporary = reply->fault || reply->status >= 500 || hpt_reply_is_throttled(reply);
    return grant;
}
