/*
 * A number that rose with each part is a total if anything made it fall, or if its name claims no
 * more than a count. Any other raises the question `cumulative`.
 */
#include "machines/learn/total_fit.h"

#include "machines/learn/proposals.h"
#include "models/store/compare.h"
#include "models/store/totals.h"
#include "resources/description/derived.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/words.h"

#include <math.h>

double hpt_amount_in(const json_t *item, const char *field)
{
    const json_t *value = json_object_get(item, field);
    return json_is_null(value) ? 0 : hpt_amount_of(value);
}

bool hpt_name_says_only(const char *field, const hpt_resource *part, const char *more)
{
    g_autofree char *snake = hpt_name_snake(field), *nouns = g_strdup(part->name);
    g_autofree char *known =
        g_strjoin(" ", HPT_WORDS_TALLY, g_strdelimit(nouns, "_", ' '), more, NULL);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        if (!hpt_name_among(singular, known) && !hpt_name_among(*word, known))
            return false;
    }
    return *words;
}

bool hpt_name_mentions(const char *field, const hpt_resource *part)
{
    g_autofree char *folded = hpt_name_fold(field), *singular = hpt_name_singular(field);
    const char *noun = strrchr(part->name, '_') ? strrchr(part->name, '_') + 1 : part->name;
    return strstr(folded, noun) || g_str_has_suffix(singular, noun);
}

bool hpt_link_lags(const hpt_link *link)
{
    return link->whole->lag || link->part->lag || hpt_resource_defers(link->part);
}

/* The fields (new array) whose product explains what both parts added; NULL if none or several do.
 */
static json_t *factors_of(const hpt_total_study *self, const char *field)
{
    const json_t *second = hpt_json_at(self->sights, "/0/1");
    double one = hpt_amount_in(self->alone, field),
           other = hpt_amount_in(hpt_json_at(self->sights, "/0/0"), field) - one;
    if (one == other && (one == 1 || one == 0))
        return json_array();
    json_auto_t *fitting = json_array(), *singles = json_array();
    const char *a, *b;
    json_t *x, *y;
    json_object_foreach (one != other && one > 0 ? self->first : NULL, a, x) {
        json_object_foreach (self->first, b, y) {
            int order = strcmp(a, b);
            json_auto_t *sum = order ? json_pack("[s, s]", a, b) : json_pack("[s]", a);
            if (order <= 0 && hpt_same_amount(hpt_share_of(self->first, sum), one) &&
                hpt_same_amount(hpt_share_of(second, sum), other))
                json_array_append(order ? fitting : singles, sum);
        }
    }
    /* Two fields that agree so far may part later, and then only the name can tell. */
    for (size_t i = 0; json_array_size(singles) > 1 && i < json_array_size(singles); i++)
        if (g_str_equal(hpt_json_text(json_array_get(singles, i), "/0"), field))
            return json_incref(json_array_get(singles, i));
    const json_t *best = json_array_size(singles) ? singles : fitting;
    return json_array_size(best) == 1 ? json_incref(json_array_get(best, 0)) : NULL;
}

/* One total that is being fitted to the sights. */
typedef struct fit {
    const hpt_total_study *study;
    const char *field;
    json_t *sum;
    json_t *counted, *uncounted; /* arrays of parts */
    bool is_plain;               /* its name claims all parts, whatever their fields */
    bool has_fallen;
    bool is_explained; /* its name claims no more than a state or a flag that was tried */
} fit;

static void sort_sights(fit *self)
{
    double base = hpt_amount_in(self->study->alone, self->field), last = base;
    json_t *sight;
    size_t i;
    json_array_append(base ? self->counted : self->uncounted, self->study->first);
    json_array_foreach (self->study->sights, i, sight) {
        json_t *part = json_array_get(sight, 1);
        double now = hpt_amount_in(json_array_get(sight, 0), self->field);
        if (hpt_same_amount(now, base))
            json_array_append(self->uncounted, part);
        else if (hpt_same_amount(now, base + hpt_share_of(part, self->sum)))
            json_array_append(self->counted, part);
        self->has_fallen |= now < last;
        last = now;
    }
    const json_t *after = self->study->after;
    self->has_fallen |= hpt_amount_in(json_array_get(after, 1), self->field) <
                        hpt_amount_in(json_array_get(after, 0), self->field);
}

/* Whether a part's field may decide if it counts. */
static bool may_decide(const fit *self, const char *name, const json_t *value)
{
    const hpt_link *link = self->study->link;
    json_auto_t *text = json_string(name);
    if (hpt_field_shows_reference(name, *link->by ? link->by : link->whole->name) ||
        hpt_json_contains(self->sum, text))
        return false;
    if (hpt_is_switch(link->part, name, value))
        return true;
    if (hpt_is_servers_own(link->learner, link->part, name) ||
        json_object_get(link->part->references, name) ||
        hpt_namespace_within(value, link->learner->scope.of_arguments))
        return false;
    /* A number that could not be varied may be a discount. */
    if (json_array_size(self->sum))
        return !isnan(hpt_amount_of(value)) &&
               hpt_json_equal(value,
                              json_object_get(hpt_json_at(self->study->sights, "/0/1"), name));
    return !self->is_explained && !hpt_text_is(value, "", "") &&
           !g_str_equal(name, link->part->id.shown_as);
}

static const json_t *or_null(const json_t *value)
{
    return value ? value : json_null();
}

/* For each field that may decide, the values (new) of the parts that counted. */
static json_t *conditions_of(const fit *self)
{
    const hpt_link *link = self->study->link;
    json_auto_t *fields = hpt_all_fields(link->part, self->study->first);
    json_t *when = json_object(), *value, *part;
    const char *name;
    size_t i;
    json_object_foreach (fields, name, value) {
        json_auto_t *values = json_array();
        bool repeats = true;
        json_array_foreach (self->counted, i, part) {
            const json_t *its = or_null(json_object_get(part, name));
            hpt_add_once(values, hpt_json_ref(its));
            /* A time of closing or a name is another in each part. */
            repeats &= !(hpt_is_servers_own(link->learner, link->part, name) &&
                         (hpt_looks_generated(its) || json_is_object(its))) &&
                       !hpt_namespace_within(its, link->learner->scope.of_arguments);
        }
        if (repeats && may_decide(self, name, value))
            json_object_set(when, name, values);
    }
    return when;
}

/* The values (new) that were each all that set a part which did not count apart. */
static json_t *exceptions_of(const fit *self, json_t *when)
{
    json_t *unless = json_object(), *part, *values;
    const char *name;
    size_t i;
    json_array_foreach (self->uncounted, i, part) {
        json_auto_t *states = json_object();
        json_object_foreach (when, name, values) {
            const json_t *its = or_null(json_object_get(part, name));
            if (hpt_json_contains(values, its))
                continue;
            if (json_is_boolean(its) || (json_is_string(its) && !hpt_looks_generated(its)))
                json_object_set(states, name, (json_t *)its);
        }
        /* The time at which a state was reached comes with it. */
        json_object_foreach (json_object_size(states) == 1 ? states : NULL, name, values)
            hpt_add_once(hpt_array_under(unless, name), json_incref(values));
    }
    return unless;
}

/* The whole's own switches and numbers (new), such as a discount, with which a sum was seen. */
static json_t *circumstances_of(const hpt_total_study *self, bool with_numbers)
{
    const hpt_link *link = self->link;
    json_auto_t *fields = hpt_all_fields(link->whole, self->alone);
    json_t *conditions = json_object(), *value;
    const char *name;
    json_object_foreach (fields, name, value) {
        bool is_number = !isnan(hpt_amount_of(value)) &&
                         !hpt_is_servers_own(link->learner, link->whole, name) &&
                         !json_object_get(link->whole->references, name) &&
                         !g_str_equal(name, link->whole->id.shown_as);
        if (!json_object_get(self->candidates, name) &&
            (is_number ? with_numbers : hpt_is_switch(link->whole, name, value)))
            json_object_set_new(conditions, name, json_pack("[O]", value));
    }
    return conditions;
}

/* Whether a sum goes on growing by each part's share once the whole's own numbers are others. */
static bool ignores_own_numbers(const hpt_total_study *self, const char *field, const json_t *sum)
{
    hpt_link *link = self->link;
    const hpt_attempt *update = hpt_working_update(link->learner, link->whole);
    json_auto_t *numbers =
        update ? hpt_sample_numbers(link->learner->resources, &update->part, 6, 3) : NULL;
    if (!json_object_size(numbers) || hpt_link_lags(self->link))
        return false;
    json_auto_t *before = hpt_specimen_item(link->learner, link->label);
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with_fields(update, numbers);
    g_auto(hpt_trial) trial = hpt_try_among(link->learner, link->cast, attempt, link->label);
    json_auto_t *part = trial.reception == HPT_ACCEPTED
                            ? hpt_specimen_item(link->learner, hpt_link_add_part(link, 3, 2))
                            : NULL,
                *after = part ? hpt_specimen_item(link->learner, link->label) : NULL;
    return hpt_same_amount(hpt_amount_in(after, field),
                           hpt_amount_in(before, field) + hpt_share_of(part, sum));
}

/* The words (new) of the states that the counted parts had, and of their flags' names. */
static char *words_of_switches(const fit *self)
{
    g_autoptr(GString) all = g_string_new("not");
    json_t *part, *value;
    const char *name;
    size_t i;
    json_array_foreach (self->counted, i, part)
        json_object_foreach (part, name, value)
            if (hpt_is_switch(self->study->link->part, name, value))
                g_string_append_printf(all, " %s",
                                       json_is_boolean(value) ? name : hpt_json_text(value, ""));
    return g_strdelimit(hpt_name_snake(all->str), "_", ' ');
}

static void put_unless_empty(json_t *entry, const char *key, json_t *taken)
{
    json_auto_t *value = taken;
    if (!hpt_is_empty(value))
        json_object_set(entry, key, value);
}

void hpt_total_conclude(const hpt_total_study *self, const char *field)
{
    hpt_link *link = self->link;
    hpt_proposal proposal = {link->whole, "totals", field};
    json_auto_t *sum = factors_of(self, field), *counted = json_array(), *uncounted = json_array();
    g_autofree char *factors = sum ? hpt_json_dump(sum) : g_strdup(""),
                    *words = g_strdelimit(hpt_name_snake(factors), "_", ' ');
    fit each = {self, field, sum, counted, uncounted, hpt_name_says_only(field, link->part, words)};
    if (sum)
        sort_sights(&each);
    if (sum && !json_array_size(counted))
        return;
    /* One that nothing lowers may count all that there ever were, unless its name rules that out.
     */
    bool follows =
        each.has_fallen ||
        (each.is_plain && !hpt_field_is_described_as(link->whole, field, HPT_EVER_PATTERN));
    bool is_doubted =
        self->after && hpt_amount_in(self->alone, field) &&
        (hpt_name_mentions(field, link->part) || hpt_name_has(field, HPT_WORDS_COUNT)) &&
        !hpt_field_is_described_as(link->whole, field, HPT_EVER_PATTERN);
    if (!sum || !(follows || is_doubted)) {
        hpt_propose(link->notes, proposal, "it moved with each %s", link->part->name);
        return;
    }
    g_autofree char *switches = words_of_switches(&each);
    each.is_explained = hpt_name_says_only(field, link->part, switches);
    json_t *when = conditions_of(&each);
    proposal.entry = hpt_link_entry(link, link->part, self->first);
    put_unless_empty(proposal.entry, "sum", json_incref(sum));
    json_t *unless = exceptions_of(&each, when);
    put_unless_empty(proposal.entry, "when", when);
    put_unless_empty(proposal.entry, "unless", unless);
    if (json_array_size(sum))
        put_unless_empty(proposal.entry, "while",
                         circumstances_of(self, !ignores_own_numbers(self, field, sum)));
    if (!follows) {
        proposal.doubt = "cumulative";
        proposal.message = "A count or a sum still includes what has been deleted";
        proposal.otherwise = json_false();
    }
    hpt_propose(link->notes, proposal, "it rose with each %s%s", link->part->name,
                each.has_fallen ? ", and fell again"
                : follows       ? ""
                                : ", and did not fall with a delete");
}
