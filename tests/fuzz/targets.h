/* The readers that are fuzzed. Each must come back from any bytes, and checks what it got. */
#ifndef HPT_TESTS_FUZZ_TARGETS_H
#define HPT_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct fuzz_target {
    const char *name;                             /* and its folder in corpus/ */
    bool (*read)(const char *bytes, size_t size); /* whether the bytes were accepted */
} fuzz_target;

#define FUZZ_TARGETS 6
extern const fuzz_target fuzz_targets[FUZZ_TARGETS];

#endif
