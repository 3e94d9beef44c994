#include "engine/run/plan.h"

#include "engine/run/prospects.h"
#include "engine/run/read_back.h"

/* How often a write that has arguments is tried on each state. */
#define REPEATS 2
/* Bounds on the steps that it chooses: in all, and between two costly ones. */
#define MOST_STEPS 400
#define MOST_IN_A_ROW 60
/* A move to another state is followed by so many at least, if they show something new. */
#define AFTER_A_MOVE 12
/* How many prospects are played against the model for one step. */
#define MOST_FORESEEN 40
/* Searches in a row that may find no further state for an instance. */
#define ENRICHING_TRIES 3
/* A rule that has yet to succeed outweighs any number of states. */
#define UNPLAYED 1000

typedef struct planner {
    hpt_run *run;
    hpt_rulebook *book;
    unsigned share, steps;
    unsigned until;  /* from this step on it is pressed to get to the next costly one */
    json_t *covered; /* by feature, how often: as a step that changed the model, and as any other */
    unsigned *tries; /* by rule, with an effect or with none to be had */
    const int *longest;
} planner;

static bool is_playable(const hpt_entry *entry)
{
    return !g_atomic_pointer_get(&((hpt_entry *)entry)->skipped);
}

/* A leasable rule has its turn in other runs. */
static bool is_owed(const hpt_entry *entry)
{
    return entry->creates && !entry->leasable && is_playable(entry);
}

bool hpt_plan_can_lease(const hpt_rulebook *book)
{
    for (int bundle = 0; bundle < (int)book->bundles->len; bundle++)
        if (hpt_rulebook_leasable(book, bundle))
            return true;
    return false;
}

unsigned hpt_plan_needs(const hpt_rulebook *book)
{
    unsigned needs = 0;
    bool starts = false, has_costly = false;
    for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
        needs += is_owed(each);
        starts |=
            is_playable(each) && !each->leasable && !each->use_count && each->produces != HPT_NONE;
        has_costly |= is_playable(each) && hpt_entry_is_costly(book, each);
    }
    return needs + (has_costly && !starts && hpt_plan_can_lease(book));
}

unsigned hpt_plan_wants(const hpt_rulebook *book)
{
    unsigned wants = hpt_plan_needs(book);
    for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        wants += is_owed(each) && each->produces != HPT_NONE && each->use_count;
    return wants;
}

/* It makes an expensive instance, or takes one away. */
static bool is_costly(const planner *self, const hpt_entry *entry)
{
    for (int i = 0; entry->rule->consumes && i < self->book->count; i++)
        if (self->book->entries[i].creates &&
            self->book->entries[i].produces == entry->uses[entry->use_count - 1])
            return true;
    return entry->creates;
}

static unsigned unseen(const planner *self, const hpt_prospect *prospect, bool changes)
{
    const hpt_rule *rule = prospect->record.entry->rule;
    json_int_t wanted = changes && rule->draw && !rule->expensive ? REPEATS : 1;
    unsigned count = 0;
    json_t *feature;
    size_t i;
    json_array_foreach (prospect->features, i, feature)
        count += json_integer_value(json_array_get(
                     json_object_get(self->covered, json_string_value(feature)), changes)) < wanted;
    return count;
}

static void cover(planner *self, const hpt_prospect *prospect, bool changes)
{
    json_t *feature;
    size_t i;
    json_array_foreach (prospect->features, i, feature) {
        const char *name = json_string_value(feature);
        if (!json_object_get(self->covered, name))
            json_object_set_new(self->covered, name, json_pack("[i, i]", 0, 0));
        json_t *count = json_array_get(json_object_get(self->covered, name), changes);
        json_integer_set(count, json_integer_value(count) + 1);
    }
}

/* A step that changes nothing is worth a try only where most of it is new. */
static unsigned novelty_of(const planner *self, const hpt_prospect *prospect)
{
    unsigned count = unseen(self, prospect, prospect->changes);
    return prospect->changes || 2 * (size_t)count >= json_array_size(prospect->features) ? count
                                                                                         : 0;
}

static unsigned left_of(const planner *self)
{
    return self->share - MIN(self->share, self->run->creations);
}

/* Whether it leads to a rule, as a delete does to a second create. */
static bool opens_a_rule(planner *self, const hpt_prospect *prospect, bool untried)
{
    for (int i = 0; prospect->changes && i < self->book->count; i++) {
        const hpt_entry *entry = &self->book->entries[i];
        if (!(untried && self->tries[i]) && !entry->reads && (!entry->creates || left_of(self)) &&
            hpt_prospect_opens(self->run, prospect, entry))
            return true;
    }
    return false;
}

static bool is_over(const planner *self)
{
    return self->run->over || self->steps >= MOST_STEPS ||
           hpt_session_time_is_up(self->run->scope.session, HPT_PHASE_EXPLORING) ||
           self->run->sequence->count > g_atomic_int_get(self->longest) ||
           (self->run->scope.session->options.fail_fast &&
            hpt_results_have_findings(self->run->scope.session->results));
}

static void play(planner *self, const hpt_prospect *prospect)
{
    self->steps++;
    self->tries[prospect->record.entry->rank] +=
        prospect->changes || !prospect->record.entry->creates;
    cover(self, prospect, prospect->changes);
    if (hpt_run_step(self->run, &prospect->record))
        hpt_run_read_back_widely(self->run);
}

/* Plays cheap steps that bring an instance into further states, for as long as there are any. */
static void enrich(planner *self, int instance)
{
    const char *label = self->run->sequence->steps[instance].label;
    for (int misses = 0; misses < ENRICHING_TRIES && !is_over(self); misses++) {
        g_autoptr(GPtrArray) all = hpt_prospects(self->run, instance);
        for (guint i = 0; i < MIN(all->len, MOST_FORESEEN); i++) {
            hpt_prospect *each = all->pdata[i];
            const hpt_entry *entry = each->record.entry;
            if (entry->reads || entry->rule->expensive || is_costly(self, entry) ||
                !hpt_prospect_foresee(self->run, each) || each->loses ||
                !json_object_get(each->gainers, label))
                continue;
            play(self, each);
            misses = -1;
            break;
        }
    }
}

/* Gives a step that cannot be taken back all that it can act on, and then plays it. */
static void play_prepared(planner *self, const hpt_prospect *prospect)
{
    const hpt_record *chosen = &prospect->record;
    unsigned steps = self->steps;
    for (int use = 0; use < chosen->entry->use_count; use++)
        if (HPT_INSTANCE(self->run, chosen->refs[use]) == HPT_INSTANCE_LIVE)
            enrich(self, chosen->refs[use]);
    g_autoptr(GPtrArray) all =
        steps == self->steps ? NULL : hpt_prospects(self->run, chosen->refs[0]);
    for (guint i = 0; all && i < all->len; i++) {
        hpt_prospect *each = all->pdata[i];
        if (each->record.entry == chosen->entry &&
            !memcmp(each->record.refs, chosen->refs,
                    sizeof(int) * (size_t)chosen->entry->use_count) &&
            hpt_prospect_foresee(self->run, each) && each->changes) {
            play(self, each);
            return;
        }
    }
    play(self, prospect);
}

static int most_promising_first(const void *a, const void *b, void *data)
{
    const hpt_prospect *one = *(hpt_prospect *const *)a, *other = *(hpt_prospect *const *)b;
    return (int)MAX(unseen(data, other, true), unseen(data, other, false)) -
           (int)MAX(unseen(data, one, true), unseen(data, one, false));
}

/* First a new move from which there is a way on, then any new one, then one that leads to one. */
static unsigned urgency_of(planner *self, const hpt_prospect *prospect)
{
    return UNPLAYED * (self->tries[prospect->record.entry->rank]
                           ? opens_a_rule(self, prospect, true)
                           : 2 + opens_a_rule(self, prospect, false));
}

/*
 * Plays a cheap step that shows something new, if it can one that leaves every state as it is. When
 * it is pressed, it only moves on towards the rules that have not had their turn.
 */
static bool play_cheap(planner *self)
{
    bool pressed = self->steps >= self->until;
    g_autoptr(GPtrArray) all = hpt_prospects(self->run, HPT_NONE);
    g_ptr_array_sort_with_data(all, most_promising_first, self);
    const hpt_prospect *best = NULL;
    unsigned most = 0, foreseen = 0;
    for (guint i = 0; i < all->len; i++) {
        hpt_prospect *each = all->pdata[i];
        const hpt_entry *entry = each->record.entry;
        /* A rule without arguments is mostly a move from one state to the next. */
        if (is_costly(self, entry) ||
            (entry->rule->draw && (pressed || foreseen++ >= MOST_FORESEEN)) ||
            !hpt_prospect_foresee(self->run, each))
            continue;
        unsigned novelty = pressed ? 0 : novelty_of(self, each);
        if (novelty && !each->loses) {
            play(self, each);
            return true;
        }
        /* What promised much and gave nothing must not stay ahead of the others. */
        if (!pressed && !novelty &&
            (each->changes || !entry->rule->draw || hpt_random_chance(self->run->random, 0.25)))
            cover(self, each, !each->changes);
        unsigned worth = each->loses ? novelty + urgency_of(self, each) : 0;
        best = worth > most ? each : best;
        most = MAX(most, worth);
    }
    if (best && best->record.entry->rule->draw) {
        play(self, best);
    } else if (best) {
        play_prepared(self, best);
        self->until = MAX(self->until, self->steps + AFTER_A_MOVE);
    }
    return best;
}

static unsigned count_owed(const planner *self)
{
    unsigned owed = 0;
    for (int i = 0; i < self->book->count; i++)
        owed += is_owed(&self->book->entries[i]) && !self->tries[i];
    return owed;
}

static bool has_live_instance(const planner *self)
{
    for (int i = 0; i < self->run->sequence->count; i++)
        if (HPT_INSTANCE(self->run, i) == HPT_INSTANCE_LIVE)
            return true;
    return false;
}

/*
 * First each rule that makes an instance, then what else the share allows. A delete comes when it
 * leads to a rule that is owed, and otherwise once the share is spent.
 */
static unsigned worth_of_costly(planner *self, const hpt_prospect *prospect)
{
    const hpt_entry *entry = prospect->record.entry;
    unsigned novelty = novelty_of(self, prospect), left = left_of(self);
    if (!entry->creates)
        return opens_a_rule(self, prospect, true) ? UNPLAYED + novelty : MIN(novelty, UNPLAYED - 1);
    if (!left)
        return 0;
    if (is_owed(entry) && !self->tries[entry->rank])
        return 3 * UNPLAYED + novelty;
    if (entry->leasable && !has_live_instance(self) && !self->tries[entry->rank] &&
        count_owed(self))
        return 2 * UNPLAYED;
    return left > count_owed(self) && novelty ? 2 * UNPLAYED + novelty : 0;
}

static bool play_costly(planner *self)
{
    g_autoptr(GPtrArray) all = hpt_prospects(self->run, HPT_NONE);
    const hpt_prospect *best = NULL;
    unsigned most = 0;
    for (guint i = 0; i < all->len; i++) {
        hpt_prospect *each = all->pdata[i];
        unsigned worth = is_costly(self, each->record.entry) &&
                                 hpt_prospect_foresee(self->run, each) && each->changes
                             ? worth_of_costly(self, each)
                             : 0;
        best = worth > most ? each : best;
        most = MAX(most, worth);
    }
    if (best)
        play_prepared(self, best);
    return best;
}

void hpt_plan(hpt_run *run, hpt_random *random, unsigned share, const int *longest)
{
    hpt_rulebook *book = run->sequence->book;
    json_auto_t *covered = json_object();
    g_autofree unsigned *tries = g_new0(unsigned, book->count);
    planner self = {run, book, share, .covered = covered, tries, longest};
    run->random = random;
    run->gathers = true;
    run->means = HPT_MEANS_FRESH;
    do {
        /* The costly steps that are owed get their turn, however much else there is to try. */
        self.until =
            self.steps + MIN(MOST_IN_A_ROW, (MOST_STEPS - self.steps) / (2 * left_of(&self) + 2));
        while (!is_over(&self) && play_cheap(&self))
            continue;
    } while (!is_over(&self) && play_costly(&self));
    hpt_run_read_back_all(run);
    run->random = NULL;
}
