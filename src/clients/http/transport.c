#include "clients/http/transport.h"

#include "openapi/document/operation.h"

#include <curl/curl.h>

#define LONGEST_CONNECT_MS 10000L

typedef struct pool {
    hpt_network network;
    GMutex lock;
    GPtrArray *idle; /* handles, each with its open connections */
} pool;

typedef struct transfer {
    const hpt_packet *packet;
    hpt_reply *reply;
} transfer;

void hpt_reply_clear(hpt_reply *reply)
{
    g_free(reply->cause);
    json_decref(reply->headers);
    json_decref(reply->cookies);
    if (reply->body)
        g_string_free(reply->body, TRUE);
    *reply = (hpt_reply){0};
}

static size_t on_body(const char *piece, size_t size, size_t count, void *data)
{
    hpt_reply *reply = data;
    if (reply->body->len + size * count > HPT_MAX_RESPONSE_BYTES) {
        reply->fault = HPT_FAULT_TOO_LARGE;
        return 0;
    }
    g_string_append_len(reply->body, piece, (gssize)(size * count));
    return size * count;
}

static size_t on_header(const char *line, size_t size, size_t count, void *data)
{
    hpt_reply *reply = data;
    size_t length = size * count;
    if ((reply->header_bytes += length) > HPT_MAX_HEADER_BYTES) {
        reply->fault = HPT_FAULT_TOO_LARGE;
        return 0;
    }
    const char *colon = memchr(line, ':', length);
    /* A status line may have a colon too. Fields before it were those of an interim response. */
    if (length >= strlen("HTTP/") && memcmp(line, "HTTP/", strlen("HTTP/")) == 0) {
        json_object_clear(reply->headers);
    } else if (colon) {
        g_autofree char *name = g_ascii_strdown(line, colon - line);
        g_autofree char *value = g_utf8_make_valid(colon + 1, line + length - colon - 1);
        if (!g_str_equal(name, "set-cookie"))
            json_object_set_new(reply->headers, name, json_string_nocheck(g_strstrip(value)));
    }
    return length;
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

static void perform(CURL *curl, const hpt_packet *packet, hpt_reply *reply)
{
    char cause[CURL_ERROR_SIZE] = "";
    transfer progress = {packet, reply};
    struct curl_slist *headers = header_list(packet);
    set_request(curl, packet);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, reply);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &progress);
    CURLcode code = curl_easy_perform(curl);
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
        reply->cause = g_utf8_make_valid(*cause ? cause : curl_easy_strerror(code), -1);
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
