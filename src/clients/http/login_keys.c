#include "clients/http/login_keys.h"

#include "util/keys.h"

static const hpt_key auth_keys[] = {
    {"oauth2", JSON_OBJECT}, {"login", JSON_OBJECT},
    {"command", JSON_ARRAY}, {"folder", JSON_STRING},
    {"header", JSON_STRING}, {"scheme", JSON_STRING},
    {"lifetime", JSON_REAL}, {NULL},
};

static const hpt_key oauth2_keys[] = {
    {"token_url", JSON_STRING, true},
    {"client_id", JSON_STRING},
    {"client_secret", JSON_STRING},
    {"client_auth", JSON_STRING},
    {"username", JSON_STRING},
    {"password", JSON_STRING},
    {"refresh_token", JSON_STRING},
    {"scope", JSON_STRING},
    {"form", JSON_OBJECT},
    {NULL},
};

static const hpt_key login_keys[] = {
    {"operation", JSON_STRING, true},
    {"body", JSON_OBJECT},
    {"form", JSON_OBJECT},
    {"headers", JSON_OBJECT},
    {"token_at", JSON_STRING},
    {"token_header", JSON_STRING},
    {"token_cookie", JSON_STRING},
    {"csrf_from", JSON_STRING},
    {"csrf_cookie", JSON_STRING},
    {"csrf_header", JSON_STRING},
    {NULL},
};

static int count(const json_t *section, const char *one, const char *another, const char *third)
{
    return !!json_object_get(section, one) + !!json_object_get(section, another) +
           (third && json_object_get(section, third));
}

static bool check_pair(const json_t *section, const char *one, const char *other, GError **error)
{
    return count(section, one, other, NULL) != 1 ||
           hpt_refuse(error, "give both %s and %s, or neither", one, other);
}

static bool check_oauth2(const json_t *oauth2, GError **error)
{
    if (!hpt_json_check_keys(oauth2, oauth2_keys, error) ||
        !check_pair(oauth2, "username", "password", error))
        return false;
    if (!json_object_get(oauth2, "client_id") &&
        (json_object_get(oauth2, "client_secret") ||
         !count(oauth2, "username", "refresh_token", NULL)))
        return hpt_refuse(error, "\"client_id\" is missing");
    const char *way = json_string_value(json_object_get(oauth2, "client_auth"));
    return !way || g_str_equal(way, "basic") || g_str_equal(way, "body") ||
           hpt_refuse(error, "client_auth must be basic or body");
}

static bool check_login(const json_t *login, GError **error)
{
    if (!hpt_json_check_keys(login, login_keys, error) ||
        !check_pair(login, "csrf_cookie", "csrf_header", error))
        return false;
    if (count(login, "body", "form", NULL) > 1)
        return hpt_refuse(error, "give body or form, and not both");
    if (count(login, "token_at", "token_header", "token_cookie") > 1)
        return hpt_refuse(error, "give only one of token_at, token_header and token_cookie");
    const char *pointer = hpt_json_text(login, "/token_at"), *name;
    if (*pointer && *pointer != '/')
        return hpt_refuse(error, "token_at must be a JSON pointer, such as /data/token");
    json_t *value;
    json_object_foreach (json_object_get(login, "headers"), name, value)
        if (!json_string_length(value))
            return hpt_refuse(error, "headers: %s must be text; put it in quotes", name);
    return true;
}

static bool check_command(const json_t *command, GError **error)
{
    for (size_t i = 0; i < json_array_size(command); i++)
        if (!json_is_string(json_array_get(command, i)))
            return hpt_refuse(error, "item %zu must be text; put it in quotes", i + 1);
    return *hpt_json_text(command, "/0") ||
           hpt_refuse(error, "give a program and its arguments, as in [./print-token, staging]");
}

static const struct {
    const char *key;
    bool (*check)(const json_t *section, GError **error);
} ways[] = {{"oauth2", check_oauth2}, {"login", check_login}, {"command", check_command}};

bool hpt_login_keys_check(const json_t *auth, GError **error)
{
    if (json_is_string(json_object_get(auth, "command")))
        return hpt_refuse(error, "command must be a list, as in [./print-token, staging], since "
                                 "no shell splits it into words");
    if (!hpt_json_check_keys(auth, auth_keys, error))
        return false;
    if (count(auth, "oauth2", "login", "command") != 1)
        return hpt_refuse(error, "give exactly one of oauth2, login and command");
    if (json_object_get(auth, "folder") && !json_object_get(auth, "command"))
        return hpt_refuse(error, "folder is only for a command");
    const json_t *lifetime = json_object_get(auth, "lifetime");
    if (lifetime && json_number_value(lifetime) <= 0)
        return hpt_refuse(error, "lifetime must be a number of seconds, above 0");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        const json_t *section = json_object_get(auth, ways[i].key);
        if (section && !ways[i].check(section, error)) {
            g_prefix_error(error, "%s: ", ways[i].key);
            return false;
        }
    }
    return true;
}
