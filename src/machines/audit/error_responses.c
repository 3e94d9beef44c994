#include "machines/audit/error_responses.h"

#include "clients/http/response.h"
#include "engine/findings/finding.h"
#include "util/json_edit.h"
#include "util/names.h"

static json_t *diagnose(const hpt_auditor *auditor, hpt_check check, hpt_diagnostic diagnostic,
                        const char *message)
{
    const hpt_route *route = auditor->setup->route;
    json_t *entry =
        hpt_diagnostic_new(&diagnostic, hpt_check_name(check), route->live.label, message);
    json_object_set_new(entry, "service", json_string(route->service->name));
    return entry;
}

G_GNUC_PRINTF(5, 6)
static void warn(hpt_session *session, const hpt_auditor *auditor, hpt_check check,
                 hpt_diagnostic diagnostic, const char *format, ...)
{
    HPT_FORMATTED(message, format);
    json_auto_t *entry = diagnose(auditor, check, diagnostic, message);
    hpt_finding_diagnostic(session, entry);
}

/* An error may name the value itself, or a field that it lies in. */
static bool mentions(const char *text, const char *pointer)
{
    g_autofree char *folded = hpt_name_fold(text);
    g_auto(GStrv) keys = g_strsplit(pointer + 1, "/", 0);
    for (char **key = keys + 1; *key; key++) {
        g_autofree char *name = hpt_name_fold(*key);
        if (*name && strstr(folded, name))
            return true;
    }
    return !keys[1] || (!keys[2] && g_str_equal(keys[1], "[]"));
}

/* An error's keys in words (new). A key that names the parameter, or the whole body, is any key. */
static char *shape_of(const json_t *response, const char *pointer)
{
    const json_t *body = json_object_get(response, "body");
    if (!json_is_object(body))
        return g_strdup(body ? hpt_json_kind(body) : "plain text");
    json_auto_t *keys = json_array();
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)body, key, value) {
        bool field = json_object_size(body) == 1 &&
                     (json_is_array(value) || json_is_object(value)) &&
                     (strstr(pointer, key) || strstr(key, "field"));
        json_array_append_new(keys, json_string(field ? "<parameter>" : key));
    }
    json_auto_t *sorted = hpt_json_sorted(keys);
    return hpt_json_dump(sorted);
}

void hpt_warn_of_refusal(hpt_session *session, hpt_auditor *auditor, const json_t *edit,
                         const json_t *response, json_t *shapes)
{
    if (hpt_operation_is_observed(hpt_auditor_operation(auditor)))
        return;
    const hpt_violation *violation = auditor->violation;
    hpt_diagnostic diagnostic = {violation->reason, violation->pointer, violation->schema,
                                 hpt_edit_value(edit)};
    g_autofree char *name = hpt_pointer_parameter(violation->pointer),
                    *text = hpt_response_text(response);
    int status = hpt_status(response);
    if (hpt_succeeded(response))
        warn(session, auditor, HPT_CHECK_VALIDATION, diagnostic, "an invalid %s (%s) is accepted",
             name, violation->reason);
    diagnostic.reason = "refused-later";
    if (hpt_result_of(response).task_failed)
        warn(session, auditor, HPT_CHECK_VALIDATION, diagnostic,
             "an invalid %s is accepted, and only its task fails", name);
    if ((status != 400 && status != 422) || auditor->setup->shape_only)
        return;
    diagnostic.reason = "error-unnamed";
    if (!mentions(text, violation->pointer))
        warn(session, auditor, HPT_CHECK_VALIDATION, diagnostic,
             "the error for an invalid %s does not name it", name);
    g_autofree char *shape = shape_of(response, violation->pointer);
    json_t *entry = diagnose(auditor, HPT_CHECK_VALIDATION, (hpt_diagnostic){"error-shape"},
                             "its error responses have the shape");
    json_object_set_new(entry, "shape", json_string(shape));
    hpt_add_once(shapes, entry);
}

void hpt_warn_of_unauthenticated(hpt_session *session, hpt_auditor *auditor, const json_t *response)
{
    int status = hpt_status(response);
    if (status && !hpt_is_denial(status))
        warn(session, auditor, HPT_CHECK_AUTH, (hpt_diagnostic){"other-refusal"},
             "an unauthenticated caller gets %d, and not 401 or 403", status);
}
