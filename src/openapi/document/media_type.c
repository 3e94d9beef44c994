#include "openapi/document/media_type.h"

#include <string.h>

#define MOST_AGREEMENT 99UL

/* The length of a type without its parameters. */
static size_t essence(const char *type)
{
    return type ? strcspn(type, ";, \t") : 0;
}

bool hpt_media_ends_with(const char *content_type, const char *ending)
{
    size_t length = essence(content_type), size = strlen(ending);
    return length >= size && g_ascii_strncasecmp(content_type + length - size, ending, size) == 0;
}

hpt_media hpt_media_of(const char *content_type)
{
    static const struct {
        const char *ending;
        hpt_media media;
    } kinds[] = {
        {"/json", HPT_MEDIA_JSON},
        {"+json", HPT_MEDIA_JSON},
        {"/x-www-form-urlencoded", HPT_MEDIA_FORM},
        {"multipart/form-data", HPT_MEDIA_MULTIPART},
        {"ndjson", HPT_MEDIA_JSON_LINES},
        {"/jsonl", HPT_MEDIA_JSON_LINES},
        {"jsonlines", HPT_MEDIA_JSON_LINES},
        {"text/event-stream", HPT_MEDIA_EVENTS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (hpt_media_ends_with(content_type, kinds[i].ending))
            return kinds[i].media;
    return HPT_MEDIA_OTHER;
}

bool hpt_media_is_xml(const char *content_type)
{
    return hpt_media_ends_with(content_type, "/xml") || hpt_media_ends_with(content_type, "+xml");
}

bool hpt_media_is_range(const char *media_type)
{
    return memchr(media_type, '*', essence(media_type));
}

/* A new table of name -> value, with the names in lower case. Never NULL. */
static GHashTable *parameters_of(const char *type)
{
    GHashTable *parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) pieces = g_strsplit(type, ";", -1);
    for (guint i = 1; i < g_strv_length(pieces); i++) {
        g_auto(GStrv) halves = g_strsplit(g_strdelimit(pieces[i], "\"", ' '), "=", 2);
        if (g_strv_length(halves) == 2)
            g_hash_table_insert(parameters, g_ascii_strdown(g_strstrip(halves[0]), -1),
                                g_strdup(g_strstrip(halves[1])));
    }
    return parameters;
}

/* Of two declarations of one type: 0 if a parameter differs, and more for each that agrees. */
static size_t agreement(const char *declared, const char *content_type)
{
    g_autoptr(GHashTable) wanted = parameters_of(declared);
    g_autoptr(GHashTable) given = parameters_of(content_type);
    size_t score = 1, absent = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, wanted);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const char *other = g_hash_table_lookup(given, name);
        if (other && g_ascii_strcasecmp(other, value) != 0)
            return 0;
        score += other ? 2 : 0;
        absent += !other;
    }
    return MIN(score + !absent, MOST_AGREEMENT);
}

size_t hpt_media_fit(const char *declared, const char *content_type)
{
    size_t length = essence(declared), fixed = MIN(strcspn(declared, "*"), length);
    bool range = fixed < length;
    if ((!range && length != essence(content_type)) ||
        g_ascii_strncasecmp(declared, content_type, fixed) != 0)
        return 0;
    const char *plus = range ? memchr(declared, '+', length) : NULL;
    g_autofree char *suffix = plus ? g_strndup(plus, essence(plus)) : NULL;
    bool suffixed = suffix && hpt_media_ends_with(content_type, suffix);
    if (suffix && !suffixed && hpt_media_of(declared) != hpt_media_of(content_type))
        return 0;
    /* The type counts before its parameters. */
    return (MOST_AGREEMENT + 1) * (1 + fixed + suffixed + (range ? 0 : 2)) +
           (strchr(declared, ';') ? agreement(declared, content_type) : 2);
}

static const char *member_of(const char *range, bool structured)
{
    static const char *const usual[] = {"text/plain", "multipart/form-data", "image/png",
                                        "audio/mpeg", "video/mp4"};
    if (hpt_media_is_xml(range))
        return "application/xml";
    if (hpt_media_of(range) == HPT_MEDIA_JSON ||
        (structured && hpt_media_fit(range, "application/json")))
        return "application/json";
    for (size_t i = 0; *range != '*' && i < G_N_ELEMENTS(usual); i++)
        if (hpt_media_fit(range, usual[i]))
            return usual[i];
    return "application/octet-stream";
}

char *hpt_media_to_send(const char *declared, bool structured)
{
    size_t length = essence(declared);
    g_autofree char *first =
        g_strndup(declared, declared[length] == ',' ? length : strlen(declared));
    for (const char *at = first; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\t')
            return g_strdup(member_of("*/*", structured));
    if (!length || hpt_media_is_range(first))
        return g_strdup(member_of(length ? first : "*/*", structured));
    if (!first[length])
        return g_steal_pointer(&first);
    g_autoptr(GRegex) charset =
        g_regex_new(";\\s*charset=\\K(?!\"?utf-?8)[^;]*", G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(charset, first, -1, 0, "utf-8", 0, NULL);
}
