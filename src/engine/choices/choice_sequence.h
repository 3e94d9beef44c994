/* The typed choices of one draw, with their spans, and the order of simplicity. */
#ifndef HPT_ENGINE_CHOICES_CHOICE_SEQUENCE_H
#define HPT_ENGINE_CHOICES_CHOICE_SEQUENCE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum hpt_choice_kind {
    HPT_CHOICE_BOOL,
    HPT_CHOICE_INT,
    HPT_CHOICE_FLOAT,
    HPT_CHOICE_STRING,
    HPT_CHOICE_BYTES,
} hpt_choice_kind;

/* One choice and the bounds that it was made in. */
typedef struct hpt_choice {
    hpt_choice_kind kind;
    guint32 alphabet;       /* string, bytes: how many different units there are */
    int64_t value;          /* bool, int */
    int64_t min, max;       /* bool, int: of the value. string, bytes: of the length */
    double real, low, high; /* float: the value and its bounds */
    GArray *units;          /* string, bytes: guint32 positions in the alphabet; never edited */
} hpt_choice;

/* The choices [start, end) that made one value. */
typedef struct hpt_span {
    guint label;
    guint start, end;
    int parent; /* index of the enclosing span, or -1 */
} hpt_span;

/* Reference-counted, and left alone once its draw has ended. */
typedef struct hpt_choice_sequence {
    GArray *choices; /* hpt_choice */
    GArray *spans;   /* hpt_span, in the order they began */
} hpt_choice_sequence;

#define HPT_CHOICE(chosen, i) (&g_array_index((chosen)->choices, hpt_choice, i))
#define HPT_SPAN(chosen, i) (&g_array_index((chosen)->spans, hpt_span, i))
#define HPT_UNIT(units, i) g_array_index(units, guint32, i)

/* The labels of a list's span, and of one element's, its "one more?" included. */
#define HPT_LIST_LABEL "list"
#define HPT_ELEMENT_LABEL "element"

hpt_choice_sequence *hpt_choice_sequence_new(void);
hpt_choice_sequence *hpt_choice_sequence_ref(hpt_choice_sequence *chosen);
void hpt_choice_sequence_unref(hpt_choice_sequence *chosen); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_choice_sequence, hpt_choice_sequence_unref)

/* Appends a copy of one choice, or of the choices [start, end) of another choice sequence. */
void hpt_choice_sequence_add(hpt_choice_sequence *chosen, const hpt_choice *choice);
void hpt_choice_sequence_add_range(hpt_choice_sequence *chosen, const hpt_choice_sequence *from,
                                   guint start, guint end);

/* New units, all zero. */
GArray *hpt_units_new(size_t length);

/* Whether a choice is a string or bytes. */
bool hpt_choice_has_units(const hpt_choice *choice);

/* The simplest value within a choice's bounds. */
int64_t hpt_simplest_int(const hpt_choice *bounds);
double hpt_simplest_float(const hpt_choice *bounds);
bool hpt_choice_is_simplest(const hpt_choice *choice);

/* Negative when `a` is simpler. The shorter comes first, and then the first difference decides. */
int hpt_units_compare(const GArray *a, const GArray *b);
int hpt_choice_compare(const hpt_choice *a, const hpt_choice *b);
int hpt_choice_sequence_compare(const hpt_choice_sequence *a, const hpt_choice_sequence *b);

/* |a - b|, which may not fit a signed integer. */
uint64_t hpt_distance(int64_t a, int64_t b);

/* `real` rounded to so many decimal places. */
double hpt_round_to(double real, int places);

#endif
