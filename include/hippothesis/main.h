#ifndef HIPPOTHESIS_MAIN_H
#define HIPPOTHESIS_MAIN_H

#include <hippothesis/machine.h>

/*
 * Gives a program the hippothesis command line for its own machines, a list that ends with NULL.
 * Returns the exit status. It is the one function of the library that prints, and it handles SIGINT
 * and SIGTERM while it runs.
 */
HPT_API int hpt_main(int argc, char **argv, const hpt_machine *const *machines);

#endif
