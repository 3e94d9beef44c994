/* The forms of text that services commonly insist on without saying so in a schema. */
#ifndef HPT_MACHINES_LEARN_FORMS_H
#define HPT_MACHINES_LEARN_FORMS_H

#include "util/json.h"

/*
 * A new array of them, each a text or, if it starts with ^, a regular expression. Those that the
 * hints speak of come first; with `hinted_only` there are no others.
 */
json_t *hpt_text_forms(const char *hints, bool hinted_only);

#endif
