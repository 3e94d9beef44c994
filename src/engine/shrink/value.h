/* Shrinking one choice by itself. */
#ifndef HPT_ENGINE_SHRINK_VALUE_H
#define HPT_ENGINE_SHRINK_VALUE_H

#include "engine/choices/choice_sequence.h"

/* Whether the failure still shows with this value (borrowed). */
typedef bool (*hpt_predicate)(void *data, const hpt_choice *value);

/* Offers ever simpler values than `start`. The last one that `holds` accepts is the result. */
void hpt_shrink_value(const hpt_choice *start, hpt_predicate holds, void *data);

/* Whether the failure still shows with the marked items cut out, or simplified. */
typedef bool (*hpt_marks_work)(void *data, const bool *marks);

/*
 * Marks as many of `count` items as it can: all at once, then, with `halving`, ever smaller groups,
 * and then one by one. Marks that worked stay. True if any did.
 */
bool hpt_sift(size_t count, bool halving, hpt_marks_work works, void *data);

/* `from` moved by `distance` towards `to`. */
int64_t hpt_towards(int64_t from, int64_t to, uint64_t distance);

#endif
