#include "engine/run/sequence.h"

#include "engine/choices/choices.h"
#include "util/json.h"

hpt_sequence *hpt_sequence_new(hpt_rulebook *book)
{
    hpt_sequence *sequence = g_new0(hpt_sequence, 1);
    sequence->book = book;
    return sequence;
}

hpt_sequence *hpt_sequence_copy(const hpt_sequence *sequence, int count)
{
    hpt_sequence *copy = hpt_sequence_new(sequence->book);
    for (int i = 0; i < count; i++)
        hpt_sequence_add(copy, &sequence->steps[i]);
    return copy;
}

void hpt_sequence_drop_last(hpt_sequence *sequence)
{
    hpt_record *record = &sequence->steps[--sequence->count];
    json_decref(record->args);
    json_decref(record->seen);
    hpt_journal_unref(record->journal);
    hpt_choice_sequence_unref(record->chosen);
}

void hpt_sequence_free(hpt_sequence *sequence)
{
    if (!sequence)
        return;
    while (sequence->count)
        hpt_sequence_drop_last(sequence);
    g_free(sequence->steps);
    g_free(sequence);
}

static void label(const hpt_sequence *sequence, hpt_record *record)
{
    int bundle = record->entry->produces, last = sequence->count - 1;
    while (last >= 0 && sequence->steps[last].entry->produces != bundle)
        last--;
    record->number = last < 0 ? 1 : sequence->steps[last].number + 1;
    g_autofree char *text =
        g_strdup_printf("%s%d", (char *)sequence->book->bundles->pdata[bundle], record->number);
    record->label = g_intern_string(text);
}

hpt_record *hpt_sequence_add(hpt_sequence *sequence, const hpt_record *record)
{
    hpt_record copy = *record;
    json_incref(copy.args);
    json_incref(copy.seen);
    hpt_journal_ref(copy.journal);
    hpt_choice_sequence_ref(copy.chosen);
    copy.label = NULL;
    if (copy.entry->produces != HPT_NONE)
        label(sequence, &copy);
    /* The room doubles at each power of two. */
    if (!(sequence->count & (sequence->count - 1)))
        sequence->steps = g_renew(hpt_record, sequence->steps, 2 * sequence->count + 1);
    sequence->steps[sequence->count] = copy;
    return &sequence->steps[sequence->count++];
}

hpt_sequence *hpt_sequence_select(const hpt_sequence *sequence, const int *order, int count)
{
    hpt_sequence *selected = hpt_sequence_new(sequence->book);
    g_autofree int *places = g_new0(int, sequence->count); /* counted from 1; 0 is left out */
    for (int i = 0; i < count; i++) {
        hpt_record record = sequence->steps[order[i]];
        bool dangling = false;
        for (int use = 0; use < record.entry->use_count; use++) {
            record.refs[use] = places[record.refs[use]] - 1;
            dangling |= record.refs[use] < 0;
        }
        if (dangling)
            continue;
        hpt_sequence_add(selected, &record);
        places[order[i]] = selected->count;
    }
    return selected;
}

void hpt_sequence_take_journals(hpt_sequence *sequence, const hpt_sequence *played)
{
    for (int i = 0; sequence->count == played->count && i < played->count; i++) {
        hpt_journal_unref(sequence->steps[i].journal);
        sequence->steps[i].journal = hpt_journal_ref(played->steps[i].journal);
    }
}

hpt_step hpt_sequence_step(const hpt_sequence *sequence, int at)
{
    const hpt_record *record = &sequence->steps[at];
    hpt_step step = {record->entry->rule, record->args, .makes = record->label,
                     .leased = record->leased};
    for (int use = 0; use < record->entry->use_count; use++)
        step.uses[use] = sequence->steps[record->refs[use]].label;
    return step;
}

bool hpt_sequence_draw(hpt_sequence *sequence, int at, hpt_choices *choices, const json_t *model)
{
    hpt_step step = hpt_sequence_step(sequence, at);
    step.args = NULL;
    json_auto_t *args = step.rule->draw ? step.rule->draw(choices, model, &step) : NULL;
    hpt_choice_sequence *chosen = hpt_choice_sequence_ref(hpt_choices_made(choices));
    if (!chosen)
        return false;
    hpt_record *record = &sequence->steps[at];
    json_decref(record->args);
    hpt_choice_sequence_unref(record->chosen);
    record->args = args ? json_incref(args) : json_object();
    record->chosen = chosen;
    record->redraw = false;
    return true;
}

static int compare_records(const hpt_record *a, const hpt_record *b)
{
    int order = a->entry->rank - b->entry->rank;
    for (int use = 0; !order && use < a->entry->use_count; use++)
        order = a->refs[use] - b->refs[use];
    if (order)
        return order;
    return a->chosen && b->chosen ? hpt_choice_sequence_compare(a->chosen, b->chosen)
                                  : !a->chosen - !b->chosen;
}

hpt_sequence *hpt_sequence_keeping(const hpt_sequence *from, const bool *keep)
{
    g_autofree int *order = g_new(int, from->count);
    int count = 0;
    for (int i = 0; i < from->count; i++)
        if (keep[i])
            order[count++] = i;
    return hpt_sequence_select(from, order, count);
}

unsigned hpt_sequence_cost(const hpt_sequence *sequence, bool on_leases)
{
    unsigned cost = 0;
    for (int i = 0; i < sequence->count; i++) {
        const hpt_record *step = &sequence->steps[i];
        cost += step->entry->creates && !(on_leases && step->entry->leasable);
        cost += on_leases && step->entry->rule->consumes &&
                sequence->steps[step->refs[step->entry->use_count - 1]].entry->leasable;
    }
    return cost;
}

bool hpt_sequence_was_leased(const hpt_sequence *sequence)
{
    for (int i = 0; i < sequence->count; i++)
        if (sequence->steps[i].leased)
            return true;
    return false;
}

int hpt_sequence_compare(const hpt_sequence *a, const hpt_sequence *b)
{
    int order = a->count - b->count;
    for (int i = 0; a->count == b->count && i < a->count; i++)
        order += (a->steps[i].branch > 0) - (b->steps[i].branch > 0);
    if (!order && a->book->budgeted)
        order = (int)hpt_sequence_cost(a, true) - (int)hpt_sequence_cost(b, true);
    for (int i = 0; !order && i < a->count; i++)
        order = compare_records(&a->steps[i], &b->steps[i]);
    return order;
}

bool hpt_sequence_refers(const hpt_sequence *sequence, int at, int producer)
{
    const hpt_record *record = &sequence->steps[at];
    for (int use = 0; use < record->entry->use_count; use++)
        if (record->refs[use] == producer)
            return true;
    return false;
}

int hpt_sequence_race_end(const hpt_sequence *sequence, int at)
{
    int end = at;
    while (end < sequence->count && end < at + HPT_MAX_RACERS && sequence->steps[end].branch)
        end++;
    return end;
}

int hpt_sequence_branches(const hpt_sequence *sequence, int at)
{
    unsigned present = 0;
    for (int end = hpt_sequence_race_end(sequence, at); at < end; at++)
        present |= 1U << sequence->steps[at].branch;
    return __builtin_popcount(present);
}

json_t *hpt_sequence_racers(const hpt_sequence *sequence)
{
    json_auto_t *names = json_object();
    for (int i = 0; i < sequence->count; i++) {
        const char *name = sequence->steps[i].entry->rule->name;
        if (sequence->steps[i].branch)
            json_object_set_new(names, name, json_string(name));
    }
    return hpt_json_sorted(names);
}

hpt_sequence *hpt_sequence_in_turn(const hpt_sequence *sequence, bool backwards)
{
    g_autofree int *order = g_new(int, sequence->count);
    int count = 0;
    while (count < sequence->count) {
        int first = count, end = MAX(hpt_sequence_race_end(sequence, first), first + 1);
        for (int turn = 0; turn <= HPT_MAX_BRANCHES; turn++)
            for (int at = first; at < end; at++)
                if (sequence->steps[at].branch == (backwards ? HPT_MAX_BRANCHES - turn : turn))
                    order[count++] = at;
    }
    hpt_sequence *serial = hpt_sequence_select(sequence, order, count);
    for (int at = 0; at < serial->count; at++)
        serial->steps[at].branch = 0;
    return serial;
}

int hpt_sequence_race_before(const hpt_sequence *sequence, int end)
{
    for (int at = end - 1; at >= 0; at--)
        if ((!at || !sequence->steps[at - 1].branch) && hpt_sequence_branches(sequence, at) > 1)
            return at;
    return HPT_NONE;
}

bool hpt_sequence_has_race(const hpt_sequence *sequence)
{
    return hpt_sequence_race_before(sequence, sequence->count) != HPT_NONE;
}

static int count_racers(const hpt_sequence *sequence, int at, const char *rule)
{
    int count = 0;
    for (int end = hpt_sequence_race_end(sequence, at); at < end; at++)
        count += g_str_equal(sequence->steps[at].entry->rule->name, rule);
    return count;
}

bool hpt_sequence_race_within(const hpt_sequence *sequence, int at, const hpt_sequence *other,
                              int other_at)
{
    for (int i = at, end = hpt_sequence_race_end(sequence, at); i < end; i++) {
        const char *rule = sequence->steps[i].entry->rule->name;
        if (count_racers(sequence, at, rule) > count_racers(other, other_at, rule))
            return false;
    }
    return true;
}

int hpt_sequence_write_before(const hpt_sequence *sequence, int end)
{
    for (int at = end - 1; at >= 0; at--)
        if (!sequence->steps[at].entry->reads)
            return at;
    return HPT_NONE;
}

hpt_sequence *hpt_sequence_for_book(const hpt_sequence *sequence, hpt_rulebook *book)
{
    g_autoptr(hpt_sequence) copy = hpt_sequence_new(book);
    for (int at = 0; at < sequence->count; at++) {
        hpt_record record = sequence->steps[at];
        const hpt_entry *own = record.entry;
        record.entry = hpt_rulebook_find(book, own->rule->name);
        if (!record.entry || record.entry->rule->call != own->rule->call ||
            record.entry->rule->check != own->rule->check ||
            record.entry->use_count != own->use_count)
            return NULL;
        hpt_sequence_add(copy, &record);
    }
    return g_steal_pointer(&copy);
}
