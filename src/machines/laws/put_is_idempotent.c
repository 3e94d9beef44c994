/*
 * A PUT is sent twice, with a read after each. The second must not change a field that was sent.
 * Fields that the server keeps, such as a version, may change.
 */
#include "machines/laws/differences.h"
#include "machines/laws/law.h"

#define ID "put-is-idempotent"

/* Where reads lag, nothing tells which of the two writes a read shows. */
static bool applies(const hpt_resource *resource)
{
    const hpt_operation *replace = resource->operations[HPT_ROLE_REPLACE];
    return replace && g_str_equal(replace->method, "PUT") && resource->operations[HPT_ROLE_READ] &&
           !resource->lag && !hpt_resource_defers(resource);
}

/* A server may salt a text or give the elements of a list new ids, and is idempotent all the same.
 */
static bool has_moved_on(const json_t *once, const json_t *twice)
{
    if (json_is_string(once) && json_is_string(twice))
        return json_string_length(once) && json_string_length(twice) > json_string_length(once) &&
               strstr(json_string_value(twice), json_string_value(once));
    if (json_is_array(once) && json_is_array(twice))
        return json_array_size(once) != json_array_size(twice);
    return (json_is_number(once) && json_is_number(twice)) ||
           (json_is_boolean(once) && json_is_boolean(twice));
}

/* The fields (new) that were sent and that both writes changed, each with its two values. */
static json_t *changed_by_both(const json_t *sent, const json_t *before, const json_t *once,
                               const json_t *twice, const json_t *again)
{
    json_auto_t *first = hpt_changed_fields(before, once, NULL),
                *second = hpt_changed_fields(once, twice, again);
    json_t *fields = json_object(), *name;
    size_t i;
    json_array_foreach (second, i, name) {
        const char *field = json_string_value(name);
        json_t *middle = hpt_field_in(once, field), *end = hpt_field_in(twice, field);
        if (hpt_field_in(sent, field) && hpt_json_contains(first, name) &&
            has_moved_on(middle, end))
            json_object_set_new(fields, field, json_pack("[O, O]", middle, end));
    }
    return fields;
}

static json_t *replace_twice(hpt_target *target, const hpt_step *step,
                             const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    json_auto_t *before = hpt_instance_now(target, which),
                *first = hpt_instance_send(target, request, (hpt_call){NULL, arguments}),
                *once = before && hpt_succeeded(first) ? hpt_instance_now(target, which) : NULL,
                *second =
                    once ? hpt_instance_send(target, request, (hpt_call){NULL, arguments}) : NULL;
    if (!hpt_succeeded(second))
        return json_incref(first);
    json_auto_t *twice = hpt_instance_now(target, which),
                *again = hpt_json_equal(once, twice) ? NULL : hpt_instance_now(target, which);
    return hpt_with_notes(
        second, ID,
        changed_by_both(hpt_part_body(request->part, arguments), before, once, twice, again));
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const char *field;
    json_t *values;
    json_object_foreach (hpt_notes_in(seen->response, ID), field, values) {
        const hpt_traits *traits =
            hpt_store_traits(seen->store, hpt_store_instance(seen->store, seen->label), field);
        if (!traits->name || traits->ignored || traits->server_kept || traits->normalised ||
            traits->behaviours &
                (HPT_OWNED | HPT_CONDITIONAL | HPT_RANKED | HPT_IGNORED_BY_REPLACE))
            continue;
        g_autofree char *path = g_strconcat("/twice/", field, NULL);
        return hpt_expect(path, json_pack("{s:O}", field, json_array_get(values, 0)),
                          json_pack("{s:O}", field, json_array_get(values, 1)),
                          "%s.%s changed again when the same PUT was repeated", seen->kind->name,
                          field);
    }
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"replace", HPT_ROLE_REPLACE, 2, "_twice", .only_in_focus = true, .alone = true,
     .call = replace_twice},
    {0},
};

const hpt_law hpt_put_is_idempotent = {
    ID, "A PUT that is repeated changes nothing more", applies, steps, .check_write = check_write,
};
