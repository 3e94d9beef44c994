/*
 * Forks, each known by the name of its target. One whose source or target was deleted stays in the
 * model as ERASED. models/marqo/account.h has the conventions.
 */
#ifndef HPT_MODELS_MARQO_FORKS_H
#define HPT_MODELS_MARQO_FORKS_H

#include "models/marqo/account.h"

/* `move` is "cutover", "rollback", "abort" or "cleanup". */
int hpt_model_move_fork(json_t *model, const char *target, const char *move);

/* The status that hpt_model_move_fork() would return. */
int hpt_model_try_move(const json_t *model, const char *target, const char *move);

/* Before an index is deleted: has its name go on serving reads, if the service does that. */
void hpt_model_leave_ghost(json_t *model, const char *name);
bool hpt_model_is_ghost(const json_t *model, const char *name);

/* Whether the service may still show an erased fork from or into an index of this name. */
bool hpt_model_may_show_erased(const json_t *model, const char *name);

/* Erases every fork from or into an index. */
void hpt_model_erase_forks(json_t *model, const char *name);

/* Whether a fork was ever made into this name. */
bool hpt_model_was_forked_into(const json_t *model, const char *target);

/* The fork into an index (borrowed), or NULL if there is none or it is erased. */
json_t *hpt_model_fork(const json_t *model, const char *target);

/* A new array of the forks of a source, oldest first, each as target_index_name and status. */
json_t *hpt_model_forks_of(const json_t *model, const char *source);

/* The target that a cutover sends this source's reads to (borrowed), or NULL. */
const char *hpt_model_cutover_target(const json_t *model, const char *source);

#endif
