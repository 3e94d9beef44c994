/* An auditor as a machine, and what its negative tests draw. */
#include "machines/audit/auditor.h"

#include "clients/http/auth.h"
#include "clients/http/declarations.h"
#include "engine/choices/choices.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"

#define VARIANTS 1000000

hpt_auditor *hpt_auditor_of(const hpt_step *step)
{
    return (hpt_auditor *)step->rule->data;
}

static json_t *definition(const hpt_machine *machine, HPT_UNUSED const json_t *rule_names)
{
    return hpt_setup_definition(((const hpt_auditor *)machine)->setup);
}

static void *set_up(hpt_target *target)
{
    return ((const hpt_auditor *)target->scope->machine)->setup->shared->pool;
}

hpt_machine *hpt_auditor_new(const hpt_setup *setup)
{
    static const hpt_rule *const tests[HPT_NEGATIVE_TESTS] = {
        &hpt_negative_valid,         &hpt_negative_broken,           &hpt_negative_ignored,
        &hpt_negative_no_credential, &hpt_negative_wrong_credential, &hpt_negative_path_override,
        &hpt_negative_precedence,
    };
    hpt_auditor *auditor = g_new0(hpt_auditor, 1);
    auditor->setup = setup;
    auditor->name = g_strconcat(HPT_AUDITOR_PREFIX, setup->route->name, NULL);
    for (int i = 0; i < HPT_NEGATIVE_TESTS; i++) {
        auditor->rules[i] = *tests[i];
        /* There is no model for a write to change, so to the engine every negative test reads. */
        auditor->rules[i].reads = true;
        auditor->rules[i].expensive = setup->expensive;
        auditor->rules[i].data = auditor;
    }
    auditor->machine = (hpt_machine){auditor->name,     HPT_RULES(auditor->rules),
                                     .set_up = set_up,  .tear_down = hpt_pool_give_back,
                                     .stateless = true, .definition = definition};
    return &auditor->machine;
}

void hpt_auditor_free(hpt_machine *machine)
{
    hpt_auditor *auditor = (hpt_auditor *)machine;
    g_clear_pointer(&auditor->violations, g_ptr_array_unref);
    g_clear_pointer(&auditor->parameters, g_array_unref);
    g_free(auditor->name);
    g_free(auditor);
}

static void add_parameters(GArray *parameters, const hpt_operation *operation, bool in_path)
{
    for (size_t i = 0; i < operation->parameters.count; i++)
        if ((operation->parameters.at[i].in == HPT_IN_PATH) == in_path)
            g_array_append_vals(parameters, &operation->parameters.at[i], 1);
}

/*
 * Arguments are spelled as the catalog has them. So the path stays the catalog's, and so does all
 * of an operation whose fields are respelled.
 */
const hpt_operation *hpt_auditor_operation(hpt_auditor *auditor)
{
    const hpt_route *route = auditor->setup->route;
    if (auditor->parameters)
        return &auditor->declared;
    const hpt_operation *own = route->operation, *live = hpt_route_mounted(route);
    if (!live || live->document != route->service->live || live->skip ||
        hpt_operation_is_observed(live) || hpt_route_is_respelled(route) ||
        !hpt_route_in_catalog(route))
        live = own;
    auditor->parameters = g_array_new(FALSE, FALSE, sizeof(hpt_parameter));
    add_parameters(auditor->parameters, own, true);
    add_parameters(auditor->parameters, live, false);
    auditor->declared = *live;
    auditor->declared.path = own->path;
    auditor->declared.parameters =
        (hpt_parameters){auditor->parameters->len, (hpt_parameter *)auditor->parameters->data};
    return &auditor->declared;
}

const GPtrArray *hpt_auditor_violations(hpt_auditor *auditor)
{
    if (auditor->violations)
        return auditor->violations;
    auditor->violations = hpt_violations_of(hpt_auditor_operation(auditor));
    /* What the user gives takes the place of the drawn value, so an invalid one is never sent. */
    g_autoptr(GPtrArray) given = hpt_auth_parts(auditor->setup->route, NULL);
    for (guint i = auditor->violations->len; i-- > 0;) {
        const hpt_parameter *of = ((hpt_violation *)auditor->violations->pdata[i])->parameter;
        if (of && hpt_auth_has(given, of->in, of->name))
            g_ptr_array_remove_index(auditor->violations, i);
    }
    return auditor->violations;
}

static const hpt_shape *body_of(const hpt_operation *operation)
{
    return hpt_shape_of(operation->body ? operation->body->schema : NULL);
}

/* Turns the catalog's request into the one that a reader of the live document would send. */
static void conform(hpt_choices *choices, hpt_auditor *auditor, json_t *request)
{
    const hpt_operation *own = auditor->setup->route->operation,
                        *live = hpt_auditor_operation(auditor);
    const hpt_shape *ours = body_of(own), *theirs = body_of(live);
    json_t *body = json_object_get(request, "body");
    for (size_t i = 0; i < own->parameters.count; i++) {
        const hpt_parameter *each = &own->parameters.at[i];
        if (!hpt_parameters_find(&live->parameters, each->in, each->name))
            json_object_del(json_object_get(request, hpt_location_names[each->in]), each->name);
    }
    for (size_t i = 0; i < live->parameters.count; i++) {
        const hpt_parameter *each = &live->parameters.at[i];
        if (each->required && !hpt_parameters_find(&own->parameters, each->in, each->name))
            hpt_arguments_put(request, each,
                              hpt_draw_value(choices, each->schema, each->name, NULL));
    }
    for (size_t i = 0; theirs->field_count && i < ours->field_count; i++)
        if (!hpt_shape_field(theirs, ours->fields[i].name))
            json_object_del(body, ours->fields[i].name);
    for (size_t i = 0; i < theirs->field_count; i++) {
        const hpt_field *field = &theirs->fields[i];
        if (field->required && !hpt_shape_field(ours, field->name) &&
            !hpt_shape_of(field->schema)->read_only)
            json_object_set_new(body, field->name,
                                hpt_draw_value(choices, field->schema, field->name,
                                               &(hpt_draw_options){.prefix = HPT_NAMESPACE}));
    }
}

json_t *hpt_auditor_draw(hpt_choices *choices, hpt_auditor *auditor, hpt_edits *edits)
{
    int64_t variant = hpt_draw_int(choices, 0, VARIANTS);
    json_auto_t *drawn = hpt_setup_draw(auditor->setup, choices);
    json_t *request = json_deep_copy(drawn);
    if (!auditor->setup->shape_only)
        conform(choices, auditor, request);
    if (edits) {
        edits->random = variant ? hpt_random_new((uint64_t)variant, 0) : NULL;
        edits->choices = variant ? hpt_choices_random(edits->random) : hpt_choices_scripted(NULL);
    }
    return json_pack("{s:o}", "request", request);
}

void hpt_edits_clear(hpt_edits *edits)
{
    g_clear_pointer(&edits->choices, hpt_choices_free);
    g_clear_pointer(&edits->random, hpt_random_free);
}

json_t *hpt_auditor_edit(hpt_edits *edits, const hpt_violation *violation, const json_t *args)
{
    json_t *edit = hpt_violation_draw(edits->choices, violation, json_object_get(args, "request"));
    json_object_update_new(
        edit, json_pack("{s:s, s:s}", "breaks", violation->pointer, "reason", violation->reason));
    return edit;
}

hpt_verdict hpt_auditor_fail(hpt_check check, const json_t *detail, const char *expected,
                             const json_t *response, const char *format, ...)
{
    HPT_FORMATTED(message, format);
    hpt_verdict verdict =
        hpt_expect(NULL, json_string(expected), hpt_response_summary(response), "%s", message);
    json_object_update(verdict.detail, (json_t *)detail);
    return hpt_as(check, verdict);
}
