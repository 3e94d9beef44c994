/* Filling the path of an operation, and reading an id back out of one. */
#ifndef HPT_RESOURCES_REQUESTS_ADDRESS_H
#define HPT_RESOURCES_REQUESTS_ADDRESS_H

#include "clients/http/client.h"
#include "resources/description/description.h"

/* Puts the values of an address into the first path parameters of an operation's arguments. */
void hpt_address_fill(json_t *arguments, const hpt_operation *operation, const json_t *address);

/* Arguments (new) that have only those. */
json_t *hpt_address_arguments(const hpt_operation *operation, const json_t *address);

/* The address (new) in an operation's arguments, up to the first path parameter that they lack. */
json_t *hpt_address_in(const hpt_operation *operation, const json_t *arguments);

/* The address (new) of an instance under its parent's; with no id, the start of that. */
json_t *hpt_address_under(const hpt_resource *resource, const json_t *home, json_t *id);

/* An address's last value (borrowed), or NULL. */
json_t *hpt_address_id(const json_t *address);

/* The name of an operation's last path parameter. It must have one. */
const char *hpt_id_parameter(const hpt_operation *operation);

/* The id (new) in a URL or path that ends in a path of this template, or NULL. */
json_t *hpt_id_in_location(const char *location, const char *path);

/*
 * Fills a route's path parameters from the values of the same name, and with what the service's
 * presets imply. If `rest_is_query`, other values go into the query, unless they are declared as
 * headers or cookies.
 */
void hpt_path_fill(hpt_target *target, const hpt_route *route, json_t *arguments,
                   const json_t *values, bool rest_is_query);

/* Arguments (new) from the `params` and `body` of an hpt_request, both borrowed. */
json_t *hpt_flat_arguments(hpt_target *target, const hpt_route *route, const json_t *params,
                           const json_t *body);

#endif
