/* HTTP on a free loopback port. */
#ifndef HPT_SANDBOX_SERVER_H
#define HPT_SANDBOX_SERVER_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct hpt_sb_request {
    const char *method;
    const char *target;    /* the path and query, still escaped */
    const json_t *headers; /* by lower-case name */
    const char *body;
    size_t body_length;
} hpt_sb_request;

/* Owns all that it points to, apart from `content_type`. */
typedef struct hpt_sb_reply {
    unsigned status;
    json_t *headers;          /* [name, value] pairs, or NULL */
    json_t *json;             /* the body, */
    char *text;               /* or else this, */
    const char *content_type; /* which is of this type */
    bool dropped;             /* close the connection instead of answering */
} hpt_sb_reply;

/* Gives the reply a body that is not JSON. Takes `text`. */
void hpt_sb_reply_text(hpt_sb_reply *reply, unsigned status, const char *type, char *text);
void hpt_sb_reply_add_header(hpt_sb_reply *reply, const char *name, const char *value);
void hpt_sb_reply_clear(hpt_sb_reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_sb_reply, hpt_sb_reply_clear)

typedef struct hpt_sb_server hpt_sb_server;

/* Fills in a zeroed reply. It is called on the server's own thread. */
typedef void hpt_sb_responder(void *data, const hpt_sb_request *request, hpt_sb_reply *reply);

hpt_sb_server *hpt_sb_server_start(hpt_sb_responder *respond, void *data, GError **error);
void hpt_sb_server_stop(hpt_sb_server *server);

/* "http://127.0.0.1:PORT" (borrowed). */
const char *hpt_sb_server_url(const hpt_sb_server *server);

#endif
