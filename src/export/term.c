#include "export/term.h"

#include "export/template.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

#include <hippothesis/choices.h>

enum {
    TIGHT,
    COMPARISON,
    CONJUNCTION,
    DISJUNCTION
};

#define TEXT(...) hpt_script_printf(script, __VA_ARGS__)

/* Takes the value. */
static const hpt_term *term_new(hpt_script *script, const char *jq, const char *python,
                                json_t *value, int looseness)
{
    hpt_term term = {jq, python, hpt_script_keep(script, value), looseness};
    return hpt_script_own(script, g_memdup2(&term, sizeof term));
}

/* Takes the value. `second` may be NULL. */
static const hpt_term *call(hpt_script *script, const char *name, const hpt_term *first,
                            const hpt_term *second, json_t *value)
{
    return term_new(
        script, TEXT("%s(%s%s%s)", name, first->jq, second ? "; " : "", second ? second->jq : ""),
        TEXT("%s(%s%s%s)", name, first->python, second ? ", " : "", second ? second->python : ""),
        value, TIGHT);
}

const hpt_term *hpt_term_written(hpt_script *script, const json_t *value, const json_t *written)
{
    return term_new(script, hpt_jq_value(script, written), hpt_python_value(script, written),
                    hpt_json_ref(value), TIGHT);
}

const hpt_term *hpt_term_number(hpt_script *script, json_int_t number)
{
    json_auto_t *value = json_integer(number);
    return hpt_term_written(script, value, value);
}

const hpt_term *hpt_term_text(hpt_script *script, const char *text)
{
    json_auto_t *value = json_string(text),
                *written = json_string(hpt_template_fresh(script, text, HPT_IN_TEXT));
    return hpt_term_written(script, value, written);
}

const hpt_term *hpt_term_variable(hpt_script *script, const hpt_variable *variable)
{
    return variable ? term_new(script, TEXT("$%s", variable->name), variable->name,
                               hpt_json_ref(variable->value), TIGHT)
                    : NULL;
}

const hpt_term *hpt_term_at(hpt_script *script, const hpt_term *whole, const char *pointer)
{
    if (!whole || !*pointer)
        return whole;
    g_autoptr(GString) jq = g_string_new(whole->jq);
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    const json_t *value = whole->value;
    for (char **key = keys; *key; key++) {
        bool is_index = !json_is_object(value) && hpt_text_matches("^(0|[1-9]\\d{0,8})\\z", *key);
        if (is_index)
            g_string_append_printf(jq, "[%s]", *key);
        else if (hpt_text_matches("^[a-z_][a-z0-9_]*\\z", *key) && g_str_is_ascii(*key) &&
                 !hpt_has_namespace(*key))
            g_string_append_printf(jq, ".%s", *key);
        else
            g_string_append_printf(jq, "[%s]", hpt_term_text(script, *key)->jq);
        value = is_index ? json_array_get(value, g_ascii_strtoull(*key, NULL, 10))
                         : json_object_get(value, *key);
    }
    return term_new(script, TEXT("%s", jq->str),
                    TEXT("at(%s, %s)", whole->python, hpt_term_text(script, pointer)->python),
                    hpt_json_ref(value), TIGHT);
}

const hpt_term *hpt_term_in(hpt_script *script, const hpt_traced *request, const char *pointer)
{
    if (!request)
        return NULL;
    const hpt_term *term = hpt_term_at(
        script, &(hpt_term){TEXT("$%s", request->name), request->name, request->response}, pointer);
    bool is_own_key = hpt_text_matches("^/(status|ok|body|text|items|ended|is_json)\\z", pointer);
    return term_new(script, term->jq,
                    is_own_key ? TEXT("%s[\"%s\"]", request->name, pointer + 1) : term->python,
                    hpt_json_ref(term->value), TIGHT);
}

const hpt_term *hpt_term_of_all(hpt_script *script, const GPtrArray *terms, const GPtrArray *keys)
{
    g_autoptr(GString) jq = g_string_new(NULL), python = g_string_new(NULL);
    json_auto_t *value = keys ? json_object() : json_array();
    for (guint i = 0; i < terms->len; i++) {
        const hpt_term *each = terms->pdata[i],
                       *key = keys ? hpt_term_text(script, keys->pdata[i]) : NULL;
        if (!each)
            return NULL;
        json_t *member = each->value ? hpt_json_ref(each->value) : json_null();
        if (keys)
            json_object_set_new(value, keys->pdata[i], member);
        else
            json_array_append_new(value, member);
        g_string_append_printf(jq, "%s%s%s", i ? ", " : "", key ? TEXT("%s: ", key->jq) : "",
                               each->jq);
        g_string_append_printf(python, "%s%s%s", i ? ", " : "",
                               key ? TEXT("%s: ", key->python) : "", each->python);
    }
    return term_new(script, TEXT(keys ? "{%s}" : "[%s]", jq->str),
                    TEXT(keys ? "{%s}" : "[%s]", python->str), json_incref(value), TIGHT);
}

static const char *operand(hpt_script *script, const hpt_term *term, const char *text,
                           int looseness)
{
    return term->looseness > looseness || (term->looseness == COMPARISON && looseness == COMPARISON)
               ? TEXT("(%s)", text)
               : text;
}

static const hpt_term *joined(hpt_script *script, const hpt_term *a, const char *in_jq,
                              const char *in_python, const hpt_term *b, bool value, int looseness)
{
    return term_new(script,
                    TEXT("%s %s %s", operand(script, a, a->jq, looseness), in_jq,
                         operand(script, b, b->jq, looseness)),
                    TEXT("%s %s %s", operand(script, a, a->python, looseness), in_python,
                         operand(script, b, b->python, looseness)),
                    json_boolean(value), looseness);
}

static bool is_same(const hpt_term *a, const hpt_term *b)
{
    return hpt_json_equal(a->value ? a->value : json_null(), b->value ? b->value : json_null());
}

/* To Python's ==, 1 is True. */
static bool is_singleton(const hpt_term *term)
{
    return hpt_text_matches("^(True|False|None)\\z", term->python);
}

const hpt_term *hpt_term_same(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? joined(script, a, "==", is_singleton(b) ? "is" : "==", b, is_same(a, b),
                           COMPARISON)
                  : NULL;
}

const hpt_term *hpt_term_differ(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? joined(script, a, "!=", is_singleton(b) ? "is not" : "!=", b, !is_same(a, b),
                           COMPARISON)
                  : NULL;
}

const hpt_term *hpt_term_at_most(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? joined(script, a, "<=", "<=", b,
                           json_number_value(a->value) <= json_number_value(b->value), COMPARISON)
                  : NULL;
}

const hpt_term *hpt_term_minus(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    double value = a && b ? json_number_value(a->value) - json_number_value(b->value) : 0;
    return a && b ? term_new(script, TEXT("(%s - %s)", a->jq, b->jq),
                             TEXT("(%s - %s)", a->python, b->python),
                             json_integer((json_int_t)CLAMP(value, G_MININT32, G_MAXINT32)), TIGHT)
                  : NULL;
}

const hpt_term *hpt_term_seconds_ahead(hpt_script *script, const hpt_term *time, double seconds)
{
    return time ? call(script, "seconds_ahead", time, NULL, json_real(seconds)) : NULL;
}

const hpt_term *hpt_term_not(hpt_script *script, const hpt_term *term)
{
    if (!term)
        return NULL;
    return term_new(script, TEXT("(%s | not)", term->jq),
                    TEXT(term->looseness ? "not (%s)" : "not %s", term->python),
                    json_boolean(!json_is_true(term->value)), TIGHT);
}

const hpt_term *hpt_term_and(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? joined(script, a, "and", "and", b,
                           json_is_true(a->value) && json_is_true(b->value), CONJUNCTION)
           : a    ? a
                  : b;
}

const hpt_term *hpt_term_or(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? joined(script, a, "or", "or", b,
                           json_is_true(a->value) || json_is_true(b->value), DISJUNCTION)
           : a    ? a
                  : b;
}

const hpt_term *hpt_term_either(hpt_script *script, const hpt_term *a, const hpt_term *b)
{
    return a && b ? call(script, "either", a, b, hpt_json_ref(a->value ? a->value : b->value))
                  : NULL;
}

bool hpt_is_like(const json_t *value, const json_t *pattern)
{
    const char *key;
    json_t *member;
    size_t i;
    bool is_like =
        json_is_object(pattern) ? json_is_object(value)
        : json_is_array(pattern)
            ? json_is_array(value) && json_array_size(value) == json_array_size(pattern)
            : hpt_json_equal(value ? value : json_null(), pattern ? pattern : json_null()) ||
                  (hpt_json_is_id(value) && hpt_json_is_id(pattern) && hpt_same_id(value, pattern));
    json_object_foreach ((json_t *)pattern, key, member)
        is_like = is_like && hpt_is_like(json_object_get(value, key), member);
    json_array_foreach (pattern, i, member)
        is_like = is_like && hpt_is_like(json_array_get(value, i), member);
    return is_like;
}

const hpt_term *hpt_term_like(hpt_script *script, const hpt_term *value, const hpt_term *pattern)
{
    return value && pattern ? call(script, "like", value, pattern,
                                   json_boolean(hpt_is_like(value->value, pattern->value)))
                            : NULL;
}

static const hpt_term *filtered(hpt_script *script, const char *name, const hpt_term *list,
                                const hpt_term *by, bool (*keeps)(const json_t *, const json_t *))
{
    if (!list || !by)
        return NULL;
    json_t *kept = json_array(), *item;
    size_t i;
    json_array_foreach (list->value, i, item)
        if (keeps(item, by->value))
            json_array_append(kept, item);
    return call(script, name, list, by, kept);
}

static bool is_like_one(const json_t *value, const json_t *patterns)
{
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (hpt_is_like(value, json_array_get(patterns, i)))
            return true;
    return false;
}

static bool mentions(const json_t *value, const json_t *text)
{
    g_autofree char *whole = hpt_json_dump(value);
    return strstr(whole, hpt_json_text(text, ""));
}

const hpt_term *hpt_term_matching(hpt_script *script, const hpt_term *list, const hpt_term *pattern)
{
    return filtered(script, "matching", list, pattern, hpt_is_like);
}

const hpt_term *hpt_term_among(hpt_script *script, const hpt_term *list, const hpt_term *patterns)
{
    return filtered(script, "among", list, patterns, is_like_one);
}

const hpt_term *hpt_term_mentioning(hpt_script *script, const hpt_term *list, const hpt_term *text)
{
    return filtered(script, "mentioning", list, text, mentions);
}

static void gather(json_t *found, json_t *value, char **keys)
{
    const char *key;
    json_t *member;
    size_t i;
    if (!*keys) {
        json_array_append(found, value);
        return;
    }
    bool is_any = g_str_equal(*keys, "*");
    json_object_foreach (value, key, member)
        if (is_any || g_str_equal(key, *keys))
            gather(found, member, keys + 1);
    json_array_foreach (value, i, member) {
        g_autofree char *place = g_strdup_printf("%zu", i);
        if (is_any || g_str_equal(place, *keys))
            gather(found, member, keys + 1);
    }
}

const hpt_term *hpt_term_each(hpt_script *script, const hpt_term *whole, const char *pointer)
{
    if (!whole)
        return NULL;
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    json_t *found = json_array();
    gather(found, (json_t *)whole->value, keys);
    return call(script, "each", whole, hpt_term_text(script, pointer), found);
}

static void gather_parts(json_t *found, json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_append(found, value);
    json_object_foreach (value, key, member)
        gather_parts(found, member);
    json_array_foreach (value, i, member)
        gather_parts(found, member);
}

const hpt_term *hpt_term_parts(hpt_script *script, const hpt_term *whole)
{
    if (!whole)
        return NULL;
    json_t *found = json_array();
    gather_parts(found, (json_t *)whole->value);
    return call(script, "parts", whole, NULL, found);
}

const char *hpt_type_name(const json_t *value)
{
    return json_is_object(value)    ? "object"
           : json_is_array(value)   ? "array"
           : json_is_string(value)  ? "string"
           : json_is_number(value)  ? "number"
           : json_is_boolean(value) ? "boolean"
                                    : "null";
}

const hpt_term *hpt_term_types(hpt_script *script, const hpt_term *list)
{
    if (!list)
        return NULL;
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(list->value); i++)
        json_array_append_new(names, json_string(hpt_type_name(json_array_get(list->value, i))));
    return call(script, "types", list, NULL, names);
}

const hpt_term *hpt_term_ended(hpt_script *script, const hpt_traced *walk)
{
    json_object_set_new(walk->response, "ended",
                        json_boolean(script->evidence != HPT_EVIDENCE_FAULTY));
    return hpt_term_in(script, walk, "/ended");
}

const hpt_term *hpt_term_distinct(hpt_script *script, const hpt_term *list)
{
    if (!list)
        return NULL;
    json_t *once = json_array();
    for (size_t i = 0; i < json_array_size(list->value); i++)
        hpt_add_once(once, json_incref(json_array_get(list->value, i)));
    return call(script, "distinct", list, NULL, once);
}

const hpt_term *hpt_term_count(hpt_script *script, const hpt_term *list)
{
    return list ? call(script, "count", list, NULL,
                       json_integer((json_int_t)json_array_size(list->value)))
                : NULL;
}

const hpt_term *hpt_term_fits(hpt_script *script, const hpt_term *text, const char *regex)
{
    if (!text)
        return NULL;
    g_autofree char *spelt = hpt_json_scalar_text(text->value);
    g_autoptr(GRegex) compiled = g_regex_new(regex, 0, 0, NULL);
    if (!compiled)
        return NULL;
    bool fits = g_regex_match(compiled, spelt, 0, NULL);
    return call(script, "fits", text, hpt_term_text(script, regex), json_boolean(fits));
}

const hpt_term *hpt_term_segment(hpt_script *script, const hpt_term *url, int from_end)
{
    if (!url)
        return NULL;
    g_auto(GStrv) segments =
        g_strsplit(hpt_without_query(script, hpt_json_text(url->value, "")), "/", 0);
    int count = (int)g_strv_length(segments);
    count -= count && !*segments[count - 1];
    return call(script, "segment", url, hpt_term_number(script, from_end),
                from_end <= count ? json_string(segments[count - from_end]) : NULL);
}

const hpt_term *hpt_term_rule(hpt_script *script, const char *expression, const hpt_term *variables,
                              bool holds)
{
    if (!variables)
        return NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)variables->value, name, value)
        g_string_append_printf(names, "%s$%s", names->len ? ", " : "", name);
    /* It may end in a comment. */
    const char *program = TEXT(". as {%s} | $self | (%s%s)", names->str, expression,
                               strchr(expression, '#') ? "\n" : "");
    return term_new(script, TEXT("([%s | %s] | all)", variables->jq, program),
                    TEXT("jq(%s, %s)", hpt_python_string(script, program), variables->python),
                    json_boolean(holds), TIGHT);
}
