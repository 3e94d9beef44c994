#include "machines/laws/list_survey.h"

#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "machines/laws/list_queries.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

/* A key of the step's arguments, and one of its observation. */
#define QUERIES "queries"
#define SURVEYS "surveys"
#define MOST_QUERIES 20
/* How often an erratic fault is looked for, and how often it must show. */
#define ERRATIC_ROUNDS 8
#define ERRATIC_SHOWINGS 2
/* In a short list, such as a shrunk trace has, it shows least often and costs least to look for. */
#define SHORT_LIST 2
#define ERRATIC_LOOKS 4

static const hpt_list_test *test_of(const hpt_step *step)
{
    return ((const hpt_rule_data *)step->rule->data)->plan->data;
}

bool hpt_survey_when(hpt_store store, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const char *parent = data->part.owner ? step->uses[0] : NULL;
    hpt_headcount count = hpt_headcount_of(store, data->kind, parent);
    return count.made && count.live >= test_of(step)->fewest_rows &&
           (!parent || hpt_store_state(hpt_store_instance(store, parent)) != HPT_GONE);
}

void hpt_survey_draw(hpt_draft *draft)
{
    const hpt_list_test *test = draft->data;
    json_t *queries = hpt_array_under(draft->arguments, QUERIES);
    for (hpt_list list = {1, MOST_QUERIES, test->queries}; hpt_draw_more(draft->choices, &list);) {
        json_t *drawn = json_object();
        test->draw(draft, drawn);
        json_array_append_new(queries, drawn);
    }
}

/* One step. */
typedef struct surveyor {
    hpt_lister lister;
    const hpt_list_test *test;
    bool asks_count;
    json_t *plain; /* the first walk of the plain list */
} surveyor;

static hpt_list_survey survey_of(const hpt_resource *resource, const json_t *saved)
{
    const json_t *walks = json_object_get(saved, "walks");
    hpt_list_survey survey = {resource, json_object_get(saved, "rows"),
                              (size_t)hpt_json_int(saved, "/length"),
                              .count = MIN(json_array_size(walks), HPT_MOST_WALKS)};
    for (size_t i = 0; i < survey.count; i++)
        survey.walks[i] = hpt_walk_of(json_array_get(walks, i));
    return survey;
}

/* A survey (new) as an observation carries it, or NULL if there is no plan or a walk fell short. */
static json_t *take_survey(const surveyor *self, const json_t *plan, const json_t *rows)
{
    json_auto_t *walks = json_array();
    json_t *each;
    size_t i;
    json_array_foreach (plan, i, each) {
        json_t *walk =
            hpt_walk_list(&self->lister, json_is_array(each) ? json_array_get(each, 0) : each,
                          json_integer_value(json_array_get(each, 1)));
        json_array_append_new(walks, walk);
        if (!hpt_walk_of(walk).whole)
            return NULL;
        if (self->asks_count)
            hpt_walk_count(&self->lister, walk);
    }
    return json_array_size(walks)
               ? json_pack("{s:O, s:I, s:O}", "rows", rows, "length",
                           (json_int_t)json_array_size(hpt_walk_of(self->plain).ids), "walks",
                           walks)
               : NULL;
}

static bool looks_wrong(const surveyor *self, const json_t *saved)
{
    hpt_list_survey survey = survey_of(self->lister.resource, saved);
    hpt_verdict verdict = self->test->judge(&survey);
    bool is_wrong = verdict.outcome == HPT_FAIL;
    hpt_verdict_clear(&verdict);
    return is_wrong;
}

/* The rows (new) that are still there, each with the fields that are still the same. */
static json_t *steady_rows(const hpt_resource *resource, const json_t *rows, const json_t *later)
{
    json_t *steady = json_array(), *row, *value;
    const char *name;
    size_t i;
    json_array_foreach (rows, i, row) {
        const json_t *now = hpt_row_among(resource, later, row);
        json_auto_t *kept = json_object();
        json_object_foreach (row, name, value)
            if (hpt_json_equal(value, json_object_get(now, name)))
                json_object_set(kept, name, value);
        json_array_append(steady, now ? kept : NULL);
    }
    return steady;
}

static bool has_same_ids(const json_t *a, const json_t *b)
{
    json_auto_t *left = hpt_json_sorted(a), *right = hpt_json_sorted(b);
    return hpt_json_equal(left, right);
}

/* Whether others' writes could have moved our rows between pages, or changed a count. */
static bool is_disturbed(const surveyor *self, const json_t *first, const json_t *saved,
                         const json_t *plain)
{
    hpt_list_survey before = survey_of(self->lister.resource, first),
                    now = survey_of(self->lister.resource, saved);
    const json_t *known = hpt_walk_of(self->plain).ids;
    bool is_exposed = self->test->counts_all,
         has_changed = !has_same_ids(known, hpt_walk_of(plain).ids) ||
                       !has_same_ids(before.walks[0].ids, now.walks[0].ids);
    for (size_t i = 0; i < now.count; i++) {
        const json_t *ids = now.walks[i].ids;
        is_exposed |= now.walks[i].size || (size_t)now.walks[i].first < json_array_size(ids);
        for (size_t at = 0; at < json_array_size(ids); at++)
            has_changed |= !hpt_json_contains(known, json_array_get(ids, at)) &&
                           !hpt_json_contains(before.walks[0].ids, json_array_get(ids, at));
    }
    return is_exposed && has_changed;
}

/* Asks again what looked wrong. Returns the survey (new) that settles it, or NULL if none does. */
static json_t *confirm(surveyor self, const json_t *plan, const json_t *first)
{
    bool is_erratic = self.test->is_erratic;
    int showings = 0, needed = is_erratic ? ERRATIC_SHOWINGS : 1;
    json_auto_t *wrong = NULL;
    self.lister.is_short = false;
    for (int round = 1; round < (is_erratic ? ERRATIC_ROUNDS : 2); round++) {
        json_auto_t *plain = hpt_walk_list(&self.lister, NULL, 0);
        json_auto_t *rows = steady_rows(self.lister.resource, json_object_get(first, "rows"),
                                        hpt_walk_of(plain).rows);
        json_auto_t *saved = hpt_walk_of(plain).whole ? take_survey(&self, plan, rows) : NULL;
        if (!saved || is_disturbed(&self, first, saved, plain))
            return NULL;
        if (!looks_wrong(&self, saved))
            continue;
        showings++;
        json_decref(wrong);
        wrong = json_incref(saved);
    }
    return showings >= needed ? json_incref(wrong) : NULL;
}

json_t *hpt_survey_call(hpt_target *target, const hpt_step *step,
                        const hpt_resource_request *request, json_t *arguments)
{
    const hpt_resource *resource = request->part->resource;
    hpt_part list = hpt_resource_part(resource, HPT_ROLE_LIST, resource->operations[HPT_ROLE_LIST]);
    hpt_resource_request of_list = {request->service, &list, request->owner, request->references};
    json_object_del(arguments, QUERIES);
    json_object_del(arguments, "path");
    json_auto_t *fixed = hpt_instance_arguments(target, &of_list, arguments);
    surveyor self = {{target, request->service, resource, fixed},
                     test_of(step),
                     request->part->operation != list.operation};
    json_auto_t *plain = self.plain = hpt_walk_list(&self.lister, NULL, 0),
                *rows = hpt_rows_by_age(&self.lister, plain), *surveys = json_array();
    hpt_walk all = hpt_walk_of(plain);
    self.lister.is_short = (size_t)all.first == json_array_size(all.ids);
    int looks = self.test->is_erratic && json_array_size(all.ids) <= SHORT_LIST ? ERRATIC_LOOKS : 1;
    json_t *drawn;
    size_t i;
    json_array_foreach (all.whole ? json_object_get(step->args, QUERIES) : NULL, i, drawn) {
        json_auto_t *plan =
            self.test->plan(&(hpt_list_survey){resource, rows, json_array_size(all.ids)}, drawn);
        json_auto_t *saved = take_survey(&self, plan, rows);
        for (int look = 1; look < looks && saved && !looks_wrong(&self, saved); look++) {
            json_decref(saved);
            saved = take_survey(&self, plan, rows);
        }
        if (!saved || !looks_wrong(&self, saved))
            json_array_append(surveys, saved);
        else if (json_array_append_new(surveys, confirm(self, plan, saved)) == 0)
            break;
    }
    /* The response is held to the schema of the step's operation. */
    json_t *counted = hpt_walk_of(hpt_json_at(surveys, "/0/walks/0")).counted;
    json_t *seen = !self.asks_count ? json_copy(all.response)
                   : counted        ? json_copy(counted)
                                    : json_object();
    json_object_set(seen, SURVEYS, surveys);
    return seen;
}

bool hpt_survey_at(const hpt_step *step, const json_t *seen, size_t at, hpt_list_survey *survey)
{
    const json_t *saved = json_array_get(json_object_get(seen, SURVEYS), at);
    *survey = survey_of(((const hpt_rule_data *)step->rule->data)->part.resource, saved);
    return saved;
}

hpt_verdict hpt_survey_check(HPT_UNUSED hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_list_test *test = test_of(step);
    hpt_list_survey survey;
    size_t at = 0;
    for (; hpt_survey_at(step, seen, at, &survey); at++) {
        hpt_verdict verdict = test->judge(&survey);
        /* A query may go to a cache or an index that the plain list does not. */
        bool may_lag =
            !test->is_erratic || survey.resource->lag > 0 || hpt_resource_defers(survey.resource);
        if (verdict.outcome != HPT_PASS)
            return hpt_not_yet_if(may_lag, verdict);
    }
    return hpt_refused_if(!at, hpt_pass());
}

hpt_verdict hpt_wrong_row(const hpt_list_survey *survey, const hpt_walk *walk, const json_t *row,
                          const char *path, const char *subject, const char *complaint)
{
    const hpt_resource *resource = survey->resource;
    json_auto_t *asked = walk->query ? json_copy((json_t *)walk->query) : json_object();
    json_object_set_new(asked, resource->pages.size, walk->size ? json_integer(walk->size) : NULL);
    g_autofree char *query = hpt_query_text(asked),
                    *id = hpt_json_scalar_text(hpt_json_at(row, resource->id_at));
    hpt_verdict verdict =
        hpt_fail(path, "with %s, the %s %s %s", query, resource->name, id, complaint);
    json_object_set_new(verdict.detail, "observed",
                        json_pack("{s:O, s:o}", resource->name, row, "ours in the list",
                                  hpt_json_pluck(walk->rows, resource->id_at)));
    json_object_set_new(verdict.detail, "queries", json_pack("[O]", asked));
    return hpt_with_variant((hpt_store){0}, subject, subject ? HPT_BY_FIELD : HPT_BY_LAW, verdict);
}

hpt_verdict hpt_held_against(const hpt_walk *other, hpt_verdict verdict)
{
    json_array_append_new(json_object_get(verdict.detail, "queries"),
                          other->query ? hpt_json_ref(other->query) : json_object());
    return verdict;
}

hpt_verdict hpt_check_once_each(const hpt_list_survey *survey, const hpt_walk *walk,
                                const char *subject)
{
    json_t *row;
    size_t i;
    json_array_foreach (walk->rows, i, row)
        if (hpt_place_among(survey->resource, walk->rows, row) < i)
            return hpt_wrong_row(survey, walk, row, "/rows", subject, "is listed more than once");
    return hpt_pass();
}

hpt_verdict hpt_check_same_rows(const hpt_list_survey *survey, const hpt_walk *usual,
                                const hpt_walk *walk, const char *subject)
{
    json_t *row;
    size_t i;
    json_array_foreach (survey->rows, i, row) {
        bool is_wanted = hpt_row_among(survey->resource, usual->rows, row);
        if (is_wanted == (hpt_row_among(survey->resource, walk->rows, row) != NULL))
            continue;
        g_autofree char *other = hpt_query_text(usual->query),
                        *complaint = g_strdup_printf("is %s, though with %s it is %s",
                                                     is_wanted ? "missing" : "listed", other,
                                                     is_wanted ? "listed" : "not");
        return hpt_held_against(usual,
                                hpt_wrong_row(survey, walk, row, "/rows", subject, complaint));
    }
    return hpt_check_once_each(survey, walk, subject);
}

bool hpt_is_pinned(const json_t *row)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)row, name, value)
        if (!hpt_is_empty(value) && hpt_name_has(name, HPT_WORDS_PINNED))
            return true;
    return false;
}

hpt_verdict hpt_check_order(const hpt_list_survey *survey, const hpt_walk *walk)
{
    return hpt_check_order_within(survey, walk, hpt_sorting_of(survey->resource, walk->query),
                                  NULL);
}

hpt_verdict hpt_check_order_within(const hpt_list_survey *survey, const hpt_walk *walk,
                                   hpt_sorting by, const char *tied)
{
    for (size_t i = 0; by.field && !by.is_ranked && i < json_array_size(walk->rows); i++) {
        const json_t *row =
            hpt_row_among(survey->resource, survey->rows, json_array_get(walk->rows, i));
        for (size_t at = 0; at < i; at++) {
            const json_t *above =
                hpt_row_among(survey->resource, survey->rows, json_array_get(walk->rows, at));
            const json_t *early = hpt_field_value(above, by.field),
                         *late = hpt_field_value(row, by.field);
            if (hpt_order_of(early, late, by.parameter.ignores_case) !=
                    (by.descends ? HPT_LESS : HPT_GREATER) ||
                hpt_is_pinned(above) ||
                (tied && !json_equal(hpt_field_value(above, tied), hpt_field_value(row, tied))))
                continue;
            g_autofree char *first = hpt_json_dump(early), *second = hpt_json_dump(late),
                            *complaint = g_strdup_printf(
                                "is out of order: its %s is %s, and it comes after an item with %s",
                                by.field, second, first);
            return hpt_wrong_row(survey, walk, row, tied ? "/second_order" : "/order",
                                 tied ? NULL : by.field, complaint);
        }
    }
    return hpt_pass();
}
