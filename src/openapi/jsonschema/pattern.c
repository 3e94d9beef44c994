#include "openapi/jsonschema/pattern.h"

#include "openapi/jsonschema/ecma.h"

static GRegex *compile(const char *text, GError **error)
{
    g_autoptr(GRegex) alone = g_regex_new(text, 0, 0, error);
    /* PCRE counts steps afresh at each starting point, so the search for one is made part of it. */
    g_autofree char *bounded =
        g_strdup_printf("(*LIMIT_MATCH=%d)\\G(?s:.*?)\\K(?:%s)", HPT_PATTERN_MAX_STEPS, text);
    return alone ? g_regex_new(bounded, G_REGEX_DOLLAR_ENDONLY, 0, error) : NULL;
}

/* Whether the fault is a limit of PCRE's that ECMAScript does not have. */
static bool is_beyond_pcre(const GError *problem)
{
    return problem->code == G_REGEX_ERROR_EXPRESSION_TOO_LARGE ||
           problem->code == G_REGEX_ERROR_QUANTIFIER_TOO_BIG ||
           problem->code == G_REGEX_ERROR_VARIABLE_LENGTH_LOOKBEHIND;
}

hpt_pattern *hpt_pattern_new(const char *source, GError **error)
{
    /* PCRE counts to 65,535, and writes a group out once for each time that it may come. */
    static const size_t counts[] = {65535, 1000, 100, 20};
    g_autoptr(GError) problem = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(counts) && (!problem || is_beyond_pcre(problem)); i++) {
        hpt_pattern pattern = {.exact_length = SIZE_MAX};
        g_autofree char *text = hpt_ecma_to_pcre(source, counts[i], &pattern.exact_length);
        g_clear_error(&problem);
        if ((pattern.regex = compile(text, &problem))) {
            pattern.source = g_strdup(source);
            return g_memdup2(&pattern, sizeof pattern);
        }
    }
    const char *cause = g_strrstr(problem->message, ": ");
    bool beyond = is_beyond_pcre(problem);
    g_set_error(error, HPT_ERROR, beyond ? HPT_ERROR_UNREPRESENTABLE : HPT_ERROR_INPUT,
                "%s is %s%s", source, beyond ? "beyond PCRE" : "not a regular expression",
                cause ? cause : "");
    return NULL;
}

void hpt_pattern_free(hpt_pattern *pattern)
{
    if (pattern->pieces)
        pattern->free_pieces(pattern->pieces);
    g_regex_unref(pattern->regex);
    g_free(pattern->source);
    g_free(pattern);
}

hpt_pattern_result hpt_pattern_match(const hpt_pattern *pattern, const char *text, size_t length)
{
    if (!pattern)
        return HPT_PATTERN_MATCHES;
    g_autoptr(GError) error = NULL;
    bool found = g_regex_match_full(pattern->regex, text, (gssize)length, 0, 0, NULL, &error);
    if (error || (found && length > pattern->exact_length &&
                  (size_t)g_utf8_strlen(text, (gssize)length) > pattern->exact_length))
        return HPT_PATTERN_UNDECIDED;
    return found ? HPT_PATTERN_MATCHES : HPT_PATTERN_FAILS;
}
