#include "openapi/capture/har_body.h"

#include "openapi/document/media_type.h"
#include "util/text.h"

/* A part's name, the rest of its headers, and the first line of its value. */
#define PART                                                                     \
    "(?m)^Content-Disposition: *form-data; *name=\"([^\"\\r\\n]*)\"([^\\r\\n]*)" \
    "(?:\\r?\\n[^\\r\\n]+){0,8}\\r?\\n\\r?\\n([^\\r\\n]*)"

/* Takes the value. */
static void add_pair(json_t *pairs, const char *name, json_t *value)
{
    json_t *earlier = json_object_get(pairs, name);
    if (json_is_array(earlier))
        json_array_append_new(earlier, value);
    else
        json_object_set_new(pairs, name, earlier ? json_pack("[O, o]", earlier, value) : value);
}

static char *unescape(char *text)
{
    g_autofree char *plain = g_uri_unescape_string(g_strdelimit(text, "+", ' '), NULL);
    return g_utf8_make_valid(plain ? plain : text, -1);
}

/* Not g_uri_parse_params(), which refuses a whole query for one name that has no value. */
json_t *hpt_har_pairs(const char *text)
{
    json_t *pairs = json_object();
    g_auto(GStrv) pieces = g_strsplit_set(text, "&", -1);
    for (char **piece = pieces; *piece; piece++) {
        g_auto(GStrv) halves = g_strsplit(*piece, "=", 2);
        if (!halves[0] || !*halves[0])
            continue;
        g_autofree char *name = unescape(halves[0]),
                        *value = halves[1] ? unescape(halves[1]) : g_strdup("");
        add_pair(pairs, name, json_string(value));
    }
    return pairs;
}

/* Firefox has a multipart body only as text. */
static json_t *read_parts(const json_t *text)
{
    json_t *fields = json_object();
    g_autofree char *valid =
        g_utf8_make_valid(hpt_json_text(text, ""), (gssize)json_string_length(text));
    g_autoptr(GRegex) part = g_regex_new(PART, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(part, valid, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) found = g_match_info_fetch_all(match);
        add_pair(fields, found[1],
                 strstr(found[2], "filename") ? json_object() : json_string(found[3]));
    }
    return fields;
}

/* Chromium writes "(binary)" for a file, where the format has `fileName`. */
static json_t *read_params(const json_t *params)
{
    json_t *fields = json_object(), *each;
    size_t i;
    json_array_foreach (params, i, each) {
        const char *value = hpt_json_text(each, "/value");
        bool is_file = json_object_get(each, "fileName") || g_str_equal(value, "(binary)");
        add_pair(fields, hpt_json_text(each, "/name"),
                 is_file ? json_object() : json_string(value));
    }
    return fields;
}

/* Firefox may put the headers of an upload before it. */
static const char *past_headers(const char *text)
{
    const char *end = g_str_has_prefix(text, "Content-") ? strstr(text, "\r\n\r\n") : NULL;
    return end ? end + strlen("\r\n\r\n") : text;
}

static char *bare_type(const char *header, const json_t *body)
{
    const char *type = *header ? header : hpt_json_text(body, "/mimeType");
    char *bare = g_strstrip(g_ascii_strdown(type, (gssize)strcspn(type, ";,\n")));
    if (!hpt_text_matches("^[\\w.+-]{1,40}/[\\w.+-]{1,100}$", bare))
        *bare = '\0';
    return bare;
}

/* fetch() calls a string text/plain, whatever it holds, and some servers call their JSON that too.
 */
static hpt_har_body read_json(char *media_type, const char *text, size_t length)
{
    bool is_declared = hpt_media_of(media_type) == HPT_MEDIA_JSON;
    bool may_be = (!*media_type || g_str_equal(media_type, "text/plain") ||
                   hpt_media_of(media_type) == HPT_MEDIA_FORM) &&
                  length && (*text == '{' || *text == '[');
    json_t *value = is_declared || may_be ? hpt_json_parse(text, length, NULL) : NULL;
    if (is_declared || !value)
        return (hpt_har_body){media_type, value};
    g_free(media_type);
    return (hpt_har_body){g_strdup("application/json"), value};
}

hpt_har_body hpt_har_request_body(const json_t *post_data, const char *content_type)
{
    const char *text = past_headers(hpt_json_text(post_data, "/text"));
    hpt_har_body body =
        read_json(bare_type(post_data ? content_type : "", post_data), text, strlen(text));
    hpt_media media = hpt_media_of(body.media_type);
    if (media != HPT_MEDIA_FORM && media != HPT_MEDIA_MULTIPART)
        return body;
    if (!*text)
        body.value = read_params(json_object_get(post_data, "params"));
    else if (media == HPT_MEDIA_FORM)
        body.value = hpt_har_pairs(text);
    else
        body.value = read_parts(json_object_get(post_data, "text"));
    return body;
}

hpt_har_body hpt_har_response_body(const json_t *content, const char *content_type)
{
    char *media_type = bare_type(content_type, content);
    const char *text = hpt_json_text(content, "/text");
    /* Some recorders say base64 of text that they have decoded. */
    if (!g_str_equal(hpt_json_text(content, "/encoding"), "base64") || strchr("{[", *text))
        return read_json(media_type, text, strlen(text));
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(text, &length);
    return read_json(media_type, (const char *)bytes, length);
}

void hpt_har_body_clear(hpt_har_body *body)
{
    g_free(body->media_type);
    json_decref(body->value);
}
