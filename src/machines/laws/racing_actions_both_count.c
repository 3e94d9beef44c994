/*
 * The model has under this law, by label and field: "base", the amount that the last read showed,
 * and "raced", what each adjustment that was accepted in a race since then should have added.
 *
 * A read fails if it has some of those adjustments and lacks others. A race is not judged if it
 * could have passed a bound of the field's schema, or with `stops_at_zero`, zero.
 */
#include "engine/choices/choices.h"
#include "machines/laws/law.h"
#include "models/store/totals.h"
#include "openapi/generate/sample.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"

#include <math.h>

#define ID "racing-actions-both-count"
/* A key of an observation: the field that a racing action adjusts, and by how much. */
#define ADJUSTED "adjusted"
#define AMOUNTS 3
#define MOST_RACED 12
#define LARGEST 1e6

static const json_t *entry_for(const hpt_resource *resource, const hpt_operation *action)
{
    const char *name;
    json_t *entry;
    HPT_EACH_ENTRY (resource->adjusts, name, entry)
        if (hpt_document_find(action->document, name) == action)
            return entry;
    return NULL;
}

static bool adjusts(const hpt_resource *resource, const hpt_operation *action)
{
    return entry_for(resource, action);
}

static bool applies(const hpt_resource *resource)
{
    return hpt_has_entries(resource->adjusts) && resource->operations[HPT_ROLE_READ] &&
           !resource->singleton && !resource->lag && !resource->task.read &&
           !hpt_resource_defers(resource);
}

/* Another input may turn the direction or add a fee, so only the amount varies. */
static void draw_amount(hpt_draft *draft)
{
    const hpt_part *part = draft->part;
    const char *place = hpt_json_text(entry_for(part->resource, part->operation), "/times");
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(
        simplest, part, ((const hpt_rule_data *)draft->step->rule->data)->values, true);
    json_object_clear(draft->arguments);
    json_object_update_new(draft->arguments, json_deep_copy(drawn));
    if (!*place)
        return;
    hpt_input input = hpt_part_at(part, place);
    hpt_json_put(
        draft->arguments, place,
        hpt_sample(input.schema, input.name, (unsigned)hpt_draw_index(draft->choices, AMOUNTS)));
}

static json_t *send_adjustment(hpt_target *target, G_GNUC_UNUSED const hpt_step *step,
                               const hpt_resource_request *request, json_t *arguments)
{
    const json_t *entry = entry_for(request->part->resource, request->part->operation);
    const char *place = hpt_json_text(entry, "/times");
    double amount = hpt_amount_of(json_object_get(entry, "adds")) *
                    (*place ? hpt_amount_of(hpt_json_at(arguments, place)) : 1);
    json_auto_t *response = hpt_instance_send(target, request, (hpt_call){NULL, arguments});
    if (!response || !target->racing || !isfinite(amount))
        return json_incref(response);
    json_t *seen = json_copy(response);
    json_object_set_new(seen, ADJUSTED,
                        json_pack("{s:O, s:f, s:b}", "field", json_object_get(entry, "field"),
                                  "amount", amount, "stops",
                                  json_is_true(json_object_get(entry, "stops_at_zero"))));
    return seen;
}

/* Any other write may move an amount, also from afar: an order takes from a product's stock. */
static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const json_t *adjusted = json_object_get(seen->response, ADJUSTED);
    json_t *all = json_object_get(seen->store.model, ID);
    if (seen->refused)
        return hpt_pass();
    json_auto_t *own = json_incref(
        json_object_get(json_object_get(all, seen->label), hpt_json_text(adjusted, "/field")));
    json_auto_t *label = json_string(seen->label);
    json_object_del(seen->store.model, ID);
    if (!own || seen->write.deferred || hpt_json_contains(seen->write.refers, label))
        return hpt_pass();
    /* In order of size, so that every order of a race leaves the same model. */
    json_array_append(hpt_array_under(own, "raced"), json_object_get(adjusted, "amount"));
    json_object_set_new(own, "raced", hpt_json_sorted(json_object_get(own, "raced")));
    if (json_is_true(json_object_get(adjusted, "stops")))
        json_object_set_new(own, "stops", json_true());
    json_object_set_new(
        seen->store.model, ID,
        json_pack("{s:{s:O}}", seen->label, hpt_json_text(adjusted, "/field"), own));
    return hpt_pass();
}

/* The base with the raced amounts that have their bit in `chosen`. */
static double sum_of(const json_t *state, unsigned chosen)
{
    const json_t *raced = json_object_get(state, "raced");
    double sum = json_number_value(json_object_get(state, "base"));
    for (size_t i = 0; i < json_array_size(raced); i++)
        sum += chosen >> i & 1 ? json_number_value(json_array_get(raced, i)) : 0;
    return sum;
}

/* Only an amount that some of the adjustments explain shows that the others were lost. */
static bool has_lost_one(const json_t *state, double shown, const hpt_resource *resource,
                         const char *field)
{
    size_t count = json_array_size(json_object_get(state, "raced"));
    if (count < 2 || count > MOST_RACED)
        return false;
    unsigned all = (1U << count) - 1;
    bool fits_some = false;
    for (unsigned chosen = 0; chosen <= all; chosen++) {
        double sum = sum_of(state, chosen);
        if (fabs(sum) > LARGEST || (sum < 0 && json_object_get(state, "stops")) ||
            !hpt_resource_allows_number(resource, field, sum))
            return false;
        fits_some |= chosen && hpt_same_amount(sum, shown);
    }
    /* Where none counts, the instance may be in a state in which they do nothing. */
    return fits_some && !hpt_same_amount(sum_of(state, all), shown);
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    const hpt_resource *resource = hpt_store_kind(seen->store, seen->instance)->resource;
    if (seen->items || !resource->adjusts || !applies(resource))
        return hpt_pass();
    const json_t *states = json_object_get(json_object_get(seen->store.model, ID), seen->label);
    json_auto_t *bases = json_object();
    const char *name;
    json_t *entry;
    HPT_EACH_ENTRY (resource->adjusts, name, entry) {
        const char *field = hpt_json_text(entry, "/field");
        const json_t *state = json_object_get(states, field),
                     *shown = json_object_get(seen->item, field);
        if (has_lost_one(state, hpt_amount_of(shown), resource, field))
            return hpt_not_yet_if(
                true,
                hpt_expect("/lost", json_pack("{s:o}", field, hpt_amount_new(sum_of(state, ~0U))),
                           json_pack("{s:O}", field, shown),
                           "%s.%s lacks one of the adjustments that were accepted at the same time",
                           seen->label, field));
        json_object_set_new(bases, field, json_pack("{s:f}", "base", hpt_amount_of(shown)));
    }
    json_object_set(hpt_object_under(seen->store.model, ID), seen->label, bases);
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {NULL, HPT_ROLE_ACTION, 8, "_adjusting", .races = true, .sends = adjusts,
     .when = hpt_aims_at_living, .draw = draw_amount, .call = send_adjustment, .sends_once = true},
    {0},
};

const hpt_law hpt_racing_actions_both_count = {
    ID,
    "Two adjustments that are accepted at the same time both count",
    applies,
    steps,
    .check_write = check_write,
    .check_instance = check_instance,
};
