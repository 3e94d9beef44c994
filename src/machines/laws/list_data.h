/*
 * Values that make filters and sorts go wrong: few enough to tie, with 9 beside 10, 0, false, times
 * in several zones, and words in several cases. Pure.
 */
#ifndef HPT_MACHINES_LAWS_LIST_DATA_H
#define HPT_MACHINES_LAWS_LIST_DATA_H

#include "machines/laws/law.h"
#include "resources/description/inputs.h"

#define HPT_LIST_WORDS 7
/* The first so many of them are those that steps write and search for. */
#define HPT_DRAWN_WORDS 3

/* What SQL's LIKE or a regular expression takes for any letter. */
#define HPT_WILDCARDS "_%."

typedef enum hpt_case_style {
    HPT_LOWER_CASE,
    HPT_CAPITALISED,
    HPT_UPPER_CASE,
    HPT_CASE_STYLES,
} hpt_case_style;

/* A word (new). No stemmer or fuzzy search takes one for another. */
json_t *hpt_list_word(size_t index, hpt_case_style style);

/* Whether an input of a write may be given any of these words. */
bool hpt_takes_words(const hpt_part *part, const hpt_input *input);

/* A text (new) with the namespace and then a word (taken), or NULL if the input refuses it. */
json_t *hpt_text_with_word(const hpt_input *input, char letter, bool is_spaced, json_t *word);

/* A new array of values for an input of a write. It is empty if that is not ours to vary. */
json_t *hpt_biting_values(const hpt_part *part, const hpt_input *input);

/* Gives such values to the fields that the list's parameters act on. */
void hpt_draw_biting_values(hpt_draft *draft);

/* Whether the step's parent has as many instances as any other. Lists must grow long to be tested.
 */
bool hpt_adds_to_longest_list(hpt_store store, const hpt_step *step);

/* How many instances have been made under a parent (may be NULL), and how many of those live. */
typedef struct hpt_headcount {
    size_t made, live;
} hpt_headcount;
hpt_headcount hpt_headcount_of(hpt_store store, const hpt_kind *kind, const char *parent);

/* The steps that write such values, for each law that needs them. */
#define HPT_BITING_CREATE                                                                        \
    {                                                                                            \
        "create", HPT_ROLE_CREATE, 24, "_alike", .only_in_focus = true, .with_references = true, \
                                                 .suits = hpt_adds_to_longest_list,              \
                                                 .draw = hpt_draw_biting_values                  \
    }
#define HPT_BITING_PATCH                                                     \
    {                                                                        \
        "patch", HPT_ROLE_PATCH, 4, "_alike", .only_in_focus = true,         \
                                              .draw = hpt_draw_biting_values \
    }

#endif
