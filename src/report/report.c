#include "report/report.h"

#include "engine/findings/trace.h"
#include "engine/run/baseline.h"
#include "engine/run/budget.h"
#include "engine/run/divergence.h"
#include "engine/run/mutes.h"
#include "engine/run/questions.h"
#include "engine/run/signature.h"
#include "export/export.h"
#include "util/json.h"
#include "util/json_edit.h"
#include "util/yaml_print.h"

#include <math.h>

/* index2 = fork(index1, query="a") */
static json_t *step_in_words(const hpt_step *step)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++)
        g_string_append_printf(list, "%s%s", use ? ", " : "", step->uses[use]);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)step->args, name, value) {
        g_autofree char *shown = hpt_json_dump(value);
        g_string_append_printf(list, "%s%s=%s", list->len ? ", " : "", name, shown);
    }
    return json_sprintf("%s%s%s(%s)", step->makes ? step->makes : "", step->makes ? " = " : "",
                        step->rule->name, list->str);
}

static json_t *story_entry(const hpt_sequence *sequence, int at)
{
    const hpt_record *record = &sequence->steps[at];
    hpt_step step = hpt_sequence_step(sequence, at);
    json_t *status = json_object_get(record->seen, "status");
    return json_pack("{s:o, s:s*, s:O*, s:o*}", "text", step_in_words(&step), "service",
                     record->service, "status", json_is_integer(status) ? status : NULL, "branch",
                     record->branch ? json_integer(record->branch) : NULL);
}

static void add_exchanges_and_script(hpt_session *session, const hpt_finding *finding,
                                     json_t *entry, json_t *story)
{
    json_auto_t *whole = hpt_trace_of(finding), *trace = hpt_session_redact_ours(session, whole);
    json_t *step;
    size_t i;
    json_array_foreach (json_object_get(trace, "steps"), i, step)
        json_object_set(json_array_get(story, i), "exchanges", json_object_get(step, "exchanges"));
    g_autofree char *script = hpt_has_exchanges(trace) && !hpt_failure_is_question(finding->failure)
                                  ? hpt_export(trace, HPT_EVIDENCE_FAULTY, HPT_LANGUAGE_SH, NULL)
                                  : NULL;
    hpt_set_text(entry, "script", script);
}

json_t *hpt_report_finding(hpt_session *session, const hpt_finding *finding)
{
    const hpt_sequence *sequence = finding->failure->sequence;
    json_t *story = json_array();
    for (int i = 0; sequence && i < sequence->count; i++)
        json_array_append_new(story, story_entry(sequence, i));
    json_auto_t *entry = json_copy(finding->failure->divergence);
    if (sequence)
        add_exchanges_and_script(session, finding, entry, story);
    json_object_del(entry, HPT_IF_STEADY);
    /* Only a replay needs all that the reference answered, and the trace has it. */
    json_object_del(entry, "reference");
    json_object_update_new(entry,
                           json_pack("{s:s*, s:i, s:s?, s:[i, i], s:i, s:I, s:I, s:I, s:I, s:o}",
                                     "machine", sequence ? sequence->book->machine->name : NULL,
                                     "steps", (int)json_array_size(story), "trace", finding->trace,
                                     "reproduced", finding->reproduced, finding->attempts,
                                     "first_steps", finding->first_steps, "requests_to_find",
                                     (json_int_t)finding->requests_to_find, "shrink_requests",
                                     (json_int_t)finding->shrink_requests, "shrink_steps",
                                     (json_int_t)finding->shrink_steps, "shrink_runs",
                                     (json_int_t)finding->shrink_runs, "story", story));
    if (finding->creations_to_find + finding->shrink_creations)
        json_object_update_new(entry, json_pack("{s:i, s:i}", "creations_to_find",
                                                finding->creations_to_find, "shrink_creations",
                                                finding->shrink_creations));
    return hpt_session_redact_ours(session, entry);
}

static json_t *with_count(const hpt_results *results, json_t *entry)
{
    json_object_set_new(entry, "count", json_integer(hpt_baseline_count(results, entry)));
    return entry;
}

static json_t *with_symptoms(const hpt_results *results, json_t *entry)
{
    json_t *symptoms = json_array(), *cause;
    const char *signature;
    json_object_foreach (results->signatures, signature, cause)
        if (json_is_string(cause) &&
            hpt_signature_within(json_string_value(cause), hpt_json_text(entry, "/signature")))
            json_array_append_new(symptoms, json_string(signature));
    json_object_set_new(entry, "symptoms", symptoms);
    return with_count(results, entry);
}

static json_t *findings_of(hpt_session *session)
{
    json_t *findings = json_array();
    for (guint i = 0; i < session->results->findings->len; i++) {
        json_t *entry = hpt_report_finding(session, session->results->findings->pdata[i]);
        json_array_append_new(findings, with_symptoms(session->results, entry));
    }
    return findings;
}

/* Secrets go before it is text, in which a stand-in could break the syntax. */
static json_t *settings_text(hpt_session *session, const json_t *settings)
{
    json_auto_t *clean = hpt_session_redact(session, settings);
    g_autofree char *text = json_object_size(clean) ? hpt_yaml_block(clean) : g_strdup("");
    return json_string(text);
}

static json_t *question_of(hpt_session *session, const hpt_asked *asked)
{
    json_auto_t *divergence = hpt_asked_divergence(asked);
    hpt_finding stepless = {&(hpt_failure){NULL, divergence}};
    json_t *entry = hpt_report_finding(session, asked->example ? asked->example : &stepless);
    json_object_update_new(entry, json_pack("{s:I, s:o, s:o, s:o}", "count",
                                            (json_int_t)MAX(asked->count, 1), "cases",
                                            hpt_json_sorted(asked->cases), "accept",
                                            settings_text(session, asked->accept), "reject",
                                            settings_text(session, asked->reject)));
    return entry;
}

static json_t *questions_of(hpt_session *session)
{
    json_t *questions = json_array();
    for (guint i = 0; i < session->results->questions->len; i++)
        json_array_append_new(questions,
                              question_of(session, session->results->questions->pdata[i]));
    return questions;
}

static json_t *muted_entry(const hpt_results *results, const char *signature, json_t *first)
{
    json_t *entry = with_symptoms(results, json_copy(first));
    const hpt_mute *mute = hpt_mutes_find(results->mutes, signature);
    if (mute)
        json_object_set_new(entry, "mute", hpt_mute_json(mute));
    return entry;
}

static json_t *mutes_of(const hpt_results *results)
{
    json_t *mutes = json_array();
    for (guint i = 0; i < results->mutes->len; i++) {
        const hpt_mute *mute = results->mutes->pdata[i];
        json_t *entry = hpt_mute_json(mute);
        json_object_update_new(
            entry, json_pack("{s:b, s:I}", "expired", mute->has_expired, "count", mute->count));
        json_array_append_new(mutes, entry);
    }
    return mutes;
}

static json_t *baseline_of(const hpt_results *results)
{
    json_t *muted = json_array(), *gone = json_array(), *first;
    const char *signature;
    json_object_foreach (results->baseline, signature, first) {
        if (json_object_size(first))
            json_array_append_new(muted, muted_entry(results, signature, first));
        else
            json_array_append_new(gone, json_string(signature));
    }
    json_object_foreach (results->matched, signature, first)
        json_array_append_new(muted, muted_entry(results, signature, first));
    return json_pack("{s:o, s:o, s:o*}", "muted", muted, "gone", gone, "mutes",
                     results->mutes ? mutes_of(results) : NULL);
}

static bool has_finding(const json_t *findings, const hpt_tally *tally)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (g_str_equal(hpt_json_text(finding, "/operation"), tally->operation) &&
            g_strcmp0(json_string_value(json_object_get(finding, "service")), tally->service) == 0)
            return true;
    }
    return false;
}

static bool has_muted(const hpt_results *results, const hpt_tally *tally)
{
    const char *signature;
    json_t *first;
    json_object_foreach (results->baseline, signature, first)
        if (hpt_text_is(first, "/operation", tally->operation))
            return true;
    json_object_foreach (results->matched, signature, first)
        if (hpt_text_is(first, "/operation", tally->operation))
            return true;
    return false;
}

/* Sets `status`, and `reason` for a skip. */
static json_t *with_status(json_t *entry, bool failed, uint64_t tried, uint64_t succeeded,
                           const char *skipped)
{
    const char *status = failed              ? "failed"
                         : succeeded         ? "passed"
                         : tried && !skipped ? "unreached"
                                             : "skipped";
    json_object_set_new(entry, "status", json_string(status));
    if (g_str_equal(status, "skipped"))
        json_object_set_new(entry, "reason", json_string(skipped ? skipped : HPT_NEVER_RAN));
    return entry;
}

/* The same for a rule, with the `reason` and `fix` of one that showed nothing. */
static json_t *with_status_of(hpt_session *session, json_t *entry, bool failed,
                              const hpt_entry *rule)
{
    with_status(entry, failed, rule->ran, rule->succeeded, rule->skipped);
    if (failed || rule->succeeded || rule->skipped)
        return entry;
    g_autofree char *fix = NULL, *reason = rule->refusal
                                               ? hpt_session_explain(session, rule->refusal, &fix)
                                               : NULL;
    hpt_set_text(entry, "reason", reason);
    hpt_set_text(entry, "fix", fix);
    if (!rule->ran && rule->discards) {
        hpt_set_text(entry, "reason", "no valid arguments could be generated for it");
        hpt_set_text(entry, "fix", "check that some value meets all of its constraints");
    } else if (!rule->ran && hpt_session_time_is_up(session, HPT_PHASE_EXPLORING)) {
        hpt_set_text(entry, "reason", "--max-time ran out before its turn");
        hpt_set_text(entry, "fix", "raise --max-time, or add --workers or --shard");
    }
    return entry;
}

static double milliseconds(double microseconds)
{
    return round(microseconds / 10) / 100;
}

static json_t *operation_of(hpt_session *session, const hpt_tally *tally, const json_t *findings)
{
    json_t *entry =
        json_pack("{s:s, s:s?, s:s*, s:I, s:I, s:f, s:f}", "operation", tally->operation, "service",
                  tally->service, "family", tally->family, "requests", (json_int_t)tally->requests,
                  "succeeded", (json_int_t)tally->succeeded, "mean_ms",
                  milliseconds((double)tally->microseconds / (double)MAX(tally->requests, 1)),
                  "slowest_ms", milliseconds((double)tally->slowest));
    const hpt_entry *own = tally->exerciser;
    bool failed = has_finding(findings, tally);
    if (!own)
        return with_status(entry, failed, tally->requests, tally->succeeded, tally->skipped);
    json_object_update_new(entry, json_pack("{s:I, s:I}", "examples", (json_int_t)own->ran,
                                            "reached", (json_int_t)own->succeeded));
    with_status_of(session, entry, failed, own);
    if (hpt_text_is(entry, "/status", "unreached") && !own->refusal &&
        has_muted(session->results, tally))
        hpt_set_text(entry, "reason", "it got no further than a finding that the baseline mutes");
    return entry;
}

/* Beside exercisers, an operation that only made fixtures is listed only if it failed. */
static json_t *operations_of(hpt_session *session, const json_t *findings)
{
    const hpt_results *results = session->results;
    json_t *operations = json_array();
    bool exercised = false;
    for (guint i = 0; i < results->tallies->len; i++)
        exercised |= ((hpt_tally *)results->tallies->pdata[i])->exerciser != NULL;
    for (guint i = 0; i < results->tallies->len; i++) {
        const hpt_tally *tally = results->tallies->pdata[i];
        if (!exercised || tally->exerciser || has_finding(findings, tally))
            json_array_append_new(operations, operation_of(session, tally, findings));
    }
    return operations;
}

static bool ends_a_finding(const hpt_results *results, const hpt_entry *entry)
{
    for (guint i = 0; i < results->findings->len; i++) {
        const hpt_sequence *sequence =
            ((hpt_finding *)results->findings->pdata[i])->failure->sequence;
        if (sequence && sequence->steps[sequence->count - 1].entry == entry)
            return true;
    }
    return false;
}

static bool lacks_instances(const hpt_rulebook *book, const hpt_entry *entry)
{
    for (int use = 0; use < entry->use_count; use++) {
        bool made = false;
        for (int i = 0; i < book->count; i++)
            made |= book->entries[i].produces == entry->uses[use] && book->entries[i].succeeded;
        if (!made)
            return true;
    }
    return false;
}

static json_t *machine_of(hpt_session *session, const hpt_rulebook *book)
{
    json_t *rules = json_array();
    bool writes = false, creates = false;
    for (int i = 0; i < book->count; i++) {
        const hpt_entry *entry = &book->entries[i];
        json_t *rule = json_pack("{s:s, s:I, s:I}", "rule", entry->rule->name, "ran",
                                 (json_int_t)entry->ran, "succeeded", (json_int_t)entry->succeeded);
        json_array_append_new(
            rules, with_status_of(session, rule, ends_a_finding(session->results, entry), entry));
        if (book->steps && !entry->ran && !entry->skipped && !entry->discards &&
            lacks_instances(book, entry)) {
            hpt_set_text(rule, "reason", HPT_NOTHING_TO_USE);
            json_object_del(rule, "fix");
        }
        if (hpt_entry_is_main(book, entry))
            json_object_set_new(rule, "main", json_true());
        bool changes = !entry->reads && !entry->only_looked;
        writes |= changes;
        creates |= changes && entry->produces != HPT_NONE;
    }
    return json_pack(
        "{s:s, s:I, s:I, s:I, s:I, s:I, s:o*, s:o*, s:o, s:O}", "machine", book->machine->name,
        "runs", (json_int_t)book->runs, "steps", (json_int_t)book->steps, "races",
        (json_int_t)book->races, "inconclusive", (json_int_t)book->inconclusive, "discarded",
        (json_int_t)book->discards, "writes",
        writes || book->writes ? json_integer((json_int_t)book->writes) : NULL, "creates",
        creates || book->creates ? json_integer((json_int_t)book->creates) : NULL, "rules", rules,
        "states", book->states);
}

json_t *hpt_report_new(hpt_session *session)
{
    const hpt_results *results = session->results;
    json_t *findings = findings_of(session), *operations = operations_of(session, findings),
           *machines = json_array();
    json_t *warnings = json_array(), *count, *diagnostic;
    const char *message, *signature;
    for (guint i = 0; i < session->books->len; i++) {
        const hpt_rulebook *book = session->books->pdata[i];
        /* An exerciser is reported as its operation; a property has none. */
        if (book->in_campaign && !(book->machine->stateless && results->tallies->len))
            json_array_append_new(machines, machine_of(session, book));
    }
    json_object_foreach (results->warnings, message, count)
        json_array_append_new(warnings,
                              json_pack("{s:s, s:O}", "message", message, "count", count));
    json_object_foreach (results->diagnostics, signature, diagnostic)
        json_array_append_new(warnings, with_count(results, json_copy(diagnostic)));

    json_auto_t *report = json_pack(
        "{s:i, s:I, s:I, s:f, s:o, s:o, s:o, s:o, s:o, s:O, s:O}", "format", HPT_REPORT_FORMAT,
        "seed", (json_int_t)session->options.seed, "requests", (json_int_t)results->requests,
        "seconds", round(hpt_session_seconds(session) * 1000) / 1000, "operations", operations,
        "machines", machines, "findings", findings, "questions", questions_of(session), "warnings",
        warnings, "leaks", results->leaks, "errors", results->errors);
    unsigned exploring = hpt_budget_spent(session, HPT_PHASE_EXPLORING),
             shrinking = hpt_budget_spent(session, HPT_PHASE_SHRINKING);
    if (exploring + shrinking)
        json_object_update_new(
            report, json_pack("{s:i, s:i}", "creations", exploring, "shrink_creations", shrinking));
    if (results->baseline)
        json_object_set_new(report, "baseline", baseline_of(results));
    return hpt_session_redact_ours(session, report);
}
