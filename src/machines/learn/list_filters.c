/*
 * A parameter that is named for a field needs only to filter by it in most trials, since the rest
 * may be the very bugs that the laws are for. Any other must do so in every trial.
 */
#include "machines/learn/list_filters.h"

#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "models/store/compare.h"
#include "resources/ownership/foreign_ids.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define MOST_VALUES 4
#define MOST_FIELDS 4

/* What the names say of a parameter and a field. */
typedef enum kinship {
    UNRELATED,
    RELATED,   /* they share a word, or its description mentions the field */
    SAME_STEM, /* min_price and price */
    SAME_NAME,
} kinship;

typedef struct hypothesis {
    hpt_list_study *study;
    const hpt_list_option *option;
    const char *field;
    kinship kinship;
    json_t *trials; /* [value, our rows under it] for each that was accepted */
    bool knows_ids; /* it refused an id that names nothing */
} hypothesis;

/* How the trials bear out a relation. */
typedef struct score {
    size_t right;   /* trials */
    size_t telling; /* those of them that both kept and left out a row */
    bool kept, left_out;
} score;

static kinship kinship_of(const hpt_list_option *option, const char *field)
{
    g_autofree char *name = hpt_name_singular(option->name), *its = hpt_name_singular(field),
                    *stem = hpt_name_stem(option->name), *its_stem = hpt_name_stem(field),
                    *bracketed = g_strconcat("filter_", its, NULL);
    if (g_str_equal(name, its) || g_str_equal(name, bracketed))
        return SAME_NAME;
    if (*stem && g_str_equal(stem, its_stem))
        return SAME_STEM;
    return hpt_text_mentions(its_stem, stem) || hpt_text_mentions(stem, its_stem) ||
                   hpt_text_mentions(option->description, its_stem)
               ? RELATED
               : UNRELATED;
}

static bool is_ours(const hypothesis *self)
{
    return json_is_true(json_object_get(self->study->fields, self->field));
}

/* The field's values (new) that the option takes, each once. */
static json_t *values_of(const hypothesis *self)
{
    json_auto_t *all = hpt_field_values(self->study->rows, self->field);
    json_t *values = json_array();
    /* The rows that have the most thought in them are the newest. */
    for (size_t i = json_array_size(all); i-- > 0 && json_array_size(values) < MOST_VALUES;) {
        json_t *value = hpt_as_option(self->option, json_array_get(all, i));
        if (value)
            hpt_add_once(values, value);
    }
    return values;
}

/* Values (new) that no row has, for a field in which the rows do not differ. */
static json_t *outsiders_of(const hypothesis *self, const json_t *own)
{
    const json_t *choices = hpt_shape_of(self->option->element)->choices;
    if (choices)
        return json_deep_copy(choices);
    if (json_is_boolean(own))
        return json_pack("[b]", json_is_false(own));
    if (hpt_is_time(own))
        return json_pack("[s, s]", "2001-01-15T12:00:00Z", "2090-01-15T12:00:00Z");
    if (json_is_number(own) &&
        !hpt_may_be_an_id(self->study->learner->resources, self->field, NULL))
        return json_pack("[I, I]", (json_int_t)json_number_value(own) + 1,
                         (json_int_t)json_number_value(own) - 1);
    json_auto_t *unused = hpt_unused_id(self->option->element);
    return json_pack("[o*]", hpt_scope_outbound(&self->study->learner->scope, unused));
}

static bool try_value(hypothesis *self, const json_t *value)
{
    json_auto_t *one = json_pack("[O]", value);
    json_t *found = hpt_list_study_ask(
        self->study, json_pack("{s:o}", self->option->name, hpt_as_several(self->option, one)));
    return json_array_append_new(self->trials, json_pack("[O, o]", value, found)) == 0;
}

static void run_trials(hypothesis *self, const json_t *values)
{
    const json_t *own = hpt_field_value(
        json_array_get(self->study->rows, json_array_size(self->study->rows) - 1), self->field);
    own = own ? own : json_array_get(values, 0);
    /* The times that the service sets are too close to each other to tell anything. */
    bool is_constant = json_array_size(values) < 2 || (hpt_is_time(own) && !is_ours(self));
    for (size_t i = 0; i < (is_constant ? 1 : json_array_size(values)); i++)
        try_value(self, json_array_get(values, i));
    json_auto_t *others =
        is_constant && json_array_size(self->trials) ? outsiders_of(self, own) : NULL;
    for (size_t i = 0; i < json_array_size(others) && json_array_size(self->trials) < 3; i++) {
        json_auto_t *value = hpt_as_option(self->option, json_array_get(others, i));
        if (value && !hpt_json_contains(values, value) && !try_value(self, value))
            self->knows_ids = json_object_get(self->study->resource->references, self->field);
    }
}

static hpt_truth passes(const hypothesis *self, hpt_relation by, const json_t *value,
                        const json_t *row, bool as_text)
{
    json_auto_t *field = json_string(self->field);
    const json_t *own = hpt_field_value(row, self->field);
    hpt_truth truth =
        hpt_passes(&(hpt_list_parameter){*self->option, .filters = field, .by = by}, value, row);
    if (!as_text || truth == HPT_PERHAPS || !own)
        return truth;
    g_autofree char *left = hpt_json_scalar_text(own), *right = hpt_json_scalar_text(value);
    return (strcmp(left, right) > 0) == (by == HPT_IS_FROM) ? HPT_SURELY : HPT_SURELY_NOT;
}

static score score_trial(const hypothesis *self, hpt_relation by, const json_t *trial, bool as_text)
{
    score result = {1};
    json_t *row;
    size_t i;
    json_array_foreach (self->study->rows, i, row) {
        hpt_truth truth = passes(self, by, json_array_get(trial, 0), row, as_text);
        bool is_listed = hpt_row_among(self->study->resource, json_array_get(trial, 1), row);
        if (truth == (is_listed ? HPT_SURELY_NOT : HPT_SURELY))
            result.right = 0;
        result.kept |= truth == HPT_SURELY;
        result.left_out |= truth == HPT_SURELY_NOT;
    }
    result.telling = result.kept && result.left_out;
    return result;
}

/* A range that compares numbers or times as texts is a range all the same. */
static score score_of(const hypothesis *self, hpt_relation by)
{
    score sum = {.left_out = self->knows_ids};
    for (size_t i = 0; i < json_array_size(self->trials); i++) {
        score one = score_trial(self, by, json_array_get(self->trials, i), false);
        if (!one.right && by >= HPT_IS_FROM && self->kinship >= SAME_STEM)
            one = score_trial(self, by, json_array_get(self->trials, i), true);
        if (one.right)
            sum = (score){sum.right + 1, sum.telling + one.telling, sum.kept || one.kept,
                          sum.left_out || one.left_out};
    }
    return sum;
}

static bool is_borne_out(const hypothesis *self, score result)
{
    size_t trials = json_array_size(self->trials);
    const json_t *value = hpt_json_at(self->trials, "/0/0");
    if (!result.kept || !result.left_out)
        return false;
    if (self->kinship >= SAME_STEM)
        return 2 * result.right >= trials;
    return result.right == trials &&
           (result.telling >= 2 || (self->kinship == RELATED && json_is_string(value)));
}

/* The relation that the most trials bear out, or HPT_RELATIONS. Names only settle a tie. */
static hpt_relation best_relation(const hypothesis *self)
{
    static const hpt_relation all[] = {HPT_IS_EQUAL, HPT_IS_FROM, HPT_IS_UNTIL, HPT_IS_OTHER};
    bool sounds_like_range = hpt_name_has(self->option->name, HPT_WORDS_RANGE) ||
                             hpt_name_has(self->option->description, "minimum maximum least most");
    bool is_flag = json_is_boolean(hpt_json_at(self->trials, "/0/0"));
    hpt_relation best = HPT_RELATIONS;
    size_t most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        score result = score_of(self, all[i]);
        size_t points = 2 * result.right + ((all[i] >= HPT_IS_FROM) == sounds_like_range);
        bool is_strict = result.right == json_array_size(self->trials);
        /* Where every row has the least value there is, a minimum looks like an equality. */
        bool may_be_edge = sounds_like_range && all[i] < HPT_IS_FROM && !result.telling;
        if (points > most && !may_be_edge && is_borne_out(self, result) &&
            !(is_flag && all[i] >= HPT_IS_FROM) &&
            (is_strict || self->kinship == SAME_NAME ||
             (all[i] >= HPT_IS_FROM) == sounds_like_range) &&
            (is_strict || all[i] != HPT_IS_OTHER)) {
            best = all[i];
            most = points;
        }
    }
    return best;
}

/* Whether a range has its edge: as the document says, or else as all trials show. */
static hpt_relation with_edge(const hypothesis *self, hpt_relation by)
{
    const hpt_list_option *option = self->option;
    const json_t *value = hpt_json_at(self->trials, "/0/0");
    hpt_relation closed = by + 1, open = by + 2;
    if (hpt_is_time(value) && !is_ours(self))
        return by;
    bool includes = hpt_text_matches(HPT_INCLUSIVE_PATTERN, option->description),
         excludes = hpt_text_matches(HPT_EXCLUSIVE_PATTERN, option->description);
    if (!includes && !excludes && !hpt_text_matches(HPT_BEYOND_PATTERN, option->description) &&
        !hpt_name_has(self->field, HPT_WORDS_ID) && !hpt_is_time(value)) {
        includes = hpt_name_has(option->name, HPT_WORDS_INCLUSIVE);
        excludes = hpt_name_has(option->name, HPT_WORDS_EXCLUSIVE);
    }
    if (includes != excludes && self->kinship >= SAME_STEM)
        return includes ? closed : open;
    size_t when_closed = score_of(self, closed).right, when_open = score_of(self, open).right;
    return when_closed == when_open ? by : when_closed > when_open ? closed : open;
}

/* An empty value may mean "no filter", if the document says so. */
static json_t *exceptions_of(const hypothesis *self)
{
    const hpt_list_option *option = self->option;
    const json_t *usual = hpt_shape_of(option->schema)->default_value;
    if (json_is_boolean(hpt_field_value(json_array_get(self->study->rows, 0), self->field)) ||
        hpt_schema_means(option->element, HPT_TYPE_BOOLEAN)) {
        bool is_switch = json_is_false(usual) || hpt_name_has(option->name, "only") ||
                         hpt_text_matches(HPT_SWITCH_PATTERN, option->description);
        return is_switch && score_of(self, HPT_IS_EQUAL).right < json_array_size(self->trials)
                   ? json_pack("[b, s]", false, "false")
                   : NULL;
    }
    bool may_be_off = (json_is_number(usual) && hpt_is_empty(usual)) ||
                      hpt_text_matches("\\b(0|zero)\\b", option->description) ||
                      hpt_may_be_an_id(self->study->learner->resources, self->field, NULL);
    return may_be_off && hpt_schema_means(option->element, HPT_TYPE_NUMBER) ? json_pack("[i]", 0)
                                                                            : NULL;
}

/* A text that is found without its last letter need only start with the value. */
static bool matches_start(hypothesis *self)
{
    const json_t *value = hpt_json_at(self->trials, "/0/0");
    const char *text = hpt_json_text(value, "");
    const json_t *row = json_array_get(self->study->rows, json_array_size(self->study->rows) - 1);
    if (strlen(text) < 2 || hpt_shape_of(self->option->element)->choices ||
        !json_is_string(json_object_get(row, self->field)) || hpt_is_time(value) ||
        hpt_is_decimal_text(value) ||
        hpt_text_matches(HPT_EXACT_PATTERN, self->option->description))
        return false;
    /* A service may also take any text that it does not know for its default. */
    int length = (int)strlen(text) - 1;
    json_auto_t *found = hpt_list_study_ask(
        self->study, json_pack("{s:o}", self->option->name, json_sprintf("%.*s", length, text)));
    json_auto_t *stray =
        json_array_size(found)
            ? hpt_list_study_ask(self->study, json_pack("{s:o}", self->option->name,
                                                        json_sprintf("%.*sjj", length, text)))
            : NULL;
    return stray && !json_array_size(stray);
}

static json_t *entry_for(hypothesis *self, hpt_relation by)
{
    const hpt_list_option *option = self->option;
    by = by >= HPT_IS_FROM                           ? with_edge(self, by)
         : by == HPT_IS_EQUAL && matches_start(self) ? HPT_STARTS_WITH
                                                     : by;
    bool takes_several = by <= HPT_IS_OTHER && (option->schema != option->element ||
                                                hpt_text_matches("comma", option->description));
    return json_pack("{s:s, s:s, s:o*, s:o*}", "filters", self->field, "by", hpt_relation_names[by],
                     "except", exceptions_of(self), "several", takes_several ? json_true() : NULL);
}

/* Whether it listed every row in every trial, though some should have been kept and some not. */
static bool is_ignored(const hypothesis *self)
{
    bool should_tell = false;
    json_t *trial;
    size_t i;
    json_array_foreach (self->trials, i, trial) {
        if (json_array_size(json_array_get(trial, 1)) != json_array_size(self->study->rows))
            return false;
        should_tell |= score_trial(self, HPT_IS_EQUAL, trial, false).telling;
    }
    return should_tell && self->kinship == SAME_NAME;
}

static json_t *try_field(hypothesis self, const json_t *values)
{
    json_auto_t *trials = json_array();
    self.trials = trials;
    run_trials(&self, values);
    hpt_relation by = best_relation(&self);
    if (by < HPT_RELATIONS)
        return entry_for(&self, by);
    if (!is_ignored(&self))
        return NULL;
    return hpt_text_matches(HPT_FILTERING_PATTERN, self.option->description) &&
                   !hpt_name_has(self.option->description,
                                 HPT_WORDS_INCLUDING " deprecated ignored")
               ? json_pack("{s:s, s:s}", "filters", self.field, "by", "equal")
               : json_pack("{s:s}", "ignored", self.field);
}

json_t *hpt_learn_filter(hpt_list_study *study, const hpt_list_option *option)
{
    int tried = 0;
    bool is_named = false;
    for (int wanted = SAME_NAME; wanted >= (is_named ? RELATED : UNRELATED); wanted--) {
        const char *field;
        json_t *is_written;
        json_object_foreach (study->fields, field, is_written) {
            hypothesis self = {study, option, field, kinship_of(option, field)};
            if ((int)self.kinship != wanted)
                continue;
            json_auto_t *values = values_of(&self);
            /* Two flags may agree in a few rows by chance. */
            bool is_hopeless =
                wanted == UNRELATED && (json_array_size(values) < 2 || !json_is_true(is_written) ||
                                        json_is_boolean(json_array_get(values, 0)));
            if (!json_array_size(values) || is_hopeless || tried++ >= MOST_FIELDS)
                continue;
            is_named |= wanted >= SAME_STEM;
            json_t *entry = try_field(self, values);
            if (entry)
                return entry;
        }
    }
    return NULL;
}
