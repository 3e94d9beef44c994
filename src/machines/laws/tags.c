#include "machines/laws/tags.h"

#include "openapi/document/wire.h"

bool hpt_has_tags(const hpt_resource *resource)
{
    return *resource->conditional.tag_at && resource->operations[HPT_ROLE_READ];
}

json_t *hpt_tag_in(const hpt_resource *resource, const json_t *response)
{
    const json_t *tag = hpt_has_tags(resource) && hpt_succeeded(response)
                            ? hpt_json_at(response, resource->conditional.tag_at)
                            : NULL;
    g_autofree char *text = hpt_json_is_id(tag) ? hpt_json_scalar_text(tag) : NULL;
    return text && hpt_fits_a_header(text) ? json_string(text) : NULL;
}

static const char *opaque_part(const json_t *tag)
{
    const char *text = json_string_value(tag);
    return text + (g_str_has_prefix(text, "W/") ? 2 : 0);
}

bool hpt_same_tag(const json_t *a, const json_t *b)
{
    return a && b && g_str_equal(opaque_part(a), opaque_part(b));
}

static const json_t *recall(hpt_store store, const hpt_step *step, const char *key)
{
    g_autofree char *label = hpt_step_label(step);
    return json_object_get(hpt_law_recall(HPT_ETAG_LAW, store, label), key);
}

bool hpt_knows_tag(hpt_store store, const hpt_step *step)
{
    return recall(store, step, HPT_TAG);
}

bool hpt_knows_stale_tag(hpt_store store, const hpt_step *step)
{
    g_autofree char *label = hpt_step_label(step);
    return recall(store, step, HPT_HAD_OTHER_TAG) &&
           hpt_store_state(hpt_store_instance(store, label)) == HPT_LIVE;
}

/* What the run has bound them to (new): {"latest": TAG, "all": [in the order first seen]}. */
static char *key_of(const hpt_step *step)
{
    g_autofree char *label = hpt_step_label(step);
    return g_strconcat("the tags of ", label, NULL);
}

static size_t place_of(const json_t *all, const json_t *tag)
{
    size_t place = 0;
    while (place < json_array_size(all) && !hpt_same_tag(json_array_get(all, place), tag))
        place++;
    return place;
}

void hpt_tags_note(hpt_target *target, const hpt_step *step, const json_t *response)
{
    json_auto_t *tag = hpt_tag_in(hpt_step_instance(step).resource, response);
    if (!tag || hpt_same_tag(tag, hpt_latest_tag(target, step)))
        return;
    g_autofree char *key = key_of(step);
    json_t *all = json_array();
    json_array_extend(all, json_object_get(hpt_target_bound(target, key), "all"));
    if (place_of(all, tag) == json_array_size(all))
        json_array_append(all, tag);
    hpt_bind(target, key, json_pack("{s:O, s:o}", "latest", tag, "all", all));
}

const json_t *hpt_latest_tag(hpt_target *target, const hpt_step *step)
{
    g_autofree char *key = key_of(step);
    return json_object_get(hpt_target_bound(target, key), "latest");
}

/* A replica that lags shows an old tag, beside which a later one is not stale. */
const json_t *hpt_tag_before(hpt_target *target, const hpt_step *step, const json_t *current)
{
    g_autofree char *key = key_of(step);
    const json_t *all = json_object_get(hpt_target_bound(target, key), "all");
    size_t place = place_of(all, current);
    return current && place ? json_array_get(all, place - 1) : NULL;
}
