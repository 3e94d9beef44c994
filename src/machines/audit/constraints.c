/* A request with one constraint broken must get a 4xx. */
#include "machines/audit/auditor.h"

/* The violation that an edit was drawn for, or NULL. */
static const hpt_violation *violation_of(hpt_auditor *auditor, const json_t *edit)
{
    const GPtrArray *violations = hpt_auditor_violations(auditor);
    for (guint i = 0; i < violations->len; i++) {
        const hpt_violation *violation = violations->pdata[i];
        if (g_str_equal(violation->pointer, hpt_json_text(edit, "/breaks")) &&
            g_str_equal(violation->reason, hpt_json_text(edit, "/reason")))
            return violation;
    }
    return NULL;
}

/* The detail (new) of a finding about an edit. */
static json_t *detail_of(hpt_auditor *auditor, const json_t *edit, const char *reason)
{
    const hpt_violation *violation = violation_of(auditor, edit);
    return hpt_diagnostic_detail(&(hpt_diagnostic){reason, hpt_json_text(edit, "/breaks"),
                                                   violation ? violation->schema : NULL,
                                                   hpt_edit_value(edit)});
}

static json_t *draw_broken(hpt_choices *choices, HPT_UNUSED const json_t *model,
                           const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    g_auto(hpt_edits) edits = {0};
    json_t *args = hpt_auditor_draw(choices, auditor, &edits);
    json_t *edit = hpt_auditor_edit(&edits, auditor->violation, args);
    hpt_assume(choices, edit);
    json_object_set_new(args, "edit", edit);
    return args;
}

/* A 5xx is the edit's doing only if the request without it gets none. */
static json_t *send_broken(hpt_target *target, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    json_t *response = hpt_auditor_send_broken(target, auditor, arguments,
                                               json_object_get(step->args, "edit"), NULL);
    if (!hpt_is_failure(response) || auditor->setup->shape_only)
        return response;
    hpt_aside aside = hpt_aside_begin(target);
    json_auto_t *control = hpt_auditor_send(target, auditor, arguments, NULL);
    hpt_aside_end(target, aside);
    if (hpt_is_failure(control))
        g_clear_pointer(&response, hpt_json_free);
    return response;
}

static hpt_verdict check_broken(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const json_t *edit = json_object_get(step->args, "edit");
    const hpt_violation *violation = violation_of(auditor, edit);
    bool tolerated = (violation && violation->lenient) ||
                     hpt_operation_is_observed(hpt_auditor_operation(auditor));
    if (!hpt_is_failure(seen) && (!hpt_succeeded(seen) || tolerated))
        return hpt_pass();
    json_auto_t *detail = detail_of(auditor, edit, hpt_json_text(edit, "/reason"));
    return hpt_auditor_fail(HPT_CHECK_VALIDATION, detail, "a 4xx", seen,
                            "a request with an invalid %s (%s) %s",
                            hpt_json_text(detail, "/parameter"), hpt_json_text(edit, "/reason"),
                            hpt_succeeded(seen) ? "is accepted" : "makes the server fail");
}

const hpt_rule hpt_negative_broken = {"broken", draw_broken, send_broken, check_broken,
                                      .takes = "request:object edit:object"};

/* Every way to break the value that the auditor's violation is about. */
static json_t *draw_ignored(hpt_choices *choices, HPT_UNUSED const json_t *model,
                            const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const GPtrArray *violations = hpt_auditor_violations(auditor);
    g_auto(hpt_edits) edits = {0};
    json_t *args = hpt_auditor_draw(choices, auditor, &edits), *all = json_array();
    for (guint i = 0; i < violations->len; i++) {
        const hpt_violation *violation = violations->pdata[i];
        if (g_str_equal(violation->pointer, auditor->violation->pointer) && !violation->lenient &&
            !g_str_equal(violation->reason, "missing"))
            json_array_append_new(all, hpt_auditor_edit(&edits, violation, args));
    }
    /* Many handlers read a query's "x" as 0 or false, and so as if it were not there. */
    hpt_assume(choices, json_array_size(all) > (size_t)auditor->violation->as_text);
    json_object_set_new(args, "edits", all);
    return args;
}

/* Returns the last response if each was a success and said just what the valid request's did. */
static json_t *send_ignored(hpt_target *target, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    json_auto_t *control = hpt_auditor_send(target, auditor, arguments, NULL);
    const json_t *edits = json_object_get(step->args, "edits");
    bool same =
        hpt_succeeded(control) && json_object_get(control, "body") && json_array_size(edits);
    for (size_t i = 0; same && i < json_array_size(edits); i++) {
        json_auto_t *response =
            hpt_auditor_send_broken(target, auditor, arguments, json_array_get(edits, i), NULL);
        same = hpt_json_equal(response, control);
    }
    return same ? json_incref(control) : NULL;
}

static hpt_verdict check_ignored(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    if (!hpt_succeeded(seen))
        return hpt_pass();
    json_auto_t *detail =
        detail_of(hpt_auditor_of(step), hpt_json_at(step->args, "/edits/0"), "never-read");
    return hpt_auditor_fail(
        HPT_CHECK_VALIDATION, detail, "a 4xx", seen,
        "%s seems never to be read: no invalid value is refused, or changes the response",
        hpt_json_text(detail, "/parameter"));
}

const hpt_rule hpt_negative_ignored = {"ignored", draw_ignored, send_ignored, check_ignored,
                                       .takes = "request:object edits:array"};
