/* The engine's side of hpt_choices: where choices come from, and what was recorded. */
#ifndef HPT_ENGINE_CHOICES_CHOICES_H
#define HPT_ENGINE_CHOICES_CHOICES_H

#include "engine/choices/random.h"

#include <hippothesis/choices.h>

/* A draw that makes more choices than this is discarded. */
#define HPT_MAX_CHOICES 20000

/* Choices made at random. `random` is borrowed. */
hpt_choices *hpt_choices_random(hpt_random *random);

/*
 * Choices that follow `script` (borrowed; NULL is empty). Where it has run out, or holds a choice
 * that does not fit, they are simplest.
 */
hpt_choices *hpt_choices_scripted(const hpt_choice_sequence *script);

/*
 * Lets one span of a script come out longer or shorter than it was without disturbing what follows:
 * inside span number `span`, the script ends at `limit`; after it, the script goes on at `resume`.
 */
typedef struct hpt_fence {
    int span;
    guint limit, resume;
} hpt_fence;
void hpt_choices_fence(hpt_choices *choices, const hpt_fence *fence);

/*
 * A new string that `propose` makes up, with choices that are not recorded. The text itself is, so
 * it shrinks character by character, towards `min` times "a". A proposal that is NULL or not of min
 * to max characters is replaced by letters.
 */
json_t *hpt_draw_proposed_text(hpt_choices *choices, size_t min, size_t max,
                               json_t *(*propose)(hpt_choices *choices, const void *data),
                               const void *data);

void hpt_choices_free(hpt_choices *choices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_choices, hpt_choices_free)

/* The choices made so far (borrowed), or NULL if the draw was discarded. */
hpt_choice_sequence *hpt_choices_made(hpt_choices *choices);

#endif
