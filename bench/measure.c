/* Our side of what peer.py measures, with the same command line and output. */
#include "workload.h"

#include <glib.h>
#include <time.h>

#define RATE_RUNS 20000

static void print_line(json_t *result)
{
    g_autofree char *text = hpt_json_dump(result);
    puts(text);
    json_decref(result);
}

static void shrink_each(const workload *list, uint64_t seeds)
{
    for (const workload *each = list; each->machine.name; each++)
        for (uint64_t seed = 1; seed <= seeds; seed++)
            print_line(workload_shrink(each, seed));
}

static void measure_rate(void)
{
    json_auto_t *report = NULL;
    clock_t began = clock();
    free(hpt_test(&sound_store,
                  (hpt_test_options){1, RATE_RUNS, WORKLOAD_STEPS, .report = &report}));
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    print_line(json_pack("{s:f}", "steps_a_second",
                         (double)hpt_json_int(report, "/machines/0/steps") / seconds));
}

int main(int argc, char **argv)
{
    guint64 seeds;
    if (argc == 2 && g_str_equal(argv[1], "rate")) {
        measure_rate();
    } else if (argc == 3 && g_str_equal(argv[1], "shrink") &&
               g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXUINT32, &seeds, NULL)) {
        shrink_each(store_bugs, seeds);
        shrink_each(value_challenges, seeds);
    } else {
        (void)fprintf(stderr, "usage: %s shrink SEEDS | rate\n", argv[0]);
        return 2;
    }
    return 0;
}
