/* Instances that one experiment makes and keeps, to see what a write to one does to another. */
#ifndef HPT_MACHINES_LEARN_SPECIMENS_H
#define HPT_MACHINES_LEARN_SPECIMENS_H

#include "machines/learn/learner.h"

/* The instances of `part` lie under one of `whole`, or else name it in the field `by`. */
typedef struct hpt_link {
    hpt_learner *learner;
    const hpt_resource *part, *whole;
    const char *by;    /* "" for a parent */
    const char *label; /* of the whole */
    json_t *cast;      /* the fixtures that its requests use */
    json_t *notes;     /* see hpt_propose() */
} hpt_link;

/* Whether an input may be given any value that its schema allows. */
bool hpt_input_is_free(const hpt_resources *resources, const hpt_part *part,
                       const hpt_input *input);

/* Whether it takes a number, or a text of one. */
bool hpt_input_is_numeric(const hpt_input *input);

/* The values (new) by field that give each free number of a request another sample, rising. */
json_t *hpt_sample_numbers(const hpt_resources *resources, const hpt_part *part, unsigned first,
                           unsigned step);

/* A copy of an attempt with these values (may be NULL) in those of its fields that it has. */
hpt_attempt *hpt_attempt_with_fields(const hpt_attempt *attempt, const json_t *values);

/* A request (borrowed) that a write of this role has accepted, if it may be sent; or NULL. */
const hpt_attempt *hpt_working_write(hpt_learner *self, const hpt_resource *resource,
                                     hpt_role role);

/* The same for its patch, or else its replace. */
const hpt_attempt *hpt_working_update(hpt_learner *self, const hpt_resource *resource);

/* Sends an attempt with these fixtures, to the instance of `label` if that is not NULL. */
hpt_trial hpt_try_among(hpt_learner *self, json_t *cast, const hpt_attempt *attempt,
                        const char *label);

/* Makes an instance with sampled numbers if it takes those, and returns its label; or NULL. */
const char *hpt_make_specimen(hpt_learner *self, json_t *cast, const hpt_resource *resource,
                              unsigned first);

/* As hpt_look_at(), and hpt_relative_of()'s id. */
json_t *hpt_specimen_item(hpt_learner *self, const char *label);
const json_t *hpt_specimen_id(hpt_learner *self, const char *label);

/* Whether the service sets a field itself: no write takes it, or none stores it. */
bool hpt_is_servers_own(const hpt_learner *self, const hpt_resource *resource, const char *field);

/* Whether a field, with this value, may tell one sort of instance from another. */
bool hpt_is_switch(const hpt_resource *resource, const char *field, const json_t *value);

/* The names (new object) of an item's fields, and of those that its schema has besides. */
json_t *hpt_all_fields(const hpt_resource *resource, const json_t *item);

/* Makes the whole, and returns whether a read or a list shows it. */
bool hpt_link_begin(hpt_link *self);

/* The place (interned) at which a write of the part can name the whole, or NULL. */
const char *hpt_link_place(const hpt_link *self, const hpt_attempt *write);

/* Sends a write of the part with these fields (may be NULL), naming the whole if it can. */
hpt_trial hpt_link_write(hpt_link *self, const hpt_attempt *write, const char *label,
                         const json_t *values);

/* Makes a part of the whole, with numbers as hpt_sample_numbers(). Returns its label, or NULL. */
const char *hpt_link_add_part(hpt_link *self, unsigned first, unsigned step);

/* Whether an item of a part shows this id in `by`. */
bool hpt_link_names(const hpt_link *self, const json_t *item, const json_t *id);

/* The `of` and `by` (new) of an entry. `item` is one of a part. */
json_t *hpt_link_entry(const hpt_link *self, const hpt_resource *of, const json_t *item);

#endif
