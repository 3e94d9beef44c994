#include "machines/laws/targeted_runs.h"

#include "engine/choices/choices.h"
#include "engine/run/read_back.h"
#include "machines/laws/law.h"
#include "machines/laws/list_data.h"
#include "resources/description/recipe.h"
#include "resources/draw.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/words.h"

/* After so many turns for each rule, all runs are random. */
#define ROUNDS 6
/* A round takes so many runs, unless they would then have more targets than --steps. */
#define RUNS_A_ROUND 3
/* How often a target is played in one turn, between these bounds by its weight. */
#define FEWEST_PLAYS 3
#define MOST_PLAYS 6
/* A random create may be refused, and a precondition may need a few writes first. */
#define TRIES 3
#define RACES 2
/* Of the list that a run begins with, and how often each of its laws surveys it. */
#define LIST_LENGTH 7
#define SURVEYS 2
#define HISTORY_CHANCE 0.4
#define NEW_REFERENT_CHANCE 0.3

typedef bool entry_test(const hpt_entry *entry, const hpt_entry *target);

static const hpt_rule_data *data_of(const hpt_entry *entry)
{
    return entry->rule->data;
}

/* Two of these with the same values may both get past the check. */
static bool creates_unique(const hpt_entry *entry)
{
    const hpt_rule_data *data = data_of(entry);
    return !data->law && data->part.role == HPT_ROLE_CREATE && !data->part.with &&
           json_array_size(data->part.resource->unique);
}

/* Lists and read-backs are in every targeted run, and the other user's steps have openings. */
static bool is_target(const hpt_entry *entry)
{
    const hpt_rule_data *data = data_of(entry);
    return data->in_focus && !entry->rule->probe && !entry->creates &&
           data->plan->draw != hpt_draw_biting_values &&
           (data->law ? !data->law->needs_other_user
                      : data->part.role == HPT_ROLE_ACTION || creates_unique(entry));
}

/* One of the entries that pass a test, at random; or NULL. */
static hpt_entry *one_that(hpt_run *run, entry_test *test, const hpt_entry *target)
{
    const hpt_rulebook *book = run->sequence->book;
    hpt_entry *chosen = NULL;
    size_t count = 0;
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (!g_atomic_pointer_get(&each->skipped) && test(each, target) &&
            hpt_random_index(run->random, ++count) == 0)
            chosen = each;
    return chosen;
}

static int bundle_of(const hpt_run *run, int step)
{
    return step == HPT_NONE ? HPT_NONE : run->sequence->steps[step].entry->produces;
}

static bool is_live(const hpt_run *run, int step)
{
    return step != HPT_NONE && HPT_INSTANCE(run, step) == HPT_INSTANCE_LIVE;
}

static int latest_of(const hpt_run *run, int bundle)
{
    int step = run->sequence->count - 1;
    while (step >= 0 && !(bundle_of(run, step) == bundle && is_live(run, step)))
        step--;
    return step;
}

/* Returns the step, or HPT_NONE if it could not apply. */
static int play(hpt_run *run, const hpt_record *plan)
{
    int step = run->sequence->count;
    if (!hpt_run_step(run, plan))
        return HPT_NONE;
    hpt_run_read_back_since(run, step);
    return step;
}

/* Returns the step that made a live instance, or HPT_NONE. */
static int create(hpt_run *run, hpt_record plan)
{
    for (int i = 0; i < TRIES; i++) {
        int step = play(run, &plan);
        if (is_live(run, step))
            return step;
    }
    return HPT_NONE;
}

/* One with the same parent and references. */
static int create_like(hpt_run *run, int model)
{
    hpt_record plan = {run->sequence->steps[model].entry};
    memcpy(plan.refs, run->sequence->steps[model].refs, sizeof plan.refs);
    return create(run, plan);
}

static int create_in(hpt_run *run, int bundle, int depth);

/* Finds or makes the instances that a step uses. The first of its bundle is `subject`. */
static bool cast(hpt_run *run, hpt_record *plan, int subject, int depth)
{
    const hpt_entry *entry = plan->entry;
    bool has_subject = false;
    for (int use = 0; use < entry->use_count; use++) {
        int bundle = entry->uses[use], *ref = &plan->refs[use];
        bool is_new = (data_of(entry)->plan->uses_other_parent && use == entry->use_count - 1) ||
                      (use && hpt_random_chance(run->random, NEW_REFERENT_CHANCE));
        if (bundle == bundle_of(run, subject))
            *ref = has_subject ? create_like(run, subject) : subject;
        else if ((*ref = is_new ? HPT_NONE : latest_of(run, bundle)) == HPT_NONE)
            *ref = create_in(run, bundle, depth + 1);
        has_subject |= bundle == bundle_of(run, subject);
        if (*ref == HPT_NONE)
            return false;
    }
    return true;
}

static bool is_plain_create(const hpt_entry *entry, const hpt_entry *like)
{
    return entry->produces == like->produces && !data_of(entry)->law &&
           data_of(entry)->part.role == HPT_ROLE_CREATE;
}

static int create_in(hpt_run *run, int bundle, int depth)
{
    hpt_record plan = {one_that(run, is_plain_create, &(hpt_entry){.produces = bundle})};
    return plan.entry && depth < HPT_MAX_USES && cast(run, &plan, HPT_NONE, depth)
               ? create(run, plan)
               : HPT_NONE;
}

static int play_on(hpt_run *run, hpt_entry *entry, int subject, json_t *arguments)
{
    hpt_record plan = {entry, .args = arguments};
    return entry && cast(run, &plan, subject, 0) ? play(run, &plan) : HPT_NONE;
}

/* Plays one of the steps that learning has found an operation to need first. */
static void play_prerequisite(hpt_run *run, const json_t *needed, int subject)
{
    const hpt_rulebook *book = run->sequence->book;
    const hpt_operation *operation =
        hpt_described(data_of(book->entries)->resources->document, needed, "send");
    hpt_entry *entry = book->entries;
    while (entry < book->entries + book->count &&
           (data_of(entry)->part.operation != operation || data_of(entry)->law))
        entry++;
    if (entry == book->entries + book->count)
        return;
    const hpt_rule_data *data = data_of(entry);
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, &data->part, data->values, true),
                *arguments = drawn ? json_deep_copy(drawn) : json_object();
    const char *place;
    json_t *value;
    json_object_foreach (json_object_get(needed, "values"), place, value)
        hpt_json_put(arguments, place, json_deep_copy(value));
    if (!data->service->client->settings.disposable)
        hpt_part_make_safe(&data->part, arguments);
    play_on(run, entry, subject, arguments);
}

static bool is_delete(const hpt_entry *entry, const hpt_entry *target)
{
    return entry->rule->consumes && data_of(entry)->part.resource == data_of(target)->part.resource;
}

static bool restores(const hpt_part *part)
{
    return part->role == HPT_ROLE_ACTION &&
           hpt_name_has(part->operation->path, HPT_WORDS_RESTORING);
}

/* A new instance for a rule to act on, in the state in which its operation is accepted. */
static int create_subject(hpt_run *run, const hpt_entry *target)
{
    int subject = create_in(run, target->uses[0], 0);
    json_t *needed;
    size_t i;
    json_array_foreach (hpt_recipe_get(data_of(target)->part.recipe, HPT_RECIPE_AFTER), i, needed)
        if (subject != HPT_NONE)
            play_prerequisite(run, needed, subject);
    if (subject != HPT_NONE && restores(&data_of(target)->part))
        play_on(run, one_that(run, is_delete, target), subject, NULL);
    return subject;
}

/* An ordinary update or action of the same resource. */
static bool is_history(const hpt_entry *entry, const hpt_entry *target)
{
    const hpt_rule_data *data = data_of(entry);
    return data->part.resource == data_of(target)->part.resource &&
           (!data->law || data->plan->races) && data->part.role >= HPT_ROLE_PATCH &&
           data->part.role != HPT_ROLE_DELETE && data->part.role != HPT_ROLE_COPY;
}

static bool is_action(const hpt_entry *entry, const hpt_entry *target)
{
    return is_history(entry, target) && data_of(entry)->part.role == HPT_ROLE_ACTION;
}

static bool creates_child(const hpt_entry *entry, const hpt_entry *target)
{
    const hpt_rule_data *data = data_of(entry);
    return !data->law && data->part.role == HPT_ROLE_CREATE &&
           data->part.owner == data_of(target)->part.resource;
}

/* Gives the subject a past: actions and children move what the server keeps, and updates its tag.
 */
static void add_history(hpt_run *run, const hpt_entry *target, int subject)
{
    static entry_test *const kinds[] = {is_action, is_action, creates_child, is_history};
    hpt_entry *write =
        one_that(run, kinds[hpt_random_index(run->random, HPT_COUNT(kinds))], target);
    play_on(run, write ? write : one_that(run, is_history, target), subject, NULL);
}

/* Its precondition may want an instance that was updated or deleted, or one beside it that was. */
static bool play_somehow(hpt_run *run, hpt_entry *target, int subject)
{
    const hpt_entry *maker = target->produces == HPT_NONE ? NULL : target;
    for (int i = 0; i < TRIES && !run->over; i++) {
        if (play_on(run, target, subject, NULL) != HPT_NONE)
            return true;
        int changed = maker ? create_in(run, maker->produces, 0) : subject;
        if (changed == HPT_NONE)
            return false;
        if (i == TRIES - 2 || maker)
            play_on(run, one_that(run, is_delete, target), changed, NULL);
        else
            add_history(run, target, changed);
    }
    return false;
}

/* Two creates have the same values, and two other writes the same instances. */
static void race_with_itself(hpt_run *run, hpt_entry *target, int subject)
{
    hpt_record plan = {target, .branch = 1};
    if (!cast(run, &plan, subject, 0))
        return;
    int first = run->sequence->count;
    /* Neighbouring races would read as one. */
    if ((first && run->sequence->steps[first - 1].branch) || !hpt_run_enter(run, &plan))
        return;
    if (target->produces != HPT_NONE)
        plan = run->sequence->steps[first];
    plan.branch = 2;
    hpt_run_enter(run, &plan);
    if (hpt_run_race(run, first))
        hpt_run_read_back_since(run, first);
}

static void take_turn(hpt_run *run, hpt_entry *target)
{
    const hpt_part *part = &data_of(target)->part;
    bool has_subject = part->owner && target->use_count;
    bool uses_up = part->role == HPT_ROLE_DELETE || restores(part) ||
                   data_of(target)->plan->concurrent ||
                   hpt_recipe_get(part->recipe, HPT_RECIPE_AFTER);
    int races = !target->rule->alone && run->scope.session->options.race_share > 0 ? RACES : 0,
        plays = creates_unique(target)
                    ? 0
                    : CLAMP((int)target->rule->weight / 2, FEWEST_PLAYS, MOST_PLAYS),
        subject = HPT_NONE;
    for (int i = 0; i < plays + races && !run->over &&
                    !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING);
         i++) {
        if (has_subject && (!i || uses_up) && (subject = create_subject(run, target)) == HPT_NONE)
            return;
        if (part->owner == part->resource && is_live(run, subject) &&
            hpt_random_chance(run->random, HISTORY_CHANCE))
            add_history(run, target, subject);
        if (i >= plays)
            race_with_itself(run, target, subject);
        else if (!play_somehow(run, target, subject))
            return;
    }
}

static bool fills_list(const hpt_entry *entry, HPT_UNUSED const hpt_entry *target)
{
    return data_of(entry)->in_focus && entry->produces != HPT_NONE &&
           data_of(entry)->plan->draw == hpt_draw_biting_values;
}

/* The laws of lists need many instances that differ, under one parent. */
static void survey_a_list(hpt_run *run)
{
    const hpt_rulebook *book = run->sequence->book;
    for (int i = 0; i < LIST_LENGTH; i++) {
        hpt_entry *create = one_that(run, fills_list, NULL);
        int made = play_on(run, create, HPT_NONE, NULL);
        if (!create)
            return;
        if (is_live(run, made) && hpt_random_chance(run->random, HISTORY_CHANCE))
            add_history(run, create, made);
    }
    for (int i = 0; i < SURVEYS * book->count; i++) {
        hpt_entry *each = &book->entries[i % book->count];
        if (data_of(each)->in_focus && data_of(each)->plan->ends_run &&
            !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING))
            play_on(run, each, HPT_NONE, NULL);
    }
}

bool hpt_play_targeted_run(hpt_run *run, unsigned number)
{
    const hpt_rulebook *book = run->sequence->book;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (is_target(each))
            g_ptr_array_add(targets, each);
    guint most = run->scope.session->options.steps,
          count = MIN(most, (targets->len + RUNS_A_ROUND - 1) / RUNS_A_ROUND),
          first = number / 2 * count;
    if (number % 2 == 0 || book->budgeted ||
        (first >= ROUNDS * targets->len && number / 2 >= ROUNDS * RUNS_A_ROUND))
        return false;
    survey_a_list(run);
    for (guint i = first; i < first + count; i++)
        take_turn(run, targets->pdata[i % targets->len]);
    for (int step = 0, end = run->sequence->count; step < end; step++)
        if (is_live(run, step) && !hpt_session_time_is_up(run->scope.session, HPT_PHASE_EXPLORING))
            hpt_run_read_back_instance(run, step);
    return run->sequence->count;
}
