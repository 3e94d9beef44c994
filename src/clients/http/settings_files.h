/* Several settings files as one. docs/settings.md says what merges and what is replaced. */
#ifndef HPT_CLIENTS_HTTP_SETTINGS_FILES_H
#define HPT_CLIENTS_HTTP_SETTINGS_FILES_H

#include "clients/http/settings.h"

/* hpt_settings_read() of each path (new), the later winning. NULL reads the usual file. */
json_t *hpt_settings_read_all(char *const *paths, const hpt_service_kind *kinds, GError **error);

#endif
