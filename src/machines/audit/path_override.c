/* The path says which instance a write is for. A key of the body must not send it to another. */
#include "machines/audit/auditor.h"

#include "clients/http/route.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "resources/requests/address.h"

/* An id this long does not turn up in a text by chance. */
#define DISTINCTIVE 12

bool hpt_auditor_may_override_path(hpt_auditor *auditor)
{
    const hpt_operation *operation = hpt_auditor_operation(auditor);
    /* It takes two successes, and each would cost a creation or a wait as long. */
    if (auditor->setup->stage && !auditor->setup->is_repeatable)
        return false;
    return auditor->setup->writes && hpt_path_parameter_count(operation->path) && operation->body &&
           hpt_shape_as(operation->body->schema, HPT_TYPE_OBJECT);
}

static bool is_post(const hpt_auditor *auditor)
{
    return g_str_equal(auditor->setup->route->operation->method, "POST");
}

/* The nearest GET at or above an operation's path that has all of its path parameters, or NULL. */
static const hpt_route *nearest_read(const hpt_setup *setup)
{
    const hpt_operation *operation = setup->route->operation;
    g_autofree char *path = g_strdup(operation->path);
    for (size_t count = hpt_path_parameter_count(path); hpt_path_parameter_count(path) == count;
         *strrchr(path, '/') = '\0') {
        const hpt_operation *read = hpt_document_find_shape(operation->document, "GET", path);
        const hpt_route *route = read ? hpt_route_of(setup->route->service, read) : NULL;
        if (route && !hpt_route_is_excluded(route))
            return route;
    }
    return NULL;
}

static json_t *draw(hpt_choices *choices, HPT_UNUSED const json_t *model, const hpt_step *step)
{
    json_t *args = hpt_auditor_draw(choices, hpt_auditor_of(step), NULL);
    const hpt_route *read = nearest_read(hpt_auditor_of(step)->setup);
    json_object_set_new(args, "read", read ? json_string(read->name) : NULL);
    return args;
}

/* The body (new) of the instance that these arguments are for, or NULL. */
static json_t *look(hpt_target *target, const hpt_step *step, const json_t *arguments)
{
    const hpt_route *own = hpt_auditor_of(step)->setup->route;
    hpt_route *route = hpt_route_named(own->service, hpt_json_text(step->args, "/read"));
    g_autofree char *unusable = route ? hpt_route_unusable(route) : NULL;
    if (!route || unusable || !g_str_equal(route->live.method, "GET"))
        return NULL;
    json_auto_t *address = hpt_address_in(own->operation, arguments),
                *request = hpt_address_arguments(route->operation, address);
    hpt_aside aside = hpt_aside_begin(target);
    json_auto_t *response = hpt_client_call(target, &(hpt_call){route, request});
    if (target->verdict.outcome == HPT_FAIL) {
        json_decref(hpt_target_resume(target).detail);
        hpt_give_up(target, hpt_inconclusive("%s does not answer", route->live.label));
    }
    hpt_aside_end(target, aside);
    return hpt_succeeded(response) ? json_incref(json_object_get(response, "body")) : NULL;
}

/* Whether a body speaks of the instance whose path parameter `name` has this value. */
static bool names(const json_t *body, const char *name, const json_t *id)
{
    g_autofree char *text = hpt_json_dump(body);
    if (json_string_length(id) >= DISTINCTIVE)
        return text && strstr(text, json_string_value(id));
    return hpt_json_equal(json_object_get(body, name), id) ||
           hpt_json_equal(json_object_get(body, "id"), id);
}

/*
 * Puts the other instance's ids in the body, and returns the name of the last of them, or NULL. In
 * a POST such a key may be the id of what it creates, and is then left alone.
 */
static const char *aim_at(hpt_auditor *auditor, json_t *arguments, const json_t *other)
{
    const hpt_operation *operation = hpt_auditor_operation(auditor);
    const char *last = NULL;
    json_object_update_missing_new(arguments, json_pack("{s:{}}", "body"));
    for (size_t i = 0; i < hpt_path_parameter_count(operation->path); i++) {
        const char *name = operation->parameters.at[i].name;
        json_t *theirs = json_object_get(json_object_get(other, "path"), name);
        g_autofree char *pointer = hpt_pointer_below("/body", name);
        if (is_post(auditor) && hpt_setup_guards(auditor->setup, pointer, false))
            continue;
        if (!hpt_json_equal(theirs, json_object_get(json_object_get(arguments, "path"), name)) &&
            json_object_set(json_object_get(arguments, "body"), name, theirs) == 0)
            last = name;
    }
    return last;
}

/* `other` is the same request for a second instance. Observes the key that sent the write there. */
static json_t *try_with(hpt_target *target, const hpt_step *step, const json_t *other)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    const char *name = arguments ? aim_at(auditor, arguments, other) : NULL;
    if (!name)
        return NULL;
    json_auto_t *first = look(target, step, other), *before = look(target, step, other),
                *own_before = look(target, step, arguments);
    json_auto_t *response = hpt_auditor_send(target, auditor, arguments, NULL);
    json_auto_t *after = look(target, step, other), *own_after = look(target, step, arguments);
    const json_t *body = json_object_get(response, "body"),
                 *ours = json_object_get(json_object_get(arguments, "path"), name),
                 *theirs = json_object_get(json_object_get(other, "path"), name);
    /* An instance that changes by itself shows nothing, and one that was renamed has a new name. */
    bool untouched = hpt_json_equal(own_before, own_after);
    bool changed = before && hpt_json_equal(first, before) && !hpt_json_equal(before, after);
    bool shown = !is_post(auditor) && names(body, name, theirs) && !names(body, name, ours);
    bool overrode = hpt_succeeded(response) && untouched && (changed || shown);
    return json_pack("{s:i, s:s*}", "status", hpt_status(response), "key", overrode ? name : NULL);
}

static json_t *call(hpt_target *target, const hpt_step *step)
{
    hpt_target *second = hpt_scratch_new(target);
    second->scope->system = target->scope->system;
    second->scope->phase = target->scope->phase;
    json_auto_t *drawn = hpt_scope_inbound(target->scope, step->args),
                *args = hpt_scope_outbound(second->scope, drawn);
    json_auto_t *other = hpt_auditor_prepare(second, &(hpt_step){step->rule, args});
    json_auto_t *exists = other ? look(second, step, other) : NULL;
    /* The request may be what creates the instance. */
    if (!exists)
        json_decref(hpt_auditor_send(second, hpt_auditor_of(step), other, NULL));
    json_t *seen = other && !second->gave_up ? try_with(target, step, other) : NULL;
    hpt_pool_give_back(second);
    hpt_scratch_free(second, target);
    return seen;
}

static hpt_verdict check(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         const json_t *seen)
{
    const char *key = hpt_json_text(seen, "/key");
    if (!*key)
        return hpt_pass();
    g_autofree char *pointer = hpt_pointer_below("/body", key);
    json_auto_t *detail = hpt_diagnostic_detail(&(hpt_diagnostic){"redirects", pointer});
    return hpt_auditor_fail(
        HPT_CHECK_VALIDATION, detail, "a write to the instance in the path, or a 4xx", seen,
        "%s in the body sends the write to another instance than the path names", key);
}

const hpt_rule hpt_negative_path_override = {"with_other_id_in_body", draw, call, check,
                                             .takes = "request:object read:string?"};
