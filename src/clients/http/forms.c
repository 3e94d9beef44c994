#include "clients/http/forms.h"

#include "clients/http/declarations.h"
#include "clients/http/places.h"
#include "clients/http/respeller.h"
#include "clients/http/response.h"
#include "openapi/jsonschema/validator.h"
#include "util/json_pointer.h"
#include "util/likeness.h"

/* A route that is refused for other reasons should not cost further requests for ever. */
#define MOST_TRIALS_IN_VAIN 4

/* Takes the form. */
static void adopt(hpt_translation *translation, hpt_form form)
{
    hpt_form_clear(&translation->form);
    translation->form = form;
}

/* The places (new) of the optional fields in the answers' spelling; NULL if that is no other. */
static json_t *twins_of(const hpt_route *route)
{
    const hpt_translation *self = route->translation;
    const hpt_usage *usage = &route->service->usage;
    if (self->refuses_twins || !hpt_route_is_guess(route) || !json_object_size(usage->styles))
        return NULL;
    bool is_testable;
    hpt_clues clues = {route, &self->form, .refusal = "", .keeps_required = true};
    g_auto(hpt_form) other = hpt_respell_names(&clues, &is_testable);
    return json_equal(other.places, self->form.places) ? NULL : json_incref(other.places);
}

hpt_form hpt_form_of(const hpt_route *route)
{
    if (!route->translation)
        return (hpt_form){0};
    hpt_translation *self = hpt_translation_of(route);
    HPT_SERVICE_LOCKED(route->service);
    hpt_form form = hpt_form_copy(&self->form);
    form.also = twins_of(route);
    return form;
}

json_t *hpt_form_apply(const hpt_route *route, const hpt_form *form, const json_t *arguments)
{
    return route->translation ? hpt_translate_request(route->translation, form, arguments)
                              : hpt_json_ref(arguments);
}

json_t *hpt_route_arguments(const hpt_route *route, const json_t *arguments)
{
    g_auto(hpt_form) form = hpt_form_of(route);
    return hpt_form_apply(route, &form, arguments);
}

bool hpt_form_is_in_doubt(const hpt_call *call, const json_t *response)
{
    const hpt_route *route = call->route;
    if ((hpt_status(response) != 400 && hpt_status(response) != 422) || !route->translation ||
        call->aims_at_refusal || !hpt_answer_is_guess(route))
        return false;
    json_auto_t *violations =
        hpt_arguments_violations(route->operation, call->arguments, HPT_AS_REQUEST);
    return !json_array_size(violations);
}

static bool differ(const hpt_call *call, const hpt_form *a, const hpt_form *b)
{
    json_auto_t *left = hpt_form_apply(call->route, a, call->arguments),
                *right = hpt_form_apply(call->route, b, call->arguments);
    return !hpt_json_equal(left, right);
}

/* Whether the call would be spelled in another way by now. */
static bool is_outdated(const hpt_call *call, const hpt_form *sent)
{
    const hpt_form *now = &call->route->translation->form;
    return (now->places != sent->places || now->words != sent->words) &&
           differ(call, &(hpt_form){sent->places, sent->words}, now);
}

bool hpt_form_propose(const hpt_call *call, hpt_ground ground, const hpt_form *refused,
                      const json_t *refusal, hpt_form *other)
{
    const hpt_route *route = call->route;
    HPT_SERVICE_LOCKED(route->service);
    if (ground == HPT_GROUND_NEWER) {
        *other = hpt_form_copy(&route->translation->form);
        return is_outdated(call, refused);
    }
    if (ground == HPT_GROUND_TWINS) {
        *other = hpt_form_copy(&(hpt_form){refused->places, refused->words});
        return refused->also && differ(call, refused, other);
    }
    /* A billed create whose name is passed over could make something that no ledger knows. */
    if (route->translation->trials_in_vain >= MOST_TRIALS_IN_VAIN ||
        (ground != HPT_GROUND_WORDS && !hpt_route_is_guess(route)) ||
        (ground == HPT_GROUND_NONE && hpt_operation_is_marked(route->operation, "x-hpt-expensive")))
        return false;
    const json_t *body = json_object_get(refusal, "body");
    g_autofree char *text = body ? hpt_json_dump(body) : g_strdup(hpt_json_text(refusal, "/text"));
    hpt_clues clues = {route, refused, call->arguments, text, ground == HPT_GROUND_NONE};
    bool is_testable;
    *other =
        (ground == HPT_GROUND_WORDS ? hpt_respell_words : hpt_respell_names)(&clues, &is_testable);
    return is_testable;
}

/* The next route may be written in the style that this one turned out to want. */
static void note_styles(hpt_usage *usage, const json_t *before, const json_t *after)
{
    const char *place;
    json_t *live;
    json_object_foreach ((json_t *)after, place, live) {
        const char *ours = hpt_place_key(place), *theirs = hpt_place_key(json_string_value(live));
        if (json_object_get(before, place) || g_str_equal(ours, theirs) ||
            !hpt_names_agree(ours, theirs))
            continue;
        json_object_set_new(usage->styles, hpt_name_style(ours),
                            json_string(hpt_name_style(theirs)));
    }
}

void hpt_form_conclude(const hpt_route *route, const hpt_form *accepted, hpt_ground ground)
{
    hpt_translation *self = route->translation;
    HPT_SERVICE_LOCKED(route->service);
    self->trials_in_vain += !accepted;
    self->refuses_twins |= ground == HPT_GROUND_TWINS;
    if (!accepted)
        return;
    note_styles(&route->service->usage, self->form.places, accepted->places);
    adopt(self, hpt_form_copy(accepted));
}

/* Whether what was sent is in what is shown. A service may add to an object. */
static bool is_echoed(const json_t *sent, const json_t *shown)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)sent, key, member)
        if (!json_is_null(member) && !is_echoed(member, json_object_get(shown, key)))
            return false;
    return json_is_object(sent) ? json_is_object(shown) : hpt_json_equal(sent, shown);
}

/* Any other value may be what the service had anyway. */
static bool holds_text(const json_t *value)
{
    json_auto_t *leaves = hpt_json_leaves(value, "");
    const char *pointer;
    json_t *leaf;
    json_object_foreach (leaves, pointer, leaf)
        if (json_string_length(leaf))
            return true;
    return false;
}

typedef enum echo {
    ECHO_NONE, /* the answer says nothing of it */
    ECHO_HEARD,
    ECHO_LOST, /* the answer spells it in another way than it was sent, and lacks its value */
} echo;

static bool is_in_array(const hpt_outline *part)
{
    return strstr(part->place, "/*");
}

static echo echo_of(const hpt_translation *self, const hpt_form *form, const hpt_outline *part,
                    const json_t *values, const json_t *answer)
{
    g_autoptr(GPtrArray) parts = hpt_outline_parts(self->answer_outline);
    echo found = ECHO_NONE;
    for (guint p = 0; p < parts->len; p++) {
        const hpt_outline *same = parts->pdata[p];
        if (!g_str_equal(same->name, part->name) || is_in_array(same) != is_in_array(part))
            continue;
        bool is_respelled = !g_str_equal(hpt_live_key(self, self->response, same),
                                         hpt_live_key(self, form->places, part));
        json_auto_t *shown = hpt_places_find(answer, same->place);
        for (size_t v = 0; v < json_array_size(values); v++) {
            const json_t *value = json_array_get(values, v);
            bool is_shown = false;
            for (size_t s = 0; s < json_array_size(shown); s++)
                is_shown |= is_echoed(value, json_array_get(shown, s));
            if (is_shown && holds_text(value))
                return ECHO_HEARD;
            if (!is_shown && is_respelled && json_array_size(shown) && !json_is_null(value))
                found = ECHO_LOST;
        }
    }
    return found;
}

static void settle(hpt_translation *self, const hpt_outline *part)
{
    g_autofree char *place = g_strdup(part->place);
    for (; *place; *strrchr(place, '/') = '\0')
        json_object_set_new(self->settled_in_requests, place, json_true());
}

static void settle_words(hpt_translation *self, const hpt_outline *part, const json_t *values)
{
    for (size_t i = 0; part->choices && i < json_array_size(values); i++) {
        g_autofree char *key = hpt_word_key(part, hpt_json_text(json_array_get(values, i), ""));
        json_object_set_new(self->settled_in_requests, key, json_true());
    }
}

/* Whether the part had to be read for the request to succeed. */
static bool is_needed(const hpt_translation *self, const hpt_outline *part)
{
    g_autofree char *above =
        g_strndup(part->place, (size_t)(strrchr(part->place, '/') - part->place));
    return part->required && (!*above || json_object_get(self->settled_in_requests, above));
}

/* Settles what a success proves. Returns whether the answer has lost a field that was sent. */
static bool weigh_success(const hpt_call *call, const hpt_form *form, const json_t *answer)
{
    hpt_translation *self = call->route->translation;

    g_autoptr(GPtrArray) parts = hpt_outline_parts(self->request_outline);
    bool is_lost = false;
    for (guint i = 1; i < parts->len; i++) {
        const hpt_outline *part = parts->pdata[i];
        bool is_settled = json_object_get(self->settled_in_requests, part->place);
        json_auto_t *values =
            is_settled && !part->choices ? NULL : hpt_places_find(call->arguments, part->place);
        settle_words(self, part, values);
        if (is_settled || !json_array_size(values))
            continue;

        echo heard = is_needed(self, part) || form->also
                         ? ECHO_NONE
                         : echo_of(self, form, part, values, answer);
        if (heard == ECHO_HEARD || is_needed(self, part))
            settle(self, part);

        is_lost |= heard == ECHO_LOST;
    }
    return is_lost;
}

bool hpt_form_was_misunderstood(const hpt_call *call, const hpt_form *sent, const json_t *answer)
{
    const hpt_route *route = call->route;
    hpt_translation *self = route->translation;
    if (!self || !hpt_is_2xx(hpt_status(answer)) || !hpt_answer_is_guess(route))
        return false;
    HPT_SERVICE_LOCKED(route->service);
    if (!sent->also && is_outdated(call, sent))
        return true;
    if (!weigh_success(call, sent, answer) || self->was_misunderstood || !hpt_route_is_guess(route))
        return false;
    self->was_misunderstood = true;
    bool is_testable;
    adopt(self, hpt_respell_names(&(hpt_clues){route, &self->form, .refusal = ""}, &is_testable));
    return is_outdated(call, sent);
}
