/* The process that holds one compiled jq program, and what passes between it and its parent. */
#ifndef HPT_UTIL_JQ_CHILD_H
#define HPT_UTIL_JQ_CHILD_H

#include <stdbool.h>
#include <stddef.h>

/* For compiling, and for each input. Seconds are the processor's. */
#define HPT_JQ_SECONDS 1
#define HPT_JQ_MEBIBYTES 256

typedef enum hpt_jq_answer {
    HPT_JQ_NOTHING, /* it had no output */
    HPT_JQ_TRUE,    /* each output was true */
    HPT_JQ_FALSE,   /* one was false */
    HPT_JQ_ERROR,   /* it raised an error, or had an output that is neither */
    HPT_JQ_ENDED,   /* it broke a limit or crashed, now or earlier, and will answer no more */
} hpt_jq_answer;

/* The child sends one once it has compiled, and one for each input: a size_t and so much JSON. */
typedef struct hpt_jq_reply {
    hpt_jq_answer answer;
    char reason[252];
} hpt_jq_reply;

/* All of it, or false if the other side has gone. */
bool hpt_jq_send(int socket, const void *bytes, size_t length);
bool hpt_jq_receive(int socket, void *bytes, size_t length);

/* Call it straight after fork(). It uses only libc and libjq, whatever locks other threads held. */
_Noreturn void hpt_jq_serve(int socket, const char *program);

#endif
