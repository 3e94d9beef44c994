#include "resources/requests/address.h"

#include "clients/http/readiness.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"

/* The names come from the path, since a route that no document declares has no parameters. */
void hpt_address_fill(json_t *arguments, const hpt_operation *operation, const json_t *address)
{
    json_auto_t *names = hpt_path_parameters(operation->path);
    for (size_t i = 0; i < MIN(json_array_size(names), json_array_size(address)); i++)
        json_object_set(hpt_object_under(arguments, "path"),
                        json_string_value(json_array_get(names, i)), json_array_get(address, i));
}

json_t *hpt_address_arguments(const hpt_operation *operation, const json_t *address)
{
    json_t *arguments = json_pack("{s:{}}", "path");
    hpt_address_fill(arguments, operation, address);
    return arguments;
}

json_t *hpt_address_in(const hpt_operation *operation, const json_t *arguments)
{
    json_t *address = json_array(), *path = json_object_get(arguments, "path");
    json_auto_t *names = hpt_path_parameters(operation->path);
    for (size_t i = 0; i < json_array_size(names) && i == json_array_size(address); i++)
        json_array_append(address,
                          json_object_get(path, json_string_value(json_array_get(names, i))));
    return address;
}

json_t *hpt_address_id(const json_t *address)
{
    return json_array_get(address, json_array_size(address) - 1);
}

const char *hpt_id_parameter(const hpt_operation *operation)
{
    return operation->parameters.at[hpt_path_parameter_count(operation->path) - 1].name;
}

json_t *hpt_id_in_location(const char *location, const char *path)
{
    json_auto_t *names = hpt_path_parameters(path);
    for (const char *at = location; (at = strchr(at, '/')); at++) {
        json_auto_t *values = hpt_path_match(path, at);
        if (values)
            return json_incref(json_object_get(values, hpt_json_text(hpt_address_id(names), "")));
    }
    return NULL;
}

static bool has_path_parameter(const hpt_operation *operation, const char *name)
{
    g_autofree char *braced = g_strconcat("{", name, "}", NULL);
    return strstr(operation->path, braced);
}

/* The parameter outside the path that has this name. One that is not declared is in the query. */
static hpt_parameter place_of(const hpt_operation *operation, const char *name)
{
    for (hpt_location in = HPT_IN_QUERY; in < HPT_LOCATIONS; in++) {
        const hpt_parameter *declared = hpt_parameters_find(&operation->parameters, in, name);
        if (declared)
            return *declared;
    }
    return (hpt_parameter){name, HPT_IN_QUERY};
}

void hpt_path_fill(hpt_target *target, const hpt_route *route, json_t *arguments,
                   const json_t *values, bool rest_is_query)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)values, name, value) {
        bool in_path = has_path_parameter(route->operation, name);
        hpt_parameter place =
            in_path ? (hpt_parameter){name, HPT_IN_PATH} : place_of(route->operation, name);
        if (in_path || rest_is_query)
            hpt_arguments_put(arguments, &place, json_incref(value));
    }
    /* The live path, since a rebinding may add one, and meeting the service may rebind it. */
    if (hpt_route_is_guess(route) && !hpt_route_is_excluded(route))
        hpt_service_unready(route->service, NULL);
    for (const hpt_preset *preset = route->service->kind->presets; preset && preset->parameter;
         preset++)
        if (!preset->is_instance && has_path_parameter(&route->live, preset->parameter) &&
            !json_object_get(json_object_get(arguments, "path"), preset->parameter))
            hpt_arguments_put(arguments, &(hpt_parameter){preset->parameter, HPT_IN_PATH},
                              json_string(hpt_preset_required(target, preset)));
}

json_t *hpt_flat_arguments(hpt_target *target, const hpt_route *route, const json_t *params,
                           const json_t *body)
{
    json_t *arguments = json_pack("{s:O*}", "body", body);
    hpt_path_fill(target, route, arguments, params, true);
    return arguments;
}

json_t *hpt_address_under(const hpt_resource *resource, const json_t *home, json_t *id)
{
    json_t *address = json_array();
    size_t kept = hpt_path_parameter_count(resource->path) - 1;
    for (size_t i = json_array_size(home) - kept; i < json_array_size(home); i++)
        json_array_append(address, json_array_get(home, i));
    json_array_append(address, id);
    return address;
}
