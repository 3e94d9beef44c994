#include "machines/compare/comparer.h"

#include "clients/http/readiness.h"
#include "engine/run/baseline.h"
#include "engine/run/claims.h"
#include "engine/run/signature.h"
#include "machines/compare/regression.h"
#include "machines/compare/retrial.h"
#include "machines/compare/rows.h"
#include "util/json_edit.h"
#include "util/macros.h"
#include "util/names.h"

struct hpt_comparer {
    hpt_side target, reference;
    hpt_memory *memory;
    gsize steps, exchanges; /* atomic: that were compared while exploring */
    GMutex lock;            /* for the rest */
    json_t *warned;         /* a set of what is told only once */
};

/* The comparison of one run. */
typedef struct hearing {
    hpt_comparer *comparison;
    hpt_compared_run compared;
    hpt_retrial trial;
    json_t *explained; /* by place: the hpt_explanation in this run */
    json_t *met;       /* a set of signatures */
    json_t *born;      /* a set: the keys whose values have differed since a create */
    const hpt_difference *last_value; /* the latest regression of a value */
    bool has_differed;
} hearing;

G_GNUC_PRINTF(3, 4)
static void warn_once(hpt_comparer *self, const char *about, const char *format, ...)
{
    HPT_FORMATTED(message, format);
    HPT_LOCKED(self);
    if (json_object_get(self->warned, about))
        return;
    json_object_set(self->warned, about, json_true());
    g_autofree char *clean = hpt_session_redact_text(self->reference.client->session, message);
    hpt_session_warn(self->target.client->session, "%s", clean);
}

/* A list that is wrong under one filter is wrong under that and another: the same finding. */
static char *known_signature(hpt_results *results, const char *signature)
{
    g_autofree char *stem = hpt_signature_stem(signature);
    HPT_LOCKED(results);
    json_t *sets[] = {results->signatures, results->baseline}, *cause;
    const char *known;
    for (size_t i = 0; !g_str_equal(stem, signature) && i < G_N_ELEMENTS(sets); i++)
        json_object_foreach (sets[i], known, cause)
            if (!json_is_string(cause) &&
                (g_str_equal(known, stem) || hpt_signatures_overlap(signature, known)))
                return g_strdup(known);
    return g_strdup(signature);
}

/* Counts a difference that is a finding already, or muted. False if it is neither. */
static bool is_known(hearing *self, const hpt_difference *difference)
{
    hpt_results *results = self->compared.run->scope.session->results;
    g_autofree char *signature = known_signature(results, difference->signature);
    json_auto_t *brief = json_pack("{s:s}", "signature", signature);
    bool is_muted = hpt_baseline_mutes(results, brief);
    if (!is_muted && !hpt_results_knows(results, signature) &&
        !hpt_memory_has_regression(self->comparison->memory, signature))
        return false;
    if (json_object_get(self->met, signature))
        return true;
    json_object_set(self->met, signature, json_true());
    if (is_muted)
        json_object_update_missing_new(brief, hpt_regression_brief(&self->compared, difference));
    hpt_baseline_meet(results, brief);
    return true;
}

/* The first is the run's failure. The others wait with the side faults. */
static void report(hearing *self, const hpt_difference *difference)
{
    hpt_run *run = self->compared.run;
    hpt_failure *failure = hpt_regression_of(&self->compared, difference);
    json_object_set(self->met, difference->signature, json_true());
    if (run->failure) {
        hpt_results *results = run->scope.session->results;
        HPT_LOCKED(results);
        g_ptr_array_add(results->side_faults, failure);
        return;
    }
    run->failure = failure;
    run->over = true;
    run->requests_at_failure = run->scope.requests;
    g_clear_pointer(&run->undecided, g_free);
}

static bool is_excused(hpt_explanation as)
{
    return as != HPT_UNEXPLAINED && as != HPT_IS_REGRESSION;
}

static hpt_explanation try(hearing *self, const hpt_difference *difference)
{
    hpt_comparer *all = self->comparison;
    hpt_session *session = all->target.client->session;
    hpt_explanation as = hpt_try_difference(&self->trial, difference);
    hpt_memory_explain(all->memory, difference, as);
    if (as == HPT_IS_LAG) {
        hpt_side_note_lag(&all->target);
        hpt_side_note_lag(&all->reference);
    }
    if (as == HPT_UNEXPLAINED && !hpt_session_stopped(session))
        warn_once(all, difference->signature,
                  "%s differed once, and its steps could not be played again to rule out noise",
                  difference->place);
    if (as == HPT_IS_REGRESSION)
        report(self, difference);
    return as;
}

static hpt_explanation explain(hearing *self, const hpt_difference *difference)
{
    hpt_memory *memory = self->comparison->memory;
    const json_t *earlier = json_object_get(self->explained, difference->place);
    if (earlier && json_integer_value(earlier) != HPT_IS_REGRESSION)
        return (hpt_explanation)json_integer_value(earlier);
    hpt_explanation as = hpt_memory_recall(memory, difference);
    bool was_excused = is_excused(as);
    if (!was_excused && is_known(self, difference))
        return HPT_IS_REGRESSION;
    if (hpt_differs_in_secrets(&self->compared, difference))
        as = HPT_IS_NOISE;
    else if (as == HPT_IS_REGRESSION || hpt_memory_is_due(memory, difference))
        as = was_excused && is_known(self, difference) ? as : try(self, difference);
    json_object_set_new(self->explained, difference->place, json_integer(as));
    return as;
}

/* Whether the latest step that changed anything made something. A stateless read has fixtures. */
static bool follows_create(const hearing *self, const hpt_difference *difference)
{
    const hpt_transcript *transcript = self->compared.target;
    if (self->compared.run->sequence->book->machine->stateless && !difference->target->writes)
        return true;
    for (int at = difference->step; at >= 0; at--)
        HPT_EACH_RECORDED (HPT_STEP_AT(transcript, at), each)
            if (each->writes)
                return HPT_STEP_AT(transcript, at)->makes;
    return false;
}

/* A list that is filtered or sorted by a field differs because that field does. */
static bool follows_from_birth(const hearing *self, const hpt_difference *difference)
{
    const json_t *query =
        difference->target ? json_object_get(difference->target->request, "query") : NULL;
    g_autofree char *text = query && json_object_size(self->born) ? hpt_json_dump(query) : NULL;
    const char *key;
    json_t *unused;
    json_object_foreach (text && difference->change != HPT_CHANGE_VALUE ? self->born : NULL, key,
                         unused) {
        g_autofree char *singular = hpt_name_singular(key), *words = hpt_name_snake(text);
        if (strstr(words, singular))
            return true;
    }
    return false;
}

/* A count under a filter is wrong because that filter is. */
static bool counts_wrong_rows(hearing *self, const hpt_difference *difference)
{
    if (difference->change != HPT_CHANGE_SHARED)
        return false;
    g_autofree char *filters = hpt_query_words(difference->target->request, false),
                    *subject = hpt_list_subject(HPT_CHANGE_ROWS, difference->noun);
    g_autofree char *signature = hpt_regression_signature(subject, filters);
    hpt_difference rows = *difference;
    rows.signature = signature;
    return *filters && is_known(self, &rows);
}

/*
 * Values that differ in one response are mostly one change, as a list of stops and their count are.
 * Two that a new instance has without having been sent either are two defaults.
 */
static bool goes_with_last(const hearing *self, const hpt_difference *difference, bool is_born)
{
    const hpt_difference *last = self->last_value;
    if (!last || last->target != difference->target || !g_str_has_prefix(difference->path, "/body"))
        return false;
    return !is_born || last->was_sent || difference->was_sent;
}

/* False if the rest of the run cannot be compared. */
static bool warn_of(hearing *self, const hpt_difference *difference)
{
    const char *operation = difference->target->operation;
    if (difference->change == HPT_CHANGE_CONFLICT) {
        warn_once(self->comparison, difference->place,
                  "only one side accepted %s, perhaps because of other people's data there. The "
                  "rest of each such run was not compared",
                  operation);
        return false;
    }
    self->has_differed = true;
    warn_once(self->comparison, strrchr(difference->path, '/'),
              "%s returns a new %s %s, which the reference does not", operation,
              g_str_has_prefix(difference->path, "/headers/") ? "header" : "field",
              *difference->key ? difference->key : "as its body");
    return true;
}

/*
 * Returns whether the rest of the run can be compared. Once the sides are in different states, all
 * that follows may be a symptom. But a value that differs from a create on, as a new default does,
 * would then hide all else in every run.
 */
static bool hear(hearing *self, const hpt_difference *difference)
{
    bool is_optional = hpt_memory_has_field(self->comparison->memory, difference);
    if (difference->change == HPT_CHANGE_CONFLICT ||
        (difference->change == HPT_CHANGE_ADDED && !is_optional))
        return warn_of(self, difference);
    bool is_value = difference->change == HPT_CHANGE_VALUE || is_optional,
         is_of_state = hpt_difference_is_of_state(difference, is_optional),
         is_born =
             is_value && is_of_state &&
             (json_object_get(self->born, difference->key) || follows_create(self, difference));
    if ((difference->change == HPT_CHANGE_LAW && self->has_differed) ||
        (is_value && goes_with_last(self, difference, is_born)) ||
        follows_from_birth(self, difference) || counts_wrong_rows(self, difference))
        return true;
    if (explain(self, difference) != HPT_IS_REGRESSION)
        return difference->change != HPT_CHANGE_STATUS || !is_of_state ||
               !difference->target->writes;
    self->has_differed = true;
    self->last_value = is_value ? difference : self->last_value;
    if (is_born)
        json_object_set(self->born, difference->key, json_true());
    return is_born || !is_of_state;
}

/* A run of known steps shows only the difference that it is there for. */
static void seek(hearing *self, const hpt_contrast *contrast)
{
    hpt_memory *memory = self->comparison->memory;
    for (guint i = 0; i < contrast->differences->len && !self->compared.run->failure; i++) {
        const hpt_difference *each = contrast->differences->pdata[i];
        if (each->change != HPT_CHANGE_CONFLICT &&
            hpt_signature_narrows(each->signature, self->compared.run->sought) &&
            !is_excused(hpt_memory_recall(memory, each)) &&
            (each->change != HPT_CHANGE_ADDED || hpt_memory_has_field(memory, each)))
            report(self, each);
    }
}

/* A rule that the reference cannot play is not compared, so it has not passed either. */
static void share_skips(hpt_comparer *self, hpt_rulebook *book)
{
    const hpt_rulebook *theirs = hpt_side_book(&self->reference, book->machine->name);
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
        hpt_entry *twin = theirs ? hpt_rulebook_find(theirs, each->rule->name) : NULL;
        const char *reason = twin ? g_atomic_pointer_get(&twin->skipped) : "there is no such rule";
        if (!reason || g_atomic_pointer_get(&each->skipped))
            continue;
        g_autofree char *whole = g_strconcat("on the reference, ", reason, NULL),
                        *clean = hpt_session_redact_text(self->reference.client->session, whole);
        hpt_entry_skip(each, clean);
        warn_once(self, reason, "%s and perhaps other rules were not compared: %s",
                  each->rule->name, clean);
    }
}

static void hear_all(hearing *self, const hpt_contrast *contrast)
{
    hpt_comparer *all = self->comparison;
    g_atomic_pointer_add(&all->steps, contrast->steps);
    g_atomic_pointer_add(&all->exchanges, contrast->exchanges);
    const char *name;
    json_t *unused;
    json_object_foreach (contrast->lost_headers, name, unused)
        warn_once(all, name, "the reference sent the header %s where the target did not", name);
    for (guint i = 0; i < contrast->differences->len; i++)
        if (!hear(self, contrast->differences->pdata[i]))
            break;
}

static void end_on_target(void *data, hpt_run *run)
{
    hpt_comparer *all = data;
    hpt_session *session = run->scope.session;
    g_autoptr(hpt_transcript) target = hpt_side_take_transcript(run);
    if (!target || run->failure || !run->sequence->count || hpt_session_stopped(session))
        return;
    g_autoptr(hpt_transcript) reference =
        hpt_side_repeat(&all->reference, &(hpt_repeat){run->sequence, run->sequence->count,
                                                       run->means, run->scope.phase});
    share_skips(all, run->sequence->book);
    g_autofree char *obstacle = hpt_comparer_obstacle(all);
    if (obstacle) {
        hpt_session_stop(session);
        return;
    }
    hpt_memory_note_fields(all->memory, reference, target);
    json_auto_t *explained = json_object(), *met = json_object(), *born = json_object();
    hearing self = {all,
                    {run, reference, target, all->reference.client->session},
                    {{&all->reference, reference}, {&all->target, target}, run, all->memory},
                    explained,
                    met,
                    born};
    g_auto(hpt_contrast) contrast =
        hpt_controlled_contrast(self.trial.reference, self.trial.target);
    (run->sought ? seek : hear_all)(&self, &contrast);
    hpt_retrial_clear(&self.trial);
}

static hpt_verdict play(void *data, hpt_run *run, hpt_target *target, const hpt_step *step,
                        hpt_record *record)
{
    hpt_comparer *self = data;
    bool is_target = run->scope.session == self->target.client->session;
    return hpt_side_play(is_target ? &self->target : &self->reference, run, target, step, record);
}

hpt_comparer *hpt_comparer_new(hpt_client *target, hpt_client *reference)
{
    hpt_comparer *self = g_new0(hpt_comparer, 1);
    hpt_side_init(&self->target, target);
    hpt_side_init(&self->reference, reference);
    self->memory = hpt_memory_new();
    self->warned = json_object();
    g_mutex_init(&self->lock);
    target->session->referee = (hpt_referee){play, end_on_target, self};
    reference->session->referee = (hpt_referee){play, NULL, self};
    return self;
}

void hpt_comparer_free(hpt_comparer *comparison)
{
    hpt_side_clear(&comparison->target);
    hpt_side_clear(&comparison->reference);
    hpt_memory_free(comparison->memory);
    json_decref(comparison->warned);
    g_mutex_clear(&comparison->lock);
    g_free(comparison);
}

char *hpt_comparer_obstacle(hpt_comparer *comparison)
{
    hpt_client *reference = comparison->reference.client;
    g_autofree char *reason = g_strdup(g_atomic_pointer_get(&reference->expired));
    for (guint i = 0; !reason && i < reference->services->len; i++) {
        hpt_service *service = reference->services->pdata[i],
                    *twin = hpt_client_service(comparison->target.client, service->name);
        reason = hpt_service_down(twin) ? NULL : g_strdup(hpt_service_down(service));
    }
    g_autofree char *whole = reason ? g_strconcat("the reference: ", reason, NULL) : NULL;
    return whole ? hpt_session_redact_text(reference->session, whole) : NULL;
}

json_t *hpt_comparer_report(hpt_comparer *comparison)
{
    hpt_session *reference = comparison->reference.client->session;
    json_auto_t *left_out = hpt_memory_left_out(comparison->memory);
    return json_pack("{s:I, s:I, s:I, s:o}", "steps", (json_int_t)comparison->steps, "responses",
                     (json_int_t)comparison->exchanges, "reference_requests",
                     (json_int_t)hpt_results_requests(reference->results), "left_out",
                     hpt_session_redact(reference, left_out));
}
