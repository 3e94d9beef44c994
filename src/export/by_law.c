/* Points of the laws whose divergence is in words, or relates two responses. */
#include "export/ways.h"

#include "export/template.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

static const hpt_term *count_is(hpt_script *script, const hpt_term *list, int count)
{
    return hpt_term_same(script, hpt_term_count(script, list), hpt_term_number(script, count));
}

/* How often a response shows an item: among a list's, or anywhere in its body. */
static const hpt_term *sightings(hpt_script *script, const hpt_traced *request,
                                 const json_t *pattern)
{
    return hpt_term_matching(script,
                             request->is_walk
                                 ? hpt_term_in(script, request, "/items")
                                 : hpt_term_parts(script, hpt_term_in(script, request, "/body")),
                             hpt_term_constant(script, pattern, ""));
}

/* A correct service may go on showing it, marked as deleted. So its flags are part of the pattern.
 */
static const hpt_term *does_not_show(hpt_point *point, hpt_traced *request, const json_t *item)
{
    hpt_script *script = point->script;
    json_t *pattern = hpt_identity_of(script, item), *value;
    const hpt_term *is_refused = hpt_term_not(script, hpt_point_status(point, request, "/ok"));
    const char *key;
    if (!json_object_size(pattern))
        return is_refused;
    json_object_foreach ((json_t *)item, key, value)
        if (!hpt_sent_by(request, "other") && !hpt_is_volatile(script, value, key) &&
            hpt_name_has(key, HPT_WORDS_REMOVED " " HPT_WORDS_PHASE " archived active"))
            json_object_set(pattern, key, value);
    const hpt_term *seen = sightings(script, request, pattern);
    g_autofree char *sought = hpt_json_dump(pattern);
    if (g_str_equal(point->path, "/refused") && request->is_walk && hpt_has_namespace(sought)) {
        point->strays = seen;
        point->is_final = true;
    }
    return hpt_term_or(script, is_refused, count_is(script, seen, 0));
}

static hpt_made *made_in_message(const hpt_script *script)
{
    const char *message = hpt_json_text(script->divergence, "/message");
    hpt_made *first = NULL;
    const char *earliest = NULL;
    HPT_EACH_MADE(script, each)
    {
        const char *at = strstr(message, each->label);
        if (at && !g_ascii_isdigit(at[strlen(each->label)]) && (!earliest || at <= earliest)) {
            first = each;
            earliest = at;
        }
    }
    return first;
}

/* How often a list has the instance that the message names. */
static const hpt_term *times_listed(hpt_script *script, const hpt_traced *walk)
{
    hpt_made *made = made_in_message(script);
    const char *id_at = hpt_json_text(walk->exchange, "/walk/id_at");
    const hpt_term *chosen =
        made ? hpt_term_variable(script, hpt_made_variable(script, made)) : NULL;
    if (!made || !made->id)
        return NULL;
    return hpt_term_count(
        script, hpt_term_matching(script,
                                  hpt_term_each(script, hpt_term_in(script, walk, "/items"),
                                                hpt_script_printf(script, "/*%s", id_at)),
                                  chosen ? chosen : hpt_term_constant(script, made->id, "")));
}

static const hpt_term *shows_it(hpt_point *point, hpt_traced *request)
{
    hpt_script *script = point->script;
    const hpt_term *is_found = hpt_point_status(point, request, "/ok");
    if (request->is_walk)
        return hpt_term_differ(script, times_listed(script, request), hpt_term_number(script, 0));
    /* Some services answer with nothing. */
    return script->evidence != HPT_EVIDENCE_FAULTY || !json_is_true(is_found->value)
               ? is_found
               : hpt_term_and(
                     script, is_found,
                     hpt_term_differ(script, hpt_term_in(script, request, "/body"),
                                     hpt_term_constant(
                                         script, json_object_get(request->response, "body"), "")));
}

static hpt_traced *earlier_like(const hpt_script *script, const hpt_traced *request,
                                const char *method)
{
    for (int place = request->place - 1; place >= 0; place--) {
        hpt_traced *each = hpt_script_at(script, place);
        if (g_str_equal(each->method, method) && g_str_equal(each->path, request->path) &&
            hpt_json_equal(json_object_get(each->exchange, "user"),
                           json_object_get(request->exchange, "user")) &&
            !json_object_get(json_object_get(each->exchange, "headers"), "If-None-Match"))
            return each;
    }
    return NULL;
}

static const hpt_term *both(hpt_script *script, const hpt_traced *a, const hpt_traced *b,
                            const char *pointer)
{
    return hpt_term_same(script, hpt_term_in(script, a, pointer), hpt_term_in(script, b, pointer));
}

/* The pointer (borrowed) to the outermost field of this name in a response, or NULL. */
static const char *pointer_to(hpt_script *script, hpt_traced *request, const char *field)
{
    g_autoptr(GArray) places = hpt_places_in(script, request);
    HPT_EACH_PLACE(places, each)
    if (field && g_str_equal(each->key, field) && !g_str_has_prefix(each->pointer, "/headers"))
        return each->pointer;
    return NULL;
}

static const char *first_key(const json_t *object)
{
    return json_object_iter_key(json_object_iter((json_t *)object));
}

static const hpt_term *has_new_tag(hpt_point *point, hpt_traced *read)
{
    hpt_script *script = point->script;
    const char *field =
        first_key(json_object_size(point->observed) ? point->observed : point->expected);
    for (hpt_traced *before = read; (before = earlier_like(script, before, read->method));) {
        const char *pointer = pointer_to(script, read, field) ? pointer_to(script, read, field)
                                                              : pointer_to(script, before, field);
        const hpt_term *term =
            pointer ? hpt_term_or(script,
                                  hpt_term_differ(script, hpt_term_in(script, read, point->path),
                                                  hpt_term_in(script, before, point->path)),
                                  both(script, read, before, pointer))
                    : NULL;
        if (hpt_point_is_borne_out(point, term))
            return term;
    }
    return NULL;
}

static const hpt_term *head_agrees(hpt_point *point, hpt_traced *head)
{
    hpt_traced *get = earlier_like(point->script, head, "GET");
    hpt_point_status(point, head, "/status");
    hpt_point_status(point, get, "/status");
    return both(point->script, head, get, point->path);
}

/* The last two writes of the last step, or of the trace. */
static bool last_two_writes(const hpt_script *script, hpt_traced **first, hpt_traced **second)
{
    *first = *second = NULL;
    HPT_EACH_SENT(script, each)
    {
        if (each->writes && (!*second || each->place >= (int)script->last_from ||
                             (*second)->place < (int)script->last_from)) {
            *first = *second;
            *second = each;
        }
    }
    return *first;
}

static const hpt_term *id_given(hpt_script *script, const hpt_traced *write)
{
    HPT_EACH_MADE(script, each)
    {
        const hpt_variable *variable = each->by == write ? hpt_made_variable(script, each) : NULL;
        if (variable)
            return variable->term;
    }
    return hpt_term_in(script, write, "/body/id");
}

static const hpt_term *either_is_refused(hpt_point *point, hpt_traced *a, hpt_traced *b)
{
    hpt_script *script = point->script;
    return hpt_term_not(script, hpt_term_and(script, hpt_point_status(point, a, "/ok"),
                                             hpt_point_status(point, b, "/ok")));
}

/* One of two requests with one key may be told that the other is under way. */
static const hpt_term *has_one_effect(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *first, *second, *last = hpt_script_at(script, (int)script->requests->len - 1);
    if (!last_two_writes(script, &first, &second))
        return NULL;
    const hpt_term *refusal = either_is_refused(point, first, second),
                   *one_id = hpt_term_or(
                       script, refusal,
                       hpt_term_same(script, id_given(script, first), id_given(script, second)));
    if (json_is_array(point->observed) && hpt_point_is_borne_out(point, one_id))
        return one_id;
    if (json_is_array(point->observed))
        return last->is_walk
                   ? hpt_term_at_most(
                         script,
                         hpt_term_count(
                             script,
                             sightings(script, last,
                                       hpt_identity_of(script,
                                                       json_object_get(first->exchange, "body")))),
                         hpt_term_number(script, 1))
                   : NULL;
    hpt_traced *once = second->branch ? first : hpt_script_at(script, second->place - 1),
               *twice = second->branch ? second : hpt_script_at(script, second->place + 1);
    const char *pointer = twice ? pointer_to(script, twice, first_key(point->observed)) : NULL;
    return pointer ? hpt_term_or(script, refusal, both(script, twice, once, pointer)) : NULL;
}

static const hpt_term *has_another_id(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *write = hpt_point_last_write(point);
    HPT_EACH_SENT(script, each)
    {
        if (!write || each == write || !json_object_get(each->exchange, "makes") ||
            !g_str_equal(each->method, write->method))
            continue;
        const hpt_term *same =
            hpt_term_same(script, id_given(script, each), id_given(script, write));
        bool is_chosen = !hpt_json_at(write->exchange, "/makes/0/id_at");
        if (is_chosen ? hpt_json_equal(hpt_json_at(each->exchange, "/makes/0/id"),
                                       hpt_json_at(write->exchange, "/makes/0/id"))
                      : json_is_true(same->value))
            return hpt_term_or(script, either_is_refused(point, each, write),
                               is_chosen
                                   ? hpt_term_differ(script, hpt_term_in(script, write, "/status"),
                                                     hpt_term_number(script, write->status))
                                   : hpt_term_not(script, same));
    }
    return NULL;
}

/* If the second write is accepted all the same, the two must not both have the values. */
static const hpt_term *is_held_once(hpt_point *point)
{
    hpt_script *script = point->script;
    json_t *values = json_copy((json_t *)point->observed), *value;
    const char *key;
    hpt_script_keep(script, values);
    void *next;
    /* A reference is given as a list of ids, whatever shape it has. */
    json_object_foreach_safe (values, next, key, value)
        if (json_is_array(value))
            json_object_del(values, key);
    const hpt_term *any = NULL;
    json_auto_t *paths = json_object();
    HPT_EACH_LAST_SENT(script, each)
    {
        const hpt_term *seen = sightings(script, each, values);
        if (!json_array_size(seen->value) || json_object_get(paths, each->path))
            continue;
        json_object_set_new(paths, each->path, json_true());
        if (each->is_walk)
            return hpt_term_at_most(script, hpt_term_count(script, seen),
                                    hpt_term_number(script, 1));
        any = hpt_term_or(script, any, count_is(script, seen, 0));
        each->status_is_point = true;
    }
    return json_object_size(paths) > 1 ? any : NULL;
}

static const hpt_term *has_no_such_reference(hpt_point *point, hpt_traced *read)
{
    hpt_script *script = point->script;
    const char *field = first_key(point->observed), *pointer = pointer_to(script, read, field);
    if (!pointer)
        return NULL;
    const hpt_term *id = hpt_term_constant(script, json_object_get(point->observed, field),
                                           hpt_script_printf(script, "%s_id", field));
    return hpt_term_or(
        script, hpt_term_not(script, hpt_point_status(point, read, "/ok")),
        count_is(script,
                 hpt_term_matching(
                     script, hpt_term_parts(script, hpt_term_reach(script, read, pointer)), id),
                 0));
}

/* What the other user's write did shows in the first user's reads before and after it. */
static const hpt_term *is_unchanged(hpt_point *point, hpt_traced *write)
{
    hpt_script *script = point->script;
    hpt_traced *after = hpt_script_at(script, write->place + 1),
               *before = after ? earlier_like(script, after, after->method) : NULL;
    if (!before)
        return NULL;
    write->status_is_point = true;
    if (json_is_integer(json_object_get(point->observed, "status")) && after->is_walk)
        return hpt_term_differ(script, times_listed(script, after), hpt_term_number(script, 0));
    if (json_is_integer(json_object_get(point->observed, "status")))
        return after->status / 100 == 2 ? hpt_term_not(script, hpt_term_in(script, write, "/ok"))
                                        : hpt_point_status(point, after, "/ok");
    const char *field = first_key(point->observed), *key;
    json_t *value;
    json_object_foreach ((json_t *)point->observed, key, value)
        field = hpt_was_sent(script, value) ? key : field;
    const char *now = pointer_to(script, after, field), *then = pointer_to(script, before, field);
    return now || then ? hpt_term_same(script, hpt_term_reach(script, after, now ? now : then),
                                       hpt_term_reach(script, before, then ? then : now))
                       : NULL;
}

static const hpt_term *keeps_users_apart(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *write = NULL;
    const hpt_term *hides = NULL;
    bool is_summary = json_is_integer(json_object_get(point->observed, "status"));
    HPT_EACH_LAST_SENT(script, each)
    {
        if (!hpt_sent_by(each, "other"))
            continue;
        write = each->writes ? each : write;
        g_autoptr(GArray) places = hpt_places_in(script, each);
        HPT_EACH_PLACE(places, place)
        if (!is_summary && (!hides || each->writes) && !each->is_aside &&
            hpt_json_equal(place->value, point->observed))
            hides = does_not_show(point, each, point->observed);
    }
    if (hides || !write)
        return hides ? hides : does_not_show(point, hpt_point_blamed(point), point->observed);
    if (g_str_equal(point->path, "/changed"))
        return is_unchanged(point, write);
    return hpt_term_not(script, hpt_point_status(point, write, "/ok"));
}

/* The write that has the query and the body at odds must be refused, or follow the body. */
static const hpt_term *follows_body(hpt_point *point)
{
    hpt_script *script = point->script;
    const char *name = hpt_json_text(script->divergence, "/parameter");
    g_autofree char *value = hpt_json_scalar_text(point->observed),
                    *pair = g_strdup_printf("%s=%s", name, value);
    hpt_traced *write = NULL;
    HPT_EACH_LAST_SENT(script, each)
    {
        if (each->writes)
            write = strstr(each->path, pair) &&
                            hpt_json_equal(
                                json_object_get(json_object_get(each->exchange, "body"), name),
                                point->expected)
                        ? each
                        : NULL;
        g_autoptr(GArray) places = hpt_places_in(script, each);
        HPT_EACH_PLACE(places, place)
        if (write && g_str_equal(place->key, name) && hpt_json_equal(place->value, point->observed))
            return hpt_term_or(script, hpt_term_not(script, hpt_point_status(point, write, "/ok")),
                               hpt_term_differ(script, hpt_term_reach(script, each, place->pointer),
                                               hpt_term_constant(script, point->observed, name)));
    }
    return NULL;
}

const hpt_term *hpt_point_by_law(hpt_point *point)
{
    hpt_script *script = point->script;
    hpt_traced *blamed = hpt_point_blamed(point);
    point->fixed_by =
        hpt_text_matches("^/(unique|dangling|unknown|missing|orphan|parent)$", point->path)
            ? HPT_ANY_REFUSAL
        : g_str_equal(point->path, "/deleted") ? HPT_A_CONFLICT " 404 410"
                                               : NULL;
    if (g_str_equal(point->check, "isolation"))
        return keeps_users_apart(point);
    if (point->observed && hpt_text_is(script->divergence, "/reason", "query-beats-body"))
        return follows_body(point);
    if (g_str_equal(point->law, "etag-follows-representation"))
        return has_new_tag(point, blamed);
    if (g_str_equal(point->law, "head-agrees-with-get"))
        return head_agrees(point, blamed);
    if (g_str_equal(point->law, "not-modified-is-true")) {
        HPT_EACH_LAST_SENT(script, each)
        blamed = each->status == 304 ? each : blamed;
        return hpt_term_differ(script, hpt_point_status(point, blamed, "/status"),
                               hpt_term_number(script, 304));
    }
    if (g_str_equal(point->path, "/twice"))
        return has_one_effect(point);
    if (g_str_equal(point->path, "/taken"))
        return has_another_id(point);
    if (g_str_equal(point->path, "/unique") && json_is_object(point->observed))
        return is_held_once(point);
    if (hpt_text_matches("^/(dangling|unknown)$", point->path))
        return has_no_such_reference(point, blamed);
    if (g_str_equal(point->path, "/missing") && g_str_equal(point->law, "list-agrees-with-reads"))
        point->fixed_by = NULL;
    if (g_str_equal(point->path, "/repeated") && blamed->is_walk)
        return hpt_term_at_most(script, times_listed(script, blamed), hpt_term_number(script, 1));
    if (hpt_text_matches("^/(missing|orphan)$", point->path) && json_is_string(point->observed))
        return shows_it(point, blamed);
    if (hpt_text_matches("^/(deleted|parent|refused)$", point->path) &&
        json_is_object(point->observed) && json_is_string(point->expected) &&
        !hpt_point_expects(point, "^absent$"))
        return does_not_show(point, blamed, point->observed);
    return NULL;
}
