#include "clients/http/record.h"

#include "clients/http/auth.h"
#include "clients/http/forms.h"
#include "clients/http/other_user.h"
#include "clients/http/response.h"
#include "util/json_edit.h"

#define OUR_VARIABLE "$HIPPOTHESIS_"

char *hpt_record_variable(const hpt_auth_part *part, bool as_other_user)
{
    const char *own = strchr(part->shell, '$');
    if (own && g_str_has_prefix(own, OUR_VARIABLE))
        return g_strdup(own);
    g_autofree char *kind = g_ascii_strup(hpt_location_names[part->in], -1),
                    *name = g_ascii_strup(part->name, -1);
    return g_strconcat(OUR_VARIABLE, as_other_user ? "OTHER_" : "", kind, "_",
                       g_strcanon(name, HPT_ALPHANUMERIC, '_'), NULL);
}

/* A part in words (new), as "Authorization: Bearer $HIPPOTHESIS_TOKEN" or "?key=$HIPPOTHESIS_KEY".
 */
static json_t *credential_of(const hpt_auth_part *part, bool as_other_user)
{
    g_autofree char *variable = part->shell ? hpt_record_variable(part, as_other_user) : NULL,
                    *value = variable ? g_strdup_printf("%.*s%s", (int)strcspn(part->shell, "$"),
                                                        part->shell, variable)
                                      : g_strdup(part->value);
    return part->in == HPT_IN_QUERY    ? json_sprintf("?%s=%s", part->name, value)
           : part->in == HPT_IN_COOKIE ? json_sprintf("Cookie: %s=%s", part->name, value)
                                       : json_sprintf("%s: %s", part->name, value);
}

/* What a login of the service's own gives is left to the program, which logs in itself. */
static void add_credentials(json_t *exchange, const hpt_route *route, const GPtrArray *parts,
                            bool as_other_user, bool logs_in)
{
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        bool is_logins = route->login && route->login->describe && part->shell &&
                         !strstr(part->shell, logs_in ? OUR_VARIABLE "HEADER" : OUR_VARIABLE);
        bool is_origin = !part->shell && g_str_has_prefix(part->value, route->service->url);
        if (is_origin)
            json_array_append_new(hpt_array_under(exchange, "credentials"),
                                  json_sprintf("%s: $BASE/", part->name));
        else if (!is_logins)
            json_array_append_new(hpt_array_under(exchange, "credentials"),
                                  credential_of(part, as_other_user));
    }
    if (!logs_in)
        return;
    json_array_append_new(hpt_array_under(exchange, "credentials"), json_string("login"));
    json_object_set_new(exchange, "login", route->login->describe(route->service));
}

static json_t *headers_of(const hpt_wire *wire, const GPtrArray *parts)
{
    json_auto_t *headers = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (wire->headers, name, value)
        if (!hpt_auth_has(parts, HPT_IN_HEADER, name) &&
            !(wire->content_type && g_ascii_strcasecmp(name, "Content-Type") == 0))
            json_object_set(headers, name, value);
    if (!hpt_auth_has(parts, HPT_IN_HEADER, "Content-Type"))
        hpt_set_text(headers, "Content-Type", wire->content_type);
    return json_object_size(headers) ? json_incref(headers) : NULL;
}

static void add_presets(json_t *exchange, const hpt_service *service, const hpt_wire *wire)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++) {
        const char *value = hpt_preset_value(service->client, each);
        g_autofree char *headers = value && wire->headers ? hpt_json_dump(wire->headers) : NULL;
        if (value && (strstr(wire->target, value) || (headers && strstr(headers, value)) ||
                      (wire->content_type && strstr(wire->body, value))))
            hpt_set_text(hpt_object_under(exchange, "presets"), each->variable, value);
    }
}

static json_t *request_of(const hpt_route *route, const hpt_wire *wire, const GPtrArray *parts,
                          const char *credential, bool as_other_user)
{
    const hpt_service *service = route->service;
    const char *user = as_other_user ? "other" : credential && !*credential ? "none" : NULL;
    json_t *request =
        json_pack("{s:s, s:s, s:s*, s:s*}", "method", wire->method, "path", wire->target, "service",
                  hpt_service_is_api(service) ? NULL : service->name, "user", user);
    json_object_set_new(request, "headers", headers_of(wire, parts));
    add_credentials(request, route, parts, as_other_user,
                    !credential && route->login && route->login->describe);
    add_presets(request, service, wire);
    return request;
}

static json_t *origin_of(const hpt_service *service)
{
    const char *host = strstr(service->url, "://") + strlen("://");
    return json_stringn(service->url, (size_t)(host - service->url) + strcspn(host, "/"));
}

void hpt_record_exchange(hpt_target *target, const hpt_call *call, const hpt_wire *wire,
                         const GPtrArray *parts, const json_t *response)
{
    hpt_journal *journal = target->journal ? target->journal : hpt_journal_current();
    if (!journal || target->cleaning_up)
        return;
    const hpt_route *route = call->route;
    json_t *exchange = request_of(route, wire, parts, call->credential, target->as_other_user);
    bool is_safe = hpt_method_is_safe(wire->method),
         writes = !is_safe && !call->only_reads && !journal->only_reads &&
                  !hpt_operation_only_reads(route->operation);
    /* It may be any bytes, until the exchange is made fit to save. */
    if (wire->content_type)
        json_object_set_new(exchange, "body", json_stringn_nocheck(wire->body, wire->length));
    json_object_update_new(
        exchange,
        json_pack("{s:i, s:O*, s:O*, s:O*, s:s, s:s*, s:s, s:o, s:o*, s:o*, s:o*, s:o*}", "status",
                  hpt_status(response), "response_headers", json_object_get(response, "headers"),
                  "response", json_object_get(response, "body"), "response_text",
                  json_object_get(response, "text"), "operation", hpt_route_tally(route)->operation,
                  "credential", call->credential, "run", target->scope->of_instances, "origin",
                  origin_of(route->service), "writes", writes ? json_true() : NULL, "reads",
                  writes || is_safe ? NULL : json_true(), "aside",
                  target->journal ? NULL : json_true(), "at_once",
                  target->at_once ? json_true() : NULL));
    json_decref(target->recorded);
    target->recorded = json_incref(exchange);
    if (writes) {
        json_decref(target->recorded_write);
        target->recorded_write = json_incref(exchange);
    }
    hpt_journal_add(journal, exchange);
}

json_t *hpt_record_unsent(hpt_route *route, const json_t *arguments, bool as_other_user)
{
    json_auto_t *live = hpt_route_arguments(route, arguments);
    g_autoptr(hpt_wire) wire = hpt_wire_new(&route->live, live, NULL);
    if (!wire)
        return NULL;
    g_autoptr(GPtrArray) parts =
        as_other_user ? hpt_other_user_parts(route) : hpt_auth_parts(route, NULL);
    json_t *request = request_of(route, wire, parts, NULL, as_other_user);
    if (wire->content_type)
        hpt_set_text(request, "body_text", wire->body);
    return request;
}
