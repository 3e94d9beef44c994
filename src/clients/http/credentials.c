#include "clients/http/credentials.h"

#include "clients/http/auth.h"
#include "clients/http/secrets.h"
#include "clients/http/variables.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* Shorter values are taken for ordinary ones that happen to be in a variable. */
#define SHORTEST_VARIABLE 8
/* How the variable starts that stands for a header which none holds. */
#define FIRST_USERS "HIPPOTHESIS_HEADER_"
#define OTHER_USERS "HIPPOTHESIS_OTHER_HEADER_"

static bool is_variable_name(const char *name)
{
    return *name && !g_ascii_isdigit(*name) && !name[strspn(name, HPT_ALPHANUMERIC "_")];
}

/* The variable that holds a value (new), so that a reproducer works as it is pasted. */
static char *variable_for(const hpt_settings *settings, const char *value, const char *name,
                          const char *start)
{
    for (char **line = settings->environment; strlen(value) >= SHORTEST_VARIABLE && line && *line;
         line++) {
        g_auto(GStrv) halves = g_strsplit(*line, "=", 2);
        if (g_strcmp0(halves[1], value) == 0 && is_variable_name(halves[0]))
            return g_strdup(halves[0]);
    }
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return g_strconcat(start, g_strcanon(capitals, HPT_ALPHANUMERIC, '_'), NULL);
}

/* A server may show the pair, or the password alone. */
static void hide_basic(hpt_session *session, const char *user_and_password)
{
    const char *colon = strchr(user_and_password, ':');
    if (!colon || !g_utf8_validate(user_and_password, -1, NULL))
        return;
    hpt_secrets_given(session, user_and_password, "[secret]");
    hpt_secrets_given(session, colon + 1, "[secret]");
}

static bool add_header(hpt_service *service, GPtrArray *headers, const char *name,
                       const char *value, GError **error)
{
    if (!*name || name[strspn(name, HPT_ALPHANUMERIC "-_.")] || !*value || !hpt_is_one_line(value))
        return hpt_refuse(error,
                          "a header must be 'Name: value', on one line, as in -H 'Authorization: "
                          "Bearer TOKEN'; if the value is a variable, check that it is set");
    if (hpt_text_matches(HPT_PUBLIC_HEADER_PATTERN, name)) {
        g_ptr_array_add(headers, hpt_auth_part_new(HPT_IN_HEADER, name, value, NULL));
        return true;
    }
    size_t word = strspn(value, HPT_ALPHANUMERIC);
    bool has_scheme = g_ascii_strcasecmp(name, "Authorization") == 0 && value[word] == ' ';
    g_autofree char *prefix = g_strndup(value, has_scheme ? word + 1 : 0);
    const char *secret = value + strlen(prefix);
    g_autofree char *variable =
        variable_for(&service->client->settings, secret, name,
                     headers == service->headers ? FIRST_USERS : OTHER_USERS);
    g_ptr_array_add(headers,
                    hpt_auth_secret_part(service, HPT_IN_HEADER, name, prefix, secret, variable));
    size_t length;
    g_autofree char *decoded = g_ascii_strcasecmp(prefix, "Basic ")
                                   ? NULL
                                   : (char *)g_base64_decode(secret, &length),
                    *pair = decoded ? g_strndup(decoded, length) : NULL;
    if (pair)
        hide_basic(service->client->session, pair);
    if (g_ascii_strcasecmp(name, "Cookie") == 0)
        hpt_secrets_in_cookies(service->client->session, value);
    return true;
}

bool hpt_auth_read_headers_into(hpt_service *service, GPtrArray *headers, char **given,
                                const json_t *section, GError **error)
{
    for (char **line = given; line && *line; line++) {
        g_auto(GStrv) halves = g_strsplit(*line, ":", 2);
        bool whole = g_strv_length(halves) == 2;
        if (!add_header(service, headers, whole ? g_strstrip(halves[0]) : "",
                        whole ? g_strstrip(halves[1]) : "", error))
            return false;
    }
    const char *name;
    json_t *text;
    json_object_foreach (json_object_get(section, "headers"), name, text) {
        if (hpt_auth_has(headers, HPT_IN_HEADER, name))
            continue;
        g_autofree char *value =
            hpt_variables_expand(service->client, json_string_value(text), true, error);
        if (!value || !add_header(service, headers, name, value, error))
            return false;
    }
    return true;
}

bool hpt_auth_read_headers(hpt_service *service, GError **error)
{
    return hpt_auth_read_headers_into(service, service->headers, service->client->settings.headers,
                                      service->settings, error);
}

/* NULL for a scheme whose credential is not a fixed text. */
static hpt_auth_part *scheme_part(hpt_service *service, const json_t *scheme, const char *secret,
                                  const char *variable)
{
    const char *in = hpt_json_text(scheme, "/in"), *type = hpt_json_text(scheme, "/type"),
               *word = g_str_equal(type, "http") ? hpt_json_text(scheme, "/scheme") : "";
    if (g_str_equal(type, "apiKey"))
        return hpt_auth_secret_part(service,
                                    g_str_equal(in, "query")    ? HPT_IN_QUERY
                                    : g_str_equal(in, "cookie") ? HPT_IN_COOKIE
                                                                : HPT_IN_HEADER,
                                    hpt_json_text(scheme, "/name"), "", secret, variable);
    if (g_ascii_strcasecmp(word, "basic") == 0) {
        g_autofree char *encoded = g_base64_encode((const guchar *)secret, strlen(secret)),
                        *command = g_strdup_printf("(printf %%s \"$%s\" | base64 | tr -d '\\n')",
                                                   variable);
        hpt_auth_part *part = hpt_auth_secret_part(service, HPT_IN_HEADER, "Authorization",
                                                   "Basic ", encoded, command);
        hide_basic(service->client->session, secret);
        return part;
    }
    if (g_str_equal(type, "mutualTLS") || word[strspn(word, HPT_ALPHANUMERIC "-_.")] ||
        hpt_name_among(word, HPT_WORDS_SIGNING_SCHEME))
        return NULL;
    g_autofree char *prefix =
        g_strconcat(*word && g_ascii_strcasecmp(word, "bearer") ? word : "Bearer", " ", NULL);
    *prefix = g_ascii_toupper(*prefix);
    return hpt_auth_secret_part(service, HPT_IN_HEADER, "Authorization", prefix, secret, variable);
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
        if (g_hash_table_contains(service->security, name) ||
            (!scheme && document != service->document))
            continue;
        if (!scheme)
            return hpt_refuse(error, "settings: security: %s has no security scheme \"%s\"",
                              document->source, name);
        g_autofree char *secret =
            hpt_variables_expand(service->client, json_string_value(text), true, error);
        if (!secret)
            return false;
        if (!hpt_is_one_line(secret))
            return hpt_refuse(error, "settings: security: %s must be one line", name);
        if (!hpt_fits_a_header(hpt_json_text(scheme, "/name")))
            return hpt_refuse(error,
                              "%s: the security scheme %s has a control character in its name",
                              document->source, name);
        g_autofree char *variable = variable_for(settings, secret, name, FIRST_USERS);
        g_hash_table_insert(service->security, g_strdup(name),
                            scheme_part(service, scheme, secret, variable));
    }
    return true;
}
