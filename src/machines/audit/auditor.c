/* An auditor as a machine, and what its probes draw. */
#include "machines/audit/auditor.h"

#include "clients/http/route.h"
#include "engine/choices/choices.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"

#define VARIANTS 1000000

hpt_exam *hpt_exam_of(const hpt_step *step)
{
    return (hpt_exam *)step->rule->data;
}

static json_t *definition(const hpt_machine *machine, HPT_UNUSED const json_t *rule_names)
{
    return hpt_setup_definition(((const hpt_exam *)machine)->setup);
}

hpt_machine *hpt_auditor_new(const hpt_setup *setup)
{
    static const hpt_rule *const probes[HPT_PROBES] = {
        &hpt_probe_valid,         &hpt_probe_broken,           &hpt_probe_ignored,
        &hpt_probe_no_credential, &hpt_probe_wrong_credential, &hpt_probe_redirect,
        &hpt_probe_twins,
    };
    hpt_exam *exam = g_new0(hpt_exam, 1);
    exam->setup = setup;
    exam->name = g_strconcat(HPT_AUDITOR_PREFIX, setup->route->name, NULL);
    for (int i = 0; i < HPT_PROBES; i++) {
        exam->rules[i] = *probes[i];
        /* There is no model for a write to change, so to the engine every probe reads. */
        exam->rules[i].reads = true;
        exam->rules[i].expensive = setup->expensive;
        exam->rules[i].data = exam;
    }
    exam->machine = (hpt_machine){exam->name, HPT_RULES(exam->rules), .stateless = true,
                                  .definition = definition};
    return &exam->machine;
}

void hpt_auditor_free(hpt_machine *machine)
{
    hpt_exam *exam = (hpt_exam *)machine;
    g_clear_pointer(&exam->breaches, g_ptr_array_unref);
    g_clear_pointer(&exam->parameters, g_array_unref);
    g_free(exam->refusal);
    g_free(exam->name);
    g_free(exam);
}

static void add_parameters(GArray *parameters, const hpt_operation *operation, bool in_path)
{
    for (size_t i = 0; i < operation->parameters.count; i++)
        if ((operation->parameters.at[i].in == HPT_IN_PATH) == in_path)
            g_array_append_vals(parameters, &operation->parameters.at[i], 1);
}

/*
 * Arguments are spelled as the catalog has them. So the path stays the catalog's, and so does all
 * of an operation whose fields the settings respell.
 */
const hpt_operation *hpt_exam_operation(hpt_exam *exam)
{
    const hpt_route *route = exam->setup->route;
    if (exam->parameters)
        return &exam->declared;
    const hpt_operation *own = route->operation, *live = hpt_route_mounted(route);
    if (!live || live->document != route->service->live || live->skip || route->to_live ||
        g_str_equal(hpt_route_evidence(route), "live"))
        live = own;
    exam->parameters = g_array_new(FALSE, FALSE, sizeof(hpt_parameter));
    add_parameters(exam->parameters, own, true);
    add_parameters(exam->parameters, live, false);
    exam->declared = *live;
    exam->declared.path = own->path;
    exam->declared.parameters =
        (hpt_parameters){exam->parameters->len, (hpt_parameter *)exam->parameters->data};
    return &exam->declared;
}

const GPtrArray *hpt_exam_breaches(hpt_exam *exam)
{
    if (!exam->breaches)
        exam->breaches = hpt_breaches_of(hpt_exam_operation(exam));
    return exam->breaches;
}

static const hpt_shape *body_of(const hpt_operation *operation)
{
    return hpt_shape_of(operation->body ? operation->body->schema : NULL);
}

/* Turns the catalog's request into the one that a reader of the live document would send. */
static void conform(hpt_choices *choices, hpt_exam *exam, json_t *request)
{
    const hpt_operation *own = exam->setup->route->operation, *live = hpt_exam_operation(exam);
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

json_t *hpt_exam_draw(hpt_choices *choices, hpt_exam *exam, hpt_edits *edits)
{
    int64_t variant = hpt_draw_int(choices, 0, VARIANTS);
    json_auto_t *drawn = hpt_setup_draw(exam->setup, choices);
    json_t *request = json_deep_copy(drawn);
    if (!exam->setup->shape_only)
        conform(choices, exam, request);
    edits->random = variant ? hpt_random_new((uint64_t)variant, 0) : NULL;
    edits->choices = variant ? hpt_choices_random(edits->random) : hpt_choices_scripted(NULL);
    return json_pack("{s:o}", "request", request);
}

void hpt_edits_clear(hpt_edits *edits)
{
    g_clear_pointer(&edits->choices, hpt_choices_free);
    g_clear_pointer(&edits->random, hpt_random_free);
}

json_t *hpt_exam_edit(hpt_edits *edits, const hpt_breach *breach, const json_t *args)
{
    json_t *edit = hpt_breach_draw(edits->choices, breach, json_object_get(args, "request"));
    json_object_update_new(
        edit, json_pack("{s:s, s:s}", "breaks", breach->pointer, "reason", breach->reason));
    return edit;
}

hpt_verdict hpt_exam_fail(hpt_check check, const json_t *detail, const char *expected,
                          const json_t *response, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    hpt_verdict verdict =
        hpt_expect(NULL, json_string(expected), hpt_response_summary(response), "%s", message);
    json_object_update(verdict.detail, (json_t *)detail);
    return hpt_as(check, verdict);
}
