#include "report/join.h"

#include "report/cases.h"
#include "report/report.h"
#include "util/json_edit.h"
#include "util/yaml_print.h"

#include <math.h>

typedef void (*joiner)(json_t *whole, json_t *part);

/* `keys` has spaces between the names. */
static void add_counts(json_t *whole, const json_t *part, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", 0);
    for (char **name = names; *name; name++)
        json_object_set_new(
            whole, *name,
            json_integer((json_int_t)(hpt_number(whole, *name) + hpt_number(part, *name))));
}

static void keep_greater(json_t *whole, const json_t *part, const char *key)
{
    json_object_set_new(whole, key, json_real(fmax(hpt_number(whole, key), hpt_number(part, key))));
}

static void join_set(json_t *whole, const json_t *part, const char *key)
{
    json_t *set = hpt_array_under(whole, key), *element;
    size_t i;
    json_array_foreach (json_object_get(part, key), i, element)
        hpt_add_once(set, json_incref(element));
}

static char *identity(const json_t *entry, const char *name_at, const char *also_at)
{
    return g_strjoin("\n", hpt_json_text(entry, name_at),
                     also_at ? hpt_json_text(entry, also_at) : NULL, NULL);
}

/* Entries are the same if they agree at `name_at`, and at `also_at` unless that is NULL. */
static void join_list(json_t *whole, const json_t *part, const char *key, const char *name_at,
                      const char *also_at, joiner join)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *list = hpt_array_under(whole, key), *entry;
    size_t i;
    json_array_foreach (list, i, entry)
        g_hash_table_insert(known, identity(entry, name_at, also_at), entry);
    json_array_foreach (json_object_get(part, key), i, entry) {
        g_autofree char *name = identity(entry, name_at, also_at);
        json_t *earlier = g_hash_table_lookup(known, name);
        if (earlier) {
            join(earlier, entry);
        } else {
            json_array_append(list, entry);
            g_hash_table_insert(known, g_steal_pointer(&name), entry);
        }
    }
}

/* How much an entry's status tells. */
static int weight(const json_t *entry)
{
    static const char *const order[] = {"skipped", "unreached", "passed", "muted", "failed"};
    if (hpt_text_is(entry, "/reason", HPT_NOTHING_TO_USE))
        return -1;
    if (hpt_text_is(entry, "/reason", HPT_NEVER_RAN))
        return 0;
    for (int i = 0; i < (int)G_N_ELEMENTS(order); i++)
        if (g_str_equal(hpt_json_text(entry, "/status"), order[i]))
            return i + 1;
    return 0;
}

static void join_status(json_t *whole, const json_t *part)
{
    if (weight(part) <= weight(whole))
        return;
    json_object_set(whole, "status", json_object_get(part, "status"));
    json_object_del(whole, "reason");
    json_object_del(whole, "fix");
    hpt_copy_fields(whole, part, "reason fix");
}

static void join_operation(json_t *whole, json_t *part)
{
    double milliseconds = hpt_number(whole, "mean_ms") * hpt_number(whole, "requests") +
                          hpt_number(part, "mean_ms") * hpt_number(part, "requests");
    add_counts(whole, part, "requests succeeded");
    if (json_object_get(part, "examples"))
        add_counts(whole, part, "examples reached");
    double mean = milliseconds / fmax(hpt_number(whole, "requests"), 1);
    json_object_set_new(whole, "mean_ms", json_real(round(mean * 100) / 100));
    keep_greater(whole, part, "slowest_ms");
    join_status(whole, part);
}

static void join_rule(json_t *whole, json_t *part)
{
    add_counts(whole, part, "ran succeeded");
    join_status(whole, part);
}

static void join_machine(json_t *whole, json_t *part)
{
    add_counts(whole, part, "runs steps races inconclusive discarded");
    /* A part in which a rule passed by reading alone knows that the machine need not write. */
    for (const char *const *key = (const char *const[]){"writes", "creates", NULL}; *key; key++)
        if (json_object_get(whole, *key) && json_object_get(part, *key))
            add_counts(whole, part, *key);
        else
            json_object_del(whole, *key);
    join_list(whole, part, "rules", "/rule", NULL, join_rule);
    json_t *states = json_object_get(whole, "states"), *count;
    const char *state;
    json_object_foreach (json_object_get(part, "states"), state, count)
        json_object_set_new(
            states, state,
            json_integer((json_int_t)(hpt_number(states, state) + json_number_value(count))));
}

static void join_trace(json_t *whole, json_t *part)
{
    add_counts(whole, part, "runs");
    join_status(whole, part);
}

static void join_warning(json_t *whole, json_t *part)
{
    add_counts(whole, part, "count");
}

static void join_declarations(json_t *whole, json_t *part)
{
    if (json_object_get(whole, "constraints") && json_object_get(part, "constraints"))
        json_object_set_new(
            whole, "constraints",
            json_pack("[I, I]",
                      hpt_json_int(whole, "/constraints/0") + hpt_json_int(part, "/constraints/0"),
                      hpt_json_int(whole, "/constraints/1") +
                          hpt_json_int(part, "/constraints/1")));
    json_object_update_missing(whole, part);
}

static bool is_shorter(const json_t *a, const json_t *b)
{
    double steps = hpt_number(a, "steps") - hpt_number(b, "steps");
    return steps < 0 || (steps == 0 && hpt_number(a, "trace_bytes") < hpt_number(b, "trace_bytes"));
}

/* Makes `whole` what `part` is, except for the fields that are joined already. */
static void take_over(json_t *whole, json_t *part, const char *joined)
{
    json_auto_t *totals = hpt_fields(whole, joined);
    json_object_clear(whole);
    json_object_update(whole, part);
    json_object_update(whole, totals);
}

static void join_finding(json_t *whole, json_t *part)
{
    add_counts(whole, part, "count");
    join_set(whole, part, "symptoms");
    if (is_shorter(part, whole))
        take_over(whole, part, "count symptoms");
}

/* A case is "subject: evidence", and the first of each subject stays. */
static void join_cases(json_t *whole, const json_t *part)
{
    json_auto_t *all = json_array(), *by_subject = json_object();
    json_array_extend(all, json_object_get(whole, "cases"));
    json_array_extend(all, json_object_get(part, "cases"));
    json_t *each;
    size_t i;
    json_array_foreach (all, i, each) {
        g_auto(GStrv) halves = g_strsplit(json_string_value(each), ": ", 2);
        json_object_update_missing_new(by_subject, json_pack("{s:O}", *halves, each));
    }
    json_object_set_new(whole, "cases", hpt_json_sorted(by_subject));
}

static void join_settings(json_t *whole, const json_t *part, const char *pointer)
{
    json_auto_t *settings = hpt_question_settings(hpt_json_text(whole, pointer)),
                *more = hpt_question_settings(hpt_json_text(part, pointer));
    hpt_json_merge(settings, more);
    g_autofree char *text = json_object_size(settings) ? hpt_yaml_block(settings) : g_strdup("");
    hpt_set_text(whole, pointer + 1, text);
}

/* A question without steps has no trace, so any steps are better. */
static void join_question(json_t *whole, json_t *part)
{
    add_counts(whole, part, "count");
    join_cases(whole, part);
    join_settings(whole, part, "/accept");
    join_settings(whole, part, "/reject");
    if (hpt_json_int(part, "/steps") && (!hpt_json_int(whole, "/steps") || is_shorter(part, whole)))
        take_over(whole, part, "count cases accept reject");
}

static void join_learning(json_t *whole, json_t *part)
{
    add_counts(whole, part, "requests");
    double seconds = hpt_number(whole, "seconds") + hpt_number(part, "seconds");
    json_object_set_new(whole, "seconds", json_real(round(seconds * 1000) / 1000));
    if (json_is_false(json_object_get(part, "complete")))
        json_object_set_new(whole, "complete", json_false());
    json_object_update_missing(whole, part);
}

static void join_business_rule(json_t *whole, json_t *part)
{
    add_counts(whole, part, "checks");
    join_status(whole, part);
}

static void join_laws(json_t *whole, json_t *part)
{
    const char *id;
    json_t *tally;
    json_object_foreach (part, id, tally) {
        add_counts(hpt_object_under(whole, id), tally, "checks");
        join_set(hpt_object_under(whole, id), tally, "resources");
    }
}

static void join_mute(json_t *whole, json_t *part)
{
    add_counts(whole, part, "count");
}

/* A signature is gone only if no part met it. */
static void join_baseline(json_t *whole, const json_t *part)
{
    join_list(whole, part, "muted", "/signature", NULL, join_finding);
    if (json_object_get(part, "mutes"))
        join_list(whole, part, "mutes", "/signature", "/until", join_mute);
    join_set(whole, part, "gone");
    json_auto_t *met = hpt_json_pluck(json_object_get(whole, "muted"), "/signature");
    json_t *gone = json_object_get(whole, "gone");
    for (size_t i = json_array_size(gone); i-- > 0;)
        if (hpt_json_contains(met, json_array_get(gone, i)))
            json_array_remove(gone, i);
}

void hpt_report_join(json_t *whole, json_t *part)
{
    add_counts(whole, part, "requests");
    if (json_object_get(part, "creations"))
        add_counts(whole, part, "creations shrink_creations");
    keep_greater(whole, part, "seconds");
    join_list(whole, part, "operations", "/operation", "/service", join_operation);
    join_list(whole, part, "machines", "/machine", NULL, join_machine);
    join_list(whole, part, "findings", "/signature", NULL, join_finding);
    join_list(whole, part, "questions", "/signature", NULL, join_question);
    join_list(whole, part, "warnings", "/message", "/signature", join_warning);
    join_set(whole, part, "leaks");
    join_set(whole, part, "errors");
    if (json_object_get(part, "fail_on"))
        join_set(whole, part, "fail_on");
    if (json_object_get(part, "error_shapes"))
        join_set(whole, part, "error_shapes");
    if (json_object_get(part, "traces"))
        join_list(whole, part, "traces", "/trace", NULL, join_trace);
    if (json_object_get(part, "business_rules"))
        join_list(whole, part, "business_rules", "/resource", "/path", join_business_rule);
    if (json_is_object(json_object_get(part, "laws")))
        join_laws(hpt_object_under(whole, "laws"), json_object_get(part, "laws"));
    if (json_object_get(part, "declarations"))
        join_list(whole, part, "declarations", "/service", NULL, join_declarations);
    if (json_is_object(json_object_get(part, "learning")))
        join_learning(hpt_object_under(whole, "learning"), json_object_get(part, "learning"));
    else
        json_object_del(part, "learning");
    if (json_object_get(part, "baseline")) {
        json_object_update_missing_new(whole, json_pack("{s:{}}", "baseline"));
        join_baseline(json_object_get(whole, "baseline"), json_object_get(part, "baseline"));
    }
    json_object_update_missing(whole, part);
}
