#include "resources/cleanup/lost_creates.h"

#include "resources/ownership/ownership.h"
#include "resources/ownership/traits.h"

/* Of the items of a list that hides names, so many are read one by one. */
#define MOST_READS 200

static bool hides_names(const json_t *entry, const json_t *item)
{
    const json_t *fields = hpt_json_at(entry, "/find/named_in");
    for (size_t i = 0; i < json_array_size(fields); i++)
        if (json_object_get(item, hpt_json_text(json_array_get(fields, i), "")))
            return false;
    return json_array_size(fields) && json_is_object(item) && hpt_json_at(entry, "/look/read");
}

static bool was_listed_before(hpt_target *target, const json_t *entry, const json_t *item)
{
    HPT_HOLDINGS_LOCKED(target);
    return hpt_json_contains(hpt_habits_of(target, entry)->foreign, item);
}

/* The list (new), in which each new item that shows no name is as a read shows it. */
static json_t *list_in_full(hpt_target *target, const json_t *entry)
{
    json_auto_t *listed = hpt_look_at_list(target, entry, HPT_LOOK_FOR_LEFTOVERS);
    hpt_result list = hpt_result_of(listed);
    size_t reads = 0;
    for (size_t i = 0; i < json_array_size(list.items) && reads <= MOST_READS; i++) {
        json_t *item = json_array_get(list.items, i), *id = hpt_listed_id(entry, item);
        if (!id || !hides_names(entry, item) || was_listed_before(target, entry, item))
            continue;
        json_auto_t *its = hpt_entry_with_id(entry, id), *read = NULL;
        hpt_look(target, its, &read);
        json_object_update_missing(item, read);
        reads++;
    }
    list.whole &= reads <= MOST_READS;
    return reads > MOST_READS ? hpt_observation(list) : json_incref(listed);
}

static const json_t *listing_for(hpt_target *target, const json_t *entry, json_t *listings,
                                 bool anew)
{
    const json_t *look = json_object_get(entry, "look");
    g_autofree char *key = hpt_json_dump(look ? look : entry);
    if (anew)
        json_object_del(listings, key);
    if (!json_object_get(listings, key))
        json_object_set_new(listings, key, list_in_full(target, entry));
    return json_object_get(listings, key);
}

/* Whether a holding's instance has given way to this item at its address. */
static bool is_superseded(const hpt_holding *holding, const json_t *item)
{
    return holding->hold == HPT_HOLD_GONE ||
           (holding->may_have_gone && hpt_entry_is_described(holding->entry) &&
            hpt_sight_of(holding->entry, item) == HPT_SIGHT_OTHER);
}

/* A holding at the address of a listed item's entry: one that is superseded, or one that is not. */
static bool has_holding(const GPtrArray *all, const json_t *entry, const json_t *item,
                        bool superseded)
{
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        const json_t *its = each->entry;
        if (!hpt_entry_is_search(its) &&
            hpt_same_id(hpt_json_at(its, "/look/id"), hpt_json_at(entry, "/look/id")) &&
            hpt_json_equal(hpt_json_at(its, "/look/list"), hpt_json_at(entry, "/look/list")) &&
            hpt_json_equal(hpt_json_at(its, "/look/list_params"),
                           hpt_json_at(entry, "/look/list_params")) &&
            is_superseded(each, item) == superseded)
            return true;
    }
    return false;
}

/* Somebody else's item may show a name of ours, as that of its neighbour or its latest child. */
static bool only_mentions_us(const json_t *entry, const json_t *item)
{
    const json_t *fields = hpt_json_at(entry, "/find/named_in");
    bool has_own_name = false;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *shown = json_object_get(item, hpt_json_text(json_array_get(fields, i), ""));
        if (hpt_carries_namespace(shown, hpt_json_text(entry, "/run")))
            return false;
        has_own_name |= shown != NULL;
    }
    return has_own_name;
}

static bool has_our_name(const json_t *entry, const json_t *item)
{
    if (hpt_entry_is_described(entry))
        return hpt_carries_namespace(item, hpt_json_text(entry, "/run")) &&
               !only_mentions_us(entry, item);
    const json_t *name = hpt_json_at(entry, "/find/name");
    return name && hpt_json_equal(hpt_json_at(item, hpt_json_text(entry, "/find/name_at")), name);
}

/* Whether an item may be what a create without a name made. With nothing to compare, any may. */
static bool fits(const hpt_holding *search, const json_t *item)
{
    const json_t *sent = hpt_json_at(search->entry, "/find/sent");
    bool is_unlikely =
        search->refused || (json_is_true(hpt_json_at(search->entry, "/find/invalid")) &&
                            (!search->accepted || search->is_from_sweep));
    hpt_match match = hpt_item_match(item, sent);
    return sent && (match == HPT_MATCH_SAME || (match == HPT_MATCH_UNKNOWN && !is_unlikely));
}

static bool is_suspect(const hpt_holding *search, const json_t *item, const json_t *id)
{
    const json_t *before = hpt_json_at(search->entry, "/find/before");
    return before && fits(search, item) && !hpt_json_contains(before, id);
}

static hpt_holding *holding_for(const hpt_holding *search, json_t *item, json_t *id, bool is_ours)
{
    json_auto_t *known = hpt_entry_with_id(search->entry, id);
    json_auto_t *entry = has_our_name(search->entry, item)
                             ? json_incref(known)
                             : hpt_entry_showing(known, search->resource, item);
    if (!is_ours)
        json_object_set_new(entry, "suspected", json_true());
    else if (hpt_entry_is_described(entry))
        json_object_set(entry, "named", hpt_marked_field(item, hpt_json_text(entry, "/run")));
    hpt_holding *holding = hpt_holding_new(entry, is_ours ? HPT_HOLD_OURS : HPT_HOLD_SUSPECTED);
    holding->resource = search->resource;
    holding->parent = search->parent;
    holding->last = json_incref(item);
    holding->accepted = holding->seen = true;
    holding->is_from_sweep = search->is_from_sweep;
    return holding;
}

/* Returns whether any item was ours or suspect, and had no holding. */
static bool add_found(hpt_target *target, const hpt_holding *search, const json_t *items,
                      GPtrArray *all)
{
    guint count = all->len;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i), *id = hpt_listed_id(search->entry, item);
        bool is_ours =
            has_our_name(search->entry, item) ||
            (hpt_is_nested(search) && fits(search, item) && hpt_may_write(target, search->parent));
        if (!id || !(is_ours || is_suspect(search, item, id)) ||
            (hpt_json_at(search->entry, "/look/marked") && hpt_shows_mark(search->entry, item)))
            continue;
        hpt_holding *holding = holding_for(search, item, id, is_ours);
        if (has_holding(all, holding->entry, item, false) ||
            (!is_ours && hpt_is_held(target, search->resource, id))) {
            hpt_holding_free(holding);
            continue;
        }
        /* A list that lags still has what was deleted, whose id may be somebody else's by now. */
        if (is_ours && has_holding(all, holding->entry, item, true)) {
            holding->hold = HPT_HOLD_DOUBTED;
            holding->may_have_gone = true;
        }
        if (!search->is_from_sweep)
            hpt_write_down(target, holding->entry);
        if (holding->parent)
            g_ptr_array_add(holding->parent->dependents, holding);
        g_ptr_array_add(all, holding);
    }
    return all->len > count;
}

/* Whether a list has what this very create sent. */
static bool shows_its_own(const hpt_holding *search, const json_t *items)
{
    const char *run = hpt_json_text(search->entry, "/run");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        bool is_marked = hpt_carries_namespace(item, run);
        if (is_marked               ? !hpt_has_another_name(item, search->sent, run)
            : hpt_is_nested(search) ? fits(search, item)
                                    : is_suspect(search, item, hpt_listed_id(search->entry, item)))
            return true;
    }
    return false;
}

/* The list (borrowed), once what the create may have made has had time to show in it. */
static const json_t *await_listing(hpt_target *target, const hpt_holding *search, json_t *listings)
{
    const json_t *listed = listing_for(target, search->entry, listings, false);
    if (!search->resource || search->refused || search->gave_id)
        return listed;
    hpt_target aside = {target->scope, .cleaning_up = true};
    hpt_wait wait = {"cleanup"};
    while (hpt_result_of(listed).whole && !shows_its_own(search, hpt_result_of(listed).items) &&
           hpt_wait_for_sight(&aside, search, &wait, search->failed ? 0 : hpt_patience_for(search)))
        listed = listing_for(target, search->entry, listings, true);
    hpt_target_clear(&aside);
    return listed;
}

/* Why a search that found nothing has not shown that there is nothing (new), or NULL. */
static char *doubt_of(hpt_target *target, const hpt_holding *search, const json_t *listed)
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
    if (hpt_list_is_cut(target, search->entry, listed))
        return g_strdup_printf("its id is not known, and its list stops at %zu items",
                               json_array_size(list.items));
    if (hpt_json_at(search->entry, "/look/search") && !json_array_size(list.items) &&
        !search->failed)
        return g_strdup(
            "it may have been made, but its id is not known and a search shows nothing");
    if (search->deferred && !search->gave_id && !shows_its_own(search, list.items))
        return g_strdup(HPT_YET_TO_APPEAR);
    bool can_tell = hpt_entry_is_described(search->entry)
                        ? !json_object_get(find, "sent") || json_object_get(find, "before")
                        : json_object_get(find, "name") != NULL;
    return can_tell || !json_array_size(list.items) ||
                   (hpt_is_nested(search) && hpt_may_write(target, search->parent))
               ? NULL
               : g_strdup("its id is not known, and nothing tells it from the others in its list");
}

/* Whether the id that its create gave is reported already. */
static bool is_reported_by_id(const hpt_holding *search, const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (each->search == search && search->accepted && each->trouble &&
            each->hold != HPT_HOLD_GONE)
            return true;
    }
    return false;
}

/* Whether an item of ours has its id from the update after which an instance was missed. */
static bool shows_renamed(const hpt_holding *search, const json_t *items)
{
    const char *field;
    json_t *text;
    json_object_foreach (json_object_get(search->entry, "body"), field, text)
        if (has_our_name(search->entry, hpt_listed_item(search->entry, items, text)))
            return true;
    return false;
}

void hpt_search(hpt_target *target, hpt_holding *search, GPtrArray *all, json_t *listings)
{
    const json_t *listed = await_listing(target, search, listings);
    search->was_searched = true;
    const json_t *items = hpt_result_of(listed).items;
    if (add_found(target, search, items, all) || shows_renamed(search, items))
        g_clear_pointer(&search->trouble, g_free);
    else if (!search->trouble && !is_reported_by_id(search, all))
        search->trouble = doubt_of(target, search, listed);
    search->hold = search->trouble ? search->hold : HPT_HOLD_GONE;
}
