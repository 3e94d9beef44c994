#include "clients/http/declarations.h"

#include "clients/http/align.h"
#include "clients/http/places.h"
#include "util/likeness.h"

char *hpt_live_place(const json_t *places, const char *place)
{
    g_autofree char *above = g_strdup(place);
    while (*above && !json_object_get(places, above))
        *strrchr(above, '/') = '\0';
    return g_strconcat(hpt_json_text(json_object_get(places, above), ""), place + strlen(above),
                       NULL);
}

/* Adds to `places` where the live document has our parts, and keeps its names as hints. */
static void compare(const hpt_route *route, const hpt_outline *ours, const hpt_outline *theirs,
                    json_t *places)
{
    hpt_translation *self = route->translation;
    json_auto_t *specimen = hpt_outline_specimen(theirs), *settled = json_object();
    hpt_align(&(hpt_alignment){places, settled, self->fields, self->hints, route->name, true}, ours,
              specimen);
    const char *place;
    json_t *live;
    json_object_foreach (places, place, live)
        json_object_set_new(self->hints, hpt_place_key(place),
                            json_string(hpt_place_key(json_string_value(live))));
}

/* Adds to the form the declared choices that differ from ours only in their spelling. */
static void compare_choices(const hpt_outline *ours, const hpt_outline *theirs, hpt_form *form)
{
    g_autoptr(GPtrArray) parts = hpt_outline_parts(ours);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_outline *part = parts->pdata[i];
        g_autofree char *place = part->choices ? hpt_live_place(form->places, part->place) : NULL;
        const hpt_outline *live = place ? hpt_outline_at(theirs, place) : NULL;
        for (size_t c = 0; live && c < json_array_size(part->choices); c++) {
            const char *word = hpt_json_text(json_array_get(part->choices, c), ""),
                       *other = hpt_agreeing_name(live->choices, word);
            if (other && !g_str_equal(other, word))
                json_object_update_missing_new(hpt_object_under(form->words, part->name),
                                               json_pack("{s:s}", word, other));
        }
    }
}

static void read_request(const hpt_route *route, const hpt_operation *live)
{
    hpt_translation *self = route->translation;
    g_autoptr(hpt_outline) request = hpt_outline_of_request(live, NULL);
    self->declared = (hpt_form){json_object(), json_object()};
    compare(route, self->request_outline, request, self->declared.places);
    compare_choices(self->request_outline, request, &self->declared);
    if (!json_object_get(self->given, "request"))
        json_object_update(self->form.places, self->declared.places);
    if (!json_object_get(self->given, "request_words"))
        json_object_update(self->form.words, self->declared.words);
}

void hpt_note_spellings(const hpt_route *route)
{
    const hpt_translation *translation = route->translation;
    hpt_usage *usage = &route->service->usage;
    const char *place;
    json_t *live;
    json_object_foreach (translation->settled_in_answers, place, live)
        json_object_update_missing_new(
            usage->names, json_pack("{s:s}", hpt_place_key(place), hpt_place_key(place)));
    json_object_foreach (translation->response, place, live) {
        const hpt_outline *part = hpt_outline_at(translation->answer_outline, place);
        const char *theirs = hpt_place_key(json_string_value(live));
        if (!part || g_str_equal(part->name, theirs))
            continue;
        if (hpt_names_agree(part->name, theirs))
            json_object_set_new(usage->styles, hpt_name_style(part->name),
                                json_string(hpt_name_style(theirs)));
        /* The name of an envelope or of a list says nothing of requests. */
        if (hpt_names_agree(part->name, theirs) ||
            !(part->fields->len || (part->element && part->element->fields->len)))
            json_object_set_new(usage->names, part->name, json_string(theirs));
    }
}

static void read_live_document(const hpt_route *route)
{
    hpt_translation *self = route->translation;
    const hpt_operation *live = hpt_route_mounted(route);
    if (!live || live->skip)
        return;
    if (hpt_route_is_guess(route))
        read_request(route, live);
    json_auto_t *places = json_object();
    self->declared_answer = hpt_outline_of_answer(live, NULL);
    compare(route, self->answer_outline, self->declared_answer, places);
}

hpt_translation *hpt_translation_of(const hpt_route *route)
{
    hpt_translation *self = route->translation;
    const hpt_service_kind *kind = route->service->kind;
    const char *user_data = kind->user_data ? kind->user_data : "";
    HPT_SERVICE_LOCKED(route->service);
    if (self && !self->request_outline) {
        self->request_outline = hpt_outline_of_request(route->operation, user_data);
        self->answer_outline = hpt_outline_of_answer(route->operation, user_data);
        hpt_note_spellings(route);
    }
    if (self && !self->has_read_live && route->service->met) {
        self->has_read_live = true;
        read_live_document(route);
    }
    return self;
}

bool hpt_answer_is_guess(const hpt_route *route)
{
    if (hpt_route_is_guess(route))
        return true;
    const hpt_outline *body = hpt_outline_field(hpt_translation_of(route)->answer_outline, "body");
    bool is_documented = !body;
    for (guint i = 0; body && i < body->fields->len; i++)
        is_documented |= ((hpt_outline *)body->fields->pdata[i])->required;
    return !is_documented;
}

static bool moves_body(const json_t *places)
{
    const char *place;
    json_t *live;
    json_object_foreach ((json_t *)places, place, live)
        if (hpt_json_pointer_within(place, "/body"))
            return true;
    return false;
}

bool hpt_route_is_respelled(const hpt_route *route)
{
    const hpt_translation *self = hpt_translation_of(route);
    return self && (json_object_size(self->fields) || json_object_size(self->states) ||
                    moves_body(json_object_get(self->given, "request")) ||
                    json_object_get(self->given, "request_words") ||
                    moves_body(self->declared.places) || json_object_size(self->declared.words));
}

const char *hpt_route_misdeclared(const hpt_route *route, const char **declared)
{
    const hpt_translation *self = hpt_translation_of(route);
    HPT_SERVICE_LOCKED(route->service);
    const char *place;
    json_t *theirs;
    json_object_foreach (self ? self->declared.places : NULL, place, theirs) {
        g_autofree char *sent = hpt_live_place(self->form.places, place);
        *declared = hpt_place_key(json_string_value(theirs));
        if (g_str_equal(sent, place) && hpt_outline_at(self->request_outline, place)->required)
            return place;
    }
    return NULL;
}

json_t *hpt_route_declared_arguments(const hpt_route *route, const json_t *arguments)
{
    const hpt_translation *self = hpt_translation_of(route);
    return hpt_places_move(arguments, self ? self->declared.places : NULL, NULL, NULL);
}
