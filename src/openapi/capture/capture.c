#include "openapi/capture/capture.h"

#include "openapi/capture/beside.h"
#include "openapi/capture/describe.h"
#include "openapi/capture/intents.h"
#include "openapi/capture/links.h"
#include "openapi/capture/sightings.h"
#include "openapi/capture/templates.h"
#include "util/file.h"
#include "util/names.h"
#include "util/text.h"

#define MOST_ORIGINS_TOLD 5
#define NAMED_DEPTH 6

struct hpt_capture {
    GPtrArray *entries; /* hpt_har_entry */
    GString *sources;   /* the names of its files */
    hpt_tokens *tokens; /* found on first use */
};

bool hpt_is_capture(const char *source, const char *text)
{
    g_autofree char *name = g_utf8_make_valid(source, -1),
                    *start =
                        g_utf8_make_valid(text ? text : "", (gssize)strnlen(text ? text : "", 100));
    return hpt_text_matches("\\.har$", name) || hpt_text_matches("^\\s*\\{\\s*\"log\"\\s*:", start);
}

char *hpt_spec_read(const char *source, hpt_fetch fetch, void *data, GError **error)
{
    if (!hpt_is_capture(source, NULL) || hpt_source_is_url(source))
        return hpt_source_read(source, fetch, data, error);
    return hpt_file_read(source, HPT_CAPTURE_MAX_SIZE, error);
}

hpt_capture *hpt_capture_new(void)
{
    hpt_capture self = {g_ptr_array_new_with_free_func(hpt_har_entry_free), g_string_new(NULL)};
    return g_memdup2(&self, sizeof self);
}

void hpt_capture_free(hpt_capture *capture)
{
    g_clear_pointer(&capture->tokens, hpt_tokens_free);
    g_ptr_array_unref(capture->entries);
    g_string_free(capture->sources, TRUE);
    g_free(capture);
}

bool hpt_capture_add(hpt_capture *capture, char *text, const char *source, GError **error)
{
    g_clear_pointer(&capture->tokens, hpt_tokens_free);
    g_string_append_printf(capture->sources, "%s%s", capture->sources->len ? ", " : "", source);
    if (hpt_har_read(text, capture->entries, error))
        return true;
    g_prefix_error(error, "%s: ", source);
    return false;
}

static const hpt_tokens *tokens_of(hpt_capture *self)
{
    if (!self->tokens)
        self->tokens = hpt_tokens_find(self->entries);
    return self->tokens;
}

const json_t *hpt_capture_secrets(hpt_capture *capture)
{
    return hpt_tokens_certain(tokens_of(capture));
}

bool hpt_capture_has_calls(const hpt_capture *capture, const char *base_url)
{
    json_auto_t *left_out = json_object();
    g_autoptr(GPtrArray) calls = hpt_calls_under(capture->entries, base_url, left_out);
    return calls->len;
}

/* The origins (new) that were called, as pairs of minus their number of calls and their URL. */
static json_t *called_origins(const hpt_capture *self)
{
    json_auto_t *by_origin = json_object();
    for (guint i = 0; i < self->entries->len; i++) {
        const hpt_har_entry *entry = self->entries->pdata[i];
        json_int_t so_far = hpt_json_int(json_object_get(by_origin, entry->origin), "/0");
        if (hpt_entry_is_call(entry))
            json_object_set_new(by_origin, entry->origin,
                                json_pack("[I, s]", so_far - 1, entry->origin));
    }
    return hpt_json_sorted(by_origin);
}

/* "; left out: GraphQL requests (3)" and so on (new). */
static char *tell_left_out(const json_t *left_out)
{
    GString *text = g_string_new(NULL);
    const char *reason;
    json_t *count;
    json_object_foreach ((json_t *)left_out, reason, count)
        g_string_append_printf(text, "%s%s (%d)", text->len ? ", " : "left out: ", reason,
                               (int)json_integer_value(count));
    return g_string_free(text, FALSE);
}

static void refuse_base_url(const hpt_capture *self, const char *base_url, const json_t *left_out,
                            GError **error)
{
    json_auto_t *origins = called_origins(self);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *others = tell_left_out(left_out);
    if (base_url)
        g_string_printf(text, "no request under %s is an API call that worked%s%s", base_url,
                        *others ? "; " : "", others);
    else
        g_string_assign(text, "give the API's base URL with --url");
    for (size_t i = 0; i < MIN(json_array_size(origins), MOST_ORIGINS_TOLD); i++) {
        const json_t *origin = json_array_get(origins, i);
        g_string_append_printf(text, "%s%s (%d)", i ? ", " : ". Its calls went to ",
                               hpt_json_text(origin, "/1"), (int)-hpt_json_int(origin, "/0"));
    }
    if (!json_array_size(origins))
        g_string_append(text, ". It has no API call at all, so record while the page is in use");
    else if (base_url && !hpt_capture_has_calls(self, base_url))
        g_string_append(text, ". To test another deployment, save `list operations --as openapi` "
                              "with the captured URL, and give that as --spec");
    hpt_refuse(error, "%s: %s", self->sources->str, text->str);
}

/* What the user must give in place of the browser's credentials (new). */
static char *tell_headers(const GPtrArray *calls, const hpt_tokens *tokens)
{
    json_auto_t *names = json_object();
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *value;
    for (guint i = 0; i < calls->len; i++)
        json_object_update(names, ((hpt_api_call *)calls->pdata[i])->entry->headers);
    json_object_foreach (names, name, value)
        if (!hpt_is_browser_header(name) && !hpt_header_is_described(name) &&
            hpt_is_field_name(tokens, name))
            g_string_append_printf(text, "%s%s", text->len ? ", " : " The page also sent ", name);
    g_string_append(text, text->len ? ": give those that the API needs with -H." : "");
    return g_string_free(text, FALSE);
}

static json_t *root_of(const GPtrArray *calls, const hpt_tokens *tokens, json_t *paths)
{
    g_autofree char *headers = tell_headers(calls, tokens);
    json_t *description = json_sprintf(
        "Inferred from a browser's capture. An operation with " HPT_OBSERVED " is a guess, and "
        "the service is not held to it: remove that key once you have checked it.%s",
        headers);
    return json_pack("{s:s, s:{s:s, s:s, s:o}, s:b, s:O}", "openapi", "3.1.0", "info", "title",
                     "Captured API", "version", "0", "description", description, HPT_OBSERVED, true,
                     "paths", paths);
}

static json_t *nouns_of(const GPtrArray *calls)
{
    json_t *nouns = json_object();
    for (guint i = 0; i < calls->len; i++) {
        for (char **segment = ((hpt_api_call *)calls->pdata[i])->segments; *segment; segment++) {
            g_autofree char *noun = hpt_name_singular(*segment);
            json_object_set_new(nouns, noun, json_true());
        }
    }
    return nouns;
}

static json_t *paths_of(const GPtrArray *calls, const char *base_url, const hpt_tokens *tokens,
                        const GPtrArray *guides)
{
    json_auto_t *named = json_object();
    for (guint i = 0; i < calls->len; i++)
        if (hpt_call_succeeded(calls->pdata[i]))
            hpt_sightings_add(named, ((hpt_api_call *)calls->pdata[i])->entry->response.value,
                              NAMED_DEPTH, true);
    json_auto_t *ids = hpt_templates_assign(calls, base_url, tokens, named, guides);
    hpt_intents_assign(calls, ids);
    json_auto_t *nouns = nouns_of(calls);
    json_t *paths = hpt_describe_calls(calls, &(hpt_sampler){tokens, ids, named, nouns});
    hpt_link_creates(calls, paths);
    return paths;
}

hpt_document *hpt_capture_document(hpt_capture *capture, const char *base_url,
                                   const hpt_document *beside, const hpt_document *guide,
                                   GError **error)
{
    json_auto_t *origins = base_url ? NULL : called_origins(capture), *left_out = json_object();
    if (json_array_size(origins) == 1)
        base_url = hpt_json_text(origins, "/0/1");
    g_autoptr(GPtrArray) calls =
        hpt_calls_under(capture->entries, base_url ? base_url : "", left_out),
                         guides = g_ptr_array_new();
    if (beside)
        g_ptr_array_add(guides, (void *)beside);
    if (guide)
        g_ptr_array_add(guides, (void *)guide);
    json_auto_t *paths = calls->len ? paths_of(calls, base_url, tokens_of(capture), guides) : NULL;
    if (!json_object_size(paths)) {
        refuse_base_url(capture, base_url, left_out, error);
        return NULL;
    }
    json_auto_t *root =
        beside ? hpt_add_beside(beside, paths) : root_of(calls, capture->tokens, paths);
    hpt_document *document = beside ? hpt_document_revise(beside, root, error)
                                    : hpt_document_new(root, capture->sources->str, error);
    if (document && json_object_size(left_out))
        g_ptr_array_add((GPtrArray *)document->ignored, tell_left_out(left_out));
    return document;
}
