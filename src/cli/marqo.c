/* The hippothesis program: all that its command line knows of Marqo. */
#include "cli/cli.h"
#include "clients/marqo/hippodrome.h"
#include "clients/marqo/leftovers.h"
#include "clients/marqo/services.h"
#include "machines/marqo/assuming.h"
#include "machines/marqo/learn/learn.h"
#include "machines/marqo/machines.h"
#include "machines/marqo/stateless/recipe.h"
#include "models/marqo/assumptions.h"

static const hpt_stack marqo = {
    .title = "the Marqo services",
    .billed = "indexes",
    .kinds = hpt_marqo_services,
    .deadlines = hpt_marqo_deadlines,
    .strategy = &hpt_recipe_strategy,
    .leftovers = hpt_marqo_leftovers,
    .wait = hpt_hippodrome_wait,
    .help =
        (const hpt_flag_help[]){
            {"services-topic", "Marqo and Hippodrome (the target when there is no --url, --spec or "
                               "--sandbox)"},
            {"service", "only the operations of search_proxy, controller or admin_lambda "
                        "(repeatable)"},
            {"wait", "first wait up to this long for Hippodrome to run (default: 0). `hello "
                     "--help` lists the variables for the services' URLs and credentials"},
            {"sandbox-topic", "The sandbox (a built-in stand-in for the Marqo services)"},
            {NULL},
        },
    .variables =
        (const hpt_flag_help[]){
            {"HIPPOTHESIS_ENV", "local, which is Hippodrome, dev or staging. Only local has "
                                "default URLs (default: local; setting: environment)"},
            {"HIPPOTHESIS_SEARCH_PROXY_URL",
             "search_proxy's base URL (default: http://localhost:9005; setting: "
             "services.search_proxy.url)"},
            {"HIPPOTHESIS_CONTROLLER_URL",
             "the controller's base URL (default: http://localhost:9002; setting: "
             "services.controller.url)"},
            {"HIPPOTHESIS_ADMIN_LAMBDA_URL",
             "admin_lambda's base URL (no default; setting: services.admin_lambda.url)"},
            {"HIPPOTHESIS_STATUS_URL", "Hippodrome's dashboard, which --wait asks (default: "
                                       "http://localhost:9000; setting: status_url)"},
            {"HIPPOTHESIS_API_KEY", "a key with the admin scope, for search_proxy and the "
                                    "controller's index API"},
            {"HIPPOTHESIS_ADMIN_TOKEN", "admin_lambda's bearer token"},
            {"HIPPOTHESIS_CONTROLLER_EMAIL", "the account that logs in to the controller"},
            {"HIPPOTHESIS_CONTROLLER_PASSWORD", "that account's password"},
            {"HIPPOTHESIS_CONTROLLER_TOKEN", "a bearer token, in place of the login"},
            {"HIPPOTHESIS_CONTROLLER_COOKIE",
             "a session, in place of the login: 'sessionid=...; csrftoken=...'"},
            {"HIPPOTHESIS_SYSTEM_ACCOUNT_ID",
             "the account in admin_lambda's paths (setting: account_id)"},
            {"HIPPOTHESIS_INDEX_NAME", "an existing index to search. Only documents and configs "
                                       "named hpt-... are written to it (setting: index_name)"},
            {"HIPPOTHESIS_IMAGE_URL",
             "a picture that the services can fetch, for documents (setting: image_url)"},
            {"HIPPOTHESIS_FAIL_ON_UNREACHABLE", "if true, exit 3 when a service is down or has no "
                                                "credentials (default: skip it and exit 0)"},
            {NULL},
        },
    .credentials =
        (const hpt_credential_variable[]){
            {"HIPPOTHESIS_API_KEY", "search_proxy", "X-API-Key"},
            {"HIPPOTHESIS_API_KEY", "search_proxy", "Authorization"},
            {"HIPPOTHESIS_API_KEY", "controller", "X-API-Key"},
            {"HIPPOTHESIS_ADMIN_TOKEN", "admin_lambda", "Authorization"},
            {"HIPPOTHESIS_CONTROLLER_COOKIE", "controller", "Cookie"},
            {"HIPPOTHESIS_CONTROLLER_EMAIL"},
            {"HIPPOTHESIS_CONTROLLER_PASSWORD"},
            {"HIPPOTHESIS_CONTROLLER_TOKEN"},
            {NULL},
        },
    .assumptions = {hpt_assumptions_check, hpt_marqo_assuming, hpt_marqo_machine_free,
                    hpt_marqo_learning_cost, hpt_marqo_learn, hpt_departures,
                    hpt_marqo_assumptions},
    .sandbox = {hpt_sandbox_start, hpt_sandbox_stop, hpt_sandbox_environment,
                hpt_sandbox_longest_lag_seconds, hpt_sandbox_dialect, hpt_sandbox_bug_at,
                HPT_HIPPODROME_VARIABLE},
    .demo = {"The sandbox stands in for Marqo Cloud. Plant a bug in it, and go looking.",
             "fork-shares-configs", "forks"},
};

const hpt_program hpt_hippothesis_program = {"hippothesis", hpt_marqo_machines, &marqo};
