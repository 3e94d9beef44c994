/* Confirming a failure that showed on leases. */
#ifndef HPT_ENGINE_FINDINGS_LEASED_H
#define HPT_ENGINE_FINDINGS_LEASED_H

#include "engine/shrink/shrinker.h"

/*
 * What an earlier run left on a lease may be the cause, and no trace could show that. If so, the
 * leases go, and shrinking begins again from `first`. False if it was never seen without them.
 */
bool hpt_rule_out_leases(hpt_shrinker *shrinker, const hpt_failure *first);

#endif
