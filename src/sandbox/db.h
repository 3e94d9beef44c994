/*
 * An in-memory SQLite database that speaks JSON, with an optional replica that lags behind it.
 *
 * `sql` is one statement and a string literal: it is prepared once and found again by address.
 * `format` and what follows it give the parameters as json_pack() would, without the brackets.
 * An object or array is stored as JSON text, and a column declared JSON or BOOLEAN reads back as
 * such. A statement that fails is a fault of the sandbox, and aborts.
 */
#ifndef HPT_SANDBOX_DB_H
#define HPT_SANDBOX_DB_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct hpt_db hpt_db;

/* Runs `tables`, a script. With `replicated`, also keeps a replica. */
hpt_db *hpt_db_open(const char *tables, bool replicated);
void hpt_db_close(hpt_db *db);

/* Changes rows, and returns how many. It must give the same result when the replica repeats it. */
int hpt_db_write(hpt_db *db, const char *sql, const char *format, ...);

/* Every row (new array). A row is an object keyed by column, or the value of its only column. */
json_t *hpt_db_rows(hpt_db *db, const char *sql, const char *format, ...);

/* The first row (new), or NULL. */
json_t *hpt_db_row(hpt_db *db, const char *sql, const char *format, ...);

/* The integer that the first row holds, or 0. */
json_int_t hpt_db_int(hpt_db *db, const char *sql, const char *format, ...);

/* Writes from now on reach the replica at `due`, or with the writes before them if that is later.
 */
void hpt_db_replicate_at(hpt_db *db, gint64 due);

/* The replica as it is at `now` (borrowed), or `db` itself when there is none. Only read it. */
hpt_db *hpt_db_replica(hpt_db *db, gint64 now);

#endif
