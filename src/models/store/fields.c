/* Judging one instance's fields, and learning which of them are not ours to judge. */
#include "models/store/compare.h"
#include "models/store/state.h"

/* One field of one instance, as a read or a list shows it. */
typedef struct sighting {
    hpt_store store;
    const json_t *instance, *item;
    const char *name;
    bool listed;

    const json_t *traits, *read, *value;
    json_t *field;
    char *key; /* "kind.field" */
} sighting;

static void sighting_clear(sighting *self)
{
    g_free(self->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sighting, sighting_clear)

static sighting sight(hpt_store store, const json_t *instance, const json_t *item, const char *name,
                      bool listed)
{
    json_t *field = json_object_get(hpt_store_fields(instance), name);
    return (sighting){store,
                      instance,
                      item,
                      name,
                      listed,
                      hpt_store_traits(store, instance, name),
                      json_object_get(item, name),
                      json_object_get(field, "value"),
                      field,
                      g_strjoin(".", hpt_json_text(instance, "/kind"), name, NULL)};
}

static bool is_checked(const sighting *self)
{
    const json_t *kind = hpt_store_kind(self->store, self->instance);
    return (self->traits || (hpt_flag(kind, "open") && hpt_flag(self->field, "ours"))) &&
           !hpt_flag(self->traits, "ignored") && (self->read || !self->listed) &&
           !json_object_get(json_object_get(self->store.model, "learnt"), self->key);
}

static bool is_alike(const sighting *self, const json_t *value, const char **how)
{
    hpt_comparison comparison = {self->listed, hpt_flag(self->traits, "slug"),
                                 hpt_flag(self->traits, "single")};
    bool alike = value && hpt_alike(value, self->read, &comparison);
    if (how)
        *how = comparison.how;
    return alike;
}

static const json_t *initial_of(const sighting *self)
{
    return json_object_get(json_object_get(self->store.model, "initial"), self->key);
}

/* Whether it shows what the field has when nobody has set it. */
static bool shows_default(const sighting *self)
{
    return hpt_is_empty(self->read) || is_alike(self, initial_of(self), NULL) ||
           is_alike(self, json_object_get(self->traits, "default"), NULL);
}

/* What a read shows is what the field has from now on. A summary in a list is not trusted so far.
 */
static void adopt(const sighting *self)
{
    json_t *fields = hpt_store_fields(self->instance);
    json_t *value = self->read ? json_deep_copy(self->read) : json_null();
    if (!self->listed && !self->field && !hpt_flag(self->instance, "used") && !initial_of(self))
        json_object_set(json_object_get(self->store.model, "initial"), self->key, value);
    json_object_set_new(fields, self->name,
                        self->listed ? json_object() : json_pack("{s:O}", "value", value));
    json_decref(value);
}

static void stop_checking(const sighting *self, const char *reason)
{
    json_object_set_new(json_object_get(self->store.model, "learnt"), self->key, json_true());
    hpt_store_note(self->store, "%s is not checked: %s", self->key, reason);
}

static bool is_derived(const sighting *self)
{
    const char *name;
    json_t *other;
    json_object_foreach ((json_t *)self->item, name, other)
        if (!g_str_equal(name, self->name) && hpt_looks_derived(self->read, other) &&
            !hpt_looks_derived(self->value, self->read) &&
            (hpt_flag(self->traits, "slug") ||
             (!hpt_json_equal(self->read, other) &&
              hpt_flag(json_object_get(hpt_store_fields(self->instance), name), "ours") &&
              hpt_flag(hpt_store_traits(self->store, self->instance, name), "name") &&
              !hpt_looks_derived(self->value, other) && !hpt_flag(self->traits, "name"))))
            return true;
    return false;
}

/* Why a field that differs is the server's to set, or NULL. */
static const char *why_not_ours(const sighting *self)
{
    bool is_ours = hpt_flag(self->field, "ours"), is_fresh = hpt_flag(self->field, "fresh");
    if (hpt_flag(self->traits, "kept") && self->read && !json_is_null(self->read))
        return "the server keeps it, as a timestamp or a counter";
    if (hpt_looks_generated(self->read) && (is_fresh || !is_ours) &&
        !(is_ours && hpt_is_time(self->read) && hpt_is_time(self->value)) &&
        !json_is_null(self->value) &&
        !is_alike(self, json_object_get(self->field, "overwrote"), NULL))
        return "the server puts a value of its own there";
    return is_derived(self) ? "the server derives it from another field" : NULL;
}

/* Why a difference this once is no fault, or NULL. */
static const char *excuse(const sighting *self)
{
    bool is_fresh = hpt_flag(self->field, "fresh");
    bool still_ours = is_alike(self, json_object_get(self->field, "overwrote"), NULL);
    if (is_fresh && hpt_flag(self->traits, "normalised"))
        return "";
    if (hpt_flag(self->field, "loose"))
        return "changes when related fields or things are written, so it is read anew after those";
    if (!hpt_flag(self->field, "ours"))
        return hpt_flag(self->traits, "switch") ? "changes by itself until it is written" : NULL;
    if (is_fresh && hpt_flag(self->field, "copied"))
        return (hpt_flag(self->traits, "switch") || hpt_flag(self->traits, "late")) &&
                       shows_default(self)
                   ? "is not carried over to a copy, which may be meant"
                   : NULL;
    if (is_fresh && json_is_null(self->value) && (!still_ours || shows_default(self)))
        return "gets a value from the server when null is written";
    if (is_fresh && json_is_string(self->value) && hpt_is_empty(self->value) &&
        json_is_string(self->read) && (!still_ours || shows_default(self)))
        return "gets a value from the server when it is written empty";
    return NULL;
}

static bool was_once_true(const sighting *self)
{
    const json_t *was = json_object_get(self->field, "was");
    bool once = hpt_flag(self->field, "was_unknown");
    for (size_t i = 0; !once && i < json_array_size(was); i++)
        once = is_alike(self, json_array_get(was, i), NULL);
    return once && (self->listed || hpt_flag(self->field, "fresh") ||
                    hpt_flag(hpt_store_kind(self->store, self->instance), "lags"));
}

static hpt_verdict mismatch(const sighting *self, const char *path, const json_t *expected,
                            const char *complaint)
{
    return hpt_expect(path, json_pack("{s:O*}", self->name, expected),
                      json_pack("{s:O*}", self->name, self->read), "%s %s", self->key, complaint);
}

static hpt_verdict blame(const sighting *self)
{
    /* Fields that a document does not declare have drawn names, which a signature must not hold. */
    g_autofree char *path = g_strconcat("/", self->traits ? self->name : "*", NULL);
    g_autofree char *damage =
        g_strdup_printf("does not read back as it was written: it was %s",
                        was_once_true(self) ? "not stored" : hpt_damage(self->value, self->read));
    if (hpt_flag(self->field, "copied"))
        return mismatch(self, "/copy", self->value,
                        "of a copy is not what its source had when it was copied");
    if (hpt_flag(self->instance, "strayed"))
        return mismatch(self, "/parent", self->value,
                        "was changed through a parent that is not its own");
    /* A stale list is one fault whatever came between, so that those steps can be shrunk away. */
    bool is_stale_list = self->listed && was_once_true(self);
    if (hpt_flag(self->field, "fresh") && hpt_flag(self->field, "newest") && !is_stale_list)
        return mismatch(self, path, self->value, damage);
    return mismatch(self, "/changed", self->value,
                    self->listed ? "in the list is not what was last written or read"
                                 : "changed, though no accepted write named it");
}

static hpt_verdict judge_unknown(const sighting *self)
{
    const json_t *shun = json_object_get(self->field, "shun");
    const json_t *usual = json_object_get(self->traits, "default");
    usual = usual ? usual : initial_of(self);
    if (usual && is_alike(self, shun, NULL) && !shows_default(self) && !why_not_ours(self)) {
        g_autofree char *complaint = g_strconcat("still has its old value, though ",
                                                 hpt_json_text(self->field, "/why"), NULL);
        return hpt_not_yet_if(true, mismatch(self, "/kept", usual, complaint));
    }
    if (!self->listed)
        adopt(self);
    return hpt_pass();
}

static hpt_verdict judge_field(const sighting *self)
{
    const char *how = NULL;
    if (!self->value)
        return judge_unknown(self);
    if (is_alike(self, self->value, &how)) {
        if (how && hpt_flag(self->field, "ours"))
            hpt_store_note(self->store, "%s comes back %s, which is taken to be meant", self->key,
                           how);
        if (!self->listed) {
            json_object_del(self->field, "fresh");
            json_object_del(self->field, "copied");
            json_object_del(self->field, "loose");
        }
        return hpt_pass();
    }
    /* A list may show null for what it does not load. */
    if (self->listed && !hpt_flag(self->field, "ours"))
        return hpt_pass();
    const char *reason = why_not_ours(self), *pardon = excuse(self);
    if (reason)
        stop_checking(self, reason);
    else if (!pardon)
        return hpt_not_yet_if(was_once_true(self), blame(self));
    else if (*pardon)
        hpt_store_note(self->store, "%s %s", self->key, pardon);
    adopt(self);
    return hpt_pass();
}

hpt_verdict hpt_store_judge(hpt_store store, json_t *instance, const json_t *item, bool listed)
{
    const json_t *kind = hpt_store_kind(store, instance);
    json_auto_t *names = json_copy(json_object_get(kind, "fields"));
    json_object_update(names, hpt_store_fields(instance));
    if (json_object_get(kind, "unchecked"))
        hpt_store_note(store, "%s", hpt_json_text(kind, "/unchecked"));
    hpt_verdict verdict = hpt_pass();
    const char *name;
    json_t *ignored;
    json_object_foreach (names, name, ignored) {
        g_auto(sighting) self = sight(store, instance, item, name, listed);
        hpt_verdict own = is_checked(&self) ? judge_field(&self) : hpt_pass();
        /* A value that was never true outweighs one that is only late. */
        bool is_worse = own.outcome > verdict.outcome;
        hpt_verdict_clear(is_worse ? &verdict : &own);
        verdict = is_worse ? own : verdict;
    }
    return verdict;
}

void hpt_store_learn_volatile(hpt_store store, json_t *instance, const json_t *first,
                              const json_t *second)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)first, name, value) {
        g_auto(sighting) self = sight(store, instance, second, name, false);
        if (is_checked(&self) && !is_alike(&self, value, NULL) &&
            !is_alike(&self, self.value, NULL))
            stop_checking(&self, "it differs from one read to the next");
    }
}

int hpt_store_resemblance(hpt_store store, const json_t *instance, const json_t *item)
{
    int telling = 0;
    const char *name;
    json_t *field;
    json_object_foreach (hpt_store_fields(instance), name, field) {
        g_auto(sighting) self = sight(store, instance, item, name, true);
        if (!hpt_flag(field, "ours") || !is_checked(&self))
            continue;
        if (is_alike(&self, self.value, NULL))
            telling += !shows_default(&self);
        else if (!why_not_ours(&self) && !excuse(&self))
            return -1;
    }
    return telling;
}
