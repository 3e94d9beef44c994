#include "machines/learn/examples.h"

#include "models/store/compare.h"
#include "openapi/document/wire.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

bool hpt_may_reach_out(const json_t *value)
{
    json_auto_t *leaves = hpt_json_leaves(value, "");
    const char *place;
    json_t *leaf;
    json_object_foreach (leaves, place, leaf)
        if (hpt_text_matches(
                "://|\\w@\\w|^\\d+(\\.\\d+){3}\\b|^localhost:|\\w\\.(com|org|net|io)\\b",
                hpt_json_text(leaf, "")) &&
            !hpt_text_matches("\\.invalid\\b|^192\\.0\\.2\\.", hpt_json_text(leaf, "")))
            return true;
    return false;
}

bool hpt_may_name_instance(const hpt_part *part, const char *place, const json_t *value)
{
    json_auto_t *arguments = json_object();
    hpt_json_put(arguments, place, json_deep_copy(value));
    hpt_disarm_ids(part, arguments);
    return !hpt_json_equal(hpt_json_at(arguments, place), value);
}

json_t *hpt_examples_at(const hpt_part *part, const char *place)
{
    const hpt_operation *operation = part->operation;
    json_auto_t *bodies = json_array();
    json_t *values = json_array(), *media, *each;
    const char *key, *name;
    json_object_foreach (hpt_json_at(operation->raw, "/requestBody/content"), key, media) {
        json_array_append(bodies, json_object_get(media, "example"));
        json_object_foreach (json_object_get(media, "examples"), name, each)
            json_array_append(bodies, json_object_get(each, "value"));
    }
    json_array_append(bodies, json_object_get(operation->raw, HPT_OBSERVED_BODY));
    json_array_extend(bodies, (json_t *)hpt_shape_of(hpt_body_schema(operation))->examples);
    for (size_t i = 0; hpt_json_pointer_within(place, "/body") && i < json_array_size(bodies);
         i++) {
        const json_t *value = hpt_json_at(json_array_get(bodies, i), place + strlen("/body"));
        if (value && !hpt_may_reach_out(value))
            hpt_add_once(values, json_deep_copy(value));
    }
    return values;
}

json_t *hpt_safe_examples(const hpt_part *part, const char *place)
{
    json_auto_t *all = hpt_examples_at(part, place);
    json_t *safe = json_array(), *value;
    size_t i;
    json_array_extend(all, (json_t *)hpt_shape_of(hpt_part_at(part, place).schema)->examples);
    json_array_foreach (all, i, value)
        if (!hpt_is_empty(value) && !hpt_may_reach_out(value) &&
            !hpt_may_name_instance(part, place, value))
            hpt_add_once(safe, json_deep_copy(value));
    return safe;
}
