/* An embedded stand-in for the three services, with planted bugs that can be switched on. */
#ifndef HPT_SANDBOX_SANDBOX_H
#define HPT_SANDBOX_SANDBOX_H

#include "sandbox/bugs.h"

typedef struct hpt_sandbox hpt_sandbox;

/* Zero means the default. Lists end with NULL and are borrowed for the call only. */
typedef struct hpt_sandbox_options {
    const char *const *bugs;    /* names of planted bugs to switch on */
    const char *const *weather; /* "NAME" or "NAME=VALUE" for each kind of weather, or "all" */
    const char *dialect;        /* as --dialect takes it; default "catalog" */
    unsigned lag_ms;            /* how long index changes, forks and jobs take; default a few */
    guint32 seed;               /* for the weather, a random dialect, and flaky bugs */

    /* "enforce" (the default), "warn" or "off" for every operation; "OPERATION=MODE" for one. */
    const char *const *validation;
    /* Microseconds that never run backwards, read on the servers' threads; default the real time.
     */
    gint64 (*clock)(void *data);
    void *clock_data;
} hpt_sandbox_options;

/* Serves on free loopback ports. An unknown name in the options is an error listing the choices. */
hpt_sandbox *hpt_sandbox_start(const hpt_sandbox_options *options, GError **error);
void hpt_sandbox_stop(hpt_sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_sandbox, hpt_sandbox_stop)

/* The "HIPPOTHESIS_NAME=value" strings that point a client at this sandbox (new). */
GStrv hpt_sandbox_environment(const hpt_sandbox *sandbox);

/* The longest that any write takes to show in any read, with its lag, weather and dialect. */
double hpt_sandbox_longest_lag_seconds(const hpt_sandbox *sandbox);

/* The switches in force (new), as --dialect takes them and with none left to the seed. */
char *hpt_sandbox_dialect(const hpt_sandbox *sandbox);

#endif
