/*
 * A route table: the code under test. It knows nothing of Hippothesis.
 *
 * A path is pieces, each after a slash, so "/" is one empty piece. In a pattern, the parameter
 * <name> matches any piece that is not empty, and <int:name> one of digits. Of the routes that
 * match, the first to have a literal piece where the others have a parameter wins, and then the
 * earliest.
 */
#ifndef ROUTER_H
#define ROUTER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct router router;

/* The planted bug: a parameter matches an empty piece. */
extern bool router_bug_empty_segment;

router *router_new(void);
void router_free(router *self);

/* False if a route has this method and pattern already, whatever its parameters are called. */
bool router_add(router *self, const char *method, const char *pattern, const char *handler);

/* False if no route has this handler. */
bool router_remove(router *self, const char *handler);

/* 200, with the handler (borrowed); 405 if only other methods have the path; or 404. */
int router_find(const router *self, const char *method, const char *path, const char **handler);

size_t router_count(const router *self);

#endif
