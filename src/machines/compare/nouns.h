/* What an operation or a part of a response is about, by its name. Pure. */
#ifndef HPT_MACHINES_COMPARE_NOUNS_H
#define HPT_MACHINES_COMPARE_NOUNS_H

#include <stdbool.h>

/* "book" (interned) for GET /books, PUT /books/{id}, POST /books/batch or /books/{id}/lend. */
const char *hpt_operation_noun(const char *operation);

/* The noun (interned) of what an object about `noun` has under `key`. An envelope changes none. */
const char *hpt_noun_below(const char *noun, const char *key);

/* Whether a key is that of an object's own id, or of any id or list of ids. */
bool hpt_key_is_own_id(const char *key);
bool hpt_key_is_id(const char *key);

/* Whether a name, such as a key or a path, has the last word of a label such as repo_label2. */
bool hpt_names_bundle(const char *name, const char *label);

#endif
