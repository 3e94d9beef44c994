#include "engine/explore.h"

#include <math.h>

/* The share of runs that use every rule; the others leave some out (swarm testing). */
#define FULL_RUN_CHANCE 0.25
/* The share of runs that keep making things; the others make few and work on those. */
#define CROWDED_CHANCE 0.3
#define DELETED_CHANCE 0.1
#define REVIVED_CHANCE 0.8
#define NEWEST_CHANCE 0.3
/* How many picks of things and arguments a rule gets before another rule is tried. */
#define TRIES 6
#define STATELESS_TRIES 100
/* Weights are scaled up by this, so that dividing them keeps their proportions. */
#define SCALE 100

typedef struct explorer {
    hpt_run *run;
    hpt_random *random;
    hpt_rulebook *book;
    bool *in_swarm;
    bool crowded;
    unsigned *weights; /* of the rules not yet tried for this step */
} explorer;

static unsigned weight_of(const hpt_entry *entry)
{
    return entry->rule->weight ? entry->rule->weight : HPT_USUAL_WEIGHT;
}

/* Heavier rules are left out less often. */
static void choose_swarm(explorer *self)
{
    double left_out = hpt_random_chance(self->random, FULL_RUN_CHANCE)
                          ? 0
                          : (double)hpt_random_between(self->random, 20, 60) / 100;
    for (int i = 0; i < self->book->count; i++) {
        double heaviness = fmax(1, (double)weight_of(&self->book->entries[i]) / HPT_USUAL_WEIGHT);
        self->in_swarm[i] = !hpt_random_chance(self->random, pow(left_out, heaviness));
    }
    self->crowded = hpt_random_chance(self->random, CROWDED_CHANCE);
}

static bool is_thing(const hpt_run *run, int step, int bundle, hpt_thing state)
{
    return HPT_THING(run, step) == state && run->sequence->steps[step].entry->produces == bundle;
}

static unsigned count_things(const hpt_run *run, int bundle, hpt_thing state)
{
    unsigned count = 0;
    for (int i = 0; i < run->sequence->count; i++)
        count += is_thing(run, i, bundle, state);
    return count;
}

static int pick_thing(explorer *self, const hpt_entry *entry, int use)
{
    int bundle = entry->uses[use];
    bool revives = entry->rule->revives && use == entry->use_count - 1;
    double chance = revives                             ? REVIVED_CHANCE
                    : self->book->machine->uses_deleted ? DELETED_CHANCE
                                                        : 0;
    hpt_thing state = hpt_random_chance(self->random, chance) ? HPT_THING_DELETED : HPT_THING_LIVE;
    unsigned count = count_things(self->run, bundle, state);
    if (!count && state == HPT_THING_DELETED)
        count = count_things(self->run, bundle, state = HPT_THING_LIVE);
    if (!count)
        return HPT_NONE;

    size_t newer =
        hpt_random_chance(self->random, NEWEST_CHANCE) ? 0 : hpt_random_index(self->random, count);
    int step = self->run->sequence->count - 1;
    while (!is_thing(self->run, step, bundle, state) || newer-- > 0)
        step--;
    return step;
}

static bool try_rule(explorer *self, hpt_entry *entry)
{
    int tries = self->book->machine->stateless ? STATELESS_TRIES : TRIES;
    for (int i = 0; i < tries && !self->run->over; i++) {
        hpt_record plan = {entry};
        for (int use = 0; use < entry->use_count; use++)
            if ((plan.refs[use] = pick_thing(self, entry, use)) == HPT_NONE)
                return false;
        if (hpt_run_step(self->run, &plan))
            return true;
    }
    return false;
}

static bool makes_from_nothing(const hpt_entry *entry)
{
    return entry->produces != HPT_NONE && !entry->use_count;
}

/*
 * The swarm's rules, and whatever makes a thing of which there is none. With `others`, the rules
 * that the swarm left out.
 */
static unsigned weigh(explorer *self, bool others)
{
    unsigned total = 0;
    for (int i = 0; i < self->book->count; i++) {
        const hpt_entry *entry = &self->book->entries[i];
        bool makes = entry->produces != HPT_NONE;
        unsigned live = makes ? count_things(self->run, entry->produces, HPT_THING_LIVE) : 0;
        bool wanted = self->in_swarm[i] || makes_from_nothing(entry) || (makes && !live);
        unsigned weight = wanted != others ? weight_of(entry) * SCALE : 0;
        /* A probe runs after writes anyway. */
        if (entry->rule->probe)
            weight /= 3;
        if (!self->crowded)
            weight /= 1 + live * (makes_from_nothing(entry) ? live + 1 : 1);
        total += self->weights[i] = weight;
    }
    return total;
}

/* Plays one of the swarm's rules, or failing that one of the others, which then joins it. */
static bool play_one(explorer *self)
{
    for (int others = 0; others < 2; others++) {
        for (unsigned total = weigh(self, others); total > 0 && !self->run->over;) {
            size_t i = hpt_random_weighted(self->random, self->weights, (size_t)self->book->count);
            if (try_rule(self, &self->book->entries[i])) {
                self->in_swarm[i] |= others;
                return true;
            }
            total -= self->weights[i];
            self->weights[i] = 0;
        }
    }
    return false;
}

/*
 * A swarm may lack the rule that its preconditions wait for, and then it can only make things and
 * read them. Each time that a few steps pass like that, one more rule joins.
 */
static void widen_if_idle(explorer *self, int *idle)
{
    const hpt_sequence *played = self->run->sequence;
    const hpt_entry *latest = played->steps[played->count - 1].entry;
    *idle = latest->reads || makes_from_nothing(latest) ? *idle + 1 : 0;
    if (*idle < 2 || self->crowded || !weigh(self, true))
        return;
    self->in_swarm[hpt_random_weighted(self->random, self->weights, (size_t)self->book->count)] =
        true;
}

bool hpt_explore_time_is_up(const hpt_session *session)
{
    return session->options.max_seconds > 0 &&
           hpt_session_seconds(session) >= session->options.max_seconds;
}

void hpt_explore(hpt_run *run, hpt_random *random, unsigned steps)
{
    hpt_rulebook *book = run->sequence->book;
    g_autofree bool *in_swarm = g_new(bool, book->count);
    g_autofree unsigned *weights = g_new(unsigned, book->count);
    explorer self = {run, random, book, in_swarm, .weights = weights};
    choose_swarm(&self);
    run->random = random;
    int idle = 0;
    for (unsigned i = 0; i < steps && play_one(&self); i++) {
        widen_if_idle(&self, &idle);
        hpt_run_probe_latest(run);
        if (hpt_explore_time_is_up(run->scope.session))
            break;
    }
    hpt_run_probe_all(run);
}
