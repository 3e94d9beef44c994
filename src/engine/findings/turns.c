#include "engine/findings/turns.h"

typedef struct queue {
    hpt_session *session;
    hpt_turns turns;
    gsize next; /* atomic */
} queue;

static void *work(void *data)
{
    queue *self = data;
    hpt_session *session = self->session;
    while (!hpt_session_stopped(session) && !hpt_session_time_is_up(session, HPT_PHASE_EXPLORING) &&
           !(session->options.fail_fast && hpt_results_have_findings(session->results))) {
        gsize job = (gsize)g_atomic_pointer_add(&self->next, 1), round = job / self->turns.count;
        if (round >= self->turns.rounds)
            break;
        self->turns.take(self->turns.data, job % self->turns.count, (unsigned)round);
    }
    return NULL;
}

void hpt_take_turns(hpt_session *session, hpt_turns turns)
{
    if (!turns.count)
        return;
    queue self = {session, turns};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 1; i < turns.workers; i++)
        g_ptr_array_add(others, g_thread_new("worker", work, &self));
    work(&self);
    for (guint i = 0; i < others->len; i++)
        g_thread_join(others->pdata[i]);
}

hpt_random *hpt_random_of_run(const hpt_session *session, const hpt_rulebook *book, guint32 number)
{
    return hpt_random_new(session->options.seed,
                          (uint64_t)g_str_hash(book->machine->name) << 32 | number);
}
