/*
 * What OpenSearch's documentation promises, as pure functions over one JSON value:
 *
 *     {index: {"settings": {name: text}, "aliases": {alias: options}, "documents": {id: source}}}
 *
 * A write returns the status that it must get, and changes nothing if that is a refusal.
 */
#ifndef MODEL_H
#define MODEL_H

#include <hippothesis/json.h>

/* An index's "settings", "aliases" or "documents" (borrowed), or NULL if there is no such index. */
json_t *model_part(const json_t *model, const char *index, const char *part);

bool model_is_blocked(const json_t *model, const char *index);

int model_create_index(json_t *model, const char *index, const json_t *aliases);
int model_clone(json_t *model, const char *source, const char *index, const json_t *aliases);
int model_delete_index(json_t *model, const char *index);
int model_update_settings(json_t *model, const char *index, const json_t *changes);

int model_put_alias(json_t *model, const char *index, const char *alias, const json_t *options);
int model_remove_alias(json_t *model, const char *index, const char *alias);
int model_move_alias(json_t *model, const char *from, const char *to, const char *alias,
                     const json_t *options);

int model_put_document(json_t *model, const char *index, const char *id, const json_t *source);
int model_put_through_alias(json_t *model, const char *alias, const char *id, const json_t *source);
int model_delete_document(json_t *model, const char *index, const char *id);

#endif
