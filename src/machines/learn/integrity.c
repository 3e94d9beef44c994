/*
 * How far a service keeps a reference sound: against an id that nothing has, and against a delete.
 *
 * It is `always` if the delete is refused, takes the part with it or clears the field, and also if
 * an unknown id is refused and an update can change the reference. It is `on_write` if an unknown
 * id is refused and the reference is fixed at creation. Any other reference that is left pointing
 * at nothing raises the question `dangling`.
 */
#include "machines/learn/dependencies.h"
#include "machines/learn/lag.h"
#include "machines/learn/remedy.h"
#include "resources/description/derived.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/tombstone.h"
#include "util/words.h"

typedef enum outcome {
    UNTOLD,
    SOUND,
    DANGLING
} outcome;

/* Of a write that names an instance which does not exist. One that ignores the id tells nothing. */
static outcome name_nothing(hpt_link *link, hpt_role role)
{
    hpt_learner *learner = link->learner;
    const hpt_attempt *write = hpt_working_write(learner, link->part, role);
    const char *place = hpt_link_place(link, write);
    json_auto_t *unused = place ? hpt_unused_id(hpt_part_at(&write->part, place).schema) : NULL;
    const char *label = unused && role != HPT_ROLE_CREATE ? hpt_link_add_part(link, 1, 1) : NULL;
    if (!unused || (role != HPT_ROLE_CREATE && !label))
        return UNTOLD;
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(write);
    json_auto_t *remedy =
        hpt_remedy_new(place, HPT_RECIPE_VALUES, json_pack("[O]", unused), HPT_MADE_UP);
    hpt_remedy_apply(learner, attempt, remedy);
    g_auto(hpt_trial) trial = hpt_try_among(learner, link->cast, attempt, label);
    if (trial.reception != HPT_ACCEPTED)
        return trial.reception == HPT_UNSENT ? UNTOLD : SOUND;
    json_auto_t *item = hpt_specimen_item(learner, trial.label);
    return hpt_link_names(link, item, hpt_json_at(trial.sent, place)) ? DANGLING : UNTOLD;
}

typedef struct watch {
    hpt_link *link;
    const char *part;
} watch;

static bool has_let_go(void *data)
{
    const watch *self = data;
    hpt_link *link = self->link;
    json_auto_t *item = hpt_specimen_item(link->learner, self->part);
    return !hpt_link_names(link, item, hpt_specimen_id(link->learner, link->label)) ||
           hpt_is_tombstone(item, link->part->marked);
}

/* Of a delete of the whole. The service may refuse it, delete the part too, or clear the field. */
static outcome delete_whole(hpt_link *link, const char *part, bool patience)
{
    hpt_learner *learner = link->learner;
    const hpt_attempt *delete = hpt_working_write(learner, link->whole, HPT_ROLE_DELETE);
    if (!delete || hpt_recipe_get(delete->recipe, HPT_RECIPE_AFTER) ||
        hpt_resource_is_restorable(link->whole) || link->part->parent == link->whole)
        return UNTOLD;
    g_auto(hpt_trial) trial = hpt_try_among(learner, link->cast, delete, link->label);
    if (trial.reception != HPT_ACCEPTED)
        return trial.reception == HPT_DECLINED ? SOUND : UNTOLD;
    watch each = {link, part};
    if (has_let_go(&each))
        return SOUND;
    json_auto_t *whole = hpt_specimen_item(learner, link->label);
    return !json_is_null(whole) ? UNTOLD
           : patience && hpt_eventually(learner, link->part, HPT_FOR_DELETE, has_let_go, &each)
               ? SOUND
               : DANGLING;
}

void hpt_learn_integrity(hpt_link *link, const char *first)
{
    static const hpt_role roles[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_REPLACE};
    outcome written = UNTOLD;
    bool can_change = false;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        outcome each = written == SOUND ? SOUND : name_nothing(link, roles[i]);
        written = each ? each : written;
        can_change |=
            i && hpt_link_place(link, hpt_working_write(link->learner, link->part, roles[i]));
    }
    bool is_meant =
        hpt_field_is_described_as(link->part, link->by, HPT_LOOSE_PATTERN) ||
        hpt_operation_is_described_as(link->whole->operations[HPT_ROLE_DELETE], HPT_LOOSE_PATTERN);
    /* A reference that nothing can change may be a record of how things were. */
    bool is_promised = written == SOUND && can_change && !is_meant;
    outcome deleted = delete_whole(link, first, is_promised);
    if (written != SOUND && deleted != SOUND && (!written || is_meant))
        return;
    bool always = deleted == SOUND || (deleted && is_promised);
    bool is_doubted = !always && !is_meant && (deleted || written != SOUND);
    hpt_proposal proposal = {link->part, "integrity", link->by,
                             json_string(always || is_doubted ? "always" : "on_write")};
    if (is_doubted) {
        proposal.doubt = "dangling";
        proposal.message = "A reference may name an instance that does not exist";
        proposal.otherwise = written == SOUND ? json_string("on_write") : json_false();
    }
    static const char *const of_write[] = {"not tried", "refused", "stored"},
                             *const of_delete[] = {"", ", and a delete kept it sound",
                                                   ", and a delete left it dangling"};
    hpt_propose(link->notes, proposal, "an id that no %s has was %s%s", link->whole->name,
                of_write[written], of_delete[deleted]);
}
