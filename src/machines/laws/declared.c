#include "machines/laws/declared.h"

#include "clients/http/route.h"
#include "engine/run/side_faults.h"
#include "machines/check_response.h"
#include "util/json_edit.h"

/* A longer value is left to the finding's `observed`. */
#define LONGEST_VALUE_TOLD 40
/* Where a run keeps the fields that took an invalid value. No label has a space. */
#define EXCUSED "invalid fields"

/* The last step of a sequence is one of many, so its message says which operation it was. */
static void reword(json_t *fault, const hpt_operation *operation)
{
    const char *path = hpt_json_text(fault, "/path");
    if (!g_str_has_prefix(path, "/body")) {
        json_object_set_new(
            fault, "message",
            json_sprintf("%s: %s", operation->label, hpt_json_text(fault, "/message")));
        return;
    }
    const char *place = g_str_has_prefix(path, "/body/") ? path + strlen("/body/") : "body";
    const json_t *value = json_object_get(fault, "observed");
    g_autofree char *text = value ? hpt_json_dump(value) : NULL;
    bool is_told = text && strlen(text) <= LONGEST_VALUE_TOLD;
    json_object_set_new(fault, "message",
                        json_sprintf("%s returned %s%s%s%s, but its schema says that it %s",
                                     operation->label,
                                     is_told ? ""
                                     : value ? "a wrong "
                                             : "no ",
                                     place, is_told ? " = " : "", is_told ? text : "",
                                     hpt_json_text(fault, "/expected")));
}

/* An invalid value that was accepted is the audit's finding, and may come back for all of a run. */
static void excuse(hpt_scope *scope, const char *field)
{
    HPT_LOCKED(scope);
    json_array_append_new(hpt_array_under(scope->ids, EXCUSED), json_string(field));
}

static bool is_excused(hpt_scope *scope, const json_t *fault)
{
    g_auto(GStrv) names = g_strsplit(hpt_json_text(fault, "/path"), "/", 0);
    json_t *field;
    size_t i;
    HPT_LOCKED(scope);
    json_array_foreach (json_object_get(scope->ids, EXCUSED), i, field)
        if (g_strv_length(names) > 2 &&
            g_strv_contains((const char *const *)names + 2, json_string_value(field)))
            return true;
    return false;
}

static void check_one(hpt_target *target, const hpt_route *route, const json_t *response)
{
    hpt_verdict verdict =
        hpt_succeeded(response) ? hpt_check_content(route->operation, response) : hpt_pass();
    if (verdict.outcome == HPT_PASS && verdict.detail)
        hpt_session_warn(target->scope->session, "%s", hpt_json_text(verdict.detail, "/message"));
    json_auto_t *faults = json_pack("[O*]", verdict.outcome == HPT_FAIL ? verdict.detail : NULL);
    json_array_extend(faults, json_object_get(verdict.detail, "beside"));
    json_object_del(verdict.detail, "beside");
    json_t *fault;
    size_t i;
    json_array_foreach (faults, i, fault) {
        reword(fault, route->operation);
        if (!is_excused(target->scope, fault))
            hpt_target_side_fault(target, hpt_route_tally(route), hpt_status(response),
                                  (hpt_verdict){HPT_FAIL, verdict.check, json_incref(fault)});
    }
    hpt_verdict_clear(&verdict);
}

void hpt_check_declared(hpt_target *target, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_route *route = hpt_route_of(data->service, data->part.operation);
    const char *invalid = hpt_json_text(step->args, "/" HPT_INVALID_FIELD);
    json_t *page;
    size_t i;
    if (*invalid && hpt_status(seen) / 100 != 4)
        excuse(target->scope, invalid);
    /* Such a response is only what the request came to. */
    if (data->instead)
        return;
    check_one(target, route, seen);
    json_array_foreach (data->part.role == HPT_ROLE_LIST ? hpt_result_of(seen).later : NULL, i,
                        page)
        check_one(target, route, page);
}
