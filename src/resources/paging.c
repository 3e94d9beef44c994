/* Walking a list page by page, in each of the ways that APIs have of it. */
#include "machines/laws/rules.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"
#include "util/names.h"

/* Other people's items may fill any number of pages. Past these, what is missing is not judged. */
#define MOST_SMALL_PAGES 30
#define MOST_PAGES 100
#define LARGEST_SIZE 100

typedef struct walk {
    const hpt_resource *resource;
    const json_t *pages;
    json_t *query;    /* of the next request */
    json_t *items;    /* so far */
    json_t *last;     /* the items of the page before */
    json_int_t first; /* the number of the first page, or the offset of the first item */
    json_int_t size;  /* that was asked for, or 0 */
    json_int_t page;  /* how many have been read */
    bool is_small;
} walk;

const hpt_parameter *hpt_page_size(const hpt_resource *resource)
{
    return hpt_parameters_find(&resource->operations[HPT_ROLE_LIST]->parameters, HPT_IN_QUERY,
                               hpt_resource_text(resource, "/pages/size"));
}

static char *id_pointer(const hpt_resource *resource)
{
    return g_strconcat("/", hpt_resource_text(resource, "/id/shown_as"), NULL);
}

static bool goes_by(const walk *self, const char *way)
{
    return g_str_equal(hpt_json_text(self->pages, "/by"), way);
}

/* Where a document declares no response, the items are the first array in it. */
static json_t *items_in(const hpt_resource *resource, const json_t *response)
{
    json_t *items =
        hpt_json_at(json_object_get(response, "body"), hpt_resource_text(resource, "/items_at"));
    json_t *member;
    const char *key;
    json_object_foreach (items, key, member)
        if (json_is_array(member))
            return member;
    return items;
}

/* Only the query of a link is used: the host and the path stay those that the user gave. */
static bool follow(walk *self, const char *link)
{
    const char *query = strchr(link, '?');
    g_autoptr(GHashTable) given =
        query ? g_uri_parse_params(query + 1, (gssize)strcspn(query + 1, "#>"), "&",
                                   G_URI_PARAMS_WWW_FORM, NULL)
              : NULL;
    GHashTableIter each;
    void *name, *value;
    if (!given)
        return false;
    for (g_hash_table_iter_init(&each, given); g_hash_table_iter_next(&each, &name, &value);)
        json_object_set_new(self->query, name, json_string(value));
    return true;
}

static bool follow_header(walk *self, const json_t *response)
{
    g_autoptr(GRegex) next = g_regex_new("<[^>]*>(?=[^<]*rel=\"?[^\"<]*\\bnext\\b)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *link = g_regex_match(next, hpt_json_text(response, "/headers/link"), 0, &match)
                                ? g_match_info_fetch(match, 0)
                                : NULL;
    return link && follow(self, link);
}

static bool is_last_by_length(const walk *self, const json_t *items)
{
    json_int_t count = (json_int_t)json_array_size(items);
    return !count || (self->is_small && count < self->size) ||
           json_array_size(items) < json_array_size(self->last);
}

/* Sets the query for the page after this one. False if there is none. */
static bool turn(walk *self, const json_t *response, const json_t *items)
{
    const json_t *body = json_object_get(response, "body");
    const char *param = hpt_json_text(self->pages, "/param");
    json_t *next = json_object_get(self->pages, "next")
                       ? hpt_json_at(body, hpt_json_text(self->pages, "/next"))
                       : NULL;
    const char *text = hpt_json_text(next, "");
    if (follow_header(self, response) ||
        ((*text == '/' || *text == '?' || strstr(text, "://")) && follow(self, text)))
        return true;
    if (json_is_false(json_object_get(body, "has_more")) ||
        json_is_false(json_object_get(body, "hasMore")) ||
        (json_object_get(self->pages, "next") && !*text && !json_is_integer(next)) || !*param)
        return false;
    if (goes_by(self, "cursor") && next)
        return json_object_set(self->query, param, next) == 0;
    if (is_last_by_length(self, items))
        return false;
    json_int_t first = self->first;
    json_t *last = json_array_get(items, json_array_size(items) - 1);
    json_t *place =
        goes_by(self, "page")     ? json_integer(first + self->page)
        : goes_by(self, "offset") ? json_integer(first + (json_int_t)json_array_size(self->items))
        : hpt_name_has(param, "after")
            ? json_incref(json_object_get(last, hpt_resource_text(self->resource, "/id/shown_as")))
            : NULL;
    return json_object_set_new(self->query, param, place) == 0;
}

/* Without a way to the next page, a full page may not be the last. */
static bool may_have_more(const walk *self, const json_t *items)
{
    bool has_way = json_object_get(self->pages, "next") || self->page > 1 ||
                   goes_by(self, "page") || goes_by(self, "offset");
    return !has_way && self->size && (json_int_t)json_array_size(items) >= self->size;
}

static bool walk_on(hpt_target *target, const hpt_resource_request *request, walk *self,
                    const json_t *arguments, const json_t *first)
{
    json_auto_t *response = hpt_json_ref(first);
    for (self->page = 1; self->page <= (self->is_small ? MOST_SMALL_PAGES : MOST_PAGES);
         self->page++) {
        json_t *items = items_in(self->resource, response);
        /* Past the end, some servers answer 404 and some repeat the last page. */
        if (!hpt_carried_out(response))
            return hpt_status(response) == 404;
        if (!json_is_array(items) && !json_is_null(items))
            return false;
        if (json_array_size(items) && hpt_json_equal(items, self->last) && goes_by(self, "page"))
            return true;
        json_array_extend(self->items, items);
        if (!turn(self, response, items))
            return !may_have_more(self, items);
        json_decref(self->last);
        self->last = json_incref(items);
        json_decref(response);
        response = hpt_instance_send(target, request, (hpt_call){NULL, arguments});
    }
    return false;
}

/* Where the document does not say what the first page is called, there may be one before page 1. */
static void add_page_zero(hpt_target *target, const hpt_resource_request *request, walk *self,
                          const json_t *arguments)
{
    json_object_set_new(self->query, hpt_json_text(self->pages, "/param"), json_integer(0));
    json_auto_t *response = hpt_instance_send(target, request, (hpt_call){NULL, arguments});
    const json_t *items = hpt_carried_out(response) ? items_in(self->resource, response) : NULL;
    g_autofree char *id = id_pointer(self->resource);
    json_auto_t *known = hpt_json_pluck(self->items, id);
    if (json_array_size(items) &&
        !hpt_json_contains(known, hpt_json_at(json_array_get(items, 0), id)))
        json_array_extend(self->items, (json_t *)items);
}

static json_t *walk_once(hpt_target *target, const hpt_resource_request *request,
                         const json_t *arguments, json_int_t size)
{
    const hpt_resource *resource = request->part->resource;
    const hpt_parameter *sizer = hpt_page_size(resource);
    json_auto_t *sent = json_deep_copy(arguments), *items = json_array();
    json_object_update_missing_new(sent, json_pack("{s:{}}", "query"));
    walk self = {resource, json_object_get(resource->description, "pages"),
                 json_object_get(sent, "query"), items, .is_small = size > 0 && sizer};
    json_object_update(self.query, json_object_get(resource->description, "query"));
    if (sizer) {
        const hpt_bound *most = &hpt_shape_of(sizer->schema)->maximum;
        self.size = size > 0                      ? size
                    : most->value <= LARGEST_SIZE ? (json_int_t)most->value - most->exclusive
                                                  : LARGEST_SIZE;
        json_object_set_new(self.query, sizer->name, json_integer(self.size));
    }

    bool guesses = goes_by(&self, "page") && !json_object_get(self.pages, "first");
    self.first = guesses ? 1 : hpt_json_int(self.pages, "/first");
    if (goes_by(&self, "page"))
        json_object_set_new(self.query, hpt_json_text(self.pages, "/param"),
                            json_integer(self.first));

    json_t *first = hpt_instance_send(target, request, (hpt_call){NULL, sent});
    if (!hpt_carried_out(first))
        return first;
    json_object_set_new(first, "whole", json_boolean(walk_on(target, request, &self, sent, first)));
    if (guesses)
        add_page_zero(target, request, &self, sent);
    json_object_set(first, "items", items);
    json_object_set_new(first, "pages", json_integer(self.page));
    json_t *total =
        hpt_json_at(json_object_get(first, "body"), hpt_json_text(self.pages, "/total"));
    /* A `count` may be that of one page. */
    if (json_is_integer(total) &&
        json_integer_value(total) != (json_int_t)json_array_size(items_in(resource, first)))
        json_object_set(first, "total", total);
    json_decref(self.last);
    return first;
}

static bool has_foreign_items(const hpt_target *target, const json_t *items)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        g_autofree char *text = hpt_json_dump(json_array_get(items, i));
        if (!strstr(text, target->scope->of_arguments))
            return true;
    }
    return false;
}

/*
 * As other people's items come and go, ours slip between the pages. So a walk through a list that
 * they share counts only if a second one meets the same items.
 */
json_t *hpt_walk_pages(hpt_target *target, const hpt_resource_request *request,
                       const json_t *arguments, json_int_t size)
{
    json_t *first = walk_once(target, request, arguments, size);
    if (request->owner || hpt_json_int(first, "/pages") < 2 ||
        !has_foreign_items(target, json_object_get(first, "items")))
        return first;
    json_auto_t *second = walk_once(target, request, arguments, size);
    g_autofree char *id = id_pointer(request->part->resource);
    json_auto_t *ids = hpt_json_pluck(json_object_get(first, "items"), id),
                *ids_again = hpt_json_pluck(json_object_get(second, "items"), id);
    if (!hpt_json_equal(ids, ids_again))
        json_object_update_new(first, json_pack("{s:[], s:b}", "items", "whole", false));
    return first;
}
