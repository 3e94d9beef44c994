/* The text of --help. The man page and the shells' completion are made from it: see share/. */
#ifndef HPT_CLI_HELP_H
#define HPT_CLI_HELP_H

#include "cli/cli.h"

/* Both return new text, folded to fit the terminal. `commands` ends in NULL. */
char *hpt_program_help(const hpt_program *program, const hpt_command *const *commands);
char *hpt_command_help(const hpt_program *program, const hpt_command *command, unsigned groups);

#endif
