#include "engine/findings/campaign.h"
#include "cli/cli.h"
#include "engine/findings/planned_runs.h"
#include "engine/findings/saved_traces.h"
#include "engine/findings/shares.h"
#include "engine/run/budget.h"
#include "machines/laws/machines.h"
#include "machines/laws/targeted_runs.h"
#include "machines/learn/leads.h"
#include "machines/learn/openings.h"

#include <math.h>

/* What a step and its read-backs take on a local stack, for the forecast. */
#define STEP_SECONDS 0.03
#define STEP_REQUESTS 6

static bool add_book(hpt_cli *cli, const hpt_machine *machine, GPtrArray *books, GError **error)
{
    hpt_rulebook *book = machine ? hpt_cli_book(cli, machine, error) : NULL;
    if (book && !g_ptr_array_find(books, book, NULL))
        g_ptr_array_add(books, book);
    return book;
}

/* Only the hippothesis program infers machines. A user's program runs its own. */
static bool is_inferred(const hpt_cli *cli, const char *name)
{
    return cli->program->stack && g_str_has_prefix(name, HPT_INFERRED_PREFIX);
}

/* A machine that is named twice is played once. */
static bool add_own(hpt_cli *cli, const hpt_machine *machine, GPtrArray *books, GError **error)
{
    for (guint i = 0; machine && i < books->len; i++)
        if (((hpt_rulebook *)books->pdata[i])->machine->name == machine->name)
            return true;
    return add_book(cli, hpt_cli_assuming(cli, machine, NULL, error), books, error);
}

bool hpt_cli_own_books(hpt_cli *cli, GPtrArray *books, GError **error)
{
    for (char **name = cli->flags.machines; name && *name; name++)
        if (!is_inferred(cli, *name) &&
            !add_own(cli, hpt_cli_machine(cli, *name, error), books, error))
            return false;
    bool takes_all = !cli->flags.machines && !(cli->program->stack && hpt_client_api(cli->client));
    for (const hpt_machine *const *machine = cli->program->machines; takes_all && *machine;
         machine++)
        if (!add_own(cli, *machine, books, error))
            return false;
    return true;
}

static const hpt_machine *named(const GPtrArray *machines, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < machines->len; i++) {
        const hpt_machine *machine = machines->pdata[i];
        if (g_str_equal(machine->name, name))
            return machine;
        g_string_append_printf(names, "%s%s", i ? ", " : "", machine->name);
    }
    hpt_refuse(error, "unknown machine \"%s\"; the inferred ones are %s", name,
               names->len ? names->str : "none");
    return NULL;
}

/* These may need the services' live documents, so they are chosen once requests may be sent. */
bool hpt_cli_inferred_books(hpt_cli *cli, GPtrArray *books, GError **error)
{
    bool wanted = cli->program->stack && !cli->flags.machines;
    for (char **name = cli->flags.machines; name && *name; name++)
        wanted |= is_inferred(cli, *name);
    if (!wanted)
        return true;
    g_autoptr(GPtrArray) machines = hpt_cli_inferred_machines(cli, error);
    if (!machines)
        return false;
    for (char **name = cli->flags.machines; name && *name; name++)
        if (is_inferred(cli, *name) && !add_book(cli, named(machines, *name, error), books, error))
            return false;
    for (guint i = 0; !cli->flags.machines && i < machines->len; i++)
        if (!add_book(cli, machines->pdata[i], books, error))
            return false;
    /* Two deletes that fail in cleanup would stop all creates, and so hide that very fault. */
    for (guint i = 0; i < books->len; i++) {
        ((hpt_rulebook *)books->pdata[i])->consumes_all = !cli->client->settings.disposable;
        ((hpt_rulebook *)books->pdata[i])->direct = hpt_play_targeted_run;
    }
    return true;
}

void hpt_cli_play_openings(hpt_cli *cli, const struct hpt_lessons *lessons,
                           const GPtrArray *inferred)
{
    if (lessons && hpt_cli_in_shard(cli, 0))
        hpt_follow_leads(cli->session, lessons, inferred);
    if (hpt_cli_in_shard(cli, 0))
        hpt_play_openings(cli->session, inferred);
}

static bool choose_inferred(hpt_cli *cli, GPtrArray *books, GError **error)
{
    g_autoptr(GPtrArray) inferred = g_ptr_array_new();
    if (!hpt_cli_inferred_books(cli, inferred, error))
        return false;
    g_ptr_array_extend(books, inferred, NULL, NULL);
    hpt_cli_play_openings(cli, cli->lessons, inferred);
    return books->len || !cli->program->stack ||
           hpt_refuse(error,
                      "no resource of the document can be created and deleted again; see `list "
                      "resources`, pass --disposable, or run `stateless`");
}

static bool may_produce(const GPtrArray *books, bool at_a_cost)
{
    for (guint i = 0; i < books->len; i++) {
        const hpt_rulebook *book = books->pdata[i];
        for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++)
            if (each->produces != HPT_NONE && !each->skipped && (each->creates || !at_a_cost))
                return true;
    }
    return false;
}

/* The plain sandbox is as the catalog says, and learning would take its planted bugs for meant. */
bool hpt_cli_settles(const hpt_cli *cli, const GPtrArray *books)
{
    return cli->program->stack && may_produce(books, false) &&
           (!cli->sandbox || cli->flags.dialect) &&
           !json_is_false(json_object_get(cli->file, "learn"));
}

/* A planned run deletes about every other instance as a step, and waits for that too. */
static hpt_forecast forecast_of(hpt_cli *cli, const GPtrArray *books, unsigned for_learning)
{
    const hpt_options *options = &cli->session->options;
    g_auto(hpt_shares) shares =
        hpt_shares_of(options, (hpt_rulebook *const *)books->pdata, books->len,
                      hpt_budget_left(cli->session, HPT_PHASE_EXPLORING) - for_learning);
    unsigned planned = 0, longest = shares.leases;
    for (guint i = 0; i < shares.runs->len; i++) {
        planned += g_array_index(shares.runs, hpt_planned_run, i).creations;
        longest = MAX(longest, g_array_index(shares.runs, hpt_planned_run, i).creations);
    }
    double steps = (double)options->runs * options->steps * books->len / MAX(options->shards, 1),
           seconds =
               steps * (cli->flags.rate > 0 ? fmax(STEP_SECONDS, STEP_REQUESTS / cli->flags.rate)
                                            : STEP_SECONDS);
    return (hpt_forecast){for_learning + planned + shares.leases,
                          for_learning + MAX(longest, planned / HPT_MOST_LANES) * 3 / 2,
                          options->lease_seconds ? fmin(seconds, options->lease_seconds) : seconds};
}

/* Its machines are inferred after learning, so only the document can tell. */
static hpt_forecast forecast_of_api(const hpt_cli *cli)
{
    const hpt_service *api = hpt_client_api(cli->client);
    unsigned most = cli->session->options.max_creates;
    for (size_t i = 0; api && api->document && i < api->document->operation_count; i++)
        if (hpt_operation_is_marked(&api->document->operations[i], "x-hpt-expensive"))
            return (hpt_forecast){most, most / 2};
    return (hpt_forecast){0};
}

unsigned hpt_cli_creations_to_settle(const hpt_cli *cli, const GPtrArray *books)
{
    return hpt_cli_settles(cli, books) && may_produce(books, true) ? hpt_cli_settling_cost(cli) : 0;
}

bool hpt_cli_forecast_campaign(hpt_cli *cli, const GPtrArray *books, unsigned for_learning)
{
    return hpt_cli_forecast(cli, books->len ? forecast_of(cli, books, for_learning)
                                            : forecast_of_api(cli));
}

static int run(hpt_cli *cli, GError **error)
{
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    if (!hpt_cli_open(cli, false, error) || !hpt_cli_own_books(cli, books, error) ||
        (cli->program->stack && !hpt_cli_needs_url(cli, error)))
        return HPT_EXIT_USAGE;
    bool learns = hpt_cli_settles(cli, books);
    unsigned for_learning = hpt_cli_creations_to_settle(cli, books);
    if (!hpt_cli_forecast_campaign(cli, books, for_learning))
        return HPT_EXIT_CLEAN;
    if (!hpt_cli_begin(cli, error) || !choose_inferred(cli, books, error))
        return HPT_EXIT_USAGE;
    if (learns)
        hpt_cli_settle(cli, for_learning);
    for (guint i = 0; !cli->program->stack && i < books->len; i++)
        hpt_replay_saved(cli->session, books->pdata[i]);
    hpt_campaign(cli->session, (hpt_rulebook *const *)books->pdata, books->len);
    hpt_cli_follow_faults(cli);
    hpt_cli_mention_flaws(cli);
    return hpt_cli_finish(cli, NULL);
}

const hpt_command hpt_campaign_command = {
    "campaign",
    NULL,
    "check random sequences of writes and reads against a model",
    HPT_FLAGS_SENDING | HPT_FLAGS_EXPLORE | HPT_FLAGS_WRITE | HPT_FLAGS_MACHINES,
    .run = run,
    .about = "It finds lost updates, stale lists, races and other wrong data behind a 200. Each "
             "finding is shrunk to a few steps and saved as a trace. It writes only to what it "
             "creates, and deletes that afterwards.",
    .example =
        "--spec openapi.yaml --url http://localhost:8080 -H \"Authorization: Bearer $TOKEN\"",
    .sandbox_example = "--sandbox --machine forks --bug fork-shares-configs",
    .own_example = "--url http://localhost:8080 --examples 500",
};
