/*
 * Reads an instance, and then what it names. With an `integrity` of `always`, any reference to
 * nothing is a finding; with `on_write`, only one that a write stored. A reference may outlive an
 * instance that can be restored, or if the document says that it does.
 */
#include "machines/laws/law.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

#define ID "no-dangling-reference"

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_READ] && !resource->singleton &&
           hpt_has_entries(resource->integrity);
}

/* Whether it is the id that a write sends in this field to name nothing. */
static bool is_made_up(const hpt_resource *resource, const char *field, const json_t *id)
{
    for (hpt_role role = 0; role < HPT_ROLE_DELETE; role++) {
        hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
        const hpt_schema *schema =
            part.operation ? hpt_part_at(&part, hpt_part_place(&part, field)).schema : NULL;
        if (!schema)
            continue;
        json_auto_t *unused = hpt_unused_id(
            hpt_schema_means(schema, HPT_TYPE_ARRAY) ? hpt_schema_at(schema, "/0") : schema);
        if (hpt_same_id(unused, id))
            return true;
    }
    return false;
}

/*
 * Finds each id in an instance that is made up, or is that of an instance of ours which no read
 * finds. The instance is then read again, so that a finding names its read.
 */
static json_t *follow_references(hpt_target *target, const hpt_step *step,
                                 const hpt_resource_request *request,
                                 G_GNUC_UNUSED json_t *arguments)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_resource *resource = data->part.resource;
    json_auto_t *item = hpt_look_at(target, data->service, request->owner);
    json_t *loose = json_array(), *level, *id;
    const char *field;
    size_t i;
    HPT_EACH_ENTRY (resource->integrity, field, level) {
        const hpt_resource *of = hpt_resources_find(
            data->resources, hpt_json_text(json_object_get(resource->references, field), ""));
        json_auto_t *ids = of ? hpt_ids_named(item, field, of) : NULL;
        json_array_foreach (ids, i, id) {
            const char *label = hpt_label_with_id(target, of, id, request->owner);
            json_auto_t *general = hpt_scope_inbound(target->scope, id),
                        *referent = hpt_relative_of(target, label).may_be_gone
                                        ? hpt_look_at(target, data->service, label)
                                        : NULL;
            if (label ? json_is_null(referent) : is_made_up(resource, field, general))
                json_array_append_new(
                    loose, json_pack("{s:s, s:O, s:s*}", "field", field, "id", id, "label", label));
        }
    }
    json_auto_t *again = json_array_size(loose) ? hpt_look_at(target, data->service, request->owner)
                                                : json_incref(item);
    return json_pack("{s:O*, s:o, s:b}", "item", item, "loose", loose, "settled",
                     hpt_json_equal(item, again));
}

/* The model has under this law, by label, the instances that were gone when it came to name them.
 */
static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const json_t *earlier = hpt_get(hpt_store_instance(seen->store, seen->label), HPT_KEY_REFERS);
    json_t *label;
    size_t i;
    json_array_foreach (seen->refused || !seen->label ? NULL : seen->write.refers, i, label)
        if (hpt_store_state(hpt_store_instance(seen->store, json_string_value(label))) ==
                HPT_GONE &&
            !hpt_json_contains(earlier, label))
            hpt_add_once(hpt_array_under(hpt_object_under(seen->store.model, ID), seen->label),
                         json_incref(label));
    return hpt_pass();
}

/* Whether the service has promised that this instance does not name that deleted one. */
static bool is_forbidden(hpt_store store, const hpt_step *step, const json_t *loose)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    const json_t *label = json_object_get(loose, "label"),
                 *referent = hpt_store_instance(store, json_string_value(label)),
                 *level = json_object_get(resource->integrity, hpt_json_text(loose, "/field"));
    if (hpt_store_state(referent) != HPT_GONE || hpt_flag(referent, HPT_KEY_REPLACED) ||
        hpt_resource_is_restorable(hpt_store_kind(store, referent)->resource))
        return false;
    /* An instance that is closed or archived may be a record of how things were. */
    return hpt_json_contains(json_object_get(json_object_get(store.model, ID), step->uses[0]),
                             label) ||
           (hpt_text_is(level, "", "always") &&
            !hpt_store_may_be_hidden(store, hpt_store_instance(store, step->uses[0])));
}

static hpt_verdict check(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_kind *kind = ((const hpt_rule_data *)step->rule->data)->kind;
    const json_t *item = json_object_get(seen, "item");
    if (!json_is_object(item) || hpt_is_tombstone(item, kind->marked) ||
        !json_is_true(json_object_get(seen, "settled")))
        return hpt_refused();
    json_t *loose;
    size_t i;
    json_array_foreach (json_object_get(seen, "loose"), i, loose) {
        const char *field = hpt_json_text(loose, "/field"), *label = hpt_json_text(loose, "/label");
        if (*label && !is_forbidden(store, step, loose))
            continue;
        hpt_verdict verdict =
            hpt_expect(*label ? "/dangling" : "/unknown", json_string("no such reference"),
                       json_pack("{s:O}", field, json_object_get(loose, "id")),
                       "%s.%s refers to %s%s", step->uses[0], field, label,
                       *label ? ", which is deleted" : "an instance that never existed");
        return hpt_not_yet_if(*label,
                              hpt_with_variant(store, field, HPT_BY_FIELD | HPT_BY_WRITE, verdict));
    }
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"follow", HPT_ROLE_READ, 6, "_references", .surveys = true, .when = hpt_aims_at_living,
     .call = follow_references, .check = check},
    {0},
};

const hpt_law hpt_no_dangling_reference = {
    ID, "No accepted write leaves a dangling reference", applies, steps, .check_write = check_write,
};
