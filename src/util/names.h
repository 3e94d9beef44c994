/* What the names in a document say. Names are compared as hpt_name_fold() leaves them. */
#ifndef HPT_UTIL_NAMES_H
#define HPT_UTIL_NAMES_H

#include <glib.h>
#include <stdbool.h>

/* A name (new) in lower case, with only its letters and digits: "Product name" is productName. */
char *hpt_name_fold(const char *name);

/* Whether a name is one of the words, which have spaces between them. */
bool hpt_name_among(const char *name, const char *words);

/* Whether one of the words is a part of the name: "at" in createdAt, "move" in move-to. */
bool hpt_name_has(const char *name, const char *words);

/* The name (new) in lower case, with "_" between its parts. */
char *hpt_name_snake(const char *name);

/* The same, with its last part in the singular. */
char *hpt_name_singular(const char *name);

#endif
