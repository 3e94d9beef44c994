#include "util/spelling.h"

#include "util/names.h"

#define LONGEST 64
/* One slip is allowed for each so many letters, so that `id` does not stand for `ip`. */
#define LETTERS_PER_SLIP 4
#define MOST_SLIPS 2

/* How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`. */
static size_t slips(const char *a, const char *b)
{
    size_t rows = strlen(a), columns = strlen(b), cost[LONGEST + 1][LONGEST + 1];
    if (rows > LONGEST || columns > LONGEST)
        return g_str_equal(a, b) ? 0 : G_MAXSIZE;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            size_t best = i + k;
            if (i && k)
                best = MIN(MIN(cost[i - 1][k], cost[i][k - 1]) + 1,
                           cost[i - 1][k - 1] + (a[i - 1] != b[k - 1]));
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                best = MIN(best, cost[i - 2][k - 2] + 1);
            cost[i][k] = best;
        }
    }
    return cost[rows][columns];
}

const char *hpt_likely_spelling(const char *word, const json_t *names)
{
    g_autofree char *folded = hpt_name_fold(word);
    size_t limit = MIN(strlen(folded) / LETTERS_PER_SLIP, MOST_SLIPS) + 1;
    const char *best = NULL;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = hpt_json_text(json_array_get(names, i), "");
        g_autofree char *other = hpt_name_fold(name);
        size_t distance = slips(folded, other);
        if (distance < limit) {
            limit = distance;
            best = name;
        }
    }
    return best;
}
