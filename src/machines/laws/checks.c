#include "machines/laws/checks.h"

#include "machines/laws/table.h"
#include "models/store/compare.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

hpt_verdict hpt_law_verdict(const hpt_law *law, hpt_verdict verdict)
{
    if (verdict.outcome != HPT_FAIL && verdict.outcome != HPT_NOT_YET)
        return verdict;
    const char *parts = json_string_value(json_object_get(verdict.detail, "variant"));
    json_object_set_new(verdict.detail, "law", json_string(law->id));
    if (parts)
        json_object_set_new(verdict.detail, "variant", json_sprintf("%s%s", law->id, parts));
    return verdict;
}

/* What the laws have said of one observation. */
typedef struct ruling {
    const hpt_kind *kind;
    hpt_verdict verdict;
    bool objected; /* also by a law that is switched off, which leaves the verdict a pass */
} ruling;

static void hear(ruling *self, const hpt_law *law, hpt_verdict verdict)
{
    self->objected = verdict.outcome != HPT_PASS;
    if ((self->objected || verdict.detail) && hpt_law_is_on(law, self->kind->resource))
        self->verdict = hpt_then(self->verdict, hpt_law_verdict(law, verdict));
    else
        hpt_verdict_clear(&verdict);
}

static hpt_verdict apply_make(const hpt_write_seen *seen, void (*apply)(const hpt_write_seen *))
{
    hpt_store store = seen->store;
    if (!seen->write.address) {
        hpt_store_create_lost(store, seen->kind);
        return hpt_refused_if(true,
                              hpt_warn("%s was accepted, but no id was found in its response; say "
                                       "where it is in the setting resources.%s.id",
                                       seen->part->operation->label, seen->kind->name));
    }
    /* Nothing was made. If that changed what was there, the next read of it will tell. */
    if (seen->holder && seen->write.replaces)
        hpt_store_update(store, hpt_store_instance(store, seen->holder), &seen->write);
    if (seen->holder)
        return hpt_refused();
    if (apply) {
        apply(seen);
        return hpt_pass();
    }
    json_t *instance = hpt_store_add(store, seen->kind, seen->label, seen->parent, &seen->write);
    hpt_put(instance, HPT_KEY_SENT, json_deep_copy(seen->write.fields));
    for (size_t i = 0; i < json_array_size(seen->write.unknown); i++)
        if (json_object_get(seen->write.fields,
                            json_string_value(json_array_get(seen->write.unknown, i))))
            hpt_set_flag(instance, HPT_KEY_INVALID, true);
    hpt_store_apply(store, instance, &seen->write, true);
    return hpt_pass();
}

/* An action may do as much to the instances that it names as to its own. */
static void apply_action(const hpt_write_seen *seen, json_t *instance)
{
    json_t *label;
    size_t i;
    hpt_store_act(seen->store, instance);
    hpt_store_refer(seen->store, instance, seen->write.refers);
    json_array_foreach (seen->write.refers, i, label)
        hpt_store_act(seen->store, hpt_store_instance(seen->store, json_string_value(label)));
}

hpt_verdict hpt_laws_check_write(hpt_write_seen seen, void (*apply)(const hpt_write_seen *seen))
{
    hpt_store store = seen.store;
    const char *holder =
        seen.write.address ? hpt_store_holder(store, seen.kind, seen.write.address) : NULL;
    seen.holder = hpt_store_state(hpt_store_instance(store, holder)) == HPT_LIVE ? holder : NULL;
    hpt_store_begin_write(store, seen.part->operation->label);
    ruling said = {seen.kind};
    HPT_EACH_LAW (law)
        if (law->check_write && !said.verdict.outcome)
            hear(&said, law, law->check_write(&seen));
    if (said.verdict.outcome || seen.refused)
        return hpt_refused_if(true, said.verdict);

    json_t *instance = hpt_store_instance(store, seen.label);
    if (hpt_part_makes(seen.part))
        return hpt_then(said.verdict, apply_make(&seen, apply));
    if (apply)
        apply(&seen);
    else if (seen.part->role == HPT_ROLE_DELETE)
        hpt_store_delete(store, seen.label);
    else if (seen.part->role == HPT_ROLE_ACTION)
        apply_action(&seen, instance);
    else
        hpt_store_update(store, instance, &seen.write);
    return said.verdict;
}

/* A mark takes no blame for what may be the fault of a list. */
static hpt_verdict ask_of_field(const hpt_law *law, const hpt_field_seen *seen)
{
    if (law->check_field)
        return law->check_field(seen);
    return hpt_law_takes_blame(law, seen->store, seen->instance) &&
                   !(seen->listed && seen->is_stale)
               ? hpt_changed_field(seen, HPT_BY_WRITE)
               : hpt_pass();
}

static hpt_verdict ask_of_instance(const hpt_law *law, const hpt_instance_seen *seen)
{
    if (law->check_instance)
        return law->check_instance(seen);
    return hpt_law_takes_blame(law, seen->store, seen->instance) && !seen->item && !seen->items
               ? hpt_missing_instance(seen, NULL)
               : hpt_pass();
}

static hpt_verdict check_field(const hpt_instance_seen *seen, const char *name)
{
    hpt_field_seen difference =
        hpt_store_see_field(seen->store, seen->instance, seen->item, name, seen->items);
    ruling said = {hpt_store_kind(seen->store, seen->instance)};
    if (!hpt_store_differs(&difference))
        return hpt_pass();
    HPT_EACH_LAW (law)
        if (!said.objected)
            hear(&said, law, ask_of_field(law, &difference));
    /* Neither value can be trusted now, and no other law must be blamed for that. */
    hpt_set_flag(difference.field, HPT_KEY_EXEMPT, !said.verdict.outcome);
    return said.verdict;
}

static bool is_alike(hpt_verdict a, hpt_verdict b, const char *key)
{
    return hpt_json_equal(json_object_get(a.detail, key), json_object_get(b.detail, key));
}

/*
 * Takes both. A value that was never true outweighs one that is only late. Of two that are as bad,
 * the second goes beside the first if it has another signature, so that muting one leaves the
 * other.
 */
static hpt_verdict join(hpt_verdict first, hpt_verdict second)
{
    bool is_worse = second.outcome > first.outcome;
    if (second.outcome == first.outcome && second.detail &&
        !(is_alike(first, second, "path") && is_alike(first, second, "variant")))
        json_array_append(hpt_array_under(first.detail, "beside"), second.detail);
    hpt_verdict_clear(is_worse ? &first : &second);
    return is_worse ? second : first;
}

static hpt_verdict check_fields(const hpt_instance_seen *seen)
{
    const hpt_kind *kind = hpt_store_kind(seen->store, seen->instance);
    json_auto_t *names = json_object();
    json_t *value;
    size_t i;
    for (i = 0; i < kind->field_count; i++)
        json_object_set_new(names, kind->fields[i].name, json_null());
    json_object_update(names, hpt_get(seen->instance, HPT_KEY_FIELDS));
    json_array_foreach (kind->unchecked, i, value)
        hpt_store_note(seen->store, "%s", json_string_value(value));
    hpt_verdict verdict = hpt_pass();
    const char *name;
    json_object_foreach (names, name, value)
        verdict = join(verdict, check_field(seen, name));
    return verdict;
}

static bool may_be_absent(const hpt_instance_seen *seen)
{
    hpt_store store = seen->store;
    hpt_existence state = hpt_store_state(seen->instance);
    if (state != HPT_LIVE)
        return state != HPT_IMPLIED;
    /* What an instance's own state hides, it hides from lists. Its own path still leads to it. */
    if (!hpt_store_may_be_hidden(store, seen->items ? seen->instance
                                                    : hpt_store_parent(store, seen->instance)))
        return false;
    hpt_store_note(store,
                   "%s: an instance was no longer shown after an action, or a write to a flag or a "
                   "state. That may be intended, as with archiving, so it is no finding",
                   hpt_store_kind(store, seen->instance)->name);
    return true;
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    json_t *instance = seen->instance;
    ruling said = {hpt_store_kind(seen->store, instance)};
    if (!seen->item && may_be_absent(seen))
        return hpt_pass();
    HPT_EACH_LAW (law)
        if (!said.objected)
            hear(&said, law, ask_of_instance(law, seen));
    /* With that law switched off, it may be gone. A list that leaves it out does not prove so. */
    if (!seen->item && !seen->items && !said.verdict.outcome)
        hpt_store_forget(seen->store, instance);
    if (said.objected || !seen->item || hpt_store_state(instance) == HPT_GONE)
        return said.verdict;

    if (hpt_store_state(instance) != HPT_LIVE_OR_GONE ||
        !hpt_is_tombstone(seen->item, said.kind->marked))
        hpt_store_set_state(instance, HPT_LIVE);
    hpt_set_flag(instance, seen->items ? HPT_KEY_LISTED : HPT_KEY_READ, true);
    hpt_verdict verdict = check_fields(seen);
    hpt_store_clear_of_suspicion(seen->store, instance);
    HPT_EACH_LAW (law)
        if (!seen->items || hpt_law_marked(law, instance) == HPT_UNTIL_READ_OR_LISTED)
            hpt_law_mark(law, instance, HPT_UNMARKED);
    return verdict;
}

static bool has_written_value(const json_t *instance)
{
    const char *name;
    json_t *field;
    HPT_EACH_FIELD (instance, name, field)
        if (hpt_flag(field, HPT_KEY_OURS) && !hpt_flag(field, HPT_KEY_INHERITED) &&
            !hpt_is_empty(hpt_get(field, HPT_KEY_VALUE)))
            return true;
    return false;
}

hpt_verdict hpt_laws_check_read(hpt_store store, const char *label, const json_t *item,
                                const json_t *again)
{
    json_t *instance = hpt_store_instance(store, label);
    if (!item && hpt_store_kind(store, instance)->singleton && !has_written_value(instance))
        return hpt_pass();
    if (item && again)
        hpt_store_learn_volatile(store, instance, item, again);
    return check_instance(
        &(hpt_instance_seen){store, label, instance, item && again ? again : item});
}

hpt_verdict hpt_laws_check_response(const hpt_read_seen *seen)
{
    ruling said = {seen->kind};
    HPT_EACH_LAW (law)
        if (law->check_read && !said.verdict.outcome)
            hear(&said, law, law->check_read(seen));
    return said.verdict;
}

/* Takes the items that have an instance's id out of `rest`, and returns them (new). */
static json_t *take_items(const hpt_list_seen *list, const json_t *instance)
{
    json_t *found = json_array();
    for (size_t i = json_array_size(list->rest); i-- > 0;) {
        if (hpt_store_has_id(list->store, instance, json_array_get(list->rest, i))) {
            json_array_append(found, json_array_get(list->rest, i));
            json_array_remove(list->rest, i);
        }
    }
    /* Other people's writes push an item from one page onto the next. */
    while (list->result.restless && json_array_size(found) > 1)
        json_array_remove(found, 1);
    return found;
}

hpt_verdict hpt_laws_check_list(hpt_store store, const hpt_kind *kind, const char *parent,
                                hpt_result result)
{
    json_auto_t *here = hpt_store_new_instance(store, kind, parent), *rest = json_array();
    json_array_extend(rest, result.items);
    hpt_list_seen list = {store, kind, parent, result, rest};
    const json_t *above = hpt_store_instance(store, parent);
    bool whole = result.whole && hpt_store_state(above) != HPT_LIVE_OR_GONE;
    bool met_one = false, missed_one = false;
    ruling said = {kind};
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance) {
        if (said.verdict.outcome || hpt_flag(instance, HPT_KEY_REPLACED) ||
            !hpt_store_are_siblings(store, instance, here) ||
            (hpt_store_parent(store, instance) != above && hpt_get(above, HPT_KEY_UNLABELLED)))
            continue;
        json_auto_t *found = take_items(&list, instance);
        hpt_instance_seen seen = {store, label, instance, json_array_get(found, 0), found};
        met_one |= seen.item != NULL;
        missed_one |= !seen.item && hpt_store_state(instance) == HPT_LIVE;
        if (seen.item || whole)
            said.verdict = check_instance(&seen);
    }
    HPT_EACH_LAW (law)
        if (law->check_list && !said.verdict.outcome)
            hear(&said, law, law->check_list(&list));
    return hpt_refused_if(!result.whole && (missed_one || !met_one), said.verdict);
}
