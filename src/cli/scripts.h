/* The script that reproduces each finding, as a file in the output folder. */
#ifndef HPT_CLI_SCRIPTS_H
#define HPT_CLI_SCRIPTS_H

#include "clients/http/service.h"

/* Shell assignments (new) that point such a script at the client's services. None has a secret. */
char *hpt_script_variables(const hpt_client *client);

/* Writes the `script` of a report's finding, if it has one. */
bool hpt_save_script(const json_t *finding, const char *out, GError **error);

#endif
