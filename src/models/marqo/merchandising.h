/*
 * An index's views and synonyms. A view is named by its context and any spelling of its trigger.
 * models/marqo/account.h has the conventions.
 */
#ifndef HPT_MODELS_MARQO_MERCHANDISING_H
#define HPT_MODELS_MARQO_MERCHANDISING_H

#include "models/marqo/account.h"

/* What the model keeps of a view. */
#define HPT_VIEW_FIELDS "context trigger pins exclusions"

/* The context that a view, or a request about one, names: "search" unless it says. */
const char *hpt_view_context(const json_t *view);

/* The view for a trigger (borrowed) in an array of views, or NULL. */
json_t *hpt_view_for(const json_t *views, const char *context, const char *trigger, bool exact);

/* Whether a view is found only by its trigger as that was spelled. */
bool hpt_triggers_are_exact(const json_t *model);

/* Whether two of the pins share a document or a position. */
bool hpt_pins_clash(const json_t *pins);

int hpt_model_save_view(json_t *model, const char *name, const json_t *view);
int hpt_model_delete_view(json_t *model, const char *name, const char *context,
                          const char *trigger);
int hpt_model_save_synonyms(json_t *model, const char *name, const json_t *groups);

#endif
