/*
 * The passes, which the files beside this one define. Each goes through the best once.
 *
 * They go from big cuts to small ones: keep only what the failing instances depend on; drop whole
 * rules, blocks and single steps; merge instances; try the simplest arguments; edit spans and
 * single choices; put the steps in order.
 */
#ifndef HPT_ENGINE_SHRINK_PASSES_H
#define HPT_ENGINE_SHRINK_PASSES_H

#include "engine/shrink/shrinker.h"

void hpt_shrink_by_model(hpt_shrinker *shrinker);
void hpt_shrink_to_dependencies(hpt_shrinker *shrinker);
void hpt_shrink_to_racing_pair(hpt_shrinker *shrinker);
void hpt_shrink_races(hpt_shrinker *shrinker);
void hpt_shrink_steps(hpt_shrinker *shrinker);
void hpt_shrink_all_arguments(hpt_shrinker *shrinker);
void hpt_shrink_arguments(hpt_shrinker *shrinker);
void hpt_shrink_by_hoisting(hpt_shrinker *shrinker);
void hpt_shrink_lists(hpt_shrinker *shrinker);
void hpt_shrink_spans(hpt_shrinker *shrinker);
void hpt_shrink_choices(hpt_shrinker *shrinker);
void hpt_shrink_pairs(hpt_shrinker *shrinker);
void hpt_shrink_by_sorting(hpt_shrinker *shrinker);
void hpt_shrink_by_moving_steps(hpt_shrinker *shrinker);

#endif
