#include "clients/http/notify.h"

#include "clients/http/response.h"
#include "clients/http/transport.h"

#define TIMEOUT_SECONDS 10
#define LONGEST_WAIT_SECONDS 10
#define MOST_TRIES 3

static hpt_reply deliver(const hpt_notice *notice)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strconcat("Content-Type: ", notice->media_type, NULL));
    hpt_packet packet = {notice->method, notice->url, headers, notice->body, strlen(notice->body)};
    hpt_transport transport = hpt_transport_curl(&(hpt_network){TIMEOUT_SECONDS});
    hpt_reply reply = transport.send(transport.data, &packet);
    for (int tries = 1;
         tries < MOST_TRIES && reply.status == 429 && reply.retry_after <= LONGEST_WAIT_SECONDS;
         tries++) {
        g_usleep((gulong)MAX(reply.retry_after, 1) * G_USEC_PER_SEC);
        hpt_reply_clear(&reply);
        reply = transport.send(transport.data, &packet);
    }
    transport.free(transport.data);
    return reply;
}

bool hpt_notify(const hpt_notice *notice, GError **error)
{
    const char *scheme = g_uri_peek_scheme(notice->url);
    if (!scheme || !g_strv_contains((const char *const[]){"http", "https", NULL}, scheme))
        return hpt_refuse(error, "%s must start with https:// or http://", notice->name);
    g_auto(hpt_reply) reply = deliver(notice);
    if (reply.fault)
        return hpt_refuse(error, "%s gave no response: %s", notice->name, reply.cause);
    /* An error page may quote the URL. A code such as channel_not_found is all that is shown. */
    bool is_code = g_regex_match_simple("^[a-z_]{1,60}\\z", reply.body->str, G_REGEX_RAW, 0) &&
                   !strstr(notice->url, reply.body->str);
    return hpt_is_2xx(reply.status) ||
           hpt_refuse(error, "%s answered %d%s%s", notice->name, reply.status, is_code ? " " : "",
                      is_code ? reply.body->str : "");
}
