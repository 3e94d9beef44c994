/*
 * The resource client: create, address, send and list, for the instances of described resources.
 * A run knows each instance that it made by a label, to which the instance's address is bound.
 */
#ifndef HPT_RESOURCES_CLIENT_H
#define HPT_RESOURCES_CLIENT_H

#include "clients/http/client.h"
#include "resources/description/description.h"
#include "resources/requests/result.h"

/* One request. Everything is borrowed. */
typedef struct hpt_resource_request {
    hpt_service *service;
    const hpt_part *part;
    const char *owner;        /* the label of the instance whose address starts the path, or NULL */
    const json_t *references; /* labels by place, for hpt_part_references() */
    const char *makes;        /* the label for what a create or a copy makes */
    bool tries_id_reuse;      /* later steps may want to write to what it makes after a delete */
    const json_t *response;   /* see hpt_creation */
} hpt_resource_request;

/* An instance's address (borrowed). Without one, the step is left out. */
const json_t *hpt_instance_address(hpt_target *target, const char *label);

/* Its entry in the ledger (new), or NULL. */
json_t *hpt_instance_entry(hpt_target *target, const char *label);

/* Whether a write may name it. hpt_instance_send() asks that itself of its own run's instances. */
bool hpt_instance_is_ours(hpt_target *target, const char *label);

/* How many holdings the run had before that of an instance which it has made. */
guint hpt_instance_place(hpt_target *target, const char *label);

/* A field (borrowed) as the instance's create returned or sent it; for "", its id. Or NULL. */
const json_t *hpt_instance_value(hpt_target *target, const char *label, const char *field);

/* The drawn arguments (new) with the owner's address and the ids that they refer to put in. */
json_t *hpt_instance_arguments(hpt_target *target, const hpt_resource_request *request,
                               const json_t *drawn);

/*
 * Sends the call, whose route it supplies, and returns the observation (new), or NULL as hpt_send()
 * does. What the request may create is in the ledger first, and after a 202 it waits for the task.
 */
json_t *hpt_instance_send(hpt_target *target, const hpt_resource_request *request, hpt_call call);

/* Deletes an instance that a step has made beside its own. Returns whether that was accepted. */
bool hpt_instance_remove(hpt_target *target, const hpt_resource_request *made);

/* The observation (new) of a list, walked `size` items at a time, or with 0 in the fewest pages. */
json_t *hpt_instance_list(hpt_target *target, const hpt_resource_request *request,
                          const json_t *arguments, json_int_t size);

#endif
