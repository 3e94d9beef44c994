/* The command line: a thin layer that reads flags, calls the library and prints. */
#ifndef HPT_CLI_CLI_H
#define HPT_CLI_CLI_H

#include "cli/flags.h"
#include "cli/terminal.h"
#include "clients/http/client.h"
#include "machines/stateless/setup.h"
#include "resources/cleanup/sweep.h"
#include "resources/description/description.h"
#include "sandbox/sandbox.h"

#include <hippothesis/main.h>

typedef enum hpt_exit {
    HPT_EXIT_CLEAN,
    HPT_EXIT_FINDINGS,
    HPT_EXIT_USAGE,    /* wrong usage, settings or input file */
    HPT_EXIT_UNTESTED, /* the target could not be tested */
} hpt_exit;

/* A variable that holds a credential, and perhaps a header of a service that holds the same. */
typedef struct hpt_credential_variable {
    const char *name, *service, *header;
} hpt_credential_variable;

/* Services that a program knows by itself, with the sandbox that stands in for them. */
typedef struct hpt_stack {
    const char *title;  /* as in "it is for ..." */
    const char *billed; /* what --max-creates counts, in the plural */
    const hpt_service_kind *kinds;
    json_t *(*deadlines)(void);
    const struct hpt_strategy *strategy; /* for the catalog's operations in stateless mode */
    const hpt_named_list *leftovers;
    bool (*wait)(hpt_client *client, double seconds, GError **error);
    const hpt_flag_help *help;      /* for the flags and topics that have none of their own */
    const hpt_flag_help *variables; /* that say where its services are, and hold credentials */
    const hpt_credential_variable *credentials; /* ends with a NULL name */

    /* What its machines assume. `settled` has an alternative by the name of each that is known. */
    struct {
        bool (*check)(const json_t *settled, GError **error);
        hpt_machine *(*machine)(const hpt_machine *machine, json_t *settled, bool may_grow);
        GDestroyNotify free_machine;
        unsigned (*cost)(const json_t *settled);
        json_t *(*learn)(hpt_client *client, json_t *settled, unsigned creations, json_t *evidence);
        json_t *(*departures)(const json_t *settled);
        json_t *(*describe)(const json_t *settled);
    } assumptions;
    struct {
        hpt_sandbox *(*start)(const hpt_sandbox_options *options, GError **error);
        void (*stop)(hpt_sandbox *sandbox);
        GStrv (*environment)(const hpt_sandbox *sandbox);
        double (*longest_lag_seconds)(const hpt_sandbox *sandbox);
        char *(*dialect)(const hpt_sandbox *sandbox);
        const hpt_sandbox_bug *(*bug_at)(size_t index);
        const char *url_variable; /* of the server that has its route tables */
    } sandbox;
    struct {
        const char *caption, *bug, *machine;
    } demo;
} hpt_stack;

typedef struct hpt_program {
    const char *name;
    const hpt_machine *const *machines;
    const hpt_stack *stack; /* NULL in a user's program, whose target is always --url */
    const hpt_bug *bugs;    /* those of a user's program; may be NULL */
} hpt_program;

/* It is linked into the hippothesis program alone, as the sandbox is. */
extern const hpt_program hpt_hippothesis_program;

/* One command being carried out. */
typedef struct hpt_cli {
    const hpt_program *program;
    const struct hpt_command *command;
    hpt_flags flags;
    hpt_terminal terminal;

    /* Set by hpt_cli_open(). */
    bool stateless;
    json_t *file, *deadlines;
    GStrv environment;
    char *ledger_folder, *replay_command, *script_variables;
    hpt_sandbox *sandbox;
    hpt_session *session;
    GThread *loading_limit;
    hpt_client *client;
    GPtrArray *kept; /* GBytes that own what must outlast the session: see hpt_cli_keep() */

    /* Set by hpt_cli_select(). */
    const hpt_selection *selection;
    const GPtrArray *routes; /* hpt_route */
    const json_t *values;    /* for hpt_draw_options; may be NULL */
    hpt_setups *setups;      /* see hpt_cli_setups() */

    json_t *assumptions;               /* those that are settled, as the settings have them */
    json_t *surveyed;                  /* set by hpt_cli_settle(); may be NULL */
    const struct hpt_lessons *lessons; /* set by hpt_cli_learn(); may be NULL */

    GHashTable *programs;  /* for hpt_business_new(); may be NULL */
    GPtrArray *businesses; /* see hpt_cli_test_business(); may be NULL */

    struct hpt_cli *reference; /* set by hpt_cli_open_reference() */
} hpt_cli;

typedef struct hpt_command {
    const char *name, *operands, *summary;
    unsigned groups; /* of flags */
    bool needs_stack;
    /* Returns the exit status. With an error set, that is printed and decides the status. */
    int (*run)(hpt_cli *cli, GError **error);
    bool tests_nothing; /* so it has no summary */

    /* For --help. */
    enum {
        HPT_FOR_TESTING,
        HPT_FOR_STARTING,
        HPT_FOR_RESULTS,
        HPT_FOR_THE_REST
    } purpose;
    const char *about;    /* a paragraph */
    const char *unlisted; /* options that it accepts, as other commands do, and has no use for */
    /* The words after its name: for any API, for the sandbox, and where it differs from the first,
     * in a user's program. Each may be NULL. */
    const char *example, *sandbox_example, *own_example;
} hpt_command;

extern const hpt_command hpt_compare_command;
extern const hpt_command hpt_audit_command, hpt_campaign_command, hpt_demo_command,
    hpt_list_command, hpt_merge_command, hpt_replay_command, hpt_sandbox_command, hpt_sweep_command,
    hpt_hello_command, hpt_learn_command, hpt_stateless_command;

extern const hpt_command hpt_export_command;

/* Carries out `words`: a command and what follows it. Returns the exit status. */
int hpt_cli_run(const hpt_program *program, char **words);

/*
 * Reads the settings, starts the sandbox if it is asked for, and makes the session and the client.
 * With `stateless`, the profile's examples for an operation are the session's runs, and --shard
 * splits the operations that hpt_cli_select() chooses instead of the runs.
 */
bool hpt_cli_open(hpt_cli *cli, bool stateless, GError **error);

/*
 * Chooses the operations that the flags and settings ask for, and reads --values. With `live` it
 * asks the services for their documents, so it then belongs after hpt_cli_begin().
 */
bool hpt_cli_select(hpt_cli *cli, bool live, GError **error);

/*
 * After hpt_cli_open(): opens the deployment of --reference in the same way. It stops when the
 * target does, and hpt_cli_close() closes it.
 */
bool hpt_cli_open_reference(hpt_cli *cli, GError **error);

/* The parts of a campaign. These add rulebooks: of the program's machines, and of inferred ones. */
bool hpt_cli_own_books(hpt_cli *cli, GPtrArray *books, GError **error);
bool hpt_cli_inferred_books(hpt_cli *cli, GPtrArray *books, GError **error);

/* Plays what learning has led to (may be NULL), and the runs that inferred machines open with. */
void hpt_cli_play_openings(hpt_cli *cli, const struct hpt_lessons *lessons,
                           const GPtrArray *inferred);

/* Whether hpt_cli_settle() is due before these machines run, and how many creations it gets. */
bool hpt_cli_settles(const hpt_cli *cli, const GPtrArray *books);
unsigned hpt_cli_creations_to_settle(const hpt_cli *cli, const GPtrArray *books);

/* hpt_cli_forecast() for a campaign of them. */
bool hpt_cli_forecast_campaign(hpt_cli *cli, const GPtrArray *books, unsigned for_learning);

typedef enum hpt_learn_for {
    HPT_LEARN_FOR_OPERATIONS,
    HPT_LEARN_FOR_AUDIT,
    HPT_LEARN_FOR_LAWS,
    HPT_LEARN_ALL,
} hpt_learn_for;

/* Learns what the command needs of an API that the user gave. Call it after hpt_cli_select(). */
bool hpt_cli_learn(hpt_cli *cli, hpt_learn_for purpose, GError **error);

/* Has exercisers judge the requests that failed while learning, unless a run has met the same. */
void hpt_cli_follow_faults(hpt_cli *cli);

/* One of the program's machines, as it is with the settled assumptions over those of `definition`.
 */
const hpt_machine *hpt_cli_assuming(hpt_cli *cli, const hpt_machine *machine,
                                    const json_t *definition, GError **error);

/* How many creations hpt_cli_settle() will make for the stack's machines. */
unsigned hpt_cli_settling_cost(const hpt_cli *cli);

/* Settles the stack's assumptions that are open, by experiment. */
void hpt_cli_settle(hpt_cli *cli, unsigned creations);
json_t *hpt_cli_settling_report(hpt_cli *cli);
bool hpt_cli_list_assumptions(hpt_cli *cli, GError **error);

/* Writes OUT/learned.yaml, and returns its name; NULL if that failed, which is an error of the run.
 */
const char *hpt_cli_save_learned(hpt_cli *cli, const char *text);

/* Writes learned.yaml, and returns the report's `learning` (new); NULL if nothing learned. */
json_t *hpt_cli_learning_report(hpt_cli *cli);

/* What a command is about to create that is billed. */
typedef struct hpt_forecast {
    unsigned creations; /* at most */
    unsigned in_a_row;  /* of those and their deletes, how many are waited for one after another */
    double seconds;     /* of all else */
} hpt_forecast;

/*
 * Says so, and how long it will take, unless there is nothing to say. Call it before the first
 * write. Returns false if the command is to end there, for --dry-run.
 */
bool hpt_cli_forecast(hpt_cli *cli, hpt_forecast forecast);

/* Warns of the first flaw in each document that the user gave. */
void hpt_cli_mention_flaws(hpt_cli *cli);

/* Prints the document of the selected operations, as JSON. */
bool hpt_cli_print_document(hpt_cli *cli, GError **error);

bool hpt_cli_list_resources(hpt_cli *cli, GError **error);
bool hpt_cli_list_laws(hpt_cli *cli, GError **error);

/* A new array of the machines for the selected operations that no other machine knows. */
GPtrArray *hpt_cli_inferred_machines(hpt_cli *cli, GError **error);
const hpt_machine *hpt_cli_saved_inferred(hpt_cli *cli, const char *name, const json_t *definition,
                                          GError **error);

/* Refuses the settings of an API's resources if they are wrong. Call it before learning. */
bool hpt_cli_check_resources(hpt_cli *cli, GError **error);

/* The business rules of some resources, which the command keeps. An error gives the rule's line. */
struct hpt_business *hpt_cli_business(hpt_cli *cli, hpt_service *service,
                                      const hpt_resources *resources, bool is_of_trace,
                                      GError **error);

/* An inferred machine (borrowed) with the steps that those need. */
const hpt_machine *hpt_cli_with_business(hpt_cli *cli, struct hpt_business *business,
                                         const hpt_machine *inferred);

/* Has the report say what became of each, as its `business_rules` (new; NULL if there are none). */
void hpt_cli_test_business(hpt_cli *cli, struct hpt_business *business);
json_t *hpt_cli_business_report(const hpt_cli *cli);

/* The command's setups, made on first use. */
hpt_setups *hpt_cli_setups(hpt_cli *cli);

/*
 * hpt_cli_forecast() for exercisers or auditors of these routes, at so many requests an example. It
 * also holds their shared instances to what it said. Call it before learning.
 */
bool hpt_cli_forecast_operations(hpt_cli *cli, const GPtrArray *routes, double requests);

/* A new exerciser (borrowed) for a route, which may be NULL. */
const hpt_machine *hpt_cli_exerciser(hpt_cli *cli, hpt_route *route, GError **error);

/* The auditor or the exerciser of a trace, for `replay`. */
const hpt_machine *hpt_cli_saved_auditor(hpt_cli *cli, const char *name, const json_t *definition,
                                         GError **error);
const hpt_machine *hpt_cli_saved_exerciser(hpt_cli *cli, const char *name, const json_t *definition,
                                           GError **error);

/* A flag's list (new), or without the flag the settings' list under `key`. */
GStrv hpt_cli_patterns(const hpt_cli *cli, char **given, const char *key);

/* Refuses --spec or --routes without --url. */
bool hpt_cli_needs_url(const hpt_cli *cli, GError **error);

/* Mutes the signatures of --baseline in the session. */
bool hpt_cli_read_baseline(hpt_cli *cli, GError **error);

/* Starts the sandbox as the flags say. */
bool hpt_cli_start_sandbox(hpt_cli *cli, uint64_t seed, GError **error);

/* Call before the first request: heeds --wait, and makes signals stop the session. */
bool hpt_cli_begin(hpt_cli *cli, GError **error);

/* Deletes what the command's runs have shared or left. hpt_cli_finish() does that first. */
void hpt_cli_clean_up(hpt_cli *cli);

/* The machine (borrowed) that plays a trace. */
const hpt_machine *hpt_cli_machine_of_trace(hpt_cli *cli, const json_t *trace, GError **error);

/* Writes the report with `extra` (taken; may be NULL) added and the summary. Gives a status.
 */
int hpt_cli_finish(hpt_cli *cli, json_t *extra);

/* The second half of that, for a report that is whole: every file, the monitors and the summary. */
int hpt_cli_publish(hpt_cli *cli, json_t *report);

/* Whether the item at this place in a list is the work of this --shard. */
bool hpt_cli_in_shard(const hpt_cli *cli, size_t place);

/* Frees `object` after the session. Returns it. */
void *hpt_cli_keep(hpt_cli *cli, void *object, GDestroyNotify release);

void hpt_cli_close(hpt_cli *cli);

/* The folder of --out. */
const char *hpt_cli_out(const hpt_cli *cli);

/* The program's machine of that name, or NULL with an error that lists the choices. */
const hpt_machine *hpt_cli_machine(const hpt_cli *cli, const char *name, GError **error);

/* The session's rulebook for a machine, with the rules that may not run here marked as skipped. */
hpt_rulebook *hpt_cli_book(hpt_cli *cli, const hpt_machine *machine, GError **error);

#endif
