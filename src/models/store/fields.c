#include "models/store/fields.h"

#include "models/store/changes.h"
#include "util/json.h"
#include "util/namespace.h"
#include "util/words.h"

hpt_field_seen hpt_store_see_field(hpt_store store, const json_t *instance, const json_t *item,
                                   const char *name, bool listed)
{
    json_t *field = hpt_store_field(instance, name);
    return (hpt_field_seen){store,
                            instance,
                            item,
                            name,
                            listed,
                            .traits = hpt_store_traits(store, instance, name),
                            .field = field,
                            .read = json_object_get(item, name),
                            .value = hpt_get(field, HPT_KEY_VALUE)};
}

/* "kind.field" (new). */
static char *key_of(const hpt_field_seen *self)
{
    return g_strjoin(".", hpt_store_kind(self->store, self->instance)->name, self->name, NULL);
}

static bool is(const hpt_field_seen *self, hpt_store_key flag)
{
    return hpt_flag(self->field, flag);
}

/* What the model knows of this field in all instances. */
static const json_t *learnt(const hpt_field_seen *self, hpt_store_key table)
{
    g_autofree char *key = key_of(self);
    return json_object_get(hpt_get(self->store.model, table), key);
}

static void learn(const hpt_field_seen *self, hpt_store_key table, json_t *value)
{
    g_autofree char *key = key_of(self);
    json_object_set(hpt_get(self->store.model, table), key, value);
}

static bool is_checked(const hpt_field_seen *self)
{
    const json_t *settled = learnt(self, HPT_KEY_CHECKED);
    return (self->traits->name ||
            (hpt_store_kind(self->store, self->instance)->open && is(self, HPT_KEY_OURS))) &&
           !self->traits->ignored && !is(self, HPT_KEY_EXEMPT) && (self->read || !self->listed) &&
           (settled ? json_is_true(settled) : !self->traits->maybe_write_only);
}

hpt_comparison hpt_comparison_for(const hpt_traits *traits)
{
    return (hpt_comparison){false,
                            traits->is_slug,
                            traits->is_float,
                            traits->is_wide,
                            traits->is_decimal,
                            traits->behaviours & HPT_EXACT,
                            traits->is_serialised};
}

static bool shows_as(const hpt_field_seen *self, const json_t *value, const char **how)
{
    hpt_comparison comparison = hpt_comparison_for(self->traits);
    comparison.partial = self->listed;
    bool alike = value && hpt_alike(value, self->read, &comparison);
    *how = comparison.how;
    return alike;
}

static bool shows(const hpt_field_seen *self, const json_t *value)
{
    const char *how;
    return shows_as(self, value, &how);
}

/* Whether it shows what the field has when nobody has set it. */
static bool shows_default(const hpt_field_seen *self)
{
    return hpt_is_empty(self->read) || shows(self, learnt(self, HPT_KEY_INITIAL)) ||
           shows(self, self->traits->default_value);
}

/* What a read shows is what the field has from now on. A list's summary is not trusted so far. */
static void adopt(const hpt_field_seen *self)
{
    json_t *field = json_object(), *value = self->read ? json_deep_copy(self->read) : json_null();
    if (!self->listed && !self->field && !hpt_flag(self->instance, HPT_KEY_USED) &&
        !learnt(self, HPT_KEY_INITIAL))
        learn(self, HPT_KEY_INITIAL, value);
    hpt_put(self->listed ? NULL : field, HPT_KEY_VALUE, value);
    json_object_set_new(hpt_get(self->instance, HPT_KEY_FIELDS), self->name, field);
}

static void stop_checking(const hpt_field_seen *self, const char *reason)
{
    learn(self, HPT_KEY_CHECKED, json_false());
    g_autofree char *key = key_of(self);
    hpt_store_note(self->store, "%s is not checked: %s", key, reason);
}

static bool is_derived(const hpt_field_seen *self)
{
    const char *name;
    json_t *other;
    json_object_foreach ((json_t *)self->item, name, other)
        if (!g_str_equal(name, self->name) && hpt_looks_derived(self->read, other) &&
            !hpt_looks_derived(self->value, self->read) &&
            (self->traits->is_slug ||
             (!hpt_json_equal(self->read, other) &&
              hpt_flag(hpt_store_field(self->instance, name), HPT_KEY_OURS) &&
              hpt_store_traits(self->store, self->instance, name)->is_name &&
              !hpt_looks_derived(self->value, other) && !self->traits->is_name)))
            return true;
    return false;
}

/* Why a field that differs is the server's to set, or NULL. */
static const char *why_not_ours(const hpt_field_seen *self)
{
    bool is_ours = is(self, HPT_KEY_OURS);
    if (is_ours && self->traits->settled & HPT_EXACT)
        return NULL;
    if (self->traits->server_kept && self->read && !json_is_null(self->read))
        return "the server keeps it, as a timestamp or a counter";
    if (hpt_looks_generated(self->read) && (is(self, HPT_KEY_FRESH) || !is_ours) &&
        !(is_ours && hpt_is_time(self->read) && hpt_is_time(self->value)) &&
        !json_is_null(self->value) && !shows(self, hpt_get(self->field, HPT_KEY_OVERWROTE)))
        return "the server puts a value of its own there";
    return is_derived(self) ? "the server derives it from another field" : NULL;
}

/* Why a difference this once is no fault, or NULL. */
static const char *why_allowed(const hpt_field_seen *self)
{
    bool is_fresh = is(self, HPT_KEY_FRESH);
    if (is_fresh &&
        (self->traits->normalised || (self->traits->is_serialised && json_is_null(self->value))))
        return "";
    if (is(self, HPT_KEY_LOOSE))
        return "changes when related fields or instances are written, so it is read anew after "
               "those";
    if (!is(self, HPT_KEY_OURS))
        return self->traits->may_hide ? "changes by itself until it is written" : NULL;
    if (is(self, HPT_KEY_INHERITED))
        return shows_default(self) ? json_string_value(hpt_get(self->field, HPT_KEY_IF_DEFAULT))
                                   : NULL;
    if (!is_fresh || (shows(self, hpt_get(self->field, HPT_KEY_OVERWROTE)) && !shows_default(self)))
        return NULL;
    if (json_is_null(self->value))
        return "gets a value from the server when null is written";
    return json_is_string(self->value) && hpt_is_empty(self->value) && json_is_string(self->read)
               ? "gets a value from the server when it is written empty"
               : NULL;
}

static bool shows_earlier(const hpt_field_seen *self)
{
    const json_t *earlier = hpt_get(self->field, HPT_KEY_EARLIER);
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (shows(self, json_array_get(earlier, i)))
            return true;
    return false;
}

static bool is_stale(const hpt_field_seen *self)
{
    bool once = is(self, HPT_KEY_WAS_UNKNOWN) || shows_earlier(self);
    return once && (self->listed || is(self, HPT_KEY_FRESH) ||
                    hpt_store_kind(self->store, self->instance)->lags);
}

bool hpt_belies_answer(const hpt_field_seen *self)
{
    const json_t *answered = hpt_get(self->field, HPT_KEY_ANSWERED);
    hpt_comparison comparison = hpt_comparison_for(self->traits);
    return answered && is(self, HPT_KEY_FRESH) && !hpt_agree(answered, self->read, comparison);
}

/* The behaviours that a field may show without a finding. */
static unsigned open_to(const hpt_field_seen *self)
{
    unsigned known = self->traits->behaviours;
    bool asks = hpt_store_kind(self->store, self->instance)->asks && !(known & HPT_EXACT);
    /* A list that was never seen may have been longer than the one that did not replace it. */
    bool is_same_double = json_is_number(self->value) && json_is_number(self->read) &&
                          json_number_value(self->value) == json_number_value(self->read);
    return known | (!asks || (shows_earlier(self) && !is_same_double)
                        ? 0
                        : HPT_SEEN_IN_A_VALUE & ~(is_stale(self) ? (unsigned)HPT_EXTENDED : 0));
}

/* The behaviour that explains what a field shows in place of its value, or 0. */
static hpt_behaviour explanation_of(const hpt_field_seen *self)
{
    unsigned known = self->traits->behaviours, fitting = HPT_CONDITIONAL;
    hpt_comparison comparison = hpt_comparison_for(self->traits);
    comparison.partial = self->listed;
    if (hpt_is_blank(self->read))
        fitting |= HPT_HIDDEN | (self->listed ? HPT_UNLISTED : 0);
    if (json_is_true(self->value) && hpt_is_empty(self->read))
        fitting |= HPT_SOLE;
    if (json_is_integer(self->read))
        fitting |= HPT_RANKED;
    fitting |= is(self, HPT_KEY_OURS) ? HPT_OWNED : HPT_REWRITTEN;
    if (is(self, HPT_KEY_FRESH) && hpt_belies_answer(self))
        fitting &= HPT_HIDDEN | HPT_UNLISTED | HPT_SOLE | HPT_RANKED;
    else if (is(self, HPT_KEY_FRESH))
        fitting |= HPT_REWRITTEN | hpt_change_of(self->value, self->read, &comparison) |
                   (hpt_is_empty(self->read) && !json_is_number(self->read) ? 0 : HPT_CLAMPED) |
                   (unsigned)json_integer_value(hpt_get(self->field, HPT_KEY_IGNORED_AS));
    /* Where a text is known to get a form of its own, no rule tells that form for every text. */
    if (is(self, HPT_KEY_FRESH) && !hpt_belies_answer(self) && !shows_earlier(self) &&
        json_is_string(self->value) && g_str_equal(hpt_damage(self->value, self->read), "changed"))
        fitting |= known & (HPT_REFORMATTED | HPT_SANITISED);
    unsigned found = fitting & known ? fitting & known : fitting & open_to(self);
    return found & -found;
}

static void ask(const hpt_field_seen *self, hpt_behaviour behaviour, const json_t *written)
{
    if (!(self->traits->settled & behaviour))
        hpt_store_ask(self->store, self->instance, self->name, behaviour, written, self->read);
}

/* Whether a replace that left a field out may have left its value too. */
static bool may_be_kept(const hpt_field_seen *self)
{
    unsigned known = self->traits->behaviours;
    if (known & (HPT_OWNED | HPT_CONDITIONAL))
        return true;
    if (json_integer_value(hpt_get(self->field, HPT_KEY_LOST_BY)) != HPT_LOST_BY_REPLACE)
        return false;
    if (known & HPT_KEPT_BY_REPLACE)
        ask(self, HPT_KEPT_BY_REPLACE, NULL);
    return known & (HPT_KEPT_BY_REPLACE | HPT_IGNORED_BY_REPLACE);
}

/* What a field with no known value should show in place of a value that it has lost, or NULL. */
static const json_t *missed_default(const hpt_field_seen *self)
{
    const json_t *usual = self->traits->default_value;
    usual = usual ? usual : learnt(self, HPT_KEY_INITIAL);
    if (!usual && json_integer_value(hpt_get(self->field, HPT_KEY_LOST_BY)) == HPT_LOST_BY_REPLACE)
        usual = json_null();
    if (usual && shows(self, hpt_get(self->field, HPT_KEY_FORMER)) && !shows_default(self) &&
        !why_not_ours(self) && !may_be_kept(self))
        return usual;
    if (!self->listed)
        adopt(self);
    return NULL;
}

/* The known value, if the field should show it and does not; otherwise NULL. */
static const json_t *missed_value(const hpt_field_seen *self)
{
    static const hpt_store_key until_read[] = {HPT_KEY_FRESH, HPT_KEY_LOOSE, HPT_KEY_INHERITED,
                                               HPT_KEY_IF_DEFAULT};
    g_autofree char *key = key_of(self);
    const char *how;
    if (shows_as(self, self->value, &how)) {
        /* A response may leave out what it does not load, or must not show. */
        if (!self->listed && hpt_belies_answer(self) &&
            !hpt_is_blank(hpt_get(self->field, HPT_KEY_ANSWERED)) &&
            !(self->traits->behaviours & ~(unsigned)HPT_EXACT))
            return hpt_get(self->field, HPT_KEY_ANSWERED);
        if (how && is(self, HPT_KEY_OURS))
            hpt_store_note(self->store, "%s comes back %s, which is taken to be intended", key,
                           how);
        for (size_t i = 0; !self->listed && i < G_N_ELEMENTS(until_read); i++)
            hpt_put(self->field, until_read[i], NULL);
        return NULL;
    }
    /* A list may show null for what it does not load. */
    if (self->listed && !is(self, HPT_KEY_OURS))
        return NULL;
    const char *reason = why_not_ours(self), *allowance = why_allowed(self);
    hpt_behaviour behaviour = allowance ? 0 : explanation_of(self);
    if (behaviour)
        ask(self, behaviour, self->value);
    if (behaviour == HPT_UNLISTED)
        return NULL;
    if (!behaviour && !reason && !allowance)
        return self->value;
    if (reason && !behaviour)
        stop_checking(self, reason);
    else if (allowance && *allowance)
        hpt_store_note(self->store, "%s %s", key, allowance);
    /* A value that was only adjusted is still ours. One that was rewritten may follow any field. */
    bool stays_ours = behaviour & (HPT_SEEN_IN_A_VALUE | HPT_CLAMPED) && !self->listed;
    adopt(self);
    if (stays_ours)
        hpt_set_flag(hpt_store_field(self->instance, self->name), HPT_KEY_OURS, true);
    return NULL;
}

bool hpt_store_differs(hpt_field_seen *self)
{
    if (self->traits->maybe_write_only && !self->listed && !learnt(self, HPT_KEY_CHECKED) &&
        is(self, HPT_KEY_OURS) && shows(self, self->value) && !shows_default(self))
        learn(self, HPT_KEY_CHECKED, json_true());
    self->expected = !is_checked(self) ? NULL
                     : self->value     ? missed_value(self)
                                       : missed_default(self);
    self->is_stale = self->expected && (!self->value || is_stale(self));
    return self->expected;
}

void hpt_store_learn_volatile(hpt_store store, const json_t *instance, const json_t *first,
                              const json_t *second)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)first, name, value) {
        hpt_field_seen self = hpt_store_see_field(store, instance, second, name, false);
        if (is_checked(&self) && !shows(&self, value) && !shows(&self, self.value))
            stop_checking(&self, "it differs from one read to the next");
    }
}

bool hpt_store_is_unmistakable(const json_t *instance, const json_t *item)
{
    const char *name;
    json_t *field;
    json_object_foreach (hpt_get(instance, HPT_KEY_FIELDS), name, field) {
        const json_t *value = hpt_get(field, HPT_KEY_VALUE);
        if (hpt_json_equal(value, json_object_get(item, name)) &&
            (hpt_looks_generated(value) || hpt_namespace_within(value, HPT_NAMESPACE)))
            return true;
    }
    return json_is_string(hpt_store_id(instance));
}

int hpt_store_resemblance(hpt_store store, const json_t *instance, const json_t *item)
{
    int telling = 0;
    const char *name;
    json_t *field;
    HPT_EACH_FIELD (instance, name, field) {
        hpt_field_seen self = hpt_store_see_field(store, instance, item, name, true);
        if (!is(&self, HPT_KEY_OURS) || !is_checked(&self))
            continue;
        if (shows(&self, self.value))
            telling += !shows_default(&self);
        else if (!why_not_ours(&self) && !why_allowed(&self) && !explanation_of(&self))
            return -1;
    }
    return telling;
}

/* An id from a Location header is text, whatever a body makes of it. */
bool hpt_store_has_id(hpt_store store, const json_t *instance, const json_t *item)
{
    return hpt_same_id(hpt_store_id(instance),
                       json_object_get(item, hpt_store_kind(store, instance)->id_field));
}
