/*
 * The controller's operations that machines use. Each sends one request, as hpt_send() does, and
 * returns the response (new). Names and ids are the server's, and bodies are borrowed. Where there
 * is a `key`, it is sent in place of the usual one unless it is NULL.
 */
#ifndef HPT_CLIENTS_MARQO_CONTROLLER_H
#define HPT_CLIENTS_MARQO_CONTROLLER_H

#include <hippothesis/http.h>

/* The parameters (new) of an operation that names an index, in any of the three services. */
json_t *hpt_index_params(const char *index);

/* How to delete an index, whichever service made it. */
hpt_undo hpt_index_undo(const char *index);

json_t *hpt_controller_create_index(hpt_target *target, const char *index, const json_t *fields);
json_t *hpt_controller_modify_index(hpt_target *target, const char *index, const json_t *fields);
json_t *hpt_controller_delete_index(hpt_target *target, const char *index, const char *key);
json_t *hpt_controller_index_status(hpt_target *target, const char *index, const char *key);
json_t *hpt_controller_index_settings(hpt_target *target, const char *index);
json_t *hpt_controller_index_stats(hpt_target *target, const char *index);
json_t *hpt_controller_list_indexes(hpt_target *target);
json_t *hpt_controller_search(hpt_target *target, const char *index, int limit);

json_t *hpt_controller_create_key(hpt_target *target, const char *name, const char *scope);
json_t *hpt_controller_delete_key(hpt_target *target, const char *id);
json_t *hpt_controller_list_keys(hpt_target *target);

json_t *hpt_controller_save_view(hpt_target *target, const char *index, const json_t *view);
json_t *hpt_controller_delete_view(hpt_target *target, const char *index, const char *id);
json_t *hpt_controller_list_views(hpt_target *target, const char *index);
json_t *hpt_controller_save_synonyms(hpt_target *target, const char *index, const json_t *synonyms);
json_t *hpt_controller_synonyms(hpt_target *target, const char *index);

#endif
