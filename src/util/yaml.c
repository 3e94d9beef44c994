/* libyaml gives events and untyped scalars; YAML 1.2's core schema is applied here. */
#include "util/yaml.h"

#include <errno.h>
#include <float.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct reader {
    yaml_parser_t parser;
    const char *text;
    json_t *anchors;
    size_t allowance; /* what is left of HPT_YAML_MAX_EXPANSION */
    GPtrArray *warnings;
    GError **error;
} reader;

static char *at_mark(yaml_mark_t mark, const char *cause, const char *subject)
{
    return g_strdup_printf("line %zu, column %zu: %s%s", mark.line + 1, mark.column + 1, cause,
                           subject);
}

static json_t *refuse_at(reader *in, yaml_mark_t mark, const char *cause, const char *subject)
{
    g_autofree char *message = at_mark(mark, cause, subject);
    hpt_refuse(in->error, "%s", message);
    return NULL;
}

static bool next_event(reader *in, yaml_event_t *event)
{
    if (yaml_parser_parse(&in->parser, event))
        return true;
    yaml_mark_t mark = in->parser.problem_mark;
    /* For a bad character libyaml gives an offset alone. */
    for (size_t i = 0; in->parser.error == YAML_READER_ERROR && i < in->parser.problem_offset;
         i++) {
        mark.line += in->text[i] == '\n';
        mark.column = in->text[i] == '\n' ? 0 : mark.column + 1;
    }
    g_autofree char *context =
        in->parser.context ? g_strconcat(" ", in->parser.context, NULL) : NULL;
    if (g_str_has_prefix(in->parser.problem, "found character that cannot start"))
        return refuse_at(
            in, mark, "a tab cannot indent, and text that starts with @, ` or % needs quotes", "");
    return refuse_at(in, mark, in->parser.problem, context ? context : "");
}

/* An integer beyond int64. In a base other than ten it may have 64 bits, and is otherwise text. */
static json_t *long_integer(const char *digits, int base)
{
    guint64 word;
    g_autofree char *text = NULL;
    if (base == 10)
        text = g_strconcat(*digits == '-' ? "-" : "", digits + strspn(digits, "+-0"), NULL);
    else if (g_ascii_string_to_unsigned(digits, (guint)base, 0, G_MAXUINT64, &word, NULL))
        text = g_strdup_printf("%" G_GUINT64_FORMAT, word);
    return text ? hpt_number_parse(text) : NULL;
}

static json_t *plain_number(const char *text)
{
    if (!*text || !strchr("+-.0123456789", *text))
        return NULL;
    int base = g_str_has_prefix(text, "0x") ? 16 : g_str_has_prefix(text, "0o") ? 8 : 10;
    const char *digits = base == 10 ? text : text + 2;
    char *end;
    errno = 0;
    gint64 whole = g_ascii_strtoll(digits, &end, base);
    if (end > digits && !*end && !errno)
        return json_integer(whole);
    if (end > digits && !*end)
        return long_integer(digits, base);
    if (text[strspn(text, "+-.0123456789eE")])
        return NULL;
    json_t *exact = hpt_number_parse(text + (*text == '+' && text[1] != '-'));
    if (exact)
        return exact;
    double real = g_ascii_strtod(text, &end);
    return *end ? NULL : json_real(CLAMP(real, -DBL_MAX, DBL_MAX));
}

static json_t *read_scalar(const yaml_event_t *event)
{
    static const struct {
        const char *spellings[6];
        json_t *(*make)(void);
    } words[] = {
        {{"", "~", "null", "Null", "NULL"}, json_null},
        {{"true", "True", "TRUE"}, json_true},
        {{"false", "False", "FALSE"}, json_false},
    };
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    bool typed = tag ? strcmp(tag, YAML_STR_TAG) != 0 && strcmp(tag, "!") != 0
                     : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    for (size_t i = 0; typed && i < G_N_ELEMENTS(words); i++)
        if (g_strv_contains(words[i].spellings, text))
            return words[i].make();
    json_t *number = typed ? plain_number(text) : NULL;
    return number ? number : json_stringn_nocheck(text, event->data.scalar.length);
}

static json_t *refuse_depth(reader *in, yaml_mark_t mark)
{
    return refuse_at(in, mark, "nested deeper than the limit of ", G_STRINGIFY(HPT_YAML_MAX_DEPTH));
}

static json_t *read_alias(reader *in, const yaml_event_t *event, int depth)
{
    const char *name = (const char *)event->data.alias.anchor;
    json_t *value = json_object_get(in->anchors, name);
    if (!value)
        return refuse_at(in, event->start_mark, "no finished anchor comes before the alias *",
                         name);
    if (hpt_json_fits(value, HPT_YAML_MAX_DEPTH - depth, &in->allowance))
        return json_incref(value);
    if (in->allowance)
        return refuse_depth(in, event->start_mark);
    return refuse_at(in, event->start_mark, "aliases expand to more values than the limit of ",
                     G_STRINGIFY(HPT_YAML_MAX_EXPANSION));
}

static json_t *read_value(reader *in, const yaml_event_t *event, int depth);

static json_t *read_next(reader *in, int depth)
{
    g_auto(yaml_event_t) event = {0};
    return next_event(in, &event) ? read_value(in, &event, depth) : NULL;
}

static json_t *read_sequence(reader *in, int depth)
{
    json_auto_t *array = json_array();
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(in, &event))
            return NULL;
        if (event.type == YAML_SEQUENCE_END_EVENT)
            return json_incref(array);
        if (json_array_append_new(array, read_value(in, &event, depth + 1)) != 0)
            return NULL;
    }
}

/* The value of `<<` is a mapping or a list of them, and the earlier one wins. */
static bool merge(json_t *merged, json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_object_update_missing(merged, json_array_get(value, i)) != 0)
            return false;
    return json_is_array(value) || json_object_update_missing(merged, value) == 0;
}

static bool read_entry(reader *in, const yaml_event_t *event, json_t *object, json_t *merged,
                       int depth)
{
    json_auto_t *name = read_value(in, event, depth);
    if (!name)
        return false;
    bool scalar = event->type == YAML_SCALAR_EVENT;
    const char *key = scalar ? (const char *)event->data.scalar.value : json_string_value(name);
    if (!key)
        return refuse_at(in, event->start_mark, "a key must be text, not ", hpt_json_kind(name));
    json_auto_t *value = read_next(in, depth);
    if (!value)
        return false;
    if (scalar && event->data.scalar.plain_implicit && strcmp(key, "<<") == 0)
        return merge(merged, value) ||
               refuse_at(in, event->start_mark, "<< takes a mapping or a list of mappings", "");
    if (json_object_get(object, key)) {
        if (!in->warnings)
            return refuse_at(in, event->start_mark, "duplicate key ", key);
        g_ptr_array_add(in->warnings, at_mark(event->start_mark, "duplicate key ", key));
    }
    json_object_set_nocheck(object, key, value);
    return true;
}

static json_t *read_mapping(reader *in, int depth)
{
    json_auto_t *object = json_object();
    json_auto_t *merged = json_object();
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(in, &event))
            return NULL;
        if (event.type == YAML_MAPPING_END_EVENT)
            break;
        if (!read_entry(in, &event, object, merged, depth + 1))
            return NULL;
    }
    json_object_update_missing(object, merged);
    return json_incref(object);
}

static json_t *anchored(reader *in, const yaml_char_t *anchor, json_t *value)
{
    if (anchor && value)
        json_object_set(in->anchors, (const char *)anchor, value);
    return value;
}

static json_t *read_value(reader *in, const yaml_event_t *event, int depth)
{
    if (depth > HPT_YAML_MAX_DEPTH)
        return refuse_depth(in, event->start_mark);
    switch (event->type) {
    case YAML_SEQUENCE_START_EVENT:
        return anchored(in, event->data.sequence_start.anchor, read_sequence(in, depth));
    case YAML_MAPPING_START_EVENT:
        return anchored(in, event->data.mapping_start.anchor, read_mapping(in, depth));
    case YAML_ALIAS_EVENT:
        return read_alias(in, event, depth);
    default:
        return anchored(in, event->data.scalar.anchor, read_scalar(event));
    }
}

static json_t *read_stream(reader *in)
{
    json_auto_t *value = NULL;
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(in, &event))
            return NULL;
        if (event.type == YAML_STREAM_END_EVENT)
            return value ? json_incref(value) : json_null();
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        json_auto_t *next = read_next(in, 0);
        if (!next)
            return NULL;
        if (value && !json_is_null(next))
            return refuse_at(in, event.start_mark, "a second document starts; keep one", "");
        if (!json_is_null(next))
            value = json_incref(next);
    }
}

static json_t *parse_yaml(const char *text, size_t length, GPtrArray *warnings, GError **error)
{
    json_auto_t *anchors = json_object();
    reader in = {.text = text,
                 .anchors = anchors,
                 .allowance = HPT_YAML_MAX_EXPANSION,
                 .warnings = warnings,
                 .error = error};
    yaml_parser_initialize(&in.parser);
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, length);
    json_t *value = read_stream(&in);
    yaml_parser_delete(&in.parser);
    return value;
}

json_t *hpt_yaml_parse(const char *text, size_t length, GPtrArray *warnings, GError **error)
{
    json_error_t problem;
    json_auto_t *value =
        hpt_json_load(text, length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &problem);
    if (value && hpt_json_fits(value, HPT_YAML_MAX_DEPTH, NULL))
        return json_incref(value);

    /* JSON is YAML too, so this places a repeated key and takes a number such as 1e400. */
    bool repeats = !value && json_error_code(&problem) == json_error_duplicate_key;
    bool overflows = !value && json_error_code(&problem) == json_error_numeric_overflow;
    if (!overflows && !(repeats && warnings))
        return parse_yaml(text, length, warnings, error);
    /* libyaml refuses the surrogate pairs that JSON writes for emoji. */
    g_autoptr(GError) refusal = NULL;
    json_t *parsed = parse_yaml(text, length, warnings, &refusal);
    if (!parsed && strstr(refusal->message, "Unicode character escape"))
        return hpt_json_parse(text, length, error);
    if (!parsed)
        g_propagate_error(error, g_steal_pointer(&refusal));
    return parsed;
}
