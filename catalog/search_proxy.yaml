openapi: 3.1.0
info:
  title: search_proxy
  version: '1'
  description: |
    Marqo Cloud's search edge (a Hono worker). controller.yaml explains the labels and the rules that all
    three services share; admin_lambda.yaml says which indexes *receive* a write and which one *serves* a
    read. Assumed throughout:
    - A path that names an index gets 404 unless that index is live and set up (set_up_index).
    - *Reads* are get_documents and the families search, collections, recommendations and agentic_search.
      They see the serving index, and lag in the proxy view, their 404 included. All other operations are
      passed to an admin server (tag admin_proxy), are about the index named, and see set-up and deletion
      at once.
    - No answer is cached [cache-seconds], and no ranking is promised.
    - A *hit* is a document cut down to `attributesToRetrieve`, with `_id` and `_score` always. The default
      attributes are productTitle, variantTitle, price, variantImageUrl and collections.

    A *filter* is made of `field:value`, `field:(value with spaces)` and `field:[low TO high]` (numbers,
    both ends included, `*` for an open end), joined by NOT, AND and OR, which bind in that order, and by
    parentheses. A backslash escapes the next character. Assumed: text matches whole, ignoring letter case
    [filter-case] but not accents; numbers and booleans match by value; an array matches if an element
    does; `_id` is a field; a term about a field that the document lacks is false. A request whose filter
    does not parse gets 400, after the 404. A stored filter that does not parse is ignored.
security: [{apiKey: []}]
paths:
  /api/v1/indexes/{index_name}/search:
    parameters: &index [&name {$ref: '#/components/parameters/IndexName'}]
    post:
      operationId: search
      tags: [search]
      x-hpt-evidence: documented
      description: |
        Hybrid search. `q` ranks but does not select, so every document is found unless one of these
        steps removes it. The steps are assumed.
        1. A document must pass each of: the request's filter; the filter of the profile that `profileId`
           names or, if there is no such profile, of the index's search_config; and, while qcfg_overrides
           is on, the filter of the query config whose normalised query is the normalised `q`.
        2. The view with context `search` whose normalised trigger is the normalised `q` removes its
           exclusions, pinned or not.
        3. That view's pinned documents that remain are taken out, then put back in rising order of
           position: each at its position, counted from 1, or last if the list is too short for that. A
           pin never brings in a document that is missing or was removed.
        4. `offset` and `limit` cut out the page. No id appears twice in it.
        `query` echoes `q`. sortBy, facets, userId and sessionId are accepted, and the catalog promises
        nothing about their effect. 400 for a search with neither `q` nor `context`, as in Marqo's engine.
        Assumed: 400 for `collapseFields`, unless it names the one field that the index collapses on
        [collapses].
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Search'}}}}
      responses: &hits
        '200': {$ref: '#/components/responses/Hits'}
        4XX: &refused {$ref: '#/components/responses/Refused'}
  /api/v1/indexes/{index_name}/search/composite:
    parameters: *index
    post:
      operationId: composite_search
      tags: [search]
      x-hpt-evidence: partial
      description: 'Several searches in one call. Assumed: the shapes; `results` has the answer of `search` to each query, in order.'
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [queries], properties: {
          queries: {type: array, minItems: 1, maxItems: 10, items: {$ref: '#/components/schemas/Search'}}}}}}
      responses:
        '200':
          description: The answers.
          content: {application/json: {schema: {type: object, properties: {
            results: {type: array, items: {$ref: '#/components/schemas/Hits'}}}}}}
        4XX: *refused
  /api/v1/indexes/{index_name}/reverse-image-search:
    parameters: *index
    post:
      operationId: reverse_image_search
      tags: [search]
      x-hpt-evidence: documented
      description: >
        Up to `limit` documents that look like the image at `q`, a URL or a data URL. 404 where the feature
        is off. Assumed: it is on.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [q], properties: {
          q: &url {type: string, format: uri, maxLength: 2048},
          limit: &limit {type: integer, minimum: 1, maximum: 1000, default: 10}}}}}
      responses: *hits
  /api/v1/indexes/{index_name}/collections:
    parameters: *index
    post:
      operationId: browse_collection
      tags: [collections]
      x-hpt-evidence: documented
      description: >
        The documents whose `productCollections` holds exactly `collectionName`. Assumed: they must pass
        the request's filter, and no stored one; then come steps 2 to 4 of `search`, with the view of
        context `collection` for the normalised name. An unknown collection has no hits. The same request
        on the same state gives the same order.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Browse'}}}}
      responses: *hits
    get:
      operationId: browse_collection_by_get
      tags: [collections]
      x-hpt-evidence: documented
      description: >
        The same answer as browse_collection, whose body goes in `body` as base64. Assumed: either alphabet
        works; 400 unless it decodes to a valid body.
      parameters:
        - {name: body, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 65536,
           contentEncoding: base64, contentMediaType: application/json, contentSchema: {$ref: '#/components/schemas/Browse'},
           examples: [eyJjb2xsZWN0aW9uTmFtZSI6InNob2VzIn0=]}}
      responses: *hits

  /api/v1/indexes/{index_name}/recommendations/similar:
    parameters: *index
    post:
      operationId: recommend_similar
      tags: [recommendations]
      x-hpt-evidence: documented
      description: >
        Documents like the seeds, with no id twice. A lone seed is never among them. Assumed: `limit`,
        `filter` and `hits`; unknown seeds are ignored.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documentIds], properties: {
          documentIds: &seeds {type: array, minItems: 1, maxItems: 10, items: &id {type: string, minLength: 1, maxLength: 128}},
          limit: *limit, filter: &filter {$ref: '#/components/schemas/Filter'}}}}}
      responses: *hits
  /api/v1/indexes/{index_name}/recommendations/complementary:
    parameters: *index
    post:
      operationId: recommend_complementary
      tags: [recommendations]
      x-hpt-evidence: documented
      description: 'Documents that go with the seeds. Assumed: it is implemented, and answers as recommend_similar does.'
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documentIds], properties: {
          documentIds: *seeds, eventType: {type: string, enum: [ClickEvent, AddToCartEvent]}, limit: *limit}}}}
      responses: *hits
  /api/v1/indexes/{index_name}/recommendations/for-you:
    parameters: *index
    post:
      operationId: recommend_for_you
      tags: [recommendations]
      x-hpt-evidence: documented
      description: 'Documents for a user. 400 if the index has no pixel id. Assumed: `limit` and `hits`.'
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [userId], properties: {userId: *id, limit: *limit}}}}
      responses: *hits
  /api/v1/indexes/{index_name}/recommendations/queries:
    parameters: *index
    post:
      operationId: suggest_queries
      tags: [recommendations]
      x-hpt-evidence: documented
      description: >
        Up to `limit` queries that complete `q`, or the top ones if it is missing or empty. They are loaded
        apart from the documents, so there may be none.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {
          q: &query {type: string, maxLength: 256}, limit: *limit, userId: *id, sessionId: *id,
          namespace: {type: string, maxLength: 64, pattern: '^[a-z0-9][a-z0-9_-]{0,63}$'}}}}}
      responses:
        '200':
          description: The suggestions.
          content: {application/json: {schema: {type: object, required: [suggestions], properties: {
            suggestions: {type: array, items: {type: object, required: [suggestion], properties: {
              suggestion: {type: string}, namespace: {type: string}, score: {type: number}}}}}}}}
        4XX: *refused

  /api/v1/indexes/{index_name}/agentic-search:
    parameters: *index
    get:
      operationId: agentic_search
      tags: [agentic_search]
      x-hpt-evidence: documented
      description: >
        Server-sent events. 400 while the agentic_search flag is off. Assumed: plain query parameters;
        `init` comes first and `stream-end` last, with any `category-hits` and `delta` between; each event's
        data is a JSON object.
      parameters:
        - {name: q, in: query, required: true, schema: &text {type: string, minLength: 1, maxLength: 256}}
        - {name: categoryResultLimit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 12}}
        - {name: maxCategories, in: query, schema: {type: integer, minimum: 1, maximum: 20, default: 5}}
        - {name: clickableSummary, in: query, schema: {type: boolean, default: true}}
        - {name: userId, in: query, schema: *id}
        - {name: sessionId, in: query, schema: *id}
      responses: &events
        '200': {description: The events., content: {text/event-stream: {schema: {type: string}}}}
        4XX: *refused
  /api/v1/indexes/{index_name}/agentic-search/converse:
    parameters: *index
    get:
      operationId: agentic_converse
      tags: [agentic_search]
      x-hpt-evidence: documented
      description: >
        One turn of a conversation. 400 unless `payload` is the base64 of a valid Turn, and while the
        agentic_search flag is off. Assumed: the events of agentic_search; an unknown conversationId starts
        a new conversation.
      parameters:
        - {name: payload, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 65536,
           contentEncoding: base64, contentMediaType: application/json, contentSchema: {$ref: '#/components/schemas/Turn'},
           examples: [eyJxIjoicmVkIHNob2VzIn0=]}}
      responses: *events
  /api/v1/indexes/{index_name}/agentic-search/chat-suggestions:
    parameters: *index
    post:
      operationId: suggest_chat_prompts
      tags: [agentic_search]
      x-hpt-evidence: documented
      description: >
        Questions to ask about a product. Assumed: at most maxSuggestions strings in `suggestions`, none for
        an unknown document; 400 while the agentic_search flag is off.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documentId, sessionId, userId], properties: {
          documentId: *id, sessionId: *id, userId: *id,
          maxSuggestions: {type: integer, minimum: 1, maximum: 20, default: 5},
          minSuggestions: {type: integer, minimum: 1, maximum: 20, default: 1},
          contextFields: &fields {type: array, maxItems: 50, items: &field {$ref: '#/components/schemas/FieldName'}}}}}}
      responses:
        '200': {description: The questions., content: {application/json: {schema: {type: object, properties: {suggestions: {type: array}}}}}}
        4XX: *refused

  /api/v1/indexes/{index_name}/documents:
    parameters: *index
    post:
      operationId: add_documents
      tags: [documents, admin_proxy]
      x-hpt-evidence: documented
      description: >
        Needs read_write scope. Starts a job that inserts each document, or replaces the one with its `_id`.
        Assumed: 202 and `jobId`; a replace drops the fields left out. Assumed of all three writes: they
        are applied in the order accepted, and their items in the order sent (job view); every receiving
        index applies the write to its own documents, and gets a job of its own. No item fails here,
        but a client should send a parentProductId [collapses] and an image that can be fetched [images].
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documents], properties: {
          documents: {type: array, minItems: 1, maxItems: 128, items: {allOf: [
            {$ref: '#/components/schemas/Document'}, {required: [productTitle, variantImageUrl, price]}]}}}}}}
      responses: &job-started
        '202': &started {$ref: '#/components/responses/JobStarted'}
        '200': *started
        4XX: *refused
    patch:
      operationId: patch_documents
      tags: [documents, admin_proxy]
      x-hpt-evidence: documented
      description: >
        Needs read_write scope. Starts a job that sets the fields sent, each whole, and keeps the others.
        Assumed: 202 and `jobId`; an id that does not exist creates nothing and goes into `failedItems`
        [patch-of-missing]; of several items with one id only the last is applied, as in Marqo's engine, and
        the others do not count as failed [repeated-patch-id].
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documents], properties: {
          documents: {type: array, minItems: 1, maxItems: 128, items: {$ref: '#/components/schemas/Document'}}}}}}
      responses: *job-started
    delete:
      operationId: delete_documents
      tags: [documents, admin_proxy]
      x-hpt-evidence: documented
      description: >
        Needs read_write scope. Deletes by id. The pages show both a job and an immediate 200 with `details`
        and `items`. Assumed: 202 and `jobId`; an id that does not exist is not a failure.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [ids], properties: {
          ids: {type: array, minItems: 1, maxItems: 10000, items: *id}}}}}
      responses: *job-started
  /api/v1/indexes/{index_name}/get-documents:
    parameters: *index
    post:
      operationId: get_documents
      tags: [documents]
      x-hpt-evidence: documented
      description: >
        A found item is the whole document, maybe with fields of the service's own, and `_found` true. A
        missing one has `_id`, `_found` false and a `message`. Assumed: one result for each distinct id, in
        no set order; stored filters and merchandising do not apply.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [documentIds], properties: {
          documentIds: {type: array, minItems: 1, maxItems: 100, items: *id}}}}}
      responses:
        '200':
          description: The results.
          content: {application/json: {schema: {type: object, required: [results], properties: {
            results: {type: array, items: {type: object, required: [_id, _found], properties: {
              _id: {type: string}, _found: {type: boolean}, message: {type: string}, status: {type: integer}}}}}}}}
        4XX: *refused
  /api/v1/indexes/{index_name}/jobs:
    parameters: *index
    get:
      operationId: list_jobs
      tags: [jobs, admin_proxy]
      x-hpt-evidence: documented
      description: 'The index''s jobs of the last 24 hours, with the given status if any. Assumed: in `jobs`, newest first.'
      parameters: [{name: status, in: query, schema: {type: string, enum: [PENDING, IN_PROGRESS, COMPLETED, FAILED]}}]
      responses:
        '200':
          description: The jobs.
          content: {application/json: {schema: {type: object, properties: {
            jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}}
        4XX: *refused
  /api/v1/indexes/{index_name}/jobs/{job_id}:
    parameters: [*name, {name: job_id, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      operationId: get_job
      tags: [jobs, admin_proxy]
      x-hpt-evidence: documented
      description: >
        PENDING, perhaps IN_PROGRESS, then COMPLETED (job view), or FAILED on a system error; an older page
        says QUEUED and RUNNING. Items can fail in a COMPLETED job. Assumed: 404 unless this index has the
        job; `status`; `totalItems` counts the items sent; `failedItems` lists the id of each that failed on
        this index; once a job is COMPLETED, every receiving index shows its write; a new job is found at
        once [after-create].
      responses:
        '200': {description: The job., content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
        4XX: *refused

  /api/v1/collections:
    get:
      operationId: list_collections
      tags: [collection_metadata, admin_proxy]
      x-hpt-evidence: documented
      description: 'The account''s collection records, which browsing does not need. Assumed: in `collections`.'
      responses:
        '200':
          description: The records.
          content: {application/json: {schema: {type: object, properties: {
            collections: {type: array, items: {$ref: '#/components/schemas/Collection'}}}}}}
        4XX: *refused
    post:
      operationId: create_collection
      tags: [collection_metadata, admin_proxy]
      x-hpt-evidence: documented
      description: 'Assumed: needs read_write scope; 201 with the record; 409 if the id is taken.'
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [id, displayName], properties: {
          id: &collection-id {type: string, minLength: 1, maxLength: 64, pattern: '^[a-zA-Z0-9_-]+$'},
          displayName: *text, metadata: {type: object}}}}}
      responses:
        '201': &collection {description: The record., content: {application/json: {schema: {$ref: '#/components/schemas/Collection'}}}}
        '200': *collection
        4XX: *refused
  /api/v1/collections/{id}:
    parameters: [{name: id, in: path, required: true, schema: *collection-id}]
    get:
      operationId: get_collection
      tags: [collection_metadata, admin_proxy]
      x-hpt-evidence: documented
      description: 'One record. Assumed: 404 if there is none.'
      responses: {'200': *collection, 4XX: *refused}
    delete:
      operationId: delete_collection
      tags: [collection_metadata, admin_proxy]
      x-hpt-evidence: assumed
      description: Needs read_write scope. 404 if there is none. The id is free again at once.
      responses: {'204': {description: Deleted.}, 4XX: *refused}

  /api/v1/indexes:
    get:
      operationId: list_store_indexes
      tags: [indexes, admin_proxy]
      x-hpt-evidence: documented
      description: 'Assumed: the account''s indexes that are live and set up, in `indexes`.'
      responses:
        '200':
          description: The indexes.
          content: {application/json: {schema: {type: object, properties: {
            indexes: {type: array, items: &store-index {type: object, properties: {indexName: {type: string}}}}}}}}
        4XX: *refused
    post:
      operationId: create_store_index
      tags: [indexes, admin_proxy]
      x-hpt-evidence: partial
      x-hpt-expensive: true
      description: >
        Assumed: the prefix and the body; it is the controller's create_index with the defaults, the same
        scope and the same refusals, and the index is set up from the start. delete_index removes it.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [indexName], properties: {
          indexName: {$ref: '#/components/schemas/IndexName'}}}}}
      responses: {'202': {description: Accepted., content: {application/json: {schema: *store-index}}}, 4XX: *refused}
  /api/v1/account:
    get:
      operationId: get_store_account
      tags: [account, admin_proxy]
      x-hpt-evidence: partial
      x-hpt-hello: true
      description: 'Assumed: the method, and that it names the key''s account.'
      responses: &account
        '200': {description: The account., content: {application/json: {schema: {type: object, properties: {systemAccountId: {type: string}}}}}}
        4XX: *refused
  /api/v1/account/init:
    post:
      operationId: init_store_account
      tags: [account, admin_proxy]
      x-hpt-evidence: partial
      description: >
        Creates the account's default settings, once. Assumed: the prefix; needs admin scope; no body; on an
        account that has them it changes nothing.
      responses: *account
  /api/v1/analytics/timeseries:
    get:
      operationId: get_analytics
      tags: [analytics, admin_proxy]
      x-hpt-evidence: partial
      description: >
        Metrics for the last `days` days. The other form, with `start` and `end`, is left out of the catalog.
        Assumed: the method and the end of the path; any customerId is accepted; `points` may be empty.
      parameters:
        - {name: customerId, in: query, required: true, schema: *id}
        - {name: days, in: query, required: true, schema: {type: integer, minimum: 1, maximum: 365}}
        - {name: context, in: query, schema: {type: string, enum: [searches, collections]}}
        - {name: term, in: query, schema: *text}
        - {name: label, in: query, schema: *text}
      responses:
        '200':
          description: The series.
          content: {application/json: {schema: {type: object, properties: {points: {type: array, items: {type: object, properties: {
            totalQueries: {type: integer, minimum: 0}, clickThroughRate: {type: number}, conversionRate: {type: number}}}}}}}}
        4XX: *refused

  /api/v1/webhooks/metrics:
    post:
      operationId: create_webhook
      tags: [webhooks, admin_proxy]
      x-hpt-evidence: documented
      x-hpt-outside-effects: true
      description: >
        Has metrics posted to the URL until the webhook is deleted. The answer repeats the fields, with
        their defaults, and is the only one to show `signingSecret`. Assumed: needs admin scope.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [webhookUrl, metricSets], properties: {
          webhookUrl: {type: string, format: uri, pattern: '^https://', maxLength: 2048, examples: ['https://hooks.invalid/metrics']},
          metricSets: {type: array, minItems: 1, maxItems: 3, items: {type: string, enum: [request_latency, index_stats, jobs]}},
          cadence: &interval {type: string, enum: [5m, 15m, 30m, 1h], default: 1h}, period: *interval,
          timeRange: {type: string, enum: [1h, 6h, 12h, 1d, 3d, 7d], default: 12h},
          indexAllowlist: {type: [array, 'null'], maxItems: 100, items: {$ref: '#/components/schemas/IndexName'}}}}}}
      responses:
        '201':
          description: The webhook.
          content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Webhook'},
            {required: [signingSecret], properties: {signingSecret: {type: string, x-hpt-secret: true}}}]}}}
        4XX: *refused
    get:
      operationId: list_webhooks
      tags: [webhooks, admin_proxy]
      x-hpt-evidence: assumed
      description: The account's webhooks, without their secrets.
      responses:
        '200':
          description: The webhooks.
          content: {application/json: {schema: {type: object, required: [webhooks], properties: {
            webhooks: {type: array, items: {$ref: '#/components/schemas/Webhook'}}}}}}
        4XX: *refused
  /api/v1/webhooks/metrics/{webhook_id}:
    parameters: [{name: webhook_id, in: path, required: true, schema: *id}]
    delete:
      operationId: delete_webhook
      tags: [webhooks, admin_proxy]
      x-hpt-evidence: assumed
      description: Needs admin scope. 404 for an unknown or deleted webhook.
      responses: {'204': {description: Deleted.}, 4XX: *refused}

components:
  securitySchemes:
    apiKey:
      type: apiKey
      in: header
      name: X-API-Key
      description: >
        A key from the controller. The pages disagree on the header, so clients also send it as
        `Authorization: Bearer`. Assumed: either is enough; an unknown key gets 401 (keys view) and too small
        a scope 403; read scope will do where an operation names none.
        A read may send `x-marqo-index-id`, the id of its index. That header is looked at first, so a request
        that is to test a key must leave it out. Assumed: with it a read needs no key; 404 if it is not the
        id of the path's index; a write that has it gets 400, and other operations ignore it.
  parameters:
    IndexName: {name: index_name, in: path, required: true, schema: {$ref: '#/components/schemas/IndexName'}}
  responses:
    Refused: {description: Refused. The body may have any shape.}
    Hits: {description: The hits., content: {application/json: {schema: {$ref: '#/components/schemas/Hits'}}}}
    JobStarted:
      description: The job or, for a delete that was done at once, its result.
      content: {application/json: {schema: {type: object, properties: {jobId: {type: string}, job_id: {type: string},
        details: {type: object}, items: {type: array, items: {type: object}}}}}}
  schemas:
    IndexName: {type: string, minLength: 1, maxLength: 32, pattern: '^[a-zA-Z_-][a-zA-Z0-9_-]*$'}
    FieldName: {type: string, minLength: 1, maxLength: 64, pattern: '^[a-zA-Z_][a-zA-Z0-9_]*$', examples: [price, color, productTitle]}
    Filter: {type: string, minLength: 1, maxLength: 512, examples: ['color:red', 'price:[10 TO 50]', 'NOT color:(navy blue)']}
    Offset: {type: integer, minimum: 0, maximum: 9000, default: 0, description: With the largest limit this reaches the engine's 10000.}
    Order: {type: string, enum: [asc, desc], default: desc}
    SortBy:
      type: object
      required: [fields]
      properties:
        fields: {type: array, minItems: 1, maxItems: 3, items: {type: object, required: [fieldName], properties: {
          fieldName: *field, order: {$ref: '#/components/schemas/Order'}, missing: {type: string, enum: [first, last], default: last}}}}
        sortDepth: &depth {type: integer, minimum: 1, maximum: 10000}
        minSortCandidates: *depth
    Facets:
      type: object
      required: [fields]
      properties:
        fields: {type: object, maxProperties: 20, additionalProperties: {type: object, required: [type], properties: {
          type: {type: string, enum: [string, array, number]}, order: {$ref: '#/components/schemas/Order'}, maxResults: *depth}}}
        maxDepth: *depth
        maxResults: *depth
    Search:
      description: >
        `context` and `collapseFields` are left out on purpose, since what they may hold depends on how the
        index was made. So `q` is required.
      type: object
      required: [q]
      properties:
        q: *query
        limit: *limit
        offset: {$ref: '#/components/schemas/Offset'}
        filter: *filter
        attributesToRetrieve: *fields
        facets: {$ref: '#/components/schemas/Facets'}
        sortBy: {$ref: '#/components/schemas/SortBy'}
        profileId: *id
        userId: *id
        sessionId: *id
    Browse:
      type: object
      required: [collectionName]
      properties:
        collectionName: *text
        limit: *limit
        offset: {$ref: '#/components/schemas/Offset'}
        filter: *filter
        attributesToRetrieve: *fields
        facets: {$ref: '#/components/schemas/Facets'}
        sortBy: {$ref: '#/components/schemas/SortBy'}
    Turn:
      type: object
      required: [q]
      properties:
        q: *text
        conversationId: *id
        userId: *id
        sessionId: *id
        categoryResultLimit: {type: integer, minimum: 1, maximum: 100, default: 6}
        maxCategories: {type: integer, minimum: 1, maximum: 20, default: 4}
        attributesToRetrieve: *fields
        documentIds: *seeds
    Hits:
      type: object
      required: [hits]
      properties:
        hits: {type: array, items: {type: object, required: [_id], properties: {_id: {type: string}, _score: {type: number}}}}
        limit: {type: integer}
        offset: {type: integer}
        query: {type: [string, 'null']}
    Document:
      description: Other fields may be added, and are stored as sent.
      type: object
      required: [_id]
      properties:
        _id: *id
        productTitle: *text
        variantTitle: *text
        variantImageUrl: *url
        price: {type: number, minimum: 0, maximum: 1000000000}
        description: {type: string, maxLength: 4096}
        parentProductId: *id
        productCollections: {type: array, maxItems: 50, items: *text}
        color: *text
    Job:
      type: object
      properties:
        jobId: {type: string}
        status: &job-status {type: string, enum: [PENDING, IN_PROGRESS, COMPLETED, FAILED, QUEUED, RUNNING]}
        jobStatus: *job-status
        totalItems: {type: integer, minimum: 0}
        failedItems: {type: [array, integer]}
        createdAt: {type: string}
    Collection:
      type: object
      properties: {id: {type: string}, displayName: {type: string}, metadata: {type: [object, 'null']}, createdAt: {type: string}}
    Webhook:
      type: object
      required: [webhookId, webhookUrl, metricSets, enabled, createdAt]
      properties: {webhookId: {type: string}, webhookUrl: {type: string}, metricSets: {type: array, items: {type: string}},
        enabled: {type: boolean}, createdAt: {type: string}}
