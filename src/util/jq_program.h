/*
 * jq programs that answer yes or no. libjq has no limits of its own and aborts on some programs, so
 * each runs in a child process, which has no environment, can open no file, and has bounded time
 * and memory.
 */
#ifndef HPT_UTIL_JQ_PROGRAM_H
#define HPT_UTIL_JQ_PROGRAM_H

#include "util/jq_child.h"
#include "util/json.h"

typedef struct hpt_jq hpt_jq;

/* Compiles a program. It forks, so call it before any worker starts. */
hpt_jq *hpt_jq_new(const char *program, GError **error);
void hpt_jq_free(hpt_jq *jq);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_jq, hpt_jq_free)

/* Runs it, from any thread. Sets `reason` (new) for HPT_JQ_ERROR and HPT_JQ_ENDED. */
hpt_jq_answer hpt_jq_ask(hpt_jq *jq, const json_t *input, char **reason);

#endif
