/*
 * Each step is a create, a patch or a delete that goes as an item of a batch. To the model it is
 * the single write, so the other laws hold what it stored to all that they hold that to.
 *
 * The item goes alone, or beside a create, an invalid or duplicate item, or another id. A batch
 * fails if it answered 4xx and carried out an item (/refused), carried out one that the single
 * operation had just refused (/accepted), or answered 2xx and left out a valid one (/skipped).
 * Beside a bad item, a 2xx may have carried out the good one or not.
 */
#include "machines/laws/law.h"
#include "machines/laws/list_matching.h"
#include "resources/batch.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

/* Arguments of a step that are not sent. */
#define BESIDE "beside"           /* one of the texts below, or the arguments of the other item */
#define ALONE_FIRST "alone_first" /* also in those of the other create */
#define LAST "last"
#define MISSING "missing id"
#define REPEATED "same id"
#define TWIN "same values"

extern const hpt_law hpt_batch_is_its_items;

static const hpt_operation *batch_for(const hpt_resource *resource, hpt_role role)
{
    return hpt_batch_of(resource, role).operation;
}

static bool applies(const hpt_resource *resource)
{
    return batch_for(resource, HPT_ROLE_CREATE) || batch_for(resource, HPT_ROLE_PATCH) ||
           batch_for(resource, HPT_ROLE_DELETE);
}

/* A batch may take fewer fields than the single write. */
static void keep_to_batch(hpt_draft *draft)
{
    hpt_batch batch = hpt_batch_of(draft->part->resource, draft->part->role);
    const hpt_shape *taken = hpt_object_shape(hpt_batch_fields(&batch, draft->part->role));
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe (taken->field_count ? draft->body : NULL, next, name, value)
        if (!hpt_shape_field(taken, name))
            json_object_del(draft->body, name);
}

/*
 * Gives a write what it may be refused for: an id that nothing has, text that another instance has,
 * or an invalid field. A batch may check the last before it begins, and the others as it goes.
 */
static void draw_doubtful(hpt_draft *draft)
{
    json_auto_t *references = hpt_part_references(draft->part);
    const char *place = json_object_iter_key(json_object_iter(references));
    const json_t *precedent = draft->body ? hpt_draft_precedent(draft) : NULL;
    if (place && hpt_draw_bool(draft->choices, 0.5))
        json_object_set_new(draft->arguments, HPT_DANGLING_PLACE, json_string(place));
    else if (precedent)
        hpt_draft_borrow_text(draft, precedent);
    else if (draft->body)
        json_object_set_new(draft->arguments, HPT_INVALID_FIELD,
                            json_string(hpt_draft_edge(draft, false)));
    json_object_set_new(draft->arguments, ALONE_FIRST, json_true());
}

static json_t *draw_other_create(const hpt_draft *draft, bool is_doubtful)
{
    hpt_draft other = {draft->choices, draft->store, draft->part};
    hpt_draft_begin(&other, NULL);
    json_auto_t *arguments = other.arguments;
    if (is_doubtful)
        draw_doubtful(&other);
    keep_to_batch(&other);
    hpt_part_make_safe(other.part, arguments);
    hpt_part_mark(other.part, arguments);
    /* Its names are not those of the step's own item. */
    return hpt_namespace_extend(arguments, HPT_OTHER_LETTERS);
}

/* A create that a refused batch leaves behind is one that came before the bad item. */
static void draw_place(hpt_draft *draft)
{
    double chance = draft->part->role == HPT_ROLE_CREATE ? 0.25 : 0.5;
    json_object_set_new(draft->arguments, LAST,
                        hpt_draw_bool(draft->choices, chance) ? json_true() : NULL);
}

/* Whether a create has our own text for all of a key that must be unique. */
static bool has_unique_key(const hpt_part *part, const json_t *fields)
{
    json_t *key;
    size_t i;
    json_array_foreach (part->resource->id.by_client ? NULL : part->resource->unique, i, key) {
        bool is_whole = hpt_namespace_within(
            json_object_get(fields, hpt_json_text(key, json_is_array(key) ? "/0" : "")),
            HPT_NAMESPACE);
        for (size_t at = 1; at < json_array_size(key); at++) {
            const char *field = json_string_value(json_array_get(key, at));
            is_whole &= hpt_json_is_id(json_object_get(fields, field)) ||
                        hpt_part_at(part, hpt_part_place(part, field)).required;
        }
        if (is_whole)
            return true;
    }
    return false;
}

static void draw(hpt_draft *draft)
{
    enum {
        ALONE,
        DOUBTFUL,
        WITH_SOUND,
        WITH_DOUBTFUL,
        WITH_TWIN
    };
    bool creates = draft->part->role == HPT_ROLE_CREATE;
    const unsigned weights[] = {creates ? 1 : 4, 2, 3, creates ? 6 : 5,
                                creates && has_unique_key(draft->part, draft->body) ? 3 : 0};
    size_t way = hpt_draw_weighted(draft->choices, weights, G_N_ELEMENTS(weights));
    if (way == DOUBTFUL)
        draw_doubtful(draft);
    keep_to_batch(draft);
    hpt_part_mark(draft->part, draft->arguments);
    if (way == WITH_TWIN)
        json_object_set_new(draft->arguments, BESIDE, json_string(TWIN));
    if (way < WITH_SOUND || way == WITH_TWIN)
        return;
    json_object_set_new(draft->arguments, BESIDE,
                        creates ? draw_other_create(draft, way == WITH_DOUBTFUL)
                                : json_string(way == WITH_DOUBTFUL ? MISSING : REPEATED));
    draw_place(draft);
}

static const char *sibling_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return data->plan->uses_sibling ? step->uses[1 + json_object_size(data->references)] : NULL;
}

/* The sibling's item repeats a value that it has, so whatever it gains is from the own item. */
static void draw_patch_pair(hpt_draft *draft)
{
    hpt_batch batch = hpt_batch_of(draft->part->resource, HPT_ROLE_PATCH);
    const hpt_shape *taken = hpt_object_shape(hpt_batch_fields(&batch, HPT_ROLE_PATCH));
    json_auto_t *values =
        hpt_store_values(hpt_store_instance(draft->store, sibling_of(draft->step)));
    json_t *beside = hpt_object_under(draft->arguments, BESIDE), *value;
    const char *name;
    keep_to_batch(draft);
    g_autofree char *place = g_strconcat("/body", hpt_part_envelope(draft->part), NULL);
    hpt_json_put(beside, place, json_object());
    json_object_foreach (values, name, value) {
        if (hpt_shape_field(taken, name) && hpt_shape_field(draft->shape, name) &&
            hpt_is_plain_value(value) && !json_object_size(hpt_part_body(draft->part, beside))) {
            json_object_set(hpt_part_body(draft->part, beside), name, value);
            json_object_del(draft->body, name);
        }
    }
    draw_place(draft);
}

/* Gives the instance a unique value of its sibling's, which the single patch should refuse. */
static void draw_taken_value(hpt_draft *draft)
{
    json_auto_t *values =
        hpt_store_values(hpt_store_instance(draft->store, sibling_of(draft->step)));
    json_t *key;
    size_t i;
    json_array_foreach (draft->part->resource->unique, i, key) {
        const char *field = hpt_json_text(key, json_is_array(key) ? "/0" : "");
        if (draft->body && hpt_shape_field(draft->shape, field))
            json_object_set(draft->body, field, json_object_get(values, field));
    }
    keep_to_batch(draft);
    json_object_set_new(draft->arguments, ALONE_FIRST, json_true());
}

static bool has_unique_values(const hpt_part *part)
{
    return json_array_size(part->resource->unique);
}

static bool has_fields_by_item(const hpt_part *part)
{
    return *hpt_batch_of(part->resource, part->role).id;
}

static bool is_live(hpt_store store, const hpt_step *step)
{
    const json_t *own = hpt_store_instance(store, step->uses[0]),
                 *other = hpt_store_instance(store, sibling_of(step));
    return !step->uses[0] ||
           (hpt_store_state(own) == HPT_LIVE &&
            (!other || (other != own && hpt_store_state(other) == HPT_LIVE &&
                        hpt_store_parent(store, other) == hpt_store_parent(store, own))));
}

/* Takes the step's own keys out of arguments. Returns whether they are to be tried alone first. */
static bool strip(json_t *arguments)
{
    static const char *const keys[] = {BESIDE, ALONE_FIRST, LAST, HPT_INVALID_FIELD};
    bool is_tried_alone = json_is_true(json_object_get(arguments, ALONE_FIRST));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_del(arguments, keys[i]);
    return is_tried_alone;
}

static json_t *send_in_batch(hpt_target *target, const hpt_step *step,
                             const hpt_resource_request *request, json_t *arguments)
{
    const hpt_part *part = request->part;
    const json_t *beside = json_object_get(step->args, BESIDE);
    bool creates = part->role == HPT_ROLE_CREATE;
    hpt_resource_request own = *request, other = *request;
    own.tries_id_reuse = other.tries_id_reuse = false;
    other.makes = HPT_OTHER_LABEL;
    other.owner = sibling_of(step) ? sibling_of(step) : own.owner;
    bool is_twin = creates && hpt_text_is(beside, "", TWIN);
    json_auto_t *its = json_is_object(beside) ? hpt_instance_arguments(target, &other, beside)
                       : (sibling_of(step) && part->role == HPT_ROLE_DELETE) || is_twin
                           ? hpt_instance_arguments(target, &other, arguments)
                           : NULL;
    hpt_put_dangling(part, beside, its);
    hpt_batch_order order = {
        hpt_batch_of(part->resource, part->role),
        {&own, arguments, strip(arguments)},
        {its ? &other : NULL, its, strip(its)},
        is_twin                             ? HPT_TWIN
        : creates                           ? HPT_NO_EXTRA
        : hpt_text_is(beside, "", MISSING)  ? HPT_MISSING_ID
        : hpt_text_is(beside, "", REPEATED) ? HPT_REPEATED_ID
                                            : HPT_NO_EXTRA,
        json_is_true(json_object_get(step->args, LAST)),
    };
    json_t *seen = hpt_batch_send(target, &order);
    if ((sibling_of(step) || is_twin) && hpt_batch_result_of(seen).is_other_done)
        json_object_set_new(seen, BESIDE, json_true());
    return seen;
}

static hpt_verdict complain(const hpt_write_seen *seen, const char *path, const char *complaint)
{
    const json_t *response = hpt_batch_result_of(seen->response).response;
    hpt_verdict verdict =
        hpt_fail(path, "a batch %s of %s answered %d, and %s", hpt_role_names[seen->part->role],
                 seen->kind->name, hpt_status(response), complaint);
    json_object_set(verdict.detail, "observed", json_object_get(response, "body"));
    return hpt_with_variant(seen->store, NULL, HPT_BY_LAW, verdict);
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    hpt_batch_result result = hpt_batch_result_of(seen->response);
    if (result.left_other)
        hpt_store_create_lost(seen->store, seen->kind);
    /* If the outcome is not known, it is taken to have behaved. */
    if (seen->sibling && seen->part->role == HPT_ROLE_DELETE &&
        (!seen->response || json_object_get(seen->response, BESIDE)))
        hpt_store_delete(seen->store, seen->sibling);
    if (!result.response || !result.is_certain)
        return hpt_pass();
    g_autofree char *said = hpt_json_dump(result.response);
    if (result.did_any && !hpt_succeeded(result.response) &&
        !hpt_batch_of(seen->part->resource, seen->part->role).is_partial &&
        !hpt_text_matches(HPT_ADMITTING_PATTERN, said))
        return complain(seen, "/refused", "yet carried out an item");
    if (seen->part->role == HPT_ROLE_CREATE && !seen->refused &&
        json_object_get(seen->response, BESIDE) && has_unique_key(seen->part, seen->body))
        return complain(seen, "/unique", "made two instances with a value that must be unique");
    if (result.did_refused)
        return complain(seen, "/accepted",
                        "carried out an item that the service refuses when it is sent alone");
    return result.skipped_sound
               ? complain(seen, "/skipped", "left out an item that works when it is sent alone")
               : hpt_pass();
}

#define IN_BATCH \
    .only_in_focus = true, .sends_instead = batch_for, .when = is_live, .call = send_in_batch

static const hpt_law_step steps[] = {
    {"create", HPT_ROLE_CREATE, 16, "_in_batch", IN_BATCH, .draw = draw},
    {"patch", HPT_ROLE_PATCH, 7, "_in_batch", IN_BATCH, .draw = draw},
    {"patch", HPT_ROLE_PATCH, 6, "_pair_in_batch", IN_BATCH, .uses_sibling = true,
     .fits = has_fields_by_item, .draw = draw_patch_pair},
    {"patch", HPT_ROLE_PATCH, 2, "_in_batch_to_taken_value", IN_BATCH, .uses_sibling = true,
     .aimed = true, .fits = has_unique_values, .draw = draw_taken_value},
    {"delete", HPT_ROLE_DELETE, 6, "_in_batch", IN_BATCH, .draw = draw},
    {"delete", HPT_ROLE_DELETE, 10, "_pair_in_batch", IN_BATCH, .uses_sibling = true,
     .draw = draw_place},
    {0},
};

const hpt_law hpt_batch_is_its_items = {
    "batch-is-its-items",
    "An item of a batch fares as it would alone, and a refused batch changes nothing",
    applies,
    steps,
    .check_write = check_write,
};
