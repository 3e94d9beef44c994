#include "machines/compare/pairing.h"

#include "machines/compare/nouns.h"
#include "machines/compare/own_data.h"
#include "machines/compare/times.h"
#include "resources/ownership/entry.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <math.h>

/* How far one run may be ahead of the other at some step, in seconds. */
#define SLACK 600
/* A shorter id may be part of any text by chance. */
#define TELLING_LENGTH 6
#define LONGEST_TOKENISED 65536

#define UUID "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
#define ORIGIN "\\{url\\}|[a-z][a-z0-9+]{1,9}://[^/\\s\"'<>?#]+"
#define TOKEN "(?s)(" ORIGIN ")|(" UUID ")|(" HPT_TIME_IN_TEXT ")|(\\d++(?![a-z]))|[a-z0-9]+|."

/* The groups of TOKEN. */
typedef enum token_kind {
    PLAIN,
    IS_ORIGIN,
    IS_UUID,
    IS_TIME,
    IS_NUMBER,
} token_kind;

static void add_to_set(json_t *set, const json_t *value)
{
    g_autofree char *text = hpt_json_scalar_text(value);
    json_object_set_nocheck(set, text, json_true());
}

static bool is_in_set(const json_t *set, const json_t *value)
{
    g_autofree char *text = set && value ? hpt_json_scalar_text(value) : NULL;
    return text && json_object_get(set, text);
}

static void note_sent(hpt_pairing *self, const char *key, const json_t *value)
{
    json_t *under = hpt_object_under(self->sent, key), *member;
    size_t i;
    json_array_foreach (value, i, member)
        note_sent(self, key, member);
    const char *name;
    json_object_foreach ((json_t *)value, name, member)
        note_sent(self, name, member);
    if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value))
        return;
    add_to_set(under, value);
    add_to_set(self->texts, value);
    hpt_moment moment = hpt_moment_of(value, key, self->reference->began);
    if (moment.form)
        g_array_append_val(self->times, moment.seconds);
}

void hpt_pairing_init(hpt_pairing *pairing, const hpt_transcript *reference,
                      const hpt_transcript *target)
{
    *pairing = (hpt_pairing){reference,
                             target,
                             json_object(),
                             json_object(),
                             json_object(),
                             g_array_new(FALSE, FALSE, sizeof(double)),
                             {hpt_clock_of(reference), hpt_clock_of(target)}};
    const char *name;
    json_t *id;
    json_object_foreach (reference->ids, name, id)
        hpt_pair(pairing, id, json_object_get(target->ids, name));
    for (guint at = 0; at < reference->steps->len; at++)
        HPT_EACH_RECORDED (HPT_STEP_AT(reference, at), each)
            if (each->writes)
                note_sent(pairing, "", json_object_get(each->request, "body"));
}

void hpt_pairing_clear(hpt_pairing *pairing)
{
    json_decref(pairing->pairs);
    json_decref(pairing->sent);
    json_decref(pairing->texts);
    g_array_unref(pairing->times);
}

void hpt_pair(hpt_pairing *pairing, const json_t *expected, const json_t *observed)
{
    g_autofree char *text =
        expected && observed && !pairing->is_trying ? hpt_json_scalar_text(expected) : NULL;
    if (text && *text)
        add_to_set(hpt_object_under(pairing->pairs, text), observed);
}

bool hpt_are_paired(const hpt_pairing *pairing, const json_t *expected, const json_t *observed)
{
    g_autofree char *text = expected ? hpt_json_scalar_text(expected) : NULL;
    return text && is_in_set(json_object_get(pairing->pairs, text), observed);
}

bool hpt_pairing_sent(const hpt_pairing *pairing, const char *key, const json_t *value)
{
    return is_in_set(key ? json_object_get(pairing->sent, key) : pairing->texts, value);
}

/* Two ids that are no pair yet become one, unless either is that of something else of the run's. */
static bool may_pair(hpt_pairing *self, const char *key, const json_t *a, const json_t *b)
{
    const json_t *ours = self->reference->ids, *theirs = self->target->ids;
    if ((hpt_name_of_id(ours, a) && hpt_name_of_id(theirs, b)) || hpt_name_of_id_in(ours, a, key) ||
        hpt_name_of_id_in(theirs, b, key))
        return false;
    hpt_pair(self, a, b);
    return true;
}

/* A word such as "free" is a choice, whatever its key is called. */
static bool looks_like_id(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? (strpbrk(text, HPT_DIGITS) || hpt_id_is_unique(value)) && !strchr(text, ' ') &&
                      !hpt_is_marked_text(text)
                : hpt_json_is_id(value);
}

static bool is_near_a_sent_time(const hpt_pairing *self, hpt_moment moment)
{
    for (guint i = 0; i < self->times->len; i++)
        if (fabs(g_array_index(self->times, double, i) - moment.seconds) < HPT_DAY &&
            fabs(moment.seconds - self->clocks[0]) > SLACK)
            return true;
    return false;
}

/* A time that follows from the clock, such as an expiry, is as far from it on both sides. */
static hpt_sameness sameness_of_times(const hpt_pairing *self, const char *key, hpt_moment a,
                                      hpt_moment b)
{
    if (a.form != b.form)
        return HPT_OTHER_FORM;
    if (is_near_a_sent_time(self, a))
        return HPT_OTHER_VALUE;
    double apart = a.seconds - b.seconds, gap = self->clocks[0] - self->clocks[1],
           by_our_clock = self->reference->began - self->target->began;
    if (a.form == HPT_TIME_DATE)
        return fabs(gap) > SLACK && fabs(apart - gap) < HPT_DAY ? HPT_SAME : HPT_OTHER_VALUE;
    bool is_now = fabs(a.seconds - self->reference->began) < SLACK ||
                  fabs(b.seconds - self->target->began) < SLACK;
    /* With no stamp to go by, one clock may be wrong by any amount. */
    bool has_no_clock =
        self->clocks[0] == self->reference->began && self->clocks[1] == self->target->began;
    return hpt_key_is_stamp(key) || fabs(apart - gap) < SLACK ||
                   fabs(apart - by_our_clock) < SLACK || (is_now && has_no_clock)
               ? HPT_SAME
               : HPT_OTHER_VALUE;
}

typedef struct tokens {
    GMatchInfo *match;
    const char *text;
    int start;
    token_kind kind;
    json_t *value;
} tokens;

static void tokens_clear(tokens *self)
{
    g_match_info_free(self->match);
    json_decref(self->value);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tokens, tokens_clear)

static bool next_token(tokens *self)
{
    int end;
    if (!(self->match ? g_match_info_next(self->match, NULL)
                      : g_regex_match(hpt_regex(TOKEN), self->text, 0, &self->match)))
        return false;
    g_match_info_fetch_pos(self->match, 0, &self->start, &end);
    self->kind = (token_kind)(g_match_info_get_match_count(self->match) - 1);
    json_decref(self->value);
    self->value = json_stringn_nocheck(self->text + self->start, (size_t)(end - self->start));
    return true;
}

static bool follows_slash(const tokens *self)
{
    return self->start && self->text[self->start - 1] == '/';
}

/* A parser's complaint counts the characters of the request, and with them those of its ids. */
static bool is_position(const tokens *self)
{
    int from = MAX(self->start - (int)sizeof "character ", 0);
    g_autofree char *before = g_utf8_make_valid(self->text + from, self->start - from);
    return hpt_text_matches(HPT_BEFORE_POSITION_PATTERN, before);
}

static bool is_same_token(hpt_pairing *self, const tokens *a, const tokens *b)
{
    if (json_equal(a->value, b->value) || hpt_are_paired(self, a->value, b->value))
        return true;
    if (a->kind != b->kind || (a->kind != IS_NUMBER && hpt_pairing_sent(self, NULL, a->value)))
        return false;
    if (a->kind == IS_NUMBER && is_position(a))
        return true;
    bool is_id = a->kind == IS_UUID || (a->kind == IS_NUMBER && follows_slash(a) &&
                                        hpt_text_matches("^/|" ORIGIN, a->text));
    return is_id ? may_pair(self, "", a->value, b->value)
                 : a->kind == IS_ORIGIN || a->kind == IS_TIME;
}

/* The reference's text (new) with the target's ids for those of its own that are of many tokens. */
static GString *with_partners(const hpt_pairing *self, const char *expected, const char *observed)
{
    GString *text = g_string_new(expected);
    const char *id, *partner;
    json_t *partners, *unused;
    json_object_foreach (self->pairs, id, partners)
        json_object_foreach (strlen(id) >= TELLING_LENGTH && strstr(text->str, id) ? partners
                                                                                   : NULL,
                             partner, unused)
            if (strstr(observed, partner))
                g_string_replace(text, id, partner, 0);
    return text;
}

static bool is_same_text(hpt_pairing *self, const json_t *expected, const json_t *observed)
{
    const char *left = json_string_value(expected), *right = json_string_value(observed);
    if (strlen(left) != json_string_length(expected) || strlen(left) > LONGEST_TOKENISED ||
        strlen(right) != json_string_length(observed))
        return false;
    g_autoptr(GString) nearer = with_partners(self, left, right);
    g_auto(tokens) a = {.text = nearer->str}, b = {.text = right};
    for (;;) {
        bool has_a = next_token(&a), has_b = next_token(&b);
        if (!has_a || !has_b || !is_same_token(self, &a, &b))
            return !has_a && !has_b;
    }
}

hpt_sameness hpt_sameness_of(hpt_pairing *pairing, const char *key, const json_t *expected,
                             const json_t *observed)
{
    if (hpt_json_equal(expected, observed) || hpt_are_paired(pairing, expected, observed))
        return HPT_SAME;
    /* A default may well be what the run has sent in some other field. */
    const char *under = json_string_length(expected) >= TELLING_LENGTH ? NULL : key;
    if (hpt_pairing_sent(pairing, under, expected) || hpt_pairing_sent(pairing, key, observed))
        return HPT_OTHER_VALUE;
    hpt_moment a = hpt_moment_of(expected, key, pairing->reference->began),
               b = hpt_moment_of(observed, key, pairing->target->began);
    if (hpt_key_is_id(key) && looks_like_id(expected) && looks_like_id(observed))
        return may_pair(pairing, key, expected, observed) ? HPT_SAME : HPT_OTHER_VALUE;
    if (a.form && b.form)
        return sameness_of_times(pairing, key, a, b);
    if (json_is_string(expected) && hpt_name_has(key, "etag")) {
        hpt_pair(pairing, expected, observed);
        return HPT_SAME;
    }
    if (!json_object_get(pairing->sent, key) && hpt_text_matches(HPT_MEASURED_PATTERN, key))
        return HPT_SAME;
    if (json_is_string(expected) && is_same_text(pairing, expected, observed))
        return HPT_SAME;
    bool has_digits = strpbrk(hpt_json_text(a.form ? observed : expected, ""), HPT_DIGITS);
    return (a.form || b.form) && has_digits ? HPT_OTHER_FORM : HPT_OTHER_VALUE;
}

static const char *label_for(const json_t *ids, const json_t *id, const char *name)
{
    const char *label = hpt_name_of_id_in(ids, id, name);
    return label ? label : hpt_name_of_id(ids, id);
}

static json_t *relabelled_text(const hpt_transcript *side, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text), shown = g_string_new(NULL);
    const char *label;
    json_t *id;
    json_object_foreach (side->ids, label, id) {
        g_autofree char *stand_in = g_strconcat("<", label, ">", NULL);
        if (json_string_length(id) >= TELLING_LENGTH && !hpt_is_marked(id))
            g_string_replace(plain, json_string_value(id), stand_in, 0);
    }
    g_auto(tokens) each = {.text = plain->str};
    while (next_token(&each)) {
        /* A number is an id in a path, or where the text names what it is the id of. */
        label = each.kind != IS_NUMBER ? NULL
                : follows_slash(&each) ? label_for(side->ids, each.value, shown->str)
                                       : hpt_name_of_id_in(side->ids, each.value, text);
        label = each.kind == IS_UUID ? "id" : each.kind == IS_TIME ? "time" : label;
        g_string_append_printf(shown, label ? "<%s>" : "%s",
                               label ? label : json_string_value(each.value));
    }
    return json_stringn_nocheck(shown->str, shown->len);
}

json_t *hpt_relabelled(const hpt_pairing *pairing, const hpt_transcript *side, const char *noun,
                       const char *key, const json_t *value)
{
    if (json_is_object(value) || json_is_array(value)) {
        json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
        const char *name;
        size_t i;
        json_array_foreach (value, i, member)
            json_array_append_new(copy, hpt_relabelled(pairing, side, noun, key, member));
        json_object_foreach ((json_t *)value, name, member)
            json_object_set_new(
                copy, name, hpt_relabelled(pairing, side, hpt_noun_below(noun, key), name, member));
        return copy;
    }
    if (!value || (hpt_is_marked(value) && hpt_name_of_id(side->ids, value)))
        return hpt_json_ref(value);
    bool is_id = hpt_key_is_id(key) && looks_like_id(value);
    const char *label = is_id ? label_for(side->ids, value, hpt_key_is_own_id(key) ? noun : key)
                              : hpt_name_of_id_in(side->ids, value, key);
    if (label)
        return json_sprintf("<%s>", label);
    if (hpt_pairing_sent(pairing, json_is_string(value) ? NULL : key, value))
        return hpt_json_ref(value);
    hpt_moment moment = hpt_moment_of(value, key, side->began);
    if (is_id || (moment.form > HPT_TIME_DATE && !is_near_a_sent_time(pairing, moment)))
        return json_string(is_id ? "<id>" : "<time>");
    if (json_is_string(value) && hpt_name_has(key, "etag"))
        return json_string("<tag>");
    size_t length = json_string_length(value);
    return length && length < LONGEST_TOKENISED && !moment.form &&
                   length == strlen(json_string_value(value))
               ? relabelled_text(side, json_string_value(value))
               : hpt_json_ref(value);
}
