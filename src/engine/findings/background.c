#include "engine/findings/background.h"

#include "engine/findings/read_backs.h"
#include "util/json.h"

/* With more writes than this, a failure is not small enough to be compared with another. */
#define MOST_WRITES 8

/* Whether a cause shows after other steps too. With `write`, only if that had other arguments. */
static bool persists(hpt_shrinker *shrinker, const hpt_failure *cause, const hpt_sequence *steps,
                     int write)
{
    if (!hpt_may_read_back(shrinker))
        return true;
    g_autoptr(GPtrArray) failures = hpt_failing_read_backs(shrinker, steps);
    for (guint i = 0; i < failures->len; i++) {
        const hpt_failure *each = failures->pdata[i];
        if (hpt_failure_is_same_damage(each, cause))
            return write == HPT_NONE || write >= each->sequence->count ||
                   !json_equal(each->sequence->steps[write].args,
                               cause->sequence->steps[write].args);
    }
    return false;
}

static bool persists_without(hpt_shrinker *shrinker, const hpt_failure *cause,
                             const hpt_sequence *steps, int write)
{
    g_autofree bool *keep = g_new(bool, steps->count);
    for (int at = 0; at < steps->count; at++)
        keep[at] = at != write;
    g_autoptr(hpt_sequence) fewer = hpt_sequence_keeping(steps, keep);
    /* A step that others use goes with them, and they have their own turn. */
    return fewer->count + 1 == steps->count && fewer->count &&
           persists(shrinker, cause, fewer, HPT_NONE);
}

static bool persists_when_simplest(hpt_shrinker *shrinker, const hpt_failure *cause,
                                   const hpt_sequence *steps, int write)
{
    if (!json_object_size(steps->steps[write].args) || hpt_shrinker_is_costly(shrinker))
        return false;
    g_autoptr(hpt_sequence) simplest = hpt_sequence_copy(steps, steps->count);
    g_clear_pointer(&simplest->steps[write].args, hpt_json_free);
    g_clear_pointer(&simplest->steps[write].chosen, hpt_choice_sequence_unref);
    return persists(shrinker, cause, simplest, write);
}

static json_t *writes_of(const hpt_sequence *sequence, int count)
{
    json_t *names = json_array();
    for (int at = 0; at < count; at++)
        if (!sequence->steps[at].entry->reads)
            json_array_append_new(names, json_string(sequence->steps[at].entry->rule->name));
    return names;
}

/* Whether the finding of this signature has shrunk to these very writes. */
static bool is_known_to_need(const hpt_shrinker *shrinker, const char *finding,
                             const json_t *writes)
{
    g_autoptr(GPtrArray) known = hpt_results_failures(shrinker->session->results);
    for (guint i = 0; i < known->len; i++) {
        const hpt_failure *each = known->pdata[i];
        if (each->sequence && g_strcmp0(hpt_failure_signature(each), finding) == 0) {
            json_auto_t *its = writes_of(each->sequence, each->sequence->count);
            return json_equal(its, writes);
        }
    }
    return false;
}

bool hpt_is_background(hpt_shrinker *shrinker, const hpt_failure *cause, const char *finding,
                       const hpt_sequence *steps, bool strictly)
{
    json_auto_t *writes = writes_of(steps, steps->count);
    int last = hpt_sequence_write_before(steps, steps->count);
    if (last == HPT_NONE || (strictly && json_array_size(writes) > MOST_WRITES))
        return true;
    bool needs_all = is_known_to_need(shrinker, finding, writes);
    for (int write = last; !needs_all && write != HPT_NONE;
         write = strictly ? hpt_sequence_write_before(steps, write) : HPT_NONE)
        if (persists_without(shrinker, cause, steps, write))
            return true;
    /* What fails after a lone create with nothing special in it fails always. */
    if (json_array_size(writes) == 1 && !json_object_size(steps->steps[last].args))
        return true;
    return (strictly || steps->steps[last].label) &&
           persists_when_simplest(shrinker, cause, steps, last);
}
