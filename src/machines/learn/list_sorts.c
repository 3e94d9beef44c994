/*
 * Many services ignore a key that they do not know, and list by age. So a key that the document
 * does not give counts only if it brings an order of its own. One that it does give is held to
 * its field as soon as the parameter is seen to sort at all.
 */
#include "machines/learn/list_sorts.h"

#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_survey.h"
#include "models/store/compare.h"
#include "util/json_edit.h"
#include "util/macros.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_KEYS 16
#define MOST_GUESSES 8

/* One value of the parameter, and what came of it. */
typedef struct sort_key {
    const char *value, *field; /* interned */
    int said;                  /* 1 if it is said to ascend, -1 to descend, and otherwise 0 */
    bool is_declared;
    int trend;       /* of the rows, likewise */
    bool is_its_own; /* their order is not that of the plain list or of their ages, either way */
} sort_key;

typedef struct inquiry {
    hpt_list_study *study;
    const hpt_list_option *option, *direction;
    json_t *directions;
    GArray *keys; /* sort_key: those that were accepted */
    bool works, reverses;
} inquiry;

/* How a field is spelled for each direction, likeliest first. */
static const struct {
    const char *sign, *up, *down;
} spellings[] = {{"-", "", ""},         {"", ":asc", ":desc"}, {"", ",asc", ",desc"},
                 {"", " asc", " desc"}, {"", "_asc", "_desc"}, {"", ".asc", ".desc"}};

static bool is_sortable(const hpt_list_study *study, const char *field)
{
    const json_t *row = json_array_get(study->rows, json_array_size(study->rows) - 1);
    /* A reference may be sorted by the name of what it refers to. */
    return !strchr(field, '.') && !json_is_array(json_object_get(row, field)) &&
           !json_object_get(study->resource->references, field);
}

/* The field that a value names, as -price and price_desc do; a time also by its stem. Or NULL. */
static const char *field_named(const hpt_list_study *study, const char *value)
{
    g_autofree char *snake = hpt_name_snake(value),
                    *bare = g_regex_replace_literal(hpt_regex(HPT_DIRECTION_PATTERN), snake, -1, 0,
                                                    "", 0, NULL),
                    *name = hpt_name_fold(bare), *stem = hpt_name_stem(bare);
    const char *field, *by_stem = NULL;
    json_t *each;
    json_object_foreach (study->fields, field, each) {
        g_autofree char *its = hpt_name_stem(field);
        json_auto_t *values = hpt_field_values(study->rows, field);
        if (!is_sortable(study, field))
            continue;
        if (hpt_name_among(field, name))
            return field;
        if (*stem && g_str_equal(stem, its) && hpt_is_time(json_array_get(values, 0)))
            by_stem = field;
    }
    return by_stem;
}

static int direction_of(const char *value)
{
    return *value == '-' || hpt_name_has(value, HPT_WORDS_DESCENDING)  ? -1
           : *value == '+' || hpt_name_has(value, HPT_WORDS_ASCENDING) ? 1
                                                                       : 0;
}

/* The values (new) with which an option would ascend and descend, or NULL. */
static json_t *directions_of(const hpt_list_option *option)
{
    const hpt_shape *shape = hpt_shape_as(option->element, HPT_TYPE_ANY & ~HPT_TYPE_NULL);
    json_t *up = NULL, *down = NULL, *choice;
    size_t i;
    json_array_foreach (shape ? shape->choices : NULL, i, choice) {
        up = hpt_name_among(hpt_json_text(choice, ""), HPT_WORDS_ASCENDING) ? choice : up;
        down = hpt_name_among(hpt_json_text(choice, ""), HPT_WORDS_DESCENDING) ? choice : down;
    }
    if (shape && shape->choices)
        return json_pack("[O, O]", up, down);
    if (hpt_schema_means(option->element, HPT_TYPE_BOOLEAN))
        return direction_of(option->name) ? json_pack("[b, b]", direction_of(option->name) > 0,
                                                      direction_of(option->name) < 0)
                                          : NULL;
    return hpt_name_among(option->name, HPT_WORDS_DIRECTION) ? json_pack("[s, s]", "asc", "desc")
                                                             : NULL;
}

static bool sounds_like_sort(const hpt_list_option *option)
{
    return hpt_name_has(option->name, HPT_WORDS_SORT) &&
           !hpt_name_has(option->name, HPT_WORDS_ID) &&
           hpt_shape_as(option->element, HPT_TYPE_STRING);
}

bool hpt_may_direct(const hpt_list_study *study, const hpt_list_option *option)
{
    json_auto_t *directions = directions_of(option);
    bool has_partner = hpt_shape_of(option->element)->choices;
    /* A lone `order` names the field. */
    for (guint i = 0; i < study->options->len; i++) {
        const hpt_list_option *other = &g_array_index(study->options, hpt_list_option, i);
        has_partner |= !g_str_equal(other->name, option->name) && sounds_like_sort(other);
    }
    return directions && has_partner;
}

static const json_t *choices_of(const hpt_list_option *option)
{
    const hpt_shape *text = hpt_shape_as(option->element, HPT_TYPE_STRING);
    return text ? text->choices : NULL;
}

bool hpt_may_sort(const hpt_list_study *study, const hpt_list_option *option)
{
    const json_t *choices = choices_of(option);
    size_t named = 0;
    for (size_t i = 0; i < json_array_size(choices); i++)
        named += field_named(study, hpt_json_text(json_array_get(choices, i), "")) != NULL;
    return !hpt_may_direct(study, option) && (sounds_like_sort(option) || named > 1);
}

/* Whether a field's texts are ranks or codes, whose order only the service knows. */
static bool is_ranked(const hpt_list_study *study, const char *field)
{
    json_auto_t *values = hpt_field_values(study->rows, field);
    const json_t *value = json_array_get(values, 0);
    return json_is_string(value) && !json_object_get(study->words, field) && !hpt_is_time(value) &&
           !hpt_is_decimal_text(value);
}

/* A sort that takes numbers or times for texts has a trend all the same. */
static int trend_of(const json_t *rows, const char *field, bool as_text)
{
    json_auto_t *values = json_array();
    bool rises = false, falls = false;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!hpt_is_pinned(json_array_get(rows, i)))
            json_array_append(values, (json_t *)hpt_field_value(json_array_get(rows, i), field));
    for (size_t i = 1; i < json_array_size(values); i++) {
        const json_t *a = json_array_get(values, i - 1), *b = json_array_get(values, i);
        g_autofree char *left = hpt_json_scalar_text(a), *right = hpt_json_scalar_text(b);
        int order = as_text ? HPT_COMPARE(strcmp(left, right), 0) : hpt_order_of(a, b, false);
        rises |= order == HPT_LESS;
        falls |= order == HPT_GREATER;
    }
    return rises && falls && !as_text ? trend_of(rows, field, true) : rises - falls;
}

static bool follows(const hpt_resource *resource, const json_t *rows, const json_t *others)
{
    bool rises = true, falls = true;
    for (size_t i = 1; i < json_array_size(rows); i++) {
        bool is_up = hpt_place_among(resource, others, json_array_get(rows, i - 1)) <
                     hpt_place_among(resource, others, json_array_get(rows, i));
        rises &= is_up;
        falls &= !is_up;
    }
    return rises || falls;
}

static json_t *ask(const inquiry *self, const char *value, size_t direction)
{
    json_t *query = json_pack("{s:s}", self->option->name, value);
    if (self->direction)
        json_object_set(query, self->direction->name, json_array_get(self->directions, direction));
    return hpt_list_study_ask(self->study, query);
}

/* Returns the key with what came of it. */
static sort_key try_key(inquiry *self, sort_key key)
{
    const hpt_list_study *study = self->study;
    json_auto_t *rows = ask(self, key.value, 0);
    if (!rows)
        return key;
    key.trend = is_ranked(study, key.field) ? 0 : trend_of(rows, key.field, false);
    key.is_its_own = !follows(study->resource, rows, study->rows) &&
                     !follows(study->resource, rows, hpt_walk_of(study->plain).rows);
    self->works |=
        key.trend &&
        (key.is_its_own || key.trend != trend_of(hpt_walk_of(study->plain).rows, key.field, false));
    if (self->direction && key.trend && !self->reverses) {
        json_auto_t *back = ask(self, key.value, 1);
        self->reverses = trend_of(back, key.field, false) == -key.trend;
        self->works |= self->reverses;
    }
    g_array_append_val(self->keys, key);
    return key;
}

static sort_key spelled(const char *field, size_t spelling, int said, bool is_declared)
{
    g_autofree char *value =
        said < 0 ? g_strconcat(spellings[spelling].sign, field, spellings[spelling].down, NULL)
                 : g_strconcat(field, spellings[spelling].up, NULL);
    return (sort_key){g_intern_string(value), g_intern_string(field), said, is_declared};
}

/* The fields (new) to try: those that the description gives, or else ours and then the others. */
static json_t *guesses_of(const inquiry *self, bool *are_given)
{
    json_auto_t *given = json_array(), *ours = json_array(), *others = json_array();
    const char *field;
    json_t *is_ours;
    json_object_foreach (self->study->fields, field, is_ours) {
        if (!is_sortable(self->study, field))
            continue;
        if (hpt_text_mentions(self->option->description, field))
            json_array_append_new(given, json_string(field));
        if (!is_ranked(self->study, field))
            json_array_append_new(json_is_true(is_ours) ? ours : others, json_string(field));
    }
    json_array_extend(ours, others);
    *are_given = json_array_size(given) > 1;
    return json_incref(*are_given ? given : ours);
}

/* The spelling with which a field descends, or the number of spellings. */
static size_t find_spelling(inquiry *self, const char *field, int trend)
{
    size_t spelling = 0;
    for (; spelling < G_N_ELEMENTS(spellings); spelling++) {
        json_auto_t *rows = ask(self, spelled(field, spelling, -1, false).value, 0);
        int its = trend_of(rows, field, false);
        if (its &&
            (trend ? its == -trend : !follows(self->study->resource, rows, self->study->rows)))
            break;
    }
    return spelling;
}

static void guess_keys(inquiry *self)
{
    bool are_given;
    json_auto_t *fields = guesses_of(self, &are_given);
    size_t spelling = G_N_ELEMENTS(spellings), count = MIN(json_array_size(fields), MOST_GUESSES);
    int searches = self->direction ? 0 : 2;
    for (size_t i = 0; i < count && searches && spelling == G_N_ELEMENTS(spellings); i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        json_auto_t *rows = ask(self, field, 0);
        int trend = is_ranked(self->study, field) ? 0 : trend_of(rows, field, false);
        /* A service may refuse a field that comes with no direction. */
        if (rows ? trend && !follows(self->study->resource, rows, self->study->rows) : i == 0) {
            spelling = find_spelling(self, field, trend);
            searches--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *field = json_string_value(json_array_get(fields, i));
        /* "The name of the field to sort by" offers no field. */
        bool is_declared = are_given && !hpt_name_among(field, HPT_WORDS_OF_SORTS);
        bool has_two = spelling < G_N_ELEMENTS(spellings);
        sort_key up = try_key(self, spelled(field, has_two ? spelling : 0, has_two, is_declared));
        if (has_two && (is_declared || (up.trend && up.is_its_own)))
            try_key(self, spelled(field, spelling, -1, true));
    }
}

static const sort_key *opposite_of(const inquiry *self, const sort_key *key)
{
    for (guint i = 0; i < self->keys->len; i++) {
        const sort_key *other = &g_array_index(self->keys, sort_key, i);
        if (other->field == key->field && (other->said < 0) != (key->said < 0))
            return other;
    }
    return NULL;
}

/* 1 if the key is to ascend, -1 if it is to descend, and 0 if it is not held to either. */
static int sign_of(const inquiry *self, const sort_key *key)
{
    const sort_key *opposite = opposite_of(self, key);
    int said = key->said ? key->said : self->direction || opposite;
    if (!key->is_declared && !(key->trend && key->is_its_own))
        return 0;
    /* "Most urgent first" may count as ascending, if the opposite key is the opposite. */
    return !key->trend || (opposite && opposite->trend != -key->trend) ? said : key->trend;
}

json_t *hpt_learn_sort(hpt_list_study *study, const hpt_list_option *option)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(sort_key));
    inquiry self = {study, option, .keys = keys};
    for (guint i = 0; i < study->options->len && !self.direction; i++)
        if (hpt_may_direct(study, &g_array_index(study->options, hpt_list_option, i)))
            self.direction = &g_array_index(study->options, hpt_list_option, i);
    json_auto_t *directions = self.directions =
        self.direction ? directions_of(self.direction) : NULL;
    const json_t *choices = choices_of(option);
    for (size_t i = 0; i < json_array_size(choices) && keys->len < MOST_KEYS; i++) {
        const char *value = hpt_json_text(json_array_get(choices, i), ""),
                   *field = g_intern_string(field_named(study, value));
        if (field && !(self.direction && direction_of(value)))
            try_key(&self, (sort_key){g_intern_string(value), field, direction_of(value), true});
    }
    if (!choices)
        guess_keys(&self);

    json_auto_t *sorts = json_object(), *ranked = json_array();
    for (guint i = 0; self.works && i < keys->len; i++) {
        const sort_key *key = &g_array_index(keys, sort_key, i);
        int sign = sign_of(&self, key);
        if (sign)
            json_object_set_new(sorts, key->value,
                                json_sprintf("%s%s", sign < 0 ? "-" : "", key->field));
        if (sign && is_ranked(study, key->field))
            hpt_add_once(ranked, json_string(key->field));
    }
    bool directs = self.direction && (self.reverses || choices_of(self.direction));
    if (!json_object_size(sorts) || (self.direction && !directs))
        return NULL;
    return json_pack(
        "{s:O, s:O*, s:s*, s:O*, s:o*}", "sorts", sorts, "ranked",
        json_array_size(ranked) ? ranked : NULL, "direction", directs ? self.direction->name : NULL,
        "directions", directions, "ignores_case",
        hpt_text_matches(HPT_CASELESS_PATTERN, option->description) ? json_true() : NULL);
}
