#include "clients/http/vocabulary.h"

#include "clients/http/declarations.h"
#include "clients/http/places.h"
#include "util/json_edit.h"
#include "util/likeness.h"
#include "util/text.h"
#include "util/words.h"

/* A field that turns out to hold free text has no end of words. */
#define MOST_WORDS 50

typedef struct reader {
    hpt_route *route;
    bool is_guess;
    json_t *unsure;
} reader;

static void remember(json_t *by_field, const char *field, const char *theirs, const char *ours)
{
    json_t *words = hpt_object_under(by_field, field);
    if (!json_object_get(words, theirs) && json_object_size(words) < MOST_WORDS)
        json_object_set_new(words, theirs, json_string(ours));
}

void hpt_vocabulary_teach(hpt_service *service, const char *field, const char *theirs,
                          const char *ours)
{
    HPT_SERVICE_LOCKED(service);
    remember(service->usage.words, field, theirs, ours);
}

static const json_t *states_for(const hpt_translation *translation, const char *field)
{
    return json_object_size(translation->states) && hpt_text_matches(HPT_STATE_NAME_PATTERN, field)
               ? translation->states
               : NULL;
}

json_t *hpt_words_for(const hpt_route *route, const char *field, const char *ours)
{
    const hpt_translation *translation = route->translation;
    HPT_SERVICE_LOCKED(route->service);
    json_t *words = hpt_as_list(json_object_get(json_object_get(translation->words, field), ours)),
           *meaning;
    json_auto_t *states = hpt_as_list(json_object_get(states_for(translation, field), ours));
    json_array_extend(words, states);
    const char *theirs;
    json_object_foreach (json_object_get(route->service->usage.words, field), theirs, meaning)
        if (hpt_text_is(meaning, "", ours))
            hpt_add_once(words, json_string(theirs));
    return words;
}

bool hpt_has_word_for(const hpt_route *route, const char *field, const char *ours)
{
    json_auto_t *words = hpt_words_for(route, field, ours);
    return json_array_size(words);
}

const json_t *hpt_declared_words(const hpt_route *route, const char *field)
{
    const hpt_translation *translation = hpt_translation_of(route);
    HPT_SERVICE_LOCKED(route->service);
    g_autofree char *ours = hpt_pointer_below("/body", field),
                    *theirs = hpt_live_place(translation->response, ours);
    const hpt_outline *part = hpt_outline_at(translation->declared_answer, theirs);
    return part ? part->choices : NULL;
}

/* The key (borrowed) of a map of the settings that has this word, or NULL. */
static const char *key_with(const json_t *map, const char *word)
{
    const char *ours;
    json_t *theirs;
    json_object_foreach ((json_t *)map, ours, theirs) {
        json_auto_t *all = hpt_as_list(theirs);
        if (g_strcmp0(hpt_agreeing_name(all, word), word) == 0)
            return ours;
    }
    return NULL;
}

static bool may_learn(const reader *self, const hpt_outline *part)
{
    return self->is_guess || part->is_borrowed;
}

static const char *new_meaning(reader *self, const hpt_outline *part, const char *word)
{
    hpt_service *service = self->route->service;
    const char *like = hpt_agreeing_name(part->choices, word);
    bool is_sure = false;
    const char *meaning =
        service->kind->meaning
            ? service->kind->meaning(&(hpt_word){self->route, part->name, word, like}, &is_sure)
            : NULL;
    if (meaning && !is_sure) {
        json_decref(self->unsure);
        self->unsure = json_pack("{s:s, s:s}", "field", part->name, "word", word);
        if (!g_str_equal(meaning, word))
            remember(service->usage.guesses, part->name, word, meaning);
        return meaning;
    }
    /* A second spelling of one word is the service's fault. */
    if (!meaning && like &&
        (g_str_equal(like, word) || !hpt_has_word_for(self->route, part->name, like)))
        meaning = like;
    if (!meaning || !may_learn(self, part))
        return NULL;
    hpt_vocabulary_teach(service, part->name, word, meaning);
    return meaning;
}

static const char *meaning_of(const hpt_outline *part, const char *word, void *data)
{
    reader *self = data;
    const hpt_translation *translation = self->route->translation;
    const char *given = key_with(json_object_get(translation->words, part->name), word);
    if (given || key_with(states_for(translation, part->name), word))
        return given;
    const json_t *words = json_object_get(self->route->service->usage.words, part->name),
                 *known = may_learn(self, part) ? json_object_get(words, word) : NULL;
    return known ? json_string_value(known) : new_meaning(self, part, word);
}

json_t *hpt_vocabulary_translate(hpt_route *route, const json_t *answer)
{
    const hpt_translation *translation = hpt_translation_of(route);
    HPT_SERVICE_LOCKED(route->service);
    reader self = {route, hpt_answer_is_guess(route)};
    json_auto_t *reworded =
        hpt_outline_reword(translation->answer_outline, answer, meaning_of, &self);
    json_t *marked = self.unsure ? json_copy(reworded) : json_incref(reworded);
    json_object_set_new(marked, "unsure", self.unsure);
    return marked;
}
