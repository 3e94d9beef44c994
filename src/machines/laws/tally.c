#include "machines/laws/tally.h"

#include "machines/laws/machines.h"
#include "machines/laws/table.h"
#include "util/json_edit.h"

/* How many of a rule's steps a law has judged: its own, and those that all laws share. */
static gsize checks_by(const hpt_law *law, const hpt_entry *entry)
{
    const hpt_rule_data *data = entry->rule->data;
    if (data->law || data->plan->aimed)
        return data->law == law ? entry->succeeded : 0;
    if (!entry->reads)
        return law->check_write ? entry->ran : 0;
    bool sees = law->check_instance || law->check_field ||
                (law->check_list && data->part.role == HPT_ROLE_LIST);
    return sees ? entry->succeeded : 0;
}

static void add_book(json_t *tally, const hpt_law *law, const hpt_rulebook *book)
{
    for (const hpt_entry *entry = book->entries; entry < book->entries + book->count; entry++) {
        const hpt_resource *resource = ((const hpt_rule_data *)entry->rule->data)->part.resource;
        if (!entry->ran || !hpt_inference_tries(book->machine->data, law, resource))
            continue;
        hpt_add_once(json_object_get(tally, "resources"), json_string(resource->name));
        json_object_set_new(
            tally, "checks",
            json_integer(hpt_json_int(tally, "/checks") + (json_int_t)checks_by(law, entry)));
    }
}

json_t *hpt_laws_tally(const hpt_session *session)
{
    json_auto_t *laws = json_object();
    for (guint i = 0; i < session->books->len; i++) {
        const hpt_rulebook *book = session->books->pdata[i];
        if (!book->in_campaign || !hpt_machine_is_inferred(book->machine))
            continue;
        HPT_EACH_LAW (law) {
            json_object_update_missing_new(
                laws, json_pack("{s:{s:[], s:i}}", law->id, "resources", "checks", 0));
            add_book(json_object_get(laws, law->id), law, book);
        }
    }
    return json_object_size(laws) ? json_incref(laws) : NULL;
}
