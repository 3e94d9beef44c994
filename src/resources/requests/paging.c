#include "resources/requests/paging.h"

#include "clients/http/listener.h"
#include "clients/http/route.h"
#include "util/names.h"
#include "util/words.h"

/* Other people's items may fill any number of pages. Past these, what is missing is not judged. */
#define MOST_PAGES 100
#define MOST_SMALL_PAGES 30
#define MOST_PAGES_SEARCHED 1000
#define LARGEST_SIZE 100
#define SMALLEST_USUAL_SIZE 10

typedef struct walk {
    const hpt_pager *list;
    hpt_paging paging;
    json_t *arguments; /* of the next request */
    json_t *query;     /* inside those; the body, if that chooses the page */
    json_t *items;     /* so far */
    json_t *later;     /* the responses after the first */
    json_t *last;      /* the items of the page before */
    json_int_t first;  /* the number of the first page, or the offset of the first item */
    json_int_t size;   /* that was asked for, or 0 */
    json_int_t page;   /* how many have been read */
    bool is_small;
} walk;

const hpt_parameter *hpt_page_size(const hpt_resource *resource)
{
    return hpt_parameters_find(&resource->operations[HPT_ROLE_LIST]->parameters, HPT_IN_QUERY,
                               resource->pages.size);
}

hpt_pager hpt_pager_of(hpt_service *service, const hpt_resource *resource)
{
    const json_t *pages = json_object_get(resource->description, "pages");
    return (hpt_pager){{hpt_route_of(service, resource->operations[HPT_ROLE_LIST])},
                       pages ? pages : json_null(),
                       resource->items_at,
                       resource->id_at};
}

json_t *hpt_first_array(json_t *value)
{
    const char *key;
    json_t *member, *best = json_is_object(value) ? NULL : value;
    json_object_foreach (value, key, member) {
        json_t *inner = hpt_first_array(member);
        if (json_is_object(json_array_get(inner, 0)))
            return inner;
        best = !best && json_is_array(inner) ? inner : best;
    }
    return best;
}

static json_t *items_in(const walk *self, const json_t *response)
{
    const char *at = self->list->items_at;
    return hpt_first_array(hpt_json_at(json_object_get(response, "body"), at ? at : ""));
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
    json_auto_t *before = json_copy(self->query);
    if (self->list->follows_links_alone)
        json_object_clear(self->query);
    for (g_hash_table_iter_init(&each, given); g_hash_table_iter_next(&each, &name, &value);)
        if (!json_is_array(json_object_get(before, name)))
            json_object_set_new(self->query, name, json_string(value));
        else /* The link may repeat the name, and only its last value has been kept. */
            json_object_set(self->query, name, json_object_get(before, name));
    return true;
}

static bool follow_header(walk *self, const json_t *response)
{
    const char *header = hpt_json_text(response, "/headers/link");
    g_autoptr(GRegex) next =
        *header ? g_regex_new("<[^>]*>(?=[^<]*\\brel\\s*=\\s*\"?[^\"<;,]*\\bnext\\b)",
                              G_REGEX_CASELESS, 0, NULL)
                : NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *link =
        next && g_regex_match(next, header, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    return link && follow(self, link);
}

/* What a page says (borrowed) of whether more follow, or NULL. */
static const json_t *flag_in(json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member) {
        const json_t *flag = json_is_boolean(member) && hpt_name_among(key, HPT_WORDS_HAS_MORE)
                                 ? member
                                 : flag_in(member);
        if (flag)
            return flag;
    }
    return NULL;
}

static const json_t *more_flag(const json_t *response)
{
    return flag_in(json_object_get(response, "body"));
}

bool hpt_page_says_more(const json_t *response)
{
    return json_is_true(more_flag(response));
}

static bool is_last_by_length(const walk *self, const json_t *items)
{
    json_int_t count = (json_int_t)json_array_size(items);
    return !count || ((self->is_small || self->list->is_short) && count < self->size) ||
           json_array_size(items) < json_array_size(self->last);
}

/* Sets the query for the page after this one. False if there is none. */
static bool turn(walk *self, const json_t *response, const json_t *items)
{
    const hpt_paging *paging = &self->paging;
    json_t *body = json_object_get(response, "body");
    json_t *next = *paging->next ? hpt_json_at(body, paging->next) : NULL;
    const json_t *link = next || self->list->pages ? next : json_object_get(body, "next");
    const char *text = hpt_json_text(link, json_is_object(link) ? "/href" : "");
    if (follow_header(self, response) ||
        ((*text == '/' || *text == '?' || strstr(text, "://")) && follow(self, text)))
        return true;
    /* A server that counts its pages may never send the `next` that it declares. */
    bool says_last =
        *paging->next && !hpt_json_is_id(next) && (next || paging->by < HPT_PAGES_BY_OFFSET);
    if (json_is_false(more_flag(response)) || says_last || !*paging->param)
        return false;
    if (paging->by == HPT_PAGES_BY_CURSOR && next)
        return json_object_set(self->query, paging->param, next) == 0;
    if (is_last_by_length(self, items))
        return false;
    json_t *last = json_array_get(items, json_array_size(items) - 1);
    json_t *place = paging->by == HPT_PAGES_BY_NUMBER ? json_integer(self->first + self->page)
                    : paging->by == HPT_PAGES_BY_OFFSET
                        ? json_integer(self->first + (json_int_t)json_array_size(self->items))
                    : hpt_name_has(paging->param, HPT_WORDS_AFTER)
                        ? json_incref(hpt_json_at(last, self->list->id_at))
                        : NULL;
    return json_object_set_new(self->query, paging->param, place) == 0;
}

/* A capture shows how to turn pages only if the person did. Page sizes are round numbers. */
static bool may_be_cut_short(const walk *self, const json_t *response, const json_t *items)
{
    const hpt_paging *paging = &self->paging;
    const json_t *body = json_object_get(response, "body"),
                 *next = *paging->next ? hpt_json_at(body, paging->next) : NULL;
    size_t count = json_array_size(items);
    if (!hpt_operation_is_observed(self->list->call.route->operation) || *paging->param ||
        self->page > 1 || json_is_null(next) || json_is_false(more_flag(response)))
        return false;
    json_t *total = *paging->total ? hpt_json_at(body, paging->total) : NULL;
    return hpt_json_is_id(next) || hpt_page_says_more(response) ||
           json_integer_value(total) > (json_int_t)count ||
           (count >= SMALLEST_USUAL_SIZE && (count % 5 == 0 || count % 4 == 0));
}

/* Without a way to the next page, a full page may not be the last. */
static bool may_have_more(const walk *self, const json_t *items)
{
    bool has_way = *self->paging.next || self->page > 1 || self->paging.by >= HPT_PAGES_BY_OFFSET;
    return !has_way && self->size && (json_int_t)json_array_size(items) >= self->size;
}

/* Borrowed from `later`. */
static const json_t *next_page(hpt_target *target, walk *self)
{
    json_t *response =
        hpt_client_call(target, &(hpt_call){self->list->call.route, self->arguments,
                                            .only_reads = true, .is_later_page = true});
    if (response)
        json_object_set(target->recorded, "page", json_true());
    json_array_append_new(self->later, response);
    return response;
}

/* Returns whether it met the end. A page that leads to itself is read twice, so that it shows. */
static bool walk_on(hpt_target *target, walk *self, const json_t *response)
{
    json_int_t most = self->list->searches ? MOST_PAGES_SEARCHED
                      : self->is_small     ? MOST_SMALL_PAGES
                                           : MOST_PAGES;
    json_auto_t *asked = json_array();
    for (self->page = 1;; self->page++) {
        json_t *items = items_in(self, response);
        /* Past the end, some servers answer 404 and some repeat the last page. */
        if (!hpt_succeeded(response))
            return hpt_status(response) == 404;
        if (!json_is_array(items) && !json_is_null(items))
            return false;
        if (json_array_size(items) && hpt_json_equal(items, self->last) &&
            self->paging.by == HPT_PAGES_BY_NUMBER)
            return true;
        json_array_extend(self->items, items);
        bool is_repeat = hpt_json_contains(asked, self->query);
        json_array_append_new(asked, json_copy(self->query));
        if (!turn(self, response, items))
            return !may_have_more(self, items) && !may_be_cut_short(self, response, items);
        if (is_repeat || self->page == most)
            return false;
        self->last = items;
        response = next_page(target, self);
    }
}

/* Where the document does not say what the first page is called, there may be one before page 1. */
static void add_page_zero(hpt_target *target, walk *self)
{
    json_object_set_new(self->query, self->paging.param, json_integer(0));
    const json_t *response = next_page(target, self);
    json_t *items = hpt_succeeded(response) ? items_in(self, response) : NULL;
    const char *id = self->list->id_at;
    json_auto_t *known = hpt_json_pluck(self->items, id);
    if (json_array_size(items) &&
        !hpt_json_contains(known, hpt_json_at(json_array_get(items, 0), id)))
        json_array_extend(self->items, items);
}

static void ask_for_size(walk *self)
{
    g_autoptr(GArray) inputs = hpt_list_inputs(self->list->call.route->operation);
    const hpt_field *sizer = NULL;
    for (guint i = 0; !sizer && i < inputs->len; i++)
        if (g_str_equal(g_array_index(inputs, hpt_field, i).name, self->paging.size))
            sizer = &g_array_index(inputs, hpt_field, i);
    if (!sizer)
        return;
    const hpt_bound *most = &hpt_shape_of(sizer->schema)->maximum;
    self->is_small = self->list->size > 0;
    self->size = self->is_small                ? self->list->size
                 : most->value <= LARGEST_SIZE ? (json_int_t)most->value - most->exclusive
                                               : LARGEST_SIZE;
    json_object_set_new(self->query, sizer->name, json_integer(self->size));
}

/* Tells an exported program how to walk the same list. `listed` is for telling walks apart. */
static void record_walk(json_t *exchange, const walk *self, bool in_body)
{
    static const char *const styles[] = {[HPT_PAGES_BY_LINK] = "link",
                                         [HPT_PAGES_BY_CURSOR] = "cursor",
                                         [HPT_PAGES_BY_OFFSET] = "offset",
                                         [HPT_PAGES_BY_NUMBER] = "page"};
    const hpt_paging *paging = &self->paging;
    bool turns = *paging->param && !in_body,
         goes_by_id = paging->by < HPT_PAGES_BY_OFFSET && !*paging->next &&
                      hpt_name_has(paging->param, HPT_WORDS_AFTER);
    json_object_update_new(
        exchange, json_pack("{s:{s:s*, s:s*, s:s, s:s*, s:s*, s:I}, s:O}", "walk", "items_at",
                            self->list->items_at, "id_at", self->list->id_at, "by",
                            !turns       ? "link"
                            : goes_by_id ? "id"
                                         : styles[paging->by],
                            "param", turns ? paging->param : NULL, "next",
                            *paging->next ? paging->next : NULL, "count",
                            (json_int_t)json_array_size(self->items), "listed", self->items));
}

json_t *hpt_walk_pages(hpt_target *target, const hpt_pager *list)
{
    json_auto_t *arguments = json_deep_copy(list->call.arguments), *items = json_array(),
                *later = json_array();
    hpt_paging usual = {HPT_PAGES_BY_CURSOR, "cursor", "", "/next_cursor", ""},
               paging = list->pages ? hpt_paging_of(list->pages) : usual;
    const hpt_schema *body = hpt_body_schema(list->call.route->operation);
    bool in_body = hpt_shape_field(hpt_object_shape(body), paging.param) ||
                   hpt_shape_field(hpt_object_shape(body), paging.size);
    json_object_update_missing_new(
        arguments, json_pack("{s:{}, s:o*}", "query", "body", body ? json_object() : NULL));
    walk self = {list,  paging, arguments, json_object_get(arguments, in_body ? "body" : "query"),
                 items, later};
    ask_for_size(&self);
    bool guesses = self.paging.by == HPT_PAGES_BY_NUMBER && !self.paging.first;
    self.first = guesses ? 1 : json_integer_value(self.paging.first);
    if (self.paging.by == HPT_PAGES_BY_NUMBER)
        json_object_set_new(self.query, self.paging.param, json_integer(self.first));

    json_auto_t *first =
        hpt_client_call(target, &(hpt_call){list->call.route, arguments, .only_reads = true});
    json_auto_t *recorded = first ? json_incref(target->recorded) : NULL;
    record_walk(recorded, &self, in_body);
    if (!hpt_succeeded(first))
        return json_incref(first);
    hpt_result result = {first, later, .items = items, .whole = walk_on(target, &self, first)};
    if (guesses)
        add_page_zero(target, &self);
    record_walk(recorded, &self, in_body);
    if (target->listener)
        target->listener->walked(target->listener, items, result.whole);
    json_t *total = hpt_json_at(json_object_get(first, "body"), self.paging.total);
    /* A `count` may be that of one page. */
    if (json_is_integer(total) &&
        json_integer_value(total) != (json_int_t)json_array_size(items_in(&self, first)))
        result.total = total;
    return hpt_observation(result);
}
