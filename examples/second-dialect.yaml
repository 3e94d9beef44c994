# Settings for a stack whose routes and spellings differ from the catalog's guesses. This one is the
# sandbox's second dialect:
#
#     hippothesis campaign --sandbox --dialect second --config examples/second-dialect.yaml
#
# Only search_proxy's three paths are needed, since it serves no document. The rest is found without
# settings, and stating it saves the learning and its warnings.
#
# In every map the catalog's word is on the left and the live service's on the right.
format: 1

services:
  search_proxy:
    fields: {jobId: taskId, totalItems: itemCount}
    states: {PENDING: WAITING, IN_PROGRESS: WORKING, COMPLETED: SUCCEEDED}
  controller:
    fields: {exclusions: hidden_products, document_id: product_id}
  admin_lambda:
    fields:
      source_index_name: sourceName
      target_index_name: targetName
      quote_mode: quoteMode
      next_cursor: nextToken

operations:
  # search_proxy
  delete_collection:
    path: /api/v1/collection-records/{id}
  list_webhooks:
    path: /api/v1/webhooks/subscriptions
  delete_webhook:
    path: /api/v1/webhooks/subscriptions/{webhook_id}

  # controller
  get_csrf_token:
    path: /api/auth/csrf-token
  sign_in:
    path: /api/auth/login
  start_sso:
    path: /api/auth/sso
  request_password_reset:
    path: /api/auth/forgot-password
  list_api_keys:
    path: /api/account/keys
  create_api_key:
    path: /api/account/keys
    statuses: {201: 200}
  delete_api_key:
    path: /api/account/keys/{key_id}
  console_search:
    path: /api/console/search/{index_name}
  list_views:
    path: /api/merchandise/{index_name}/views
  save_view:
    path: /api/merchandise/{index_name}/views
    method: PUT
  delete_view:
    path: /api/merchandise/{index_name}/views/{view_id}
  get_synonyms:
    path: /api/merchandise/{index_name}/synonyms
  save_synonyms:
    path: /api/merchandise/{index_name}/synonyms

  # admin_lambda
  create_query_config:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides
    statuses: {201: 200}
  list_query_configs:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides
  batch_create_query_configs:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides/batch
  get_query_config:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides/{config_id}
  update_query_config:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides/{config_id}
    method: PATCH
  delete_query_config:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-overrides/{config_id}
    statuses: {204: 200}
  create_fork:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/index-forks
    statuses: {202: 201}
    states: &fork-states
      {PENDING: preparing, READY: mirroring, CUT_OVER: serving, COMPLETED: finalized, ABORTED: cancelled}
  list_forks:
    path: /api/v1/accounts/{system_account_id}/indexes/{index_name}/index-forks
    states: *fork-states
  get_fork:
    path: /api/v1/admin/forks/{fork_id}
    states: *fork-states
  cutover_fork:
    path: /api/v1/admin/forks/{fork_id}/cutover
    states: *fork-states
  rollback_fork:
    path: /api/v1/admin/forks/{fork_id}/rollback
    states: *fork-states
  abort_fork:
    path: /api/v1/admin/forks/{fork_id}/abort
    states: *fork-states
  cleanup_fork:
    path: /api/v1/admin/forks/{fork_id}/cleanup
    states: *fork-states
  set_up_index:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/onboard
  list_onboardings:
    path: /api/v1/admin/onboardings
  set_read_target:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/aliases/reads
  list_profiles:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/search-profiles
  save_profile:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/search-profiles/{profile_id}
  delete_profile:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/search-profiles/{profile_id}
  list_sync_jobs:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/sync-jobs
  list_alarms:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/monitoring/alarms
  get_index_analytics:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/analytics/summary
  get_pixel:
    path: /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/pixel-mapping
