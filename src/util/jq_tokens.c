#include "util/jq_tokens.h"

#include <hippothesis/choices.h>

#define NAME_CHARACTERS HPT_ALPHANUMERIC "_"
#define SPACES " \t\r\n"

/* Returns the end of the token. */
static const char *add(GArray *tokens, hpt_jq_token_kind kind, const char *start, size_t length)
{
    g_autofree char *text = g_strndup(start, length);
    g_array_append_vals(tokens, &(hpt_jq_token){kind, g_intern_string(text)}, 1);
    return start + length;
}

/* From inside a string to its end, or into an interpolation. `open` has a byte for each "(". */
static const char *add_text(GArray *tokens, const char *start, GString *open)
{
    const char *at = start;
    while (*at && *at != '"' && !g_str_has_prefix(at, "\\("))
        at += *at == '\\' && at[1] ? 2 : 1;
    add(tokens, HPT_JQ_TEXT, start, (size_t)(at - start));
    if (*at != '\\')
        return *at ? at + 1 : at;
    g_string_append_c(open, '"');
    return add(tokens, HPT_JQ_MARK, at + 1, 1);
}

static const char *add_mark(GArray *tokens, const char *at, GString *open)
{
    const char *end = add(tokens, HPT_JQ_MARK, at, g_str_has_prefix(at, "..") ? 2 : 1);
    if (*at == '(')
        g_string_append_c(open, '(');
    if (*at != ')' || !open->len)
        return end;
    bool is_in_string = open->str[open->len - 1] == '"';
    g_string_truncate(open, open->len - 1);
    return is_in_string ? add_text(tokens, end, open) : end;
}

static const char *add_next(GArray *tokens, const char *at, GString *open)
{
    if (*at == '#')
        return at + strcspn(at, "\n");
    if (*at == '"')
        return add_text(tokens, at + 1, open);
    if (*at == '$') {
        at += 1 + strspn(at + 1, SPACES);
        return add(tokens, HPT_JQ_VARIABLE, at, strspn(at, NAME_CHARACTERS));
    }
    if (*at == '.' && (g_ascii_isalpha(at[1]) || at[1] == '_'))
        return add(tokens, HPT_JQ_FIELD, at + 1, strspn(at + 1, NAME_CHARACTERS));
    size_t length = strspn(at, g_ascii_isdigit(*at) ? HPT_DIGITS ".eE" : NAME_CHARACTERS);
    return length ? add(tokens, HPT_JQ_WORD, at, length) : add_mark(tokens, at, open);
}

hpt_jq_token *hpt_jq_tokens(const char *program)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(hpt_jq_token));
    g_autoptr(GString) open = g_string_new(NULL);
    for (const char *at = program; *(at += strspn(at, SPACES));)
        at = add_next(tokens, at, open);
    add(tokens, HPT_JQ_END, "", 0);
    return (hpt_jq_token *)(void *)g_array_free(tokens, FALSE);
}
