#include "resources/ownership/ownership.h"

#include "resources/ownership/traits.h"
#include "resources/requests/address.h"

#include <math.h>

/* How long a replica may take to show a write, where the description gives no lag. */
#define PATIENCE_SECONDS 2.0
#define MOST_WAITS_IN_VAIN 2

void hpt_remember_as(hpt_target *target, hpt_holding *holding, const json_t *item)
{
    if (!holding->resource || hpt_entry_is_unique(holding->entry))
        return;
    if (!hpt_carries_namespace(item, hpt_holding_run(holding)))
        hpt_holding_set_entry(target, holding,
                              hpt_entry_showing(holding->entry, holding->resource, item));
    else if (json_object_get(holding->entry, "shown"))
        hpt_holding_set_entry(target, holding, hpt_entry_with(holding->entry, "shown", NULL));
}

/* A path may take another number than the one called the id, and so lead to another instance. */
static bool shows_another_id(const hpt_holding *holding, const json_t *item)
{
    const json_t *id = json_is_object(item) ? hpt_listed_id(holding->entry, item) : NULL;
    return holding->id_in_body && id && !hpt_same_id(id, hpt_address_id(holding->address));
}

/* Whose is something that has no namespace, at an address that was never shown to be ours. */
static hpt_owner owner_of_unproven(const hpt_holding *holding, hpt_habits *habits, hpt_sight sight,
                                   const json_t *item)
{
    if (!holding->accepted)
        return sight == HPT_SIGHT_OTHER ? HPT_OWNER_OTHER : HPT_OWNER_UNKNOWN;
    bool renamed = hpt_has_another_name(item, holding->sent, hpt_holding_run(holding));
    if ((renamed && holding->echoed) || (hpt_shows_mark(holding->entry, item) && !habits->ids_work))
        return HPT_OWNER_OTHER;
    bool was_named = hpt_carries_namespace(holding->sent, hpt_holding_run(holding));
    if (shows_another_id(holding, item))
        return was_named ? HPT_OWNER_OTHER : HPT_OWNER_UNKNOWN;
    habits->hides_namespace |= was_named;
    /* A wrong id may lead to an instance that the list leaves out. */
    if (!was_named && !habits->ids_work && hpt_has_other_words(item, holding->last))
        return HPT_OWNER_UNKNOWN;
    if (holding->is_new)
        return HPT_OWNER_US;
    if (renamed ||
        hpt_listed_item(holding->entry, habits->foreign, hpt_address_id(holding->address)))
        return HPT_OWNER_OTHER;
    return holding->said_new ? HPT_OWNER_US : HPT_OWNER_UNKNOWN;
}

/* The same at an address that was ours. */
static hpt_owner owner_of_doubted(const hpt_holding *holding, const hpt_habits *habits,
                                  hpt_sight sight, const json_t *item)
{
    const json_t *entry = holding->entry;
    /* A machine's own undo says nothing of what its instance looks like. */
    if (!hpt_entry_is_described(entry))
        return HPT_OWNER_UNKNOWN;
    /* That says nothing of what a reseed has done since. */
    if (habits->reuse == HPT_REUSE_NEVER && !holding->is_from_sweep)
        return HPT_OWNER_US;
    if (sight == HPT_SIGHT_OTHER)
        return holding->may_have_gone ? HPT_OWNER_OTHER : HPT_OWNER_UNKNOWN;
    if (holding->deleted)
        return sight == HPT_SIGHT_UNCLEAR ? HPT_OWNER_OTHER : HPT_OWNER_UNKNOWN;
    bool is_same =
        sight == HPT_SIGHT_ALIKE
            ? !(holding->is_from_sweep && json_object_get(entry, "vague"))
            : !holding->may_have_gone &&
                  hpt_item_match(item, json_object_get(entry, "created")) == HPT_MATCH_SAME;
    return is_same ? HPT_OWNER_US : HPT_OWNER_UNKNOWN;
}

static hpt_owner owner_of(const hpt_holding *holding, hpt_habits *habits, hpt_sight sight,
                          const json_t *item)
{
    if (sight == HPT_SIGHT_OURS || holding->hold == HPT_HOLD_OURS)
        return HPT_OWNER_US;
    if (holding->hold == HPT_HOLD_GONE)
        return HPT_OWNER_OTHER;
    return holding->hold == HPT_HOLD_UNPROVEN ? owner_of_unproven(holding, habits, sight, item)
                                              : owner_of_doubted(holding, habits, sight, item);
}

hpt_owner hpt_owner_by_sight(hpt_target *target, hpt_holding *holding, hpt_sight sight,
                             json_t *item)
{
    HPT_HOLDINGS_LOCKED(target);
    hpt_habits *habits = hpt_habits_of(target, holding->entry);
    if (sight == HPT_SIGHT_NONE || holding->hold == HPT_HOLD_SUSPECTED)
        return HPT_OWNER_UNKNOWN;
    if (sight == HPT_SIGHT_ABSENT) {
        /* In a race, another step may be bringing it back. */
        if (holding->deleted && !target->racing)
            holding->hold = HPT_HOLD_GONE;
        else if (holding->deleted || holding->hold == HPT_HOLD_OURS)
            holding->hold = HPT_HOLD_DOUBTED;
        return HPT_OWNER_NOBODY;
    }
    hpt_owner owner = owner_of(holding, habits, sight, item);
    bool is_unprovable =
        owner == HPT_OWNER_UNKNOWN && holding->accepted && holding->hold == HPT_HOLD_UNPROVEN;
    habits->unprovable += is_unprovable - holding->is_unprovable;
    holding->is_unprovable = is_unprovable;
    if (owner == HPT_OWNER_OTHER && holding->seen)
        habits->reuse = HPT_REUSE_SEEN;
    if (owner != HPT_OWNER_US)
        return owner;
    /* What a read shows after a delete, or beside one, is no reason to trust the id again. */
    if (holding->deleted ||
        (holding->may_have_gone && (target->racing || hpt_shows_mark(holding->entry, item)))) {
        holding->hold = HPT_HOLD_DOUBTED;
        return owner;
    }
    habits->ids_work |= holding->accepted;
    holding->hold = HPT_HOLD_OURS;
    holding->seen = true;
    holding->may_have_gone = false;
    hpt_end_search(target, holding);
    /* In a race, what it shows may be about to change. */
    if (holding->updates_under_way)
        return owner;
    /* It shows its update where it was, so that did not rename it. */
    if (hpt_item_match(item, holding->update) == HPT_MATCH_SAME)
        g_clear_pointer(&holding->update, hpt_json_free);
    json_decref(holding->last);
    holding->last = json_incref(item);
    hpt_remember_as(target, holding, item);
    return owner;
}

double hpt_patience_for(const hpt_holding *holding)
{
    if (holding->status == 202 || (holding->deferred && !holding->status))
        return INFINITY;
    return MAX(PATIENCE_SECONDS, holding->resource ? holding->resource->lag : 0);
}

bool hpt_wait_for_sight(hpt_target *aside, const hpt_holding *holding, hpt_wait *wait,
                        double patience)
{
    json_auto_t *entry = hpt_holding_entry(aside, holding);
    hpt_habits *habits = hpt_habits_of(aside, entry);
    int *in_vain = hpt_entry_is_search(entry) ? &habits->searches_in_vain : &habits->waits_in_vain;
    bool lags = holding->resource && (double)wait->waited < holding->resource->lag * G_USEC_PER_SEC,
         is_late = (double)wait->waited >= patience * G_USEC_PER_SEC;
    if ((lags || (!is_late && g_atomic_int_get(in_vain) < MOST_WAITS_IN_VAIN)) &&
        hpt_poll(aside, wait))
        return true;
    g_atomic_int_add(in_vain, patience > 0);
    aside->waiting_view = NULL;
    return false;
}

hpt_sight hpt_look_until(hpt_target *target, hpt_holding *holding, bool gone, json_t **item)
{
    json_auto_t *entry = hpt_holding_entry(target, holding);
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up};
    hpt_wait wait = {"cleanup"};
    hpt_sight sight = hpt_look(target, entry, item);
    while (sight != HPT_SIGHT_NONE &&
           (gone ? !hpt_shows_gone(entry, sight, *item) : sight == HPT_SIGHT_ABSENT) &&
           hpt_wait_for_sight(&aside, holding, &wait, hpt_patience_for(holding))) {
        json_decref(*item);
        sight = hpt_look(target, entry, item);
    }
    hpt_target_clear(&aside);
    return sight;
}

void hpt_confirm_in_list(hpt_target *target, hpt_holding *holding)
{
    json_auto_t *entry = hpt_holding_entry(target, holding), *listed = NULL;
    hpt_target aside = {target->scope};
    hpt_wait wait = {"cleanup"};
    /* One with a name has another proof, and is not waited for. */
    double patience = json_object_get(entry, "named") ? 0 : hpt_patience_for(holding);
    bool is_listed;
    do {
        json_decref(listed);
        listed = hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF);
        is_listed =
            hpt_listed_item(entry, hpt_result_of(listed).items, hpt_address_id(holding->address));
    } while (!is_listed && hpt_wait_for_sight(&aside, holding, &wait, patience));
    hpt_target_clear(&aside);
    if (is_listed)
        return;
    HPT_HOLDINGS_LOCKED(target);
    holding->is_new = holding->said_new = false;
    hpt_habits_of(target, entry)->list_was_cut |= hpt_list_may_be_cut(target, entry, listed);
}

bool hpt_keeps_its_address(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return hpt_entry_is_unique(holding->entry) ||
           (holding->hold != HPT_HOLD_UNPROVEN && !holding->is_from_sweep &&
            hpt_habits_of(target, holding->entry)->reuse == HPT_REUSE_NEVER);
}

/* Whether it was made and has not shown yet. */
static bool is_coming(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->accepted && !holding->seen && !holding->may_have_gone &&
           holding->hold != HPT_HOLD_OURS;
}

/* Whether a replica may still show it, while its id is already somebody else's. */
static bool is_going(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->deleted && holding->hold != HPT_HOLD_GONE &&
           !hpt_keeps_its_address(target, holding) && !hpt_client_of(target)->settings.disposable;
}

hpt_owner hpt_owner_now(hpt_target *target, hpt_holding *holding)
{
    json_auto_t *entry = hpt_holding_entry(target, holding), *item = NULL;
    bool going = is_going(target, holding);
    hpt_sight sight = going || is_coming(target, holding)
                          ? hpt_look_until(target, holding, going, &item)
                          : hpt_look(target, entry, &item);
    return hpt_owner_by_sight(target, holding, sight, item);
}

static hpt_hold hold_of(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->hold;
}

bool hpt_may_write(hpt_target *target, hpt_holding *holding)
{
    if (!holding)
        return false;
    json_auto_t *entry = hpt_holding_entry(target, holding);
    hpt_hold hold = hold_of(target, holding);
    if (hpt_is_nested(holding))
        return hpt_may_write(target, holding->parent);
    if (hold == HPT_HOLD_OURS || hpt_entry_is_unique(entry))
        return true;
    /* Between a look and a write, somebody else may be given a free id. */
    hpt_owner owner = hpt_owner_now(target, holding);
    return owner == HPT_OWNER_US ||
           (owner == HPT_OWNER_NOBODY && hpt_keeps_its_address(target, holding));
}

bool hpt_may_delete_in_race(hpt_target *target, hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    g_autoptr(GPtrArray) all = hpt_holding_with_dependents(holding);
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (each->address && each->accepted && !hpt_is_nested(each) &&
            !hpt_keeps_its_address(target, each))
            return false;
    }
    return true;
}

json_t *hpt_leave_unsent(hpt_target *target, const hpt_operation *operation, const char *danger)
{
    if (!target->scope->learning)
        hpt_session_warn(target->scope->session,
                         "%s was not sent in a case where %s; --disposable allows it",
                         operation->label, danger);
    hpt_target_explain(target, NULL, "%s; pass --disposable to allow it", danger);
    target->left_out |= !target->gave_up;
    target->gave_up = true;
    return NULL;
}
