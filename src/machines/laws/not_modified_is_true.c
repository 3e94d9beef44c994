/*
 * A 304 is wrong if a plain read has another tag, or finds nothing. A 200 for the current tag is no
 * fault, nor is a 304 within the resource's lag.
 */
#include "machines/laws/tags.h"

#define ID "not-modified-is-true"
#define NOT_MODIFIED 304
#define NEVER_GIVEN "\"never-given\""

static bool applies(const hpt_resource *resource)
{
    return hpt_has_tags(resource) && resource->conditional.if_none_match;
}

static json_t *read_unless(hpt_target *target, const hpt_step *step, const json_t *tag)
{
    json_auto_t *headers = json_pack("{s:O}", "If-None-Match", tag);
    return hpt_instance_read(target, hpt_step_instance(step), headers);
}

/*
 * A plain read may refresh what the server compares tags with, so it comes last. The notes have the
 * tag that was answered 304, and what that plain read showed.
 */
static json_t *ask(hpt_target *target, const hpt_step *step,
                   HPT_UNUSED const hpt_resource_request *request, HPT_UNUSED json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    const json_t *latest = hpt_latest_tag(target, step),
                 *tag = hpt_tag_before(target, step, latest);
    if (!latest)
        return hpt_leave_out(target, "no read has returned an ETag");
    json_auto_t *never = json_string(NEVER_GIVEN),
                *response = read_unless(target, step, tag = tag ? tag : never);
    if (hpt_status(response) != NOT_MODIFIED) {
        json_decref(response);
        response = read_unless(target, step, tag = latest);
    }
    if (hpt_status(response) != NOT_MODIFIED)
        return json_incref(response);
    hpt_aside before = hpt_aside_begin(target);
    json_auto_t *plain = hpt_instance_read(target, which, NULL);
    hpt_aside_end(target, before);
    return hpt_with_notes(response, ID,
                          json_pack("{s:O, s:o*, s:b}", "sent", tag, "current",
                                    hpt_tag_in(which.resource, plain), "gone",
                                    hpt_not_found(plain)));
}

static hpt_verdict check(HPT_UNUSED hpt_store store, const hpt_step *step, const json_t *seen)
{
    const json_t *notes = hpt_notes_in(seen, ID), *sent = json_object_get(notes, "sent"),
                 *current = json_object_get(notes, "current");
    bool is_gone = json_is_true(json_object_get(notes, "gone"));
    if (!is_gone && (!current || hpt_same_tag(sent, current)))
        return hpt_refused_if(!notes && !hpt_succeeded(seen) && !hpt_not_found(seen), hpt_pass());
    g_autofree char *label = hpt_step_label(step);
    return hpt_not_yet_if(
        true,
        hpt_expect(is_gone ? "/deleted" : "/status", json_integer(is_gone ? 404 : 200),
                   json_integer(NOT_MODIFIED),
                   "a read of %s with If-None-Match: %s answered 304 Not Modified, though %s%s",
                   label, json_string_value(sent), is_gone ? "it is gone" : "its ETag is ",
                   hpt_json_text(current, "")));
}

static const hpt_law_step steps[] = {
    {"read", HPT_ROLE_READ, 6, "_if_modified", .aimed = true, .only_in_focus = true,
     .when = hpt_knows_tag, .call = ask, .check = check},
    {0},
};

const hpt_law hpt_not_modified_is_true = {
    ID,
    "304 is answered only if nothing has changed",
    applies,
    steps,
};
