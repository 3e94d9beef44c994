/*
 * Writes are sent empty, long, non-ASCII and boundary values, and text that looks like a number. A
 * read must show each of them, as models/store/compare.h compares them.
 */
#include "machines/laws/law.h"
#include "models/store/changes.h"

#define ID "read-after-write"
#define AWKWARD_CHANCE 0.35
#define MORE_AWKWARD_CHANCE 0.65

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_CREATE] || resource->copies->len ||
           hpt_resource_has(resource, HPT_ROLE_PATCH, HPT_ROLE_REPLACE);
}

/* A lossy store needs the right value in the right field, so one write may try several. */
static void draw_awkward_values(hpt_draft *draft)
{
    bool more = draft->body != NULL;
    for (size_t i = 0; more && i < draft->shape->field_count; i++) {
        hpt_span_begin(draft->choices, "optional");
        more = hpt_draw_bool(draft->choices, i ? MORE_AWKWARD_CHANCE : AWKWARD_CHANCE);
        if (more)
            hpt_draft_edge(draft, true);
        hpt_span_end(draft->choices);
    }
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    const hpt_kind *kind = hpt_store_kind(seen->store, seen->instance);
    const json_t *ours = hpt_store_id(seen->instance),
                 *theirs = json_object_get(seen->item, kind->id_field);
    if (seen->items)
        return hpt_pass();
    if (!seen->item && !hpt_flag(seen->instance, HPT_KEY_READ))
        return hpt_missing_instance(seen, NULL);
    if (!ours || !theirs || hpt_store_state(seen->instance) != HPT_LIVE || kind->named ||
        json_typeof(theirs) != json_typeof(ours) || hpt_alike(ours, theirs, &(hpt_comparison){0}))
        return hpt_pass();
    return hpt_expect("/id", hpt_json_ref(ours), hpt_json_ref(theirs),
                      "the read of %s returned an instance with another id", seen->label);
}

/* How to accept a change that could be meant (new), or NULL. */
static char *advice_for(const hpt_field_seen *seen)
{
    hpt_comparison comparison = hpt_comparison_for(seen->traits);
    hpt_behaviour change = hpt_change_of(seen->expected, seen->read, &comparison);
    if (!change || seen->is_stale || hpt_belies_answer(seen))
        return NULL;
    return g_strdup_printf(". If that is intended, set resources.%s.fields.%s to %s",
                           hpt_store_kind(seen->store, seen->instance)->name, seen->name,
                           hpt_behaviour_name(change));
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    if (json_integer_value(hpt_get(seen->field, HPT_KEY_LOST_BY)) == HPT_LOST_BY_REPLACE)
        return hpt_wrong_field(seen, HPT_BY_LAW, "/kept",
                               "kept its old value after a replace (PUT) that left it out; it "
                               "should have gone back to its default");
    /* A stale list is one fault whatever came between, so that those steps can be shrunk away. */
    bool is_another_laws =
        !hpt_flag(seen->field, HPT_KEY_NEWEST) || (seen->listed && seen->is_stale);
    /* With this law off, no other can rely on a value that was never read back. */
    const hpt_resource *resource = hpt_store_kind(seen->store, seen->instance)->resource;
    if (!hpt_flag(seen->field, HPT_KEY_FRESH) ||
        (is_another_laws && !json_is_false(json_object_get(resource->laws, ID))))
        return hpt_pass();
    if (seen->expected != seen->value)
        return hpt_wrong_field(seen, HPT_BY_WRITE, "/answer",
                               "is not what the response to its write showed");
    g_autofree char *path = g_strconcat("/", hpt_field_name(seen), NULL),
                    *advice = advice_for(seen);
    g_autofree char *complaint = g_strconcat(
        "does not read back as it was written: it was ",
        seen->is_stale ? "not stored" : hpt_damage(seen->expected, seen->read), advice, NULL);
    /* A write is at fault if it stored nothing. Damage is the field's, whichever write it was. */
    return hpt_wrong_field(seen, seen->is_stale ? HPT_BY_WRITE : HPT_BY_LAW, path, complaint);
}

const hpt_law hpt_read_after_write = {
    ID,
    "A read returns what was last written",
    applies,
    .draw = draw_awkward_values,
    .check_instance = check_instance,
    .check_field = check_field,
};
