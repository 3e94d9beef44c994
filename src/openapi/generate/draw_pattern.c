/*
 * Building strings from a pattern. Only the pattern's structure is parsed here, and only once PCRE
 * has accepted it. PCRE also says which characters a class holds.
 */
#include "openapi/generate/draw_pattern.h"

#include "openapi/jsonschema/ecma.h"
#include "openapi/jsonschema/pattern.h"

#include <stdlib.h>

#define UNBOUNDED ((size_t)1 << 24)
/* How much longer than it must be a repetition can get. */
#define SLACK 40
#define SAMPLE HPT_ASCII "éÉüñçøßЖωشع日本語한😀"

typedef struct hpt_piece {
    enum {
        CHARACTER,
        SEQUENCE,
        CHOICE,
        REPEAT,
        BACKREFERENCE
    } kind;
    GPtrArray *parts;
    char *alphabet;  /* of a character */
    char *plain;     /* only its visible ASCII, if there is any */
    hpt_range times; /* of a repeat */
    hpt_range length;
    int group; /* the number of a capturing group, or of the one referred to */
} piece;

#define PART(whole, i) ((piece *)(whole)->parts->pdata[i])

typedef struct parser {
    const char *at;
    int groups;
} parser;

static void free_piece(void *data)
{
    piece *p = data;
    g_ptr_array_unref(p->parts);
    g_free(p->alphabet);
    g_free(p->plain);
    g_free(p);
}

static piece *new_piece(int kind)
{
    piece *p = g_new0(piece, 1);
    p->kind = kind;
    p->parts = g_ptr_array_new_with_free_func(free_piece);
    return p;
}

static piece *new_character(const char *alphabet)
{
    piece *p = new_piece(CHARACTER);
    GString *plain = g_string_new(NULL);
    for (const char *at = alphabet; *at; at++)
        if (g_ascii_isgraph(*at))
            g_string_append_c(plain, *at);
    p->alphabet = g_strdup(alphabet);
    p->plain = g_string_free(plain->len ? plain : g_string_assign(plain, alphabet), FALSE);
    p->length = (hpt_range){1, 1};
    return p;
}

static void collect_members(GString *alphabet, const hpt_pattern *class, const char *candidates)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(class->regex, candidates, 0, &match);
    for (; g_match_info_matches(match) && alphabet->len < sizeof SAMPLE;
         g_match_info_next(match, NULL)) {
        g_autofree char *character = g_match_info_fetch(match, 0);
        g_string_append(alphabet, character);
    }
}

/* One character of a class or an escape. One that matches none, such as \b, is left out. */
static piece *new_class(const char *start, const char *end)
{
    g_autofree char *source = g_strndup(start, (size_t)(end - start));
    g_autoptr(hpt_pattern) class = hpt_pattern_new(source, NULL);
    g_autoptr(GString) alphabet = g_string_new(NULL);
    /* Regex engines disagree on whether é is a \w and 😀 a surrogate. All agree on ASCII. */
    bool disputed =
        g_regex_match_simple("\\\\[dws]|\\\\ud[89a-f]|\\[:", source, G_REGEX_CASELESS, 0);
    if (class)
        collect_members(alphabet, class, disputed ? HPT_ASCII : SAMPLE);
    if (class && !alphabet->len) {
        g_autoptr(GString) plane = g_string_new(NULL);
        for (gunichar c = 1; c < 0x20000; c = c == 0xd7ff ? 0xe000 : c + 1)
            g_string_append_unichar(plane, c);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(class->regex, plane->str, 0, &match)) {
            g_autofree char *first = g_match_info_fetch(match, 0);
            g_string_append(alphabet, first);
        }
    }
    return alphabet->len ? new_character(alphabet->str) : new_piece(SEQUENCE);
}

static const char *past(const char *at, char closing)
{
    at = strchrnul(at, closing);
    return *at ? at + 1 : at;
}

/* `at` is just past a backslash. */
static const char *escape_end(const char *at)
{
    gunichar code;
    size_t length = hpt_ecma_code_point(at - 1, &code);
    if (length)
        return at - 1 + length;
    if (*at && strchr("pPx", *at) && at[1] == '{')
        return past(at, '}');
    if (*at == 'x')
        return at + 1 + MIN(strspn(at + 1, "0123456789abcdefABCDEF"), 2);
    at += *at && strchr("pPc", *at);
    return *at ? g_utf8_next_char(at) : at;
}

/* `at` is just past an opening bracket. */
static const char *class_end(const char *at)
{
    if (g_str_has_prefix(at, "^]"))
        return at + 2;
    for (at += *at == ']' && strchr(at + 1, ']'); *at && *at != ']';)
        at = *at == '\\'                                      ? escape_end(at + 1)
             : g_str_has_prefix(at, "[:") && strstr(at, ":]") ? past(at, ']')
                                                              : at + 1;
    return past(at, ']');
}

static piece *parse_choice(parser *in);

static piece *parse_group(parser *in)
{
    bool special = *in->at == '?';
    size_t behind = special && in->at[1] == '<';
    bool lookaround = special && in->at[1 + behind] && strchr("=!", in->at[1 + behind]);
    bool named = special && !lookaround && (behind || in->at[1] == 'P');
    int group = !special || named ? ++in->groups : 0;
    if (special && !lookaround && !named)
        in->at += strcspn(in->at, ":)");
    if (special && *in->at != ')')
        in->at = named ? past(in->at, '>') : lookaround ? in->at + 2 + behind : past(in->at, ':');
    piece *inner = parse_choice(in);
    in->at = past(in->at, ')');
    inner->group = group;
    if (!lookaround)
        return inner;
    free_piece(inner);
    return new_piece(SEQUENCE);
}

static piece *parse_atom(parser *in)
{
    const char *start = in->at;
    in->at = g_utf8_next_char(start);
    if (*start == '(')
        return parse_group(in);
    if (*start == '^' || *start == '$')
        return new_piece(SEQUENCE);
    if (*start == '\\' && start[1] >= '1' && start[1] <= '9') {
        piece *p = new_piece(BACKREFERENCE);
        p->group = *in->at++ - '0';
        return p;
    }
    if (*start == '\\' || *start == '[')
        in->at = *start == '[' ? class_end(in->at) : escape_end(in->at);
    gunichar code;
    /* Two classes of surrogates make one character. */
    if (*start == '[' && hpt_ecma_code_point(start + 1, &code) && code >> 10 == 0xd800 >> 10 &&
        *in->at == '[')
        in->at = class_end(in->at + 1);
    bool escaped = *start == '\\' && g_ascii_ispunct(start[1]);
    if (!escaped && strchr("\\[.", *start))
        return new_class(start, in->at);
    g_autofree char *literal = g_strndup(start + escaped, (size_t)(in->at - start - escaped));
    return new_character(literal);
}

static bool parse_times(parser *in, hpt_range *times)
{
    char *end = (char *)in->at;
    if (*end == '{' && g_ascii_isdigit(end[1])) {
        times->min = times->max = strtoul(end + 1, &end, 10);
        if (*end == ',')
            times->max = g_ascii_isdigit(*++end) ? strtoul(end, &end, 10) : UNBOUNDED;
        if (*end != '}')
            return false;
    } else if (*end && strchr("*+?", *end)) {
        *times = (hpt_range){*end == '+', *end == '?' ? 1 : UNBOUNDED};
    } else {
        return false;
    }
    in->at = end + 1 + (end[1] == '?' || end[1] == '+');
    return true;
}

static piece *parse_sequence(parser *in)
{
    piece *sequence = new_piece(SEQUENCE);
    while (*in->at && *in->at != '|' && *in->at != ')') {
        piece *p = parse_atom(in);
        hpt_range times;
        if (parse_times(in, &times)) {
            piece *repeat = new_piece(REPEAT);
            repeat->times = times;
            repeat->length = (hpt_range){MIN(p->length.min * times.min, UNBOUNDED),
                                         MIN(p->length.max * times.max, UNBOUNDED)};
            g_ptr_array_add(repeat->parts, p);
            p = repeat;
        }
        g_ptr_array_add(sequence->parts, p);
        sequence->length.min += p->length.min;
        sequence->length.max += p->length.max;
    }
    return sequence;
}

static piece *parse_choice(parser *in)
{
    piece *choice = new_piece(CHOICE);
    choice->length.min = UNBOUNDED;
    for (;; in->at++) {
        piece *way = parse_sequence(in);
        g_ptr_array_add(choice->parts, way);
        choice->length.min = MIN(choice->length.min, way->length.min);
        choice->length.max = MIN(MAX(choice->length.max, way->length.max), UNBOUNDED);
        if (*in->at != '|')
            return choice;
    }
}

typedef struct builder {
    hpt_choices *choices;
    bool plain;
    GString *text;
    size_t steps;
    hpt_range groups[10]; /* where each captured text is, in bytes */
} builder;

static size_t minus(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

/* What one piece may take of `want`, given what is used and what the pieces after it can take. */
static hpt_range share(hpt_range want, size_t used, hpt_range rest)
{
    return (hpt_range){minus(want.min, used + rest.max), minus(want.max, used + rest.min)};
}

/* Each of these appends text and returns its length in characters. */
static size_t build(builder *b, const piece *p, hpt_range want);

static size_t build_characters(builder *b, const piece *p, size_t min, size_t max)
{
    const char *alphabet = b->plain ? p->plain : p->alphabet;
    if (max == 1 && min == 1 && !*g_utf8_next_char(alphabet)) {
        g_string_append(b->text, alphabet);
        return 1;
    }
    json_auto_t *text = hpt_draw_text(b->choices, alphabet, min, max);
    g_string_append(b->text, json_string_value(text));
    return (size_t)g_utf8_strlen(json_string_value(text), -1);
}

static size_t build_repeat(builder *b, const piece *p, hpt_range want)
{
    const piece *part = PART(p, 0);
    hpt_range each = part->length;
    if (each.max == 0)
        return 0;
    size_t min = CLAMP((want.min + each.max - 1) / each.max, p->times.min, p->times.max);
    size_t max = CLAMP(want.max / MAX(each.min, 1), min, p->times.max), used = 0;
    if (part->kind == CHARACTER)
        return build_characters(b, part, min, max - min > 1000 ? min + SLACK : max);
    for (hpt_list list = {min, MIN(max, min + SLACK)}; hpt_draw_more(b->choices, &list);) {
        size_t owed = minus(min, list.count);
        if (!owed && list.count > min && used + each.min > want.max)
            continue;
        used += build(b, part, share(want, used, (hpt_range){owed * each.min, owed * each.max}));
    }
    return used;
}

static size_t build_choice(builder *b, const piece *p, hpt_range want)
{
    size_t count = p->parts->len, first = count > 1 ? hpt_draw_index(b->choices, count) : 0;
    const piece *way = PART(p, first);
    for (size_t i = 1; i < count && (way->length.min > want.max || way->length.max < want.min); i++)
        way = PART(p, (first + i) % count);
    size_t start = b->text->len, used = build(b, way, want);
    if (p->group < (int)G_N_ELEMENTS(b->groups))
        b->groups[p->group] = (hpt_range){start, b->text->len};
    return used;
}

static size_t build(builder *b, const piece *p, hpt_range want)
{
    if (++b->steps > HPT_PATTERN_MAX_STEPS || b->text->len > HPT_PATTERN_MAX_STEPS)
        return 0;
    if (p->kind == CHARACTER)
        return build_characters(b, p, 1, 1);
    if (p->kind == REPEAT)
        return build_repeat(b, p, want);
    if (p->kind == CHOICE)
        return build_choice(b, p, want);
    if (p->kind == BACKREFERENCE) {
        hpt_range at = b->groups[p->group];
        g_string_append_len(b->text, b->text->str + at.min, (gssize)(at.max - at.min));
        return (size_t)g_utf8_strlen(b->text->str + at.min, (gssize)(at.max - at.min));
    }
    hpt_range rest = p->length;
    size_t used = 0;
    for (size_t i = 0; i < p->parts->len; i++) {
        rest.min -= PART(p, i)->length.min;
        rest.max -= PART(p, i)->length.max;
        used += build(b, PART(p, i), share(want, used, rest));
    }
    return used;
}

json_t *hpt_pattern_draw(hpt_choices *choices, const hpt_pattern *pattern, hpt_range length,
                         bool plain)
{
    hpt_pattern *cache = (hpt_pattern *)pattern;
    if (g_once_init_enter(&cache->pieces)) {
        cache->free_pieces = free_piece;
        g_once_init_leave(&cache->pieces, parse_choice(&(parser){pattern->source}));
    }
    g_autoptr(GString) text = g_string_new(NULL);
    builder b = {choices, plain, text};
    length = (hpt_range){MIN(length.min, HPT_PATTERN_MAX_STEPS), MIN(length.max, UNBOUNDED)};
    size_t used = build(&b, pattern->pieces, length);
    /* An end that is not anchored can take any text. */
    g_autofree char *padding = g_strnfill(minus(length.min, used), 'a');
    g_string_insert(text, g_str_has_suffix(pattern->source, "$") ? 0 : -1, padding);
    return json_stringn(text->str, text->len);
}

json_t *hpt_format_draw(hpt_choices *choices, const hpt_format *format, hpt_range length)
{
    return hpt_pattern_draw(choices, hpt_format_pattern(format, true), length, false);
}

json_t *hpt_format_break(hpt_choices *choices, const hpt_format *format)
{
    const hpt_pattern *breaker = hpt_format_pattern(format, false);
    return breaker ? hpt_pattern_draw(choices, breaker, (hpt_range){0, SIZE_MAX}, false) : NULL;
}
