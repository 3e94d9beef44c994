/* Learning which field a parameter of a list filters, and how. */
#ifndef HPT_MACHINES_LEARN_LIST_FILTERS_H
#define HPT_MACHINES_LEARN_LIST_FILTERS_H

#include "machines/learn/list_study.h"

/*
 * The option's entry (new) in `list_parameters`, or NULL. One that is named for a field and does
 * nothing has that field as `ignored`.
 */
json_t *hpt_learn_filter(hpt_list_study *study, const hpt_list_option *option);

#endif
