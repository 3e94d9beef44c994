#include "engine/run/side_faults.h"

#include "engine/run/baseline.h"
#include "engine/run/divergence.h"
#include "util/json.h"

typedef struct side_fault {
    hpt_tally *tally;
    int status;
    hpt_verdict verdict;
} side_fault;

static void clear_fault(void *data)
{
    hpt_verdict_clear(&((side_fault *)data)->verdict);
}

void hpt_target_side_fault(hpt_target *target, hpt_tally *tally, int status, hpt_verdict verdict)
{
    if (!target->side_faults) {
        target->side_faults = g_array_new(FALSE, FALSE, sizeof(side_fault));
        g_array_set_clear_func(target->side_faults, clear_fault);
    }
    g_array_append_vals(target->side_faults, &(side_fault){tally, status, verdict}, 1);
}

void hpt_side_faults_put_by(hpt_results *results, const hpt_failure *failure)
{
    if (!hpt_baseline_meet(results, failure->divergence) ||
        hpt_results_knows(results, hpt_failure_signature(failure)))
        return;
    HPT_LOCKED(results);
    for (guint i = 0; i < results->side_faults->len; i++) {
        const hpt_failure *kept = results->side_faults->pdata[i];
        if (!hpt_failure_explains(kept, failure))
            continue;
        if (kept->sequence->count <= failure->sequence->count)
            return;
        g_ptr_array_remove_index(results->side_faults, i);
        break;
    }
    g_ptr_array_add(results->side_faults, hpt_failure_copy(failure));
}

bool hpt_side_faults_judge(hpt_run *run, hpt_target *target, const hpt_rule *rule)
{
    for (guint i = 0; target->side_faults && i < target->side_faults->len && !run->over; i++) {
        const side_fault *fault = &g_array_index(target->side_faults, side_fault, i);
        hpt_target blamed = *target;
        hpt_target_blame(&blamed, fault->tally, fault->status);
        json_auto_t *divergence = hpt_divergence_new(&blamed, run->sequence, rule, &fault->verdict);
        hpt_failure failure = {run->sequence, divergence};
        if (run->gathers) {
            hpt_side_faults_put_by(run->scope.session->results, &failure);
        } else if (!g_strcmp0(run->sought, hpt_failure_signature(&failure))) {
            run->over = true;
            run->requests_at_failure = run->scope.requests;
            run->failure = hpt_failure_copy(&failure);
        }
    }
    return run->over;
}

bool hpt_side_faults_explain(hpt_results *results, const hpt_failure *failure)
{
    HPT_LOCKED(results);
    for (guint i = 0; i < results->side_faults->len; i++)
        if (hpt_failure_explains(results->side_faults->pdata[i], failure))
            return true;
    return false;
}

hpt_failure *hpt_side_faults_next(hpt_results *results)
{
    HPT_LOCKED(results);
    return results->side_faults->len ? g_ptr_array_steal_index(results->side_faults, 0) : NULL;
}
