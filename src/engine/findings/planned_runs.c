#include "engine/findings/planned_runs.h"

#include "engine/findings/shares.h"
#include "engine/findings/turns.h"
#include "engine/run/baseline.h"
#include "engine/run/plan.h"

struct hpt_planned_runs {
    hpt_session *session;
    const GArray *runs;
    unsigned lanes;
    hpt_run **ended; /* by place */
    int longest;     /* atomic; with --fail-fast, no run need go on past one that failed */
    hpt_run_ended *conclude;
    GThread *beside; /* NULL if they were played in turn */
};

static void play_planned(void *data, size_t place, G_GNUC_UNUSED unsigned round)
{
    hpt_planned_runs *self = data;
    const hpt_planned_run *planned = &g_array_index(self->runs, hpt_planned_run, place);
    g_autoptr(hpt_random) random =
        hpt_random_of_run(self->session, planned->book, ~planned->number);
    hpt_run *run = self->ended[place] = hpt_run_new(self->session, planned->book);
    hpt_plan(run, random, planned->creations, &self->longest);
    if (run->failure && self->session->options.fail_fast &&
        !hpt_baseline_mutes(self->session->results, run->failure->divergence))
        g_atomic_int_set(&self->longest, run->sequence->count);
    hpt_run_end(run);
}

static int cheapest_first(const void *a, const void *b)
{
    const hpt_run *one = *(hpt_run *const *)a, *other = *(hpt_run *const *)b;
    int order = (int)one->creations - (int)other->creations;
    return order ? order : one->sequence->count - other->sequence->count;
}

static void *play_all_planned(void *data)
{
    hpt_planned_runs *self = data;
    g_autofree hpt_run **ended = self->ended = g_new0(hpt_run *, self->runs->len);
    hpt_take_turns(self->session, (hpt_turns){self->runs->len, 1, self->lanes, play_planned, self});
    /* Several may have met one bug, and only the first of them is shrunk. */
    g_autoptr(GPtrArray) played = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_run_free);
    for (guint i = 0; i < self->runs->len; i++)
        if (ended[i])
            g_ptr_array_add(played, ended[i]);
    g_ptr_array_sort(played, cheapest_first);
    for (guint i = 0; i < played->len; i++)
        self->conclude(self->session, played->pdata[i]);
    return NULL;
}

/* Code in this process is not called from several threads unless it says that it may be. */
static unsigned lanes_for(const GArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const hpt_machine *machine = g_array_index(runs, hpt_planned_run, i).book->machine;
        if (machine->forked || (machine->set_up && !machine->thread_safe))
            return 1;
    }
    return MIN(runs->len, HPT_MOST_LANES);
}

hpt_planned_runs *hpt_planned_runs_begin(hpt_session *session, const GArray *runs,
                                         hpt_run_ended *conclude)
{
    hpt_planned_runs *self = g_new(hpt_planned_runs, 1);
    *self = (hpt_planned_runs){session, runs, lanes_for(runs), .longest = G_MAXINT, conclude};
    if (self->lanes > 1)
        self->beside = g_thread_new("planned", play_all_planned, self);
    else
        play_all_planned(self);
    return self;
}

void hpt_planned_runs_end(hpt_planned_runs *self)
{
    if (self->beside)
        g_thread_join(self->beside);
    g_free(self);
}
