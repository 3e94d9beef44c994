#include "openapi/capture/calls.h"

#include "openapi/document/operation.h"
#include "openapi/document/path.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_SEGMENTS 32
#define LONGEST_PATH 2000
#define NOT_MODIFIED 304
#define SWITCHING_PROTOCOLS 101

/* In Chromium's words, and in those of Sec-Fetch-Dest. */
#define ASSET_TYPES                                                                         \
    "script stylesheet style image font media audio video track texttrack manifest worker " \
    "sharedworker serviceworker ping preflight cspviolationreport report"
#define ASSET_MEDIA "^(image|font|audio|video)/|css|(java|ecma)script|wasm|manifest|font"
#define ASSET_PATH                                                                               \
    "\\.(m?js|css|map|html?|ico|png|jpe?g|gif|svg|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm|wasm|" \
    "webmanifest)$|/(manifest\\.json|robots\\.txt)$|" HPT_STATIC_FOLDER_PATTERN ".*\\.\\w+$"

bool hpt_entry_is_call(const hpt_har_entry *entry)
{
    const char *type = entry->response.media_type;
    g_autofree char *method = g_ascii_strdown(entry->method, -1);
    if (entry->status < 200 || (entry->status / 100 == 3 && entry->status != NOT_MODIFIED) ||
        !g_strv_contains(hpt_method_names, method) || hpt_name_among(method, "options trace") ||
        hpt_name_among(entry->resource_type, ASSET_TYPES))
        return false;
    if (!hpt_method_is_safe(entry->method))
        return !strstr(type, "html") || !hpt_name_among(entry->resource_type, "document iframe");
    bool is_page = entry->status == NOT_MODIFIED && !entry->response.value &&
                   g_str_has_prefix(hpt_har_header(entry->headers, "accept"), "text/html");
    return !is_page && !strstr(type, "html") && !hpt_text_matches(ASSET_MEDIA, type) &&
           !hpt_text_matches(ASSET_PATH, entry->path);
}

const char *hpt_entry_below(const hpt_har_entry *entry, const char *origin, const char *base_path)
{
    size_t length = strlen(base_path);
    while (length && base_path[length - 1] == '/')
        length--;
    return g_str_equal(entry->origin, origin) && strncmp(entry->path, base_path, length) == 0 &&
                   strchr("/", entry->path[length])
               ? entry->path + length
               : NULL;
}

/* One path stands for many operations there, and a drawn one could be any write. */
static bool is_tunnelled(const hpt_har_entry *entry)
{
    const json_t *body = entry->request.value,
                 *first = json_is_array(body) ? json_array_get(body, 0) : body;
    return hpt_text_matches("/graphql/?$", entry->path) || json_object_get(first, "jsonrpc") ||
           hpt_text_matches("^\\s*(query|mutation|subscription)\\b[^{]*\\{",
                            hpt_json_text(first, "/query"));
}

static const char *reason_against(const hpt_har_entry *entry, const char *path)
{
    if (entry->status == SWITCHING_PROTOCOLS)
        return "WebSockets";
    if (!hpt_entry_is_call(entry))
        return NULL;
    if (is_tunnelled(entry))
        return "GraphQL and JSON-RPC requests";
    size_t slashes = 0;
    for (const char *at = path; *at; at++)
        slashes += *at == '/';
    bool is_odd = strstr(path, "//") || hpt_path_has_dot_segment(path) || slashes > MOST_SEGMENTS ||
                  strlen(path) > LONGEST_PATH;
    return is_odd ? "requests whose path is very long, or has an empty or a dot segment" : NULL;
}

static void free_call(void *data)
{
    hpt_api_call *call = data;
    g_strfreev(call->segments);
    g_free(call->ending);
    g_free(call->path);
    json_decref(call->parameters);
    json_decref(call->sets);
    g_free(call);
}

static hpt_api_call *new_call(const hpt_har_entry *entry, const char *path)
{
    /* What follows a semicolon is a session's id more often than not. */
    g_autofree char *rest = g_strndup(path, strcspn(path, ";"));
    g_autoptr(GMatchInfo) match = NULL;
    int end = (int)strlen(rest);
    if (g_regex_match(hpt_regex("/$|(?<=[^/])(\\.json|:[a-z]{2,24})$"), rest, 0, &match))
        g_match_info_fetch_pos(match, 0, &end, NULL);
    hpt_api_call call = {entry, .ending = g_strdup(rest + end), .parameters = json_array()};
    g_autofree char *stem = g_strndup(rest, (size_t)end);
    call.segments = g_strsplit(*stem ? stem + 1 : "", "/", -1);
    for (char **segment = call.segments; *segment; segment++, call.count++) {
        g_autofree char *escaped = *segment, *plain = g_uri_unescape_string(escaped, NULL);
        *segment = g_utf8_make_valid(plain ? plain : escaped, -1);
    }
    return g_memdup2(&call, sizeof call);
}

GPtrArray *hpt_calls_under(const GPtrArray *entries, const char *base_url, json_t *left_out)
{
    g_autofree char *base_path = NULL, *origin = hpt_origin_of(base_url, &base_path);
    GPtrArray *calls = g_ptr_array_new_with_free_func(free_call);
    for (guint i = 0; origin && i < entries->len; i++) {
        const hpt_har_entry *entry = entries->pdata[i];
        const char *path = hpt_entry_below(entry, origin, base_path),
                   *reason = path ? reason_against(entry, path) : NULL;
        if (reason)
            json_object_set_new(
                left_out, reason,
                json_integer(json_integer_value(json_object_get(left_out, reason)) + 1));
        else if (path && hpt_entry_is_call(entry))
            g_ptr_array_add(calls, new_call(entry, path));
    }
    return calls;
}

bool hpt_call_succeeded(const hpt_api_call *call)
{
    return call->entry->status < 400;
}

/* Middleware refuses a credential before it looks for a route. */
bool hpt_call_was_routed(const hpt_api_call *call)
{
    static const int unrouted[] = {401, 403, 404, 405, 429, 501, 502, 503, 504};
    for (size_t i = 0; i < G_N_ELEMENTS(unrouted); i++)
        if (call->entry->status == unrouted[i])
            return false;
    return true;
}

bool hpt_call_is(const hpt_api_call *call, const char *methods)
{
    return hpt_name_among(call->entry->method, methods);
}
