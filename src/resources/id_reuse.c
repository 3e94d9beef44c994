#include "resources/id_reuse.h"

#include "resources/cleanup/cleanup.h"
#include "resources/ownership/ownership.h"
#include "resources/requests/address.h"

#define MOST_TRIALS 4
/* One proves little: somebody else may take an id and give it up between two of our requests. */
#define ROUNDS 2
/* Ids this far apart come from a clock or from chance, and not from a counter. */
#define FAR_APART 1000

static bool is_worth_trying(hpt_target *target, const hpt_creation *creation,
                            const hpt_holding *made)
{
    HPT_HOLDINGS_LOCKED(target);
    const hpt_part *part = creation->part;
    hpt_habits *habits = hpt_habits_of(target, made->entry);
    bool matters = !hpt_client_of(target)->settings.disposable && !part->resource->id.by_client &&
                   !hpt_is_nested(made) && !hpt_entry_is_unique(made->entry) &&
                   habits->reuse == HPT_REUSE_UNKNOWN;
    bool can_look =
        hpt_json_at(made->entry, "/look/read") || hpt_json_at(made->entry, "/look/list");
    bool is_cheap = part->role == HPT_ROLE_CREATE && !habits->leaks &&
                    !hpt_operation_is_marked(part->operation, "x-hpt-expensive");
    return matters && can_look && is_cheap && !target->racing &&
           habits->reuse_trials++ < MOST_TRIALS;
}

/* The same arguments (new) with other names, which are the run's too. */
static json_t *renamed(hpt_target *target, const hpt_creation *creation, int round)
{
    json_t *arguments = json_deep_copy(creation->call.arguments),
           *body = hpt_part_body(creation->part, arguments), *value;
    g_autofree char *other = g_strdup(target->scope->of_arguments);
    other[strlen(other) - 2] = (char)('b' + round);
    const char *name;
    json_object_foreach (body, name, value)
        if (!json_object_get(creation->part->resource->references, name))
            json_object_set_new(body, name,
                                hpt_json_replace(value, target->scope->of_arguments, other));
    return arguments;
}

/*
 * A gap in a counter leaves room for a server that gives out the highest id plus one. Texts that
 * start alike may hold such a counter.
 */
static bool moves_on(const json_t *deleted, const json_t *next)
{
    g_autofree char *before = hpt_json_scalar_text(deleted), *after = hpt_json_scalar_text(next);
    g_autofree char *start = g_strndup(before, strlen(before) / 2 + 1);
    guint64 first, second;
    if (!g_ascii_string_to_unsigned(before, 10, 0, G_MAXUINT64, &first, NULL) ||
        !g_ascii_string_to_unsigned(after, 10, 0, G_MAXUINT64, &second, NULL))
        return !g_str_has_prefix(after, start);
    return second == first + 1 || MAX(first, second) - MIN(first, second) > FAR_APART;
}

/* A create may answer with an instance that the run is using, which must stay. */
static bool is_newer(hpt_target *target, const hpt_holding *holding, guint count_before)
{
    HPT_HOLDINGS_LOCKED(target);
    guint place;
    return g_ptr_array_find(hpt_holdings_of(target), holding, &place) && place >= count_before;
}

void hpt_try_id_reuse(hpt_target *target, const hpt_creation *creation, const hpt_holding *made)
{
    if (!is_worth_trying(target, creation, made))
        return;
    hpt_target aside = {target->scope};
    hpt_holding *deleted = NULL;
    bool holds = true;
    for (int round = 0; holds && round <= ROUNDS; round++) {
        json_auto_t *arguments = renamed(target, creation, round), *item = NULL;
        hpt_creation again = *creation;
        again.call.arguments = arguments;
        hpt_holding *next;
        guint count = hpt_holdings_count(target);
        json_decref(hpt_create(&aside, &again, &next));
        if (!next || !is_newer(target, next, count)) {
            holds = false;
            break;
        }
        if (deleted) {
            hpt_sight sight = hpt_look(&aside, deleted->entry, &item);
            holds = (sight == HPT_SIGHT_ABSENT || sight == HPT_SIGHT_OURS) &&
                    moves_on(hpt_address_id(deleted->address), hpt_address_id(next->address));
        }
        holds &= hpt_cleanup_one(target->scope, next);
        deleted = next;
    }
    hpt_target_clear(&aside);
    HPT_HOLDINGS_LOCKED(target);
    hpt_habits *habits = hpt_habits_of(target, made->entry);
    if (holds && habits->reuse == HPT_REUSE_UNKNOWN)
        habits->reuse = HPT_REUSE_NEVER;
}
