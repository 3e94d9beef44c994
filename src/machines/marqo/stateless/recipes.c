/* The recipes, in the catalog's order. A GET that promises no more than its schema has none. */
#include "machines/marqo/stateless/recipe.h"

#define HITS .reads = true, .lists = {"/hits", "/_id"}
#define SEEDS .products = "/body/documentIds/*"
#define PAGE "limit: <limit>, offset: <offset>"
#define RECORD "index_name: <index_name>, index_id: <index_id>"
#define CONFIG "query: <query>, quote_mode: <quote_mode>"
#define FORK(status) "{id: <fork_id>, source_index_name: <index_name>, status: " status "}"
#define METADATA                                                                          \
    "metadata/source_account: <system_account_id>, metadata/source_index: <index_name>, " \
    "metadata/index_id: <index_id>"
#define EXPORT(category)                                            \
    "{" METADATA ", metadata/included_categories: [" category "], " \
    "data/index_settings_record/index_name: <index_name>}"
#define ECHO "{query: <q>, " PAGE "}"

/* Marqo takes only the field that an index was created to collapse on. */
#define NO_COLLAPSE .fixed = "{collapseFields: null}"

/* The size is not drawn: requests.c states the smallest. */
#define NO_SIZE                                                                               \
    "inferenceType: null, storageClass: null, numberOfShards: null, numberOfReplicas: null, " \
    "numberOfInferences: null"

/* No other operation depends on what it makes. */
#define A_FURTHER_CREATE .stage = HPT_STAGE_CREATE, .stage_if_short = HPT_STAGE_END
#define A_DELETE .postcondition = &hpt_index_goes, .stage = HPT_STAGE_END, .uses_up = true

static const hpt_recipe search_proxy[] = {
    {"search", HITS, NO_COLLAPSE, .searches = "/body", .shows = ECHO},
    {"composite_search", .reads = true, NO_COLLAPSE, .searches = "/body/queries/*",
     .check = hpt_check_each_search},
    {"reverse_image_search", HITS},
    {"browse_collection", &hpt_some_products, HITS, .shows = "{" PAGE "}"},
    {"browse_collection_by_get", &hpt_some_products, HITS, .shows = "{" PAGE "}",
     .postcondition = &hpt_post_agrees},

    {"recommend_similar", &hpt_some_products, HITS, SEEDS, .check = hpt_check_seed_absent},
    {"recommend_complementary", &hpt_some_products, HITS, SEEDS, .check = hpt_check_seed_absent},
    {"recommend_for_you", HITS},
    {"suggest_queries", .reads = true, .lists = {"/suggestions"}},

    {"agentic_search", .check = hpt_check_events},
    {"agentic_converse", .check = hpt_check_events},
    {"suggest_chat_prompts", &hpt_some_products, .reads = true, .products = "/body/documentId",
     .lists = {"/suggestions", .limit = "maxSuggestions"}},

    {"add_documents", .fixed = "{parentProductId: null}", .postcondition = &hpt_search_shows_it},
    {"patch_documents", &hpt_three_documents,
     .fixed = "{_id: <document_id>, parentProductId: null}", .patches = "/body/documents",
     .postcondition = &hpt_job_completes},
    {"delete_documents", &hpt_a_document, .fixed = "{ids: [<document_id>]}",
     .postcondition = &hpt_search_shows_it},
    {"get_documents", &hpt_some_products, .reads = true, SEEDS, .lists = {"/results", "/_id"},
     .check = hpt_check_ids_asked_for},
    {"list_jobs", .lists = {"/jobs", "/jobId"}, .check = hpt_check_job_filter},
    {"get_job", &hpt_a_job, .shows = "{jobId: <job_id>, totalItems: 1}"},

    {"list_collections", &hpt_a_collection, .lists = {"/collections", "/id", "id"}},
    {"create_collection", .shows = "{id: <id>, displayName: <displayName>}"},
    {"get_collection", &hpt_a_collection, .shows = "{id: <id>}"},
    {"delete_collection", &hpt_a_collection},

    {"list_store_indexes", .lists = {"/indexes", "/indexName"}},
    {"create_store_index", .shows = "{indexName: <indexName>}",
     .postcondition = &hpt_index_gets_ready, A_FURTHER_CREATE},

    {"create_webhook", .fixed = "{webhookUrl: 'https://hooks.invalid/" HPT_NAMESPACE "webhook'}",
     .shows = "{webhookUrl: <webhookUrl>, cadence: <cadence>, timeRange: <timeRange>}"},
    {"list_webhooks", .lists = {"/webhooks", "/webhookId"}},
    {"delete_webhook", &hpt_a_webhook},
    {NULL},
};

static const hpt_recipe controller[] = {
    {"list_indexes", .lists = {"/results", "/indexName"}},
    {"create_index",
     .fixed = "{" NO_SIZE ", model: null, type: null, allFields: null, "
              "textPreprocessing: null}",
     .shows = "{index: <index_name>}", .postcondition = &hpt_index_gets_ready,
     .stage = HPT_STAGE_CREATE},
    {"modify_index", &hpt_a_smallest_index, .fixed = "{" NO_SIZE "}",
     .larger = "{numberOfInferences: 2}", .postcondition = &hpt_index_is_modified,
     .stage = HPT_STAGE_END},
    {"delete_index", &hpt_an_index_to_delete, A_DELETE},
    {"get_index_settings", .shows = "{indexName: <index_name>}"},

    {"list_legacy_indexes", .lists = {"/results", "/index_name"}},
    {"create_legacy_index",
     .fixed = "{inference_type: null, storage_class: null, number_of_shards: null, "
              "number_of_replicas: null, number_of_inferences: null, model: null}",
     .shows = "{index: <index_name>}", .postcondition = &hpt_index_gets_ready, A_FURTHER_CREATE},
    {"delete_legacy_index", &hpt_a_legacy_index_to_delete, A_DELETE},

    {"list_api_keys", &hpt_a_key, .lists = {"/results", "/id", "key_id"}},
    {"create_api_key", .shows = "{name: <name>, scope: <scope>}"},
    {"delete_api_key", &hpt_a_key},

    {"console_search", HITS, .searches = "/body"},

    {"list_views", .lists = {"/results", "/id"}},
    {"save_view", &hpt_an_index, .fixed = "{pins: [{document_id: a, position: 1}]}",
     .shows = "{trigger: <trigger>, context: <context>, pins: <pins>}"},
    {"delete_view", &hpt_a_view},
    {"save_synonyms", &hpt_an_index, .shows = "{groups: <groups>}"},
    {NULL},
};

static const hpt_recipe admin_lambda[] = {
    {"create_query_config", .shows = "{" CONFIG "}"},
    {"list_query_configs", &hpt_two_configs, .fixed = "{cursor: null}", .check = hpt_check_page,
     .postcondition = &hpt_pages_end},
    {"batch_create_query_configs", .check = hpt_check_batch},
    {"get_query_config", &hpt_a_config, .shows = "{id: <config_id>}"},
    {"update_query_config", &hpt_a_config, .shows = "{id: <config_id>, " CONFIG "}"},
    {"delete_query_config", &hpt_a_config},

    {"create_fork", &hpt_a_source,
     .shows = "{source_index_name: <index_name>, target_index_name: <target_index_name>}",
     .postcondition = &hpt_fork_gets_ready, .stage = HPT_STAGE_FORK},
    {"list_forks", .lists = {"/items", "/id"}},
    {"get_fork", &hpt_a_fork, .shows = FORK("READY"), .stage = HPT_STAGE_USE_FORK},
    {"cutover_fork", &hpt_a_fork, .shows = FORK("CUT_OVER"), .stage = HPT_STAGE_USE_FORK},
    {"rollback_fork", &hpt_a_cutover, .shows = FORK("READY"), .stage = HPT_STAGE_USE_FORK},
    {"abort_fork", &hpt_a_fork, .shows = FORK("ABORTED"), .stage = HPT_STAGE_ABORT,
     .uses_up = true},
    {"cleanup_fork", &hpt_a_cutover, .shows = FORK("COMPLETED"), .stage = HPT_STAGE_COMPLETE,
     .uses_up = true},

    {"list_admin_indexes", .lists = {"/items", "/index_id"}},
    {"get_index_details", .shows = "{" RECORD "}"},
    {"update_index_settings", &hpt_a_record, .shows = "{" RECORD "}", .check = hpt_check_blocks},
    {"set_up_index", &hpt_a_classic_index, .shows = "{" RECORD ", set_up: true}",
     .stage = HPT_STAGE_SET_UP, .uses_up = true},
    {"list_onboardings", .lists = {"/items", "/onboarding_id"}},

    /* An index may be its own target, which saves making a second. */
    {"add_write_target", &hpt_no_write_target, .fixed = "{targetIndexId: <index_id>}",
     .shows = "{" RECORD ", index_aliases/doc_writes/targets/0/index_id: <index_id>}"},
    {"remove_write_target", &hpt_a_write_target,
     .shows = "{" RECORD ", index_aliases/doc_writes/targets: []}"},
    {"set_write_enabled", &hpt_a_record,
     .shows = "{" RECORD ", index_aliases/doc_writes/enabled: <enabled>}"},
    {"set_read_target", &hpt_a_record, .fixed = "{targetIndexId: <index_id>}",
     .shows = "{" RECORD ", index_aliases/doc_reads/enabled: <enabled>, "
              "index_aliases/doc_reads/targets/0/index_id: <index_id>}"},

    {"list_profiles", .lists = {"/items", "/profile_id"}},
    {"save_profile", &hpt_a_record,
     .shows = "{profile_id: <profile_id>, search_config: <search_config>}"},
    {"delete_profile", &hpt_a_profile},

    {"export_configs", .shows = EXPORT("configs")},
    {"export_aliases", .shows = EXPORT("aliases")},
    {"export_infra", .shows = EXPORT("infra")},
    {"export_queries", .shows = EXPORT("queries")},
    {"export_merchandising", .shows = EXPORT("merchandising")},
    {"export_feature_flags", .shows = EXPORT("feature_flags")},
    {"export_pixel", .shows = EXPORT("pixel")},
    {"export_all", .shows = "{" METADATA "}"},
    {"import_all", &hpt_a_record, .fixed = "{index_id: <index_id>}", .shows = "{" RECORD "}"},

    {"list_sync_jobs", .lists = {"/items", "/job_id"}, .shows = "{items/0/shop_id: <index_id>}"},
    {"list_alarms", .lists = {"/items", "/name"}},
    {"get_index_analytics", .shows = "{index_id: <index_id>, days: <days>}"},
    {"get_pixel", .shows = "{index_name: <index_name>, system_account_id: <system_account_id>}"},
    {NULL},
};

const hpt_recipe *hpt_recipe_of(const char *id)
{
    static const hpt_recipe *const tables[] = {search_proxy, controller, admin_lambda};
    static const hpt_recipe empty = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const hpt_recipe *recipe = tables[i]; recipe->id; recipe++)
            if (g_str_equal(recipe->id, id))
                return recipe;
    return &empty;
}
