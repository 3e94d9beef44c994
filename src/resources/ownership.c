#include "resources/ownership.h"

#include "resources/address.h"

/* How long a replica may take to show a write, where the description gives no lag. */
#define PATIENCE_SECONDS 2.0
#define MOST_WAITS_IN_VAIN 2
#define LONGEST_NAME 64

static const char *run_of(const hpt_holding *holding)
{
    return hpt_json_text(holding->entry, "/run");
}

json_t *hpt_telling_values(const hpt_resource *resource, const json_t *item)
{
    const hpt_operation *create = resource->operations[HPT_ROLE_CREATE];
    const hpt_shape *sent = hpt_object_shape(
        create ? hpt_part_sent(&(hpt_part){create, HPT_ROLE_CREATE, resource}) : NULL);
    json_t *values = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)item, name, value) {
        const hpt_field *field = hpt_shape_field(sent, name);
        bool is_ours = field ? !hpt_shape_of(field->schema)->read_only &&
                                   !hpt_shape_of(field->schema)->write_only
                             : !sent->field_count;
        if (is_ours && !json_is_object(value) && !json_is_array(value) &&
            !g_str_equal(name, resource->id.shown_as))
            json_object_set(values, name, value);
    }
    return values;
}

/* Keeps in the ledger what a sweep would know the instance by. */
static void remember(hpt_target *target, hpt_holding *holding, const json_t *item)
{
    bool shows_itself =
        hpt_entry_is_unique(holding->entry) || hpt_carries_namespace(item, run_of(holding));
    if (holding->resource && !shows_itself)
        hpt_holding_set_entry(
            target, holding,
            hpt_entry_with(holding->entry, "shown", hpt_telling_values(holding->resource, item)));
}

/* Whether an item has some other text where its create sent a name of ours. */
static bool has_another_name(const hpt_holding *holding, const json_t *item)
{
    const char *name;
    json_t *sent;
    json_object_foreach (holding->sent, name, sent) {
        const char *shown = hpt_json_text(json_object_get(item, name), "");
        if (hpt_carries_namespace(sent, run_of(holding)) &&
            !g_str_has_prefix(json_string_value(sent), shown))
            return true;
    }
    return false;
}

/* Whose is something that has no namespace, at an address that was never shown to be ours. */
static hpt_owner owner_of_unproven(const hpt_holding *holding, hpt_habits *habits, hpt_sight sight,
                                   const json_t *item)
{
    if (!holding->accepted)
        return sight == HPT_SIGHT_ALIKE ? HPT_OWNER_UNKNOWN : HPT_OWNER_OTHER;
    bool renamed = has_another_name(holding, item);
    if (renamed && holding->echoed)
        return HPT_OWNER_OTHER;
    habits->hides_namespace |= hpt_carries_namespace(holding->sent, run_of(holding));
    if (holding->is_new)
        return HPT_OWNER_US;
    bool was_there =
        hpt_listed_item(holding->entry, habits->foreign, hpt_address_id(holding->address));
    return renamed || was_there ? HPT_OWNER_OTHER : HPT_OWNER_UNKNOWN;
}

/* The same at an address that was ours. */
static hpt_owner owner_of_doubted(const hpt_holding *holding, const hpt_habits *habits,
                                  hpt_sight sight)
{
    /* A machine's own undo says nothing of what its instance looks like. */
    if (!hpt_entry_is_described(holding->entry))
        return HPT_OWNER_UNKNOWN;
    if (habits->reuse == HPT_REUSE_NEVER)
        return HPT_OWNER_US;
    if (sight == HPT_SIGHT_ALIKE)
        return holding->deleted ? HPT_OWNER_UNKNOWN : HPT_OWNER_US;
    const json_t *shown = json_object_get(holding->entry, "shown");
    return !holding->may_have_gone || (shown && !json_object_size(shown)) ? HPT_OWNER_UNKNOWN
                                                                          : HPT_OWNER_OTHER;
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
        if (holding->hold != HPT_HOLD_UNPROVEN || holding->deleted)
            holding->hold = holding->deleted && !target->racing ? HPT_HOLD_GONE : HPT_HOLD_DOUBTED;
        return HPT_OWNER_NOBODY;
    }
    hpt_owner owner = sight == HPT_SIGHT_OURS || holding->hold == HPT_HOLD_OURS ? HPT_OWNER_US
                      : holding->hold == HPT_HOLD_GONE                          ? HPT_OWNER_OTHER
                      : holding->hold == HPT_HOLD_UNPROVEN
                          ? owner_of_unproven(holding, habits, sight, item)
                          : owner_of_doubted(holding, habits, sight);
    if (owner == HPT_OWNER_OTHER && holding->seen)
        habits->reuse = HPT_REUSE_SEEN;
    /* What a lagging read shows after a delete is no reason to trust the id again. */
    if (owner != HPT_OWNER_US || (target->racing && holding->may_have_gone) || holding->deleted) {
        holding->hold = owner == HPT_OWNER_US ? HPT_HOLD_DOUBTED : holding->hold;
        return owner;
    }
    habits->ids_work |= holding->accepted;
    holding->hold = HPT_HOLD_OURS;
    holding->seen = true;
    holding->may_have_gone = false;
    hpt_end_search(target, holding);
    json_decref(holding->last);
    holding->last = json_incref(item);
    remember(target, holding, item);
    return owner;
}

hpt_sight hpt_look_until(hpt_target *target, hpt_holding *holding, bool gone, json_t **item)
{
    json_auto_t *entry = hpt_holding_entry(target, holding);
    hpt_habits *habits = hpt_habits_of(target, entry);
    double patience = MAX(PATIENCE_SECONDS, holding->resource ? holding->resource->lag : 0);
    hpt_target aside = {target->scope, .cleaning_up = target->cleaning_up};
    hpt_sight sight = hpt_look(target, entry, item);
    for (hpt_wait wait = {"cleanup"}; sight != HPT_SIGHT_NONE &&
                                      (sight == HPT_SIGHT_ABSENT) != gone &&
                                      !(gone && sight == HPT_SIGHT_OTHER);) {
        bool is_late = holding->status != 202 && (double)wait.waited > patience * G_USEC_PER_SEC;
        if (g_atomic_int_get(&habits->waits_in_vain) >= MOST_WAITS_IN_VAIN || is_late ||
            !hpt_poll(&aside, &wait)) {
            g_atomic_int_inc(&habits->waits_in_vain);
            aside.waiting_view = NULL;
            break;
        }
        json_decref(*item);
        sight = hpt_look(target, entry, item);
    }
    hpt_target_clear(&aside);
    return sight;
}

static bool is_awaited(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->hold == HPT_HOLD_UNPROVEN && holding->accepted && !holding->may_have_gone;
}

hpt_owner hpt_owner_now(hpt_target *target, hpt_holding *holding)
{
    json_auto_t *entry = hpt_holding_entry(target, holding), *item = NULL;
    hpt_sight sight = is_awaited(target, holding) ? hpt_look_until(target, holding, false, &item)
                                                  : hpt_look(target, entry, &item);
    return hpt_owner_by_sight(target, holding, sight, item);
}

static bool is_nested(const hpt_holding *holding)
{
    return holding->parent && holding->resource->nested;
}

/* Whether its address stays ours, or nobody's, after a delete. */
static bool is_for_ever(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return hpt_entry_is_unique(holding->entry) ||
           (holding->hold != HPT_HOLD_UNPROVEN &&
            hpt_habits_of(target, holding->entry)->reuse == HPT_REUSE_NEVER);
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
    if (is_nested(holding))
        return hpt_may_write(target, holding->parent);
    if (hold == HPT_HOLD_OURS || hpt_entry_is_unique(entry))
        return true;
    /* Between a look and a write, somebody else may be given a free id. */
    hpt_owner owner = hpt_owner_now(target, holding);
    return owner == HPT_OWNER_US || (owner == HPT_OWNER_NOBODY && is_for_ever(target, holding));
}

bool hpt_is_still_ours(hpt_target *target, void *holding)
{
    return hpt_client_of(target)->settings.disposable || hpt_may_write(target, holding);
}

bool hpt_may_delete_in_race(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    const GPtrArray *all = hpt_holdings_of(target);
    for (guint i = 0; i < all->len; i++) {
        const hpt_holding *each = all->pdata[i];
        if (each->address && each->accepted && hpt_holding_needs(each, holding) &&
            !is_nested(each) && !is_for_ever(target, each))
            return false;
    }
    return true;
}

json_t *hpt_leave_unsent(hpt_target *target, const hpt_operation *operation, const char *danger)
{
    hpt_session_warn(target->scope->session, "%s was not sent where %s; --disposable allows it",
                     operation->label, danger);
    hpt_target_explain(target, NULL, "%s; pass --disposable to allow it", danger);
    target->left_out |= !target->gave_up;
    target->gave_up = true;
    return NULL;
}

static void doubt(hpt_holding *holding)
{
    if (holding->hold == HPT_HOLD_OURS || holding->hold == HPT_HOLD_GONE)
        holding->hold = HPT_HOLD_DOUBTED;
}

static bool is_its_own(const hpt_holding *holding, const hpt_part *part, hpt_role role)
{
    return part->role == role && part->resource == holding->resource;
}

static bool is_update(const hpt_holding *holding, const hpt_part *part)
{
    return is_its_own(holding, part, HPT_ROLE_PATCH) || is_its_own(holding, part, HPT_ROLE_REPLACE);
}

/* Were the process killed now, a sweep could rely only on what the update does not name. */
static void before_update(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                          const json_t *sent)
{
    json_t *rest = part->role == HPT_ROLE_PATCH && json_is_object(holding->last)
                       ? json_copy(holding->last)
                       : json_object(),
           *value;
    const char *name;
    bool keeps_name = hpt_carries_namespace(holding->last, run_of(holding));
    json_object_foreach ((json_t *)sent, name, value) {
        json_object_del(rest, name);
        if (keeps_name && json_object_get(holding->last, name) &&
            hpt_carries_namespace(value, run_of(holding)))
            json_object_set(rest, name, value);
    }
    json_decref(holding->last);
    holding->last = rest;
    remember(target, holding, rest);
}

static bool has_untried_id(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return is_awaited(target, holding) && holding->search->hold != HPT_HOLD_GONE &&
           holding->search->accepted;
}

void hpt_before_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                      const json_t *arguments)
{
    /* Afterwards, nothing would tell a wrong id from one whose instance is gone. */
    if (is_its_own(holding, part, HPT_ROLE_DELETE) && has_untried_id(target, holding))
        hpt_owner_now(target, holding);
    HPT_HOLDINGS_LOCKED(target);
    /* A PUT may bring a deleted instance back, and so may a write beneath it. */
    for (hpt_holding *each = holding; each; each = each->parent)
        if (each->hold == HPT_HOLD_GONE)
            doubt(each);
    if (is_update(holding, part) && holding->hold == HPT_HOLD_OURS)
        before_update(target, holding, part, hpt_part_body(part, arguments));
    bool deletes = is_its_own(holding, part, HPT_ROLE_DELETE);
    const GPtrArray *all = hpt_holdings_of(target);
    for (guint i = 0; (deletes || part->role >= HPT_ROLE_ACTION) && i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        if (!each->address || !hpt_holding_needs(each, holding))
            continue;
        if (each->hold == HPT_HOLD_OURS)
            doubt(each);
        each->may_have_gone |= deletes;
    }
}

/* The members (new) that could be an instance's new name. */
static json_t *texts_of(const json_t *body)
{
    json_t *texts = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)body, name, value)
        if (json_is_string(value) && json_string_length(value) <= LONGEST_NAME)
            json_object_set(texts, name, value);
    return texts;
}

/* Returns whether only a look can say what the instance is known by now. */
static bool note_outcome(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                         const json_t *arguments, const json_t *response)
{
    HPT_HOLDINGS_LOCKED(target);
    if (is_its_own(holding, part, HPT_ROLE_DELETE))
        holding->deleted |= hpt_succeeded(response);
    if (hpt_not_found(response) && is_update(holding, part))
        doubt(holding);
    if (is_update(holding, part) && hpt_succeeded(response)) {
        json_decref(holding->update);
        holding->update = texts_of(hpt_part_body(part, arguments));
    }
    return is_update(holding, part) && holding->hold == HPT_HOLD_OURS &&
           !hpt_entry_is_unique(holding->entry) &&
           !hpt_carries_namespace(holding->last, run_of(holding));
}

void hpt_after_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                     const json_t *arguments, const json_t *response)
{
    if (note_outcome(target, holding, part, arguments, response))
        hpt_owner_now(target, holding);
}
