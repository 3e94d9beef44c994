#include "report/diff.h"

/* Equal members that are shown on each side of a difference. */
#define CONTEXT 2
/* How far ahead to look for an element that both arrays have. */
#define LOOKAHEAD 64

typedef struct pair {
    const char *key; /* NULL in an array */
    const json_t *expected, *observed;
} pair;

static void add_row(json_t *rows, const char *kind, int depth, json_t *expected, json_t *observed)
{
    json_array_append_new(rows, json_pack("{s:s, s:i, s:o*, s:o*}", "kind", kind, "depth", depth,
                                          "expected", expected, "observed", observed));
}

static void add_both(json_t *rows, const char *kind, int depth, json_t *text)
{
    add_row(rows, kind, depth, text, json_incref(text));
}

static json_t *labelled(const char *key, const char *text)
{
    json_auto_t *name = key ? json_string(key) : NULL;
    g_autofree char *quoted = name ? hpt_json_dump(name) : NULL;
    return quoted ? json_sprintf("%s: %s", quoted, text) : json_string(text);
}

static json_t *shown(const char *key, const json_t *value)
{
    g_autofree char *text = value ? hpt_json_dump(value) : NULL;
    return text ? labelled(key, text) : NULL;
}

static void add_pair(GArray *pairs, const char *key, const json_t *expected, const json_t *observed)
{
    g_array_append_vals(pairs, &(pair){key, expected, observed}, 1);
}

static void pair_members(GArray *pairs, const json_t *expected, const json_t *observed)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)expected, key, value)
        add_pair(pairs, key, value, json_object_get(observed, key));
    json_object_foreach ((json_t *)observed, key, value)
        if (!json_object_get(expected, key))
            add_pair(pairs, key, NULL, value);
}

/* Moves `i` and `j` to the nearest elements that are equal; failing that, one step on. */
static void find_common(const json_t *left, const json_t *right, size_t *i, size_t *j)
{
    for (size_t distance = 1; distance <= LOOKAHEAD; distance++) {
        for (size_t skip = 0; skip <= distance; skip++) {
            const json_t *element = json_array_get(left, *i + skip);
            if (element && hpt_json_equal(element, json_array_get(right, *j + distance - skip))) {
                *i += skip;
                *j += distance - skip;
                return;
            }
        }
    }
    ++*i;
    ++*j;
}

/* Elements that stand in the same gap between shared ones are taken for versions of each other. */
static void pair_elements(GArray *pairs, const json_t *left, const json_t *right)
{
    size_t i = 0, j = 0;
    for (int gaps = 0; i < json_array_size(left) || j < json_array_size(right);) {
        size_t left_end = i, right_end = j;
        if (hpt_json_equal(json_array_get(left, i), json_array_get(right, j)) ||
            ++gaps > HPT_DIFF_MOST_ROWS) {
            left_end++;
            right_end++;
        } else {
            find_common(left, right, &left_end, &right_end);
        }
        while (i < left_end || j < right_end)
            add_pair(pairs, NULL, i < left_end ? json_array_get(left, i++) : NULL,
                     j < right_end ? json_array_get(right, j++) : NULL);
    }
}

static bool is_same(const GArray *pairs, size_t at)
{
    const pair *each = &g_array_index(pairs, pair, at);
    return hpt_json_equal(each->expected, each->observed);
}

static void compare(json_t *rows, const pair *values, int depth);

static void compare_pairs(json_t *rows, const GArray *pairs, int depth)
{
    for (size_t at = 0, end = 0; at < pairs->len && json_array_size(rows) <= HPT_DIFF_MOST_ROWS;) {
        while (end < pairs->len && is_same(pairs, end))
            end++;
        size_t from = at ? at + CONTEXT : 0;
        size_t to = end < pairs->len ? MAX(end, CONTEXT) - CONTEXT : end;
        for (; at <= end && at < pairs->len; at++) {
            if (to <= from + CONTEXT || at < from || at >= to)
                compare(rows, &g_array_index(pairs, pair, at), depth);
            else if (at == from)
                add_both(rows, "elided", depth, json_sprintf("… %zu the same", to - from));
        }
        end = at;
    }
}

static void compare(json_t *rows, const pair *values, int depth)
{
    const json_t *expected = values->expected, *observed = values->observed;
    bool same = hpt_json_equal(expected, observed),
         objects = json_is_object(expected) && json_is_object(observed);
    if (same || !(objects || (json_is_array(expected) && json_is_array(observed)))) {
        add_row(rows, same ? "same" : "changed", depth, shown(values->key, expected),
                shown(values->key, observed));
        return;
    }
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(pair));
    (objects ? pair_members : pair_elements)(pairs, expected, observed);
    add_both(rows, "same", depth, labelled(values->key, objects ? "{" : "["));
    compare_pairs(rows, pairs, depth + 1);
    add_both(rows, "same", depth, json_string(objects ? "}" : "]"));
}

json_t *hpt_diff(const json_t *expected, const json_t *observed)
{
    json_t *rows = json_array();
    compare(rows, &(pair){NULL, expected, observed}, 0);
    if (json_array_size(rows) <= HPT_DIFF_MOST_ROWS)
        return rows;
    while (json_array_size(rows) >= HPT_DIFF_MOST_ROWS)
        json_array_remove(rows, json_array_size(rows) - 1);
    add_both(rows, "elided", 0, json_string("… the rest is in report.json"));
    return rows;
}
