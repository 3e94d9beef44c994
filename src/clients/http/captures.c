#include "clients/http/captures.h"

#include <hippothesis/choices.h>

/* An id lies at the top of a response, or inside one envelope. */
#define DEEPEST_ID 2

static char *text_of(const json_t *id)
{
    return json_is_string(id) ? g_strdup(json_string_value(id)) : hpt_json_dump(id);
}

static bool is_named_like_an_id(const char *key)
{
    return g_regex_match_simple("^(id|uid|uuid|key|number|slug|name)$|(_u?id|Id|Uid|ID)$", key, 0,
                                0);
}

/* The jq filter (new) for an id in a response, or NULL. */
static char *filter_for(const json_t *answer, const char *id, int depth)
{
    const char *key;
    json_t *member;
    json_object_foreach (depth ? (json_t *)answer : NULL, key, member) {
        if (!g_ascii_isalpha(*key) || key[strspn(key, HPT_ALPHANUMERIC "_")])
            continue;
        g_autofree char *text = is_named_like_an_id(key) ? text_of(member) : NULL;
        g_autofree char *rest =
            g_strcmp0(text, id) == 0 ? g_strdup("") : filter_for(member, id, depth - 1);
        if (rest)
            return g_strconcat(".", key, rest, NULL);
    }
    return NULL;
}

/* The marked variable (new) for an id that this request's response gave, or NULL. */
static char *capture(json_t *requests, size_t at, const char *id)
{
    json_t *request = json_array_get(requests, at);
    g_autofree char *filter = filter_for(json_object_get(request, "answer"), id, DEEPEST_ID);
    const char *taken = hpt_json_text(request, "/capture/filter");
    if (!filter || (*taken && !g_str_equal(taken, filter)))
        return NULL;
    g_autofree char *variable = g_strdup_printf("id%zu", at + 1);
    json_object_set_new(request, "capture",
                        json_pack("{s:s, s:s}", "variable", variable, "filter", filter));
    return g_strconcat(HPT_SHELL_OPEN "$", variable, HPT_SHELL_CLOSE, NULL);
}

/*
 * Instances of two kinds may have one number. So a request that was sent to `collection` comes
 * first, and then any that did not name the id itself.
 */
static char *variable_for(json_t *requests, size_t user, const json_t *value,
                          const char *collection)
{
    g_autofree char *id = text_of(value);
    char *variable = NULL;
    for (int pass = 0; pass < 2 && !strstr(id, "hpt-"); pass++) {
        for (size_t at = user; !variable && at-- > 0;) {
            const json_t *request = json_array_get(requests, at);
            const char *target = hpt_json_text(request, "/plain_target");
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

static void mark_path(json_t *requests, size_t at)
{
    json_t *request = json_array_get(requests, at), *value;
    const char *plain = hpt_json_text(request, "/plain_target"), *name;
    g_autoptr(GString) marked = g_string_new(NULL);
    const char *piece = plain;
    while (*piece == '/') {
        size_t length = strcspn(piece + 1, "/?");
        g_autofree char *sent = g_strndup(piece + 1, length), *variable = NULL;
        g_autofree char *text = g_uri_unescape_string(sent, NULL),
                        *collection = g_strndup(plain, (size_t)(piece - plain));
        json_object_foreach (hpt_json_at(request, "/arguments/path"), name, value) {
            g_autofree char *id = text_of(value);
            if (!variable && g_strcmp0(id, text) == 0)
                variable = variable_for(requests, at, value, collection);
        }
        g_string_append_printf(marked, "/%s", variable ? variable : sent);
        piece += length + 1;
    }
    json_object_set_new(request, "target", json_pack("s+", marked->str, piece));
}

static void mark_body(json_t *requests, size_t at)
{
    json_t *request = json_array_get(requests, at), *value;
    const char *name;
    json_object_foreach (hpt_json_at(request, "/arguments/body"), name, value) {
        const json_t *marked_body = json_object_get(request, "marked_body");
        const json_t *body = marked_body ? marked_body : json_object_get(request, "body");
        bool may_refer =
            is_named_like_an_id(name) && (json_string_length(value) || json_is_integer(value));
        g_autofree char *variable = may_refer ? variable_for(requests, at, value, NULL) : NULL;
        if (!variable || strlen(hpt_json_text(body, "")) != json_string_length(body))
            continue;
        g_autofree char *pattern = g_strdup_printf("(\"\\Q%s\\E\": ?\"?)[^\",}]+", name),
                        *replacement = g_strconcat("\\1", variable, NULL);
        g_autoptr(GRegex) member = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *marked =
            member ? g_regex_replace(member, json_string_value(body), -1, 0, replacement, 0, NULL)
                   : NULL;
        json_object_set_new(request, "marked_body", marked ? json_string(marked) : NULL);
    }
}

static bool is_repeat(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"method", "target", "body"};
    bool same = a;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        same &= hpt_json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i]));
    /* Two creates that look alike make two instances. */
    return same && hpt_json_equal(json_object_get(a, "answer"), json_object_get(b, "answer"));
}

json_t *hpt_with_captures(const json_t *requests)
{
    json_t *copies = json_array(), *request;
    size_t i;
    json_array_foreach (requests, i, request) {
        if (is_repeat(json_array_get(requests, i + 1), request))
            continue;
        json_t *copy = json_copy(request);
        json_object_set(copy, "plain_target", json_object_get(copy, "target"));
        json_array_append_new(copies, copy);
        mark_path(copies, json_array_size(copies) - 1);
        mark_body(copies, json_array_size(copies) - 1);
    }
    return copies;
}
