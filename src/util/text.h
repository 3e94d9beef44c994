/* Text from servers and users. */
#ifndef HPT_UTIL_TEXT_H
#define HPT_UTIL_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* False for what a terminal would act on, hide, or show as an ordinary space. */
bool hpt_is_printable(gunichar character);

/* The text (new) with every other character as a JSON escape, cut to `most` characters if not 0. */
char *hpt_printable(const char *text, size_t most);

/* The same for another choice of the characters that stay. */
char *hpt_escape_unless(const char *text, size_t most, bool (*stays)(gunichar character));

/* `length` bytes of text (new) with each `from` replaced. g_string_replace() is quadratic. */
GString *hpt_text_replace(const char *text, size_t length, const char *from, const char *to);

/* Whether it is UTF-8 with no line break. */
bool hpt_is_one_line(const char *text);

/* " (did you mean CHOICE?)" if one is a slip of the fingers away from `given`, or else "" (new). */
char *hpt_did_you_mean(const char *given, char *const *choices);

/* A regular expression (borrowed) that ignores case, compiled once. `pattern` is a literal. */
const GRegex *hpt_regex(const char *pattern);
bool hpt_text_matches(const char *pattern, const char *text);

/* A new array of GRegex for a user's patterns (may be NULL). An error starts with `what`. */
GPtrArray *hpt_regexes_new(const char *what, char **patterns, GError **error);

#endif
