#include "engine/findings/exchanges.h"

#include "engine/run/session.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"
#include "util/text.h"

/* Bytes of a response: from which others' items are left out; from which only its start is kept. */
#define LONG_RESPONSE 4096
#define LONGEST_RESPONSE 100000
#define KEPT_START 2000
/* Of all the responses of a trace, which must stay a file that can be opened. */
#define MOST_BYTES ((size_t)3 << 20)
#define DEEPEST_RESPONSE 64
#define FOREIGN_ITEMS_KEPT 2
#define PAGES_KEPT 3
/* The letters that stand for namespaces: the run's, then those of other runs that it drew on. */
#define STAND_IN_LETTERS "xyzwvutsrqponmlk"
/* In "hpt-abcdefn-", what comes before the last letter tells one run from another. */
#define STEM_LENGTH (sizeof HPT_NAMESPACE - sizeof "x-")
#define NO_ORIGIN "http://host.invalid"
#define SAVED_KEYS                                                                                 \
    "method path service user headers body body_text body_bytes status response_headers response " \
    "response_text cut operation credentials credential login presets reads aside at_once pause "  \
    "poll walk page makes"
#define DULL_HEADERS                                                                            \
    "^(date|server|connection|keep-alive|content-(length|encoding|security-policy)|vary|via|"   \
    "transfer-encoding|access-control-.*|x-(frame|content-type|xss|powered|request|runtime).*|" \
    "strict-.*|referrer-policy|cross-origin-.*|cf-.*)$"

typedef struct editor {
    const hpt_journal *journal; /* any of the run's */
    json_t *runs;               /* the stems of the namespaces that were met, the run's first */
    json_t *ids;                /* of what the steps made */
    json_t *replacements;       /* text to text: origins, and aliases for secrets */
    size_t bytes;
} editor;

static bool is_ours(const editor *self, const json_t *value)
{
    g_autofree char *text = value ? hpt_json_dump(value) : NULL;
    for (size_t i = 0; text && i < json_array_size(self->runs); i++)
        if (strcasestr(text, json_string_value(json_array_get(self->runs, i)) + strlen("hpt-")))
            return true;
    return false;
}

static bool has_our_id(const editor *self, json_t *item)
{
    const char *key;
    json_t *member;
    json_object_foreach (item, key, member)
        if (hpt_json_contains(self->ids, member) && hpt_text_matches("(id|pk|number)$", key))
            return true;
    return false;
}

/* The value (new) with only the first few of other people's items in each list. */
static json_t *without_foreign(const editor *self, json_t *value)
{
    if (!json_is_object(value) && !json_is_array(value))
        return json_incref(value);
    json_t *kept = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i, foreign = 0;
    json_object_foreach (value, key, member)
        json_object_set_new(kept, key, without_foreign(self, member));
    json_array_foreach (value, i, member)
        if (!json_is_object(member) || is_ours(self, member) || has_our_id(self, member) ||
            foreign++ < FOREIGN_ITEMS_KEPT)
            json_array_append(kept, member);
    return kept;
}

/* Secrets are gone by now: half of one would not be recognised. */
static void cut_response(editor *self, json_t *exchange)
{
    const char *key = json_object_get(exchange, "response") ? "response" : "response_text";
    json_auto_t *whole = json_incref(json_object_get(exchange, key));
    if (!whole)
        return;
    g_autofree char *text = hpt_json_scalar_text(whole);
    bool is_shallow = hpt_json_fits(whole, DEEPEST_RESPONSE, NULL);
    json_auto_t *kept = strlen(text) > LONG_RESPONSE && is_shallow ? without_foreign(self, whole)
                                                                   : json_incref(whole);
    g_autofree char *rest = hpt_json_scalar_text(kept);
    bool fits =
        is_shallow && strlen(rest) <= LONGEST_RESPONSE && self->bytes + strlen(rest) <= MOST_BYTES;
    self->bytes += fits ? strlen(rest) : 0;
    json_object_set(exchange, key, kept);
    if (!fits || strlen(rest) < strlen(text))
        json_object_set_new(exchange, "cut", json_true());
    if (fits)
        return;
    g_autofree char *start = hpt_printable(rest, KEPT_START);
    json_object_del(exchange, key);
    json_object_set_new(exchange, "response_text", json_string(start));
}

static bool has_same(const json_t *a, const json_t *b, const char *keys)
{
    json_auto_t *left = hpt_fields(a, keys), *right = hpt_fields(b, keys);
    return json_equal(left, right);
}

/* Whether a walk is made again, with the same outcome, before anything is written. */
static bool is_walked_again(const json_t *exchanges, size_t at)
{
    const json_t *walk = json_array_get(exchanges, at);
    for (size_t i = at + 1; i < json_array_size(exchanges); i++) {
        const json_t *later = json_array_get(exchanges, i);
        if (json_object_get(later, "writes"))
            return false;
        if (has_same(walk, later, "method path user aside status") &&
            json_equal(json_object_get(walk, "listed"), json_object_get(later, "listed")))
            return true;
    }
    return false;
}

/* Copies (a new array) of the exchanges that bear on a step. A look at others' lists does not. */
static json_t *chosen(const editor *self, const hpt_journal *journal)
{
    json_t *kept = json_array(), *exchange;
    bool keeps_walk = true;
    size_t i, pages = 0;
    json_array_foreach (journal->exchanges, i, exchange) {
        bool is_aside = json_object_get(exchange, "aside"), keeps = true;
        if (json_object_get(exchange, "walk")) {
            keeps = keeps_walk = !is_walked_again(journal->exchanges, i) &&
                                 (!is_aside || is_ours(self, json_object_get(exchange, "path")) ||
                                  is_ours(self, json_object_get(exchange, "listed")));
            pages = 1;
        } else if (json_object_get(exchange, "page")) {
            keeps = keeps_walk &&
                    (pages++ < PAGES_KEPT || is_ours(self, json_object_get(exchange, "response")));
        } else if (is_aside && json_object_get(exchange, "writes")) {
            keeps = false;
        }
        if (keeps)
            json_array_append_new(kept, json_copy(exchange));
    }
    return kept;
}

static void survey(editor *self, const hpt_journal *journal)
{
    json_t *exchange, *made;
    size_t i, j;
    self->journal = journal;
    hpt_add_once(self->runs, json_stringn(journal->run, STEM_LENGTH));
    json_array_foreach (journal->exchanges, i, exchange) {
        const char *origin = hpt_json_text(exchange, "/origin");
        hpt_add_once(self->runs, json_stringn(hpt_json_text(exchange, "/run"), STEM_LENGTH));
        if (*origin)
            json_object_set_new(self->replacements, origin, json_string(NO_ORIGIN));
        json_array_foreach (json_object_get(exchange, "makes"), j, made)
            json_array_append(self->ids, json_object_get(made, "id"));
    }
}

static json_t *without_secrets(const editor *self, const json_t *value, bool was_sent)
{
    hpt_session *session = self->journal->session;
    json_auto_t *named = hpt_json_replace_all(value, self->replacements),
                *clean = was_sent ? hpt_session_redact_sent(session, named)
                                  : hpt_session_redact_theirs(session, named);
    return hpt_json_replace_all(clean, self->journal->secrets);
}

/* A secret that one response gives and a later request sends gets a name, so that it can be
 * followed. */
static void name_secrets(editor *self, const json_t *exchange, const char *sent)
{
    const json_t *response = json_object_get(exchange, "response");
    json_auto_t *leaves = response && json_object_get(exchange, "writes") &&
                                  hpt_json_fits(response, DEEPEST_RESPONSE, NULL)
                              ? hpt_json_leaves(response, "")
                              : NULL;
    const char *pointer;
    json_t *leaf;
    json_object_foreach (leaves, pointer, leaf) {
        const char *text = hpt_json_text(leaf, "");
        if (!hpt_is_distinctive(text) || !strstr(sent, text))
            continue;
        json_auto_t *named = hpt_json_replace_all(leaf, self->replacements),
                    *clean = without_secrets(self, leaf, false);
        if (!json_equal(named, clean))
            json_object_set_new(self->replacements, text,
                                json_sprintf("[secret %zu]", json_object_size(self->replacements)));
    }
}

static json_t *without_namespaces(const editor *self, const json_t *value)
{
    json_t *general = hpt_json_replace_all(value, self->journal->borrowed);
    for (size_t i = 0; i < MIN(json_array_size(self->runs), strlen(STAND_IN_LETTERS)); i++) {
        char stand_in[] = HPT_NAMESPACE;
        g_strdelimit(stand_in, "x", STAND_IN_LETTERS[i]);
        for (const char *last = "na"; *last; last++) {
            g_autofree char *real =
                g_strdup_printf("%s%c-", json_string_value(json_array_get(self->runs, i)), *last);
            json_auto_t *before = general;
            general = hpt_namespace_replace(before, real, stand_in);
        }
    }
    return general;
}

/* A body is kept as JSON only if that gives the same bytes again. */
static void decode_body(json_t *exchange)
{
    json_auto_t *bytes = json_incref(json_object_get(exchange, "body"));
    const char *text = json_string_value(bytes);
    size_t length = json_string_length(bytes);
    if (!bytes)
        return;
    json_object_del(exchange, "body");
    if (g_utf8_validate_len(text, length, NULL)) {
        json_auto_t *parsed = hpt_json_parse(text, length, NULL);
        g_autofree char *again = parsed ? hpt_json_dump(parsed) : NULL;
        bool is_json = again && g_str_equal(again, text);
        json_object_set(exchange, is_json ? "body" : "body_text", is_json ? parsed : bytes);
        return;
    }
    /* Each byte as one character, so that texts within it can be replaced. */
    g_autoptr(GString) wide = g_string_new(NULL);
    for (size_t i = 0; i < length; i++)
        g_string_append_unichar(wide, (guchar)text[i]);
    json_object_set_new(exchange, "body_bytes", json_stringn(wide->str, wide->len));
}

static json_t *telling_headers(json_t *headers)
{
    json_t *kept = json_object(), *value;
    const char *name;
    json_object_foreach (headers, name, value)
        if (!hpt_text_matches(DULL_HEADERS, name))
            json_object_set(kept, name, value);
    return kept;
}

/* The exchange (new) as it is saved. */
static json_t *edited(editor *self, json_t *exchange)
{
    static const char *const sent[] = {"path",       "headers", "body",       "body_text",
                                       "body_bytes", "makes",   "credential", "presets"};
    static const char *const shown[] = {"response_headers", "response", "response_text"};
    decode_body(exchange);
    /* Any other is the user's. */
    if (!json_object_get(self->replacements, hpt_json_text(exchange, "/credential")))
        json_object_del(exchange, "credential");
    json_auto_t *headers = telling_headers(json_object_get(exchange, "response_headers"));
    json_object_del(exchange, "response_headers");
    json_object_set(exchange, "response_headers", json_object_size(headers) ? headers : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sent); i++)
        json_object_set_new(exchange, sent[i],
                            without_secrets(self, json_object_get(exchange, sent[i]), true));
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        json_object_set_new(exchange, shown[i],
                            without_secrets(self, json_object_get(exchange, shown[i]), false));
    cut_response(self, exchange);
    json_auto_t *saved = json_object();
    g_auto(GStrv) keys = g_strsplit(SAVED_KEYS, " ", 0);
    for (char **key = keys; *key; key++)
        json_object_set(saved, *key, json_object_get(exchange, *key));
    return without_namespaces(self, saved);
}

static void name_all_secrets(editor *self, const json_t *by_step)
{
    g_autoptr(GString) sent = g_string_new(NULL);
    for (size_t step = json_array_size(by_step); step-- > 0;) {
        const json_t *exchanges = json_array_get(by_step, step);
        for (size_t i = json_array_size(exchanges); i-- > 0;) {
            const json_t *exchange = json_array_get(exchanges, i);
            g_autofree char *headers = hpt_json_dump(json_object_get(exchange, "headers"));
            name_secrets(self, exchange, sent->str);
            g_string_append_printf(sent, "%s %s %s %s ", hpt_json_text(exchange, "/path"),
                                   hpt_json_text(exchange, "/body"), headers ? headers : "",
                                   hpt_json_text(exchange, "/credential"));
        }
    }
}

void hpt_add_exchanges(json_t *steps, const hpt_sequence *sequence)
{
    json_auto_t *runs = json_array(), *ids = json_array(), *replacements = json_object(),
                *by_step = json_array();
    editor self = {NULL, runs, ids, replacements};
    for (int i = 0; i < sequence->count; i++)
        if (sequence->steps[i].journal)
            survey(&self, sequence->steps[i].journal);
    if (!self.journal)
        return;
    for (int i = 0; i < sequence->count; i++)
        json_array_append_new(by_step, sequence->steps[i].journal
                                           ? chosen(&self, sequence->steps[i].journal)
                                           : json_array());
    name_all_secrets(&self, by_step);
    bool has_login = false;
    for (int i = 0; i < sequence->count; i++) {
        json_t *step = json_array_get(steps, (size_t)i), *exchange;
        size_t at;
        json_array_foreach (json_array_get(by_step, (size_t)i), at, exchange) {
            if (has_login)
                json_object_del(exchange, "login");
            has_login |= json_object_get(exchange, "login") != NULL;
            json_array_append_new(hpt_array_under(step, "exchanges"), edited(&self, exchange));
        }
        if (json_object_get(step, "exchanges") && sequence->steps[i].journal->lag > 0)
            json_object_set_new(step, "lag", json_real(sequence->steps[i].journal->lag));
    }
}
