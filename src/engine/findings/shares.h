/* How a campaign divides --max-creates between leases and planned runs. Pure. */
#ifndef HPT_ENGINE_FINDINGS_SHARES_H
#define HPT_ENGINE_FINDINGS_SHARES_H

#include "engine/run/session.h"

/* One planned run. */
typedef struct hpt_planned_run {
    hpt_rulebook *book;
    unsigned number; /* among those of its machine */
    unsigned creations;
} hpt_planned_run;

typedef struct hpt_shares {
    GArray *runs;    /* hpt_planned_run; those of this shard */
    unsigned leases; /* that may be made, replacements included */
} hpt_shares;

/* Divides so many creations among the budgeted ones of these machines. */
hpt_shares hpt_shares_of(const hpt_options *options, hpt_rulebook *const *books, size_t count,
                         unsigned creations);

void hpt_shares_clear(hpt_shares *shares);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_shares, hpt_shares_clear)

/* Each machine starts at another shard, so that a few runs of many machines spread evenly too. */
bool hpt_run_is_in_shard(const hpt_options *options, size_t machine, unsigned number);

#endif
