#include "engine/run/leases.h"

#include "engine/run/budget.h"
#include "util/json.h"

typedef struct lease {
    hpt_scope scope;
    const hpt_rule *rule;
    const char *label;  /* in its own scope; no run has such a one */
    json_t *seen;       /* what its create showed */
    json_t *exchanges;  /* of its create, for the journal of each run that it is lent to */
    json_t *played;     /* a set: the rules since its last reset */
    const char *holder; /* its label in the run that has it */
    bool is_made, is_spoilt;
} lease;

typedef struct hpt_leases {
    GMutex
        queue; /* held while waiting for `turn`, so that its holder cannot take it back at once */
    GRecMutex turn;
    GThread *owner; /* atomic */
    unsigned depth;
    GPtrArray *idle;
    unsigned allowed;
} hpt_leases;

static hpt_leases *leases_of(hpt_session *session)
{
    HPT_LOCKED(session);
    if (!session->leases) {
        session->leases = g_new0(hpt_leases, 1);
        session->leases->idle = g_ptr_array_new();
        g_mutex_init(&session->leases->queue);
        g_rec_mutex_init(&session->leases->turn);
    }
    return session->leases;
}

void hpt_leases_lock(hpt_session *session)
{
    hpt_leases *self = leases_of(session);
    bool waits = g_atomic_pointer_get(&self->owner) != g_thread_self();
    if (waits)
        g_mutex_lock(&self->queue);
    g_rec_mutex_lock(&self->turn);
    if (waits)
        g_mutex_unlock(&self->queue);
    g_atomic_pointer_set(&self->owner, g_thread_self());
    self->depth++;
}

void hpt_leases_unlock(hpt_session *session)
{
    hpt_leases *self = leases_of(session);
    if (!--self->depth)
        g_atomic_pointer_set(&self->owner, NULL);
    g_rec_mutex_unlock(&self->turn);
}

void hpt_leases_allow(hpt_session *session, unsigned count)
{
    leases_of(session)->allowed = count;
}

static void *retire(void *data)
{
    lease *self = data;
    hpt_scope_clean_up(&self->scope);
    hpt_scope_clear(&self->scope);
    json_decref(self->seen);
    json_decref(self->exchanges);
    json_decref(self->played);
    g_free(self);
    return NULL;
}

/* Its requests test nothing, and count for no operation. */
static bool reset(lease *self, hpt_run *run)
{
    hpt_target target = {&self->scope};
    uint64_t before = self->scope.requests;
    self->scope.phase = run->scope.phase;
    self->scope.learning = true;
    bool is_reset =
        run->scope.machine->reset(&target, self->label, self->played) && !target.gave_up;
    hpt_session *session = run->scope.session;
    if (!is_reset && !hpt_session_stopped(session) &&
        !hpt_session_time_is_up(session, run->scope.phase))
        hpt_session_warn(session, "what %s made could not be reset for another run%s%s",
                         self->rule->name, target.gave_up ? ": " : "",
                         HPT_MESSAGE(&target.verdict));
    run->scope.requests += self->scope.requests - before;
    json_object_clear(self->played);
    hpt_target_clear(&target);
    return is_reset;
}

static lease *take_idle(hpt_run *run, const hpt_rule *rule)
{
    GPtrArray *idle = leases_of(run->scope.session)->idle;
    for (guint i = idle->len; i-- > 0;) {
        if (((lease *)idle->pdata[i])->rule != rule)
            continue;
        lease *each = g_ptr_array_steal_index(idle, i);
        if (reset(each, run))
            return each;
        retire(each);
    }
    return NULL;
}

static lease *take_new(hpt_run *run, const hpt_entry *entry)
{
    hpt_session *session = run->scope.session;
    hpt_leases *all = leases_of(session);
    bool explores = run->scope.phase == HPT_PHASE_EXPLORING;
    if ((explores && !all->allowed) || !hpt_budget_take(session, run->scope.phase))
        return NULL;
    all->allowed -= explores;
    run->creations++;
    g_autofree char *label = g_strconcat(entry->rule->produces, "0", NULL);
    lease *self = g_new(lease, 1);
    *self = (lease){.rule = entry->rule, g_intern_string(label), .played = json_object()};
    hpt_scope_init(&self->scope, session, run->scope.machine);
    self->scope.phase = run->scope.phase;
    return self;
}

bool hpt_lease_take(hpt_run *run, const hpt_entry *entry, const char *label)
{
    lease *self = take_idle(run, entry->rule);
    self = self ? self : take_new(run, entry);
    if (!self)
        return false;
    self->holder = label;
    if (!run->leases)
        run->leases = g_ptr_array_new();
    g_ptr_array_add(run->leases, self);
    return true;
}

static void make(lease *self, hpt_target *target, const hpt_step *step, hpt_caller *call)
{
    hpt_scope *own = target->scope;
    hpt_step first = *step;
    first.makes = self->label;
    uint64_t before = self->scope.requests;
    target->scope = &self->scope;
    self->is_made = true;
    self->seen = call(target, &first);
    self->exchanges = hpt_journal_copy(target->journal);
    target->scope = own;
    own->requests += self->scope.requests - before;
    self->is_spoilt = target->uncertain || self->scope.in_flight;
}

json_t *hpt_lease_call(hpt_run *run, hpt_target *target, const hpt_step *step, hpt_caller *call)
{
    lease *self = run->leases->pdata[run->leases->len - 1];
    if (!self->is_made)
        make(self, target, step, call);
    else
        hpt_journal_extend(target->journal, self->exchanges);
    hpt_target its = {&self->scope};
    const char *name = hpt_name(&its, self->label);
    json_t *id = hpt_target_bound(&its, self->label);
    if (id)
        hpt_bind(target, step->makes, json_incref(id));
    json_object_del(run->scope.names, step->makes);
    json_object_set_new(run->scope.borrowed, name, json_string(hpt_name(target, step->makes)));
    json_object_set_new(run->scope.names, step->makes, json_string(name));
    return self->seen ? hpt_json_replace(self->seen, self->label, step->makes) : NULL;
}

void hpt_lease_conclude(hpt_run *run, hpt_outcome outcome)
{
    if (outcome == HPT_PASS)
        return;
    lease *self = g_ptr_array_steal_index(run->leases, run->leases->len - 1);
    json_object_del(run->scope.names, self->holder);
    if (outcome == HPT_SKIP || outcome == HPT_REFUSED) {
        hpt_budget_refund(run->scope.session, run->scope.phase);
        run->creations--;
    }
    retire(self);
}

void hpt_leases_return(hpt_run *run)
{
    const hpt_sequence *played = run->sequence;
    for (guint i = 0; run->leases && i < run->leases->len; i++) {
        lease *each = run->leases->pdata[i];
        for (int at = 0; at < played->count; at++) {
            const hpt_record *step = &played->steps[at];
            const hpt_entry *entry = step->entry;
            if (!entry->reads && !step->leased)
                json_object_set_new(each->played, entry->rule->name, json_true());
            each->is_spoilt |=
                entry->rule->consumes &&
                played->steps[step->refs[entry->use_count - 1]].label == each->holder;
        }
        if (each->is_spoilt || run->scope.in_flight)
            retire(each);
        else
            g_ptr_array_add(leases_of(run->scope.session)->idle, each);
    }
    g_clear_pointer(&run->leases, g_ptr_array_unref);
}

void hpt_leases_retire(hpt_session *session)
{
    GPtrArray *idle = leases_of(session)->idle;
    for (guint i = 0; i < idle->len; i++)
        idle->pdata[i] = g_thread_new("lease", retire, idle->pdata[i]);
    while (idle->len)
        g_thread_join(g_ptr_array_steal_index(idle, idle->len - 1));
}

void hpt_leases_end(hpt_session *session)
{
    if (!session->leases)
        return;
    hpt_leases_retire(session);
    g_ptr_array_unref(session->leases->idle);
    g_mutex_clear(&session->leases->queue);
    g_rec_mutex_clear(&session->leases->turn);
    g_clear_pointer(&session->leases, g_free);
}
