#include "cli/cli.h"

int main(int argc, char **argv)
{
    return hpt_cli_run(&hpt_hippothesis_program, argv + (argc > 0));
}
