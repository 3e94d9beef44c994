/* Reading back what each write sent, to learn what a resource's fields do. */
#ifndef HPT_MACHINES_LEARN_FIELDS_H
#define HPT_MACHINES_LEARN_FIELDS_H

#include "machines/learn/field_study.h"
#include "machines/learn/lessons.h"

/* A study of one resource; NULL if its instances cannot be read. */
hpt_field_study *hpt_field_study_new(hpt_learner *learner, const hpt_resource *resource);

/* Ends it with the experiments that its readings call for, and learns from them all. */
void hpt_field_study_end(hpt_field_study *self);

/* Call before an attempt whose trial goes to hpt_field_study_add(). */
void hpt_field_study_prepare(hpt_field_study *self, const hpt_attempt *attempt);

/*
 * Reads back what an accepted attempt wrote. Returns false if the instance cannot be read any more;
 * it is then no longer the fixture.
 */
bool hpt_field_study_add(hpt_field_study *self, const hpt_attempt *attempt, const hpt_trial *trial);

/* All of that for one attempt. Returns whether it was accepted. */
bool hpt_field_study_write(hpt_field_study *self, const hpt_attempt *attempt);

/* Whether a write of this role has been seen to store a value in a field. */
bool hpt_field_study_stores(const hpt_field_study *self, hpt_role role, const char *field);

/* Forgets what those writes have shown of the field. */
void hpt_field_study_forget(hpt_field_study *self, hpt_role role, const char *field);

/* The instance (borrowed) as it was last read, or NULL. */
const json_t *hpt_field_study_instance(const hpt_field_study *self);

/* The steps that make an instance, send it these values by place, and read it. */
hpt_lead hpt_write_lead(const hpt_attempt *write, const json_t *values);

/* A bit for each role whose request has every field that a read shows, or another write's fields.
 */
unsigned hpt_roles_with_shared_schemas(const hpt_resource *resource);

/* The same with a second write before the read, which is of the first instance that was made. */
hpt_lead hpt_writes_lead(const hpt_attempt *write, const json_t *values, const hpt_attempt *second);

#endif
