#include "models/marqo/search.h"

#include "models/marqo/filter.h"
#include "models/marqo/merchandising.h"
#include "models/marqo/query_configs.h"
#include "util/json_edit.h"

#include <glib.h>

enum {
    DEFAULT_LIMIT = 10
};

static bool passes(const json_t *scene, const char *filter, const json_t *document)
{
    return hpt_filter_passes(filter, document,
                             json_is_true(json_object_get(scene, "exact_filters")));
}

static json_t *view_for(const json_t *scene, const char *context, const char *trigger)
{
    return hpt_view_for(json_object_get(scene, "views"), context, trigger,
                        json_is_true(json_object_get(scene, "exact_triggers")));
}

/* The documents (new, by id) that pass the request's filter and that the view does not exclude. */
static json_t *candidates(const json_t *scene, const json_t *request, const json_t *view)
{
    json_t *found = json_object(), *document;
    const char *id;
    json_object_foreach (json_object_get(scene, "documents"), id, document)
        if (passes(scene, hpt_json_text(request, "/filter"), document) &&
            !hpt_json_contains(json_object_get(view, "exclusions"),
                               json_object_get(document, "_id")))
            json_object_set(found, id, document);
    return found;
}

static void keep_passing(const json_t *scene, json_t *found, const char *filter)
{
    const char *id;
    json_t *document;
    void *next;
    json_object_foreach_safe (found, next, id, document)
        if (!passes(scene, filter, document))
            json_object_del(found, id);
}

/* Takes a document out of `found`, and returns it as a hit (new). */
static json_t *take_hit(json_t *found, const char *id)
{
    json_t *hit = hpt_fields(json_object_get(found, id), HPT_HIT_FIELDS);
    json_object_del(found, id);
    return hit;
}

/* Moves the pinned documents from `found` into a new array of all places, null where ranking
 * decides. */
static json_t *place_pins(json_t *found, const json_t *view)
{
    json_auto_t *pinned = json_array();
    json_t *pin, *places = json_array();
    size_t i;
    json_array_foreach (json_object_get(view, "pins"), i, pin)
        if (json_object_get(found, hpt_json_text(pin, "/document_id")))
            json_array_append_new(pinned,
                                  json_pack("[I, o]", hpt_json_int(pin, "/position"),
                                            take_hit(found, hpt_json_text(pin, "/document_id"))));
    for (i = 0; i < json_object_size(found); i++)
        json_array_append_new(places, json_null());

    json_auto_t *by_position = hpt_json_sorted(pinned);
    json_array_foreach (by_position, i, pin)
        json_array_insert(places, MIN((size_t)hpt_json_int(pin, "/0") - 1, json_array_size(places)),
                          json_array_get(pin, 1));
    return places;
}

/* The first observed hit that is still to be placed or, failing that, any such document. */
static const char *next_ranked(json_t *found, const json_t *observed)
{
    for (size_t i = 0; i < json_array_size(observed); i++)
        if (json_object_get(found, hpt_json_text(json_array_get(observed, i), "/_id")))
            return hpt_json_text(json_array_get(observed, i), "/_id");
    return json_object_iter_key(json_object_iter(found));
}

static json_t *page_of(json_t *found, const json_t *view, const json_t *request,
                       const json_t *observed)
{
    json_auto_t *places = place_pins(found, view);
    size_t offset = (size_t)hpt_json_int(request, "/offset");
    size_t limit =
        json_object_get(request, "limit") ? (size_t)hpt_json_int(request, "/limit") : DEFAULT_LIMIT;
    json_t *page = json_array();
    for (size_t i = offset; i < json_array_size(places) && i - offset < limit; i++) {
        json_t *place = json_array_get(places, i);
        json_array_append_new(page, json_is_null(place)
                                        ? take_hit(found, next_ranked(found, observed))
                                        : json_incref(place));
    }
    return page;
}

json_t *hpt_search_page(const json_t *scene, const json_t *request, const json_t *observed)
{
    const char *query = json_string_value(json_object_get(request, "q"));
    const json_t *view = query ? view_for(scene, "search", query) : NULL;
    const json_t *config = query ? hpt_config_for(json_object_get(scene, "configs"), query) : NULL;
    const json_t *profile =
        json_object_get(json_object_get(scene, "profiles"), hpt_json_text(request, "/profileId"));

    json_auto_t *found = candidates(scene, request, view);
    keep_passing(scene, found, hpt_json_text(profile ? profile : scene, "/filter"));
    keep_passing(scene, found, hpt_json_text(config, "/search_config/filter"));
    return page_of(found, view, request, observed);
}

json_t *hpt_browse_page(const json_t *scene, const json_t *request, const json_t *observed)
{
    const json_t *collection = json_object_get(request, "collectionName");
    const json_t *view = view_for(scene, "collection", hpt_json_text(collection, ""));

    json_auto_t *found = candidates(scene, request, view);
    const char *id;
    json_t *document;
    void *next;
    json_object_foreach_safe (found, next, id, document)
        if (!hpt_json_contains(json_object_get(document, "productCollections"), collection))
            json_object_del(found, id);
    return page_of(found, view, request, observed);
}
