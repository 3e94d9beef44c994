/* The state that the three services share, and the work that they do in the background. */
#ifndef HPT_SANDBOX_STACK_H
#define HPT_SANDBOX_STACK_H

#include "sandbox/bill.h"
#include "sandbox/db.h"
#include "sandbox/pace.h"
#include "sandbox/weather.h"
#include "util/json.h"

#define HPT_SB_ACCOUNT "sbx7k2q9"
#define HPT_SB_INDEX "sandbox-products"
#define HPT_SB_COLLAPSE_FIELD "parentProductId"
#define HPT_SB_EMAIL "tester@sandbox.invalid"

typedef struct hpt_sb_stack {
    hpt_db *db;
    hpt_sb_weather weather;
    hpt_sb_dialect dialect;
    hpt_sb_pace pace;
    hpt_sb_bill bill;
    GStrv bugs; /* the planted bugs that are on, or NULL */
    GRand *random;
    gint64 now;        /* microseconds since 1970; it stands still during a request */
    GQueue tasks;      /* background work, soonest first */
    json_int_t serial; /* the last `seq` given to a row */
    json_int_t seeded; /* rows up to this `seq` were there before the first request */
    json_t *edge;      /* copies that a planted bug failed to withdraw from search_proxy */
    json_t *cache;     /* answers by request, oldest first */
    char *api_key, *admin_token, *password;
} hpt_sb_stack;

/* `lag` is how long background work takes, in microseconds. */
hpt_sb_stack *hpt_sb_stack_new(const hpt_sb_weather *weather, const hpt_sb_dialect *dialect,
                               gint64 lag, guint32 seed, gint64 now);
void hpt_sb_stack_free(hpt_sb_stack *stack);

/* Moves the clock on to `now`, doing the work that falls due on the way. */
void hpt_sb_advance(hpt_sb_stack *stack, gint64 now);

/* Has `work` done at the end of a span that starts now. Takes `subject`. */
typedef void hpt_sb_work(hpt_sb_stack *stack, const json_t *subject);
void hpt_sb_later(hpt_sb_stack *stack, hpt_sb_span span, hpt_sb_work *work, json_t *subject);

/* Whether a row's work has yet to show: the clock is short of its `shown_at`. */
bool hpt_sb_is_hidden(const hpt_sb_stack *stack, const json_t *row);

/* Which of three phases, from 0, a row's work is in. They share the time from `shown_at` to `due`.
 */
size_t hpt_sb_phase(const hpt_sb_stack *stack, const json_t *row);

/* The database as the views that lag see it (borrowed). */
hpt_db *hpt_sb_lagging(hpt_sb_stack *stack);

/* An index's row (new), or NULL unless it is live. */
json_t *hpt_sb_live_index(hpt_db *db, const char *name);

/* Whether a planted bug is on. */
bool hpt_sb_bug(const hpt_sb_stack *stack, const char *name);

/* If `bug` is on, search_proxy keeps a copy of an instance that is being deleted. */
void hpt_sb_leave_copy(hpt_sb_stack *stack, const char *bug, const json_t *key, json_t *instance);

/* The copy that `bug` left (new), or NULL. */
json_t *hpt_sb_left_copy(const hpt_sb_stack *stack, const char *bug, const json_t *key);

/* Each of these returns a new JSON string. */
json_t *hpt_sb_timestamp(const hpt_sb_stack *stack);
json_t *hpt_sb_new_id(void);
json_t *hpt_sb_index_id(const char *name);
json_t *hpt_sb_normalise(const json_t *text);

/* Random text that no seed predicts (new). */
char *hpt_sb_new_secret(const char *prefix);

#endif
