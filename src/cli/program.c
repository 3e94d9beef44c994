/* The hippothesis program: the Marqo machines, and the sandbox that stands in for their services.
 */
#include "cli/cli.h"
#include "machines/marqo/machines.h"

int main(int argc, char **argv)
{
    static const hpt_sandbox_link sandbox = {hpt_sandbox_start, hpt_sandbox_stop,
                                             hpt_sandbox_environment,
                                             hpt_sandbox_longest_lag_seconds, hpt_sandbox_bug_at};
    return hpt_cli_run(&(hpt_program){"hippothesis", hpt_marqo_machines, &sandbox},
                       argv + (argc > 0));
}
