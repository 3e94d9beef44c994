/* Strings that production could send, chosen by the name of the field. */
#include "openapi/generate/draw.h"

#include "util/words.h"

static const char *const adjectives[] = {"red",   "cotton",   "Waterproof", "vintage", "kids'",
                                         "crème", "größe 42", "XL",         "防水"};
static const char *const nouns[] = {
    "shoes",        "dress",         "t-shirt",     "Backpack", "café table",
    "27\" monitor", "salt & pepper", "USB-C cable", "jalapeño", "ランニング",
    "운동화",       "куртка",        "حذاء",        "👟"};
static const char *const endings[] = {"for men", "under $50", "50% off", "(new)",
                                      "2-pack",  "in stock?", "a/b",     "🎁"};
static const char *const people[] = {"Ann",    "José", "O'Brien",   "Müller",
                                     "Nguyễn", "李",   "Anne-Marie"};
static const char *const words[] = {"main", "default", "summer-sale", "Products",
                                    "v2",   "team_a",  "EU"};

static json_t *draw_phrase(hpt_choices *choices)
{
    const char *adjective = hpt_draw_bool(choices, 0.6) ? HPT_ONE_OF(choices, adjectives) : NULL;
    const char *noun = HPT_ONE_OF(choices, nouns);
    const char *ending = hpt_draw_bool(choices, 0.25) ? HPT_ONE_OF(choices, endings) : NULL;
    return json_sprintf("%s%s%s%s%s", adjective ? adjective : "", adjective ? " " : "", noun,
                        ending ? " " : "", ending ? ending : "");
}

static json_t *draw_prose(hpt_choices *choices)
{
    json_auto_t *first = draw_phrase(choices);
    json_auto_t *second = draw_phrase(choices);
    return json_sprintf("%s.%s%s", json_string_value(first),
                        hpt_draw_bool(choices, 0.2) ? "\n" : " ", json_string_value(second));
}

static json_t *draw_word(hpt_choices *choices)
{
    return json_string(HPT_ONE_OF(choices, words));
}

static json_t *draw_any(hpt_choices *choices)
{
    return hpt_draw_bool(choices, 0.5) ? draw_phrase(choices) : draw_word(choices);
}

static json_t *draw_person(hpt_choices *choices)
{
    return json_string(HPT_ONE_OF(choices, people));
}

static json_t *draw_price(hpt_choices *choices)
{
    int cents = (int)hpt_draw_int(choices, 0, 99999);
    return json_sprintf("%d.%02d", cents / 100, cents % 100);
}

static json_t *draw_colour(hpt_choices *choices)
{
    return json_sprintf("#%06x", (unsigned)hpt_draw_int(choices, 0, 0xffffff));
}

/* Far enough ahead to be a valid expiry. */
static json_t *draw_moment(hpt_choices *choices)
{
    int year = 2090 + (int)hpt_draw_int(choices, 0, 9);
    return json_sprintf("%d-%02d-28T12:00:00Z", year, (int)hpt_draw_int(choices, 1, 12));
}

static json_t *draw_language(hpt_choices *choices)
{
    static const char *const languages[] = {"en", "fr", "ja", "pt-BR", "zh-Hans"};
    return json_string(HPT_ONE_OF(choices, languages));
}

static json_t *draw_currency(hpt_choices *choices)
{
    static const char *const currencies[] = {"USD", "EUR", "JPY"};
    return json_string(HPT_ONE_OF(choices, currencies));
}

/* A letter, perhaps more, and no punctuation at the end: what most services take for a name. */
static json_t *draw_name(hpt_choices *choices, const char *alphabet)
{
    json_auto_t *first = hpt_draw_text(choices, HPT_LOWER, 1, 1);
    json_auto_t *rest = hpt_draw_text(choices, alphabet, 0, HPT_NAME_MAX - 1);
    int length = (int)json_string_length(rest);
    while (length && !g_ascii_isalnum(json_string_value(rest)[length - 1]))
        length--;
    return json_sprintf("%s%.*s", json_string_value(first), length, json_string_value(rest));
}

static json_t *draw_account_id(hpt_choices *choices)
{
    return hpt_draw_text(choices, HPT_LOWER HPT_DIGITS, 8, 8);
}

static json_t *draw_slug(hpt_choices *choices)
{
    return draw_name(choices, HPT_LOWER HPT_DIGITS "-");
}

static json_t *draw_id(hpt_choices *choices)
{
    return draw_name(choices, HPT_ALPHANUMERIC "-_.");
}

static json_t *draw_cursor(hpt_choices *choices)
{
    g_autofree char *position =
        g_strdup_printf("{\"offset\":%d}", (int)hpt_draw_int(choices, 0, 1000));
    g_autofree char *encoded = g_base64_encode((const guchar *)position, strlen(position));
    return json_string(encoded);
}

/* The first that fits wins. Endings are folded: "accountid" fits account_id and systemAccountId. */
static const hpt_meaning meanings[] = {
    {HPT_ENDINGS_EMAIL, "email"},
    {HPT_ENDINGS_IP, "ipv4"},
    {HPT_ENDINGS_URL, "uri"},
    {HPT_ENDINGS_HOST, "hostname"},
    {HPT_ENDINGS_ACCOUNT, .names = true, draw_account_id},
    {HPT_ENDINGS_CURSOR, .draw = draw_cursor},
    {HPT_ENDINGS_PERSON, .draw = draw_person},
    {HPT_ENDINGS_SLUG, .names = true, draw_slug},
    {HPT_ENDINGS_ID, .names = true, draw_id},
    {HPT_ENDINGS_TITLE, .names = true, draw_phrase},
    {HPT_ENDINGS_QUERY, .draw = draw_phrase},
    {HPT_ENDINGS_PROSE, .draw = draw_prose},
    {HPT_ENDINGS_MOMENT, .draw = draw_moment},
    {HPT_ENDINGS_PRICE, .draw = draw_price},
    {HPT_ENDINGS_COLOUR, .draw = draw_colour},
    {HPT_ENDINGS_LANGUAGE, .draw = draw_language},
    {HPT_ENDINGS_CURRENCY, .draw = draw_currency},
};

/* Short endings count only as whole words: "zip" is no ip, and "grid" no id. */
static bool ends_with(const char *name, size_t length, const char *ending, size_t size)
{
    size_t at = length;
    for (size_t left = size; left > 0; left--) {
        while (at > 0 && !g_ascii_isalnum(name[at - 1]))
            at--;
        if (at == 0 || g_ascii_tolower(name[--at]) != ending[left - 1])
            return false;
    }
    return at == 0 || !g_ascii_isalpha(name[at - 1]) || g_ascii_isupper(name[at]) ||
           g_str_has_prefix(ending, "url") || size > 4;
}

static const hpt_meaning *search_meanings(const char *name)
{
    static const hpt_meaning unknown = {.draw = draw_any};
    size_t length = strlen(name);
    bool plural = length > 1 && name[length - 1] == 's';
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        for (const char *ending = meanings[i].endings; *ending; ending += *ending == ' ') {
            size_t size = strcspn(ending, " ");
            if (ends_with(name, length, ending, size) ||
                (plural && ends_with(name, length - 1, ending, size)))
                return &meanings[i];
            ending += size;
        }
    }
    return &unknown;
}

/* Each drawn string asks several times, and the search was a tenth of a request's cost. */
const hpt_meaning *hpt_meaning_of(const char *name)
{
    static _Thread_local struct {
        char name[24];
        const hpt_meaning *meaning;
    } recent[128];
    size_t slot = g_str_hash(name) % G_N_ELEMENTS(recent);
    if (!recent[slot].meaning || !g_str_equal(recent[slot].name, name)) {
        if (strlen(name) >= sizeof recent->name)
            return search_meanings(name);
        g_strlcpy(recent[slot].name, name, sizeof recent->name);
        recent[slot].meaning = search_meanings(name);
    }
    return recent[slot].meaning;
}
