/* The controller's indexes and their lifecycle. models/marqo/account.h has the conventions. */
#ifndef HPT_MODELS_MARQO_INDEXES_H
#define HPT_MODELS_MARQO_INDEXES_H

#include "models/marqo/account.h"

/* The five cloud fields (new) of the cheapest index. */
json_t *hpt_smallest_size(void);

int hpt_model_create_store(json_t *model, const char *name);

/* `fields` holds any of the five, and may be NULL. A create has the smallest for the others. */
int hpt_model_create_index(json_t *model, const char *name, const json_t *fields);
int hpt_model_modify_index(json_t *model, const char *name, const json_t *fields);
int hpt_model_delete_index(json_t *model, const char *name);
int hpt_model_create_fork(json_t *model, const char *source, const char *target);

/* The cloud fields (new) of an index that the controller shows, spelled as in a request. */
json_t *hpt_cloud_fields(const json_t *shown);

/* The statuses that an index goes through after an accepted request; NULL ends each list. */
extern const char *const hpt_after_create[], *const hpt_after_modify[], *const hpt_after_delete[];

/* Whether polls could see these statuses, in this order, among those stages. They may miss any. */
bool hpt_statuses_follow(const json_t *statuses, const char *const *stages);

#endif
