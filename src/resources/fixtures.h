/*
 * For a step that sends one operation of any document: the instances that must exist first. A
 * fixture is one instance of a resource, and its label is the resource's name, or "book#2" for a
 * second book. A request that leads an instance to a state is a fixture too, named for its
 * operation.
 */
#ifndef HPT_RESOURCES_FIXTURES_H
#define HPT_RESOURCES_FIXTURES_H

#include "resources/client.h"

/* Seconds before a new fixture is looked for again. Each pause is twice the last, up to its lag. */
#define HPT_FIRST_PAUSE 0.02

#include <hippothesis/choices.h>

/*
 * Why the operation, or a create that it needs, may be sent only to a disposable target (new); or
 * NULL.
 */
char *hpt_fixtures_unsafe(const hpt_resources *resources, const hpt_part *part);

/* Pure. The arguments of each fixture that the operation needs, by label and in order (new). */
json_t *hpt_fixtures_draw(hpt_choices *choices, const hpt_resources *resources,
                          const hpt_part *part, const json_t *values, bool disposable);

/* Creates them. Returns NULL, or why one could not be created (new). */
char *hpt_fixtures_create(hpt_target *target, hpt_service *service, const hpt_resources *resources,
                          const json_t *fixtures);

/*
 * hpt_instance_arguments() and hpt_instance_send(), for the fixtures that were created. The call
 * has its route. `makes` is the label for what it makes, or NULL. A billed one is counted.
 */
json_t *hpt_fixtures_arguments(hpt_target *target, hpt_service *service, const hpt_part *part,
                               const json_t *drawn);
json_t *hpt_fixtures_send(hpt_target *target, const hpt_resources *resources, const hpt_part *part,
                          hpt_call call, const char *makes);

#endif
