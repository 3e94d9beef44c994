/*
 * Generators. A rule's draw function takes all its randomness from here, and the engine records
 * each choice. To shrink a value, the engine edits the choice sequence and draws again,
 * so a shrunk value is always one that the draw function could have made.
 *
 * Each generator has a simplest value, which is what shrinking moves towards and what a draw gets
 * once an edited choice sequence has run out. Recursion must therefore end on simplest choices.
 */
#ifndef HIPPOTHESIS_CHOICES_H
#define HIPPOTHESIS_CHOICES_H

#include <hippothesis/json.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hpt_choices hpt_choices;

/* Alphabets for hpt_draw_text(). An alphabet is any UTF-8 string, simplest character first. */
#define HPT_LOWER "abcdefghijklmnopqrstuvwxyz"
#define HPT_DIGITS "0123456789"
#define HPT_ALPHANUMERIC HPT_LOWER HPT_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define HPT_ASCII HPT_ALPHANUMERIC " -_.,:;!?'\"/\\()[]{}<>@#$%&*+=^`|~"
/* White space, and characters that only look like it. */
#define HPT_BLANKS " \t\n\r\v\f\u00a0\u2003\u200b\u2028\u3000\ufeff"
/* Accents (one of them combining), letters with odd case rules, other scripts and emoji. */
#define HPT_UNICODE HPT_ASCII "éÉüñçøßİı\u0301ЖωשعกÅ日本語한😀👟" HPT_BLANKS

/* True with the given probability. Simplest: false. */
HPT_API bool hpt_draw_bool(hpt_choices *choices, double probability);

/*
 * An integer in [min, max], often a bound, a small value, or one at or next to a value drawn
 * earlier in the run. Simplest: the one nearest zero, and the positive of two equally near.
 */
HPT_API int64_t hpt_draw_int(hpt_choices *choices, int64_t min, int64_t max);

/* A finite number in [min, max]. Simplest: near zero, with few digits. */
HPT_API double hpt_draw_float(hpt_choices *choices, double min, double max);

/* A new JSON string of min to max characters of `alphabet`, often one drawn earlier in the run. */
HPT_API json_t *hpt_draw_text(hpt_choices *choices, const char *alphabet, size_t min, size_t max);

/* Writes min to max bytes into `buffer`, and returns how many. Simplest: few, and zero. */
HPT_API size_t hpt_draw_bytes(hpt_choices *choices, uint8_t *buffer, size_t min, size_t max);

/* One of `count` alternatives, all equally likely. Simplest: 0. */
HPT_API size_t hpt_draw_index(hpt_choices *choices, size_t count);

/* One of `count` alternatives, in proportion to its weight. Simplest: the first. */
HPT_API size_t hpt_draw_weighted(hpt_choices *choices, const unsigned *weights, size_t count);

/* One element of a C array. */
#define HPT_ONE_OF(choices, array) ((array)[hpt_draw_index(choices, HPT_COUNT(array))])

/*
 * Drives a list of min to max elements, any of which the shrinker can cut out or move. Run the
 * loop to its end:
 *
 *     for (hpt_list list = {.max = 4}; hpt_draw_more(choices, &list);)
 *         json_array_append_new(tags, json_integer(hpt_draw_int(choices, 0, 9)));
 */
typedef struct hpt_list {
    size_t min, max;
    double average; /* the usual length; 0 picks a small one that suits the bounds */
    size_t count;   /* elements so far, the current one included; kept by hpt_draw_more() */
} hpt_list;
HPT_API bool hpt_draw_more(hpt_choices *choices, hpt_list *list);

/*
 * Marks the choices between the two calls as one value. The shrinker simplifies a span as a whole,
 * and replaces it by a span with the same label inside it: give each node of a tree one.
 */
HPT_API void hpt_span_begin(hpt_choices *choices, const char *label);
HPT_API void hpt_span_end(hpt_choices *choices);

/* Discards this draw unless `condition` holds. Returns the condition; the draw must still end. */
HPT_API bool hpt_assume(hpt_choices *choices, bool condition);

#endif
