#include "machines/compare/rows.h"

#include "machines/compare/own_data.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* Each element is tried against so many others. */
#define MOST_CANDIDATES 200
#define SURELY 1000000

/* How many more of their scalars are the same than are not. */
static int resemblance(hpt_pairing *pairing, const char *key, const json_t *a, const json_t *b)
{
    if (json_is_object(a) && json_is_object(b)) {
        int sum = 0;
        json_t *member;
        json_object_foreach ((json_t *)a, key, member)
            if (json_object_get(b, key))
                sum += resemblance(pairing, key, member, json_object_get(b, key));
        return sum + (!json_object_size(a) && !json_object_size(b));
    }
    if (json_is_array(a) && json_is_array(b)) {
        int sum = json_array_size(a) == json_array_size(b) ? 1 : -1;
        for (size_t i = 0; i < MIN(json_array_size(a), json_array_size(b)); i++)
            sum += resemblance(pairing, key, json_array_get(a, i), json_array_get(b, i));
        return sum;
    }
    bool are_alike = json_is_string(a) ? json_is_string(b) : json_is_number(a) && json_is_number(b);
    return (are_alike ? hpt_sameness_of(pairing, key, a, b) == HPT_SAME : hpt_json_equal(a, b))
               ? 1
               : -1;
}

/* Above 0 if they can be one element. An id that the run knows decides. */
static int score(hpt_pairing *pairing, const char *key, const json_t *a, const json_t *b)
{
    const json_t *ours = hpt_own_id(a), *theirs = hpt_own_id(b);
    if (ours && theirs) {
        const char *name = hpt_name_of_id(pairing->reference->ids, ours);
        bool is_known = (name && hpt_name_of_id(pairing->target->ids, theirs)) ||
                        hpt_pairing_sent(pairing, NULL, ours);
        if (hpt_are_paired(pairing, ours, theirs) ||
            (!name && hpt_same_id(ours, theirs) && is_known))
            return SURELY + resemblance(pairing, key, a, b);
        if (is_known && (name || json_is_string(ours)))
            return 0;
    }
    /* Two objects with half their values in common are taken for two versions of one. */
    return resemblance(pairing, key, a, b) + (json_is_object(a) && json_is_object(b));
}

typedef struct candidate {
    int score, ours, theirs;
} candidate;

static int best_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return abs(a->ours - a->theirs) - abs(b->ours - b->theirs);
}

/* Elements that nothing tells apart keep their order among themselves. */
static void uncross(hpt_pairing *pairing, const char *key, const json_t *expected,
                    const json_t *observed, int *places)
{
    int count = MIN((int)json_array_size(expected), MOST_CANDIDATES);
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            int first = places[i], second = places[j];
            if (second == HPT_NONE || second > first)
                continue;
            const json_t *a = json_array_get(expected, i), *b = json_array_get(expected, j),
                         *x = json_array_get(observed, first),
                         *y = json_array_get(observed, second);
            if (score(pairing, key, a, y) >= score(pairing, key, a, x) &&
                score(pairing, key, b, x) >= score(pairing, key, b, y)) {
                places[i] = second;
                places[j] = first;
            }
        }
    }
}

int *hpt_match_rows(hpt_pairing *pairing, const char *key, const json_t *expected,
                    const json_t *observed)
{
    int count = (int)json_array_size(expected), theirs = (int)json_array_size(observed),
        *places = g_new0(int, count + 1);
    g_autofree bool *taken = g_new0(bool, theirs + 1);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    int reach = MAX(1, MOST_CANDIDATES * MOST_CANDIDATES / MAX(count, 1) / 2);
    pairing->is_trying = true;
    for (int i = 0; i < count; i++) {
        places[i] = HPT_NONE;
        for (int j = MAX(0, i - reach); j < MIN(theirs, i + reach + 1); j++) {
            candidate each = {
                score(pairing, key, json_array_get(expected, i), json_array_get(observed, j)), i,
                j};
            if (each.score > 0)
                g_array_append_val(candidates, each);
        }
    }
    g_array_sort(candidates, best_first);
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *each = &g_array_index(candidates, candidate, i);
        if (places[each->ours] == HPT_NONE && !taken[each->theirs]) {
            places[each->ours] = each->theirs;
            taken[each->theirs] = true;
        }
    }
    uncross(pairing, key, expected, observed, places);
    pairing->is_trying = false;
    return places;
}

char *hpt_query_words(const json_t *request, bool of_order)
{
    json_auto_t *words = json_array();
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(request, "query"), name, value) {
        bool sorts = hpt_name_among(name, HPT_WORDS_SORT " " HPT_WORDS_DIRECTION);
        if (sorts != of_order ||
            hpt_name_among(name, HPT_WORDS_PAGE_SIZE " " HPT_WORDS_OFFSET " " HPT_WORDS_PAGE_NUMBER
                                                     " " HPT_WORDS_CURSOR))
            continue;
        /* A sort that is wrong is so in both directions. */
        g_autofree char *text = hpt_json_scalar_text(value), *snake = hpt_name_snake(text),
                        *field = g_regex_replace_literal(hpt_regex(HPT_DIRECTION_PATTERN), snake,
                                                         -1, 0, "", 0, NULL),
                        *plain = hpt_name_snake(name);
        if (!sorts || *field)
            hpt_add_once(words,
                         json_sprintf("%s%s%s", plain, sorts ? "=" : "", sorts ? field : ""));
    }
    json_auto_t *sorted = hpt_json_sorted(words);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(sorted); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               json_string_value(json_array_get(sorted, i)));
    return g_string_free(text, FALSE);
}
