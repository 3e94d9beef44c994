#include "clients/http/grant.h"

#include "openapi/document/wire.h"
#include "util/macros.h"
#include "util/text.h"

#include <curl/curl.h>

#define TOKEN "^(?:([a-z][\\w.-]*) +)?([!-~]+)$"

void hpt_grant_clear(hpt_grant *grant)
{
    g_free(grant->token);
    g_free(grant->scheme);
    g_free(grant->refresh_token);
    json_decref(grant->cookies);
    g_free(grant->failure);
    *grant = (hpt_grant){0};
}

hpt_grant hpt_grant_failure(const char *format, ...)
{
    HPT_FORMATTED(failure, format);
    return (hpt_grant){.failure = g_steal_pointer(&failure)};
}

/* What is left of a JSON Web Token's life, or 0. */
static double seconds_by_claims(const char *token)
{
    g_auto(GStrv) pieces = g_strsplit(token, ".", 0);
    if (g_strv_length(pieces) != 3)
        return 0;
    g_autofree char *padded = g_strconcat(g_strdelimit(g_strdelimit(pieces[1], "-", '+'), "_", '/'),
                                          &"==="[(strlen(pieces[1]) + 3) % 4], NULL);
    size_t length;
    g_autofree char *text = (char *)g_base64_decode(padded, &length);
    json_auto_t *claims = hpt_json_parse(text, length, NULL);
    double ends = json_number_value(json_object_get(claims, "exp")),
           began = json_number_value(json_object_get(claims, "iat")),
           left = ends - (double)g_get_real_time() / G_USEC_PER_SEC;
    /* More than its whole life, or none of it, shows that the server's clock is not ours. */
    if (began > 0 && (left <= 0 || left > ends - began))
        left = ends - began;
    return MAX(left, 0);
}

static const json_t *either(const json_t *object, const char *key, const char *in_camel_case)
{
    const json_t *value = json_object_get(object, key);
    return value ? value : json_object_get(object, in_camel_case);
}

hpt_grant hpt_grant_of_token(hpt_session *session, const char *text, const json_t *beside,
                             const char *source)
{
    const char *refresh_token = hpt_json_text(either(beside, "refresh_token", "refreshToken"), "");
    hpt_session_hide(session, refresh_token, "[secret]");
    hpt_session_hide(session, hpt_json_text(beside, "/id_token"), "[secret]");
    g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text, -1));
    g_autoptr(GMatchInfo) match = NULL;
    if (!*trimmed)
        return hpt_grant_failure("%s gave no token", source);
    if (!g_regex_match(hpt_regex(TOKEN), trimmed, 0, &match) || !g_str_is_ascii(trimmed))
        return hpt_grant_failure("%s gave something other than a token, which is one word of ASCII",
                                 source);

    hpt_grant grant = {g_match_info_fetch(match, 2), g_match_info_fetch(match, 1),
                       *refresh_token ? g_strdup(refresh_token) : NULL};
    if (!*grant.scheme)
        g_clear_pointer(&grant.scheme, g_free);
    hpt_session_hide(session, grant.token, HPT_TOKEN_VARIABLE);
    const json_t *stated = either(beside, "expires_in", "expiresIn");
    double seconds = json_is_string(stated) ? g_ascii_strtod(json_string_value(stated), NULL)
                                            : json_number_value(stated);
    grant.seconds = seconds > 0 ? seconds : seconds_by_claims(grant.token);
    return grant;
}

/* Max-Age overrules Expires, which gets a day for a clock that is not ours. */
static bool is_deleted(char **attributes)
{
    bool is_past = false;
    for (char **each = attributes; *each; each++) {
        const char *attribute = g_strstrip(*each);
        if (g_ascii_strncasecmp(attribute, "max-age=", strlen("max-age=")) == 0)
            return g_ascii_strtoll(attribute + strlen("max-age="), NULL, 10) <= 0;
        time_t ends = g_ascii_strncasecmp(attribute, "expires=", strlen("expires=")) == 0
                          ? curl_getdate(attribute + strlen("expires="), NULL)
                          : -1;
        is_past |= ends >= 0 && ends < time(NULL) - (time_t)(G_TIME_SPAN_DAY / G_USEC_PER_SEC);
    }
    return is_past;
}

json_t *hpt_reply_new_cookies(const hpt_reply *reply)
{
    json_t *cookies = json_object(), *line;
    size_t i;
    json_array_foreach (reply->set_cookies, i, line) {
        g_auto(GStrv) pieces = g_strsplit(json_string_value(line), ";", 0);
        g_auto(GStrv) halves = g_strsplit(*pieces ? *pieces : "", "=", 2);
        if (g_strv_length(halves) == 2 && *g_strstrip(halves[0]) && *g_strstrip(halves[1]) &&
            hpt_fits_a_header(*pieces) && !is_deleted(pieces + 1))
            json_object_set_new(cookies, halves[0], json_string(halves[1]));
    }
    return cookies;
}
