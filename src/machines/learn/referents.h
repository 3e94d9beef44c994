/* Guessing whose id an input holds. Each guess is a text for hpt_referent_of(). */
#ifndef HPT_MACHINES_LEARN_REFERENTS_H
#define HPT_MACHINES_LEARN_REFERENTS_H

#include "machines/learn/learner.h"

/* A new array of those that its name, its path or a complaint suggests, likeliest first. */
json_t *hpt_likely_referents(hpt_learner *self, const hpt_part *part, const char *place,
                             const char *complaint);

/*
 * A new array of all whose ids its schema takes. The highest id comes first: ours is the highest of
 * the right resource, so a wrong guess that comes before it names nothing.
 */
json_t *hpt_possible_referents(hpt_learner *self, const hpt_part *part, const char *place);

/* The word (new, singular, snake case) for what a place names: "book" for book_ids or book/id. */
char *hpt_noun_at(const hpt_part *part, const char *place);

#endif
