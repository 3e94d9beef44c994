#include "clients/http/login_oauth2.h"

#include "clients/http/login_request.h"
#include "clients/http/response.h"

/* A path starts at the scheme, host and port of the base URL. */
static char *token_url(const hpt_user *user)
{
    const char *given = hpt_json_text(user->auth, "/oauth2/token_url"), *base = user->service->url,
               *path = strchr(strstr(base, "://") + strlen("://"), '/');
    size_t origin = *given != '/' ? 0 : path ? (size_t)(path - base) : strlen(base);
    return g_strdup_printf("%.*s%s", (int)origin, base, given);
}

static void copy_key(json_t *form, const json_t *oauth2, const char *key)
{
    json_object_set(form, key, json_object_get(oauth2, key));
}

/* RFC 6749 has both halves escaped, unlike Basic elsewhere. */
static hpt_auth_part *basic_part(hpt_user *user, const json_t *oauth2)
{
    g_autofree char *id = g_uri_escape_string(hpt_json_text(oauth2, "/client_id"), NULL, FALSE),
                    *secret =
                        g_uri_escape_string(hpt_json_text(oauth2, "/client_secret"), NULL, FALSE),
                    *pair = g_strconcat(id, ":", secret, NULL),
                    *encoded = g_base64_encode((const guchar *)pair, strlen(pair)),
                    *value = g_strconcat("Basic ", encoded, NULL);
    hpt_session_hide(user->service->client->session, encoded, "[secret]");
    return hpt_auth_part_new(HPT_IN_HEADER, "Authorization", value, NULL);
}

/* Sets `blames_client` if the server may have refused only the way that the client named itself. */
static hpt_grant ask(hpt_user *user, const json_t *fields, bool in_body, bool *blames_client)
{
    const json_t *oauth2 = json_object_get(user->auth, "oauth2");
    json_auto_t *form = json_deep_copy(fields);
    g_autoptr(GPtrArray) parts = hpt_auth_parts_new();
    if (in_body) {
        copy_key(form, oauth2, "client_id");
        copy_key(form, oauth2, "client_secret");
    } else {
        g_ptr_array_add(parts, basic_part(user, oauth2));
    }
    g_autofree char *url = token_url(user), *source = g_strconcat("POST ", url, NULL);
    hpt_login_request request = {"POST", url, form, &hpt_login_form, parts};
    g_auto(hpt_reply) reply = hpt_login_send(user, &request);
    json_auto_t *body = hpt_login_body(&reply);
    const char *error = hpt_json_text(body, "/error");
    *blames_client = (reply.status == 400 || reply.status == 422 || hpt_is_denial(reply.status)) &&
                     !g_str_equal(error, "invalid_grant") && !g_str_equal(error, "invalid_scope");
    if (!hpt_is_2xx(reply.status) || *error)
        return hpt_login_refused(user, &request, &reply);
    return hpt_grant_of_token(user->service->client->session, hpt_json_text(body, "/access_token"),
                              body, source);
}

/* Servers must take the client's secret by Basic, but some take it only in the body. */
static hpt_grant ask_either_way(hpt_user *user, const json_t *fields)
{
    const json_t *oauth2 = json_object_get(user->auth, "oauth2");
    const char *way = hpt_json_text(oauth2, "/client_auth");
    bool in_body = *way ? g_str_equal(way, "body")
                        : user->is_second_way || !json_object_get(oauth2, "client_secret"),
         blames_client;
    hpt_grant first = ask(user, fields, in_body, &blames_client);
    if (!blames_client || in_body || *way || user->is_settled)
        return first;
    hpt_grant second = ask(user, fields, true, &blames_client);
    user->is_second_way = !blames_client && !second.is_temporary;
    hpt_grant_clear(user->is_second_way ? &first : &second);
    return user->is_second_way ? second : first;
}

static hpt_grant refresh(hpt_user *user)
{
    json_auto_t *form = json_pack("{s:s, s:s}", "grant_type", "refresh_token", "refresh_token",
                                  user->refresh_token);
    const json_t *oauth2 = json_object_get(user->auth, "oauth2");
    copy_key(form, oauth2, "scope");
    json_object_update_missing(form, json_object_get(oauth2, "form"));
    hpt_grant grant = ask_either_way(user, form);
    if (grant.refresh_token && !g_str_equal(grant.refresh_token, user->refresh_token) &&
        g_str_equal(user->refresh_token, hpt_json_text(oauth2, "/refresh_token")))
        hpt_session_warn(user->service->client->session,
                         "the server has replaced the refresh token of the settings, which may "
                         "not work again");
    return grant;
}

static hpt_grant start_anew(hpt_user *user)
{
    const json_t *oauth2 = json_object_get(user->auth, "oauth2");
    json_auto_t *form =
        json_pack("{s:s}", "grant_type",
                  json_object_get(oauth2, "username") ? "password" : "client_credentials");
    copy_key(form, oauth2, "username");
    copy_key(form, oauth2, "password");
    copy_key(form, oauth2, "scope");
    json_object_update(form, json_object_get(oauth2, "form"));
    return ask_either_way(user, form);
}

hpt_grant hpt_login_by_oauth2(hpt_user *user)
{
    /* A client's own token would be another user's than that of a refresh token. */
    bool can_start_anew = hpt_json_at(user->auth, "/oauth2/username") ||
                          !hpt_json_at(user->auth, "/oauth2/refresh_token"),
         refreshes = user->refresh_token;
    hpt_grant grant = refreshes ? refresh(user) : start_anew(user);
    if (refreshes && grant.failure && can_start_anew) {
        hpt_grant_clear(&grant);
        g_clear_pointer(&user->refresh_token, g_free);
        grant = start_anew(user);
    }
    if (grant.refresh_token) {
        g_free(user->refresh_token);
        user->refresh_token = g_steal_pointer(&grant.refresh_token);
    }
    return grant;
}
