#include "engine/findings/question_traces.h"

#include "engine/findings/finding.h"
#include "engine/run/questions.h"
#include "engine/shrink/passes.h"

/* No further candidate is run after either. Code in this process sends no requests. */
#define MOST_REQUESTS 40
#define MOST_RUNS 30

static void ignore_gain(G_GNUC_UNUSED hpt_shrinker *shrinker)
{
}

static void shrink(hpt_session *session, hpt_finding *finding, GQueue *others)
{
    static void (*const passes[])(hpt_shrinker *) = {hpt_shrink_to_dependencies, hpt_shrink_races,
                                                     hpt_shrink_steps, hpt_shrink_arguments};
    hpt_shrinker shrinker = {session, finding, others, ignore_gain};
    hpt_shrinker_init(&shrinker);
    shrinker.most_runs = MOST_RUNS;
    shrinker.most_requests = MOST_REQUESTS;
    for (size_t i = 0; i < HPT_COUNT(passes); i++)
        passes[i](&shrinker);
    if (!hpt_shrinking_has_ended(session) && !hpt_shrinker_obstacle(&shrinker)) {
        finding->reproduced = hpt_shrinker_repeat(&shrinker);
        finding->attempts = finding->reproduced || !hpt_shrinking_has_ended(session);
    }
    hpt_shrinker_clear(&shrinker);
}

static void conclude(hpt_session *session, hpt_finding *finding)
{
    hpt_finding_save(session, finding);
    hpt_questions_conclude(session->results, finding);
}

void hpt_investigate_questions(hpt_session *session)
{
    for (hpt_finding *finding; (finding = hpt_questions_next(session->results));) {
        GQueue others = G_QUEUE_INIT;
        shrink(session, finding, &others);
        conclude(session, finding);
        while (others.length)
            hpt_investigate(session, g_queue_pop_head(&others), 0);
    }
}

void hpt_record_questions(hpt_session *session, unsigned k, unsigned n)
{
    for (hpt_finding *finding; (finding = hpt_questions_next(session->results));) {
        finding->reproduced = k;
        finding->attempts = n;
        conclude(session, finding);
    }
}
