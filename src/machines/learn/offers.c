#include "machines/learn/offers.h"

#include "openapi/jsonschema/pattern.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_OFFERS 12

#define QUOTED "(?:(?<!\\w)'([^']{1,80})'|\"([^\"]{1,80})\"|`([^`]{1,80})`|“(.{1,80}?)”)"
#define ITEM "(?:" QUOTED "|([\\w/+:.*-]*[\\w*]))"
#define JOINT "(?:\\s*[,|]\\s*(?:or |and )?|\\s+or\\s+|\\s+and\\s+)"

/* Each match of a pattern (new): the last of its groups that took part. */
static json_t *matches_of(const char *pattern, const char *text)
{
    json_t *found = json_array();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(hpt_regex(pattern), text, 0, &match);
         g_match_info_matches(match) && json_array_size(found) < MOST_OFFERS;
         g_match_info_next(match, NULL)) {
        g_autofree char *last = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
        hpt_add_once(found, json_string(last));
    }
    return found;
}

json_t *hpt_offered_choices(const char *text)
{
    /* In brackets, spaces alone may part the values. */
    static const char bracketed[] =
        "\\b" HPT_BEFORE_CHOICES_PATTERN
        "\\b[^\\[({.]{0,30}[\\[({]([^\\[\\](){}]*[ ,|][^\\[\\](){}]*)[\\])}](?![+*{])";
    static const char joined[] =
        "\\b" HPT_BEFORE_CHOICES_PATTERN "\\b(?: \\w+){0,3}?[:=]?\\s+(?=" ITEM JOINT ")\\K" ITEM
        "(?:" JOINT ITEM ")+()";
    json_auto_t *lists = matches_of(bracketed, text);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *list = g_regex_match(hpt_regex(joined), text, 0, &match)
                                ? g_match_info_fetch(match, 0)
                                : g_strdup(hpt_json_text(lists, "/0"));
    json_t *choices = matches_of(ITEM, list);
    hpt_remove_text(choices, "or");
    hpt_remove_text(choices, "and");
    hpt_remove_text(choices, "not");
    return choices;
}

json_t *hpt_offered_patterns(const char *text)
{
    json_auto_t *found =
        matches_of("(\\^\\S+\\$)|\\b(?:" HPT_BEFORE_PATTERN_PATTERN ")\\b:? (?:\\w+ ){0,3}?"
                   "(?:'([^']+)'|\"([^\"]+)\"|`([^`]+)`|/(\\S+)/|(\\S*[\\[\\\\]\\S*[^\\s.,]))",
                   text);
    json_t *patterns = json_array();
    for (size_t i = 0; i < json_array_size(found); i++) {
        const char *source = json_string_value(json_array_get(found, i));
        g_autofree char *anchored =
            *source == '^' ? g_strdup(source) : g_strconcat("^(?:", source, ")$", NULL);
        g_autoptr(hpt_pattern) pattern =
            strpbrk(source, "[\\|") ? hpt_pattern_new(anchored, NULL) : NULL;
        if (pattern)
            json_array_append_new(patterns, json_string(anchored));
    }
    return patterns;
}

json_t *hpt_offered_examples(const char *text)
{
    json_t *examples = matches_of("(?:e\\.g\\.|for example|example|such as|like|default(?:s to| "
                                  "is)?)[,:]? (?!“)([^\\s'\"`]*[^\\s'\"`.,;)])|" QUOTED,
                                  text);
    json_auto_t *capitals =
        matches_of("(?-i)\\b(?!MUST|NOT|MAY|SHOULD)([A-Z][A-Z_\\d]{2,})\\b", text);
    json_array_extend(examples, capitals);
    return examples;
}

json_t *hpt_offered_numbers(const char *text)
{
    json_auto_t *found =
        matches_of("(?<![\\w.-])(-?(?:0|[1-9]\\d{0,8})(?:\\.\\d+)?)(?![\\w-])", text);
    json_t *numbers = json_array();
    for (size_t i = 0; i < json_array_size(found); i++)
        json_array_append_new(numbers,
                              hpt_number_parse(json_string_value(json_array_get(found, i))));
    return numbers;
}
