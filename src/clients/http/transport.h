/* One HTTP exchange over libcurl, on connections that are kept alive. Threads may share it. */
#ifndef HPT_CLIENTS_HTTP_TRANSPORT_H
#define HPT_CLIENTS_HTTP_TRANSPORT_H

#include "util/json.h"

#define HPT_MAX_RESPONSE_BYTES ((size_t)32 << 20) /* after decompression */
#define HPT_MAX_STREAM_BYTES ((size_t)8 << 20)
#define HPT_MAX_HEADER_BYTES ((size_t)256 << 10)

typedef struct hpt_packet {
    const char *method, *url;
    const GPtrArray *headers; /* "Name: value" */
    const char *body;         /* NULL for none */
    size_t length;
    bool wants_cookies;
    double stream_seconds; /* how long an open stream is read; 0 is until the time limit */
    bool expects_stream;   /* whatever its media type */
} hpt_packet;

typedef enum hpt_fault {
    HPT_FAULT_NONE,
    HPT_FAULT_UNREACHABLE, /* nothing was sent */
    HPT_FAULT_DROPPED,     /* the response was missing, cut short or not HTTP */
    HPT_FAULT_TIMEOUT,
    HPT_FAULT_TOO_LARGE,
} hpt_fault;

typedef struct hpt_reply {
    hpt_fault fault;
    char *cause; /* of the fault */
    bool sent;   /* the request may have reached the server; a write is never sent twice */
    int status;
    json_t *headers; /* by lower-case name; repeated lines are joined, and none is Set-Cookie */
    size_t header_bytes;
    json_t *cookies;     /* by name, if they were wanted */
    json_t *set_cookies; /* the value of each Set-Cookie line; may be NULL */
    GString *body;
    bool stayed_open;    /* it is a stream, and the body is the whole events or lines that came */
    int64_t retry_after; /* seconds */
} hpt_reply;

void hpt_reply_clear(hpt_reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_reply, hpt_reply_clear)

/* Tests put a script in the network's place by filling this in themselves. */
typedef struct hpt_transport {
    hpt_reply (*send)(void *data, const hpt_packet *packet);
    GDestroyNotify free;
    void *data;
} hpt_transport;

/* Strings are borrowed for the transport's life, and may be NULL. */
typedef struct hpt_network {
    double timeout; /* seconds for one exchange */
    const char *ca_file, *certificate, *key;
} hpt_network;

/* It follows no redirect, and verifies TLS. */
hpt_transport hpt_transport_curl(const hpt_network *network);

#endif
