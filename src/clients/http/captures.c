#include "clients/http/captures.h"

#include "util/words.h"

#include <hippothesis/choices.h>

/* An id lies at the top of a response, or inside one envelope. */
#define DEEPEST_ID 2

static bool is_named_like_an_id(const char *key)
{
    return g_regex_match_simple(HPT_ID_NAME_PATTERN, key, 0, 0);
}

/* The jq filter (new) for an id in a response, or NULL. */
static char *filter_for(const json_t *response, const char *id, int depth)
{
    const char *key;
    json_t *member;
    json_object_foreach (depth ? (json_t *)response : NULL, key, member) {
        if (!g_ascii_isalpha(*key) || key[strspn(key, HPT_ALPHANUMERIC "_")])
            continue;
        g_autofree char *text = is_named_like_an_id(key) ? hpt_json_scalar_text(member) : NULL;
        g_autofree char *rest =
            g_strcmp0(text, id) == 0 ? g_strdup("") : filter_for(member, id, depth - 1);
        if (rest)
            return g_strconcat(".", key, rest, NULL);
    }
    return NULL;
}

/* The marked variable (new) for an id that this request's response gave, or NULL. */
static char *capture(hpt_marked_request *requests, size_t at, const char *id)
{
    hpt_marked_request *source = &requests[at];
    g_autofree char *filter =
        filter_for(json_object_get(source->request, "response"), id, DEEPEST_ID);
    if (!filter || (source->filter && !g_str_equal(source->filter, filter)))
        return NULL;
    if (!source->filter) {
        source->filter = g_steal_pointer(&filter);
        source->variable = g_strdup_printf("id%zu", at + 1);
    }
    return g_strconcat(HPT_SHELL_OPEN "$", source->variable, HPT_SHELL_CLOSE, NULL);
}

/*
 * Instances of two kinds may have one number. So a request that was sent to `collection` comes
 * first, and then any that did not name the id itself.
 */
static char *variable_for(hpt_marked_request *requests, size_t user, const json_t *value,
                          const char *collection)
{
    g_autofree char *id = hpt_json_scalar_text(value);
    char *variable = NULL;
    for (int pass = 0; pass < 2 && !strstr(id, "hpt-"); pass++) {
        for (size_t at = user; !variable && at-- > 0;) {
            const json_t *request = requests[at].request;
            const char *target = hpt_json_text(request, "/target");
            json_auto_t *named = hpt_json_sorted(hpt_json_at(request, "/arguments/path"));
            bool fits =
                pass ? !hpt_json_contains(named, value)
                     : collection && g_str_has_prefix(target, collection) &&
                           !target[strlen(collection) + strspn(target + strlen(collection), "/")];
            variable = fits ? capture(requests, at, id) : NULL;
        }
    }
    return variable;
}

static void mark_path(hpt_marked_request *requests, size_t at)
{
    const json_t *request = requests[at].request;
    json_t *value;
    const char *plain = hpt_json_text(request, "/target"), *name;
    g_autoptr(GString) marked = g_string_new(NULL);
    const char *piece = plain;
    while (*piece == '/') {
        size_t length = strcspn(piece + 1, "/?");
        g_autofree char *sent = g_strndup(piece + 1, length), *variable = NULL;
        g_autofree char *text = g_uri_unescape_string(sent, NULL),
                        *collection = g_strndup(plain, (size_t)(piece - plain));
        json_object_foreach (hpt_json_at(request, "/arguments/path"), name, value) {
            g_autofree char *id = hpt_json_scalar_text(value);
            if (!variable && g_strcmp0(id, text) == 0)
                variable = variable_for(requests, at, value, collection);
        }
        g_string_append_printf(marked, "/%s", variable ? variable : sent);
        piece += length + 1;
    }
    requests[at].target = g_strconcat(marked->str, piece, NULL);
}

static void mark_body(hpt_marked_request *requests, size_t at)
{
    const json_t *sent = json_object_get(requests[at].request, "body");
    const char *name;
    json_t *value;
    json_object_foreach (hpt_json_at(requests[at].request, "/arguments/body"), name, value) {
        bool may_refer = is_named_like_an_id(name) && hpt_json_is_id(value);
        g_autofree char *variable = may_refer ? variable_for(requests, at, value, NULL) : NULL;
        if (!variable || strlen(hpt_json_text(sent, "")) != json_string_length(sent))
            continue;
        g_autofree char *pattern = g_strdup_printf("(\"\\Q%s\\E\": ?\"?)[^\",}]+", name),
                        *replacement = g_strconcat("\\1", variable, NULL);
        g_autoptr(GRegex) member = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = member ? requests[at].body : NULL;
        if (member)
            requests[at].body = g_regex_replace(member, before ? before : hpt_json_text(sent, ""),
                                                -1, 0, replacement, 0, NULL);
    }
}

static bool is_repeat(const json_t *a, const json_t *b)
{
    /* Two creates that look alike make two instances, and their responses differ. */
    static const char *const keys[] = {"method", "target", "body", "response"};
    bool same = a;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        same &= hpt_json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i]));
    return same;
}

static void clear_marks(void *data)
{
    hpt_marked_request *self = data;
    g_free(self->target);
    g_free(self->body);
    g_free(self->variable);
    g_free(self->filter);
}

GArray *hpt_with_captures(const json_t *requests)
{
    GArray *marked = g_array_new(FALSE, FALSE, sizeof(hpt_marked_request));
    g_array_set_clear_func(marked, clear_marks);
    for (size_t i = 0; i < json_array_size(requests); i++) {
        if (is_repeat(json_array_get(requests, i + 1), json_array_get(requests, i)))
            continue;
        g_array_append_vals(marked, &(hpt_marked_request){json_array_get(requests, i)}, 1);
        mark_path(&g_array_index(marked, hpt_marked_request, 0), marked->len - 1);
        mark_body(&g_array_index(marked, hpt_marked_request, 0), marked->len - 1);
    }
    return marked;
}
