/* A dialect is the sane ways in which a stack differs from the catalog: one switch for each. */
#ifndef HPT_SANDBOX_DIALECT_H
#define HPT_SANDBOX_DIALECT_H

#include <glib.h>
#include <stdbool.h>

/* Each field is the number of its switch's alternative, and 0 is the catalog's. */
typedef struct hpt_sb_dialect {
    /* Shapes and words. */
    unsigned second; /* the second dialect's own fields, statuses and search_proxy routes */
    unsigned moved_routes, other_fork_words;

    /* Timing. */
    double creation_seconds;
} hpt_sb_dialect;

/* Reads the value of --dialect, which may be NULL. A plain "random" is drawn from `seed`. */
bool hpt_sb_dialect_parse(hpt_sb_dialect *dialect, const char *text, guint32 seed, GError **error);

/* Text (new) that parses to the same dialect with any seed. */
char *hpt_sb_dialect_text(const hpt_sb_dialect *dialect);

/* Whether it is the catalog's, however slow. */
bool hpt_sb_dialect_is_plain(const hpt_sb_dialect *dialect);

#endif
