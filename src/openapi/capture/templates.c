/* The calls are split by their first segment, those whose segment is an id are joined, and so on.
 */
#include "openapi/capture/templates.h"

#include "openapi/capture/segments.h"
#include "openapi/capture/sightings.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/format.h"
#include "util/names.h"
#include "util/redact.h"
#include "util/text.h"
#include "util/words.h"

#define LIST_DEPTH 4
#define MOST_EXAMPLES 3

typedef struct survey {
    const hpt_tokens *tokens;
    const json_t *named;
    json_t *known; /* by the shape of each start of a guide's path: its last segment */
    json_t *ids;
} survey;

/* The calls whose paths start alike. */
typedef struct branch {
    GPtrArray *calls;
    guint depth;        /* in segments */
    const char *path;   /* the template so far */
    const char *word;   /* as in hpt_parent_path */
    json_t *parameters; /* so far */
} branch;

/* Those of a branch that have one segment next. */
typedef struct twig {
    hpt_segment segment;
    GPtrArray *calls;
    bool is_id;
} twig;

static void free_twig(void *data)
{
    twig *self = data;
    json_decref(self->segment.own);
    g_ptr_array_unref(self->calls);
    g_free(self);
}

static void add_guide(json_t *known, const hpt_document *guide)
{
    for (size_t i = 0; i < guide->operation_count; i++) {
        g_autofree char *path = g_strdup(guide->operations[i].path);
        for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
            g_autofree char *shape = hpt_path_stem(path);
            if (slash[1] && !json_object_get(known, shape))
                json_object_set_new(known, shape, json_string(slash + 1));
        }
    }
}

/* How a guide spells this segment, or {}, after a path; or NULL. */
static const char *known_after(const survey *self, const char *path, const char *segment)
{
    g_autofree char *longer = g_strconcat(path, "/", segment, NULL),
                    *shape = hpt_path_shape(longer);
    return json_string_value(json_object_get(self->known, shape));
}

static void end_here(const branch *at, hpt_api_call *call, hpt_parent_path *parent)
{
    const hpt_har_entry *entry = call->entry;
    call->path = g_strconcat(*at->path || *call->ending ? at->path : "/", call->ending, NULL);
    json_array_extend(call->parameters, at->parameters);
    if (!hpt_call_succeeded(call))
        return;
    parent->is_called = true;
    parent->is_posted_to |= hpt_call_is(call, "post");
    if (!at->word)
        return;
    json_t *listed = (json_t *)parent->listed;
    hpt_sightings_add(listed, entry->response.value, LIST_DEPTH, false);
    hpt_sightings_add(listed, entry->request.value, LIST_DEPTH, true);
    g_autofree char *made =
        g_path_get_basename(hpt_har_header(entry->response_headers, "location"));
    json_auto_t *location = json_string(made);
    hpt_sightings_add(listed, location, 0, false);
}

/* Ends the calls that have no more segments, and returns the twigs (new) of the others. */
static GPtrArray *split(const survey *self, const branch *at, hpt_parent_path *parent)
{
    GPtrArray *twigs = g_ptr_array_new_with_free_func(free_twig);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < at->calls->len; i++) {
        hpt_api_call *call = at->calls->pdata[i];
        char *text = call->segments[at->depth];
        if (!text) {
            end_here(at, call, parent);
            continue;
        }
        twig *own = g_hash_table_lookup(by_text, text);
        if (!own) {
            own = g_new(twig, 1);
            *own = (twig){{text, json_object(), hpt_sightings_of(self->named, text) != NULL,
                           hpt_is_distinctive(text) && hpt_tokens_may_be_in(self->tokens, text)},
                          g_ptr_array_new()};
            g_ptr_array_add(twigs, own);
            g_hash_table_insert(by_text, text, own);
        }
        g_ptr_array_add(own->calls, call);
        hpt_segment_add_call(&own->segment, call, at->depth);
    }
    return twigs;
}

/* Twice, since one id among the segments makes it likelier that another is one. */
static void find_ids(const survey *self, const branch *at, const GPtrArray *twigs,
                     hpt_parent_path *parent)
{
    bool is_guided = known_after(self, at->path, "{}");
    parent->has_ids = is_guided;
    for (guint i = 0; i < 2 * twigs->len; i++) {
        twig *each = twigs->pdata[i % twigs->len];
        const hpt_segment *segment = &each->segment;
        if (each->is_id ||
            (!strpbrk(segment->text, "{}<>/:(") && known_after(self, at->path, segment->text)))
            continue;
        bool fits_guide = is_guided && !segment->is_listed && !segment->is_posted_to &&
                          !hpt_name_among(segment->text, HPT_WORDS_BESIDE_IDS);
        each->is_id = fits_guide || hpt_tokens_are_in_name(self->tokens, segment->text) ||
                      hpt_segment_is_id(segment, parent);
        parent->has_ids |= each->is_id && segment->is_routed;
    }
}

static int rank_of(const char *key)
{
    return hpt_name_among(key, HPT_WORDS_ID)                                               ? 4
           : hpt_name_among(key, HPT_WORDS_NAME " " HPT_WORDS_NUMBERING)                   ? 3
           : hpt_key_ends_in(key, HPT_WORDS_ID " " HPT_WORDS_NAME " " HPT_WORDS_NUMBERING) ? 2
                                                                                           : 1;
}

/* Where the bodies have an id: their key (borrowed) with the most of these, and a value of it. */
typedef struct id_field {
    const char *key;
    const json_t *value;
} id_field;

static id_field find_id_field(const GPtrArray *ids, const hpt_parent_path *parent)
{
    json_auto_t *votes = json_object();
    id_field best = {"id"};
    json_int_t most = 0;
    for (guint i = 0; i < 2 * ids->len; i++) {
        const hpt_segment *segment = &((twig *)ids->pdata[i / 2])->segment;
        const char *key;
        json_t *value;
        json_object_foreach (hpt_sightings_of(i % 2 ? parent->listed : segment->own, segment->text),
                             key, value) {
            /* A count or a position equals a small id by chance. */
            if (!*key || (json_is_integer(value) && rank_of(key) == 1))
                continue;
            json_int_t count = json_integer_value(json_object_get(votes, key)) + 1,
                       score = 5 * count + rank_of(key);
            json_object_set_new(votes, key, json_integer(count));
            best = score > most ? (id_field){key, value} : best;
            most = MAX(most, score);
        }
    }
    return best;
}

/* book_id for /books/7, index_name where that is the field, or what a guide calls it. New. */
static char *name_parameter(const survey *self, const branch *at, const char *key)
{
    const char *known = known_after(self, at->path, "{}");
    g_autofree char *noun = hpt_name_singular(at->word ? at->word : ""),
                    *field = hpt_name_snake(hpt_tokens_are_in_name(self->tokens, key) ? "" : key);
    bool is_whole = !g_ascii_isalpha(*noun) || strchr(field, '_') || g_str_equal(noun, field);
    g_autofree char *stem =
        known ? g_strndup(known + 1, strcspn(known + 1, "}"))
              : g_strconcat(is_whole ? "" : noun, is_whole ? "" : "_", *field ? field : "id", NULL);
    GString *name = g_string_new(stem);
    json_auto_t *taken = hpt_path_parameters(at->path);
    for (int n = 2;; n++) {
        json_auto_t *text = json_string(name->str);
        if (!hpt_json_contains(taken, text))
            return g_string_free(name, FALSE);
        g_string_printf(name, "%s%d", stem, n);
    }
}

static json_t *describe_ids(const survey *self, const GPtrArray *ids, const hpt_parent_path *parent,
                            id_field field)
{
    bool are_integers = !json_is_string(field.value), are_uuids = true,
         are_made = parent->is_posted_to;
    json_auto_t *texts = json_array(), *examples = json_array();
    for (guint i = 0; i < ids->len; i++) {
        const hpt_segment *segment = &((twig *)ids->pdata[i])->segment;
        json_auto_t *text = json_string(segment->text);
        if (!segment->is_routed)
            continue;
        are_integers &= hpt_text_matches("^(0|[1-9]\\d{0,14})\\z", segment->text);
        are_uuids &= hpt_format_accepts(hpt_format_find("uuid"), text);
        are_made |= segment->is_changed;
        if (json_array_size(texts) < MOST_EXAMPLES &&
            !hpt_tokens_may_be_in(self->tokens, segment->text) && !strchr(segment->text, '@') &&
            !hpt_text_matches(HPT_CAPABILITY_PATTERN, parent->word ? parent->word : ""))
            json_array_append(texts, text);
    }
    for (size_t i = 0; !are_made && i < json_array_size(texts); i++) {
        json_t *text = json_array_get(texts, i);
        json_array_append_new(examples, are_integers ? hpt_number_parse(json_string_value(text))
                                                     : json_incref(text));
    }
    return json_pack("{s:s, s:s*, s:O*}", "type", are_integers ? "integer" : "string", "format",
                     are_uuids ? "uuid" : NULL, "examples",
                     json_array_size(examples) ? examples : NULL);
}

static void descend(const survey *self, const branch *at);

static void descend_by_id(const survey *self, const branch *at, const GPtrArray *ids,
                          const hpt_parent_path *parent)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (guint i = 0; i < ids->len; i++) {
        const twig *each = ids->pdata[i];
        json_object_set_new(self->ids, each->segment.text, json_true());
        g_ptr_array_extend(calls, each->calls, NULL, NULL);
        for (guint c = 0; c < each->calls->len; c++)
            ((hpt_api_call *)each->calls->pdata[c])->id = each->segment.text;
    }
    id_field field = find_id_field(ids, parent);
    g_autofree char *name = name_parameter(self, at, field.key),
                    *path = g_strdup_printf("%s/{%s}", at->path, name);
    json_auto_t *parameters = json_copy(at->parameters);
    json_array_append_new(parameters,
                          json_pack("{s:s, s:s, s:b, s:o}", "name", name, "in", "path", "required",
                                    true, "schema", describe_ids(self, ids, parent, field)));
    descend(self, &(branch){calls, at->depth + 1, path, NULL, parameters});
}

static void descend(const survey *self, const branch *at)
{
    json_auto_t *listed = json_object();
    hpt_parent_path parent = {at->word, listed};
    g_autoptr(GPtrArray) twigs = split(self, at, &parent), ids = g_ptr_array_new();
    find_ids(self, at, twigs, &parent);
    bool is_any_routed = false;
    for (guint i = 0; i < twigs->len; i++) {
        twig *each = twigs->pdata[i];
        const char *text = each->segment.text;
        g_autofree char *path = g_strconcat(at->path, "/", text, NULL);
        is_any_routed |= each->is_id && each->segment.is_routed;
        if (each->is_id)
            g_ptr_array_add(ids, each);
        else if (each->segment.is_routed)
            descend(self, &(branch){each->calls, at->depth + 1, path, text, at->parameters});
    }
    if (is_any_routed)
        descend_by_id(self, at, ids, &parent);
}

json_t *hpt_templates_assign(const GPtrArray *calls, const char *base_url, const hpt_tokens *tokens,
                             const json_t *named, const GPtrArray *guides)
{
    json_auto_t *known = json_object(), *parameters = json_array();
    for (guint i = 0; i < guides->len; i++)
        add_guide(known, guides->pdata[i]);
    g_autofree char *base_path = NULL;
    g_free(hpt_origin_of(base_url, &base_path));
    g_autofree char *last = g_path_get_basename(base_path && *base_path ? base_path : "/");
    survey self = {tokens, named, known, json_object()};
    descend(&self, &(branch){(GPtrArray *)calls, 0, "", *last == '/' ? "" : last, parameters});
    return self.ids;
}
