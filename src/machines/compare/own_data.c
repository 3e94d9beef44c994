#include "machines/compare/own_data.h"

#include "clients/http/response.h"
#include "machines/compare/nouns.h"
#include "resources/ownership/entry.h"
#include "resources/requests/paging.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MARK "xxxxxxx"
/* A namespace's letters are these and one more, which tells its names from its arguments. */
#define LETTERS_AT (sizeof "hpt-" - 1)
#define LETTERS (sizeof MARK - 2)
/* What may stand just before a base path: nothing, punctuation, or a host with a port. */
#define BEFORE_BASE_PATH "(^|[\\s\"'<(=]|\\{url\\}|://[^/\\s]+:\\d+)$"

typedef struct mover {
    const hpt_whereabouts *where;
    char *origin;
    const char *base_path;
} mover;

static void mark_namespace(GString *text, const char *namespace)
{
    char letters[LETTERS + 1];
    g_strlcpy(letters, namespace + LETTERS_AT, sizeof letters);
    for (char *at = text->str; (at = strcasestr(at, letters)); at += LETTERS) {
        char last = g_ascii_tolower(at[LETTERS]);
        /* Names with any other last letter are of instances that no step made. */
        if (last == 'a' || last == 'n')
            memset(at, g_ascii_isupper(at[LETTERS]) ? 'X' : 'x', LETTERS + 1);
    }
}

static void drop_base_path(GString *text, const char *base_path)
{
    size_t length = strlen(base_path);
    for (const char *at = text->str; (at = strstr(at, base_path));) {
        size_t place = (size_t)(at - text->str), from = place - MIN(place, 100);
        g_autofree char *before = g_utf8_make_valid(text->str + from, (gssize)(place - from));
        bool is_base = strchr("/?#", at[length]) && hpt_text_matches(BEFORE_BASE_PATH, before);
        if (is_base)
            g_string_erase(text, (gssize)place, (gssize)length);
        at = text->str + place + (place < text->len);
    }
}

static void replace(GString **text, const char *from, const char *to)
{
    if (!strstr((*text)->str, from))
        return;
    g_autoptr(GString) before = *text;
    *text = hpt_text_replace(before->str, before->len, from, to);
}

static GString *moved_text(const mover *self, const char *bytes, size_t length)
{
    GString *text = g_string_new_len(bytes, (gssize)length);
    const char *from;
    json_t *to;
    json_object_foreach ((json_t *)self->where->borrowed, from, to)
        replace(&text, from, json_string_value(to));
    json_object_foreach ((json_t *)self->where->namespaces, from, to)
        mark_namespace(text, from);
    if (self->origin)
        replace(&text, self->origin, HPT_ORIGIN);
    if (self->base_path)
        drop_base_path(text, self->base_path);
    return text;
}

static json_t *moved(const mover *self, const json_t *value)
{
    if (json_is_string(value)) {
        g_autoptr(GString) text =
            moved_text(self, json_string_value(value), json_string_length(value));
        return json_stringn_nocheck(text->str, text->len);
    }
    if (!json_is_object(value) && !json_is_array(value))
        return hpt_json_ref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, moved(self, member));
    json_object_foreach ((json_t *)value, key, member) {
        g_autoptr(GString) text = moved_text(self, key, strlen(key));
        json_object_set_new_nocheck(copy, text->str, moved(self, member));
    }
    return copy;
}

json_t *hpt_placeless(const json_t *value, const hpt_whereabouts *where)
{
    const char *host = where->url ? strstr(where->url, "://") : NULL,
               *base_path = host ? strchr(host + strlen("://"), '/') : NULL;
    g_autofree char *origin =
        base_path ? g_strndup(where->url, (size_t)(base_path - where->url)) : g_strdup(where->url);
    return moved(&(mover){where, origin, base_path}, value);
}

bool hpt_is_marked_text(const char *text)
{
    return strcasestr(text, MARK) && strcasestr(text, "hpt");
}

static bool has_text(const json_t *value, bool (*test)(const char *text))
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        if (has_text(member, test))
            return true;
    json_object_foreach ((json_t *)value, key, member)
        if (test(key) || has_text(member, test))
            return true;
    return json_is_string(value) && test(json_string_value(value));
}

bool hpt_is_marked(const json_t *value)
{
    return has_text(value, hpt_is_marked_text);
}

json_t *hpt_own_id(const json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (strlen(key) <= strlen("identifier") && hpt_json_is_id(member) && hpt_key_is_own_id(key))
            return member;
    return NULL;
}

const char *hpt_name_of_id_in(const json_t *ids, const json_t *id, const char *name)
{
    const char *found = NULL, *label;
    json_t *each;
    json_object_foreach (hpt_json_is_id(id) ? (json_t *)ids : NULL, label, each) {
        bool is_same =
            json_typeof(each) == json_typeof(id) ? json_equal(each, id) : hpt_same_id(each, id);
        if (is_same && (!name || hpt_id_is_unique(id) || hpt_names_bundle(name, label)))
            found = label;
    }
    return found;
}

const char *hpt_name_of_id(const json_t *ids, const json_t *id)
{
    return hpt_name_of_id_in(ids, id, NULL);
}

typedef struct sifter {
    const json_t *ids;
    const char *operation;
} sifter;

static bool has_our_id(const sifter *self, const json_t *row)
{
    const json_t *id = json_is_object(row) ? hpt_own_id(row) : row;
    if (id)
        return hpt_name_of_id_in(self->ids, id, self->operation);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)row, key, member)
        if (json_is_object(member)
                ? hpt_name_among(key, HPT_WORDS_HOLDER) && has_our_id(self, member)
                : hpt_name_of_id_in(self->ids, member, self->operation) &&
                      (hpt_key_is_id(key) || hpt_name_among(key, HPT_WORDS_ITEM_KEY " code")))
            return true;
    return false;
}

static bool is_of_some_run(const char *text)
{
    return strstr(text, "hpt-");
}

static bool is_ours_itself(const json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (json_is_string(member) && hpt_is_marked(member))
            return true;
    return false;
}

/* What lies under an instance of ours is taken for ours, unless another run has made it. */
static void sift(const sifter *self, json_t *value, bool is_shared)
{
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach (value, key, member)
        if (!hpt_is_marked_text(key) && !is_ours_itself(member))
            sift(self, member, is_shared);
    if (!json_is_array(value))
        return;
    json_auto_t *ours = json_array();
    json_array_foreach (value, i, member)
        if (hpt_is_marked(member) || (!is_shared && !has_text(member, is_of_some_run)) ||
            has_our_id(self, member))
            json_array_append(ours, member);
    json_array_clear(value);
    json_array_extend(value, ours);
}

/* Whether one page says, or its length suggests, that others follow. */
static bool hints_at_more(const json_t *value, json_int_t length)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if ((hpt_name_among(key, HPT_WORDS_NEXT_PAGE " " HPT_WORDS_HAS_MORE " link") &&
             !hpt_is_empty(member)) ||
            (json_integer_value(member) > length && hpt_name_has(key, HPT_WORDS_COUNT)) ||
            hints_at_more(member, length))
            return true;
    return false;
}

static bool is_full_page(const hpt_recorded *exchange)
{
    static const json_int_t usual[] = {10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000};
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(exchange->request, "query"), key, value)
        if (hpt_name_among(key, HPT_WORDS_PAGE_SIZE " " HPT_WORDS_OFFSET " " HPT_WORDS_PAGE_NUMBER
                                                    " " HPT_WORDS_CURSOR))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (exchange->length == usual[i])
            return true;
    return hints_at_more(exchange->response, exchange->length);
}

static void read_path(hpt_recorded *exchange, const json_t *ids)
{
    bool names_ours = false;
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(exchange->request, "path"), name, value) {
        const char *label = hpt_name_of_id(ids, value);
        /* An account or a project that the user gave has an entry in `ids` too. */
        bool is_ours = hpt_is_marked(value) || (label && *label != '{');
        exchange->names_others |= !is_ours && !label;
        names_ours |= is_ours;
    }
    exchange->names_others &= !names_ours;
    exchange->is_shared = !names_ours && !exchange->writes;
}

void hpt_keep_own_data(hpt_recorded *exchange, const json_t *ids, bool is_walk)
{
    read_path(exchange, ids);
    if (exchange->writes || !hpt_is_2xx(hpt_status(exchange->response))) {
        exchange->is_shared = false;
        return;
    }
    json_t *body = json_object_get(exchange->response, "body"), *items = hpt_first_array(body);
    exchange->is_list = json_is_array(items) &&
                        (is_walk || items == body ||
                         (!g_str_has_suffix(exchange->operation, "}") && !hpt_own_id(body) &&
                          (!json_array_size(items) || json_is_object(json_array_get(items, 0)))));
    if (!exchange->is_list && !exchange->is_shared)
        return;
    exchange->length = exchange->is_list ? (json_int_t)json_array_size(items) : 0;
    if (!is_walk) {
        exchange->page_length = exchange->length;
        exchange->may_be_cut = exchange->is_list && is_full_page(exchange);
    }
    sift(&(sifter){ids, exchange->operation}, body, exchange->is_shared);
    if (exchange->is_list)
        exchange->others = exchange->length - (json_int_t)json_array_size(items);
}
