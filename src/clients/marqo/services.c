#include "clients/marqo/services.h"

#include "clients/http/auth.h"
#include "clients/marqo/login.h"
#include "clients/marqo/nearest_route.h"
#include "clients/marqo/phases.h"
#include "util/likeness.h"
#include "util/names.h"

#define KEY "HIPPOTHESIS_API_KEY"
#define TOKEN "HIPPOTHESIS_ADMIN_TOKEN"
#define IN_COMMON                                                                    \
    .billed = "index fork", .user_data = "documents searchconfig collectionsconfig", \
    .nearest_routes = hpt_nearest_routes, .meaning = hpt_phase_meaning,              \
    .activity = hpt_index_activity

static bool names_an_account(const char *name)
{
    return hpt_name_has(name, "account");
}

static bool names_an_index(const char *name)
{
    return hpt_name_among(name, "index indexname");
}

static const hpt_preset presets[] = {
    {"system_account_id", "HIPPOTHESIS_SYSTEM_ACCOUNT_ID", "/account_id", names_an_account},
    {"index_name", "HIPPOTHESIS_INDEX_NAME", "/index_name", names_an_index, true,
     "the existing index"},
    {NULL},
};

const char *hpt_account_id(hpt_target *target)
{
    return hpt_preset_required(target, &presets[0]);
}

const char *hpt_existing_index(hpt_target *target)
{
    return hpt_preset_required(target, &presets[1]);
}

static void add_key(hpt_service *service, GPtrArray *parts)
{
    g_ptr_array_add(parts, hpt_auth_header_from(service, "X-API-Key", "", KEY));
}

/* search_proxy's pages disagree on the header for its key. */
static void add_key_twice(hpt_service *service, GPtrArray *parts)
{
    add_key(service, parts);
    g_ptr_array_add(parts, hpt_auth_header_from(service, "Authorization", "Bearer ", KEY));
}

static void add_token(hpt_service *service, GPtrArray *parts)
{
    g_ptr_array_add(parts, hpt_auth_header_from(service, "Authorization", "Bearer ", TOKEN));
}

static const hpt_login proxy_key = {"apiKey", KEY, .add_parts = add_key_twice},
                       controller_key = {"apiKey", KEY, .add_parts = add_key},
                       admin_token = {"bearer", TOKEN, .add_parts = add_token};

/* What search_proxy does not answer itself, it passes to an admin server. */
static bool is_a_read(const hpt_route *route)
{
    if (!hpt_route_in_catalog(route))
        return hpt_operation_only_reads(route->operation);
    return !hpt_agreeing_name(json_object_get(route->operation->raw, "tags"), "admin_proxy");
}

/* search_proxy's reads name their index in a header too. */
static json_t *index_id_header(const hpt_route *route, const json_t *arguments)
{
    const char *account = hpt_preset_value(route->service->client, &presets[0]);
    const char *index = hpt_json_text(arguments, "/path/index_name");
    if (!account || !*index || !is_a_read(route))
        return NULL;
    g_autofree char *id = g_strjoin("-", account, index, NULL),
                    *escaped = g_uri_escape_string(id, NULL, FALSE);
    return json_pack("{s:s}", "x-marqo-index-id", escaped);
}

const hpt_service_kind hpt_marqo_services[] = {
    {"search_proxy", "HIPPOTHESIS_SEARCH_PROXY_URL", "http://localhost:9005", .has_catalog = true,
     (const hpt_login *const[]){&proxy_key, NULL}, presets, .headers = index_id_header, IN_COMMON},
    {"controller", "HIPPOTHESIS_CONTROLLER_URL", "http://localhost:9002", "/api/schema/",
     .has_catalog = true, (const hpt_login *const[]){&hpt_django_login, &controller_key, NULL},
     presets, hpt_django_login_keys, IN_COMMON},
    {"admin_lambda", "HIPPOTHESIS_ADMIN_LAMBDA_URL", NULL, "/openapi.json", .has_catalog = true,
     (const hpt_login *const[]){&admin_token, NULL}, presets, IN_COMMON},
    {NULL},
};

json_t *hpt_marqo_deadlines(void)
{
    return json_pack("{s:i, s:i, s:i, s:i, s:i, s:i, s:i}", "default", 120, "lifecycle", 1800,
                     "fork", 1800, "cleanup", 1800, "merchandising", 660, "stream", 120, "modify",
                     30);
}

const char *hpt_image_url(const hpt_client *client)
{
    const char *url = hpt_settings_text(&client->settings, "HIPPOTHESIS_IMAGE_URL", "/image_url");
    return url ? url : HPT_NO_IMAGE;
}
