/*
 * Reads each part of an instance, and adds them up as its `totals` say. A part that fits neither
 * `when` nor `unless` may be in a count or not, and a sum that has one is not judged. Each fraction
 * may be rounded to cents.
 */
#include "machines/laws/law.h"
#include "models/store/totals.h"
#include "resources/description/derived.h"
#include "resources/relatives.h"
#include "util/json_edit.h"
#include "util/tombstone.h"

#include <math.h>

#define ID "total-follows-parts"
/* What a running sum may lose of a number that has passed through it. */
#define DRIFT 1e-9
#define CENT 0.01

static bool applies(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_READ] && !resource->singleton &&
           hpt_has_entries(resource->totals);
}

/* The search for the parts of one total. */
typedef struct search {
    hpt_target *target;
    const hpt_rule_data *data;
    const char *label, *by; /* of the whole; "" where the parts are its children */
    const hpt_resource *of;
    json_t *read; /* by label, what the other totals of this step have read already */

    json_t *parts, *doubtful; /* arrays of items */
    json_t *met;              /* by label, the id of each instance that the service showed */
    bool is_listed;
} search;

static bool has_id(const json_t *ids, const json_t *id)
{
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (hpt_same_id(json_array_get(ids, i), id))
            return true;
    return false;
}

static void sort_item(search *self, json_t *item, bool is_sure)
{
    json_auto_t *ids = *self->by ? hpt_ids_named(item, self->by, self->data->part.resource) : NULL;
    if (ids && !has_id(ids, hpt_relative_of(self->target, self->label).id))
        return;
    is_sure &= !hpt_is_tombstone(item, self->of->marked) && (ids || !*self->by);
    json_array_append(is_sure ? self->parts : self->doubtful, item);
}

static void read_ours(search *self)
{
    hpt_target *target = self->target;
    json_auto_t *labels = hpt_labels_of(target, self->of);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        hpt_relative it = hpt_relative_of(target, label);
        if (it.is_gone || (!*self->by && g_strcmp0(it.parent, self->label) != 0))
            continue;
        if (!json_object_get(self->read, label))
            json_object_set_new(self->read, label, hpt_look_at(target, self->data->service, label));
        json_t *item = json_object_get(self->read, label);
        if (!json_is_object(item) || (it.was_deleted && hpt_is_tombstone(item, self->of->marked)))
            continue;
        json_object_set(self->met, label, (json_t *)it.id);
        sort_item(self, item, !hpt_labels_lie_apart(target, label, self->label));
    }
}

/* The service may have made parts of its own, and may count what it has only marked as deleted. */
static void list_the_rest(search *self)
{
    const char *parent = self->of->parent == self->data->part.resource
                             ? self->label
                             : hpt_relative_of(self->target, self->label).parent;
    json_auto_t *items = hpt_look_through(self->target, self->data->service, self->of, parent),
                *ids = json_array();
    const char *label;
    json_t *each;
    size_t i;
    json_object_foreach (self->met, label, each)
        if (!self->of->parent || !g_strcmp0(hpt_relative_of(self->target, label).parent, parent))
            json_array_append(ids, each);
    json_array_foreach (items, i, each)
        if (!has_id(ids, hpt_json_at(each, self->of->id_at)))
            sort_item(self, each, false);
    self->is_listed = items;
}

/* What was found (new) of one total. The list is read only if our own parts do not explain it. */
static json_t *find_parts(search self, const json_t *entry, const json_t *shown)
{
    self.parts = json_array();
    self.doubtful = json_array();
    self.met = json_object();
    read_ours(&self);
    if (!hpt_total_allows(hpt_total_of(entry, self.parts, json_array_size(self.doubtful)), shown))
        list_the_rest(&self);
    return json_pack("{s:b, s:b, s:o, s:o, s:o, s:b}", "untraced",
                     hpt_has_unlabelled(self.target, self.of, false), "needs_list",
                     hpt_has_unlabelled(self.target, self.of, true), "parts", self.parts,
                     "doubtful", self.doubtful, "met", self.met, "listed", self.is_listed);
}

/* The whole is read last too, so that a finding names its read. */
static json_t *read_with_parts(hpt_target *target, const hpt_step *step,
                               const hpt_resource_request *request, G_GNUC_UNUSED json_t *arguments)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *whole = hpt_look_at(target, data->service, request->owner), *read = json_object();
    json_t *found = json_object(), *entry;
    const char *field;
    HPT_EACH_ENTRY (json_is_object(whole) ? data->part.resource->totals : NULL, field, entry) {
        search self = {target,
                       data,
                       request->owner,
                       hpt_json_text(entry, "/by"),
                       hpt_resources_find(data->resources, hpt_json_text(entry, "/of")),
                       read};
        if (self.of && json_object_get(whole, field))
            json_object_set_new(found, field,
                                find_parts(self, entry, json_object_get(whole, field)));
    }
    return json_pack("{s:o*, s:o}", "item",
                     target->successes > 1 || json_object_size(read)
                         ? hpt_look_at(target, data->service, request->owner)
                         : json_incref(whole),
                     "found", found);
}

/*
 * The model has under this law, by label: "slack", for the numbers that were written to an
 * instance; "acted", after an action on it; and "touched", the kinds whose writes have named it.
 */
static json_t *history_of(hpt_store store, const char *label)
{
    return hpt_object_under(hpt_object_under(store.model, ID), label);
}

static const json_t *noted(hpt_store store, const char *label, const char *key)
{
    return json_object_get(json_object_get(json_object_get(store.model, ID), label), key);
}

static void note_numbers(const hpt_write_seen *seen)
{
    double product = 1, slack = 0;
    const char *name;
    json_t *value;
    json_object_foreach (seen->write.fields, name, value) {
        double amount = fabs(hpt_amount_of(value));
        product *= fmax(1, amount);
        slack += amount > floor(amount) ? CENT : 0;
    }
    slack = fmin(G_MAXFLOAT, slack + DRIFT * product);
    if (slack >= CENT && slack > json_number_value(noted(seen->store, seen->label, "slack")))
        json_object_set_new(history_of(seen->store, seen->label), "slack", json_real(slack));
}

static void note_touch(const hpt_write_seen *seen, const char *label)
{
    const json_t *instance = hpt_store_instance(seen->store, label);
    if (instance && hpt_store_kind(seen->store, instance)->resource->totals)
        json_object_set_new(hpt_object_under(history_of(seen->store, label), "touched"),
                            seen->kind->name, json_true());
}

static hpt_verdict check_write(const hpt_write_seen *seen)
{
    if (seen->refused || !seen->label)
        return hpt_pass();
    const json_t *instance = hpt_store_instance(seen->store, seen->label);
    note_numbers(seen);
    note_touch(seen, seen->parent);
    note_touch(seen, json_string_value(hpt_get(instance, HPT_KEY_PARENT)));
    for (size_t i = 0; i < json_array_size(seen->write.refers); i++)
        note_touch(seen, json_string_value(json_array_get(seen->write.refers, i)));
    if (seen->part->role == HPT_ROLE_ACTION)
        json_object_set_new(history_of(seen->store, seen->label), "acted", json_true());
    return hpt_pass();
}

/* Whether something other than its parts, such as a payment or a coupon, may have moved a sum. */
static bool has_other_causes(hpt_store store, const char *label, const char *of)
{
    const json_t *touched = noted(store, label, "touched");
    return noted(store, label, "acted") ||
           json_object_size(touched) > (size_t)(json_object_get(touched, of) != NULL);
}

/* Whether an action may have taken a child from one parent to another, and left no sign of that. */
static bool may_have_moved(hpt_store store, const json_t *entry)
{
    const char *label;
    json_t *instance;
    HPT_EACH_INSTANCE (store, label, instance)
        if (hpt_text_is(entry, "/of", hpt_store_kind(store, instance)->name) &&
            !hpt_store_kind(store, instance)->nested && noted(store, label, "acted"))
            return !json_object_get(entry, "by");
    return false;
}

static hpt_total expected_of(hpt_store store, const char *label, const json_t *entry,
                             const json_t *found)
{
    const json_t *whole = hpt_store_instance(store, label);
    bool is_sum = json_array_size(json_object_get(entry, "sum")),
         needs_list = hpt_flag(whole, HPT_KEY_UNTRACKED) ||
                      json_is_true(json_object_get(found, "needs_list"));
    if (hpt_flag(store.model, HPT_KEY_UNTRACKED) || hpt_get(whole, HPT_KEY_UNLABELLED) ||
        (needs_list && !json_is_true(json_object_get(found, "listed"))) ||
        may_have_moved(store, entry) ||
        (is_sum && has_other_causes(store, label, hpt_json_text(entry, "/of"))))
        return (hpt_total){NAN, NAN};
    size_t doubtful = json_array_size(json_object_get(found, "doubtful"));
    double slack = 0;
    const char *other;
    json_t *instance;
    HPT_EACH_DEPENDENT (store, whole, other, instance) {
        if (!hpt_text_is(entry, "/of", hpt_store_kind(store, instance)->name))
            continue;
        slack += is_sum ? json_number_value(noted(store, other, "slack")) : 0;
        /* It may be hidden, and count all the same. */
        doubtful += hpt_store_state(instance) != HPT_GONE &&
                    !json_object_get(json_object_get(found, "met"), other);
    }
    hpt_total total = hpt_total_of(entry, json_object_get(found, "parts"), doubtful);
    total.slack += slack;
    return total;
}

static hpt_verdict wrong_total(hpt_store store, const char *label, const char *field,
                               const json_t *entry, hpt_total total, const json_t *shown)
{
    g_autoptr(GString) what = g_string_new(NULL);
    const json_t *sum = json_object_get(entry, "sum");
    for (size_t i = 0; i < json_array_size(sum); i++)
        g_string_append_printf(what, "%s%s", i ? " times " : "sum of ",
                               json_string_value(json_array_get(sum, i)));
    json_t *expected = total.least == total.most
                           ? hpt_amount_new(total.least)
                           : json_sprintf("%.0f to %.0f", total.least, total.most);
    hpt_verdict verdict =
        hpt_expect("/total", json_pack("{s:o}", field, expected), json_pack("{s:O}", field, shown),
                   "%s.%s is not the %s over every %s that now belongs to it", label, field,
                   what->len ? what->str : "count", hpt_json_text(entry, "/of"));
    return hpt_not_yet_if(true,
                          hpt_with_variant(store, field, HPT_BY_FIELD | HPT_BY_WRITE, verdict));
}

static hpt_verdict check(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_resource *resource = ((const hpt_rule_data *)step->rule->data)->part.resource;
    const json_t *item = json_object_get(seen, "item");
    bool was_judged = false;
    const char *field;
    json_t *found;
    json_object_foreach (json_object_get(seen, "found"), field, found) {
        const json_t *entry = json_object_get(resource->totals, field),
                     *shown = json_object_get(item, field);
        if (!shown || hpt_is_tombstone(item, resource->marked) ||
            !hpt_meets(item, json_object_get(entry, "while")))
            continue;
        hpt_total total = expected_of(store, step->uses[0], entry, found);
        was_judged |= !isnan(total.least);
        if (hpt_total_allows(total, shown))
            continue;
        hpt_verdict verdict = wrong_total(store, step->uses[0], field, entry, total, shown);
        /* The cause may be a write that is no step, and that no trace would have. */
        return json_is_true(json_object_get(found, "untraced")) ? hpt_only_if_steady(verdict)
                                                                : verdict;
    }
    return hpt_refused_if(!was_judged, hpt_pass());
}

static const hpt_law_step steps[] = {
    {"add_up", HPT_ROLE_READ, 6, .surveys = true, .when = hpt_aims_at_living,
     .call = read_with_parts, .check = check},
    {0},
};

const hpt_law hpt_total_follows_parts = {
    ID, "A count or a sum follows its parts", applies, steps, .check_write = check_write,
};
