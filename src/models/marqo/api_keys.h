/* API keys, by name, and what their scopes allow. models/marqo/account.h has the conventions. */
#ifndef HPT_MODELS_MARQO_API_KEYS_H
#define HPT_MODELS_MARQO_API_KEYS_H

#include "models/marqo/account.h"

int hpt_model_create_key(json_t *model, const char *name, const char *scope);
int hpt_model_delete_key(json_t *model, const char *name);

/* The key of that name (borrowed), or NULL if there is none or it is revoked. */
json_t *hpt_model_key(const json_t *model, const char *name);

/* 401 or 403 for a request that needs this scope and is made with the key; 0 if it is let in. */
int hpt_model_key_refusal(const json_t *model, const char *name, const char *needed);

/* Whether a service that has yet to learn of the key's creation or deletion could decide so. */
bool hpt_model_key_once_got(const json_t *model, const char *name, const char *needed, int refusal);

#endif
