/* The planted bugs. Search the sources for a name to find its fault. */
#ifndef HPT_SANDBOX_BUGS_H
#define HPT_SANDBOX_BUGS_H

#include <glib.h>
#include <stdbool.h>

typedef struct hpt_sandbox_bug {
    const char *name;
    const char *found_by; /* a machine's name, "stateless" or "audit" */
    const char *description;
    bool silent;        /* every response stays a well-formed 2xx */
    bool cross_service; /* the write and the read that shows it go to different services */
} hpt_sandbox_bug;

/* The planted bugs, counting from 0 (borrowed); NULL past the last. */
const hpt_sandbox_bug *hpt_sandbox_bug_at(size_t index);

#endif
