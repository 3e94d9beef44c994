/* Putting the end of a child process into words. */
#ifndef HPT_ENGINE_RUN_CRASH_H
#define HPT_ENGINE_RUN_CRASH_H

#include <hippothesis/verdict.h>

/* Whether `output` has the report of a sanitizer. Some let the process go on. */
bool hpt_crash_is_reported(const char *output);

/*
 * The divergence of a child that wrote `output` and ended with this status of waitpid(). Its path
 * is the kind of crash, such as "heap-buffer-overflow", so that each kind is a finding of its own.
 */
hpt_verdict hpt_crash_verdict(const char *output, int status);

#endif
