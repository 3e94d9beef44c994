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
            {"wait", "first wait so long for Hippodrome to be running"},
            {"sandbox", "test the embedded stand-in for the Marqo services"},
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
