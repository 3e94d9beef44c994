#include "openapi/document/operation.h"

const char *const hpt_method_names[] = {"get",  "put",   "post",    "delete", "patch",
                                        "head", "trace", "options", NULL};
const char *const hpt_location_names[HPT_LOCATIONS] = {"path", "query", "header", "cookie"};
const char *const hpt_style_names[HPT_STYLES] = {
    "simple",        "form",         "label",      "matrix", "spaceDelimited",
    "pipeDelimited", "tabDelimited", "deepObject", "json",
};

hpt_parameter hpt_parameter_default(const char *name, hpt_location in)
{
    bool form = in == HPT_IN_QUERY || in == HPT_IN_COOKIE;
    return (hpt_parameter){name, in, .style = form ? HPT_STYLE_FORM : HPT_STYLE_SIMPLE,
                           .explode = form};
}

const hpt_parameter *hpt_parameters_find(const hpt_parameters *parameters, hpt_location in,
                                         const char *name)
{
    int (*compare)(const char *, const char *) = in == HPT_IN_HEADER ? g_ascii_strcasecmp : strcmp;
    for (size_t i = 0; i < parameters->count; i++)
        if (parameters->at[i].in == in && compare(parameters->at[i].name, name) == 0)
            return &parameters->at[i];
    return NULL;
}

const hpt_response *hpt_operation_response(const hpt_operation *operation, int status)
{
    char names[][16] = {"", "", "default"};
    g_snprintf(names[0], sizeof names[0], "%d", status);
    g_snprintf(names[1], sizeof names[1], "%dXX", status / 100);
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        for (size_t i = 0; i < operation->response_count; i++)
            if (strcmp(operation->responses[i].status, names[n]) == 0)
                return &operation->responses[i];
    return NULL;
}

const hpt_content *hpt_contents_find(const hpt_contents *contents, const char *content_type)
{
    const hpt_content *best = NULL;
    size_t best_length = 0, length = strcspn(content_type, "; ");
    for (size_t i = 0; i < contents->count; i++) {
        const char *declared = contents->at[i].media_type;
        size_t fixed = strcspn(declared, "*; ");
        bool covers = (declared[fixed] == '*' || fixed == length) &&
                      g_ascii_strncasecmp(declared, content_type, fixed) == 0;
        if (covers && (!best || fixed > best_length)) {
            best = &contents->at[i];
            best_length = fixed;
        }
    }
    return best;
}

hpt_media hpt_media_of(const char *content_type)
{
    static const struct {
        const char *ending;
        hpt_media media;
    } kinds[] = {
        {"/json", HPT_MEDIA_JSON},
        {"+json", HPT_MEDIA_JSON},
        {"/x-www-form-urlencoded", HPT_MEDIA_FORM},
        {"multipart/form-data", HPT_MEDIA_MULTIPART},
        {"ndjson", HPT_MEDIA_JSON_LINES},
        {"/jsonl", HPT_MEDIA_JSON_LINES},
        {"text/event-stream", HPT_MEDIA_EVENTS},
    };
    size_t length = content_type ? strcspn(content_type, "; ") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        size_t size = strlen(kinds[i].ending);
        if (length >= size &&
            g_ascii_strncasecmp(content_type + length - size, kinds[i].ending, size) == 0)
            return kinds[i].media;
    }
    return HPT_MEDIA_OTHER;
}

bool hpt_method_is_safe(const char *method)
{
    return g_strv_contains((const char *const[]){"GET", "HEAD", "OPTIONS", NULL}, method);
}
