#include "openapi/capture/har.h"

#include "util/json_edit.h"

#define ESCAPE_LENGTH 6 /* of \ud800 */

const char *hpt_har_header(const json_t *headers, const char *name)
{
    return hpt_json_text(json_object_get(headers, name), "");
}

char *hpt_origin_of(const char *url, char **path)
{
    /* Browsers send what GLib refuses in a query, such as a lone percent sign. */
    g_autofree char *start = g_strndup(url, strcspn(url, "?#"));
    g_autoptr(GUri) uri = g_uri_parse(start, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    const char *scheme = uri && g_uri_get_host(uri) ? g_uri_get_scheme(uri) : "";
    bool is_secure = g_str_equal(scheme, "https") || g_str_equal(scheme, "wss");
    if (!is_secure && !g_str_equal(scheme, "http") && !g_str_equal(scheme, "ws"))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    int port = g_uri_get_port(uri);
    *path = g_strdup(g_uri_get_path(uri));
    return g_uri_join(G_URI_FLAGS_ENCODED, is_secure ? "https" : "http", NULL, host,
                      port == (is_secure ? 443 : 80) ? -1 : port, "", NULL, NULL);
}

static json_t *read_headers(const json_t *message)
{
    json_t *headers = json_object(), *each;
    size_t i;
    json_array_foreach (json_object_get(message, "headers"), i, each) {
        g_autofree char *name = g_ascii_strdown(hpt_json_text(each, "/name"), -1);
        json_array_append(hpt_array_under(headers, name), json_object_get(each, "value"));
    }
    const char *name;
    json_object_foreach (headers, name, each) {
        g_autoptr(GString) lines = g_string_new(NULL);
        for (i = 0; i < json_array_size(each); i++)
            g_string_append(g_string_append(lines, i ? "\n" : ""),
                            hpt_json_text(json_array_get(each, i), ""));
        hpt_set_text(headers, name, lines->str);
    }
    return headers;
}

/* Chromium names the kind of request itself. Firefox leaves it to a header that it often sends. */
static char *resource_type_of(const json_t *raw, const json_t *headers)
{
    const char *own = hpt_json_text(raw, "/_resourceType");
    return g_ascii_strdown(*own ? own : hpt_har_header(headers, "sec-fetch-dest"), -1);
}

static hpt_har_entry *read_entry(const json_t *raw)
{
    const json_t *request = json_object_get(raw, "request"),
                 *response = json_object_get(raw, "response");
    const char *url = hpt_json_text(request, "/url"), *query = url + strcspn(url, "?#");
    hpt_har_entry self = {0};
    self.origin = hpt_origin_of(url, &self.path);
    if (!self.origin)
        return NULL;
    double status = json_number_value(json_object_get(response, "status"));
    g_autofree char *pairs = *query == '?' ? g_strndup(query + 1, strcspn(query + 1, "#")) : NULL;
    self.method = g_ascii_strup(hpt_json_text(request, "/method"), -1);
    self.url = g_strdup(url);
    self.status = status >= 100 && status < 600 ? (int)status : 0;
    self.query = hpt_har_pairs(pairs ? pairs : "");
    self.headers = read_headers(request);
    self.response_headers = read_headers(response);
    self.resource_type = resource_type_of(raw, self.headers);
    self.cookies = hpt_json_pluck(json_object_get(request, "cookies"), "/value");
    json_auto_t *set = hpt_json_pluck(json_object_get(response, "cookies"), "/value");
    json_array_extend(self.cookies, set);
    self.request = hpt_har_request_body(json_object_get(request, "postData"),
                                        hpt_har_header(self.headers, "content-type"));
    self.response = hpt_har_response_body(json_object_get(response, "content"),
                                          hpt_har_header(self.response_headers, "content-type"));
    return g_memdup2(&self, sizeof self);
}

void hpt_har_entry_free(void *entry)
{
    hpt_har_entry *self = entry;
    char *texts[] = {self->method, self->origin, self->path, self->url, self->resource_type};
    json_t *values[] = {self->query, self->cookies, self->headers, self->response_headers};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    hpt_har_body_clear(&self->request);
    hpt_har_body_clear(&self->response);
    g_free(self);
}

static bool is_surrogate(const char *at, const char *second_digits)
{
    return at[0] == '\\' && at[1] == 'u' && g_ascii_tolower(at[2]) == 'd' && at[3] &&
           strchr(second_digits, at[3]) && at[4] && at[5];
}

/* A browser writes half a pair where it has cut a body short, and jansson would refuse the file. */
static void mend_surrogates(char *text)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    for (char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        if (is_surrogate(at, high) && is_surrogate(at + ESCAPE_LENGTH, low))
            at += ESCAPE_LENGTH;
        else if (is_surrogate(at, high) || is_surrogate(at, low))
            memcpy(at, (char[]){'\\', 'u', 'f', 'f', 'f', 'd'}, ESCAPE_LENGTH);
    }
}

bool hpt_har_read(char *text, GPtrArray *entries, GError **error)
{
    mend_surrogates(text);
    json_error_t problem;
    json_auto_t *root = json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root)
        return hpt_refuse(error, "line %d, column %d: %s; save the capture again as HAR",
                          problem.line, problem.column,
                          json_error_code(&problem) == json_error_premature_end_of_input
                              ? "the file is cut short"
                              : "this is not JSON");
    const json_t *all = hpt_json_at(root, "/log/entries");
    if (!json_is_array(all))
        return hpt_refuse(error, "not a HAR capture: it has no list at log.entries");
    for (size_t i = 0; i < json_array_size(all); i++) {
        hpt_har_entry *entry = read_entry(json_array_get(all, i));
        if (entry)
            g_ptr_array_add(entries, entry);
    }
    return true;
}
