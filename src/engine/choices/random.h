/* The random source of one run, biased to boundaries and to values that collide. */
#ifndef HPT_ENGINE_CHOICES_RANDOM_H
#define HPT_ENGINE_CHOICES_RANDOM_H

#include "engine/choices/choice_sequence.h"

typedef struct hpt_random hpt_random;

/* Each (seed, stream) pair gives its own sequence, the same on every machine. */
hpt_random *hpt_random_new(uint64_t seed, uint64_t stream);
void hpt_random_free(hpt_random *random);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_random, hpt_random_free)

/* Unbiased. */
bool hpt_random_chance(hpt_random *random, double probability);
int64_t hpt_random_between(hpt_random *random, int64_t min, int64_t max);
size_t hpt_random_index(hpt_random *random, size_t count);
size_t hpt_random_weighted(hpt_random *random, const unsigned *weights, size_t count);

/* Gives an int, float, string or bytes choice a biased value within its bounds. */
void hpt_random_fill(hpt_random *random, hpt_choice *choice);

#endif
