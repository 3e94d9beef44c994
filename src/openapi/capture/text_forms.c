#include "openapi/capture/text_forms.h"

#include "openapi/capture/sightings.h"
#include "openapi/jsonschema/format.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define CHOICE "^[-+]?[a-z][\\w.,:/+-]{0,39}\\z"
/* Such as AB-1234 and 978-0. */
#define CODE "(?-i)^(?=.*\\d)[A-Z\\d][A-Z\\d_-]{1,23}\\z"
/* Times, and the like, of which no format says how to make another. */
#define MEASURE "^\\d+[-:.][\\d:.T +-]+z?\\z|^\\d+(ms|[smhd])\\z"

/* Empty texts do not count, and there must be another. */
static bool all_match(const char *pattern, const json_t *texts)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!text || (*text && !hpt_text_matches(pattern, text)))
            return false;
        count += *text != '\0';
    }
    return count;
}

bool hpt_are_choices(const char *name, const json_t *values)
{
    return (hpt_key_ends_in(name, HPT_WORDS_CHOICE) ||
            hpt_name_among(name, HPT_WORDS_SORT " " HPT_WORDS_DIRECTION)) &&
           all_match(CHOICE, values);
}

static const char *format_of(const json_t *texts)
{
    static const char *const formats[][2] = {
        {"date-time", "^\\d"}, {"date", "^\\d"},       {"uuid", "-"},
        {"uri", "^https?://"}, {"email", "@.*\\.\\w"}, {"ipv4", "^\\d"},
    };
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        bool fits = all_match(formats[f][1], texts);
        for (size_t i = 0; fits && i < json_array_size(texts); i++)
            fits = !json_string_length(json_array_get(texts, i)) ||
                   hpt_format_accepts(hpt_format_find(formats[f][0]), json_array_get(texts, i));
        if (fits)
            return formats[f][0];
    }
    return NULL;
}

/* ^[A-Z]{2}-[0-9]{4}$ for AB-1234 (new). A leading zero could be dropped, so there is none. */
static char *pattern_of_code(const char *text)
{
    GString *pattern = g_string_new("^");
    for (const char *at = text; *at;) {
        size_t letters = strspn(at, G_CSET_A_2_Z), digits = strspn(at, G_CSET_DIGITS);
        if (at == text && digits && *at != '0') {
            g_string_append(pattern, "[1-9]");
            digits = 1;
        } else if (letters || digits) {
            g_string_append_printf(pattern, "[%s]{%zu}", letters ? "A-Z" : "0-9", letters + digits);
        } else {
            g_string_append_c(pattern, *at);
        }
        at += MAX(letters + digits, 1);
    }
    return g_string_free(g_string_append_c(pattern, '$'), FALSE);
}

static char *pattern_of(const char *name, const json_t *texts)
{
    static const char *const forms[][2] = {
        {"^#[\\da-f]{6}\\z", "^#[0-9a-f]{6}$"},
        {"^\\d+\\.\\d\\d\\z", "^[1-9][0-9]{0,3}\\.[0-9]{2}$"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (all_match(forms[i][0], texts))
            return g_strdup(forms[i][1]);
    /* A name must have room for the run's namespace. */
    if (!all_match(CODE, texts) || hpt_key_ends_in(name, HPT_WORDS_NAMESPACED " id key"))
        return NULL;
    g_autofree char *first = pattern_of_code(hpt_json_text(texts, "/0"));
    for (size_t i = 1; i < json_array_size(texts); i++) {
        g_autofree char *other = pattern_of_code(json_string_value(json_array_get(texts, i)));
        if (!g_str_equal(first, other))
            return NULL;
    }
    return g_steal_pointer(&first);
}

void hpt_describe_texts(json_t *schema, const char *name, const json_t *texts, json_t *examples)
{
    if (hpt_name_among(name, HPT_WORDS_FREE_TEXT " " HPT_WORDS_SEARCH " " HPT_WORDS_CURSOR))
        return;
    const char *format = format_of(texts);
    g_autofree char *pattern = format ? NULL : pattern_of(name, texts);
    if (format || pattern) {
        json_object_set_new(schema, format ? "format" : "pattern",
                            json_string(format ? format : pattern));
    } else if (all_match(MEASURE, texts) && all_match(MEASURE, examples)) {
        json_object_set_new(schema, "enum", json_copy(examples));
        json_array_clear(examples);
    }
}

void hpt_describe_secrets(json_t *schema, const json_t *texts)
{
    if (all_match("^\\d{3,8}\\z", texts) && *hpt_json_text(texts, "/0"))
        json_object_set_new(schema, "pattern",
                            json_sprintf("^[0-9]{%zu}$", strlen(hpt_json_text(texts, "/0"))));
}

json_t *hpt_texts_as_values(const char *name, const json_t *texts)
{
    bool has_list = false;
    json_t *values = json_array(), *each;
    size_t i;
    json_array_foreach (texts, i, each)
        has_list |= json_is_array(each);
    bool is_free =
             hpt_name_among(name, HPT_WORDS_FREE_TEXT " " HPT_WORDS_SEARCH " " HPT_WORDS_CURSOR),
         are_numbers = !is_free && all_match("^-?(0|[1-9]\\d{0,14})(\\.\\d{1,9})?\\z", texts),
         are_flags = !is_free && all_match("(?-i)^(true|false)\\z", texts);
    json_array_foreach (texts, i, each) {
        const char *text = hpt_json_text(each, "");
        if (has_list && !json_is_array(each))
            json_array_append_new(values, json_pack("[O]", each));
        else if (are_numbers || are_flags)
            json_array_append_new(values, hpt_json_parse(text, strlen(text), NULL));
        else
            json_array_append(values, each);
    }
    return values;
}
