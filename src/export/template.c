#include "export/template.h"

#include "util/json_edit.h"
#include "util/json_number.h"
#include "util/names.h"
#include "util/text.h"

#include <hippothesis/choices.h>

/* Exchanges have a letter for each run's namespace, from x. */
#define NAMESPACE "(?<=hpt|hpt[-_])([k-z])\\1{6}"
#define LONGEST_NAME 30
/* From so many digits on, the sh program hands jq an integer as a string. */
#define DIGITS_BEYOND_JQ 16

hpt_variable *hpt_variable_named(const hpt_script *script, const char *name)
{
    HPT_EACH_OF(hpt_variable, script->variables, 0, each)
    if (g_str_equal(each->name, name))
        return each;
    return NULL;
}

static hpt_variable *add(hpt_script *script, hpt_variable variable)
{
    g_ptr_array_add(script->variables, g_memdup2(&variable, sizeof variable));
    return script->variables->pdata[script->variables->len - 1];
}

/* A name has a digit, so it is no keyword, and none of the names in a program's own part. */
hpt_variable *hpt_variable_new(hpt_script *script, const char *wish, const hpt_term *term,
                               const hpt_traced *source)
{
    g_autofree char *snake = hpt_name_snake(wish), *stem = g_strndup(snake, LONGEST_NAME);
    g_strcanon(stem, HPT_LOWER HPT_DIGITS, '_');
    bool is_usable = hpt_text_matches("^(?!(r|look|run|branch)(\\d|$))[a-z]", stem) &&
                     !hpt_text_matches("_(json|text)$", stem);
    const char *start = is_usable ? stem : "value", *name = start;
    for (int count = source ? (int)source->step_at + 1 : 1;
         !strpbrk(name, HPT_DIGITS) || hpt_variable_named(script, name); count++)
        name = hpt_script_printf(script, "%s%d", start, count);
    return add(script, (hpt_variable){hpt_script_printf(script, "%s", name), term,
                                      term ? term->value : NULL, source});
}

/* The program's own part sets those that have no expressions. */
static hpt_variable *standing(hpt_script *script, const char *name, const char *jq,
                              const char *python)
{
    hpt_variable *known = hpt_variable_named(script, name);
    hpt_term term = {jq, python};
    return known ? known
                 : add(script,
                       (hpt_variable){
                           name, jq ? hpt_script_own(script, g_memdup2(&term, sizeof term)) : NULL,
                           .is_plain = true});
}

hpt_variable *hpt_fresh_digits(hpt_script *script)
{
    return standing(script, "fresh", NULL, NULL);
}

static hpt_variable *namespace_for(hpt_script *script, char letter)
{
    char lower = g_ascii_tolower(letter);
    hpt_variable *run = standing(script, "run", NULL, NULL);
    if (lower != 'x')
        run = standing(script, hpt_script_printf(script, "run_%c", lower),
                       hpt_script_printf(script, "$run[:6] + \"%c\"", lower),
                       hpt_script_printf(script, "run[:6] + \"%c\"", lower));
    if (lower != letter)
        run = standing(script, hpt_script_printf(script, "%s_upper", run->name),
                       hpt_script_printf(script, "$%s | ascii_upcase", run->name),
                       hpt_script_printf(script, "%s.upper()", run->name));
    run->is_ours = true;
    return run;
}

const char *hpt_template_of(hpt_script *script, const hpt_variable *variable, hpt_escape escape)
{
    return hpt_script_printf(script, "%s%c%s%s", script->mark, escape, variable->name,
                             script->mark);
}

bool hpt_has_namespace(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return hpt_text_matches(NAMESPACE, valid);
}

static hpt_variable *preset_for(hpt_script *script, const char *name)
{
    const char *own = hpt_script_own(script, g_ascii_strdown(name + strlen("HIPPOTHESIS"), -1));
    hpt_variable *preset = standing(script, hpt_script_printf(script, "given%s", own),
                                    hpt_script_printf(script, "$ENV.%s", name),
                                    hpt_script_printf(script, "setting(\"%s\")", name));
    preset->is_plain = false;
    return preset;
}

/* The variable for what starts here, or NULL. Sets how long that is. */
static hpt_variable *fresh_at(hpt_script *script, const char *text, const char *at,
                              const json_t *presets, size_t *length)
{
    size_t before = (size_t)(at - text), joint = before && strchr("-_", at[-1]);
    *length = sizeof HPT_NAMESPACE - sizeof "hpt--";
    if (before >= strlen("hpt") + joint && g_ascii_tolower(*at) >= 'k' && g_ascii_isalpha(*at) &&
        !g_ascii_strncasecmp(at - joint - strlen("hpt"), "hpt", strlen("hpt")) &&
        !strncmp(at, at + 1, *length - 1))
        return namespace_for(script, *at);
    const char *name;
    json_t *value;
    json_object_foreach (before &&g_ascii_isalnum(at[-1]) ? NULL : (json_t *)presets, name, value) {
        *length = json_string_length(value);
        if (*length && !strncmp(at, json_string_value(value), *length) &&
            !g_ascii_isalnum(at[*length]) && hpt_text_matches("(?-i)^HIPPOTHESIS_[A-Z_]+\\z", name))
            return preset_for(script, name);
    }
    return NULL;
}

const char *hpt_template_fresh(hpt_script *script, const char *text, hpt_escape escape)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        size_t length;
        const hpt_variable *variable = fresh_at(script, text, at, script->presets, &length);
        if (variable)
            g_string_append(out, hpt_template_of(script, variable, escape));
        else
            g_string_append_c(out, *at);
        at += variable ? length : 1;
    }
    return hpt_script_own(script, g_string_free(out, FALSE));
}

const char *hpt_template_text(hpt_script *script, const json_t *string)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_string_length(string); i++) {
        char byte = json_string_value(string)[i];
        g_string_append_len(text, byte ? &byte : HPT_TEMPLATE_NUL, byte ? 1 : -1);
    }
    return hpt_script_own(script, g_string_free(text, FALSE));
}

bool hpt_template_next(hpt_script *script, hpt_stretch *stretch)
{
    if (!stretch->rest)
        return false;
    const char *open = strstr(stretch->rest, script->mark),
               *inside = open ? open + strlen(script->mark) : NULL,
               *close = open ? strstr(inside, script->mark) : NULL;
    if (!close) {
        *stretch = (hpt_stretch){NULL, stretch->rest};
        return true;
    }
    g_autofree char *name = g_strndup(inside + 1, (size_t)(close - inside - 1));
    *stretch = (hpt_stretch){
        close + strlen(script->mark),
        hpt_script_own(script, g_strndup(stretch->rest, (size_t)(open - stretch->rest))),
        hpt_variable_named(script, name), (hpt_escape)*inside};
    return true;
}

static void need(hpt_script *script, hpt_variable *variable)
{
    if (!variable || variable->is_needed)
        return;
    variable->is_needed = true;
    if (variable->term)
        hpt_term_need(script, variable->term, false);
}

void hpt_template_need(hpt_script *script, const char *template)
{
    for (hpt_stretch each = {template}; hpt_template_next(script, &each);)
        need(script, each.variable);
}

/* A name within one of its strings counts too, which at worst keeps a request that is of no use. */
void hpt_term_need(hpt_script *script, const hpt_term *term, bool is_point)
{
    for (const char *at = term->jq; (at = strchr(at, '$'));) {
        at++;
        g_autofree char *name = g_strndup(at, strspn(at, HPT_ALPHANUMERIC "_"));
        need(script, hpt_variable_named(script, name));
        HPT_EACH_SENT(script, each)
        {
            bool is_named = g_str_equal(each->name, name);
            each->is_needed |= is_named;
            each->is_inspected |= is_named && is_point;
        }
    }
}

static void append_escaped(GString *out, const char *text, bool in_python, bool doubles_braces)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_str_has_prefix(at, HPT_TEMPLATE_NUL) ? 0 : g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_printf(out, "\\%c", *at);
        else if (character == '\n' || character == '\r')
            g_string_append(out, character == '\n' ? "\\n" : "\\r");
        else if (doubles_braces && (character == '{' || character == '}'))
            g_string_append_printf(out, "%c%c", *at, *at);
        else if (character && hpt_is_printable(character))
            g_string_append_unichar(out, character);
        else if (character <= G_MAXUINT16)
            g_string_append_printf(out, "\\u%04x", character);
        else if (in_python)
            g_string_append_printf(out, "\\U%08x", character);
        else
            g_string_append_printf(out, "\\u%04x\\u%04x", 0xD7C0 + (character >> 10),
                                   0xDC00 + (character & 0x3FF));
    }
}

static const char *string_of(hpt_script *script, const char *template, bool in_python)
{
    bool is_formatted = in_python && strstr(template, script->mark);
    GString *out = g_string_new(is_formatted ? "f\"" : "\"");
    for (hpt_stretch each = {template}; hpt_template_next(script, &each);) {
        const hpt_variable *variable = each.variable;
        if (variable && each.escape == HPT_AS_JSON_VALUE) {
            g_string_free(out, TRUE);
            return hpt_script_printf(script, "%s%s", in_python ? "" : "$", variable->name);
        }
        append_escaped(out, each.text, in_python, is_formatted);
        if (variable && !in_python)
            g_string_append_printf(out, "\\($%s)", variable->name);
        else if (variable && each.escape == HPT_IN_URL && !variable->is_plain)
            g_string_append_printf(out, "{quote(%s)}", variable->name);
        else if (variable)
            g_string_append_printf(out, "{%s}", variable->name);
    }
    return hpt_script_own(script, g_string_free(g_string_append_c(out, '"'), FALSE));
}

const char *hpt_python_string(hpt_script *script, const char *template)
{
    return string_of(script, template, true);
}

static const char *scalar_of(hpt_script *script, const json_t *value, bool in_python)
{
    if (json_is_string(value))
        return string_of(script, hpt_template_text(script, value), in_python);
    if (in_python && !json_is_number(value))
        return json_is_true(value) ? "True" : json_is_false(value) ? "False" : "None";
    const char *text = value ? hpt_script_own(script, hpt_json_dump(value)) : "null";
    return !in_python && hpt_json_is_integer(value) &&
                   strlen(text) - (*text == '-') >= DIGITS_BEYOND_JQ
               ? hpt_script_printf(script, "\"%s\"", text)
               : text;
}

static void append_value(hpt_script *script, GString *out, const json_t *value, bool in_python)
{
    if (!json_is_object(value) && !json_is_array(value)) {
        g_string_append(out, scalar_of(script, value, in_python));
        return;
    }
    const char *key, *joint = "";
    json_t *member;
    size_t i;
    g_string_append_c(out, json_is_object(value) ? '{' : '[');
    json_object_foreach ((json_t *)value, key, member) {
        g_string_append_printf(out, "%s%s: ", joint, string_of(script, key, in_python));
        append_value(script, out, member, in_python);
        joint = ", ";
    }
    json_array_foreach (value, i, member)
        append_value(script, g_string_append(out, i ? ", " : ""), member, in_python);
    g_string_append_c(out, json_is_object(value) ? '}' : ']');
}

static const char *value_of(hpt_script *script, const json_t *value, bool in_python)
{
    GString *out = g_string_new(NULL);
    append_value(script, out, value, in_python);
    return hpt_script_own(script, g_string_free(out, FALSE));
}

const char *hpt_python_value(hpt_script *script, const json_t *value)
{
    return value_of(script, value, true);
}

const char *hpt_jq_value(hpt_script *script, const json_t *value)
{
    return value_of(script, value, false);
}
