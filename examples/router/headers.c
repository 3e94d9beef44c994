/* An array sorted by name, searched by halving. */
#include "headers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct header {
    char *name, *value;
} header;

struct headers {
    header *all;
    size_t count;
};

headers *headers_new(void)
{
    return calloc(1, sizeof(headers));
}

static void free_range(headers *self, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        free(self->all[i].name);
        free(self->all[i].value);
    }
}

void headers_free(headers *self)
{
    free_range(self, 0, self->count);
    free(self->all);
    free(self);
}

/* Where the name's values begin, or where they end. */
static size_t bound(const headers *self, const char *name, bool end)
{
    size_t low = 0, high = self->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcasecmp(self->all[middle].name, name);
        if (order < 0 || (end && order == 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void headers_add(headers *self, const char *name, const char *value)
{
    size_t at = bound(self, name, true);
    header *all = realloc(self->all, (self->count + 1) * sizeof *all);
    if (!all)
        abort();
    memmove(all + at + 1, all + at, (self->count++ - at) * sizeof *all);
    all[at] = (header){strdup(name), strdup(value)};
    self->all = all;
}

size_t headers_remove(headers *self, const char *name)
{
    size_t from = bound(self, name, false), to = bound(self, name, true);
    if (from == to)
        return 0;
    free_range(self, from, to);
    memmove(self->all + from, self->all + to, (self->count - to) * sizeof *self->all);
    self->count -= to - from;
    return to - from;
}

const char *headers_get(const headers *self, const char *name, size_t nth)
{
    size_t at = bound(self, name, false) + nth;
    return at < bound(self, name, true) ? self->all[at].value : NULL;
}
