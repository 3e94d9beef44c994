/*
 * Reads an instance and a few of its relatives, sends an action, and reads them again if it is
 * refused. Every field counts, except times, revisions, records of the attempt and what changes by
 * itself. A change must show again in further runs. Nothing is judged after a 402 or a 429, or in a
 * resource that has lag or tasks.
 */
#include "machines/laws/law.h"
#include "openapi/jsonschema/validate.h"
#include "resources/description/inputs.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define DANGLING_CHANCE 0.25
#define EXTREME_CHANCE 0.5
#define LOW_CHANCE 0.7
#define LARGE 30000
#define MOST_WATCHED 6
/* A key of an observation: by label, an instance before the action, after it, and once more. */
#define WATCHED "watched"

/* What changes in the background would pass for the action's doing. */
static bool is_quiet(const hpt_resource *resource)
{
    return resource && resource->operations[HPT_ROLE_READ] && !resource->lag &&
           !resource->task.read && !hpt_resource_defers(resource);
}

/* A create that names other instances acts on them, as a transfer does on two accounts. */
static bool needs_references(const hpt_part *part)
{
    json_auto_t *references = part->operation ? hpt_part_references(part) : NULL;
    return json_object_size(references);
}

static bool applies(const hpt_resource *resource)
{
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    return (resource->actions->len || needs_references(&create)) && !resource->singleton &&
           is_quiet(resource);
}

/* Too much, or less than nothing, is what a service refuses only once it has looked at its data. */
static void draw_extreme_amounts(hpt_draft *draft)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(draft->part);
    HPT_EACH_INPUT (inputs, input) {
        const hpt_shape *number = hpt_shape_as(input->schema, HPT_TYPE_NUMBER);
        if (!number || !json_is_number(hpt_json_at(draft->arguments, input->place)) ||
            hpt_input_is_reserved(draft->part, input) ||
            hpt_recipe_pins(draft->part->recipe, input->place) ||
            !hpt_draw_bool(draft->choices, EXTREME_CHANCE))
            continue;
        bool is_low = number->minimum.value < 0 && hpt_draw_bool(draft->choices, LOW_CHANCE);
        json_auto_t *amount =
            json_integer((json_int_t)(is_low ? MAX(number->minimum.value, -LARGE)
                                             : MIN(number->maximum.value, LARGE)));
        if (hpt_schema_accepts(input->schema, amount, HPT_AS_REQUEST))
            hpt_json_put(draft->arguments, input->place, json_incref(amount));
    }
}

/* An action may store an optional input before it refuses, or find out late that an id is wrong. */
static void draw_doubtful(hpt_draft *draft)
{
    if (draft->part->role == HPT_ROLE_ACTION)
        hpt_draft_enrich(draft);
    draw_extreme_amounts(draft);
    json_t *references = ((const hpt_rule_data *)draft->step->rule->data)->references;
    const char *place;
    json_t *referent;
    json_object_foreach (references, place, referent)
        if (hpt_draw_bool(draft->choices, DANGLING_CHANCE))
            json_object_set_new(draft->arguments, HPT_DANGLING_PLACE, json_string(place));
}

/* The labels (new) to watch. The action's own is last, so that a finding names its read. */
static json_t *labels_to_watch(hpt_target *target, const hpt_resource_request *request)
{
    json_auto_t *near = request->owner ? hpt_labels_near(target, request->owner) : NULL,
                *all = json_array();
    json_t *labels = json_array(), *label;
    const char *place;
    size_t i;
    json_object_foreach ((json_t *)request->references, place, label)
        json_array_append(all, label);
    json_array_extend(all, near);
    hpt_remove_text(all, request->owner ? request->owner : "");
    json_array_foreach (all, i, label)
        if (json_array_size(labels) < MOST_WATCHED - 1 &&
            is_quiet(hpt_relative_of(target, json_string_value(label)).resource))
            hpt_add_once(labels, json_incref(label));
    if (is_quiet(hpt_relative_of(target, request->owner ? request->owner : "").resource))
        json_array_append_new(labels, json_string(request->owner));
    return labels;
}

/* Adds one more sight of each instance. Returns whether any differs from the one before. */
static bool look_at_all(hpt_target *target, hpt_service *service, const json_t *labels,
                        json_t *watched)
{
    bool has_changed = false;
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        json_t *sights = hpt_array_under(watched, label),
               *item = hpt_look_at(target, service, label);
        has_changed |= !hpt_json_equal(item, json_array_get(sights, json_array_size(sights) - 1));
        json_array_append_new(sights, item ? item : json_false());
    }
    return has_changed;
}

/* A payment that is declined, or a caller who is throttled or locked out, may well be recorded. */
static bool is_plain_refusal(const json_t *response)
{
    int status = hpt_status(response);
    return status == 400 || status == 403 || status == 404 || status == 405 || status == 409 ||
           status == 412 || status == 422 || status == 423;
}

static json_t *send_watched(hpt_target *target, const hpt_step *step,
                            const hpt_resource_request *request, json_t *arguments)
{
    json_auto_t *labels = labels_to_watch(target, request), *watched = json_object();
    look_at_all(target, request->service, labels, watched);
    hpt_call call = {NULL, arguments,
                     .aims_at_refusal = json_object_get(step->args, HPT_DANGLING_PLACE)};
    json_auto_t *response = hpt_instance_send(target, request, call);
    if (!is_plain_refusal(response) || hpt_is_uncertain(target) ||
        !look_at_all(target, request->service, labels, watched))
        return json_incref(response);
    look_at_all(target, request->service, labels, watched);
    json_t *seen = json_copy(response);
    json_object_set(seen, WATCHED, watched);
    return seen;
}

/* Whether the instance was on its way to another state, or the attempt has put it into one. */
static bool has_moved_on(const json_t *before, const json_t *after)
{
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)before, field, value) {
        const json_t *now = json_object_get(after, field);
        if (hpt_name_has(field, HPT_WORDS_PHASE) && !hpt_json_equal(value, now) &&
            (hpt_text_matches(HPT_PASSING_STATE_PATTERN, hpt_json_text(value, "")) ||
             hpt_text_matches(HPT_FAILED_STATE_PATTERN, hpt_json_text(now, ""))))
            return true;
    }
    return false;
}

/* The pointer (new) to what has changed and then stayed so, or NULL. "" is all of the instance. */
static char *lasting_change(const json_t *sights)
{
    const json_t *before = json_array_get(sights, 0), *after = json_array_get(sights, 1),
                 *again = json_array_get(sights, 2);
    if (!json_is_object(before) || json_is_false(after) || has_moved_on(before, after))
        return NULL;
    if (json_is_null(after))
        return json_is_null(again) ? g_strdup("") : NULL;
    json_auto_t *leaves = hpt_json_leaves(before, "");
    json_object_update_new(leaves, hpt_json_leaves(after, ""));
    const char *pointer;
    json_t *value;
    json_object_foreach (leaves, pointer, value)
        if (!hpt_json_equal(hpt_json_at(before, pointer), hpt_json_at(after, pointer)) &&
            hpt_json_equal(hpt_json_at(after, pointer), hpt_json_at(again, pointer)) &&
            !hpt_name_has(pointer, HPT_WORDS_TIMESTAMP " " HPT_WORDS_REVISION " " HPT_WORDS_COUNTER
                                                       " " HPT_WORDS_ATTEMPT))
            return g_strdup(pointer);
    return NULL;
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const char *label;
    json_t *sights;
    json_object_foreach (json_object_get(seen->response, WATCHED), label, sights) {
        g_autofree char *pointer = lasting_change(sights);
        if (!pointer)
            continue;
        const json_t *before = hpt_json_at(json_array_get(sights, 0), pointer),
                     *after = hpt_json_at(json_array_get(sights, 1), pointer);
        hpt_verdict verdict =
            hpt_expect("/refused", before ? hpt_json_ref(before) : json_string("absent"),
                       after ? hpt_json_ref(after) : json_string("absent"),
                       "%s was refused with %d, and yet %s%s%s %s", seen->part->operation->label,
                       hpt_status(seen->response), label, *pointer ? "." : "",
                       pointer + (*pointer != '\0'), *pointer ? "has changed" : "is gone");
        /* Work in the background may end between two reads, but seldom at that point each time. */
        return hpt_only_if_steady(hpt_with_variant(seen->store, NULL, HPT_BY_WRITE, verdict));
    }
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {NULL, HPT_ROLE_ACTION, 2, "_watched", .aimed = true, .when = hpt_aims_at_living,
     .draw = draw_doubtful, .call = send_watched, .sends_once = true},
    {"create", HPT_ROLE_CREATE, 5, "_watched", .only_in_focus = true, .alone = true,
     .fits = needs_references, .draw = draw_doubtful, .call = send_watched, .sends_once = true},
    {0},
};

const hpt_law hpt_refused_action_changes_nothing = {
    "refused-action-changes-nothing", "A refused action changes nothing", applies, steps,
    .check_write = check_write,
};
