/* What learning has come to: settings with their evidence, and leads for the tests that follow. */
#ifndef HPT_MACHINES_LEARN_LESSONS_H
#define HPT_MACHINES_LEARN_LESSONS_H

#include "resources/description/description.h"

#define HPT_LEAD_STEPS 3

/* Requests that showed a fault or raised a question. The machines play them again, and judge. */
typedef struct hpt_lead {
    struct {
        const hpt_operation *operation; /* NULL past the last step */
        json_t *arguments;              /* NULL for the simplest */
    } steps[HPT_LEAD_STEPS];
    bool reads_first; /* its last step is for the first instance that it makes, not the latest */
    hpt_behaviour behaviour; /* of a question; else 0 */
    json_t *divergence;      /* of one request that failed; else NULL */
    json_t
        *with; /* of a lead for an exerciser: the places in which it sends references; else NULL */
} hpt_lead;

/* A behaviour that a field has shown. */
typedef struct hpt_case {
    const char *field; /* interned */
    hpt_behaviour behaviour;
    json_t *written, *read;
    const char *resource; /* interned */
} hpt_case;

typedef struct hpt_lessons {
    json_t *settings; /* `resources` and `requests` */
    json_t *evidence; /* arrays of sentences, by a JSON pointer into the settings */
    json_t *refused;  /* the labels of the operations that accepted nothing */
    json_t *studied;  /* the names of the resources whose fields were all tried */
    GArray *leads, *cases;
    uint64_t requests, accepted; /* the second counts operations */
    double seconds;
    bool is_complete;
    json_t *lifecycles; /* as in the report, each perhaps with the `settings` that say the same */
} hpt_lessons;

hpt_lessons *hpt_lessons_new(void);
void hpt_lessons_free(hpt_lessons *lessons);

/* The report's `lifecycles` (new), or NULL if none was seen. */
json_t *hpt_lessons_lifecycles(const hpt_lessons *self);

/* Sets a key of a resource to a value (taken), unless it has that or the user has set it. */
bool hpt_learn_key(hpt_lessons *self, hpt_resources *resources, const hpt_resource *resource,
                   const char *key, json_t *value, const char *evidence, ...) G_GNUC_PRINTF(6, 7);

/* Takes that back. `inferred` is the value that it had, or NULL. */
void hpt_unlearn_key(hpt_lessons *self, hpt_resources *resources, const hpt_resource *resource,
                     const char *key, const json_t *inferred);

/* Gives a field behaviours. With none, it only has a sane change of a value raise a question. */
void hpt_learn_behaviours(hpt_lessons *self, const hpt_resource *resource, const char *field,
                          unsigned behaviours);

/* For this run alone, switches off the law that holds a resource's fields to what was written. */
void hpt_lessons_put_off(hpt_lessons *self, const hpt_resource *resource);

/* Gives a field a behaviour that is a question until it is settled. It takes the values of both. */
void hpt_lessons_ask(hpt_lessons *self, const hpt_resource *resource, hpt_case seen, hpt_lead lead);

void hpt_learn_recipe(hpt_lessons *self, hpt_resources *resources, const hpt_operation *operation,
                      const json_t *recipe);

/* Adds a sentence to the comment on an operation's recipe. */
void hpt_note_on(hpt_lessons *self, const hpt_operation *operation, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Keeps a lead, and takes its values. */
void hpt_lessons_add_lead(hpt_lessons *self, hpt_lead lead);

/* Keeps the smallest request with each signature. */
void hpt_lessons_note_fault(hpt_lessons *self, const hpt_part *part, const json_t *arguments,
                            const json_t *divergence);

#endif
