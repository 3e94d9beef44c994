/* A tree with one level for each piece, searched with backtracking. */
#include "router.h"

#include <stdlib.h>
#include <string.h>

bool router_bug_empty_segment;

typedef struct route {
    char *method, *handler;
    char
        *shape; /* 'a' for each literal piece and 'b' for each parameter, so the best sorts first */
    unsigned number;
    struct route *next;
} route;

typedef struct node {
    char *piece; /* a literal, "<>" or "<int:>" */
    route *routes;
    struct node *child, *sibling;
} node;

struct router {
    node *root;
    unsigned added, removed;
};

router *router_new(void)
{
    router *self = calloc(1, sizeof *self);
    self->root = calloc(1, sizeof *self->root);
    return self;
}

static void drop_route(route **link)
{
    route *dropped = *link;
    *link = dropped->next;
    free(dropped->method);
    free(dropped->handler);
    free(dropped->shape);
    free(dropped);
}

static void free_tree(node *tree)
{
    if (!tree)
        return;
    while (tree->routes)
        drop_route(&tree->routes);
    free_tree(tree->child);
    free_tree(tree->sibling);
    free(tree->piece);
    free(tree);
}

void router_free(router *self)
{
    free_tree(self->root);
    free(self);
}

static node *child_for(node *parent, const char *text, size_t length)
{
    char *piece = *text != '<' ? strndup(text, length)
                               : strdup(strncmp(text, "<int:", 5) == 0 ? "<int:>" : "<>");
    node **link = &parent->child;
    while (*link && strcmp((*link)->piece, piece) != 0)
        link = &(*link)->sibling;
    if (!*link) {
        *link = calloc(1, sizeof **link);
        (*link)->piece = piece;
    } else {
        free(piece);
    }
    return *link;
}

bool router_add(router *self, const char *method, const char *pattern, const char *handler)
{
    route *added = calloc(1, sizeof *added);
    *added = (route){strdup(method), strdup(handler), calloc(strlen(pattern) + 1, 1), self->added};
    node *at = self->root;
    for (size_t depth = 0; *pattern++ == '/'; depth++) {
        size_t length = strcspn(pattern, "/");
        added->shape[depth] = *pattern == '<' ? 'b' : 'a';
        at = child_for(at, pattern, length);
        pattern += length;
    }

    route **link = &at->routes;
    while (*link && strcmp((*link)->method, method) != 0)
        link = &(*link)->next;
    if (*link) {
        drop_route(&added);
        return false;
    }
    *link = added;
    self->added++;
    return true;
}

static bool remove_from(node *tree, const char *handler)
{
    if (!tree)
        return false;
    for (route **link = &tree->routes; *link; link = &(*link)->next) {
        if (strcmp((*link)->handler, handler) == 0) {
            drop_route(link);
            return true;
        }
    }
    return remove_from(tree->child, handler) || remove_from(tree->sibling, handler);
}

bool router_remove(router *self, const char *handler)
{
    bool removed = remove_from(self->root, handler);
    self->removed += removed;
    return removed;
}

static bool accepts(const node *child, const char *text, size_t length)
{
    if (*child->piece != '<')
        return strlen(child->piece) == length && strncmp(child->piece, text, length) == 0;
    if (!length)
        return router_bug_empty_segment;
    return strcmp(child->piece, "<>") == 0 || strspn(text, "0123456789") == length;
}

static bool beats(const route *challenger, const route *best)
{
    int order = best ? strcmp(challenger->shape, best->shape) : -1;
    return order < 0 || (order == 0 && challenger->number < best->number);
}

/* Returns whether any route has the path. */
static bool walk(const node *at, const char *method, const char *path, const route **best)
{
    if (*path++ != '/') {
        for (const route *each = at->routes; each; each = each->next)
            if (strcmp(each->method, method) == 0 && beats(each, *best))
                *best = each;
        return at->routes;
    }
    size_t length = strcspn(path, "/");
    bool known = false;
    for (const node *child = at->child; child; child = child->sibling)
        if (accepts(child, path, length))
            known |= walk(child, method, path + length, best);
    return known;
}

int router_find(const router *self, const char *method, const char *path, const char **handler)
{
    const route *best = NULL;
    bool known = walk(self->root, method, path, &best);
    *handler = best ? best->handler : NULL;
    return best ? 200 : known ? 405 : 404;
}

size_t router_count(const router *self)
{
    return self->added - self->removed;
}
