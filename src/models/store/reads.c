/* Judging whether instances are where they should be: in reads, and in lists. */
#include "models/store/compare.h"
#include "models/store/state.h"
#include "util/json_edit.h"

/* Whether an item says of itself that it is deleted, or on its way there. */
static bool is_tombstone(const json_t *item)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)item, name, value) {
        bool is_state = g_regex_match_simple("stat(e|us)$", name, G_REGEX_CASELESS, 0);
        if (!hpt_is_empty(value) &&
            g_regex_match_simple("^(is_?)?(delet(ed|ing|ion)|removed|trashed|terminat)",
                                 is_state ? hpt_json_text(value, "") : name, G_REGEX_CASELESS, 0))
            return true;
    }
    return false;
}

static bool lags(hpt_store store, const json_t *instance)
{
    return hpt_flag(hpt_store_kind(store, instance), "lags");
}

static hpt_verdict said(const char *path, const char *expected, const json_t *observed,
                        const char *label, const char *complaint)
{
    return hpt_expect(path, json_string(expected),
                      observed ? json_deep_copy(observed) : json_string("not found"), "%s %s",
                      label, complaint);
}

static hpt_verdict judge_deleted(hpt_store store, const char *label, const json_t *item,
                                 bool listed)
{
    const json_t *instance = hpt_store_instance(store, label),
                 *parent = hpt_store_parent(store, instance);
    int needed = hpt_store_is_singleton(store, instance) || hpt_flag(store.model, "wild");
    /* Its id may have gone to something else. */
    if (hpt_store_resemblance(store, instance, item) < needed)
        return hpt_pass();
    if (is_tombstone(item)) {
        hpt_store_note(
            store,
            "%s: a deleted one stays in sight, marked as deleted, which is taken to be meant",
            hpt_json_text(instance, "/kind"));
        return hpt_pass();
    }
    const char *complaint = hpt_store_is(parent, "gone") ? "has outlived the delete of its parent"
                            : listed                     ? "is in the list after its delete"
                                                         : "can be read after its delete";
    return hpt_not_yet_if(true, said("/deleted", "not found", item, label, complaint));
}

static hpt_verdict judge_absent(hpt_store store, const char *label, bool listed)
{
    json_t *instance = hpt_store_instance(store, label);
    if (hpt_store_is(instance, "gone") || hpt_store_is(instance, "maybe"))
        return hpt_pass();
    if (hpt_store_is(instance, "implied"))
        return hpt_not_yet_if(true, said("/orphan", "a refusal of that write", NULL, label,
                                         "is deleted, yet a write beneath it was accepted"));
    /* What an instance's own state hides, it hides from lists. Its own path still leads to it. */
    if (hpt_store_may_be_hidden(store, listed ? instance : hpt_store_parent(store, instance))) {
        hpt_store_note(store,
                       "%s: one was out of sight after an action, or a write to a flag or a state, "
                       "which may be meant",
                       hpt_json_text(instance, "/kind"));
        return hpt_pass();
    }
    bool shares_list = listed && !hpt_store_parent(store, instance);
    const char *complaint = hpt_flag(instance, "strayed")
                                ? "was deleted through a parent that is not its own"
                            : listed ? "is missing from the list, walked to its end"
                                     : "is not found, though nothing deleted it";
    return hpt_not_yet_if(lags(store, instance) || shares_list ||
                              !hpt_flag(instance, listed ? "listed" : "read"),
                          said("/missing", "it is there", NULL, label, complaint));
}

static bool has_written_value(const json_t *instance)
{
    const char *name;
    json_t *field;
    json_object_foreach (hpt_store_fields(instance), name, field)
        if (hpt_flag(field, "ours") && !hpt_flag(field, "copied") &&
            !hpt_is_empty(json_object_get(field, "value")))
            return true;
    return false;
}

static hpt_verdict judge_present(hpt_store store, const char *label, const json_t *item,
                                 bool listed)
{
    json_t *instance = hpt_store_instance(store, label);
    if (hpt_store_is(instance, "gone"))
        return judge_deleted(store, label, item, listed);
    if (!hpt_store_is(instance, "maybe") || !is_tombstone(item))
        hpt_store_set_state(instance, "live");
    hpt_set_flag(instance, listed ? "listed" : "read", true);
    hpt_verdict verdict = hpt_store_judge(store, instance, item, listed);
    hpt_set_flag(instance, "strayed", false);
    return verdict;
}

hpt_verdict hpt_store_read(hpt_store store, const char *label, const json_t *item,
                           const json_t *again)
{
    json_t *instance = hpt_store_instance(store, label);
    const json_t *kind = hpt_store_kind(store, instance);
    if (!item)
        return hpt_flag(kind, "singleton") && !has_written_value(instance)
                   ? hpt_pass()
                   : judge_absent(store, label, false);
    const json_t *id = json_object_get(item, hpt_json_text(kind, "/id"));
    if (id && hpt_store_is(instance, "live") &&
        json_typeof(id) == json_typeof(hpt_store_id(instance)) && !hpt_flag(kind, "named") &&
        !hpt_alike(hpt_store_id(instance), id, &(hpt_comparison){0}))
        return hpt_expect("/id", hpt_json_ref(hpt_store_id(instance)), hpt_json_ref(id),
                          "the read of %s returned a thing with another id", label);
    if (again)
        hpt_store_learn_volatile(store, instance, item, again);
    return judge_present(store, label, again ? again : item, false);
}

/* Ids may count from 1 under each parent, so an id alone does not tell whose an item is. */
static bool is_surely(hpt_store store, const json_t *instance, const json_t *item)
{
    return hpt_store_resemblance(store, instance, item) > 0;
}

hpt_verdict hpt_store_read_stray(hpt_store store, const char *label, const json_t *item)
{
    return item && is_surely(store, hpt_store_instance(store, label), item)
               ? said("/parent", "not found", item, label,
                      "can be read through a parent that is not its own")
               : hpt_pass();
}

/* An id from a Location header is text, whatever a body makes of it. */
static bool has_id(hpt_store store, const json_t *instance, const json_t *item)
{
    const json_t *theirs =
        json_object_get(item, hpt_json_text(hpt_store_kind(store, instance), "/id"));
    const json_t *ours = hpt_store_id(instance), *text = json_is_string(ours) ? ours : theirs;
    const json_t *number = text == ours ? theirs : ours;
    json_auto_t *spelled = json_is_integer(number)
                               ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(number))
                               : NULL;
    return theirs && (hpt_json_equal(ours, theirs) || (spelled && json_equal(spelled, text)));
}

/* Judges one instance that belongs in a list, and takes it out of `rest`. */
static hpt_verdict judge_member(hpt_store store, const char *label, json_t *rest, bool whole)
{
    const json_t *instance = hpt_store_instance(store, label);
    json_auto_t *found = json_array();
    for (size_t i = json_array_size(rest); i-- > 0;) {
        if (has_id(store, instance, json_array_get(rest, i))) {
            json_array_append(found, json_array_get(rest, i));
            json_array_remove(rest, i);
        }
    }
    /* Other people's writes move instances between the pages of a list that they share. */
    if (json_array_size(found) > 1 && !hpt_store_is(instance, "gone"))
        return hpt_not_yet_if(
            !hpt_store_parent(store, instance),
            said("/repeated", "once", found, label, "is in the list more than once"));
    if (json_array_size(found))
        return judge_present(store, label, json_array_get(found, 0), true);
    return whole ? judge_absent(store, label, true) : hpt_pass();
}

/* Finds an item for one heir, moving others to other items if need be. */
static bool pair_up(hpt_store store, const json_t *heirs, const json_t *items, size_t heir,
                    size_t *taken_by, bool *tried)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (tried[i] ||
            hpt_store_resemblance(store, json_array_get(heirs, heir), json_array_get(items, i)) < 0)
            continue;
        tried[i] = true;
        if (!taken_by[i] || pair_up(store, heirs, items, taken_by[i] - 1, taken_by, tried)) {
            taken_by[i] = heir + 1;
            return true;
        }
    }
    return false;
}

/* A copy has none of its source's children, or all of them. Takes those out of `rest`. */
static hpt_verdict judge_heirs(hpt_store store, const char *kind, const char *parent, json_t *rest)
{
    json_t *copy = hpt_store_instance(store, parent);
    json_t *heirs = json_object_get(json_object_get(copy, "inherited"), kind);
    size_t count = json_array_size(rest);
    g_autofree size_t *taken_by = g_new0(size_t, count + 1); /* counted from 1 */
    const json_t *lacking = NULL;
    bool is_proven = false;
    for (size_t i = 0; i < json_array_size(heirs); i++) {
        g_autofree bool *tried = g_new0(bool, count + 1);
        json_t *heir = json_array_get(heirs, i);
        if (pair_up(store, heirs, rest, i, taken_by, tried))
            hpt_set_flag(heir, "listed", true);
        else
            lacking = heir;
        is_proven |= hpt_flag(heir, "listed");
    }
    if (lacking && is_proven && !hpt_store_may_be_hidden(store, copy))
        return hpt_not_yet_if(!hpt_flag(lacking, "listed"),
                              hpt_expect("/copy", hpt_store_values(lacking), json_deep_copy(rest),
                                         "%s lacks a %s as its source had it when it was copied",
                                         parent, kind));
    if (lacking && !is_proven)
        hpt_store_note(store, "a copy of a %s has no %s of its source, which may be meant",
                       hpt_json_text(copy, "/kind"), kind);
    for (size_t i = count; i-- > 0;)
        if (taken_by[i])
            json_array_remove(rest, i);
    return hpt_pass();
}

/* An item that is none of the instances that belong here is somebody else's, unless we know it. */
static hpt_verdict judge_foreign(hpt_store store, const json_t *here, const json_t *item)
{
    const char *label;
    json_t *instance;
    bool is_known = false;
    HPT_EACH_INSTANCE (store, label, instance) {
        if (hpt_store_kind(store, instance) != hpt_store_kind(store, here) ||
            !is_surely(store, instance, item))
            continue;
        is_known = true;
        if (has_id(store, instance, item) && !hpt_flag(instance, "replaced") &&
            !hpt_store_is(instance, "maybe"))
            return said("/parent", "not in this list", item, label,
                        "is listed under a parent that is not its own");
    }
    size_t i;
    json_array_foreach (is_known ? NULL : json_object_get(store.model, "refused"), i, instance)
        if (hpt_store_are_siblings(store, instance, here) && is_surely(store, instance, item) &&
            !json_object_get(hpt_store_parent(store, here), "inherited"))
            return said("/refused", "not in this list", item, hpt_json_text(here, "/kind"),
                        "is in the list, though its create was refused");
    return hpt_pass();
}

hpt_verdict hpt_store_list(hpt_store store, const char *kind, const char *parent,
                           const json_t *items, bool whole)
{
    json_auto_t *here = json_pack("{s:s, s:s*}", "kind", kind, "parent", parent);
    json_auto_t *rest = items ? json_copy((json_t *)items) : json_array();
    const json_t *above = hpt_store_instance(store, parent);
    hpt_verdict verdict = hpt_pass();
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance)
        if (!verdict.outcome && !hpt_flag(instance, "replaced") &&
            hpt_store_are_siblings(store, instance, here) &&
            (hpt_store_parent(store, instance) == above || !json_object_get(above, "inherited")))
            verdict = judge_member(store, label, rest, whole && !hpt_store_is(above, "maybe"));
    if (!whole && json_object_get(above, "inherited"))
        return verdict;
    if (!verdict.outcome && hpt_store_is(above, "live"))
        verdict = judge_heirs(store, kind, parent, rest);
    bool is_tame = !hpt_flag(above, "wild") && !hpt_flag(store.model, "wild") &&
                   (!above || hpt_store_is(above, "live"));
    for (size_t i = 0; is_tame && !verdict.outcome && i < json_array_size(rest); i++)
        verdict = judge_foreign(store, here, json_array_get(rest, i));
    return verdict;
}
