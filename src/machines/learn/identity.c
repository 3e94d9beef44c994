#include "machines/learn/identity.h"

#include "machines/learn/lag.h"
#include "machines/learn/lessons.h"
#include "openapi/document/path.h"
#include "resources/ownership/look.h"
#include "resources/ownership/new_id.h"
#include "resources/requests/address.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

#define MOST_CANDIDATES 6
#define DEEPEST_ID 3

typedef struct search {
    hpt_learner *learner;
    const hpt_resource *resource;
    const hpt_attempt *create;
    hpt_trial *trial;
    json_t *id;   /* that has read the instance */
    json_t *read; /* the body of that read, or the item of a list */
    bool is_listed;
    unsigned looks;
} search;

static bool is_marked(const hpt_learner *self, const json_t *value)
{
    return hpt_namespace_within(value, self->scope.of_arguments);
}

static guint depth_of(const char *pointer)
{
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    return g_strv_length(keys);
}

static const char *last_key(const char *pointer)
{
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    return g_intern_string(*keys ? keys[g_strv_length(keys) - 1] : "");
}

/* Lower is likelier to hold an id. */
static guint rank_of(const char *pointer)
{
    const char *key = last_key(pointer);
    return 4 * depth_of(pointer) + (hpt_name_among(key, HPT_WORDS_ID) ? 0
                                    : hpt_name_has(key, HPT_WORDS_ID) ? 1
                                    : hpt_name_has(key, HPT_WORDS_ITEM_KEY " " HPT_WORDS_NAME)
                                        ? 2
                                        : 11);
}

/* The pointers (new) to what could be an id in a value, likeliest first. */
static json_t *id_places(const json_t *value)
{
    json_auto_t *leaves = hpt_json_leaves(value, ""), *ranked = json_array();
    const char *pointer;
    json_t *leaf;
    json_object_foreach (leaves, pointer, leaf)
        if (hpt_json_is_id(leaf) && depth_of(pointer) <= DEEPEST_ID)
            json_array_append_new(ranked, json_pack("[i, I, s]", rank_of(pointer),
                                                    (json_int_t)json_array_size(ranked), pointer));
    json_auto_t *sorted = hpt_json_sorted(ranked);
    return hpt_json_pluck(sorted, "/2");
}

/* The likeliest pointer (interned) at which a value has this id, or NULL. */
static const char *place_of(const json_t *value, const json_t *id)
{
    json_auto_t *places = id_places(value);
    for (size_t i = 0; i < json_array_size(places); i++)
        if (hpt_same_id(hpt_json_at(value, json_string_value(json_array_get(places, i))), id))
            return g_intern_string(json_string_value(json_array_get(places, i)));
    return NULL;
}

/* Whether a value has one of the names that the create sent. With none sent, anything may be it. */
static bool may_be_ours(const search *self, const json_t *value)
{
    return is_marked(self->learner, value) ||
           !is_marked(self->learner, hpt_part_body(&self->create->part, self->trial->sent));
}

static bool reads_it(search *self, json_t *id, bool is_guess)
{
    const hpt_operation *read = self->resource->operations[HPT_ROLE_READ];
    json_auto_t *home = hpt_address_in(self->create->part.operation, self->trial->sent);
    if (hpt_path_same_shape(self->create->part.operation->path, self->resource->path))
        json_array_remove(home, json_array_size(home) - 1);
    json_auto_t *address = hpt_address_under(self->resource, home, id);
    g_autoptr(hpt_attempt) attempt = hpt_first_attempt(self->learner, read);
    hpt_address_fill(attempt->arguments, read, address);
    json_auto_t *response = hpt_read_plainly(self->learner, read, attempt->arguments);
    json_t *body = json_object_get(response, "body");
    /* A number from elsewhere in the response may well be the id of somebody else's instance. */
    bool is_sure =
        is_marked(self->learner, body) || is_marked(self->learner, id) || hpt_id_is_unique(id);
    if (!hpt_succeeded(response) || hpt_shows_nothing(response, "") ||
        (is_guess && !is_sure &&
         !hpt_json_equal(body, json_object_get(self->trial->response, "body"))))
        return false;
    self->id = json_incref(id);
    self->read = json_incref(body);
    return true;
}

static bool try_ids_in(search *self, json_t *value, json_t *tried)
{
    json_auto_t *places = id_places(value);
    for (size_t i = 0, count = 0; i < json_array_size(places) && count < MOST_CANDIDATES; i++) {
        json_t *id = hpt_json_at(value, json_string_value(json_array_get(places, i)));
        if (hpt_json_contains(tried, id) || hpt_path_has_dot_segment(hpt_json_text(id, "")))
            continue;
        json_array_append(tried, id);
        count++;
        if (reads_it(self, id, true))
            return true;
    }
    return false;
}

/* The one item (borrowed) of a list that has a name which the create sent, or NULL. */
static json_t *listed_by_name(const search *self, const json_t *items)
{
    json_t *name = hpt_marked_field(hpt_part_body(&self->create->part, self->trial->sent),
                                    self->learner->scope.of_instances),
           *found = NULL, *item;
    size_t i, count = 0;
    json_array_foreach (items, i, item) {
        if (name && place_of(item, name)) {
            found = item;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static bool try_other_ids(search *self, json_t *expected)
{
    json_auto_t *tried = json_pack("[O*]", expected);
    if (try_ids_in(self, json_object_get(self->trial->response, "body"), tried) ||
        try_ids_in(self,
                   hpt_marked_field(hpt_part_body(&self->create->part, self->trial->sent),
                                    self->learner->scope.of_instances),
                   tried))
        return true;
    json_auto_t *listed = hpt_list_instances(self->learner, self->resource);
    return self->is_listed =
               try_ids_in(self, listed_by_name(self, hpt_result_of(listed).items), tried);
}

static bool is_found(void *data)
{
    search *self = data;
    json_t *expected = hpt_address_id(hpt_result_of(self->trial->response).address);
    if (expected && reads_it(self, expected, false) &&
        (self->looks || may_be_ours(self, self->read)))
        return true;
    json_auto_t *id = g_steal_pointer(&self->id), *read = g_steal_pointer(&self->read);
    if ((!self->looks++ || !expected) && try_other_ids(self, expected))
        return true;
    self->id = json_incref(id);
    self->read = json_incref(read);
    return id;
}

/* The `id` key (new) for what has been found. `shown` points to the id in a read, or is NULL. */
static json_t *id_key(const search *self, const char *shown)
{
    const hpt_part *part = &self->create->part;
    const json_t *sent = hpt_part_body(part, self->trial->sent);
    json_t *key = json_deep_copy(json_object_get(self->resource->description, "id"));
    const char *in_request = place_of(sent, self->id),
               *in_response = place_of(json_object_get(self->trial->response, "body"), self->id);
    if (shown)
        hpt_set_text(key, "shown_as", last_key(shown));
    if (hpt_same_id(self->id, hpt_address_id(hpt_result_of(self->trial->response).address)))
        return key;
    bool is_sent = in_request && depth_of(in_request) == 1 && is_marked(self->learner, self->id);
    hpt_set_text(key, "chosen_by", is_sent ? "client" : "server");
    json_object_del(key, "sent_as");
    if (is_sent)
        hpt_set_text(key, "sent_as", last_key(in_request));
    else if (self->is_listed)
        json_object_set_new(key, "listed", json_true());
    else if (in_response && *in_response)
        hpt_set_text(key, "returned_at", in_response);
    return key;
}

void hpt_learn_identity(hpt_learner *self, const hpt_attempt *create, hpt_trial *trial)
{
    const hpt_resource *resource = create->part.resource;
    search found = {self, resource, create, trial};
    if (!hpt_may_experiment(self, resource->operations[HPT_ROLE_READ]) ||
        !hpt_eventually(self, resource, HPT_FOR_CREATE, is_found, &found))
        return;
    json_auto_t *id = found.id, *read = found.read;
    const json_t *item = hpt_json_at(read, resource->item_at);
    bool is_shown = hpt_same_id(json_object_get(item, resource->id.shown_as), id),
         has_changed = false;
    const char *shown = is_shown ? NULL : place_of(read, id);
    /* A small number may stand in another field by chance. */
    if (shown && (!*shown || (json_is_integer(id) &&
                              !hpt_name_has(last_key(shown), HPT_WORDS_ITEM_KEY " " HPT_WORDS_ID))))
        shown = NULL;
    g_autofree char *above = shown ? g_strndup(shown, (size_t)(strrchr(shown, '/') - shown)) : NULL;
    /* An object beside the instance's own fields, such as `metadata`, is no envelope. */
    json_auto_t *inside = hpt_json_leaves(above ? hpt_json_at(read, above) : NULL, ""),
                *whole = hpt_json_leaves(read, "");
    if (2 * json_object_size(inside) < json_object_size(whole))
        shown = NULL;
    if (shown && above && !g_str_equal(above, resource->item_at))
        has_changed = hpt_learn_key(self->lessons, self->resources, resource, "item_at",
                                    *above ? json_string(above) : json_false(),
                                    "A read showed the instance there.");
    has_changed |=
        hpt_learn_key(self->lessons, self->resources, resource, "id", id_key(&found, shown),
                      "This is the value that read a new instance.");
    if (has_changed)
        hpt_trial_reread(self, create, trial);
}

typedef struct listing {
    hpt_learner *learner;
    const hpt_resource *resource;
    json_t *id;
    json_t *observation;
} listing;

static bool is_listed(void *data)
{
    listing *self = data;
    json_decref(self->observation);
    self->observation = hpt_list_instances(self->learner, self->resource);
    hpt_result walk = hpt_result_of(self->observation);
    for (size_t i = 0; i < json_array_size(walk.items); i++)
        if (hpt_same_id(hpt_json_at(json_array_get(walk.items, i), self->resource->id_at),
                        self->id))
            return true;
    return false;
}

/* There is nothing to wait for in a list that cannot be read to its end, or has it by another key.
 */
static bool is_decided(void *data)
{
    const listing *self = data;
    bool is_decided = is_listed(data) || !hpt_result_of(self->observation).whole;
    const json_t *items = hpt_result_of(self->observation).items;
    for (size_t i = 0; !is_decided && i < json_array_size(items); i++)
        is_decided = place_of(json_array_get(items, i), self->id) &&
                     is_marked(self->learner, json_array_get(items, i));
    return is_decided;
}

static void try_search(hpt_learner *self, listing *look)
{
    const hpt_resource *resource = look->resource;
    const hpt_operation *post = resource->search;
    json_auto_t *label = json_string(post->label);
    if (!hpt_may_experiment(self, post) ||
        !hpt_learn_key(self->lessons, self->resources, resource, "list", json_incref(label),
                       "It listed a new instance."))
        return;
    /* What it accepted before, it accepted as no part of the resource. */
    g_hash_table_remove(self->progress, post);
    if (is_listed(look))
        return;
    hpt_unlearn_key(self->lessons, self->resources, resource, "list", NULL);
    g_hash_table_remove(self->progress, post);
}

void hpt_learn_list(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    hpt_target target = {&self->scope};
    listing look = {self, resource, hpt_address_id(hpt_instance_address(&target, label))};
    if (resource->operations[HPT_ROLE_LIST])
        hpt_eventually(self, resource, HPT_FOR_LIST, is_decided, &look);
    else if (resource->search)
        try_search(self, &look);
    json_decref(look.observation);
    hpt_target_clear(&target);
}
