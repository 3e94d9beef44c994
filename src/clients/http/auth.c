#include "clients/http/auth.h"

/* Shorter values are taken for ordinary ones that happen to be in a variable. */
#define SHORTEST_VARIABLE 8

GPtrArray *hpt_auth_parts_new(void)
{
    return g_ptr_array_new_with_free_func(hpt_auth_part_free);
}

hpt_auth_part *hpt_auth_part_new(hpt_location in, const char *name, const char *value,
                                 const char *shell)
{
    hpt_auth_part part = {in, g_strdup(name), g_strdup(value), g_strdup(shell)};
    return g_memdup2(&part, sizeof part);
}

void hpt_auth_part_free(void *part)
{
    hpt_auth_part *self = part;
    g_free(self->name);
    g_free(self->value);
    g_free(self->shell);
    g_free(self);
}

/* A part whose value is `prefix` and then a secret, which the shell finds in `variable`. */
static hpt_auth_part *secret_part(hpt_service *service, hpt_location in, const char *name,
                                  const char *prefix, const char *secret, const char *variable)
{
    g_autofree char *value = g_strconcat(prefix, secret, NULL),
                    *shell = g_strconcat(prefix, "$", variable, NULL);
    g_autofree char *in_query = g_uri_escape_string(secret, NULL, FALSE);
    hpt_session_hide(service->client->session, secret, shell + strlen(prefix));
    if (in == HPT_IN_QUERY)
        hpt_session_hide(service->client->session, in_query, shell + strlen(prefix));
    return hpt_auth_part_new(in, name, value, shell);
}

hpt_auth_part *hpt_auth_header_from(hpt_service *service, const char *name, const char *prefix,
                                    const char *variable)
{
    const char *secret = hpt_settings_variable(&service->client->settings, variable);
    return secret_part(service, HPT_IN_HEADER, name, prefix, secret ? secret : "", variable);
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
        g_ptr_array_add(service->headers, hpt_auth_part_new(HPT_IN_HEADER, name, value, NULL));
        return true;
    }
    size_t word = strspn(value, HPT_ALPHANUMERIC);
    bool has_scheme = g_ascii_strcasecmp(name, "Authorization") == 0 && value[word] == ' ';
    g_autofree char *prefix = g_strndup(value, has_scheme ? word + 1 : 0);
    const char *secret = value + strlen(prefix);
    g_autofree char *variable = variable_for(&service->client->settings, secret, name);
    g_ptr_array_add(service->headers,
                    secret_part(service, HPT_IN_HEADER, name, prefix, secret, variable));
    return true;
}

static bool has_header(const GPtrArray *parts, const char *name)
{
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        if (part->in == HPT_IN_HEADER && g_ascii_strcasecmp(part->name, name) == 0)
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

static hpt_auth_part *scheme_part(hpt_service *service, const json_t *scheme, const char *secret,
                                  const char *variable)
{
    const char *in = hpt_json_text(scheme, "/in");
    if (g_str_equal(hpt_json_text(scheme, "/type"), "apiKey"))
        return secret_part(service,
                           g_str_equal(in, "query")    ? HPT_IN_QUERY
                           : g_str_equal(in, "cookie") ? HPT_IN_COOKIE
                                                       : HPT_IN_HEADER,
                           hpt_json_text(scheme, "/name"), "", secret, variable);
    if (g_ascii_strcasecmp(hpt_json_text(scheme, "/scheme"), "basic") != 0)
        return secret_part(service, HPT_IN_HEADER, "Authorization", "Bearer ", secret, variable);
    g_autofree char *encoded = g_base64_encode((const guchar *)secret, strlen(secret));
    g_autofree char *command =
        g_strdup_printf("(printf %%s \"$%s\" | base64 | tr -d '\\n')", variable);
    hpt_session_hide(service->client->session, secret, "[secret]");
    return secret_part(service, HPT_IN_HEADER, "Authorization", "Basic ", encoded, command);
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
        g_hash_table_insert(service->security, g_strdup(name),
                            scheme_part(service, scheme, secret, variable));
    }
    return true;
}

/* Appends a copy of a part, with `credential` for its secret unless that is NULL. "" adds none. */
static void add_copy(GPtrArray *parts, const hpt_auth_part *part, const char *credential)
{
    g_autofree char *prefix = g_strndup(part->shell, part->shell ? strcspn(part->shell, "$") : 0);
    g_autofree char *value = g_strconcat(prefix ? prefix : "", credential, NULL),
                    *shell =
                        g_strconcat(prefix ? prefix : "", "$HIPPOTHESIS_OTHER_CREDENTIAL", NULL);
    if (!credential || *credential)
        g_ptr_array_add(parts,
                        hpt_auth_part_new(part->in, part->name, credential ? value : part->value,
                                          credential ? shell : part->shell));
}

/* The first of the operation's alternatives that the settings fill; with no document, all of them.
 */
static void add_given(const hpt_route *route, GPtrArray *parts)
{
    const hpt_operation *operation = route->operation;
    bool declared = operation && operation->document;
    json_auto_t *all =
        json_pack("[O*]", json_object_get(route->service->client->settings.file, "security"));
    const json_t *alternatives = declared ? operation->security : all;
    for (size_t i = 0; !parts->len && i < json_array_size(alternatives); i++) {
        json_t *needs = json_array_get(alternatives, i), *scopes;
        const char *name;
        json_object_foreach (needs, name, scopes)
            if (g_hash_table_contains(route->service->security, name))
                add_copy(parts, g_hash_table_lookup(route->service->security, name), NULL);
        if (declared && parts->len < json_object_size(needs))
            g_ptr_array_set_size(parts, 0);
    }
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
    g_autoptr(GPtrArray) usual = hpt_auth_parts_new();
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&service->lock);
    if (route->login)
        route->login->add_parts(service, usual);
    else
        add_given(route, usual);
    for (guint i = 0; i < usual->len; i++)
        if (!has_header(parts, ((hpt_auth_part *)usual->pdata[i])->name))
            add_copy(parts, usual->pdata[i], credential);
    return parts;
}

GPtrArray *hpt_auth_header_lines(const GPtrArray *parts, const hpt_wire *wire)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cookies = g_string_new(hpt_json_text(wire->headers, "/Cookie"));
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        if (part->in == HPT_IN_HEADER)
            g_ptr_array_add(lines, g_strconcat(part->name, ": ", part->value, NULL));
        else if (part->in == HPT_IN_COOKIE)
            g_string_append_printf(cookies, "%s%s=%s", cookies->len ? "; " : "", part->name,
                                   part->value);
    }
    const char *name;
    json_t *value;
    /* "Name;" is how libcurl spells a header with no value. */
    json_object_foreach (wire->headers, name, value)
        if (!has_header(parts, name) && !g_str_equal(name, "Cookie"))
            g_ptr_array_add(lines, g_strconcat(name, json_string_length(value) ? ": " : ";",
                                               json_string_value(value), NULL));
    if (cookies->len)
        g_ptr_array_add(lines, g_strconcat("Cookie: ", cookies->str, NULL));
    if (wire->content_type)
        g_ptr_array_add(lines, g_strconcat("Content-Type: ", wire->content_type, NULL));
    return lines;
}

char *hpt_auth_log_in(hpt_service *service, const hpt_login *login)
{
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&service->lock);
    if (login->start) {
        json_object_clear(service->tokens);
        service->logins++;
        return login->start(service);
    }
    const char *secret = hpt_settings_variable(&service->client->settings, login->variable);
    if (!secret)
        return g_strdup_printf("%s needs %s, which is not set", service->name, login->variable);
    return is_one_line(secret) ? NULL : g_strdup_printf("%s holds a line break", login->variable);
}

unsigned hpt_auth_login_count(hpt_service *service)
{
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&service->lock);
    return service->logins;
}

bool hpt_auth_log_in_again(hpt_service *service, const hpt_login *login, unsigned count)
{
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&service->lock);
    if (!login->can_restart || !login->can_restart(service))
        return false;
    g_autofree char *failed = service->logins == count ? hpt_auth_log_in(service, login) : NULL;
    return !failed;
}
