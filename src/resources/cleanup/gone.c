#include "resources/cleanup/gone.h"

#include "resources/ownership/ownership.h"

bool hpt_delete_was_carried_out(const hpt_holding *holding)
{
    return hpt_is_2xx(holding->status) || holding->status == 404 || holding->status == 410;
}

/* Whether a delete has changed a flag or a state of the instance, as a soft delete does. */
static bool is_marked_as_deleted(const hpt_holding *holding, const json_t *item)
{
    const char *name;
    json_t *before;
    json_object_foreach (holding->last, name, before) {
        const json_t *now = json_object_get(item, name);
        bool is_state = json_is_boolean(before) || json_is_null(before) ||
                        (json_is_string(before) && !strpbrk(json_string_value(before), HPT_DIGITS));
        if (now && is_state && !json_object_get(holding->sent, name) &&
            !hpt_json_equal(before, now))
            return true;
    }
    return hpt_shows_mark(holding->entry, item);
}

static bool is_off_its_list(hpt_target *target, const hpt_holding *holding)
{
    json_auto_t *listed = hpt_look_at_list(target, holding->entry, HPT_LOOK_FOR_PROOF);
    hpt_result list = hpt_result_of(listed);
    return list.whole &&
           !hpt_listed_item(holding->entry, list.items, hpt_json_at(holding->entry, "/look/id"));
}

static bool went_with_parent(const hpt_holding *holding)
{
    return holding->parent && holding->parent->hold == HPT_HOLD_GONE &&
           !(holding->resource && holding->resource->orphans);
}

/* With no delete, absence may only mean that the id is wrong. */
static bool absence_counts(const hpt_holding *holding)
{
    if (went_with_parent(holding))
        return true;
    return !hpt_is_yet_to_appear(holding) &&
           (json_object_get(holding->entry, "operation") || holding->seen || !holding->accepted ||
            holding->may_have_gone);
}

/* Something is at the address of an instance whose delete was carried out. */
static bool is_gone_in_spite_of(hpt_target *target, hpt_holding *holding, hpt_sight sight,
                                const json_t *item)
{
    if (sight == HPT_SIGHT_OTHER || is_marked_as_deleted(holding, item) ||
        is_off_its_list(target, holding))
        return true;
    hpt_set_trouble(holding,
                    g_strdup_printf("it can still be read, though its delete %s",
                                    holding->deleted ? "was accepted" : "did not find it"));
    json_auto_t *later = NULL;
    sight = hpt_look_until(target, holding, true, &later);
    return hpt_shows_gone(holding->entry, sight, later);
}

bool hpt_is_gone(hpt_target *target, hpt_holding *holding)
{
    bool deleted = holding->deleted || hpt_delete_was_carried_out(holding),
         has_delete = json_object_get(holding->entry, "operation");
    if (hpt_entry_is_search(holding->entry) || (!has_delete && hpt_is_nested(holding)))
        return went_with_parent(holding);
    if (!hpt_entry_is_described(holding->entry))
        return deleted;

    json_auto_t *item = NULL;
    hpt_sight sight = hpt_look(target, holding->entry, &item);
    if (sight == HPT_SIGHT_NONE)
        return deleted || holding->refused || went_with_parent(holding);
    if (sight == HPT_SIGHT_ABSENT)
        return absence_counts(holding);
    if (sight == HPT_SIGHT_UNCLEAR && went_with_parent(holding))
        return true;
    if (holding->hold == HPT_HOLD_SUSPECTED)
        return hpt_shows_gone(holding->entry, sight, item);
    if (deleted)
        return is_gone_in_spite_of(target, holding, sight, item);
    if (hpt_shows_mark(holding->entry, item))
        return true;
    /* This also leaves in its entry what a sweep is to know it by. */
    return hpt_owner_by_sight(target, holding, sight, item) == HPT_OWNER_OTHER;
}
