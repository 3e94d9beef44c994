/* Learning in which fields a parameter of a list searches, and how. */
#ifndef HPT_MACHINES_LEARN_LIST_SEARCHES_H
#define HPT_MACHINES_LEARN_LIST_SEARCHES_H

#include "machines/learn/list_study.h"

/* The option's entry (new) in `list_parameters`, or NULL. */
json_t *hpt_learn_search(hpt_list_study *study, const hpt_list_option *option);

#endif
