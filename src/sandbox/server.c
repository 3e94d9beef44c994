#include "sandbox/server.h"

#include "util/json.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>

#define BODY_LIMIT ((size_t)16 * 1024 * 1024)
/* Room for the request line and headers: some routes take their JSON body in the query. */
#define HEAD_LIMIT ((size_t)128 * 1024)

struct hpt_sb_server {
    struct MHD_Daemon *daemon;
    hpt_sb_responder *respond;
    void *data;
    char *url;
};

/* A request while it arrives. */
typedef struct upload {
    char *target;
    GString *body; /* NULL until the headers are in */
} upload;

void hpt_sb_reply_text(hpt_sb_reply *reply, unsigned status, const char *type, char *text)
{
    reply->status = status;
    reply->content_type = type;
    reply->text = text;
}

void hpt_sb_reply_add_header(hpt_sb_reply *reply, const char *name, const char *value)
{
    if (!reply->headers)
        reply->headers = json_array();
    json_array_append_new(reply->headers, json_pack("[ss]", name, value));
}

void hpt_sb_reply_clear(hpt_sb_reply *reply)
{
    json_decref(reply->headers);
    json_decref(reply->json);
    g_free(reply->text);
    *reply = (hpt_sb_reply){0};
}

/* Only this hook sees the target as it was sent; unescaped, "a%2Fb" would be two segments. */
static void *begin_upload(G_GNUC_UNUSED void *data, const char *target,
                          G_GNUC_UNUSED struct MHD_Connection *connection)
{
    upload *incoming = g_new0(upload, 1);
    incoming->target = g_strdup(target);
    return incoming;
}

static void end_upload(G_GNUC_UNUSED void *data, G_GNUC_UNUSED struct MHD_Connection *connection,
                       void **slot, G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
    upload *incoming = g_steal_pointer(slot);
    if (!incoming)
        return;
    if (incoming->body)
        g_string_free(incoming->body, TRUE);
    g_free(incoming->target);
    g_free(incoming);
}

static enum MHD_Result collect_header(void *headers, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                      const char *name, const char *value)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    json_object_set_new(headers, key, json_string(value));
    return MHD_YES;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, const hpt_sb_reply *reply)
{
    g_autofree char *json = reply->json ? hpt_json_dump(reply->json) : NULL;
    char *body = json ? json : reply->text;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body ? strlen(body) : 0, body, MHD_RESPMEM_MUST_COPY);
    if (body)
        MHD_add_response_header(response, "Content-Type",
                                json ? "application/json" : reply->content_type);
    size_t i;
    json_t *header;
    json_array_foreach (reply->headers, i, header)
        MHD_add_response_header(response, json_string_value(json_array_get(header, 0)),
                                json_string_value(json_array_get(header, 1)));
    enum MHD_Result result = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result serve(void *data, struct MHD_Connection *connection,
                             G_GNUC_UNUSED const char *path, const char *method,
                             G_GNUC_UNUSED const char *version, const char *piece, size_t *length,
                             void **slot)
{
    const hpt_sb_server *server = data;
    upload *incoming = *slot;
    if (!incoming->body) {
        incoming->body = g_string_new(NULL);
        return MHD_YES;
    }
    if (*length) {
        if (incoming->body->len <= BODY_LIMIT)
            g_string_append_len(incoming->body, piece, (gssize)*length);
        *length = 0;
        return MHD_YES;
    }
    json_auto_t *headers = json_object();
    MHD_get_connection_values(connection, MHD_HEADER_KIND, collect_header, headers);
    hpt_sb_request request = {method, incoming->target, headers, incoming->body->str,
                              incoming->body->len};
    g_auto(hpt_sb_reply) reply = {0};
    if (request.body_length > BODY_LIMIT)
        reply.status = 413;
    else
        server->respond(server->data, &request, &reply);
    return reply.dropped ? MHD_NO : send_reply(connection, &reply);
}

hpt_sb_server *hpt_sb_server_start(hpt_sb_responder *respond, void *data, GError **error)
{
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    g_autofree hpt_sb_server *server = g_new0(hpt_sb_server, 1);
    server->respond = respond;
    server->data = data;
    server->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, serve, server,
                         MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_URI_LOG_CALLBACK, begin_upload,
                         NULL, MHD_OPTION_NOTIFY_COMPLETED, end_upload, NULL,
                         MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEAD_LIMIT, MHD_OPTION_END);
    if (!server->daemon) {
        hpt_refuse(error, "sandbox: cannot listen on 127.0.0.1: %s", g_strerror(errno));
        return NULL;
    }
    server->url =
        g_strdup_printf("http://127.0.0.1:%u",
                        MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return g_steal_pointer(&server);
}

void hpt_sb_server_stop(hpt_sb_server *server)
{
    if (!server)
        return;
    MHD_stop_daemon(server->daemon);
    g_free(server->url);
    g_free(server);
}

const char *hpt_sb_server_url(const hpt_sb_server *server)
{
    return server->url;
}
