/*
 * The cost of shrinking is the number of calls from the first failing one on, counted inside the
 * code under test. Confirmations and the final replay are in it, and discarded draws are not.
 */
#include "workload.h"

#include <glib.h>

#define MOST_RUNS 5000

static unsigned cost;
static GRand *coin;

bool workload_count(bool passed)
{
    cost += cost || !passed;
    return passed;
}

bool workload_toss(void)
{
    return g_rand_boolean(coin);
}

const workload *workload_named(const char *name)
{
    const workload *lists[] = {store_bugs, value_challenges};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const workload *each = lists[i]; each->machine.name; each++)
            if (g_str_equal(each->machine.name, name))
                return each;
    return NULL;
}

json_t *workload_shrink(const workload *which, uint64_t seed)
{
    cost = 0;
    coin = g_rand_new_with_seed((guint32)seed);
    json_auto_t *report = NULL;
    free(hpt_test(&which->machine,
                  (hpt_test_options){seed, MOST_RUNS, WORKLOAD_STEPS, .report = &report}));
    g_clear_pointer(&coin, g_rand_free);

    const json_t *finding = hpt_json_at(report, "/findings/0"), *step;
    g_autoptr(GString) story = g_string_new(NULL);
    size_t i;
    json_array_foreach (json_object_get(finding, "story"), i, step)
        g_string_append_printf(story, "%s%s", i ? "; " : "", hpt_json_text(step, "/text"));
    g_strdelimit(story->str, "\"", '\'');
    return json_pack(
        "{s:s, s:I, s:b, s:b, s:b, s:i, s:s, s:b}", "workload", which->machine.name, "seed",
        (json_int_t)seed, "found", cost > 0, "reported", finding != NULL, "minimal",
        g_str_equal(story->str, which->minimum), "cost", cost, "story", story->str, "flaky",
        hpt_json_int(finding, "/reproduced/0") < hpt_json_int(finding, "/reproduced/1"));
}
