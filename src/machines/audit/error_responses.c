#include "machines/audit/error_responses.h"

#include "engine/findings/finding.h"
#include "util/json_edit.h"
#include "util/names.h"

G_GNUC_PRINTF(5, 6)
static void warn(hpt_session *session, const hpt_auditor *auditor, hpt_check check,
                 hpt_diagnostic diagnostic, const char *format, ...)
{
    const hpt_route *route = auditor->setup->route;
    HPT_FORMATTED(message, format);
    json_auto_t *entry =
        hpt_diagnostic_new(&diagnostic, hpt_check_name(check), route->live.label, message);
    json_object_set_new(entry, "service", json_string(route->service->name));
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
    const hpt_violation *violation = auditor->violation;
    hpt_diagnostic diagnostic = {violation->reason, violation->pointer, violation->schema,
                                 hpt_edit_value(edit)};
    g_autofree char *name = hpt_pointer_parameter(violation->pointer),
                    *text = hpt_response_text(response);
    int status = hpt_status(response);
    if (hpt_succeeded(response))
        warn(session, auditor, HPT_CHECK_VALIDATION, diagnostic,
             "an invalid %s (%s) is let through", name, violation->reason);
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
    hpt_add_once(shapes, json_string(shape));
}

void hpt_warn_of_unauthenticated(hpt_session *session, hpt_auditor *auditor, const json_t *response)
{
    int status = hpt_status(response);
    if (status && status != 401 && status != 403)
        warn(session, auditor, HPT_CHECK_AUTH, (hpt_diagnostic){"other-refusal"},
             "an unauthenticated caller gets %d, and not 401 or 403", status);
}

/* Errors may have optional keys, so one list of keys may hold the other. */
static bool is_like(const char *one, const char *other)
{
    json_auto_t *left = hpt_json_parse(one, strlen(one), NULL),
                *right = hpt_json_parse(other, strlen(other), NULL);
    size_t shared = 0;
    for (size_t i = 0; i < json_array_size(left); i++)
        shared += hpt_json_contains(right, json_array_get(left, i));
    return g_str_equal(one, other) ||
           (shared && shared == MIN(json_array_size(left), json_array_size(right)));
}

void hpt_warn_of_error_shapes(hpt_session *session, hpt_auditor *auditor, const json_t *shapes,
                              const json_t *all)
{
    const char *usual = NULL, *shape;
    json_t *count;
    json_object_foreach ((json_t *)all, shape, count)
        if (!usual || json_integer_value(count) > json_integer_value(json_object_get(all, usual)))
            usual = shape;
    for (size_t i = 0; (shape = json_string_value(json_array_get(shapes, i))); i++)
        if (usual && !is_like(shape, usual))
            warn(session, auditor, HPT_CHECK_VALIDATION, (hpt_diagnostic){"error-shape"},
                 "an error has the shape %s, where most have %s", shape, usual);
}
