/* An index's settings record, profiles and import. account.h has the conventions. */
#ifndef HPT_MODELS_MARQO_SETTINGS_H
#define HPT_MODELS_MARQO_SETTINGS_H

#include "models/marqo/account.h"

#define HPT_IMPORTED_BLOCKS \
    "create_index_config search_config collections_config add_docs_config agentic_config"
#define HPT_CONFIG_BLOCKS HPT_IMPORTED_BLOCKS " cache_config"
#define HPT_FEATURE_FLAGS "qcfg_overrides agentic_search agentic_chat agentic_customer_support"

/* The settings of a new index (new): its config blocks, feature_flags and set_up. */
json_t *hpt_first_settings(void);

/* Gives a new index the blocks, flags and `aliases` of a record that was learned, if there is one.
 */
void hpt_index_start_as(json_t *index, const json_t *record);

int hpt_model_set_up_index(json_t *model, const char *name);
int hpt_model_update_settings(json_t *model, const char *name, const json_t *changes);
int hpt_model_save_profile(json_t *model, const char *name, const char *id, const json_t *config);
int hpt_model_delete_profile(json_t *model, const char *name, const char *id);

/* export_all of one index, then import_all of that into another or the same. */
int hpt_model_import(json_t *model, const char *from, const char *into);

#endif
