#include "clients/http/translation.h"

#include "clients/http/places.h"
#include "util/text.h"
#include "util/words.h"

hpt_form hpt_form_copy(const hpt_form *form)
{
    return (hpt_form){json_incref(form->places), json_incref(form->words), json_incref(form->also)};
}

void hpt_form_clear(hpt_form *form)
{
    g_clear_pointer(&form->places, hpt_json_free);
    g_clear_pointer(&form->words, hpt_json_free);
    g_clear_pointer(&form->also, hpt_json_free);
}

static json_t *merged(const json_t *earlier, const json_t *later, const char *key)
{
    json_t *map = json_object();
    json_auto_t *first = json_deep_copy(json_object_get(earlier, key)),
                *second = json_deep_copy(json_object_get(later, key));
    json_object_update(map, first);
    json_object_update_recursive(map, second);
    return map;
}

hpt_translation *hpt_translation_new(const json_t *of_service, const json_t *of_operation)
{
    hpt_translation *self = g_new(hpt_translation, 1);
    *self = (hpt_translation){
        of_operation,
        .fields = merged(of_service, of_operation, "fields"),
        .states = merged(of_service, of_operation, "states"),
        .words = merged(of_service, of_operation, "words"),
        .statuses = merged(NULL, of_operation, "statuses"),
        .response = merged(NULL, of_operation, "response"),
        .form = {merged(NULL, of_operation, "request"),
                 merged(NULL, of_operation, "request_words")},
        .hints = json_object(),
        .settled_in_answers = json_object(),
        .settled_in_requests = merged(NULL, of_operation, "request"),
    };
    return self;
}

void hpt_translation_free(hpt_translation *self)
{
    if (!self)
        return;
    json_t *maps[] = {self->fields,
                      self->states,
                      self->words,
                      self->statuses,
                      self->response,
                      self->hints,
                      self->settled_in_answers,
                      self->settled_in_requests};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        json_decref(maps[i]);
    hpt_form_clear(&self->form);
    hpt_form_clear(&self->declared);
    hpt_outline_free(self->request_outline);
    hpt_outline_free(self->answer_outline);
    hpt_outline_free(self->declared_answer);
    g_free(self);
}

static bool names_a_state(const char *key)
{
    return key && hpt_text_matches(HPT_STATE_NAME_PATTERN, key);
}

static json_t *with_states(const json_t *value, const json_t *states, const json_t *fields,
                           bool is_state)
{
    const json_t *state = is_state ? json_object_get(states, hpt_json_text(value, "")) : NULL;
    if (!json_is_array(value) && !json_is_object(value))
        return hpt_json_ref(json_is_array(state) ? json_array_get(state, 0)
                            : state              ? state
                                                 : value);

    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, with_states(member, states, fields, is_state));
    json_object_foreach ((json_t *)value, key, member) {
        bool holds_state =
            names_a_state(key) || names_a_state(json_string_value(json_object_get(fields, key)));
        json_object_set_new(copy, key, with_states(member, states, fields, holds_state));
    }
    return copy;
}

json_t *hpt_translate_states(const hpt_translation *self, const json_t *message, bool to_live)
{
    static const char *const members[] = {"query", "body"};
    if (!json_object_size(self->states))
        return hpt_json_ref(message);
    json_auto_t *states = to_live ? json_incref(self->states) : hpt_map_reversed(self->states);
    json_t *copy = json_copy((json_t *)message);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(
            copy, members[i],
            with_states(json_object_get(message, members[i]), states, self->fields, false));
    return copy;
}

static const char *word_to_send(const hpt_outline *part, const char *word, void *words)
{
    const json_t *theirs = json_object_get(json_object_get(words, part->name), word);
    return json_string_value(json_is_array(theirs) ? json_array_get(theirs, 0) : theirs);
}

/* Adds to a value the members that only its twin has, at any depth. */
static void add_twins(json_t *value, json_t *twin)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (twin, i, member)
        add_twins(json_array_get(value, i), member);
    json_object_foreach (twin, key, member) {
        if (json_object_get(value, key))
            add_twins(json_object_get(value, key), member);
        else
            json_object_set(value, key, member);
    }
}

json_t *hpt_translate_request(const hpt_translation *self, const hpt_form *form,
                              const json_t *arguments)
{
    json_auto_t *reworded = json_object_size(form->words)
                                ? hpt_outline_reword(self->request_outline, arguments, word_to_send,
                                                     form->words)
                                : hpt_json_ref(arguments),
                *restated = hpt_translate_states(self, reworded, true);
    json_auto_t *moved = hpt_places_move(restated, form->places, self->fields, NULL),
                *twin =
                    form->also ? hpt_places_move(restated, form->also, self->fields, NULL) : NULL;
    json_t *both = twin ? json_deep_copy(moved) : json_incref(moved);
    add_twins(both, twin);
    return both;
}
