/* What the catalog's operations need, and how a fixture gives up when it cannot be made. */
#ifndef HPT_MACHINES_MARQO_STATELESS_FIXTURES_H
#define HPT_MACHINES_MARQO_STATELESS_FIXTURES_H

#include "machines/marqo/stateless/writes.h"

/* Something that an operation needs. `make` adds to `given` the values that stand for it. */
typedef struct hpt_fixture {
    void (*make)(hpt_target *target, json_t *given);
    const struct hpt_fixture *after; /* made first */
    const char *sends;               /* the ids of the writes that make and delete it */
    unsigned creations;              /* billed ones, if there is nothing to borrow */
} hpt_fixture;

/* These lie in the account, or in the existing index. */
extern const hpt_fixture hpt_some_products, hpt_a_document, hpt_three_documents, hpt_a_job,
    hpt_a_config, hpt_two_configs, hpt_a_collection, hpt_a_webhook, hpt_a_key;

/* A document's id is given as its label and "_id". Its image is the given "image", if any. */
#define HPT_MOST_DOCUMENTS 3
extern const char *const hpt_document_labels[HPT_MOST_DOCUMENTS];

/* Sends a create as its exerciser would, to the given index if it names one. Takes the body. */
json_t *hpt_fixture_create(hpt_target *target, const json_t *given, const char *id, json_t *body);

/* Takes the response, and gives up if it is a refusal. */
void hpt_fixture_require(hpt_target *target, json_t *response);

/* The same, and gives the id at `pointer` as `name`. */
void hpt_fixture_give(hpt_target *target, json_t *given, const char *name, json_t *response,
                      const char *pointer);

/* Takes the verdict, and gives up unless it is a pass. */
void hpt_fixture_insist(hpt_target *target, hpt_verdict verdict);

#endif
