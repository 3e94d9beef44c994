/* What the passes over spans share. */
#ifndef HPT_ENGINE_SHRINK_SPANS_H
#define HPT_ENGINE_SHRINK_SPANS_H

#include "engine/shrink/shrinker.h"

/* One span of one step of the best, as it was when the attempt began. */
typedef struct hpt_place {
    hpt_shrinker *shrinker;
    int step;
    hpt_log *log;
    int index; /* HPT_NONE for the whole log */
    const hpt_span *span;
} hpt_place;

/* Applies `edit` to each log and each of its spans, outermost first; again if it says so. */
void hpt_each_span(hpt_shrinker *shrinker, bool (*edit)(const hpt_place *at));

/* The spans (new, of hpt_span) that lie directly in this one. */
GArray *hpt_place_children(const hpt_place *at);

/* The edit for a script (taken) in which only this span has changed its length; and trying it. */
hpt_edit hpt_place_edit(const hpt_place *at, hpt_log *script);
bool hpt_place_try(const hpt_place *at, hpt_log *script);

#endif
