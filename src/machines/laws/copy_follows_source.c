/*
 * A field under `embeds` must equal a fresh read of the instance that it was copied from. A copy
 * that is null is not compared, nor one of an instance that is outside the entry's `while`.
 */
#include "machines/laws/law.h"
#include "models/store/totals.h"
#include "resources/description/derived.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/tombstone.h"

#include <math.h>

/* A copy of any other text may be escaped, trimmed or cut short. */
#define ORDINARY_TEXT "^[a-z0-9]([a-z0-9_@.:/ -]{0,48}[a-z0-9])?\\z"
#define LARGEST_NUMBER 1e6
#define CENT 0.01

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_READ] && !resource->singleton &&
           hpt_has_entries(resource->embeds);
}

/* The labels (new) of the instances of ours that an item's entry is a copy of. */
static json_t *sources_of(hpt_target *target, const char *label, const json_t *item, const char *by,
                          const hpt_resource *of)
{
    if (!*by)
        return json_pack("[s*]", hpt_relative_of(target, label).parent);
    json_auto_t *ids = hpt_ids_named(item, by, of);
    json_t *labels = json_array();
    for (size_t i = 0; i < json_array_size(ids); i++)
        json_array_append_new(
            labels, json_string(hpt_label_with_id(target, of, json_array_get(ids, i), label)));
    return labels;
}

/* The instance is read last too, so that a finding names its read. */
static json_t *read_with_sources(hpt_target *target, const hpt_step *step,
                                 const hpt_resource_request *request,
                                 G_GNUC_UNUSED json_t *arguments)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *item = hpt_look_at(target, data->service, request->owner), *read = json_object();
    json_t *sources = json_object(), *entry;
    const char *field;
    HPT_EACH_ENTRY (json_is_object(item) ? data->part.resource->embeds : NULL, field, entry) {
        const hpt_resource *of = hpt_resources_find(data->resources, hpt_json_text(entry, "/of"));
        json_auto_t *labels =
            of ? sources_of(target, request->owner, item, hpt_json_text(entry, "/by"), of) : NULL;
        for (size_t i = 0; of && i < json_array_size(labels); i++) {
            const char *label = json_string_value(json_array_get(labels, i));
            if (!json_object_get(read, label))
                json_object_set_new(read, label, hpt_look_at(target, data->service, label));
            json_t *source = json_object_get(read, label);
            if (json_is_object(source) && !hpt_is_tombstone(source, of->marked))
                json_object_set(hpt_object_under(sources, field), label, source);
        }
    }
    return json_pack("{s:o*, s:o}", "item",
                     json_object_size(read) ? hpt_look_at(target, data->service, request->owner)
                                            : json_incref(item),
                     "sources", sources);
}

static bool can_be_compared(const json_t *copy, const json_t *source)
{
    double amount = hpt_amount_of(source);
    return copy && !json_is_null(copy) &&
           (isnan(amount) ? hpt_text_matches(ORDINARY_TEXT, hpt_json_text(source, ""))
                          : fabs(amount) < LARGEST_NUMBER);
}

static bool is_copy_of(const json_t *copy, const json_t *source)
{
    return fabs(hpt_amount_of(copy) - hpt_amount_of(source)) <= CENT ||
           hpt_agree(source, copy, (hpt_comparison){0});
}

/* What stands for one source in a field: all of it, or the element with its id. */
static const json_t *copy_in(const json_t *shown, const json_t *source, const hpt_resource *of)
{
    for (size_t i = 0; i < json_array_size(shown); i++)
        if (hpt_same_id(hpt_id_within(json_array_get(shown, i), of), hpt_id_within(source, of)))
            return json_array_get(shown, i);
    return json_is_array(shown) ? NULL : shown;
}

/* Refuses if there was nothing to compare. */
static hpt_verdict compare(hpt_store store, const hpt_step *step, const char *field,
                           const json_t *shown, const char *label, const json_t *source)
{
    const hpt_rule_data *data = step->rule->data;
    const json_t *entry = json_object_get(data->part.resource->embeds, field),
                 *only = json_object_get(entry, "field");
    const json_t *copy =
        copy_in(shown, source, hpt_resources_find(data->resources, hpt_json_text(entry, "/of")));
    json_auto_t *names =
        only ? json_pack("[O]", only) : hpt_json_ref(hpt_json_at(entry, "/fields"));
    bool was_compared = false;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const json_t *ours = only ? copy : json_object_get(copy, name),
                     *theirs = json_object_get(source, name);
        if (!can_be_compared(ours, theirs))
            continue;
        was_compared = true;
        if (is_copy_of(ours, theirs))
            continue;
        g_autofree char *place = g_strjoin(".", field, only ? NULL : name, NULL);
        hpt_verdict verdict =
            hpt_expect("/copy", json_pack("{s:O}", place, theirs), json_pack("{s:O}", place, ours),
                       "%s.%s is an embedded copy, but a read of %s shows a different %s",
                       step->uses[0], place, label, name);
        return hpt_not_yet_if(true,
                              hpt_with_variant(store, field, HPT_BY_FIELD | HPT_BY_WRITE, verdict));
    }
    return hpt_refused_if(!was_compared, hpt_pass());
}

static hpt_verdict check(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_kind *kind = ((const hpt_rule_data *)step->rule->data)->kind;
    const json_t *item = json_object_get(seen, "item");
    /* An action may have given it another parent. */
    bool may_have_moved =
        !kind->nested && hpt_flag(hpt_store_instance(store, step->uses[0]), HPT_KEY_HIDDEN);
    bool was_compared = false;
    const char *field, *label;
    json_t *sources, *source;
    json_object_foreach (json_object_get(seen, "sources"), field, sources) {
        const json_t *entry = json_object_get(kind->resource->embeds, field);
        if (hpt_is_tombstone(item, kind->marked) ||
            !hpt_meets(item, json_object_get(entry, "while")) ||
            (may_have_moved && !json_object_get(entry, "by")))
            continue;
        json_object_foreach (sources, label, source) {
            hpt_verdict verdict =
                compare(store, step, field, json_object_get(item, field), label, source);
            if (verdict.outcome > HPT_REFUSED)
                return verdict;
            was_compared |= verdict.outcome == HPT_PASS;
        }
    }
    return hpt_refused_if(!was_compared, hpt_pass());
}

static const hpt_law_step steps[] = {
    {"compare", HPT_ROLE_READ, 6, "_with_sources", .surveys = true, .when = hpt_aims_at_living,
     .call = read_with_sources, .check = check},
    {0},
};

const hpt_law hpt_copy_follows_source = {
    "copy-follows-source",
    "An embedded copy follows its source",
    applies,
    steps,
};
