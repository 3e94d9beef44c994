#include "machines/laws/at_once.h"
#include "machines/laws/law.h"

#define ID "transition-happens-once"
/* A narrow window is seldom hit, and each try uses the instance's state up. */
#define WEIGHT 8

static bool applies(const hpt_resource *resource)
{
    return json_array_size(resource->once);
}

static bool happens_once(const hpt_resource *resource, const hpt_operation *action)
{
    for (size_t i = 0; i < json_array_size(resource->once); i++)
        if (hpt_document_find(action->document,
                              json_string_value(json_array_get(resource->once, i))) == action)
            return true;
    return false;
}

/* In a state that learning did not meet, the action may be accepted any number of times. */
static json_t *send_at_once(hpt_target *target, HPT_UNUSED const hpt_step *step,
                            const hpt_resource_request *request, json_t *arguments)
{
    json_auto_t *first = NULL, *second = NULL;
    hpt_send_at_once(target, request, (hpt_call){NULL, arguments}, &first, &second);
    if (!hpt_succeeded(first) || !hpt_succeeded(second) || hpt_is_uncertain(target))
        return json_incref(first);
    json_auto_t *third =
        hpt_instance_send(target, request, (hpt_call){NULL, arguments, .aims_at_refusal = true});
    return hpt_status(third) / 100 == 4 ? hpt_with_notes(first, ID, json_integer(hpt_status(third)))
                                        : json_incref(first);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    json_t *refusal = hpt_notes_in(seen->response, ID);
    if (!refusal)
        return hpt_pass();
    int status = hpt_status(seen->response);
    return hpt_expect("/twice", json_pack("[i, O]", status, refusal),
                      json_pack("[i, i]", status, status),
                      "%s was accepted twice at the same time for %s, though a repeat is refused",
                      seen->part->operation->label, seen->label);
}

static const hpt_law_step steps[] = {
    {NULL, HPT_ROLE_ACTION, WEIGHT, "_at_once", .only_in_focus = true, .alone = true,
     .concurrent = true, .sends = happens_once, .when = hpt_aims_at_living, .call = send_at_once},
    {0},
};

const hpt_law hpt_transition_happens_once = {
    ID,
    "An action whose repeat is refused is accepted only once when it is sent twice at once",
    applies,
    steps,
    .check_write = check_write,
};
