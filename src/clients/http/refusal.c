#include "clients/http/refusal.h"

#include "clients/http/response.h"
#include "util/json_edit.h"
#include "util/text.h"

#define LONGEST_REFUSAL 200

/* The document's base path (new), with its variables at their defaults and no trailing slash. */
static char *base_path_of(const hpt_document *document)
{
    const json_t *server = hpt_json_at(document->raw, "/servers/0");
    g_autoptr(GString) url = g_string_new(server ? hpt_json_text(server, "/url")
                                                 : hpt_json_text(document->raw, "/basePath"));
    const char *name;
    json_t *variable;
    json_object_foreach (json_object_get(server, "variables"), name, variable) {
        g_autofree char *braced = g_strconcat("{", name, "}", NULL);
        g_string_replace(url, braced, hpt_json_text(variable, "/default"), 1);
    }
    const char *host = strstr(url->str, "//"),
               *path = host ? host + 2 + strcspn(host + 2, "/") : url->str;
    return g_strndup(path, *path == '/' ? strlen(path) - g_str_has_suffix(path, "/") : 0);
}

/* The end of the base URL (borrowed) that the operation's path begins with too, or NULL. */
static const char *doubled_path(const hpt_service *api, const char *operation)
{
    const char *path = operation ? strchr(operation, '/') : NULL,
               *end = strchr(strstr(api->url, "://") + strlen("://"), '/');
    while (path && end && !(g_str_has_prefix(path, end) && path[strlen(end)] == '/'))
        end = strchr(end + 1, '/');
    return path ? end : NULL;
}

/* A gateway may add the base path itself. It has, if most of the operations work. */
static char *fix_base_path(const hpt_service *api, const char *operation)
{
    const char *doubled = doubled_path(api, operation);
    g_autofree char *base = api->document ? base_path_of(api->document) : NULL;
    if (!doubled && (!base || g_str_has_suffix(api->url, base)))
        return NULL;
    const GPtrArray *tallies = api->client->session->results->tallies;
    int balance = 0;
    for (guint i = 0; i < tallies->len; i++) {
        const hpt_tally *tally = tallies->pdata[i];
        balance += tally->succeeded ? 1 : tally->requests ? -1 : 0;
    }
    if (balance > 0)
        return NULL;
    return doubled
               ? g_strdup_printf("the document's paths begin with %s already; take it off --url",
                                 doubled)
               : g_strdup_printf("the document's base path is %s, which --url lacks; add it", base);
}

/* Where a redirect leads (new). Its query may hold a token, and differs from request to request. */
static char *destination_of(const json_t *response)
{
    const char *location = hpt_json_text(response, "/headers/location");
    return g_strndup(location, strcspn(location, "?#"));
}

static char *fix_redirect(const hpt_service *api, const hpt_refusal *refusal)
{
    g_autofree char *destination = destination_of(refusal->response),
                    *own = g_strconcat(api->url, "/", NULL),
                    *url = g_uri_resolve_relative(own, destination, G_URI_FLAGS_ENCODED, NULL);
    const char *path = refusal->operation ? strchr(refusal->operation, '/') : NULL;
    g_autofree char *start = path ? g_strndup(path, strcspn(path, "{")) : NULL;
    const char *found = url && start && start[1] ? g_strrstr(url, start) : NULL;
    g_autofree char *base = found ? g_strndup(url, (size_t)(found - url)) : NULL;
    if (base && g_uri_is_valid(base, G_URI_FLAGS_ENCODED, NULL) && !g_str_equal(base, api->url))
        return g_strdup_printf(
            "redirects are not followed; if the API is at %s, give that as --url", base);
    if (base && g_str_has_suffix(url, "/") != g_str_has_suffix(path, "/"))
        return g_strdup("redirects are not followed; make the trailing slashes of the document's "
                        "paths as the server has them");
    return g_strdup(
        "redirects are not followed; check --url, and the credential if that is a login page");
}

/* Names the document's security schemes, since the settings take a credential by those. */
static char *fix_credential(const hpt_service *api)
{
    GString *fix = g_string_new("give a credential that is allowed to do this");
    const char *name, *lead = ", or in the settings' security for ";
    json_t *scheme;
    g_string_append(fix, api ? ", with -H or a login under auth" : "");
    json_object_foreach (api && api->document ? (json_t *)api->document->security_schemes : NULL,
                         name, scheme) {
        g_string_append_printf(fix, "%s%s%s", lead, name,
                               hpt_text_is(scheme, "/type", "mutualTLS") ? " (which needs --cert)"
                                                                         : "");
        lead = " or ";
    }
    return g_string_free(fix, FALSE);
}

static char *fix_for(const hpt_service *api, const hpt_refusal *refusal)
{
    int status = hpt_status(refusal->response);
    if (hpt_is_denial(status))
        return fix_credential(api);
    if (!api || !api->url)
        return NULL;
    if (status / 100 == 3)
        return fix_redirect(api, refusal);
    char *base_path =
        status == 404 || status == 405 ? fix_base_path(api, refusal->operation) : NULL;
    if (base_path)
        return base_path;
    if (status == 404 && refusal->resource && refusal->operation &&
        strchr(refusal->operation, '{') && !g_str_has_suffix(refusal->operation, "}"))
        return g_strdup_printf("if its path needs the id of something that exists already, set "
                               "that in resources.%s.given",
                               refusal->resource);
    return refusal->resource && (status == 400 || status == 409 || status == 422)
               ? g_strdup_printf("if a field needs a value that its schema does not give, set it "
                                 "in resources.%s.fixed",
                                 refusal->resource)
               : NULL;
}

/* What the server said (new). A page of HTML starts with nothing worth reading. */
static char *words_of(const json_t *response)
{
    const json_t *body = json_object_get(response, "body");
    g_autofree char *destination = destination_of(response);
    if (hpt_status(response) / 100 == 3 && *destination)
        return g_strconcat("a redirect to ", destination, NULL);
    if (body)
        return hpt_json_dump(body);
    bool is_page = strstr(hpt_json_text(response, "/headers/content-type"), "html");
    return g_strstrip(g_strdup(is_page ? "" : hpt_json_text(response, "/text")));
}

char *hpt_refusal_explain(void *client, const hpt_refusal *refusal, char **fix)
{
    /* Secrets go first: half of one would not be recognised. */
    json_auto_t *response = hpt_session_redact(((hpt_client *)client)->session, refusal->response);
    g_autofree char *words = words_of(response), *start = hpt_printable(words, LONGEST_REFUSAL);
    *fix = fix_for(hpt_client_api(client), refusal);
    return g_strdup_printf("%s answered %d%s%s", json_string_value(refusal->what),
                           hpt_status(response), *start ? ": " : "", start);
}
