#include "engine/findings/blocked.h"

#include "engine/shrink/passes.h"
#include "util/json_edit.h"

#define MOST_UNBLOCKING_RUNS 12 /* for one finding */
#define MOST_SINGLES 6

/* The sets of arguments to renew (new), best first: one that the refusal names, any one, all. */
static json_t *suspects_of(const hpt_shrinker *shrinker)
{
    json_auto_t *names = hpt_takeable_arguments(&HPT_BEST(shrinker)->steps[shrinker->blocked]),
                *named = json_array();
    const json_t *body = json_object_get(shrinker->refusal, "body");
    g_autofree char *refusal = hpt_json_scalar_text(body ? body : shrinker->refusal);
    json_t *sets = json_array(), *name;
    size_t i;
    json_array_foreach (shrinker->fresh ? hpt_fresh_values_names(shrinker->fresh) : NULL, i, name)
        hpt_remove_text(names, json_string_value(name));
    json_array_foreach (names, i, name)
        if (strcasestr(refusal, json_string_value(name)))
            json_array_append(named, name);
    if (json_array_size(named))
        json_array_append(sets, named);
    json_array_foreach (names, i, name)
        if (i < MOST_SINGLES)
            hpt_add_once(sets, json_pack("[O]", name));
    if (json_array_size(names))
        hpt_add_once(sets, json_incref(names));
    return sets;
}

/* Renews these arguments, which may be NULL, and no others. What was tried before proves nothing.
 */
static void renew(hpt_shrinker *shrinker, const json_t *earlier, const json_t *more)
{
    json_auto_t *names = json_array();
    json_array_extend(names, (json_t *)earlier);
    json_array_extend(names, (json_t *)more);
    hpt_fresh_values_free(shrinker->fresh);
    shrinker->fresh = json_array_size(names) ? hpt_fresh_values_new(names) : NULL;
    g_hash_table_remove_all(shrinker->tried);
}

/* A run that shows the failure may leave the last instance that may be left, so it should be short.
 */
static bool shows_when_cut(hpt_shrinker *shrinker)
{
    unsigned gains = shrinker->gains;
    if (hpt_results_have_leaks(shrinker->session->results))
        hpt_shrink_to_dependencies(shrinker);
    return shrinker->gains != gains;
}

/* Tries to get past the step that is blocked. True if the failure then showed. */
static bool unblock(hpt_shrinker *shrinker)
{
    int step = shrinker->blocked, next = HPT_NONE;
    json_auto_t *suspects = suspects_of(shrinker), *refusal = NULL,
                *earlier =
                    shrinker->fresh ? json_incref(hpt_fresh_values_names(shrinker->fresh)) : NULL;
    const json_t *unblocking = NULL, *set;
    size_t i;
    json_array_foreach (suspects, i, set) {
        if (hpt_shrinker_spent(shrinker) || shrinker->unblocking_runs++ >= MOST_UNBLOCKING_RUNS)
            break;
        renew(shrinker, earlier, set);
        if (shows_when_cut(shrinker))
            return true;
        g_autoptr(hpt_failure) before = hpt_failure_copy(shrinker->finding->failure);
        bool has_failed = hpt_shrinker_repeat(shrinker),
             is_past = (shrinker->blocked == HPT_NONE || shrinker->blocked > step) &&
                       HPT_BEST(shrinker)->count > step;
        if (has_failed && is_past)
            return true;
        /* A new value may set the failure off elsewhere, and have no part in the refusal. */
        if (has_failed)
            hpt_shrinker_adopt(shrinker, g_steal_pointer(&before));
        if (unblocking || !is_past)
            continue;
        /* A later step is blocked as well, or the failure is flaky, or it needs the old value. */
        unblocking = set;
        next = shrinker->blocked;
        refusal = json_incref(shrinker->refusal);
        if (next != HPT_NONE)
            break;
    }
    if (i)
        renew(shrinker, earlier, unblocking);
    shrinker->blocked = next;
    json_decref(shrinker->refusal);
    shrinker->refusal = g_steal_pointer(&refusal);
    return false;
}

bool hpt_repeat_unblocked(hpt_shrinker *shrinker)
{
    bool was_flaky = shrinker->flaky;
    if (hpt_shrinker_repeat(shrinker))
        return true;
    while (shrinker->blocked != HPT_NONE && !hpt_shrinker_is_costly(shrinker)) {
        if (unblock(shrinker)) {
            shrinker->flaky = was_flaky;
            return true;
        }
    }
    return false;
}
