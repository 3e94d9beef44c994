#include "clients/http/user.h"

#include "clients/http/login_keys.h"
#include "clients/http/secrets.h"
#include "clients/http/variables.h"
#include "openapi/document/path.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define OPERATION "^(?-i)(GET|POST|PUT|PATCH) \\S+$"

/* Whether a value that is sent to log in must be hidden. Hiding a user "admin" would hide paths. */
static bool is_secret(const char *key, const char *text)
{
    g_autofree char *name = hpt_name_snake(key);
    if (hpt_name_among(key, HPT_WORDS_LOGIN_PUBLIC) ||
        hpt_text_matches(HPT_PUBLIC_HEADER_PATTERN, key))
        return false;
    return hpt_text_matches(HPT_SECRET_NAME_PATTERN, name) ||
           hpt_text_matches(HPT_MAYBE_SECRET_NAME_PATTERN, name) ||
           hpt_name_has(key, HPT_WORDS_WRITE_ONLY " pass") ||
           (!strstr(text, "://") && (strchr(text, '$') || hpt_is_distinctive(text)));
}

static json_t *expand_text(hpt_client *client, const char *text, bool hides, GError **error)
{
    g_autofree char *value = hpt_variables_expand(client, text, hides, error);
    if (value && hides)
        hpt_secrets_given(client->session, value, "[secret]");
    json_t *string = value ? json_string(value) : NULL;
    if (value && !string)
        hpt_refuse(error, "a variable in it is not UTF-8");
    return string;
}

/* A copy with the variables put in. `is_sent` says that it is a part of a login's request. */
static json_t *expand(hpt_client *client, const char *key, const json_t *value, bool is_sent,
                      GError **error)
{
    if (json_is_string(value))
        return expand_text(client, json_string_value(value),
                           is_sent && is_secret(key, json_string_value(value)), error);
    if (json_is_integer(value) && is_sent && is_secret(key, "")) {
        g_autofree char *digits = hpt_json_dump(value);
        hpt_session_hide(client->session, digits, "[secret]");
    }
    json_auto_t *copy = json_deep_copy(value);
    const char *name;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        if (json_array_set_new(copy, i, expand(client, key, member, is_sent, error)))
            return NULL;
    json_object_foreach ((json_t *)value, name, member) {
        bool sends =
            is_sent || hpt_name_among(name, "body form headers clientsecret password refreshtoken");
        /* The folder is that of the settings file, whatever characters its name has. */
        if ((*key || !g_str_equal(name, "folder")) &&
            json_object_set_new(copy, name, expand(client, name, member, sends, error))) {
            g_prefix_error(error, "%s: ", name);
            return NULL;
        }
    }
    return json_incref(copy);
}

/* A variable among a command's arguments may be a password. One that holds a URL is not. */
static void hide_arguments(hpt_client *client, const json_t *given, const json_t *expanded)
{
    for (size_t i = 1; i < json_array_size(given); i++)
        if (!strstr(json_string_value(json_array_get(expanded, i)), "://"))
            g_free(hpt_variables_expand(client, json_string_value(json_array_get(given, i)), true,
                                        NULL));
}

/* Refuses all but an http(s) URL and a path that stays where it starts. */
static bool check_address(hpt_service *service, const char *key, const char *address,
                          GError **error)
{
    g_autofree char *url =
        g_strconcat(*address == '/' && address[1] != '/' ? "http://host" : "", address, NULL);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    if (uri && g_uri_get_userinfo(uri))
        return hpt_refuse(error, "%s holds a user name; give credentials under their own keys",
                          key);
    if (!uri || !hpt_text_matches("^https?://[^/?#\\s][^#\\s]*$", url) || !hpt_is_one_line(url) ||
        hpt_path_has_dot_segment(address))
        return hpt_refuse(error, "%s needs an http(s) URL, or a path that starts with /", key);
    hpt_secrets_in_url(service, url);
    return true;
}

static bool check_operation(hpt_service *service, const json_t *login, const char *name,
                            GError **error)
{
    const char *text = json_string_value(json_object_get(login, name));
    g_autofree char *key = g_strconcat("login: ", name, NULL);
    if (text && !hpt_text_matches(OPERATION, text))
        return hpt_refuse(error, "%s must be a method and a path, as in POST /login", key);
    return !text || check_address(service, key, strchr(text, ' ') + 1, error);
}

static bool is_header_word(const char *text)
{
    return !text[strspn(text, HPT_HEADER_NAME_CHARACTERS)];
}

static bool check_values(hpt_service *service, const json_t *auth, GError **error)
{
    static const char *const words[] = {"/header",
                                        "/scheme",
                                        "/login/token_header",
                                        "/login/token_cookie",
                                        "/login/csrf_cookie",
                                        "/login/csrf_header"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = json_string_value(hpt_json_at(auth, words[i])),
                   *key = strrchr(words[i], '/') + 1;
        if (word && (!is_header_word(word) || (!*word && !g_str_equal(key, "scheme"))))
            return hpt_refuse(error, "%s%s must be one word", key > words[i] + 1 ? "login: " : "",
                              key);
    }
    const json_t *login = json_object_get(auth, "login");
    const char *name, *token_url = json_string_value(hpt_json_at(auth, "/oauth2/token_url"));
    json_t *value;
    json_object_foreach (json_object_get(login, "headers"), name, value)
        if (!*name || !is_header_word(name) || !hpt_is_one_line(json_string_value(value)))
            return hpt_refuse(error, "login: headers: each must be 'Name: value', on one line");
    return (!token_url || check_address(service, "oauth2: token_url", token_url, error)) &&
           check_operation(service, login, "operation", error) &&
           check_operation(service, login, "csrf_from", error);
}

hpt_user *hpt_user_new(hpt_service *service, const json_t *auth, GError **error)
{
    json_auto_t *expanded =
        hpt_login_keys_check(auth, error) ? expand(service->client, "", auth, false, error) : NULL;
    if (!expanded || !check_values(service, expanded, error))
        return NULL;
    hide_arguments(service->client, json_object_get(auth, "command"),
                   json_object_get(expanded, "command"));
    hpt_user *user = g_new0(hpt_user, 1);
    user->service = service;
    user->headers = service->headers;
    user->auth = json_incref(expanded);
    user->refresh_token =
        g_strdup(json_string_value(hpt_json_at(expanded, "/oauth2/refresh_token")));
    user->own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&user->renewing);
    g_mutex_init(&user->lock);
    return user;
}

void hpt_user_free(hpt_user *user)
{
    json_decref(user->auth);
    g_free(user->refresh_token);
    g_free(user->failure);
    hpt_grant_clear(&user->grant);
    g_free(user->login_page);
    g_hash_table_unref(user->own);
    g_mutex_clear(&user->renewing);
    g_mutex_clear(&user->lock);
    g_free(user);
}

bool hpt_user_has_sessions(const hpt_user *user)
{
    const json_t *login = json_object_get(user->auth, "login");
    return login && !json_object_get(login, "token_at") &&
           !json_object_get(login, "token_header") && !json_object_get(login, "token_cookie");
}

unsigned hpt_user_logins(hpt_user *user)
{
    HPT_LOCKED(user);
    return user->logins;
}

void hpt_user_note_cookies(hpt_user *user, unsigned login, const hpt_reply *reply)
{
    json_auto_t *cookies = hpt_reply_new_cookies(reply);
    HPT_LOCKED(user);
    if (login == user->logins)
        json_object_update_existing(user->grant.cookies, cookies);
}

/* Where a redirect leads (new), without the query that says where to come back to; or NULL. */
static char *destination_of(const hpt_reply *reply)
{
    const char *location = hpt_json_text(reply->headers, "/location");
    return reply->status / 100 == 3 && *location ? g_strndup(location, strcspn(location, "?#;"))
                                                 : NULL;
}

void hpt_user_note_login_page(hpt_user *user, const hpt_reply *reply)
{
    HPT_LOCKED(user);
    if (!user->login_page)
        user->login_page = destination_of(reply);
}

bool hpt_user_is_sent_to_log_in(hpt_user *user, const hpt_reply *reply)
{
    g_autofree char *page = destination_of(reply);
    const char *path = strchr(hpt_json_text(user->auth, "/login/operation"), ' ');
    HPT_LOCKED(user);
    return page &&
           (g_strcmp0(page, user->login_page) == 0 || (path && g_str_has_suffix(page, path + 1)) ||
            hpt_text_matches(HPT_LOGIN_PAGE_PATTERN, page));
}
