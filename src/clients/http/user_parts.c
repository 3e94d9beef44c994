#include "clients/http/user_parts.h"

#include "openapi/document/wire.h"
#include "util/names.h"
#include "util/words.h"

/* Frameworks' names for the cookie, and the header that they want it repeated in. */
static const char *const csrf_pairs[][2] = {
    {"csrftoken", "X-CSRFToken"},
    {"XSRF-TOKEN", "X-XSRF-TOKEN"},
};

typedef struct token_place {
    hpt_location in;
    const char *name;
    const char *scheme; /* NULL if no document names one */
    int fit;            /* the higher, the likelier that it is meant for a login's token */
} token_place;

static token_place place_in(const hpt_user *user, const json_t *scheme)
{
    const char *type = hpt_json_text(scheme, "/type"), *in = hpt_json_text(scheme, "/in"),
               *name = hpt_json_text(scheme, "/name"), *word = hpt_json_text(scheme, "/scheme");
    bool is_http = g_str_equal(type, "http");
    if (g_str_equal(type, "oauth2") || g_str_equal(type, "openIdConnect") ||
        (is_http && g_ascii_strcasecmp(word, "bearer") == 0))
        return (token_place){HPT_IN_HEADER, "Authorization", NULL, 5};
    if (is_http && *word && !word[strspn(word, HPT_ALPHANUMERIC "-_.")] &&
        !hpt_name_among(word, "basic " HPT_WORDS_SIGNING_SCHEME))
        return (token_place){HPT_IN_HEADER, "Authorization", word, 4};
    if (!g_str_equal(type, "apiKey") || !*name || !hpt_fits_a_header(name))
        return (token_place){0};
    if (g_str_equal(in, "header") && g_ascii_strcasecmp(name, "Authorization") == 0)
        return (token_place){HPT_IN_HEADER, "Authorization", NULL, 3};
    /* A key that the user gives is no place for the token. */
    hpt_location location = g_str_equal(in, "query")    ? HPT_IN_QUERY
                            : g_str_equal(in, "cookie") ? HPT_IN_COOKIE
                                                        : HPT_IN_HEADER;
    if (hpt_auth_has(user->headers, location, name))
        return (token_place){0};
    return (token_place){location, name, NULL,
                         location == HPT_IN_HEADER ? 2 : !json_object_get(user->auth, "oauth2")};
}

static token_place place_of(const hpt_user *user, const hpt_operation *operation)
{
    const hpt_service *service = user->service;
    const hpt_document *document = service->document ? service->document
                                   : operation       ? operation->document
                                                     : NULL;
    const char *header = json_string_value(json_object_get(user->auth, "header")), *name;
    token_place best = {HPT_IN_HEADER, header ? header : "Authorization"};
    json_t *schemes = document && !header ? (json_t *)document->security_schemes : NULL, *scheme;
    json_object_foreach (schemes, name, scheme) {
        token_place each = place_in(user, scheme);
        if (each.fit > best.fit &&
            (user->is_other ||
             !json_object_get(json_object_get(service->settings, "security"), name)))
            best = each;
    }
    return best;
}

/* What goes before the token (new). The user's lock is held. */
static char *prefix_at(const hpt_user *user, const token_place *place)
{
    const char *given = json_string_value(json_object_get(user->auth, "scheme"));
    if (given)
        return g_strconcat(given, *given ? " " : "", NULL);
    if (place->in != HPT_IN_HEADER || g_ascii_strcasecmp(place->name, "Authorization") != 0)
        return g_strdup("");
    const char *word = user->grant.scheme ? user->grant.scheme : place->scheme;
    char *prefix = g_strconcat(word ? word : "Bearer", " ", NULL);
    *prefix = g_ascii_toupper(*prefix);
    return prefix;
}

static void add_part(GPtrArray *parts, hpt_location in, const char *name, const char *value,
                     const char *shell)
{
    if (!hpt_auth_has(parts, in, name))
        g_ptr_array_add(parts, hpt_auth_part_new(in, name, value, shell));
}

const char *hpt_user_csrf_header(const hpt_user *user, const char *cookie)
{
    if (g_str_equal(cookie, hpt_json_text(user->auth, "/login/csrf_cookie")))
        return hpt_json_text(user->auth, "/login/csrf_header");
    for (size_t i = 0; i < G_N_ELEMENTS(csrf_pairs); i++)
        if (g_str_equal(cookie, csrf_pairs[i][0]))
            return csrf_pairs[i][1];
    return NULL;
}

/* The variable (new) that stands for a cookie or a header in a curl line. */
static char *variable_for(const char *kind, const char *name)
{
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return g_strconcat("$HIPPOTHESIS_", kind, "_", g_strcanon(capitals, HPT_ALPHANUMERIC, '_'),
                       NULL);
}

/* Django over HTTPS, and Laravel's Sanctum, also want to know where a request comes from. */
static void add_csrf(const hpt_user *user, const char *header, const char *cookie, GPtrArray *parts)
{
    g_autofree char *decoded = g_uri_unescape_string(cookie, NULL),
                    *variable = variable_for("HEADER", header),
                    *origin = g_strconcat(user->service->url, "/", NULL);
    add_part(parts, HPT_IN_HEADER, header, decoded && hpt_fits_a_header(decoded) ? decoded : cookie,
             variable);
    add_part(parts, HPT_IN_HEADER, "Referer", origin, NULL);
}

void hpt_user_add_cookies(const hpt_user *user, const json_t *cookies, const char *credential,
                          GPtrArray *parts)
{
    const char *name;
    json_t *cookie;
    json_object_foreach ((json_t *)cookies, name, cookie) {
        const char *header = hpt_user_csrf_header(user, name), *value = json_string_value(cookie);
        g_autofree char *variable = variable_for("COOKIE", name);
        /* A CSRF token is no credential, and without it the lack of one would not be looked at. */
        if (header || !credential)
            add_part(parts, HPT_IN_COOKIE, name, value, variable);
        else if (*credential)
            add_part(parts, HPT_IN_COOKIE, name, credential, HPT_OTHER_CREDENTIAL);
        if (header)
            add_csrf(user, header, value, parts);
    }
}

void hpt_user_add_parts(hpt_user *user, const hpt_operation *operation, const char *credential,
                        GPtrArray *parts)
{
    HPT_LOCKED(user);
    hpt_user_add_cookies(user, user->grant.cookies, credential, parts);
    if (!user->grant.token || (credential && !*credential))
        return;
    token_place place = place_of(user, operation);
    g_autofree char *prefix = prefix_at(user, &place),
                    *value = g_strconcat(prefix, credential ? credential : user->grant.token, NULL),
                    *shell = g_strconcat(
                        prefix, credential ? HPT_OTHER_CREDENTIAL : HPT_TOKEN_VARIABLE, NULL);
    add_part(parts, place.in, place.name, value, shell);
}

bool hpt_user_is_overridden(const hpt_user *user)
{
    token_place place = place_of(user, NULL);
    return !hpt_user_has_sessions(user) && hpt_auth_has(user->headers, place.in, place.name);
}

char *hpt_user_advice(hpt_user *user)
{
    if (hpt_user_has_sessions(user))
        return g_strdup("the service does not accept the cookies that the login set; check "
                        "auth.login's password, or set its token_at if it gives a token");
    HPT_LOCKED(user);
    token_place place = place_of(user, NULL);
    g_autofree char *prefix = prefix_at(user, &place);
    return g_strdup_printf("the login's token went in the %s %s, as \"%sTOKEN\"; check its rights, "
                           "or set auth.header and auth.scheme",
                           hpt_location_names[place.in], place.name, prefix);
}
