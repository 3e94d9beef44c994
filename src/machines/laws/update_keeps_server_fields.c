/*
 * An update may move what the server derives from the fields that it writes. So this law sends one
 * that changes none of those, and holds it only to not losing what the server has set.
 */
#include "machines/laws/kinds.h"
#include "machines/laws/law.h"
#include "models/store/compare.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define ID "update-keeps-server-fields"

static bool applies(const hpt_resource *resource)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    bool has_any = false;
    for (size_t i = 0; i < shown->field_count; i++)
        has_any |= !g_str_equal(shown->fields[i].name, resource->id.shown_as) &&
                   !hpt_resource_takes(resource, shown->fields[i].name);
    return has_any && resource->operations[HPT_ROLE_READ] && !resource->singleton &&
           hpt_resource_has(resource, HPT_ROLE_PATCH, HPT_ROLE_REPLACE) && !resource->lag &&
           !resource->task.read && !hpt_resource_defers(resource);
}

/* An action makes the model forget the values, and then those of the create are the best guess. */
static void draw_same_values(hpt_draft *draft)
{
    const json_t *instance = hpt_store_instance(draft->store, draft->step->uses[0]);
    json_auto_t *values = hpt_store_values(instance);
    json_object_update_missing(values, hpt_get(instance, HPT_KEY_SENT));
    for (size_t i = 0; draft->body && i < draft->shape->field_count; i++) {
        const char *name = draft->shape->fields[i].name;
        hpt_input input = hpt_part_at(draft->part, hpt_part_place(draft->part, name));
        json_t *value = json_object_get(values, name);
        if (hpt_input_is_reserved(draft->part, &input) ||
            json_object_get(draft->part->resource->fixed, name))
            continue;
        if (value && !hpt_flag(instance, HPT_KEY_INVALID))
            json_object_set_new(draft->body, name, json_deep_copy(value));
        else if (!input.required)
            json_object_del(draft->body, name);
    }
}

/*
 * Any update may clear a record of failures, or use up the last of an allowance. A PUT at an id of
 * the client's may create anew.
 */
static bool is_lost(const hpt_resource *resource, const char *field, const json_t *before,
                    const json_t *after)
{
    if (hpt_name_among(field, HPT_WORDS_CREATION_TIME)) {
        g_autoptr(GDateTime) was = hpt_time_of(before), is = hpt_time_of(after);
        return !resource->id.by_client && was && (!is || g_date_time_difference(is, was) > 0);
    }
    if (json_integer_value(before) == 1)
        return false;
    bool is_zero = hpt_is_decimal_text(after) && !g_ascii_strtod(json_string_value(after), NULL);
    return !hpt_is_empty(before) && !json_is_boolean(before) && !hpt_json_equal(before, after) &&
           (hpt_is_empty(after) || is_zero) && !resource->id.by_client &&
           !hpt_name_has(field, HPT_WORDS_ATTEMPT " " HPT_WORDS_CLOCK " " HPT_WORDS_LOCK);
}

/*
 * The first field (new) that is lost, with its two values; or NULL. If a state or a flag has moved,
 * as where an edit takes an approval back, other fields may go with that.
 */
static json_t *lost_field(const hpt_resource *resource, const json_t *before, const json_t *after)
{
    json_auto_t *lost = NULL;
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)before, field, value) {
        json_t *now = json_object_get(after, field);
        bool is_switch = json_is_boolean(value) || hpt_name_has(field, HPT_WORDS_PHASE);
        bool is_written = hpt_resource_takes(resource, field);
        const char *by;
        json_t *referent;
        json_object_foreach (resource->references, by, referent)
            is_written |= hpt_field_shows_reference(field, by);
        if (!hpt_json_equal(value, now) && (is_switch || is_written))
            return NULL;
        if (!lost && !hpt_names_have(resource->ignore, field) && !is_written &&
            is_lost(resource, field, value, now))
            lost = json_pack("{s:[O, O?]}", field, value, now);
    }
    return json_incref(lost);
}

static json_t *update_between_reads(hpt_target *target, const hpt_step *step,
                                    const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    json_auto_t *before = hpt_instance_now(target, which),
                *response = hpt_instance_send(target, request, (hpt_call){NULL, arguments}),
                *after = before && hpt_succeeded(response) ? hpt_instance_now(target, which) : NULL;
    return after ? hpt_with_notes(response, ID, lost_field(which.resource, before, after))
                 : json_incref(response);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const char *field;
    json_t *values;
    json_object_foreach (hpt_notes_in(seen->response, ID), field, values) {
        g_autofree char *path = g_strconcat("/lost/", field, NULL);
        return hpt_only_if_steady(hpt_expect(
            path, json_pack("{s:O}", field, json_array_get(values, 0)),
            json_pack("{s:O}", field, json_array_get(values, 1)),
            "%s.%s is set by the server, and was reset by an update that changed nothing else. If "
            "that is intended, add it to resources.%s.ignore",
            seen->kind->name, field, seen->kind->name));
    }
    return hpt_pass();
}

#define SAME_VALUES                                                                        \
    "_with_same_values", .only_in_focus = true, .alone = true, .when = hpt_aims_at_living, \
                         .draw = draw_same_values, .call = update_between_reads,           \
                         .sends_once = true

static const hpt_law_step steps[] = {
    {"patch", HPT_ROLE_PATCH, 4, SAME_VALUES},
    {"replace", HPT_ROLE_REPLACE, 8, SAME_VALUES},
    {0},
};

const hpt_law hpt_update_keeps_server_fields = {
    ID,
    "An update that changes no field does not reset those that the server sets",
    applies,
    steps,
    .check_write = check_write,
};
