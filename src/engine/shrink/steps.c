/* The passes that cut, repoint and move whole steps. */
#include "engine/shrink/passes.h"
#include "engine/shrink/value.h"

/* Tries the steps that `keep` marks, less those that would dangle. */
static bool try_keeping(hpt_shrinker *shrinker, const hpt_sequence *from, const bool *keep)
{
    return hpt_shrinker_try(shrinker, hpt_sequence_keeping(from, keep));
}

/* Tries an edited copy of the best (taken) without one of its steps. */
static bool try_without(hpt_shrinker *shrinker, hpt_sequence *edited, int dropped)
{
    g_autoptr(hpt_sequence) owned G_GNUC_UNUSED = edited;
    g_autofree bool *keep = g_new(bool, edited->count);
    for (int i = 0; i < edited->count; i++)
        keep[i] = i != dropped;
    return try_keeping(shrinker, edited, keep);
}

/* Marks the failing step and the steps that made what it uses, which no cut can take. */
static bool *needed_steps(const hpt_shrinker *shrinker)
{
    const hpt_sequence *sequence = HPT_BEST(shrinker);
    bool *needed = g_new0(bool, sequence->count);
    needed[sequence->count - 1] = !hpt_failure_is_at_end(shrinker->finding->failure);
    for (int i = sequence->count - 1; i >= 0; i--)
        for (int use = 0; needed[i] && use < sequence->steps[i].entry->use_count; use++)
            needed[sequence->steps[i].refs[use]] = true;
    return needed;
}

/* Marks the writes to marked instances; with `outwards`, also what those involve. True if any. */
static bool mark_writes(const hpt_sequence *sequence, bool *keep, bool outwards)
{
    bool grew = false;
    for (int i = 0; i < sequence->count; i++) {
        const hpt_record *record = &sequence->steps[i];
        bool global = !record->entry->use_count && !record->label, touches = global && outwards;
        for (int use = 0; use < record->entry->use_count; use++)
            touches |= keep[record->refs[use]];
        if (!keep[i] && touches && !record->entry->reads && (outwards || !record->label))
            grew = keep[i] = true;
        for (int use = 0; outwards && keep[i] && use < record->entry->use_count; use++)
            if (!keep[record->refs[use]])
                grew = keep[record->refs[use]] = true;
    }
    return grew;
}

/*
 * a = create(); b = create(); get(a); update(a); update(b); get(b) fails. Most failures need only
 * the writes to the failing instances, so this tries ever wider circles around them, without reads.
 */
void hpt_shrink_to_dependencies(hpt_shrinker *shrinker)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    g_autofree bool *keep = needed_steps(shrinker);
    /* Where instances get left behind, few more may be made. The second circle is the likelier. */
    if (!hpt_results_have_leaks(shrinker->session->results) && try_keeping(shrinker, best, keep))
        return;
    mark_writes(best, keep, false);
    if (try_keeping(shrinker, best, keep))
        return;
    while (mark_writes(best, keep, true))
        continue;
    if (try_keeping(shrinker, best, keep))
        return;
    for (int i = 0; i < best->count; i++)
        keep[i] |= !best->steps[i].entry->reads;
    try_keeping(shrinker, best, keep);
}

/* The steps that a cut may take, sorted into items that go together. */
typedef struct spares {
    hpt_shrinker *shrinker;
    hpt_sequence *base;
    int *items; /* for each step, its item or HPT_NONE */
    int count;
} spares;

static void spares_clear(spares *self)
{
    hpt_sequence_free(self->base);
    g_free(self->items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spares, spares_clear)

/*
 * Latest first. An item is one step; or, `by_rule`, the steps of a rule that write to the failing
 * instances, or its other steps.
 */
static spares spares_of(hpt_shrinker *shrinker, bool by_rule)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    spares self = {shrinker, hpt_shrinker_copy_best(shrinker), g_new(int, best->count)};
    g_autofree bool *needed = needed_steps(shrinker), *near = needed_steps(shrinker);
    mark_writes(best, near, false);
    g_autofree int *of_rule = g_new0(int, 2 * (gsize)best->book->count); /* counted from 1 */
    for (int i = best->count - 1; i >= 0; i--) {
        int *item = &of_rule[2 * best->steps[i].entry->rank + near[i]];
        if (!needed[i] && (!by_rule || !*item))
            *item = ++self.count;
        self.items[i] = needed[i] ? HPT_NONE : *item - 1;
    }
    return self;
}

static bool try_dropping(void *data, const bool *marks)
{
    const spares *self = data;
    g_autofree bool *keep = g_new(bool, self->base->count);
    for (int i = 0; i < self->base->count; i++)
        keep[i] = self->items[i] == HPT_NONE || !marks[self->items[i]];
    return try_keeping(self->shrinker, self->base, keep);
}

static void drop_spares(hpt_shrinker *shrinker, bool by_rule)
{
    g_auto(spares) self = spares_of(shrinker, by_rule);
    hpt_sift((size_t)self.count, !shrinker->settled, try_dropping, &self);
}

/* A step and its undoing can only go together. */
static bool drop_two_neighbours(hpt_shrinker *shrinker)
{
    g_auto(spares) self = spares_of(shrinker, false);
    for (int first = 0; first + 1 < self.count; first++) {
        g_autofree bool *marks = g_new0(bool, self.count);
        marks[first] = marks[first + 1] = true;
        if (try_dropping(&self, marks))
            return true;
    }
    return false;
}

static bool same_bundle(const hpt_sequence *sequence, int a, int b)
{
    return sequence->steps[a].label &&
           sequence->steps[a].entry->produces == sequence->steps[b].entry->produces;
}

/* Tries an edited copy (taken) without step `maker`. Later users get what `heir` makes. */
static bool try_handing_over(hpt_shrinker *shrinker, hpt_sequence *edited, int maker, int heir)
{
    for (int i = MAX(maker, heir) + 1; i < edited->count; i++)
        for (int use = 0; use < edited->steps[i].entry->use_count; use++)
            if (edited->steps[i].refs[use] == maker)
                edited->steps[i].refs[use] = heir;
    return try_without(shrinker, edited, maker);
}

/* a = create(); b = fork(a); get(b) fails, and would on a: b's users get a, and the fork goes. */
static void merge_instances(hpt_shrinker *shrinker)
{
    for (int later = HPT_BEST(shrinker)->count - 2; later > 0; later--)
        for (int earlier = 0; earlier < later && later < HPT_BEST(shrinker)->count - 1; earlier++)
            if (same_bundle(HPT_BEST(shrinker), later, earlier) &&
                try_handing_over(shrinker, hpt_shrinker_copy_best(shrinker), later, earlier))
                break;
}

void hpt_shrink_steps(hpt_shrinker *shrinker)
{
    /* Steps of a rule that has no part in the failure are scattered: no block would take them. */
    drop_spares(shrinker, true);
    /* With simplest arguments many candidates are alike, and none has to be tried again later. */
    hpt_shrink_all_arguments(shrinker);
    drop_spares(shrinker, false);
    while (drop_two_neighbours(shrinker))
        continue;
    merge_instances(shrinker);
}

/* b = fork(a); c = fork(b) becomes c = fork(a), after which b may go. */
static bool repoint(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    for (int use = 0; use < best->steps[at].entry->use_count; use++) {
        for (int earlier = 0; earlier < best->steps[at].refs[use]; earlier++) {
            if (!same_bundle(best, earlier, best->steps[at].refs[use]))
                continue;
            hpt_sequence *edited = hpt_shrinker_copy_best(shrinker);
            edited->steps[at].refs[use] = earlier;
            if (hpt_shrinker_try(shrinker, edited))
                return true;
        }
    }
    return false;
}

/* alias(a, b); get(a) shows a fault in b, which get(b) shows with no alias. */
static bool look_directly(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    const hpt_record *detour = &best->steps[at], *last = &best->steps[best->count - 1];
    for (int use = 0; detour != last && !detour->label && last->entry->use_count &&
                      use < detour->entry->use_count;
         use++) {
        if (detour->refs[use] == last->refs[0] ||
            !same_bundle(best, detour->refs[use], last->refs[0]))
            continue;
        hpt_sequence *edited = hpt_shrinker_copy_best(shrinker);
        edited->steps[best->count - 1].refs[0] = detour->refs[use];
        if (try_without(shrinker, edited, at))
            return true;
    }
    return false;
}

/* Whether a rule makes what `entry` makes, from nothing or from the first of the same instances. */
static bool can_stand_in(const hpt_entry *simpler, const hpt_entry *entry)
{
    return simpler->produces == entry->produces && !simpler->rule->consumes &&
           !simpler->rule->revives && simpler->use_count <= entry->use_count &&
           memcmp(simpler->uses, entry->uses, (size_t)simpler->use_count * sizeof(int)) == 0;
}

/*
 * a = create(); freeze(a); b = clone_frozen(a) becomes b = create() or else b = clone(a), after
 * which the freeze may go. Of the rules that use equally many instances, only the simplest is
 * tried.
 */
static bool make_more_simply(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    const hpt_record *record = &best->steps[at];
    if (!record->label || record->branch || at + 1 == best->count)
        return false;
    bool tried[HPT_MAX_USES + 1] = {false};
    for (int rank = 0; rank < record->entry->rank; rank++) {
        hpt_entry *simpler = &best->book->entries[rank];
        if (!can_stand_in(simpler, record->entry) || tried[simpler->use_count])
            continue;
        tried[simpler->use_count] = true;
        if (hpt_shrinker_try_rule(shrinker, at, simpler))
            return true;
    }
    return false;
}

/* a = create(p); b = copy(a) becomes b = create(p), where any second instance of p would do. */
static bool make_like_source(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    const hpt_record *copy = &best->steps[at];
    if (!copy->entry->use_count || copy->branch || at + 1 == best->count ||
        !same_bundle(best, at, copy->refs[0]) || !best->steps[copy->refs[0]].entry->use_count)
        return false;
    g_autoptr(hpt_sequence) edited = hpt_sequence_new(best->book);
    for (int i = 0; i < best->count; i++)
        hpt_sequence_add(edited, &best->steps[i == at ? copy->refs[0] : i])->branch =
            best->steps[i].branch;
    return hpt_shrinker_try(shrinker, g_steal_pointer(&edited));
}

static bool interchangeable(const hpt_entry *a, const hpt_entry *b)
{
    return a->produces == HPT_NONE && b->produces == HPT_NONE && !a->reads && !b->reads &&
           a->use_count == b->use_count && memcmp(a->uses, b->uses, sizeof a->uses) == 0;
}

/*
 * add(a); b = fork(a); remove(b); list(a) fails because any write to b reaches a. The add is there
 * only to give the remove something to do, and can take its place: b = fork(a); add(b); list(a).
 */
static bool take_later_place(hpt_shrinker *shrinker, int from)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    for (int to = from + 1; to < best->count - 1; to++) {
        if (!interchangeable(best->steps[from].entry, best->steps[to].entry))
            continue;
        hpt_sequence *edited = hpt_shrinker_copy_best(shrinker);
        hpt_record moved = edited->steps[from];
        memcpy(moved.refs, edited->steps[to].refs, sizeof moved.refs);
        edited->steps[from] = edited->steps[to];
        edited->steps[to] = moved;
        if (try_without(shrinker, edited, from))
            return true;
    }
    return false;
}

/* The first rule that makes what `reviver` revives, with its arguments or with none. */
static hpt_entry *maker_like(const hpt_rulebook *book, const hpt_entry *reviver)
{
    hpt_entry wanted = *reviver;
    wanted.produces = wanted.uses[--wanted.use_count];
    for (int rank = 0; rank < book->count; rank++) {
        hpt_entry *entry = &book->entries[rank];
        if (entry->use_count == wanted.use_count &&
            (!entry->rule->draw || entry->rule->draw == reviver->rule->draw) &&
            can_stand_in(entry, &wanted))
            return entry;
    }
    return NULL;
}

/*
 * a = create(); delete(a); b = create(); clone_into(b, a) becomes b = create(); a = clone(b). Where
 * there is no such rule, the step that first made a takes the place.
 */
static bool make_instead_of_reviving(hpt_shrinker *shrinker, int at)
{
    const hpt_record *reviver = &HPT_BEST(shrinker)->steps[at];
    if (!reviver->entry->rule->revives)
        return false;
    int maker = reviver->refs[reviver->entry->use_count - 1];
    hpt_entry *creator = maker_like(HPT_BEST(shrinker)->book, reviver->entry);
    hpt_sequence *edited = hpt_shrinker_copy_best(shrinker);
    hpt_record *record = &edited->steps[at];
    if (creator && creator->rule->draw) {
        record->entry = creator;
    } else if (creator) {
        record->entry = creator;
        json_decref(record->args);
        record->args = json_object();
        g_clear_pointer(&record->chosen, hpt_choice_sequence_unref);
    } else {
        hpt_record moved = edited->steps[maker];
        moved.branch = reviver->branch;
        edited->steps[maker] = *record;
        *record = moved;
    }
    return try_handing_over(shrinker, edited, maker, at);
}

/* Puts two neighbours in the order of their rules, so that one bug gives one trace. */
static bool swap_with_next(hpt_shrinker *shrinker, int at)
{
    const hpt_sequence *best = HPT_BEST(shrinker);
    if (at + 2 >= best->count || hpt_sequence_refers(best, at + 1, at))
        return false;
    g_autofree int *order = g_new(int, best->count);
    for (int i = 0; i < best->count; i++)
        order[i] = i + (i == at) - (i == at + 1);
    return hpt_shrinker_try(shrinker, hpt_sequence_select(best, order, best->count));
}

void hpt_shrink_by_moving_steps(hpt_shrinker *shrinker)
{
    static bool (*const moves[])(hpt_shrinker *, int) = {
        make_more_simply,         make_like_source, look_directly, take_later_place,
        make_instead_of_reviving, repoint,          swap_with_next};
    for (size_t move = 0; move < HPT_COUNT(moves); move++)
        for (int at = 0; at < HPT_BEST(shrinker)->count; at++)
            moves[move](shrinker, at);
}
