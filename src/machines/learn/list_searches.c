#include "machines/learn/list_searches.h"

#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* An index gets so many pauses to catch up. */
#define PAUSES 4
#define PAUSE (G_USEC_PER_SEC / 2)

typedef struct inquiry {
    hpt_list_study *study;
    const hpt_list_option *option;
    json_t *fields;    /* in which it has found a word */
    size_t word;       /* the first of those words */
    bool ignores_case; /* it has found one in another case */
    bool is_empty;     /* some search was accepted, and found nothing */
} inquiry;

/* Takes the text. */
static json_t *ask(const inquiry *self, json_t *text)
{
    json_auto_t *taken = text;
    return hpt_list_study_ask(self->study, json_pack("{s:O}", self->option->name, taken));
}

/* Whether a search for a field's word finds rows that have it, and no other. */
static bool finds(inquiry *self, const char *field, size_t index, hpt_case_style style)
{
    json_auto_t *word = hpt_list_word(index, style), *found = ask(self, json_incref(word));
    bool ignores_case = false;
    json_t *row;
    size_t i;
    self->is_empty |= found && !json_array_size(found);
    json_array_foreach (found, i, row) {
        const char *text = hpt_json_text(hpt_field_value(row, field), "");
        if (!strcasestr(text, json_string_value(word)))
            return false;
        ignores_case |= !strstr(text, json_string_value(word));
    }
    self->ignores_case |= ignores_case;
    return json_array_size(found);
}

static bool is_named_for(const hpt_list_option *option, const char *field)
{
    g_autofree char *stem = hpt_name_stem(option->name), *its = hpt_name_stem(field);
    return *stem && g_str_equal(stem, its);
}

/* Looks in the fields that are not yet known to be searched. Returns whether it gained one. */
static bool look(inquiry *self, const json_t *candidates)
{
    size_t before = json_array_size(self->fields);
    const char *field;
    json_t *index;
    json_object_foreach ((json_t *)candidates, field, index) {
        json_auto_t *name = json_string(field);
        size_t word = (size_t)json_integer_value(index);
        if (hpt_json_contains(self->fields, name) || !finds(self, field, word, HPT_LOWER_CASE))
            continue;
        self->word = json_array_size(self->fields) ? self->word : word;
        json_array_append(self->fields, name);
    }
    return json_array_size(self->fields) > before;
}

/* The fields (new) to look in, each with its word: the one that it is named for, or else all. */
static json_t *candidates_of(const hpt_list_study *study, const hpt_list_option *option)
{
    json_t *candidates = json_object(), *value;
    const char *field;
    json_object_foreach (study->fields, field, value) {
        json_t *word = json_object_get(study->words, field);
        if (is_named_for(option, field)) {
            json_object_clear(candidates);
            json_object_set(candidates, field, word);
            break;
        }
        json_object_set(candidates, field, word);
    }
    return candidates;
}

/* Whether it finds the inside of a word, and not a word with a letter wrong. */
static bool finds_parts(const inquiry *self)
{
    json_auto_t *word = hpt_list_word(self->word, HPT_LOWER_CASE);
    const char *text = json_string_value(word);
    json_auto_t *inside = ask(self, json_sprintf("%.4s", text + 1)),
                *wrong = json_array_size(inside)
                             ? ask(self, json_sprintf("%.2sj%s", text, text + 3))
                             : NULL;
    return wrong && !json_array_size(wrong);
}

/* Whether it finds a word with a sign that SQL or a regular expression takes for any letter. */
static bool takes_wildcards(const inquiry *self)
{
    json_auto_t *word = hpt_list_word(self->word, HPT_LOWER_CASE);
    const char *text = json_string_value(word);
    for (const char *sign = HPT_WILDCARDS; *sign; sign++) {
        json_auto_t *found = ask(self, json_sprintf("%.2s%c%s", text, *sign, text + 3));
        if (json_array_size(found))
            return true;
    }
    return false;
}

json_t *hpt_learn_search(hpt_list_study *study, const hpt_list_option *option)
{
    json_auto_t *word = hpt_list_word(0, HPT_LOWER_CASE), *sent = hpt_as_option(option, word);
    if (!sent || option->schema != option->element ||
        hpt_text_matches(HPT_EXACT_PATTERN, option->description))
        return NULL;
    json_auto_t *fields = json_array(), *candidates = candidates_of(study, option);
    inquiry self = {study, option, fields};
    bool lags = hpt_text_matches(HPT_LAGGING_PATTERN, option->description);
    /* An index may have caught up between two searches. */
    if (look(&self, candidates))
        lags |= look(&self, candidates);
    for (int i = 0; i < PAUSES && !json_array_size(fields) && self.is_empty &&
                    hpt_name_among(option->name, HPT_WORDS_SEARCH) &&
                    hpt_session_sleep_in(study->learner->session, PAUSE, HPT_PHASE_EXPLORING);
         i++)
        lags |= look(&self, candidates);
    if (!json_array_size(fields))
        return NULL;
    if (!self.ignores_case)
        finds(&self, hpt_json_text(fields, "/0"), self.word, HPT_UPPER_CASE);
    bool ignores_case =
        self.ignores_case || hpt_text_matches(HPT_CASELESS_PATTERN, option->description);
    bool has_wildcards = hpt_text_matches(HPT_WILDCARD_PATTERN, option->description) ||
                         hpt_text_matches(HPT_WILDCARD_PATTERN, option->name);
    bool has_parts = finds_parts(&self);
    if (has_parts && !has_wildcards &&
        !hpt_text_matches(HPT_LITERAL_PATTERN, option->description) && takes_wildcards(&self)) {
        has_wildcards = true;
        json_array_append_new(study->wildcards, json_string(option->name));
    }
    return json_pack("{s:O, s:s, s:o*, s:o*, s:o*}", "filters", fields, "by",
                     hpt_relation_names[has_parts ? HPT_CONTAINS : HPT_HAS_WORD], "ignores_case",
                     ignores_case ? json_true() : NULL, "wildcards",
                     has_wildcards ? json_true() : NULL, "lags", lags ? json_true() : NULL);
}
