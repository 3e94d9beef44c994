#include "engine/run/explore.h"

#include "engine/run/read_back.h"

#include <math.h>

/* The share of runs that use every rule; the others leave some out (swarm testing). */
#define FULL_RUN_CHANCE 0.25
/* The share of runs that keep making instances; the others make few and work on those. */
#define CROWDED_CHANCE 0.3
#define DELETED_CHANCE 0.1
#define REVIVED_CHANCE 0.8
#define NEWEST_CHANCE 0.3
/* How often a step of a race shares the first step's rule, its arguments too, or an instance. */
#define SAME_RULE_CHANCE 0.5
#define SAME_ARGUMENTS_CHANCE 0.2
#define SAME_CREATE_CHANCE 0.8 /* two creates collide only in what they were sent */
#define SAME_INSTANCE_CHANCE 0.9
#define MOST_RACES 8
/* How many picks of instances and arguments a rule gets before another rule is tried. */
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

static bool is_instance(const hpt_run *run, int step, int bundle, hpt_instance_state state)
{
    return HPT_INSTANCE(run, step) == state && run->sequence->steps[step].entry->produces == bundle;
}

static unsigned count_instances(const hpt_run *run, int bundle, hpt_instance_state state)
{
    unsigned count = 0;
    for (int i = 0; i < run->sequence->count; i++)
        count += is_instance(run, i, bundle, state);
    return count;
}

static int pick_instance(explorer *self, const hpt_entry *entry, int use)
{
    int bundle = entry->uses[use];
    bool revives = entry->rule->revives && use == entry->use_count - 1;
    double chance = revives                             ? REVIVED_CHANCE
                    : self->book->machine->uses_deleted ? DELETED_CHANCE
                                                        : 0;
    hpt_instance_state state =
        hpt_random_chance(self->random, chance) ? HPT_INSTANCE_DELETED : HPT_INSTANCE_LIVE;
    unsigned count = count_instances(self->run, bundle, state);
    if (!count && state == HPT_INSTANCE_DELETED)
        count = count_instances(self->run, bundle, state = HPT_INSTANCE_LIVE);
    if (!count)
        return HPT_NONE;

    size_t newer =
        hpt_random_chance(self->random, NEWEST_CHANCE) ? 0 : hpt_random_index(self->random, count);
    int step = self->run->sequence->count - 1;
    while (!is_instance(self->run, step, bundle, state) || newer-- > 0)
        step--;
    return step;
}

static bool try_rule(explorer *self, hpt_entry *entry)
{
    int tries = self->book->machine->stateless ? STATELESS_TRIES : TRIES;
    for (int i = 0; i < tries && !self->run->over; i++) {
        hpt_record plan = {entry};
        for (int use = 0; use < entry->use_count; use++)
            if ((plan.refs[use] = pick_instance(self, entry, use)) == HPT_NONE)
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
 * The swarm's rules, and whatever makes an instance of which there is none. With `others`, the
 * rules that the swarm left out.
 */
static unsigned weigh(explorer *self, bool others)
{
    unsigned total = 0;
    for (int i = 0; i < self->book->count; i++) {
        const hpt_entry *entry = &self->book->entries[i];
        bool makes = entry->produces != HPT_NONE;
        unsigned live = makes ? count_instances(self->run, entry->produces, HPT_INSTANCE_LIVE) : 0;
        bool wanted = self->in_swarm[i] || makes_from_nothing(entry) || (makes && !live);
        unsigned weight = wanted != others ? weight_of(entry) * SCALE : 0;
        /* A read-back runs after writes anyway. */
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
 * A swarm may lack the rule that its preconditions wait for, and then it can only make instances
 * and read them. Each time that a few steps pass like that, one more rule joins.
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

/* Where it can, a step goes for the instances of the race's `leader`: only those can collide. */
static hpt_record concurrent_step(explorer *self, hpt_entry *entry, const hpt_record *leader)
{
    hpt_record plan = {entry};
    double same_chance = entry->produces != HPT_NONE ? SAME_CREATE_CHANCE : SAME_ARGUMENTS_CHANCE;
    if (leader && leader->entry == entry && hpt_random_chance(self->random, same_chance))
        plan = *leader;
    for (int use = 0; use < entry->use_count && !plan.args; use++) {
        plan.refs[use] = pick_instance(self, entry, use);
        for (int other = 0; leader && other < leader->entry->use_count; other++)
            if (leader->entry->uses[other] == entry->uses[use] &&
                hpt_random_chance(self->random, SAME_INSTANCE_CHANCE))
                plan.refs[use] = leader->refs[other];
    }
    return plan;
}

static bool share_a_bundle(const hpt_entry *a, const hpt_entry *b)
{
    for (int use = 0; use < a->use_count; use++)
        for (int other = 0; other < b->use_count; other++)
            if (a->uses[use] == b->uses[other])
                return true;
    return false;
}

/* A race opens with a write, mostly to what exists, and the others mostly use its bundles. */
static unsigned racing_weight(const hpt_entry *entry, const hpt_record *leader)
{
    if (entry->rule->alone || (entry->reads && !leader))
        return 0;
    unsigned share = entry->reads || entry->produces != HPT_NONE ? 1 : 3;
    return weight_of(entry) * share * (leader && share_a_bundle(entry, leader->entry) ? 4 : 1);
}

/* Adds one step to a branch of the race whose steps begin at `first`. */
static void enter(explorer *self, int first, int branch)
{
    const hpt_sequence *played = self->run->sequence;
    /* A copy, since adding a step moves the others. */
    hpt_record opening = played->count > first ? played->steps[first] : (hpt_record){0};
    const hpt_record *leader = opening.entry ? &opening : NULL;
    for (int i = 0; i < self->book->count; i++)
        self->weights[i] = racing_weight(&self->book->entries[i], leader);
    for (int i = 0; i < 3 * TRIES; i++) {
        size_t rank =
            leader && hpt_random_chance(self->random, SAME_RULE_CHANCE)
                ? (size_t)leader->entry->rank
                : hpt_random_weighted(self->random, self->weights, (size_t)self->book->count);
        hpt_record plan = concurrent_step(self, &self->book->entries[rank], leader);
        plan.branch = branch;
        if (self->weights[rank] && hpt_run_enter(self->run, &plan))
            return;
    }
}

/* Mostly one step against one, which is what nearly every race comes down to. */
static void play_race(explorer *self)
{
    /* Neighbouring races would read as one. */
    const hpt_sequence *played = self->run->sequence;
    if (played->count && played->steps[played->count - 1].branch && !play_one(self))
        return;
    int first = played->count, branches = 2 + hpt_random_chance(self->random, 0.25);
    for (int branch = 1; branch <= branches; branch++)
        for (int steps = 1 + hpt_random_chance(self->random, 0.15); steps > 0; steps--)
            enter(self, first, branch);
    if (hpt_run_race(self->run, first))
        hpt_run_read_back_since(self->run, first);
}

/* Cleanup would delete these anyway, but only as steps are the deletes judged. Newest first. */
static void consume_all(hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    for (int step = run->sequence->count - 1; step >= 0; step--) {
        for (hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
            if (each->rule->consumes && each->use_count == 1 &&
                is_instance(run, step, each->uses[0], HPT_INSTANCE_LIVE) &&
                hpt_run_step(run, &(hpt_record){each, {step}}))
                hpt_run_read_back_instance(run, step);
        }
    }
}

void hpt_explore(hpt_run *run, hpt_random *random, unsigned steps)
{
    hpt_rulebook *book = run->sequence->book;
    g_autofree bool *in_swarm = g_new(bool, book->count);
    g_autofree unsigned *weights = g_new(unsigned, book->count);
    explorer self = {run, random, book, in_swarm, .weights = weights};
    choose_swarm(&self);
    run->random = random;
    run->gathers = true;
    bool races = !book->machine->stateless && !book->machine->never_races &&
                 hpt_random_chance(random, run->scope.session->options.race_share);
    unsigned race_count = races ? MIN(MOST_RACES, steps / 4 * 2) : 0;
    int idle = 0;
    for (unsigned i = race_count; i < steps && play_one(&self); i++) {
        widen_if_idle(&self, &idle);
        hpt_run_read_back_since(run, run->sequence->count - 1);
        if (hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING))
            break;
    }
    /* Code in this process is not called from several threads unless it says that it may be. */
    if (!run->scope.requests && !book->machine->thread_safe)
        race_count = 0;
    for (unsigned i = 0; i < race_count && !run->over &&
                         !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING);
         i++)
        play_race(&self);
    hpt_run_read_back_all(run);
    if (book->consumes_all && !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING))
        consume_all(run);
}
