#include "engine/run/order.h"

#include "util/json.h"

typedef struct search {
    hpt_racer *racers;
    int count;
    GHashTable *visited; /* the set of steps done -> the models that were reached with it */
    int states, deepest;
    hpt_orders result;
} search;

/* Different orders often lead to one model, and all that follows from it is then the same. */
static bool first_visit(search *self, guint32 done, json_t *model)
{
    json_t *models = g_hash_table_lookup(self->visited, GUINT_TO_POINTER(done));
    if (!models)
        g_hash_table_insert(self->visited, GUINT_TO_POINTER(done), models = json_array());
    if (hpt_json_contains(models, model))
        return false;
    json_array_append(models, model);
    if (++self->states > HPT_MAX_ORDER_STATES)
        self->result.unsure = "the steps of a race had too many possible orders to check";
    return true;
}

static bool may_be_next(const search *self, guint32 done, int next)
{
    for (int i = 0; i < self->count; i++)
        if (!(done & 1U << i) && self->racers[i].returned < self->racers[next].began)
            return false;
    return !(done & 1U << next);
}

/* Advances `model` by one racer. False if this order is ruled out. */
static bool advance(search *self, json_t *model, int next, int depth)
{
    hpt_racer *racer = &self->racers[next];
    const hpt_rule *rule = racer->step.rule;
    bool allowed = (!rule->when || rule->when(model, &racer->step)) &&
                   (!racer->permits || racer->permits(model, &racer->step));
    /* A read that cannot be judged here changes nothing, so it rules nothing out. */
    if (!racer->seen || (!allowed && (rule->reads || rule->probe)))
        return true;
    hpt_verdict verdict =
        allowed ? rule->check(model, &racer->step, racer->seen) : (hpt_verdict){HPT_INCONCLUSIVE};
    hpt_outcome outcome = verdict.outcome;
    racer->outcome = MIN(racer->outcome, outcome);
    if (outcome == HPT_SKIP || outcome == HPT_INCONCLUSIVE)
        self->result.unsure = "in some order of a race, a step's rule does not apply";
    bool nearer = outcome == HPT_FAIL && depth > self->deepest;
    hpt_verdict_clear(nearer ? &self->result.nearest : &verdict);
    if (nearer) {
        self->deepest = depth;
        self->result.nearest = verdict;
        self->result.culprit = next;
    }
    return outcome <= HPT_NOT_YET;
}

static void extend(search *self, json_t *model, guint32 done, int depth)
{
    if (!first_visit(self, done, model))
        return;
    if (depth == self->count)
        json_array_append(self->result.worlds, model);
    for (int next = 0; next < self->count && !self->result.unsure; next++) {
        json_auto_t *after = may_be_next(self, done, next) ? json_deep_copy(model) : NULL;
        if (after && advance(self, after, next, depth))
            extend(self, after, done | 1U << next, depth + 1);
    }
}

hpt_orders hpt_orders_search(const json_t *worlds, hpt_racer *racers, int count)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(NULL, NULL, NULL, hpt_json_free);
    search self = {racers, count, visited, .deepest = -1, .result.worlds = json_array()};
    for (int i = 0; i < count; i++)
        racers[i].outcome = HPT_FAIL;
    for (size_t i = 0; i < json_array_size(worlds); i++)
        extend(&self, json_array_get(worlds, i), 0, 0);
    return self.result;
}

void hpt_orders_clear(hpt_orders *orders)
{
    json_decref(orders->worlds);
    hpt_verdict_clear(&orders->nearest);
}
