#include "clients/http/answers.h"

#include "clients/http/align.h"
#include "clients/http/declarations.h"
#include "clients/http/places.h"
#include "clients/http/response.h"
#include "clients/http/vocabulary.h"
#include "openapi/jsonschema/validate.h"

static bool declares_success(const hpt_operation *operation, int status)
{
    const hpt_response *declared = hpt_operation_response(operation, status);
    return declared && *declared->status == '2';
}

/* One operation may have several, as when it tells a create from a replacement. */
static int translate_status(const hpt_route *route, int status, bool may_learn)
{
    json_t *statuses = route->translation->statuses;
    json_auto_t *ours = hpt_map_reversed(statuses);
    g_autofree char *text = g_strdup_printf("%d", status);
    const char *known = json_string_value(json_object_get(ours, text));
    if (known)
        return (int)g_ascii_strtoll(known, NULL, 10);
    int usual = hpt_first_success(route->operation);
    if (!may_learn || !usual || declares_success(route->operation, status))
        return status;
    g_autofree char *key = g_strdup_printf("%d", usual);
    json_auto_t *all = hpt_as_list(json_object_get(statuses, key));
    json_array_append_new(all, json_integer(status));
    json_object_set(statuses, key, json_array_size(all) > 1 ? all : json_array_get(all, 0));
    return usual;
}

static size_t count_known(const hpt_translation *translation)
{
    return json_object_size(translation->response) +
           json_object_size(translation->settled_in_answers);
}

static json_t *translate_success(hpt_route *route, const json_t *response, const json_t *fields,
                                 char **stray)
{
    hpt_translation *self = route->translation;
    size_t known = count_known(self);
    hpt_alignment alignment = {self->response, self->settled_in_answers,
                               self->fields,   self->hints,
                               route->name,    .only_borrowed = !hpt_answer_is_guess(route)};
    *stray = g_strdup(hpt_align(&alignment, self->answer_outline, response));
    if (count_known(self) > known)
        hpt_note_spellings(route);
    json_auto_t *places = hpt_map_reversed(self->response),
                *moved = hpt_places_move(response, places, fields, stray);
    return hpt_vocabulary_translate(route, moved);
}

json_t *hpt_route_response(hpt_route *route, const json_t *response, char **stray)
{
    if (!route->translation)
        return hpt_json_ref(response);
    const hpt_translation *self = hpt_translation_of(route);
    HPT_SERVICE_LOCKED(route->service);
    bool succeeded = hpt_is_2xx(hpt_status(response));
    int status =
        translate_status(route, hpt_status(response), succeeded && hpt_answer_is_guess(route));
    json_auto_t *fields = hpt_map_reversed(self->fields),
                *moved = succeeded ? translate_success(route, response, fields, stray)
                                   : hpt_places_move(response, NULL, fields, NULL),
                *restated = hpt_translate_states(self, moved, false);
    if (restated == response && status == hpt_status(response))
        return hpt_json_ref(response);
    json_t *ours = json_copy(restated);
    json_object_update_new(ours, json_pack("{s:i, s:O}", "status", status, "live", response));
    return ours;
}

static bool is_declared_body(const hpt_operation *live, int status, const json_t *body)
{
    const hpt_response *declared = hpt_operation_response(live, status);
    return body && (!declared || !declared->contents.count ||
                    hpt_schema_accepts(declared->contents.at->schema, body, HPT_AS_RESPONSE));
}

json_t *hpt_route_declared_response(const hpt_route *route, const json_t *response)
{
    const json_t *original = json_object_get(response, "live");
    const hpt_operation *live = hpt_route_mounted(route);
    if (!original || !live || !hpt_is_2xx(hpt_status(original)))
        return hpt_json_ref(original ? original : response);
    json_t *reading = json_copy((json_t *)original);
    if (!declares_success(live, hpt_status(original)) &&
        declares_success(live, hpt_status(response)))
        json_object_set(reading, "status", json_object_get(response, "status"));

    HPT_SERVICE_LOCKED(route->service);
    g_autofree char *inside = hpt_live_place(route->translation->response, "/body");
    json_t *bodies[] = {json_object_get(original, "body"), hpt_json_at(original, inside),
                        json_object_get(response, "body")};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        if (is_declared_body(live, hpt_status(reading), bodies[i])) {
            json_object_set(reading, "body", bodies[i]);
            break;
        }
    }
    return reading;
}
