/* Views and synonyms, and what a view does to a list of hits. */
#include "sandbox/handlers.h"

#define SELECT_VIEWS "SELECT id, context, trigger, pins, exclusions, created_at FROM views "

json_t *hpt_sb_views(hpt_db *db, const char *name)
{
    return hpt_db_rows(db, SELECT_VIEWS "WHERE index_name = ?", "s", name);
}

static json_t *find_view(hpt_db *db, const char *name, const char *context, json_t *key)
{
    return hpt_db_row(db, SELECT_VIEWS "WHERE index_name = ? AND context = ? AND key = ?", "ssO",
                      name, context, key);
}

static json_t *key_of(const hpt_sb_call *call, const json_t *trigger)
{
    return call->dialect->exact_triggers ? hpt_json_ref(trigger) : hpt_sb_normalise(trigger);
}

/* Where the edge keeps a view: by the index's own number, since names come back. */
static json_t *edge_place(const hpt_sb_call *call, const char *context, const json_t *trigger)
{
    return json_pack("[Oso]", hpt_sb_get(call->index, "seq"), context, key_of(call, trigger));
}

/* Removes the document with this id from a list and returns it (new), or NULL. */
static json_t *take(json_t *documents, const json_t *id)
{
    size_t i;
    json_t *document;
    json_array_foreach (documents, i, document) {
        if (hpt_json_equal(json_object_get(document, "_id"), id)) {
            json_incref(document);
            json_array_remove(documents, i);
            return document;
        }
    }
    return NULL;
}

/* Takes the pinned documents out of a list, as [position, which pin, document] in rising order. */
static json_t *take_pinned(json_t *documents, const json_t *pins)
{
    json_auto_t *pinned = json_array();
    size_t i;
    json_t *pin;
    json_array_foreach (pins, i, pin) {
        json_t *document = take(documents, hpt_sb_get(pin, "document_id"));
        if (document)
            json_array_append_new(pinned,
                                  json_pack("[IIo]", (json_int_t)hpt_sb_count(pin, "position", 1),
                                            (json_int_t)i, document));
    }
    return hpt_json_sorted(pinned);
}

void hpt_sb_merchandise(hpt_sb_call *call, const char *context, const json_t *trigger,
                        json_t *documents)
{
    json_auto_t *place = edge_place(call, context, trigger);
    json_auto_t *view =
        find_view(hpt_sb_lagging(call->stack), call->name, context, json_array_get(place, 2));
    if (!view)
        view = hpt_sb_left_copy(call->stack, "deleted-view-still-applies", place);
    size_t i;
    json_t *id, *taken;
    if (!hpt_sb_bug(call->stack, "exclusions-never-reach-search"))
        json_array_foreach (hpt_sb_get(view, "exclusions"), i, id)
            json_decref(take(documents, id));
    json_auto_t *pinned = take_pinned(documents, hpt_sb_get(view, "pins"));
    size_t first = hpt_sb_bug(call->stack, "pins-count-from-zero") ? 0 : 1;
    json_array_foreach (pinned, i, taken) {
        size_t at = (size_t)json_integer_value(json_array_get(taken, 0)) - first;
        json_array_insert(documents, MIN(at, json_array_size(documents)), json_array_get(taken, 2));
    }
}

static bool list_views(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "results", hpt_sb_views(call->db, call->name));
}

static bool repeats(const json_t *pins, const char *pointer)
{
    json_auto_t *values = hpt_json_pluck(pins, pointer);
    json_auto_t *sorted = hpt_json_sorted(values);
    for (size_t i = 1; i < json_array_size(sorted); i++)
        if (hpt_json_equal(json_array_get(sorted, i - 1), json_array_get(sorted, i)))
            return true;
    return false;
}

static bool save_view(hpt_sb_call *call)
{
    json_auto_t *view = json_pack("{sss[]s[]}", "context", "search", "pins", "exclusions");
    json_object_update(view, call->body);
    json_t *trigger = hpt_sb_get(view, "trigger"), *pins = hpt_sb_get(view, "pins");
    const char *context = hpt_json_text(view, "/context");
    if (!call->dialect->clashing_pins_accepted &&
        (repeats(pins, "/document_id") || repeats(pins, "/position")))
        return hpt_sb_refuse(call, 400, "pins: two share a document or a position");
    json_auto_t *key = hpt_sb_bug(call->stack, "view-trigger-not-normalised")
                           ? json_incref(trigger)
                           : key_of(call, trigger);
    hpt_db_write(call->db,
                 "INSERT INTO views VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                 " ON CONFLICT (index_name, context, key) DO UPDATE SET trigger = excluded.trigger,"
                 " pins = excluded.pins, exclusions = iif(?, exclusions, excluded.exclusions)",
                 "IsosOOOOob", ++call->stack->serial, call->name, hpt_sb_new_id(), context, key,
                 trigger, pins, hpt_sb_get(view, "exclusions"), hpt_sb_timestamp(call->stack),
                 hpt_sb_bug(call->stack, "view-save-keeps-old-exclusions"));
    return hpt_sb_answer(call, 200, find_view(call->db, call->name, context, key));
}

static bool delete_view(hpt_sb_call *call)
{
    json_t *id = hpt_sb_get(call->path, "view_id");
    json_auto_t *view =
        hpt_db_row(call->db, SELECT_VIEWS "WHERE index_name = ? AND id = ?", "sO", call->name, id);
    if (!view)
        return hpt_sb_answer_deleted(call, call->dialect->missing_delete_succeeds.view, "view");
    hpt_db_write(call->db, "DELETE FROM views WHERE id = ?", "O", id);
    json_auto_t *place =
        edge_place(call, hpt_json_text(view, "/context"), hpt_sb_get(view, "trigger"));
    hpt_sb_leave_copy(call->stack, "deleted-view-still-applies", place, view);
    return hpt_sb_answer(call, 204, NULL);
}

static bool get_synonyms(hpt_sb_call *call)
{
    return hpt_sb_answer_list(call, "groups", json_incref(hpt_sb_get(call->index, "synonyms")));
}

static bool save_synonyms(hpt_sb_call *call)
{
    json_t *groups = hpt_sb_get(call->body, "groups");
    if (json_array_size(groups) || !hpt_sb_bug(call->stack, "synonyms-cannot-be-cleared"))
        hpt_db_write(call->db, "UPDATE indexes SET synonyms = ? WHERE name = ?", "Os", groups,
                     call->name);
    return hpt_sb_answer_list(call, "groups", json_incref(groups));
}

const hpt_sb_handler hpt_sb_merchandising_handlers[] = {
    {"list_views", list_views, HPT_SB_LIVE},       {"save_view", save_view, HPT_SB_LIVE},
    {"delete_view", delete_view, HPT_SB_LIVE},     {"get_synonyms", get_synonyms, HPT_SB_LIVE},
    {"save_synonyms", save_synonyms, HPT_SB_LIVE}, {NULL},
};
