#include "openapi/jsonschema/pattern.h"

/* ECMAScript's spellings that PCRE lacks. */
static const char *const respellings[][2] = {
    {"\\\\", "\\\\"},
    {"[^]", "[\\s\\S]"},
    {"\\p{Letter}", "\\p{L}"},
    {"\\p{Lowercase_Letter}", "\\p{Ll}"},
    {"\\p{Uppercase_Letter}", "\\p{Lu}"},
    {"\\p{Number}", "\\p{N}"},
    {"\\p{digit}", "\\p{Nd}"},
    {"\\p{Script=", "\\p{"},
    {"\\w-", "\\w\\-"},
    {"\\d-", "\\d\\-"},
    {"\\s-", "\\s\\-"},
};

/* Appends the PCRE form of what starts at `at`, and returns how many bytes that took. */
static size_t respell(GString *out, const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++) {
        if (g_str_has_prefix(at, respellings[i][0])) {
            g_string_append(out, respellings[i][1]);
            return strlen(respellings[i][0]);
        }
    }
    if (g_str_has_prefix(at, "\\u{")) {
        g_string_append(out, "\\x");
        return 2;
    }
    if (g_str_has_prefix(at, "\\u") && strspn(at + 2, "0123456789abcdefABCDEF") >= 4) {
        g_string_append_printf(out, "\\x{%.4s}", at + 2);
        return 6;
    }
    g_string_append_c(out, *at);
    return 1;
}

hpt_pattern *hpt_pattern_new(const char *source, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = source; *at;)
        at += respell(text, at);
    g_autoptr(GError) problem = NULL;
    g_autoptr(GRegex) alone = g_regex_new(text->str, 0, 0, &problem);
    /* PCRE counts steps afresh at each starting point, so the search for one is made part of it. */
    g_autofree char *bounded =
        g_strdup_printf("(*LIMIT_MATCH=%d)\\G(?s:.*?)\\K(?:%s)", HPT_PATTERN_MAX_STEPS, text->str);
    GRegex *regex = alone ? g_regex_new(bounded, G_REGEX_DOLLAR_ENDONLY, 0, &problem) : NULL;
    if (!regex) {
        const char *cause = g_strrstr(problem->message, ": ");
        hpt_refuse(error, "%s is not a regular expression%s", source, cause ? cause : "");
        return NULL;
    }
    hpt_pattern *pattern = g_new(hpt_pattern, 1);
    *pattern = (hpt_pattern){g_strdup(source), regex};
    return pattern;
}

void hpt_pattern_free(hpt_pattern *pattern)
{
    if (pattern->pieces)
        pattern->free_pieces(pattern->pieces);
    g_regex_unref(pattern->regex);
    g_free(pattern->source);
    g_free(pattern);
}

hpt_match hpt_pattern_match(const hpt_pattern *pattern, const char *text, size_t length)
{
    g_autoptr(GError) error = NULL;
    if (!pattern || g_regex_match_full(pattern->regex, text, (gssize)length, 0, 0, NULL, &error))
        return error ? HPT_MATCH_UNKNOWN : HPT_MATCH_YES;
    return error ? HPT_MATCH_UNKNOWN : HPT_MATCH_NO;
}
