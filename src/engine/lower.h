/* Shrinking one choice by itself. */
#ifndef HPT_ENGINE_LOWER_H
#define HPT_ENGINE_LOWER_H

#include "engine/log.h"

/* Whether the failure still shows with this value (borrowed). */
typedef bool (*hpt_predicate)(void *data, const hpt_choice *value);

/* Offers ever simpler values than `start`. The last one that `holds` accepts is the result. */
void hpt_lower(const hpt_choice *start, hpt_predicate holds, void *data);

/* The largest n up to `most` for which `works`, trying small ones first; works(0) is assumed. */
uint64_t hpt_largest(uint64_t most, bool (*works)(void *data, uint64_t n), void *data);

/* `from` moved by `distance` towards `to`. */
int64_t hpt_towards(int64_t from, int64_t to, uint64_t distance);

#endif
