/*
 * Points about a business rule. The divergence has the expression, and the values of its variables.
 * Each of those is looked up among the responses, so that the program reads it in the same place.
 */
#include "export/ways.h"

#include "util/json_edit.h"

/* The latest place of an item before a request's place, or NULL. One that is read comes first. */
static const hpt_term *item_before(hpt_script *script, const json_t *item, int before,
                                   int *found_at)
{
    for (int place = before - 1; place >= 0; place--) {
        g_autoptr(GArray) places = hpt_places_in(script, hpt_script_at(script, place));
        HPT_EACH_PLACE(places, each)
        {
            if (each->depth > 2 || !hpt_json_equal(each->value, item) ||
                g_str_has_prefix(each->pointer, "/headers"))
                continue;
            *found_at = place;
            return hpt_term_reach(script, each->request, each->pointer);
        }
    }
    return NULL;
}

static const hpt_term *item_of(hpt_script *script, const json_t *item, int before)
{
    int place;
    return json_is_object(item) ? item_before(script, item, before, &place)
                                : hpt_term_constant(script, item, "");
}

/* The items of the list that lies under `home`, or else each item from its own read. */
static const hpt_term *items_of(hpt_script *script, const json_t *items, const char *home,
                                const char *name)
{
    const hpt_traced *best = NULL;
    HPT_EACH_LAST_SENT(script, each)
    if (home && each->is_walk && g_str_has_prefix(each->path, home) &&
        each->path[strlen(home)] == '/' &&
        hpt_json_equal(json_object_get(each->response, "items"), items) &&
        (!best || strstr(each->path + strlen(home), name)))
        best = each;
    if (best)
        return hpt_term_in(script, best, "/items");
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(items); i++)
        g_ptr_array_add(
            terms, (void *)item_of(script, json_array_get(items, i), (int)script->requests->len));
    return hpt_term_of_all(script, terms, NULL);
}

static const hpt_term *by_resource(hpt_script *script, json_t *lists, const char *home)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new(), keys = g_ptr_array_new();
    const char *name;
    json_t *items;
    json_object_foreach (lists, name, items) {
        g_ptr_array_add(keys, (void *)name);
        g_ptr_array_add(terms, (void *)items_of(script, items, home, name));
    }
    return hpt_term_of_all(script, terms, keys);
}

static int last_write(const hpt_script *script)
{
    int place = 0;
    HPT_EACH_SENT(script, each)
    place = each->writes ? each->place : place;
    return place;
}

static const hpt_term *variables_of(hpt_script *script, json_t *variables, const char *expression)
{
    int end = (int)script->requests->len, self_at = -1, write = last_write(script);
    const json_t *self = json_object_get(variables, "self");
    const hpt_term *own = json_is_object(self) ? item_before(script, self, end, &self_at)
                                               : hpt_term_constant(script, self, "");
    const char *home = self_at < 0
                           ? NULL
                           : hpt_without_query(script, hpt_script_at(script, self_at)->path),
               *name;
    g_autoptr(GPtrArray) terms = g_ptr_array_new(), keys = g_ptr_array_new();
    json_t *value;
    json_object_foreach (variables, name, value) {
        bool is_self = g_str_equal(name, "self");
        if (!is_self && !(g_str_is_ascii(name) && g_ascii_isalpha(*name) &&
                          !name[strspn(name, "abcdefghijklmnopqrstuvwxyz")] &&
                          strstr(expression, hpt_script_printf(script, "$%s", name))))
            continue;
        const hpt_term *term = is_self                         ? own
                               : g_str_equal(name, "children") ? by_resource(script, value, home)
                               : g_str_equal(name, "all")      ? by_resource(script, value, NULL)
                               : g_str_equal(name, "before")   ? item_of(script, value, write)
                               : g_str_equal(name, "response")
                                   ? hpt_term_in(script, hpt_script_at(script, write), "/body")
                                   : hpt_term_constant(script, value, "");
        g_ptr_array_add(keys, (void *)name);
        g_ptr_array_add(terms, (void *)term);
    }
    return hpt_term_of_all(script, terms, keys);
}

/* A filter lists an instance exactly if the rule holds of it. */
static const hpt_term *filters_rightly(hpt_script *script, const json_t *variables,
                                       const char *expression)
{
    const hpt_traced *filtered = NULL;
    HPT_EACH_LAST_SENT(script, each)
    filtered = each->is_walk && !each->is_aside ? each : filtered;
    const hpt_term *own =
        hpt_term_constant(script, hpt_identity_of(script, json_object_get(variables, "self")), "");
    const hpt_term *is_listed = hpt_term_differ(
        script,
        hpt_term_count(script,
                       hpt_term_matching(script, hpt_term_in(script, filtered, "/items"), own)),
        hpt_term_number(script, 0));
    return is_listed
               ? hpt_term_same(script, is_listed,
                               hpt_term_rule(script, expression,
                                             variables_of(script, (json_t *)variables, expression),
                                             !json_is_true(is_listed->value)))
               : NULL;
}

/* A lifecycle's {"status": [states]} or {"status": state}, against the state that a read shows. */
static const hpt_term *has_allowed_state(hpt_point *point)
{
    hpt_script *script = point->script;
    const char *field = json_object_iter_key(json_object_iter((json_t *)point->expected));
    const json_t *allowed = json_object_get(point->expected, field),
                 *state = json_object_get(point->observed, field);
    const char *ending = hpt_script_printf(script, "/%s", field ? field : "");
    const hpt_traced *write = hpt_script_at(script, last_write(script));
    const hpt_term *best = NULL;
    HPT_EACH_LAST_SENT(script, each)
    {
        g_autoptr(GArray) places = hpt_places_in(script, each);
        bool is_its_read = g_str_has_prefix(write->path, hpt_without_query(script, each->path));
        HPT_EACH_PLACE(places, place)
        {
            if (g_str_has_suffix(place->pointer, ending) && hpt_json_equal(place->value, state) &&
                (!best || is_its_read)) {
                best = hpt_term_reach(script, each, place->pointer);
                break;
            }
        }
    }
    if (!json_is_array(allowed))
        return hpt_term_same(script, best, hpt_term_constant(script, allowed, ""));
    return hpt_term_differ(
        script,
        hpt_term_count(script,
                       hpt_term_matching(script, hpt_term_constant(script, allowed, ""), best)),
        hpt_term_number(script, 0));
}

const hpt_term *hpt_point_by_rule(hpt_point *point)
{
    hpt_script *script = point->script;
    json_t *variables = json_object_get(script->divergence, "variables");
    const char *expression = json_string_value(json_object_get(script->divergence, "expected"));
    if (!g_str_equal(point->check, "rule"))
        return NULL;
    point->fixed_by = json_object_get(variables, "value") ? NULL : HPT_ANY_REFUSAL;
    if (!expression)
        return json_object_size(point->expected) ? has_allowed_state(point) : NULL;
    if (!json_object_get(variables, "self") || script->evidence != HPT_EVIDENCE_FAULTY)
        return NULL;
    return json_object_get(variables, "value")
               ? filters_rightly(script, variables, expression)
               : hpt_term_rule(script, expression, variables_of(script, variables, expression),
                               false);
}
