#include "util/yaml_print.h"

#include "util/names.h"
#include "util/text.h"

#define INDENT 2
/* YAML looks 1024 characters ahead for a key's colon. A longer key must be announced with "?". */
#define LONGEST_SIMPLE_KEY 1000

/* Other tools read YAML 1.1, in which "yes" and "off" are booleans too. */
static bool needs_no_quotes(const json_t *value, bool in_braces)
{
    const char *text = json_string_value(value);
    return text && strlen(text) == json_string_length(value) &&
           hpt_text_matches(in_braces ? "^[a-z/][a-z0-9_/-]*\\z"
                                      : "^((?-i)[A-Z]+ )?[a-z/][a-z0-9_/{}.-]*\\z",
                            text) &&
           g_str_is_ascii(text) && !hpt_name_among(text, "true false null yes no on off");
}

/* As JSON, but YAML refuses or folds some characters, and has no surrogate pairs. */
static void append_scalar(GString *out, const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (hpt_is_printable(character))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    }
}

/* Appends a key and its colon. `before_colon` goes between the two if the key is a long one. */
static void append_key(GString *out, const char *key, bool in_braces, const char *before_colon)
{
    json_auto_t *name = json_string(key);
    size_t start = out->len;
    hpt_yaml_append(out, name, in_braces);
    if (out->len - start > LONGEST_SIMPLE_KEY)
        g_string_append(g_string_insert(out, (gssize)start, "? "), before_colon);
    g_string_append_c(out, ':');
}

void hpt_yaml_append(GString *out, const json_t *value, bool in_braces)
{
    if (needs_no_quotes(value, in_braces)) {
        g_string_append(out, json_string_value(value));
        return;
    }
    if (!json_is_object(value) && !json_is_array(value)) {
        append_scalar(out, value);
        return;
    }
    const char *key;
    json_t *member;
    size_t i;
    g_string_append_c(out, json_is_object(value) ? '{' : '[');
    json_array_foreach (value, i, member)
        hpt_yaml_append(g_string_append(out, i ? ", " : ""), member, true);
    json_object_foreach ((json_t *)value, key, member) {
        append_key(g_string_append(out, i++ ? ", " : ""), key, true, " ");
        hpt_yaml_append(g_string_append_c(out, ' '), member, true);
    }
    g_string_append_c(out, json_is_object(value) ? '}' : ']');
}

static void append_block(GString *out, const json_t *object, int indent)
{
    g_autofree char *new_line = g_strdup_printf("\n%*s", indent, "");
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        append_key(g_string_append(out, new_line + 1), key, false, new_line);
        if (json_object_size(member)) {
            append_block(g_string_append_c(out, '\n'), member, indent + INDENT);
        } else {
            hpt_yaml_append(g_string_append_c(out, ' '), member, false);
            g_string_append_c(out, '\n');
        }
    }
}

char *hpt_yaml_block(const json_t *settings)
{
    GString *out = g_string_new(NULL);
    if (json_object_size(settings)) {
        append_block(out, settings, 0);
    } else {
        hpt_yaml_append(out, settings, false);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}
