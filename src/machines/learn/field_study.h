/* The inside of hpt_field_study, for fields.c and fields_end.c. */
#ifndef HPT_MACHINES_LEARN_FIELD_STUDY_H
#define HPT_MACHINES_LEARN_FIELD_STUDY_H

#include "machines/laws/kinds.h"
#include "machines/learn/learner.h"

typedef struct hpt_field_study {
    hpt_learner *learner;
    const hpt_resource *resource;
    GArray *kinds, *readings;
    const hpt_kind *kind;
    json_t *plain;     /* the fields that the simplest create leaves out, as they are after it */
    json_t *instance;  /* as it was last read */
    const char *label; /* of that */
    bool has_lost_one; /* a patch has changed a field that it did not name */
    json_t *fullest[HPT_ROLE_DELETE]; /* by role: the arguments of accepted writes, in order */
} hpt_field_study;

/* A value (new) as a step would draw it, without this run's namespace. */
json_t *hpt_study_as_drawn(const hpt_field_study *self, const json_t *value);

/* A field's traits, or NULL if it is not studied. */
const hpt_traits *hpt_study_traits_of(const hpt_field_study *self, const char *field);

/* An instance's fields (new) as a read shows them now, or else its list; or NULL. */
json_t *hpt_study_look_at(hpt_field_study *self, const char *label, bool in_list);

#endif
