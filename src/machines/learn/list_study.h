/* What the experiments on a list's parameters share: a few instances that differ, and their list.
 */
#ifndef HPT_MACHINES_LEARN_LIST_STUDY_H
#define HPT_MACHINES_LEARN_LIST_STUDY_H

#include "machines/laws/list_walks.h"
#include "machines/learn/learner.h"
#include "resources/description/list_parameters.h"

typedef struct hpt_list_study {
    hpt_learner *learner;
    const hpt_resource *resource;
    GArray *options;   /* hpt_list_option */
    json_t *arguments; /* of the list */
    json_t *plain;     /* the walk with no parameter */
    json_t *rows;      /* our items in that, oldest first */
    json_t *fields;    /* those of the rows, such as "title" and "owner.id"; true if we wrote one */
    json_t *words;     /* by field, the index of the word that its newest rows alone have */
    json_t *learned;   /* the `list_parameters` so far */
    json_t *wildcards; /* the names of the searches that have those, which the document omits */
} hpt_list_study;

/* Makes the instances and lists them. Fewer than two rows are none. */
void hpt_list_study_init(hpt_list_study *self, hpt_learner *learner, const hpt_resource *resource);
void hpt_list_study_clear(hpt_list_study *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_list_study, hpt_list_study_clear)

/* Our rows (new) in the list under a query (taken), in its order; NULL if that is refused. */
json_t *hpt_list_study_ask(hpt_list_study *self, json_t *query);

/* What the operation that counts says (new) of the plain list, or NULL. */
json_t *hpt_list_study_count(hpt_list_study *self);

/* A name (new) without the words that say how it compares: "price" for min_price and price__lt. */
char *hpt_name_stem(const char *name);

/* Whether a text has a name as a word, with or without spaces between its parts. */
bool hpt_text_mentions(const char *text, const char *name);

#endif
