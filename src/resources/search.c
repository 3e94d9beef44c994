#include "resources/search.h"

#include "resources/look.h"

static const json_t *listing_for(hpt_target *target, const json_t *entry, json_t *listings)
{
    const json_t *look = json_object_get(entry, "look");
    g_autofree char *key = hpt_json_dump(look ? look : entry);
    if (!json_object_get(listings, key))
        json_object_set_new(listings, key, hpt_look_at_list(target, entry, true));
    return json_object_get(listings, key);
}

static hpt_holding *holding_with(const GPtrArray *all, const json_t *entry)
{
    for (guint i = 0; i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        const json_t *its = each->entry;
        if (!hpt_entry_is_search(its) && each->hold != HPT_HOLD_GONE &&
            hpt_same_id(hpt_json_at(its, "/look/id"), hpt_json_at(entry, "/look/id")) &&
            hpt_json_equal(hpt_json_at(its, "/look/list"), hpt_json_at(entry, "/look/list")) &&
            hpt_json_equal(hpt_json_at(its, "/look/list_params"),
                           hpt_json_at(entry, "/look/list_params")))
            return each;
    }
    return NULL;
}

static hpt_hold hold_on(const hpt_holding *search, const json_t *item, const json_t *id)
{
    const json_t *entry = search->entry;
    const json_t *find = json_object_get(entry, "find"), *sent = json_object_get(find, "sent"),
                 *before = json_object_get(find, "before");
    if (hpt_entry_is_described(entry)
            ? hpt_carries_namespace(item, hpt_json_text(entry, "/run"))
            : hpt_json_equal(hpt_json_at(item, hpt_json_text(find, "/name_at")),
                             json_object_get(find, "name")))
        return HPT_HOLD_OURS;
    bool fits = json_object_size(sent) ? hpt_item_shows(item, sent) : !search->refused;
    return before && fits && !hpt_json_contains(before, id) ? HPT_HOLD_SUSPECTED : HPT_HOLD_GONE;
}

/* Returns whether any item was ours or suspect. */
static bool add_found(hpt_target *target, const hpt_holding *search, const json_t *items,
                      GPtrArray *all)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i), *id = hpt_listed_id(search->entry, item);
        hpt_hold hold = id ? hold_on(search, item, id) : HPT_HOLD_GONE;
        json_auto_t *entry = hold == HPT_HOLD_GONE ? NULL : hpt_entry_with_id(search->entry, id);
        if (!entry || holding_with(all, entry))
            continue;
        hpt_holding *holding = hpt_holding_new(entry, hold);
        holding->resource = search->resource;
        holding->parent = search->parent;
        holding->last = json_incref(item);
        holding->accepted = holding->seen = found = true;
        if (hold == HPT_HOLD_SUSPECTED)
            json_object_update_new(entry,
                                   json_pack("{s:b, s:O}", "suspected", true, "shown", item));
        else if (hpt_entry_is_described(entry))
            json_object_set(entry, "named", hpt_marked_field(item, hpt_json_text(entry, "/run")));
        if (!search->is_from_sweep)
            hpt_write_down(target, entry);
        holding->is_from_sweep = search->is_from_sweep;
        g_ptr_array_add(all, holding);
    }
    return found;
}

/* Why a search that found nothing has not shown that there is nothing (new), or NULL. */
static char *doubt_of(const hpt_holding *search, const json_t *listed)
{
    const json_t *find = json_object_get(search->entry, "find");
    hpt_result list = hpt_result_of(listed);
    if (search->refused || hpt_not_found(listed))
        return NULL;
    if (!listed)
        return g_strdup("it may have been made, but its id is not known and no list could be read");
    if (!list.items)
        return g_strdup_printf("its id is not known, and its list answered %d", hpt_status(listed));
    if (!list.whole)
        return g_strdup("its id is not known, and its list could not be read to the end");
    bool can_tell = !json_object_get(find, "sent") || json_object_get(find, "before");
    return can_tell || !json_array_size(list.items)
               ? NULL
               : g_strdup("its id is not known, and nothing tells it from the others in its list");
}

void hpt_search(hpt_target *target, hpt_holding *search, GPtrArray *all, json_t *listings)
{
    const json_t *listed = listing_for(target, search->entry, listings);
    if (add_found(target, search, hpt_result_of(listed).items, all))
        g_clear_pointer(&search->trouble, g_free);
    else if (!search->trouble)
        search->trouble = doubt_of(search, listed);
    search->hold = search->trouble ? search->hold : HPT_HOLD_GONE;
}
