#include "clients/http/secrets.h"

#include "clients/http/secret_fields.h"
#include "util/text.h"
#include "util/words.h"

/* Shorter values are taken for ordinary ones that happen to be in a field such as "key". */
#define SHORTEST_GUESSED_SECRET 16
/* Below these a secret may be a word or a number that other text has too. */
#define SHORTEST_MIXED_WORD 5
#define SHORTEST_PLAIN_WORD 8
/* Of a longer text only the start is ever shown. */
#define LONGEST_SCAN (1 << 17)

#define HTTP_DATE "Sun, 06 Nov 1994 08:49:37 GMT"

#define QUOTE "(?:\\\\?[\"']|&quot;|&#x27;|&#3[49];)"
/* password=, "password": and <password> */
#define LABEL "(?<![\\w-])([a-z][\\w-]{0,60}+)" QUOTE "?\\]?\\s{0,40}+(?:=>|[:=>])\\s{0,3}"
#define VALUE                                \
    "\\G(?|[bu]?" QUOTE "(.{1,4096}?)" QUOTE \
    "|(?:(?:Bearer|Basic|Token) )?([^\\s\"'&;,<>\\\\(){}\\[\\]]+))"
/* In a table, a tuple or a command line, only a long value with a digit is taken for a name's. */
#define NEIGHBOURS                                                                            \
    "(?<![\\w/])([a-z][\\w-]{1,60}+)(?=(?:<[^<>]{1,40}>|&#?\\w{1,5};|\\\\n|string\\(\\d+\\)|" \
    "(?<=: )[a-z]{1,12} |[^\\w/]){1,40}+((?=[\\w+/=.~-]*\\d)[\\w+/=.~-]{16,4096}))"
/* What needs no label: a credential or cookies, a URL's password, a JSON Web Token, a PEM key. */
#define SHAPE                                                                        \
    "(?|\\b(?:Bearer|Basic) "                                                        \
    "(?-i)(?![a-zA-Z][a-z.-]*(?![\\w+/=]))([\\w.~+/=-]{8,})|://[^/\\s:@]{0,99}:([^/" \
    "\\s@]{1,999})@|\\b(eyJ[\\w-]{8,}+\\.[\\w-]{4,}+\\.[\\w-]*)|"                    \
    "\\bCookie: ([^\\r\\n\"'<\\\\]{16,4096})|"                                       \
    "PRIVATE KEY-----\\s*+([^-]{16,}?)\\s*-----END)"

void hpt_secrets_given(hpt_session *session, const char *secret, const char *stand_in)
{
    if (!hpt_text_matches(HPT_NO_SECRET_PATTERN, secret))
        hpt_session_hide(session, secret, stand_in);
    g_auto(GStrv) pieces = g_strsplit_set(secret, " ,;:=\"", 0);
    for (char **piece = pieces; *piece; piece++)
        if (hpt_is_distinctive(*piece) && **piece != '/')
            hpt_session_hide(session, *piece, "[secret]");
}

void hpt_secrets_in_cookies(hpt_session *session, const char *header)
{
    g_auto(GStrv) pairs = g_strsplit(header, ";", 0);
    for (char **pair = pairs; *pair; pair++) {
        char *value = strchr(*pair, '=');
        value = g_strstrip(g_strdelimit(value ? value + 1 : *pair, "\"", ' '));
        g_autofree char *decoded = g_uri_unescape_string(value, NULL);
        hpt_secrets_given(session, value, "[cookie]");
        hpt_secrets_given(session, decoded ? decoded : value, "[cookie]");
    }
}

void hpt_secrets_in_url(hpt_service *service, const char *url)
{
    hpt_session *session = service->client->session;
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    if (uri && g_uri_get_userinfo(uri))
        hpt_session_hide(session, g_uri_get_userinfo(uri), "[secret]");
    g_auto(GStrv) pairs =
        g_strsplit(uri && g_uri_get_query(uri) ? g_uri_get_query(uri) : "", "&", 0);
    HPT_SERVICE_LOCKED(service);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        if (g_strv_length(halves) == 2 &&
            (strlen(halves[1]) >= SHORTEST_GUESSED_SECRET ||
             hpt_secrecy_of(service, halves[0], HPT_SECRECY_NONE) != HPT_SECRECY_NONE))
            hpt_session_hide(session, halves[1], "[secret]");
    }
}

typedef struct scanner {
    hpt_scope *scope;
    hpt_service *service;
    bool is_refusal; /* then a field's name leads to what is wrong with it */
} scanner;

static bool holds(const json_t *value, const char *text)
{
    const char *key;
    json_t *member;
    size_t i;
    bool found = json_is_string(value) && g_str_equal(json_string_value(value), text);
    json_array_foreach (value, i, member)
        found = found || holds(member, text);
    json_object_foreach ((json_t *)value, key, member)
        found = found || holds(member, text);
    return found;
}

static bool was_drawn(hpt_scope *scope, const char *value)
{
    HPT_LOCKED(scope);
    return holds(scope->drawn, value);
}

static hpt_reach reach_of(const char *secret)
{
    size_t length = strlen(secret);
    bool is_plain = !secret[strspn(secret, HPT_LETTERS)];
    if (hpt_is_distinctive(secret))
        return HPT_REACH_TEXT;
    return length < (is_plain ? SHORTEST_PLAIN_WORD : SHORTEST_MIXED_WORD) ||
                   hpt_text_matches(HPT_SECRET_NAME_PATTERN, secret)
               ? HPT_REACH_VALUE
               : HPT_REACH_WORD;
}

/* Returns whether the value is a secret. */
static bool consider(const scanner *self, const char *value, hpt_secrecy secrecy, bool may_complain)
{
    bool is_long = strlen(value) >= SHORTEST_GUESSED_SECRET;
    if (secrecy < (is_long ? HPT_SECRECY_IF_LONG : HPT_SECRECY_ALWAYS) || !*value ||
        g_str_has_prefix(value, "hpt-") || hpt_text_matches(HPT_NO_SECRET_PATTERN, value) ||
        (may_complain && (!is_long || strchr(value, ' ')) &&
         hpt_text_matches(HPT_COMPLAINT_PATTERN, value)))
        return false;
    /* Another run may have met it in a list, and taken it for somebody's. */
    bool drawn = was_drawn(self->scope, value);
    if (!drawn || hpt_is_distinctive(value))
        hpt_session_notice(self->scope->session, value, "[secret]",
                           drawn ? HPT_REACH_NOWHERE : reach_of(value));
    return !drawn;
}

/* Considers the value that follows a label. Returns where to go on from. */
static int scan_value(const scanner *self, const char *text, int length, int label, int at,
                      hpt_secrecy secrecy)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!g_regex_match_full(hpt_regex(VALUE), text, length, at, 0, &match, NULL) ||
        !g_match_info_fetch_pos(match, 1, &start, &end))
        return at;
    g_autofree char *value = g_match_info_fetch(match, 1),
                    *decoded = g_uri_unescape_string(value, NULL);
    if (decoded && strchr(value, '%') && was_drawn(self->scope, decoded))
        return end;
    if (!consider(self, value, secrecy, self->is_refusal || start == at))
        return at;
    /* A word that is left alone elsewhere is still a secret behind its label. */
    g_autofree char *labelled = g_strndup(text + label, (size_t)(end - label)),
                    *shown = g_strdup_printf("%.*s[secret]", start - label, text + label);
    if (reach_of(value) == HPT_REACH_VALUE)
        hpt_session_notice(self->scope->session, labelled, shown, HPT_REACH_WORD);
    return end;
}

static void scan_neighbours(const scanner *self, const char *text, int length)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(hpt_regex(NEIGHBOURS), text, length, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *value = g_match_info_fetch(match, 2);
        if (hpt_secrecy_of(self->service, name, HPT_SECRECY_NONE) == HPT_SECRECY_ALWAYS)
            consider(self, value, HPT_SECRECY_ALWAYS, false);
    }
}

/* A stack trace, a dump of settings, a form, a URL, or JSON that did not parse. */
static void scan_text(const scanner *self, const char *text)
{
    int length = (int)strnlen(text, LONGEST_SCAN), label;
    for (int at = 0; at < length;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(hpt_regex(LABEL), text, length, at, 0, &match, NULL))
            break;
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_match_info_fetch_pos(match, 0, &label, &at);
        hpt_secrecy secrecy = hpt_secrecy_of(self->service, name, HPT_SECRECY_NONE);
        if (secrecy != HPT_SECRECY_NONE && (!label || text[label - 1] != '/'))
            at = scan_value(self, text, length, label, at, secrecy);
    }
    scan_neighbours(self, text, length);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(hpt_regex(SHAPE), text, length, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_autofree char *value = g_match_info_fetch(match, 1),
                        *in_url = g_strconcat(":", value, "@", NULL);
        if (consider(self, value, HPT_SECRECY_ALWAYS, false) && text[end] == '@' &&
            reach_of(value) == HPT_REACH_VALUE)
            hpt_session_notice(self->scope->session, in_url, ":[secret]@", HPT_REACH_TEXT);
    }
}

/* Most strings are a word, an id or a time, and need no closer look. */
static bool may_hold_a_secret(const char *text)
{
    if (!strpbrk(text, "=>JB-':"))
        return false;
    bool is_time = !text[strspn(text, HPT_DIGITS ":.+TZ -")] ||
                   (strlen(text) == strlen(HTTP_DATE) && g_str_has_suffix(text, " GMT"));
    return strpbrk(text, "=>") || strstr(text, "eyJ") || strstr(text, "Bearer ") ||
           strstr(text, "Basic ") || strstr(text, "--") || strstr(text, "', ") ||
           (strchr(text, ':') && !is_time);
}

/* An environment or a list of headers has its names as values: {"name": ..., "value": ...}. */
static const char *name_of_member(const json_t *object, const char *key)
{
    const json_t *name = NULL;
    if (g_ascii_strcasecmp(key, "value") != 0)
        return key;
    for (const char *const *each = (const char *[]){"name", "key", "Name", "Key", NULL};
         *each && !json_is_string(name); each++)
        name = json_object_get(object, *each);
    return json_is_string(name) ? json_string_value(name) : key;
}

static void scan_json(const scanner *self, const json_t *value, hpt_secrecy secrecy)
{
    const char *key, *text = json_string_value(value);
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        scan_json(self, member, secrecy);
    json_object_foreach ((json_t *)value, key, member) {
        const char *name = name_of_member(value, key);
        hpt_secrecy by_key = hpt_secrecy_of(self->service, key, secrecy),
                    by_name = name == key ? HPT_SECRECY_NONE
                                          : hpt_secrecy_of(self->service, name, HPT_SECRECY_NONE);
        scan_json(self, member, MAX(by_key, by_name));
    }
    if (secrecy == HPT_SECRECY_ALWAYS && json_integer_value(value) >= HPT_SMALLEST_SECRET_NUMBER) {
        g_autofree char *digits = hpt_json_dump(value);
        consider(self, digits, secrecy, false);
    }
    if (text && secrecy != HPT_SECRECY_NONE)
        consider(self, text, secrecy, self->is_refusal);
    if (!text || !may_hold_a_secret(text))
        return;
    scan_text(self, text);
    /* JSON inside a string, or under another content type. */
    size_t length = json_string_length(value);
    json_auto_t *inner =
        strchr("{[", *text) && length <= LONGEST_SCAN ? hpt_json_parse(text, length, NULL) : NULL;
    scan_json(self, inner, HPT_SECRECY_NONE);
}

void hpt_secrets_notice(hpt_scope *scope, const hpt_route *route, const hpt_reply *reply,
                        const json_t *response)
{
    hpt_service *service = route->service;
    scanner self = {scope, service, reply->status / 100 == 4};
    HPT_SERVICE_LOCKED(service);
    hpt_secret_fields_read(service, service->document);
    hpt_secret_fields_read(service, route->operation->document);
    scan_json(&self, response, HPT_SECRECY_NONE);
    if (hpt_secrecy_of_body(route->operation, reply->status) == HPT_SECRECY_ALWAYS) {
        scan_json(&self, json_object_get(response, "body"), HPT_SECRECY_ALWAYS);
        scan_json(&self, json_object_get(response, "text"), HPT_SECRECY_ALWAYS);
    }
    for (size_t i = 0; i < json_array_size(reply->set_cookies); i++) {
        const char *pair = json_string_value(json_array_get(reply->set_cookies, i)),
                   *equals = strchr(pair, '=');
        g_autofree char *value = equals ? g_strndup(equals + 1, strcspn(equals + 1, ";")) : NULL;
        if (value && strlen(value) >= SHORTEST_PLAIN_WORD)
            consider(&self, g_strstrip(g_strdelimit(value, "\"", ' ')), HPT_SECRECY_ALWAYS, false);
    }
}

void hpt_secrets_among(hpt_scope *scope, hpt_service *service, const json_t *values)
{
    HPT_SERVICE_LOCKED(service);
    hpt_secret_fields_read(service, service->document);
    scan_json(&(scanner){scope, service}, values, HPT_SECRECY_NONE);
}
