/* Choosing among the ways of stating a point. */
#ifndef HPT_EXPORT_CHOOSE_H
#define HPT_EXPORT_CHOOSE_H

#include "export/point.h"

/* Its `term` is NULL if there is no way. What the term looks at is marked as needed. */
hpt_point hpt_choose_point(hpt_script *script);

#endif
