/* The command line's options. Each command takes some groups of them. */
#ifndef HPT_CLI_FLAGS_H
#define HPT_CLI_FLAGS_H

#include "util/error.h"

#include <stdint.h>

typedef enum hpt_flag_group {
    HPT_FLAGS_OUT = 1 << 0,
    HPT_FLAGS_TARGET = 1 << 1,
    HPT_FLAGS_SPEC = 1 << 2,
    HPT_FLAGS_STACK = 1 << 3,   /* only in the hippothesis program, as are the next two */
    HPT_FLAGS_SANDBOX = 1 << 4, /* how the stand-in behaves */
    HPT_FLAGS_SERVICES = 1 << 5,
    HPT_FLAGS_SEED = 1 << 6,
    HPT_FLAGS_EXPLORE = 1 << 7,
    HPT_FLAGS_WRITE = 1 << 8,
    HPT_FLAGS_MACHINES = 1 << 9,
    HPT_FLAGS_REPLAY = 1 << 10,
    HPT_FLAGS_SWEEP = 1 << 11,
    HPT_FLAGS_MERGE = 1 << 12,
    HPT_FLAGS_BUG = 1 << 13, /* stands in for HPT_FLAGS_SANDBOX in a user's program with bugs */
    HPT_FLAGS_OWN = 1 << 14, /* joins HPT_FLAGS_TARGET in a user's program */
    HPT_FLAGS_REFERENCE = 1 << 15,
    HPT_FLAGS_LIST = 1 << 20,
    HPT_FLAGS_EXPORT = 1 << 21,

    /* What every command that sends requests takes. */
    HPT_FLAGS_SENDING = HPT_FLAGS_OUT | HPT_FLAGS_TARGET | HPT_FLAGS_SPEC | HPT_FLAGS_STACK |
                        HPT_FLAGS_SANDBOX | HPT_FLAGS_SEED,
} hpt_flag_group;

/* A number that was not given is HPT_UNSET; a string or a list is NULL. */
#define HPT_UNSET (-1)

/* I/N, with 1 <= I <= N. Both are 0 if it was not given. */
typedef struct hpt_fraction {
    unsigned part, of;
} hpt_fraction;

typedef struct hpt_flags {
    char *out, *url, *routes, *values, *profile, *dialect, *baseline;
    char *ca_file, *certificate, *key;
    char **spec, **config, **headers, **include, **exclude, **machines, **services, **families;
    char **bugs, **weather, **validation, **other_user;
    int64_t seed, examples, steps, workers, lag, max_creates;
    double races, max_time, timeout, rate, wait, older_than;
    bool sandbox, disposable, allow_expensive, verbose, quiet, fail_fast, shrink, curl, dry_run,
        warn_only, help;
    char *label, *history, *as, *reference;
    char **fail_on; /* a word each */
    hpt_fraction shard, alert_after;
    char **operands;
} hpt_flags;

/* Parses the words after the command. `flags` must be cleared whatever the result. */
bool hpt_flags_parse(hpt_flags *flags, unsigned groups, char **words, GError **error);
void hpt_flags_clear(hpt_flags *flags);

typedef struct hpt_flag_help {
    const char *name, *help;
} hpt_flag_help;

typedef void (*hpt_flag_visitor)(void *data, const char *topic, const char *usage,
                                 const char *help);

/*
 * Visits the options and variables of these groups by topic, but for those that `unlisted` names
 * (words; may be NULL). `given` has the help that the table leaves to each program, and ends in a
 * row without a name. A topic that gets no heading there is left out.
 */
void hpt_flags_help(unsigned groups, const char *unlisted, const hpt_flag_help *given,
                    hpt_flag_visitor visit, void *data);

#endif
