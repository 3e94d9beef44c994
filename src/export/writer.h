/* What each language can say. export.c decides what is said, and in which order. */
#ifndef HPT_EXPORT_WRITER_H
#define HPT_EXPORT_WRITER_H

#include "export/callers.h"
#include "export/outgoing.h"

typedef struct hpt_writer {
    hpt_script *script;
    GString *out;
    int depth;
} hpt_writer;

/* A request to send. */
typedef struct hpt_sending {
    const char *name; /* of its response */
    const char *caller;
    hpt_outgoing request;
    const json_t *walk;    /* how to get all of its pages, or NULL */
    const hpt_term *until; /* it is sent again until this holds, or NULL */
    double within;
    bool may_miss; /* what it waits for passes, so the program goes on without it */
} hpt_sending;

typedef struct hpt_frame {
    const char *fault; /* one printable line */
    const char *test_name;
    unsigned rounds;
    double patience; /* the seconds for which a delete that is refused as busy is repeated */
    const GArray *callers;
} hpt_frame;

typedef struct hpt_speech {
    const char *first_line;
    const unsigned char *runtime;
    const char *needs;

    /* Before the steps, and after them. */
    void (*begin)(hpt_writer *writer, const hpt_frame *frame);
    void (*end)(hpt_writer *writer, const hpt_frame *frame);

    void (*send)(hpt_writer *writer, const hpt_sending *sending);

    /* `verb` is undo, unlock or must_be_free. */
    void (*note)(hpt_writer *writer, const char *verb, const hpt_sending *sending);

    /* `verb` is expect, fixed_if or fixed_unless. `statuses` are words, such as "2xx 404". */
    void (*statuses)(hpt_writer *writer, const char *verb, const char *response,
                     const char *statuses);
    void (*pause)(hpt_writer *writer, const char *seconds);
    void (*take)(hpt_writer *writer, const hpt_variable *variable);

    /* Each begins a block. `set` has the names that a branch sets, with spaces between. */
    void (*if_accepted)(hpt_writer *writer, const char *response);
    void (*if_holds)(hpt_writer *writer, const hpt_term *term);
    void (*branch)(hpt_writer *writer, const char *name, const char *set);
    void (*retry)(hpt_writer *writer, double seconds);

    void (*end_if)(hpt_writer *writer);
    void (*end_branch)(hpt_writer *writer);
    void (*race)(hpt_writer *writer, const char *branches);

    /* It ends the block of `retry`, if there is one. */
    void (*point)(hpt_writer *writer, const hpt_term *term, bool is_retried);
} hpt_speech;

extern const hpt_speech hpt_speech_sh, hpt_speech_pytest;

/* runtime.sh and runtime.py. */
extern const unsigned char hpt_runtime_sh[], hpt_runtime_py[];

/* Appends a line at the writer's depth. */
void hpt_write_line(hpt_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends a comment, which any text is safe in. A long one is broken at its spaces. */
void hpt_write_comment(hpt_writer *writer, const char *text);

/*
 * Appends the parts of a runtime that the text so far needs. A line "#: WORD" starts a part that is
 * needed if that word is used, and "#:" one that always is.
 */
void hpt_write_runtime(hpt_writer *writer, const char *runtime);

/* A number (borrowed from the script) with no needless digits. */
const char *hpt_seconds_text(hpt_script *script, double seconds);

#endif
