#include "machines/learn/leads.h"

#include "engine/choices/choices.h"
#include "engine/findings/campaign.h"
#include "engine/findings/finding.h"
#include "machines/laws/law.h"
#include "machines/laws/questions.h"
#include "resources/fixtures.h"
#include "util/json_edit.h"

void hpt_ask_cases(hpt_session *session, const hpt_lessons *lessons)
{
    for (guint i = 0; i < lessons->cases->len; i++) {
        const hpt_case *each = &g_array_index(lessons->cases, hpt_case, i);
        hpt_ask_outright(session, (hpt_store_question){&(hpt_kind){each->resource}, each->field,
                                                       each->behaviour, each->written, each->read});
    }
}

void hpt_follow_fault(hpt_session *session, const hpt_lead *lead, hpt_rulebook *exerciser,
                      const hpt_setup *setup)
{
    json_auto_t *arguments = json_deep_copy(lead->steps[0].arguments);
    if (setup->plan) {
        hpt_part part = hpt_resources_part(setup->plan, lead->steps[0].operation);
        part.with = lead->with;
        g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
        json_auto_t *fixtures = hpt_fixtures_draw(
            simplest, setup->plan, &part, NULL, setup->route->service->client->settings.disposable);
        json_object_set(arguments, "fixtures", json_object_size(fixtures) ? fixtures : NULL);
        json_object_set(arguments, "with", json_array_size(lead->with) ? lead->with : NULL);
    }
    g_autoptr(hpt_sequence) sequence = hpt_sequence_new(exerciser);
    hpt_sequence_add(sequence, &(hpt_record){exerciser->entries, .args = arguments});
    /* A server that has gone away cannot show it again. */
    if (hpt_text_is(lead->divergence, "/check", "crash"))
        hpt_investigate(session, hpt_failure_copy(&(hpt_failure){sequence, lead->divergence}), 0);
    else
        hpt_follow_lead(session, sequence);
}

/* The plain rule that sends an operation or, with NULL, that produces a bundle; or NULL. */
static hpt_entry *entry_for(const hpt_rulebook *book, const hpt_operation *operation, int bundle)
{
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
        const hpt_rule_data *data = each->rule->data;
        if (!data->plan->aimed && !data->part.with && !each->skipped &&
            (operation ? data->part.operation == operation : each->produces == bundle))
            return each;
    }
    return NULL;
}

/* Adds a step, after the creates of what it uses and the sequence lacks. */
static bool add_step(hpt_sequence *sequence, hpt_entry *entry, json_t *arguments, bool uses_first)
{
    hpt_record record = {entry, .args = arguments};
    for (int use = 0; entry && use < entry->use_count; use++) {
        record.refs[use] = HPT_NONE;
        for (int i = 0; i < sequence->count && !(uses_first && record.refs[use] != HPT_NONE); i++)
            if (sequence->steps[i].entry->produces == entry->uses[use])
                record.refs[use] = i;
        if (record.refs[use] != HPT_NONE)
            continue;
        if (!add_step(sequence, entry_for(sequence->book, NULL, entry->uses[use]), NULL, false))
            return false;
        record.refs[use] = sequence->count - 1;
    }
    return entry && hpt_sequence_add(sequence, &record);
}

static hpt_sequence *sequence_for(hpt_rulebook *book, const hpt_lead *lead)
{
    g_autoptr(hpt_sequence) sequence = hpt_sequence_new(book);
    for (int i = 0; i < HPT_LEAD_STEPS && lead->steps[i].operation; i++)
        if (!add_step(sequence, entry_for(book, lead->steps[i].operation, 0),
                      lead->steps[i].arguments, lead->reads_first))
            return NULL;
    return g_steal_pointer(&sequence);
}

static bool has_trace(hpt_session *session, hpt_behaviour behaviour)
{
    for (guint i = 0; behaviour && i < session->results->questions->len; i++) {
        const hpt_asked *asked = session->results->questions->pdata[i];
        if (g_str_equal(asked->cause, hpt_behaviour_name(behaviour)))
            return asked->example;
    }
    return false;
}

void hpt_follow_leads(hpt_session *session, const hpt_lessons *lessons, const GPtrArray *books)
{
    for (guint i = 0; i < lessons->leads->len; i++) {
        const hpt_lead *lead = &g_array_index(lessons->leads, hpt_lead, i);
        g_autoptr(hpt_sequence) best = NULL;
        for (guint j = 0; !lead->with && !has_trace(session, lead->behaviour) && j < books->len;
             j++) {
            hpt_rulebook *book = books->pdata[j];
            hpt_sequence *sequence =
                !best || book->count < best->book->count ? sequence_for(book, lead) : NULL;
            if (sequence) {
                hpt_sequence_free(best);
                best = sequence;
            }
        }
        if (best && !(session->options.fail_fast && hpt_results_have_findings(session->results)))
            hpt_open_campaign_with(session, best);
    }
}
