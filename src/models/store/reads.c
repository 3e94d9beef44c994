/* Judging whether things are where they should be: in reads, and in lists. */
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
        if (!hpt_is_blank(value) &&
            g_regex_match_simple("^(is_?)?(delet(ed|ing|ion)|removed|trashed|terminat)",
                                 is_state ? hpt_json_text(value, "") : name, G_REGEX_CASELESS, 0))
            return true;
    }
    return false;
}

static bool lags(hpt_crud crud, const json_t *thing)
{
    return hpt_flag(hpt_crud_kind(crud, thing), "lags");
}

static hpt_verdict said(const char *path, const char *expected, const json_t *observed,
                        const char *label, const char *complaint)
{
    return hpt_expect(path, json_string(expected),
                      observed ? json_deep_copy(observed) : json_string("not found"), "%s %s",
                      label, complaint);
}

static hpt_verdict judge_deleted(hpt_crud crud, const char *label, const json_t *item, bool listed)
{
    const json_t *thing = hpt_crud_thing(crud, label), *parent = hpt_crud_parent(crud, thing);
    int needed = hpt_crud_is_singleton(crud, thing) || hpt_flag(crud.model, "wild");
    /* Its id may have gone to something else. */
    if (hpt_crud_resemblance(crud, thing, item) < needed)
        return hpt_pass();
    if (is_tombstone(item)) {
        hpt_crud_note(
            crud, "%s: a deleted one stays in sight, marked as deleted, which is taken to be meant",
            hpt_json_text(thing, "/kind"));
        return hpt_pass();
    }
    const char *complaint = hpt_crud_is(parent, "gone") ? "has outlived the delete of its parent"
                            : listed                    ? "is in the list after its delete"
                                                        : "can be read after its delete";
    return hpt_not_yet_if(true, said("/deleted", "not found", item, label, complaint));
}

static hpt_verdict judge_absent(hpt_crud crud, const char *label, bool listed)
{
    json_t *thing = hpt_crud_thing(crud, label);
    if (hpt_crud_is(thing, "gone") || hpt_crud_is(thing, "maybe"))
        return hpt_pass();
    if (hpt_crud_is(thing, "implied"))
        return hpt_not_yet_if(true, said("/orphan", "a refusal of that write", NULL, label,
                                         "is deleted, yet a write beneath it was accepted"));
    /* What a thing's own state hides, it hides from lists. Its own path still leads to it. */
    if (hpt_crud_may_be_hidden(crud, listed ? thing : hpt_crud_parent(crud, thing))) {
        hpt_crud_note(crud,
                      "%s: one was out of sight after an action, or a write to a flag or a state, "
                      "which may be meant",
                      hpt_json_text(thing, "/kind"));
        return hpt_pass();
    }
    bool shares_list = listed && !hpt_crud_parent(crud, thing);
    const char *complaint = hpt_flag(thing, "strayed")
                                ? "was deleted through a parent that is not its own"
                            : listed ? "is missing from the list, walked to its end"
                                     : "is not found, though nothing deleted it";
    return hpt_not_yet_if(lags(crud, thing) || shares_list ||
                              !hpt_flag(thing, listed ? "listed" : "read"),
                          said("/missing", "it is there", NULL, label, complaint));
}

static bool has_written_value(const json_t *thing)
{
    const char *name;
    json_t *field;
    json_object_foreach (hpt_crud_fields(thing), name, field)
        if (hpt_flag(field, "ours") && !hpt_flag(field, "copied") &&
            !hpt_is_blank(json_object_get(field, "value")))
            return true;
    return false;
}

static hpt_verdict judge_present(hpt_crud crud, const char *label, const json_t *item, bool listed)
{
    json_t *thing = hpt_crud_thing(crud, label);
    if (hpt_crud_is(thing, "gone"))
        return judge_deleted(crud, label, item, listed);
    if (!hpt_crud_is(thing, "maybe") || !is_tombstone(item))
        hpt_crud_set_state(thing, "live");
    hpt_set_flag(thing, listed ? "listed" : "read", true);
    hpt_verdict verdict = hpt_crud_judge(crud, thing, item, listed);
    hpt_set_flag(thing, "strayed", false);
    return verdict;
}

hpt_verdict hpt_crud_read(hpt_crud crud, const char *label, const json_t *item, const json_t *again)
{
    json_t *thing = hpt_crud_thing(crud, label);
    const json_t *kind = hpt_crud_kind(crud, thing);
    if (!item)
        return hpt_flag(kind, "singleton") && !has_written_value(thing)
                   ? hpt_pass()
                   : judge_absent(crud, label, false);
    const json_t *id = json_object_get(item, hpt_json_text(kind, "/id"));
    if (id && hpt_crud_is(thing, "live") && json_typeof(id) == json_typeof(hpt_crud_id(thing)) &&
        !hpt_flag(kind, "named") && !hpt_alike(hpt_crud_id(thing), id, &(hpt_likeness){0}))
        return hpt_expect("/id", hpt_json_ref(hpt_crud_id(thing)), hpt_json_ref(id),
                          "the read of %s returned a thing with another id", label);
    if (again)
        hpt_crud_learn_volatile(crud, thing, item, again);
    return judge_present(crud, label, again ? again : item, false);
}

/* Ids may count from 1 under each parent, so an id alone does not tell whose an item is. */
static bool is_surely(hpt_crud crud, const json_t *thing, const json_t *item)
{
    return hpt_crud_resemblance(crud, thing, item) > 0;
}

hpt_verdict hpt_crud_read_stray(hpt_crud crud, const char *label, const json_t *item)
{
    return item && is_surely(crud, hpt_crud_thing(crud, label), item)
               ? said("/parent", "not found", item, label,
                      "can be read through a parent that is not its own")
               : hpt_pass();
}

/* An id from a Location header is text, whatever a body makes of it. */
static bool has_id(hpt_crud crud, const json_t *thing, const json_t *item)
{
    const json_t *theirs = json_object_get(item, hpt_json_text(hpt_crud_kind(crud, thing), "/id"));
    const json_t *ours = hpt_crud_id(thing), *text = json_is_string(ours) ? ours : theirs;
    const json_t *number = text == ours ? theirs : ours;
    json_auto_t *spelled = json_is_integer(number)
                               ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(number))
                               : NULL;
    return theirs && (hpt_json_equal(ours, theirs) || (spelled && json_equal(spelled, text)));
}

/* Judges one thing that belongs in a list, and takes it out of `rest`. */
static hpt_verdict judge_member(hpt_crud crud, const char *label, json_t *rest, bool whole)
{
    const json_t *thing = hpt_crud_thing(crud, label);
    json_auto_t *found = json_array();
    for (size_t i = json_array_size(rest); i-- > 0;) {
        if (has_id(crud, thing, json_array_get(rest, i))) {
            json_array_append(found, json_array_get(rest, i));
            json_array_remove(rest, i);
        }
    }
    /* Other people's writes move things between the pages of a list that they share. */
    if (json_array_size(found) > 1 && !hpt_crud_is(thing, "gone"))
        return hpt_not_yet_if(!hpt_crud_parent(crud, thing), said("/repeated", "once", found, label,
                                                                  "is in the list more than once"));
    if (json_array_size(found))
        return judge_present(crud, label, json_array_get(found, 0), true);
    return whole ? judge_absent(crud, label, true) : hpt_pass();
}

/* Finds an item for one heir, moving others to other items if need be. */
static bool pair_up(hpt_crud crud, const json_t *heirs, const json_t *items, size_t heir,
                    size_t *taken_by, bool *tried)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (tried[i] ||
            hpt_crud_resemblance(crud, json_array_get(heirs, heir), json_array_get(items, i)) < 0)
            continue;
        tried[i] = true;
        if (!taken_by[i] || pair_up(crud, heirs, items, taken_by[i] - 1, taken_by, tried)) {
            taken_by[i] = heir + 1;
            return true;
        }
    }
    return false;
}

/* A copy has none of its source's children, or all of them. Takes those out of `rest`. */
static hpt_verdict judge_heirs(hpt_crud crud, const char *kind, const char *parent, json_t *rest)
{
    json_t *copy = hpt_crud_thing(crud, parent);
    json_t *heirs = json_object_get(json_object_get(copy, "inherited"), kind);
    size_t count = json_array_size(rest);
    g_autofree size_t *taken_by = g_new0(size_t, count + 1); /* counted from 1 */
    const json_t *lacking = NULL;
    bool is_proven = false;
    for (size_t i = 0; i < json_array_size(heirs); i++) {
        g_autofree bool *tried = g_new0(bool, count + 1);
        json_t *heir = json_array_get(heirs, i);
        if (pair_up(crud, heirs, rest, i, taken_by, tried))
            hpt_set_flag(heir, "listed", true);
        else
            lacking = heir;
        is_proven |= hpt_flag(heir, "listed");
    }
    if (lacking && is_proven && !hpt_crud_may_be_hidden(crud, copy))
        return hpt_not_yet_if(!hpt_flag(lacking, "listed"),
                              hpt_expect("/copy", hpt_crud_values(lacking), json_deep_copy(rest),
                                         "%s lacks a %s as its source had it when it was copied",
                                         parent, kind));
    if (lacking && !is_proven)
        hpt_crud_note(crud, "a copy of a %s has no %s of its source, which may be meant",
                      hpt_json_text(copy, "/kind"), kind);
    for (size_t i = count; i-- > 0;)
        if (taken_by[i])
            json_array_remove(rest, i);
    return hpt_pass();
}

/* An item that is none of the things that belong here is somebody else's, unless we know it. */
static hpt_verdict judge_stranger(hpt_crud crud, const json_t *here, const json_t *item)
{
    const char *label;
    json_t *thing;
    bool is_known = false;
    HPT_EACH_THING (crud, label, thing) {
        if (hpt_crud_kind(crud, thing) != hpt_crud_kind(crud, here) ||
            !is_surely(crud, thing, item))
            continue;
        is_known = true;
        if (has_id(crud, thing, item) && !hpt_flag(thing, "replaced") &&
            !hpt_crud_is(thing, "maybe"))
            return said("/parent", "not in this list", item, label,
                        "is listed under a parent that is not its own");
    }
    size_t i;
    json_array_foreach (is_known ? NULL : json_object_get(crud.model, "refused"), i, thing)
        if (hpt_crud_are_siblings(crud, thing, here) && is_surely(crud, thing, item) &&
            !json_object_get(hpt_crud_parent(crud, here), "inherited"))
            return said("/refused", "not in this list", item, hpt_json_text(here, "/kind"),
                        "is in the list, though its create was refused");
    return hpt_pass();
}

hpt_verdict hpt_crud_list(hpt_crud crud, const char *kind, const char *parent, const json_t *items,
                          bool whole)
{
    json_auto_t *here = json_pack("{s:s, s:s*}", "kind", kind, "parent", parent);
    json_auto_t *rest = items ? json_copy((json_t *)items) : json_array();
    const json_t *above = hpt_crud_thing(crud, parent);
    hpt_verdict verdict = hpt_pass();
    const char *label;
    json_t *thing;
    HPT_EACH_THING (crud, label, thing)
        if (!verdict.outcome && !hpt_flag(thing, "replaced") &&
            hpt_crud_are_siblings(crud, thing, here) &&
            (hpt_crud_parent(crud, thing) == above || !json_object_get(above, "inherited")))
            verdict = judge_member(crud, label, rest, whole && !hpt_crud_is(above, "maybe"));
    if (!whole && json_object_get(above, "inherited"))
        return verdict;
    if (!verdict.outcome && hpt_crud_is(above, "live"))
        verdict = judge_heirs(crud, kind, parent, rest);
    bool is_tame = !hpt_flag(above, "wild") && !hpt_flag(crud.model, "wild") &&
                   (!above || hpt_crud_is(above, "live"));
    for (size_t i = 0; is_tame && !verdict.outcome && i < json_array_size(rest); i++)
        verdict = judge_stranger(crud, here, json_array_get(rest, i));
    return verdict;
}
