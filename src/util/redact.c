#include "util/redact.h"

#include "util/macros.h"

/* Most places in a text are ruled out by so many bytes. */
#define HEAD 3
#define SHORTEST_MIXED 8
#define SHORTEST_PLAIN 16

typedef struct secret {
    const char *stand_in;
    hpt_reach reach;
} secret;

typedef struct spelling {
    const char *text;
    size_t length;
    const secret *of;
} spelling;

struct hpt_redactor {
    GStringChunk *strings;
    GHashTable *secrets; /* by their text */
    GTree *spellings;
    GHashTable *heads;
};

static int in_order(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    const spelling *a = left, *b = right;
    int order = strncmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : HPT_COMPARE(a->length, b->length);
}

hpt_redactor *hpt_redactor_new(void)
{
    hpt_redactor self = {
        g_string_chunk_new(1024), g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        g_tree_new_full(in_order, NULL, g_free, NULL), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&self, sizeof self);
}

void hpt_redactor_free(hpt_redactor *redactor)
{
    g_tree_unref(redactor->spellings);
    g_hash_table_unref(redactor->heads);
    g_hash_table_unref(redactor->secrets);
    g_string_chunk_free(redactor->strings);
    g_free(redactor);
}

bool hpt_is_distinctive(const char *value)
{
    size_t length = strlen(value);
    return length >= SHORTEST_PLAIN ||
           (length >= SHORTEST_MIXED && value[strspn(value, HPT_LETTERS)] &&
            value[strspn(value, HPT_DIGITS)]);
}

static void *head_of(const char *text)
{
    guint head = 0;
    memcpy(&head, text, HEAD);
    return GUINT_TO_POINTER(head); /* NOLINT(performance-no-int-to-ptr) */
}

static void respell(GPtrArray *all, const char *text, const char *from, const char *to)
{
    GString *other = g_string_new(text);
    g_string_replace(other, from, to, 0);
    g_ptr_array_add(all, g_string_free(other, FALSE));
}

/* Inside a longer text it may start at any place of a group of three, and shares its ends. */
static void add_base64(GPtrArray *all, const char *text)
{
    g_ptr_array_add(all, g_base64_encode((const guchar *)text, strlen(text)));
    for (size_t offset = 0; offset < 3 && hpt_is_distinctive(text); offset++) {
        g_autofree char *padded = g_strdup_printf("%*s%s", (int)offset, "", text),
                        *encoded = g_base64_encode((const guchar *)padded, strlen(padded));
        size_t first = (offset * 4 + 2) / 3, end = strlen(padded) * 4 / 3;
        g_ptr_array_add(all, g_strndup(encoded + first, end - first));
    }
}

/* A JSON string (new) as Go writes it. */
static char *safe_in_html(const char *escaped)
{
    GString *safe = g_string_new(NULL);
    for (const char *at = escaped; *at; at++)
        g_string_append_printf(safe, strchr("<>&", *at) ? "\\u%04x" : "%c", *at);
    return g_string_free(safe, FALSE);
}

static void add_encodings(GPtrArray *all, const char *text)
{
    char *in_url = g_uri_escape_string(text, NULL, FALSE), *lower = g_strdup(in_url);
    for (char *at = strchr(lower, '%'); at; at = strchr(at + 1, '%')) {
        at[1] = g_ascii_tolower(at[1]);
        at[2] = g_ascii_tolower(at[2]);
    }
    g_ptr_array_add(all, in_url);
    g_ptr_array_add(all, lower);
    g_ptr_array_add(all, g_uri_escape_string(text, "!*'()", FALSE));
    respell(all, in_url, "%20", "+");
    respell(all, in_url, "%2F", "/");
    add_base64(all, text);

    json_auto_t *string = json_string(text);
    if (!string)
        return;
    char *in_html = g_markup_escape_text(text, -1);
    g_ptr_array_add(all, in_html);
    respell(all, in_html, "&apos;", "&#x27;");
    respell(all, in_html, "&apos;", "&#39;");
    for (int ascii = 0; ascii < 2; ascii++) {
        g_autofree char *quoted =
            json_dumps(string, JSON_ENCODE_ANY | (ascii ? JSON_ENSURE_ASCII : 0));
        char *escaped = g_strndup(quoted + 1, strlen(quoted) - 2);
        /* jansson writes the digits of \u in capitals, and most others do not. */
        for (char *at = strchr(escaped, '\\'); at; at = strchr(at + 2, '\\'))
            for (int i = 2; at[1] == 'u' && i < 6; i++)
                at[i] = g_ascii_tolower(at[i]);
        g_ptr_array_add(all, escaped);
        respell(all, escaped, "/", "\\/");
        g_ptr_array_add(all, safe_in_html(escaped));
    }
}

void hpt_redactor_add(hpt_redactor *redactor, const char *text, const char *stand_in,
                      hpt_reach reach)
{
    secret *known = g_hash_table_lookup(redactor->secrets, text);
    if (known && reach == HPT_REACH_NOWHERE && known->reach != HPT_REACH_ALWAYS)
        known->reach = reach;
    if (known || !*text)
        return;
    known = g_memdup2(&(secret){g_string_chunk_insert_const(redactor->strings, stand_in), reach},
                      sizeof *known);
    g_hash_table_insert(redactor->secrets, g_string_chunk_insert_const(redactor->strings, text),
                        known);

    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(all, reach == HPT_REACH_VALUE ? g_strconcat("\"", text, "\"", NULL)
                                                  : g_strdup(text));
    if (reach >= HPT_REACH_WORD)
        add_encodings(all, text);
    for (guint i = 0; reach != HPT_REACH_NOWHERE && i < all->len; i++) {
        spelling each = {all->pdata[i], strlen(all->pdata[i]), known};
        if (each.length < HEAD || g_tree_lookup_node(redactor->spellings, &each))
            continue;
        each.text = g_string_chunk_insert_const(redactor->strings, each.text);
        g_tree_insert(redactor->spellings, g_memdup2(&each, sizeof each), NULL);
        g_hash_table_add(redactor->heads, head_of(each.text));
    }
}

/* Whether a word may start here: after no letter or digit, or after an escape such as %20 or \n. */
static bool starts_word(const char *start, const char *at)
{
    return at == start || !g_ascii_isalnum(at[-1]) || (at - start >= 2 && at[-2] == '\\') ||
           (at - start >= 3 && at[-3] == '%');
}

/* Whether the `same` bytes that the text at `at` shares with a spelling give its secret away. */
static bool is_match(const spelling *self, const char *start, const char *at, size_t same)
{
    if (same < self->length)
        return same >= SHORTEST_MIXED && strncmp(at + same, "…", strlen("…")) == 0 &&
               self->of->reach >= HPT_REACH_TEXT;
    return self->of->reach != HPT_REACH_WORD ||
           (starts_word(start, at) && !g_ascii_isalnum(at[same]));
}

/*
 * The secret with the longest spelling that `rest` starts with, or NULL; `rest` is cut to it. That
 * spelling starts the last one that sorts no later, so each miss leaves a shorter text to look for.
 */
static const secret *find(const hpt_redactor *redactor, const char *start, spelling *rest,
                          hpt_reach least)
{
    while (rest->length >= HEAD && g_hash_table_contains(redactor->heads, head_of(rest->text))) {
        GTreeNode *after = g_tree_upper_bound(redactor->spellings, rest),
                  *node =
                      after ? g_tree_node_previous(after) : g_tree_node_last(redactor->spellings);
        const spelling *near = node ? g_tree_node_key(node) : NULL;
        size_t same = 0;
        while (near && same < MIN(near->length, rest->length) &&
               rest->text[same] == near->text[same])
            same++;
        rest->length = same;
        if (near && near->of->reach >= least && is_match(near, start, rest->text, same))
            return near->of;
        rest->length -= near && same == near->length;
    }
    return NULL;
}

static GString *redact_text(const hpt_redactor *redactor, const char *text, size_t length,
                            hpt_reach least)
{
    GString *out = g_string_sized_new(length);
    for (const char *at = text, *end = text + length; at < end;) {
        spelling rest = {at, (size_t)(end - at)};
        const secret *found = find(redactor, text, &rest, least);
        if (found)
            g_string_append_printf(out, found->reach == HPT_REACH_VALUE ? "\"%s\"" : "%s",
                                   found->stand_in);
        else
            g_string_append_c(out, *at);
        at += found ? rest.length : 1;
    }
    return out;
}

json_t *hpt_redact(const hpt_redactor *redactor, const json_t *value, hpt_reach least)
{
    if (json_is_string(value)) {
        const secret *whole = g_hash_table_lookup(redactor->secrets, json_string_value(value));
        if (whole && whole->reach >= least)
            return json_string(whole->stand_in);
        g_autoptr(GString) text =
            redact_text(redactor, json_string_value(value), json_string_length(value), least);
        return json_stringn_nocheck(text->str, text->len);
    }
    if (!g_hash_table_size(redactor->secrets) || (!json_is_array(value) && !json_is_object(value)))
        return hpt_json_ref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, hpt_redact(redactor, member, least));
    json_object_foreach ((json_t *)value, key, member) {
        g_autoptr(GString) new_key =
            redact_text(redactor, key, strlen(key), MAX(least, HPT_REACH_TEXT));
        json_object_set_new(copy, new_key->str, hpt_redact(redactor, member, least));
    }
    return copy;
}

json_t *hpt_redact_numbers(const hpt_redactor *redactor, const json_t *value)
{
    if (json_integer_value(value) >= HPT_SMALLEST_SECRET_NUMBER) {
        g_autofree char *digits = hpt_json_dump(value);
        const secret *known = g_hash_table_lookup(redactor->secrets, digits);
        if (known && known->reach != HPT_REACH_NOWHERE)
            return json_string(known->stand_in);
    }
    if (!json_is_array(value) && !json_is_object(value))
        return hpt_json_ref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, hpt_redact_numbers(redactor, member));
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, hpt_redact_numbers(redactor, member));
    return copy;
}
