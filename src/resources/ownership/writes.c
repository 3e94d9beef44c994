#include "resources/ownership/writes.h"

#include "resources/ownership/new_id.h"
#include "resources/ownership/ownership.h"
#include "resources/ownership/traits.h"
#include "resources/requests/address.h"

#define LONGEST_NAME 64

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
void hpt_before_update(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                       const json_t *sent)
{
    HPT_HOLDINGS_LOCKED(target);
    /* A PUT that loses a race to a delete may make it anew. */
    json_t *rest = part->role == HPT_ROLE_PATCH ? json_copy(holding->last)
                   : target->racing             ? NULL
                                                : hpt_creation_time(holding->last),
           *value;
    rest = rest ? rest : json_object();
    const char *name;
    bool keeps_name = hpt_carries_namespace(holding->last, hpt_holding_run(holding));
    json_object_foreach ((json_t *)sent, name, value) {
        json_object_del(rest, name);
        if (keeps_name && json_object_get(holding->last, name) &&
            hpt_carries_namespace(value, hpt_holding_run(holding)))
            json_object_set(rest, name, value);
    }
    json_decref(holding->last);
    holding->last = rest;
    hpt_remember_as(target, holding, rest);
}

bool hpt_is_known_by_values(hpt_target *target, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(target);
    return holding->hold == HPT_HOLD_OURS && !hpt_entry_is_unique(holding->entry) &&
           !hpt_carries_namespace(holding->last, hpt_holding_run(holding));
}

/* Whether a write would destroy what only a first look at the instance can tell. */
static bool needs_first_look(hpt_target *target, const hpt_holding *holding, const hpt_part *part)
{
    HPT_HOLDINGS_LOCKED(target);
    if (!holding->accepted || holding->seen || holding->may_have_gone)
        return false;
    if (is_update(holding, part))
        return !hpt_entry_is_unique(holding->entry) && !hpt_client_of(target)->settings.disposable;
    /* Nothing would tell a wrong id, or an instance that is yet to come, from one that is gone. */
    bool has_untried_id = holding->hold == HPT_HOLD_UNPROVEN && holding->search->accepted &&
                          holding->search->hold != HPT_HOLD_GONE;
    return is_its_own(holding, part, HPT_ROLE_DELETE) && (has_untried_id || holding->deferred);
}

void hpt_before_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                      const json_t *arguments)
{
    if (needs_first_look(target, holding, part))
        hpt_owner_now(target, holding);
    HPT_HOLDINGS_LOCKED(target);
    /* A PUT may bring a deleted instance back, and so may a write beneath it. */
    for (hpt_holding *each = holding; each; each = each->parent)
        if (each->hold == HPT_HOLD_GONE)
            doubt(each);
    holding->updates_under_way += is_update(holding, part);
    const json_t *sent = hpt_part_body(part, arguments);
    if (is_update(holding, part) && holding->hold == HPT_HOLD_OURS)
        hpt_before_update(target, holding, part, sent);
    else if (is_its_own(holding, part, HPT_ROLE_REPLACE) && holding->may_have_gone &&
             !hpt_carries_namespace(sent, hpt_holding_run(holding)))
        hpt_remember_as(target, holding, holding->deleted && !target->racing ? sent : NULL);
    bool deletes = is_its_own(holding, part, HPT_ROLE_DELETE);
    if (!deletes && part->role < HPT_ROLE_ACTION)
        return;
    g_autoptr(GPtrArray) all = hpt_holding_with_dependents(holding);
    for (guint i = 0; i < all->len; i++) {
        hpt_holding *each = all->pdata[i];
        if (!each->address)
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
    if (!is_update(holding, part))
        return false;
    holding->updates_under_way--;
    if (hpt_not_found(response))
        doubt(holding);
    if (hpt_succeeded(response)) {
        json_decref(holding->update);
        holding->update = texts_of(hpt_part_body(part, arguments));
    }
    bool is_back = holding->deleted && part->role == HPT_ROLE_REPLACE && hpt_succeeded(response) &&
                   !target->racing;
    holding->deleted &= !is_back;
    return (is_back && !hpt_entry_is_unique(holding->entry)) ||
           hpt_is_known_by_values(target, holding);
}

/* Whether a write that is no create says that it made an instance beside the holding's. */
static bool made_another(const hpt_holding *holding, const hpt_part *part, const json_t *response)
{
    if (hpt_part_makes(part) || !hpt_succeeded(response))
        return false;
    const json_t *item = hpt_item_returned(holding->resource, response),
                 *id = json_object_get(item, holding->resource->id.shown_as);
    bool is_same = hpt_same_id(id, hpt_address_id(holding->address));
    /* A PUT's 201 is of its own address. */
    if (is_same ? is_update(holding, part) : !id && is_its_own(holding, part, HPT_ROLE_REPLACE))
        return false;
    return hpt_status(response) == 201 ||
           (id && !is_same &&
            (is_update(holding, part) || hpt_carries_namespace(item, hpt_holding_run(holding))));
}

/* Has cleanup look for it as for what the holding's own create may have made. */
static void search_beside(hpt_target *target, const hpt_holding *holding)
{
    json_auto_t *entry = json_deep_copy(holding->search->entry);
    json_object_set_new(json_object_get(entry, "find"), "attempt",
                        json_integer(hpt_habits_of(target, entry)->attempts++));
    hpt_write_down(target, entry);
    hpt_holdings_add_search(target, entry, holding->resource)->parent = holding->parent;
}

void hpt_after_write(hpt_target *target, hpt_holding *holding, const hpt_part *part,
                     const json_t *arguments, const json_t *response)
{
    if (note_outcome(target, holding, part, arguments, response))
        hpt_owner_now(target, holding);
    HPT_HOLDINGS_LOCKED(target);
    if (made_another(holding, part, response))
        search_beside(target, holding);
}
