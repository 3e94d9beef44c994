/* Where to send requests and how: from the flags, else the environment, else the settings file. */
#ifndef HPT_CLIENTS_HTTP_SETTINGS_H
#define HPT_CLIENTS_HTTP_SETTINGS_H

#include "clients/http/kind.h"
#include "clients/http/transport.h"

#define HPT_SETTINGS_FILE "hippothesis.yaml"
#define HPT_MAX_SETTINGS_BYTES ((size_t)1 << 20)

/* All of it is borrowed. */
typedef struct hpt_settings {
    const json_t *file; /* what hpt_settings_read() gave */
    char **environment;
    const hpt_service_kind *kinds; /* ends with a NULL name; NULL if the target is one API */
    const char *url;               /* of that API */
    char **spec;                   /* its document and captures; with `kinds`, captures only */
    const char *routes;            /* its route table */
    char **headers;                /* "Name: value" */
    char **other_user;             /* the same for the second user */
    hpt_network network;
    double rate; /* requests a second; 0 is no limit */
    bool disposable, allow_expensive;
    char **exclude;            /* regular expressions for the operations that are never sent */
    const char *ledger_folder; /* NULL keeps the ledger in memory */
} hpt_settings;

/*
 * Reads and checks a settings file, as docs/settings.md describes it, and makes its paths relative
 * to the working folder. Returns a new object; an empty one if `path` is NULL and there is no
 * HPT_SETTINGS_FILE. `kinds` are the services that the program knows, or NULL.
 */
json_t *hpt_settings_read(const char *path, const hpt_service_kind *kinds, GError **error);

/* A variable's value, or NULL if it is unset or empty. */
const char *hpt_settings_variable(const hpt_settings *settings, const char *name);

/* The variable's value, else the file's string at `pointer`, else NULL. */
const char *hpt_settings_text(const hpt_settings *settings, const char *variable,
                              const char *pointer);

/* "local", "dev" or "staging"; NULL with an error for anything else. */
const char *hpt_settings_environment(const hpt_settings *settings, GError **error);

bool hpt_settings_fail_on_unreachable(const hpt_settings *settings);

#endif
