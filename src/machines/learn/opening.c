#include "machines/learn/opening.h"

#include "engine/choices/choices.h"
#include "engine/findings/campaign.h"
#include "machines/laws/law.h"
#include "machines/learn/specimens.h"
#include "resources/draw.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

/* The first sample for an instance that is only needed, such as a product with stock enough. */
#define AMPLE 40

int hpt_opening_add(hpt_opening *self, hpt_move move)
{
    g_array_append_val(self->moves, move);
    return (int)self->moves->len;
}

/* The place at which a rule sends a reference, or NULL. */
static const char *place_of(const hpt_rule_data *data, const char *by)
{
    const char *place;
    json_t *referent;
    json_object_foreach (data->references, place, referent)
        if (g_str_equal(hpt_part_input(&data->part, place).name, by))
            return place;
    return NULL;
}

static hpt_entry *entry_for(const hpt_rulebook *book, const hpt_move *move)
{
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
        const hpt_rule_data *data = each->rule->data;
        if (move->rule && g_str_equal(each->rule->name, move->rule) && !each->skipped)
            return each;
        if (!move->rule && data->part.resource == move->resource && data->part.role == move->role &&
            !g_strcmp0(data->law ? data->law->id : NULL, move->law) && !each->skipped &&
            (!move->action || data->part.operation == move->action) &&
            (move->by ? place_of(data, move->by) != NULL : !data->part.with))
            return each;
    }
    return NULL;
}

/* The simplest arguments (new), with names that no other step has. A law's step draws its own. */
static json_t *arguments_for(const hpt_rule_data *data, const hpt_move *move, int step,
                             unsigned first)
{
    if (move->law && !move->dangles)
        return NULL;
    const hpt_part *part = &data->part;
    const char letters[] = {'o', (char)('a' + step % 26), '\0'};
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, part, data->values, true),
                *plain = drawn ? json_deep_copy(drawn) : json_object(),
                *fields = move->numbers ? hpt_sample_numbers(data->resources, part, first, 1)
                                        : json_object();
    hpt_part_mark(part, plain);
    json_auto_t *named = hpt_namespace_extend(plain, letters);
    json_t *arguments = json_deep_copy(named), *value;
    const char *field;
    json_object_update(fields, move->fields);
    json_object_foreach (fields, field, value) {
        hpt_input input = hpt_part_at(part, hpt_part_place(part, field));
        if (input.schema && !hpt_shape_of(input.schema)->read_only &&
            !hpt_input_is_reserved(part, &input) && !json_object_get(part->resource->fixed, field))
            hpt_json_put(arguments, input.place, json_deep_copy(value));
    }
    if (!data->service->client->settings.disposable)
        hpt_part_make_safe(part, arguments);
    if (move->dangles)
        json_object_set_new(arguments, HPT_DANGLING_PLACE, json_string(place_of(data, move->by)));
    return arguments;
}

static const hpt_resource *resource_of(const hpt_rulebook *book, int bundle)
{
    for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (each->produces == bundle)
            return ((const hpt_rule_data *)each->rule->data)->part.resource;
    return NULL;
}

/* `steps` has the step of each earlier move. Returns that of this one, or HPT_NONE. */
static int add_step(hpt_sequence *sequence, hpt_move move, const int *steps, int depth)
{
    hpt_entry *entry = depth < 2 * HPT_MAX_USES ? entry_for(sequence->book, &move) : NULL;
    if (!entry)
        return HPT_NONE;
    hpt_record record = {entry};
    for (int use = 0; use < entry->use_count; use++) {
        int *ref = &record.refs[use];
        *ref = HPT_NONE;
        for (size_t i = 0; *ref == HPT_NONE && i < G_N_ELEMENTS(move.on); i++) {
            if (move.on[i] &&
                sequence->steps[steps[move.on[i] - 1]].entry->produces == entry->uses[use]) {
                *ref = steps[move.on[i] - 1];
                move.on[i] = 0;
            }
        }
        for (int i = sequence->count - 1; *ref == HPT_NONE && i >= 0; i--)
            if (sequence->steps[i].entry->produces == entry->uses[use])
                *ref = i;
        hpt_move need = {resource_of(sequence->book, entry->uses[use]), HPT_ROLE_CREATE,
                         .numbers = true};
        if (*ref == HPT_NONE && (*ref = add_step(sequence, need, steps, depth + 1)) == HPT_NONE)
            return HPT_NONE;
    }
    record.args = arguments_for(entry->rule->data, &move, sequence->count,
                                depth ? AMPLE : (unsigned)sequence->count);
    hpt_sequence_add(sequence, &record);
    json_decref(record.args);
    return sequence->count - 1;
}

static hpt_sequence *sequence_for(hpt_rulebook *book, const GArray *moves)
{
    g_autoptr(hpt_sequence) sequence = hpt_sequence_new(book);
    g_autofree int *steps = g_new0(int, moves->len + 1);
    for (guint i = 0; i < moves->len; i++)
        if ((steps[i] = add_step(sequence, g_array_index(moves, hpt_move, i), steps, 0)) ==
            HPT_NONE)
            return NULL;
    return g_steal_pointer(&sequence);
}

void hpt_opening_play(hpt_opening *self)
{
    hpt_session *session = self->session;
    g_autoptr(hpt_sequence) best = NULL;
    for (guint i = 0; i < self->books->len; i++) {
        hpt_rulebook *book = self->books->pdata[i];
        hpt_sequence *sequence =
            !best || book->count < best->book->count ? sequence_for(book, self->moves) : NULL;
        if (sequence) {
            hpt_sequence_free(best);
            best = sequence;
        }
    }
    double start = hpt_session_seconds(session);
    guint findings = session->results->findings->len;
    if (best && self->seconds > 0 && !hpt_session_time_is_up(session, HPT_PHASE_EXPLORING) &&
        !(session->options.fail_fast && hpt_results_have_findings(session->results)))
        hpt_open_campaign_with(session, best);
    if (session->results->findings->len == findings)
        self->seconds -= hpt_session_seconds(session) - start;
    for (guint i = 0; i < self->moves->len; i++)
        json_decref(g_array_index(self->moves, hpt_move, i).fields);
    g_array_set_size(self->moves, 0);
}
