#include "engine/run/results.h"

#include "engine/run/signature.h"
#include "util/json_edit.h"

/* Memory must not grow with the length of a campaign. */
#define MAX_WARNINGS 500
/* A finding that showed again in less than one run of so many may have been a passing fault. */
#define RARE 4

void hpt_failure_free(hpt_failure *failure)
{
    if (!failure)
        return;
    hpt_sequence_free(failure->sequence);
    json_decref(failure->divergence);
    g_free(failure);
}

hpt_failure *hpt_failure_copy(const hpt_failure *failure)
{
    hpt_failure *copy = g_memdup2(failure, sizeof *failure);
    copy->sequence = hpt_sequence_copy(failure->sequence, failure->sequence->count);
    json_incref(copy->divergence);
    return copy;
}

const char *hpt_failure_signature(const hpt_failure *failure)
{
    return hpt_json_text(failure->divergence, "/signature");
}

bool hpt_failure_is(const hpt_failure *failure, hpt_check check)
{
    return g_str_equal(hpt_json_text(failure->divergence, "/check"), hpt_check_name(check));
}

bool hpt_failures_agree_on(const hpt_failure *a, const hpt_failure *b, const char *key)
{
    return json_equal(json_object_get(a->divergence, key), json_object_get(b->divergence, key));
}

bool hpt_failure_explains(const hpt_failure *failure, const hpt_failure *other)
{
    if (!hpt_failure_is(failure, HPT_CHECK_RACE) || !hpt_failure_is(other, HPT_CHECK_RACE))
        return g_str_equal(hpt_failure_signature(failure), hpt_failure_signature(other));
    json_auto_t *few = hpt_sequence_racers(failure->sequence),
                *many = hpt_sequence_racers(other->sequence);
    for (size_t i = 0; i < json_array_size(few); i++)
        if (!hpt_json_contains(many, json_array_get(few, i)))
            return false;
    return true;
}

bool hpt_failure_is_same_damage(const hpt_failure *a, const hpt_failure *b)
{
    g_autofree char *stem = hpt_signature_stem(hpt_failure_signature(a));
    return g_str_equal(hpt_failure_signature(a), hpt_failure_signature(b)) ||
           (!hpt_failure_is(a, HPT_CHECK_SERVER_ERROR) &&
            hpt_signature_within(hpt_failure_signature(b), stem) &&
            g_str_equal(hpt_json_text(a->divergence, "/field"),
                        hpt_json_text(b->divergence, "/field")));
}

bool hpt_failure_is_at_end(const hpt_failure *failure)
{
    return g_str_equal(hpt_json_text(failure->divergence, "/operation"), HPT_TEAR_DOWN);
}

bool hpt_failure_is_slow(const hpt_failure *failure)
{
    return failure->expired_view || hpt_failure_is(failure, HPT_CHECK_TIMEOUT);
}

void hpt_finding_free(hpt_finding *finding)
{
    hpt_failure_free(finding->failure);
    g_free(finding->trace);
    g_free(finding);
}

static void free_asked(void *data)
{
    hpt_asked *asked = data;
    g_free(asked->cause);
    g_free(asked->message);
    json_decref(asked->cases);
    json_decref(asked->accept);
    json_decref(asked->reject);
    hpt_failure_free(asked->waiting);
    g_clear_pointer(&asked->example, hpt_finding_free);
    g_free(asked);
}

static void free_tally(void *data)
{
    hpt_tally *tally = data;
    g_free(tally->operation);
    g_free(tally->service);
    g_free(tally->family);
    g_free(tally->skipped);
    g_free(tally);
}

static guint hash_tally(const void *tally)
{
    return g_str_hash(((const hpt_tally *)tally)->operation);
}

static gboolean same_tally(const void *left, const void *right)
{
    const hpt_tally *a = left, *b = right;
    return g_str_equal(a->operation, b->operation) && g_strcmp0(a->service, b->service) == 0;
}

hpt_results *hpt_results_new(void)
{
    hpt_results *results = g_new0(hpt_results, 1);
    g_mutex_init(&results->lock);
    results->tallies = g_ptr_array_new_with_free_func(free_tally);
    results->by_name = g_hash_table_new(hash_tally, same_tally);
    results->findings = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_finding_free);
    results->replaced = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_finding_free);
    results->side_faults = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_failure_free);
    results->questions = g_ptr_array_new_with_free_func(free_asked);
    results->signatures = json_object();
    results->warnings = json_object();
    results->diagnostics = json_object();
    results->occurrences = json_object();
    results->matched = json_object();
    results->muted_races = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_finding_free);
    results->resightings = json_object();
    results->leaks = json_array();
    results->errors = json_array();
    return results;
}

void hpt_results_free(hpt_results *results)
{
    g_hash_table_unref(results->by_name);
    g_ptr_array_unref(results->tallies);
    g_ptr_array_unref(results->findings);
    g_ptr_array_unref(results->replaced);
    g_ptr_array_unref(results->side_faults);
    g_ptr_array_unref(results->questions);
    json_decref(results->signatures);
    json_decref(results->warnings);
    json_decref(results->diagnostics);
    json_decref(results->occurrences);
    json_decref(results->baseline);
    g_clear_pointer(&results->mutes, g_ptr_array_unref);
    json_decref(results->matched);
    g_ptr_array_unref(results->muted_races);
    json_decref(results->resightings);
    json_decref(results->leaks);
    json_decref(results->errors);
    g_mutex_clear(&results->lock);
    g_free(results);
}

hpt_tally *hpt_results_tally(hpt_results *results, const char *service, const char *operation,
                             const char *family)
{
    HPT_LOCKED(results);
    hpt_tally key = {(char *)operation, (char *)service};
    hpt_tally *tally = g_hash_table_lookup(results->by_name, &key);
    if (tally)
        return tally;
    tally = g_new(hpt_tally, 1);
    *tally = (hpt_tally){g_strdup(operation), g_strdup(service), g_strdup(family)};
    g_ptr_array_add(results->tallies, tally);
    g_hash_table_add(results->by_name, tally);
    return tally;
}

void hpt_results_count(hpt_results *results, hpt_tally *tally, bool succeeded, int64_t microseconds)
{
    HPT_LOCKED(results);
    results->requests++;
    if (!tally)
        return;
    tally->requests++;
    tally->succeeded += succeeded;
    tally->microseconds += microseconds;
    tally->slowest = MAX(tally->slowest, microseconds);
}

void hpt_results_skip(hpt_results *results, hpt_tally *tally, const char *reason)
{
    HPT_LOCKED(results);
    if (!tally->skipped)
        tally->skipped = g_strdup(reason);
}

uint64_t hpt_results_requests(hpt_results *results)
{
    HPT_LOCKED(results);
    return results->requests;
}

bool hpt_results_have_findings(hpt_results *results)
{
    HPT_LOCKED(results);
    return results->findings->len > 0;
}

bool hpt_results_have_leaks(hpt_results *results)
{
    HPT_LOCKED(results);
    return json_array_size(results->leaks) > 0;
}

/* A race is a matter of chance, so one that showed again at all counts as steady. */
static bool is_steady(const hpt_finding *finding)
{
    return hpt_failure_is(finding->failure, HPT_CHECK_RACE)
               ? finding->reproduced > 0
               : RARE * finding->reproduced >= finding->attempts;
}

/*
 * Two updates that race do not explain an update that races a delete. With `is_recent`, only the
 * last race of `wider` counts: its read-backs found nothing wrong after the others.
 */
static bool accounts_for(const hpt_failure *failure, const hpt_failure *wider, bool is_recent)
{
    if (!hpt_failure_is(failure, HPT_CHECK_RACE) || !hpt_failure_is(wider, HPT_CHECK_RACE))
        return hpt_failure_explains(failure, wider);
    const hpt_sequence *few = failure->sequence, *many = wider->sequence;
    int ours = hpt_sequence_race_before(few, few->count), theirs = many->count;
    while (ours != HPT_NONE && (theirs = hpt_sequence_race_before(many, theirs)) != HPT_NONE) {
        if (hpt_sequence_race_within(few, ours, many, theirs))
            return hpt_failure_explains(failure, wider);
        if (is_recent)
            break;
    }
    return false;
}

/* A steady finding if there is one. */
static const hpt_finding *explaining(hpt_results *results, const hpt_failure *failure)
{
    HPT_LOCKED(results);
    const hpt_finding *best = NULL;
    const GPtrArray *lists[] = {results->findings, results->muted_races};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len && !(best && is_steady(best)); i++)
            if (accounts_for(((hpt_finding *)lists[list]->pdata[i])->failure, failure, true))
                best = lists[list]->pdata[i];
    return best;
}

bool hpt_results_explain(hpt_results *results, const hpt_failure *failure)
{
    return explaining(results, failure);
}

const hpt_finding *hpt_results_unsteady(hpt_results *results, const hpt_failure *failure)
{
    const hpt_finding *finding = explaining(results, failure);
    return finding && !is_steady(finding) ? finding : NULL;
}

const hpt_finding *hpt_results_explained_by(hpt_results *results, const hpt_failure *failure)
{
    HPT_LOCKED(results);
    for (guint i = 0; i < results->findings->len; i++)
        if (accounts_for(failure, ((hpt_finding *)results->findings->pdata[i])->failure, false))
            return results->findings->pdata[i];
    return NULL;
}

bool hpt_results_withdraw(hpt_results *results, const hpt_finding *finding)
{
    HPT_LOCKED(results);
    guint at;
    if (!g_ptr_array_find(results->findings, finding, &at))
        return false;
    g_ptr_array_add(results->replaced, g_ptr_array_steal_index(results->findings, at));
    json_object_del(results->signatures, hpt_failure_signature(finding->failure));
    return true;
}

GPtrArray *hpt_results_failures(hpt_results *results)
{
    HPT_LOCKED(results);
    GPtrArray *failures = g_ptr_array_new();
    for (guint i = 0; i < results->findings->len; i++)
        g_ptr_array_add(failures, ((hpt_finding *)results->findings->pdata[i])->failure);
    return failures;
}

void hpt_results_add_muted_race(hpt_results *results, hpt_finding *finding)
{
    HPT_LOCKED(results);
    g_ptr_array_add(results->muted_races, finding);
}

void hpt_results_add_finding(hpt_results *results, hpt_finding *finding)
{
    HPT_LOCKED(results);
    g_ptr_array_add(results->findings, finding);
}

static void add_one(json_t *counts, const char *name)
{
    json_int_t count = json_integer_value(json_object_get(counts, name));
    json_object_set_new(counts, name, json_integer(count + 1));
}

void hpt_results_warn(hpt_results *results, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    HPT_LOCKED(results);
    bool room = json_object_size(results->warnings) < MAX_WARNINGS ||
                json_object_get(results->warnings, valid);
    add_one(results->warnings, room ? valid : "further warnings were left out");
}

void hpt_results_append(hpt_results *results, json_t *list, json_t *item)
{
    HPT_LOCKED(results);
    hpt_add_once(list, item);
}

void hpt_results_count_names(hpt_results *results, json_t *counts, const json_t *names)
{
    HPT_LOCKED(results);
    for (size_t i = 0; i < json_array_size(names); i++)
        add_one(counts, hpt_json_text(json_array_get(names, i), ""));
}
