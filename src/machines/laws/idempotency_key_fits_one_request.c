/*
 * A create with a used key and another body may be refused, or may make another instance. If it
 * gets the first one's response, its caller is told of a success that made nothing. Some services
 * mean that, so it is a question unless the resource has `checks_body`.
 */
#include "engine/run/questions.h"
#include "machines/laws/law.h"
#include "resources/draw.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/address.h"
#include "resources/requests/preconditions.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

#define ID "idempotency-key-fits-one-request"
/* An argument that is not sent: those of the second create. */
#define THEN "then"
#define SECOND_LABEL "the second create with one key"
/* The keys of a step's notes: the second got the first one's response; it made one that stays. */
#define REPLAYED "replayed"
#define LEFT "left"

static bool applies(const hpt_resource *resource)
{
    hpt_part create = {resource->operations[HPT_ROLE_CREATE], HPT_ROLE_CREATE, resource};
    return create.operation && *hpt_idempotency_header(&create) && !resource->id.by_client &&
           !json_is_false(resource->key_checks_body);
}

static void draw_both(hpt_draft *draft)
{
    hpt_draft_end(draft);
    hpt_part_mark(draft->part, draft->arguments);
    json_auto_t *renamed = hpt_namespace_extend(draft->arguments, "zk");
    json_t *second = json_deep_copy(renamed);
    hpt_part_make_safe(draft->part, second);
    json_object_set_new(draft->arguments, THEN, second);
}

static json_t *create_both(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, json_t *arguments)
{
    const hpt_part *part = request->part;
    hpt_resource_request own = *request, other = *request;
    own.tries_id_reuse = other.tries_id_reuse = false;
    other.makes = SECOND_LABEL;
    json_object_del(arguments, THEN);
    json_auto_t *key = hpt_idempotency_key_for(part),
                *its = hpt_instance_arguments(target, &other, json_object_get(step->args, THEN));
    const json_t *name = hpt_marked_field(hpt_part_body(part, its), target->scope->of_instances);
    if (!name || hpt_json_equal(its, arguments))
        return hpt_leave_out(target, "its body has no text that could differ between two creates");
    json_auto_t *first =
        hpt_instance_send(target, &own, (hpt_call){NULL, arguments, .headers = key});
    const json_t *id = hpt_address_id(hpt_result_of(first).address);
    if (!id)
        return json_incref(first);
    json_auto_t *second = hpt_instance_send(
        target, &other, (hpt_call){NULL, its, .aims_at_refusal = true, .headers = key});
    const json_t *made = hpt_address_id(hpt_result_of(second).address),
                 *body = json_object_get(second, "body");
    bool is_replayed = hpt_succeeded(second) && json_is_object(body) &&
                       hpt_json_equal(body, json_object_get(first, "body"));
    bool is_left =
        !second || (made && !hpt_same_id(made, id) && !hpt_instance_remove(target, &other));
    return hpt_with_notes(first, ID, json_pack("{s:b, s:b}", REPLAYED, is_replayed, LEFT, is_left));
}

static json_t *setting(const hpt_resource *resource, bool checks)
{
    json_t *known = json_object_get(resource->description, "idempotency"),
           *all = known ? json_copy(known) : json_object();
    json_object_set_new(all, "checks_body", json_boolean(checks));
    return json_pack("{s:{s:{s:o}}}", "resources", resource->name, "idempotency", all);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const hpt_resource *resource = seen->part->resource;
    const json_t *notes = hpt_notes_in(seen->response, ID);
    if (json_is_true(json_object_get(notes, LEFT)))
        hpt_store_create_lost(seen->store, seen->kind);
    if (!json_is_true(json_object_get(notes, REPLAYED)))
        return hpt_pass();
    if (resource->key_checks_body)
        return hpt_expect("/status", json_string("a refusal"),
                          json_integer(hpt_status(seen->response)),
                          "a create with a used %s and another body got the response of the first, "
                          "and made nothing",
                          hpt_idempotency_header(seen->part));
    json_auto_t *accept = setting(resource, false), *reject = setting(resource, true);
    return hpt_ask(
        hpt_pass(),
        &(hpt_question){"replayed",
                        "A used idempotency key gets its first response, whatever the body",
                        resource->name, "a create with other names made nothing", accept, reject});
}

static const hpt_law_step steps[] = {
    {"create", HPT_ROLE_CREATE, 2, "_and_reuse_key", .only_in_focus = true, .alone = true,
     .draw = draw_both, .call = create_both},
    {0},
};

const hpt_law hpt_idempotency_key_fits_one_request = {
    ID,
    "A used idempotency key does not make another request look like a success",
    applies,
    steps,
    .check_write = check_write,
};
