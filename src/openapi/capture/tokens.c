#include "openapi/capture/tokens.h"

#include "util/names.h"
#include "util/redact.h"
#include "util/text.h"
#include "util/words.h"

/* A shorter cookie is a preference, such as a language, which a request may well repeat. */
#define SHORTEST_COOKIE 6
#define SCHEMES "bearer token apikey key jwt"
/* A longer token is known by its start. */
#define LONGEST_KEPT 200
/* Runs of characters that nobody typed: a long mix of letters and digits, a UUID, a JWT. */
#define RANDOM                                                                                     \
    "(?<![a-z\\d])(?=[a-z]*+\\d)(?=\\d*+[a-z])[a-z\\d]{16}|[a-z\\d]{32}|[\\da-f]{8}(-[\\da-f]{4})" \
    "{3}-|"                                                                                        \
    "\\beyJ[\\w-]{8}|PRIVATE KEY"
#define BROWSER_HEADER                                                                     \
    "^(:.*|accept.*|access-control-.*|cache-control|connection|content-.*|dnt|host|if-.*|" \
    "origin|pragma|priority|range|referer|sec-.*|te|upgrade.*|user-agent|alt-used|keep-alive)$"

struct hpt_tokens {
    hpt_redactor *possible, *certain;
    json_t *certain_texts;
    GHashTable *secrecy; /* by a name: its secrecy, which takes some time to tell */
};

typedef enum secrecy {
    NO_SECRET = 1,
    IF_DISTINCTIVE,
    SECRET,
} secrecy;

static secrecy secrecy_of(const char *name)
{
    g_autofree char *snake = hpt_name_snake(name);
    if (hpt_name_among(name, HPT_WORDS_NEXT_PAGE " " HPT_WORDS_CURSOR))
        return NO_SECRET;
    if (hpt_text_matches(HPT_SECRET_NAME_PATTERN "|" HPT_CREDENTIAL_NAME_PATTERN, snake))
        return SECRET;
    return hpt_text_matches(HPT_MAYBE_SECRET_NAME_PATTERN, snake) ? IF_DISTINCTIVE : NO_SECRET;
}

bool hpt_is_named_as_secret(const char *name, const char *text)
{
    secrecy own = secrecy_of(name);
    return own == SECRET || (own == IF_DISTINCTIVE && hpt_is_distinctive(text));
}

bool hpt_is_browser_header(const char *name)
{
    return hpt_text_matches(BROWSER_HEADER, name);
}

/* A cookie or a key may hold the name of a tab or a column, which paths and bodies have too. */
static bool is_made_of_words(const char *text)
{
    return hpt_text_matches("(?-i)^/?[a-z]{1,14}([-_ /A-Z][a-z]{1,14}){0,2}$", text);
}

static void add_one(hpt_tokens *self, const char *whole, bool is_certain)
{
    if (!*whole || !g_utf8_validate(whole, -1, NULL) ||
        hpt_text_matches(HPT_NO_SECRET_PATTERN, whole))
        return;
    g_autofree char *text = g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), LONGEST_KEPT));
    bool is_distinctive = hpt_is_distinctive(text);
    if (is_certain && is_distinctive && !is_made_of_words(text)) {
        json_object_set_new(self->certain_texts, whole, json_true());
        hpt_redactor_add(self->certain, text, "", HPT_REACH_TEXT);
    }
    /* Each request may have an id of its own, and those are known by their looks. */
    if (is_certain || !hpt_text_matches(RANDOM, text))
        hpt_redactor_add(self->possible, text, "",
                         is_distinctive ? HPT_REACH_TEXT : HPT_REACH_WORD);
}

/* Adds a secret, as it is and unescaped, and each piece of it that may turn up alone. */
static void add(hpt_tokens *self, const char *text, bool is_certain)
{
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    add_one(self, text, is_certain);
    if (plain && !g_str_equal(plain, text))
        add_one(self, plain, is_certain);
    g_auto(GStrv) pieces = g_strsplit_set(plain ? plain : text, " \n,;:=\"&|", -1);
    for (char **piece = pieces; *piece; piece++)
        if (pieces[1] &&
            (hpt_is_distinctive(*piece) || (piece > pieces && hpt_name_among(pieces[0], SCHEMES))))
            add_one(self, *piece, is_certain && !strchr(*piece, '/'));
}

/* Adds the texts in a value that is a secret, or that has one under the name of one. */
static void scan(hpt_tokens *self, const json_t *value, secrecy outer)
{
    const char *name;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        scan(self, member, outer);
    json_object_foreach ((json_t *)value, name, member) {
        secrecy *own = g_hash_table_lookup(self->secrecy, name);
        if (!own) {
            own = g_memdup2(&(secrecy){secrecy_of(name)}, sizeof *own);
            g_hash_table_insert(self->secrecy, g_strdup(name), own);
        }
        scan(self, member, MAX(*own, MIN(outer, IF_DISTINCTIVE)));
    }
    if (outer == NO_SECRET ||
        !(json_is_string(value) || json_integer_value(value) >= HPT_SMALLEST_SECRET_NUMBER))
        return;
    g_autofree char *text = hpt_json_scalar_text(value);
    if (outer == SECRET || hpt_is_distinctive(text))
        add(self, text, outer == SECRET);
}

static void scan_url(hpt_tokens *self, const char *url)
{
    g_auto(GStrv) parts = g_strsplit_set(url, "?#", 3);
    g_autoptr(GUri) uri = parts[0] ? g_uri_parse(parts[0], G_URI_FLAGS_HAS_PASSWORD, NULL) : NULL;
    const char *password = uri ? g_uri_get_password(uri) : NULL;
    if (uri && g_uri_get_user(uri))
        add(self, password && *password ? password : g_uri_get_user(uri), true);
    for (size_t i = 1; parts[0] && parts[i]; i++) {
        json_auto_t *pairs = hpt_har_pairs(parts[i]);
        scan(self, pairs, NO_SECRET);
        /* What an OAuth server hands out. */
        if (json_object_get(pairs, "state"))
            scan(self, json_object_get(pairs, "code"), IF_DISTINCTIVE);
    }
}

static void add_cookie(hpt_tokens *self, const char *value)
{
    if (strlen(value) >= SHORTEST_COOKIE)
        add(self, value, true);
}

/* Of each line of Set-Cookie, only the first pair is a cookie. */
static void scan_cookies(hpt_tokens *self, const char *header, const char *separators)
{
    g_auto(GStrv) pairs = g_strsplit_set(header, separators, -1);
    for (char **pair = pairs; *pair; pair++) {
        (*pair)[strcspn(*pair, ";")] = '\0';
        char *value = strchr(*pair, '=');
        add_cookie(self, g_strstrip(g_strdelimit(value ? value + 1 : *pair, "\"", ' ')));
    }
}

static void add_basic(hpt_tokens *self, const char *header)
{
    if (g_ascii_strncasecmp(header, "Basic ", strlen("Basic ")) != 0)
        return;
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(header + strlen("Basic "), &length);
    g_autofree char *pair = g_strndup((const char *)bytes, length);
    char *password = pair ? strchr(pair, ':') : NULL;
    if (!password)
        return;
    *password++ = '\0';
    add(self, *password ? password : pair, true);
}

/* A page may send its credential in a header of any name. */
static void scan_headers(hpt_tokens *self, const json_t *headers, bool of_request)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)headers, name, value) {
        const char *text = json_string_value(value);
        if (g_str_equal(name, "cookie") || g_str_equal(name, "set-cookie")) {
            scan_cookies(self, text, of_request ? ";\n" : "\n");
        } else if (g_str_equal(name, "referer") || g_str_equal(name, "location")) {
            scan_url(self, text);
        } else if (!hpt_is_browser_header(name)) {
            bool is_named = hpt_is_named_as_secret(name, text);
            if (is_named || (of_request && hpt_is_distinctive(text)))
                add(self, text, is_named && !hpt_text_matches(HPT_IDEMPOTENCY_PATTERN, name));
            add_basic(self, text);
        }
    }
}

hpt_tokens *hpt_tokens_find(const GPtrArray *entries)
{
    hpt_tokens *self = g_new(hpt_tokens, 1);
    *self = (hpt_tokens){hpt_redactor_new(), hpt_redactor_new(), json_object(),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (guint i = 0; i < entries->len; i++) {
        const hpt_har_entry *entry = entries->pdata[i];
        bool signs_in =
            hpt_text_matches(HPT_SIGN_IN_PATTERN "|" HPT_SESSION_PATH_PATTERN, entry->path);
        scan_url(self, entry->url);
        scan_headers(self, entry->headers, true);
        scan_headers(self, entry->response_headers, false);
        for (size_t at = 0; at < json_array_size(entry->cookies); at++)
            add_cookie(self, hpt_json_text(json_array_get(entry->cookies, at), ""));
        scan(self, entry->request.value, signs_in ? IF_DISTINCTIVE : NO_SECRET);
        scan(self, entry->response.value, signs_in ? IF_DISTINCTIVE : NO_SECRET);
    }
    return self;
}

void hpt_tokens_free(hpt_tokens *tokens)
{
    hpt_redactor_free(tokens->possible);
    hpt_redactor_free(tokens->certain);
    json_decref(tokens->certain_texts);
    g_hash_table_unref(tokens->secrecy);
    g_free(tokens);
}

static bool finds(const hpt_redactor *redactor, const char *text)
{
    json_auto_t *value = json_string(text), *rest = hpt_redact(redactor, value, HPT_REACH_VALUE);
    return !json_equal(value, rest);
}

bool hpt_tokens_may_be_in(const hpt_tokens *tokens, const char *text)
{
    return finds(tokens->possible, text) || hpt_text_matches(RANDOM, text);
}

bool hpt_tokens_are_in_name(const hpt_tokens *tokens, const char *name)
{
    /* A long name may have a digit, as sha256Fingerprint does, but a token has many. */
    return finds(tokens->certain, name) ||
           (hpt_text_matches("\\d[a-z]+\\d|\\d{4}|^[a-z-]*\\d+$", name) &&
            hpt_is_distinctive(name) && hpt_tokens_may_be_in(tokens, name));
}

bool hpt_tokens_have(const hpt_tokens *tokens, const char *text)
{
    return json_object_get(tokens->certain_texts, text);
}

const json_t *hpt_tokens_certain(const hpt_tokens *tokens)
{
    return tokens->certain_texts;
}
