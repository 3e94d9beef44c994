/* Learning by which fields a parameter of a list sorts, and how it is reversed. */
#ifndef HPT_MACHINES_LEARN_LIST_SORTS_H
#define HPT_MACHINES_LEARN_LIST_SORTS_H

#include "machines/learn/list_study.h"

/* Whether an option may choose the field to sort by; whether it may choose only the direction. */
bool hpt_may_sort(const hpt_list_study *study, const hpt_list_option *option);
bool hpt_may_direct(const hpt_list_study *study, const hpt_list_option *option);

/* The option's entry (new) in `list_parameters`, or NULL. */
json_t *hpt_learn_sort(hpt_list_study *study, const hpt_list_option *option);

#endif
