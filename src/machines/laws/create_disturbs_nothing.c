/* Creates are sent the id or the name of an earlier instance, which must stay as it was. */
#include "machines/laws/law.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "util/words.h"

#define SAME_REQUEST_CHANCE 0.3

extern const hpt_law hpt_create_disturbs_nothing;
static const hpt_law *const law = &hpt_create_disturbs_nothing;

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_CREATE] || resource->copies->len;
}

/* Makes a create or a copy collide with an earlier instance: in its id, in some text, or in all. */
static void draw_collision(hpt_draft *draft)
{
    const hpt_part *part = draft->part;
    const hpt_operation *operation = part->operation;
    const json_t *precedent =
        draft->body && hpt_part_makes(part) ? hpt_draft_precedent(draft) : NULL;
    if (!precedent)
        return;
    if (hpt_path_same_shape(operation->path, part->resource->path))
        hpt_arguments_put(draft->arguments,
                          &operation->parameters.at[hpt_path_parameter_count(operation->path) - 1],
                          hpt_json_ref(hpt_store_id(precedent)));
    else if (*hpt_part_id_field(part))
        json_object_set_new(draft->body, hpt_part_id_field(part),
                            hpt_json_ref(hpt_store_id(precedent)));
    else
        hpt_draft_borrow_text(draft, precedent);
    /* A server may have accepted an invalid request, and what it does with one is not checked. */
    if (part->role == HPT_ROLE_CREATE && hpt_draw_bool(draft->choices, SAME_REQUEST_CHANCE) &&
        !hpt_flag(precedent, HPT_KEY_INVALID)) {
        json_object_clear(draft->body);
        json_object_update_new(draft->body, json_deep_copy(hpt_get(precedent, HPT_KEY_SENT)));
    }
}

/* Whether the response says that the instance did not exist before. */
static bool claims_new(const hpt_write_seen *seen)
{
    const hpt_operation *operation = seen->part->operation;
    bool may_overwrite =
        g_str_equal(operation->method, "PUT") || g_str_equal(hpt_part_envelope(seen->part), "/0");
    return hpt_status(seen->response) == 201 &&
           (may_overwrite
                ? hpt_declares_status(operation, 200) && hpt_declares_status(operation, 201)
                : seen->kind->named || hpt_declares_status(operation, 409));
}

/* A create that overwrites by key has that key in common with what it overwrites. */
static bool took_id_of_another(const hpt_write_seen *seen)
{
    const hpt_resource *resource = seen->part->resource;
    const json_t *earlier = hpt_get(hpt_store_instance(seen->store, seen->holder), HPT_KEY_SENT);
    json_auto_t *now = hpt_store_values(hpt_store_instance(seen->store, seen->holder));
    bool is_new = (resource->asked || resource->is_learned) && !resource->upserts &&
                  !resource->id.by_client && !json_array_size(seen->write.unknown) &&
                  json_object_size(seen->write.fields) && earlier;
    const char *name;
    json_t *value;
    json_object_foreach (seen->write.fields, name, value) {
        const json_t *shown = json_object_get(seen->write.answer, name);
        is_new &=
            hpt_json_equal(value, shown) &&
            !hpt_alike(value, json_object_get(earlier, name), &(hpt_comparison){.slug = true}) &&
            !hpt_alike(value, json_object_get(now, name), &(hpt_comparison){.slug = true});
    }
    return is_new;
}

static bool is_refused_as_duplicate(const hpt_write_seen *seen)
{
    if (seen->part->role != HPT_ROLE_CREATE || hpt_status(seen->response) != 409 ||
        json_array_size(seen->write.unknown))
        return false;
    bool has_our_name = false;
    const char *name;
    json_t *value;
    json_object_foreach (seen->write.fields, name, value)
        has_our_name |= g_str_has_prefix(hpt_json_text(value, ""), HPT_NAMESPACE);
    g_autofree char *text = hpt_json_dump(json_object_get(seen->response, "body"));
    return has_our_name && text &&
           g_regex_match_simple(HPT_DUPLICATE_PATTERN, text, G_REGEX_CASELESS, 0);
}

/* Whatever it is that must be unique, two instances that were sent just this both have it. */
static hpt_verdict check_unique(const hpt_write_seen *seen)
{
    json_auto_t *attempt = hpt_store_new_instance(seen->store, seen->kind, seen->parent);
    const char *label, *first = NULL;
    json_t *instance;
    HPT_EACH_INSTANCE (seen->store, label, instance) {
        if (hpt_store_state(instance) != HPT_LIVE || hpt_flag(instance, HPT_KEY_USED) ||
            !hpt_store_are_siblings(seen->store, instance, attempt) ||
            !hpt_json_equal(hpt_get(instance, HPT_KEY_SENT), seen->write.fields))
            continue;
        if (first)
            return hpt_fail("/unique",
                            "a create was refused as a duplicate, yet %s and %s were "
                            "both created from the same request",
                            first, label);
        first = label;
    }
    return hpt_pass();
}

/*
 * A create that collided is to blame for what its kind shows at the next read. Any other is to
 * blame only while it is the last write.
 */
static hpt_verdict check_write(const hpt_write_seen *seen)
{
    const char *label;
    json_t *instance;
    if (hpt_part_makes(seen->part)) {
        hpt_law_suspect_all(law, seen->store);
        hpt_law_mark(law, hpt_store_instance(seen->store, seen->holder), HPT_UNTIL_READ);
    }
    if (hpt_part_makes(seen->part) && seen->refused)
        HPT_EACH_INSTANCE (seen->store, label, instance)
            if (hpt_store_kind(seen->store, instance) == seen->kind)
                hpt_law_mark(law, instance, HPT_UNTIL_READ);
    const hpt_resource *resource = seen->part->resource;
    if (seen->holder && hpt_resource_behaviours(resource, resource->id.shown_as) & HPT_REUSED) {
        instance = hpt_store_instance(seen->store, seen->holder);
        if (!json_object_get(resource->fields, resource->id.shown_as))
            hpt_store_ask(seen->store, instance, resource->id.shown_as, HPT_REUSED, NULL, NULL);
        hpt_store_act(seen->store, instance);
        return hpt_pass();
    }
    if (seen->holder && (claims_new(seen) || took_id_of_another(seen)))
        return hpt_fail(
            "/taken",
            "a create reported a new instance, but returned the id of %s, which already exists",
            seen->holder);
    if (seen->holder && resource->upserts && !seen->write.replaces)
        hpt_store_act(seen->store, hpt_store_instance(seen->store, seen->holder));
    return is_refused_as_duplicate(seen) ? check_unique(seen) : hpt_pass();
}

const hpt_law hpt_create_disturbs_nothing = {
    "create-disturbs-nothing",
    "A create disturbs nothing that exists",
    applies,
    .draw = draw_collision,
    .check_write = check_write,
};
