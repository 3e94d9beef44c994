#include "resources/description/infer.h"

#include "openapi/document/path.h"
#include "resources/description/infer_details.h"
#include "resources/description/infer_pages.h"
#include "resources/description/infer_references.h"
#include "resources/description/infer_tasks.h"
#include "util/names.h"
#include "util/words.h"

typedef struct survey {
    const hpt_document *document;
    const GPtrArray *operations;
    GPtrArray *shapes;    /* of their paths, in the same order */
    GHashTable *by_route; /* "METHOD shape" */
    GHashTable *claimed;  /* the operations that have a role */
    json_t *namesakes;    /* how many resources have each plain name */
    GArray *posts;        /* the places of the operations that could create something elsewhere */
    json_t *found;        /* descriptions by the shape of their path */
    json_t *surest;       /* the same, as they were before the weaker signs were looked at */
} survey;

static const hpt_operation *unclaimed(const survey *self, const char *method, const char *shape)
{
    g_autofree char *route = g_strjoin(" ", method, shape, NULL);
    const hpt_operation *operation = g_hash_table_lookup(self->by_route, route);
    return g_hash_table_contains(self->claimed, operation) ? NULL : operation;
}

static void assign(json_t *description, hpt_role role, const hpt_operation *operation)
{
    const char *key = hpt_role_names[role];
    if (!operation)
        return;
    if (role >= HPT_ROLE_COPY && !json_object_get(description, key))
        json_object_set_new(description, key, json_array());
    if (role >= HPT_ROLE_COPY)
        json_array_append_new(json_object_get(description, key), json_string(operation->label));
    else
        json_object_set_new(description, key, json_string(operation->label));
}

static void add_resource(survey *self, const char *shape, json_t *description)
{
    json_object_set(self->found, shape, description);
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++)
        g_hash_table_add(self->claimed,
                         (void *)hpt_described(self->document, description, hpt_role_names[role]));
}

/* The last piece of a path that has a name (new): "books" for /books/{id}. */
static char *last_word(const char *path)
{
    g_autofree char *shape = hpt_path_stem(path);
    g_auto(GStrv) pieces = g_strsplit_set(shape, "/:", -1);
    for (guint i = g_strv_length(pieces); i-- > 0;)
        if (*pieces[i] && !strchr(pieces[i], '{'))
            return g_strdup(pieces[i]);
    return g_strdup("");
}

static bool is_item(const char *shape)
{
    return g_str_has_suffix(shape, "/{}");
}

/* A create takes an instance, or a batch of them, and does not answer with a list. */
static bool could_create(const hpt_operation *operation)
{
    return operation && !hpt_schema_means(hpt_response_schema(operation), HPT_TYPE_ARRAY) &&
           (!operation->body || hpt_media_of(operation->body->media_type) != HPT_MEDIA_OTHER);
}

static const hpt_operation *create_beside(const survey *self, const char *shape)
{
    g_autofree char *collection = g_path_get_dirname(shape);
    const hpt_operation *post = unclaimed(self, "POST", collection);
    return could_create(post) && !is_item(collection) ? post : NULL;
}

static const hpt_schema *named_schema(const hpt_schema *schema)
{
    return schema && schema->ref ? schema->ref : schema;
}

/* How well a POST elsewhere fits, as /orgs/{org}/teams does /teams/{id}. 0 is not at all. */
static int fit(const survey *self, guint at, const char *shape, const hpt_operation *read)
{
    const hpt_operation *post = self->operations->pdata[at];
    const char *its_shape = self->shapes->pdata[at];
    const hpt_schema *made = named_schema(hpt_response_schema(post));
    bool alike = made && made == named_schema(hpt_response_schema(read)),
         linked = hpt_link_between(post, read);
    if (!(alike || linked) || post != unclaimed(self, "POST", its_shape) || !could_create(post) ||
        is_item(its_shape) || hpt_path_starts_with(its_shape, shape) ||
        hpt_path_parameter_count(its_shape) + 1 < hpt_path_parameter_count(shape))
        return 0;
    if (linked)
        return 3;
    g_autofree char *word = last_word(shape), *its_word = last_word(its_shape);
    g_autofree char *noun = hpt_name_singular(word), *its_noun = hpt_name_singular(its_word);
    if (!(g_str_equal(noun, its_noun) || hpt_name_among(its_word, HPT_WORDS_CREATING)))
        return 0;
    return unclaimed(self, "GET", its_shape) ? 2 : 1;
}

static const hpt_operation *create_elsewhere(const survey *self, const char *shape)
{
    const hpt_operation *read = unclaimed(self, "GET", shape), *best = NULL;
    int best_fit = 0;
    for (guint n = 0; read && n < self->posts->len; n++) {
        guint i = g_array_index(self->posts, guint, n);
        int its_fit = fit(self, i, shape, read);
        if (its_fit > best_fit) {
            best = self->operations->pdata[i];
            best_fit = its_fit;
        }
    }
    return best;
}

static const hpt_operation *create_in_place(const survey *self, const char *shape)
{
    const hpt_operation *post = unclaimed(self, "POST", shape),
                        *put = unclaimed(self, "PUT", shape);
    const hpt_operation *create = post && post->body ? post : put;
    return could_create(create) && create->body ? create : NULL;
}

/* Weaker signs. */

/* /silences beside /silence/{id}, and /books/create beside /books/{id}. */
static const hpt_operation *create_nearby(const survey *self, const char *shape)
{
    g_autofree char *collection = g_path_get_dirname(shape),
                    *above = g_path_get_dirname(collection), *word = last_word(shape),
                    *noun = hpt_name_singular(word);
    for (guint n = 0; !is_item(collection) && n < self->posts->len; n++) {
        const char *its_shape = self->shapes->pdata[g_array_index(self->posts, guint, n)];
        if (!g_str_has_prefix(its_shape, above) || is_item(its_shape))
            continue;
        g_autofree char *its_above = g_path_get_dirname(its_shape),
                        *its_word = last_word(its_shape), *its_noun = hpt_name_singular(its_word);
        if (could_create(unclaimed(self, "POST", its_shape)) &&
            (g_str_equal(its_above, above) ? g_str_equal(its_noun, noun)
                                           : g_str_equal(its_above, collection) &&
                                                 hpt_name_among(its_word, HPT_WORDS_CREATING)))
            return unclaimed(self, "POST", its_shape);
    }
    return NULL;
}

static const hpt_operation *create_by_batch(const survey *self, const char *shape)
{
    g_autofree char *collection = g_path_get_dirname(shape);
    const hpt_operation *post = unclaimed(self, "POST", collection);
    return !is_item(collection) && hpt_schema_means(hpt_body_schema(post), HPT_TYPE_ARRAY) ? post
                                                                                           : NULL;
}

/* PUT /searches, which answers with what GET /searches/{id} shows. */
static const hpt_operation *create_by_put(const survey *self, const char *shape)
{
    g_autofree char *collection = g_path_get_dirname(shape);
    const hpt_operation *put = unclaimed(self, "PUT", collection);
    const hpt_schema *made = named_schema(hpt_response_schema(put));
    return !is_item(collection) && could_create(put) && made &&
                   made == named_schema(hpt_response_schema(unclaimed(self, "GET", shape)))
               ? put
               : NULL;
}

static const hpt_operation *create_without_body(const survey *self, const char *shape)
{
    const hpt_operation *post = unclaimed(self, "POST", shape),
                        *create = post ? post : unclaimed(self, "PUT", shape);
    return could_create(create) && unclaimed(self, "DELETE", shape) ? create : NULL;
}

static void assign_own(const survey *self, json_t *description, const char *shape)
{
    const hpt_operation *patch = unclaimed(self, "PATCH", shape),
                        *put = unclaimed(self, "PUT", shape);
    assign(description, HPT_ROLE_READ, unclaimed(self, "GET", shape));
    assign(description, HPT_ROLE_PATCH, hpt_body_schema(patch) ? patch : NULL);
    assign(description, HPT_ROLE_REPLACE, hpt_body_schema(put) ? put : NULL);
    assign(description, HPT_ROLE_DELETE, unclaimed(self, "DELETE", shape));
}

static void add_collection(survey *self, const char *path, const hpt_operation *create)
{
    g_autofree char *shape = hpt_path_stem(path), *where = hpt_path_stem(create->path);
    g_autofree char *collection = g_path_get_dirname(shape), *word = last_word(path),
                    *name = hpt_name_singular(word);
    const hpt_operation *list = unclaimed(self, "GET", is_item(where) ? collection : where);
    if (!list && self->surest &&
        hpt_path_parameter_count(where) == hpt_path_parameter_count(collection))
        list = unclaimed(self, "GET", collection);
    json_auto_t *description = json_pack("{s:s, s:s}", "path", path, "create", create->label);
    assign(description, HPT_ROLE_LIST, list);
    assign_own(self, description, shape);
    hpt_infer_envelopes(self->document, description);
    if (hpt_infer_id(self->document, name, description))
        add_resource(self, shape, description);
}

static void find_collections(survey *self,
                             const hpt_operation *(*find_create)(const survey *, const char *))
{
    for (guint i = 0; i < self->operations->len; i++) {
        const char *shape = self->shapes->pdata[i];
        const hpt_operation *operation = self->operations->pdata[i];
        const hpt_operation *create = is_item(shape) && !json_object_get(self->found, shape)
                                          ? find_create(self, shape)
                                          : NULL;
        if (create)
            add_collection(self, operation->path, create);
    }
}

/* Those whose instances have no path of their own, and are seen only in the list. */
static void find_list_only(survey *self, bool at_the_top)
{
    for (guint i = 0; i < self->operations->len; i++) {
        const hpt_operation *post = self->operations->pdata[i];
        const char *shape = self->shapes->pdata[i];
        g_autofree char *word = last_word(shape),
                        *path = g_build_path("/", post->path, "{id}", NULL),
                        *item = hpt_path_stem(path);
        if (post == create_beside(self, item) && !strchr(shape, '{') == at_the_top &&
            unclaimed(self, "GET", shape) && !unclaimed(self, "DELETE", shape) &&
            !hpt_name_has(word, HPT_WORDS_COPYING " " HPT_WORDS_ASKING) &&
            !json_object_get(self->found, item))
            add_collection(self, path, post);
    }
}

static void find_singletons(survey *self)
{
    for (guint i = 0; i < self->operations->len; i++) {
        const hpt_operation *read = self->operations->pdata[i];
        const char *shape = self->shapes->pdata[i];
        if (is_item(shape) || read != unclaimed(self, "GET", shape) ||
            !(hpt_body_schema(unclaimed(self, "PUT", shape)) ||
              hpt_body_schema(unclaimed(self, "PATCH", shape))))
            continue;
        json_auto_t *description = json_pack("{s:s, s:b}", "path", read->path, "singleton", true);
        assign_own(self, description, shape);
        hpt_infer_envelopes(self->document, description);
        add_resource(self, shape, description);
    }
}

/* The key of the collection with the longest path that this path starts with, or NULL. */
static const char *owner_of(const survey *self, const char *path, const char *except)
{
    g_auto(GStrv) starts = hpt_path_instance_shapes(path);
    for (char **shape = starts; *shape; shape++)
        if (is_item(*shape) && g_strcmp0(*shape, except) != 0 &&
            json_object_get(self->found, *shape))
            return json_object_iter_key(json_object_iter_at(self->found, *shape));
    return NULL;
}

/* The path that says what a resource lies under. */
static const char *home_of(const survey *self, const json_t *description)
{
    const hpt_operation *create = hpt_described(self->document, description, "create");
    return create ? create->path : hpt_json_text(description, "/path");
}

/* Whether its parent fills every path parameter before its id, and no ancestor is its descendant.
 */
static bool is_reachable(const survey *self, const char *shape)
{
    const char *home = home_of(self, json_object_get(self->found, shape));
    const char *parent = owner_of(self, home, shape), *above = parent;
    for (size_t left = json_object_size(self->found); above && left > 0; left--)
        above = owner_of(self, home_of(self, json_object_get(self->found, above)), above);
    size_t own = is_item(shape) && hpt_path_same_shape(home, shape);
    return !above &&
           (!parent || hpt_path_parameter_count(home) - own == hpt_path_parameter_count(parent));
}

static void drop_unreachable(survey *self)
{
    for (size_t before = 0; before != json_object_size(self->found);) {
        const char *shape;
        json_t *description;
        void *next;
        before = json_object_size(self->found);
        json_object_foreach_safe (self->found, next, shape, description)
            if (!is_reachable(self, shape))
                json_object_del(self->found, shape);
    }
}

static void find_actions(survey *self)
{
    for (guint i = 0; i < self->operations->len; i++) {
        const hpt_operation *operation = self->operations->pdata[i];
        const char *owner = owner_of(self, operation->path, NULL);
        g_autofree char *word = last_word(operation->path);
        if (!owner || g_hash_table_contains(self->claimed, operation) ||
            hpt_name_among(operation->method, "get head options trace") ||
            hpt_name_has(word, HPT_WORDS_ASKING) || hpt_operation_only_reads(operation) ||
            hpt_path_parameter_count(operation->path) != hpt_path_parameter_count(owner))
            continue;
        bool copies =
            g_str_equal(operation->method, "POST") && hpt_name_among(word, HPT_WORDS_COPYING);
        assign(json_object_get(self->found, owner), copies ? HPT_ROLE_COPY : HPT_ROLE_ACTION,
               operation);
    }
}

static char *plain_name(const char *shape)
{
    g_autofree char *word = last_word(shape);
    g_autofree char *name = is_item(shape) ? hpt_name_singular(word) : hpt_name_snake(word);
    return g_strdup(g_ascii_isalpha(*name) ? name : "item");
}

/*
 * Gives a resource its name, after its parent. Namesakes are told apart by their parents. Settings
 * rely on names, so a resource that only the weaker signs show changes no other's.
 */
static const char *give_name(const survey *self, const char *shape, json_t *names, json_t *named)
{
    if (json_object_get(names, shape))
        return json_string_value(json_object_get(names, shape));
    json_t *description = json_object_get(self->found, shape);
    const char *owner = owner_of(self, home_of(self, description), shape);
    const char *parent = owner ? give_name(self, owner, names, named) : NULL;
    g_autofree char *plain = plain_name(shape);
    bool is_sure = json_object_get(self->surest, shape),
         shared = json_integer_value(json_object_get(self->namesakes, plain)) > is_sure;
    g_autoptr(GString) name = g_string_new(plain);
    if (shared && parent && (!is_sure || json_object_get(self->surest, owner)))
        g_string_printf(name, "%s_%s", parent, plain);
    else if (shared && !is_sure)
        g_string_prepend(name, "another_");
    while (json_object_get(named, name->str))
        g_string_prepend(name, "other_");

    json_t *whole = json_pack("{s:s*}", "parent", parent);
    json_object_update(whole, description);
    json_object_set_new(named, name->str, whole);
    json_object_set_new(names, shape, json_string(name->str));
    return json_string_value(json_object_get(names, shape));
}

json_t *hpt_infer_resources(const hpt_document *document, const GPtrArray *operations)
{
    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_route = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_auto_t *found = json_object(), *names = json_object(), *namesakes = json_object();
    g_autoptr(GArray) posts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    survey self = {document, operations, shapes, by_route, claimed, namesakes, posts, found};
    for (guint i = 0; i < operations->len; i++) {
        const hpt_operation *operation = operations->pdata[i];
        g_ptr_array_add(shapes, hpt_path_stem(operation->path));
        g_hash_table_insert(by_route, g_strjoin(" ", operation->method, shapes->pdata[i], NULL),
                            (void *)operation);
    }
    /* The surest signs come first, since an operation keeps the first role that it gets. */
    find_collections(&self, create_beside);
    for (guint i = 0; i < operations->len; i++)
        if (operations->pdata[i] == unclaimed(&self, "POST", shapes->pdata[i]))
            g_array_append_val(posts, i);
    find_collections(&self, create_elsewhere);
    find_collections(&self, create_in_place);
    find_singletons(&self);
    find_list_only(&self, false);
    drop_unreachable(&self);
    json_auto_t *surest = self.surest = json_copy(found);
    find_collections(&self, create_by_batch);
    find_collections(&self, create_nearby);
    find_collections(&self, create_by_put);
    find_collections(&self, create_without_body);
    find_list_only(&self, true);
    drop_unreachable(&self);
    find_actions(&self);

    json_t *named = json_object(), *description;
    const char *key;
    json_object_foreach (surest, key, description) {
        g_autofree char *plain = plain_name(key);
        json_object_set_new(
            namesakes, plain,
            json_integer(json_integer_value(json_object_get(namesakes, plain)) + 1));
    }
    json_object_foreach (found, key, description)
        give_name(&self, key, names, named);
    g_autoptr(GPtrArray) task_reads = hpt_task_reads(document);
    json_auto_t *by_noun = hpt_names_by_noun(named);
    json_object_foreach (named, key, description) {
        hpt_infer_pages(document, description);
        hpt_infer_upsert(document, description);
        hpt_infer_task(document, task_reads, description);
        hpt_infer_references(document, named, by_noun, description);
        hpt_infer_given(document, description);
    }
    return named;
}
