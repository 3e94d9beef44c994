#include "clients/http/auth.h"

#include "clients/http/exchange.h"
#include "clients/http/route.h"
#include "clients/marqo/login.h"
#include "openapi/document/wire.h"

/* Shorter values are taken for ordinary ones that happen to be in a variable or a field. */
#define SHORTEST_VARIABLE 8
#define SHORTEST_GUESSED_SECRET 16

static const char *const variables[HPT_SCHEMES] = {
    [HPT_SCHEME_KEY] = "HIPPOTHESIS_API_KEY",
    [HPT_SCHEME_BEARER] = "HIPPOTHESIS_ADMIN_TOKEN",
};

/* A part whose value is `prefix` and then a secret, which the shell finds in `variable`. */
static json_t *part(hpt_service *service, const char *in, const char *name, const char *prefix,
                    const char *secret, const char *variable)
{
    g_autofree char *shown = g_strconcat("$", variable, NULL);
    hpt_session_hide(service->client->session, secret, shown);
    if (g_str_equal(in, "query")) {
        g_autofree char *as_sent = g_uri_escape_string(secret, NULL, FALSE);
        hpt_session_hide(service->client->session, as_sent, shown);
    }
    return json_pack("{s:s, s:s, s:s+, s:s+}", "in", in, "name", name, "value", prefix, secret,
                     "shell", prefix, shown);
}

static bool is_variable_name(const char *name)
{
    return *name && !g_ascii_isdigit(*name) && !name[strspn(name, HPT_ALPHANUMERIC "_")];
}

/* The variable that holds a value (new), so that a reproducer works as it is pasted. */
static char *variable_for(const hpt_settings *settings, const char *value, const char *name)
{
    for (char **line = settings->environment; strlen(value) >= SHORTEST_VARIABLE && line && *line;
         line++) {
        g_auto(GStrv) halves = g_strsplit(*line, "=", 2);
        if (g_strcmp0(halves[1], value) == 0 && is_variable_name(halves[0]))
            return g_strdup(halves[0]);
    }
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return g_strconcat("HIPPOTHESIS_HEADER_", g_strcanon(capitals, HPT_ALPHANUMERIC, '_'), NULL);
}

/* A value of the settings file, or the variable that it names. */
static const char *expand(const hpt_settings *settings, const char *text, GError **error)
{
    if (text[0] != '$' || !is_variable_name(text + 1))
        return text;
    const char *value = hpt_settings_variable(settings, text + 1);
    if (!value)
        hpt_refuse(error, "the settings name %s, which is not set", text);
    return value;
}

static bool is_one_line(const char *text)
{
    return g_utf8_validate(text, -1, NULL) && !strpbrk(text, "\r\n");
}

static bool add_header(hpt_service *service, const char *name, const char *value, GError **error)
{
    if (!*name || name[strspn(name, HPT_ALPHANUMERIC "-_.")] || !*value || !is_one_line(value))
        return hpt_refuse(error, "a header must be 'Name: value', on one line");
    /* These say how to talk, and hiding them would garble every message that holds "json". */
    if (g_regex_match_simple("^(accept.*|content-type|user-agent)$", name, G_REGEX_CASELESS, 0)) {
        json_array_append_new(service->headers, json_pack("{s:s, s:s, s:s}", "in", "header", "name",
                                                          name, "value", value));
        return true;
    }
    size_t word = strspn(value, HPT_ALPHANUMERIC);
    bool has_scheme = g_ascii_strcasecmp(name, "Authorization") == 0 && value[word] == ' ';
    g_autofree char *prefix = g_strndup(value, has_scheme ? word + 1 : 0);
    const char *secret = value + strlen(prefix);
    g_autofree char *variable = variable_for(&service->client->settings, secret, name);
    json_array_append_new(service->headers,
                          part(service, "header", name, prefix, secret, variable));
    return true;
}

static bool has_header(const json_t *parts, const char *name)
{
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *each = json_array_get(parts, i);
        if (g_str_equal(hpt_json_text(each, "/in"), "header") &&
            g_ascii_strcasecmp(hpt_json_text(each, "/name"), name) == 0)
            return true;
    }
    return false;
}

bool hpt_auth_read_headers(hpt_service *service, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    for (char **line = settings->headers; line && *line; line++) {
        g_auto(GStrv) halves = g_strsplit(*line, ":", 2);
        bool whole = g_strv_length(halves) == 2;
        if (!add_header(service, whole ? g_strstrip(halves[0]) : "",
                        whole ? g_strstrip(halves[1]) : "", error))
            return false;
    }
    const char *name;
    json_t *text;
    json_object_foreach (json_object_get(service->settings, "headers"), name, text) {
        if (has_header(service->headers, name))
            continue;
        const char *value = expand(settings, json_string_value(text), error);
        if (!value || !add_header(service, name, value, error))
            return false;
    }
    return true;
}

static json_t *scheme_part(hpt_service *service, const json_t *scheme, const char *secret,
                           const char *variable)
{
    if (g_str_equal(hpt_json_text(scheme, "/type"), "apiKey"))
        return part(service, hpt_json_text(scheme, "/in"), hpt_json_text(scheme, "/name"), "",
                    secret, variable);
    if (g_ascii_strcasecmp(hpt_json_text(scheme, "/scheme"), "basic") != 0)
        return part(service, "header", "Authorization", "Bearer ", secret, variable);
    g_autofree char *encoded = g_base64_encode((const guchar *)secret, strlen(secret));
    g_autofree char *command =
        g_strdup_printf("(printf %%s \"$%s\" | base64 | tr -d '\\n')", variable);
    hpt_session_hide(service->client->session, secret, "[secret]");
    return part(service, "header", "Authorization", "Basic ", encoded, command);
}

bool hpt_auth_read_security(hpt_service *service, const hpt_document *document, GError **error)
{
    const hpt_settings *settings = &service->client->settings;
    const char *name;
    json_t *text;
    json_object_foreach (document ? json_object_get(settings->file, "security") : NULL, name,
                         text) {
        const json_t *scheme = json_object_get(document->security_schemes, name);
        /* A trace's document has only the schemes of its own operations. */
        if (!scheme && document != service->document)
            continue;
        if (!scheme)
            return hpt_refuse(error, "settings: security: %s has no security scheme \"%s\"",
                              document->source, name);
        const char *secret = expand(settings, json_string_value(text), error);
        if (!secret)
            return false;
        if (!is_one_line(secret))
            return hpt_refuse(error, "settings: security: %s must be one line", name);
        if (!hpt_fits_a_header(hpt_json_text(scheme, "/name")))
            return hpt_refuse(error,
                              "%s: the security scheme %s has a control character in its name",
                              document->source, name);
        g_autofree char *variable = variable_for(settings, secret, name);
        json_object_set_new(service->security, name,
                            scheme_part(service, scheme, secret, variable));
    }
    return true;
}

/* The first of the operation's alternatives that the settings can fill; with none, all they fill.
 */
static json_t *given_parts(const hpt_service *service, const hpt_operation *operation)
{
    if (!operation || !operation->document)
        return hpt_json_sorted(service->security);
    for (size_t i = 0; i < json_array_size(operation->security); i++) {
        json_t *needs = json_array_get(operation->security, i), *scopes;
        json_auto_t *parts = json_array();
        const char *name;
        json_object_foreach (needs, name, scopes)
            json_array_append(parts, json_object_get(service->security, name));
        if (json_array_size(parts) && json_array_size(parts) == json_object_size(needs))
            return json_incref(parts);
    }
    return json_array();
}

static json_t *usual_parts(hpt_service *service, const hpt_operation *operation, hpt_scheme scheme)
{
    if (scheme == HPT_SCHEME_GIVEN)
        return given_parts(service, operation);
    if (scheme == HPT_SCHEME_SESSION)
        return hpt_login_parts(service);
    const char *secret = hpt_settings_variable(&service->client->settings, variables[scheme]);
    json_t *parts = json_array();
    if (scheme == HPT_SCHEME_KEY)
        json_array_append_new(parts, part(service, "header", "X-API-Key", "", secret ? secret : "",
                                          variables[scheme]));
    /* search_proxy's pages disagree on the header for its key. */
    if (scheme == HPT_SCHEME_BEARER ||
        (scheme == HPT_SCHEME_KEY && service->kind->scheme == HPT_SCHEME_KEY))
        json_array_append_new(parts, part(service, "header", "Authorization", "Bearer ",
                                          secret ? secret : "", variables[scheme]));
    return parts;
}

/* The same part with another secret in it. */
static json_t *substitute(const json_t *usual, const char *credential)
{
    const char *shell = hpt_json_text(usual, "/shell");
    g_autofree char *prefix = g_strndup(shell, strcspn(shell, "$"));
    json_t *other = json_copy((json_t *)usual);
    json_object_set_new(other, "value", json_pack("s+", prefix, credential));
    json_object_set_new(other, "shell", json_pack("s+", prefix, "$HIPPOTHESIS_OTHER_CREDENTIAL"));
    return other;
}

/* Whether an extra header carries the credential: Authorization, or what a security scheme names.
 */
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

json_t *hpt_auth_parts(hpt_service *service, const hpt_operation *operation, hpt_scheme scheme,
                       const char *credential)
{
    json_auto_t *usual = usual_parts(service, operation, scheme);
    json_t *parts = json_array(), *each;
    size_t i;
    json_array_foreach (service->headers, i, each) {
        if (!credential || !is_credential(operation, hpt_json_text(each, "/name")))
            json_array_append(parts, each);
        else if (*credential)
            json_array_append_new(parts, substitute(each, credential));
    }
    json_array_foreach (usual, i, each)
        if (!has_header(parts, hpt_json_text(each, "/name")) && (!credential || *credential))
            json_array_append_new(parts,
                                  credential ? substitute(each, credential) : json_incref(each));
    return parts;
}

void hpt_auth_add_headers(const json_t *parts, const json_t *own, GPtrArray *lines)
{
    g_autoptr(GString) cookies = g_string_new(hpt_json_text(own, "/Cookie"));
    const char *name;
    json_t *each;
    size_t i;
    json_array_foreach (parts, i, each) {
        const char *in = hpt_json_text(each, "/in"), *value = hpt_json_text(each, "/value");
        name = hpt_json_text(each, "/name");
        if (g_str_equal(in, "header"))
            g_ptr_array_add(lines, g_strconcat(name, ": ", value, NULL));
        else if (g_str_equal(in, "cookie"))
            g_string_append_printf(cookies, "%s%s=%s", cookies->len ? "; " : "", name, value);
    }
    /* "Name;" is how libcurl spells a header with no value. */
    json_object_foreach ((json_t *)own, name, each)
        if (!has_header(parts, name) && !g_str_equal(name, "Cookie"))
            g_ptr_array_add(lines, g_strconcat(name, json_string_length(each) ? ": " : ";",
                                               json_string_value(each), NULL));
    if (cookies->len)
        g_ptr_array_add(lines, g_strconcat("Cookie: ", cookies->str, NULL));
}

static hpt_route *hello_route(hpt_service *service, hpt_scheme scheme)
{
    for (size_t i = 0; !hpt_service_is_api(service) && i < service->document->operation_count;
         i++) {
        const hpt_operation *operation = &service->document->operations[i];
        if (json_object_get(operation->raw, "x-hpt-hello") &&
            hpt_route_of(service, operation)->scheme == scheme)
            return hpt_route_of(service, operation);
    }
    return NULL;
}

char *hpt_auth_try(hpt_service *service, hpt_scheme scheme)
{
    const char *variable = variables[scheme];
    const char *secret = hpt_settings_variable(&service->client->settings, variable);
    if (variable && !secret)
        return g_strdup_printf("%s needs %s, which is not set", service->name, variable);
    if (secret && !is_one_line(secret))
        return g_strdup_printf("%s holds a line break", variable);
    char *failed = scheme == HPT_SCHEME_SESSION ? hpt_login(service) : NULL;
    hpt_route *hello = hello_route(service, scheme);
    if (failed || !hello)
        return failed;

    json_auto_t *parts = hpt_auth_parts(service, hello->operation, scheme, NULL);
    g_auto(hpt_reply) reply = hpt_exchange_housekeeping(hello, NULL, parts);
    /* A session that was made a moment ago and has expired already is no fault of the password. */
    if ((reply.status != 401 && reply.status != 403) || (!variable && hpt_login_possible(service)))
        return NULL;
    return g_strdup_printf("%s refuses %s: %s answered %d", service->name,
                           variable ? variable : "HIPPOTHESIS_CONTROLLER_COOKIE", hello->live.label,
                           reply.status);
}

static bool sounds_secret(const char *key, const json_t *value)
{
    static const char *const endings[] = {"key", "token", "secret", "password"};
    size_t length = strlen(key);
    for (size_t i = 0;
         json_string_length(value) >= SHORTEST_GUESSED_SECRET && i < G_N_ELEMENTS(endings); i++)
        if (length >= strlen(endings[i]) &&
            g_ascii_strcasecmp(key + length - strlen(endings[i]), endings[i]) == 0)
            return !g_str_has_prefix(json_string_value(value), "hpt-");
    return false;
}

void hpt_auth_notice_secrets(hpt_target *target, const hpt_service *service, const json_t *body)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (body, i, member)
        hpt_auth_notice_secrets(target, service, member);
    json_object_foreach ((json_t *)body, key, member) {
        if (!json_is_string(member))
            hpt_auth_notice_secrets(target, service, member);
        else if (json_object_get(service->secret_fields, key) || sounds_secret(key, member))
            hpt_secret(target, json_string_value(member));
    }
}
