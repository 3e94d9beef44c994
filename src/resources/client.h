/*
 * Requests to instances of inferred resources. A run knows each instance that it made by a label,
 * to which the instance's address is bound.
 */
#ifndef HPT_RESOURCES_CLIENT_H
#define HPT_RESOURCES_CLIENT_H

#include "clients/http/client.h"
#include "resources/description.h"

#include <hippothesis/choices.h>

/* The view whose deadline bounds the wait for a task. */
#define HPT_TASK_VIEW "task"

/* Whether it signs people up, in or out: by its label, or else by the words of its path. */
bool hpt_operation_is_auth_sensitive(const hpt_operation *operation);

/*
 * Why a request may be sent only to a disposable target (new), or NULL: it writes to something that
 * the run did not create, makes something that the run could not delete, is auth-sensitive, or is
 * labelled as having effects outside the service.
 */
char *hpt_part_unsafe(const hpt_part *part);

/*
 * Valid arguments (new) for an operation, without what hpt_instance_arguments() fills in. Names
 * start with HPT_NAMESPACE, and no field that would move the instance is drawn. `values` may be
 * NULL. `plain` arguments have no optional parameter, and seldom an optional field, so few servers
 * refuse them.
 */
json_t *hpt_part_draw(hpt_choices *choices, const hpt_part *part, const json_t *values, bool plain);

/* The field of its body that takes the instance's id, or "". */
const char *hpt_part_id_field(const hpt_part *part);

/* One request. Everything is borrowed. */
typedef struct hpt_resource_request {
    hpt_service *service;
    const hpt_part *part;
    const char *owner;        /* the label of the instance whose address starts the path, or NULL */
    const json_t *references; /* labels by field, for hpt_part_references() */
    const char *makes;        /* the label for what a create or a copy makes */
} hpt_resource_request;

/* The drawn arguments (new) with the owner's address and the ids that they refer to put in. */
json_t *hpt_instance_arguments(hpt_target *target, const hpt_resource_request *request,
                               const json_t *drawn);

/*
 * Sends the call, whose route and undo it supplies, and returns the response as hpt_send() does.
 * What the request may create is in the ledger first. After a 202 it waits for the task, and adds
 * it as "task", with "refused": true if it failed. A new instance's address is added as "address".
 */
json_t *hpt_instance_send(hpt_target *target, const hpt_resource_request *request, hpt_call call);

/* Whether a response says that the request was carried out. */
bool hpt_carried_out(const json_t *response);

/* An instance's address (borrowed). Without one, the step is left out. */
const json_t *hpt_instance_address(hpt_target *target, const char *label);

/* Puts the values of an address into the first path parameters of an operation's path. */
void hpt_address_fill(json_t *arguments, const hpt_operation *operation, const json_t *address);

#endif
