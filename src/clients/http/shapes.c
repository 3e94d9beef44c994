#include "clients/http/shapes.h"

#include "clients/http/places.h"
#include "clients/http/route.h"
#include "clients/http/translation.h"
#include "util/json_edit.h"
#include "util/text.h"

#define MOST_EXAMPLES 3

/* The members (new) of a map that the settings do not give. */
static json_t *news_in(const json_t *map, const json_t *given)
{
    json_t *news = json_object(), *value;
    const char *key;
    json_object_foreach ((json_t *)map, key, value)
        if (!hpt_json_equal(value, json_object_get(given, key)))
            json_object_set_new(news, key, json_deep_copy(value));
    return news;
}

/* What has been learned of a route (new), by the keys of its settings. */
static json_t *learned_of(const hpt_route *route)
{
    const hpt_translation *self = route->translation;
    json_auto_t *maps =
        json_pack("{s:O, s:O, s:O, s:O}", "statuses", self->statuses, "request", self->form.places,
                  "request_words", self->form.words, "response", self->response);
    json_t *learned = json_object(), *map;
    const char *key;
    if (route->was_moved) {
        hpt_set_text(learned, "method", route->live.method);
        hpt_set_text(learned, "path", route->live.path);
    }
    json_object_foreach (maps, key, map) {
        json_auto_t *news = news_in(map, json_object_get(self->given, key));
        if (json_object_size(news))
            json_object_set(learned, key, news);
    }
    return learned;
}

/* The same for each of a service's routes that has something, by id. */
static json_t *learned_of_routes(hpt_service *service)
{
    json_t *all = json_object();
    for (size_t i = 0; i < service->document->operation_count; i++) {
        const hpt_route *route = hpt_route_of(service, &service->document->operations[i]);
        json_auto_t *learned = learned_of(route);
        if (json_object_size(learned))
            json_object_set(all, route->name, learned);
    }
    return all;
}

/* Meanings (by field, then their word, then ours) as the settings' `words` (new) have them. */
static json_t *as_words(const json_t *usage, const json_t *left_out)
{
    json_t *words = json_object(), *meanings, *ours;
    const char *field, *theirs;
    json_object_foreach ((json_t *)usage, field, meanings)
        json_object_foreach (meanings, theirs, ours)
            if (!hpt_text_is(ours, "", theirs) &&
                !json_object_get(json_object_get(left_out, field), theirs))
                json_array_append_new(
                    hpt_array_under(hpt_object_under(words, field), json_string_value(ours)),
                    json_string(theirs));
    return words;
}

/* Adds the words that the settings give for the same fields, since a later file replaces a field's.
 */
static void add_given_words(json_t *words, const json_t *given)
{
    const char *field, *ours;
    json_t *learned, *theirs;
    json_object_foreach (words, field, learned) {
        json_object_foreach (json_object_get(given, field), ours, theirs) {
            json_t *all = hpt_as_list(theirs);
            json_array_extend(all, json_object_get(learned, ours));
            json_object_set_new(learned, ours, all);
        }
    }
}

json_t *hpt_shapes_learned(hpt_client *client)
{
    json_t *settings = json_object(), *learned;
    for (guint i = 0; !hpt_client_api(client) && i < client->services->len; i++) {
        hpt_service *service = client->services->pdata[i];
        HPT_SERVICE_LOCKED(service);
        json_auto_t *words = as_words(service->usage.words, NULL),
                    *routes = learned_of_routes(service);
        add_given_words(words, json_object_get(service->settings, "words"));
        if (json_object_size(words))
            json_object_set_new(hpt_object_under(settings, "services"), service->name,
                                json_pack("{s:O}", "words", words));
        const char *id;
        json_object_foreach (routes, id, learned) {
            const json_t *given = hpt_route_named(service, id)->translation->given;
            json_t *whole = given ? json_deep_copy(given) : json_object();
            json_object_update_recursive(whole, learned);
            json_object_set_new(hpt_object_under(settings, "operations"), id, whole);
        }
    }
    return settings;
}

/* One warning for all `examples` (an array of texts), if there are any. */
static void tell(const hpt_service *service, const char *what, const json_t *examples)
{
    size_t count = json_array_size(examples);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MOST_EXAMPLES); i++)
        g_string_append_printf(list, "%s%s", i ? "; " : "",
                               json_string_value(json_array_get(examples, i)));
    if (count > MOST_EXAMPLES)
        g_string_append_printf(list, "; and %zu more", count - MOST_EXAMPLES);
    if (count)
        hpt_session_warn(service->client->session, "%s %s: %s", service->name, what, list->str);
}

static void tell_of_words(const hpt_service *service, const char *what, json_t *words)
{
    json_auto_t *examples = json_array();
    const char *field, *ours;
    json_t *map, *theirs;
    json_object_foreach (words, field, map)
        json_object_foreach (map, ours, theirs)
            for (size_t i = 0; i < json_array_size(theirs); i++)
                json_array_append_new(
                    examples, json_sprintf("%s %s for %s", field,
                                           json_string_value(json_array_get(theirs, i)), ours));
    tell(service, what, examples);
}

/* One thing that was learned of a route, in words (new); or NULL. */
static json_t *example_of(const char *id, const json_t *learned, const char *key)
{
    json_t *value = json_object_get(learned, key);
    void *first = json_object_iter(value);
    if (json_is_string(value))
        return json_sprintf("%s is %s %s", id, hpt_json_text(learned, "/method"),
                            json_string_value(value));
    g_autofree char *theirs = first ? hpt_json_scalar_text(json_object_iter_value(first)) : NULL;
    if (theirs && g_str_equal(theirs, json_object_iter_key(first)))
        return json_sprintf("%s has %s, which is not as it declares", id, theirs);
    return theirs ? json_sprintf("%s has %s for %s", id, theirs, json_object_iter_key(first))
                  : NULL;
}

void hpt_shapes_tell(hpt_client *client)
{
    static const char *const topics[][2] = {
        {"path", "has routes elsewhere, which were rebound (`hello` lists them)"},
        {"response", "gives responses in another shape than the catalog's, which were translated"},
        {"request", "takes requests in another shape than the catalog's, which were translated"},
        {"request_words",
         "takes other enum values in requests than the catalog's, which were translated"},
        {"statuses", "succeeds with other statuses than the catalog's, which were accepted"},
    };
    for (guint i = 0; !hpt_client_api(client) && i < client->services->len; i++) {
        hpt_service *service = client->services->pdata[i];
        HPT_SERVICE_LOCKED(service);
        json_auto_t *routes = learned_of_routes(service),
                    *words = as_words(service->usage.words, NULL),
                    *guesses = as_words(service->usage.guesses, service->usage.words);
        for (size_t t = 0; t < G_N_ELEMENTS(topics); t++) {
            json_auto_t *examples = json_array();
            const char *id;
            json_t *learned;
            json_object_foreach (routes, id, learned)
                json_array_append_new(examples, example_of(id, learned, topics[t][0]));
            tell(service, topics[t][1], examples);
        }
        tell_of_words(service,
                      "returns other enum values than the catalog's, which were translated", words);
        tell_of_words(service,
                      "returns enum values whose meaning could only be guessed; set `words` for it "
                      "in the settings",
                      guesses);
    }
}
