#include "machines/learn/list_study.h"

#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/learn/complaints.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define ROWS 5
/* The newest rows have each field's own word, one in each case. The others have the last word. */
#define FIRST_WORDED (ROWS - HPT_CASE_STYLES)
#define MOST_REFUSALS 6
/* Each experiment walks the list. */
#define MOST_PAGES 5
#define PAUSE (G_USEC_PER_SEC / 5)
#define DEFERRED_SECONDS 3.0

/* Which value each row gets. No column rises or falls with age, or with another column. */
static const unsigned columns[][ROWS] = {
    {1, 0, 3, 1, 2}, {0, 2, 1, 3, 0}, {2, 1, 0, 0, 3}, {3, 0, 1, 2, 1}};
/* The same for the letters that keep their names apart. */
static const unsigned letters[ROWS] = {2, 4, 0, 3, 1};

char *hpt_name_stem(const char *name)
{
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    GString *stem = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        g_autofree char *singular = hpt_name_singular(*part);
        if (!hpt_name_among(*part, HPT_WORDS_COMPARING " " HPT_WORDS_RANGE) &&
            !(stem->len && hpt_name_among(*part, HPT_WORDS_UNIT)))
            g_string_append_printf(stem, "%s%s", stem->len ? "_" : "", singular);
    }
    return g_string_free(stem, FALSE);
}

bool hpt_text_mentions(const char *text, const char *name)
{
    g_autofree char *words = hpt_name_snake(text), *wanted = hpt_name_snake(name),
                    *all = g_strconcat("_", words, "_", NULL),
                    *one = g_strconcat("_", wanted, "_", NULL);
    return *wanted && strstr(all, one);
}

/* A flag may take an instance off the list, so it is set only for a parameter that is named for it.
 */
static bool is_worth_varying(const hpt_list_study *self, const hpt_input *input)
{
    g_autofree char *stem = hpt_name_stem(input->name);
    for (guint i = 0; i < self->options->len; i++)
        if (hpt_text_mentions(g_array_index(self->options, hpt_list_option, i).name, stem))
            return true;
    return !hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN);
}

static json_t *worded_text(hpt_list_study *self, const hpt_input *input, unsigned row,
                           bool is_spaced)
{
    if (!json_object_get(self->words, input->name) &&
        json_object_size(self->words) < HPT_LIST_WORDS - 1)
        json_object_set_new(self->words, input->name,
                            json_integer((json_int_t)json_object_size(self->words)));
    const json_t *own = row >= FIRST_WORDED ? json_object_get(self->words, input->name) : NULL;
    return hpt_text_with_word(input, 'a', is_spaced,
                              own ? hpt_list_word((size_t)json_integer_value(own), ROWS - 1 - row)
                                  : hpt_list_word(HPT_LIST_WORDS - 1, HPT_LOWER_CASE));
}

/* `refused` says by place how often it was blamed. A text first loses its space, and then goes. */
static json_t *values_for(hpt_list_study *self, const hpt_part *part, unsigned row,
                          const json_t *refused)
{
    json_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    unsigned column = 0;
    HPT_EACH_INPUT (inputs, input) {
        json_int_t strikes = json_integer_value(json_object_get(refused, input->place));
        if (hpt_takes_words(part, input)) {
            json_object_set_new(values, input->place,
                                strikes < 2 ? worded_text(self, input, row, !strikes) : NULL);
            continue;
        }
        json_auto_t *all = hpt_biting_values(part, input);
        if (!json_array_size(all) || !is_worth_varying(self, input))
            continue;
        size_t at = columns[column++ % G_N_ELEMENTS(columns)][row] % json_array_size(all);
        /* One refusal may be of this value alone, as of 0. */
        if (strikes < 2)
            json_object_set(values, input->place, json_array_get(all, strikes ? at % 2 : at));
    }
    return values;
}

static void strike(json_t *refused, const char *place)
{
    json_object_set_new(refused, place,
                        json_integer(json_integer_value(json_object_get(refused, place)) + 1));
}

static void blame(json_t *refused, const json_t *values, const hpt_part *part,
                  const hpt_trial *trial)
{
    g_autoptr(GArray) blames = hpt_blames_of(part, trial->sent, trial->response);
    for (guint i = 0; i < blames->len; i++) {
        const char *place = hpt_part_input(part, g_array_index(blames, hpt_blame, i).place).place;
        if (json_object_get(values, place)) {
            strike(refused, place);
            return;
        }
    }
    const char *place;
    json_t *value;
    json_object_foreach ((json_t *)values, place, value)
        strike(refused, place);
}

/* Returns how many it made. The first has no more than a create needs, so that it has nulls. */
static size_t make_rows(hpt_list_study *self, const hpt_attempt *create)
{
    hpt_progress *progress = hpt_progress_of(self->learner, create->part.operation);
    json_auto_t *refused = json_object(), *references = hpt_part_optional_references(&create->part);
    g_auto(hpt_trial) plain = hpt_try(self->learner, create);
    unsigned serial = progress->serial, row = 0;
    for (int refusals = 0;
         plain.reception == HPT_ACCEPTED && row < ROWS && refusals < MOST_REFUSALS;) {
        json_auto_t *values = values_for(self, &create->part, row, refused);
        g_autoptr(hpt_attempt) attempt = hpt_attempt_with(create, values);
        attempt->part.with = row % 2 && refusals < MOST_REFUSALS / 2 ? references : NULL;
        progress->serial = serial + letters[row];
        g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
        if (trial.reception == HPT_ACCEPTED)
            row++;
        else if (refusals++ < MOST_REFUSALS && trial.response)
            blame(refused, values, &create->part, &trial);
    }
    progress->serial = serial + ROWS;
    return row + (plain.reception == HPT_ACCEPTED);
}

static hpt_lister lister_of(const hpt_list_study *self, hpt_target *target)
{
    hpt_walk plain = hpt_walk_of(self->plain);
    return (hpt_lister){target, self->learner->service, self->resource, self->arguments,
                        plain.whole && (size_t)plain.first == json_array_size(plain.ids)};
}

static void list_rows(hpt_list_study *self, const hpt_attempt *list, size_t made)
{
    g_auto(hpt_trial) trial = hpt_try(self->learner, list);
    hpt_session *session = self->learner->session;
    double patience = hpt_resource_defers(self->resource) ? DEFERRED_SECONDS : self->resource->lag,
           until = hpt_session_seconds(session) + patience;
    self->arguments = json_incref(trial.sent);
    while (trial.reception == HPT_ACCEPTED) {
        hpt_target target = {&self->learner->scope};
        hpt_lister lister = lister_of(self, &target);
        json_decref(self->plain);
        json_decref(self->rows);
        self->plain = hpt_walk_list(&lister, NULL, 0);
        self->rows = hpt_rows_by_age(&lister, self->plain);
        hpt_target_clear(&target);
        if (json_array_size(self->rows) >= made || hpt_session_seconds(session) >= until ||
            !hpt_session_sleep_in(session, PAUSE, HPT_PHASE_EXPLORING))
            return;
    }
}

static void note_fields(hpt_list_study *self, const hpt_part *create, const json_t *row)
{
    const char *name, *member;
    json_t *value, *inner;
    json_object_foreach ((json_t *)row, name, value) {
        json_t *nested = json_is_array(value) ? json_array_get(value, 0) : value;
        bool is_ours =
            hpt_shape_field(hpt_object_shape(hpt_part_sent(create)), name) &&
            !hpt_shape_of(hpt_part_at(create, hpt_part_place(create, name)).schema)->read_only;
        if (nested && !json_is_object(nested) && !json_is_null(nested))
            json_object_set_new(self->fields, name, json_boolean(is_ours));
        json_object_foreach (nested, member, inner) {
            g_autofree char *field = g_strjoin(".", name, member, NULL);
            if (hpt_field_value(inner, ""))
                json_object_set_new(self->fields, field, json_false());
        }
    }
}

void hpt_list_study_init(hpt_list_study *self, hpt_learner *learner, const hpt_resource *resource)
{
    *self = (hpt_list_study){learner,
                             resource,
                             hpt_list_options(resource),
                             .fields = json_object(),
                             .words = json_object(),
                             .learned = json_object(),
                             .wildcards = json_array()};
    const hpt_attempt *list = hpt_working(learner, resource->operations[HPT_ROLE_LIST]),
                      *working = hpt_working(learner, resource->operations[HPT_ROLE_CREATE]);
    if (!list || !working)
        return;
    g_autoptr(hpt_attempt) create = hpt_attempt_copy(working), listing = hpt_attempt_copy(list);
    list_rows(self, listing, self->options->len ? make_rows(self, create) : 0);
    hpt_walk plain = hpt_walk_of(self->plain);
    if (!plain.whole || json_array_size(self->rows) < 2 ||
        json_array_size(plain.ids) > (size_t)plain.first * MOST_PAGES)
        json_array_clear(self->rows);
    for (size_t i = 0; i < json_array_size(self->rows); i++)
        note_fields(self, &create->part, json_array_get(self->rows, i));
}

void hpt_list_study_clear(hpt_list_study *self)
{
    g_array_unref(self->options);
    json_decref(self->arguments);
    json_decref(self->plain);
    json_decref(self->rows);
    json_decref(self->fields);
    json_decref(self->words);
    json_decref(self->learned);
    json_decref(self->wildcards);
}

/* Sends a query that met a fault as an attempt, which hands the fault on. */
static void report(hpt_list_study *self, const json_t *query)
{
    const hpt_attempt *list = hpt_working(self->learner, self->resource->operations[HPT_ROLE_LIST]);
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(list);
    json_object_update_new(hpt_object_under(attempt->arguments, "query"),
                           hpt_scope_inbound(&self->learner->scope, query));
    hpt_trial trial = hpt_try(self->learner, attempt);
    hpt_trial_clear(&trial);
}

json_t *hpt_list_study_ask(hpt_list_study *self, json_t *query)
{
    json_auto_t *taken = query;
    if (!taken || hpt_learner_is_over(self->learner))
        return NULL;
    hpt_target target = {&self->learner->scope};
    hpt_lister lister = lister_of(self, &target);
    json_auto_t *walk = hpt_walk_list(&lister, taken, 0);
    if (target.verdict.outcome == HPT_FAIL)
        report(self, taken);
    hpt_target_clear(&target);
    return hpt_walk_of(walk).whole ? json_incref(hpt_walk_of(walk).rows) : NULL;
}

json_t *hpt_list_study_count(hpt_list_study *self)
{
    if (!self->plain || !hpt_may_experiment(self->learner, hpt_count_operation(self->resource)))
        return NULL;
    hpt_target target = {&self->learner->scope};
    hpt_lister lister = lister_of(self, &target);
    hpt_walk_count(&lister, self->plain);
    hpt_target_clear(&target);
    return json_incref(hpt_walk_of(self->plain).counted);
}
