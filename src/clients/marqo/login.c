#include "clients/marqo/login.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/forms.h"
#include "util/text.h"

#define EMAIL "HIPPOTHESIS_CONTROLLER_EMAIL"
#define PASSWORD "HIPPOTHESIS_CONTROLLER_PASSWORD"
#define COOKIE "HIPPOTHESIS_CONTROLLER_COOKIE"
#define TOKEN "HIPPOTHESIS_CONTROLLER_TOKEN"

const hpt_key hpt_django_login_keys[] = {
    {"session_cookie", JSON_STRING},
    {"csrf_cookie", JSON_STRING},
    {"csrf_header", JSON_STRING},
    {NULL},
};

static const char *variable(const hpt_service *service, const char *name)
{
    return hpt_settings_variable(&service->client->settings, name);
}

static const char *setting(const hpt_service *service, const char *pointer, const char *usual)
{
    const char *name = hpt_settings_text(&service->client->settings, NULL, pointer);
    return name ? name : usual;
}

static const char *csrf_cookie(const hpt_service *service)
{
    return setting(service, "/login/csrf_cookie", "csrftoken");
}

static const char *csrf_header(const hpt_service *service)
{
    return setting(service, "/login/csrf_header", "X-CSRFToken");
}

static const char *session_cookie(const hpt_service *service)
{
    return setting(service, "/login/session_cookie", "sessionid");
}

/* Whether there is an e-mail address and a password, and no ready session or token to use instead.
 */
static bool has_password(const hpt_service *service)
{
    return variable(service, EMAIL) && variable(service, PASSWORD) && !variable(service, COOKIE) &&
           !variable(service, TOKEN);
}

static void keep_cookies(hpt_service *service, json_t *cookies)
{
    const char *name;
    json_t *value;
    json_object_foreach (cookies, name, value)
        hpt_session_hide(service->client->session, json_string_value(value), "[cookie]");
    json_object_update(service->tokens, cookies);
}

/* A bare value is the session's. */
static void keep_ready_session(hpt_service *service, const char *header)
{
    json_auto_t *cookies = json_object();
    g_auto(GStrv) pairs = g_strsplit_set(header, ";\r\n", 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(g_strstrip(*pair), "=", 2);
        if (halves[0])
            json_object_set_new(cookies, halves[1] ? halves[0] : session_cookie(service),
                                json_string(halves[1] ? halves[1] : halves[0]));
    }
    keep_cookies(service, cookies);
}

static void add_parts(hpt_service *service, GPtrArray *parts)
{
    const char *name;
    json_t *cookie;
    json_object_foreach (service->tokens, name, cookie) {
        bool is_csrf = g_str_equal(name, csrf_cookie(service));
        const char *value = json_string_value(cookie);
        const char *shell = is_csrf                                      ? "$csrf"
                            : g_str_equal(name, session_cookie(service)) ? "$session"
                                                                         : "";
        g_ptr_array_add(parts, hpt_auth_part_new(HPT_IN_COOKIE, name, value, shell));
        if (is_csrf)
            g_ptr_array_add(parts,
                            hpt_auth_part_new(HPT_IN_HEADER, csrf_header(service), value, shell));
    }
    if (variable(service, TOKEN))
        g_ptr_array_add(parts, hpt_auth_header_from(service, "Authorization", "Bearer ", TOKEN));
    /* Over HTTPS, Django refuses a write that does not say where it comes from. */
    g_autofree char *origin = g_strconcat(service->url, "/", NULL);
    if (g_str_has_prefix(service->url, "https"))
        g_ptr_array_add(parts, hpt_auth_part_new(HPT_IN_HEADER, "Referer", origin, NULL));
}

static int send_step(hpt_service *service, const char *id, const json_t *arguments)
{
    g_autoptr(GPtrArray) parts =
        hpt_auth_parts(&(hpt_route){service, .login = &hpt_django_login}, NULL);
    g_auto(hpt_reply) reply =
        hpt_exchange_housekeeping(hpt_route_named(service, id), arguments, parts);
    keep_cookies(service, reply.cookies);
    return reply.status;
}

static json_t *sign_in_arguments(const char *email, const char *password)
{
    return json_pack("{s:{s:s, s:s}}", "body", "email", email, "password", password);
}

static char *log_in(hpt_service *service)
{
    if (variable(service, TOKEN) && !hpt_is_one_line(variable(service, TOKEN)))
        return g_strdup(TOKEN " holds a line break");
    if (variable(service, COOKIE)) {
        keep_ready_session(service, variable(service, COOKIE));
        return NULL;
    }
    bool has_token =
        variable(service, TOKEN) || hpt_auth_has(service->headers, HPT_IN_HEADER, "Authorization");
    if (!has_password(service))
        return has_token ? NULL
                         : g_strdup_printf("%s needs " EMAIL " and " PASSWORD ", or " COOKIE
                                           ", or " TOKEN,
                                           service->name);

    if (hpt_route_is_excluded(hpt_route_named(service, "get_csrf_token")) ||
        hpt_route_is_excluded(hpt_route_named(service, "sign_in")))
        return g_strdup_printf(
            "cannot log in to %s: get_csrf_token or sign_in is excluded; set " COOKIE,
            service->name);

    hpt_session_hide(service->client->session, variable(service, PASSWORD), "$" PASSWORD);
    json_auto_t *arguments =
        sign_in_arguments(variable(service, EMAIL), variable(service, PASSWORD));
    send_step(service, "get_csrf_token", NULL);
    int status = send_step(service, "sign_in", arguments);
    if (status < 400 && json_object_get(service->tokens, session_cookie(service)))
        return NULL;
    return g_strdup_printf("cannot log in to %s: %s answered %d%s", service->name,
                           hpt_route_named(service, "sign_in")->live.label, status,
                           status < 400 ? " and set no session cookie" : "");
}

static char *quoted_url(hpt_service *service, const char *id)
{
    g_autofree char *url = g_strconcat(service->url, hpt_route_named(service, id)->live.path, NULL);
    return g_shell_quote(url);
}

static char *commands(hpt_service *service)
{
    if (!has_password(service) && !variable(service, COOKIE))
        return g_strdup("");
    g_autofree char *csrf = g_shell_quote(csrf_cookie(service)),
                    *session = g_shell_quote(session_cookie(service));
    GString *out =
        g_string_new("cookie() { printf '%s\\n' \"$jar\" | tr '\\t=;' '  \\n' | "
                     "awk -v name=\"$1\" 'NF > 1 && $(NF-1) == name { print $NF }'; }; ");
    if (has_password(service)) {
        json_auto_t *ours = sign_in_arguments("'\"$" EMAIL "\"'", "'\"$" PASSWORD "\"'");
        json_auto_t *theirs = hpt_route_arguments(hpt_route_named(service, "sign_in"), ours);
        g_autofree char *dumped = hpt_json_dump(json_object_get(theirs, "body"));
        g_autoptr(GString) body = g_string_new(dumped);
        g_autofree char *first = quoted_url(service, "get_csrf_token"),
                        *second = quoted_url(service, "sign_in");
        g_string_replace(body, "\\\"", "\"", 0);
        g_string_append_printf(out, "jar=$(curl -so /dev/null -c - %s); csrf=$(cookie %s); ", first,
                               csrf);
        g_string_append_printf(
            out,
            "jar=$(curl -so /dev/null -c - -e %s -b %s\"=$csrf\" -H \"%s: $csrf\" "
            "-H 'Content-Type: application/json' -d '%s' %s); ",
            second, csrf, csrf_header(service), body->str, second);
    } else {
        g_string_append(out, "jar=$" COOKIE "; ");
    }
    g_string_append_printf(out, "csrf=$(cookie %s); session=$(cookie %s); ", csrf, session);
    return g_string_free(out, FALSE);
}

static json_t *describe(hpt_service *service)
{
    hpt_route *sign_in = hpt_route_named(service, "sign_in");
    json_auto_t *ours = sign_in_arguments("$" EMAIL, "$" PASSWORD),
                *theirs = hpt_route_arguments(sign_in, ours);
    return json_pack("{s:s, s:s, s:O, s:s, s:s, s:s, s:s, s:s}", "csrf_from",
                     hpt_route_named(service, "get_csrf_token")->live.path, "path",
                     sign_in->live.path, "body", json_object_get(theirs, "body"), "csrf_cookie",
                     csrf_cookie(service), "csrf_header", csrf_header(service), "session_cookie",
                     session_cookie(service), "cookie", "$" COOKIE, "token", "$" TOKEN);
}

const hpt_login hpt_django_login = {"session", COOKIE,       "the login", add_parts,
                                    log_in,    has_password, commands,    describe};
