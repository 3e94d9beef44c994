#include "clients/http/route_check.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/readiness.h"
#include "clients/http/response.h"
#include "openapi/document/path.h"

#define NO_SUCH_PATH "/hpt-no/hpt-such/hpt-route"

static bool reads(const hpt_route *route)
{
    return g_str_equal(route->live.method, "GET");
}

/* Only a read gets a preset that names an instance. */
static const hpt_preset *preset_for(const hpt_route *route, const char *name)
{
    for (const hpt_preset *each = route->service->kind->presets; each && each->parameter; each++)
        if (g_str_equal(each->parameter, name) && (reads(route) || !each->is_instance))
            return each;
    return NULL;
}

/* The path parameter of an expensive operation may be the name of what it creates. */
static bool misses_its_target(const hpt_route *route)
{
    json_auto_t *names = hpt_path_parameters(route->live.path);
    size_t known = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        known += preset_for(route, json_string_value(json_array_get(names, i))) != NULL;
    return json_array_size(names) > known &&
           !hpt_operation_is_marked(route->operation, "x-hpt-expensive");
}

static json_t *arguments_for(const hpt_route *route)
{
    json_auto_t *names = hpt_path_parameters(route->live.path);
    json_t *path = json_object();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const hpt_preset *preset = preset_for(route, name);
        const char *value = preset ? hpt_preset_value(route->service->client, preset) : NULL;
        json_object_set_new(path, name,
                            value ? json_string(value)
                                  : json_sprintf("hpt-%08x-probe", g_random_int()));
    }
    return json_pack("{s:o, s:o*}", "path", path, "body",
                     route->operation->body ? json_array() : NULL);
}

/* The response (new) at this path, without what would tell two refusals of one kind apart. */
static json_t *response_at(const hpt_route *route, const char *path, const json_t *arguments)
{
    /* Not a whole copy: another worker may be marking the route as proven. */
    hpt_route other = {route->service, route->operation, route->live,
                       .translation = route->translation};
    other.live.path = path;
    const char *credential =
        hpt_operation_is_marked(route->operation, "x-hpt-auth-sensitive") ? "" : NULL;
    g_autoptr(GPtrArray) parts = hpt_auth_parts(route, credential);
    g_auto(hpt_reply) reply = hpt_exchange_housekeeping(&other, arguments, parts);
    const char *type = hpt_json_text(reply.headers, "/content-type");
    g_autofree char *text = g_utf8_make_valid(reply.status ? reply.body->str : "", -1);
    g_autoptr(GRegex) varying = g_regex_new("/[^\\s\"']*|[\\w-]*\\d[\\w-]*", 0, 0, NULL);
    g_autofree char *gist = g_regex_replace_literal(varying, text, -1, 0, "", 0, NULL);
    return json_pack("{s:i, s:s, s:s}", "status", reply.status, "type", type, "gist",
                     strstr(type, "html") ? "" : gist);
}

hpt_presence hpt_route_check(hpt_route *route)
{
    if (hpt_service_unready(route->service, route->login) ||
        !(reads(route) || misses_its_target(route) || route->operation->body_required))
        return HPT_ROUTE_UNKNOWN;
    json_auto_t *arguments = arguments_for(route),
                *response = response_at(route, route->live.path, arguments);
    int status = hpt_status(response);
    if (status == 405)
        return HPT_ROUTE_ABSENT;
    if (!status || status >= 500 || status == 429)
        return HPT_ROUTE_UNKNOWN;

    /* Middleware, or a catch-all, answers for a longer path as it does for this one. */
    g_autofree char *longer = g_strconcat(route->live.path, NO_SUCH_PATH, NULL);
    json_auto_t *beneath = status >= 300 ? response_at(route, longer, arguments) : NULL;
    if (!hpt_json_equal(response, beneath)) {
        g_atomic_int_set(&route->proven, true);
        return HPT_ROUTE_PRESENT;
    }
    json_auto_t *nowhere = status == 404 ? response_at(route, NO_SUCH_PATH, arguments) : NULL;
    return hpt_json_equal(response, nowhere) ? HPT_ROUTE_ABSENT : HPT_ROUTE_UNKNOWN;
}
