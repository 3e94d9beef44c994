/*
 * Routes that sign people up, in or out get requests that cannot work: no credential, and nothing
 * in the fields that they require. All that this shows is that the route is there and says no.
 */
#include "machines/stateless/strategy.h"

#include "openapi/jsonschema/shape.h"
#include "resources/send.h"

static json_t *required_fields(const hpt_operation *operation)
{
    const hpt_shape *shape =
        operation->body ? hpt_shape_as(operation->body->schema, HPT_TYPE_OBJECT) : NULL;
    json_t *names = json_array();
    for (size_t i = 0; shape && i < shape->field_count; i++)
        if (shape->fields[i].required && !hpt_shape_of(shape->fields[i].schema)->read_only)
            json_array_append_new(names, json_string(shape->fields[i].name));
    return names;
}

static bool must_be_refused(const hpt_operation *operation)
{
    json_auto_t *required = required_fields(operation);
    return json_array_size(required);
}

static void plan(hpt_setup *setup)
{
    const hpt_operation *operation = setup->route->operation;
    setup->shape_only = true;
    if (strchr(operation->path, '{'))
        hpt_setup_skip(setup, "it is auth-sensitive, and its path could name a real user");
    else if (!g_str_equal(operation->method, "GET") && !must_be_refused(operation))
        hpt_setup_needs_disposable(setup,
                                   "it is auth-sensitive, and even an empty request may work");
}

/* Some of the required fields as null, and always one left out. */
static json_t *draw(const hpt_setup *setup, hpt_choices *choices)
{
    const hpt_operation *operation = setup->route->operation;
    json_auto_t *required = required_fields(operation);
    size_t count = json_array_size(required), missing = count ? hpt_draw_index(choices, count) : 0;
    json_t *body = operation->body ? json_object() : NULL;
    for (size_t i = 0; i < count; i++)
        if (i != missing && hpt_draw_bool(choices, 0.5))
            json_object_set_new(body, json_string_value(json_array_get(required, i)), json_null());
    return json_pack("{s:o*}", "body", body);
}

static json_t *prepare(HPT_UNUSED hpt_target *target, HPT_UNUSED const hpt_setup *setup,
                       const json_t *args)
{
    return json_deep_copy(args);
}

static json_t *send(hpt_target *target, const hpt_setup *setup, hpt_call call)
{
    call.credential = "";
    call.aims_at_refusal = must_be_refused(setup->route->operation);
    return hpt_send_call(target, &call, NULL);
}

static hpt_verdict check(const hpt_setup *setup, const json_t *response)
{
    if (!must_be_refused(setup->route->operation) ||
        hpt_operation_is_observed(setup->route->operation))
        return hpt_pass();
    return hpt_as(HPT_CHECK_VALIDATION,
                  hpt_expect("/status", json_string("a 4xx"), hpt_response_summary(response),
                             "a body without a required field should be refused"));
}

const hpt_strategy hpt_auth_sensitive_strategy = {plan, draw, prepare, send, .check = check};
