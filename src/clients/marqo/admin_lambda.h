/*
 * The operations of admin_lambda that machines use, in the manner of clients/marqo/controller.h. An
 * index is always given by its name, also where the service wants its id.
 */
#ifndef HPT_CLIENTS_MARQO_ADMIN_LAMBDA_H
#define HPT_CLIENTS_MARQO_ADMIN_LAMBDA_H

#include <hippothesis/http.h>

json_t *hpt_admin_create_config(hpt_target *target, const char *index, const json_t *config);
json_t *hpt_admin_create_configs(hpt_target *target, const char *index, const json_t *batch);
json_t *hpt_admin_get_config(hpt_target *target, const char *index, const char *id);
json_t *hpt_admin_update_config(hpt_target *target, const char *index, const char *id,
                                const json_t *config);
json_t *hpt_admin_delete_config(hpt_target *target, const char *index, const char *id);

json_t *hpt_admin_create_fork(hpt_target *target, const char *source, const char *copy);
json_t *hpt_admin_get_fork(hpt_target *target, const char *id);
json_t *hpt_admin_list_forks(hpt_target *target, const char *source);

/* `move` is "cutover", "rollback", "abort" or "cleanup". */
json_t *hpt_admin_move_fork(hpt_target *target, const char *id, const char *move);

json_t *hpt_admin_list_indexes(hpt_target *target);
json_t *hpt_admin_index_details(hpt_target *target, const char *index);
json_t *hpt_admin_set_up_index(hpt_target *target, const char *index);
json_t *hpt_admin_update_settings(hpt_target *target, const char *index, const json_t *changes);
json_t *hpt_admin_export_all(hpt_target *target, const char *index);
json_t *hpt_admin_import_all(hpt_target *target, const char *index, const json_t *exported);

json_t *hpt_admin_save_profile(hpt_target *target, const char *index, const char *id,
                               const json_t *search_config);
json_t *hpt_admin_delete_profile(hpt_target *target, const char *index, const char *id);
json_t *hpt_admin_list_profiles(hpt_target *target, const char *index);

json_t *hpt_admin_add_write_target(hpt_target *target, const char *index, const char *other);
json_t *hpt_admin_remove_write_target(hpt_target *target, const char *index, const char *other);
json_t *hpt_admin_set_write_enabled(hpt_target *target, const char *index, bool enabled);
json_t *hpt_admin_set_read_target(hpt_target *target, const char *index, const char *other,
                                  bool enabled);

/* A response (new; it takes the old) with the id of each of the run's indexes cut to its name.
 */
json_t *hpt_admin_ids_to_names(hpt_target *target, json_t *response);

#endif
