#include "engine/findings/trace.h"

#include "engine/findings/exchanges.h"
#include "engine/run/divergence.h"
#include "util/file.h"
#include "util/json.h"
#include "util/keys.h"

#define NAME_HASH_DIGITS 6
#define LONGEST_NAME 80

static json_t *step_of(const hpt_sequence *sequence, int at)
{
    hpt_step step = hpt_sequence_step(sequence, at);
    json_t *uses = step.uses[0] ? json_array() : NULL;
    for (int use = 0; use < HPT_MAX_USES && step.uses[use]; use++)
        json_array_append_new(uses, json_string(step.uses[use]));
    int branch = sequence->steps[at].branch;
    return json_pack("{s:o*, s:s, s:o*, s:O*, s:s*}", "branch",
                     branch ? json_integer(branch) : NULL, "rule", step.rule->name, "uses", uses,
                     "args", json_object_size(step.args) ? step.args : NULL, "makes", step.makes);
}

json_t *hpt_trace_of(const hpt_finding *finding)
{
    const hpt_sequence *sequence = finding->failure->sequence;
    const hpt_machine *machine = sequence->book->machine;
    json_t *steps = json_array(), *divergence = json_pack("{s:i}", "step", sequence->count);
    for (int i = 0; i < sequence->count; i++)
        json_array_append_new(steps, step_of(sequence, i));
    hpt_add_exchanges(steps, sequence);
    json_object_update(divergence, finding->failure->divergence);
    /* They hold the base URL and the namespace. */
    json_object_del(divergence, "requests");
    json_object_del(divergence, HPT_IF_STEADY);
    if (finding->attempts)
        json_object_set_new(divergence, "reproduced",
                            json_pack("[i, i]", finding->reproduced, finding->attempts));
    json_auto_t *rules = hpt_json_pluck(steps, "/rule");
    return json_pack("{s:i, s:s, s:o, s:o, s:o*}", "format", HPT_TRACE_FORMAT, "machine",
                     machine->name, "steps", steps, "divergence", divergence, "definition",
                     machine->definition ? machine->definition(machine, rules) : NULL);
}

char *hpt_trace_name(const char *folder, const hpt_failure *failure)
{
    g_autofree char *machine = g_strndup(failure->sequence->book->machine->name, LONGEST_NAME);
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, hpt_failure_signature(failure), -1);
    return g_strdup_printf("%s/%s-%.*s.json", folder,
                           g_strcanon(machine, HPT_ALPHANUMERIC "_", '-'), NAME_HASH_DIGITS, hash);
}

bool hpt_trace_write(const json_t *trace, const char *path, GError **error)
{
    g_autofree char *text = hpt_json_pretty(trace);
    return hpt_file_write(path, text, error);
}

static const hpt_key trace_fields[] = {
    {"format", JSON_INTEGER, true},
    {"machine", JSON_STRING, true},
    {"steps", JSON_ARRAY, true},
    {"divergence", JSON_OBJECT},
    {"definition", JSON_OBJECT},
    {"note", JSON_STRING},
    {NULL},
};

static const hpt_key step_fields[] = {
    {"rule", JSON_STRING, true}, {"uses", JSON_ARRAY},     {"args", JSON_OBJECT},
    {"makes", JSON_STRING},      {"branch", JSON_INTEGER}, {"note", JSON_STRING},
    {"exchanges", JSON_ARRAY},   {"lag", JSON_REAL},       {NULL},
};

static bool check_trace(const json_t *trace, GError **error)
{
    const json_t *format = json_object_get(trace, "format");
    if (json_is_integer(format) && json_integer_value(format) != HPT_TRACE_FORMAT)
        return hpt_refuse(
            error, "\"format\" is %" JSON_INTEGER_FORMAT ", and this version reads format %d%s",
            json_integer_value(format), HPT_TRACE_FORMAT,
            json_integer_value(format) > HPT_TRACE_FORMAT ? "; use a newer hippothesis" : "");
    if (json_is_object(trace) && !json_object_get(trace, "machine") &&
        !json_object_get(trace, "steps"))
        return hpt_refuse(error, "this is not a trace; a run saves its traces in OUT/traces");
    if (!hpt_json_check_keys(trace, trace_fields, error))
        return false;

    const json_t *steps = json_object_get(trace, "steps");
    if (json_array_size(steps) < 1 || json_array_size(steps) > HPT_MAX_TRACE_STEPS)
        return hpt_refuse(error, "\"steps\" must have 1 to %d steps", HPT_MAX_TRACE_STEPS);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        if (!hpt_json_check_keys(json_array_get(steps, i), step_fields, error)) {
            g_prefix_error(error, "step %zu: ", i + 1);
            return false;
        }
    }
    const json_t *rate = hpt_json_at(trace, "/divergence/reproduced");
    int k, n;
    if (rate && (json_unpack((json_t *)rate, "[i, i!]", &k, &n) != 0 || k < 0 || k > n))
        return hpt_refuse(error,
                          "divergence: \"reproduced\" must be [k, n], for k times in n runs");
    return true;
}

json_t *hpt_trace_read(const char *path, GError **error)
{
    g_autofree char *text = hpt_file_read(path, HPT_MAX_TRACE_BYTES, error);
    if (!text)
        return NULL;
    json_auto_t *trace = hpt_json_parse(text, strlen(text), error);
    if (trace && check_trace(trace, error))
        return json_incref(trace);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

/* `made` maps each label so far to its step. */
static bool resolve(const hpt_sequence *sequence, const json_t *uses, const json_t *made,
                    hpt_record *record, GError **error)
{
    const hpt_entry *entry = record->entry;
    if (json_array_size(uses) != (size_t)entry->use_count)
        return hpt_refuse(error, "\"uses\" must name %d instance%s for %s, and names %zu",
                          entry->use_count, entry->use_count == 1 ? "" : "s", entry->rule->name,
                          json_array_size(uses));
    for (int use = 0; use < entry->use_count; use++) {
        const json_t *label = json_array_get(uses, (size_t)use);
        const json_t *producer = json_object_get(made, hpt_json_text(label, ""));
        g_autofree char *shown = hpt_json_dump(label);
        if (!producer || !json_is_string(label))
            return hpt_refuse(error, "it uses %s, which no earlier step makes", shown);
        record->refs[use] = (int)json_integer_value(producer);
        if (sequence->steps[record->refs[use]].entry->produces != entry->uses[use])
            return hpt_refuse(error, "it uses %s, which is not in the bundle \"%s\"", shown,
                              (char *)sequence->book->bundles->pdata[entry->uses[use]]);
    }
    return true;
}

static bool join_race(const hpt_sequence *sequence, json_int_t branch, hpt_record *record,
                      GError **error)
{
    int first = sequence->count;
    while (first > 0 && sequence->steps[first - 1].branch)
        first--;
    if (branch < 1 || branch > HPT_MAX_BRANCHES || sequence->count - first >= HPT_MAX_RACERS)
        return hpt_refuse(error, "a race has branches 1 to %d, and at most %d steps",
                          HPT_MAX_BRANCHES, HPT_MAX_RACERS);
    if (record->entry->rule->alone)
        return hpt_refuse(error, "%s cannot be in a race", record->entry->rule->name);
    for (int use = 0; use < record->entry->use_count; use++)
        if (record->refs[use] >= first)
            return hpt_refuse(error, "it uses an instance that is made in the same race");
    record->branch = (int)branch;
    return true;
}

static bool add_step(hpt_sequence *sequence, const json_t *step, json_t *made, GError **error)
{
    const char *name = hpt_json_text(step, "/rule");
    const char *makes = json_string_value(json_object_get(step, "makes"));
    json_auto_t *args = json_incref(json_object_get(step, "args"));
    if (!args)
        args = json_object();
    hpt_record record = {hpt_rulebook_find(sequence->book, name), .args = args};
    if (!record.entry) {
        g_autofree char *names = hpt_rulebook_names(sequence->book);
        return hpt_refuse(error, "machine %s has no rule \"%s\"; it has %s",
                          sequence->book->machine->name, name, names);
    }
    if (makes && record.entry->produces == HPT_NONE)
        return hpt_refuse(error, "it makes \"%s\", but %s produces nothing", makes, name);
    if (makes && json_object_get(made, makes))
        return hpt_refuse(error, "it makes \"%s\", as an earlier step does", makes);
    if (!resolve(sequence, json_object_get(step, "uses"), made, &record, error) ||
        !hpt_entry_accepts(record.entry, args, error))
        return false;
    if (json_object_get(step, "branch") &&
        !join_race(sequence, hpt_json_int(step, "/branch"), &record, error))
        return false;
    if (makes)
        json_object_set_new(made, makes, json_integer(sequence->count));
    hpt_sequence_add(sequence, &record);
    return true;
}

hpt_sequence *hpt_trace_sequence(const json_t *trace, hpt_rulebook *book, GError **error)
{
    g_autoptr(hpt_sequence) sequence = hpt_sequence_new(book);
    json_auto_t *made = json_object();
    const json_t *steps = json_object_get(trace, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        if (!add_step(sequence, json_array_get(steps, i), made, error)) {
            g_prefix_error(error, "step %zu: ", i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&sequence);
}
