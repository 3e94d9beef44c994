#include "clients/http/route_check.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/route.h"
#include "openapi/document/path.h"

#define NO_SUCH_PATH "/hpt-no/hpt-such/hpt-route"

static bool reads(const hpt_route *route)
{
    return g_str_equal(route->live.method, "GET");
}

static bool is_marked(const hpt_route *route, const char *label)
{
    return json_is_true(json_object_get(route->operation->raw, label));
}

/* The path parameter of an expensive operation may be the name of what it creates. */
static bool misses_its_target(const hpt_route *route)
{
    size_t known = strstr(route->live.path, "{system_account_id}") != NULL;
    return hpt_path_parameter_count(route->live.path) > known &&
           !is_marked(route, "x-hpt-expensive");
}

static json_t *arguments_for(const hpt_route *route)
{
    const hpt_settings *settings = &route->service->client->settings;
    const char *account =
        hpt_settings_text(settings, "HIPPOTHESIS_SYSTEM_ACCOUNT_ID", "/account_id");
    const char *index = hpt_settings_text(settings, "HIPPOTHESIS_INDEX_NAME", "/index_name");
    json_auto_t *path_parameters = hpt_path_parameters(route->live.path);
    json_auto_t *known = json_pack("{s:s*, s:s*}", "system_account_id", account, "index_name",
                                   reads(route) ? index : NULL);
    json_t *path = json_object();
    for (size_t i = 0; i < json_array_size(path_parameters); i++) {
        const char *path_parameter = json_string_value(json_array_get(path_parameters, i));
        if (json_object_set(path, path_parameter, json_object_get(known, path_parameter)) != 0)
            json_object_set_new(path, path_parameter,
                                json_sprintf("hpt-%08x-probe", g_random_int()));
    }
    return json_pack("{s:o, s:o*}", "path", path, "body",
                     route->operation->body ? json_array() : NULL);
}

/* The response (new) at this path, without what would tell two refusals of one kind apart. */
static json_t *answer_at(const hpt_route *route, const char *path, const json_t *arguments)
{
    /* Not a whole copy: another worker may be marking the route as proven. */
    hpt_route other = {route->service, route->operation, route->live, .to_live = route->to_live};
    other.live.path = path;
    const char *credential = is_marked(route, "x-hpt-auth-sensitive") ? "" : NULL;
    json_auto_t *parts =
        hpt_auth_parts(route->service, route->operation, route->scheme, credential);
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
    if (hpt_service_unready(route->service, route->scheme) ||
        !(reads(route) || misses_its_target(route) || route->operation->body_required))
        return HPT_ROUTE_UNKNOWN;
    json_auto_t *arguments = arguments_for(route),
                *answer = answer_at(route, route->live.path, arguments);
    int status = hpt_status(answer);
    if (status == 405)
        return HPT_ROUTE_ABSENT;
    if (!status || status >= 500 || status == 429)
        return HPT_ROUTE_UNKNOWN;

    /* Middleware, or a catch-all, answers for a longer path as it does for this one. */
    g_autofree char *longer = g_strconcat(route->live.path, NO_SUCH_PATH, NULL);
    json_auto_t *beneath = status >= 300 ? answer_at(route, longer, arguments) : NULL;
    if (!hpt_json_equal(answer, beneath)) {
        g_atomic_int_set(&route->proven, true);
        return HPT_ROUTE_PRESENT;
    }
    json_auto_t *nowhere = status == 404 ? answer_at(route, NO_SUCH_PATH, arguments) : NULL;
    return hpt_json_equal(answer, nowhere) ? HPT_ROUTE_ABSENT : HPT_ROUTE_UNKNOWN;
}
