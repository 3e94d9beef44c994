#include "machines/stateless/pool.h"

#include "engine/run/budget.h"
#include "resources/billing.h"

/* Between two looks at an instance that another run holds. */
#define PAUSE (5 * G_TIME_SPAN_MILLISECOND)

typedef struct member {
    hpt_shared shared;
    GPtrArray *scopes; /* whose cleanup deletes it, oldest first */
    json_t *writes;    /* by state */
    json_t *exchanges; /* likewise */
    GThread *shrinker; /* whose finding it is for; NULL if it is for exploring */
    const hpt_scope *holder;
    GThread *holders_thread;
    bool keeps; /* what its holder creates */
} member;

struct hpt_pool {
    GMutex lock;
    GPtrArray *members; /* oldest first */
    bool is_open;
    unsigned most;
};

static void delete_member(member *self)
{
    for (guint i = self->scopes->len; i-- > 0;) {
        hpt_scope_clean_up(self->scopes->pdata[i]);
        hpt_scope_clear(self->scopes->pdata[i]);
    }
    g_ptr_array_unref(self->scopes);
    json_decref(self->shared.given);
    json_decref(self->writes);
    json_decref(self->exchanges);
    g_free(self);
}

hpt_pool *hpt_pool_new(void)
{
    hpt_pool *pool = g_new(hpt_pool, 1);
    *pool = (hpt_pool){.members = g_ptr_array_new(), .most = G_MAXUINT};
    g_mutex_init(&pool->lock);
    return pool;
}

void hpt_pool_free(hpt_pool *pool)
{
    g_ptr_array_unref(pool->members);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

void hpt_pool_open(hpt_pool *pool, unsigned most)
{
    pool->is_open = true;
    pool->most = most;
}

void hpt_pool_clean_up(hpt_pool *pool)
{
    while (pool->members->len)
        delete_member(g_ptr_array_steal_index(pool->members, pool->members->len - 1));
}

/* Takes out one of the instances that this thread has shrunk on; or NULL. */
static member *take_own(hpt_pool *pool)
{
    HPT_LOCKED(pool);
    for (guint i = 0; i < pool->members->len; i++) {
        const member *each = pool->members->pdata[i];
        if (each->shrinker == g_thread_self() && !each->holder)
            return g_ptr_array_steal_index(pool->members, i);
    }
    return NULL;
}

void hpt_pool_start_afresh(hpt_pool *pool)
{
    for (member *own; (own = take_own(pool));)
        delete_member(own);
}

void hpt_pool_promote(hpt_pool *pool)
{
    HPT_LOCKED(pool);
    for (guint i = 0; i < pool->members->len; i++) {
        member *each = pool->members->pdata[i];
        if (each->shrinker == g_thread_self())
            each->shrinker = NULL;
    }
}

static bool explores(const hpt_target *target)
{
    return target->scope->phase == HPT_PHASE_EXPLORING;
}

bool hpt_pool_charge(hpt_target *target)
{
    hpt_pool *pool = hpt_system(target);
    HPT_LOCKED(pool);
    if (explores(target) &&
        hpt_budget_spent(target->scope->session, HPT_PHASE_EXPLORING) >= pool->most)
        hpt_give_up(target, hpt_skip(HPT_OVER_BUDGET));
    return hpt_charge(target);
}

static member *held_by(hpt_target *target)
{
    hpt_pool *pool = hpt_system(target);
    HPT_LOCKED(pool);
    for (guint i = 0; i < pool->members->len; i++)
        if (((member *)pool->members->pdata[i])->holder == target->scope)
            return pool->members->pdata[i];
    return NULL;
}

hpt_shared *hpt_pool_held(hpt_target *target)
{
    member *held = held_by(target);
    return held ? &held->shared : NULL;
}

static unsigned score(const member *each, hpt_wish wish)
{
    return (each->shared.traits & wish.prefers) | (~each->shared.traits & wish.avoids);
}

/* The newest of the best. A thread that needs two instances must not wait for its own. */
static member *best_for(const hpt_pool *pool, hpt_wish wish, const GThread *shrinker)
{
    member *best = NULL;
    for (guint i = 0; i < pool->members->len; i++) {
        member *each = pool->members->pdata[i];
        unsigned traits = each->shared.traits;
        if (each->shrinker == shrinker && each->holders_thread != g_thread_self() &&
            (traits & wish.must) == wish.must && !(traits & wish.must_not) &&
            (!best || score(each, wish) >= score(best, wish)))
            best = each;
    }
    return best;
}

static void hold(member *self, const hpt_target *target)
{
    self->holder = target->scope;
    self->holders_thread = g_thread_self();
}

/* False if the best instance is another run's for now. */
static bool try_to_borrow(hpt_target *target, hpt_wish wish)
{
    hpt_pool *pool = hpt_system(target);
    HPT_LOCKED(pool);
    member *best = best_for(pool, wish, explores(target) ? NULL : g_thread_self());
    /* To shrink on a used instance is better than not to shrink. */
    if (!best && !explores(target) && !hpt_budget_left(target->scope->session, HPT_PHASE_SHRINKING))
        best = best_for(pool, wish, NULL);
    if (best && best->holder)
        return false;
    if (best)
        hold(best, target);
    return true;
}

hpt_shared *hpt_pool_borrow(hpt_target *target, hpt_wish wish)
{
    while (!held_by(target) && !try_to_borrow(target, wish))
        if (!hpt_target_sleep(target, PAUSE, "a shared instance"))
            break;
    return hpt_pool_held(target);
}

hpt_shared *hpt_pool_add(hpt_target *target, json_t *given, unsigned traits)
{
    hpt_pool *pool = hpt_system(target);
    member *added = g_new(member, 1);
    *added = (member){{given, traits}, g_ptr_array_new_with_free_func(g_free),    json_object(),
                      json_object(),   explores(target) ? NULL : g_thread_self(), .keeps = true};
    hold(added, target);
    HPT_LOCKED(pool);
    g_ptr_array_add(pool->members, added);
    return &added->shared;
}

void hpt_pool_keep(hpt_target *target)
{
    held_by(target)->keeps = true;
}

void hpt_pool_mark(hpt_target *target, unsigned set, unsigned cleared)
{
    hpt_pool *pool = hpt_system(target);
    member *held = held_by(target);
    HPT_LOCKED(pool);
    if (held)
        held->shared.traits = (held->shared.traits | set) & ~cleared;
}

void hpt_pool_save_writes(hpt_target *target, const char *state)
{
    json_t *writes = json_copy(target->requests);
    if (!target->last_was_write)
        json_array_remove(writes, json_array_size(writes) - 1);
    json_object_set_new(held_by(target)->writes, state, writes);
    json_object_set_new(held_by(target)->exchanges, state, hpt_journal_copy(target->journal));
}

void hpt_pool_recall_writes(hpt_target *target, const char *state)
{
    json_decref(target->requests);
    target->requests = json_copy(json_object_get(held_by(target)->writes, state));
    target->last_was_write = true;
    hpt_journal_cut(target->journal, 0);
    hpt_journal_extend(target->journal, json_object_get(held_by(target)->exchanges, state));
}

/*
 * A new scope that takes over a run's namespace, and with it the run's entries in the ledger. The
 * run is left with a namespace in which nothing was made.
 */
static hpt_scope *heir_of(hpt_scope *run)
{
    hpt_scope *heir = g_new(hpt_scope, 1);
    hpt_scope_init(heir, run->session, run->machine);
    char unused[sizeof heir->of_instances];
    g_strlcpy(unused, heir->of_instances, sizeof unused);
    g_strlcpy(heir->of_instances, run->of_instances, sizeof unused);
    g_strlcpy(heir->of_arguments, run->of_arguments, sizeof unused);
    g_strlcpy(run->of_instances, unused, sizeof unused);
    return heir;
}

void hpt_pool_give_back(hpt_target *target)
{
    hpt_pool *pool = hpt_system(target);
    member *held = held_by(target);
    if (!held)
        return;
    HPT_LOCKED(pool);
    if (explores(target) && !pool->is_open) {
        g_ptr_array_remove(pool->members, held);
        delete_member(held); /* it has no scope, so this sends nothing */
        return;
    }
    if (held->keeps)
        g_ptr_array_add(held->scopes, heir_of(target->scope));
    held->keeps = false;
    held->holder = NULL;
    held->holders_thread = NULL;
}
