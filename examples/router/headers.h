/* A map of HTTP headers: the code under test. Names match in any letter case, and may repeat. */
#ifndef HEADERS_H
#define HEADERS_H

#include <stddef.h>

typedef struct headers headers;

headers *headers_new(void);
void headers_free(headers *self);

void headers_add(headers *self, const char *name, const char *value);

/* Removes every value of the name, and returns how many there were. */
size_t headers_remove(headers *self, const char *name);

/* The name's values (borrowed) in the order that they were added, from 0; NULL past the last. */
const char *headers_get(const headers *self, const char *name, size_t nth);

#endif
