/* $NAME in the settings file. */
#ifndef HPT_CLIENTS_HTTP_VARIABLES_H
#define HPT_CLIENTS_HTTP_VARIABLES_H

#include "clients/http/service.h"

/* The text (new) with the variables that it names put in. Those of a secret are hidden. */
char *hpt_variables_expand(hpt_client *client, const char *text, bool is_secret, GError **error);

#endif
