openapi: 3.1.0
info:
  title: admin_lambda
  version: '1'
  description: |
    Marqo Cloud's internal admin API (FastAPI). controller.yaml explains the labels and the rules that
    all three services share. No status of this service is public except 207, so every other one here
    is assumed, and so is this:
    - A path that names an index gets 404 unless the account is the token's and the index is live. Any
      live index will do, with no set-up [settings-record]. Nothing here lags except a fork's status and
      sync jobs.
    - An index's *id* is its account, a hyphen and its name.
    - Each index has a *settings record*. At first its config blocks are {}, its flags are false, it has
      no pixel id, it is not set up, and its aliases have no targets, with doc_reads disabled and
      doc_writes enabled [first-settings].
    - A document write sent to an index is applied to that index, to its write targets if doc_writes is
      enabled (their own targets do not count), and then to the target of every fork that is not ABORTED
      and whose source has received it, down any chain of forks. Each gets it once. They are chosen when
      the write is accepted, with no lag, and need no set-up.
    - A read sent to an index through search_proxy moves to its read target if doc_reads is enabled and
      has one (one hop only). From there it moves to the target of a fork that is CUT_OVER or COMPLETED,
      down any chain of them. The index where it stops *serves* the read, with its own documents,
      settings, profiles, query configs and merchandising (proxy view). Only the index that the read
      names needs to be set up.
security: [{bearer: []}]
paths:
  /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-configs:
    parameters: &index
      - &account {$ref: '#/components/parameters/Account'}
      - &name {$ref: '#/components/parameters/IndexName'}
    post:
      operationId: create_query_config
      tags: [query_configs]
      x-hpt-evidence: partial
      description: >
        An index has one config for each normalised query. `query` is kept as sent. Assumed: the end of
        the path; 409 if the normalised query is taken [duplicate-config]; a field that was not sent comes
        back null [default-quote-mode]. search_proxy's `search` says what a config does there (proxy view).
      requestBody: &config {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewQueryConfig'}}}}
      responses:
        '201': &a-config {$ref: '#/components/responses/QueryConfig'}
        4XX: &refused {$ref: '#/components/responses/Refused'}
    get:
      operationId: list_query_configs
      tags: [query_configs]
      x-hpt-evidence: assumed
      description: >
        A page of the index's configs, oldest first [config-order]; an update keeps a config's place.
        Every page but the last is full, and `next_cursor` is null exactly when no config follows
        [last-page]. 400 for a cursor that this operation could not have given out.
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 50}}
        - {name: cursor, in: query, schema: {type: string, minLength: 1, maxLength: 256}}
      responses:
        '200':
          description: A page.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {$ref: '#/components/schemas/QueryConfig'}}, next_cursor: {type: [string, 'null']}}}}}
        4XX: *refused
  /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-configs/batch:
    parameters: *index
    post:
      operationId: batch_create_query_configs
      tags: [query_configs]
      x-hpt-evidence: assumed
      description: >
        Does create_query_config for each item in turn, so an item can collide with an earlier one.
        Always 207, with one result for each item, in order: 201 and the config, or 409. A refused item
        does not stop or undo the others.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [items], properties: {
          items: {type: array, minItems: 1, maxItems: 25, items: {$ref: '#/components/schemas/NewQueryConfig'}}}}}}
      responses:
        '207':
          description: The results.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {type: object, required: [status], properties: {
              status: {type: integer}, item: {$ref: '#/components/schemas/QueryConfig'}, error: {type: string}}}}}}}}
        4XX: *refused
  /api/v1/accounts/{system_account_id}/indexes/{index_name}/query-configs/{config_id}:
    parameters: [*account, *name, {name: config_id, in: path, required: true, schema: &id {type: string, minLength: 1, maxLength: 128}}]
    get:
      operationId: get_query_config
      tags: [query_configs]
      x-hpt-evidence: assumed
      description: 404 unless this index has the config.
      responses: {'200': *a-config, 4XX: *refused}
    put:
      operationId: update_query_config
      tags: [query_configs]
      x-hpt-evidence: assumed
      description: >
        404 unless this index has the config; 409 if another of its configs has the normalised query.
        Replaces all three fields, so one left out becomes null [config-update]. The id stays.
      requestBody: *config
      responses: {'200': *a-config, 4XX: *refused}
    delete:
      operationId: delete_query_config
      tags: [query_configs]
      x-hpt-evidence: assumed
      description: >
        404 unless this index has the config [delete-missing-config]. Its query is free again at once.
      responses: {'204': {description: Deleted.}, 4XX: *refused}

  /api/v1/accounts/{system_account_id}/indexes/{index_name}/forks:
    parameters: *index
    post:
      operationId: create_fork
      tags: [forks]
      x-hpt-evidence: assumed
      x-hpt-expensive: true
      description: >
        Copies this index, the source, into a new one. 400 for a target name that starts with `marqo__`;
        409 while the target name has any status but DELETED. The copy is of the moment of acceptance:
        the fields of create_index; the settings record (set-up included) except its aliases; profiles;
        query configs, in order and under new ids; and the documents, with every write accepted so far.
        Merchandising, jobs and forks are not copied [fork-copies-settings, -profiles, -configs, -documents,
        -merchandising]. From then on the two are configured independently,
        and document writes to the source reach the target too, never the other way. The fork is PENDING
        and the target CREATING; both become READY together (fork view). A source may have many forks,
        and a target may be forked. The target is an ordinary index, which delete_index removes; deleting
        either end erases the fork. If that is the source of a PENDING fork, the target still gets READY.
        The fork is found at once [after-create], and has no other statuses [fork-phases, fork-words].
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [target_index_name], properties: {
          target_index_name: {$ref: '#/components/schemas/IndexName'}}}}}
      responses: {'202': &a-fork {$ref: '#/components/responses/Fork'}, 4XX: *refused}
    get:
      operationId: list_forks
      tags: [forks]
      x-hpt-evidence: assumed
      description: The forks whose source is this index, in any status, oldest first.
      responses:
        '200':
          description: The forks.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {$ref: '#/components/schemas/Fork'}}}}}}
        4XX: *refused
  /api/v1/forks/{fork_id}:
    parameters: &fork [{name: fork_id, in: path, required: true, schema: *id}]
    get:
      operationId: get_fork
      tags: [forks]
      x-hpt-evidence: assumed
      description: >
        404 for a fork that is unknown or erased [forks-of-deleted], here and in the four operations that
        move one. Those refuse a move to the status that the fork has already [repeated-move].
      responses: &fork-answers {'200': *a-fork, 4XX: *refused}
  /api/v1/forks/{fork_id}/cutover:
    parameters: *fork
    post:
      operationId: cutover_fork
      tags: [forks]
      x-hpt-evidence: assumed
      description: >
        READY becomes CUT_OVER, and the source's reads move to the target (proxy view). Writes still
        reach both. 409 from any other status, or if another fork of the source is CUT_OVER or COMPLETED.
      responses: *fork-answers
  /api/v1/forks/{fork_id}/rollback:
    parameters: *fork
    post:
      operationId: rollback_fork
      tags: [forks]
      x-hpt-evidence: assumed
      description: >
        CUT_OVER becomes READY, and the source serves its own reads again (proxy view). Writes still reach
        both. 409 from any other status.
      responses: *fork-answers
  /api/v1/forks/{fork_id}/abort:
    parameters: *fork
    post:
      operationId: abort_fork
      tags: [forks]
      x-hpt-evidence: assumed
      description: >
        READY becomes ABORTED, for good. Writes accepted from now on do not reach the target, which keeps
        all that it has. 409 from any other status [abort-after-cutover].
      responses: *fork-answers
  /api/v1/forks/{fork_id}/cleanup:
    parameters: *fork
    post:
      operationId: cleanup_fork
      tags: [forks]
      x-hpt-evidence: partial
      description: >
        Makes a cutover final. The target goes on serving the source's reads, writes still reach both, and
        the source is not deleted. Assumed: the path's prefix; CUT_OVER becomes COMPLETED, for good; 409
        from any other status.
      responses: *fork-answers

  /api/v1/admin/indexes:
    get:
      operationId: list_admin_indexes
      tags: [index_settings]
      x-hpt-evidence: assumed
      x-hpt-hello: true
      description: The settings record of every live index of the token's account, in no set order.
      responses:
        '200':
          description: The records.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {$ref: '#/components/schemas/Record'}}}}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}:
    parameters: *index
    get:
      operationId: get_index_details
      tags: [index_settings]
      x-hpt-evidence: documented
      description: 'Shows the feature flags. Assumed: the answer is the whole settings record.'
      responses: &record-answers {'200': {$ref: '#/components/responses/Record'}, 4XX: *refused}
    patch:
      operationId: update_index_settings
      tags: [index_settings]
      x-hpt-evidence: assumed
      description: >
        Each config block that is sent replaces the stored one whole, and is kept exactly as sent
        [settings-update]. Each flag that is sent is set. All else stays as it was.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Settings'}}}}
      responses: *record-answers
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/setup:
    parameters: *index
    post:
      operationId: set_up_index
      tags: [onboarding]
      x-hpt-evidence: assumed
      description: >
        Makes a classic index an e-commerce one, which search_proxy accepts document writes for at once
        and reads for later (proxy view). It sets `set_up`, turns on qcfg_overrides and agentic_search
        [set-up-flags], and gives the index a pixel id. On an index that is set up already it changes
        nothing [repeated-set-up].
      responses: *record-answers
  /api/v1/admin/onboarding:
    get:
      operationId: list_onboardings
      tags: [onboarding]
      x-hpt-evidence: assumed
      description: >
        Onboarding records, newest first. Creating one makes a real account, so the catalog has no
        operation for that.
      parameters: [&limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 50}}]
      responses:
        '200':
          description: Up to `limit` records.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {type: object, properties: {
              onboarding_id: {type: string, x-hpt-secret: true}, account_name: {type: string},
              system_account_id: {type: string}, status: {type: string}, created_at: {type: string}}}}}}}}
        4XX: *refused

  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/aliases/write-targets:
    parameters: *index
    post:
      operationId: add_write_target
      tags: [aliases]
      x-hpt-evidence: documented
      description: >
        Appends a target to doc_writes. If the list is empty, the index's own id goes in first. Assumed:
        404 unless the target is a live index of this account; an id that is listed is not added again
        [duplicate-write-target].
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [targetIndexId], properties: {targetIndexId: *id}}}}
      responses: *record-answers
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/aliases/write-targets/{target_index_id}:
    parameters: [*account, *name, {name: target_index_id, in: path, required: true, schema: *id}]
    delete:
      operationId: remove_write_target
      tags: [aliases]
      x-hpt-evidence: assumed
      description: >
        404 unless the id is listed [delete-missing-write-target]. An index receives its own writes whether
        it is listed or not.
      responses: *record-answers
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/aliases/write-enabled:
    parameters: *index
    patch:
      operationId: set_write_enabled
      tags: [aliases]
      x-hpt-evidence: documented
      description: Switches doc_writes on or off. Its targets are kept.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [enabled], properties: {enabled: {type: boolean}}}}}
      responses: *record-answers
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/aliases/read-target:
    parameters: *index
    put:
      operationId: set_read_target
      tags: [aliases]
      x-hpt-evidence: assumed
      description: >
        404 unless the target is a live index of this account; it may be this one. doc_reads becomes that
        one target, with weight 1, enabled or not as sent. Weighted splits are left out of the catalog.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [targetIndexId], properties: {
          targetIndexId: *id, enabled: {type: boolean, default: true}}}}}
      responses: *record-answers

  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/profiles:
    parameters: *index
    get:
      operationId: list_profiles
      tags: [profiles]
      x-hpt-evidence: assumed
      description: The index's profiles, in no set order.
      responses:
        '200':
          description: The profiles.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {$ref: '#/components/schemas/Profile'}}}}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/profiles/{profile_id}:
    parameters: [*account, *name, {name: profile_id, in: path, required: true,
      schema: {type: string, minLength: 1, maxLength: 64, pattern: '^[a-zA-Z0-9_-]+$'}}]
    put:
      operationId: save_profile
      tags: [profiles]
      x-hpt-evidence: assumed
      description: Creates or replaces the profile that a search names in `profileId`. Ids are case-sensitive.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [search_config], properties: {
          search_config: {$ref: '#/components/schemas/SearchConfig'}}}}}
      responses:
        '200': {description: The profile., content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}}
        4XX: *refused
    delete:
      operationId: delete_profile
      tags: [profiles]
      x-hpt-evidence: assumed
      description: 404 unless this index has the profile [delete-missing-profile].
      responses: {'204': {description: Deleted.}, 4XX: *refused}

  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/configs:
    parameters: *index
    get:
      operationId: export_configs
      tags: [export_import]
      x-hpt-evidence: documented
      description: '`data.index_settings_record` is the settings record.'
      responses: &record-export {'200': {$ref: '#/components/responses/RecordExport'}, 4XX: *refused}
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/aliases:
    parameters: *index
    get:
      operationId: export_aliases
      tags: [export_import]
      x-hpt-evidence: documented
      description: '`data.index_settings_record` is the settings record, with `index_aliases`.'
      responses: *record-export
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/infra:
    parameters: *index
    get:
      operationId: export_infra
      tags: [export_import]
      x-hpt-evidence: documented
      description: >
        `data.control_plane_index_record` is the controller's record of the index, or null with a warning
        if that could not be read. Assumed: it is the entry of list_indexes.
      responses: &export {'200': {$ref: '#/components/responses/Export'}, 4XX: *refused}
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/queries:
    parameters: *index
    get:
      operationId: export_queries
      tags: [export_import]
      x-hpt-evidence: documented
      description: 'Assumed: `data.query_configs` has every config, oldest first, and `data.redirects` is [].'
      responses: *export
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/merchandising:
    parameters: *index
    get:
      operationId: export_merchandising
      tags: [export_import]
      x-hpt-evidence: documented
      description: 'Assumed: `data.views` has the results of list_views, and `data.synonyms` the groups of get_synonyms.'
      responses: *export
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/feature-flags:
    parameters: *index
    get:
      operationId: export_feature_flags
      tags: [export_import]
      x-hpt-evidence: documented
      description: '`data` has the settings record. Assumed: under `index_settings_record`.'
      responses: *export
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/pixel:
    parameters: *index
    get:
      operationId: export_pixel
      tags: [export_import]
      x-hpt-evidence: documented
      description: '`data` has the settings record. Assumed: under `index_settings_record`.'
      responses: *export
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/export/all:
    parameters: *index
    get:
      operationId: export_all
      tags: [export_import]
      x-hpt-evidence: documented
      description: Each of the seven keys of `data` holds the `data` of that category's own export.
      responses:
        '200':
          description: The export.
          content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Export'}, {properties: {
            data: {required: [configs, aliases, infra, queries, merchandising, feature_flags, pixel]}}}]}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/import/all:
    parameters: *index
    post:
      operationId: import_all
      tags: [export_import]
      x-hpt-evidence: partial
      description: >
        Applies the answer of export_all to this index: the five blocks from `configs` (never
        cache_config) and `index_aliases` from `aliases`. Assumed: the path, and the rest. It is
        synchronous. What is sent replaces what was there; a category or block left out changes nothing.
        An alias target equal to `metadata.index_id` becomes this index's id; then repeated targets, and
        those that are not live indexes of this account, are dropped. `feature_flags` sets the flags that
        it has [import-flags]. `queries` replaces all query configs [import-configs], in order and under new
        ids; of two with one normalised query the first is kept. Nothing else changes,
        set-up, pixel id and profiles included.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [data], properties: {
          metadata: {type: object, properties: {index_id: *id}},
          data: {type: object, properties: {
            configs: &settings-category {type: object, properties: {index_settings_record: {$ref: '#/components/schemas/Settings'}}},
            feature_flags: *settings-category,
            aliases: {type: object, properties: {index_settings_record: {type: object, properties: {
              index_aliases: {$ref: '#/components/schemas/Aliases'}}}}},
            queries: {type: object, properties: {
              query_configs: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/NewQueryConfig'}}}}}}}}}}
      responses: *record-answers

  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/jobs:
    parameters: *index
    get:
      operationId: list_sync_jobs
      tags: [sync_jobs]
      x-hpt-evidence: assumed
      description: The jobs of search_proxy's list_jobs as they are stored, newest first. `shop_id` is the index's id.
      parameters: [*limit]
      responses:
        '200':
          description: Up to `limit` jobs.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {type: object, required: [job_id], properties: {
              job_id: {type: string}, shop_id: {type: string}, job_type: {type: string}, job_status: {type: string},
              total_items: {type: integer, minimum: 0}, created_at: {type: string}}}}}}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/alarms:
    parameters: *index
    get:
      operationId: list_alarms
      tags: [monitoring]
      x-hpt-evidence: assumed
      description: The index's alarms, one each for 4xx, 5xx, success_rate and queue_backlog.
      responses:
        '200':
          description: The alarms.
          content: {application/json: {schema: {type: object, required: [items], properties: {
            items: {type: array, items: {type: object, properties: {name: {type: string}, state: {type: string}}}}}}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/analytics:
    parameters: *index
    get:
      operationId: get_index_analytics
      tags: [analytics]
      x-hpt-evidence: assumed
      description: Totals for the last `days` days. It echoes the index's id and `days`.
      parameters: [{name: days, in: query, schema: {type: integer, minimum: 1, maximum: 365, default: 7}}]
      responses:
        '200':
          description: The totals.
          content: {application/json: {schema: {type: object, properties: {
            index_id: {type: string}, days: {type: integer}, total_queries: {type: integer, minimum: 0}}}}}
        4XX: *refused
  /api/v1/admin/accounts/{system_account_id}/indexes/{index_name}/pixel:
    parameters: *index
    get:
      operationId: get_pixel
      tags: [pixels]
      x-hpt-evidence: assumed
      description: The index's pixel mapping. `pixel_account_id` is the record's pixel id, so null before set-up.
      responses:
        '200':
          description: The mapping.
          content: {application/json: {schema: {type: object, properties: {pixel_account_id: {type: [string, 'null']},
            system_account_id: {type: string}, index_name: {type: string}, automatic_updates: {type: boolean}}}}}
        4XX: *refused

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: An admin token. API keys do not work here.}
  parameters:
    Account:
      {name: system_account_id, in: path, required: true,
       schema: {type: string, minLength: 1, maxLength: 64, pattern: '^[a-zA-Z0-9_-]+$'}}
    IndexName: {name: index_name, in: path, required: true, schema: {$ref: '#/components/schemas/IndexName'}}
  responses:
    Refused: {description: Refused. The body may have any shape.}
    QueryConfig: {description: The config., content: {application/json: {schema: {$ref: '#/components/schemas/QueryConfig'}}}}
    Fork: {description: The fork as it is now., content: {application/json: {schema: {$ref: '#/components/schemas/Fork'}}}}
    Record: {description: The settings record as it is now., content: {application/json: {schema: {$ref: '#/components/schemas/Record'}}}}
    Export: {description: The export., content: {application/json: {schema: {$ref: '#/components/schemas/Export'}}}}
    RecordExport:
      description: The export.
      content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Export'}, {properties: {
        data: {required: [index_settings_record], properties: {index_settings_record: {$ref: '#/components/schemas/Record'}}}}}]}}}
  schemas:
    IndexName: {type: string, minLength: 1, maxLength: 32, pattern: '^[a-zA-Z_-][a-zA-Z0-9_-]*$'}
    SearchConfig:
      description: Stored as sent. Only `filter` changes which documents a search finds.
      type: object
      properties:
        filter: &filter {type: string, minLength: 1, maxLength: 512, examples: ['color:red', 'price:[10 TO 50]']}
        paginationConfig: {type: object, properties: {
          strongStablePageSize: {type: integer, minimum: 1, maximum: 100}, weakStablePageSize: {type: integer, minimum: 1, maximum: 100}}}
    NewQueryConfig:
      type: object
      required: [query]
      properties:
        query: {type: string, minLength: 1, maxLength: 256}
        quote_mode: {type: [string, 'null'], enum: [no_quotes, phrase, token, tokens_except_first, tokens_except_last, null]}
        search_config: {type: [object, 'null'], properties: {filter: *filter}}
    QueryConfig:
      allOf:
        - {$ref: '#/components/schemas/NewQueryConfig'}
        - {type: object, required: [id], properties: {id: {type: string}, normalized_query: {type: string}, created_at: {type: string}}}
    Fork:
      type: object
      required: [id, status]
      properties:
        id: {type: string}
        status: {type: string, enum: [PENDING, READY, CUT_OVER, COMPLETED, ABORTED, FAILED]}
        source_index_name: {type: string}
        target_index_name: {type: string}
        created_at: {type: string}
    Profile:
      type: object
      required: [profile_id, search_config]
      properties: {profile_id: {type: string}, search_config: {type: object}, created_at: {type: string}}
    Settings:
      description: The six config blocks and the flags.
      type: object
      properties:
        create_index_config: {type: object}
        search_config: {$ref: '#/components/schemas/SearchConfig'}
        collections_config: {type: object, properties: {default: {type: object}}}
        add_docs_config: {type: object}
        agentic_config: {type: object}
        cache_config: {type: object, description: Stored only. The catalog assumes that nothing is cached.}
        feature_flags: {type: object, properties: {qcfg_overrides: {type: boolean}, agentic_search: {type: boolean},
          agentic_chat: {type: boolean}, agentic_customer_support: {type: boolean}}}
    Aliases:
      description: The shape is assumed. Forks do not show here [fork-aliases].
      type: object
      required: [doc_reads, doc_writes]
      properties:
        doc_reads: {type: object, required: [enabled, targets], properties: {enabled: {type: boolean},
          targets: {type: array, maxItems: 1, items: {type: object, required: [index_id], properties: {
            index_id: *id, weight: {type: number, minimum: 0, maximum: 1}}}}}}
        doc_writes: {type: object, required: [enabled, targets], properties: {enabled: {type: boolean},
          targets: {type: array, maxItems: 100, items: {type: object, required: [index_id], properties: {index_id: *id}}}}}
    Record:
      description: Assumed to have every field here, and index_aliases as in the Aliases schema.
      type: object
      properties:
        system_account_id: {type: string}
        index_name: {type: string}
        index_id: {type: string}
        set_up: {type: boolean}
        pixel_id: {type: [string, 'null']}
        create_index_config: &block {type: [object, 'null']}
        search_config: *block
        collections_config: *block
        add_docs_config: *block
        agentic_config: *block
        cache_config: *block
        feature_flags: *block
        index_aliases: *block
    Export:
      description: The metadata names the index of the path, and the categories in `data` as export_all spells them.
      type: object
      required: [metadata, data]
      properties:
        data: {type: object}
        metadata:
          type: object
          required: [exported_at, export_version, source_account, source_index, index_id, included_categories, warnings]
          properties: {exported_at: {type: string}, export_version: {type: string, examples: [1.0.0]},
            source_account: {type: string}, source_index: {type: string}, index_id: {type: string},
            included_categories: &texts {type: array, items: {type: string}}, warnings: *texts}
