#include "models/marqo/merchandising.h"

#include "models/marqo/text.h"
#include "util/json_edit.h"

const char *hpt_view_context(const json_t *view)
{
    return json_object_get(view, "context") ? hpt_json_text(view, "/context") : "search";
}

/* Past the end if there is no such view. */
static size_t place_of(const json_t *views, const char *context, const char *trigger, bool exact)
{
    size_t place;
    const json_t *view;
    json_array_foreach (views, place, view)
        if (hpt_text_is(view, "/context", context) &&
            (exact ? hpt_text_is(view, "/trigger", trigger)
                   : hpt_same_query(hpt_json_text(view, "/trigger"), trigger)))
            break;
    return place;
}

json_t *hpt_view_for(const json_t *views, const char *context, const char *trigger, bool exact)
{
    return json_array_get(views, place_of(views, context, trigger, exact));
}

bool hpt_triggers_are_exact(const json_t *model)
{
    return hpt_model_knows(model, HPT_TRIGGER_SPELLING, "exact");
}

static bool two_share(const json_t *pins, const char *field)
{
    json_auto_t *distinct = json_array();
    for (size_t i = 0; i < json_array_size(pins); i++)
        hpt_add_once(distinct, json_copy(json_object_get(json_array_get(pins, i), field)));
    return json_array_size(distinct) < json_array_size(pins);
}

bool hpt_pins_clash(const json_t *pins)
{
    return two_share(pins, "document_id") || two_share(pins, "position");
}

int hpt_model_save_view(json_t *model, const char *name, const json_t *view)
{
    json_t *views = hpt_model_part(model, name, "/views");
    bool clash = hpt_pins_clash(json_object_get(view, "pins"));
    if (!views)
        return 404;
    hpt_model_mind_edges(model, HPT_TRIGGER_EDGES, hpt_json_text(view, "/trigger"));
    /* Which of two pins would then win is anybody's guess. */
    if (clash && !hpt_model_knows(model, HPT_CLASHING_PINS, "refused"))
        hpt_model_cannot_say(model);
    if (clash)
        return 400;
    json_array_remove(views,
                      place_of(views, hpt_view_context(view), hpt_json_text(view, "/trigger"),
                               hpt_model_assumes(model, HPT_TRIGGER_SPELLING, "exact")));
    json_t *saved = json_pack("{s:s, s:[], s:[]}", "context", "search", "pins", "exclusions");
    hpt_copy_fields(saved, view, HPT_VIEW_FIELDS);
    json_array_insert_new(views, 0, saved);
    return 200;
}

int hpt_model_delete_view(json_t *model, const char *name, const char *context, const char *trigger)
{
    json_t *views = hpt_model_part(model, name, "/views");
    size_t place = place_of(views, context, trigger, hpt_triggers_are_exact(model));
    return !views ? 404
           : json_array_remove(views, place) == 0
               ? 204
               : hpt_model_delete_missing(model, HPT_DELETE_MISSING_VIEW);
}

int hpt_model_save_synonyms(json_t *model, const char *name, const json_t *groups)
{
    json_t *index = hpt_model_index(model, name);
    if (!index)
        return 404;
    for (size_t i = 0; i < json_array_size(groups); i++)
        for (size_t j = 0; j < json_array_size(json_array_get(groups, i)); j++)
            hpt_model_mind_edges(model, HPT_TRIGGER_EDGES,
                                 hpt_json_text(json_array_get(json_array_get(groups, i), j), ""));
    json_object_set_new(index, "synonyms", json_deep_copy(groups));
    return 200;
}
