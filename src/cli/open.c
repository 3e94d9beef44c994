/* From flags, variables and the settings file to a session and its client. */
#include "cli/cli.h"
#include "cli/loading_limit.h"
#include "cli/scripts.h"
#include "cli/signals.h"
#include "clients/http/auth.h"
#include "clients/http/other_user.h"
#include "clients/http/settings_files.h"
#include "clients/http/specs.h"
#include "machines/laws/machines.h"
#include "resources/cleanup/cleanup.h"

#define DEFAULT_TIMEOUT 30
#define DEFAULT_MAX_CREATES 30
/* With what is still under way then, a campaign of the `ci` profile takes a quarter of an hour. */
#define LEASE_SECONDS 600
#define DEFAULT_RACE_SHARE 0.25
/* A sandbox knows its own longest lag. The margin keeps a deadline from being met by a hair. */
#define SANDBOX_MARGIN_SECONDS 0.05
#define SANDBOX_CLEANUP_SECONDS 5

typedef struct profile {
    const char *name;
    bool fixed_seed;
    unsigned examples, expensive_examples, runs, steps;
} profile;

static const profile profiles[] = {
    {"ci", true, 10, 1, 100, 20},
    {"thorough", false, 200, 3, 2000, 50},
};

const char *hpt_cli_out(const hpt_cli *cli)
{
    return cli->flags.out ? cli->flags.out : "hippothesis-out";
}

bool hpt_cli_in_shard(const hpt_cli *cli, size_t place)
{
    const hpt_fraction *shard = &cli->flags.shard;
    return !shard->of || place % shard->of == shard->part - 1;
}

static bool read_options(const hpt_cli *cli, bool stateless, hpt_options *options, GError **error)
{
    const hpt_flags *flags = &cli->flags;
    const profile *chosen = profiles;
    while (flags->profile && !g_str_equal(flags->profile, chosen->name))
        if (++chosen == profiles + G_N_ELEMENTS(profiles))
            return hpt_refuse(error, "unknown profile \"%s\"; the choices are ci, thorough",
                              flags->profile);

    unsigned runs = stateless ? chosen->examples : chosen->runs;
    *options = (hpt_options){
        .seed = flags->seed != HPT_UNSET ? (uint64_t)flags->seed
                : chosen->fixed_seed     ? 1
                                         : g_random_int(),
        .runs = flags->examples != HPT_UNSET ? (unsigned)flags->examples : runs,
        .steps = flags->steps != HPT_UNSET ? (unsigned)flags->steps : chosen->steps,
        .workers = (unsigned)MAX(flags->workers, 1),
        .race_share = flags->races != HPT_UNSET ? flags->races : DEFAULT_RACE_SHARE,
        .fail_fast = flags->fail_fast,
        .max_seconds = MAX(flags->max_time, 0),
        .out = hpt_cli_out(cli),
        .shard = flags->shard.part,
        .shards = stateless ? 0 : flags->shard.of,
        .limits_creates = flags->max_creates != HPT_UNSET || !flags->sandbox,
        .max_creates =
            flags->max_creates != HPT_UNSET ? (unsigned)flags->max_creates : DEFAULT_MAX_CREATES,
    };
    if (chosen->fixed_seed && flags->examples == HPT_UNSET && !options->max_seconds)
        options->lease_seconds = LEASE_SECONDS;
    options->expensive_runs = MIN(options->runs, chosen->expensive_examples);
    if (flags->seed == HPT_UNSET && !chosen->fixed_seed)
        hpt_say("seed %" G_GUINT64_FORMAT "\n", options->seed);
    return true;
}

bool hpt_cli_start_sandbox(hpt_cli *cli, uint64_t seed, GError **error)
{
    const hpt_flags *flags = &cli->flags;
    hpt_sandbox_options options = {
        .bugs = (const char *const *)flags->bugs,
        .weather = (const char *const *)flags->weather,
        .validation = (const char *const *)flags->validation,
        .dialect = flags->dialect,
        .lag_ms = (unsigned)MAX(flags->lag, 0),
        .seed = (guint32)seed,
    };
    cli->sandbox = cli->program->stack->sandbox.start(&options, error);
    if (cli->sandbox)
        cli->environment = cli->program->stack->sandbox.environment(cli->sandbox);
    return cli->sandbox;
}

/* With --sandbox no variable is inherited, so that nothing can reach a real service. */
static bool choose_target(hpt_cli *cli, uint64_t seed, GError **error)
{
    const hpt_flags *flags = &cli->flags;
    if (flags->sandbox && (flags->url || flags->spec || flags->routes))
        return hpt_refuse(error,
                          "--sandbox is a target of its own; leave out --url, --spec and --routes");
    bool shapes_sandbox = flags->bugs || flags->weather || flags->dialect || flags->validation ||
                          flags->lag != HPT_UNSET;
    if (shapes_sandbox && !flags->sandbox && cli->program->stack)
        return hpt_refuse(error,
                          "--bug, --weather, --lag, --dialect and --validation need --sandbox");
    if (flags->sandbox && cli->program->stack && !hpt_cli_start_sandbox(cli, seed, error))
        return false;
    if (!cli->environment)
        cli->environment = g_get_environ();

    const char *name;
    json_t *service;
    json_object_foreach (cli->sandbox ? json_object_get(cli->file, "services") : NULL, name,
                         service) {
        json_object_del(service, "spec");
        json_object_del(service, "routes");
        json_object_del(service, "headers");
    }
    return true;
}

static const char *flag_or_setting(const hpt_cli *cli, const char *flag, const char *key)
{
    return flag || cli->sandbox ? flag : json_string_value(json_object_get(cli->file, key));
}

/* The hippothesis program has a variable for each service, and no one base URL. */
static const char *given_url(const hpt_cli *cli)
{
    const char *variable = g_environ_getenv(cli->environment, "HIPPOTHESIS_URL");
    return cli->flags.url || cli->program->stack || !variable || !*variable ? cli->flags.url
                                                                            : variable;
}

GStrv hpt_cli_patterns(const hpt_cli *cli, char **given, const char *key)
{
    if (given)
        return g_strdupv(given);
    const json_t *list = json_object_get(cli->file, key);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(list, i)));
    return g_strv_builder_end(builder);
}

static hpt_settings settings_of(hpt_cli *cli)
{
    const hpt_flags *flags = &cli->flags;
    char **spec = flags->spec || cli->sandbox
                      ? flags->spec
                      : hpt_cli_keep(cli, hpt_specs_in(cli->file), (GDestroyNotify)g_strfreev);
    hpt_settings settings = {
        cli->file,
        cli->environment,
        .url = flag_or_setting(cli, given_url(cli), "url"),
        .spec = spec,
        .routes = flag_or_setting(cli, flags->routes, "routes"),
        .headers = flags->headers,
        .other_user = flags->other_user,
        .network = {flags->timeout > 0 ? flags->timeout : DEFAULT_TIMEOUT, flags->ca_file,
                    flags->certificate, flags->key},
        .rate = MAX(flags->rate, 0),
        .disposable = flags->disposable || flags->sandbox,
        .allow_expensive = flags->allow_expensive || flags->sandbox,
        .ledger_folder = cli->sandbox ? NULL : cli->ledger_folder,
    };
    if (cli->program->stack && !settings.url && !settings.routes &&
        (!spec || hpt_specs_are_of_kinds(&settings, cli->program->stack->kinds)))
        settings.kinds = cli->program->stack->kinds;
    return settings;
}

static json_t *deadlines_of(const hpt_cli *cli, bool is_api)
{
    json_t *given = json_object_get(cli->file, "deadlines"), *deadlines;
    if (cli->sandbox) {
        double lag = cli->program->stack->sandbox.longest_lag_seconds(cli->sandbox);
        deadlines = json_pack("{s:f, s:f}", "default", 2 * lag + SANDBOX_MARGIN_SECONDS, "cleanup",
                              2 * lag + SANDBOX_CLEANUP_SECONDS);
    } else {
        deadlines = is_api || json_object_get(given, "default") ? json_object()
                                                                : cli->program->stack->deadlines();
    }
    json_object_update(deadlines, given);
    return deadlines;
}

static void append_option(GString *command, const char *name, const char *value)
{
    g_autofree char *word = value ? hpt_shell_word(value) : NULL;
    if (word)
        g_string_append_printf(command, " --%s %s", name, word);
}

/* The headers that flags gave come first among the parts, and the settings give the rest again. */
static void append_headers(GString *command, const char *flag, char **given, const GPtrArray *parts)
{
    for (size_t i = 0; given && given[i]; i++) {
        const hpt_auth_part *header = parts->pdata[i];
        g_autofree char *plain = header->shell ? NULL : g_shell_quote(given[i]);
        if (plain)
            g_string_append_printf(command, " %s %s", flag, plain);
        else
            g_string_append_printf(command, " %s \"%s: %s\"", flag, header->name, header->shell);
    }
}

static char *replay_command(const hpt_cli *cli)
{
    const hpt_flags *flags = &cli->flags;
    g_autofree char *name = hpt_shell_word(cli->program->name);
    GString *command =
        g_string_append(g_string_new(name), flags->sandbox ? " replay --sandbox" : " replay");
    for (char **bug = flags->bugs; bug && *bug; bug++)
        append_option(command, "bug", *bug);
    for (char **mode = flags->validation; mode && *mode; mode++)
        append_option(command, "validation", *mode);
    g_autofree char *dialect =
        flags->dialect && cli->sandbox ? cli->program->stack->sandbox.dialect(cli->sandbox) : NULL;
    append_option(command, "dialect", dialect);
    for (char **path = flags->config; path && *path; path++)
        append_option(command, "config", *path);
    append_option(command, "url", flags->url);
    append_option(command, "cacert", flags->ca_file);
    append_option(command, "cert", flags->certificate);
    append_option(command, "key", flags->key);
    const hpt_service *service = cli->client->services->pdata[0];
    append_headers(command, "-H", flags->headers, service->headers);
    if (service->other_user)
        append_headers(command, "--other-user", flags->other_user, service->other_user->headers);
    return g_string_free(command, FALSE);
}

static void log_line(const char *line)
{
    hpt_complain("%s", line);
}

static bool check_files(const hpt_flags *flags, GError **error)
{
    const char *paths[] = {flags->ca_file, flags->certificate, flags->key};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i] && !g_file_test(paths[i], G_FILE_TEST_EXISTS))
            return hpt_refuse(error, "%s: no such file", paths[i]);
    return true;
}

bool hpt_cli_open(hpt_cli *cli, bool stateless, GError **error)
{
    hpt_options options;
    cli->stateless = stateless;
    if (!read_options(cli, stateless, &options, error) || !check_files(&cli->flags, error))
        return false;
    const hpt_stack *stack = cli->program->stack;
    /* A reference comes with its settings and its variables. */
    if (!cli->file)
        cli->file = hpt_settings_read_all(cli->flags.config, stack ? stack->kinds : NULL, error);
    if (!cli->file || !choose_target(cli, options.seed, error))
        return false;

    json_t *stated = json_object_get(cli->file, "assumptions");
    cli->assumptions = stated ? json_copy(stated) : json_object();
    if (stack && !stack->assumptions.check(stated, error)) {
        g_prefix_error(error, "settings: ");
        return false;
    }

    cli->ledger_folder = g_build_filename(options.out, "ledger", NULL);
    hpt_settings settings = settings_of(cli);
    settings.exclude = hpt_cli_keep(cli, hpt_cli_patterns(cli, cli->flags.exclude, "exclude"),
                                    (GDestroyNotify)g_strfreev);
    options.deadlines = cli->deadlines = deadlines_of(cli, !settings.kinds);
    cli->session = hpt_session_new(&options);
    cli->loading_limit = hpt_loading_limit_start(cli->session);
    if (!hpt_cli_read_baseline(cli, error))
        return false;
    cli->client = hpt_client_new(cli->session, &settings, error);
    if (!cli->client)
        return false;
    cli->session->backend.clean_up = hpt_cleanup_run;
    cli->client->traffic.logged = cli->flags.verbose ? log_line : NULL;
    cli->terminal.style.replay = cli->replay_command = replay_command(cli);
    cli->terminal.style.script_variables = cli->script_variables =
        hpt_script_variables(cli->client);
    cli->terminal.style.fails_fast = cli->flags.fail_fast;
    cli->terminal.style.quiet = cli->flags.quiet;
    cli->terminal.style.out = options.out;
    hpt_terminal_follow(&cli->terminal, cli->session);
    return true;
}

void *hpt_cli_keep(hpt_cli *cli, void *object, GDestroyNotify release)
{
    if (!cli->kept)
        cli->kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (object)
        g_ptr_array_insert(cli->kept, 0, g_bytes_new_with_free_func(object, 1, release, object));
    return object;
}

/* Its flags and its documents are the target's. */
static void close_reference(hpt_cli *cli)
{
    g_autofree hpt_cli *reference = g_steal_pointer(&cli->reference);
    hpt_service *api = reference->client ? hpt_client_api(reference->client) : NULL;
    if (api)
        api->document = api->mounted = NULL;
    cli->session->partner = NULL;
    reference->flags = (hpt_flags){0};
    hpt_cli_close(reference);
}

void hpt_cli_close(hpt_cli *cli)
{
    hpt_signals_release();
    if (cli->reference)
        close_reference(cli);
    hpt_loading_limit_end(cli->session, cli->loading_limit);
    g_clear_pointer(&cli->session, hpt_session_free);
    g_clear_pointer(&cli->kept, g_ptr_array_unref);
    g_clear_pointer(&cli->client, hpt_client_free);
    if (cli->sandbox)
        cli->program->stack->sandbox.stop(cli->sandbox);
    json_decref(cli->file);
    json_decref(cli->deadlines);
    json_decref(cli->assumptions);
    json_decref(cli->surveyed);
    g_strfreev(cli->environment);
    g_free(cli->ledger_folder);
    g_free(cli->replay_command);
    g_free(cli->script_variables);
    hpt_flags_clear(&cli->flags);
}

const hpt_machine *hpt_cli_machine(const hpt_cli *cli, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const hpt_machine *const *machine = cli->program->machines; *machine; machine++) {
        if (!g_str_equal((*machine)->name, name)) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*machine)->name);
        } else if (cli->program->stack && hpt_client_api(cli->client)) {
            hpt_refuse(error, "machine %s is for %s; leave out --url and --spec", name,
                       cli->program->stack->title);
            return NULL;
        } else {
            return *machine;
        }
    }
    if (cli->program->stack && hpt_client_api(cli->client))
        hpt_refuse(error,
                   "unknown machine \"%s\"; those of an API are named " HPT_INFERRED_PREFIX
                   "RESOURCE, and `list resources` shows the resources",
                   name);
    else
        hpt_refuse(error, "unknown machine \"%s\"; the choices are %s", name, names->str);
    return NULL;
}

hpt_rulebook *hpt_cli_book(hpt_cli *cli, const hpt_machine *machine, GError **error)
{
    hpt_rulebook *book = hpt_session_book(cli->session, machine, error);
    bool allowed = cli->client->local || cli->client->settings.allow_expensive;
    for (int i = 0; book && !allowed && i < book->count; i++)
        if (book->entries[i].rule->expensive)
            hpt_entry_skip(&book->entries[i],
                           "it creates billed resources; pass --allow-expensive");
    return book;
}
