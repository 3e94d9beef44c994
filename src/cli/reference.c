/* --reference: a second command line for the other deployment, made from the target's. */
#include "cli/cli.h"
#include "cli/loading_limit.h"
#include "clients/http/auth_part.h"
#include "clients/http/credentials.h"
#include "clients/http/other_user.h"
#include "util/json_edit.h"

#define PREFIX "HIPPOTHESIS_"
#define OWN_PREFIX PREFIX "REFERENCE_"
/* For --reference, a second sandbox with no bug. */
#define SANDBOX "sandbox"

/* Where a deployment is. These are never the target's. */
static const char *const address_keys[] = {"url", "status_url", NULL};
/* Who is asking. A reference that has any of its own gets none of the target's. */
static const char *const credential_keys[] = {"headers", "security", "auth", "other_user", NULL};
/* What is played. Both sides must be sent the same steps, so only the target's count. */
static const char *const step_keys[] = {"spec", "routes", "values", "include", "learn", NULL};

static bool has_any(const json_t *section, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_object_get(section, *keys))
            return true;
    return false;
}

static void remove_keys(json_t *section, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_del(section, *keys);
}

static bool is_credential_variable(const hpt_stack *stack, const char *name)
{
    for (const hpt_credential_variable *each = stack ? stack->credentials : NULL;
         each && each->name; each++)
        if (g_str_equal(each->name, name))
            return true;
    return false;
}

static bool has_own_credentials(const hpt_cli *cli, const json_t *given, char **environment)
{
    static const char *const of_first_user[] = {"headers", "security", "auth", NULL};
    bool has = has_any(given, of_first_user);
    const char *name;
    json_t *service;
    json_object_foreach (json_object_get(given, "services"), name, service)
        has |= has_any(service, of_first_user);
    for (char **line = environment; *line; line++) {
        g_autofree char *own = g_strndup(*line, strcspn(*line, "=")),
                        *usual = g_str_has_prefix(own, OWN_PREFIX)
                                     ? g_strconcat(PREFIX, own + strlen(OWN_PREFIX), NULL)
                                     : NULL;
        has |= usual && is_credential_variable(cli->program->stack, usual);
    }
    return has;
}

/* The target's settings without what is its own, and the reference's over them (new). */
static json_t *settings_for(const hpt_cli *cli, json_t *given, bool shares_credentials)
{
    json_t *settings = json_deep_copy(cli->file), *service;
    const char *name;
    remove_keys(settings, address_keys);
    if (!shares_credentials)
        remove_keys(settings, credential_keys);
    json_object_foreach (json_object_get(settings, "services"), name, service) {
        json_object_del(service, "url");
        if (strstr(hpt_json_text(service, "/spec"), "://"))
            json_object_del(service, "spec");
        if (!shares_credentials)
            remove_keys(service, credential_keys);
    }
    remove_keys(given, step_keys);
    if (json_object_get(given, "other_user"))
        json_object_del(settings, "other_user");
    hpt_json_merge(settings, given);
    /* The target has loaded these, and may be the only one that may ask for them. */
    json_object_del(settings, "spec");
    json_object_del(settings, "routes");
    return settings;
}

/* A variable beats a setting, so those that say where the target is, or who asks there, must go. */
static GStrv environment_for(const hpt_cli *cli, const json_t *given, char **all, bool shares)
{
    const hpt_stack *stack = cli->program->stack;
    GStrv environment = g_environ_unsetenv(g_strdupv(all), PREFIX "URL");
    for (const hpt_service_kind *kind = stack ? stack->kinds : NULL; kind && kind->name; kind++) {
        environment = g_environ_unsetenv(environment, kind->url_variable);
        for (const hpt_preset *each = kind->presets; each && each->parameter; each++)
            if (hpt_json_at(given, each->pointer))
                environment = g_environ_unsetenv(environment, each->variable);
    }
    if (stack)
        environment = g_environ_unsetenv(environment, stack->sandbox.url_variable);
    if (json_object_get(given, "environment"))
        environment = g_environ_unsetenv(environment, PREFIX "ENV");
    for (const hpt_credential_variable *each = stack && !shares ? stack->credentials : NULL;
         each && each->name; each++)
        environment = g_environ_unsetenv(environment, each->name);
    for (char **line = all; *line; line++) {
        g_auto(GStrv) halves = g_strsplit(*line, "=", 2);
        g_autofree char *usual = g_str_has_prefix(*line, OWN_PREFIX) && halves[1]
                                     ? g_strconcat(PREFIX, halves[0] + strlen(OWN_PREFIX), NULL)
                                     : NULL;
        if (usual)
            environment = g_environ_setenv(environment, usual, halves[1], TRUE);
    }
    return environment;
}

/* A built-in service's login takes its secret from a variable, for which a header will do. */
static void take_credentials_from_headers(hpt_cli *reference)
{
    for (const hpt_credential_variable *each = reference->program->stack->credentials; each->name;
         each++) {
        const hpt_service *service =
            each->service ? hpt_client_service(reference->client, each->service) : NULL;
        for (guint i = 0; service && i < service->headers->len; i++) {
            const hpt_auth_part *part = service->headers->pdata[i];
            const char *scheme = g_str_has_prefix(part->value, "Bearer ") ? "Bearer " : "";
            if (g_ascii_strcasecmp(part->name, each->header) == 0)
                reference->environment = g_environ_setenv(reference->environment, each->name,
                                                          part->value + strlen(scheme), FALSE);
        }
    }
    reference->client->settings.environment = reference->environment;
}

/* A service that is given no URL falls back on the local one, which is the target's. */
static bool check_urls(const hpt_cli *cli, hpt_cli *reference, GError **error)
{
    const hpt_client *client = reference->client;
    bool has_one = false;
    for (guint i = 0; i < client->services->len; i++) {
        hpt_service *service = client->services->pdata[i];
        bool is_given = json_object_get(service->settings, "url") ||
                        hpt_settings_variable(&client->settings, service->kind->url_variable);
        if (!is_given)
            g_clear_pointer(&service->url, g_free);
        has_one |= is_given;
    }
    return has_one || hpt_refuse(error, "%s gives no URL; set services: NAME: url for each service",
                                 cli->flags.reference);
}

static bool has_same_headers(const GPtrArray *ours, const GPtrArray *theirs)
{
    bool is_same = ours->len == theirs->len;
    for (guint i = 0; is_same && i < ours->len; i++)
        is_same = g_str_equal(((hpt_auth_part *)ours->pdata[i])->value,
                              ((hpt_auth_part *)theirs->pdata[i])->value);
    return is_same;
}

/* Where the user has given both sides one first user, the second is the same too. */
static bool give_other_user(const hpt_cli *cli, hpt_cli *reference, GError **error)
{
    hpt_service *ours = hpt_client_api(cli->client), *theirs = hpt_client_api(reference->client);
    if (!ours->other_user || theirs->other_user)
        return true;
    if (ours->user || theirs->user || !ours->headers->len ||
        !has_same_headers(ours->headers, theirs->headers))
        return hpt_refuse(error,
                          "%s has credentials of its own, so it gets none of the target's; give "
                          "it an other_user too",
                          cli->flags.reference);
    json_object_set(reference->file, "other_user", json_object_get(cli->file, "other_user"));
    reference->client->settings.other_user = cli->flags.other_user;
    return hpt_other_user_read(theirs, error);
}

static bool finish_api(const hpt_cli *cli, hpt_cli *reference, GError **error)
{
    const hpt_service *ours = hpt_client_api(cli->client);
    hpt_service *theirs = hpt_client_api(reference->client);
    theirs->document = ours->document;
    theirs->mounted = ours->mounted;
    return hpt_auth_read_security(theirs, theirs->document, error) &&
           give_other_user(cli, reference, error);
}

/* The flags are borrowed from the target's. */
static hpt_flags flags_for(const hpt_cli *cli, bool is_sandbox, bool shares_credentials)
{
    hpt_flags flags = cli->flags;
    flags.url = flags.routes = flags.baseline = NULL;
    flags.spec = NULL;
    flags.config = flags.bugs = NULL;
    flags.seed = (int64_t)cli->session->options.seed;
    flags.sandbox = is_sandbox;
    flags.wait = HPT_UNSET;
    if (!is_sandbox) {
        flags.weather = flags.validation = NULL;
        flags.dialect = NULL;
        flags.lag = HPT_UNSET;
    }
    if (!shares_credentials)
        flags.headers = flags.other_user = NULL;
    return flags;
}

/* The reference's own settings (new). */
static json_t *read_given(const hpt_cli *cli, bool is_sandbox, GError **error)
{
    const char *given = cli->flags.reference;
    const hpt_stack *stack = cli->program->stack;
    bool is_api = hpt_client_api(cli->client), is_url = strstr(given, "://");
    if (is_sandbox)
        return json_object();
    if (is_url && !is_api) {
        hpt_refuse(error,
                   "--reference is one URL, and %s have several; give a settings file, or name "
                   "the target with --url and --spec",
                   stack->title);
        return NULL;
    }
    if (!is_url && !g_file_test(given, G_FILE_TEST_EXISTS)) {
        hpt_refuse(error,
                   "--reference is \"%s\"; give a base URL such as http://localhost:8081, or a "
                   "settings file that exists",
                   given);
        return NULL;
    }
    json_auto_t *settings = is_url ? json_pack("{s:o*}", "url", json_string(given))
                                   : hpt_settings_read(given, stack ? stack->kinds : NULL, error);
    if (settings && is_api && !json_object_get(settings, "url"))
        hpt_refuse(error, "%s has no url, which is the reference's base URL", given);
    else if (settings && !is_api && json_object_get(settings, "url"))
        hpt_refuse(error, "%s has a url; name the target with --url and --spec too", given);
    else
        return json_incref(settings);
    return NULL;
}

bool hpt_cli_open_reference(hpt_cli *cli, GError **error)
{
    bool is_sandbox = cli->sandbox && g_str_equal(cli->flags.reference, SANDBOX);
    json_auto_t *given = read_given(cli, is_sandbox, error);
    if (!given)
        return false;
    g_auto(GStrv) variables = g_get_environ();
    bool shares = !has_own_credentials(cli, given, variables);
    hpt_cli *reference = cli->reference = g_new(hpt_cli, 1);
    *reference = (hpt_cli){cli->program, cli->command, flags_for(cli, is_sandbox, shares),
                           hpt_terminal_new()};
    if (json_object_get(given, "other_user"))
        reference->flags.other_user = NULL;
    reference->file = settings_for(cli, given, shares);
    if (!is_sandbox)
        reference->environment = environment_for(cli, given, variables, shares);
    bool is_open = hpt_cli_open(reference, false, error);
    if (is_open && hpt_client_api(cli->client)) {
        is_open = finish_api(cli, reference, error);
    } else if (is_open) {
        take_credentials_from_headers(reference);
        is_open = check_urls(cli, reference, error);
    }
    if (!is_open) {
        g_prefix_error(error, "the reference: ");
        return false;
    }
    hpt_loading_limit_end(reference->session, g_steal_pointer(&reference->loading_limit));
    reference->session->hooks = (hpt_hooks){0};
    reference->session->partner = cli->session;
    cli->session->partner = reference->session;
    return true;
}
