/* What the passes over spans share. */
#ifndef HPT_ENGINE_SHRINK_SPANS_H
#define HPT_ENGINE_SHRINK_SPANS_H

#include "engine/shrink/passes.h"

/* One span of one step of the best, as it was when the attempt began. */
typedef struct hpt_span_ref {
    hpt_shrinker *shrinker;
    int step;
    hpt_choice_sequence *chosen;
    int index; /* HPT_NONE for the whole choice sequence */
    const hpt_span *span;
} hpt_span_ref;

/* Applies `edit` to each step's choices and then its spans, outermost first; again if true. */
void hpt_each_span(hpt_shrinker *shrinker, bool (*edit)(const hpt_span_ref *at));

/* The spans (new, of hpt_span) that lie directly in this one. */
GArray *hpt_span_ref_children(const hpt_span_ref *at);

/* The edit for a script (taken) in which only this span has changed its length; and trying it. */
hpt_edit hpt_span_ref_edit(const hpt_span_ref *at, hpt_choice_sequence *script);
bool hpt_span_ref_try(const hpt_span_ref *at, hpt_choice_sequence *script);

#endif
