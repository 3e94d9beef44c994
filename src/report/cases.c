#include "report/cases.h"
#include "report/report.h"
#include "util/json_edit.h"

/* In fewer tries of a rule, or runs of its machine, it may miss by chance. */
#define FAIR_CHANCES 20

const char *const hpt_statuses[HPT_STATUSES] = {"passed", "failed", "skipped", "unreached"};

json_int_t hpt_count_status(const json_t *entries, const char *status)
{
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        count += g_str_equal(hpt_json_text(json_array_get(entries, i), "/status"), status);
    return count;
}

double hpt_number(const json_t *entry, const char *key)
{
    return json_number_value(json_object_get(entry, key));
}

json_t *hpt_group_by(const json_t *entries, const char *pointer)
{
    json_t *groups = json_object(), *entry;
    size_t i;
    json_array_foreach (entries, i, entry)
        json_array_append(hpt_array_under(groups, hpt_json_text(entry, pointer)), entry);
    return groups;
}

static json_t *add_case(json_t *cases, json_t *entry, const char *kind, const char *group,
                        const char *name_at)
{
    json_t *copy = json_copy(entry);
    json_object_update_new(copy, json_pack("{s:s, s:s, s:s, s:[]}", "kind", kind, "group", group,
                                           "name", hpt_json_text(entry, name_at), "findings"));
    json_array_append_new(cases, copy);
    return copy;
}

static void add_operations(json_t *cases, const json_t *operations)
{
    json_t *operation;
    size_t i;
    json_array_foreach (operations, i, operation) {
        const char *family = hpt_json_text(operation, "/family");
        g_autofree char *group =
            g_strconcat(hpt_json_text(operation, "/service"), *family ? "." : "", family, NULL);
        add_case(cases, operation, "operation", *group ? group : "operations", "/operation");
    }
}

const json_t *hpt_main_rule_lacking(const json_t *machine)
{
    json_t *rule;
    size_t i;
    json_array_foreach (json_object_get(machine, "rules"), i, rule)
        if (json_is_true(json_object_get(rule, "main")) && !hpt_json_int(rule, "/succeeded") &&
            (hpt_json_int(rule, "/ran") >= FAIR_CHANCES ||
             hpt_json_int(machine, "/runs") >= FAIR_CHANCES ||
             (hpt_text_is(rule, "/status", "skipped") &&
              !hpt_text_is(rule, "/reason", HPT_NEVER_RAN))))
            return rule;
    return NULL;
}

static void add_machine(json_t *cases, json_t *machine)
{
    json_t *rules = json_object_get(machine, "rules"), *rule;
    json_t *whole = add_case(cases, machine, "machine", "machines", "/machine");
    const json_t *lacking = hpt_main_rule_lacking(machine);
    const char *status = hpt_count_status(rules, "failed")      ? "failed"
                         : hpt_count_status(rules, "passed")    ? lacking ? "unreached" : "passed"
                         : hpt_count_status(rules, "unreached") ? "unreached"
                                                                : "skipped";
    json_object_set_new(whole, "status", json_string(status));
    if (g_str_equal(status, "skipped"))
        json_object_set(whole, "reason", hpt_json_at(rules, "/0/reason"));
    else if (lacking && g_str_equal(status, "unreached"))
        json_object_set_new(
            whole, "reason",
            json_sprintf("its main rule %s never succeeded", hpt_json_text(lacking, "/rule")));
    size_t i;
    json_array_foreach (rules, i, rule)
        json_object_set(add_case(cases, rule, "rule", hpt_json_text(machine, "/machine"), "/rule"),
                        "machine", json_object_get(machine, "machine"));
}

bool hpt_same_text(const json_t *a, const json_t *b, const char *pointer)
{
    return g_str_equal(hpt_json_text(a, pointer), hpt_json_text(b, pointer));
}

static bool concerns(const json_t *finding, const json_t *entry)
{
    const char *kind = hpt_json_text(entry, "/kind");
    if (g_str_equal(kind, "machine"))
        return hpt_same_text(finding, entry, "/machine");
    if (g_str_equal(kind, "declarations"))
        return hpt_same_text(finding, entry, "/service") &&
               g_str_equal(hpt_json_text(finding, "/check"), "declaration");
    return g_str_equal(kind, "operation") && hpt_same_text(finding, entry, "/operation") &&
           hpt_same_text(finding, entry, "/service");
}

static void blame(json_t *entry, json_t *finding)
{
    json_array_append(json_object_get(entry, "findings"), finding);
    json_object_set_new(entry, "status", json_string("failed"));
    json_object_del(entry, "reason");
}

static void add_finding(json_t *cases, json_t *finding)
{
    bool placed = false;
    json_t *entry;
    size_t i;
    json_array_foreach (cases, i, entry) {
        if (concerns(finding, entry)) {
            blame(entry, finding);
            placed = true;
        }
    }
    if (placed)
        return;
    json_auto_t *own = json_pack("{s:s, s:O*}", "signature", hpt_json_text(finding, "/signature"),
                                 "service", json_object_get(finding, "service"));
    blame(add_case(cases, own, "finding", "findings", "/signature"), finding);
}

json_t *hpt_report_cases(const json_t *report)
{
    json_t *cases = json_array(), *entry;
    size_t i;
    add_operations(cases, json_object_get(report, "operations"));
    json_array_foreach (json_object_get(report, "machines"), i, entry)
        add_machine(cases, entry);
    json_array_foreach (json_object_get(report, "traces"), i, entry)
        add_case(cases, entry, "trace", "traces", "/trace");
    json_array_foreach (json_object_get(report, "declarations"), i, entry)
        json_object_set_new(add_case(cases, entry, "declarations", "declarations", "/service"),
                            "status", json_string("passed"));
    json_array_foreach (json_object_get(report, "findings"), i, entry)
        add_finding(cases, entry);
    return cases;
}

hpt_style_sheet hpt_report_style(const json_t *report)
{
    return (hpt_style_sheet){.replay = json_string_value(json_object_get(report, "replay")),
                             .out = hpt_json_text(report, "/out"),
                             .script_variables = hpt_json_text(report, "/script_variables")};
}
