/*
 * A list is walked to its end, often in small pages. Of a link to the next page only the query is
 * used. A wrong total counts only if a second walk sees the same total and items. If the end is not
 * reached or the walks differ, a missing instance is no finding.
 */
#include "machines/laws/law.h"
#include "openapi/jsonschema/validate.h"
#include "resources/requests/paging.h"
#include "util/names.h"
#include "util/words.h"

#define SMALL_PAGE_CHANCE 0.6
#define LARGEST_SMALL_PAGE 3

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_LIST];
}

/* Items are lost and repeated where one page ends and the next begins. */
static void draw_small_pages(hpt_draft *draft)
{
    const hpt_parameter *sizer =
        draft->part->role == HPT_ROLE_LIST ? hpt_page_size(draft->part->resource) : NULL;
    if (!sizer || !hpt_draw_bool(draft->choices, SMALL_PAGE_CHANCE))
        return;
    json_auto_t *size =
        json_integer(1 + (json_int_t)hpt_draw_index(draft->choices, LARGEST_SMALL_PAGE));
    if (hpt_schema_accepts(sizer->schema, size, 0))
        json_object_set(draft->arguments, HPT_PAGE_SIZE, size);
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    if (seen->items && !seen->item)
        return hpt_missing_instance(seen, NULL);
    if (json_array_size(seen->items) < 2 || hpt_store_state(seen->instance) == HPT_GONE)
        return hpt_pass();
    /* Other people's writes move instances between the pages, even beneath a parent of ours. */
    return hpt_not_yet_if(true, hpt_wrong_item("/repeated", "once", seen->items, seen->label,
                                               "is in the list more than once"));
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    /* A stale item is stale in whichever field was written. */
    return seen->listed ? hpt_changed_field(seen, seen->is_stale ? HPT_BY_LAW : HPT_BY_FIELD)
                        : hpt_pass();
}

/* An empty list may have one page or none, so only too few is wrong. */
static hpt_verdict check_page_count(const hpt_list_seen *seen)
{
    const hpt_resource *resource = seen->kind->resource;
    if (!seen->result.response)
        return hpt_pass();
    json_t *body = json_object_get(seen->result.response, "body"), *claim;
    size_t size = json_array_size(hpt_json_at(body, resource->items_at));
    json_int_t pages =
        size ? (json_int_t)((json_array_size(seen->result.items) + size - 1) / size) : 0;
    g_autofree char *beside_total = g_path_get_dirname(resource->pages.total);
    const char *name;
    json_object_foreach (strlen(beside_total) > 1 ? hpt_json_at(body, beside_total) : body, name,
                         claim)
        if (hpt_name_among(name, HPT_WORDS_PAGE_COUNT) && json_is_integer(claim) &&
            json_integer_value(claim) >= 0 && json_integer_value(claim) < pages && pages > 1)
            return hpt_not_yet_if(
                true, hpt_with_variant(seen->store, NULL, HPT_BY_LAW,
                                       hpt_expect("/pages", json_integer(pages), json_incref(claim),
                                                  "the list of %s has more pages than its %s says",
                                                  seen->kind->name, name)));
    return hpt_pass();
}

static hpt_verdict check_total(const hpt_list_seen *seen)
{
    if (!seen->result.whole)
        return hpt_pass();
    if (!seen->result.total ||
        json_integer_value(seen->result.total) == (json_int_t)json_array_size(seen->result.items))
        return check_page_count(seen);
    return hpt_not_yet_if(
        true, hpt_expect("/total", json_integer((json_int_t)json_array_size(seen->result.items)),
                         json_incref(seen->result.total),
                         "the total of a list of %s is not the number of items on its pages",
                         seen->kind->name));
}

const hpt_law hpt_list_agrees_with_reads = {
    "list-agrees-with-reads",  "A list agrees with the reads",   applies,
    .draw = draw_small_pages,  .check_instance = check_instance, .check_field = check_field,
    .check_list = check_total,
};
