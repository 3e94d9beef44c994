/* The handlers, a table to a file, and what those files ask of each other. JSON returned is new. */
#ifndef HPT_SANDBOX_HANDLERS_H
#define HPT_SANDBOX_HANDLERS_H

#include "sandbox/call.h"

extern const hpt_sb_handler hpt_sb_account_handlers[], hpt_sb_agentic_handlers[],
    hpt_sb_alias_handlers[], hpt_sb_config_handlers[], hpt_sb_document_handlers[],
    hpt_sb_export_handlers[], hpt_sb_fork_handlers[], hpt_sb_index_handlers[],
    hpt_sb_merchandising_handlers[], hpt_sb_search_handlers[], hpt_sb_settings_handlers[],
    hpt_sb_store_handlers[], hpt_sb_listing_handlers[];

/* indexes.c */

/* Adds an index that is CREATING and will be READY, or refuses the call. */
bool hpt_sb_add_index(hpt_sb_call *call, const char *name, json_t *fields);
bool hpt_sb_was_deleted(hpt_db *db, const char *name);

/* listings.c */

/* A row as list_indexes shows it. */
json_t *hpt_sb_index_entry(hpt_sb_stack *stack, const json_t *index);

/* settings.c */

json_t *hpt_sb_default_settings(const hpt_sb_dialect *dialect);
void hpt_sb_set_up(hpt_sb_stack *stack, const char *name);
/* Stores the blocks of `blocks` and the flags of `flags` in the call's index. */
void hpt_sb_change_settings(hpt_sb_call *call, const json_t *blocks, const json_t *flags);

/* record.c */

json_t *hpt_sb_settings_record(hpt_sb_stack *stack, const char *name);
bool hpt_sb_answer_record(hpt_sb_call *call);

/* aliases.c */

/* Replaces the call's aliases with those exported from the index whose id is `origin`. */
void hpt_sb_import_aliases(hpt_sb_call *call, const json_t *aliases, const json_t *origin);
/* The row, in the proxy view, of the index that serves the reads sent to `name`; or NULL. */
json_t *hpt_sb_serving_index(hpt_sb_stack *stack, const char *name);
/* The names of the indexes that receive a document write, the call's own first. */
json_t *hpt_sb_receiving_indexes(hpt_sb_call *call);

/* configs.c */

/* The query configs of an index row, oldest first. */
json_t *hpt_sb_configs(hpt_db *db, const json_t *index);
/* Adds a config under a new id and returns it, or NULL if its query is taken. */
json_t *hpt_sb_add_config(hpt_sb_stack *stack, const char *set, const json_t *config);
/* The `search_config` that an index row has for a query in the proxy view, or NULL. */
json_t *hpt_sb_query_override(hpt_sb_stack *stack, const json_t *index, const json_t *query);

/* documents.c */

json_t *hpt_sb_documents(hpt_db *db, const char *name);
json_t *hpt_sb_document(hpt_db *db, const char *name, json_t *id);
json_int_t hpt_sb_document_count(hpt_db *db, const char *name);
void hpt_sb_put_document(hpt_sb_stack *stack, const char *name, json_t *document);
/* Applies every write accepted so far, without waiting for the lag. */
void hpt_sb_finish_jobs(hpt_sb_stack *stack);

/* merchandising.c */

json_t *hpt_sb_views(hpt_db *db, const char *name);
/* Applies to a ranked list the view that search_proxy knows for a trigger, if there is one. */
void hpt_sb_merchandise(hpt_sb_call *call, const char *context, const json_t *trigger,
                        json_t *documents);

/* search.c */

/* The response to a search of the call's index, or NULL after refusing the call. */
json_t *hpt_sb_search(hpt_sb_call *call, const json_t *request);

#endif
