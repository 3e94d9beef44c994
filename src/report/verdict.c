#include "report/verdict.h"

#include "report/cases.h"
#include "util/json_edit.h"

#define NOTHING "nothing was tested: "

const char *const hpt_fail_on_words[] = {"unreached", "leaks", "questions", NULL};

enum {
    NO_OPERATION,
    NO_RULE,
    NO_CREATE,
    NO_WRITE,
    NO_MAIN_RULE,
    NO_TRACE,
    NO_LESSON,
};

static const char *const shortfalls[] = {
    [NO_OPERATION] = NOTHING "no operation was reached",
    [NO_RULE] = NOTHING "no rule succeeded",
    [NO_CREATE] = NOTHING "no create succeeded",
    [NO_WRITE] = NOTHING "no write succeeded",
    [NO_MAIN_RULE] = NOTHING "in no machine did all of the main rules succeed",
    [NO_TRACE] = NOTHING "no trace could be run to its end",
    [NO_LESSON] = "nothing was learned: no request was accepted",
    NULL,
};

/* A finding about a declaration shows nothing of the running service. */
static bool took_steps(const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (hpt_json_int(finding, "/steps") || json_object_get(finding, "requests"))
            return true;
    }
    return false;
}

static void count(hpt_share *share, bool counts)
{
    share->part += counts;
    share->of++;
}

/* Its laws are about what it creates, or failing that about what it writes. */
static bool had_work(const json_t *machine)
{
    const json_t *creates = json_object_get(machine, "creates"),
                 *writes = json_object_get(machine, "writes");
    return creates || writes ? json_integer_value(creates ? creates : writes) > 0
                             : hpt_count_status(json_object_get(machine, "rules"), "passed") > 0;
}

hpt_coverage hpt_report_coverage(const json_t *report)
{
    json_auto_t *cases = hpt_report_cases(report);
    bool by_steps = hpt_json_at(report, "/machines/0") || json_object_get(report, "traces");
    hpt_coverage coverage = {0};
    json_t *entry;
    size_t i;
    json_array_foreach (cases, i, entry) {
        bool passed = hpt_text_is(entry, "/status", "passed"),
             unreached = hpt_text_is(entry, "/status", "unreached"),
             diverged = took_steps(json_object_get(entry, "findings")),
             exercised = json_object_get(entry, "reached");
        if (hpt_text_is(entry, "/kind", "operation")) {
            count(&coverage.operations,
                  passed || diverged || hpt_json_int(entry, exercised ? "/reached" : "/succeeded"));
            coverage.unreached += unreached && (exercised || !by_steps);
        } else if (hpt_text_is(entry, "/kind", "machine")) {
            count(&coverage.machines,
                  diverged || (had_work(entry) && !hpt_main_rule_lacking(entry)));
        } else if (hpt_text_is(entry, "/kind", "rule")) {
            count(&coverage.rules, passed || hpt_json_int(entry, "/succeeded"));
            coverage.unreached += unreached;
        } else if (hpt_text_is(entry, "/kind", "trace")) {
            count(&coverage.traces, !hpt_text_is(entry, "/status", "skipped"));
        }
    }
    if (!json_object_get(report, "shard"))
        coverage.unreached +=
            hpt_count_status(json_object_get(report, "business_rules"), "unreached");
    return coverage;
}

/* A machine that only reads makes no pass of a campaign in which every write was refused. */
static const char *campaign_shortfall(const json_t *report, const hpt_coverage *coverage)
{
    bool creates = false, writes = false;
    json_t *machine;
    size_t i;
    json_array_foreach (json_object_get(report, "machines"), i, machine) {
        if (json_object_get(machine, "writes") && had_work(machine))
            return coverage->machines.part ? NULL : shortfalls[NO_MAIN_RULE];
        creates |= json_object_get(machine, "creates") != NULL;
        writes |= json_object_get(machine, "writes") != NULL;
    }
    if (writes)
        return shortfalls[creates ? NO_CREATE : NO_WRITE];
    if (!coverage->rules.part)
        return shortfalls[NO_RULE];
    return coverage->operations.of && !coverage->operations.part ? shortfalls[NO_OPERATION] : NULL;
}

/* A muted fault in a success shows that the service works. A muted 500 alone does not. */
static bool got_as_far_as_muted(const json_t *report)
{
    bool succeeded = false;
    json_t *operation;
    size_t i;
    json_array_foreach (json_object_get(report, "operations"), i, operation)
        succeeded |= hpt_json_int(operation, "/succeeded") > 0;
    return succeeded && took_steps(hpt_json_at(report, "/baseline/muted"));
}

static bool only_learned(const json_t *report)
{
    return hpt_text_is(report, "/command", "learn");
}

const char *hpt_report_shortfall(const json_t *report)
{
    if (only_learned(report))
        return hpt_json_int(report, "/learning/accepted") ? NULL : shortfalls[NO_LESSON];
    hpt_coverage coverage = hpt_report_coverage(report);
    if (took_steps(json_object_get(report, "findings")) || coverage.traces.part)
        return NULL;
    if (coverage.machines.of)
        return campaign_shortfall(report, &coverage);
    if (json_object_get(report, "traces"))
        return shortfalls[NO_TRACE];
    bool only_declarations = hpt_json_at(report, "/declarations/0") && !coverage.operations.of;
    return coverage.operations.part || only_declarations || got_as_far_as_muted(report)
               ? NULL
               : shortfalls[NO_OPERATION];
}

void hpt_report_judge(json_t *report)
{
    bool partial = json_object_get(report, "shard") || json_object_get(report, "absent");
    if (!json_is_true(json_object_get(report, "interrupted")) &&
        (!partial || hpt_report_coverage(report).unreached))
        json_object_update_missing_new(
            report, json_pack("{s:s*}", "untested", hpt_report_shortfall(report)));
}

void hpt_report_unjudge(json_t *report)
{
    if (json_object_get(report, "shard") &&
        g_strv_contains(shortfalls, hpt_json_text(report, "/untested")))
        json_object_del(report, "untested");
}

json_t *hpt_report_objections(const json_t *report)
{
    json_t *objections = json_object(), *word;
    size_t i;
    json_array_foreach (json_object_get(report, "fail_on"), i, word) {
        const char *name = hpt_json_text(word, "");
        json_int_t found = g_str_equal(name, "unreached")
                               ? hpt_report_coverage(report).unreached
                               : (json_int_t)json_array_size(json_object_get(report, name));
        if (found && g_strv_contains(hpt_fail_on_words, name))
            json_object_set_new(objections, name,
                                json_sprintf("--fail-on %s: the run has %lld", name, found));
    }
    return objections;
}

const char *hpt_report_verdict(const json_t *report)
{
    json_auto_t *objections = hpt_report_objections(report);
    if (hpt_json_at(report, "/errors/0"))
        return "error";
    if (hpt_json_at(report, "/findings/0") || json_object_size(objections))
        return "failed";
    if (json_is_true(json_object_get(report, "interrupted")))
        return "interrupted";
    return *hpt_json_text(report, "/untested") || hpt_report_shortfall(report) ? "untested"
           : only_learned(report)                                              ? "learned"
                                                                               : "passed";
}
