/* The ways in which a sane service may change a value on purpose. */
#ifndef HPT_MODELS_STORE_CHANGES_H
#define HPT_MODELS_STORE_CHANGES_H

#include "models/store/compare.h"
#include "util/behaviour.h"

/*
 * The behaviour that would turn what was written into what was read, where the two are not alike.
 * 0 for any other difference: a value that is dropped, cut short, garbled or of another type.
 */
hpt_behaviour hpt_change_of(const json_t *written, const json_t *read,
                            const hpt_comparison *comparison);

/* Whether a value is empty, or stands in for one that is not shown. */
bool hpt_is_blank(const json_t *value);

#endif
