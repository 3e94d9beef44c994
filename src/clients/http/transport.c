#include "clients/http/transport.h"

#include "openapi/document/operation.h"

#include <curl/curl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#define LONGEST_CONNECT_MS 10000L

typedef struct pool {
    hpt_network network;
    GMutex lock;
    GPtrArray *idle; /* handles, each with its open connections */
} pool;

typedef struct transfer {
    const hpt_packet *packet;
    hpt_reply *reply;
    CURL *curl;
    curl_socket_t socket; /* of the last request, which this one most likely uses too */
    int64_t body_began;   /* once the headers of a success with no length have ended; else 0 */
    bool is_stream;       /* by its media type, or as the caller expects */
    void *last_header;    /* an iterator of the reply's headers, or NULL */
} transfer;

void hpt_reply_clear(hpt_reply *reply)
{
    g_free(reply->cause);
    json_decref(reply->headers);
    json_decref(reply->cookies);
    json_decref(reply->set_cookies);
    if (reply->body)
        g_string_free(reply->body, TRUE);
    *reply = (hpt_reply){0};
}

static hpt_media media_of(const hpt_reply *reply)
{
    return hpt_media_of(hpt_json_text(reply->headers, "/content-type"));
}

/* Whether the text ends with a blank line, in any of the three spellings of a line's end. */
static bool ends_event(const char *text, size_t length)
{
    static const char *const endings[] = {"\n\n", "\r\r", "\n\r\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (length >= strlen(endings[i]) &&
            memcmp(text + length - strlen(endings[i]), endings[i], strlen(endings[i])) == 0)
            return true;
    return false;
}

/*
 * Takes an unfinished body for a stream, and cuts it back to what is whole. False, with nothing
 * changed, if it is rather a body that hangs: nothing came, or only a part of one JSON value.
 */
static bool end_stream(hpt_reply *reply)
{
    hpt_media media = media_of(reply);
    const char *text = reply->body->str;
    size_t whole = reply->body->len;
    if (media == HPT_MEDIA_JSON) {
        whole = strcspn(text, "\n");
        json_auto_t *first = text[whole] ? hpt_json_parse(text, whole, NULL) : NULL;
        if (!first)
            return false;
    } else if (media == HPT_MEDIA_JSON_LINES) {
        while (whole && text[whole - 1] != '\n')
            whole--;
    } else if (media == HPT_MEDIA_EVENTS) {
        while (whole && !ends_event(text, whole))
            whole--;
    } else if (!whole) {
        return false;
    }
    g_string_truncate(reply->body, whole);
    return reply->stayed_open = true;
}

static size_t on_body(const char *piece, size_t size, size_t count, void *data)
{
    transfer *self = data;
    hpt_reply *reply = self->reply;
    if (reply->body->len + size * count > HPT_MAX_RESPONSE_BYTES) {
        reply->fault = HPT_FAULT_TOO_LARGE;
        return 0;
    }
    if (self->is_stream && reply->body->len > HPT_MAX_STREAM_BYTES && end_stream(reply))
        return 0;
    g_string_append_len(reply->body, piece, (gssize)(size * count));
    return size * count;
}

/* libcurl calls this as data comes, and about once a second while none does. */
static int on_progress(void *data, G_GNUC_UNUSED curl_off_t to_get, G_GNUC_UNUSED curl_off_t got,
                       G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    transfer *self = data;
    double limit = self->packet->stream_seconds * G_USEC_PER_SEC;
    return self->is_stream && !self->reply->stayed_open && limit > 0 &&
           (double)(g_get_monotonic_time() - self->body_began) >= limit && end_stream(self->reply);
}

/* Only a header that holds a list may be repeated; of the others the last counts. */
static void add_header(transfer *self, const char *name, const char *value)
{
    static const char *const single[] = {"content-type", "content-length", "location",
                                         "retry-after",  "etag",           NULL};
    hpt_reply *reply = self->reply;
    const char *before = json_string_value(json_object_get(reply->headers, name));
    if (g_str_equal(name, "set-cookie")) {
        reply->set_cookies = reply->set_cookies ? reply->set_cookies : json_array();
        json_array_append_new(reply->set_cookies, json_string(value));
    } else {
        json_object_set_new(reply->headers, name,
                            before && !g_str_equal(before, value) && !g_strv_contains(single, name)
                                ? json_pack("s++", before, ", ", value)
                                : json_string(value));
    }
    self->last_header = json_object_iter_at(reply->headers, name);
}

static void end_headers(transfer *self)
{
    long status = 0;
    curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 != 2 || json_object_get(self->reply->headers, "content-length"))
        return;
    hpt_media media = media_of(self->reply);
    self->body_began = g_get_monotonic_time();
    self->is_stream =
        self->packet->expects_stream || media == HPT_MEDIA_EVENTS || media == HPT_MEDIA_JSON_LINES;
}

/* A server that writes its head and its body apart waits for our ACK, which Linux delays by 40 ms.
 */
static void acknowledge_now(curl_socket_t socket)
{
    if (socket != CURL_SOCKET_BAD)
        setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
}

static size_t on_header(const char *bytes, size_t size, size_t count, void *data)
{
    transfer *self = data;
    hpt_reply *reply = self->reply;
    if ((reply->header_bytes += size * count) > HPT_MAX_HEADER_BYTES) {
        reply->fault = HPT_FAULT_TOO_LARGE;
        return 0;
    }
    g_autofree char *line = g_strchomp(g_utf8_make_valid(bytes, (gssize)(size * count)));
    char *colon = strchr(line, ':');
    if (!*line) {
        end_headers(self);
    } else if (g_str_has_prefix(line, "HTTP/")) {
        acknowledge_now(self->socket);
        /* Fields before a status line were those of an interim response. */
        json_object_clear(reply->headers);
        self->last_header = NULL;
    } else if (g_ascii_isspace(*line) && self->last_header) {
        const char *before = json_string_value(json_object_iter_value(self->last_header));
        json_object_iter_set_new(reply->headers, self->last_header,
                                 json_pack("s++", before, " ", g_strchug(line)));
    } else if (colon) {
        g_autofree char *name = g_ascii_strdown(line, colon - line);
        add_header(self, name, g_strchug(colon + 1));
    }
    return size * count;
}

/* When a reused connection dies, libcurl sends again by itself. Only a read may go twice. */
static int on_send(void *data, G_GNUC_UNUSED char *remote, G_GNUC_UNUSED char *local,
                   G_GNUC_UNUSED int remote_port, G_GNUC_UNUSED int local_port)
{
    transfer *self = data;
    if (self->reply->sent && !hpt_method_is_safe(self->packet->method))
        return CURL_PREREQFUNC_ABORT;
    self->reply->sent = true;
    return CURL_PREREQFUNC_OK;
}

static CURL *new_handle(const hpt_network *network)
{
    CURL *curl = curl_easy_init();
    long timeout = (long)MAX(1, network->timeout * 1000);
    const char *direct = g_getenv("no_proxy") ? g_getenv("no_proxy") : g_getenv("NO_PROXY");
    g_autofree char *no_proxy = g_strjoin(",", "localhost,127.0.0.1,::1", direct, NULL);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, g_strcmp0(direct, "*") == 0 ? direct : no_proxy);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "hippothesis/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, MIN(timeout, LONGEST_CONNECT_MS));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, on_send);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    if (network->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, network->ca_file);
    curl_easy_setopt(curl, CURLOPT_SSLCERT, network->certificate);
    curl_easy_setopt(curl, CURLOPT_SSLKEY, network->key);
    return curl;
}

static void set_request(CURL *curl, const hpt_packet *packet)
{
    /* Some servers want a length on these methods even when there is no body. */
    bool has_body = packet->body || packet->method[0] == 'P';
    curl_easy_setopt(curl, CURLOPT_URL, packet->url);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, packet->method);
    if (g_str_equal(packet->method, "HEAD")) {
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    } else if (has_body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)packet->length);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, packet->body ? packet->body : "");
    }
}

static struct curl_slist *header_list(const hpt_packet *packet)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:");
    if (!packet->body)
        list = curl_slist_append(list, "Content-Type:");
    for (guint i = 0; packet->headers && i < packet->headers->len; i++)
        list = curl_slist_append(list, packet->headers->pdata[i]);
    return list;
}

static json_t *cookies_of(CURL *curl)
{
    enum {
        NAME = 5,
        VALUE,
        FIELDS
    };
    json_t *cookies = json_object();
    struct curl_slist *lines = NULL;
    curl_easy_getinfo(curl, CURLINFO_COOKIELIST, &lines);
    for (const struct curl_slist *line = lines; line; line = line->next) {
        g_auto(GStrv) fields = g_strsplit(line->data, "\t", FIELDS);
        if (g_strv_length(fields) == FIELDS)
            json_object_set_new(cookies, fields[NAME], json_string(fields[VALUE]));
    }
    curl_slist_free_all(lines);
    return cookies;
}

/* TLS libraries word these for those who know them. */
static const char *advice_for(CURLcode code)
{
    if (code == CURLE_SSL_CONNECT_ERROR)
        return "; if the server does not use TLS, the URL must start with http://";
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return "; to trust a private certificate, give it or its authority with --cacert";
    return "";
}

static void perform(CURL *curl, const hpt_packet *packet, hpt_reply *reply)
{
    char cause[CURL_ERROR_SIZE] = "";
    transfer progress = {packet, reply, curl, CURL_SOCKET_BAD};
    curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &progress.socket);
    struct curl_slist *headers = header_list(packet);
    set_request(curl, packet);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &progress);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &progress);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 1L);
    if (reply->stayed_open ||
        (code == CURLE_OPERATION_TIMEDOUT && progress.body_began && end_stream(reply)))
        code = CURLE_OK;
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    curl_slist_free_all(headers);

    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    reply->status = code == CURLE_OK ? (int)status : 0;
    reply->retry_after = retry_after;
    if (reply->fault == HPT_FAULT_TOO_LARGE) {
        reply->cause = reply->body->len ? g_strdup_printf("the body is larger than %zu MiB",
                                                          HPT_MAX_RESPONSE_BYTES >> 20)
                                        : g_strdup_printf("the headers are larger than %zu KiB",
                                                          HPT_MAX_HEADER_BYTES >> 10);
    } else if (code == CURLE_ABORTED_BY_CALLBACK) {
        reply->fault = HPT_FAULT_DROPPED;
        reply->cause = g_strdup("the connection was closed with no response");
    } else if (code != CURLE_OK) {
        g_autofree char *said = g_utf8_make_valid(*cause ? cause : curl_easy_strerror(code), -1);
        reply->cause = g_strconcat(said, advice_for(code), NULL);
        reply->fault = !reply->sent                       ? HPT_FAULT_UNREACHABLE
                       : code == CURLE_OPERATION_TIMEDOUT ? HPT_FAULT_TIMEOUT
                                                          : HPT_FAULT_DROPPED;
    }
}

static hpt_reply send_with_curl(void *data, const hpt_packet *packet)
{
    pool *self = data;
    hpt_reply reply = {.headers = json_object(), .body = g_string_new(NULL)};
    /* A handle that has seen cookies would send them unasked, so it is used once. */
    if (packet->wants_cookies) {
        CURL *curl = new_handle(&self->network);
        curl_easy_setopt(curl, CURLOPT_COOKIEFILE, "");
        perform(curl, packet, &reply);
        reply.cookies = cookies_of(curl);
        curl_easy_cleanup(curl);
        return reply;
    }

    g_mutex_lock(&self->lock);
    CURL *curl = self->idle->len ? g_ptr_array_steal_index(self->idle, self->idle->len - 1)
                                 : new_handle(&self->network);
    g_mutex_unlock(&self->lock);
    perform(curl, packet, &reply);
    g_mutex_lock(&self->lock);
    g_ptr_array_add(self->idle, curl);
    g_mutex_unlock(&self->lock);
    return reply;
}

static void free_pool(void *data)
{
    pool *self = data;
    g_ptr_array_unref(self->idle);
    g_mutex_clear(&self->lock);
    g_free(self);
    curl_global_cleanup();
}

hpt_transport hpt_transport_curl(const hpt_network *network)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    pool *self = g_new0(pool, 1);
    self->network = *network;
    g_mutex_init(&self->lock);
    self->idle = g_ptr_array_new_with_free_func(curl_easy_cleanup);
    return (hpt_transport){send_with_curl, free_pool, self};
}
