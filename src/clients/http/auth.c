#include "clients/http/auth.h"

#include "clients/http/captures.h"
#include "clients/http/user_parts.h"
#include "util/text.h"

/* Appends a copy of a part, with `credential` for its secret unless that is NULL. "" adds none. */
static void add_copy(GPtrArray *parts, const hpt_auth_part *part, const char *credential)
{
    g_autofree char *prefix = g_strndup(part->shell, part->shell ? strcspn(part->shell, "$") : 0);
    g_autofree char *value = g_strconcat(prefix ? prefix : "", credential, NULL),
                    *shell = g_strconcat(prefix ? prefix : "", HPT_OTHER_CREDENTIAL, NULL);
    if (!credential || *credential)
        g_ptr_array_add(parts,
                        hpt_auth_part_new(part->in, part->name, credential ? value : part->value,
                                          credential ? shell : part->shell));
}

/* Whether the settings, -H or --cert give what a security scheme asks for. */
static bool is_filled(const hpt_route *route, const char *name)
{
    const hpt_service *service = route->service;
    const json_t *scheme = json_object_get(route->operation->document->security_schemes, name);
    const char *type = hpt_json_text(scheme, "/type"), *in = hpt_json_text(scheme, "/in");
    if (g_hash_table_lookup(service->security, name))
        return true;
    if (g_str_equal(type, "mutualTLS"))
        return service->client->settings.network.certificate;
    if (!g_str_equal(type, "apiKey"))
        return hpt_auth_has(service->headers, HPT_IN_HEADER, "Authorization");
    return !g_str_equal(in, "query") &&
           hpt_auth_has(service->headers, g_str_equal(in, "cookie") ? HPT_IN_COOKIE : HPT_IN_HEADER,
                        hpt_json_text(scheme, "/name"));
}

/* The first of the operation's alternatives that is filled, or else the fullest; or NULL. */
static json_t *best_alternative(const hpt_route *route, bool *whole)
{
    json_t *best = NULL, *needs, *scopes;
    const char *name;
    size_t i, most = 0;
    *whole = false;
    json_array_foreach (route->operation->security, i, needs) {
        size_t filled = 0;
        json_object_foreach (needs, name, scopes)
            filled += is_filled(route, name);
        *whole |= filled == json_object_size(needs);
        if (filled && filled == json_object_size(needs))
            return needs;
        best = filled > most ? needs : best;
        most = MAX(most, filled);
    }
    return *whole ? NULL : best;
}

/* An operation that no document declares gets every scheme. */
static void add_given(const hpt_route *route, GPtrArray *parts)
{
    bool whole;
    json_t *needs = route->operation && route->operation->document
                        ? best_alternative(route, &whole)
                        : json_object_get(route->service->client->settings.file, "security"),
           *scopes;
    const char *name;
    json_object_foreach (needs, name, scopes)
        if (g_hash_table_lookup(route->service->security, name))
            add_copy(parts, g_hash_table_lookup(route->service->security, name), NULL);
}

const char *hpt_auth_unsendable(const hpt_route *route)
{
    bool whole = true;
    if (g_hash_table_size(route->service->security) && route->operation->document)
        best_alternative(route, &whole);
    if (whole)
        return NULL;
    const char *name;
    json_t *needs, *scopes;
    size_t i;
    json_array_foreach (route->operation->security, i, needs)
        json_object_foreach (needs, name, scopes)
            if (g_hash_table_contains(route->service->security, name) && !is_filled(route, name))
                return name;
    return NULL;
}

/* Whether an extra header is the credential: Authorization, or what a security scheme names. */
static bool is_credential(const hpt_operation *operation, const char *header)
{
    const char *name;
    json_t *scheme;
    bool found = g_ascii_strcasecmp(header, "Authorization") == 0;
    json_object_foreach (
        operation && operation->document ? (json_t *)operation->document->security_schemes : NULL,
        name, scheme) {
        const char *in = hpt_json_text(scheme, "/in");
        found |= g_str_equal(in, "header") &&
                 g_ascii_strcasecmp(header, hpt_json_text(scheme, "/name")) == 0;
        found |= g_str_equal(in, "cookie") && g_ascii_strcasecmp(header, "Cookie") == 0;
    }
    return found;
}

GPtrArray *hpt_auth_parts(const hpt_route *route, const char *credential)
{
    hpt_service *service = route->service;
    GPtrArray *parts = hpt_auth_parts_new();
    for (guint i = 0; i < service->headers->len; i++) {
        const hpt_auth_part *part = service->headers->pdata[i];
        add_copy(parts, part, is_credential(route->operation, part->name) ? credential : NULL);
    }
    if (service->user)
        hpt_user_add_parts(service->user, route->operation, credential, parts);
    g_autoptr(GPtrArray) usual = hpt_auth_parts_new();
    HPT_SERVICE_LOCKED(service);
    if (route->login)
        route->login->add_parts(service, usual);
    else
        add_given(route, usual);
    for (guint i = 0; i < usual->len; i++) {
        const hpt_auth_part *part = usual->pdata[i];
        if (!hpt_auth_has(parts, part->in, part->name))
            add_copy(parts, part, credential);
    }
    return parts;
}

/* The shell's words (new) for the secrets of a route. */
static char *secrets_of(const hpt_route *route)
{
    g_autoptr(GPtrArray) parts = hpt_auth_parts(route, NULL);
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        g_string_append(words, part->shell ? part->shell : "");
    }
    return g_string_free(words, FALSE);
}

bool hpt_auth_has_secret(const hpt_route *route)
{
    g_autofree char *words = secrets_of(route);
    return *words;
}

bool hpt_auth_is_same(const hpt_route *route, const hpt_route *other)
{
    g_autofree char *ours = secrets_of(route), *theirs = secrets_of(other);
    return g_str_equal(ours, theirs);
}

static char *value_of(const hpt_auth_part *part, bool for_shell)
{
    return for_shell && part->shell
               ? g_strconcat(HPT_SHELL_OPEN, part->shell, HPT_SHELL_CLOSE, NULL)
               : g_strdup(part->value);
}

/* A request has one Cookie header: the parts' cookies, then its own of other names. */
static void add_cookie_line(GPtrArray *lines, const GPtrArray *parts, const char *own,
                            bool for_shell)
{
    g_autoptr(GString) cookies = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        g_autofree char *value = value_of(part, for_shell);
        if (hpt_auth_is_cookie_header(part))
            g_string_append_printf(cookies, "; %s", value);
        else if (part->in == HPT_IN_COOKIE)
            g_string_append_printf(cookies, "; %s=%s", part->name, value);
    }
    g_auto(GStrv) pairs = g_strsplit(own, "; ", 0);
    for (char **pair = pairs; *pair; pair++) {
        g_autofree char *name = g_strndup(*pair, strcspn(*pair, "="));
        if (!hpt_auth_has(parts, HPT_IN_COOKIE, name))
            g_string_append_printf(cookies, "; %s", *pair);
    }
    if (cookies->len)
        g_ptr_array_add(lines, g_strconcat("Cookie: ", cookies->str + strlen("; "), NULL));
}

GPtrArray *hpt_auth_header_lines(const GPtrArray *parts, const hpt_wire *wire, bool for_shell)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        g_autofree char *value = value_of(part, for_shell);
        if (part->in == HPT_IN_HEADER && !hpt_auth_is_cookie_header(part))
            g_ptr_array_add(lines, g_strconcat(part->name, ": ", value, NULL));
    }
    const char *name;
    json_t *value;
    /* "Name;" is how libcurl spells a header with no value. */
    json_object_foreach (wire->headers, name, value)
        if (!hpt_auth_has(parts, HPT_IN_HEADER, name) && !g_str_equal(name, "Cookie") &&
            !(wire->content_type && g_ascii_strcasecmp(name, "Content-Type") == 0))
            g_ptr_array_add(lines, g_strconcat(name, json_string_length(value) ? ": " : ";",
                                               json_string_value(value), NULL));
    add_cookie_line(lines, parts, hpt_json_text(wire->headers, "/Cookie"), for_shell);
    if (wire->content_type && !hpt_auth_has(parts, HPT_IN_HEADER, "Content-Type"))
        g_ptr_array_add(lines, g_strconcat("Content-Type: ", wire->content_type, NULL));
    return lines;
}

char *hpt_auth_url(const char *base, const char *target, const GPtrArray *parts, bool for_shell)
{
    GString *url = g_string_append(g_string_new(base), target);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        if (part->in != HPT_IN_QUERY)
            continue;
        g_autofree char *value =
            for_shell ? value_of(part, true) : g_uri_escape_string(part->value, NULL, FALSE);
        g_string_append_c(url, strchr(url->str, '?') ? '&' : '?');
        g_string_append_uri_escaped(url, part->name, NULL, FALSE);
        g_string_append_printf(url, "=%s", value);
    }
    return g_string_free(url, FALSE);
}

char *hpt_auth_log_in(hpt_service *service, const hpt_login *login)
{
    HPT_SERVICE_LOCKED(service);
    if (login->start) {
        json_object_clear(service->tokens);
        service->logins++;
        return login->start(service);
    }
    const char *secret = hpt_settings_variable(&service->client->settings, login->variable);
    if (!secret)
        return g_strdup_printf("%s needs %s, which is not set", service->name, login->variable);
    return hpt_is_one_line(secret) ? NULL
                                   : g_strdup_printf("%s holds a line break", login->variable);
}

unsigned hpt_auth_login_count(hpt_service *service)
{
    HPT_SERVICE_LOCKED(service);
    return service->logins;
}

bool hpt_auth_log_in_again(hpt_service *service, const hpt_login *login, unsigned count)
{
    HPT_SERVICE_LOCKED(service);
    if (!login->can_restart || !login->can_restart(service))
        return false;
    g_autofree char *failed = service->logins == count ? hpt_auth_log_in(service, login) : NULL;
    return !failed;
}
