#include "openapi/document/operation.h"

#include "util/text.h"
#include "util/words.h"

const char *const hpt_method_names[] = {"get",  "put",   "post",    "delete", "patch",
                                        "head", "trace", "options", "query",  NULL};
const char *const hpt_location_names[HPT_LOCATIONS] = {"path", "query", "header", "cookie"};
const char *const hpt_style_names[HPT_STYLES] = {
    "simple",        "form",         "label",  "matrix",     "spaceDelimited",
    "pipeDelimited", "tabDelimited", "cookie", "deepObject", "json",
};

bool hpt_style_explodes(hpt_style style)
{
    return style == HPT_STYLE_FORM || style == HPT_STYLE_COOKIE;
}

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

bool hpt_operation_aims_at_redirect(const hpt_operation *operation, int status)
{
    const hpt_response *declared =
        status / 100 == 3 ? hpt_operation_response(operation, status) : NULL;
    for (size_t i = 0; declared && i < operation->response_count; i++)
        if (*operation->responses[i].status == '2')
            return false;
    return declared && *declared->status == '3';
}

bool hpt_operation_is_marked(const hpt_operation *operation, const char *extension)
{
    const json_t *value = json_object_get(operation->raw, extension);
    return value && !json_is_false(value) && !json_is_null(value);
}

bool hpt_operation_is_observed(const hpt_operation *operation)
{
    return hpt_operation_is_marked(operation, HPT_OBSERVED);
}

const hpt_content *hpt_contents_find(const hpt_contents *contents, const char *content_type)
{
    const hpt_content *best = NULL;
    for (size_t i = 0, best_fit = 0; i < contents->count; i++) {
        size_t fit = hpt_media_fit(contents->at[i].media_type, content_type);
        best = fit > best_fit ? &contents->at[i] : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

bool hpt_method_is_safe(const char *method)
{
    return g_strv_contains((const char *const[]){"GET", "HEAD", "OPTIONS", "QUERY", NULL}, method);
}

bool hpt_operation_only_reads(const hpt_operation *operation)
{
    if (!g_str_equal(operation->method, "POST"))
        return hpt_method_is_safe(operation->method);
    for (size_t i = 0; i < operation->response_count; i++)
        if (*operation->responses[i].status == '2' &&
            strchr("124", operation->responses[i].status[2]))
            return false;
    return hpt_text_matches(HPT_QUERY_PATH_PATTERN, operation->path);
}
