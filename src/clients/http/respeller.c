#include "clients/http/respeller.h"

#include "clients/http/places.h"
#include "clients/http/vocabulary.h"
#include "util/json_edit.h"
#include "util/likeness.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_TOKENS 300
#define LEAST_LIKENESS 0.75

typedef struct respeller {
    const hpt_clues *clues;
    const hpt_translation *translation;
    json_t *tokens; /* the names in the refusal */
    json_t *styles; /* ours to theirs */
    json_t *places;
    bool is_testable;
} respeller;

const char *hpt_live_key(const hpt_translation *translation, const json_t *places,
                         const hpt_outline *part)
{
    const char *place = json_string_value(json_object_get(places, part->place)),
               *given = json_string_value(json_object_get(translation->fields, part->name));
    return place ? hpt_place_key(place) : given ? given : part->name;
}

char *hpt_word_key(const hpt_outline *part, const char *word)
{
    return g_strconcat(part->place, "=", word, NULL);
}

static json_t *tokens_in(const char *text)
{
    json_t *tokens = json_array();
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(hpt_regex("(?<!\\\\)[A-Z_][A-Z0-9_-]*"), text, 0, &match);
    for (int i = 0; i < MOST_TOKENS && g_match_info_matches(match); i++) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        hpt_add_once(tokens, json_string(token));
        g_match_info_next(match, NULL);
    }
    return tokens;
}

/* A token (borrowed) that spells the name in another way than `sent` does, or NULL. */
static const char *other_spelling(const json_t *tokens, const char *name, const char *sent)
{
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const char *token = json_string_value(json_array_get(tokens, i));
        if (hpt_names_agree(token, name) && !g_str_equal(token, sent))
            return token;
    }
    return NULL;
}

/* The one token (borrowed) of several words that is like a field's name and no other field's. */
static const char *other_name(const respeller *self, const hpt_outline *holder,
                              const hpt_outline *part, const char *sent)
{
    const char *found = NULL;
    for (size_t i = 0; i < json_array_size(self->tokens); i++) {
        const char *token = json_string_value(json_array_get(self->tokens, i));
        if (g_str_equal(token, sent) || hpt_outline_field(holder, token) ||
            g_str_equal(hpt_name_style(token), "plain") ||
            hpt_name_likeness(part->name, token, NULL) < LEAST_LIKENESS)
            continue;
        if (found)
            return NULL;
        found = token;
    }
    return found;
}

/* The name (borrowed) that the refusal has for a field, or NULL. */
static const char *name_asked_for(respeller *self, const hpt_outline *holder,
                                  const hpt_outline *part, const char *sent)
{
    const char *token = other_spelling(self->tokens, part->name, sent);
    /* One word with a capital may only be the start of a sentence. */
    if (token && !g_str_equal(hpt_name_style(part->name), "plain"))
        json_object_set_new(self->styles, hpt_name_style(part->name),
                            json_string(hpt_name_style(token)));
    return token || !part->required ? token : other_name(self, holder, part, sent);
}

/* The name (new) that a field would have in the service's manner, or NULL. */
static char *likely_name(const respeller *self, const hpt_outline *part, const char *sent)
{
    const char *style = hpt_name_style(part->name);
    if (!g_str_equal(sent, part->name))
        return self->clues->is_blind ? g_strdup(part->name) : NULL;
    if (self->clues->is_blind)
        return hpt_name_restyle(part->name, g_str_equal(style, "snake") ? "camel" : "snake");
    const json_t *shown = json_object_get(self->clues->route->service->usage.names, part->name),
                 *other = json_object_get(self->styles, style);
    return shown   ? g_strdup(json_string_value(shown))
           : other ? hpt_name_restyle(part->name, json_string_value(other))
                   : NULL;
}

static bool is_disowned(const respeller *self, const char *sent)
{
    return g_strcmp0(hpt_agreeing_name(self->tokens, sent), sent) == 0 &&
           hpt_text_matches(HPT_DISOWNS_PATTERN, self->clues->refusal);
}

/* A part, with its live place so far and from now on. */
typedef struct site {
    const hpt_outline *part;
    const char *before, *after;
    bool may_go_unread; /* it lies in an optional field that gets another name */
} site;

/* The new name (new) of a field, or NULL if it keeps the one that it has. */
static char *new_name(respeller *self, const site *holder, const hpt_outline *part)
{
    const hpt_translation *translation = self->translation;
    if (!*holder->part->place || *part->name == '*' ||
        json_object_get(translation->settled_in_requests, part->place) ||
        json_object_get(translation->fields, part->name) ||
        (self->clues->keeps_required && part->required && !holder->may_go_unread))
        return NULL;
    const char *sent = hpt_live_key(translation, self->clues->form->places, part),
               *asked = name_asked_for(self, holder->part, part, sent);
    g_autofree char *name = asked ? g_strdup(asked) : likely_name(self, part, sent);
    if (!name || g_str_equal(name, sent))
        return NULL;
    json_auto_t *values = hpt_places_find(self->clues->arguments, part->place);
    bool is_needed = part->required && (asked || !holder->may_go_unread);
    self->is_testable |= json_array_size(values) && (is_needed || is_disowned(self, sent));
    return g_steal_pointer(&name);
}

static void respell_within(respeller *self, const site *holder);

static void respell(respeller *self, const site *holder, const hpt_outline *part)
{
    const char *key = hpt_live_key(self->translation, NULL, part),
               *known = json_string_value(json_object_get(self->clues->form->places, part->place));
    g_autofree char *before = known ? g_strdup(known) : hpt_pointer_below(holder->before, key),
                    *usual = hpt_pointer_below(holder->after, key);
    const char *rest =
        hpt_json_pointer_within(before, holder->before) ? before + strlen(holder->before) : NULL;
    bool is_member = rest && *rest && !strchr(rest + 1, '/');
    g_autofree char *name = is_member ? new_name(self, holder, part) : NULL;
    g_autofree char *after = name   ? hpt_pointer_below(holder->after, name)
                             : rest ? g_strconcat(holder->after, rest, NULL)
                                    : g_strdup(before);
    /* Where it was elsewhere, it says so that it no longer is. */
    if (known || !g_str_equal(after, usual))
        json_object_set_new(self->places, part->place, json_string(after));
    respell_within(
        self, &(site){part, before, after, holder->may_go_unread || (name && !part->required)});
}

static void respell_within(respeller *self, const site *holder)
{
    for (guint i = 0; i < holder->part->fields->len; i++)
        respell(self, holder, holder->part->fields->pdata[i]);
    if (holder->part->element)
        respell(self, holder, holder->part->element);
}

hpt_form hpt_respell_names(const hpt_clues *clues, bool *is_testable)
{
    bool names_a_field = !clues->is_blind &&
                         hpt_text_matches(HPT_ASKS_PATTERN "|" HPT_DISOWNS_PATTERN, clues->refusal);
    json_auto_t *tokens = tokens_in(names_a_field ? clues->refusal : ""),
                *styles = json_copy(clues->route->service->usage.styles);
    respeller self = {clues, clues->route->translation, tokens, styles};
    /* The first pass finds the styles of the names in the refusal, for the other fields. */
    for (int pass = 0; pass < 2; pass++) {
        json_decref(self.places);
        self.places = json_copy(clues->form->places);
        self.is_testable = false;
        respell_within(&self, &(site){self.translation->request_outline, "", ""});
    }
    *is_testable = self.is_testable;
    return (hpt_form){self.places, json_incref(clues->form->words)};
}

static const char *word_in_form(const hpt_form *form, const hpt_outline *part, const char *ours)
{
    const json_t *theirs = json_object_get(json_object_get(form->words, part->name), ours);
    return json_is_string(theirs) ? json_string_value(theirs) : ours;
}

/* A map (new) from a part's choices to the words that the refusal offers for them. */
static json_t *words_offered(const hpt_clues *clues, const hpt_outline *part, const json_t *tokens)
{
    json_t *words = json_object();
    for (size_t i = 0; i < json_array_size(part->choices); i++) {
        const char *ours = hpt_json_text(json_array_get(part->choices, i), "");
        hpt_set_text(words, ours,
                     other_spelling(tokens, ours, word_in_form(clues->form, part, ours)));
    }
    /* One alone may be there by chance. */
    if (json_object_size(words) < 2)
        json_object_clear(words);
    return words;
}

/* The same for the words of the answers. If one is ours in another case, all are taken to be. */
static json_t *words_shown(const hpt_clues *clues, const hpt_outline *part)
{
    json_t *words = json_object();
    char *(*recase)(const char *, gssize) = NULL;
    for (size_t i = 0; i < json_array_size(part->choices); i++) {
        const char *ours = hpt_json_text(json_array_get(part->choices, i), "");
        json_auto_t *all = hpt_words_for(clues->route, part->name, ours);
        const char *theirs = json_string_value(json_array_get(all, 0));
        hpt_set_text(words, ours, theirs);
        if (theirs && !g_str_equal(theirs, ours) && g_ascii_strcasecmp(theirs, ours) == 0)
            recase = g_ascii_isupper(*theirs) ? g_ascii_strup : g_ascii_strdown;
    }
    for (size_t i = 0; recase && i < json_array_size(part->choices); i++) {
        const char *ours = hpt_json_text(json_array_get(part->choices, i), "");
        g_autofree char *theirs = *ours && !json_object_get(words, ours) ? recase(ours, -1) : NULL;
        hpt_set_text(words, ours, theirs);
    }
    return words;
}

hpt_form hpt_respell_words(const hpt_clues *clues, bool *is_testable)
{
    const hpt_translation *translation = clues->route->translation;
    hpt_form form = {json_incref(clues->form->places), json_deep_copy(clues->form->words)};
    json_auto_t *tokens = tokens_in(clues->refusal);
    g_autoptr(GPtrArray) parts = hpt_outline_parts(translation->request_outline);
    *is_testable = false;
    for (guint i = 0; i < parts->len; i++) {
        const hpt_outline *part = parts->pdata[i];
        json_auto_t *offered = words_offered(clues, part, tokens),
                    *words =
                        json_object_size(offered) ? json_incref(offered) : words_shown(clues, part),
                    *sent = hpt_places_find(clues->arguments, part->place);
        const char *ours;
        json_t *theirs;
        json_object_foreach (words, ours, theirs) {
            g_autofree char *key = hpt_word_key(part, ours);
            if (json_object_get(translation->settled_in_requests, key) ||
                json_object_get(translation->states, ours) ||
                hpt_text_is(theirs, "", word_in_form(clues->form, part, ours)))
                continue;
            json_object_set(hpt_object_under(form.words, part->name), ours, theirs);
            *is_testable |= hpt_agreeing_name(sent, ours) != NULL;
        }
    }
    return form;
}
