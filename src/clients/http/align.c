#include "clients/http/align.h"

#include "openapi/document/wire.h"
#include "util/json_edit.h"
#include "util/likeness.h"
#include "util/names.h"
#include "util/words.h"

/* How sure a pairing of one of our fields with one of their members is, from 0 to 1. */
#define HINTED 0.95
#define NEARLY_SURE 0.9
#define BY_ELIMINATION 0.4
/* What a pairing needs. An optional field may be absent for good reason, so it needs most. */
#define FOR_OPTIONAL 0.75
#define FOR_EXPECTED 0.6
#define FOR_REQUIRED 0.5

#define MOST_ENVELOPES 2 /* inside each other */
#define MOST_ELEMENTS 20 /* of an array that are looked at */
#define MOST_SPARES 100  /* of an object's members */

typedef struct aligner {
    const hpt_alignment *with;
    const json_t *message;
    const char *stray;
} aligner;

/* A member of the live message that none of our fields names. */
typedef struct spare {
    const char *key;
    const json_t *value;
    char *place;
    bool is_far; /* it lies beside the object, or inside one of its members */
    bool is_taken;
} spare;

/* One of our objects against one of theirs. */
typedef struct pairing {
    const aligner *aligner;
    const hpt_outline *ours;
    GPtrArray *missing; /* our fields that were not found */
    GArray *spares;
    guint found;
} pairing;

static unsigned type_of(const json_t *value)
{
    return json_is_object(value)    ? HPT_TYPE_OBJECT
           : json_is_array(value)   ? HPT_TYPE_ARRAY
           : json_is_string(value)  ? HPT_TYPE_STRING
           : json_is_number(value)  ? HPT_TYPE_NUMBER
           : json_is_boolean(value) ? HPT_TYPE_BOOLEAN
                                    : HPT_TYPE_ANY;
}

static bool has_type_of(const hpt_outline *ours, const json_t *value)
{
    return ours->types & type_of(value) &&
           (!ours->element || has_type_of(ours->element, json_array_get(value, 0)));
}

/* The array that an object is there to hold, or NULL. */
static const hpt_outline *list_of(const hpt_outline *ours)
{
    const hpt_outline *first = ours->fields->len ? ours->fields->pdata[0] : NULL;
    return first && first->types == HPT_TYPE_ARRAY ? first : NULL;
}

static const char *known_place(const aligner *self, const hpt_outline *part)
{
    return json_string_value(json_object_get(self->with->places, part->place));
}

static bool is_settled(const aligner *self, const hpt_outline *part)
{
    return json_object_get(self->with->settled, part->place);
}

static bool may_move(const aligner *self, const hpt_outline *part)
{
    return !known_place(self, part) && (part->is_borrowed || !self->with->only_borrowed);
}

static const char *usual_key(const aligner *self, const hpt_outline *field)
{
    const char *given = json_string_value(json_object_get(self->with->fields, field->name));
    return given ? given : field->name;
}

/* What is at a live place, as seen from the value at `at`. */
static const json_t *value_at(const aligner *self, const char *place, const json_t *value,
                              const char *at)
{
    return hpt_json_pointer_within(place, at) ? hpt_json_at(value, place + strlen(at))
                                              : hpt_json_at(self->message, place);
}

static const json_t *field_in(const aligner *self, const hpt_outline *field, const json_t *object,
                              const char *at)
{
    const char *known = known_place(self, field);
    return known ? value_at(self, known, object, at)
                 : json_object_get(object, usual_key(self, field));
}

static bool is_spoken_for(const aligner *self, const char *place)
{
    const char *ours;
    json_t *theirs;
    json_object_foreach (self->with->places, ours, theirs)
        if (hpt_text_is(theirs, "", place))
            return true;
    return false;
}

static bool is_named(const pairing *self, const char *key)
{
    for (guint i = 0; i < self->ours->fields->len; i++)
        if (g_str_equal(usual_key(self->aligner, self->ours->fields->pdata[i]), key))
            return true;
    return false;
}

/* With `levels` above 1 it also takes what those members hold, as `meta` holds a cursor. */
static void add_spares(pairing *self, const json_t *object, const char *at, bool is_far, int levels)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if ((!is_far && is_named(self, key)) || self->spares->len >= MOST_SPARES)
            continue;
        g_autofree char *place = hpt_pointer_below(at, key);
        if (is_spoken_for(self->aligner, place))
            continue;
        g_array_append_vals(self->spares, &(spare){key, value, g_strdup(place), is_far}, 1);
        if (levels > 1)
            add_spares(self, value, place, true, levels - 1);
    }
}

static void clear_spare(void *data)
{
    g_free(((spare *)data)->place);
}

static double score(const pairing *self, const hpt_outline *field, const spare *member)
{
    const hpt_alignment *with = self->aligner->with;
    const char *hint = json_string_value(json_object_get(with->hints, field->name)),
               *text = json_string_value(member->value);
    /* The underscore is what keeps such a name apart from the user's. */
    if (member->is_taken || (*field->name == '_' && !field->required))
        return 0;
    /* A list that lies further in is in an envelope. */
    if (member->is_far && field == list_of(self->ours))
        return 0;
    if (hpt_names_agree(field->name, member->key))
        return 1;
    if (!has_type_of(field, member->value))
        return 0;
    if (hint && hpt_names_agree(hint, member->key))
        return HINTED;
    double likeness = hpt_name_likeness(field->name, member->key, with->context);
    bool is_a_choice = text && hpt_agreeing_name(field->choices, text);
    return is_a_choice ? MAX(likeness, FOR_EXPECTED) : likeness;
}

static double needed(const pairing *self, const hpt_outline *field, const spare *member)
{
    if (member->is_far)
        return NEARLY_SURE;
    if (field->required)
        return FOR_REQUIRED;
    return self->aligner->with->is_declared || !self->found ? FOR_EXPECTED : FOR_OPTIONAL;
}

/* The member that is likest to a field, if no other is as like it and no other field is liker. */
static spare *likest(const pairing *self, const hpt_outline *field, double *best)
{
    spare *found = NULL;
    *best = 0;
    for (guint i = 0; i < self->spares->len; i++) {
        spare *member = &g_array_index(self->spares, spare, i);
        double each = score(self, field, member);
        if (each >= needed(self, field, member) && each >= *best) {
            found = each > *best ? member : NULL;
            *best = each;
        }
    }
    /* Two fields that are both nearly sure of it are two spellings of one. */
    for (guint i = 0; found && i < self->missing->len; i++) {
        double rival =
            self->missing->pdata[i] == field ? 0 : score(self, self->missing->pdata[i], found);
        if (rival > *best || (rival == *best && rival < NEARLY_SURE))
            return NULL;
    }
    return found;
}

/* The only member of the field's type, if the field is the only one of it that is missing. */
static spare *last_one_left(const pairing *self, const hpt_outline *field)
{
    bool is_declared = self->aligner->with->is_declared;
    if (field->types == HPT_TYPE_ARRAY
            ? !(field->required || is_declared || field == list_of(self->ours))
            : !(field->required && is_declared))
        return NULL;
    spare *found = NULL;
    for (guint i = 0; i < self->spares->len; i++) {
        spare *member = &g_array_index(self->spares, spare, i);
        if (member->is_taken || member->is_far || json_is_null(member->value) ||
            !has_type_of(field, member->value) ||
            hpt_name_among(member->key, HPT_WORDS_BESIDE_ITEMS))
            continue;
        if (found)
            return NULL;
        found = member;
    }
    for (guint i = 0; found && i < self->missing->len; i++) {
        const hpt_outline *rival = self->missing->pdata[i];
        if (rival != field && rival->required >= field->required &&
            has_type_of(rival, found->value))
            return NULL;
    }
    return found;
}

/* Returns the sum of the scores. `pairs` gets the live place of each field that was paired. */
static double pair_missing(pairing *self, json_t *pairs)
{
    double sum = 0;
    for (int eliminates = 0; eliminates < 2; eliminates++) {
        for (guint i = 0; i < self->missing->len;) {
            const hpt_outline *field = self->missing->pdata[i];
            double sureness = BY_ELIMINATION;
            spare *member =
                eliminates ? last_one_left(self, field) : likest(self, field, &sureness);
            if (!member || (is_settled(self->aligner, field) && sureness < 1)) {
                i++;
                continue;
            }
            member->is_taken = true;
            json_object_set_new(pairs, field->place, json_string(member->place));
            g_ptr_array_remove_index(self->missing, i);
            sum += member->is_far ? 0 : sureness;
        }
    }
    return sum;
}

/*
 * How well an object fits ours: 1 for each field that is there, and the score of each pairing. A
 * page without its list does not fit at all.
 */
static double fit(const aligner *self, const hpt_outline *ours, const json_t *object,
                  const char *at, json_t *pairs)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GArray) spares = g_array_new(FALSE, FALSE, sizeof(spare));
    g_array_set_clear_func(spares, clear_spare);
    pairing pair = {self, ours, missing, spares};
    for (guint i = 0; i < ours->fields->len; i++) {
        if (field_in(self, ours->fields->pdata[i], object, at))
            pair.found++;
        else if (may_move(self, ours->fields->pdata[i]))
            g_ptr_array_add(missing, ours->fields->pdata[i]);
    }
    if (!missing->len)
        return pair.found;
    bool is_page = g_str_equal(ours->place, "/body") && list_of(ours);
    add_spares(&pair, object, at, false, is_page ? 2 : 1);
    if (is_page && known_place(self, ours))
        add_spares(&pair, json_object_get(self->message, "body"), "/body", true, 2);
    double sum = pair.found + pair_missing(&pair, pairs);
    return is_page && g_ptr_array_find(missing, list_of(ours), NULL) ? 0 : sum;
}

/* Sets `inside` (new) to the place of the object in `value` that fits best, if it beats `best`. */
static void find_envelope(const aligner *self, const hpt_outline *ours, const json_t *value,
                          const char *at, int levels, double *best, char **inside)
{
    const char *key;
    json_t *member;
    json_object_foreach (levels ? (json_t *)value : NULL, key, member) {
        if (!json_is_object(member) || hpt_outline_field(ours, key))
            continue;
        g_autofree char *place = hpt_pointer_below(at, key);
        json_auto_t *pairs = json_object();
        double each = fit(self, ours, member, place, pairs);
        if (each > *best) {
            *best = each;
            g_free(*inside);
            *inside = g_strdup(place);
        }
        find_envelope(self, ours, member, place, levels - 1, best, inside);
    }
}

static void note(aligner *self, const hpt_outline *part, const char *place)
{
    if (!is_settled(self, part))
        json_object_set_new(self->with->places, part->place, json_string(place));
    else if (!self->stray)
        self->stray = part->place;
}

static void settle(const aligner *self, const hpt_outline *part)
{
    if (!known_place(self, part) && !is_settled(self, part))
        json_object_set_new(self->with->settled, part->place, json_true());
}

/* Notes the envelope or the bare array that a whole message or element may be. */
static void unwrap(aligner *self, const hpt_outline *ours, const json_t *value, const char *at)
{
    const hpt_outline *list = list_of(ours);
    for (guint i = 0; i < ours->fields->len; i++)
        if (known_place(self, ours->fields->pdata[i]) && !is_settled(self, ours))
            return;
    if (list && json_is_array(value) && !known_place(self, list)) {
        note(self, list, at);
        return;
    }
    for (guint i = 0; is_settled(self, ours) && i < ours->fields->len; i++)
        if (field_in(self, ours->fields->pdata[i], value, at))
            return;
    json_auto_t *pairs = json_object();
    double own = fit(self, ours, value, at, pairs), best = own;
    g_autofree char *inside = NULL;
    find_envelope(self, ours, value, at, MOST_ENVELOPES, &best, &inside);
    if (inside)
        note(self, ours, inside);
    else if (own > 0)
        settle(self, ours);
}

static void visit(aligner *self, const hpt_outline *ours, const json_t *value, const char *at);

static void visit_whole(aligner *self, const hpt_outline *ours, const json_t *value, const char *at)
{
    if (value && ours->fields->len && may_move(self, ours))
        unwrap(self, ours, value, at);
    const char *known = known_place(self, ours);
    visit(self, ours, known ? value_at(self, known, value, at) : value, known ? known : at);
}

static void visit(aligner *self, const hpt_outline *ours, const json_t *value, const char *at)
{
    g_autofree char *each = ours->element ? hpt_pointer_below(at, "*") : NULL;
    for (size_t i = 0; each && i < MIN(json_array_size(value), MOST_ELEMENTS); i++)
        visit_whole(self, ours->element, json_array_get(value, i), each);
    if (!value || !ours->fields->len)
        return;
    json_auto_t *pairs = json_object();
    fit(self, ours, value, at, pairs);
    for (guint i = 0; i < ours->fields->len; i++) {
        const hpt_outline *field = ours->fields->pdata[i];
        if (json_object_get(pairs, field->place))
            note(self, field, json_string_value(json_object_get(pairs, field->place)));
        const json_t *member = field_in(self, field, value, at);
        if (member)
            settle(self, field);
        if (!member || !(field->element || field->fields->len))
            continue;
        g_autofree char *usual = hpt_pointer_below(at, usual_key(self, field));
        visit(self, field, member, known_place(self, field) ? known_place(self, field) : usual);
    }
}

const char *hpt_align(const hpt_alignment *alignment, const hpt_outline *ours,
                      const json_t *message)
{
    aligner self = {alignment, message};
    for (guint i = 0; i < ours->fields->len; i++) {
        const hpt_outline *part = ours->fields->pdata[i];
        visit_whole(&self, part, json_object_get(message, part->name), part->place);
    }
    return self.stray;
}
