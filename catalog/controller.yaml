openapi: 3.1.0
info:
  title: controller
  version: '1'
  description: |
    Marqo Cloud's control plane (Django REST framework). Written from public pages and clients, and
    never checked against a running service. `x-hpt-evidence` says what is known of a route: its method
    and path (documented), its path (partial), or only that the capability exists (assumed). In a
    description, what follows "Assumed:" is our choice; all of an assumed operation is. A name in square
    brackets, such as [default-size], is an assumption that has sane alternatives: the description gives
    the first, and src/sandbox/dialect.c lists the others.

    These rules hold in all three documents, and are assumed.
    - Refusals come in this order: 401 (no valid credential), 403 (scope or CSRF), 400 (the request
      breaks its schema; a real service may say 422), 404, then the rest in the order the operation
      gives. A refused request changes nothing. Error bodies have no known shape.
    - A credential sees one account. Other people may use that account, so any account-wide list may
      hold their things too.
    - An index is *live* while it is READY or MODIFYING. All three services share one set of indexes.
    - Text is *normalised* by taking its NFD form, dropping non-spacing marks, lower-casing and
      composing again (NFC). Nothing else changes: white space and punctuation count.
    - Times are ISO 8601 in UTC. Ids that a service makes are never used twice.
    - A write shows in the very next read, except in these *views*, which may go on showing an earlier
      state for a while. A view never goes back to a state older than one it has shown.
        lifecycle      CREATING, MODIFYING and DELETING give way to the next status
        fork           a PENDING fork becomes READY
        job            a document write is applied and its job becomes COMPLETED
        proxy          search_proxy's reads learn of set-up, deletion, settings, flags, profiles, query
                       configs, read aliases and cutovers
        merchandising  search_proxy's reads learn of saved and deleted views
        keys           a new API key starts to work, a deleted one stops; each service on its own
security: [{session: []}]
paths:
  /api/v2/indexes:
    get:
      operationId: list_indexes
      tags: [indexes]
      x-hpt-evidence: documented
      x-hpt-hello: true
      security: [{apiKey: []}]
      description: >
        Every index of the account, once, with its status and cloud fields, in no set order. Enums may
        come back respelled: BASIC, BALANCED, PERFORMANCE; CPU.SMALL, CPU.LARGE (or CPU), GPU. Counters
        are strings. A deleted index is either left out or listed as DELETED. Assumed: it is left out,
        and `Created` is the time of the create.
      responses:
        '200':
          description: The indexes.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {$ref: '#/components/schemas/Index'}}}}}}
        4XX: &refused {$ref: '#/components/responses/Refused'}
  /api/v2/indexes/{index_name}:
    parameters: &index [{$ref: '#/components/parameters/IndexName'}]
    post:
      operationId: create_index
      tags: [indexes]
      x-hpt-evidence: documented
      x-hpt-expensive: true
      security: [{apiKey: []}]
      description: >
        Needs admin scope. The index is CREATING at once, then READY (lifecycle view) or FAILED. 400 for
        a name that starts with `marqo__`, for replicas with marqo.basic, and for a structured index
        without allFields. 409 with the words "already exists" (a real service may say 400) while the
        name has any status but DELETED. Assumed: the defaults; a deleted name can be created again, and
        nothing of the earlier index comes back. The defaults may be larger [default-size], so a client
        should state all five cloud fields. annParameters and textPreprocessing are sent whole or not at
        all.
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/NewIndex'}}}}
      responses: {'200': {$ref: '#/components/responses/Created'}, 4XX: *refused}
    put:
      operationId: modify_index
      tags: [indexes]
      x-hpt-evidence: documented
      x-hpt-expensive: true
      security: [{apiKey: []}]
      description: >
        Needs admin scope. The index is MODIFYING at once, then READY (lifecycle view). Assumed: 404 for
        a name that is unknown or DELETED; 409 unless READY; 400 for another storage class, or for fewer
        shards or replicas than it has. Replicas with marqo.basic are accepted here. A client should
        send all five fields; one that is left out keeps its value [modify]. The new values are listed at
        once [after-modify], and nothing else about the index changes.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/CloudFields'}}}}
      responses: {'200': &acknowledged {$ref: '#/components/responses/Acknowledged'}, 4XX: *refused}
    delete:
      operationId: delete_index
      tags: [indexes]
      x-hpt-evidence: documented
      security: [{apiKey: []}]
      description: >
        Needs admin scope. The index is DELETING at once, then DELETED (lifecycle view). 404 for a name
        that is unknown or DELETED [delete-missing-index]. Assumed: 409 while it is CREATING, MODIFYING or
        DELETING [delete-while-busy], so a client should wait for READY; always accepted when READY or
        FAILED, whatever refers to it. On acceptance it loses its documents, jobs, settings, profiles,
        query configs and merchandising; every fork from it or into it is erased [forks-of-deleted], which
        ends that fork's mirroring and cutover [deleted-source]; and it is struck from the aliases of other
        indexes [deleted-alias-target]. The index at a fork's other end keeps all that it has.
      responses: {'200': *acknowledged, 4XX: *refused}
  /api/v2/indexes/{index_name}/status:
    parameters: *index
    get:
      operationId: get_index_status
      tags: [indexes]
      x-hpt-evidence: documented
      security: [{apiKey: []}]
      description: >
        The status. A poll can miss a passing one. A name that was deleted answers DELETED. Assumed: a
        name that never existed gets 404 (a real service may answer DELETED); a new index has a status
        at once [after-create]; there are no other statuses [index-phases].
      responses:
        '200':
          description: The status.
          content: {application/json: {schema: {type: object, required: [indexStatus], properties: {
            indexStatus: {$ref: '#/components/schemas/IndexStatus'}}}}}
        4XX: *refused
  /api/v2/indexes/{index_name}/settings:
    parameters: *index
    get:
      operationId: get_index_settings
      tags: [indexes]
      x-hpt-evidence: partial
      security: [{apiKey: []}]
      description: 'The fields of create_index as they stand now, with defaults. Assumed: 404 unless live.'
      responses:
        '200': {description: The settings., content: {application/json: {schema: {$ref: '#/components/schemas/Index'}}}}
        4XX: *refused
  /api/v2/indexes/{index_name}/stats:
    parameters: *index
    get:
      operationId: get_index_stats
      tags: [indexes]
      x-hpt-evidence: partial
      security: [{apiKey: []}]
      description: >
        Assumed: 404 unless live. It counts the index's own documents (job view), whatever aliases and
        cutovers there are.
      responses:
        '200':
          description: The counts.
          content: {application/json: {schema: {type: object, required: [numberOfDocuments], properties: {
            numberOfDocuments: {type: integer, minimum: 0}, numberOfVectors: {type: integer, minimum: 0},
            backend: {type: object, properties: {
              memory_used_percentage: {type: number}, storage_used_percentage: {type: number}}}}}}}
        4XX: *refused

  /api/indexes:
    get:
      operationId: list_legacy_indexes
      tags: [indexes]
      x-hpt-evidence: documented
      security: [{apiKey: []}]
      description: 'The 1.x API. Assumed: the indexes of list_indexes, under snake_case field names.'
      responses:
        '200':
          description: The indexes.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {type: object, properties: {index_name: {type: string},
              index_status: {$ref: '#/components/schemas/IndexStatus'}, endpoint: {type: [string, 'null']}}}}}}}}
        4XX: *refused
  /api/indexes/{index_name}:
    parameters: *index
    post:
      operationId: create_legacy_index
      tags: [indexes]
      x-hpt-evidence: documented
      x-hpt-expensive: true
      security: [{apiKey: []}]
      description: 'The 1.x API. Assumed: create_index under snake_case field names.'
      requestBody:
        content: {application/json: {schema: {type: object, properties: {
          index_defaults: {type: object, properties: {
            treat_urls_and_pointers_as_images: {type: boolean}, model: {$ref: '#/components/schemas/Model'}}},
          number_of_shards: {$ref: '#/components/schemas/Shards'},
          number_of_replicas: {$ref: '#/components/schemas/Replicas'},
          number_of_inferences: {$ref: '#/components/schemas/Inferences'},
          inference_type: {$ref: '#/components/schemas/InferenceType'},
          storage_class: {$ref: '#/components/schemas/StorageClass'}}}}}
      responses: {'200': {$ref: '#/components/responses/Created'}, 4XX: *refused}
    delete:
      operationId: delete_legacy_index
      tags: [indexes]
      x-hpt-evidence: documented
      security: [{apiKey: []}]
      description: 'The 1.x API. Assumed: the same as delete_index.'
      responses: {'200': {description: Accepted., content: {application/json: {schema: {type: object}}}}, 4XX: *refused}
  /api/indexes/{index_name}/status:
    parameters: *index
    get:
      operationId: get_legacy_index_status
      tags: [indexes]
      x-hpt-evidence: documented
      security: [{apiKey: []}]
      description: 'The 1.x API. Assumed: the same as get_index_status.'
      responses:
        '200':
          description: The status.
          content: {application/json: {schema: {type: object, required: [index_status], properties: {
            index_status: {$ref: '#/components/schemas/IndexStatus'}}}}}
        4XX: *refused

  /api/account/csrf:
    get:
      operationId: get_csrf_token
      tags: [auth]
      x-hpt-evidence: assumed
      security: []
      description: Sets the `csrftoken` cookie that sign_in needs.
      responses: {'200': &done {$ref: '#/components/responses/Done'}, 4XX: *refused}
  /api/account/signin:
    post:
      operationId: sign_in
      tags: [auth]
      x-hpt-evidence: assumed
      x-hpt-auth-sensitive: true
      security: []
      description: >
        403 unless the X-CSRFToken header equals the `csrftoken` cookie; 401 for a wrong e-mail address
        or password. Sets the `sessionid` cookie and a new `csrftoken`, and that session accepts no
        earlier token.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [email, password], properties: {
          email: &email {type: string, format: email, maxLength: 254},
          password: {type: string, format: password, minLength: 1, maxLength: 128}}}}}
      responses: {'200': *done, 4XX: *refused}
  /api/account/signup:
    post:
      operationId: sign_up
      tags: [auth]
      x-hpt-evidence: documented
      x-hpt-auth-sensitive: true
      x-hpt-outside-effects: true
      security: []
      description: >
        Creates an unconfirmed user and an account, and sends an e-mail. Assumed: the field names and
        bounds, and that no other operation shows either before confirmation.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [email, name, password], properties: {
          email: *email, name: &name {type: string, minLength: 1, maxLength: 64},
          password: {type: string, format: password, minLength: 8, maxLength: 128},
          country: *name, organization: *name, payment_token: *name}}}}
      responses:
        '200':
          description: Signed up.
          content: {application/json: {schema: {type: object, required: [visible_account_id], properties: {
            visible_account_id: {type: string}}}}}
        4XX: *refused
  /api/account/confirm_signup:
    post:
      operationId: confirm_sign_up
      tags: [auth]
      x-hpt-evidence: partial
      x-hpt-auth-sensitive: true
      security: []
      description: 'Confirms a user. Assumed: the body, and 400 for any code but the one that was mailed.'
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [email, code], properties: {email: *email, code: *name}}}}
      responses: {'200': *done, 4XX: *refused}
  /api/account/sso:
    post:
      operationId: start_sso
      tags: [auth]
      x-hpt-evidence: assumed
      x-hpt-auth-sensitive: true
      security: []
      description: Says where a browser should go to sign in with the provider.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [provider], properties: {
          provider: {type: string, enum: [google]}}}}}
      responses:
        '200': {description: The address., content: {application/json: {schema: {type: object, properties: {url: {type: string}}}}}}
        4XX: *refused
  /api/account/reset_password:
    post:
      operationId: request_password_reset
      tags: [auth]
      x-hpt-evidence: assumed
      x-hpt-auth-sensitive: true
      x-hpt-outside-effects: true
      security: []
      description: Mails a reset code. The answer is the same whether or not the address is known.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [email], properties: {email: *email}}}}
      responses: {'200': *done, 4XX: *refused}
  /api/account:
    get:
      operationId: get_account
      tags: [account]
      x-hpt-evidence: assumed
      x-hpt-hello: true
      description: The signed-in user and their account.
      responses:
        '200':
          description: The account.
          content: {application/json: {schema: {type: object, properties: {email: {type: string},
            system_account_id: {type: string}, visible_account_id: {type: string}, role: {type: string}}}}}
        4XX: *refused

  /api/api_keys:
    get:
      operationId: list_api_keys
      tags: [api_keys]
      x-hpt-evidence: assumed
      description: Every key of the account, oldest first, with its value. An account starts with one admin key.
      responses:
        '200':
          description: The keys.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {$ref: '#/components/schemas/ApiKey'}}}}}}
        4XX: *refused
    post:
      operationId: create_api_key
      tags: [api_keys]
      x-hpt-evidence: assumed
      description: >
        409 if a key has exactly this name [duplicate-key-name]. The key is listed at once, and starts to
        work on the index API and on search_proxy later (keys view); until then it gets 401.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [name, scope], properties: {
          name: *name, scope: {$ref: '#/components/schemas/Scope'}}}}}
      responses:
        '201': {description: The key., content: {application/json: {schema: {$ref: '#/components/schemas/ApiKey'}}}}
        4XX: *refused
  /api/api_keys/{key_id}:
    parameters: [{name: key_id, in: path, required: true, schema: *name}]
    delete:
      operationId: delete_api_key
      tags: [api_keys]
      x-hpt-evidence: assumed
      description: >
        404 for an unknown or deleted key [delete-missing-key]. It leaves the list and frees its name at
        once, and gets 401 everywhere later (keys view). Other keys are untouched.
      responses: {'204': {description: Deleted.}, 4XX: *refused}

  /api/search/{index_name}:
    parameters: *index
    post:
      operationId: console_search
      tags: [search]
      x-hpt-evidence: assumed
      description: >
        404 unless live. Up to `limit` of the index's own documents (job view), whole, in no set order;
        `q` only ranks. It needs no set-up, and ignores aliases, cutovers, configs and merchandising.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {q: {type: string, maxLength: 256},
          limit: {type: integer, minimum: 1, maximum: 1000, default: 10}}}}}
      responses:
        '200':
          description: The hits.
          content: {application/json: {schema: {type: object, required: [hits], properties: {
            hits: {type: array, items: {type: object, required: [_id], properties: {_id: {type: string}}}}}}}}
        4XX: *refused

  /api/merchandising/{index_name}/views:
    parameters: *index
    get:
      operationId: list_views
      tags: [merchandising]
      x-hpt-evidence: assumed
      description: 404 unless live. The index's views as last saved, in no set order.
      responses:
        '200':
          description: The views.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {$ref: '#/components/schemas/View'}}}}}}
        4XX: *refused
    post:
      operationId: save_view
      tags: [merchandising]
      x-hpt-evidence: assumed
      description: >
        404 unless live; 400 if two pins share a document or a position [clashing-pins]. An index has one
        view for each context and normalised trigger [trigger-spelling]: saving again replaces its
        trigger's spelling, its pins and its exclusions, and keeps its id. The documents need not exist.
        search_proxy's `search` says what a view does there (merchandising view).
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewView'}}}}
      responses:
        '200': {description: The view., content: {application/json: {schema: {$ref: '#/components/schemas/View'}}}}
        4XX: *refused
  /api/merchandising/{index_name}/views/{view_id}:
    parameters: [{$ref: '#/components/parameters/IndexName'}, {name: view_id, in: path, required: true, schema: *name}]
    delete:
      operationId: delete_view
      tags: [merchandising]
      x-hpt-evidence: assumed
      description: 404 unless the index is live and has this view [delete-missing-view].
      responses: {'204': {description: Deleted.}, 4XX: *refused}
  /api/merchandising/{index_name}/synonyms:
    parameters: *index
    get:
      operationId: get_synonyms
      tags: [merchandising]
      x-hpt-evidence: assumed
      description: 404 unless live. The groups exactly as last saved; none at first.
      responses: &synonyms
        '200': {description: The groups., content: {application/json: {schema: {$ref: '#/components/schemas/Synonyms'}}}}
        4XX: *refused
    put:
      operationId: save_synonyms
      tags: [merchandising]
      x-hpt-evidence: assumed
      description: 404 unless live. Replaces all the groups. Synonyms only affect ranking.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Synonyms'}}}}
      responses: *synonyms

components:
  securitySchemes:
    apiKey:
      type: apiKey
      in: header
      name: x-api-key
      description: A key of the account. Any scope may read; a write with too small a scope gets 403 (assumed).
    session:
      type: apiKey
      in: cookie
      name: sessionid
      description: >
        Assumed, from Django's defaults: call get_csrf_token, then sign_in. Every method but GET also
        needs the session's `csrftoken` cookie repeated in X-CSRFToken, or gets 403. A missing or
        expired session gets 401 (a real service may say 403). `Authorization: Bearer` with an access token
        can stand for the session, and needs no CSRF token; the gateway takes such tokens, and the header
        is assumed.
  parameters:
    IndexName:
      {name: index_name, in: path, required: true,
       schema: {type: string, minLength: 1, maxLength: 32, pattern: '^[a-zA-Z_-][a-zA-Z0-9_-]*$'}}
  responses:
    Refused: {description: Refused. The body may have any shape.}
    Done: {description: Done., content: {application/json: {schema: {type: object}}}}
    Acknowledged:
      description: Accepted.
      content: {application/json: {schema: {type: object, required: [acknowledged], properties: {
        acknowledged: {type: boolean, const: true}}}}}
    Created:
      description: Accepted. `index` is the name.
      content: {application/json: {schema: {type: object, required: [acknowledged, index], properties: {
        acknowledged: {type: boolean, const: true}, shards_acknowledged: {type: boolean}, index: {type: string}}}}}
  schemas:
    IndexStatus: {type: string, enum: [CREATING, READY, MODIFYING, DELETING, DELETED, FAILED]}
    InferenceType: {type: string, enum: [marqo.CPU.small, marqo.CPU.large, marqo.GPU], default: marqo.CPU.small}
    StorageClass: {type: string, enum: [marqo.basic, marqo.balanced, marqo.performance], default: marqo.basic}
    # The maxima of the counts are assumed. They are low because every unit is billed.
    Shards: {type: integer, minimum: 1, maximum: 4, default: 1}
    Replicas: {type: integer, minimum: 0, maximum: 2, default: 0}
    Inferences: {type: integer, minimum: 1, maximum: 3, default: 1}
    Model: {type: string, minLength: 1, maxLength: 128, default: hf/e5-base-v2}
    CloudFields:
      type: object
      properties:
        inferenceType: {$ref: '#/components/schemas/InferenceType'}
        storageClass: {$ref: '#/components/schemas/StorageClass'}
        numberOfShards: {$ref: '#/components/schemas/Shards'}
        numberOfReplicas: {$ref: '#/components/schemas/Replicas'}
        numberOfInferences: {$ref: '#/components/schemas/Inferences'}
    NewIndex:
      description: modelProperties is left out on purpose, since it can name URLs for the service to download.
      type: object
      properties:
        inferenceType: {$ref: '#/components/schemas/InferenceType'}
        storageClass: {$ref: '#/components/schemas/StorageClass'}
        numberOfShards: {$ref: '#/components/schemas/Shards'}
        numberOfReplicas: {$ref: '#/components/schemas/Replicas'}
        numberOfInferences: {$ref: '#/components/schemas/Inferences'}
        type: {type: string, enum: [unstructured, structured, semi-structured], default: unstructured}
        model: {$ref: '#/components/schemas/Model'}
        normalizeEmbeddings: {type: boolean, default: true}
        treatUrlsAndPointersAsImages: {type: boolean, default: false}
        vectorNumericType: {type: string, enum: [float, bfloat16], default: float}
        textPreprocessing: {type: object, required: [splitLength, splitOverlap, splitMethod], properties: {
          splitLength: {type: integer, minimum: 1, maximum: 1000}, splitOverlap: {type: integer, minimum: 0, maximum: 1000},
          splitMethod: {type: string, enum: [character, word, sentence, passage]}}}
        annParameters: {type: object, required: [spaceType, parameters], properties: {
          spaceType: {type: string, enum: [euclidean, angular, dotproduct, prenormalized-angular, geodegrees, hamming]},
          parameters: {type: object, required: [efConstruction, m], properties: {
            efConstruction: {type: integer, minimum: 1, maximum: 4096}, m: {type: integer, minimum: 1, maximum: 100}}}}}
        allFields: {type: array, minItems: 1, maxItems: 100, items: {type: object, required: [name, type], properties: {
          name: {type: string, maxLength: 64, pattern: '^[a-zA-Z_][a-zA-Z0-9_]*$'},
          type: {type: string, enum: [text, bool, int, long, float, double, array<text>, array<int>, array<long>,
            array<float>, array<double>, 'map<text, int>', 'map<text, long>', 'map<text, float>', 'map<text, double>',
            image_pointer, video_pointer, audio_pointer, multimodal_combination, custom_vector]},
          features: {type: array, maxItems: 3, items: {type: string, enum: [lexical_search, score_modifier, filter]}}}}}
    Index:
      type: object
      properties:
        indexName: {type: string}
        indexStatus: {$ref: '#/components/schemas/IndexStatus'}
        Created: {type: string}
        marqoEndpoint: {type: [string, 'null']}
        docs.count: {type: [string, 'null']}
        inferenceType: {type: string, enum: [marqo.CPU.small, marqo.CPU.large, marqo.GPU, CPU.SMALL, CPU.LARGE, CPU, GPU]}
        storageClass: {type: string, enum: [marqo.basic, marqo.balanced, marqo.performance, BASIC, BALANCED, PERFORMANCE]}
        numberOfShards: {type: integer}
        numberOfReplicas: {type: integer}
        numberOfInferences: {type: integer}
        type: {type: string}
        model: {type: string}
    Scope:
      description: read searches and fetches; read_write also changes documents; admin also manages indexes.
      type: string
      enum: [read, read_write, admin]
    ApiKey:
      type: object
      required: [id, name, scope]
      properties:
        id: {type: string}
        name: {type: string}
        scope: {$ref: '#/components/schemas/Scope'}
        key: {type: string, x-hpt-secret: true}
        created_at: {type: string}
    NewView:
      type: object
      required: [trigger]
      properties:
        context: {type: string, enum: [search, collection], default: search}
        trigger: {type: string, minLength: 1, maxLength: 256, description: A query or a collection's name.}
        pins: {type: array, maxItems: 50, default: [], items: {type: object, required: [document_id, position], properties: {
          document_id: &document {type: string, minLength: 1, maxLength: 128},
          position: {type: integer, minimum: 1, maximum: 1000}}}}
        exclusions: {type: array, maxItems: 50, default: [], items: *document}
    View:
      allOf:
        - {$ref: '#/components/schemas/NewView'}
        - {type: object, required: [id, context, pins, exclusions], properties: {id: {type: string}, created_at: {type: string}}}
    Synonyms:
      type: object
      required: [groups]
      properties: {groups: {type: array, maxItems: 100, items: {type: array, minItems: 2, maxItems: 10, items: *name}}}
