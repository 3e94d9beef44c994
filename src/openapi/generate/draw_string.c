#include "openapi/generate/draw.h"

#include "engine/choices/choices.h"
#include "openapi/document/path.h"
#include "openapi/document/wire.h"
#include "openapi/generate/draw_pattern.h"
#include "openapi/jsonschema/validate.h"
#include "util/names.h"
#include "util/namespace.h"

/* A maxLength above this is not reached for. */
#define LONGEST 70000
/* Tries at a pattern that has lookarounds, or must fit a format too. */
#define PATTERN_TRIES 30

bool hpt_carrier_takes(hpt_carrier carrier, const json_t *value)
{
    const char *text = json_string_value(value);
    if (carrier == HPT_CARRIED_AS_JSON || !text)
        return carrier == HPT_CARRIED_AS_JSON || !json_is_null(value);
    if (!*text || strlen(text) != json_string_length(value))
        return false;
    if (carrier == HPT_CARRIED_AS_TEXT)
        return true;
    for (const char *at = text; *at; at++)
        if (carrier <= HPT_CARRIED_IN_PATH ? g_ascii_iscntrl(*at) : !g_ascii_isprint(*at))
            return false;
    if (carrier == HPT_CARRIED_AS_LINE)
        return !strstr(text, "\xef\xbf\xbe") && !strstr(text, "\xef\xbf\xbf");
    if (carrier == HPT_CARRIED_IN_HEADER)
        return *text != ' ' && !g_str_has_suffix(text, " ");
    g_autofree char *escaped = strpbrk(text, ".%") ? g_uri_escape_string(text, NULL, FALSE) : NULL;
    return text[strspn(text, ".")] && !(escaped && hpt_path_has_dot_segment(escaped)) &&
           !strpbrk(text, carrier == HPT_CARRIED_IN_PATH ? "/" : " ,;|=");
}

static gboolean append_disarmed(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
    g_autofree char *host = g_match_info_fetch(match, 0);
    if (*host == '[')
        g_string_append(out, "a.invalid");
    else
        g_string_append_printf(out, "%s%s", host,
                               g_str_has_suffix(host, ".invalid") ? "" : ".invalid");
    return FALSE;
}

json_t *hpt_string_disarm(const json_t *string)
{
    static GRegex *hosts;
    const char *text = json_string_value(string);
    if (!strchr(text, '@') && !strstr(text, "//"))
        return hpt_json_ref(string);
    if (g_once_init_enter(&hosts))
        g_once_init_leave(&hosts, g_regex_new("(?:(?::|^)//(?:[^/@\\s]*@)?+|\\w@(?=[\\w-]+\\.\\w))"
                                              "\\K(?:\\[[\\w:.]*\\]|[\\w.%-]*\\w)",
                                              0, 0, NULL));
    g_autofree char *safe =
        g_regex_replace_eval(hosts, text, -1, 0, 0, append_disarmed, NULL, NULL);
    return json_string(safe);
}

/* The candidate, made safe, if the schema and the slot accept it. Takes the candidate. */
static json_t *vetted(const hpt_schema *schema, hpt_slot slot, json_t *taken)
{
    json_auto_t *candidate = taken;
    json_auto_t *safe =
        json_is_string(candidate) ? hpt_string_disarm(candidate) : json_incref(candidate);
    bool ok = safe && hpt_carrier_takes(slot.carrier, safe) &&
              hpt_schema_accepts(schema, safe, HPT_ASSERT_FORMATS);
    return ok ? json_incref(safe) : NULL;
}

static bool is_bare_host(const hpt_shape *shape, const hpt_meaning *meaning)
{
    const char *format = shape->format ? shape->format : meaning->format;
    return format && (strstr(format, "hostname") || g_str_has_prefix(format, "ip"));
}

bool hpt_slot_is_guarded(const hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    const hpt_meaning *meaning = hpt_meaning_of(slot.name);
    return meaning->format || is_bare_host(hpt_shape_of(schema), meaning) ||
           (meaning->names && drawer->options.prefix);
}

bool hpt_shape_takes_cells(const hpt_shape *shape)
{
    return !(shape->likely & (HPT_TYPE_ARRAY | HPT_TYPE_OBJECT)) || shape->likely == HPT_TYPE_ANY;
}

json_t *hpt_cell_value(const hpt_schema *schema, hpt_slot slot, const char *cell)
{
    json_t *value = hpt_value_parse(schema, cell);
    if (json_is_string(value) && !hpt_shape_as(schema, HPT_TYPE_STRING)) {
        /* Spreadsheets write 9,99 and TRUE. */
        g_autofree char *lower = g_ascii_strdown(cell, -1);
        const char *comma = strchr(lower, ',');
        json_decref(value);
        value = hpt_value_parse(schema, comma && strlen(comma) != 4 ? g_strdelimit(lower, ",", '.')
                                                                    : lower);
    }
    return vetted(schema, slot, value);
}

json_t *hpt_draw_from_values(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    g_autofree char *column = drawer->options.values ? hpt_name_fold(slot.name) : NULL;
    const json_t *cells = json_object_get(drawer->options.values, column);
    if (!cells || !hpt_draw_bool(drawer->choices, 0.6))
        return NULL;
    size_t row = hpt_draw_index(drawer->choices, json_array_size(cells));
    return hpt_cell_value(schema, slot, json_string_value(json_array_get(cells, row)));
}

/* `length` characters, made by repeating a few. */
static json_t *draw_long(hpt_choices *choices, const char *alphabet, size_t length)
{
    json_auto_t *unit = hpt_draw_text(choices, alphabet, 1, 3);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = "";
    for (size_t i = 0; i < length; i++, at = g_utf8_next_char(at)) {
        at = *at ? at : json_string_value(unit);
        g_string_append_len(text, at, g_utf8_next_char(at) - at);
    }
    return json_stringn(text->str, text->len);
}

static json_t *draw_letters(hpt_choices *choices, const char *alphabet, hpt_range length)
{
    if (length.min > LONGEST)
        return NULL;
    return length.min > 100
               ? draw_long(choices, alphabet, length.min)
               : hpt_draw_text(choices, alphabet, length.min, MIN(length.max, length.min + 16));
}

typedef struct free_text {
    const hpt_meaning *meaning;
    hpt_range length;
    hpt_carrier carrier;
} free_text;

static json_t *propose_text(hpt_choices *choices, const void *data)
{
    const free_text *wanted = data;
    hpt_range length = wanted->length;
    enum {
        LETTERS,
        PLAUSIBLE,
        UNICODE,
        BOUNDARY
    };
    static const unsigned weights[] = {
        [LETTERS] = 3, [PLAUSIBLE] = 12, [UNICODE] = 2, [BOUNDARY] = 2};
    bool json = wanted->carrier == HPT_CARRIED_AS_JSON;
    switch (hpt_draw_weighted(choices, weights, G_N_ELEMENTS(weights))) {
    case PLAUSIBLE:
        return wanted->meaning->draw ? wanted->meaning->draw(choices) : NULL;
    case UNICODE:
        return draw_letters(choices, HPT_UNICODE, length);
    case BOUNDARY:
        /* Servers limit a request's line and headers to a few thousand bytes. */
        if (length.max > (json ? LONGEST : 1024) || !hpt_draw_bool(choices, 0.7))
            length.max = length.min;
        return length.max > LONGEST ? NULL
                                    : draw_long(choices, json ? "aZ9é日😀" : "aZ9", length.max);
    default:
        return draw_letters(choices, HPT_LOWER, length);
    }
}

static json_t *with_prefix(const char *prefix, json_t *taken)
{
    json_auto_t *rest = taken;
    return rest ? json_sprintf("%s%s", prefix, json_string_value(rest)) : NULL;
}

static json_t *draw_with(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot,
                         hpt_range length, const char *prefix)
{
    size_t used = strlen(prefix), max = MIN(length.max, MAX(HPT_NAME_MAX, length.min));
    if (max <= used)
        return NULL;
    hpt_range rest = {MIN(MAX(length.min, used + 1 + slot.nudge), max) - used, max - used};
    json_t *name =
        vetted(schema, slot,
               with_prefix(prefix, draw_letters(drawer->choices, HPT_LOWER HPT_DIGITS, rest)));
    const hpt_pattern *pattern = hpt_shape_of(schema)->pattern;
    if (!name && pattern)
        name = vetted(schema, slot,
                      with_prefix(prefix, hpt_pattern_draw(drawer->choices, pattern, rest, true)));
    if (json_string_length(name) > max)
        g_clear_pointer(&name, hpt_json_free);
    return name;
}

/* A pattern may forbid hyphens or small letters, and a short name has no room for hyphens. */
static json_t *draw_prefixed(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot,
                             hpt_range length)
{
    json_t *name = draw_with(drawer, schema, slot, length, drawer->options.prefix);
    for (int spelling = 1; !name && spelling < HPT_SPELLINGS; spelling++) {
        g_autofree char *prefix = hpt_spelled(drawer->options.prefix, spelling);
        json_auto_t *trial = json_sprintf("%s%c", prefix, spelling < 3 ? 'a' : 'A');
        if (hpt_schema_accepts(schema, trial, HPT_ASSERT_FORMATS))
            name = draw_with(drawer, schema, slot, length, prefix);
    }
    return name;
}

/* Takes an address. One that is left behind must not be the next run's too. */
static json_t *own_address(const hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot,
                           json_t *address)
{
    json_t *own =
        drawer->options.prefix && strchr(hpt_json_text(address, ""), '@')
            ? vetted(schema, slot, with_prefix(drawer->options.prefix, json_incref(address)))
            : NULL;
    if (own)
        json_decref(address);
    return own ? own : address;
}

static json_t *draw_matching(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot,
                             hpt_range length)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    bool host = is_bare_host(shape, hpt_meaning_of(slot.name));
    json_t *string = NULL;
    for (int tries = 0; !string && tries < PATTERN_TRIES; tries++) {
        json_t *built = hpt_pattern_draw(drawer->choices, shape->pattern, length,
                                         tries % 2 || slot.carrier > HPT_CARRIED_IN_PATH);
        if (host && built && strchr(json_string_value(built), '.')) {
            json_auto_t *bare = built;
            built = json_sprintf("%s.invalid", json_string_value(bare));
        }
        string = vetted(schema, slot, built);
    }
    return string;
}

json_t *hpt_draw_string(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot)
{
    hpt_choices *choices = drawer->choices;
    const hpt_shape *shape = hpt_shape_of(schema);
    const hpt_meaning *meaning = hpt_meaning_of(slot.name);
    const hpt_format *declared = hpt_format_find(shape->format);
    const hpt_format *format = declared ? declared : hpt_format_find(meaning->format);
    hpt_range length = shape->length;
    length.min = MAX(length.min, slot.carrier != HPT_CARRIED_AS_JSON);
    if (length.min > length.max)
        return NULL;

    json_t *string = NULL;
    if (drawer->options.prefix && meaning->names)
        string = draw_prefixed(drawer, schema, slot, length);
    length.min = MIN(length.min + slot.nudge, length.max);
    for (int tries = 0; !string && format && tries < 3; tries++)
        string = own_address(drawer, schema, slot,
                             vetted(schema, slot, hpt_format_draw(choices, format, length)));
    if (!string && shape->pattern && meaning->draw && hpt_draw_bool(choices, 0.4))
        string = vetted(schema, slot, meaning->draw(choices));
    if (!string && shape->pattern)
        return draw_matching(drawer, schema, slot, length);
    if (!string && !format && length.min <= LONGEST)
        string = vetted(schema, slot,
                        hpt_draw_proposed_text(choices, length.min, length.max, propose_text,
                                               &(free_text){meaning, length, slot.carrier}));
    return string ? string : vetted(schema, slot, draw_letters(choices, HPT_LOWER, length));
}
