#include "export/places.h"

#include "export/template.h"
#include "export/term.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_SEGMENTS 3
/* A longer text is not in two places by chance. */
#define LONGEST_CHANCE 8
#define VOLATILE_WORDS                                                                          \
    HPT_WORDS_ID " " HPT_WORDS_TIMESTAMP " " HPT_WORDS_REVISION " at time timestamp date took " \
                 "duration elapsed ms url href link token cursor score number"
/* A time, a long random text, a secret's stand-in, an address, or what is left of a namespace. */
#define VOLATILE_TEXT                                                                              \
    "\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:\\d\\d|(?=[a-z-]*\\d)[a-z0-9-]{16}|\\[secret|\\$HIPPO|://" \
    "|"                                                                                            \
    "hpt[-_]?(?!([k-z])\\1{6})[a-z]"

static void add_places(hpt_script *script, GArray *places, hpt_occurrence place)
{
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)place.value, key, member) {
        GString *pointer = g_string_new(place.pointer);
        hpt_json_pointer_append(pointer, key);
        hpt_occurrence below = {place.request,
                                hpt_script_own(script, g_string_free(pointer, FALSE)), key, member,
                                place.depth + 1};
        g_array_append_val(places, below);
    }
    json_array_foreach (place.value, i, member) {
        hpt_occurrence below = {place.request,
                                hpt_script_printf(script, "%s/%zu", place.pointer, i), place.key,
                                member, place.depth + 1};
        g_array_append_val(places, below);
    }
}

GArray *hpt_places_in(hpt_script *script, hpt_traced *request)
{
    if (request->places)
        return g_array_ref(request->places);
    GArray *places = g_array_new(FALSE, FALSE, sizeof(hpt_occurrence));
    const json_t *response = request->response, *body = json_object_get(response, "body");
    const char *items_at = hpt_json_text(response, "/items_at"), *last = strrchr(items_at, '/');
    hpt_occurrence roots[] = {
        {request, "/items", last ? last + 1 : "", json_object_get(response, "items")},
        {request, "/body", "", body},
        {request, "/headers", "", json_object_get(response, "headers")},
    };
    g_array_append_vals(places, roots, G_N_ELEMENTS(roots));
    for (guint i = 0; i < places->len; i++) {
        hpt_occurrence place = g_array_index(places, hpt_occurrence, i);
        bool is_first_page = request->is_walk && g_str_has_prefix(place.pointer, "/body") &&
                             g_str_equal(place.pointer + strlen("/body"), items_at);
        if (!place.value || is_first_page)
            g_array_remove_index(places, i--);
        else
            add_places(script, places, place);
    }
    request->places = g_array_ref(places);
    return places;
}

bool hpt_is_id_key(const char *key)
{
    g_autofree char *singular = hpt_name_singular(key);
    return hpt_name_has(singular, HPT_WORDS_ID) || hpt_name_among(key, "number index key");
}

bool hpt_names_instance(hpt_script *script, const char *label)
{
    g_autofree char *name = g_strconcat(HPT_NAMESPACE, label, NULL);
    bool is_label = false, is_sent = false;
    HPT_EACH_SENT(script, each)
    is_label |= hpt_text_is(each->step, "/makes", label);
    HPT_EACH_SENT(script, each)
    {
        g_autofree char *body =
            is_label ? hpt_json_dump(json_object_get(each->exchange, "body")) : NULL;
        is_sent |= body && (strstr(each->path, name) || strstr(body, name));
    }
    return is_sent;
}

bool hpt_lies_under_ours(const hpt_script *script, const hpt_traced *request)
{
    HPT_EACH_MADE(script, each)
    {
        g_autofree char *id = hpt_json_scalar_text(each->id),
                        *segment = g_strconcat("/", id, "/", NULL);
        if (each->id && strstr(request->path, segment))
            return true;
    }
    return false;
}

bool hpt_was_sent(const hpt_script *script, const json_t *value)
{
    HPT_EACH_SENT(script, each)
    if (value && hpt_json_has_part(json_object_get(each->exchange, "body"), value))
        return true;
    return false;
}

static bool is_named_for(const char *key, const char *resource)
{
    g_autofree char *singular = hpt_name_singular(key), *noun = hpt_name_snake(resource);
    const char *last = strrchr(noun, '_');
    g_autofree char *pattern =
        g_strdup_printf("(^|_)\\Q%s\\E(_(id|uid|uuid|pk|number))?$", last ? last + 1 : noun);
    return *noun && g_regex_match_simple(pattern, singular, 0, 0);
}

/* Instances of two kinds may have one number, so the key and the step's `uses` decide. */
/* Of two with one id: the other user may have been handed the first user's as a new one. */
static bool is_handed_over(const hpt_made *first, const hpt_made *later)
{
    return first && g_str_equal(first->resource, later->resource) &&
           hpt_sent_by(later->by, "other") && !hpt_sent_by(first->by, "other");
}

hpt_made *hpt_made_with(const hpt_script *script, const json_t *id, const char *key, int before)
{
    const hpt_traced *request = hpt_script_at(script, MIN(before, (int)script->requests->len - 1));
    hpt_made *best = NULL;
    int best_fit = 0;
    HPT_EACH_MADE(script, each)
    {
        if (each->by->place >= before || !hpt_json_is_id(id) || !hpt_same_id(each->id, id))
            continue;
        if (is_handed_over(best, each))
            continue;
        json_auto_t *label = json_string(each->label);
        int fit = 4 * is_named_for(key, each->resource) +
                  2 * (hpt_json_contains(json_object_get(request->step, "uses"), label) ||
                       each->by->step == request->step) +
                  (each->by->status / 100 == 2);
        best = fit >= best_fit ? each : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

/* The instance that a value in a response names, or NULL. `key` may name the object around it. */
static hpt_made *named_by(const hpt_script *script, const json_t *value, const char *key)
{
    hpt_made *made = hpt_made_with(script, value, key, G_MAXINT);
    return made && made->id_at &&
                   (hpt_is_id_key(key) || is_named_for(key, made->resource) ||
                    json_string_length(value) > LONGEST_CHANCE)
               ? made
               : NULL;
}

bool hpt_is_volatile(const hpt_script *script, const json_t *value, const char *key)
{
    if ((!json_is_string(value) && !json_is_number(value)) || named_by(script, value, key) ||
        hpt_was_sent(script, value))
        return false;
    const char *text = hpt_json_text(value, "");
    if (json_is_string(value) && !*text)
        return false;
    if (hpt_has_namespace(text))
        return strstr(text, "://");
    return hpt_text_matches(VOLATILE_TEXT, text) || hpt_name_has(key, VOLATILE_WORDS);
}

const json_t *hpt_steady_part(hpt_script *script, const json_t *value, const char *key)
{
    if (!json_is_object(value) && !json_is_array(value))
        return hpt_is_volatile(script, value, key) ? NULL : value;
    json_t *kept = hpt_script_keep(script, json_is_object(value) ? json_object() : json_array()),
           *member;
    const char *name;
    size_t i;
    json_object_foreach ((json_t *)value, name, member)
        json_object_set(kept, name, (json_t *)hpt_steady_part(script, member, name));
    json_array_foreach (value, i, member)
        if (json_array_append(kept, (json_t *)hpt_steady_part(script, member, key)) != 0)
            return NULL;
    return kept;
}

json_t *hpt_identity_of(hpt_script *script, const json_t *item)
{
    json_t *identity = hpt_script_keep(script, json_object()), *member;
    const char *key;
    json_object_foreach ((json_t *)item, key, member)
        if (!json_object_size(identity) && hpt_name_among(key, HPT_WORDS_ITEM_KEY) &&
            (hpt_has_namespace(hpt_json_text(member, "")) || named_by(script, member, "id")))
            json_object_set(identity, key, member);
    json_object_foreach ((json_t *)item, key, member)
        if (!json_object_size(identity) && hpt_has_namespace(hpt_json_text(member, "")) &&
            !hpt_is_volatile(script, member, key))
            json_object_set(identity, key, member);
    return identity;
}

/* The instance whose id an item has is the one of that id that was made with the item's name. */
static hpt_made *instance_of(const hpt_script *script, const json_t *item, const json_t *id)
{
    hpt_made *best = NULL;
    size_t most = 0;
    HPT_EACH_MADE(script, each)
    {
        const json_t *shown = json_object_get(each->by->response, "body");
        const char *key;
        json_t *member;
        size_t shared = 1;
        json_object_foreach (hpt_same_id(each->id, id) ? (json_t *)item : NULL, key, member)
            shared += json_object_get(shown, key)
                          ? 1 + hpt_json_equal(json_object_get(shown, key), member)
                          : 0;
        if (shared > 1 && shared >= most && each->id_at && !is_handed_over(best, each))
            best = each;
        most = MAX(most, shared);
    }
    return best;
}

static json_t *written(hpt_script *script, const json_t *value, const char *key,
                       const json_t *around)
{
    hpt_made *made = named_by(script, value, key),
             *own = made && hpt_name_among(key, HPT_WORDS_ITEM_KEY)
                        ? instance_of(script, around, value)
                        : NULL;
    const hpt_variable *variable = made ? hpt_made_variable(script, own ? own : made) : NULL;
    if (variable)
        return json_string(hpt_template_of(script, variable, HPT_AS_JSON_VALUE));
    if (json_is_string(value))
        return json_string_nocheck(
            hpt_template_fresh(script, hpt_template_text(script, value), HPT_IN_TEXT));
    if (!json_is_object(value) && !json_is_array(value))
        return hpt_json_ref(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *member;
    const char *name;
    size_t i;
    json_object_foreach ((json_t *)value, name, member)
        json_object_set_new(copy, hpt_template_fresh(script, name, HPT_IN_TEXT),
                            written(script, member, name, value));
    json_array_foreach (value, i, member)
        json_array_append_new(copy, written(script, member, key, NULL));
    return copy;
}

const hpt_term *hpt_term_constant(hpt_script *script, const json_t *value, const char *key)
{
    json_auto_t *with_variables = written(script, value, key, NULL);
    return hpt_term_written(script, value, with_variables);
}

/* What (borrowed) picks out one item of a list without its member `sought`; or NULL. */
static const hpt_term *pattern_for(hpt_script *script, const json_t *list, const json_t *item,
                                   const char *sought, bool may_use_id)
{
    json_auto_t *rest = json_copy((json_t *)item), *plain = json_object();
    const char *key;
    json_t *member;
    void *next;
    json_object_del(rest, sought);
    json_object_foreach_safe (rest, next, key, member) {
        if (!may_use_id && named_by(script, member, key))
            json_object_del(rest, key);
        else if (json_is_string(member) && hpt_was_sent(script, member))
            json_object_set(plain, key, member);
    }
    const json_t *identity = hpt_identity_of(script, rest),
                 *pattern = json_object_size(identity) ? identity : plain;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        count += hpt_is_like(json_array_get(list, i), pattern);
    if (!json_object_size(pattern) || count != 1)
        return NULL;
    json_auto_t *with_variables = json_object();
    json_object_foreach ((json_t *)pattern, key, member)
        json_object_set_new(with_variables, key, written(script, member, key, item));
    return hpt_term_written(script, pattern, with_variables);
}

static const hpt_term *reach(hpt_script *script, const hpt_traced *request, const char *pointer,
                             bool may_use_id)
{
    for (const char *end = pointer; (end = strchr(end + 1, '/'));) {
        g_autofree char *above = g_strndup(pointer, (size_t)(end - pointer));
        const char *rest = end + 1 + strcspn(end + 1, "/");
        g_autofree char *own = g_strndup(pointer, (size_t)(rest - pointer));
        const json_t *list = hpt_json_at(request->response, above),
                     *item = hpt_json_at(request->response, own);
        g_auto(GStrv) keys = hpt_pointer_keys(rest);
        const hpt_term *pattern =
            json_is_array(list) && json_is_object(item)
                ? pattern_for(script, list, item, *keys ? *keys : "", may_use_id)
                : NULL;
        if (pattern)
            return hpt_term_at(
                script, hpt_term_matching(script, hpt_term_in(script, request, above), pattern),
                hpt_script_printf(script, "/0%s", rest));
    }
    return hpt_term_in(script, request, pointer);
}

const hpt_term *hpt_term_reach(hpt_script *script, const hpt_traced *request, const char *pointer)
{
    return reach(script, request, pointer, true);
}

/* How well a place does for a value with this name, or 0. Sets the term that takes it from there.
 */
static int fit_of(hpt_script *script, const hpt_occurrence *place, const json_t *value,
                  const char *key, int *segment)
{
    bool is_distinct = json_string_length(value) > LONGEST_CHANCE;
    g_autofree char *folded = hpt_name_fold(key), *text = hpt_json_scalar_text(value);
    *segment = 0;
    if (hpt_json_equal(place->value, value) ||
        (hpt_json_is_id(place->value) && hpt_same_id(place->value, value))) {
        bool is_named = *folded && hpt_name_among(place->key, folded);
        return is_named || hpt_is_id_key(place->key) || is_distinct
                   ? 2 + 2 * is_named + hpt_is_id_key(place->key)
                   : 0;
    }
    const char *url = hpt_json_text(place->value, "");
    if (!strchr(url, '/') || !strstr(url, text) || strchr(url, ' '))
        return 0;
    const hpt_term whole = {"", "", place->value};
    for (*segment = 1; *segment <= MOST_SEGMENTS; ++*segment)
        if (hpt_same_id(hpt_term_segment(script, &whole, *segment)->value, value))
            return 1 + g_str_has_prefix(place->pointer, "/headers/location");
    return 0;
}

/* The term for the best place of a value in one response, or NULL. */
static const hpt_term *term_for(hpt_script *script, hpt_traced *request, const json_t *value,
                                const char *key, const char **name)
{
    g_autoptr(GArray) places = hpt_places_in(script, request);
    const hpt_occurrence *best = NULL;
    int best_fit = 0, best_segment = 0, segment;
    HPT_EACH_PLACE(places, each)
    {
        int fit = fit_of(script, each, value, key, &segment);
        if (fit > best_fit) {
            best = each;
            best_fit = fit;
            best_segment = segment;
        }
    }
    const hpt_term *term = best ? reach(script, request, best->pointer, false) : NULL;
    *name = best && !best_segment && *best->key ? best->key : key;
    return best_segment ? hpt_term_segment(script, term, best_segment) : term;
}

static const hpt_term *id_term(hpt_script *script, const hpt_made *made, const hpt_traced **source)
{
    const char *pointer = hpt_script_printf(script, "/body%s", made->id_at), *name;
    const hpt_term *usual = hpt_term_in(script, made->by, pointer);
    *source = made->by;
    if (!made->id || script->evidence == HPT_EVIDENCE_GUESSED)
        return hpt_term_either(
            script, usual,
            hpt_term_segment(script, hpt_term_in(script, made->by, "/headers/location"), 1));
    /* The body of a 202 may be a task, with an id that is the same by chance. */
    bool is_task = made->by->status == 202 && hpt_script_at(script, made->by->place + 1) &&
                   hpt_script_at(script, made->by->place + 1)->is_polled;
    if (!is_task && hpt_same_id(usual->value, made->id))
        return usual;
    const char *key = is_task ? hpt_script_printf(script, "%s_id", made->resource) : "id";
    for (hpt_traced *each = hpt_script_at(script, made->by->place + is_task);
         each && each->step == made->by->step; each = hpt_script_at(script, each->place + 1)) {
        const hpt_term *term = term_for(script, each, made->id, key, &name);
        *source = each;
        if (term)
            return term;
    }
    *source = made->by;
    return term_for(script, made->by, made->id, key, &name);
}

hpt_variable *hpt_made_variable(hpt_script *script, hpt_made *made)
{
    if (made->variable || !made->id_at || hpt_has_namespace(hpt_json_text(made->id, "")))
        return made->variable;
    const hpt_traced *source;
    const hpt_term *term = id_term(script, made, &source);
    if (!term)
        return NULL;
    made->variable =
        hpt_variable_new(script, hpt_script_printf(script, "%s_id", made->label), term, source);
    made->variable->is_ours = true;
    g_autofree char *shown = hpt_json_dump(json_object_get(source->response, "body"));
    made->variable->must_be_new = script->evidence != HPT_EVIDENCE_GUESSED && source == made->by &&
                                  made->id && hpt_has_namespace(shown);
    return made->variable;
}

static bool is_rival(const hpt_traced *a, const hpt_traced *b)
{
    return a->branch && b->branch && a->branch != b->branch &&
           (a->in_race ? b->in_race : a->step == b->step);
}

static hpt_variable *variable_from(hpt_script *script, hpt_traced *source, const json_t *value,
                                   const char *key)
{
    const char *name;
    const hpt_term *term = term_for(script, source, value, key, &name);
    if (!term)
        return NULL;
    HPT_EACH_OF(hpt_variable, script->variables, 0, known)
    if (known->source == source && g_str_equal(known->term->jq, term->jq))
        return known;
    hpt_variable *variable =
        hpt_variable_new(script, hpt_is_id_key(key) ? key : name, term, source);
    variable->is_ours = source->writes || hpt_has_namespace(source->path) ||
                        hpt_lies_under_ours(script, source) || strstr(term->jq, "$run");
    return variable;
}

/*
 * A long id comes from the first response that has it. Anything else comes from the latest, and
 * since two instances may have the same ETag or version, from one about this instance if it can.
 */
hpt_variable *hpt_variable_for(hpt_script *script, const hpt_traced *request, const json_t *value,
                               const char *key)
{
    hpt_variable *found = NULL;
    if (hpt_is_id_key(key) && json_string_length(value) > LONGEST_CHANCE)
        HPT_EACH_SENT(script, each)
    if (!found && each->place < request->place && !is_rival(each, request))
        found = variable_from(script, each, value, key);
    for (int pass = 0; pass < 2; pass++) {
        for (int place = request->place - 1; !found && place >= 0; place--) {
            hpt_traced *each = hpt_script_at(script, place);
            const char *its =
                           hpt_script_printf(script, "%s/", hpt_without_query(script, each->path)),
                       *own = hpt_script_printf(script, "%s/",
                                                hpt_without_query(script, request->path));
            bool is_near = (g_str_has_prefix(own, its) && !each->is_walk) ||
                           (each->step == request->step && each->writes);
            if ((pass || is_near) && !is_rival(each, request))
                found = variable_from(script, each, value, key);
        }
    }
    return found;
}
