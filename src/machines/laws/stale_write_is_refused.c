/*
 * An update, a delete or an action with an earlier tag must have no effect, whatever its status.
 * Two updates with one tag must not both be carried out, also in a race.
 */
#include "machines/laws/differences.h"
#include "machines/laws/json_patch.h"
#include "machines/laws/tags.h"
#include "resources/requests/preconditions.h"

#define ID "stale-write-is-refused"
/* The keys of a step's notes: the tag that it sent; the one that was current; what it changed. */
#define SENT "sent"
#define CURRENT "current"
#define EFFECT "effect"
/* In the model: the last write, if it was conditional and gave its instance a new tag. */
#define LAST "the last write"

extern const hpt_law hpt_stale_write_is_refused;
static const hpt_law *const law = &hpt_stale_write_is_refused;

static bool takes_tag(const hpt_part *part)
{
    return hpt_header_of(part->operation, "If-Match") ||
           (part->operation && part->role != HPT_ROLE_ACTION &&
            part->resource->conditional.if_match);
}

static bool applies(const hpt_resource *resource)
{
    bool any = false;
    for (hpt_role role = HPT_ROLE_PATCH; role <= HPT_ROLE_DELETE; role++)
        any |= takes_tag(&(hpt_part){resource->operations[role], role, resource});
    for (guint i = 0; i < resource->actions->len; i++)
        any |= takes_tag(&(hpt_part){resource->actions->pdata[i], HPT_ROLE_ACTION, resource});
    return any && hpt_has_tags(resource);
}

static json_t *send_if(hpt_target *target, const hpt_resource_request *request, json_t *arguments,
                       const json_t *tag)
{
    json_auto_t *headers = json_pack("{s:O}", "If-Match", tag);
    return hpt_instance_send(target, request, (hpt_call){NULL, arguments, .headers = headers});
}

/* HTTP lets a server accept a stale write that asks for what is so already. */
static bool had_effect(hpt_target *target, hpt_instance which, const json_t *before)
{
    json_auto_t *after = hpt_instance_now(target, which), *again = hpt_instance_now(target, which),
                *changed = hpt_changed_fields(before, after, again);
    return !after || json_array_size(changed);
}

static json_t *send_stale(hpt_target *target, const hpt_step *step,
                          const hpt_resource_request *request, json_t *arguments)
{
    hpt_instance which = hpt_step_instance(step);
    json_auto_t *read = hpt_instance_read(target, which, NULL),
                *current = hpt_tag_in(which.resource, read);
    const json_t *stale = hpt_tag_before(target, step, current);
    if (!stale)
        return hpt_leave_out(target, "no earlier ETag is known");
    json_auto_t *response = send_if(target, request, arguments, stale);
    bool has_effect =
        hpt_succeeded(response) && had_effect(target, which, hpt_item_read(which.resource, read));
    return hpt_with_notes(
        response, ID,
        json_pack("{s:O, s:O, s:b}", SENT, stale, CURRENT, current, EFFECT, has_effect));
}

/* As a client does that has read the instance. In a race, two of these have the same tag. */
static json_t *send_latest(hpt_target *target, const hpt_step *step,
                           const hpt_resource_request *request, json_t *arguments)
{
    const json_t *tag = hpt_latest_tag(target, step);
    if (!tag)
        return hpt_leave_out(target, "no read has returned an ETag");
    json_auto_t *response = send_if(target, request, arguments, tag);
    return hpt_with_notes(response, ID, json_pack("{s:O}", SENT, tag));
}

static hpt_verdict accepted_stale(const hpt_write_seen *seen, const json_t *sent,
                                  const json_t *current)
{
    return hpt_expect("/status", json_integer(412), json_integer(hpt_status(seen->response)),
                      "a write to %s with If-Match: %s was carried out, though its ETag was %s",
                      seen->label, json_string_value(sent), json_string_value(current));
}

/* Whether the write had the tag that the last one used up, and did more than repeat that write. */
static bool reuses_tag(const hpt_write_seen *seen, const json_t *last, const json_t *sent,
                       const json_t *next)
{
    if (!next || g_strcmp0(hpt_json_text(last, "/label"), seen->label) != 0 ||
        !hpt_same_tag(sent, json_object_get(last, SENT)))
        return false;
    json_auto_t *changed = hpt_changed_fields(json_object_get(last, "body"),
                                              json_object_get(seen->response, "body"), NULL);
    return !hpt_same_tag(next, json_object_get(last, CURRENT)) || json_array_size(changed);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const json_t *notes = hpt_notes_in(seen->response, ID), *sent = json_object_get(notes, SENT),
                 *current = json_object_get(notes, CURRENT);
    if (seen->refused && current)
        hpt_law_mark(law, hpt_store_instance(seen->store, seen->label), HPT_UNTIL_READ);
    if (seen->refused)
        return hpt_pass();
    if (json_is_true(json_object_get(notes, EFFECT)))
        return accepted_stale(seen, sent, current);
    json_auto_t *last = json_incref(hpt_law_recall(ID, seen->store, LAST)),
                *next = sent && !current ? hpt_tag_in(seen->part->resource, seen->response) : NULL;
    json_object_del(seen->store.model, ID);
    if (reuses_tag(seen, last, sent, next))
        return accepted_stale(seen, sent, json_object_get(last, CURRENT));
    if (next && !hpt_same_tag(next, sent))
        json_object_update_new(hpt_law_memory(ID, seen->store, LAST),
                               json_pack("{s:s, s:O, s:O, s:o*}", "label", seen->label, SENT, sent,
                                         CURRENT, next, "body",
                                         json_deep_copy(json_object_get(seen->response, "body"))));
    return hpt_pass();
}

#define STALE                                                             \
    "_if_stale", .aimed = true, .only_in_focus = true, .fits = takes_tag, \
                 .when = hpt_knows_stale_tag, .call = send_stale
#define LATEST "_if_unchanged", .fits = takes_tag, .when = hpt_knows_tag, .call = send_latest

static const hpt_law_step steps[] = {
    {"patch", HPT_ROLE_PATCH, 6, LATEST},
    {"replace", HPT_ROLE_REPLACE, 5, LATEST},
    {"patch", HPT_ROLE_PATCH, 5, STALE},
    {"json_patch", HPT_ROLE_PATCH, 3, STALE, .operation = hpt_json_patch_form,
     .draw = hpt_draw_json_patch},
    {"replace", HPT_ROLE_REPLACE, 5, STALE},
    {"delete", HPT_ROLE_DELETE, 4, STALE},
    {NULL, HPT_ROLE_ACTION, 3, STALE},
    {0},
};

const hpt_law hpt_stale_write_is_refused = {
    ID, "A write with a stale If-Match is refused", applies, steps, .check_write = check_write,
};
