#include "engine/run/read_back.h"

static bool involves(const hpt_sequence *sequence, int from, int to, int instance)
{
    for (int write = from; write < to; write++)
        if (write == instance || hpt_sequence_refers(sequence, write, instance))
            return true;
    return false;
}

/* Plays a read-back on each instance of its bundle that the steps [from, to) involve. */
static void read_back(hpt_run *run, hpt_entry *entry, int from, int to)
{
    if (!entry->use_count)
        hpt_run_step(run, &(hpt_record){entry});
    for (int instance = 0; entry->use_count && instance < to; instance++)
        if (run->sequence->steps[instance].entry->produces == entry->uses[0] &&
            involves(run->sequence, MAX(from, instance), to, instance))
            hpt_run_step(run, &(hpt_record){entry, {instance}});
}

static bool touches(const hpt_entry *writer, const hpt_rule *reader)
{
    return !writer->reads && reader->probe &&
           (!writer->touches ||
            g_strv_contains((const char *const *)writer->touches, reader->name));
}

void hpt_run_read_back_since(hpt_run *run, int first)
{
    hpt_rulebook *book = run->sequence->book;
    int end = run->sequence->count;
    for (int i = 0; i < book->count; i++) {
        bool touched = false;
        for (int write = first; write < end; write++)
            touched |= touches(run->sequence->steps[write].entry, book->entries[i].rule);
        if (touched)
            read_back(run, &book->entries[i], first, end);
    }
}

void hpt_run_read_back_all(hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    for (int i = 0, end = run->sequence->count; i < book->count; i++)
        if (book->entries[i].rule->probe)
            read_back(run, &book->entries[i], 0, end);
}

void hpt_run_read_back_instance(hpt_run *run, int instance)
{
    hpt_rulebook *book = run->sequence->book;
    int bundle = run->sequence->steps[instance].entry->produces;
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (each->rule->probe && each->use_count == 1 && each->uses[0] == bundle)
            hpt_run_step(run, &(hpt_record){each, {instance}});
}

void hpt_run_read_back_widely(hpt_run *run)
{
    hpt_rulebook *book = run->sequence->book;
    int write = run->sequence->count - 1;
    const hpt_entry *writer = run->sequence->steps[write].entry;
    hpt_run_read_back_since(run, write);
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        for (int other = 0; each->use_count && touches(writer, each->rule) && other < write;
             other++)
            if (HPT_INSTANCE(run, other) == HPT_INSTANCE_LIVE &&
                run->sequence->steps[other].entry->produces == each->uses[0] &&
                !hpt_sequence_refers(run->sequence, write, other))
                hpt_run_step(run, &(hpt_record){each, {other}});
}

static void play_and_go_on(hpt_run *run, const hpt_record *plan, GPtrArray *failures)
{
    if (run->over)
        return;
    const hpt_rule *rule = plan->entry->rule;
    int count = run->sequence->count;
    json_auto_t *before = json_deep_copy(run->worlds);
    run->scope.hurried_view = g_intern_string(rule->view ? rule->view : rule->name);
    hpt_run_step(run, plan);
    if (!run->failure)
        return;
    g_ptr_array_add(failures, g_steal_pointer(&run->failure));
    run->over = false;
    hpt_run_take_back(run, count);
    json_array_clear(run->worlds);
    json_array_extend(run->worlds, before);
}

void hpt_run_try_on_each(hpt_run *run, hpt_entry *entry, GPtrArray *failures)
{
    if (!entry->use_count)
        play_and_go_on(run, &(hpt_record){entry}, failures);
    for (int instance = 0, end = run->sequence->count; entry->use_count == 1 && instance < end;
         instance++)
        if (run->sequence->steps[instance].entry->produces == entry->uses[0])
            play_and_go_on(run, &(hpt_record){entry, {instance}}, failures);
}
