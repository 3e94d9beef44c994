/*
 * Which steps the other user takes. Their calls and checks are in the isolation_ files.
 *
 * The other user reads our instance, walks its list under optional parameters, and sends the GETs
 * beneath and beside it. That user also writes to it, copies it, creates beneath it, reuses its
 * idempotency key, and names it in a reference. What counts is whether anything of ours is shown or
 * changed: the status of a refusal does not matter.
 */
#include "machines/laws/isolation_keys.h"
#include "machines/laws/isolation_reads.h"
#include "machines/laws/isolation_references.h"
#include "machines/laws/isolation_writes.h"
#include "machines/laws/sharing.h"
#include "openapi/document/path.h"
#include "resources/description/batches.h"
#include "resources/description/inputs.h"
#include "resources/requests/preconditions.h"
#include "util/names.h"
#include "util/words.h"

static bool can_be_seen(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_READ] || resource->operations[HPT_ROLE_LIST];
}

/* A singleton without a parent is nothing that a run has made. */
static bool applies(const hpt_resource *resource)
{
    return can_be_seen(resource) &&
           (resource->singleton ? resource->parent != NULL
                                : resource->operations[HPT_ROLE_CREATE] != NULL);
}

static bool is_private(const hpt_resource *resource)
{
    return resource->shared < HPT_SHARED_READ;
}

/* What learning found to be shared is still read, for the trace of its question. */
static bool is_to_read(const hpt_part *part)
{
    return is_private(part->resource) ||
           hpt_resource_layer(part->resource, "shared") != HPT_LAYER_WRITTEN;
}

static const hpt_operation *list_of(const hpt_resource *resource)
{
    return resource->singleton ? NULL : resource->operations[HPT_ROLE_LIST];
}

static bool is_to_list(const hpt_part *part)
{
    return is_private(part->resource) ||
           (is_to_read(part) && !part->resource->operations[HPT_ROLE_READ]);
}

/* A GET beneath an instance, beside the instances of a collection, or that is named for searching.
 */
static bool may_show_it(const hpt_part *part)
{
    const hpt_resource *resource = part->resource;
    const char *path = part->operation->path;
    if (!is_private(resource) || resource->singleton ||
        !g_str_equal(part->operation->method, "GET"))
        return false;
    if (hpt_path_parameter_count(path))
        return hpt_path_starts_with(path, resource->path) &&
               hpt_path_parameter_count(path) == hpt_path_parameter_count(resource->path);
    g_autofree char *collection = g_path_get_dirname(resource->path),
                    *last = g_path_get_basename(path), *above = g_path_get_dirname(path);
    return g_str_equal(above, collection) ||
           (hpt_name_among(last, HPT_WORDS_LISTING) &&
            (g_str_has_prefix(resource->path, above) || g_str_equal(above, "/")));
}

static bool is_to_change(const hpt_part *part)
{
    return part->resource->shared < HPT_SHARED_WRITE;
}

static const hpt_operation *batch_for(const hpt_resource *resource, hpt_role role)
{
    return hpt_batch_of(resource, role).operation;
}

/* A PUT that may create would make an instance of the other user's, which no ledger has. */
static bool is_to_replace(const hpt_part *part)
{
    const hpt_resource *resource = part->resource;
    return is_to_change(part) &&
           !(resource->singleton ? resource->parent : resource)->id.by_client &&
           (resource->singleton || !hpt_declares_status(part->operation, 201));
}

/* Those who may read an instance may well star it, fork it or comment on it. */
static bool is_to_act_on(const hpt_part *part)
{
    return is_private(part->resource);
}

static bool is_to_create_beneath(const hpt_part *part)
{
    return part->owner && can_be_seen(part->owner) && part->owner->shared < HPT_SHARED_REFERENCE;
}

static bool takes_key(const hpt_part *part)
{
    return is_private(part->resource) && *hpt_idempotency_header(part) &&
           !part->resource->id.by_client;
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    hpt_sharing_follow(seen);
    return hpt_check_lent_key(seen);
}

static bool refers(const hpt_part *part)
{
    json_auto_t *references = hpt_part_references(part);
    return json_object_size(references);
}

static bool is_kept_private(hpt_store store, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return data->part.resource->shared >= HPT_SHARED_READ && data->part.role == HPT_ROLE_READ
               ? hpt_store_state(hpt_store_instance(store, step->uses[0])) == HPT_LIVE
               : hpt_is_kept_private(store, step->uses[0]);
}

static bool names_what_is_private(hpt_store store, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    for (int use = data->part.owner != NULL; use < HPT_MAX_USES && step->uses[use]; use++) {
        const hpt_resource *resource =
            hpt_store_kind(store, hpt_store_instance(store, step->uses[use]))->resource;
        if (resource->shared < HPT_SHARED_REFERENCE && hpt_is_kept_private(store, step->uses[use]))
            return true;
    }
    return false;
}

#define AS_OTHER "_as_other", .aimed = true, .only_in_focus = true, .when = is_kept_private
#define LOOKS AS_OTHER, .check = hpt_check_what_other_saw
#define WRITES \
    AS_OTHER, .in_vain = true, .call = hpt_write_as_other, .check = hpt_check_what_other_wrote
#define MAKES \
    AS_OTHER, .in_vain = true, .call = hpt_make_as_other, .check = hpt_check_what_other_made
#define REFERS                                                                                     \
    "_referring_as_other", .aimed = true, .only_in_focus = true, .in_vain = true,                  \
                           .with_references = true, .fits = refers, .when = names_what_is_private, \
                           .call = hpt_refer_as_other, .check = hpt_check_what_other_named

static const hpt_law_step steps[] = {
    {"read", HPT_ROLE_READ, 4, LOOKS, .fits = is_to_read, .call = hpt_read_as_other},
    {"list", HPT_ROLE_READ, 3, LOOKS, .operation = list_of, .fits = is_to_list,
     .call = hpt_list_as_other},
    {NULL, HPT_ROLE_READ, 2, LOOKS, .unclaimed = true, .fits = may_show_it,
     .call = hpt_get_as_other},
    {"patch", HPT_ROLE_PATCH, 3, WRITES, .fits = is_to_change},
    {"replace", HPT_ROLE_REPLACE, 3, WRITES, .fits = is_to_replace},
    {"delete", HPT_ROLE_DELETE, 2, WRITES, .fits = is_to_change},
    {"batch_patch", HPT_ROLE_PATCH, 2, WRITES, .fits = is_to_change, .sends_instead = batch_for},
    {"batch_delete", HPT_ROLE_DELETE, 2, WRITES, .fits = is_to_change, .sends_instead = batch_for},
    {NULL, HPT_ROLE_ACTION, 2, WRITES, .fits = is_to_act_on},
    {NULL, HPT_ROLE_COPY, 2, MAKES, .fits = is_to_act_on},
    {"create", HPT_ROLE_CREATE, 2, MAKES, .fits = is_to_create_beneath},
    {"create", HPT_ROLE_CREATE, 2, REFERS},
    {"patch", HPT_ROLE_PATCH, 2, REFERS},
    {"replace", HPT_ROLE_REPLACE, 2, REFERS},
    {NULL, HPT_ROLE_ACTION, 1, REFERS},
    {"create", HPT_ROLE_CREATE, 3, "_and_lend_key", .only_in_focus = true, .alone = true,
     .fits = takes_key, .call = hpt_create_and_lend_key},
    {0},
};

const hpt_law hpt_isolation = {
    HPT_ISOLATION,
    "Another user cannot get at what the first has made",
    applies,
    steps,
    .check_write = check_write,
    .needs_other_user = true,
};
