#ifndef HIPPOTHESIS_MAIN_H
#define HIPPOTHESIS_MAIN_H

#include <hippothesis/machine.h>

/*
 * Gives a program the hippothesis command line for its own machines, a list that ends with NULL.
 * Returns the exit status. It is the one function of the library that prints, and it handles SIGINT
 * and SIGTERM while it runs.
 */
HPT_API int hpt_main(int argc, char **argv, const hpt_machine *const *machines);

/* A fault that can be switched on in the code under test, to show that the machines find it. */
typedef struct hpt_bug {
    const char *name, *description;
    bool *on; /* set by `--bug NAME`, before the first run */
} hpt_bug;

/* hpt_main() with `--bug` and `list bugs`. The list of bugs ends with one that has no name. */
HPT_API int hpt_main_with_bugs(int argc, char **argv, const hpt_machine *const *machines,
                               const hpt_bug *bugs);

#endif
