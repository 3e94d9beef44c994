/* One request as its handler sees it. */
#ifndef HPT_SANDBOX_CALL_H
#define HPT_SANDBOX_CALL_H

#include "sandbox/server.h"
#include "sandbox/stack.h"

/*
 * Validation can be switched off, so a handler may give a poor answer to input of the wrong shape
 * but must survive it. Text that may hold a NUL is passed on as JSON, never as a C string.
 */
typedef struct hpt_sb_call {
    hpt_sb_stack *stack;
    hpt_db *db;
    const hpt_sb_dialect *dialect;
    const char *operation; /* its id */
    const json_t *headers;
    json_t *path, *query, *body; /* the body is NULL when none was sent */
    json_t *index;               /* the row of the index that the handler needs, if it needs one */
    const char *name;            /* that index's name, or else the one in the path */
    bool got_larger;             /* it made or changed an index that is above the smallest size */
    hpt_sb_reply *reply;
} hpt_sb_call;

void hpt_sb_call_clear(hpt_sb_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_sb_call, hpt_sb_call_clear)

/* On search_proxy's reads it names the index, and stands for a key. */
#define HPT_SB_INDEX_ID_HEADER "x-marqo-index-id"

/* What is checked before a handler runs. */
enum {
    HPT_SB_WRITE_SCOPE = 1, /* an API key needs read_write or admin scope */
    HPT_SB_ADMIN_SCOPE = 2,
    HPT_SB_LIVE = 4,     /* the path's index is live */
    HPT_SB_SET_UP = 8,   /* and set up */
    HPT_SB_SERVED = 16,  /* and so in the proxy view; `index` is the one that serves its reads */
    HPT_SB_RECORD = 32,  /* the path's index is live and has a settings record */
    HPT_SB_READS = 64,   /* no check: the operation changes nothing, whatever its method */
    HPT_SB_CACHED = 128, /* no check: a dialect with a cache repeats its answers */
};

/* `handle` returns what hpt_sb_answer() or hpt_sb_refuse() does. A table ends with a NULL id. */
typedef struct hpt_sb_handler {
    const char *id;
    bool (*handle)(hpt_sb_call *call);
    unsigned needs;
} hpt_sb_handler;

/* Sets the reply and returns true. Takes `body`, which may be NULL. */
bool hpt_sb_answer(hpt_sb_call *call, unsigned status, json_t *body);

/* Answers 200 with an object whose only member is `list`, which it takes. */
bool hpt_sb_answer_list(hpt_sb_call *call, const char *key, json_t *list);

/* Answers 204 if the delete `succeeded`, and otherwise 404 about the `instance`. */
bool hpt_sb_answer_deleted(hpt_sb_call *call, bool succeeded, const char *instance);

/* Sets the reply to {"error": ..., "status": ...} and returns false. */
bool hpt_sb_refuse(hpt_sb_call *call, unsigned status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether a planted bug is on, and the call is to the operation that has it. */
bool hpt_sb_bug_in(const hpt_sb_call *call, const char *bug, const char *operation);

/* What an exception that nobody caught looks like. Returns false. */
bool hpt_sb_crash(hpt_sb_call *call);

/* An object's member (borrowed), or JSON null: always fit for json_pack()'s "O". */
json_t *hpt_sb_get(const json_t *object, const char *key);

/* Whether an object's member is this text. */
bool hpt_sb_is(const json_t *object, const char *key, const char *text);

/* An object's member as a count, or `otherwise` if it is missing or no count. */
size_t hpt_sb_count(const json_t *object, const char *key, size_t otherwise);

/* Drops all but the first `length` elements, and returns the array. */
json_t *hpt_sb_truncate(json_t *array, size_t length);

#endif
