#include "resources/requests/preconditions.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "resources/requests/address.h"
#include "util/json_pointer.h"
#include "util/text.h"
#include "util/words.h"

#define PRECONDITION_REQUIRED 428

const hpt_parameter *hpt_header_of(const hpt_operation *operation, const char *name)
{
    return operation ? hpt_parameters_find(&operation->parameters, HPT_IN_HEADER, name) : NULL;
}

static const hpt_parameter *key_header_of(const hpt_operation *operation)
{
    for (size_t i = 0; operation && i < operation->parameters.count; i++) {
        const hpt_parameter *each = &operation->parameters.at[i];
        if (each->in == HPT_IN_HEADER && hpt_text_matches(HPT_IDEMPOTENCY_PATTERN, each->name))
            return each;
    }
    return NULL;
}

/* Not from the seed: a server remembers a key for longer than a run lasts. */
static json_t *new_key_for(const hpt_schema *schema)
{
    g_autofree char *uuid = g_uuid_string_random();
    return json_stringn(uuid, MIN(strlen(uuid), hpt_shape_of(schema)->length.max));
}

static json_t *new_key(const hpt_parameter *header)
{
    return new_key_for(header ? header->schema : NULL);
}

bool hpt_is_idempotency_key(const hpt_resource *resource, const char *name)
{
    return hpt_text_matches(HPT_IDEMPOTENCY_PATTERN, name) ||
           (resource && g_str_equal(name, resource->idempotency_input));
}

hpt_input hpt_idempotency_input(const hpt_part *part)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input)
        if ((input->is_field || g_str_has_prefix(input->place, "/query/")) &&
            hpt_schema_means(input->schema, HPT_TYPE_STRING) &&
            hpt_is_idempotency_key(part->resource, input->name))
            return *input;
    return (hpt_input){0};
}

void hpt_put_new_key(const hpt_part *part, json_t *arguments, bool only_if_drawn)
{
    hpt_input key = hpt_idempotency_input(part);
    if (key.place && (!only_if_drawn || hpt_json_at(arguments, key.place)))
        hpt_json_put(arguments, key.place, new_key_for(key.schema));
}

const char *hpt_idempotency_header(const hpt_part *part)
{
    const hpt_parameter *declared = key_header_of(part->operation);
    return declared ? declared->name : part->resource->idempotency_header;
}

json_t *hpt_idempotency_key_for(const hpt_part *part)
{
    return json_pack("{s:o}", hpt_idempotency_header(part),
                     new_key(key_header_of(part->operation)));
}

/* The read of what a write goes to: at its own path, or for an action at its instance's. */
static hpt_route *read_for(const hpt_route *write)
{
    const hpt_operation *operation = write->operation;
    const char *last =
        g_str_equal(operation->method, "POST") ? strrchr(operation->path, '}') : NULL;
    g_autofree char *path = last ? g_strndup(operation->path, (size_t)(last + 1 - operation->path))
                                 : g_strdup(operation->path),
                    *label = g_strconcat("GET ", path, NULL);
    if (!operation->document)
        return hpt_route_named(write->service, label);
    const hpt_operation *read = hpt_document_find_shape(operation->document, "GET", path);
    return read ? hpt_route_of(write->service, read) : NULL;
}

/* The tag (new) of what a write goes to; "*" if no read gives one. */
static json_t *current_tag(const hpt_target *target, const hpt_call *write)
{
    hpt_route *route = read_for(write->route);
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up,
                        .as_other_user = target->as_other_user};
    json_auto_t *address = hpt_address_in(write->route->operation, write->arguments),
                *arguments = route ? hpt_address_arguments(route->operation, address) : NULL,
                *response = route ? hpt_client_call(&aside, &(hpt_call){route, arguments}) : NULL;
    hpt_target_clear(&aside);
    const char *tag = hpt_json_text(response, HPT_TAG_IN_HEADER);
    tag = *tag ? tag : hpt_json_text(response, HPT_TAG_IN_BODY);
    return json_string(*tag && hpt_fits_a_header(tag) ? tag : "*");
}

json_t *hpt_send_write(hpt_target *target, const hpt_call *call)
{
    if (call->is_verbatim || target->gave_up)
        return hpt_client_call(target, call);
    const hpt_operation *operation = call->route->operation;
    const hpt_parameter *key = key_header_of(operation),
                        *condition = hpt_header_of(operation, "If-Match");
    json_auto_t *headers = call->headers ? json_deep_copy(call->headers) : json_object();
    hpt_call full = *call;
    full.headers = headers;
    if (key && !json_object_get(headers, key->name) &&
        (key->required || json_object_get(json_object_get(call->arguments, "header"), key->name)))
        json_object_set_new(headers, key->name, new_key(key));
    if (condition && condition->required && !json_object_get(headers, "If-Match"))
        json_object_set_new(headers, "If-Match", current_tag(target, call));
    json_auto_t *response = hpt_client_call(target, &full);
    if (hpt_status(response) != PRECONDITION_REQUIRED || json_object_get(headers, "If-Match"))
        return json_incref(response);
    json_object_set_new(headers, "If-Match", current_tag(target, call));
    return hpt_client_call(target, &full);
}
