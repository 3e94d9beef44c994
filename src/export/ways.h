/* The ways of stating a point, each in the file of its name, and the choice among them. */
#ifndef HPT_EXPORT_WAYS_H
#define HPT_EXPORT_WAYS_H

#include "export/point.h"

const hpt_term *hpt_point_by_status(hpt_point *point);
const hpt_term *hpt_point_by_schema(hpt_point *point);
const hpt_term *hpt_point_by_rule(hpt_point *point);
const hpt_term *hpt_point_by_list(hpt_point *point);
const hpt_term *hpt_point_by_law(hpt_point *point);
const hpt_term *hpt_point_by_regression(hpt_point *point);
const hpt_term *hpt_point_by_value(hpt_point *point);
const hpt_term *hpt_point_by_recurrence(hpt_point *point);

/* A trace (new reference) that first reads a total, if its regression is in what it adds to that.
 */
json_t *hpt_with_control(const json_t *trace);

#endif
