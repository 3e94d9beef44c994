/*
 * Points about a value: any machine's hpt_expect(). Its two values are seldom a response's own, but
 * some fields of it, a count or a sorted list. So they are narrowed to their first difference, and
 * that is looked for in the last responses.
 *
 * A model's comparison may be looser than ==. So the point is "it is the expected value" only where
 * that has one spelling, and otherwise "it is not the observed one".
 */
#include "export/ways.h"

#include "export/template.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

/* Of places that fit as well as each other, so many are looked at. */
#define MOST_TIES 4
#define SAME_KEY 8

typedef struct difference {
    hpt_point *point;
    hpt_script *script;
    const json_t *expected, *observed, *shown; /* each is NULL for a member that is absent */
    const json_t *around;                      /* the object that `shown` is a member of, or NULL */
    GPtrArray *keys;                           /* of the divergence's path, then of the way here */
    guint own_keys;                            /* how many of those are the way here */
    const char *key;
} difference;

static void add_keys(difference *self, const char *text, const char *separators)
{
    g_auto(GStrv) keys = g_strsplit_set(text, separators, *separators ? 0 : 1);
    for (char **key = keys; *key; key++)
        if (**key && !g_str_equal(*key, "*"))
            g_ptr_array_add(self->keys,
                            (void *)(self->key = hpt_script_printf(self->script, "%s", *key)));
}

static void narrow(difference *self)
{
    while (json_is_object(self->expected) && json_is_object(self->observed)) {
        json_auto_t *all = json_copy((json_t *)self->expected);
        json_object_update(all, (json_t *)self->observed);
        const char *key, *differing = NULL;
        json_t *value;
        json_object_foreach (all, key, value)
            if (!differing && !hpt_json_equal(json_object_get(self->expected, key),
                                              json_object_get(self->observed, key)))
                differing = key;
        if (!differing)
            return;
        self->around = self->shown;
        self->expected = json_object_get(self->expected, differing);
        self->observed = json_object_get(self->observed, differing);
        self->shown = json_object_get(self->shown, differing);
        /* A law may name a member within a field as "author.name" or "/labels/a". */
        guint before = self->keys->len;
        add_keys(self, differing, *self->point->law ? "./" : "");
        self->own_keys += self->keys->len - before;
    }
}

/* How many of the keys a place has on its way, and whether it is in the response that is blamed. */
static int fit_of(const difference *self, const hpt_occurrence *place, const char *last)
{
    g_auto(GStrv) own = hpt_pointer_keys(
        hpt_script_printf(self->script, "%s%s",
                          g_str_has_prefix(place->pointer, "/items")
                              ? hpt_json_text(place->request->response, "/items_at")
                              : "",
                          place->pointer));
    const hpt_traced *blamed = hpt_point_blamed(self->point);
    int fit = (last && g_str_equal(place->key, last)) * SAME_KEY;
    for (guint i = 0; i < self->keys->len; i++)
        fit += 2 * g_strv_contains((const char *const *)own, self->keys->pdata[i]);
    return 4 * SAME_KEY * fit + 2 * SAME_KEY * (place->request == blamed) - place->depth;
}

typedef bool place_test(const difference *self, const hpt_occurrence *place);

/* The places (a new array) that fit best, of the last response that has any such. */
static GArray *best_places(const difference *self, place_test *accepts, const char *last)
{
    GArray *best = g_array_new(FALSE, FALSE, sizeof(hpt_occurrence));
    int best_fit = G_MININT;
    HPT_EACH_LAST_SENT(self->script, request)
    {
        g_autoptr(GArray) places = hpt_places_in(self->script, request);
        HPT_EACH_PLACE(places, each)
        {
            bool is_header = g_str_has_prefix(each->pointer, "/headers");
            if (is_header != g_str_has_prefix(self->point->path, "/headers") ||
                !accepts(self, each))
                continue;
            int fit = fit_of(self, each, last) - request->is_aside * SAME_KEY;
            if (fit > best_fit ||
                (fit == best_fit && g_array_index(best, hpt_occurrence, 0).request != request))
                g_array_set_size(best, 0);
            if (fit >= best_fit && best->len < MOST_TIES)
                g_array_append_vals(best, each, 1);
            best_fit = MAX(best_fit, fit);
        }
    }
    return best;
}

static bool is_item_of_others(const difference *self, const hpt_occurrence *place)
{
    if (!g_str_has_prefix(place->pointer, "/items/") || hpt_has_namespace(place->request->path))
        return false;
    g_autofree char *own = g_strndup(
        place->pointer, strlen("/items/") + strcspn(place->pointer + strlen("/items/"), "/"));
    return *self->point->law && !json_object_size(hpt_identity_of(
                                    self->script, hpt_json_at(place->request->response, own)));
}

/* Any 0, 1, true or null may be there by chance, so it must be under the right name. */
static bool has_value(const difference *self, const hpt_occurrence *place)
{
    bool is_common =
        !json_string_length(self->shown) && !json_array_size(self->shown) &&
        !json_object_size(self->shown) &&
        (self->own_keys || !json_is_number(self->shown) || json_number_value(self->shown) <= 1);
    bool is_named = g_str_equal(place->key, self->key) &&
                    !(json_is_array(self->shown) && !json_is_array(place->value));
    bool has_name = self->own_keys || g_str_has_prefix(self->point->path, "/body/");
    return self->shown && hpt_json_equal(place->value, self->shown) &&
           !is_item_of_others(self, place) &&
           (is_named || (!is_common && !self->own_keys) || !has_name);
}

/* An object from which the member is absent, and which has the others that were looked at. */
static bool lacks_member(const difference *self, const hpt_occurrence *place)
{
    bool is_guess = self->script->evidence == HPT_EVIDENCE_GUESSED;
    return json_is_object(place->value) && !is_item_of_others(self, place) &&
           (is_guess || ((!json_object_get(place->value, self->key) ||
                          json_is_null(json_object_get(place->value, self->key))) &&
                         hpt_is_like(place->value, self->around))) &&
           (json_object_size(self->around) > is_guess || !*self->point->law || self->own_keys > 1 ||
            json_object_size(hpt_identity_of(self->script, place->value)));
}

static bool is_list(G_GNUC_UNUSED const difference *self, const hpt_occurrence *place)
{
    return json_is_array(place->value);
}

static bool has_length(const difference *self, const hpt_occurrence *place)
{
    return json_is_array(place->value) && g_str_equal(place->key, self->key) &&
           (!json_is_integer(self->shown) ||
            (json_int_t)json_array_size(place->value) == json_integer_value(self->shown));
}

/* Whether a correct service can show it in only one way. */
static bool has_one_spelling(const difference *self)
{
    const json_t *value = self->expected;
    const char *text = hpt_json_text(value, "");
    if (!value || json_is_null(value) || json_is_object(value) || json_is_array(value) ||
        json_is_real(value) ||
        (self->observed && !json_is_null(self->observed) &&
         !g_str_equal(hpt_type_name(value), hpt_type_name(self->observed))))
        return false;
    return !json_is_string(value) ||
           (g_regex_match_simple("^([a-z][a-z0-9_-]*|[A-Z][A-Z_]+)$", text, 0, 0) &&
            !hpt_is_volatile(self->script, value, self->key) && !g_str_equal(text, "absent"));
}

/* The same field as an earlier response about that instance had it, if it had the expected value.
 */
static const hpt_term *as_before(const difference *self, const hpt_occurrence *now)
{
    hpt_script *script = self->script;
    const char *above = hpt_script_own(script, g_path_get_dirname(now->pointer));
    const json_t *own = hpt_identity_of(script, hpt_json_at(now->request->response, above));
    for (int at = now->request->place - 1;
         at >= 0 && self->expected && script->evidence == HPT_EVIDENCE_FAULTY; at--) {
        hpt_traced *earlier = hpt_script_at(script, at);
        g_autoptr(GArray) places = hpt_places_in(script, earlier);
        HPT_EACH_PLACE(places, each)
        {
            if (!g_str_equal(each->key, now->key) || !hpt_json_equal(each->value, self->expected))
                continue;
            g_autofree char *around = g_path_get_dirname(each->pointer);
            if (json_object_size(own) ? hpt_is_like(hpt_json_at(earlier->response, around), own)
                                      : g_str_equal(earlier->path, now->request->path) &&
                                            g_str_equal(each->pointer, now->pointer))
                return hpt_term_reach(script, earlier, each->pointer);
        }
    }
    return NULL;
}

static const hpt_term *is_right_at(const difference *self, const hpt_occurrence *place,
                                   bool is_sure)
{
    hpt_script *script = self->script;
    const hpt_term *actual = hpt_term_reach(script, place->request, place->pointer),
                   *expected = hpt_term_constant(script, self->expected, self->key);
    bool is_fleeting = self->observed && hpt_steady_part(script, self->observed, self->key) == NULL;
    /* After a race, a correct service may show what another order gives. */
    if (!is_fleeting && (self->point->follows_race || !is_sure))
        return hpt_term_differ(script, actual,
                               hpt_term_constant(script, self->observed, self->key));
    bool is_relative =
        g_str_has_prefix(self->point->path, "/twice") || is_fleeting ||
        (!hpt_was_sent(script, self->expected) &&
         (!has_one_spelling(self) || hpt_is_volatile(script, self->expected, self->key)));
    const hpt_term *before = is_relative ? as_before(self, place) : NULL;
    if (before)
        return hpt_term_same(script, actual, before);
    if (has_one_spelling(self) && !hpt_is_volatile(script, self->expected, self->key))
        return json_is_integer(self->expected) && hpt_is_id_key(self->key)
                   ? hpt_term_like(script, actual, expected)
                   : hpt_term_same(script, actual, expected);
    if (is_fleeting)
        return hpt_is_volatile(script, self->expected, self->key) &&
                       !g_str_equal(self->point->check, "regression")
                   ? NULL
                   : hpt_term_same(script, actual, expected);
    if (json_is_object(self->observed) || json_is_array(self->observed)) {
        const hpt_term *pattern = hpt_term_constant(
            script, hpt_steady_part(script, self->observed, self->key), self->key);
        if (!hpt_json_equal(pattern->value, self->observed) &&
            !hpt_is_like(self->expected, pattern->value))
            return hpt_term_not(script, hpt_term_like(script, actual, pattern));
    }
    return hpt_term_differ(script, actual, hpt_term_constant(script, self->observed, self->key));
}

/* Of several items that have the wrong value, one may have it rightly. */
static const hpt_term *by_member(const difference *self)
{
    hpt_script *script = self->script;
    g_autoptr(GArray) places = best_places(self, has_value, self->key);
    bool is_absent =
        !places->len && self->around && (!self->shown || script->evidence == HPT_EVIDENCE_GUESSED);
    g_autoptr(GArray) parents =
        is_absent ? best_places(self, lacks_member,
                                self->keys->len > 1 ? self->keys->pdata[self->keys->len - 2] : NULL)
                  : NULL;
    const GArray *found = parents ? parents : places;
    const hpt_term *any = NULL;
    HPT_EACH_PLACE(found, each)
    {
        hpt_occurrence place = *each;
        if (is_absent) {
            GString *pointer = g_string_new(each->pointer);
            hpt_json_pointer_append(pointer, place.key = self->key);
            place.pointer = hpt_script_own(script, g_string_free(pointer, FALSE));
        }
        bool is_sure = found->len == 1 || script->evidence != HPT_EVIDENCE_FAULTY;
        any = hpt_term_or(script, any, is_right_at(self, &place, is_sure));
        if (is_sure)
            break;
    }
    return hpt_point_is_borne_out(self->point, any);
}

static size_t count_like(const json_t *list, const json_t *pattern)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        count += hpt_is_like(json_array_get(list, i), pattern);
    return count;
}

/* In a list of everybody's, the items that have the name of what the step is about. */
static const hpt_term *own_items(const difference *self, const hpt_occurrence *place)
{
    hpt_script *script = self->script;
    const hpt_term *list = hpt_term_reach(script, place->request, place->pointer);
    const char *label = hpt_json_text(place->request->step, "/uses/0"),
               *name = hpt_script_printf(script, HPT_NAMESPACE "%s", label);
    g_autofree char *asked = hpt_json_dump(json_object_get(place->request->exchange, "body"));
    return *label && hpt_names_instance(script, label) &&
                   !hpt_has_namespace(place->request->path) && !hpt_has_namespace(asked)
               ? hpt_term_mentioning(script, list, hpt_term_text(script, name))
               : list;
}

/* An item that one list has more often than the other. */
static const hpt_term *by_membership(const difference *self, const hpt_term *list)
{
    hpt_script *script = self->script;
    /* With no item to go by, the form of the observed ones may not be the list's. */
    if (script->evidence != HPT_EVIDENCE_FAULTY && !json_array_size(list->value) &&
        !json_array_size(self->expected))
        return hpt_term_same(script, hpt_term_count(script, list), hpt_term_number(script, 0));
    json_auto_t *all = json_copy((json_t *)self->expected);
    json_array_extend(all, (json_t *)self->observed);
    json_t *item;
    size_t i;
    json_array_foreach (all, i, item) {
        const json_t *pattern = hpt_steady_part(script, item, self->key);
        size_t wanted = count_like(self->expected, pattern),
               seen = count_like(self->observed, pattern);
        /* The list must hold items of this form, if it holds any. */
        if (!pattern || wanted == seen ||
            count_like(list->value, pattern) != count_like(self->shown, pattern) ||
            (json_array_size(list->value) &&
             json_is_object(item) != json_is_object(json_array_get(list->value, 0))))
            continue;
        const hpt_term *count = hpt_term_count(
            script, hpt_term_matching(script, list, hpt_term_constant(script, pattern, self->key)));
        return self->point->follows_race
                   ? hpt_term_differ(script, count, hpt_term_number(script, (json_int_t)seen))
                   : hpt_term_same(script, count, hpt_term_number(script, (json_int_t)wanted));
    }
    return NULL;
}

/* A model may spell an item otherwise than responses do, so its members are taken from those. */
static const hpt_term *by_recorded_item(const difference *self, const hpt_term *list)
{
    hpt_script *script = self->script;
    const json_t *item = json_array_get(list->value, 0),
                 *expected = json_array_get(self->expected, 0),
                 *observed = json_array_get(self->observed, 0);
    if (script->evidence == HPT_EVIDENCE_GUESSED || json_array_size(list->value) != 1 ||
        json_array_size(self->expected) != 1 || json_array_size(self->observed) != 1 ||
        count_like(list->value, json_array_get(self->shown, 0)))
        return NULL;
    json_t *pattern = hpt_script_keep(script, json_object()), *member;
    const char *key;
    json_object_foreach ((json_t *)expected, key, member)
        if (!hpt_json_equal(member, json_object_get(observed, key)) &&
            !hpt_is_volatile(script, json_object_get(item, key), key))
            json_object_set(pattern, key, json_object_get(item, key));
    return json_object_size(pattern)
               ? hpt_term_same(script,
                               hpt_term_count(script, hpt_term_matching(
                                                          script, list,
                                                          hpt_term_constant(script, pattern, ""))),
                               hpt_term_number(script, script->evidence != HPT_EVIDENCE_FAULTY))
               : NULL;
}

static bool is_same_set(const json_t *a, const json_t *b)
{
    json_auto_t *left = hpt_json_sorted(a), *right = hpt_json_sorted(b);
    return hpt_json_equal(left, right);
}

/* The list of one member of each item, if that gives these values; or NULL. */
static const hpt_term *column_with(hpt_script *script, const hpt_term *list, const json_t *values)
{
    const char *key;
    json_t *member;
    json_object_foreach (json_array_get(list->value, 0), key, member) {
        g_autoptr(GString) pointer = g_string_new("/*");
        hpt_json_pointer_append(pointer, key);
        const hpt_term *column = hpt_term_each(script, list, pointer->str);
        if (json_array_size(values) && is_same_set(column->value, values))
            return column;
    }
    return NULL;
}

/* The same column of another response of the step, if that is where the expected values are from.
 */
static const hpt_term *as_elsewhere(const difference *self, const hpt_occurrence *place,
                                    const hpt_term *column)
{
    HPT_EACH_LAST_SENT(self->script, other)
    {
        const hpt_term *theirs =
            other == place->request || g_str_equal(other->method, place->request->method)
                ? NULL
                : column_with(self->script, hpt_term_in(self->script, other, place->pointer),
                              self->expected);
        if (theirs)
            return hpt_term_same(self->script, column, theirs);
    }
    return NULL;
}

static const hpt_term *by_items(const difference *self, const hpt_occurrence *place)
{
    hpt_script *script = self->script;
    const hpt_term *list = own_items(self, place), *column = column_with(script, list, self->shown),
                   *term = column ? as_elsewhere(self, place, column) : NULL;
    bool is_twice = json_array_size(self->observed) == 2 && json_array_size(self->expected) == 1 &&
                    count_like(self->observed, json_array_get(self->expected, 0)) == 2;
    const char *star = strstr(self->point->path, "/*");
    if (!column && star)
        column = hpt_term_each(script, list, star);
    /* No id should be there twice, and which one is depends on the data. */
    if (column && star && is_twice)
        return hpt_term_same(script, hpt_term_count(script, hpt_term_distinct(script, column)),
                             hpt_term_count(script, column));
    if (!term)
        term = hpt_point_is_borne_out(self->point, by_recorded_item(self, list));
    if (!term)
        term = hpt_point_is_borne_out(self->point, by_membership(self, column ? column : list));
    if (!term && is_same_set(self->expected, self->observed) && !self->point->follows_race)
        term = hpt_point_is_borne_out(
            self->point,
            hpt_term_like(script, column ? column : list,
                          hpt_term_constant(script,
                                            hpt_steady_part(script, self->expected, self->key),
                                            self->key)));
    if (!term && json_array_size(list->value) == json_array_size(self->shown) &&
        json_array_size(self->expected) != json_array_size(self->observed))
        term = hpt_term_same(script, hpt_term_count(script, list),
                             hpt_term_number(script, (json_int_t)json_array_size(self->expected)));
    return hpt_point_is_borne_out(self->point, term);
}

/* "3" or "at most 3", of the items in a list. */
static const hpt_term *by_length(const difference *self)
{
    hpt_script *script = self->script;
    g_autoptr(GArray) places = best_places(self, has_length, self->key);
    const char *text = hpt_json_text(self->expected, "");
    bool is_limit = hpt_text_matches("^at most \\d{1,9}$", text);
    if (!places->len || !json_is_integer(self->observed) ||
        !(is_limit || json_is_integer(self->expected)))
        return NULL;
    const hpt_occurrence *place = &g_array_index(places, hpt_occurrence, 0);
    const hpt_term *count =
        hpt_term_count(script, hpt_term_reach(script, place->request, place->pointer));
    return hpt_point_is_borne_out(
        self->point,
        is_limit ? hpt_term_at_most(
                       script, count,
                       hpt_term_number(script, g_ascii_strtoll(strrchr(text, ' '), NULL, 10)))
                 : hpt_term_same(script, count, hpt_term_constant(script, self->expected, "")));
}

const hpt_term *hpt_point_by_value(hpt_point *point)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    difference self = {point,        point->script, point->expected, point->observed,
                       point->shown, .keys = keys,  .key = ""};
    if (!point->expected && !point->observed)
        return NULL;
    add_keys(&self, point->path, "/");
    narrow(&self);
    /* A write that should leave a value alone may be one that a correct service refuses. */
    point->fixed_by = hpt_text_matches("^/(changed|parent|kept)$", point->path) &&
                              !hpt_text_matches("^(list-|read-after)", point->law)
                          ? HPT_ANY_REFUSAL
                      : *point->law ? HPT_A_CONFLICT
                                    : NULL;
    const hpt_term *term = NULL;
    if (json_is_array(self.expected) && json_is_array(self.observed) &&
        !g_str_has_prefix(point->path, "/twice")) {
        g_autoptr(GArray) places = best_places(&self, is_list, self.key);
        HPT_EACH_PLACE(places, each)
        if (!term && (!self.own_keys || g_str_equal(each->key, self.key)) &&
            (places->len == 1 || !*point->law))
            term = by_items(&self, each);
    }
    term = term ? term : by_length(&self);
    term = term ? term : by_member(&self);
    /* A regression's path leads to the member, also where one side lacks it. */
    if (!term && !self.own_keys && !self.shown &&
        hpt_text_matches("^/(body|headers)/[^*]+$", point->path))
        term = is_right_at(&self, &(hpt_occurrence){hpt_point_blamed(point), point->path, self.key},
                           true);
    return term;
}
