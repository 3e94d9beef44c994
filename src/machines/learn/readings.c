#include "machines/learn/readings.h"

#include "models/store/changes.h"
#include "models/store/fields.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/words.h"

#include <math.h>

#define FATES (HPT_CONTRADICTED + 1)

static void clear_reading(void *data)
{
    hpt_reading *reading = data;
    json_decref(reading->sent);
    json_decref(reading->answered);
    json_decref(reading->read);
    json_decref(reading->before);
}

GArray *hpt_readings_new(void)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(hpt_reading));
    g_array_set_clear_func(readings, clear_reading);
    return readings;
}

/* What a column that is too narrow leaves of a number: its largest value, or the lowest bits. */
static bool has_overflowed(const json_t *sent, const json_t *read)
{
    json_int_t ours = json_integer_value(sent), theirs = json_integer_value(read);
    for (int bits = 8; ours != theirs && bits <= 32; bits *= 2) {
        json_int_t range = (json_int_t)1 << bits;
        if (((uint64_t)ours - (uint64_t)theirs) % range == 0 ||
            (ours < theirs && theirs == -range / 2) ||
            (ours > theirs && (theirs == range - 1 || theirs == range / 2 - 1)))
            return true;
    }
    return false;
}

static bool is_damaged(const json_t *sent, const json_t *read)
{
    const char *damage = hpt_damage(sent, read);
    if (json_is_number(sent) && json_is_number(read))
        return json_is_real(sent)
                   ? json_number_value(read) == (double)(json_int_t)json_number_value(sent)
                   : has_overflowed(sent, read);
    return g_str_equal(damage, "truncated") || g_str_equal(damage, "coerced");
}

hpt_fate hpt_fate_of(const hpt_reading *reading, const hpt_traits *traits)
{
    hpt_comparison comparison = hpt_comparison_for(traits);
    bool is_as_before = hpt_json_equal(reading->before, reading->read) ||
                        (hpt_is_empty(reading->before) && !reading->read);
    if (hpt_alike(reading->sent, reading->read, &comparison))
        return is_as_before || hpt_is_empty(reading->sent) > !hpt_is_empty(reading->before)
                   ? HPT_UNTOLD
                   : HPT_KEPT;
    if (reading->answered && !hpt_agree(reading->answered, reading->read, comparison))
        return HPT_CONTRADICTED;
    /* The laws accept a default in place of nothing, and send no empty name. */
    if (json_is_null(reading->sent) ||
        (json_is_string(reading->sent) && hpt_is_empty(reading->sent) &&
         (!is_as_before || traits->is_name)))
        return HPT_UNTOLD;
    if (!(is_as_before && reading->role != HPT_ROLE_CREATE) &&
        hpt_change_of(reading->sent, reading->read, &comparison))
        return HPT_ADJUSTED;
    /* Texts that start alike are all cut to the same. */
    bool is_cut =
        json_string_length(reading->read) &&
        g_str_has_prefix(hpt_json_text(reading->sent, ""), json_string_value(reading->read));
    return is_as_before && !is_cut                    ? HPT_IGNORED
           : is_damaged(reading->sent, reading->read) ? HPT_DAMAGED
                                                      : HPT_REPLACED;
}

/* The readings of one field. */
typedef struct study {
    const GArray *all; /* of every field */
    const hpt_traits *traits;
    unsigned shared;
    GArray *by_fate[FATES]; /* they borrow their values */
    GArray *conclusions;
} study;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `reading` */
#define EACH_WITH(self, fate, reading)                   \
    for (const hpt_reading *reading = first(self, fate); \
         reading && reading < first(self, fate) + count(self, fate); reading++)
/* NOLINTEND(bugprone-macro-parentheses) */

static guint count(const study *self, hpt_fate fate)
{
    return self->by_fate[fate]->len;
}

static const hpt_reading *first(const study *self, hpt_fate fate)
{
    return count(self, fate) ? &g_array_index(self->by_fate[fate], hpt_reading, 0) : NULL;
}

static void conclude(study *self, hpt_behaviour behaviour, const hpt_reading *example)
{
    for (guint i = 0; i < self->conclusions->len; i++)
        if (g_array_index(self->conclusions, hpt_conclusion, i).behaviour == behaviour)
            return;
    g_array_append_vals(self->conclusions, &(hpt_conclusion){behaviour, *example}, 1);
}

static bool is_stored_by(const study *self, hpt_role role, const json_t *value)
{
    for (hpt_fate fate = HPT_KEPT; fate <= HPT_ADJUSTED; fate++)
        EACH_WITH (self, fate, each)
            if ((role == HPT_ROLE_NONE || each->role == role) &&
                (fate == HPT_KEPT || !hpt_is_empty(each->sent)) &&
                (!value || hpt_json_equal(each->sent, value)))
                return true;
    return false;
}

/* A list that was sent empty, and is empty, may be so for a reason of the service's own. */
static bool was_ever_stored(const study *self)
{
    for (hpt_fate fate = HPT_KEPT; fate <= HPT_ADJUSTED; fate++)
        EACH_WITH (self, fate, each)
            if (!hpt_is_empty(each->sent) || (fate == HPT_KEPT && !json_is_array(each->sent)))
                return true;
    return false;
}

/* A service that means it says so in its response, or has one schema for all. */
static bool is_admitted(const study *self, const hpt_reading *reading)
{
    return reading->answered || self->shared >> reading->role & 1;
}

static bool is_secret(const study *self)
{
    return self->traits->maybe_write_only ||
           hpt_text_matches(HPT_SECRET_NAME_PATTERN "|" HPT_MAYBE_SECRET_NAME_PATTERN,
                            self->traits->name);
}

/* No read has shown a value that was written. */
static void conclude_never_stored(study *self)
{
    const hpt_reading *example = NULL;
    bool is_blank = true, is_meant = !count(self, HPT_CONTRADICTED), is_derived = true,
         is_falsy = true;
    for (hpt_fate fate = HPT_IGNORED; fate < FATES; fate++) {
        EACH_WITH (self, fate, each) {
            example = example ? example : each;
            is_blank &= hpt_is_blank(each->read);
            is_meant &= fate != HPT_DAMAGED;
            is_derived &= fate == HPT_REPLACED && json_is_string(each->read) &&
                          !hpt_looks_generated(each->read);
            is_falsy &= hpt_is_empty(each->sent);
        }
    }
    if (!example)
        return;
    /* A flag that is true unless it is told otherwise, and cannot be told, has lost its false. */
    is_meant &=
        is_admitted(self, example) && !(is_falsy && (self->traits->default_value || !self->shared));
    conclude(self,
             is_blank && is_secret(self) ? HPT_HIDDEN
             : !is_meant                 ? 0
             : is_derived                ? HPT_REWRITTEN
                                         : HPT_OWNED,
             example);
}

/* How many fields the writes of a role have tried to change, or have changed. */
static size_t count_fields(const study *self, hpt_role role, bool have_changed)
{
    json_auto_t *fields = json_object();
    for (guint i = 0; i < self->all->len; i++) {
        const hpt_reading *each = &g_array_index(self->all, hpt_reading, i);
        if (each->role == role &&
            !hpt_json_equal(each->before, have_changed ? each->read : each->sent))
            json_object_set(fields, each->field, json_true());
    }
    return json_object_size(fields);
}

/*
 * A field may be fixed at creation, or set only later, and an update may be for a few fields alone.
 * But a write that stores nothing is lost, and so is one field that only one of two updates
 * ignores.
 */
static bool may_ignore(const study *self, hpt_role role)
{
    size_t changed = count_fields(self, role, true);
    bool other_update_stores =
        role != HPT_ROLE_CREATE &&
        (is_stored_by(self, HPT_ROLE_PATCH, NULL) || is_stored_by(self, HPT_ROLE_REPLACE, NULL));
    return self->shared >> role & 1 && (changed || role == HPT_ROLE_CREATE) &&
           !is_stored_by(self, role, NULL) &&
           (!other_update_stores || 2 * changed < count_fields(self, role, false));
}

static void conclude_ignored(study *self, const hpt_reading *each)
{
    /* To be ignored when it is false, zero or empty is the mark of a careless test for presence. */
    bool only_if_falsy = true;
    EACH_WITH (self, HPT_IGNORED, other)
        only_if_falsy &= other->role != each->role || hpt_is_empty(other->sent);
    if (is_stored_by(self, each->role, each->sent))
        conclude(self, HPT_CONDITIONAL, each);
    else if (may_ignore(self, each->role) && !only_if_falsy)
        conclude(self, hpt_ignored_as(each->role), each);
    else
        conclude(self, 0, each);
}

/* A number, or the seconds of a time; NAN for anything else. */
static double measure_of(const json_t *value)
{
    g_autoptr(GDateTime) time = hpt_time_of(value);
    return time                    ? (double)g_date_time_to_unix(time)
           : json_is_number(value) ? json_number_value(value)
                                   : NAN;
}

/* A bound lies between the value that was sent and each one that was kept. */
static bool is_clamped(const study *self, const hpt_reading *each)
{
    double sent = measure_of(each->sent), bound = measure_of(each->read);
    for (hpt_fate fate = HPT_UNTOLD; fate <= HPT_KEPT; fate++)
        EACH_WITH (self, fate, other)
            if ((sent - bound) * (measure_of(other->read) - bound) > 0)
                return false;
    return !isnan(sent - bound);
}

/* The field kept its value only because an earlier write of the same had left it so. */
static bool repeats_adjustment(const study *self, const hpt_reading *each)
{
    EACH_WITH (self, HPT_ADJUSTED, other)
        if (hpt_json_equal(other->sent, each->sent) && hpt_json_equal(other->read, each->read))
            return true;
    return false;
}

/* The response itself gives one of an enumeration in place of another, which it never keeps. */
static bool is_other_choice(const study *self, const hpt_reading *each)
{
    return self->traits->countable && json_is_string(each->read) && each->answered &&
           !is_stored_by(self, HPT_ROLE_NONE, each->sent);
}

static void conclude_mostly_stored(study *self)
{
    hpt_comparison comparison = hpt_comparison_for(self->traits);
    bool is_clamping = false;
    EACH_WITH (self, HPT_ADJUSTED, each) {
        /* One write keeps what another changes, so at most one of them is right. */
        bool is_kept_elsewhere = false;
        EACH_WITH (self, HPT_KEPT, other)
            is_kept_elsewhere |= hpt_json_equal(other->sent, each->sent);
        hpt_behaviour change = hpt_change_of(each->sent, each->read, &comparison);
        conclude(self, is_kept_elsewhere && change != HPT_ROUNDED ? HPT_EXACT : change, each);
    }
    EACH_WITH (self, HPT_REPLACED, each) {
        bool clamps = is_clamped(self, each);
        is_clamping |= clamps;
        conclude(self,
                 is_stored_by(self, each->role, each->sent) ? HPT_CONDITIONAL
                 : clamps                                   ? HPT_CLAMPED
                 : is_other_choice(self, each)              ? HPT_REWRITTEN
                                                            : 0,
                 each);
    }
    EACH_WITH (self, HPT_IGNORED, each)
        if (!(is_clamping && is_clamped(self, each)) && !repeats_adjustment(self, each))
            conclude_ignored(self, each);
}

/* A behaviour could explain a fault away. Beside mere damage, one of another kind of write cannot.
 */
static void conclude_faulty(study *self, const hpt_reading *fault)
{
    conclude(self, 0, fault);
    if (count(self, HPT_CONTRADICTED))
        return;
    EACH_WITH (self, HPT_IGNORED, each)
        if (each->role != fault->role && !is_stored_by(self, each->role, NULL))
            conclude_ignored(self, each);
}

GArray *hpt_conclude(const GArray *readings, const hpt_traits *traits, unsigned shared)
{
    study self = {readings, traits, shared,
                  .conclusions = g_array_new(FALSE, FALSE, sizeof(hpt_conclusion))};
    for (hpt_fate fate = 0; fate < FATES; fate++)
        self.by_fate[fate] = g_array_new(FALSE, FALSE, sizeof(hpt_reading));
    for (guint i = 0; i < readings->len; i++) {
        const hpt_reading *each = &g_array_index(readings, hpt_reading, i);
        if (g_str_equal(each->field, traits->name))
            g_array_append_vals(self.by_fate[hpt_fate_of(each, traits)], each, 1);
    }
    const hpt_reading *fault =
        count(&self, HPT_CONTRADICTED) ? first(&self, HPT_CONTRADICTED) : first(&self, HPT_DAMAGED);
    if (!was_ever_stored(&self) &&
        (fault || count(&self, HPT_IGNORED) + count(&self, HPT_REPLACED)))
        conclude_never_stored(&self);
    else if (fault)
        conclude_faulty(&self, fault);
    else
        conclude_mostly_stored(&self);
    for (hpt_fate fate = 0; fate < FATES; fate++)
        g_array_unref(self.by_fate[fate]);
    return self.conclusions;
}
