#include "engine/run/prospects.h"

#include "engine/choices/choices.h"
#include "engine/run/worlds.h"
#include "util/json.h"

/* Only the newest instances are used, and of a rule's ways to choose among them only so many. */
#define MOST_INSTANCES 8
#define MOST_WAYS 40
/* A draw of one choice has few results, and each of them is a feature. */
#define DRAWS_OF_ONE_CHOICE 6

static json_t *model_of(const hpt_run *run)
{
    return json_array_get(run->worlds, 0);
}

static json_t *states_of(const hpt_machine *machine, const json_t *model, const char *label)
{
    return machine->states_of ? machine->states_of(model, label)
           : machine->states  ? machine->states(model)
                              : json_array();
}

/* The steps (new) that made the run's instances, newest first. */
static GArray *instances_of(const hpt_run *run)
{
    GArray *instances = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = run->sequence->count - 1; i >= 0 && instances->len < MOST_INSTANCES; i--)
        if (HPT_INSTANCE(run, i) != HPT_INSTANCE_NONE)
            g_array_append_val(instances, i);
    return instances;
}

/* By label (new), the states of each of the run's instances in a model. */
static json_t *all_states(const hpt_run *run, const json_t *model)
{
    g_autoptr(GArray) instances = instances_of(run);
    json_t *states = json_object();
    for (guint i = 0; i < instances->len; i++) {
        const char *label = run->sequence->steps[g_array_index(instances, int, i)].label;
        json_object_set_new(states, label, states_of(run->scope.machine, model, label));
    }
    return states;
}

/* A search through the ways to give a rule its instances. */
typedef struct search {
    hpt_run *run;
    const json_t *model;
    int deleted; /* an instance to be taken for deleted, or HPT_NONE */
    GArray *instances;
    GArray *ways; /* hpt_record */
} search;

static bool may_use(const search *self, const hpt_entry *entry, int use, int instance)
{
    bool is_deleted =
        instance == self->deleted || HPT_INSTANCE(self->run, instance) == HPT_INSTANCE_DELETED;
    bool revives = entry->rule->revives && use == entry->use_count - 1;
    return self->run->sequence->steps[instance].entry->produces == entry->uses[use] &&
           (revives ? is_deleted
                    : !is_deleted || (self->run->scope.machine->uses_deleted && !entry->creates));
}

static bool applies(const search *self, const hpt_record *way)
{
    hpt_sequence *sequence = self->run->sequence;
    const hpt_rule *rule = way->entry->rule;
    hpt_sequence_add(sequence, way);
    hpt_step step = hpt_sequence_step(sequence, sequence->count - 1);
    bool holds = (!rule->when || rule->when(self->model, &step)) &&
                 (!rule->suits || rule->suits(self->model, &step));
    hpt_sequence_drop_last(sequence);
    return holds;
}

static void add_ways(const search *self, hpt_record way, int use)
{
    if (use == way.entry->use_count && applies(self, &way))
        g_array_append_val(self->ways, way);
    for (guint i = 0; use < way.entry->use_count && i < self->instances->len; i++) {
        way.refs[use] = g_array_index(self->instances, int, i);
        if (self->ways->len < MOST_WAYS && may_use(self, way.entry, use, way.refs[use]))
            add_ways(self, way, use + 1);
    }
}

/* A new array of the records, without arguments, in which a rule applies to a model. */
static GArray *ways_of(hpt_run *run, const hpt_entry *entry, const json_t *model, int deleted)
{
    g_autoptr(GArray) instances = instances_of(run);
    search self = {run, model, deleted, instances, g_array_new(FALSE, FALSE, sizeof(hpt_record))};
    if (!g_atomic_pointer_get(&((hpt_entry *)entry)->skipped))
        add_ways(&self, (hpt_record){(hpt_entry *)entry}, 0);
    return self.ways;
}

static bool has_one_choice(const hpt_record *record)
{
    return record->chosen->choices->len == 1;
}

static json_t *features_of(const hpt_step *step, const hpt_record *record, const json_t *states)
{
    g_autofree char *args = has_one_choice(record) ? hpt_json_dump(step->args) : NULL,
                    *name = g_strconcat(step->rule->name, args, NULL);
    json_t *features = json_pack("[s]", name), *state;
    size_t i;
    for (int use = 0; use < record->entry->use_count; use++)
        json_array_foreach (json_object_get(states, step->uses[use]), i, state)
            json_array_append_new(features,
                                  json_sprintf("%s %d %s", name, use, json_string_value(state)));
    return features;
}

static void free_prospect(void *data)
{
    hpt_prospect *self = data;
    json_decref(self->record.args);
    hpt_choice_sequence_unref(self->record.chosen);
    json_decref(self->features);
    json_decref(self->after);
    json_decref(self->gainers);
    g_free(self);
}

/* Returns whether another draw may give other features. */
static bool add_prospect(hpt_run *run, const hpt_record *way, const json_t *states, GPtrArray *all)
{
    hpt_sequence *sequence = run->sequence;
    const hpt_record *record = hpt_sequence_add(sequence, way);
    g_autoptr(hpt_choices) choices = hpt_choices_random(run->random);
    bool is_drawn = hpt_sequence_draw(sequence, sequence->count - 1, choices, model_of(run)),
         draws_again = is_drawn && has_one_choice(record);
    hpt_step step = hpt_sequence_step(sequence, sequence->count - 1);
    if (is_drawn && hpt_worlds_allow(run->worlds, &step)) {
        hpt_prospect *prospect = g_new(hpt_prospect, 1);
        *prospect = (hpt_prospect){*record, features_of(&step, record, states)};
        json_incref(record->args);
        hpt_choice_sequence_ref(record->chosen);
        g_ptr_array_insert(all, (int)hpt_random_index(run->random, all->len + 1), prospect);
    }
    hpt_sequence_drop_last(sequence);
    return draws_again;
}

static bool uses(const hpt_record *way, int instance)
{
    bool found = instance == HPT_NONE;
    for (int use = 0; use < way->entry->use_count; use++)
        found |= way->refs[use] == instance;
    return found;
}

GPtrArray *hpt_prospects(hpt_run *run, int instance)
{
    const hpt_rulebook *book = run->sequence->book;
    json_auto_t *states = all_states(run, model_of(run));
    GPtrArray *all = g_ptr_array_new_with_free_func(free_prospect);
    for (const hpt_entry *entry = book->entries; entry < book->entries + book->count; entry++) {
        g_autoptr(GArray) ways =
            entry->rule->probe ? NULL : ways_of(run, entry, model_of(run), HPT_NONE);
        for (guint i = 0; ways && i < ways->len; i++) {
            const hpt_record *way = &g_array_index(ways, hpt_record, i);
            for (int draws = 0; draws < DRAWS_OF_ONE_CHOICE && uses(way, instance); draws++)
                if (!add_prospect(run, way, states, all))
                    break;
        }
    }
    return all;
}

static bool has_all(const json_t *states, const json_t *others)
{
    for (size_t i = 0; i < json_array_size(others); i++)
        if (!hpt_json_contains(states, json_array_get(others, i)))
            return false;
    return true;
}

static void compare_states(const hpt_run *run, hpt_prospect *prospect)
{
    json_auto_t *before = all_states(run, model_of(run)), *after = all_states(run, prospect->after);
    const char *label;
    json_t *states;
    json_object_foreach (before, label, states) {
        prospect->loses |= !has_all(json_object_get(after, label), states);
        if (!has_all(states, json_object_get(after, label)))
            json_object_set_new(prospect->gainers, label, json_true());
    }
}

bool hpt_prospect_foresee(hpt_run *run, hpt_prospect *prospect)
{
    if (prospect->gainers)
        return prospect->after;
    prospect->gainers = json_object();
    hpt_sequence *sequence = run->sequence;
    hpt_sequence_add(sequence, &prospect->record);
    hpt_step step = hpt_sequence_step(sequence, sequence->count - 1);
    bool reads = prospect->record.entry->reads;
    if (hpt_worlds_permit(run->worlds, run->scope.machine, &step))
        prospect->after = reads ? json_incref(model_of(run)) : json_deep_copy(model_of(run));
    if (prospect->after && !reads)
        hpt_model_advance(prospect->after, &step, NULL);
    hpt_sequence_drop_last(sequence);
    prospect->changes = prospect->after && !json_equal(prospect->after, model_of(run));
    if (prospect->changes)
        compare_states(run, prospect);
    return prospect->after;
}

bool hpt_prospect_opens(hpt_run *run, const hpt_prospect *prospect, const hpt_entry *entry)
{
    const hpt_record *record = &prospect->record;
    int deleted =
        record->entry->rule->consumes ? record->refs[record->entry->use_count - 1] : HPT_NONE;
    g_autoptr(GArray) now = ways_of(run, entry, model_of(run), HPT_NONE),
                      then = ways_of(run, entry, prospect->after, deleted);
    return then->len && !now->len;
}
